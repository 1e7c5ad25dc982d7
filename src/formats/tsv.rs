//! Tab-separated tables, a cell at a time.

use std::borrow::Cow;

use super::numbers::{push_integer, push_probability, push_score};
use crate::sequence::Locus;

/// Appends the cells of one row to a buffer. A missing number is `NA`.
pub struct Cells<'a> {
    out: &'a mut Vec<u8>,
    separator: u8,
}

impl<'a> Cells<'a> {
    /// Starts a row of tab-separated cells.
    #[inline]
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self::separated_by(b'\t', out)
    }

    /// Starts a row with another separator. The caller escapes its text, and adds it with [`Cells::verbatim`].
    #[inline]
    pub(crate) fn separated_by(separator: u8, out: &'a mut Vec<u8>) -> Self {
        Self { out, separator }
    }

    #[inline(always)]
    fn cell<T>(self, value: Option<T>, push: impl FnOnce(&mut Vec<u8>, T)) -> Self {
        match value {
            Some(value) => push(self.out, value),
            None => self.out.extend_from_slice(b"NA"),
        }
        self.out.push(self.separator);
        self
    }

    /// A name or other text, quoted if it starts with `"`. It must hold no tab or line end.
    #[inline]
    pub fn text(self, text: &str) -> Self {
        self.verbatim(&escaped(text))
    }

    /// Text that is escaped already, or that belongs to a format without quoting, such as BED.
    #[inline]
    pub(crate) fn verbatim(self, text: &str) -> Self {
        self.cell(Some(text.as_bytes()), Vec::extend_from_slice)
    }

    /// Where in the buffer the next cell starts.
    #[inline]
    pub(crate) fn position(&self) -> usize {
        self.out.len()
    }

    /// The cells at `earlier` in the buffer once more.
    #[inline]
    pub(crate) fn repeating(self, earlier: std::ops::Range<usize>) -> Self {
        self.cell(Some(earlier), Vec::extend_from_within)
    }

    /// A whole number.
    #[inline]
    pub fn count(self, count: impl Into<Option<usize>>) -> Self {
        self.cell(count.into(), |out, count| push_integer(out, count as u64))
    }

    /// A whole number that may be negative.
    #[inline]
    pub fn integer(self, integer: impl Into<Option<i64>>) -> Self {
        self.cell(integer.into(), |out, integer| out.extend_from_slice(itoa::Buffer::new().format(integer).as_bytes()))
    }

    /// Four cells: sequence, start, end and strand.
    #[inline]
    pub fn locus(self, locus: &Locus<'_>) -> Self {
        self.text(locus.sequence).count(locus.start).count(locus.end).verbatim(locus.strand.sign())
    }

    /// A number with six decimals.
    #[inline]
    pub fn score(self, score: impl Into<Option<f64>>) -> Self {
        self.cell(score.into(), push_score)
    }

    /// A number with six significant digits.
    #[inline]
    pub fn probability(self, probability: impl Into<Option<f64>>) -> Self {
        self.cell(probability.into(), push_probability)
    }

    /// Ends the row.
    #[inline]
    pub fn end(self) {
        self.out.pop();
        self.out.push(b'\n');
    }
}

/// A header line from names separated by spaces.
pub fn header(names: &str) -> Vec<u8> {
    format!("{}\n", names.replace(' ', "\t")).into_bytes()
}

/// `text` as a TSV cell. R, pandas and spreadsheets take a leading `"` to open a quoted cell, which would swallow
/// the rows that follow. Any other text is left as it is, for `cut` and `awk`.
#[inline]
pub(crate) fn escaped(text: &str) -> Cow<'_, str> {
    if text.starts_with('"') { quoted(text).into() } else { text.into() }
}

/// `text` in quotes, with its own quotes doubled.
#[cold]
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
