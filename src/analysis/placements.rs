//! Z_x, the sum of Π W over all placements of x non-overlapping windows, as a linear recurrence:
//! Z_x up to a window = Z_x up to the window before + its W × Z_(x−1) up to the last window that ends before it.

use fearless_simd::{Level, dispatch};

/// A non-negative number, `mantissa × 2^(UNIT × exponent)`, that neither overflows nor underflows.
/// The unit is so large that neighbours nearly always share an exponent and add as plain floats.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Wide {
    mantissa: f64,
    exponent: i64,
}

const UNIT: i64 = 256;
const MANTISSAS: std::ops::Range<f64> = 1e-90..1e90;

impl Wide {
    pub const ZERO: Self = Self { mantissa: 0.0, exponent: 0 };
    pub const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    pub fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    pub fn log2(self) -> f64 {
        libm::log2(self.mantissa) + (self.exponent * UNIT) as f64
    }

    #[inline]
    pub fn exceeds(self, other: Self) -> bool {
        self.in_units(other.exponent) > other.mantissa
    }

    #[inline]
    fn over(self, other: Self) -> f64 {
        self.in_units(other.exponent) / other.mantissa
    }

    #[inline]
    fn in_units(self, exponent: i64) -> f64 {
        match self.exponent - exponent {
            0 => self.mantissa,
            units => libm::scalbn(self.mantissa, (units.clamp(-16, 16) * UNIT) as i32),
        }
    }

    #[inline(always)]
    fn plus_product(self, first: Self, second: Self) -> Self {
        let term = Self { mantissa: first.mantissa * second.mantissa, exponent: first.exponent + second.exponent };
        let mantissa = self.mantissa + term.mantissa;
        if term.exponent == self.exponent && MANTISSAS.contains(&mantissa) {
            Self { mantissa, ..self }
        } else {
            self.plus_distant(term)
        }
    }

    #[cold]
    fn plus_distant(self, other: Self) -> Self {
        let exponent = match (self.is_zero(), other.is_zero()) {
            (_, true) => return self,
            (true, _) => other.exponent,
            _ => self.exponent.max(other.exponent),
        };
        let sum = Self { mantissa: self.in_units(exponent) + other.in_units(exponent), exponent };
        let exponent = exponent + i64::from(libm::ilogb(sum.mantissa)) / UNIT;
        Self { mantissa: sum.in_units(exponent), exponent }
    }
}

/// Replaces `weights` by each window's W: the mean over the strands of 2 to the power of its score.
pub(super) fn weigh(scores: &[Vec<f32>], weights: &mut Vec<Wide>) {
    /// Splits `power` into a whole number and 2 to the rest. Plain arithmetic gives the same bits on every CPU.
    #[inline(always)]
    fn exp2(power: f32) -> (i32, f32) {
        const ROUNDER: f32 = 12_582_912.0;
        let shifted = power + ROUNDER;
        let x = (power - (shifted - ROUNDER)) * std::f32::consts::LN_2;
        let series =
            1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x * (1.0 / 120.0 + x * (1.0 / 720.0))))));
        (shifted.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32, series)
    }
    let (first, last) = (&scores[0], &scores[scores.len() - 1]);
    weights.resize(first.len(), Wide::ZERO);
    dispatch!(Level::new(), _simd => {
        for (weight, (&a, &b)) in weights.iter_mut().zip(first.iter().zip(last)) {
            let (high, low) = if a > b { (a, b) } else { (b, a) };
            let (possible, gap) = (high > -1e6, low - high);
            let (whole, rest) = exp2(if possible { high } else { 0.0 });
            let (gap_whole, gap_rest) = exp2(if gap > -60.0 { gap } else { -60.0 });
            let mean = rest * (0.5 + 0.5 * gap_rest * f32::from_bits(((127 + gap_whole) as u32) << 23));
            let exponent = (i64::from(whole) + UNIT / 2) >> UNIT.ilog2();
            let scale = f64::from_bits(((1023 + i64::from(whole) - exponent * UNIT) as u64) << 52);
            *weight = Wide { mantissa: if possible { f64::from(mean) * scale } else { 0.0 }, exponent };
        }
    });
}

/// The running sums for x = 0 to some limit, over windows that arrive a run at a time.
#[derive(Debug, Clone)]
pub(super) struct Placements {
    width: usize,
    /// For each x: the sums up to each of the `width` windows before the last run, then up to each window of it.
    levels: Vec<Vec<Wide>>,
}

impl Placements {
    pub fn new(width: usize, most: usize) -> Self {
        let mut empty = Self { width, levels: Vec::new() };
        empty.restart(most);
        empty
    }

    pub fn restart(&mut self, most: usize) {
        self.levels.resize(most + 1, Vec::new());
        self.levels[1..].iter_mut().for_each(Vec::clear);
        self.levels[1..].iter_mut().for_each(|sums| sums.resize(self.width, Wide::ZERO));
    }

    /// Adds consecutive windows. Unless they are `adjoining`, none overlaps an earlier one.
    pub fn extend(&mut self, weights: &[Wide], adjoining: bool) {
        let length = self.width + weights.len();
        if self.levels[0].len() < length {
            self.levels[0].resize(length, Wide::ONE);
        }
        for x in 1..self.levels.len() {
            let [below, sums] = &mut self.levels[x - 1..=x] else { continue };
            let (mut sum, recent) = (sums[sums.len() - 1], sums.len() - self.width);
            if adjoining {
                sums.copy_within(recent.., 0)
            } else {
                sums[..self.width].fill(sum)
            }
            sums.resize(length, sum);
            for (slot, (&weight, &before)) in sums[self.width..].iter_mut().zip(weights.iter().zip(&*below)) {
                sum = sum.plus_product(weight, before);
                *slot = sum;
            }
        }
    }

    /// log₂ Z_x for each x from 0.
    pub fn log2_totals(&self) -> impl Iterator<Item = f64> {
        std::iter::once(0.0).chain(self.levels[1..].iter().map(|sums| sums[sums.len() - 1].log2()))
    }

    /// Draws `x` windows of a single run, in proportion to Π W. `uniform` gives numbers in [0, 1).
    pub fn draw(&self, x: usize, mut uniform: impl FnMut() -> f64) -> impl Iterator<Item = usize> {
        let mut end = self.levels.get(1).map_or(0, |sums| sums.len() - 1);
        self.levels[1..=x].iter().rev().map_while(move |sums| {
            let (total, share) = (sums[end], uniform());
            end = sums[..end].partition_point(|sum| sum.over(total) <= share).checked_sub(self.width)?;
            Some(end)
        })
    }
}
