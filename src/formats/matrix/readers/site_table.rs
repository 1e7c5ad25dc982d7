//! Sites in one column of a table, beside their names, their counts or other columns.
//!
//! ```text
//! sequence  count        lexA  CTGTATATACTCACAG
//! GATTAC    30           recA  CTGTATGAGCATACAG
//! ```

use std::collections::BTreeMap;

use super::words::{self, Site};
use crate::alphabet::Alphabet;
use crate::formats::cells::{self, Commas};
use crate::formats::matrix::Options;
use crate::formats::matrix::lines::{self, TextLine};
use crate::formats::matrix::orientation::is_numbering;
use crate::motif::{Kind, Motif, Table};
use crate::text::{counted, excerpt};
use crate::{Error, Result};

const SITE_HEADINGS: [&str; 10] =
    ["sequence", "sequences", "seq", "site", "sites", "match", "kmer", "k-mer", "word", "peptide"];
const COUNT_HEADINGS: [&str; 8] = ["count", "counts", "n", "freq", "frequency", "reads", "occurrences", "copies"];
/// A title and the column names take at most this many lines.
const MOST_HEADING_LINES: usize = 4;

/// Whether `lines` are such a table, rather than a plain list of sites or numbered lines of one sequence.
pub fn recognises(lines: &[TextLine<'_>]) -> bool {
    SiteTable::of(lines).is_some()
}

struct Row<'a> {
    line: usize,
    cells: Vec<&'a str>,
}

impl<'a> Row<'a> {
    /// Between tabs, a name may have spaces and a cell may be empty.
    fn of(line: &TextLine<'a>) -> Self {
        let cells = if line.text.contains('\t') {
            line.text.split('\t').map(cells::trimmed).collect()
        } else {
            cells::split(line.text)
        };
        Self { line: line.number, cells }
    }

    fn names_sites(&self) -> bool {
        self.cells.iter().any(|cell| is_one_of(&SITE_HEADINGS, cell))
            && !self.cells.iter().any(|cell| is_nucleotides(cell))
    }

    fn is_heading(&self) -> bool {
        self.names_sites() || !self.cells.iter().any(|cell| could_be_site(cell))
    }
}

pub(in crate::formats::matrix) struct SiteTable<'a> {
    /// The column names, or nothing.
    headings: Vec<&'a str>,
    rows: Vec<Row<'a>>,
    /// The first row that has another number of cells than most.
    odd_row: Option<Row<'a>>,
    site_column: usize,
}

impl<'a> SiteTable<'a> {
    pub fn of(lines: &[TextLine<'a>]) -> Option<Self> {
        if lines.iter().any(|line| line.header().is_some()) {
            return None;
        }
        let data: Vec<&TextLine<'_>> = lines::data(lines).filter(|line| !line.text.starts_with("```")).collect();
        let column_count = Row::of(data.get(data.len() * 2 / 3)?).cells.len();
        if column_count < 2 {
            return None;
        }

        let mut rows: Vec<Row<'_>> = data.into_iter().map(Row::of).collect();
        let headings = take_headings(&mut rows, column_count);
        rows.pop_if(|last| last.cells.first().is_some_and(|cell| cell.eq_ignore_ascii_case("total")));
        if rows.len() + usize::from(!headings.is_empty()) < 2 || are_all_sites(&rows) {
            return None;
        }

        let (rows, odd_rows): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.cells.len() == column_count);
        if odd_rows.len() >= rows.len() {
            return None;
        }
        let mut table = Self { headings, rows, odd_row: odd_rows.into_iter().next(), site_column: 0 };
        table.site_column = table.find_site_column()?;
        (!table.is_numbered_sequence() && !table.is_matrix_of_words()).then_some(table)
    }

    fn column_count(&self) -> usize {
        self.rows[0].cells.len()
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.rows.iter().map(move |row| row.cells[column])
    }

    fn numbers_in(&self, column: usize) -> Option<Vec<f64>> {
        self.column(column).map(|cell| Commas::Thousands.number(cell)).collect()
    }

    fn numeric_columns(&self) -> impl Iterator<Item = Vec<f64>> {
        (0..self.column_count()).filter_map(|column| self.numbers_in(column))
    }

    /// The numbers beside the lines of one sequence are the place of each line's first letter, or of its last.
    fn is_numbered_sequence(&self) -> bool {
        let line_length = self.rows[0].cells[self.site_column].len() as f64;
        let are_places = |numbers: Vec<f64>| match numbers[..] {
            [first, _] if first == line_length => true,
            [first, second, ..] => first <= line_length && second - first == line_length,
            _ => false,
        };
        self.headings.is_empty() && self.numeric_columns().any(are_places)
    }

    /// A Markov model has a word and then a number for each letter.
    fn is_matrix_of_words(&self) -> bool {
        self.numeric_columns().count() >= 4 && !self.headings.iter().any(|heading| is_one_of(&SITE_HEADINGS, heading))
    }

    fn is_mostly(&self, column: usize, test: fn(&str) -> bool) -> bool {
        self.column(column).filter(|cell| test(cell)).count() * 2 > self.rows.len()
    }

    /// The column that is headed as sites, or else the only one of nucleotides, or else the only one of peptides.
    fn find_site_column(&self) -> Option<usize> {
        let mut columns: Vec<usize> = (0..self.column_count()).collect();
        columns.retain(|&column| self.is_mostly(column, could_be_site));

        let is_named = |column: usize| self.headings.get(column).is_some_and(|name| is_one_of(&SITE_HEADINGS, name));
        if columns.iter().any(|&column| is_named(column)) {
            columns.retain(|&column| is_named(column));
        } else if columns.iter().any(|&column| self.is_mostly(column, is_nucleotides)) {
            columns.retain(|&column| self.is_mostly(column, is_nucleotides));
        } else {
            // Gene symbols look like peptides, but seldom have one length.
            columns.retain(|&column| self.column(column).all(|cell| cell.len() == self.rows[0].cells[column].len()));
        }

        match columns[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The column that its heading calls counts or, without headings, a lone column of whole numbers.
    fn count_column(&self) -> Option<usize> {
        if !self.headings.is_empty() {
            return self.headings.iter().position(|heading| is_one_of(&COUNT_HEADINGS, heading));
        }
        if self.column_count() != 2 {
            return None;
        }

        let column = 1 - self.site_column;
        let numbers = self.numbers_in(column)?;
        let are_whole = numbers.iter().all(|number| *number >= 0.0 && number.fract() == 0.0);
        (are_whole && !is_numbering(numbers.into_iter())).then_some(column)
    }

    /// The cells of a further row, for a site that counts once. `name` goes in the first column that is free.
    #[cfg(feature = "app")]
    pub fn new_row<'s>(&self, name: &'s str, site: &'s str) -> Vec<&'s str> {
        let mut name = Some(name);
        let count_column = self.count_column();
        let cell = |column| match column {
            _ if column == self.site_column => site,
            _ if Some(column) == count_column => "1",
            _ => name.take().unwrap_or("NA"),
        };
        (0..self.column_count()).map(cell).collect()
    }

    /// The site of each row, whatever their lengths.
    pub fn sites(&self) -> Result<Vec<Site>> {
        if let Some(odd) = &self.odd_row {
            let cells = counted(odd.cells.len(), "cell");
            return Err(Error::at(
                odd.line,
                format!("this row has {cells}, but the others have {}", self.column_count()),
            ));
        }

        let site_of = |row: &Row<'_>| Site { line: row.line, letters: row.cells[self.site_column].to_owned() };
        Ok(self.rows.iter().map(site_of).collect())
    }

    pub fn motif(&self, options: Options) -> Result<Motif> {
        let mut motif = words::tally_marked(self.sites()?, options)?;

        let were = if self.rows.len() == 1 { "was" } else { "were" };
        let mut note =
            format!("{} {were} taken from column {}", counted(self.rows.len(), "site"), self.site_column + 1);
        match self.count_column() {
            Some(column) => {
                note += &format!(" and their counts from column {}", column + 1);
                let table = self.weighted_tally(&motif, column)?;
                motif = Motif { kind: Kind::Counts, table, words: Vec::new(), undecided: false, ..motif };
            }
            None => note += ", and each counts once",
        }
        motif.notes.push(note);
        Ok(motif)
    }

    /// The table of `motif`'s sites, each taken as often as `column` says.
    fn weighted_tally(&self, motif: &Motif, column: usize) -> Result<Table> {
        // Sites with one count are tallied together. The bits of numbers that are not negative sort as they do.
        let mut sites_by_count: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
        for (row, site) in self.rows.iter().zip(&motif.words) {
            let cell = row.cells[column];
            let Some(count) = Commas::Thousands.number(cell).filter(|count| (0.0..=1e12).contains(count)) else {
                return Err(Error::at(row.line, format!("`{}` is not a count", excerpt(cell))));
            };
            sites_by_count.entry(count.abs().to_bits()).or_default().push(site);
        }

        let mut total = Table::zeros(motif.alphabet.size(), motif.width());
        for (count, sites) in sites_by_count {
            let once = Motif::from_sites(motif.alphabet, &sites)?.table;
            for (sum, cell) in total.columns_mut().flatten().zip(once.cells()) {
                *sum += cell * f64::from_bits(count);
            }
        }
        Ok(total)
    }
}

/// Removes any title and the line of column names. Returns the names, or nothing if they do not fit the columns.
fn take_headings<'a>(rows: &mut Vec<Row<'a>>, column_count: usize) -> Vec<&'a str> {
    // R and pandas give the column of row names no name.
    let fits = |row: &Row<'_>| row.cells.len() == column_count || row.cells.len() + 1 == column_count;
    let is_all_words = |row: &Row<'_>| row.cells.iter().all(|cell| Commas::Thousands.number(cell).is_none());

    let above_sites = rows.iter().take(MOST_HEADING_LINES).take_while(|row| row.is_heading()).count();
    let named_line = rows[..above_sites].iter().rposition(|row| row.names_sites() && fits(row) && is_all_words(row));
    let heading_lines = named_line.map_or(above_sites, |index| index + 1);

    let last = rows.drain(..heading_lines).next_back();
    let Some(Row { cells: mut names, .. }) = last.filter(|row| fits(row) && is_all_words(row)) else {
        return Vec::new();
    };
    if names.len() < column_count {
        names.insert(0, "");
    }
    names
}

/// Whether `rows` are a list with several sites on each line.
fn are_all_sites(rows: &[Row<'_>]) -> bool {
    let cells = rows.iter().flat_map(|row| &row.cells).filter(|cell| !cell.is_empty());
    let length = cells.clone().next().map(|first| first.len());
    let is_iupac = |cell: &str| cell.bytes().all(|byte| Alphabet::Dna.meanings(byte).is_some());
    cells.into_iter().all(|cell| Some(cell.len()) == length && (could_be_site(cell) || is_iupac(cell)))
}

fn is_one_of(headings: &[&str], cell: &str) -> bool {
    headings.iter().any(|heading| heading.eq_ignore_ascii_case(cell))
}

/// Nucleotides in any case, or any letters in upper case.
fn could_be_site(cell: &str) -> bool {
    let is_peptide = cell.len() >= 3
        && cell.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'-')
        && cell.contains(char::is_alphabetic)
        && Commas::Thousands.number(cell).is_none();
    is_peptide || is_nucleotides(cell)
}

/// At least three letters, more than three quarters of them plain bases or gaps.
/// With both T and U, it is a word like "count".
fn is_nucleotides(cell: &str) -> bool {
    let bases = cell.bytes().filter(|&byte| Alphabet::Dna.code(byte).is_some() || b"Nn-.".contains(&byte)).count();
    cell.len() >= 3
        && cell.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-.".contains(&byte))
        && cell.contains(char::is_alphabetic)
        && bases * 4 > cell.len() * 3
        && !(cell.contains(['T', 't']) && cell.contains(['U', 'u']))
}
