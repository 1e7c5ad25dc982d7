//! The commands and views whose work is too large, or of another kind, for the three sets of peaks: each at a usual
//! size and at ten times that, and under a limit on memory.

use std::fs::{self, File};
use std::process::Command;

use motifdeck::session::{Document, Setting, Settings};
use motifdeck::text::grouped;

use crate::inputs::{self, FOLDER, ctcf_in_peaks, document, jaspar};
use crate::measure::{PROGRAM, best, duration, heading, once, ratio, row, run, timed};
use crate::scaling::after_keys;

const COLUMNS: [&str; 5] = ["Work", "Usual size", "Time", "At ten times that", "Ratio"];
/// What `ulimit -v` is given, in megabytes.
const LIMITS: [usize; 2] = [100, 500];

/// A command whose input can be made in any size.
struct Work {
    name: &'static str,
    usual_size: usize,
    unit: &'static str,
    arguments: fn(usize) -> String,
}

const COMMANDS: &[Work] = &[
    Work {
        name: "`sequences --regions`",
        usual_size: 50_000,
        unit: "regions",
        arguments: |size| format!("sequences {} --regions {}", inputs::megabases(10), inputs::regions(size)),
    },
    Work {
        name: "`scan --genes all`",
        usual_size: 500,
        unit: "promoters",
        arguments: |size| format!("scan jaspar:MA0139.2 {}", promoters(size)),
    },
    Work {
        name: "`evaluate --genes all`, 1,019 motifs",
        usual_size: 200,
        unit: "promoters",
        arguments: |size| format!("evaluate jaspar:vertebrates {}", promoters(size)),
    },
    Work {
        name: "`scan --keep best-per-site --sort position`, 1,019 motifs",
        usual_size: 5000,
        unit: "peaks",
        arguments: |size| {
            format!("scan jaspar:vertebrates {} --keep best-per-site --sort position", inputs::peaks(size))
        },
    },
    Work {
        name: "`discover`, by words",
        usual_size: 5000,
        unit: "peaks",
        arguments: |size| format!("discover {}", inputs::peaks(size)),
    },
    Work {
        name: "`spacing`, 1,019 partners",
        usual_size: 500,
        unit: "peaks",
        arguments: |size| format!("spacing jaspar:MA0139.2 {}", inputs::peaks(size)),
    },
    Work {
        name: "`sweep --over cutoff`",
        usual_size: 5000,
        unit: "peaks",
        arguments: |size| format!("sweep jaspar:MA0139.2 {} --over cutoff", inputs::peaks(size)),
    },
    Work {
        name: "`variants`, 1,019 motifs",
        usual_size: 1000,
        unit: "variants",
        arguments: |size| format!("variants jaspar:vertebrates {} --variants {}", inputs::megabases(1), vcf(size)),
    },
    Work { name: "`mutate`", usual_size: 100, unit: "motifs", arguments: mutation },
    Work { name: "`pack`", usual_size: 5000, unit: "peaks", arguments: packing },
];

fn promoters(count: usize) -> String {
    format!("{} --annotation {} --genes all", inputs::megabases(10), inputs::genes(count))
}

fn vcf(count: usize) -> String {
    inputs::substitutions(&inputs::megabases(1), count, 100)
}

/// Destroys the best site that the library's first motif has in the promoter.
fn mutation(motif_count: usize) -> String {
    let motifs = &jaspar("vertebrates")[..motif_count];
    let picks: String = motifs.iter().map(|motif| format!(" --motif {}", motif.id)).collect();
    let target = &motifs[0].id;
    let promoter = inputs::promoter();
    once(&format!("motifdeck scan jaspar:{target} {promoter} --cutoff p:1e-3 --keep best-per-sequence --format bed"));

    let bed = fs::read_to_string(FOLDER.join("out")).unwrap();
    let fields: Vec<&str> = bed.split('\t').collect();
    let site = format!("{}:{}-{}", fields[0], fields[1].parse::<usize>().unwrap() + 1, fields[2]);
    format!("mutate jaspar:vertebrates {promoter} --site {site} --target {target}{picks}")
}

fn packing(peaks: usize) -> String {
    once(&format!("motifdeck scan jaspar:MA0139.2 {} --save-session to-pack.toml", inputs::peaks(peaks)));
    "pack to-pack.toml -o packed.toml".to_owned()
}

fn growth(name: &str, usual_size: usize, unit: &str, time: impl Fn(usize) -> f64) {
    let usual = time(usual_size);
    let tenfold = time(10 * usual_size);
    let size = format!("{} {unit}", grouped(usual_size));
    row(&[name, &size, &duration(usual), &duration(tenfold), &ratio(tenfold / usual)]);
}

pub fn commands() {
    heading(&COLUMNS);
    for work in COMMANDS {
        let time = |size| run(&format!("motifdeck {} --threads 1 --quiet", (work.arguments)(size)));
        growth(work.name, work.usual_size, work.unit, time);
    }
}

pub fn views() {
    heading(&COLUMNS);
    let view = |name: &str, usual_size: usize, unit: &str, keys: &str, document: &dyn Fn(usize) -> Document| {
        growth(name, usual_size, unit, |size| best(|| after_keys(document(size), keys)));
    };
    view("Library", 5000, "peaks", "L|\n", &ctcf_in_peaks);
    view("Spacing", 500, "peaks", "|V", &ctcf_in_peaks);
    view("Sweep of the cutoff", 5000, "peaks", "|C", &ctcf_in_peaks);
    view("Discovery", 5000, "peaks", "D|\n", &ctcf_in_peaks);

    let in_locus = |size| document("vertebrates", &inputs::locus(size), Settings::default());
    view("Locus after a step, 1,019 motifs", 2000, "letters", "0|+", &in_locus);

    // The view holds the first 1,000 variants of a file.
    let with_variants = |size| {
        let mut settings = Settings::default();
        Setting::Variants.set(&mut settings, FOLDER.join(vcf(size)).to_str().unwrap()).unwrap();
        document("vertebrates", &inputs::megabases(1), settings)
    };
    view("Variants after a step, 1,019 motifs", 100, "variants", "9|+", &with_variants);
}

/// Every command at ten times its usual size, on two threads.
pub fn capped() {
    let limits = LIMITS.map(|megabytes| format!("Within {megabytes} MB"));
    heading(&["Work", "Size", &limits[0], &limits[1]]);
    let report = |name: &str, size: &str, arguments: &str| {
        let outcomes = LIMITS.map(|megabytes| outcome_within(megabytes, arguments));
        row(&[name, size, &outcomes[0], &outcomes[1]]);
    };

    report("`scan`", "chrX", "scan jaspar:MA0139.2 chrX.fa");
    report(
        "`scan --cutoff p:0.01 --sort p_value`",
        "chrX",
        "scan jaspar:MA0139.2 chrX.fa --cutoff p:0.01 --sort p_value",
    );
    let peaks = inputs::peaks(50_000);
    report("`evaluate`, 1,019 motifs", "50,000 peaks", &format!("evaluate jaspar:vertebrates {peaks}"));
    report("`instances`", "50,000 peaks", &format!("instances jaspar:MA0139.2 {peaks}"));
    report("`similar`", "1,019 motifs", "similar jaspar:vertebrates");
    for work in COMMANDS {
        let size = 10 * work.usual_size;
        report(work.name, &format!("{} {}", grouped(size), work.unit), &(work.arguments)(size));
    }
}

/// Whether the command finishes, refuses with a message about memory, or fails in any other way.
fn outcome_within(megabytes: usize, arguments: &str) -> String {
    let kilobytes = megabytes * 1_000_000 / 1024;
    let script =
        format!("ulimit -v {kilobytes}; exec /usr/bin/time -q -f %M -o memory \"$0\" {arguments} --threads 2 -q");
    let mut command = Command::new("sh");
    command.args(["-c", &script, PROGRAM]).current_dir(&*FOLDER).stdout(File::create(FOLDER.join("out")).unwrap());
    let (seconds, output) = timed(|| command.output().unwrap());

    let peak_kilobytes: f64 = fs::read_to_string(FOLDER.join("memory")).unwrap().trim().parse().unwrap();
    let peak = format!("{:.0} MB", peak_kilobytes * 1024.0 / 1e6);
    let messages = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(0) => format!("finishes in {}, {peak}", duration(seconds)),
        Some(1) if messages.contains("memory") => format!("refuses, {peak}"),
        _ => format!("**fails** ({}): {}", output.status, messages.lines().last().unwrap_or_default()),
    }
}
