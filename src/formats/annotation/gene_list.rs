//! Lists of gene names: typed with commas, or in a file with a name first on each line.

use std::path::Path;

use super::{Annotation, Lookup};
use crate::Result;
use crate::formats::content::{self, FileFormat, Wanted};
use crate::formats::files;

/// The most lines of title and header that may stand above the names.
const MOST_HEADINGS: usize = 5;
/// The words of a header, as in `Gene stable ID` and `hgnc_symbol`. R calls a column without a name `x` or `V1`.
const HEADING_WORDS: [&str; 20] = [
    "gene",
    "genes",
    "geneid",
    "genename",
    "genesymbol",
    "symbol",
    "symbols",
    "id",
    "ids",
    "name",
    "names",
    "locus",
    "orf",
    "transcript",
    "ensembl",
    "target",
    "feature",
    "identifier",
    "x",
    "v1",
];

/// The names in a text such as `PHO5, PHO8 PHO84`.
pub fn typed(text: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for group in text.split(|letter: char| letter.is_whitespace() || letter == ';') {
        for (index, word) in group.split(',').map(unquoted).filter(|word| !word.is_empty()).enumerate() {
            match names.last_mut() {
                // Yeast has genes such as ARG5,6.
                Some(last) if index > 0 && word.len() == 1 && is_number(word) && !is_number(last) => {
                    last.extend([",", word]);
                }
                _ => names.push(word.to_owned()),
            }
        }
    }
    names
}

/// The names in a file, plain or gzipped. `annotation` tells names from a header.
pub fn read_file(path: &Path, annotation: &Annotation) -> Result<Vec<String>> {
    let refusal = |format: FileFormat| format.refusal(Wanted::Genes).in_file(files::label(path));
    // A genome in the place of the list should be named before all of it has been read.
    if !files::is_stream(path) {
        let start = content::read_start(path)?;
        let format = FileFormat::of(&start);
        if start.starts_with(b">") || start.contains(&0) || matches!(format, FileFormat::Gff | FileFormat::Gtf) {
            return Err(refusal(format));
        }
    }
    Ok(read(&files::read_text(path, files::MAX_TEXT)?, Some(annotation)))
}

/// The first name on each line of `text`, below any header. A single line is read as [`typed`].
pub fn read(text: &str, annotation: Option<&Annotation>) -> Vec<String> {
    let is_known = |name: &str| annotation.is_some_and(|annotation| annotation.find(name) != Lookup::Missing);
    let mut rows: Vec<&str> = rows_of(text).collect();
    if let [only] = rows[..] {
        let is_value = |name: &String| name.parse::<f64>().is_ok() && !is_known(name);
        let names = typed(only);
        if !names.iter().any(is_value) {
            return names;
        }
    }

    // R and pandas number the rows, in a column of their own.
    let has_row_numbers = rows.len() > 1
        && rows[1..].iter().all(|row| matches!(cells(row)[..], [first, _, ..] if is_number(first) && !is_known(first)));
    let name_in = |row: &str| {
        let cells = cells(row);
        let is_numbered = has_row_numbers && cells.len() > 1 && (cells[0].is_empty() || is_number(cells[0]));
        let first = cells[usize::from(is_numbered)];
        // A name may hold a comma, or a space, if the annotation says so.
        let whole = unquoted(row.split('\t').next().unwrap_or(row));
        let word = unquoted(first.split_whitespace().next().unwrap_or(first));
        [whole, first].into_iter().find(|&name| name != word && is_known(name)).unwrap_or(word).to_owned()
    };

    let above_names = rows.iter().take(MOST_HEADINGS).take_while(|row| !is_known(&name_in(row))).count();
    if let Some(header) = rows[..above_names].iter().rposition(|row| is_heading(row)) {
        rows.drain(..=header);
    }
    rows.into_iter().map(name_in).filter(|name| !name.is_empty()).collect()
}

/// Whether most lines of `text` start with what looks like a gene's name, and none could be a sequence or a site.
pub(in crate::formats) fn recognise(text: &str) -> bool {
    let mut rows = 0;
    let mut named = 0;
    for row in rows_of(text).filter(|row| !is_heading(row)) {
        let is_bases = |word: &str| word.len() >= 5 && word.bytes().all(|byte| b"ACGTUNacgtun".contains(&byte));
        let mut words = row.split(|letter: char| !letter.is_ascii_alphabetic());
        if row.starts_with('>') || words.any(|word| word.len() > 25 || is_bases(word)) {
            return false;
        }
        rows += 1;
        named +=
            usize::from(typed(row).iter().find(|word| !is_number(word)).is_some_and(|word| looks_like_a_name(word)));
    }
    named > 0 && 2 * named >= rows
}

/// As `PHO5`, `unc-22`, `YBR093C` and `recA` do.
fn looks_like_a_name(word: &str) -> bool {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.(),".contains(&byte));
    match word.as_bytes() {
        [b'a'..=b'z', b'a'..=b'z', b'a'..=b'z', b'A'..=b'Z'] => !word.bytes().all(|byte| b"acgtACGT".contains(&byte)),
        [first, rest @ ..] => is_plain && first.is_ascii_alphabetic() && rest.iter().any(u8::is_ascii_digit),
        [] => false,
    }
}

fn rows_of(text: &str) -> impl Iterator<Item = &str> {
    let is_filler = |letter: char| letter.is_whitespace() || matches!(letter, ',' | ';' | '"' | '\u{feff}');
    let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{feff}').trim());
    lines.filter(move |line| {
        let content = line.trim_matches(is_filler);
        !content.is_empty() && !content.starts_with('#') && content != "sep="
    })
}

/// There is always at least one.
fn cells(row: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let is_delimiter = |letter: char| {
        is_quoted ^= letter == '"';
        !is_quoted && matches!(letter, '\t' | ',' | ';' | '|')
    };
    row.split(is_delimiter).map(unquoted).collect()
}

/// A prime at the end belongs to the name, as in the fly's `beta'COP` and yeast's `IMP2'`.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim().trim_matches(['"', '“', '”']).trim();
    cell.strip_prefix('\'').map_or(cell, |rest| rest.strip_suffix('\'').unwrap_or(rest))
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_heading(row: &str) -> bool {
    let first = cells(row).into_iter().find(|cell| !cell.is_empty()).unwrap_or_default().to_ascii_lowercase();
    let mut words = first.split(|letter: char| !letter.is_ascii_alphanumeric());
    // `gene_12` is a name.
    let is_numbered = first != "v1" && !first.contains(' ') && first.contains(|letter: char| letter.is_ascii_digit());
    row.starts_with([',', ';'])
        || row.starts_with("\"\"")
        || !is_numbered && words.any(|word| HEADING_WORDS.contains(&word))
}
