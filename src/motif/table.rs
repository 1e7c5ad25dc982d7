//! A number for each letter at each position.

use std::ops::{Index, IndexMut};

/// Indexed by position, it gives that column's values in the alphabet's order.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    letters: usize,
    cells: Vec<f64>,
}

impl Table {
    /// `cells` holds the first column, then the second, and so on.
    pub fn new(letters: usize, cells: Vec<f64>) -> Self {
        assert!(letters > 0 && cells.len().is_multiple_of(letters), "cells must fill whole columns");
        Self { letters, cells }
    }

    pub fn zeros(letters: usize, width: usize) -> Self {
        Self::new(letters, vec![0.0; letters * width])
    }

    pub fn letters(&self) -> usize {
        self.letters
    }

    pub fn width(&self) -> usize {
        self.cells.len() / self.letters
    }

    pub fn cells(&self) -> &[f64] {
        &self.cells
    }

    pub fn columns(&self) -> std::slice::ChunksExact<'_, f64> {
        self.cells.chunks_exact(self.letters)
    }

    pub fn columns_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.cells.chunks_exact_mut(self.letters)
    }

    pub fn totals(&self) -> impl Iterator<Item = f64> + Clone {
        self.columns().map(|column| column.iter().sum())
    }

    /// Applies `change(letter, value)` to every cell.
    pub fn map(&self, change: impl Fn(usize, f64) -> f64) -> Self {
        let mut changed = self.clone();
        for column in changed.columns_mut() {
            column.iter_mut().enumerate().for_each(|(letter, value)| *value = change(letter, *value));
        }
        changed
    }

    /// Each column scaled to sum to 1; empty columns stay empty.
    pub fn normalised(&self) -> Self {
        let mut scaled = self.clone();
        for (column, total) in scaled.columns_mut().zip(self.totals()).filter(|(_, total)| *total > 0.0) {
            column.iter_mut().for_each(|value| *value /= total);
        }
        scaled
    }

    /// For nucleotides: A, C, G, T backwards is T, G, C, A, so one reversal does both halves.
    pub fn reverse_complement(&self) -> Self {
        Self::new(self.letters, self.cells.iter().rev().copied().collect())
    }

    /// The word's cells, added in motif order so that every caller gets the same bits.
    #[inline]
    pub fn sum(&self, word: &[u8]) -> f64 {
        let cells =
            word.iter().enumerate().map(|(column, &code)| self.cells[column * self.letters + usize::from(code)]);
        cells.fold(0.0, |sum, cell| sum + cell)
    }
}

impl Index<usize> for Table {
    type Output = [f64];

    #[inline]
    fn index(&self, column: usize) -> &[f64] {
        &self.cells[column * self.letters..][..self.letters]
    }
}

impl IndexMut<usize> for Table {
    fn index_mut(&mut self, column: usize) -> &mut [f64] {
        &mut self.cells[column * self.letters..][..self.letters]
    }
}

/// The first letter with the column's highest value.
pub(super) fn top(column: &[f64]) -> usize {
    (0..column.len()).find(|&letter| is_top(column, letter)).unwrap_or(0)
}

/// Shared ambiguity counts leave ties that differ in their last bits.
pub(super) fn is_top(column: &[f64], letter: usize) -> bool {
    let highest = column.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    column[letter] >= highest - highest.abs() * 1e-12
}
