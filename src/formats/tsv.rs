//! Tab-separated tables, a cell at a time.

use super::numbers::{push_integer, push_probability, push_score};
use crate::sequence::Locus;

/// Appends cells to a buffer. A missing number is `NA`.
pub struct Cells<'a> {
    out: &'a mut Vec<u8>,
    separator: u8,
}

impl<'a> Cells<'a> {
    #[inline]
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self::separated_by(b'\t', out)
    }

    #[inline]
    pub fn separated_by(separator: u8, out: &'a mut Vec<u8>) -> Self {
        Self { out, separator }
    }

    #[inline]
    fn cell<T>(self, value: Option<T>, push: impl FnOnce(&mut Vec<u8>, T)) -> Self {
        match value {
            Some(value) => push(self.out, value),
            None => self.out.extend_from_slice(b"NA"),
        }
        self.out.push(self.separator);
        self
    }

    /// Names hold no tabs or line ends: the readers see to that.
    #[inline]
    pub fn text(self, text: &str) -> Self {
        self.cell(Some(text.as_bytes()), Vec::extend_from_slice)
    }

    #[inline]
    pub fn count(self, count: impl Into<Option<usize>>) -> Self {
        self.cell(count.into(), |out, count| push_integer(out, count as u64))
    }

    /// Four cells: sequence, start, end and strand.
    #[inline]
    pub fn locus(self, locus: &Locus<'_>) -> Self {
        self.text(locus.sequence).count(locus.start).count(locus.end).text(locus.strand.sign())
    }

    #[inline]
    pub fn score(self, score: impl Into<Option<f64>>) -> Self {
        self.cell(score.into(), push_score)
    }

    #[inline]
    pub fn probability(self, probability: impl Into<Option<f64>>) -> Self {
        self.cell(probability.into(), push_probability)
    }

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
