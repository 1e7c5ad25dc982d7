//! `variants` beside MOODS, and how it grows with the variants and the motifs.

use motifdeck::text::{brief, grouped};

use crate::inputs::{self, for_peer, jaspar};
use crate::measure::{LIKE_PEERS, duration, heading, lines_out, once, peak_memory, ratio, row, run};

pub fn all() {
    beside_moods();
    println!();
    growth();
}

/// One substitution in every 100 letters, so that MOODS scans little of the reference in vain.
fn beside_moods() {
    let motifs: Vec<_> = jaspar("vertebrates").into_iter().step_by(10).take(100).collect();
    let picks: String = motifs.iter().map(|motif| format!("--motif {} ", motif.id)).collect();
    let genome = inputs::megabases(1);
    let vcf = inputs::substitutions(&genome, 10_000, 100);
    let ours = run(&format!(
        "motifdeck variants jaspar:vertebrates {genome} {picks} --variants {vcf} {LIKE_PEERS} --threads 1 -q"
    ));
    let for_moods = for_peer(motifs.iter().map(|motif| (&**motif, &motif.table, 0.0)));
    let theirs = run(&format!("peers.py variants {vcf} {for_moods} {genome}"));
    heading(&["Work", "motifdeck", "MOODS", "Ratio"]);
    row(&["10,000 substitutions × 100 motifs", &duration(ours), &duration(theirs), &ratio(theirs / ours)]);
}

fn growth() {
    let genome = inputs::megabases(10);
    heading(&["Substitutions × 1,019 motifs", "Threads", "Time", "For each pair", "Rows", "Memory"]);
    for (count, threads) in [(1, 1), (100_000, 1), (100_000, 2), (1_000_000, 2)] {
        let vcf = inputs::substitutions(&genome, count, 10);
        let line = format!("motifdeck variants jaspar:vertebrates {genome} --variants {vcf} --threads {threads} -q");
        let memory = format!("{:.0} MB", peak_memory(&line) / 1e6);
        let seconds = once(&line);
        let each = format!("{} ns", brief(seconds * 1e9 / (1019 * count) as f64, 3));
        row(&[grouped(count), threads.to_string(), duration(seconds), each, grouped(lines_out() - 1), memory]);
    }
}
