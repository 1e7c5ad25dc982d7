//! The features of a GFF or GTF file as regions.

use percent_encoding::percent_decode_str;

use super::cells::{self, is_position, position};
use super::{Form, Line, table};
use crate::Result;
use crate::formats::cells::unquoted;
use crate::sequence::{Region, strand_named};
use crate::text::excerpt;

/// The attributes that can name a feature, the best first.
const NAMING_KEYS: [&str; 6] = ["Name", "gene_name", "ID", "gene_id", "name", "id"];

/// Tabs separate the columns, unless a spreadsheet or a person has put something else there.
fn columns(text: &str) -> Vec<&str> {
    if text.contains('\t') {
        return text.split('\t').map(unquoted).collect();
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    if words.get(3).is_some_and(is_position) {
        return words;
    }
    let delimiter = text.chars().find(|letter| [',', ';'].contains(letter)).unwrap_or(' ');
    text.splitn(9, delimiter).map(unquoted).collect()
}

/// Whether `line` has the columns of GFF, with a type where BED has its end.
pub(super) fn is_feature(line: Line<'_>) -> bool {
    let columns = columns(line.text);
    let [_, _, kind, start, end, _, strand, phase, ..] = columns[..] else { return false };
    !is_position(&kind)
        && is_position(&start)
        && is_position(&end)
        && ["+", "-", ".", "?"].contains(&strand)
        && ["0", "1", "2", "."].contains(&phase)
}

pub(super) fn read_row(row: Line<'_>) -> Result<Region> {
    let columns = columns(row.text);
    let cell = |index: usize| columns.get(index).copied();
    let (Some(chromosome), Some(start), Some(end), Some(strand)) =
        (cell(0), cell(3).and_then(position), cell(4).and_then(position), cell(6).and_then(strand_named))
    else {
        return Err(
            row.error(format!("`{}` is not a GFF feature with a start, an end and a strand", excerpt(row.text)))
        );
    };

    let span = table::span(start..end, Form::Gff).map_err(|error| error.on_line(row.number))?;
    let attributes = columns.get(8..).unwrap_or_default().join(" ");
    Ok(Region { strand, name: name(&attributes), line: Some(row.number), ..Region::new(decoded(chromosome), span) })
}

/// Attributes are `key=value` in GFF3 and `key "value"` in GTF.
fn name(attributes: &str) -> Option<String> {
    let pairs = attributes.split(';').filter_map(|pair| pair.trim_matches([' ', '"']).split_once(['=', ' ']));
    let value_of = |wanted: &str| {
        let (_, value) = pairs.clone().find(|(key, _)| *key == wanted)?;
        cells::name(&decoded(value.trim_matches([' ', '"'])))
    };
    NAMING_KEYS.into_iter().find_map(value_of)
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
