//! Finding things: the start screen's jobs, the views by question, and the palette's words.

use motifdeck::tui::Start;

use crate::driver::Driver;
use crate::support::Folder;

fn start_screen() -> Driver {
    Driver::new(Start::document(Default::default(), Vec::new()))
}

#[test]
fn the_palette_puts_first_what_people_mean_by_their_words() {
    for (typed, first) in [
        ("mutat", "Mutate the sequence"),
        ("knockout", "Design a mutation"),
        ("snp", "Variants:"),
        ("de novo", "Discover new motifs"),
        ("tomtom", "Similar motifs"),
        ("revcomp", "Reverse-complement"),
        ("chip-seq", "A peak set"),
        ("save figure", "Export"),
        ("roc", "Evaluate"),
        ("set threshold", "Set cutoff"),
        ("exit", "Quit"),
        ("colors", "Next theme"),
        ("palindorme", "Make the matrix palindromic"),
        ("exporting", "Export"),
    ] {
        Driver::lambda().hurry(&format!(":{typed}")).shows(&format!("▸ {first}"));
    }
}

#[test]
fn the_palette_offers_nothing_that_only_shares_letters_with_the_word() {
    Driver::lambda().hurry(":mutat").lacks("Mouse").lacks("Make the matrix");
    Driver::lambda().hurry(":primer").shows("Nothing matches");
    // Names of factors are another matter.
    Driver::lambda().hurry("ffosjun").shows("▸ FOS::JUN");
}

#[test]
fn the_menu_of_views_leads_to_every_view_in_the_group_that_its_tab_is_in() {
    let views = [
        ("Sites", "Hits"),
        ("Sites", "Changes"),
        ("Sites", "Scores"),
        ("Sites", "Map"),
        ("Gene", "Locus"),
        ("Gene", "Variants"),
        ("Peaks", "Library"),
        ("Peaks", "Discover"),
        ("Peaks", "Spacing"),
        ("Peaks", "Sequences"),
        ("Quality", "Evaluate"),
        ("Quality", "Sweep"),
        ("Quality", "Sweep"),
        ("Quality", "Similar"),
    ];
    let folder = Folder::new();
    for (row, (group, view)) in views.into_iter().enumerate() {
        let mut driver = Driver::on(&folder, "jaspar:MA0139.2", "peaks.fa");
        driver.hurry(&format!("5{}<enter>", "<down>".repeat(row)));
        // These two ask first.
        match view {
            "Library" => driver.hurry("insects<enter>"),
            "Discover" => driver.hurry("<enter>"),
            _ => &mut driver,
        };
        driver.shows(&format!(" 4 {view} ")).shows(&format!("[ {group}: "));
    }
}

#[test]
fn a_click_on_a_group_shows_its_first_view() {
    let mut driver = Driver::lambda();
    driver.size = (120, 40);
    driver.click("Quality").shows(" 4 Evaluate ").click("all views").shows("How good is this matrix?");
}

#[test]
fn each_job_of_the_start_screen_asks_for_what_it_needs() {
    start_screen().keys("<enter>").shows("Tune which matrix?").keys("<enter>ctcf<enter>").shows("Logo of counts");
    start_screen().keys("<down><enter>").shows("First open the genome");
    start_screen().keys("<down><down><down><enter>").shows("No variant yet");
}

#[test]
fn a_peak_set_is_ranked_from_the_start_screen_as_fasta_or_as_regions() {
    let folder = Folder::new();
    let mut driver = start_screen();
    driver.keys("<down><down><enter>").name(&folder, "peaks.fa").shows("Rank which library");
    driver.keys("insects<enter>").shows(" 4 Library ").shows("CTCF");

    let fasta = folder.read("peaks.fa");
    let names = fasta.lines().filter_map(|line| line.strip_prefix('>')?.split_whitespace().next());
    folder.write("peaks.bed", &names.take(7).map(|name| format!("{name}\t10\t60\n")).collect::<String>());
    let mut driver = start_screen();
    driver.keys("<down><down><enter>").name(&folder, "peaks.bed").shows("Now open the genome");
    driver.name(&folder, "peaks.fa").shows("Rank which library").keys("<esc>x<esc>").shows("350 letters");
}
