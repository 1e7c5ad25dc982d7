//! What the keys do to matrix, settings and hits.

use std::collections::BTreeSet;

use motifdeck::tui::{Order, Start};

use crate::driver::Driver;
use crate::support::{Folder, OPERATORS, column};

/// The panes, without the lines of passing remarks around them or the count of changes.
fn panes(driver: &mut Driver) -> Vec<String> {
    driver
        .screen()
        .lines()
        .skip(1)
        .take(21)
        .filter(|line| !line.contains("4 Hits"))
        .map(|line| line.replace(['+', '▸'], " "))
        .collect()
}

#[test]
fn lost_and_gained_are_the_differences_between_two_scans() {
    let folder = Folder::new();
    let starts = |rule: &str| {
        let hits = folder.output(&format!("scan cI.sites lambda.fa.gz --pseudocount {rule}"));
        let places = column(&hits, "start").into_iter().zip(column(&hits, "strand"));
        places.map(|(start, strand)| format!("{start:>5}   {strand}")).collect::<BTreeSet<_>>()
    };
    let (before, after) = (starts("sqrt"), starts("total:0.1"));
    let (lost, gained): (Vec<_>, Vec<_>) = (before.difference(&after).collect(), after.difference(&before).collect());
    assert!(!lost.is_empty() && !gained.is_empty());
    let mut driver = Driver::lambda();
    driver.size = (100, 50);
    // The values on the way, such as total:0, are no change to count from.
    driver.keys("2<enter>total:0.1<enter>c").shows(&format!(
        "{} hits (+{} −{})",
        after.len(),
        gained.len(),
        lost.len()
    ));
    for (sign, start) in lost.iter().map(|start| ('−', start)).chain(gained.iter().map(|start| ('+', start))) {
        driver.shows(&format!("{sign} {start}"));
    }
}

#[test]
fn everything_can_be_undone_and_redone() {
    let mut driver = Driver::lambda();
    let first = panes(&mut driver);
    driver
        .paste(&OPERATORS.replace('\n', "\r"))
        .shows("Pasted a matrix")
        .keys("pP")
        .shows("1 Matrix  counts")
        .keys("mmmB")
        .shows("3 sites");
    driver.keys("+b.KR3iI_X1<enter>#<esc><esc>g");
    let last = panes(&mut driver);
    driver.keys(&"u".repeat(18)).shows("Nothing to undo").lacks("toml*");
    assert_eq!(panes(driver.keys("g3g4")), first);
    assert_eq!(panes(driver.keys(&"<c-r>".repeat(17)).keys("g")), last);
}

#[test]
fn invalid_text_keeps_the_last_result_and_calls_it_stale() {
    let mut driver = Driver::lambda();
    driver.keys("1<enter><down>A").shows("line 2").shows("29 hits (stale)").shows("35591");
    driver.keys("<c-h>").lacks("stale").keys("<esc>").lacks("toml*").keys("u").shows("Nothing to undo");
}

#[test]
fn the_selected_hit_stays_selected_across_a_rescan() {
    let mut driver = Driver::lambda();
    let selected = |driver: &mut Driver| {
        driver.screen().lines().find_map(|line| line.split_once("│▸")).unwrap().1[2..]
            .split_whitespace()
            .nth(1)
            .unwrap()
            .to_owned()
    };
    let before = selected(driver.keys("jjjjjjjjj"));
    for key in ["r", "r", ".", "b"] {
        assert_eq!(selected(driver.keys(key)), before, "after {key}");
    }
}

#[test]
fn a_setting_follows_its_typing_and_an_invalid_one_is_dropped() {
    let mut driver = Driver::lambda();
    driver
        .keys("2<enter>none")
        .shows("6 hits")
        .keys("x<enter>")
        .shows("is not sqrt")
        .keys("<esc>")
        .shows("29 hits")
        .lacks("toml*");
    driver.keys("<enter>each:2<esc>").shows("adds 2 to each count").keys("u").shows("adds 0.61 to each count");
}

#[test]
fn a_frozen_background_outlasts_the_sequences() {
    let mut driver = Driver::lambda();
    driver
        .keys("F")
        .shows("29 hits")
        .paste(&format!(">at\n{}\n", "AT".repeat(900)))
        .shows("0 hits")
        .shows("A 25% C 25% G 25% T 25%");
}

#[test]
fn a_paste_goes_where_its_content_belongs() {
    let folder = Folder::new();
    let mut driver = Driver::new(Start::document(Default::default(), Vec::new()));
    driver
        .paste(">oligo\nCCCTGACTCACCC\n")
        .shows("Pasted as sequences")
        .paste("TGASTCA")
        .shows("IUPAC word")
        .shows("2 hits");
    driver.paste(folder.join("peaks.fa").to_str().unwrap()).keys("4").shows("40 sequences");
    driver.paste(&folder.output("matrix jaspar:CTCF --format meme")).shows("Opened 4 motifs").shows("CTCF 2/5");
    driver.paste("A 1 2\nC 1\nG 1 2\nT 1 2").shows("line 2");
}

#[test]
fn several_matrices_typed_into_the_editor_become_several_motifs() {
    let text = Folder::new().output("matrix jaspar:CTCF --format jaspar");
    Driver::lambda()
        .keys(":new motif<enter>")
        .paste(&text)
        .keys("<esc>")
        .shows("CTCF 2/5")
        .keys("u")
        .shows("λ cI operators ·");
}

#[test]
fn a_discovered_motif_enters_the_editor_as_a_step_that_can_be_undone() {
    let mut driver = Driver::sample("motifsampler");
    driver.keys("E<enter>").shows("· TTGCGTCATCAC ").shows("aligned sites").keys("u").shows("NNGCGTCANNNN");
}

#[test]
fn copy_sends_the_row_that_scan_prints() {
    let folder = Folder::new();
    let mut driver = Driver::on(&folder, "cI.sites", "lambda.fa.gz");
    let row =
        folder.output("scan cI.sites lambda.fa.gz").lines().find(|row| row.contains("\t37998\t")).unwrap().to_owned();
    assert_eq!(driver.keys("jy").workbench.take_orders(), [Order::Copy(row + "\n")]);
}

#[test]
fn the_mouse_selects_and_then_acts() {
    let mut driver = Driver::lambda();
    driver.click("37951").shows("▸  37951").click("37951").shows("NC_001416.1:37951-37967").click("site");
    driver.click("start").shows("▸    1784").click("scores map").shows("4 Scores").click("keep").shows("▸keep");
}

#[test]
fn text_typed_into_the_first_site_is_a_fault_and_not_a_title() {
    Driver::lambda().keys("1<enter>ZZ_").shows("line 1: site").shows("(stale)");
}

#[test]
fn marks_are_never_made_on_stale_hits_or_carried_to_other_sequences() {
    let mut driver = Driver::lambda();
    driver.keys("1<enter>A<esc>a").shows("stale; try again").keys("u4a").shows("29 marked");
    driver.keys("Ra").shows("29 marked").keys("B").shows("29 sites");
    driver
        .paste(">wt\nTTTTATCACCGCCAGAGGTAAA\n>mut\nTTTTATCACCGTTAGAGGTAAA\n")
        .shows("Pasted as sequences")
        .lacks("marked");
}

#[test]
fn keys_that_come_at_once_count_changes_as_slow_ones_do() {
    let title = |driver: &mut Driver| driver.screen().lines().find(|line| line.contains("4 Hits")).unwrap().to_owned();
    assert_eq!(title(Driver::lambda().hurry("...")), title(Driver::lambda().keys("...")));
}

#[test]
fn the_list_of_changes_is_what_its_keys_act_on() {
    let folder = Folder::new();
    let mut driver = Driver::lambda();
    driver.keys("prrrca").shows("23 marked").keys("x<enter>").name(&folder, "changes.tsv");
    assert_eq!(column(&folder.read("changes.tsv"), "change"), ["lost"; 23]);
}

#[test]
fn a_kind_set_for_one_matrix_does_not_misread_the_next() {
    let mut driver = Driver::lambda();
    driver.paste("A 1 0\nC 0 2\nG 1 0\nT 0 0\n").keys(":set kind<enter>weights<enter>").shows("weights as given");
    driver.keys("fMA0139<enter>").shows("911 sites").keys("n").shows("weights as given");
}

#[test]
fn a_baseline_keeps_its_own_masking() {
    let mut driver = Driver::lambda();
    driver
        .paste(">a\nTTTATCACCGCCAGTGGTATT\n>b\nTTtatcaccgccagtggtaTT\n")
        .keys("p:set mask<enter>")
        .shows("2 hits (+0 −2)");
}

#[test]
fn a_rename_outlasts_a_visit_to_the_editor() {
    let mut driver = Driver::lambda();
    driver.keys(":new motif<enter>").paste(">m1 one\nA 1 0\nC 0 1\nG 0 0\nT 0 0\n").keys("<esc>").shows("one 2/2");
    driver.keys(":rename<enter>mine two<enter>1<enter><esc>").shows("two 2/2");
}
