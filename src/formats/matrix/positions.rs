//! Finds a motif's positions in the text that it was read from, so that an editor can number them.

use std::ops::Range;

use super::footprints::span_of;
use super::lines::letter_of;
use crate::formats::cells::{self, Commas};
use crate::motif::Motif;

/// The bytes of each position on a line that runs along the motif: a letter's row of numbers, or a site.
/// Without a `motif`, because the text is not valid, only a row that is labelled with its letter is known for one.
pub(crate) fn positions_along(line: &str, motif: Option<&Motif>) -> Option<Vec<Range<usize>>> {
    let words = cells::split(line);
    if line.trim_start().starts_with(['#', '>']) {
        return None;
    }
    if let Some(motif) = motif.filter(|motif| !motif.words.is_empty()) {
        let site = words.iter().rev().find_map(|word| site_in(word, motif))?;
        return Some(span_of(site, line).map(|start| start..start + 1).collect());
    }

    let cells = match motif {
        Some(motif) => words.windows(motif.width()).rfind(|cells| is_row_of(motif, cells))?,
        None => match &words[..] {
            [label, cells @ ..] if letter_of(label).is_some() && cells.first().and_then(number).is_some() => cells,
            _ => return None,
        },
    };
    Some(cells.iter().filter(|cell| !cell.is_empty()).map(|cell| span_of(cell, line)).collect())
}

/// The index of each position's line, if `motif` is written with a line for each.
pub(crate) fn lines_of_positions(lines: &[String], motif: &Motif) -> Option<Vec<usize>> {
    if !motif.words.is_empty() {
        return None;
    }
    let mut rest = lines.iter().enumerate();
    let mut line_of = |column: &[f64]| {
        let holds_column = |line: &str| cells::split(line).windows(column.len()).any(|cells| are_among(cells, column));
        rest.find(|(_, line)| holds_column(line)).map(|(index, _)| index)
    };
    let found: Vec<usize> = motif.table.columns().map(&mut line_of).collect::<Option<_>>()?;

    // A square table may read both ways. Letters at the starts of its lines then decide.
    let first = cells::split(&lines[*found.first()?]);
    let is_labelled = first.first().is_some_and(|cell| letter_of(cell).is_some());
    (!(is_labelled && positions_along(&lines[found[0]], Some(motif)).is_some())).then_some(found)
}

fn number(cell: &&str) -> Option<f64> {
    Commas::Decimal.number(cell)
}

fn is_value(cell: &&str, value: f64) -> bool {
    [Commas::Decimal, Commas::Thousands].iter().any(|commas| commas.number(cell) == Some(value))
}

/// Whether `cells` are the numbers of one letter.
fn is_row_of(motif: &Motif, cells: &[&str]) -> bool {
    let is_row = |letter| cells.iter().zip(motif.table.columns()).all(|(cell, column)| is_value(cell, column[letter]));
    (0..motif.alphabet.size()).any(is_row)
}

/// Whether `cells` are the numbers of `column`, in whatever order the letters are written.
fn are_among(cells: &[&str], column: &[f64]) -> bool {
    column.iter().all(|&value| cells.iter().any(|cell| is_value(cell, value)))
        && cells.iter().all(|cell| column.iter().any(|&value| is_value(cell, value)))
}

/// The part of `word` that is one of the motif's sites.
fn site_in<'a>(word: &'a str, motif: &Motif) -> Option<&'a str> {
    let marked = word.trim_matches(|letter: char| letter.is_ascii_lowercase());
    let is_site = |part: &&str| {
        part.len() == motif.width() && part.bytes().all(|symbol| motif.alphabet.meanings(symbol).is_some())
    };
    [word, marked].into_iter().find(is_site)
}
