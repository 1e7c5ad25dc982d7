//! Scans for several motifs: their order, the folding of look-alikes, and JASPAR's annotations.

use super::Folder;

fn jaspar(header: &str, word: &str) -> String {
    let row = |letter: char| word.chars().map(|other| if other == letter { " 20" } else { " 0" }).collect::<String>();
    format!(">{header}\nA{}\nC{}\nG{}\nT{}\n", row('A'), row('C'), row('G'), row('T'))
}

/// Three matrices fit the E-box at 13 to 18 of `s`, and GATA overlaps its end.
fn folder() -> Folder {
    let motifs = [("M1 Max", "CACGTG"), ("M2 Cbf1", "GTCACGTG"), ("M3 a,b", "CGTGAC"), ("M4 Gata", "TGATAAG")];
    let library: String = motifs.iter().map(|(header, word)| jaspar(header, word)).collect();
    Folder::with(&[("m", &library), ("g", ">s\nTGATAAGCCCGTCACGTGATAAGCCCCC\n>r\nCCCACGTGCC\n")])
}

const SCAN: &str = "scan m g --cutoff rel:1 --background uniform";

#[test]
fn rows_are_sorted_across_motifs() {
    let folder = folder();
    let rows =
        |flags: &str| folder.columns(&format!("{SCAN} --sort {flags}"), "motif_id sequence start strand").join(", ");
    assert_eq!(rows("position"), "M4 s 1 +, M2 s 11 +, M3 s 11 -, M1 s 13 +, M1 s 13 -, M4 s 17 +, M1 r 3 +, M1 r 3 -");
    assert_eq!(rows("p_value"), "M2 s 11 +, M4 s 1 +, M4 s 17 +, M3 s 11 -, M1 s 13 +, M1 s 13 -, M1 r 3 +, M1 r 3 -");

    let lines = |flags: &str| {
        let mut lines: Vec<String> = folder.output(&format!("{SCAN} --sort {flags}")).lines().map(Into::into).collect();
        lines.sort();
        lines
    };
    assert_eq!(lines("position"), lines("motif"));
    assert_eq!(lines("p_value"), lines("motif"));
}

#[test]
fn a_site_has_one_row_that_names_the_other_motifs() {
    let folder = folder();
    let scan = format!("{SCAN} --keep best-per-site");
    let rows = |order: &str| folder.columns(&format!("{scan} --sort {order}"), "motif_name start also");
    assert_eq!(rows("motif"), ["Max 3 NA", "Cbf1 11 a,b,Max", "Gata 1 NA", "Gata 17 NA"]);
    assert_eq!(rows("position"), ["Gata 1 NA", "Cbf1 11 a,b,Max", "Gata 17 NA", "Max 3 NA"]);
    assert_eq!(rows("p_value"), ["Cbf1 11 a,b,Max", "Gata 1 NA", "Gata 17 NA", "Max 3 NA"]);

    for (format, wanted) in [
        ("csv", ",\"a,b,Max\"\n"),
        ("gff3", ";also=a%2Cb,Max\n"),
        ("jsonl", ",\"also\":\"a,b,Max\"}\n"),
        ("jsonl", ",\"also\":null}\n"),
        ("bed", "\t10\t18\tCbf1|M2\t482\t+\ns\t0\t7\tGata|M4\t"),
        ("fimo", "\tGTCACGTG\nM4\t"),
    ] {
        let output = folder.output(&format!("{scan} --format {format}"));
        assert!(output.contains(wanted), "{output}");
    }
}

#[test]
fn a_site_is_folded_across_the_edge_of_a_region_but_once_for_each_promoter() {
    let folder = folder();
    // Only the first region is asked for the short hit, and only the second holds the long one.
    folder.add("r.bed", "s\t4\t16\tleft\t0\t+\ns\t6\t20\tright\t0\t-\n");
    let scan = format!("{SCAN} --regions r.bed --keep best-per-site --sort position");
    assert_eq!(folder.columns(&scan, "motif_name start also"), ["Cbf1 11 a,b,Max"]);
    let anchored = folder.columns(&format!("{scan} --upstream 5"), "motif_id start strand region also");
    assert_eq!(anchored, ["M2 11 + right a,b,Max", "M3 11 - left NA"]);
}

#[test]
fn a_session_replays_its_order_and_its_folding() {
    let folder = folder();
    let scan = format!("{SCAN} --keep best-per-site");
    let saved = folder.output(&format!("{scan} --sort p_value --save-session s.toml"));
    assert_eq!(folder.output("run s.toml"), saved);
    assert!(folder.output("run s.toml --check").ends_with("4 hits\n"));
    assert_eq!(folder.output("run s.toml --sort motif"), folder.output(&scan));
    assert_eq!(folder.output("run s.toml --show hits"), folder.output(&scan));
    assert_eq!(folder.columns("run s.toml --show map", "motif_id start"), folder.columns(&scan, "motif_id start"));
}

#[test]
fn the_figure_of_a_scan_names_its_motifs_sequences_and_data() {
    let folder = folder();
    folder.output(&format!("{SCAN} --keep best-per-site --plot map.svg"));
    let text = std::fs::read_to_string(folder.0.path().join("map.svg")).unwrap();
    let picture = roxmltree::Document::parse(&text).unwrap();
    let labels: Vec<&str> = picture.descendants().filter_map(|node| node.text()).map(str::trim).collect();
    for label in [
        "4 hits in 2 of 2 sequences",
        "4 motifs · cutoff rel:1, best-per-site · g: 2 sequences, 38 letters",
        "Gata (M4): 2 hits",
        "Cbf1 (M2): 1 hit",
        "r",
        "position in the sequence (bp)",
    ] {
        assert!(labels.contains(&label), "{label} is not among {labels:?}");
    }
    assert!(!text.contains("(M3)"));
}

#[test]
fn built_in_matrices_are_listed_and_selected_by_class_family_and_species() {
    let folder = folder();
    assert_eq!(
        folder.columns("list jaspar:MA0099", "motif_name class family species"),
        ["FOS::JUN Basic leucine zipper factors (bZIP) Fos-related; Jun-related Homo sapiens"]
    );
    assert!(folder.output("list m").lines().next().unwrap().ends_with("consensus"));

    let mut expected = folder.columns("list jaspar:fungi", "motif_name class species");
    expected.retain(|row| row.contains("bHLH") && row.contains("cerevisiae"));
    assert!(expected.iter().any(|row| row.starts_with("PHO4 ")));
    assert_eq!(folder.columns("list jaspar:fungi,class=bhlh,species=cerevisiae", "motif_name class species"), expected);

    folder.assert_fails("list jaspar:bZIP", "jaspar:class=bZIP");
    folder.assert_fails("list jaspar:family=", "has no family");
    folder.assert_fails("list jaspar:fungi,species=sapiens", "meets all of");
}
