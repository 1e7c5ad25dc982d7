//! Changes to a person's own list of binding sites that keep its names, comments and layout.

#[cfg(feature = "app")]
mod adding;
mod aligning;

use std::ops::Range;

#[cfg(feature = "app")]
pub(crate) use adding::{Added, NewSite, add_sites};
pub use aligning::{Aligned, align_sites};

use super::lines::TextLine;
use super::readers::site_table::SiteTable;
use super::readers::words::{self, Site};
use super::{InputFormat, Options};
use crate::error::bail;
use crate::formats::cells;
use crate::formats::content::FileFormat;
use crate::{Error, Result};

/// A site as it stands in a text.
struct WrittenSite {
    line: usize,
    letters: String,
    /// Its bytes. In wrapped FASTA they run over several lines.
    span: Range<usize>,
}

/// The sites of a list, a FASTA text or a table, whatever their lengths. The text's lines end in `\n`.
fn written_sites(text: &str, options: Options) -> Result<Vec<WrittenSite>> {
    if !matches!(FileFormat::by_marks(text), FileFormat::Words | FileFormat::Motifs(InputFormat::Sites)) {
        bail!("this is not a list of sites, so there is nothing to align");
    }
    let lines = TextLine::all(text);
    let sites = match SiteTable::of(&lines) {
        Some(table) => table.sites()?,
        None => words::listed_sites(&lines, options)?,
    };

    let mut written = Vec::with_capacity(sites.len());
    let mut searched_up_to = 0;
    for site in sites {
        let Some(span) = find(&site, text, &lines[site.line - 1..], searched_up_to) else {
            return Err(Error::at(site.line, "write this site in one piece"));
        };
        searched_up_to = span.end;
        written.push(WrittenSite { line: site.line, letters: site.letters, span });
    }
    Ok(written)
}

/// The first cell, or run of cells, after the byte `from` that spells `site`. It starts on the first of `lines`.
fn find(site: &Site, text: &str, lines: &[TextLine<'_>], from: usize) -> Option<Range<usize>> {
    let mut start = None;
    let mut rest = site.letters.as_str();
    for (index, line) in lines.iter().enumerate() {
        if index > 0 && start.is_none() {
            break;
        }
        let words = cells::split(line.text);
        let has_it_whole = index == 0 && words.contains(&rest);
        for word in words.into_iter().filter(|word| !word.is_empty()) {
            let span = span_of(word, text);
            if span.start < from || has_it_whole && word != rest {
                continue;
            }
            rest = rest.strip_prefix(word)?;
            let start = *start.get_or_insert(span.start);
            if rest.is_empty() {
                return Some(start..span.end);
            }
        }
    }
    None
}

/// Where `part`, which is a slice of `text`, lies in it.
pub(super) fn span_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// What stands on the line before the byte `position`.
fn line_before(text: &str, position: usize) -> &str {
    text[..position].rsplit('\n').next().unwrap_or_default()
}
