//! Whole libraries beside HOMER, from file to file.

use motifdeck::text::grouped;

use crate::inputs::{self, jaspar};
use crate::measure::{LIKE_PEERS, duration, heading, once, ratio, row, run};

pub fn beside_homer() {
    heading(&["Work", "motifdeck", "homer2-ao", "Ratio", "On two threads"]);
    for (taxon, peaks) in [("vertebrates", 25_000), ("vertebrates", 5000), ("vertebrates", 500), ("plants", 40_000)] {
        let work = format!("{} × {} against as many peaks", named(taxon), grouped(peaks));
        enrichment(&work, taxon, &inputs::peaks(peaks), &inputs::unbound(peaks));
    }
    let work = format!("{} × 10,000 records of three species against 10,000 peaks", named("insects"));
    enrichment(&work, "insects", &inputs::varied(10_000), &inputs::unbound(10_000));

    let ten_megabases = inputs::megabases(10);
    let peaks = inputs::peaks(50_000);
    for (taxon, input, name) in [
        ("vertebrates", &*ten_megabases, "10 Mb of chrX"),
        ("vertebrates", &*peaks, "50,000 peaks"),
        ("plants", "ecoli.fa", "*E. coli*"),
        ("fungi", "plasmodium.fa", "*Plasmodium*"),
    ] {
        let ours = format!("scan jaspar:{taxon} {input}");
        let theirs = format!("find -i {input} -m {}", for_homer(taxon));
        compare(&format!("`scan`, {} × {name}", named(taxon)), &ours, &theirs);
    }
    // HOMER writes six columns, as BED has, where the table has thirteen.
    let ours = format!("scan jaspar:vertebrates {ten_megabases} --format bed");
    let theirs = format!("find -i {ten_megabases} -m {}", for_homer("vertebrates"));
    compare(&format!("`scan --format bed`, {} × 10 Mb of chrX", named("vertebrates")), &ours, &theirs);
}

fn named(taxon: &str) -> String {
    format!("{} {taxon}", grouped(jaspar(taxon).len()))
}

fn enrichment(work: &str, taxon: &str, input: &str, control: &str) {
    let ours = format!("evaluate jaspar:{taxon} {input} --control {control}");
    let theirs = format!("known -i {input} -b {control} -m {}", for_homer(taxon));
    compare(&format!("`evaluate`, {work}"), &ours, &theirs);
}

/// Writes the motifs with the thresholds that motifdeck uses, and returns the file's name.
fn for_homer(taxon: &str) -> String {
    let name = format!("{taxon}.homer");
    once(&format!("motifdeck matrix jaspar:{taxon} --format homer {LIKE_PEERS} -o {name}"));
    name
}

fn compare(work: &str, ours: &str, theirs: &str) {
    let [one, two] = [1, 2].map(|threads| run(&format!("motifdeck {ours} {LIKE_PEERS} --threads {threads} --quiet")));
    // HOMER takes longer than the time within which `run` tries again, and it too should have its best of several.
    let peer = (0..3).map(|_| run(&format!("homer2 {theirs} -p 1"))).fold(f64::INFINITY, f64::min);
    row(&[work, &duration(one), &duration(peer), &ratio(peer / one), &ratio(one / two)]);
}
