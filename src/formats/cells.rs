//! Splits a line into cells, however a person or a spreadsheet separated them.

use std::borrow::Cow;

use crate::error::bail;
use crate::{Error, Result};

/// What a comma between digits means in one file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Commas {
    Decimal,
    Thousands,
}

fn separates(c: char) -> bool {
    c.is_whitespace() || matches!(c, ';' | '|' | '[' | ']' | '"')
}

/// The line without the quotes and empty cells that a spreadsheet leaves at its ends.
pub(super) fn trimmed(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{feff}'))
}

/// The cells that are not empty.
pub(super) fn split(line: &str) -> Vec<&str> {
    let pieces = |text| str::split(text, separates).filter(|cell| !cell.is_empty());
    if !line.contains(',') {
        return pieces(line).collect();
    }
    let cells: Vec<&str> = if line.contains('"') {
        let unquoted = |(index, part)| str::split(part, move |c| c == ',' && index % 2 == 0);
        line.split('"').enumerate().flat_map(unquoted).flat_map(pieces).collect()
    } else {
        pieces(line).collect()
    };
    // A comma is part of a number only where something else separates the numbers.
    let is_number = |cell: &str| {
        cell.matches(',').count() <= 1 && !cell.ends_with(',') && !cell.starts_with(',') || is_grouped(cell, ',')
    };
    let numeric = cells
        .iter()
        .filter(|cell| cell.trim_start_matches(['-', '+', '−']).starts_with(|c: char| c.is_ascii_digit()))
        .count();
    if (numeric >= 2 || line.contains([';', '\t']))
        && cells.iter().all(|cell| !cell.contains(',') || is_number(cell) && !cell.starts_with(char::is_alphabetic))
    {
        return cells;
    }
    cells.into_iter().flat_map(|cell| cell.split(',')).filter(|cell| !cell.is_empty()).collect()
}

/// Whether `cell` is what R or a spreadsheet writes in place of a number.
pub(super) fn is_missing(cell: &str) -> bool {
    ["NA", "N/A", "NULL", "None", "#N/A", "#NAME?"].iter().any(|word| word.eq_ignore_ascii_case(cell))
        || cell.len() > 2 && cell.starts_with('#') && cell.ends_with('!')
}

/// Whether `mark` could be separating thousands in `cell`.
pub(super) fn is_grouped(cell: &str, mark: char) -> bool {
    let whole = cell.trim_start_matches('-').split(if mark == ',' { '.' } else { ',' }).next().unwrap_or_default();
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    whole.split_once(mark).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && digits(first)
            && !first.starts_with('0')
            && rest.split(mark).all(|group| group.len() == 3 && digits(group))
    })
}

impl Commas {
    /// Decides from the whole file, because `1,234` alone could be either.
    pub fn of(text: &str) -> Result<Self> {
        let (mut doubtful, mut points) = (None, false);
        let data = |(_, line): &(usize, &str)| line.contains([',', '.']) && !trimmed(line).starts_with(['>', '#']);
        for (number, line) in (1..).zip(text.lines()).take(if text.contains(',') { usize::MAX } else { 0 }).filter(data)
        {
            let cells = split(line);
            if cells
                .iter()
                .skip(1)
                .filter(|cell| Self::Decimal.number(cell).or(Self::Thousands.number(cell)).is_none())
                .count()
                > 1
            {
                continue;
            }
            for cell in cells.into_iter().filter(|cell| cell.starts_with(|c: char| c.is_ascii_digit() || c == '-')) {
                match cell.contains(',') {
                    true if line.contains(';') || !is_grouped(cell, ',') => return Ok(Self::Decimal),
                    true if cell.matches([',', '.']).count() > 1 => return Ok(Self::Thousands),
                    true => doubtful = doubtful.or(Some((number, cell))),
                    false => points |= cell.contains('.'),
                }
            }
        }
        match doubtful {
            Some((line, cell)) if !points => {
                let (whole, decimal) = (cell.replace(',', ""), cell.replace(',', "."));
                Err(Error::at(
                    line,
                    format!("`{cell}` could be {whole} or {decimal}; write the numbers one of those ways"),
                ))
            }
            _ => Ok(Self::Thousands),
        }
    }

    /// NaN and infinities are numbers here, so that they are refused by name rather than taken for text.
    pub fn number(self, cell: &str) -> Option<f64> {
        if let Ok(value) = cell.parse() {
            return Some(value);
        }
        if !cell.contains([',', '−', '∞']) {
            return None;
        }
        let plain: Cow<'_, str> = match self {
            Self::Decimal if is_grouped(cell, '.') => cell.replace('.', "").replace(',', ".").into(),
            Self::Decimal => cell.replace(',', ".").into(),
            Self::Thousands if is_grouped(cell, ',') => cell.replace(',', "").into(),
            Self::Thousands => cell.into(),
        };
        plain.replace('−', "-").replace('∞', "inf").parse().ok()
    }

    /// All of `cells` as numbers.
    pub fn numbers(self, cells: &[&str]) -> Result<Vec<f64>> {
        let read = |cell: &&str| match self.number(cell) {
            _ if self == Self::Decimal && !cell.contains(',') && is_grouped(cell, '.') => {
                bail!("`{cell}` has a point in a file with decimal commas; remove the thousands separators")
            }
            Some(value) if value.is_nan() || value == f64::INFINITY => bail!("`{cell}` cannot stand in a matrix"),
            // Adding 0 turns −0 into 0.
            Some(value) => Ok(value + 0.0),
            None => bail!("`{}` is not a number", crate::text::excerpt(cell)),
        };
        cells.iter().map(read).collect()
    }
}
