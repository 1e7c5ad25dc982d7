//! A list of hits or motifs can be read as it stands: whole matches, names to know them by, and right plurals.

use motifdeck::session::{Document, Settings};
use motifdeck::tui::Start;

use crate::driver::Driver;
use crate::support::Folder;

const SITE: &str = "TATCACCGCCAGAGGTATTGACAGC";

#[test]
fn columns_go_before_a_match_or_an_accession_is_cut() {
    let folder = Folder::new();
    folder.write("two.fa", &format!(">gi|9626243|ref|NC_001416.1|\nAA{SITE}\n>gi|9626244|ref|NC_001417.2|\n{SITE}\n"));
    let mut driver = Driver::on(&folder, &format!("iupac:{SITE}"), "two.fa");
    for width in 80..130 {
        driver.size = (width, 24);
        let screen = driver.screen();
        for accession in ["NC_001416.1", "NC_001417.2"] {
            assert!(screen.lines().any(|line| line.contains(accession) && line.contains(SITE)), "{screen}");
        }
    }
    driver.size = (200, 24);
    driver.shows("gi|9626243|ref|NC_001416.1|");
}

#[test]
fn a_lost_hit_of_a_wider_matrix_is_whole() {
    let mut driver = Driver::lambda();
    driver.keys("p3XXXXXX:set cutoff<enter>score:30<enter>c").shows("− 35591").shows("TATCACCGCCAGTGGTA 2");
}

#[test]
fn a_filter_takes_a_heading_as_it_takes_the_short_name_and_the_tables() {
    let mut driver = Driver::lambda();
    for name in ["adj-score", "adj", "adj_score"] {
        driver.keys(&format!("/<c-u>{name}>20<enter>")).shows("3 of 29");
    }
    for name in ["p-value", "p", "p_value"] {
        driver.keys(&format!("/<c-u>{name}<lt>1e-9<enter>")).shows("2 of 29");
    }
    for name in ["adj-score", "adj_score", "adj"] {
        Driver::lambda().keys(&format!("s{name}<enter>")).shows("adj-score▾");
    }
}

#[test]
fn the_inspector_marks_the_changes_that_lose_the_hit() {
    let marks = |driver: &mut Driver| {
        let screen = driver.screen();
        let rows = screen.lines().skip_while(|line| !line.contains("adj-score with one")).skip(1).take(4);
        rows.map(|row| row.matches('↓').count()).sum::<usize>()
    };
    let mut driver = Driver::lambda();
    driver.size = (140, 40);
    assert_eq!(marks(driver.keys("<enter>").shows("none falls below")), 0);
    // The best site has the most common letter everywhere.
    driver.keys("<esc>:set cutoff<enter>rel:1<enter>4<enter>");
    assert_eq!(marks(driver.shows("(51 of 51 changes)")), 51);
    driver.keys("<esc>:set cutoff<enter>score:30<enter>4<enter>").shows("  below the cutoff");
}

#[test]
fn one_of_anything_is_singular_in_every_view() {
    let folder = Folder::new();
    folder.write("one.fa", &format!(">one\nN{SITE}\n"));
    let mut driver = Driver::on(&folder, &format!("iupac:{SITE}"), "one.fa");
    driver.size = (200, 50);
    driver.keys(":set strand<enter>+<enter>4").shows("1 hit ").shows("1 window skipped");
    for keys in ["", "c", "M", "0", "W", "e", "w", "C"] {
        let screen = driver.keys(keys).screen();
        for noun in ["hit", "site", "sequence", "control", "window", "motif", "letter"] {
            assert!(!screen.contains(&format!(" 1 {noun}s")), "{screen}");
        }
    }
}

#[test]
fn no_count_is_given_before_there_is_a_motif_and_a_sequence() {
    let folder = Folder::new();
    let sequences_only = Document::new([], vec![folder.join("peaks.fa")], Settings::default());
    let mut driver = Driver::new(Start::document(sequences_only, Vec::new()));
    for _ in 0..13 {
        driver.lacks("0 hits").keys("]");
    }
    let mut driver = Driver::new(Start::document(Document::default(), Vec::new()));
    driver.keys("<esc>fMA0139<enter>").shows("CTCF").lacks("0 hits");
}

#[test]
fn matrices_of_one_factor_differ_by_their_ids() {
    let folder = Folder::new();
    let mut driver = Driver::on(&folder, "jaspar:MA0139.2", "peaks.fa");
    for keys in ["~", "Lvertebrates<enter> "] {
        let screen = driver.keys(keys).screen();
        let is_a_row = |line: &str, id| line.split_once("CTCF ").is_some_and(|(_, rest)| rest.contains(id));
        for id in ["MA1929.2", "MA1930.2"] {
            assert!(screen.lines().any(|line| is_a_row(line, id)), "{screen}");
        }
    }
}
