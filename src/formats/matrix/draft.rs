//! From rows of numbers to a motif: which way they run, what they mean, and whether they are sound.

use super::{Declared, Layout, Options};
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::motif::{Kind, MAX_WIDTH, Motif, Table, check_cells, check_width};
use crate::text::{brief, counted};
use crate::{Error, Result};

/// A matrix as a reader found it.
#[derive(Debug, Clone, Default)]
pub(super) struct Draft {
    pub id: String,
    pub name: String,
    pub line: usize,
    /// Each row's line and numbers.
    pub rows: Vec<(usize, Vec<f64>)>,
    pub layout: Option<Layout>,
    /// The letters, in the file's order. Empty if it names none.
    pub labels: Vec<u8>,
    pub declared: Declared,
    /// Whether the format is one for counts, though files in it sometimes hold probabilities or weights.
    pub usually_counts: bool,
    pub stated_width: Option<usize>,
    pub notes: Vec<String>,
}

/// One way to read an unlabelled table.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Reading {
    layout: Layout,
    /// Whether each row starts with its position.
    numbered: bool,
}

pub(super) fn finish_all(drafts: Vec<Draft>, options: Options) -> Result<Vec<Motif>> {
    if drafts.is_empty() {
        bail!("no matrix was found in it");
    }
    let certain = |draft: &Draft| match draft.readings(options).as_deref() {
        Ok([only]) => Some(only.layout),
        _ => None,
    };
    let mut layouts = drafts.iter().filter_map(certain);
    let usual = layouts.next().filter(|first| layouts.all(|other| other == *first));
    let finish = |draft: Draft| {
        let (line, id) = (draft.line, draft.id.clone());
        draft
            .finish(options, usual)
            .map_err(|error| if id.is_empty() { error } else { error.about(format!("motif {id}")) }.on_line(line))
    };
    drafts.into_iter().map(finish).collect()
}

/// The alphabet whose letters are exactly `labels`, in any order.
pub(super) fn alphabet_of(labels: &[u8]) -> Result<Alphabet> {
    let mut sorted = labels.to_ascii_uppercase();
    sorted.sort_unstable();
    let known =
        [Alphabet::Dna, Alphabet::Rna, Alphabet::Protein].into_iter().find(|alphabet| alphabet.letters() == sorted);
    let letters = crate::text::excerpt(&String::from_utf8_lossy(labels));
    known.ok_or_else(|| {
        Error::new(format!(
            "the letters {letters} are an unsupported alphabet; expected ACGT, ACGU or the 20 amino acids"
        ))
    })
}

fn is_numbering(mut numbers: impl Iterator<Item = f64>) -> bool {
    numbers.next().is_some_and(|first| {
        (first == 0.0 || first == 1.0) && numbers.zip(1..).all(|(number, step)| number == first + f64::from(step))
    })
}

impl Draft {
    pub fn push_row(&mut self, line: usize, numbers: Vec<f64>) -> Result<()> {
        if numbers.len() > MAX_WIDTH {
            check_width(numbers.len())?;
        }
        self.rows.push((line, numbers));
        // A huge table is refused at once. Rows with gaps between them may yet prove to be many matrices.
        if self.rows.iter().nth_back(5 * MAX_WIDTH).is_some_and(|earlier| earlier.0 + 5 * MAX_WIDTH == line) {
            return Err(Error::at(line, format!("the matrix is wider than the limit of {MAX_WIDTH}")));
        }
        Ok(())
    }

    fn finish(mut self, options: Options, usual: Option<Layout>) -> Result<Motif> {
        let reading = self.choose(&self.readings(options)?, usual)?;
        let mut table = self.table(reading);
        check_width(table.width())?;
        if let Some(stated) = self.stated_width.filter(|&stated| stated != table.width()) {
            bail!("the header says {stated} positions, but the matrix has {}", table.width());
        }
        let found = match self.labels[..] {
            [] => {
                self.declared.alphabet.unwrap_or(if table.letters() == 4 { Alphabet::Dna } else { Alphabet::Protein })
            }
            _ => alphabet_of(&self.labels)?,
        };
        let alphabet = options.alphabet.unwrap_or(found);
        if alphabet.size() != table.letters() {
            bail!("the matrix has {} letters, but {} has {}", table.letters(), alphabet.title(), alphabet.size());
        }
        if !self.labels.is_empty() {
            let given = table.clone();
            for (column, given) in table.columns_mut().zip(given.columns()) {
                self.labels
                    .iter()
                    .zip(given)
                    .for_each(|(&label, &value)| column[usize::from(found.code(label).unwrap_or(0))] = value);
            }
        }
        let line_of = |position: usize| self.rows[if reading.layout == Layout::Columns { position } else { 0 }].0;
        let kind = match options.kind.or(self.declared.kind) {
            Some(kind) => kind.of_table(),
            None => recognise_kind(&table, self.usually_counts)?,
        };
        for (position, column) in table.columns().enumerate() {
            check_column(column, kind)
                .map_err(|error| error.about(format!("position {}", position + 1)).on_line(line_of(position)))?;
        }
        let Self { id, name, notes, declared, .. } = self;
        Ok(Motif { id, name, notes, nsites: declared.nsites, ..Motif::new(alphabet, kind, table)? })
    }

    /// Every reading that the table's shape allows.
    fn readings(&self, options: Options) -> Result<Vec<Reading>> {
        let Some((_, first)) = self.rows.first() else { bail!("it has no matrix") };
        let (height, length) = (self.rows.len(), first.len());
        // The row to blame is the one that differs from most others, which may be the first.
        let common =
            if height > 2 && self.rows[1].1.len() == self.rows[2].1.len() { self.rows[1].1.len() } else { length };
        if let Some((line, row)) = self.rows.iter().find(|row| row.1.len() != common) {
            return Err(Error::at(
                *line,
                format!("this row has {}, but the others have {common}", counted(row.len(), "number")),
            ));
        }
        if let Some(layout) = self.layout.filter(|_| !self.labels.is_empty()) {
            return Ok(vec![Reading { layout, numbered: false }]);
        }
        let numbered = height > 1 && is_numbering(self.rows.iter().filter_map(|row| row.1.first().copied()));
        let shapes = [
            (Layout::Rows, false, height),
            (Layout::Columns, false, length),
            (Layout::Columns, true, if numbered { length - 1 } else { 0 }),
        ];
        let fits = |&(layout, _, letters): &(Layout, bool, usize)| {
            let size_fits = options
                .alphabet
                .or(self.declared.alphabet)
                .map_or(letters == 4 || letters == 20, |alphabet| letters == alphabet.size());
            size_fits && self.layout.or(options.layout).is_none_or(|wanted| wanted == layout)
        };
        let mut readings: Vec<_> =
            shapes.into_iter().filter(fits).map(|(layout, numbered, _)| Reading { layout, numbered }).collect();
        if length == 16 && height == 20 || length == 20 && height == 16 {
            readings.retain(|&reading| totals_agree(&self.table(reading)));
        }
        match readings[..] {
            [] if length == 16 || height == 16 && length != 4 => {
                bail!("16 numbers a position make a dinucleotide matrix, which is not supported")
            }
            [] => bail!(
                "{} of {} fit no alphabet: one side must be 4 (nucleotides) or 20 (protein), as --alphabet and --layout allow",
                counted(height, "row"),
                counted(length, "number")
            ),
            _ => Ok(readings),
        }
    }

    fn choose(&mut self, readings: &[Reading], usual: Option<Layout>) -> Result<Reading> {
        if let [only] = readings {
            return Ok(*only);
        }
        let only = |test: &dyn Fn(Reading) -> bool| {
            let mut passing = readings.iter().copied().filter(|&reading| test(reading));
            passing.next().filter(|_| passing.next().is_none())
        };
        let (reading, reason) = if let Some(reading) = only(&|reading| Some(reading.layout) == usual) {
            (reading, "like the file's other motifs")
        } else if let Some(reading) = only(&|reading| totals_agree(&self.table(reading))) {
            (reading, "because the totals agree that way")
        } else if let Some(reading) = only(&|reading| self.table(reading).letters() == 4) {
            (reading, "as nucleotides rather than protein")
        } else if readings.iter().all(|&reading| self.table(reading) == self.table(readings[0])) {
            return Ok(readings[0]);
        } else {
            bail!(
                "this unlabelled table could have its letters as rows or as columns; say which with --layout rows|columns"
            );
        };
        self.notes.push(format!("letters read as {}, {reason}", reading.layout));
        Ok(reading)
    }

    fn table(&self, reading: Reading) -> Table {
        let (height, length, skip) = (self.rows.len(), self.rows[0].1.len(), usize::from(reading.numbered));
        match reading.layout {
            Layout::Rows => Table::new(
                height,
                (0..length).flat_map(|position| self.rows.iter().map(move |row| row.1[position])).collect(),
            ),
            Layout::Columns => {
                Table::new(length - skip, self.rows.iter().flat_map(|row| &row.1[skip..]).copied().collect())
            }
        }
    }
}

/// The smallest and largest total among the columns that are not empty.
fn total_range(table: &Table) -> (f64, f64) {
    table
        .totals()
        .filter(|&total| total != 0.0)
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), total| (low.min(total), high.max(total)))
}

fn totals_agree(table: &Table) -> bool {
    let (low, high) = total_range(table);
    table.totals().all(|total| total > 0.0) && high <= low * 1.04
}

fn sums_to_one(column: &[f64]) -> bool {
    (column.iter().sum::<f64>() - 1.0).abs() <= if column.len() == 4 { 0.02 } else { 0.1 } + 1e-9
}

fn recognise_kind(table: &Table, usually_counts: bool) -> Result<Kind> {
    let (cells, (low, high)) = (table.cells(), total_range(table));
    let fractional = cells.iter().any(|cell| cell.fract() != 0.0);
    if cells.iter().any(|&cell| cell < 0.0) {
        Ok(Kind::Weights)
    } else if usually_counts && !fractional {
        Ok(Kind::Counts)
    } else if table.columns().filter(|column| sums_to_one(column)).count() * 2 > table.width()
        && cells.iter().any(|&cell| cell != 0.0 && cell != 1.0)
    {
        Ok(Kind::Probabilities)
    } else if !usually_counts && high > 2.0 * low && fractional {
        bail!(
            "the numbers are fractional and their totals run from {} to {}; say what they are with --kind counts|weights",
            brief(low, 3),
            brief(high, 3)
        )
    } else {
        Ok(Kind::Counts)
    }
}

fn check_column(column: &[f64], kind: Kind) -> Result<()> {
    if kind != Kind::Weights && column.iter().any(|&cell| cell < 0.0) {
        bail!("{kind} cannot be negative; for scores use --kind weights");
    }
    check_cells(column, kind)?;
    if kind == Kind::Probabilities && !sums_to_one(column) {
        bail!(
            "the probabilities sum to {}, not 1; if they are counts, use --kind counts",
            brief(column.iter().sum(), 4)
        );
    }
    Ok(())
}
