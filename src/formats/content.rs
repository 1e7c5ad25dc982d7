//! Tells a session from motifs, sequences, intervals and a background model.

use std::path::Path;

use super::cells::{self, Commas};
use super::matrix::{self, Options};
use super::{bed, files};
use crate::Result;
use crate::motif::MAX_WIDTH;
use crate::sequence::Interval;

/// What a text or file seems to hold, for the places where a user does not say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Session,
    Motifs,
    /// Records that could be aligned sites, but are more likely sequences to scan.
    Sequences,
    /// Records that cannot be sites.
    LongSequences,
    Intervals,
    Background,
}

impl Content {
    /// Sites are seldom wider, and peaks and promoters seldom narrower.
    const WIDEST_USUAL_SITE: usize = 45;

    pub fn of(path: &Path) -> Result<Self> {
        files::read_start(path).map(|start| Self::of_text(&start))
    }

    /// Judges by the first lines.
    pub fn of_text(text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let is_remark =
            |line: &str| line.is_empty() || line.starts_with(['#', ';']) || ["ORIGIN", "//"].contains(&line);
        let lines: Vec<&str> =
            text.split(['\n', '\r']).map(str::trim).filter(|line| !is_remark(line)).take(400).collect();
        if lines.iter().any(|line| is_session_line(line)) {
            Self::Session
        } else if lines.first().is_some_and(|first| first.starts_with('@')) {
            Self::LongSequences
        } else if text.starts_with("#INCLUSive Background") || are_word_frequencies(&lines) {
            Self::Background
        } else if lines.iter().all(|line| line.starts_with('>') || is_letters(line)) {
            Self::of_letters(&lines)
        } else if are_intervals(&lines) && matrix::read(text, "", Options::default()).is_err() {
            Self::Intervals
        } else {
            Self::Motifs
        }
    }

    fn of_letters(lines: &[&str]) -> Self {
        let letters = |line: &&str| line.bytes().filter(u8::is_ascii_alphabetic).count();
        let is_header = |line: &&str| line.starts_with('>');
        let longest = if lines.iter().any(is_header) {
            lines.split(is_header).map(|record| record.iter().map(letters).sum()).max()
        } else if lines.iter().all(|line| line.contains(|c: char| c.is_ascii_digit())) {
            Some(lines.iter().map(letters).sum())
        } else {
            lines.iter().flat_map(|line| line.split_whitespace()).map(str::len).max()
        };
        // JASPAR's site files mark each site in upper case among flanks of any length.
        let is_marked = |line: &&str| line.contains(char::is_lowercase) && line.contains(char::is_uppercase);
        let marked = lines.iter().filter(|line| !is_header(line)).take(20).all(is_marked);
        match longest.unwrap_or(0) {
            longest if longest > if marked { 2000 } else { MAX_WIDTH } => Self::LongSequences,
            longest if longest > Self::WIDEST_USUAL_SITE => Self::Sequences,
            _ => Self::Motifs,
        }
    }
}

fn is_session_line(line: &str) -> bool {
    line.strip_prefix("format").is_some_and(|rest| rest.trim_start().starts_with('='))
        || ["[settings]", "[[motif]]"].contains(&line)
}

fn are_word_frequencies(lines: &[&str]) -> bool {
    let is_share = |cell| Commas::Decimal.number(cell).is_some_and(|share| share > 0.0 && share < 1.0);
    let is_entry = |line| matches!(cells::split(line)[..], [word, share] if is_letters(word) && is_share(share));
    lines.len() >= 4 && lines.iter().copied().take(20).all(is_entry)
}

/// A matrix with a fault in it can start like intervals too, but not on a chromosome called A.
fn are_intervals(lines: &[&str]) -> bool {
    let is_plausible =
        |interval: &Interval| !interval.span.is_empty() && !interval.chromosome.eq_ignore_ascii_case("A");
    bed::read(&lines[..lines.len().min(20)].join("\n")).is_ok_and(|intervals| intervals.iter().all(is_plausible))
}

/// GenBank numbers a line of sequence at its start and EMBL at its end; any other number makes it a table.
fn is_letters(line: &str) -> bool {
    let unnumbered = line.trim_matches(|c: char| c.is_ascii_digit());
    let is_symbol = |c: char| c.is_ascii_alphabetic() || c.is_whitespace() || "-.*?".contains(c);
    unnumbered.contains(|c: char| c.is_ascii_alphabetic() || c == '-') && unnumbered.chars().all(is_symbol)
}
