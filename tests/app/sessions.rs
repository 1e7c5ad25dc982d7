use std::path::Path;

use motifdeck::session::{Setting, Settings};
use motifdeck::session_file::Session;
use strum::IntoEnumIterator;

use crate::support::{Folder, column, sample};

#[test]
fn every_sample_replays_and_says_what_to_try() {
    let samples: Vec<_> = std::fs::read_dir(sample(""))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "toml"))
        .collect();
    assert!(samples.len() >= 5);
    for path in samples {
        let output = Folder::new().command("run --check").arg(&path).output().unwrap();
        assert!(
            output.status.success() && output.stdout.starts_with(b"ok"),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        assert!(Session::open(&path).unwrap().document.notes.contains("Press"));
    }
}

/// `format1/` is never edited: it stands for the sessions that users have saved.
#[test]
fn a_format_1_session_opens_whole_and_replays() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/app/format1/session.toml");
    assert!(Folder::new().command("run --check").arg(&path).status().unwrap().success());
    let session = Session::open(&path).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    let document = &session.document;
    assert_eq!((document.motifs.len(), document.marks.iter().count(), session.hashes.len()), (2, 2, 4));
    assert_eq!(Setting::Pseudocount.get(&document.baseline.as_ref().unwrap().settings), "total:0.8");
    assert_eq!((&*session.view.sort, &*session.view.filter, &*document.notes), ("start", "p<0.01", "Kept for good."));
    assert!(document.pasted.is_some());
    let folder = path.parent().unwrap().canonicalize().unwrap();
    let mut saved_again = Session::parse(&session.to_text(Some(&folder), &text).unwrap(), &folder).unwrap();
    assert!(session.has_format_1_columns && !saved_again.has_format_1_columns);
    saved_again.has_format_1_columns = true;
    assert_eq!(saved_again, session);
}

/// Like `format1/`, `format2/` is never edited.
#[test]
fn a_format_2_session_opens_whole_and_replays() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/app/format2/session.toml");
    assert!(Folder::new().command("run --check").arg(&path).status().unwrap().success());
    let session = Session::open(&path).unwrap();
    assert!(session.previous.is_some() && session.discovery.is_some() && session.document.baseline.is_some());
    assert_eq!(session.document.marks.iter().count(), 2);

    let library = Folder::new().command("run --show library").arg(&path).output().unwrap();
    assert!(String::from_utf8_lossy(&library.stderr).contains("JASPAR nematodes"));
    let folder = path.parent().unwrap().canonicalize().unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    assert_eq!(Session::parse(&session.to_text(Some(&folder), &text).unwrap(), &folder).unwrap(), session);
}

#[test]
fn run_prints_what_scan_printed_also_after_a_move() {
    let folder = Folder::new();
    folder.write("model.bg", &folder.output("background lambda.fa.gz --order 2"));
    folder.write("regions.bed", "peak1\t0\t100\npeak2\t20\t110\n");
    folder.write("work/keep", "");
    for options in [
        "",
        "--format gff3 --upstream 60 --keep non-overlapping",
        "--background model.bg --cutoff q:0.1",
        "--regions regions.bed --background record --pseudocount each:1,2,2,1",
    ] {
        let scanned = folder.output(&format!("scan jaspar:CTCF peaks.fa {options} --save-session work/s.toml"));
        let elsewhere = Folder::new();
        ["work/s.toml", "model.bg", "regions.bed", "peaks.fa"]
            .iter()
            .for_each(|name| elsewhere.write(&format!("moved/{name}"), &folder.read(name)));
        assert!(scanned.lines().count() > 2 && elsewhere.output("run moved/work/s.toml") == scanned, "{options}");
        assert!(elsewhere.output("run moved/work/s.toml --check").starts_with("ok"));
    }
}

#[test]
fn a_changed_input_is_named_and_stops_a_run() {
    let folder = Folder::new();
    let scanned = folder.output("scan jaspar:MA0139.2 peaks.fa --save-session s.toml");
    folder.edit("peaks.fa", ">peak1\n", ">peak1 with a description\n");
    folder.fails("run s.toml", 1, "peaks.fa has changed");
    folder.fails("run s.toml --check", 1, "peaks.fa has changed");
    assert_eq!(folder.output("run s.toml --allow-changed"), scanned);
    std::fs::remove_file(folder.join("peaks.fa")).unwrap();
    folder.fails("run s.toml", 1, "peaks.fa: no such file");
}

#[test]
fn a_lost_background_file_is_made_up_for_by_the_stored_model() {
    let folder = Folder::new();
    folder.output("background lambda.fa.gz --order 1 -o model.bg");
    let scanned = folder.output("scan jaspar:MA0139.2 peaks.fa --background model.bg --save-session s.toml");
    std::fs::remove_file(folder.join("model.bg")).unwrap();
    assert_eq!(folder.output("run s.toml"), scanned);
    folder.fails("run s.toml --check", 1, "model.bg");
}

#[test]
fn a_hand_edited_session_runs_as_edited_and_fails_its_check() {
    let folder = Folder::new();
    folder.output("scan cI.sites lambda.fa.gz --save-session s.toml");
    folder.edit("s.toml", "pseudocount = \"sqrt\"", "pseudocount = \"none\"");
    folder.edit("s.toml", "background = \"auto\"", "background = [0.3, 0.2, 0.2, 0.3]");
    folder.edit("s.toml", "M = 2", "max-instances = 3");
    assert_eq!(column(&folder.output("run s.toml"), "start").len(), 6);
    folder.fails("run s.toml --check", 1, "6 hits now, 29 when saved");
}

#[test]
fn what_a_session_gets_wrong_is_named_with_its_line() {
    for (old, new, cause) in [
        ("format = 2", "format = 4", "s.toml, line 1: it has format 4"),
        ("format = 2", "format = \"2\"", "line 1: a session starts with"),
        ("notes =", "nots =", "line 2: unknown field `nots`"),
        ("cutoff =", "cutof =", "line 8: unknown setting `cutof`; did you mean cutoff?"),
        ("keep = \"all\"", "keep = \"some\"", "line 9: keep: `some` is not one of"),
        ("name =", "nome =", "unknown field `nome`"),
        ("[[input]]", "[[input]", "not a valid session"),
        ("TAACACCGTGCGTGTTG", "TAACACC", "the matrix of cI, line 2"),
    ] {
        let folder = Folder::new();
        folder.output("scan cI.sites lambda.fa.gz --save-session s.toml");
        folder.edit("s.toml", old, new);
        folder.fails("run s.toml", 1, cause);
    }
}

#[test]
fn saving_keeps_comments_even_of_what_is_gone() {
    let folder = Folder::new();
    folder.output("scan jaspar:CTCF peaks.fa --save-session s.toml");
    folder.edit("s.toml", "format = 2", "# top\nformat = 2");
    folder.edit("s.toml", "cutoff = \"auto\"", "# above\ncutoff = \"auto\" # beside");
    folder.edit("s.toml", "[[motif]]\nid = \"MA1929.2\"", "# kept motif\n[[motif]]\nid = \"MA1929.2\"");
    folder.edit("s.toml", "id = \"MA0139.2\"", "id = \"MA0139.2\" # dropped motif");
    folder.write("s.toml", &(folder.read("s.toml") + "# bottom\n"));
    for _ in 0..2 {
        folder.output("scan jaspar:MA1929.2 peaks.fa --cutoff p:1e-5 --save-session s.toml");
        let text = folder.read("s.toml");
        for part in [
            "# top\nformat",
            "# above\ncutoff = \"p:1e-5\" # beside\n",
            "# kept motif\n[[motif]]",
            "# dropped motif",
            "# bottom",
        ] {
            assert_eq!(text.matches(part).count(), 1, "{part} in {text}");
        }
    }
}

#[test]
fn sequences_from_standard_input_cannot_be_saved() {
    let ran = Folder::new().run_with_input("scan cI.sites - --save-session s.toml", ">a\nACGT\n");
    assert!(ran.status == Some(1) && ran.out.is_empty() && ran.err.contains("standard input"));
}

#[test]
fn every_value_that_a_setting_steps_to_reads_back_from_its_text() {
    for (setting, up) in Setting::iter().flat_map(|setting| [(setting, true), (setting, false)]) {
        let mut settings = Settings::default();
        for _ in 0..30 {
            setting.step(&mut settings, motifdeck::motif::Direction::up_if(up));
            let (text, mut read) = (setting.get(&settings), Settings::default());
            setting.set(&mut read, &text).unwrap();
            assert_eq!((setting.get(&read), read.pseudocount.value()), (text, settings.pseudocount.value()));
        }
    }
}

#[test]
fn a_session_is_saved_even_if_nobody_reads_the_hits() {
    let folder = Folder::new();
    let mut child =
        folder.command("scan cI.sites lambda.fa.gz --cutoff p:0.1 --quiet --save-session s.toml").spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success() && folder.output("run s.toml --check").starts_with("ok"));
}

#[test]
fn save_session_replaces_nothing_that_it_cannot_read() {
    let folder = Folder::new();
    folder.write("s.toml", "format = 1\nnots = \"mine\"\n");
    folder.fails("scan cI.sites peaks.fa --save-session s.toml", 1, "unknown field `nots`");
    assert!(folder.read("s.toml").contains("mine"));
    folder.fails("scan cI.sites peaks.fa --save-session new --plot new", 1, "two outputs");
    folder.fails("scan cI.sites peaks.fa --save-session absent/s.toml", 1, "folder does not exist");
}

#[test]
fn a_matrix_replays_under_the_settings_that_it_was_read_with() {
    let folder = Folder::new();
    folder.write("square", "8 0 1 1\n0 9 0 2\n1 0 9 0\n0 1 0 7\n");
    for motif in [
        "iupac:TGASTCA --kind sites",
        "iupac:TGASTCA --kind counts",
        "iupac:UGASUCA --nsites 3",
        "square --layout rows --kind weights",
        "square --layout columns --alphabet rna",
    ] {
        let scanned = folder.output(&format!("scan {motif} lambda.fa.gz --save-session s.toml"));
        assert!(scanned.lines().count() > 1 && folder.output("run s.toml") == scanned, "{motif}");
    }
}
