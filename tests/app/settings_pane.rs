//! The settings pane lists what applies, says what it comes to, and keeps the rest within reach.

use motifdeck::session::Setting;
use strum::IntoEnumIterator;

use crate::driver::Driver;
use crate::support::Folder;

/// The names of the settings that are listed, on a screen with room for all.
fn listed(driver: &mut Driver) -> Vec<&'static str> {
    driver.size = (120, 100);
    let screen = driver.screen();
    let rows = screen.lines().skip_while(|line| !line.contains("2 Settings")).skip(1);
    let name_in = |row: &str| {
        let name: String = row.chars().skip(2).take_while(|&letter| letter != ' ').collect();
        Setting::iter().map(Setting::long_name).find(|&known| known == name)
    };
    rows.filter_map(name_in).collect()
}

#[test]
fn the_view_and_the_inputs_decide_what_is_listed() {
    let folder = Folder::new();
    let mut driver = Driver::on(&folder, "cI.sites", "lambda.fa.gz");
    assert_eq!(listed(&mut driver), ["background", "pseudocount", "cutoff", "keep", "strand", "order"]);
    assert_eq!(listed(driver.keys("W"))[3..], ["max-instances", "prior", "strand", "order"]);
    assert_eq!(listed(driver.keys("e"))[3..5], ["control", "seed"]);

    assert!(!listed(&mut Driver::sample("walker_a_protein")).contains(&"strand"));
    assert!(listed(&mut Driver::sample("pho5_promoter")).contains(&"all-starts"));

    folder.write("cut.fa", ">chr1:100-120\nACGTACGTACacgtacgtac\n");
    let names = listed(&mut Driver::on(&folder, "iupac:CACGTG", "cut.fa"));
    assert_eq!(names[6..], ["mask-lowercase", "genomic", "nsites"]);
}

#[test]
fn a_changed_setting_is_never_hidden_and_every_one_can_be_reached() {
    let folder = Folder::new();
    let mut driver = Driver::on(&folder, "cI.sites", "lambda.fa.gz");
    driver.keys(":set seed<enter>5<enter>:set mask-lowercase<enter>:set cutoff<enter><esc>");
    let names = listed(&mut driver);
    assert!(names.contains(&"seed") && names.contains(&"mask-lowercase") && !names.contains(&"kind"));
    driver.shows("mask-lowercase on").lacks("true");

    assert_eq!(listed(driver.click("more settings")).len(), Setting::iter().len());
    driver.shows(" off ").lacks(" false  ").lacks("0.5_0.25");
    assert_eq!(listed(driver.keys("<enter>")), names);
}

#[test]
fn each_auto_says_what_it_came_to() {
    let folder = Folder::new();
    folder.write("bare.txt", "9 0 0 1 0\n1 9 0 0 1\n0 1 9 0 0\n0 0 1 9 9\n");
    let mut driver = Driver::on(&folder, "cI.sites", "peaks.fa");
    driver.size = (120, 100);
    driver.keys("e1").paste(&folder.read("bare.txt")).click("more settings");
    // A perfect match of five letters comes once in about 4^5 windows, which is more often than 1e-4.
    driver.keys(":set background<enter>uniform<enter>").shows("auto: p≤9.8e-4").keys("u");
    for outcome in ["input", "both", "0", "counts", "DNA", "shuffle"] {
        driver.shows(&format!("auto: {outcome}"));
    }
    driver.lacks("auto ").lacks("auto: rows");

    // A pasted table is given labels, but a typed one stays bare.
    driver.keys(":new motif<enter>").paste(&folder.read("bare.txt")).shows("auto: rows");
}

#[test]
fn the_selected_setting_is_explained() {
    let mut driver = Driver::lambda();
    driver.lacks("Softens the counts").keys("2").shows("Softens the counts");
    driver.keys("<down>").shows("How well a site must").shows("76% of the score range");
}
