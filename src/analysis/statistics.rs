//! Statistical tests and sums. Tail probabilities are natural logarithms, because they would underflow.

use std::f64::consts::{LN_2, LOG2_E};

/// So many successes in so many trials.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Proportion {
    pub successes: usize,
    pub trials: usize,
}

/// The ROC curve, as (false, true) positive rates from (0, 0) to (1, 1). Tied scores make one diagonal step.
pub(crate) fn roc_curve(positives: &[f64], negatives: &[f64]) -> Vec<(f64, f64)> {
    struct Case {
        score: f64,
        is_positive: bool,
    }

    let mut cases = Vec::with_capacity(positives.len() + negatives.len());
    cases.extend(positives.iter().map(|&score| Case { score, is_positive: true }));
    cases.extend(negatives.iter().map(|&score| Case { score, is_positive: false }));
    cases.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));

    let steps = cases.chunk_by(|a, b| a.score == b.score).map(|tied| {
        let positives = tied.iter().filter(|case| case.is_positive).count();
        Tie { positives, negatives: tied.len() - positives }
    });
    roc_curve_through(steps, positives.len(), negatives.len())
}

/// The cases that share one score.
pub(crate) struct Tie {
    pub positives: usize,
    pub negatives: usize,
}

/// As [`roc_curve`], for cases that are sorted and counted already.
pub(crate) fn roc_curve_through(
    best_first: impl Iterator<Item = Tie>,
    positives: usize,
    negatives: usize,
) -> Vec<(f64, f64)> {
    let rate = |count: usize, all: usize| count as f64 / all.max(1) as f64;
    let mut curve = vec![(0.0, 0.0)];
    let mut true_positives = 0;
    let mut false_positives = 0;
    for tie in best_first.filter(|tie| tie.positives + tie.negatives > 0) {
        true_positives += tie.positives;
        false_positives += tie.negatives;
        curve.push((rate(false_positives, negatives), rate(true_positives, positives)));
    }
    curve
}

/// The area under a ROC curve: the chance that a positive outscores a negative, with ties counting half.
pub(crate) fn area_under(curve: &[(f64, f64)]) -> f64 {
    curve.array_windows().map(|[(x0, y0), (x1, y1)]| (x1 - x0) * (y0 + y1) / 2.0).sum()
}

/// Fisher's exact test, one-sided: ln Pr(`first` has this many of all the successes, or more), if the odds of a
/// success in `first` are `odds` times those in `second`.
pub(crate) fn ln_fisher(first: Proportion, second: Proportion, odds: f64) -> f64 {
    let total = first.successes + second.successes;
    let ln_odds = libm::log(odds);
    let of_first = ln_choose_from(first.trials);
    let of_second = ln_choose_from(second.trials);
    let term = |k: usize| of_first(k) + of_second(total - k) + k as f64 * ln_odds;
    let at_least = ln_sum((first.successes..=first.trials.min(total)).map(term));
    let fewer = ln_sum((total.saturating_sub(second.trials)..first.successes).rev().map(term));
    at_least - log2_sum(&[at_least * LOG2_E, fewer * LOG2_E]) * LN_2
}

/// ln Pr(`successes` or more in `trials`), for a `chance` strictly between 0 and 1.
pub(crate) fn ln_binomial_tail(successes: usize, trials: usize, chance: f64) -> f64 {
    let ln_success = libm::log(chance);
    let ln_failure = libm::log(1.0 - chance);
    let ways = ln_choose_from(trials);
    let term = |k: usize| ways(k) + k as f64 * ln_success + (trials - k) as f64 * ln_failure;
    ln_sum((successes..=trials).map(term)).min(0.0)
}

/// Sums terms that rise and then fall, and stops once they no longer matter.
fn ln_sum(ln_terms: impl Iterator<Item = f64>) -> f64 {
    let mut largest = f64::NEG_INFINITY;
    let mut log2_terms = Vec::new();
    for term in ln_terms {
        largest = largest.max(term);
        if term <= largest - 40.0 {
            break;
        }
        log2_terms.push(term * LOG2_E);
    }
    log2_sum(&log2_terms) * LN_2
}

/// ln of the binomial coefficient, for `k` up to `n`.
pub(super) fn ln_choose(n: usize, k: usize) -> f64 {
    ln_choose_from(n)(k)
}

/// [`ln_choose`] for one `n` and many `k`.
fn ln_choose_from(n: usize) -> impl Fn(usize) -> f64 {
    let ln_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
    let of_all = ln_factorial(n);
    move |k| of_all - ln_factorial(k) - ln_factorial(n - k)
}

/// log₂ of the sum of numbers that are given as their log₂.
pub(super) fn log2_sum(terms: &[f64]) -> f64 {
    let largest = terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if largest == f64::NEG_INFINITY {
        return largest;
    }
    largest + libm::log2(terms.iter().map(|term| libm::exp2(term - largest)).sum())
}

/// A probability from its natural logarithm. It is never 0.
pub(crate) fn from_ln(ln: f64) -> f64 {
    libm::exp(ln).clamp(f64::MIN_POSITIVE, 1.0)
}

/// Benjamini–Hochberg q-values for p-values in rising order.
pub(super) fn benjamini_hochberg(rising: &[f64]) -> Vec<f64> {
    let mut q_values = rising.to_vec();
    let mut least = 1.0_f64;
    for (index, value) in q_values.iter_mut().enumerate().rev() {
        least = least.min(*value * rising.len() as f64 / (index + 1) as f64);
        *value = least;
    }
    q_values
}
