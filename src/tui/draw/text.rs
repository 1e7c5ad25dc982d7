//! Text and numbers made to fit their room.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text::printable;

/// `text` in at most `width` columns, cut with an ellipsis if it needs more.
pub fn shortened(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.width() <= width {
        return text.into_owned();
    }
    let Some(mut room) = width.checked_sub(1) else { return String::new() };
    let mut cut = String::new();
    for character in text.chars() {
        let Some(left) = room.checked_sub(character.width().unwrap_or(0)) else { break };
        room = left;
        cut.push(character);
    }
    cut + "…"
}

/// `text` in exactly `width` columns: padded, or cut with an ellipsis.
pub fn fit(text: &str, width: usize) -> String {
    let text = shortened(text, width);
    let padding = width.saturating_sub(text.width());
    text + &" ".repeat(padding)
}

/// The first of `wordings` that fits in `width` columns, or else the last, cut.
pub fn first_that_fits(wordings: &[String], width: usize) -> String {
    let wording = wordings.iter().find(|wording| wording.width() <= width).or(wordings.last());
    wording.map(|wording| shortened(wording, width)).unwrap_or_default()
}

/// `parts` with `separator` between them, in lines of at most `width` columns that break only between parts.
pub fn joined_to_fit(parts: &[String], separator: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        match lines.last_mut() {
            Some(line) if line.width() + separator.width() + part.width() <= width => {
                line.push_str(separator);
                line.push_str(part);
            }
            _ => lines.push(shortened(part, width)),
        }
    }
    lines
}

/// The accession in a name such as `gi|9626243|ref|NC_001416.1|` or `sp|P03034|RPC1_LAMBD`. Other names stay whole.
pub fn accession(name: &str) -> Cow<'_, str> {
    const DATABASES: [&str; 11] = ["ref", "gb", "emb", "dbj", "sp", "tr", "tpg", "tpe", "tpd", "lcl", "ENA"];

    let mut fields = name.split('|').skip_while(|field| !DATABASES.contains(field)).skip(1);
    let Some(accession) = fields.next().filter(|field| !field.is_empty()) else { return name.into() };
    // A range that was cut out, or the number of a repeated name, is what tells such records apart.
    let ending = fields.last().and_then(|last| Some(&last[last.find([':', '#'])?..]));
    match ending {
        Some(ending) => format!("{accession}{ending}").into(),
        None => accession.into(),
    }
}

/// As [`fit`], for a name. One that is too long gives way to its accession, and then is cut in the middle, because
/// names differ at their ends as often as at their starts.
pub fn fit_name(name: &str, width: usize) -> String {
    let name = if name.width() > width { accession(name) } else { name.into() };
    let name = printable(&name);
    if let Some(start) = start_of_range(&name).filter(|start| name.width() > width && start.width() < width) {
        return fit(&format!("{start}…"), width);
    }
    let end_width = width.saturating_sub(1) / 2;
    let end = name.len().checked_sub(end_width).and_then(|start| name.get(start..));
    match end {
        Some(end) if name.width() > width && end.is_ascii() => fit(&name, width - end_width) + end,
        _ => fit(&name, width),
    }
}

/// The `chr1:100` of `chr1:100-300`, which is enough to know the range by.
fn start_of_range(name: &str) -> Option<&str> {
    let (start, end) = name.rsplit_once('-')?;
    let (_, position) = start.rsplit_once(':')?;
    (position.parse::<u64>().is_ok() && end.parse::<u64>().is_ok()).then_some(start)
}

/// A number in at most `width` characters, with as many of `decimals` as fit.
pub fn compact(value: f64, width: usize, decimals: usize) -> String {
    let plain = (0..=decimals).rev().map(|decimals| format!("{value:.decimals$}"));
    let units = [(1e3, "k"), (1e6, "M"), (1e9, "G")].into_iter();
    let scaled = units.flat_map(|(unit, letter)| [1, 0].map(|decimals| format!("{:.decimals$}{letter}", value / unit)));
    let text = plain.chain(scaled).find(|text| text.len() <= width).unwrap_or_else(|| "#".repeat(width));
    let is_zero = text.bytes().all(|byte| b"-0.".contains(&byte));
    if is_zero { text.replace('-', "") } else { text }
}

/// A p-value or q-value in at most 7 characters.
pub fn chance(value: f64) -> String {
    match value {
        0.01.. => format!("{value:.3}"),
        1e-99.. => format!("{value:.1e}"),
        _ => format!("{value:.0e}"),
    }
}

/// `text` broken into lines of at most `width` columns.
pub fn wrapped(text: &str, width: u16) -> Vec<String> {
    let options = textwrap::Options::new(width.max(1).into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(Into::into).collect()
}

#[test]
fn text_and_numbers_fit_their_room() {
    assert_eq!([fit("abc", 5), fit("abcdef", 4), fit("染色体", 4), fit("a", 0)], ["abc  ", "abc…", "染… ", ""]);
    assert_eq!(
        [-0.04, -12.34, 15160.0, f64::NEG_INFINITY].map(|value| compact(value, 4, 1)),
        ["0.0", "-12", "15k", "-inf"]
    );
}

#[test]
fn a_long_name_gives_way_to_its_accession() {
    for (name, shown) in [
        ("gi|9626243|ref|NC_001416.1|", "NC_001416.1"),
        ("gi|9626243|ref|NC_001416.1|:5-90", "NC_001416.1:5-90"),
        ("sp|P03034|RPC1_LAMBD", "P03034"),
        ("sp|P03034|RPC1_LAMBD#2", "P03034#2"),
        ("sp|P03034|RPC1", "sp|P03034|RPC1"),
        ("chrX:46772000-46773000", "chrX:46772000…"),
        ("peak|chr1|1000|2000", "peak|chr…00|2000"),
    ] {
        assert_eq!(fit_name(name, 16).trim_end(), shown);
    }
}
