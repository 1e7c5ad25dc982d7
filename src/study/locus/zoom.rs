//! How much of a locus is drawn.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The steps from the whole sequence to its letters. Each magnifies by the same factor, at any width of the screen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter)]
#[serde(rename_all = "lowercase")]
pub enum Zoom {
    /// The whole sequence.
    #[default]
    Whole,
    /// A third of the way to the letters.
    Wide,
    /// Two thirds of the way.
    Close,
    /// One letter in each column.
    Letters,
}

impl Zoom {
    /// The offsets that `columns` show of a sequence of `letters`, with `centre` as near the middle as it can be.
    pub fn window(self, letters: usize, centre: usize, columns: usize) -> Range<usize> {
        let steps_left = (Self::Letters as usize - self as usize) as f64 / Self::Letters as usize as f64;
        let letters_a_column = libm::pow((letters as f64 / columns.max(1) as f64).max(1.0), steps_left);
        let shown = ((letters_a_column * columns as f64).round() as usize).min(letters);
        let start = centre.saturating_sub(shown / 2).min(letters - shown);
        start..start + shown
    }

    /// The next step towards the letters.
    pub fn closer(self) -> Self {
        match self {
            Self::Whole => Self::Wide,
            Self::Wide => Self::Close,
            Self::Close | Self::Letters => Self::Letters,
        }
    }

    /// The next step towards the whole sequence.
    pub fn wider(self) -> Self {
        match self {
            Self::Whole | Self::Wide => Self::Whole,
            Self::Close => Self::Wide,
            Self::Letters => Self::Close,
        }
    }
}
