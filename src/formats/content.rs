//! Tells a session from motifs, sequences, intervals and a background model.

use std::path::Path;

use super::files;
use super::matrix::{self, Options};
use crate::Result;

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
        let lines: Vec<&str> = text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with(['#', ';']))
            .take(400)
            .collect();
        let cells = |line: &'_ str| line.split_whitespace().map(|cell| cell.parse::<f64>().ok()).collect::<Vec<_>>();
        let is_key =
            |line: &&str, key: &str| line.strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with('='));
        if lines.iter().any(|line| is_key(line, "format") || ["[settings]", "[[motif]]"].contains(line)) {
            return Self::Session;
        }
        let is_word_and_share =
            |line: &&str| matches!(cells(line)[..], [None, Some(share)] if share > 0.0 && share < 1.0);
        if text.starts_with("#INCLUSive Background") || lines.len() >= 4 && lines.iter().take(20).all(is_word_and_share)
        {
            return Self::Background;
        }
        let is_interval = |line: &&str| matches!(cells(line)[..], [_, Some(start), Some(end), ..] if start < end && start.fract() == 0.0 && end.fract() == 0.0);
        let mut rows = lines
            .iter()
            .copied()
            .filter(|line| !line.starts_with("track") && !line.starts_with("browser"))
            .take(20)
            .peekable();
        if rows.peek().is_some()
            && rows.all(|line| is_interval(&line))
            && matrix::read(text, "", Options::default()).is_err()
        {
            return Self::Intervals;
        }
        // GenBank numbers the lines of a sequence; any other number makes it a matrix.
        let is_letters = |line: &str| {
            line.trim_start_matches(|c: char| c.is_ascii_digit())
                .bytes()
                .all(|byte| byte.is_ascii_alphabetic() || b" -.*".contains(&byte))
        };
        let letters = |line: &&str| line.bytes().filter(u8::is_ascii_alphabetic).count();
        let lengths: Vec<usize> = match lines.first() {
            Some(first) if first.starts_with('@') => return Self::LongSequences,
            _ if !lines.iter().all(|line| line.starts_with('>') || is_letters(line)) => return Self::Motifs,
            Some(first) if first.starts_with('>') => lines
                .split(|line| line.starts_with('>'))
                .skip(1)
                .map(|record| record.iter().map(letters).sum())
                .collect(),
            Some(first) if first.starts_with(|c: char| c.is_ascii_digit()) => vec![lines.iter().map(letters).sum()],
            _ => lines.iter().flat_map(|line| line.split(' ')).map(str::len).collect(),
        };
        // JASPAR's site files mark each site in upper case among flanks of any length.
        let marked = lines
            .iter()
            .filter(|line| !line.starts_with('>'))
            .take(20)
            .all(|line| line.contains(char::is_lowercase) && line.contains(char::is_uppercase));
        match lengths.iter().copied().max().unwrap_or(0) {
            longest if longest > if marked { 2000 } else { crate::motif::MAX_WIDTH } => Self::LongSequences,
            longest if longest > Self::WIDEST_USUAL_SITE => Self::Sequences,
            _ => Self::Motifs,
        }
    }
}
