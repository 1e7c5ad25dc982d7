//! Splits a line into cells and reads their numbers, however a person or a spreadsheet wrote them.

use crate::error::bail;
use crate::text::excerpt;
use crate::{Error, Result};

/// What a comma between digits means in one file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Commas {
    Decimal,
    Thousands,
}

/// The line without the quotes and empty cells that a spreadsheet leaves at its ends.
pub(super) fn trimmed(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{feff}'))
}

/// The cell without the spaces and double quotes around it.
pub(super) fn unquoted(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

/// The cells that are not empty.
pub(super) fn split(line: &str) -> Vec<&str> {
    // Most lines of a library are plain rows of numbers, which split faster as bytes.
    if line.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b' ' | b'\t')) {
        return line.split_ascii_whitespace().collect();
    }
    if !line.contains(',') {
        return split_except_at_commas(line).collect();
    }

    let cells = if line.contains('"') { split_quoted(line) } else { split_except_at_commas(line).collect() };
    if commas_are_inside_numbers(line, &cells) {
        return cells;
    }
    cells.into_iter().flat_map(|cell| cell.split(',')).filter(|cell| !cell.is_empty()).collect()
}

fn split_except_at_commas(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || matches!(c, ';' | '|' | '[' | ']' | '"')).filter(|cell| !cell.is_empty())
}

/// Splits also at the commas that stand outside quotes.
fn split_quoted(line: &str) -> Vec<&str> {
    let mut cells = Vec::new();
    for (index, part) in line.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        for field in part.split(|c| c == ',' && !is_quoted) {
            cells.extend(split_except_at_commas(field));
        }
    }
    cells
}

/// A comma is part of a number only where something else separates the numbers.
fn commas_are_inside_numbers(line: &str, cells: &[&str]) -> bool {
    let starts_with_digit =
        |cell: &str| cell.trim_start_matches(['-', '+', '−']).starts_with(|c: char| c.is_ascii_digit());
    let numeric_cells = cells.iter().filter(|cell| starts_with_digit(cell)).count();
    let has_other_separator = numeric_cells >= 2 || line.contains([';', '\t']);

    has_other_separator && cells.iter().filter(|cell| cell.contains(',')).all(|cell| could_be_one_number(cell))
}

fn could_be_one_number(cell: &str) -> bool {
    let has_one_inner_comma = cell.matches(',').count() == 1 && !cell.starts_with(',') && !cell.ends_with(',');
    (has_one_inner_comma || is_grouped(cell, ',')) && !cell.starts_with(char::is_alphabetic)
}

/// Whether `cell` is what R or a spreadsheet writes in place of a number.
pub(super) fn is_missing(cell: &str) -> bool {
    const PLACEHOLDERS: [&str; 6] = ["NA", "N/A", "NULL", "None", "#N/A", "#NAME?"];

    let is_formula_error = cell.len() > 2 && cell.starts_with('#') && cell.ends_with('!');
    is_formula_error || PLACEHOLDERS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether `mark` could be separating thousands in `cell`.
pub(super) fn is_grouped(cell: &str, mark: char) -> bool {
    let decimal_mark = if mark == ',' { '.' } else { ',' };
    let whole_part = cell.trim_start_matches('-').split(decimal_mark).next().unwrap_or_default();
    let Some((first_group, later_groups)) = whole_part.split_once(mark) else { return false };

    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&first_group.len())
        && is_digits(first_group)
        && !first_group.starts_with('0')
        && later_groups.split(mark).all(|group| group.len() == 3 && is_digits(group))
}

impl Commas {
    /// Decides from the whole file, because `1,234` alone could be either.
    pub fn of(text: &str) -> Result<Self> {
        if !text.contains(',') {
            return Ok(Self::Thousands);
        }

        let mut first_doubt = None;
        let mut has_decimal_points = false;
        for (line_number, line) in (1..).zip(text.lines()) {
            for cell in numeric_cells_with_marks(line) {
                if !cell.contains(',') {
                    has_decimal_points |= cell.contains('.');
                } else if line.contains(';') || !is_grouped(cell, ',') {
                    return Ok(Self::Decimal);
                } else if cell.matches([',', '.']).count() > 1 {
                    return Ok(Self::Thousands);
                } else if first_doubt.is_none() {
                    first_doubt = Some(ambiguous_comma(cell).on_line(line_number));
                }
            }
        }

        match first_doubt {
            Some(error) if !has_decimal_points => Err(error),
            _ => Ok(Self::Thousands),
        }
    }

    /// NaN and infinities are numbers here, so that they are refused by name rather than taken for text.
    pub fn number(self, cell: &str) -> Option<f64> {
        if let Ok(value) = cell.parse() {
            return Some(value);
        }
        if let Some(percentage) = cell.strip_suffix('%').filter(|digits| !digits.ends_with('%')) {
            return Some(self.number(percentage)? / 100.0);
        }
        if !cell.contains([',', '−', '∞']) {
            return None;
        }

        let plain = match self {
            Self::Decimal if is_grouped(cell, '.') => cell.replace('.', "").replace(',', "."),
            Self::Decimal => cell.replace(',', "."),
            Self::Thousands if is_grouped(cell, ',') => cell.replace(',', ""),
            Self::Thousands => cell.to_owned(),
        };
        plain.replace('−', "-").replace('∞', "inf").parse().ok()
    }

    /// Whether [`Commas::number`] would give one. Plain decimals need not be parsed to tell.
    pub fn is_number(self, cell: &str) -> bool {
        let digits = cell.bytes().filter(u8::is_ascii_digit).count();
        let is_plain_decimal = digits > 0 && (digits == cell.len() || digits + 1 == cell.len() && cell.contains('.'));
        is_plain_decimal || self.number(cell).is_some()
    }

    /// All of `cells` as numbers that can stand in a matrix.
    pub fn numbers(self, cells: &[&str]) -> Result<Vec<f64>> {
        let mut numbers = Vec::with_capacity(cells.len());
        for cell in cells {
            numbers.push(self.matrix_value(cell)?);
        }
        Ok(numbers)
    }

    /// `cell` as a number that can stand in a matrix.
    pub fn matrix_value(self, cell: &str) -> Result<f64> {
        if self == Self::Decimal && !cell.contains(',') && is_grouped(cell, '.') {
            bail!("`{cell}` has a point in a file with decimal commas; remove the thousands separators");
        }
        match self.number(cell) {
            Some(value) if value.is_nan() || value == f64::INFINITY => bail!("`{cell}` cannot stand in a matrix"),
            // Adding 0 turns −0 into 0.
            Some(value) => Ok(value + 0.0),
            None => bail!("`{}` is not a number", excerpt(cell)),
        }
    }
}

/// The numbers of a row that has a comma or a point in it. Headers, comments and prose have none.
fn numeric_cells_with_marks(line: &str) -> Vec<&str> {
    if !line.contains([',', '.']) || trimmed(line).starts_with(['>', '#']) {
        return Vec::new();
    }

    let mut cells = split(line);
    let is_word = |cell: &str| Commas::Decimal.number(cell).is_none() && Commas::Thousands.number(cell).is_none();
    // A row may have a letter or a position in front, but not a tag or a key.
    let is_tag = |cell: &str| cell.len() > 1 && cell.bytes().all(|byte| byte.is_ascii_alphabetic()) && is_word(cell);
    if cells.first().is_some_and(|first| is_tag(first)) {
        return Vec::new();
    }
    // It may also have one more word, such as a consensus letter.
    if cells.iter().skip(1).filter(|cell| is_word(cell)).count() > 1 {
        return Vec::new();
    }

    cells.retain(|cell| cell.starts_with(|c: char| c.is_ascii_digit() || c == '-'));
    cells
}

fn ambiguous_comma(cell: &str) -> Error {
    let whole = cell.replace(',', "");
    let decimal = cell.replace(',', ".");
    Error::new(format!("`{cell}` could be {whole} or {decimal}; write the numbers one of those ways"))
}
