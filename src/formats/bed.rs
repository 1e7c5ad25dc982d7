//! BED and narrowPeak intervals.

use super::cells::is_grouped;
use crate::error::bail;
use crate::sequence::Interval;
use crate::text::excerpt;
use crate::{Error, Result};

/// Reads the first three columns of each line.
pub fn read(text: &str) -> Result<Vec<Interval>> {
    let mut intervals = Vec::new();
    for (line, text) in (1..).zip(text.lines().map(str::trim_end)) {
        let delimiter = ['\t', ';', ','].into_iter().find(|&delimiter| text.contains(delimiter)).unwrap_or(' ');
        let cells = text.split(|c: char| c.is_whitespace() || c == delimiter).map(|cell| cell.trim_matches('"'));
        let cells: Vec<&str> = cells.filter(|cell| !cell.is_empty()).take(3).collect();
        let has_positions = || {
            let mut places = text.split(delimiter).filter(|cell| !cell.is_empty()).skip(1).take(2);
            places.any(|cell| cell.trim_start_matches([' ', '"', '-']).starts_with(|c: char| c.is_ascii_digit()))
        };
        match cells[..] {
            [] | ["track" | "browser", ..] => {}
            [first, ..] if first.starts_with('#') => {}
            [chromosome, start, end] if let (Some(start), Some(end)) = (position(start), position(end)) => {
                if end < start {
                    return Err(Error::at(line, format!("the interval ends at {end}, before its start at {start}")));
                }
                intervals.push(Interval { chromosome: chromosome.to_owned(), span: start..end, line });
            }
            // A title or a row of column names, as a spreadsheet leaves above the data.
            [first, ..] if intervals.is_empty() && line <= 5 && !has_positions() && !is_locus(first) => {}
            _ => return Err(Error::at(line, format!("`{}` is not a chromosome, a start and an end", excerpt(text)))),
        }
    }
    if intervals.is_empty() {
        bail!("it holds no intervals");
    }
    Ok(intervals)
}

/// Exponents are refused: `1.23E+08` is what is left after a spreadsheet has dropped digits.
fn position(cell: &str) -> Option<usize> {
    let whole = cell.strip_suffix(".0").unwrap_or(cell);
    if is_grouped(whole, ',') { whole.replace(',', "").parse().ok() } else { whole.parse().ok() }
}

/// Whether `cell` is like `chr1:100-300`.
fn is_locus(cell: &str) -> bool {
    cell.split_once(':').is_some_and(|(_, span)| span.starts_with(|c: char| c.is_ascii_digit()))
}
