//! How far a motif may stand out against a shuffle though nothing binds it.
//!
//! A genome has words of its own, such as the codon pairs of a bacterium or the AAT runs of *Plasmodium*. A search finds
//! the most extreme of them, and in thousands of sequences they pass any test.

use crate::analysis::control::ODDS_OF_REAL_DNA;
use crate::analysis::statistics::Proportion;
use crate::motif::Table;

/// A motif that is no wider than a GC box is never taken for a tract or a simple run.
const SHORTEST_RUN: usize = 13;
/// In a tract this share of the columns prefers one letter, and in a simple run one of two.
const SHARE_OF_A_RUN: f64 = 0.7;
/// Any real DNA has tracts such as GGGGGTGGGGGAGGG about this much more often than its shuffle does.
const ODDS_OF_TRACTS: f64 = 3.0;
/// The best motifs of random windows of *E. coli* reach an odds ratio of 2.6, and the runs of *Plasmodium* 4.2.
const LEAST_ODDS_SEEN: f64 = 3.0;
const LEAST_ODDS_SEEN_FOR_A_RUN: f64 = 5.0;

/// The odds ratio that a motif's test must show to be exceeded.
pub(super) fn odds_to_beat(counts: &Table) -> f64 {
    if is_run_of(1, counts) { ODDS_OF_TRACTS } else { ODDS_OF_REAL_DNA }
}

/// Whether the odds ratio that was seen is one that a genome's own words reach, however sure it is.
pub(super) fn is_slight(counts: &Table, input: Proportion, control: Proportion) -> bool {
    let least = if is_run_of(2, counts) { LEAST_ODDS_SEEN_FOR_A_RUN } else { LEAST_ODDS_SEEN };
    let without = |side: Proportion| (side.trials - side.successes) as f64;
    input.successes as f64 * without(control) < least * control.successes as f64 * without(input)
}

fn is_run_of(letters: usize, counts: &Table) -> bool {
    let mut preferring = vec![0; counts.letters()];
    for column in counts.columns() {
        let best = (0..column.len()).max_by(|&a, &b| column[a].total_cmp(&column[b]));
        preferring[best.unwrap_or(0)] += 1;
    }
    preferring.sort_unstable();
    let in_run: usize = preferring.iter().rev().take(letters).sum();
    counts.width() >= SHORTEST_RUN && in_run as f64 >= SHARE_OF_A_RUN * counts.width() as f64
}
