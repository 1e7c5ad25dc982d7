//! Tandem repeats, whose windows are not all scored, against the plain loop.

use motifdeck::alphabet::Alphabet::{self, Dna, Protein};
use motifdeck::alphabet::Strands;
use motifdeck::scan::{Cutoff, Search};
use rand::RngExt;

use super::fixtures::*;
use super::plain;

/// Records of many lengths that repeat one unit. Some have changed or unknown letters.
fn repeats(alphabet: Alphabet, period: usize, random: &mut Random) -> Vec<String> {
    let unit = random_text(alphabet, period, random);
    let record = |length: usize| {
        let mut text: String = unit.chars().cycle().take(length).collect();
        for _ in 0..length / 400 {
            let at = random.random_range(0..length);
            let unknown = if alphabet.is_protein() { "X" } else { "N" };
            let letter = if random.random_ratio(1, 4) { unknown.to_owned() } else { random_text(alphabet, 1, random) };
            text.replace_range(at..=at, &letter);
        }
        text
    };
    [9000, 27, 28, 40, 200, 257, 3000, 5, 2000].map(record).into()
}

/// The cutoff is put on the score of a window, and just over it, where the filter still passes that window.
fn assert_plain_hits(search: &Search, texts: &[String], random: &mut Random) {
    let windows = plain::windows(search, texts);
    let edge = windows[random.random_range(0..windows.len())].adj_score;
    for bound in [edge, edge + 1e-6] {
        let hits = windows.iter().filter(|window| window.adj_score >= bound - 1e-9);
        let expected: Vec<_> = hits.map(|window| window.place).collect();
        for level in levels() {
            let found = run(&Search { cutoff: Cutoff::Adj(bound), level, ..search.clone() });
            assert!(found.held.iter().map(|hit| hit.place).eq(expected.iter().copied()), "{bound} on {level:?}");
        }
    }
}

fn search_in(texts: &[String], alphabet: Alphabet, order: usize, random: &mut Random) -> Search {
    let motif = random_motif(alphabet, random.random_range(3..=if order == 0 { 32 } else { 12 }), random);
    let model = model(&motif, "sqrt", &random_background(alphabet, order, random));
    let strands = if alphabet.is_protein() { Strands::Plus } else { Strands::Both };
    Search::new(model, pack(alphabet, texts), strands).unwrap()
}

#[test]
fn near_misses_hide_no_hit() {
    let random = &mut seeded(1);
    for period in [1, 2, 3, 6, 17] {
        for (alphabet, order) in [(Dna, 0), (Dna, 1), (Dna, 3), (Protein, 0)] {
            let texts = repeats(alphabet, period, random);
            let search = search_in(&texts, alphabet, order, random);
            assert_plain_hits(&search, &texts, random);
            if order == 0 {
                assert_plain_hits(&Search { per_record: true, ..search }, &texts, random);
            }
        }
    }
}

#[test]
fn periodic_stripes_give_every_hit_and_best_score() {
    let random = &mut seeded(2);
    for period in 1..=14 {
        let texts = repeats(Dna, period, random);
        let search = search_in(&texts, Dna, 0, random);
        search.sequences.prepare_for_many_scans();
        assert!(search.sequences.stripes().is_some());
        assert_plain_hits(&search, &texts, random);

        let mut expected = vec![f64::NEG_INFINITY; texts.len()];
        for window in plain::windows(&search, &texts) {
            expected[window.record] = expected[window.record].max(window.adj_score);
        }
        assert_all_close(&search.best_scores(&idle()).unwrap(), &expected, 1e-5);
    }
}
