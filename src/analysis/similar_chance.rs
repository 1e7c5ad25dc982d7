//! Whether a match is better than unrelated motifs of its width give.
//!
//! An unrelated motif is a row of columns drawn at random from real motifs. Each column adds its own part to the
//! similarity, so the sum's distribution at one offset is a convolution. The offsets and strands count as independent
//! tries. Tomtom (Gupta and others, 2007) gets its p-values in the same way, for other measures.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::similar::{Comparison, SimilarMotif, keep_most_alike, profile, strands_to_try};
use super::statistics::benjamini_hochberg;
use crate::Result;
use crate::alphabet::Strands;
use crate::motif::{Motif, Table};

/// About this many columns stand for all those of the real motifs.
const POOLED_COLUMNS: usize = 2000;
/// The most grid steps that one column can add to a sum or take from it.
const MOST_STEPS: usize = 20;
/// This many sums are worked out side by side. Each adds its terms in order, so every instruction set gives the same.
const LANES: usize = 32;

/// A match, and how surprising it is.
#[derive(Debug, Clone)]
pub struct TestedMatch {
    /// The library's motif, and how it lies under the query.
    pub found: SimilarMotif,
    /// The chance that an unrelated motif of its width is as similar to the query.
    pub p_value: f64,
    /// The false discovery rate among all the matches of the query.
    pub q_value: f64,
}

/// The columns that unrelated motifs are made of. Those of each real motif have a mean squared length of 1.
#[derive(Debug)]
pub(crate) struct ColumnPool {
    /// For each [`LANES`] columns, their cells letter by letter. Zeros fill up the last ones.
    cells: Vec<[f64; LANES]>,
    columns: usize,
    letters: usize,
}

impl ColumnPool {
    /// The columns of an evenly spread part of the `motifs` that have `letters` letters.
    ///
    /// Nucleotide columns come with their complements. Protein libraries are small and their motifs often related, so
    /// each of their columns comes with its letters in every rotation.
    pub fn new(motifs: &[Arc<Motif>], letters: usize) -> Self {
        let fitting: Vec<&Arc<Motif>> = motifs.iter().filter(|motif| motif.alphabet.size() == letters).collect();
        let all_columns: usize = fitting.iter().map(|motif| motif.width()).sum();
        let mut pool = Self { cells: Vec::new(), columns: 0, letters };
        for motif in fitting.into_iter().step_by(all_columns / POOLED_COLUMNS + 1) {
            let Ok(profile) = profile(motif) else { continue };
            let scaled = profile.map(|_, cell| cell * (profile.width() as f64).sqrt());
            for column in scaled.columns() {
                if motif.alphabet.is_protein() {
                    for turn in 0..letters {
                        pool.push(column[turn..].iter().chain(&column[..turn]));
                    }
                } else {
                    pool.push(column.iter());
                    pool.push(column.iter().rev());
                }
            }
        }
        pool
    }

    fn push<'a>(&mut self, column: impl Iterator<Item = &'a f64>) {
        let first = self.columns / LANES * self.letters;
        self.cells.resize(first + self.letters, [0.0; LANES]);
        for (lanes, &cell) in self.cells[first..].iter_mut().zip(column) {
            lanes[self.columns % LANES] = cell;
        }
        self.columns += 1;
    }

    /// The most that a column of the pool adds to the similarity under any column of `query`, or takes from it.
    #[inline(always)]
    fn largest_part(&self, query: &Table) -> f64 {
        let mut largest = [1e-9; LANES];
        for cells in self.cells.chunks_exact(self.letters) {
            for column in query.columns() {
                for (largest, part) in largest.iter_mut().zip(weighted_sums(column, cells)) {
                    *largest = if part.abs() > *largest { part.abs() } else { *largest };
                }
            }
        }
        largest.into_iter().fold(0.0, f64::max)
    }

    /// The distribution of what a column of the pool adds to the similarity under `column`.
    #[inline(always)]
    fn chances_under(&self, column: &[f64], step: f64) -> Chances {
        // Adding 2⁵² puts a whole number into the lowest bits, which vectorises where a cast does not.
        const TO_BIN: f64 = ((1_u64 << 52) + MOST_STEPS as u64) as f64;

        let mut bins = vec![[0; LANES]; self.columns.div_ceil(LANES)];
        for (bins, cells) in bins.iter_mut().zip(self.cells.chunks_exact(self.letters)) {
            for (bin, part) in bins.iter_mut().zip(weighted_sums(column, cells)) {
                *bin = ((part / step).round() + TO_BIN).to_bits() as u8;
            }
        }
        Chances::of_bins(&bins.as_flattened()[..self.columns])
    }
}

/// For each lane, the sum of the products of `weights` and `rows`.
#[inline(always)]
fn weighted_sums<'a>(weights: &[f64], rows: impl IntoIterator<Item = &'a [f64; LANES]>) -> [f64; LANES] {
    let mut sums = [0.0; LANES];
    for (weight, row) in weights.iter().zip(rows) {
        for (sum, cell) in sums.iter_mut().zip(row) {
            *sum += weight * cell;
        }
    }
    sums
}

/// The `count` most alike of a query's comparisons, in that order, with p-values and with q-values among all of them.
pub(crate) fn best_tested(
    query: &Motif,
    mut comparisons: Vec<Comparison<'_>>,
    count: usize,
    pool: &ColumnPool,
) -> Result<Vec<TestedMatch>> {
    let query_profile = profile(query)?;
    let widest = comparisons.iter().map(|one| one.member.width).max().unwrap_or(0);
    // The dispatch lets the compiler vectorise the loops for this machine.
    let null = dispatch!(Level::new(), _simd => NullSums::new(&query_profile, pool, widest));

    let mut rising = dispatch!(Level::new(), _simd => null.p_values(query, &comparisons));
    // P-values are positive, so their bits rank as they do.
    rising.sort_unstable_by_key(|p_value| p_value.to_bits());
    let q_values = benjamini_hochberg(&rising);

    keep_most_alike(&mut comparisons, count);
    let p_values = null.p_values(query, &comparisons);
    let test = |(comparison, p_value): (&Comparison<'_>, f64)| {
        let rank = rising.partition_point(|&other| other < p_value);
        TestedMatch { found: comparison.to_match(), p_value, q_value: q_values[rank] }
    };
    Ok(comparisons.iter().zip(p_values).map(test).collect())
}

/// Chances on a grid of whole steps, of which `lowest` is the first.
struct Chances {
    lowest: isize,
    of_step: Vec<f64>,
}

impl Chances {
    /// The share of `bins` at each step. The bin of step 0 is [`MOST_STEPS`].
    fn of_bins(bins: &[u8]) -> Self {
        // Neighbours often share a bin. With tallies of their own, they need not wait for each other.
        let mut tallies = [[0_u32; 4]; 256];
        let (fours, rest) = bins.as_chunks::<4>();
        for four in fours {
            for (tally, &bin) in four.iter().enumerate() {
                tallies[usize::from(bin)][tally] += 1;
            }
        }
        for &bin in rest {
            tallies[usize::from(bin)][0] += 1;
        }

        let tallies = &tallies[..=2 * MOST_STEPS];
        let first = tallies.iter().position(|tally| *tally != [0; 4]).unwrap_or(MOST_STEPS);
        let last = tallies.iter().rposition(|tally| *tally != [0; 4]).unwrap_or(MOST_STEPS);
        let share = |tally: &[u32; 4]| f64::from(tally.iter().sum::<u32>()) / bins.len().max(1) as f64;
        Self {
            lowest: first as isize - MOST_STEPS as isize,
            of_step: tallies[first..=last].iter().map(share).collect(),
        }
    }

    /// Makes this the distribution of the sum with an independent value. `padded` is room to work in.
    #[inline(always)]
    fn add(&mut self, other: &Self, padded: &mut Vec<f64>) {
        let reach = other.of_step.len() - 1;
        let steps = self.of_step.len() + reach;
        padded.clear();
        padded.resize(reach, 0.0);
        padded.append(&mut self.of_step);
        padded.resize(steps + reach + LANES, 0.0);

        for first in (0..steps).step_by(LANES) {
            let shifted = padded[first..first + reach + LANES].array_windows().rev();
            self.of_step.extend_from_slice(&weighted_sums(&other.of_step, shifted));
        }
        self.of_step.truncate(steps);
        self.lowest += other.lowest;
    }

    /// The chance of each step or more, from step 0 up.
    fn tail(&self) -> Vec<f64> {
        let from_zero = self.of_step.get((-self.lowest).max(0) as usize..).unwrap_or_default();
        let mut tail = Vec::with_capacity(self.lowest.max(0) as usize + from_zero.len());
        tail.resize(self.lowest.max(0) as usize, 0.0);
        tail.extend_from_slice(from_zero);

        let mut sum = 0.0;
        for chance in tail.iter_mut().rev() {
            sum += *chance;
            *chance = sum;
        }
        tail
    }
}

/// What random columns add up to under each run of the query's columns.
struct NullSums {
    step: f64,
    /// By the run's first column, and then by its length less 1.
    tails: Vec<Vec<Vec<f64>>>,
}

impl NullSums {
    #[inline(always)]
    fn new(query: &Table, pool: &ColumnPool, longest_run: usize) -> Self {
        // The work grows with the third power of the width, so a wide query gets a coarser grid.
        let steps_per_column = (400 / query.width()).clamp(4, MOST_STEPS);
        let step = pool.largest_part(query) / steps_per_column as f64;
        let mut columns = Vec::new();
        for column in query.columns() {
            columns.push(pool.chances_under(column, step));
        }

        let mut tails = vec![Vec::new(); columns.len()];
        let mut padded = Vec::new();
        for (first, tails) in tails.iter_mut().enumerate() {
            let mut sum = Chances { lowest: 0, of_step: vec![1.0] };
            for column in columns[first..].iter().take(longest_run) {
                sum.add(column, &mut padded);
                tails.push(sum.tail());
            }
        }
        Self { step, tails }
    }

    /// The p-value of each comparison. Neighbours of one width share most of the work.
    #[inline(always)]
    fn p_values(&self, query: &Motif, comparisons: &[Comparison<'_>]) -> Vec<f64> {
        let mut p_values = Vec::with_capacity(comparisons.len());
        let mut needed = Vec::new();
        let mut chances = Vec::new();
        for alike in
            comparisons.chunk_by(|a, b| a.member.width == b.member.width && a.member.alphabet == b.member.alphabet)
        {
            let member = alike[0].member;
            // The pool's columns have a length of about 1, so a row of them has one of about √width.
            let length = (member.width as f64).sqrt();
            needed.clear();
            for one in alike {
                needed.push((one.alignment.similarity * length / self.step).round() as usize);
            }

            // No sum has more steps than this, so all that need more have one p-value.
            let unreached = member.width.min(self.tails.len()) * MOST_STEPS + 1;
            let least = needed.iter().copied().fold(unreached, usize::min);
            let most = needed.iter().copied().fold(0, usize::max).min(unreached);
            chances.clear();
            chances.resize(most - least + 1, 0.0);
            self.add_offsets(&mut chances, least, member.width, strands_to_try(query.alphabet, member.alphabet));

            for (one, &needed) in alike.iter().zip(&needed) {
                let chance = if one.alignment.similarity > 0.0 { chances[needed.min(most) - least] } else { 1.0 };
                p_values.push(chance.clamp(f64::MIN_POSITIVE, 1.0));
            }
        }
        p_values
    }

    /// Turns zeros into the chances that a motif of `width` reaches each step from `least` on, at some offset.
    #[inline(always)]
    fn add_offsets(&self, at_some_offset: &mut [f64], least: usize, width: usize, strands: Strands) {
        let query_width = self.tails.len();
        let longest_run = width.min(query_width);
        for end in 1..query_width + width {
            let first = end.saturating_sub(width);
            let run = end.min(query_width) - first;
            let tail = &self.tails[first][run - 1];
            let chances = tail.get(least..).unwrap_or_default();
            let (within, beyond) = at_some_offset.split_at_mut(chances.len().min(at_some_offset.len()));
            // A match may be closer than any row of the pool's columns. It then counts as the closest of those.
            let closest = tail.last().filter(|_| run == longest_run);

            for _ in strands.each() {
                for (so_far, chance) in within.iter_mut().zip(chances) {
                    *so_far += (1.0 - *so_far) * chance;
                }
                if let Some(chance) = closest {
                    for so_far in beyond.iter_mut() {
                        *so_far += (1.0 - *so_far) * chance;
                    }
                }
            }
        }
    }
}
