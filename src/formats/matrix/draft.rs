//! A matrix as a reader found it, and the steps from there to a motif.

use super::declared::Declared;
use super::kind::{self, Expected};
use super::records::{Fault, Skipped};
use super::{Layout, MAX_MOTIFS, Options, orientation};
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::motif::{Kind, MAX_WIDTH, Motif, Table, check_width};
use crate::text::{brief, counted, excerpt, grouped};
use crate::{Error, Result};

/// This many rows without a gap are refused at once. Rows with gaps between them may yet be many matrices.
const MOST_UNBROKEN_ROWS: usize = 5 * MAX_WIDTH;

/// One line of numbers.
#[derive(Debug, Clone)]
pub(super) struct Row {
    /// Counted from 1, or 0 in a format without lines.
    pub line: usize,
    pub numbers: Vec<f64>,
}

impl Row {
    pub fn total(&self) -> f64 {
        self.numbers.iter().sum()
    }
}

/// One record's rows, and what the file says about them.
#[derive(Debug, Clone, Default)]
pub(super) struct Draft {
    pub id: String,
    pub name: String,
    /// Where the record starts, or 0 if that is not known.
    pub line: usize,
    /// The line of the last row.
    pub last_line: usize,
    pub rows: Vec<Row>,
    pub layout: Option<Layout>,
    /// The letters, in the file's order. Empty if it names none.
    pub labels: Vec<u8>,
    pub expected: Expected,
    pub declared: Declared,
    /// The width and the number of sites that the format's own fields give.
    pub stated_width: Option<usize>,
    pub stated_sites: Option<f64>,
    /// Whether the number of sites may be there only because the format has a field for it.
    pub sites_may_be_placeholder: bool,
    pub notes: Vec<String>,
    /// The first thing that the reader found wrong.
    pub damage: Option<Error>,
}

/// A draft's numbers, by position and in the order of its alphabet.
struct Shaped {
    table: Table,
    alphabet: Alphabet,
    layout: Layout,
}

/// Adds `draft` to `drafts`, within the limit for one file.
pub(super) fn push(drafts: &mut Vec<Draft>, draft: Draft) -> Result<()> {
    if drafts.len() == MAX_MOTIFS {
        let error = Error::new(format!("more motifs than the limit of {}", grouped(MAX_MOTIFS)));
        return Err(error.with_line(known_line(draft.line)));
    }
    drafts.push(draft);
    Ok(())
}

/// Turns the drafts of one file into motifs. Where a draft alone is in doubt, its neighbours decide.
pub(super) fn finish_all(mut drafts: Vec<Draft>, options: Options) -> Vec<Result<Motif, Skipped>> {
    let usual_layout = orientation::usual_layout(&drafts, options);
    let shapes: Vec<Result<Shaped, Fault>> =
        drafts.iter_mut().map(|draft| draft.shape(options, usual_layout)).collect();

    let mut kinds = Vec::with_capacity(drafts.len());
    for (draft, shaped) in drafts.iter().zip(&shapes) {
        let stated = options.kind.or(draft.declared.kind).map(Kind::of_table);
        kinds.push(stated.or_else(|| kind::recognise(&shaped.as_ref().ok()?.table, draft.expected)));
    }
    let usual_kind = kind::usual(&kinds);

    let mut outcomes = Vec::with_capacity(drafts.len());
    for ((mut draft, shaped), kind) in drafts.into_iter().zip(shapes).zip(kinds) {
        let motif = shaped.and_then(|shaped| draft.finish(shaped, kind, usual_kind));
        outcomes.push(motif.map_err(|fault| Skipped::new(&draft.id, &draft.name, known_line(draft.line), fault)));
    }
    outcomes
}

/// The alphabet whose letters are exactly `labels`, in any order.
pub(super) fn alphabet_of(labels: &[u8]) -> Result<Alphabet> {
    let mut sorted = labels.to_ascii_uppercase();
    sorted.sort_unstable();
    for alphabet in [Alphabet::Dna, Alphabet::Rna, Alphabet::Protein] {
        if alphabet.letters() == sorted {
            return Ok(alphabet);
        }
    }
    let letters = excerpt(&String::from_utf8_lossy(labels));
    bail!("the letters {letters} are an unsupported alphabet; expected ACGT, ACGU or the 20 amino acids")
}

pub(super) fn known_line(line: usize) -> Option<usize> {
    (line > 0).then_some(line)
}

impl Draft {
    /// A record that starts on `line`.
    pub fn named(line: usize, id: &str, name: &str) -> Self {
        Self { id: id.to_owned(), name: name.to_owned(), line, last_line: line, ..Self::default() }
    }

    /// Whether the reader has met the matrix, sound or not.
    pub fn has_matrix(&self) -> bool {
        !self.rows.is_empty() || self.damage.is_some()
    }

    /// Keeps the error of a step on `line`, if it is the record's first. The reader then goes on to the next record.
    pub fn record(&mut self, line: usize, step: Result<()>) {
        if let Err(error) = step {
            self.last_line = line;
            self.damage.get_or_insert(error.on_line(line));
        }
    }

    pub fn push_row(&mut self, line: usize, numbers: Vec<f64>) -> Result<()> {
        self.last_line = line;
        if self.damage.is_some() {
            return Ok(());
        }
        if numbers.len() > MAX_WIDTH {
            check_width(numbers.len())?;
        }
        if self.line == 0 {
            self.line = line;
        }
        self.rows.push(Row { line, numbers });

        let far_above = self.rows.iter().nth_back(MOST_UNBROKEN_ROWS);
        if far_above.is_some_and(|row| row.line + MOST_UNBROKEN_ROWS == line) {
            bail!("the matrix is wider than the limit of {MAX_WIDTH}");
        }
        Ok(())
    }

    fn shape(&mut self, options: Options, usual_layout: Option<Layout>) -> Result<Shaped, Fault> {
        if let Some(error) = self.damage.take() {
            return Err(Fault::Damaged(error));
        }
        if self.rows.is_empty() {
            return Err(Fault::Empty);
        }

        let reading = orientation::choose(self, options, usual_layout)?;
        let table = reading.table(&self.rows);
        let alphabet = self.check_shape(&table, options)?;
        Ok(Shaped { table: self.in_alphabetical_order(table, alphabet), alphabet, layout: reading.layout })
    }

    /// The alphabet, if the table has a fitting number of letters and positions.
    fn check_shape(&self, table: &Table, options: Options) -> Result<Alphabet> {
        check_width(table.width())?;
        if let Some(stated) = self.stated_width.filter(|&stated| stated != table.width()) {
            bail!("the header says {}, but the matrix has {}", counted(stated, "position"), table.width());
        }

        let found = if self.labels.is_empty() {
            self.declared.alphabet.unwrap_or(if table.letters() == 4 { Alphabet::Dna } else { Alphabet::Protein })
        } else {
            alphabet_of(&self.labels)?
        };
        let alphabet = options.alphabet.unwrap_or(found);
        if alphabet.size() != table.letters() || found.size() != table.letters() {
            bail!("the matrix has {} letters, but {} has {}", table.letters(), alphabet.title(), alphabet.size());
        }
        Ok(alphabet)
    }

    fn in_alphabetical_order(&self, table: Table, alphabet: Alphabet) -> Table {
        if self.labels.is_empty() || self.labels == alphabet.letters() {
            return table;
        }
        let mut ordered = table.clone();
        for (column, given) in ordered.columns_mut().zip(table.columns()) {
            for (&label, &value) in self.labels.iter().zip(given) {
                column[usize::from(alphabet.code(label).unwrap_or(0))] = value;
            }
        }
        ordered
    }

    /// `recognised` is the kind that was stated or that the numbers show, and `usual` that of the file's other motifs.
    fn finish(&mut self, shaped: Shaped, recognised: Option<Kind>, usual: Option<Kind>) -> Result<Motif, Fault> {
        let Shaped { mut table, alphabet, layout } = shaped;
        let kind = match recognised {
            Some(kind) => kind,
            None => kind::settle_doubt(&table, self.expected, usual, &mut self.notes)?,
        };
        if self.expected == Expected::Probabilities && kind != Kind::Probabilities {
            self.notes.push(format!("its numbers are headed as probabilities, but were read as {kind}"));
        }
        if kind == Kind::Probabilities && kind::convert_percentages(&mut table) {
            self.notes.push("positions that sum to 100 were read as percentages".to_owned());
        }

        for (position, column) in table.columns().enumerate() {
            let row = if layout == Layout::Columns { position } else { 0 };
            let locate = |error: Error| {
                error.about(format!("position {}", position + 1)).with_line(known_line(self.rows[row].line))
            };
            kind::check_column(column, kind, locate)?;
        }

        let nsites = self.declared.nsites.or_else(|| self.credible_sites(&table, kind));
        let motif = Motif::new(alphabet, kind, table)?;
        Ok(Motif {
            id: std::mem::take(&mut self.id),
            name: std::mem::take(&mut self.name),
            notes: std::mem::take(&mut self.notes),
            nsites,
            ..motif
        })
    }

    /// TF-MoDISco and others write `nsites= 1` above the frequencies of many sites.
    fn credible_sites(&mut self, table: &Table, kind: Kind) -> Option<f64> {
        let sites = self.stated_sites?;
        if !self.sites_may_be_placeholder || sites >= 1.5 || !kind::has_fractions(table) {
            return Some(sites);
        }
        if kind == Kind::Probabilities {
            self.notes
                .push(format!("its nsites of {} was not used, as one site cannot give fractions", brief(sites, 3)));
        }
        None
    }
}
