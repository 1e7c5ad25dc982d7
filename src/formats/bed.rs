//! BED and narrowPeak intervals.

use crate::error::bail;
use crate::sequence::Interval;
use crate::text::excerpt;
use crate::{Error, Result};

/// Reads the first three columns of each line.
pub fn read(text: &str) -> Result<Vec<Interval>> {
    let mut intervals = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let separates =
            |c: char| c.is_whitespace() || !text.contains('\t') && c == if text.contains(';') { ';' } else { ',' };
        let cells: Vec<&str> =
            text.split(separates).map(|cell| cell.trim_matches('"')).filter(|cell| !cell.is_empty()).take(3).collect();
        let position = |cell: &str| cell.replace(',', "").trim_end_matches(".0").parse::<usize>().ok();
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
            [_, ref rest @ ..]
                if intervals.is_empty()
                    && line <= 5
                    && !rest.first().is_some_and(|cell| cell.contains(|c: char| c.is_ascii_digit()))
                    && !cells[0].contains(':') => {}
            _ => return Err(Error::at(line, format!("`{}` is not a chromosome, a start and an end", excerpt(text)))),
        }
    }
    if intervals.is_empty() {
        bail!("it holds no intervals");
    }
    Ok(intervals)
}
