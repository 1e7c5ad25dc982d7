//! Changes to a whole matrix or to one cell. Columns and letters are counted from 0.
//!
//! Counts stay counts, and so do probabilities and weights. A motif of sites keeps its sites wherever the change can
//! be made to the words themselves.

use std::ops::Range;

use super::{Direction, Kind, Motif, Probabilities, Table, check_cells, check_width};
use crate::alphabet::{self, Alphabet};
use crate::error::bail;
use crate::text::{counted, rounded};
use crate::{Error, Result};

/// Flanking columns with less information than this are weak.
pub const WEAK_BITS: f64 = 0.3;

/// The motif as it reads on the opposite strand.
pub fn reverse_complement(motif: &Motif) -> Result<Motif> {
    if motif.alphabet.is_protein() {
        bail!("a protein motif has no reverse complement");
    }
    let words = motif.words.iter().map(|word| reverse_complement_word(motif.alphabet, word)).collect();
    Ok(Motif { table: motif.table.reverse_complement(), words, ..motif.clone() })
}

/// A word of nucleotides, ambiguity codes and gaps as it reads on the opposite strand, in upper case.
pub(crate) fn reverse_complement_word(alphabet: Alphabet, word: &str) -> String {
    word.bytes().rev().map(|symbol| complement_symbol(alphabet, symbol)).collect()
}

/// The letter, ambiguity code or gap that pairs with `symbol`.
fn complement_symbol(alphabet: Alphabet, symbol: u8) -> char {
    // Meanings are listed in the order of their codes, which reversing and complementing together preserve.
    let mut codes = alphabet.meanings(symbol).unwrap_or_default();
    alphabet::reverse_complement(&mut codes);

    let mut symbols = alphabet.letters().iter().chain(b"RYSWKMBDHVN-").copied();
    let partner = symbols.find(|&other| alphabet.meanings(other).as_ref() == Some(&codes));
    partner.unwrap_or(b'-') as char
}

/// The mean of the matrix and its reverse complement, so that the number of sites stays.
pub fn palindromic(motif: &Motif) -> Result<Motif> {
    let mirror = reverse_complement(motif)?.table;
    let means = motif.table.cells().iter().zip(mirror.cells()).map(|(a, b)| rounded((a + b) / 2.0, 12));
    with_table(motif, Table::new(mirror.letters(), means.collect()))
}

/// Drops the columns under [`WEAK_BITS`] from both ends.
pub fn trim(motif: &Motif) -> Result<Motif> {
    let counts = motif.counts_for("trimming by information", None)?;
    let frequencies = Probabilities::new(counts.normalised());
    let mut strong_columns = Vec::new();
    for (column, (bits, total)) in frequencies.column_bits().zip(counts.totals()).enumerate() {
        if total > 0.0 && bits >= WEAK_BITS {
            strong_columns.push(column);
        }
    }

    let (Some(&first), Some(&last)) = (strong_columns.first(), strong_columns.last()) else {
        bail!("every column holds less than {WEAK_BITS} bits, so nothing would be left");
    };
    if last - first + 1 == motif.width() {
        bail!("nothing to trim: both end columns hold {WEAK_BITS} bits or more");
    }
    let trimmed_right = splice(motif, last + 1..motif.width(), None)?;
    splice(&trimmed_right, 0..first, None)
}

/// Removes one column.
pub fn delete_column(motif: &Motif, column: usize) -> Result<Motif> {
    splice(motif, column..column + 1, None)
}

/// Inserts a column in which all letters are equally common.
pub fn insert_column(motif: &Motif, before: usize) -> Result<Motif> {
    splice(motif, before..before, Some(NewColumn::even(motif)))
}

/// Inserts a column without counts, which scores 0 on any background.
/// Probabilities cannot be empty, so they get an even column.
pub fn insert_spacer(motif: &Motif, before: usize) -> Result<Motif> {
    let column = if motif.kind.of_table() == Kind::Probabilities { NewColumn::even(motif) } else { NewColumn::EMPTY };
    splice(motif, before..before, Some(column))
}

/// A column that prefers no letter.
struct NewColumn {
    /// What its cells add up to.
    total: f64,
    /// What each of the motif's words gains.
    symbol: &'static str,
}

impl NewColumn {
    const EMPTY: Self = Self { total: 0.0, symbol: "-" };

    fn even(motif: &Motif) -> Self {
        let total = match motif.kind {
            Kind::Weights => return Self::EMPTY,
            Kind::Probabilities | Kind::Iupac => 1.0,
            // Every site gains a letter, whatever gaps it has elsewhere.
            Kind::Sites => motif.words.len() as f64,
            Kind::Counts => motif.counts(None).map_or(0.0, |counts| counts.sites()),
        };
        Self { total, symbol: if motif.alphabet.is_protein() { "X" } else { "N" } }
    }
}

/// Replaces the columns `removed` by `added`, in the table and in the words.
fn splice(motif: &Motif, removed: Range<usize>, added: Option<NewColumn>) -> Result<Motif> {
    if removed.end > motif.width() {
        bail!("the matrix has only {}", counted(motif.width(), "column"));
    }
    check_width(motif.width() - removed.len() + usize::from(added.is_some()))?;

    let letters = motif.alphabet.size();
    let new_cells = match &added {
        Some(column) => vec![rounded(column.total / letters as f64, 6); letters],
        None => Vec::new(),
    };
    let mut cells = motif.table.cells().to_vec();
    cells.splice(removed.start * letters..removed.end * letters, new_cells);

    let new_symbol = added.map_or("", |column| column.symbol);
    let mut words = motif.words.clone();
    for word in &mut words {
        word.replace_range(removed.clone(), new_symbol);
    }
    Ok(Motif { table: Table::new(letters, cells), words, ..motif.clone() })
}

/// Sets one cell. For probabilities, the rest of the column is scaled to keep its sum at 1.
pub fn set_cell(motif: &Motif, column: usize, letter: usize, value: f64) -> Result<Motif> {
    cell(motif, column, letter)?;
    let mut table = motif.table.clone();
    if motif.kind.of_table() == Kind::Probabilities {
        if !(0.0..=1.0).contains(&value) {
            bail!("a probability lies between 0 and 1");
        }
        share_among_others(&mut table[column], letter, 1.0 - value);
    }
    table[column][letter] = value;
    with_table(motif, table)
}

/// Scales the cells other than `letter` to add up to `total`. If they are all 0, they get equal shares.
fn share_among_others(column: &mut [f64], letter: usize, total: f64) {
    column[letter] = 0.0;
    let old_total: f64 = column.iter().sum();
    let equal_share = 1.0 / (column.len() - 1) as f64;
    for cell in column {
        let share = if old_total > 0.0 { *cell / old_total } else { equal_share };
        *cell = rounded(total * share, 4);
    }
}

/// Moves one cell by one count, or by a step that suits probabilities or weights.
pub fn step_cell(motif: &Motif, column: usize, letter: usize, direction: Direction) -> Result<Motif> {
    let value = cell(motif, column, letter)?;
    if !value.is_finite() {
        bail!("-inf cannot be stepped; type a value");
    }
    let moved_by = |step: f64| ((value + direction.sign() * step) * 1e9).round() / 1e9;
    let moved = match motif.kind.of_table() {
        Kind::Probabilities => moved_by(0.05).clamp(0.0, 1.0),
        Kind::Weights => moved_by(0.1),
        _ => moved_by(1.0).clamp(0.0, f64::MAX),
    };
    set_cell(motif, column, letter, moved)
}

fn cell(motif: &Motif, column: usize, letter: usize) -> Result<f64> {
    let value = motif.table.columns().nth(column).and_then(|cells| cells.get(letter));
    value.copied().ok_or_else(|| Error::new("the matrix has no such cell"))
}

/// The motif with other numbers. Its words no longer describe them, so they are dropped.
fn with_table(motif: &Motif, table: Table) -> Result<Motif> {
    let kind = motif.kind.of_table();
    for column in table.columns() {
        check_cells(column, kind)?;
    }
    Ok(Motif { table, kind, words: Vec::new(), undecided: false, ..motif.clone() })
}
