//! The vector engine against the plain loop, on every instruction set.

use motifdeck::ErrorKind;
use motifdeck::alphabet::Alphabet::{self, Dna, Protein};
use motifdeck::alphabet::Strands;
use motifdeck::motif::{Kind, Motif, ScoreDistribution};
use motifdeck::scan::{Cutoff, Search};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::fixtures::*;
use super::plain::{self, Window};

/// Where the engine changes block or chunk, give or take a letter.
const EDGES: [usize; 4] = [8192, 16_384, 32_768, 65_536];

#[derive(Debug, Clone, Copy)]
enum Ground {
    Protein,
    Order(usize),
    PerRecord(Alphabet),
    Weights,
}

/// A random search with the text of its records, about `letters` in all.
fn scenario(ground: Ground, width: usize, letters: usize, random: &mut Random) -> (Search, Vec<String>) {
    let (alphabet, order) = match ground {
        Ground::Protein => (Protein, 0),
        Ground::Order(order) => (Dna, order),
        Ground::PerRecord(alphabet) => (alphabet, 0),
        Ground::Weights => (Dna, random.random_range(0..2)),
    };
    let mut motif = random_motif(alphabet, width, random);
    let mut text = text_with_sites(&motif, letters, random);
    for edge in EDGES.into_iter().filter(|edge| edge + width + 2 < letters) {
        let start = edge + 1 - [0, 1, 2, width, width + 1].choose(random).unwrap();
        text.replace_range(start..start + width, &motif.consensus());
    }
    let mut cuts: Vec<usize> = (0..random.random_range(0..6)).map(|_| random.random_range(0..=letters)).collect();
    cuts.extend(cuts.first().map(|cut| letters.min(cut + random.random_range(0..=width))));
    cuts.extend(EDGES.choose(random).filter(|&&edge| edge < letters));
    cuts.extend([0, letters]);
    cuts.sort_unstable();
    let records: Vec<String> = cuts.windows(2).map(|cut| text[cut[0]..cut[1]].to_owned()).collect();
    if matches!(ground, Ground::Weights) {
        motif = Motif::new(Dna, Kind::Weights, motif.table.map(|_, count| (count / 3.0).ln())).unwrap();
    }
    let pseudocount = ["none", "sqrt", "total:0.01", "each:1"].choose(random).unwrap();
    let model = model(&motif, pseudocount, &random_background(alphabet, order, random));
    let strands = if alphabet.is_protein() { Strands::Plus } else { *ALL_STRANDS.choose(random).unwrap() };
    let search = Search::new(model, pack(alphabet, &records), strands).unwrap();
    (Search { per_record: matches!(ground, Ground::PerRecord(_)), ..search }, records)
}

/// Each window's p-value, from a distribution that no cutoff has cut short.
fn p_values(search: &Search, windows: &[Window], floor: f64) -> Vec<f64> {
    let tail = |record| ScoreDistribution::new(&search.model_for(record, &idle()).unwrap(), floor, &idle()).unwrap();
    let same_model = windows.chunk_by(|a, b| !search.per_record || a.record == b.record);
    let with_tails = same_model.map(|windows| (windows, tail(windows[0].record)));
    with_tails.flat_map(|(windows, tail)| windows.iter().map(move |window| tail.p_value(window.adj_score))).collect()
}

/// Puts bounds exactly on one window's values, and compares the hits on every instruction set.
fn assert_same_hits(search: &Search, records: &[String], random: &mut Random) {
    let mut windows = plain::windows(search, records);
    let scored = windows.len();
    windows.retain(|window| window.adj_score.is_finite());
    let mut ranked = windows.clone();
    ranked.sort_by(|a, b| b.adj_score.total_cmp(&a.adj_score));
    // The distribution of a wide Markov model is slow to follow far down.
    let shares: &[usize] = if search.width() << search.model.context() > 100 { &[2000] } else { &[1, 10, 300, 2000] };
    let Some(&edge) = ranked.get(ranked.len().saturating_sub(1) / shares.choose(random).unwrap()) else {
        return assert_eq!(run(&Search { cutoff: Cutoff::Rel(0.0), ..search.clone() }).count, 0);
    };
    let floor = if search.per_record { f64::NEG_INFINITY } else { edge.adj_score - 2.0 };
    let p_values = p_values(search, &windows, floor);
    let edge_p = p_values[windows.partition_point(|window| window.place < edge.place)];
    let tested = |cutoff: Cutoff, index: usize| match cutoff {
        Cutoff::Adj(bound) => windows[index].adj_score >= bound - 1e-9,
        Cutoff::Score(bound) => windows[index].score >= bound - 1e-9,
        _ => p_values[index] <= edge_p * (1.0 + 1e-9),
    };
    // A tail that ends at the floor gives everything below it one p-value, which must not be the bound.
    let by_p =
        (search.per_record || p_values.iter().any(|&p_value| p_value > edge_p * 1.001)).then_some(Cutoff::P(edge_p));
    for cutoff in [Cutoff::Adj(edge.adj_score), Cutoff::Score(edge.score)].into_iter().chain(by_p) {
        let expected: Vec<Window> = (0..windows.len()).filter(|&at| tested(cutoff, at)).map(|at| windows[at]).collect();
        let mut found = levels().into_iter().map(|level| (level, run(&Search { cutoff, level, ..search.clone() })));
        let (_, first) = found.next().unwrap();
        assert_eq!((first.count, first.windows), (expected.len(), scored), "{cutoff}");
        let mut rows = first.rows();
        for (hit, window) in first.held.iter().zip(&expected) {
            let row = rows.row(hit);
            assert_eq!((hit.place, row.record), (window.place, window.record), "{cutoff}");
            let scores = [row.scores.adj_score, row.scores.score, row.scores.rel_score];
            assert_all_close(&scores, &[window.adj_score, window.score, window.rel_score], 1e-9);
            if window.adj_score >= floor {
                let index = windows.partition_point(|other| other.place < hit.place);
                assert_close(hit.p_value / p_values[index], 1.0, 1e-9);
            }
        }
        found.for_each(|(level, other)| assert!(other.held == first.held, "{cutoff} on {level:?}"));
    }
}

fn grounds() -> impl Strategy<Value = (Ground, usize)> {
    let widths = || prop_oneof![3 => 1..=24_usize, 1 => 25..=200_usize];
    prop_oneof![
        4 => (Just(Ground::Order(0)), widths()),
        2 => (Just(Ground::Protein), widths()),
        2 => ((1..=2_usize).prop_map(Ground::Order), 1..=40_usize),
        1 => ((3..=5_usize).prop_map(Ground::Order), 1..=8_usize),
        2 => (prop_oneof![Just(Dna), Just(Protein)].prop_map(Ground::PerRecord), 1..=24_usize),
        1 => (Just(Ground::Weights), 1..=40_usize),
    ]
}

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn short_inputs_give_the_plain_hits((ground, width) in grounds(), letters in 1..3000_usize, seed: u64) {
        let random = &mut seeded(seed);
        let (search, records) = scenario(ground, width, letters, random);
        assert_same_hits(&search, &records, random);
    }
}

proptest! {
    #![proptest_config(cases(20))]

    #[test]
    fn block_and_chunk_edges_give_the_plain_hits((ground, width) in grounds(), edge in 0..3_usize, past in 0..400_usize, seed: u64) {
        let random = &mut seeded(seed);
        let (search, records) = scenario(ground, width, EDGES[edge] + past, random);
        assert_same_hits(&search, &records, random);
    }
}

#[test]
fn sequences_that_are_prepared_for_a_library_give_the_plain_hits() {
    let random = &mut seeded(2);
    for width in 1..=33 {
        let ground = if width % 4 == 1 { Ground::Weights } else { Ground::Order(0) };
        let (search, records) = scenario(ground, width, EDGES[0] + 300, random);
        search.sequences.prepare_for_many_scans();
        assert!(search.sequences.stripes().is_some());
        assert_same_hits(&search, &records, random);
    }
}

#[test]
fn every_width_gives_the_plain_hits() {
    let random = &mut seeded(1);
    for width in 1..=200 {
        let (search, records) = scenario(Ground::Order(0), width, 3 * width + 200, random);
        assert_same_hits(&search, &records, random);
    }
    for ground in [Ground::Protein, Ground::Order(1)] {
        let (search, records) = scenario(ground, 200, 3000, random);
        assert_same_hits(&search, &records, random);
    }
}

#[test]
fn inputs_long_enough_for_a_planned_filter_give_the_plain_hits() {
    let random = &mut seeded(2);
    let order_zero = [1, 2, 5, 9, 16, 31].map(|width| (Ground::Order(0), width));
    let others = [(Ground::Protein, 7), (Ground::Order(1), 11), (Ground::Order(3), 8), (Ground::Weights, 12)];
    for (ground, width) in order_zero.into_iter().chain(others) {
        let (search, records) = scenario(ground, width, 200_003, random);
        assert_same_hits(&search, &records, random);
    }
}

#[test]
fn threads_change_nothing() {
    let (donors, random) = (sites(DONORS), &mut seeded(3));
    // Long enough for threads to take several chunks at once, and with enough hits for several rounds.
    let sequences = dna(&[2_300_000, 7, 40_000].map(|length| random_text(Dna, length, random)));
    for options in ["", "cutoff=p:0.03", "cutoff=p:0.03 keep=non-overlapping", "background=record", "order=2"] {
        let search = search(&donors, &sequences, options);
        let [one, three] = [1, 3].map(|threads| on_threads(threads, || run(&search).held));
        assert!(one.len() > 100 && one == three, "{options}");
    }
}

#[test]
fn the_reverse_complement_of_the_input_mirrors_the_hits() {
    let (donors, random) = (sites(DONORS), &mut seeded(4));
    let records = [9000, 30, 1500].map(|length| text_with_sites(&donors, length, random));
    for options in ["", "background=record", "order=2", "background=0.4,0.1,0.15,0.35", "cutoff=q:0.2"] {
        let hits = |turn: bool| {
            let records = records.clone().map(|record| if turn { mirrored(&record) } else { record });
            let found = run(&search(&donors, &dna(&records), options));
            let mut rows = found.rows();
            let describe = |hit| {
                let row = rows.row(hit);
                let start = if turn { records[row.record].len() + 1 - row.locus.end } else { row.locus.start };
                let place = (row.record, start, row.locus.strand.flipped_if(turn));
                (place, row.word.to_owned(), row.scores, row.p_value, row.q_value)
            };
            let mut hits: Vec<_> = found.held.iter().map(describe).collect();
            hits.sort_by_key(|hit| hit.0);
            hits
        };
        assert!(hits(false).len() > 10, "{options}");
        assert_eq!(hits(false), hits(true), "{options}");
    }
}

#[test]
fn windows_with_an_unknown_letter_are_counted_as_skipped() {
    let found = run(&search(&sites("ACG"), &dna(&["ACGTNACG", "AC", "NNNN"]), ""));
    assert_eq!((found.windows, found.skipped, found.count), (2 * 3, 2 * 5, 3));
}

#[test]
fn a_scan_stops_when_it_is_cancelled() {
    let search = search(&sites("A"), &dna(&[random_text(Dna, 600_000, &mut seeded(5))]), "cutoff=rel:0");
    assert_eq!(search.run(10, &cancelled()).err().map(|error| error.kind()), Some(ErrorKind::Cancelled));
    let (progress, mut batches) = (idle(), 0);
    let stopped = on_threads(2, || {
        search.run_showing(10, &progress, |_| {
            batches += 1;
            progress.cancel();
        })
    });
    assert_eq!((stopped.err().map(|error| error.kind()), batches), (Some(ErrorKind::Cancelled), 1));
    assert!(progress.fraction() < 0.5);
}
