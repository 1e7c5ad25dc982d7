//! Tells what one line of a table file is.

use super::draft::alphabet_of;
use crate::error::bail;
use crate::formats::cells::{self, Commas};
use crate::text::excerpt;
use crate::{Error, Result};

/// The line that names a table's columns, such as `Pos A C G T`.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct LetterColumns {
    pub labels: Vec<u8>,
    /// Whether a position column is named before the letters.
    pub numbered: bool,
    /// The columns named after them, such as a consensus or a total.
    pub extra: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Line<'a> {
    Blank,
    Comment(&'a str),
    /// `//`, which ends a TRANSFAC record.
    End,
    /// What follows `>`.
    Header(&'a str),
    Letters(LetterColumns),
    /// A letter and its numbers.
    Labelled(u8, Vec<f64>),
    /// Cells that are, or were meant to be, a row of numbers.
    Row(Vec<&'a str>),
    /// Totals or a consensus under a table.
    Summary,
    /// A TRANSFAC field.
    Tagged(&'a str, &'a str),
    Text(&'a str),
}

pub(super) fn classify(raw: &str, commas: Commas) -> Result<Line<'_>> {
    let text = cells::trimmed(raw);
    if text.is_empty() || text.len() > 2 && text.bytes().all(|byte| b"-=*_+|: \t".contains(&byte)) {
        return Ok(Line::Blank);
    } else if let Some(comment) = text.strip_prefix('#').filter(|_| !is_row_of_values(raw, commas)) {
        return Ok(Line::Comment(comment.trim()));
    } else if raw.starts_with("; ") && !text.contains(';') {
        return Ok(Line::Comment(text));
    } else if let Some(header) = text.strip_prefix('>') {
        return Ok(Line::Header(header.trim()));
    } else if text.starts_with("//") {
        return Ok(Line::End);
    }
    let cells = cells::split(raw.trim_start_matches('\u{feff}'));
    let Some((&first, rest)) = cells.split_first() else { return Ok(Line::Blank) };
    let is_number = |cell: &&str| commas.number(cell).is_some();
    let mostly_numbers = |numbers: usize| numbers >= 2 && numbers * 2 >= cells.len();
    let count_numbers = || cells.iter().filter(|cell| is_number(cell)).count();
    if let Some(letter) =
        letter(first).filter(|_| rest.first().is_some_and(is_number) || mostly_numbers(count_numbers()))
    {
        if text.contains('[') && !text.contains(']') {
            bail!("this row has no closing bracket, so it may be cut short");
        }
        return Ok(Line::Labelled(letter, commas.numbers(rest)?));
    }
    let numbers = count_numbers();
    if numbers > 0 && raw.split_once(']').is_some_and(|(row, after)| row.contains("[[") && after.contains('[')) {
        bail!("several bracketed rows share this line; give each a line of its own");
    } else if numbers == cells.len() || is_row_of_values(raw, commas) {
        return Ok(Line::Row(cells));
    }
    let is_pair = |cell: &&str| cell.len() == 2 && cell.bytes().all(|byte| b"ACGTU".contains(&byte));
    if cells.iter().filter(|cell| is_pair(cell)).count() == 16
        || is_pair(&first) && numbers > 1 && numbers == rest.len()
    {
        bail!("this is a dinucleotide matrix, which is not supported");
    }
    let tagged = first.len() == 2
        && first.bytes().all(|byte| byte.is_ascii_uppercase())
        && first != "PO"
        && !text.starts_with("TF Name");
    let numbered = letter(first).is_none();
    let labels: Vec<u8> = cells.iter().skip(usize::from(numbered)).map_while(|cell| letter(cell)).collect();
    // SwissRegulon heads a column `inf`, which reads as a number too.
    let has_figures = || cells.iter().any(|cell| is_number(cell) && *cell != "inf");
    if labels.len() >= 4 && !has_figures() && !tagged && !first.to_lowercase().starts_with("consensus") {
        alphabet_of(&labels)?;
        return Ok(Line::Letters(LetterColumns {
            extra: cells.len() - labels.len() - usize::from(numbered),
            labels,
            numbered,
        }));
    }
    let is_summary = || {
        ["total", "totals", "sum", "ic", "ent", "consensus"]
            .contains(&&*first.trim_end_matches([':', '=']).to_lowercase())
    };
    Ok(if is_summary() && !rest.is_empty() {
        Line::Summary
    } else if tagged {
        Line::Tagged(first, cells::trimmed(text.get(2..).unwrap_or_default()))
    } else if mostly_numbers(numbers) {
        Line::Row(cells)
    } else {
        Line::Text(text)
    })
}

/// Whether this is a row in spite of cells such as `NA` or `#DIV/0!`, which could pass for a tag or a comment.
pub(super) fn is_row_of_values(raw: &str, commas: Commas) -> bool {
    let cells = cells::split(raw);
    cells.len() >= 4 && cells.iter().all(|cell| cells::is_missing(cell) || commas.number(cell).is_some())
}

/// The error for text that has rows above and below it.
pub(super) fn intruder(line: usize, text: &str) -> Error {
    Error::at(line, format!("`{}` stands among the rows, but is not one", excerpt(text)))
}

/// Whether position `here` can come after `last`. Numbering around a splice site or a start codon skips 0.
pub(super) fn follows(last: f64, here: f64) -> bool {
    here == last + 1.0 || (last, here) == (-1.0, 1.0)
}

/// Whether `cells` are position numbers, after any words.
pub(super) fn is_ruler(cells: &[&str], commas: Commas) -> bool {
    let positions = cells.iter().map(|cell| commas.number(cell)).skip_while(Option::is_none);
    positions.is_sorted_by(|last, here| last.zip(*here).is_some_and(|(last, here)| follows(last, here)))
}

/// The letter of a label such as `A` or `a:`.
fn letter(cell: &str) -> Option<u8> {
    match cell.as_bytes() {
        [letter] | [letter, b':' | b'='] if letter.is_ascii_alphabetic() => Some(letter.to_ascii_uppercase()),
        _ => None,
    }
}
