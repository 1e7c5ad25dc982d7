//! One motif on sequences in memory, through the library.

use std::sync::Arc;

use fearless_simd::Level;
use motifdeck::Progress;
use motifdeck::alphabet::Alphabet;
use motifdeck::formats::sequences::Reader;
use motifdeck::motif::Motif;
use motifdeck::scan::{Cutoff, ScanResult, Search};
use motifdeck::session::{Data, Setting, Settings};
use motifdeck::text::grouped;

use crate::inputs::{FOLDER, for_peer, jaspar};
use crate::measure::{best, duration, heading, once, quantile, ratio, row, timed};

pub fn all() {
    let vertebrates = jaspar("vertebrates");
    let every = |step: usize, from: usize| vertebrates.iter().skip(from).step_by(step).cloned().collect::<Vec<_>>();
    let sites = [
        "FIGPSGCGKTTT",
        "VIGYSGAGKSTL",
        "IVGESGSGKSVS",
        "IVGHNGSGKSTI",
        "LCGENGAGKSTL",
        "LIGNSGSGKTTI",
        "LLGPSGCGKTTT",
    ];
    let walker_a = Arc::new(Motif::from_sites(Alphabet::Protein, &sites).unwrap());
    heading(&["Input", "Motifs", "Peer", "motifdeck", "Peer's time", "Median ratio", "Lowest", "Equal hits"]);
    compare("chrX.fa", &every(20, 0), 1e-4, "lightmotif");
    compare("chrX.fa", &every(60, 7), 1e-5, "lightmotif");
    compare("chrX.fa", &every(60, 13), 1e-3, "lightmotif");
    compare("plasmodium.fa", &every(20, 3), 1e-4, "lightmotif");
    compare("ecoli.fa", &every(5, 1), 1e-4, "lightmotif");
    compare("chrX.fa", &every(100, 0), 1e-4, "moods");
    compare("proteins.fa", &[walker_a], 1e-4, "lightmotif");

    // Many clusters have AVX2 and nothing wider. It is what lightmotif uses in any case.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Level::new().as_avx2().map(Level::Avx2) {
        compare_on(avx2, "chrX.fa with AVX2", &every(20, 0), 1e-4, "lightmotif");
        compare_on(avx2, "plasmodium.fa with AVX2", &every(20, 3), 1e-4, "lightmotif");
        compare_on(avx2, "ecoli.fa with AVX2", &every(5, 1), 1e-4, "lightmotif");
    }
}

fn compare(input: &str, motifs: &[Arc<Motif>], p_value: f64, peer: &str) {
    compare_on(Level::new(), input, motifs, p_value, peer);
}

/// motifdeck starts from the counts and gives p- and q-values. The peer is handed the finished PSSM and threshold.
/// `work` starts with the name of the input.
fn compare_on(level: Level, work: &str, motifs: &[Arc<Motif>], p_value: f64, peer: &str) {
    let input = work.split(' ').next().unwrap();
    let (progress, mut settings) =
        (&Progress::default(), Settings { cutoff: Cutoff::P(p_value), ..Settings::default() });
    Setting::Background
        .set(&mut settings, "uniform")
        .and(Setting::Pseudocount.set(&mut settings, "total:0.1"))
        .unwrap();
    let data = load(input);
    let scan = |motif: &Arc<Motif>, settings: &Settings| {
        let search = data.setup(motif, settings, progress).unwrap().search;
        Search { level, ..search }.run(usize::MAX, progress).unwrap()
    };
    let ours = |motif: &Arc<Motif>| {
        let seconds = best(|| timed(|| scan(motif, &settings)).0);
        // The two are compared at one score, a little off the p-value's, since the peer adds in single precision.
        let threshold = scan(motif, &settings).held.iter().map(|hit| hit.adj_score).reduce(f64::min)? - 1e-4;
        Some((seconds, threshold, scan(motif, &Settings { cutoff: Cutoff::Adj(threshold), ..settings.clone() })))
    };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let results: Vec<(f64, f64, ScanResult)> = one_thread.install(|| motifs.iter().filter_map(ours).collect());
    let models = results.iter().map(|(_, threshold, found)| (&found.search().model, *threshold));
    once(&format!(
        "peers.py rescan {peer} {} {input}",
        for_peer(models.map(|(model, threshold)| (&**model.motif(), &*model.pssm, threshold)))
    ));
    let printed = std::fs::read_to_string(FOLDER.join("out")).unwrap();
    let theirs: Vec<(f64, usize)> = printed
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(time, hits)| (time.parse().unwrap(), hits.parse().unwrap()))
        .collect();

    let ratios: Vec<f64> = results.iter().zip(&theirs).map(|(ours, theirs)| theirs.0 / ours.0).collect();
    let median = |times: Vec<f64>| duration(quantile(&times, 0.5));
    let equal = results.iter().zip(&theirs).filter(|(ours, theirs)| ours.2.count == theirs.1).count();
    let worst = &results[ratios.iter().position(|&value| value == quantile(&ratios, 0.0)).unwrap()].2;
    row(&[
        format!("{work}, p = {p_value:e}"),
        results.len().to_string(),
        peer.to_owned(),
        median(results.iter().map(|ours| ours.0).collect()),
        median(theirs.iter().map(|theirs| theirs.0).collect()),
        ratio(quantile(&ratios, 0.5)),
        format!(
            "{} ({}, {} hits)",
            ratio(quantile(&ratios, 0.0)),
            worst.search().model.motif().id,
            grouped(worst.count)
        ),
        format!("{equal} of {}", results.len()),
    ]);
}

/// The median time of a rescan, over every `step`th vertebrate motif.
pub fn median_on_one_and_two_threads(input: &str, step: usize) -> [f64; 2] {
    let (progress, settings, data, motifs) =
        (&Progress::default(), Settings::default(), load(input), jaspar("vertebrates"));
    let time = |motif| {
        best(|| timed(|| data.setup(motif, &settings, progress).unwrap().search.run(usize::MAX, progress).unwrap()).0)
    };
    [1, 2].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| quantile(&motifs.iter().step_by(step).map(time).collect::<Vec<_>>(), 0.5))
    })
}

fn load(input: &str) -> Data {
    Data::new(Arc::new(Reader::load(&FOLDER.join(input), Default::default(), &Progress::default()).unwrap()))
}
