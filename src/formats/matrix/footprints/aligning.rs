//! Rewrites footprints of unequal length as aligned sites.

use std::ops::Range;

use super::{WrittenSite, line_before, written_sites};
use crate::alphabet::{Alphabet, Strand, Strands};
use crate::analysis::align::{Footprint, align};
use crate::error::bail;
use crate::formats::files;
use crate::formats::matrix::lines::TextLine;
use crate::formats::matrix::readers::words;
use crate::formats::matrix::{self, Options};
use crate::motif::{MAX_WIDTH, Motif, edit};
use crate::text::{counted, excerpt, grouped};
use crate::{Error, Result};

const GAPS: [char; 3] = ['-', '.', '*'];
/// The account names the lines of this many turned sites.
const MOST_NAMED: usize = 8;

/// Footprints that have been lined up.
#[derive(Debug, Clone)]
pub struct Aligned {
    /// The text with every letter still in it. The motif is in upper case, its flanks are in lower case, and `-` stands
    /// where a footprint ends early.
    pub text: String,
    /// What was done, as in `12 sites on 15 columns; reverse-complemented line 3`.
    pub account: String,
    /// Why the result deserves a second look, if it does.
    pub doubt: Option<String>,
}

/// A footprint on the strand that it was aligned on, and the column of its first letter.
struct Row {
    letters: String,
    start: isize,
}

impl Row {
    fn end(&self) -> isize {
        self.start + self.letters.len() as isize
    }

    /// Its letters in `columns`, with a gap for each that it does not reach.
    fn within(&self, columns: Range<isize>) -> String {
        let letter = |column| usize::try_from(column - self.start).ok().and_then(|at| self.letters.as_bytes().get(at));
        columns.map(|column| letter(column).map_or('-', |&letter| char::from(letter))).collect()
    }

    fn flank(&self, columns: Range<isize>) -> String {
        self.within(columns).replace(GAPS, "").to_ascii_lowercase()
    }
}

/// Aligns a list, FASTA text or table of sites without gaps. `strands` is the setting, which for DNA is both.
///
/// ```
/// use motifdeck::formats::matrix::{self, Options};
///
/// let aligned = matrix::align_sites("GGTTGACAGC\nTTGACAGCAT\nCGCTGTCAA\nTTGACAGC\n", Options::default(), None)?;
/// assert_eq!(aligned.text, "ggTTGACAGC\n  TTGACAGCat\n  TTGACAGCg\n  TTGACAGC\n");
/// # Ok::<(), motifdeck::Error>(())
/// ```
pub fn align_sites(text: &str, options: Options, strands: Option<Strands>) -> Result<Aligned> {
    let text = &*files::unix_lines(text.trim_start_matches('\u{feff}'));
    let sites = written_sites(text, options)?;
    let alphabet = checked_alphabet(&sites, text, options)?;
    let usual = if alphabet == Alphabet::Dna { Strands::Both } else { Strands::Plus };

    let bare: Vec<String> = sites.iter().map(|site| site.letters.trim_matches(GAPS).to_ascii_uppercase()).collect();
    let footprints: Vec<Footprint> =
        bare.iter().map(|letters| letters.bytes().map(|letter| alphabet.code(letter)).collect()).collect();
    let alignment = align(&footprints, alphabet, strands.unwrap_or(usual));

    let mut rows = Vec::new();
    let mut turned_lines = Vec::new();
    for ((site, mut letters), placement) in sites.iter().zip(bare).zip(&alignment.placements) {
        if placement.strand == Strand::Minus {
            letters = edit::reverse_complement_word(alphabet, &letters);
            turned_lines.push(site.line);
        }
        rows.push(Row { letters, start: placement.start });
    }

    // In a table of peptides, lower case would not read back as flanks. Every letter then gets a column.
    let mut columns = alignment.columns;
    let mut aligned = rewritten(text, &sites, &rows, columns.clone());
    if !reads_back(&aligned, &rows, columns.clone(), options) {
        columns = rows.iter().fold(columns, |all, row| all.start.min(row.start)..all.end.max(row.end()));
        aligned = rewritten(text, &sites, &rows, columns.clone());
        matrix::read(&aligned, "", options)?;
    }
    let doubt = "they agree little better than unrelated sequences would, so check the result";
    Ok(Aligned {
        text: aligned,
        account: account(&rows, columns, &turned_lines),
        doubt: (!alignment.is_convincing).then(|| doubt.to_owned()),
    })
}

/// The alphabet of `sites`, if they can be aligned.
fn checked_alphabet(sites: &[WrittenSite], text: &str, options: Options) -> Result<Alphabet> {
    if sites.len() < 2 {
        bail!("aligning takes at least two sites");
    }
    let stated = options.alphabet.or(words::declarations(&TextLine::all(text))?.alphabet);
    let guessed = || Alphabet::guess(sites.iter().flat_map(|site| site.letters.bytes()));
    let alphabet = stated.or_else(guessed).unwrap_or(Alphabet::Dna);

    for site in sites {
        let fault = |cause: String| Err(Error::at(site.line, format!("site {} {cause}", excerpt(&site.letters))));
        if site.letters.len() > MAX_WIDTH {
            return fault(format!("has over {MAX_WIDTH} letters; `discover` finds motifs in longer sequences"));
        }
        Motif::from_sites(alphabet, &[&site.letters]).map_err(|error| error.with_line(Some(site.line)))?;
        if site.letters.trim_matches(GAPS).is_empty() {
            return fault("has no letters".to_owned());
        }
    }
    // A name beside a peptide is made of amino acids too.
    if let Some(pair) = sites.windows(2).find(|pair| pair[0].line == pair[1].line).filter(|_| alphabet.is_protein()) {
        return Err(Error::at(pair[0].line, "to align peptides, write one on each line, or name them as FASTA"));
    }
    Ok(alphabet)
}

/// `text` with each of `sites` replaced by its row, indented so that `columns` stand under each other.
fn rewritten(text: &str, sites: &[WrittenSite], rows: &[Row], columns: Range<isize>) -> String {
    let left_flank = |row: &Row| row.flank(row.start..columns.start);
    let indent_of = |site: &WrittenSite, row: &Row| {
        let since_tab = line_before(text, site.span.start).rsplit('\t').next().unwrap_or_default();
        since_tab.chars().count() + left_flank(row).len()
    };
    let has_line_each = sites.windows(2).all(|pair| pair[0].line != pair[1].line);
    let indents: Vec<usize> =
        sites.iter().zip(rows).map(|(site, row)| if has_line_each { indent_of(site, row) } else { 0 }).collect();
    let deepest = indents.iter().copied().max().unwrap_or(0);

    let mut aligned = String::new();
    let mut copied_up_to = 0;
    for ((site, row), indent) in sites.iter().zip(rows).zip(indents) {
        aligned += &text[copied_up_to..site.span.start];
        aligned += &" ".repeat(deepest - indent);
        aligned += &left_flank(row);
        aligned += &row.within(columns.clone());
        aligned += &row.flank(columns.end..row.end());
        copied_up_to = site.span.end;
    }
    aligned + &text[copied_up_to..]
}

fn reads_back(aligned: &str, rows: &[Row], columns: Range<isize>, options: Options) -> bool {
    matrix::read(aligned, "", options).is_ok_and(|read| {
        let motif = &read.motifs[0];
        // A table with counts keeps no words.
        motif.width() == columns.len() && [0, rows.len()].contains(&motif.words.len())
    })
}

fn account(rows: &[Row], columns: Range<isize>, turned_lines: &[usize]) -> String {
    let mut parts = vec![format!("{} on {}", counted(rows.len(), "site"), counted(columns.len(), "column"))];
    if turned_lines.len() > MOST_NAMED {
        parts.push(format!("reverse-complemented {} of them", grouped(turned_lines.len())));
    } else if !turned_lines.is_empty() {
        let numbers: Vec<String> = turned_lines.iter().map(usize::to_string).collect();
        let noun = if numbers.len() == 1 { "line" } else { "lines" };
        parts.push(format!("reverse-complemented {noun} {}", numbers.join(", ")));
    }

    let flank_letters = |row: &Row| row.flank(row.start..columns.start).len() + row.flank(columns.end..row.end()).len();
    let outside: usize = rows.iter().map(flank_letters).sum();
    if outside > 0 {
        parts.push(format!("{} not counted", counted(outside, "flanking letter")));
    }
    let short = rows.iter().filter(|row| row.start > columns.start || row.end() < columns.end).count();
    if short > 0 {
        parts.push(format!("{} padded with -", counted(short, "short site")));
    }
    parts.join("; ")
}
