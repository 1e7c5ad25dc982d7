//! Tables whose columns each have a name and a type in one place.

use std::borrow::Cow;
use std::io::Write;

use crate::Result;
use crate::formats::tsv::{self, Cells};

/// One value of a table. `None` is written as `NA`.
pub(super) enum Cell<'a> {
    Text(Cow<'a, str>),
    Count(Option<usize>),
    Integer(Option<i64>),
    /// Written with six decimals.
    Score(Option<f64>),
    /// Written with six significant digits.
    Probability(Option<f64>),
}

pub(super) fn text<'a>(text: impl Into<Cow<'a, str>>) -> Cell<'a> {
    Cell::Text(text.into())
}

pub(super) fn count<'a>(count: impl Into<Option<usize>>) -> Cell<'a> {
    Cell::Count(count.into())
}

pub(super) fn integer<'a>(integer: impl Into<Option<i64>>) -> Cell<'a> {
    Cell::Integer(integer.into())
}

pub(super) fn score<'a>(score: impl Into<Option<f64>>) -> Cell<'a> {
    Cell::Score(score.into())
}

pub(super) fn probability<'a>(probability: impl Into<Option<f64>>) -> Cell<'a> {
    Cell::Probability(probability.into())
}

type CellOf<R> = Box<dyn for<'r> Fn(&'r R) -> Cell<'r>>;

/// The columns of a table whose rows are `R`s.
pub(super) struct Table<R> {
    names: Vec<String>,
    cells: Vec<CellOf<R>>,
    line: Vec<u8>,
}

impl<R> Table<R> {
    pub fn new() -> Self {
        Self { names: Vec::new(), cells: Vec::new(), line: Vec::new() }
    }

    pub fn column(mut self, name: impl Into<String>, cell: impl for<'r> Fn(&'r R) -> Cell<'r> + 'static) -> Self {
        self.names.push(name.into());
        self.cells.push(Box::new(cell));
        self
    }

    /// Writes the header and `rows`.
    pub fn write(mut self, out: &mut dyn Write, rows: impl IntoIterator<Item = R>) -> Result<()> {
        self.write_header(out)?;
        for row in rows {
            self.write_row(out, &row)?;
        }
        Ok(())
    }

    pub fn write_header(&self, out: &mut dyn Write) -> Result<()> {
        Ok(out.write_all(&tsv::header(&self.names.join(" ")))?)
    }

    pub fn write_row(&mut self, out: &mut dyn Write, row: &R) -> Result<()> {
        self.line.clear();
        let mut cells = Cells::new(&mut self.line);
        for cell_of in &self.cells {
            cells = match cell_of(row) {
                Cell::Text(text) => cells.text(&text),
                Cell::Count(count) => cells.count(count),
                Cell::Integer(integer) => cells.integer(integer),
                Cell::Score(score) => cells.score(score),
                Cell::Probability(probability) => cells.probability(probability),
            };
        }
        cells.end();
        Ok(out.write_all(&self.line)?)
    }
}
