//! One type for each stage of a matrix, so that a stage cannot be skipped or applied twice.

use std::ops::Deref;

use super::{Pseudocount, ScoreRange, Table};

/// The tables that can be shown of a matrix.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    /// The counts, before the pseudocount.
    Counts,
    /// The probabilities, after the pseudocount.
    Probabilities,
    /// The PSSM.
    #[default]
    Scores,
    /// Each letter's height in a logo of the probabilities, in bits.
    Information,
}

impl Stage {
    /// A logo is of the counts, as in other tools, unless it stands for numbers that show the pseudocount's effect.
    pub fn logo_has_pseudocount(self) -> bool {
        matches!(self, Self::Probabilities | Self::Information)
    }
}

/// How often each letter was seen at each position.
#[derive(Debug, Clone, PartialEq)]
pub struct Counts(Table);

/// Columns that sum to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Probabilities(Table);

/// Scores to add up along a word: log₂ odds, or weights as given. Cells may be −∞.
#[derive(Debug, Clone, PartialEq)]
pub struct Pssm(Table);

/// Each stage reads as its table. Only this crate may declare a table to be of a stage.
macro_rules! stage {
    ($($stage:ident),*) => {$(
        impl $stage {
            pub(crate) fn new(table: Table) -> Self {
                Self(table)
            }
        }

        impl Deref for $stage {
            type Target = Table;

            fn deref(&self) -> &Table {
                &self.0
            }
        }
    )*};
}
stage!(Counts, Probabilities, Pssm);

impl Counts {
    /// The mean total of the columns that have counts.
    pub fn sites(&self) -> f64 {
        let mut sum = 0.0;
        let mut filled_columns = 0;
        for total in self.totals().filter(|&total| total > 0.0) {
            sum += total;
            filled_columns += 1;
        }
        sum / f64::from(filled_columns.max(1))
    }

    /// Adds the pseudocount and normalises. A column without counts equals the background.
    pub fn probabilities(&self, pseudocount: &Pseudocount, background: &[f64]) -> Probabilities {
        let added = pseudocount.per_letter(self.sites(), background);
        let mut table = self.map(|letter, count| count + added[letter]).normalised();
        for (column, total) in table.columns_mut().zip(self.totals()) {
            if total <= 0.0 {
                column.copy_from_slice(background);
            }
        }
        Probabilities(table)
    }

    /// The frequencies without any pseudocount. A column without counts is even.
    pub fn frequencies(&self) -> Probabilities {
        let even = vec![1.0 / self.letters() as f64; self.letters()];
        self.probabilities(&Pseudocount::None, &even)
    }
}

impl Probabilities {
    /// The PSSM: log₂ of each probability over its letter's frequency in `background`.
    pub fn log_odds(&self, background: &[f64]) -> Pssm {
        Pssm(self.map(|letter, probability| libm::log2(probability / background[letter])))
    }

    /// The probability of the word with these codes.
    pub fn of_word(&self, word: &[u8]) -> f64 {
        self.columns().zip(word).map(|(column, &code)| column[usize::from(code)]).product()
    }

    /// Each column's information: log₂ of the alphabet's size, less the column's entropy.
    pub fn column_bits(&self) -> impl Iterator<Item = f64> {
        let most = libm::log2(self.letters() as f64);
        self.columns().map(move |column| {
            let negative_entropy: f64 = column.iter().filter(|&&p| p > 0.0).map(|&p| p * libm::log2(p)).sum();
            (most + negative_entropy).max(0.0)
        })
    }

    /// The information of all columns together.
    pub fn bits(&self) -> f64 {
        self.column_bits().sum()
    }

    /// The height of each letter in a sequence logo, in bits.
    pub fn logo_heights(&self) -> Table {
        let mut heights = self.0.clone();
        for (column, bits) in heights.columns_mut().zip(self.column_bits()) {
            for share in column {
                *share *= bits;
            }
        }
        heights
    }
}

impl Pssm {
    /// The lowest and the highest finite score of a word.
    pub fn range(&self) -> ScoreRange {
        let mut range = ScoreRange::ZERO;
        for column in self.columns() {
            let cells = ScoreRange::of_finite(column.iter().copied());
            range.low += cells.low;
            range.high += cells.high;
        }
        range
    }
}
