//! Every other command, view and export, on a usual input and on larger ones.

use crossterm::event::{Event, KeyCode};
use motifdeck::session::Document;
use motifdeck::tui::{Colours, Config, Start, Workbench};

use crate::inputs::{self, FOLDER, ctcf_in_peaks};
use crate::measure::{best, duration, heading, once, peak_memory, ratio, row, run, timed};
use crate::tenfold;

const SIZES: [usize; 3] = [500, 5000, 50_000];
const COLUMNS: [&str; 5] = ["Work", "500 peaks", "5,000", "50,000", "Last over first"];

fn growth(work: &str, times: [f64; 3]) {
    row(&[work.to_owned(), duration(times[0]), duration(times[1]), duration(times[2]), ratio(times[2] / times[0])]);
}

pub fn commands() {
    let alone = |command: &str| run(&format!("motifdeck {command} --threads 1 --quiet"));
    heading(&COLUMNS);
    for command in [
        "scan jaspar:MA0139.2 PEAKS",
        "scan jaspar:MA0139.2 PEAKS --format gff3 --keep non-overlapping --cutoff q:0.05",
        "scan jaspar:MA0139.2 PEAKS --save-session session.toml --plot plot.svg",
        "background PEAKS --order 5",
        "instances jaspar:MA0139.2 PEAKS",
        "instances jaspar:MA0139.2 PEAKS --segments",
        "evaluate jaspar:MA0139.2 PEAKS",
        "evaluate jaspar:vertebrates PEAKS",
        "sweep jaspar:MA0139.2 PEAKS",
    ] {
        growth(
            &format!("`{}`", command.replace(" PEAKS", "").replace(" jaspar:MA0139.2", "")),
            SIZES.map(|size| alone(&command.replace("PEAKS", &inputs::peaks(size)))),
        );
    }

    println!();
    heading(&["Work", "Time"]);
    let report = |work: &str, command: &str| row(&[work, &duration(alone(command))]);
    for size in [100, 1000, 10_000] {
        report(
            &format!("`discover -w 15 -r 4`, {size} peaks"),
            &format!("discover {} -w 15 -r 4 --no-shuffle", inputs::peaks(size)),
        );
    }
    report("`discover -w 10`, 100 runs on 20 peaks", &format!("discover {} -w 10 --no-shuffle", inputs::peaks(20)));
    report("`discover -w 15` with its shuffle, 500 peaks", &format!("discover {} -w 15", inputs::peaks(500)));
    report("`instances`, chrX", "instances jaspar:MA0139.2 chrX.fa");
    report("`instances --order 3`, chrX", "instances jaspar:MA0139.2 chrX.fa --order 3");
    report("`scan --order 3`, chrX", "scan jaspar:MA0139.2 chrX.fa --order 3");
    report("`scan --order 5`, chrX", "scan jaspar:MA0139.2 chrX.fa --order 5");
    report("`run --check`, 50,000 peaks", "run session.toml --check");
    report("`score`, one word", "score jaspar:MA0139.2 GCCACCAGGGGGCGC");
    report("`similar`, one motif", "similar jaspar:MA0139.2");
    report("`list jaspar:all`", "list jaspar:all");
    report("`matrix jaspar:all --format meme`", "matrix jaspar:all --format meme");
    once("motifdeck matrix jaspar:all --format jaspar --quiet");
    std::fs::write(FOLDER.join("tenfold.jaspar"), std::fs::read(FOLDER.join("out")).unwrap().repeat(10)).unwrap();
    report("`list`, JASPAR ten times over", "list tenfold.jaspar");
    let memory =
        |input: &str| peak_memory(&format!("motifdeck instances jaspar:MA0139.2 {input} --threads 1 --quiet")) / 1e6;
    row(&[
        "`instances`, peak memory on 10 and 70 Mb".to_owned(),
        format!("{:.0} and {:.0} MB", memory(&inputs::megabases(10)), memory("chrX.fa")),
    ]);

    println!();
    tenfold::commands();
}

/// In this process, on all cores: from the last key until all work is done and the frame is drawn.
pub fn views() {
    heading(&COLUMNS);
    let export = |keys: &str| format!("x{keys}\n{}\n|y", FOLDER.join("export").display());
    std::fs::write(FOLDER.join("export"), "").unwrap();
    for (work, keys) in [
        ("Pseudocount step", "|+"),
        ("Changes", "c|b"),
        ("Inspector", "|\n"),
        ("Sort by match", "smatch|\n"),
        ("Filter", "/p<1e-|6"),
        ("Score distribution", "]|]"),
        ("Map", "|M"),
        ("View by sequence", "|W"),
        ("Evaluation after a step", "e|+"),
        ("Sweep", "|w"),
        ("Similar motifs", "|~"),
        ("Motif search", "fctc|f"),
        ("Export of hits", &export("")),
        ("Export of the logo", &export("logo")),
    ] {
        growth(work, SIZES.map(|size| best(|| after_keys(ctcf_in_peaks(size), keys))));
    }

    println!();
    tenfold::views();
}

/// Times the keys after the `|`.
pub fn after_keys(document: Document, keys: &str) -> f64 {
    let mut workbench =
        Workbench::new(Start::document(document, Vec::new()), Config::new(Colours::Indexed).unwrap(), || {}).unwrap();
    let mut press = |keys: &str| {
        for key in keys.chars() {
            workbench.handle(Event::Key(if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) }.into()));
            workbench.settle();
        }
        workbench.draw(80, 24)
    };
    let (before, measured) = keys.rsplit_once('|').unwrap();
    press(&format!("4{before}"));
    timed(|| press(measured)).0
}
