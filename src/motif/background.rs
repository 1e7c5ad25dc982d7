//! What sequence looks like by chance: letter frequencies, or a Markov model.

use crate::Result;
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::text::brief;

pub const MAX_ORDER: usize = 5;

/// A background of order 0 to [`MAX_ORDER`].
///
/// A *context* is the `order` letters before a position, as a base-4 number with the oldest letter first.
#[derive(Debug, Clone, PartialEq)]
pub struct Background {
    order: usize,
    frequencies: Vec<f64>,
    /// The next letter's probabilities, a row per context.
    transitions: Vec<f64>,
    /// log₂(frequency / transition): what the context adds to an order-0 log-odds score.
    corrections: Vec<f64>,
    stationary: Vec<f64>,
}

impl Background {
    pub fn uniform(alphabet: Alphabet) -> Self {
        Self::independent(vec![1.0 / alphabet.size() as f64; alphabet.size()])
    }

    fn independent(frequencies: Vec<f64>) -> Self {
        let (transitions, corrections) = (frequencies.clone(), vec![0.0; frequencies.len()]);
        Self { order: 0, frequencies, transitions, corrections, stationary: vec![1.0] }
    }

    /// Frequencies used as given. They must be positive and sum to 1 ± 0.02.
    pub fn from_frequencies(frequencies: Vec<f64>) -> Result<Self> {
        if ![4, 20].contains(&frequencies.len()) {
            bail!("a background needs 4 frequencies (A, C, G, T) or 20 (protein), not {}", frequencies.len());
        }
        Self::check_shares(&frequencies)?;
        Ok(Self::independent(frequencies))
    }

    pub(crate) fn check_shares(shares: &[f64]) -> Result<()> {
        let total: f64 = shares.iter().sum();
        if !shares.iter().all(|&share| share >= 1e-100) {
            bail!("background frequencies must be positive");
        }
        if (total - 1.0).abs() > 0.02 + 1e-9 {
            bail!("background frequencies must sum to 1, but these sum to {}", brief(total, 4));
        }
        Ok(())
    }

    pub(crate) fn check_order(order: usize, letters: usize) -> Result<()> {
        match order {
            1.. if letters != 4 => bail!("Markov backgrounds are for nucleotides; protein takes order 0"),
            0..=MAX_ORDER => Ok(()),
            _ => bail!("order {order} is past the limit, {MAX_ORDER}"),
        }
    }

    /// A nucleotide model whose order follows from the number of `transitions`: 4 for each context.
    pub fn markov(frequencies: Vec<f64>, transitions: Vec<f64>) -> Result<Self> {
        let base = Self::from_frequencies(frequencies)?;
        let Some(order) = (1..=MAX_ORDER).find(|order| transitions.len() == 4 << (2 * order)) else {
            bail!("{} transitions fit no Markov order from 1 to the limit, {MAX_ORDER}", transitions.len());
        };
        Self::check_order(order, base.frequencies.len())?;
        transitions.chunks(4).try_for_each(Self::check_shares)?;
        Ok(base.with_transitions(order, transitions))
    }

    fn with_transitions(self, order: usize, transitions: Vec<f64>) -> Self {
        let ratios = transitions.iter().zip(self.frequencies.iter().cycle());
        let corrections = ratios.map(|(transition, frequency)| libm::log2(frequency / transition)).collect();
        Self { order, stationary: stationary(&transitions), transitions, corrections, ..self }
    }

    /// Order 0 from letter counts. A letter that never occurs counts as 1.
    pub fn estimate(letter_counts: &[u64]) -> Self {
        let counts = letter_counts.iter().map(|&count| count.max(1) as f64);
        let total: f64 = counts.clone().sum();
        Self::independent(counts.map(|count| count / total).collect())
    }

    /// A Markov model from counts of letters and of words one longer than the order, each word plus 1.
    pub fn estimate_markov(letter_counts: &[u64], word_counts: &[u64]) -> Self {
        let rows = word_counts.chunks(4).flat_map(|row| {
            let total = row.iter().sum::<u64>() + 4;
            row.iter().map(move |count| (count + 1) as f64 / total as f64)
        });
        Self::estimate(letter_counts).with_transitions(word_counts.len().ilog(4) as usize - 1, rows.collect())
    }

    /// About how many letters an estimate of this order needs.
    pub fn letters_needed(order: usize) -> usize {
        50 * (4 << (2 * order))
    }

    /// Refuses a motif of another alphabet.
    pub fn check(&self, motif: &super::Motif) -> Result<()> {
        if self.frequencies.len() != motif.alphabet.size() {
            bail!(
                "the background has {} letters, but {} is a {} motif",
                self.frequencies.len(),
                motif.id,
                motif.alphabet.title()
            );
        }
        Ok(())
    }

    pub fn order(&self) -> usize {
        self.order
    }

    pub fn frequencies(&self) -> &[f64] {
        &self.frequencies
    }

    pub fn transitions(&self) -> &[f64] {
        &self.transitions
    }

    /// How often each context occurs in the long run.
    pub fn stationary(&self) -> &[f64] {
        &self.stationary
    }

    pub fn contexts(&self) -> usize {
        self.stationary.len()
    }

    #[inline]
    pub fn next_context(&self, context: usize, letter: usize) -> usize {
        (context << 2 | letter) & (self.contexts() - 1)
    }

    #[inline]
    pub fn correction(&self, context: usize, letter: usize) -> f64 {
        self.corrections[context * self.frequencies.len() + letter]
    }

    /// The correction for each of `letters`. The first `order` lack a context and get none.
    #[inline]
    pub fn corrections_along(&self, letters: &[u8]) -> impl Iterator<Item = f64> {
        letters.iter().enumerate().scan(0, |context, (index, &letter)| {
            let correction = if index >= self.order { self.correction(*context, letter.into()) } else { 0.0 };
            *context = self.next_context(*context, letter.into());
            Some(correction)
        })
    }
}

fn stationary(transitions: &[f64]) -> Vec<f64> {
    let contexts = transitions.len() / 4;
    let mut shares = vec![1.0 / contexts as f64; contexts];
    for _ in 0..20_000 {
        // Staying put half the time leaves the answer alone and damps the cycles of a tandem repeat.
        let mut next: Vec<f64> = shares.iter().map(|share| share / 2.0).collect();
        for (context, row) in transitions.chunks(4).enumerate() {
            let scale = shares[context] / 2.0 / row.iter().sum::<f64>();
            row.iter().enumerate().for_each(|(letter, p)| next[(context * 4 + letter) % contexts] += scale * p);
        }
        let moved: f64 = shares.iter().zip(&next).map(|(old, new)| (old - new).abs()).sum();
        shares = next;
        if moved < 1e-13 {
            break;
        }
    }
    shares
}
