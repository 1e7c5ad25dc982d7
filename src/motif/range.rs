//! The range of a matrix's scores, and scores relative to it.

/// The lowest and the highest finite score that a word can have.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScoreRange {
    /// The lowest finite score.
    pub low: f64,
    /// The highest score.
    pub high: f64,
}

impl ScoreRange {
    /// The range of a word without letters.
    pub(crate) const ZERO: Self = Self { low: 0.0, high: 0.0 };
    /// The range of no word at all, which leaves any union as it is.
    pub(super) const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    /// The range of the finite `scores`.
    pub(crate) fn of_finite(scores: impl Iterator<Item = f64>) -> Self {
        let mut range = Self::EMPTY;
        for score in scores.filter(|score| score.is_finite()) {
            range = range.union(Self { low: score, high: score });
        }
        range
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn shifted(self, by: f64) -> Self {
        Self { low: self.low + by, high: self.high + by }
    }

    /// The highest score less the lowest.
    #[inline]
    pub fn span(self) -> f64 {
        self.high - self.low
    }

    /// Whether all finite scores are equal but for rounding.
    #[inline]
    pub(super) fn is_flat(self) -> bool {
        self.span() < 1e-12
    }

    /// Where `score` lies in the range, from 0 to 1. It is 1 if all scores are equal, and −∞ stays −∞.
    #[inline]
    pub fn relative(self, score: f64) -> f64 {
        if score == f64::NEG_INFINITY {
            score
        } else if self.is_flat() {
            1.0
        } else {
            (score - self.low) / self.span()
        }
    }

    /// The score that has the `relative` score.
    pub fn score_at(self, relative: f64) -> f64 {
        self.low + relative * self.span()
    }
}
