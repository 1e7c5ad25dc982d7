//! P-values against every word, and q-values against a plain Benjamini–Hochberg.

use std::sync::Arc;

use motifdeck::alphabet::Alphabet::{self, Dna, Protein};
use motifdeck::alphabet::Strands;
use motifdeck::motif::{Background, Kind, Model, Motif, ScoreDistribution};
use motifdeck::scan::Search;

use super::fixtures::*;
use super::plain;

/// The long-run share of each context, by running the chain.
fn stationary(background: &Background) -> Vec<f64> {
    let contexts = 1 << (2 * background.order());
    let step = |shares: Vec<f64>| {
        let mut next = vec![0.0; contexts];
        for (word, transition) in background.transitions().iter().enumerate() {
            next[word % contexts] += shares[word / background.frequencies().len()] * transition;
        }
        next
    };
    (0..500).fold(vec![1.0 / contexts as f64; contexts], |shares, _| step(shares))
}

/// Each finite score of a word after a context, best first, with the probability of it or an earlier one.
fn enumerated(model: &Arc<Model>) -> Vec<(f64, f64)> {
    let (background, order) = (&model.background, model.background.order());
    let search = Search::new(model.clone(), pack(model.alphabet(), &["A"]), Strands::Plus).unwrap();
    let (matrix, contexts) = (plain::Matrix::of(&search, background), stationary(background));
    let weighed = |word: Vec<u8>| {
        let context = word[..order].iter().fold(0, |index, &code| index * 4 + usize::from(code));
        let letters: Vec<_> = word.into_iter().map(Some).collect();
        let chance: f64 = (order..letters.len()).map(|at| plain::chance(background, &letters, at)).product();
        (matrix.score(&letters, order).unwrap(), contexts[context] * chance)
    };
    let words = plain::words(model.alphabet().size(), order + model.width());
    let mut scores: Vec<(f64, f64)> = words.map(weighed).filter(|word| word.0.is_finite()).collect();
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    for index in 1..scores.len() {
        scores[index].1 += scores[index - 1].1;
    }
    scores
}

/// Every p-value lies between the true one at its score and the true one a grid step per column lower.
fn assert_bracketed(model: &Arc<Model>) {
    let scores = enumerated(model);
    let true_p = |score: f64| scores[scores.partition_point(|other| other.0 >= score) - 1].1;
    let slack = model.width() as f64 / if model.background.order() == 0 { 1000.0 } else { 200.0 };
    for floor in [f64::NEG_INFINITY, scores[scores.len() / 20].0] {
        let tail = ScoreDistribution::new(model, floor, &idle()).unwrap();
        for &(score, _) in scores.iter().take_while(|word| word.0 >= floor) {
            let bracket = true_p(score - 1e-12) * (1.0 - 1e-8)..=true_p(score - slack) * (1.0 + 1e-8);
            assert!(bracket.contains(&tail.p_value(score)), "{} at {score} is not in {bracket:?}", tail.p_value(score));
        }
    }
    assert!(model.range.low <= scores[scores.len() - 1].0 + 1e-9 && scores[0].0 <= model.range.high + 1e-9);
    for p_value in [1e-4, 0.01, 0.3] {
        let floor = ScoreDistribution::floor_for(model, p_value, &idle()).unwrap();
        assert!(scores.iter().all(|word| word.0 >= floor || true_p(word.0 - 1e-12) > p_value));
    }
}

fn assert_random_models_bracketed(alphabet: Alphabet, order: usize, widths: std::ops::RangeInclusive<usize>) {
    let random = &mut seeded(order as u64);
    for width in widths {
        for pseudocount in ["none", "sqrt", "total:0.01", "each:1"] {
            let motif = random_motif(alphabet, width, random);
            assert_bracketed(&model(&motif, pseudocount, &random_background(alphabet, order, random)));
        }
    }
}

#[test]
fn order_zero_matches_enumeration() {
    assert_random_models_bracketed(Dna, 0, 1..=7);
    assert_bracketed(&model(&sites(DONORS), "sqrt", &uniform()));
    assert_bracketed(&model(&iupac("CANNTG"), "none", &typed(SKEWED)));
}

#[test]
fn protein_matches_enumeration() {
    assert_random_models_bracketed(Protein, 0, 1..=3);
}

#[test]
fn markov_orders_match_enumeration() {
    for order in 1..=5 {
        assert_random_models_bracketed(Dna, order, 1..=(7 - order).max(3));
    }
}

#[test]
fn the_background_sets_the_p_values_of_weights() {
    let random = &mut seeded(1);
    let cells = random_motif(Dna, 5, random).table.map(|_, count| count * 0.37 - 1.0);
    let weights = Motif::new(Dna, Kind::Weights, cells).unwrap();
    for order in 0..=2 {
        assert_bracketed(&model(&weights, "none", &random_background(Dna, order, random)));
    }
}

#[test]
fn the_widest_perfect_match_has_a_p_value_above_zero() {
    let rare = typed([0.001, 0.333, 0.333, 0.333]);
    for (background, expected) in [(uniform(), 0.25_f64.powi(200)), (rare, f64::MIN_POSITIVE)] {
        let model = model(&sites(&"A".repeat(200)), "sqrt", &background);
        let p_value =
            ScoreDistribution::new(&model, model.range.high - 1.0, &idle()).unwrap().p_value(model.range.high);
        assert_close(p_value / expected, 1.0, 1e-9);
    }
}

/// With weights of 1 for purines and 0 for pyrimidines, the score counts purines, which needs no grid.
#[test]
fn the_widest_matrix_at_the_highest_order_matches_a_count_of_purines() {
    const WIDTH: usize = 200;
    let background = random_background(Dna, 5, &mut seeded(3));
    let model = model(&table(Kind::Weights, &[[1.0, 0.0, 1.0, 0.0]; WIDTH]), "none", &background);

    // The chance of each number of purines so far, by context.
    let mut chances: Vec<Vec<f64>> = stationary(&background).into_iter().map(|share| vec![share]).collect();
    for column in 0..WIDTH {
        let mut next = vec![vec![0.0; column + 2]; chances.len()];
        for (word, transition) in background.transitions().iter().enumerate() {
            let is_purine = word.is_multiple_of(2);
            for (purines, chance) in chances[word / 4].iter().enumerate() {
                next[word % chances.len()][purines + usize::from(is_purine)] += transition * chance;
            }
        }
        chances = next;
    }
    let true_p = |purines: usize| chances.iter().flat_map(|row| &row[purines..]).sum::<f64>();

    let floor = ScoreDistribution::floor_for(&model, 1e-4, &idle()).unwrap();
    assert!(true_p(floor.ceil() as usize) > 1e-4);
    // Each column is rounded by less than a step, and a bit then has about 82 steps.
    let slack = WIDTH.div_ceil(81);
    let tail = ScoreDistribution::new(&model, 190.0, &idle()).unwrap();
    for purines in 190..=WIDTH {
        let bracket = true_p(purines) * (1.0 - 1e-8)..=true_p(purines - slack) * (1.0 + 1e-8);
        assert!(bracket.contains(&tail.p_value(purines as f64)), "{purines}");
    }
}

#[test]
fn a_score_range_too_wide_for_the_grid_still_never_understates() {
    let weights = table(Kind::Weights, &[[9e8, -7e8, 1.0, 0.0], [3e8, -5e8, 2e8, 0.5], [-1e8, 4e8, 0.0, 6e8]]);
    let model = model(&weights, "none", &typed(SKEWED));
    let tail = ScoreDistribution::new(&model, 1e9, &idle()).unwrap();
    let scores = enumerated(&model);
    for &(score, _) in scores.iter().take_while(|word| word.0 >= 1e9) {
        let true_p = |score: f64| scores[scores.partition_point(|other| other.0 >= score) - 1].1;
        assert!((true_p(score) * 0.999_999..=true_p(score - 1e4) * 1.000_001).contains(&tail.p_value(score)));
    }
}

#[test]
fn q_values_count_every_window_as_a_test_and_come_before_thinning() {
    let (donors, random) = (sites(DONORS), &mut seeded(5));
    let records = [3000, 5, 2000].map(|length| text_with_sites(&donors, length, random));
    for options in
        ["cutoff=p:0.01", "cutoff=rel:0.6 strand=+", "cutoff=p:0.02 order=1", "background=record cutoff=p:0.01"]
    {
        let [all, thinned] = ["all", "non-overlapping"]
            .map(|keep| run(&search(&donors, &dna(&records), &format!("{options} keep={keep}"))));
        let tests = plain::windows(all.search(), &records).len();
        let expected = plain::q_values(&all.held.iter().map(|hit| hit.p_value).collect::<Vec<_>>(), tests);
        assert!(all.windows == tests && thinned.count > 20);
        for found in [&all, &thinned] {
            for hit in &found.held {
                let index = all.held.iter().position(|other| other == hit).unwrap();
                assert_close(found.rows().row(hit).q_value / expected[index], 1.0, 2e-6);
            }
        }
    }
}
