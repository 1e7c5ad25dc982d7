//! What sequence looks like by chance: letter frequencies, or a Markov model.

use super::Motif;
use crate::Result;
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::text::{brief, counted};

/// The highest order of a Markov background.
pub const MAX_ORDER: usize = 5;

/// A background of order 0 to [`MAX_ORDER`]. Above order 0 it is for nucleotides only.
///
/// A *context* is the `order` letters before a position, read as a base-4 number with the oldest letter first.
/// At order 0 there is one context.
#[derive(Debug, Clone, PartialEq)]
pub struct Background {
    order: usize,
    frequencies: Vec<f64>,
    transitions: Vec<f64>,
    /// log₂(frequency / transition), which is what a context adds to an order-0 log-odds score.
    corrections: Vec<f64>,
    stationary: Vec<f64>,
}

impl Background {
    /// All letters are equally common.
    pub fn uniform(alphabet: Alphabet) -> Self {
        Self::order_zero(vec![1.0 / alphabet.size() as f64; alphabet.size()])
    }

    /// Order 0, with 4 or 20 frequencies that are used as given. They must be positive and sum to 1 ± 0.02.
    pub fn from_frequencies(frequencies: Vec<f64>) -> Result<Self> {
        if ![4, 20].contains(&frequencies.len()) {
            bail!("a background needs 4 frequencies (A, C, G, T) or 20 (protein), not {}", frequencies.len());
        }
        Self::check_shares(&frequencies)?;
        Ok(Self::order_zero(frequencies))
    }

    /// A nucleotide model. Its order follows from the number of `transitions`, which has 4 for each context.
    pub fn markov(frequencies: Vec<f64>, transitions: Vec<f64>) -> Result<Self> {
        let base = Self::from_frequencies(frequencies)?;
        let Some(order) = (1..=MAX_ORDER).find(|&order| transitions.len() == transition_count(order)) else {
            bail!("no Markov order from 1 to the limit, {MAX_ORDER}, has {}", counted(transitions.len(), "transition"));
        };
        Self::check_order(order, base.frequencies.len())?;
        for row in transitions.chunks(4) {
            Self::check_shares(row)?;
        }
        Ok(base.with_transitions(order, transitions))
    }

    /// Order 0 from the count of each letter. A letter that never occurs counts as 1.
    pub fn estimate(letter_counts: &[u64]) -> Self {
        let counts = letter_counts.iter().map(|&count| count.max(1) as f64);
        let total: f64 = counts.clone().sum();
        Self::order_zero(counts.map(|count| count / total).collect())
    }

    /// A Markov model from the counts of letters and of words one longer than the order. Each word's count gains 1.
    pub fn estimate_markov(letter_counts: &[u64], word_counts: &[u64]) -> Self {
        let mut transitions = Vec::with_capacity(word_counts.len());
        for row in word_counts.chunks(4) {
            let total = row.iter().sum::<u64>() + 4;
            transitions.extend(row.iter().map(|count| (count + 1) as f64 / total as f64));
        }
        let order = word_counts.len().ilog(4) as usize - 1;
        Self::estimate(letter_counts).with_transitions(order, transitions)
    }

    fn order_zero(frequencies: Vec<f64>) -> Self {
        Self {
            order: 0,
            transitions: frequencies.clone(),
            corrections: vec![0.0; frequencies.len()],
            stationary: vec![1.0],
            frequencies,
        }
    }

    fn with_transitions(self, order: usize, transitions: Vec<f64>) -> Self {
        let pairs = transitions.iter().zip(self.frequencies.iter().cycle());
        let corrections = pairs.map(|(transition, frequency)| libm::log2(frequency / transition)).collect();
        Self { order, stationary: stationary_distribution(&transitions), transitions, corrections, ..self }
    }

    /// Refuses frequencies that are no distribution.
    pub(crate) fn check_shares(shares: &[f64]) -> Result<()> {
        if !shares.iter().all(|&share| share >= 1e-100) {
            bail!("background frequencies must be positive");
        }
        let total: f64 = shares.iter().sum();
        if (total - 1.0).abs() > 0.02 + 1e-9 {
            bail!("background frequencies must sum to 1, but these sum to {}", brief(total, 4));
        }
        Ok(())
    }

    /// Refuses an order that an alphabet of so many `letters` cannot have.
    pub(crate) fn check_order(order: usize, letters: usize) -> Result<()> {
        if order > 0 && letters != 4 {
            bail!("Markov backgrounds are for nucleotides; protein takes order 0");
        }
        if order > MAX_ORDER {
            bail!("order {order} is past the limit, {MAX_ORDER}");
        }
        Ok(())
    }

    /// About how many letters an estimate of this order needs.
    pub fn letters_needed(order: usize) -> usize {
        50 * transition_count(order)
    }

    /// Refuses a motif of another alphabet.
    pub fn check(&self, motif: &Motif) -> Result<()> {
        let letters = self.frequencies.len();
        if letters != motif.alphabet.size() {
            bail!("the background has {letters} letters, but {} is a {} motif", motif.id, motif.alphabet.title());
        }
        Ok(())
    }

    /// How many letters before a position affect the letter there.
    pub fn order(&self) -> usize {
        self.order
    }

    /// The frequency of each letter, in the order of the alphabet.
    pub fn frequencies(&self) -> &[f64] {
        &self.frequencies
    }

    /// The probabilities of the next letter, a row for each context.
    pub fn transitions(&self) -> &[f64] {
        &self.transitions
    }

    /// How often each context occurs in the long run.
    pub fn stationary(&self) -> &[f64] {
        &self.stationary
    }

    /// The number of contexts.
    pub fn contexts(&self) -> usize {
        self.stationary.len()
    }

    /// The context once `letter` has followed `context`.
    #[inline]
    pub(crate) fn next_context(&self, context: usize, letter: usize) -> usize {
        (context << 2 | letter) & (self.contexts() - 1)
    }

    /// What `context` adds to the order-0 score of `letter`.
    #[inline]
    pub(crate) fn correction(&self, context: usize, letter: usize) -> f64 {
        self.corrections[context * self.frequencies.len() + letter]
    }

    /// The correction for each of `letters`. The first `order` of them lack a context and get none.
    #[inline]
    pub(crate) fn corrections_along(&self, letters: &[u8]) -> impl Iterator<Item = f64> {
        letters.iter().enumerate().scan(0, |context, (index, &letter)| {
            let correction = if index >= self.order { self.correction(*context, letter.into()) } else { 0.0 };
            *context = self.next_context(*context, letter.into());
            Some(correction)
        })
    }
}

/// The number of nucleotide words that are one letter longer than a context.
fn transition_count(order: usize) -> usize {
    4 << (2 * order)
}

/// The long-run share of each context, found by running the chain until it settles.
fn stationary_distribution(transitions: &[f64]) -> Vec<f64> {
    const MOST_STEPS: usize = 20_000;

    let contexts = transitions.len() / 4;
    let mut shares = vec![1.0 / contexts as f64; contexts];
    for _ in 0..MOST_STEPS {
        // The chain stays put half the time. That leaves the answer alone, and damps the cycles of a tandem repeat.
        let mut next: Vec<f64> = shares.iter().map(|share| share / 2.0).collect();
        for (context, row) in transitions.chunks(4).enumerate() {
            let moving = shares[context] / 2.0 / row.iter().sum::<f64>();
            for (letter, transition) in row.iter().enumerate() {
                next[(context * 4 + letter) % contexts] += moving * transition;
            }
        }

        let change: f64 = shares.iter().zip(&next).map(|(old, new)| (old - new).abs()).sum();
        shares = next;
        if change < 1e-13 {
            break;
        }
    }
    shares
}
