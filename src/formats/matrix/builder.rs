//! Collects the heading and rows of one matrix, for the readers of formats that lay them out in the usual ways.

use super::Layout;
use super::draft::{self, Draft, Row};
use super::lines::{ColumnNumbers, LetterColumns, Line, TextLine, classify, follows, text_among_rows};
use crate::Result;
use crate::error::{Error, bail};
use crate::formats::cells::{self, Commas};
use crate::text::{counted, excerpt};

/// The matrix of one record, as far as it has been read.
#[derive(Debug)]
pub(super) struct MatrixBuilder {
    pub draft: Draft,
    commas: Commas,
    letter_columns: Option<LetterColumns>,
    /// The line that numbers the columns. In a wrapped matrix, it is that of the latest part.
    column_numbers: Option<ColumnNumbers>,
    /// In a later part of a wrapped matrix, the row that the next line continues.
    continued_row: Option<usize>,
    last_position: Option<f64>,
    /// Whether a row has ended in a consensus letter that has no heading, as TRANSFAC's do.
    has_consensus: bool,
    /// Text that followed the rows. It is an error if more rows follow it.
    text_after_rows: Option<Error>,
}

impl MatrixBuilder {
    pub fn new(draft: Draft, commas: Commas) -> Self {
        Self {
            draft,
            commas,
            letter_columns: None,
            column_numbers: None,
            continued_row: None,
            last_position: None,
            has_consensus: false,
            text_after_rows: None,
        }
    }

    /// Adds the record to `drafts`, unless it has neither an ID nor a matrix, like the title of a file.
    pub fn finish(self, drafts: &mut Vec<Draft>) -> Result<()> {
        if self.draft.id.is_empty() && !self.draft.has_matrix() {
            return Ok(());
        }
        draft::push(drafts, self.draft)
    }

    /// Finishes this record and goes on with `next`.
    pub fn start_next(&mut self, next: Draft, drafts: &mut Vec<Draft>) -> Result<()> {
        std::mem::replace(self, Self::new(next, self.commas)).finish(drafts)
    }

    pub fn has_letter_columns(&self) -> bool {
        self.letter_columns.is_some()
    }

    /// Whether `line` is right under a row.
    pub fn touches(&self, line: usize) -> bool {
        self.draft.has_matrix() && self.draft.last_line + 1 == line
    }

    /// Takes any line from the body of a record that holds one matrix. What is wrong goes into the draft.
    pub fn add_line(&mut self, line: &TextLine<'_>) {
        let step = classify(line, self.commas).and_then(|class| self.add_classified(line, class));
        self.draft.record(line.number, step);
    }

    fn add_classified(&mut self, line: &TextLine<'_>, class: Line<'_>) -> Result<()> {
        match class {
            Line::Blank | Line::Comment(_) | Line::End | Line::Summary => {}
            Line::Letters(_) if self.draft.has_matrix() => bail!("a second matrix follows in the same record"),
            Line::Letters(columns) => self.set_letter_columns(columns),
            Line::ColumnNumbers(numbers) => self.set_column_numbers(numbers),
            Line::Labelled(letter, numbers) => self.add_labelled(line.number, letter, numbers)?,
            Line::Row(cells) if self.is_position_heading(&cells) => {}
            Line::Row(cells) => self.add_row(line.number, &cells)?,
            Line::Text(_) if self.draft.has_matrix() => {
                self.check_not_a_spoilt_row(line)?;
                self.text_after_rows.get_or_insert_with(|| text_among_rows(line));
            }
            Line::Text(_) => {}
        }
        Ok(())
    }

    /// A line such as `PO 1 2 3`, above a row for each letter.
    fn is_position_heading(&self, cells: &[&str]) -> bool {
        !self.draft.has_matrix() && ["PO", "P0"].contains(&cells[0])
    }

    /// Text right under the rows that starts with a number is a row, however few of its other cells are numbers.
    pub fn check_not_a_spoilt_row(&self, line: &TextLine<'_>) -> Result<()> {
        if self.touches(line.number) && line.text.starts_with(|c: char| c.is_ascii_digit()) {
            let cells = cells::split(line.text);
            if cells.len() > 1 {
                self.commas.numbers(&cells)?;
            }
        }
        Ok(())
    }

    pub fn set_letter_columns(&mut self, columns: LetterColumns) {
        self.draft.labels = columns.labels.clone();
        self.draft.layout = Some(Layout::Columns);
        self.letter_columns = Some(columns);
    }

    /// For formats whose columns are A, C, G and T, perhaps between a position and a consensus, without a heading.
    pub fn assume_nucleotide_columns(&mut self) {
        self.set_letter_columns(LetterColumns { labels: b"ACGT".to_vec(), is_numbered: false, extra_columns: 0 });
    }

    pub fn has_column_numbers(&self) -> bool {
        self.column_numbers.is_some()
    }

    /// Whether `numbers` head the next part of this matrix.
    pub fn is_continued_by(&self, numbers: ColumnNumbers) -> bool {
        self.draft.has_matrix() && self.column_numbers.is_some_and(|earlier| earlier.is_continued_by(numbers))
    }

    pub fn set_column_numbers(&mut self, numbers: ColumnNumbers) {
        if self.is_continued_by(numbers) {
            self.continued_row = Some(0);
            self.last_position = None;
        }
        self.column_numbers = Some(numbers);
    }

    /// Whether a row for `letter` would be its second, and so start another matrix.
    pub fn has_row_for(&self, letter: u8) -> bool {
        let is_continuing = self.continued_row.is_some_and(|row| row < self.draft.rows.len());
        self.draft.layout == Some(Layout::Rows) && !is_continuing && self.draft.labels.contains(&letter)
    }

    /// Takes the row of one letter.
    pub fn add_labelled(&mut self, line: usize, letter: u8, numbers: Vec<f64>) -> Result<()> {
        if let Some(row) = self.continued_row {
            if self.draft.labels.get(row) != Some(&letter) {
                bail!("this part of the matrix has other letters than the part above it");
            }
            return self.continue_row(line, row, numbers);
        }

        let draft = &mut self.draft;
        let is_position_heading = |row: &Row| row.numbers.is_sorted_by(|&last, &here| follows(last, here));
        if draft.labels.is_empty() && matches!(&draft.rows[..], [only] if is_position_heading(only)) {
            draft.rows.clear();
        }
        if draft.layout != Some(Layout::Rows) && !(draft.rows.is_empty() && draft.labels.is_empty()) {
            bail!("this row has a letter in front, but the rows before it have none");
        }
        draft.layout = Some(Layout::Rows);
        draft.labels.push(letter);
        draft.push_row(line, numbers)
    }

    /// Takes a row that has no letter in front.
    pub fn add_row(&mut self, line: usize, cells: &[&str]) -> Result<()> {
        if let Some(error) = self.text_after_rows.take() {
            return Err(error);
        }
        if self.draft.layout == Some(Layout::Rows) {
            self.commas.numbers(cells)?;
            bail!("this row has no letter in front, but the rows before it have");
        }
        if !self.has_letter_columns() && !self.draft.has_matrix() && self.has_position_and_consensus(cells) {
            self.assume_nucleotide_columns();
        }

        let values =
            if self.has_letter_columns() { self.values_under_letters(cells)? } else { self.without_row_name(cells)? };
        let numbers = self.commas.numbers(values)?;
        match self.continued_row {
            Some(row) => self.continue_row(line, row, numbers),
            None => self.draft.push_row(line, numbers),
        }
    }

    fn has_position_and_consensus(&self, cells: &[&str]) -> bool {
        let [position, _, _, _, _, consensus] = cells else { return false };
        matches!(self.commas.number(position), Some(0.0 | 1.0)) && is_one_letter(consensus)
    }

    /// R and pandas put a row number in front that has no column name above it.
    fn without_row_name<'c, 'a>(&mut self, cells: &'c [&'a str]) -> Result<&'c [&'a str]> {
        match self.column_numbers {
            Some(numbers) if cells.len() == numbers.count + 1 => {
                self.advance_position(cells[0])?;
                Ok(&cells[1..])
            }
            _ => Ok(cells),
        }
    }

    /// The cells between a row's position and its consensus or other extra columns.
    fn values_under_letters<'c, 'a>(&mut self, cells: &'c [&'a str]) -> Result<&'c [&'a str]> {
        let Some(columns) = &self.letter_columns else { return Ok(cells) };
        let letters = columns.labels.len();

        // Once the consensus column is known, any sign may stand in it: PRODORIC has digits and dashes there.
        let is_consensus =
            |cell: &&str| is_one_letter(cell) || cell.len() == 1 && self.has_consensus && cells.len() == letters + 2;
        let ends_in_consensus =
            columns.extra_columns == 0 && cells.len() > letters && cells.last().is_some_and(is_consensus);
        self.has_consensus |= ends_in_consensus;
        let cells = &cells[..cells.len().saturating_sub(columns.extra_columns + usize::from(ends_in_consensus))];

        let has_position = !cells.is_empty() && (columns.is_numbered || cells.len() == letters + 1);
        let values = &cells[usize::from(has_position)..];
        let differs_from_others = !self.draft.rows.is_empty() && has_position != self.last_position.is_some();
        if values.len() != letters || differs_from_others {
            self.commas.numbers(values)?;
            bail!(
                "this row has {}, which does not fit the {} above it",
                counted(cells.len(), "cell"),
                counted(letters, "letter")
            );
        }

        if has_position {
            self.advance_position(cells[0])?;
        }
        Ok(values)
    }

    /// Checks that no row is missing or repeated. `cell` is like `7`, `07`, `7.` or `pos_7`.
    fn advance_position(&mut self, cell: &str) -> Result<()> {
        let digits = cell.trim_start_matches(|c: char| c.is_alphabetic() || c == '_').trim_end_matches([':', '.']);
        let Some(here) = self.commas.number(digits) else { bail!("`{}` is not a position", excerpt(cell)) };
        if let Some(last) = self.last_position.filter(|&last| !follows(last, here)) {
            bail!("position {here} follows position {last}");
        }
        self.last_position = Some(here);
        Ok(())
    }

    fn continue_row(&mut self, line: usize, row: usize, numbers: Vec<f64>) -> Result<()> {
        let Some(earlier) = self.draft.rows.get_mut(row) else {
            bail!("this part of the matrix has more rows than the part above it");
        };
        earlier.numbers.extend(numbers);
        self.draft.last_line = line;
        self.continued_row = Some(row + 1);
        Ok(())
    }
}

fn is_one_letter(cell: &str) -> bool {
    matches!(cell.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}
