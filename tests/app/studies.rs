//! One analysis gives one table, whether a command, a view or a saved session asks for it.

use motifdeck::tui::Start;

use crate::driver::Driver;
use crate::support::{Folder, column};

/// Each view, the keys that lead to it, and the words that find its table in the export menu.
const VIEWS: [(&str, &str, &str); 14] = [
    ("locus", "0Lnematodes<enter>}sposition<enter>))", "this table"),
    ("hits", "/+<enter>sstart<enter>S", "hits as tsv"),
    ("changes", "<lt><lt>c", "lost and gained"),
    ("scores", "]]", "this table"),
    ("map", "/-<enter>M", "this table"),
    ("sequences", "Wsevidence<enter>", "this table"),
    ("evaluate", "e", "this table"),
    ("sweep", "w", "this table"),
    ("sweep", "C", "this table"),
    ("spacing", "VLnematodes<enter>", "this table"),
    ("library", "Linsects<enter>m", "this table"),
    ("similar", "~", "this table"),
    ("discover", "D12<enter>+", "this table"),
    ("discover", "D<enter>+", "this table"),
];

#[test]
fn every_view_exports_what_run_shows_and_reopens_as_it_was() {
    for (view, keys, export) in VIEWS {
        let folder = Folder::new();
        let mut driver = Driver::on(&folder, "jaspar:MA0139.2", "peaks.fa");
        driver.keys(keys).keys(&format!("x{export}<enter>")).name(&folder, "table.tsv").shows("Wrote");
        driver.keys("j<c-s>").name(&folder, "s.toml").keys("4");

        let exported = folder.read("table.tsv");
        assert!(exported.lines().count() > 1, "{view}: {exported}");
        assert_eq!(folder.output(&format!("run s.toml --show {view}")), exported, "{view}");
        assert_eq!(Driver::new(Start::file(folder.join("s.toml"))).screen(), driver.screen(), "{view}");
    }
}

#[test]
fn an_export_that_is_asked_for_before_its_result_is_in_is_the_same() {
    for (view, keys, export) in VIEWS.into_iter().filter(|view| view.0 != "discover") {
        let folder = Folder::new();
        let export_to = |name: &str| format!("{keys}x{export}<enter>{}<enter>+u", folder.join(name).display());
        Driver::on(&folder, "jaspar:MA0139.2", "peaks.fa").keys(&export_to("slow.tsv"));
        Driver::on(&folder, "jaspar:MA0139.2", "peaks.fa").hurry(&export_to("fast.tsv")).screen();
        assert_eq!(folder.read("fast.tsv"), folder.read("slow.tsv"), "{view}");
    }
}

#[test]
fn a_session_replays_each_command_as_it_printed() {
    let folder = Folder::new();
    let settings = "--pseudocount total:2 --background uniform";
    folder.output(&format!("scan jaspar:CTCF peaks.fa {settings} --save-session s.toml"));
    for (study, inputs) in [("evaluate", "peaks.fa"), ("sweep", "peaks.fa"), ("instances", "peaks.fa"), ("matrix", "")]
    {
        let printed = folder.output(&format!("{study} jaspar:CTCF {inputs} {settings}"));
        assert_eq!(folder.output(&format!("run s.toml --show {study}")), printed, "{study}");
    }
    folder.fails("run s.toml --show discover", 1, "no discovery was run");
    folder.fails("run s.toml --show changes", 1, "no changes to show");
}

#[test]
fn a_command_refuses_a_setting_that_it_would_not_use() {
    let folder = Folder::new();
    folder.fails("scan cI.sites peaks.fa -p 1e-6", 2, "--cutoff p:1e-6");
    folder.fails("-p 1e-6 scan cI.sites peaks.fa", 2, "1e-6");
    folder.fails("instances cI.sites peaks.fa --control peaks.fa", 2, "--background peaks.fa");
    folder.fails("discover peaks.fa --prior u", 2, "-w or --from");
    folder.fails("discover peaks.fa -r 5", 2, "--width");
    folder.fails("background peaks.fa --pseudocount none", 2, "does not use --pseudocount");
    folder.fails("similar cI.sites --cutoff p:0.01", 2, "does not use --cutoff");
    folder.fails("matrix cI.sites --cutoff p:0.01", 2, "--format homer");
    folder.fails("sweep cI.sites --seed 3", 2, "only with sequences");
    folder.fails("--theme dark list cI.sites", 2, "belongs to the workbench");

    folder.output("scan cI.sites peaks.fa --seed 3 -p u --save-session s.toml");
    assert!(folder.read("s.toml").contains("seed = 3"));
}

#[test]
fn help_lists_a_setting_exactly_where_the_command_can_take_it() {
    let folder = Folder::new();
    let settings = [
        ("--pseudocount", "none"),
        ("--background", "uniform"),
        ("--cutoff", "p:0.01"),
        ("--keep", "best-strand"),
        ("--strand", "+"),
        ("--nsites", "30"),
        ("--upstream", "10"),
        ("--max-instances", "3"),
        ("--prior", "u"),
        ("--control", "peaks.fa"),
        ("--seed", "2"),
    ];
    for command in
        ["score", "list", "matrix", "background", "instances", "discover", "evaluate", "sweep", "similar", "spacing"]
    {
        let help = folder.output(&format!("help {command}"));
        let inputs = match command {
            "score" => "absent ACGT",
            "discover" => "absent -w 8",
            "instances" | "evaluate" | "spacing" => "absent absent",
            _ => "absent",
        };
        for (flag, value) in settings {
            let is_listed =
                help.lines().any(|line| line.trim_start().starts_with('-') && line.contains(&format!("{flag} <")));
            let is_refused =
                folder.run_with_input(&format!("{command} {inputs} {flag} {value}"), "").err.contains("does not use");
            assert_ne!(is_listed, is_refused, "{command} {flag}");
        }
    }
}

#[test]
fn quiet_keeps_the_warnings() {
    let folder = Folder::new();
    folder.output("scan jaspar:MA0139.2 peaks.fa --save-session s.toml");
    assert_eq!(folder.run_with_input("run s.toml --quiet", "").err, "");
    folder.edit("peaks.fa", "peak1", "first");
    let told = folder.run_with_input("run s.toml --allow-changed --quiet", "").err;
    assert!(told.lines().count() == 1 && told.contains("peaks.fa has changed"), "{told}");
}

#[test]
fn a_name_that_means_several_matrices_names_them() {
    let told = Folder::new().run_with_input("scan jaspar:CTCF peaks.fa", "").err;
    assert!(
        ["MA0139.2", "MA1929.2", "MA1930.2", "MA0531.2", "insects"].iter().all(|word| told.contains(word)),
        "{told}"
    );
}

#[test]
fn a_library_of_dna_and_protein_motifs_is_scanned_with_those_that_fit() {
    let folder = Folder::new();
    let entry = |id: &str, sites: &str| format!("[[motif]]\nid = \"{id}\"\nmatrix = \"{sites}\"\n");
    let motifs = [entry("first", "CCACCAGGGGG"), entry("wrky", "WRKYGQK WRKYGEK"), entry("last", "CAGGGGGCG")].concat();
    folder.write("s.toml", &format!("format = 1\n{motifs}[[input]]\npath = \"peaks.fa\"\n"));
    let ran = folder.run_with_input("run s.toml --quiet", "");
    assert!(
        ran.status == Some(0) && ran.err.contains("skipped 1 protein motif") && ran.err.contains("wrky"),
        "{}",
        ran.err
    );
    let mut ids = column(&ran.out, "motif_id");
    ids.dedup();
    assert_eq!(ids, ["first", "last"]);
}

#[test]
fn the_library_gives_the_hits_that_scan_prints() {
    use motifdeck::{Cutoff, ErrorKind, Settings};

    let folder = Folder::new();
    let motifs = motifdeck::read_motifs("jaspar:CTCF").unwrap();
    let settings = Settings { cutoff: Cutoff::P(0.1), ..Settings::default() };
    let hits = motifdeck::scan_file(&motifs, folder.join("lambda.fa.gz"), &settings).unwrap();
    let row = |hit: motifdeck::Hit| format!("{} {} {}", hit.motif.id, hit.start, hit.matched);
    let rows: Vec<String> = hits.map(|hit| row(hit.unwrap())).collect();

    let printed = folder.output("scan jaspar:CTCF lambda.fa.gz --cutoff p:0.1");
    let [ids, starts, words] = ["motif_id", "start", "match"].map(|name| column(&printed, name));
    assert!(rows.len() > 30_000);
    assert_eq!(
        rows,
        (0..ids.len()).map(|row| format!("{} {} {}", ids[row], starts[row], words[row])).collect::<Vec<_>>()
    );

    let error = motifdeck::scan_file(&motifs, folder.join("absent.fa"), &settings).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Read);
    assert!(std::error::Error::source(&error).unwrap().is::<std::io::Error>());
}
