//! A reader for each format. Each also knows the marks of its format, which `content` asks for in turn.

pub(in crate::formats) mod alignment;
mod bare;
pub(in crate::formats) mod cisbp;
pub(in crate::formats) mod encode;
mod header;
pub(in crate::formats) mod homer;
pub(in crate::formats) mod inclusive;
pub(in crate::formats) mod jaspar;
mod json;
pub(in crate::formats) mod meme;
mod meme_xml;
pub(in crate::formats) mod site_table;
pub(in crate::formats) mod stamp;
mod table;
pub(in crate::formats) mod transfac;
pub(in crate::formats) mod uniprobe;
pub(super) mod words;

use std::cell::LazyCell;

use super::draft::{self, Draft};
use super::lines::{TextLine, belongs_to_table};
use super::{InputFormat, Options, Records, declared};
use crate::Result;
use crate::formats::cells::Commas;
use crate::formats::content;
use crate::motif::Kind;

/// Reads `text` as `format`.
pub(super) fn read(format: InputFormat, text: &str, options: Options) -> Result<Records> {
    let mut drafts = match format {
        InputFormat::Clustal => return alignment::read_clustal(text, options),
        InputFormat::Stockholm => return alignment::read_stockholm(text, options),
        InputFormat::Sites | InputFormat::Iupac => return words::read(text, options),
        InputFormat::Table if are_words_wanted(text, options) => return words::read(text, options),
        InputFormat::MemeText => meme::read(text)?,
        InputFormat::MemeXml => meme_xml::read(text)?,
        InputFormat::JasparJson => json::read(text)?,
        _ => read_sections(format, text)?,
    };
    declared::apply(text, &mut drafts)?;
    Records::new(format, draft::finish_all(drafts, options))
}

/// A stated kind makes words of a text like `A C G T`, but not of a table that states its own kind.
fn are_words_wanted(text: &str, options: Options) -> bool {
    matches!(options.kind, Some(Kind::Sites | Kind::Iupac)) && !text.starts_with("# kind=")
}

/// People join files of these formats with `cat`, so each section is named by itself. `first` is the first's format.
fn read_sections(first: InputFormat, text: &str) -> Result<Vec<Draft>> {
    let commas = Commas::of(text)?;
    let lines = TextLine::all(text);
    let mut drafts = Vec::new();
    for section in sections(&lines) {
        let read_section = match content::section_format(section, first) {
            InputFormat::Jaspar => jaspar::read,
            InputFormat::Homer => homer::read,
            InputFormat::Encode => encode::read,
            InputFormat::Transfac => transfac::read,
            InputFormat::Stamp => stamp::read,
            InputFormat::CisBp => cisbp::read,
            InputFormat::Uniprobe => uniprobe::read,
            InputFormat::Inclusive => inclusive::read,
            _ => table::read,
        };
        read_section(section, commas, &mut drafts)?;
    }
    Ok(drafts)
}

/// Cuts a text into its records that have a `>` header and the stretches of other formats between them.
pub(in crate::formats) fn sections<'s, 'a>(lines: &'s [TextLine<'a>]) -> impl Iterator<Item = &'s [TextLine<'a>]> {
    let mut rest = lines;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (section, after) = rest.split_at(first_section_length(rest));
        rest = after;
        Some(section)
    })
}

fn first_section_length(lines: &[TextLine<'_>]) -> usize {
    let has_header = lines[0].header().is_some();
    let starts_other_format =
        |line: &TextLine<'_>| transfac::is_name_line(line) || cisbp::is_first_line(line) || inclusive::is_title(line);

    // A header typed above a record of another format belongs to that record.
    let first_table_line = LazyCell::new(|| lines.iter().position(belongs_to_table).unwrap_or(lines.len()));
    for (index, line) in lines.iter().enumerate().skip(1) {
        if line.header().is_some() || has_header && starts_other_format(line) && *first_table_line < index {
            return index;
        }
    }
    lines.len()
}
