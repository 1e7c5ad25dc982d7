//! Finding genes in the workbench.

use motifdeck::tui::Start;

use crate::driver::Driver;
use crate::support::{Folder, column};

/// Three genes, with GATTACAG before the first two.
fn genome() -> Folder {
    let folder = Folder::new();
    let promoter = |site: &str| format!("{0}{site}{0}", "C".repeat(700));
    folder.write("genome.fa", &format!(">chr1\n{}\n", ["GATTACAG", "GATTACAG", "CCCCCCCC"].map(promoter).concat()));
    let gene = |start: usize, names: &str| format!("chr1\t.\tgene\t{start}\t{}\t.\t+\t.\t{names}\n", start + 50);
    let genes = [gene(801, "ID=Y1;Name=PHO5;Alias=phoE"), gene(2209, "ID=Y2;Name=PHO84"), gene(3617, "ID=Y3;Name=MYC")];
    folder.write("genes.gff", &genes.concat());
    folder
}

fn with_annotation(folder: &Folder) -> Driver {
    let mut driver = Driver::on(folder, "iupac:GATTACAG", "genome.fa");
    driver.keys("o").name(folder, "genes.gff");
    driver
}

/// Saves the session as `name`, and gives the genes of the hits that it replays.
fn saved_regions(driver: &mut Driver, folder: &Folder, name: &str) -> Vec<String> {
    driver.keys(":Save the session under<enter><c-u>").name(folder, name);
    let hits = folder.output(&format!("run {name}"));
    let mut regions: Vec<String> = column(&hits, "region").into_iter().map(str::to_owned).collect();
    regions.dedup();
    regions
}

#[test]
fn opening_an_annotation_is_enough_to_find_a_gene() {
    let folder = genome();
    let mut driver = with_annotation(&folder);
    driver.shows("Find a gene in genes.gff").shows("MYC").keys("hoe").shows("chr1:801 +").lacks("PHO84");
    driver.keys("<enter>").lacks("Find a gene");
    assert_eq!(saved_regions(&mut driver, &folder, "one.toml"), ["PHO5"]);

    driver.keys("@pho8, y1<enter>");
    assert_eq!(saved_regions(&mut driver, &folder, "two.toml"), ["PHO5", "PHO84"]);
    driver.keys("@<c-a>");
    saved_regions(&mut driver, &folder, "all.toml");
    assert!(folder.read("all.toml").contains("genes = \"all\""));
}

#[test]
fn the_start_menu_leads_through_genome_and_annotation_to_a_promoter() {
    let folder = genome();
    let mut driver = Driver::new(Start::document(Default::default(), Vec::new()));
    driver.keys("promoter<enter>").shows("First open the genome").name(&folder, "genome.fa");
    driver.shows("Now open the genome's annotation").keys("gff<enter>");
    driver.shows("Find a gene in genes.gff").keys("pho5<enter>").shows("4 Locus").shows("all of JASPAR");
}

#[test]
fn opening_a_genome_points_to_its_annotation() {
    let folder = genome();
    let mut driver = Driver::new(Start::document(Default::default(), Vec::new()));
    driver.keys("open<enter>").name(&folder, "genome.fa").shows("opens its annotation").lacks("Now open");
}

#[test]
fn the_map_adds_symbols_and_keeps_the_colours_of_motifs_and_strands_apart() {
    let folder = genome();
    let inputs = "iupac:GATTACAG genome.fa --annotation genes.gff --genes Y1,pho84";
    let hits = folder.output(&format!("scan {inputs} --plot map.svg"));
    assert_eq!(column(&hits, "region")[0], "Y1");

    let figure = folder.read("map.svg");
    assert!(figure.contains("Y1 PHO5") && figure.contains("pho84") && !figure.contains("PHO84"));
    let (lines, rest) = figure.split_once("Positions of the hits").unwrap();
    let (histogram, _) = rest.split_once("Hits along").unwrap();
    let motif_colour = "#0072b2";
    assert!(lines.contains(motif_colour) && !histogram.contains(motif_colour));
}

#[test]
fn a_picker_that_was_dismissed_stays_away() {
    let folder = genome();
    with_annotation(&folder)
        .keys("<esc>")
        .lacks("Find a gene in")
        .shows("No gene yet")
        .keys("+")
        .lacks("Find a gene in");
}

#[test]
fn neither_the_annotation_nor_the_genome_is_read_again() {
    let folder = genome();
    let mut driver = with_annotation(&folder);
    driver.keys("pho5<enter>");
    for name in ["genome.fa", "genes.gff"] {
        std::fs::remove_file(folder.join(name)).unwrap();
    }
    driver.keys("@pho<c-a>").keys("4").shows("2 sequences, 2,000 letters");
    driver.keys(":set promoter<enter><c-u>200,0<enter>u<c-r>4").shows("2 sequences, 400 letters");
}

#[test]
fn a_list_can_be_opened_or_pasted_and_its_strangers_are_named() {
    let folder = genome();
    folder.write("up.csv", "gene,fold\nPHO84,3\nPHO55,2\n");
    let mut driver = with_annotation(&folder);
    driver.paste("MYC\nphoE\n").lacks("Find a gene in");
    assert_eq!(saved_regions(&mut driver, &folder, "pasted.toml"), ["phoE"]);

    driver.keys("o").name(&folder, "up.csv").shows("PHO55 (did you mean PHO5?)");
    assert_eq!(saved_regions(&mut driver, &folder, "list.toml"), ["PHO84"]);
}

#[test]
fn a_session_takes_its_annotation_and_list_along_and_notices_changes() {
    let folder = genome();
    folder.write("up", "PHO84\n");
    let mut driver = with_annotation(&folder);
    driver.keys("<esc>o").name(&folder, "up");
    saved_regions(&mut driver, &folder, "work.toml");

    let moved = Folder::new();
    for name in ["work.toml", "genome.fa", "genes.gff", "up"] {
        std::fs::rename(folder.join(name), moved.join(name)).unwrap();
    }
    moved.output("run work.toml --check");
    assert_eq!(column(&moved.output("run work.toml"), "region")[0], "PHO84");
    moved.edit("genes.gff", "MYC", "MAX");
    moved.fails("run work.toml --check", 1, "genes.gff");
}
