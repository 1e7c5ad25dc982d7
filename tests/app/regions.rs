//! Regions in the workbench, against what `scan` prints for them.

use crate::driver::Driver;
use crate::support::{Folder, column};

const SCAN: &str = "scan iupac:GATTACAG genome.fa --regions genes.bed";

/// GATTACAG is at 11 on the plus strand and at 31 on the minus strand. Two genes face each other across both sites.
fn two_genes() -> Folder {
    let folder = Folder::new();
    folder.write("genome.fa", &format!(">chr1\n{0}GATTACAG{0}CCCTGTAATC{1}\n", "C".repeat(10), "C".repeat(62)));
    folder.write("genes.bed", "chr1\t5\t50\tzipA\t0\t-\nchr1\t8\t140\tabcB\t0\t+\n");
    folder
}

fn with_genes(folder: &Folder) -> Driver {
    let mut driver = Driver::on(folder, "iupac:GATTACAG", "genome.fa");
    driver.keys("o").name(folder, "genes.bed");
    driver
}

/// Types `value` into the setting that the palette finds for `name`.
fn set(driver: &mut Driver, name: &str, value: &str) {
    driver.keys(&format!(":set {name}<enter><c-u>{value}<enter>"));
}

/// The first `count` words of each listed hit.
fn listed(driver: &mut Driver, count: usize) -> Vec<String> {
    let screen = driver.screen();
    let rows = screen.lines().filter_map(|line| line.split_once("││")).filter(|(_, row)| row.contains("GATTACAG "));
    let rows = rows.filter(|(_, row)| !row.contains("scores"));
    // Where regions have names, the chromosome is there only if there is room.
    let is_optional = |cell: &&str| *cell == "chr1" && screen.contains("zipA");
    let words = |row: &str| {
        let cells = row.trim_start_matches(['▸', ' ']).split_whitespace().skip_while(is_optional);
        cells.take(count).collect::<Vec<_>>().join(" ")
    };
    rows.map(|(_, row)| words(row)).collect()
}

#[test]
fn the_list_names_regions_and_counts_from_their_anchors() {
    let folder = two_genes();
    let mut driver = with_genes(&folder);
    driver.size = (120, 24);
    driver.keys("4").shows("1 region clipped");
    driver.size = (80, 24);
    assert_eq!(listed(&mut driver, 3), ["zipA,abcB 11 +", "zipA,abcB 31 -"]);

    set(&mut driver, "upstream", "20");
    assert_eq!(listed(&mut driver, 3), ["zipA 12 -", "zipA -8 +", "abcB -18 +", "abcB 2 -"]);
    driver.keys("sregion<enter>");
    assert_eq!(listed(&mut driver, 2), ["abcB -18", "abcB 2", "zipA 12", "zipA -8"]);

    for (filter, wanted) in
        [("zip", &["zipA 12", "zipA -8"][..]), ("region=ABCB tss>0", &["abcB 2"]), ("dir=+", &["abcB -18", "zipA -8"])]
    {
        driver.keys(&format!("/<c-u>{filter}<enter>"));
        assert_eq!(listed(&mut driver, 2), wanted, "{filter}");
    }
}

#[test]
fn an_export_and_a_saved_session_agree_with_scan() {
    let folder = two_genes();
    let mut driver = with_genes(&folder);
    set(&mut driver, "upstream", "20");
    driver.keys("x<enter>").name(&folder, "hits.tsv").keys("<c-s>").name(&folder, "genes.toml");

    let wanted = folder.output(&format!("{SCAN} --upstream 20"));
    assert_eq!(column(&wanted, "rel_position"), ["12", "-8", "-18", "2"]);
    assert_eq!(folder.read("hits.tsv"), wanted);
    assert_eq!(folder.output("run genes.toml"), wanted);
}

#[test]
fn regions_and_their_flank_can_be_typed() {
    let folder = two_genes();
    let mut driver = Driver::on(&folder, "iupac:GATTACAG", "genome.fa");
    set(&mut driver, "regions", "chr1:31-38");
    assert_eq!(listed(&mut driver, 2), ["chr1 31"]);
    set(&mut driver, "flank", "30");
    assert_eq!(listed(&mut driver, 2), ["chr1 11", "chr1 31"]);
}
