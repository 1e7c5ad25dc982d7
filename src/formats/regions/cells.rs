//! The cells of a row of regions, however a program, a person or a spreadsheet wrote them.

use crate::formats::cells::{is_grouped, unquoted};

/// No genome comes near this, and sums of such numbers cannot overflow.
const LARGEST_POSITION: i64 = 1 << 60;

/// A point is not among these, because `1.200` could be a decimal.
const THOUSANDS_MARKS: [char; 5] = [',', ' ', '\u{a0}', '\u{202f}', '\''];

/// Whether `letter` can stand between two cells.
pub(super) fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '"')
}

/// The cells of a line, without their quotes. Empty cells keep their place, except between spaces.
pub(super) fn split(line: &str) -> Vec<&str> {
    let delimiter = b"\t;,".iter().find(|&&delimiter| outside_quotes(line, |byte| byte == delimiter).next().is_some());
    let Some(&delimiter) = delimiter else { return split_at_spaces(line) };
    let cells = split_at(line, |byte| byte == delimiter);

    // In `chr1 0 1200 a,b` the comma is only part of a name.
    if cells.iter().take(3).any(|cell| cell.contains([' ', '\t'])) && !has_span_at(1, &cells) {
        let words = split_at_spaces(line);
        if has_span_at(1, &words) && !has_span_at(2, &cells) || delimiter != b'\t' && has_span_at(2, &words) {
            return words;
        }
    }
    cells
}

fn has_span_at(start: usize, cells: &[&str]) -> bool {
    cells.get(start..start + 2).is_some_and(|pair| pair.iter().all(is_position))
}

fn split_at_spaces(line: &str) -> Vec<&str> {
    let mut words = split_at(line, |byte| byte == b' ' || byte == b'\t');
    words.retain(|word| !word.is_empty());
    if words.len() == 1 {
        // Text that was copied from a web page may have no-break spaces.
        return words[0].split_whitespace().collect();
    }
    words
}

fn split_at(line: &str, is_delimiter: impl Fn(u8) -> bool) -> Vec<&str> {
    let mut cells = Vec::with_capacity(12);
    let mut start = 0;
    for end in outside_quotes(line, is_delimiter).chain([line.len()]) {
        cells.push(unquoted(&line[start..end]));
        start = end + 1;
    }
    cells
}

/// The indices of the delimiters that are not inside quotes. A quote without a partner is only text.
fn outside_quotes(line: &str, is_delimiter: impl Fn(u8) -> bool) -> impl Iterator<Item = usize> {
    let mut is_quoted = false;
    line.bytes().enumerate().filter_map(move |(index, byte)| {
        if byte == b'"' {
            is_quoted = !is_quoted && line[index + 1..].contains('"');
        }
        (!is_quoted && is_delimiter(byte)).then_some(index)
    })
}

pub(super) fn is_position(cell: &&str) -> bool {
    position(cell).is_some()
}

/// A whole number that is not negative, also as `1,200`, `1200.0` or R's `1e+05`.
pub(super) fn position(cell: &str) -> Option<i64> {
    let whole = cell.strip_suffix(".0").unwrap_or(cell);
    let value = match whole.parse() {
        Ok(value) => value,
        Err(_) => match THOUSANDS_MARKS.into_iter().find(|&mark| is_grouped(whole, mark)) {
            Some(mark) => whole.replace(mark, "").parse().ok()?,
            None => exact_scientific(cell)?,
        },
    };
    (0..LARGEST_POSITION).contains(&value).then_some(value)
}

/// A number with an exponent, unless it may have lost digits.
///
/// R writes `1.2e+07` only for a round number, and only where that is shorter. A spreadsheet's `1.23E+08` and awk's
/// `1.23457e+08` are rounded.
fn exact_scientific(cell: &str) -> Option<i64> {
    let (mantissa, _) = cell.split_once(['e', 'E'])?;
    let value = cell.parse::<f64>().ok().filter(|value| value.fract() == 0.0 && *value < 1e15)? as i64;

    let digits_needed = value.to_string().len();
    let digits_written = mantissa.bytes().filter(u8::is_ascii_digit).count();
    let is_as_in_r =
        cell.contains('e') && (digits_written == 1 || cell.len() < digits_needed && !mantissa.ends_with('0'));
    (is_as_in_r || digits_written >= digits_needed).then_some(value)
}

/// Whether `cell` is a number with an exponent that [`position`] refuses.
pub(super) fn is_rounded(cell: &&str) -> bool {
    cell.contains(['e', 'E']) && is_number(cell) && !is_position(cell)
}

/// Whether `cell` is any number, with a decimal point or a decimal comma.
pub(super) fn is_number(cell: &&str) -> bool {
    cell.replace(',', ".").parse::<f64>().is_ok()
}

/// `cell` as a name, unless it stands for none.
pub(super) fn name(cell: &str) -> Option<String> {
    (!["", ".", "NA"].contains(&cell)).then(|| cell.replace("\"\"", "\""))
}
