//! The six formats for hits.

use super::Folder;

/// With `each:1` the motif's letters have probability 1/2 and the others 1/6, so a match scores 1 bit a letter.
fn scan(motif_header: &str, record: &str, flags: &str) -> String {
    let motif = format!(">{motif_header}\nA 0 2 0\nC 0 0 0\nG 2 0 0\nT 0 0 2\n");
    let folder = Folder::with(&[("m", &motif), ("s", &format!(">{record}\nccatcc\n"))]);
    let command = format!("scan m s --pseudocount each:1 --cutoff rel:1 --format {flags}");
    let account = String::from_utf8(folder.run(&command, b"").stderr).unwrap();
    assert!(!account.contains(|c: char| c.is_control() && c != '\n'), "{account:?}");
    folder.output(&command)
}

#[test]
fn each_format_holds_the_same_hit() {
    // p is 1/64, and q is 8 times that for the 8 windows.
    let tsv =
        "motif_id motif_name sequence start end strand match score rel_score adj_score rel_adj_score p_value q_value
M1 Abc s1 3 5 - GAT 3.000000 1.000000 3.000000 1.000000 1.56250e-2 1.25000e-1\n";
    let fimo = "motif_id motif_alt_id sequence_name start stop strand score p-value q-value matched_sequence
M1 Abc s1 3 5 - 3.000000 1.56250e-2 1.25000e-1 GAT\n";
    let gff3 = "s1 motifdeck nucleotide_motif 3 5 3.000000 - . Name=Abc;motif_id=M1;match=GAT;score=3.000000;\
        rel_score=1.000000;adj_score=3.000000;rel_adj_score=1.000000;p_value=1.56250e-2;q_value=1.25000e-1\n";
    for (format, wanted) in [
        ("tsv", tsv.replace(' ', "\t")),
        ("csv", tsv.replace(' ', ",")),
        ("fimo", fimo.replace(' ', "\t")),
        ("bed", "s1\t2\t5\tAbc|M1\t181\t-\n".to_owned()),
        ("gff3", format!("##gff-version 3\n{}", gff3.replace(' ', "\t"))),
    ] {
        assert_eq!(scan("M1 Abc", "s1 more", format), wanted);
    }
    let wanted = serde_json::json!({
        "motif_id": "M1", "motif_name": "Abc", "sequence": "s1", "start": 3, "end": 5, "strand": "-", "match": "GAT",
        "score": 3.0, "rel_score": 1.0, "adj_score": 3.0, "rel_adj_score": 1.0, "p_value": 0.015625, "q_value": 0.125,
        "rel_position": -8,
    });
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&scan("M1 Abc", "s1", "jsonl --upstream 10")).unwrap(),
        wanted
    );
}

#[test]
fn names_stay_text() {
    let scan = |format| scan("=SUM(1) +a,b;c\u{1b}[2J\u{9b}", "@x\"y\\%\u{7}\u{202e}", format);
    for (format, wanted) in [
        ("tsv", "=SUM(1)\t+a,b;c�[2J�\t@x\"y\\%��\t3\t"),
        ("fimo", "=SUM(1)\t+a,b;c�[2J�\t@x\"y\\%��\t3\t"),
        ("bed", "@x\"y\\%��\t2\t5\t+a,b;c�[2J�|=SUM(1)\t"),
        ("csv", "'=SUM(1),\"'+a,b;c�[2J�\",\"'@x\"\"y\\%��\",3,"),
        ("gff3", "@x%22y%5C%25%EF%BF%BD%EF%BF%BD\t"),
        ("gff3", "\tName=+a%2Cb%3Bc%EF%BF%BD%5B2J%EF%BF%BD;motif_id=%3DSUM%281%29;"),
        ("jsonl", r#""sequence":"@x\"y\\%��","#),
    ] {
        assert!(scan(format).contains(wanted), "{}", scan(format));
    }
}

#[test]
fn a_leading_quote_is_quoted_in_tables_but_not_in_bed() {
    let scan = |format| scan("M1 Abc", "\"s\"1", format);
    for format in ["tsv", "fimo"] {
        assert!(scan(format).contains("\nM1\tAbc\t\"\"\"s\"\"1\"\t3\t"), "{}", scan(format));
    }
    assert!(scan("bed").starts_with("\"s\"1\t2\t5\tAbc|M1\t"));

    let motif = "MEME version 4\nMOTIF \"M1 5\"UTR\nletter-probability matrix:\n0 0 1 0\n1 0 0 0\n0 0 0 1\n";
    let folder = Folder::with(&[("m", motif), ("s", ">\"s\nCCGATCC\n")]);
    for command in ["list m", "scan m s"] {
        assert_eq!(folder.columns(command, "motif_id motif_name")[0], r#""""M1" 5"UTR"#);
    }
    assert_eq!(folder.columns("instances iupac:GAT s", "sequence"), ["\"\"\"s\""]);
    assert_eq!(folder.columns("instances iupac:GAT s --segments", "sequence")[0], "\"\"\"s\"");
}

#[test]
fn repeated_names_hold_no_comment_mark_in_fimo_output() {
    let motif = ">m\nA 0 9 0\nC 0 0 0\nG 9 0 0\nT 0 0 9\n";
    let folder = Folder::with(&[("m", &motif.repeat(2)), ("s", ">s\nCGATT\n>s\nCGATT\n")]);
    let scan = "scan m s --cutoff rel:1";
    assert_eq!(folder.columns(scan, "motif_id sequence"), ["m s", "m s#2", "m#2 s", "m#2 s#2"]);
    let fimo = folder.columns(&format!("{scan} --format fimo"), "motif_id sequence_name");
    assert_eq!(fimo, ["m s", "m s~2", "m~2 s", "m~2 s~2"]);
}

#[test]
fn protein_features_have_no_strand() {
    let folder = Folder::with(&[("p", ">p\nMKLEFPQ\n")]);
    assert!(folder.output("scan iupac:LEF p --format bed").ends_with("\t.\n"));
    assert!(folder.output("scan iupac:LEF p --format gff3").contains("polypeptide_motif\t3\t5\t"));
}
