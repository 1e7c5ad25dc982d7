//! Aligned sites, as lines, words or FASTA, and lone IUPAC words.

use super::site_table::SiteTable;
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::formats::cells;
use crate::formats::matrix::declared::Declared;
use crate::formats::matrix::lines::TextLine;
use crate::formats::matrix::{InputFormat, Options, Records};
use crate::motif::{Kind, Motif, check_width};
use crate::{Error, Result};

/// The note on a motif whose sites stand in upper case among their flanks.
pub(crate) const FLANKS_LEFT_OUT: &str = "upper case marks the sites; their lower-case flanks were left out";

/// FASTA is not wrapped in lines shorter than this.
const NARROWEST_WRAP: usize = 40;
/// A record is given up at this length, so that a genome is not copied first.
const LONGEST_RECORD: usize = 100_000;

/// A site, and the line it starts on.
#[derive(Debug, Clone)]
pub(in crate::formats::matrix) struct Site {
    pub line: usize,
    pub letters: String,
}

pub(super) fn read(text: &str, options: Options) -> Result<Records> {
    let lines = TextLine::all(text);
    let declared = declarations(&lines)?;
    let options =
        Options { kind: options.kind.or(declared.kind), alphabet: options.alphabet.or(declared.alphabet), ..options };

    let motif = match SiteTable::of(&lines) {
        Some(table) => table.motif(options)?,
        None => read_list(&lines, options)?,
    };
    let format = if motif.kind == Kind::Iupac { InputFormat::Iupac } else { InputFormat::Sites };
    Ok(Records::of_one(format, Motif { nsites: declared.nsites, ..motif }))
}

/// What the comments among `lines` state.
pub(in crate::formats::matrix) fn declarations(lines: &[TextLine<'_>]) -> Result<Declared> {
    let mut declared = Declared::default();
    for line in lines {
        if let Some(comment) = line.text.strip_prefix('#') {
            declared.read(comment).map_err(|error| error.on_line(line.number))?;
        }
    }
    Ok(declared)
}

/// The sites of a list or of FASTA, whatever their lengths.
pub(in crate::formats::matrix) fn listed_sites(lines: &[TextLine<'_>], options: Options) -> Result<Vec<Site>> {
    let mut sites = collect_sites(lines)?;
    drop_title(&mut sites, options.alphabet.or(declarations(lines)?.alphabet));
    Ok(sites)
}

fn read_list(lines: &[TextLine<'_>], options: Options) -> Result<Motif> {
    let mut sites = collect_sites(lines)?;
    let title_end = drop_title(&mut sites, options.alphabet);
    let mut motif = tally_marked(sites, options)?;
    if let Some(line) = title_end {
        motif.notes.insert(0, format!("the text up to line {line} was read as a title"));
    }
    Ok(motif)
}

/// As [`tally`], for sites that may be marked in upper case among their flanks.
pub(super) fn tally_marked(mut sites: Vec<Site>, options: Options) -> Result<Motif> {
    let had_flanks = keep_upper_case(&mut sites);
    let mut motif = tally(&sites, options)?;
    if had_flanks {
        motif.notes.push(FLANKS_LEFT_OUT.to_owned());
    }
    Ok(motif)
}

/// The motif of `sites`, without an ID. One word alone is an IUPAC word, unless `options` say otherwise.
pub(super) fn tally(sites: &[Site], options: Options) -> Result<Motif> {
    let Some(first) = sites.first() else { bail!("no matrix was found in it") };
    check_length(first)?;

    let words: Vec<&str> = sites.iter().map(|site| &*site.letters).collect();
    let alphabet = options.alphabet.or_else(|| Alphabet::guess(words.iter().flat_map(|word| word.bytes())));
    let motif = Motif::from_sites(alphabet.unwrap_or(Alphabet::Dna), &words).map_err(|error| {
        // The error counts sites where lines are wanted.
        let line = error.line().map(|site| sites[site - 1].line);
        error.with_line(line)
    })?;

    let kind = match options.kind {
        Some(Kind::Iupac | Kind::Probabilities) | None if sites.len() == 1 => Kind::Iupac,
        Some(Kind::Sites | Kind::Counts) | None => Kind::Sites,
        Some(other) => bail!("these are aligned sites, so --kind {other} does not apply"),
    };
    Ok(Motif { id: String::new(), kind, undecided: alphabet.is_none(), ..motif })
}

fn collect_sites(lines: &[TextLine<'_>]) -> Result<Vec<Site>> {
    let mut sites: Vec<Site> = Vec::new();
    let mut is_fasta = false;
    for line in lines {
        // Two semicolons are empty cells rather than a comment.
        if line.text.starts_with('#') || line.raw.starts_with(';') && !line.raw.starts_with(";;") {
            continue;
        }
        if line.header().is_some() {
            is_fasta = true;
            sites.push(Site { line: line.number, letters: String::new() });
            continue;
        }
        if has_letter_class(line.text) {
            let cause = "letters in brackets are not read; use IUPAC codes, such as S for [CG]";
            return Err(Error::at(line.number, cause));
        }

        for word in cells::split(line.text.strip_prefix("iupac:").unwrap_or(line.text)) {
            match sites.last_mut() {
                Some(record) if is_fasta => extend_record(record, line.number, word)?,
                _ => sites.push(Site { line: line.number, letters: word.to_owned() }),
            }
        }
    }

    if let Some(empty) = sites.iter().find(|site| site.letters.is_empty()) {
        return Err(Error::at(empty.line, "this header has neither a matrix nor a site under it"));
    }
    Ok(sites)
}

fn extend_record(record: &mut Site, line: usize, word: &str) -> Result<()> {
    if record.letters.is_empty() {
        record.line = line;
    } else if word.len() == record.letters.len() && word.len() < NARROWEST_WRAP {
        return Err(Error::at(line, "several sites stand under one header; give each its own, or none"));
    }

    record.letters.push_str(word);
    if record.letters.len() > LONGEST_RECORD { check_length(record) } else { Ok(()) }
}

fn check_length(site: &Site) -> Result<()> {
    check_width(site.letters.len())
        .map_err(|error| error.about("this looks like sequence to scan, not a motif").on_line(site.line))
}

/// Whether `text` is a pattern such as `CA[CG]TG`, whose parts would pass for three sites.
fn has_letter_class(text: &str) -> bool {
    let bracket_touches_letter = |pair: &[u8]| matches!(pair, [b'A'..=b'Z' | b']', b'['] | [b']', b'A'..=b'Z']);
    text.contains('[') && text.to_ascii_uppercase().as_bytes().windows(2).any(bracket_touches_letter)
}

/// What the sites at the end of a list look like, to hold the words at its start against.
struct UsualSite {
    length: usize,
    is_nucleotides: bool,
    is_upper_case: bool,
}

impl UsualSite {
    fn is_stray(&self, byte: u8) -> bool {
        if self.is_nucleotides {
            return Alphabet::Dna.meanings(byte).is_none();
        }
        !byte.is_ascii_alphabetic() && byte != b'-' || self.is_upper_case && byte.is_ascii_lowercase()
    }

    /// Whether `word` is not a site, not even a spoilt one. A spoilt site must be reported rather than dropped.
    fn rules_out(&self, word: &str) -> bool {
        let strays = word.bytes().filter(|&byte| self.is_stray(byte)).count();
        let is_mistyped = word.len().abs_diff(self.length) <= 1 && strays <= 1;
        let is_of_other_alphabet =
            word.len() == self.length && word.bytes().all(|byte| byte.is_ascii_uppercase() || b"-.*".contains(&byte));

        let mut runs_of_letters = word.as_bytes().split(|&byte| self.is_stray(byte));
        let has_run_into_text =
            self.is_nucleotides && self.length > 5 && runs_of_letters.any(|run| run.len() >= self.length);
        let marked = word.trim_matches(|c: char| c.is_ascii_lowercase());
        let has_flanks =
            self.length > 2 && marked.len() == self.length && !marked.bytes().any(|byte| self.is_stray(byte));
        strays > 0 && !has_flanks && !is_mistyped && !is_of_other_alphabet && !has_run_into_text
    }

    fn is_title(&self, line: &[Site]) -> bool {
        let is_site = |word: &str| word.len() == self.length && word.len() > 5 && !self.rules_out(word);
        line.iter().any(|word| self.rules_out(&word.letters)) && !line.iter().any(|word| is_site(&word.letters))
    }
}

/// Drops up to three leading lines that cannot be sites like the rest. Returns the last line dropped.
fn drop_title(sites: &mut Vec<Site>, stated: Option<Alphabet>) -> Option<usize> {
    let last = sites.last()?;
    let later_letters = sites[sites.len() / 2..].iter().rev().take(20).flat_map(|site| site.letters.bytes());
    let alphabet = stated.or_else(|| Alphabet::guess(later_letters));
    let usual = UsualSite {
        length: last.letters.len(),
        is_nucleotides: alphabet.is_some_and(|alphabet| !alphabet.is_protein()),
        is_upper_case: !last.letters.contains(|c: char| c.is_ascii_lowercase()),
    };

    let first_lines = sites.chunk_by(|a, b| a.line == b.line).take(3);
    let title_end = first_lines.take_while(|line| line[0].line < last.line && usual.is_title(line)).last()?[0].line;
    if sites.iter().filter(|site| site.line > title_end).count() < 2 {
        return None;
    }
    sites.retain(|site| site.line > title_end);
    Some(title_end)
}

/// Cuts each site down to its upper-case part, if that and nothing else aligns them. Returns whether it did.
fn keep_upper_case(sites: &mut [Site]) -> bool {
    let Some(first) = sites.first() else { return false };
    let is_lower = |c: char| c.is_ascii_lowercase();
    let left_flank = |site: &Site| site.letters.len() - site.letters.trim_start_matches(is_lower).len();
    let is_aligned_with_first =
        |site: &Site| site.letters.len() == first.letters.len() && left_flank(site) == left_flank(first);

    let width = first.letters.trim_matches(is_lower).len();
    let is_marked = |site: &Site| {
        let marked = site.letters.trim_matches(is_lower);
        marked.len() == width && !marked.contains(is_lower)
    };
    if width == 0 || sites.iter().all(is_aligned_with_first) || !sites.iter().all(is_marked) {
        return false;
    }

    for site in sites {
        site.letters.retain(|c| !is_lower(c));
    }
    true
}
