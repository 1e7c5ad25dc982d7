//! Adds sites to the text of a motif.

use rustc_hash::FxHashMap;

use super::{WrittenSite, line_before, written_sites};
use crate::Result;
use crate::alphabet::Alphabet;
use crate::formats::matrix::lines::TextLine;
use crate::formats::matrix::readers::site_table::SiteTable;
use crate::formats::matrix::{self, Options, declared, editable_text};
use crate::motif::{Kind, Motif, Table, edit};
use crate::text::rounded;

/// A table of numbers cannot show its sites, so each that is added gets a comment that starts so.
const ADDED: &str = "added ";

/// A site to add, as wide as the motif and in its direction.
pub(crate) struct NewSite {
    /// One word, such as its place in the genome.
    pub name: String,
    pub letters: String,
}

pub(crate) struct Added {
    pub text: String,
    /// How many of the sites were not there yet.
    pub count: usize,
    /// Whether the motif was numbers, which may have counted the same sites already.
    pub was_numbers: bool,
}

/// Adds those of `sites` that `text`, which reads as `motif`, lacks. `nsites` serves probabilities that state none.
pub(crate) fn add_sites(
    text: &str,
    motif: &Motif,
    sites: &[NewSite],
    options: Options,
    nsites: Option<f64>,
) -> Result<Added> {
    let counts = motif.counts_for("adding sites", nsites)?;
    let written = written_sites(text, options).ok().filter(|_| motif.kind != Kind::Iupac).unwrap_or_default();
    let known: Vec<String> = if motif.kind == Kind::Sites {
        motif.words.clone()
    } else {
        let listed = written.iter().map(|site| counted_part(&site.letters, motif.width()).to_ascii_uppercase());
        let noted = comments(text).filter_map(|comment| comment.strip_prefix(ADDED)?.split(' ').next());
        listed.chain(noted.map(str::to_owned)).collect()
    };
    let new = not_among(&known, sites, motif.alphabet);
    let was_numbers = written.is_empty() && motif.kind != Kind::Sites;
    if new.is_empty() {
        return Ok(Added { text: text.to_owned(), count: 0, was_numbers });
    }

    let words: Vec<&str> = new.iter().map(|site| &*site.letters).collect();
    let tally = Motif::from_sites(motif.alphabet, &words)?.table;
    let sums = counts.cells().iter().zip(tally.cells()).map(|(old, new)| rounded(old + new, 12));
    let table = Table::new(tally.letters(), sums.collect());

    let is_as_meant = |text: &String| {
        let is_close = |(read, meant): (&f64, &f64)| (read - meant).abs() < 1e-6;
        matrix::read(text, "", options).is_ok_and(|mut read| {
            let read = read.motifs.swap_remove(0).following(motif.alphabet).table;
            read.cells().len() == table.cells().len() && read.cells().iter().zip(table.cells()).all(is_close)
        })
    };
    let in_own_style = written.last().map(|last| appended(text, last, &new, motif.width())).filter(is_as_meant);
    let text = in_own_style.unwrap_or_else(|| laid_out_anew(text, motif, table, &new));
    Ok(Added { text, count: new.len(), was_numbers })
}

/// A site without the lower-case flanks that the motif leaves out.
fn counted_part(letters: &str, width: usize) -> &str {
    if letters.len() == width { letters } else { letters.trim_matches(|letter: char| letter.is_ascii_lowercase()) }
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    TextLine::all(text).into_iter().filter_map(|line| line.comment())
}

/// Those of `sites` that `known` does not account for. Each known word accounts for one site, on either strand.
fn not_among<'a>(known: &[String], sites: &'a [NewSite], alphabet: Alphabet) -> Vec<&'a NewSite> {
    let spelt = |word: &str| {
        let respell = |letter| alphabet.code(letter).map_or(char::from(letter), |code| alphabet.letter(code.into()));
        word.bytes().map(respell).collect::<String>()
    };
    let is_definite = |letter: &u8| alphabet.code(*letter).is_some();
    let mut unused: FxHashMap<String, usize> = FxHashMap::default();
    let mut incomplete: Vec<String> = Vec::new();
    for word in known {
        let definite = word.bytes().filter(is_definite).count();
        if definite == word.len() {
            *unused.entry(spelt(word)).or_default() += 1;
        } else if 2 * definite > word.len() {
            incomplete.push(spelt(word));
        }
    }

    let mut take = |word: &str| {
        if let Some(left) = unused.get_mut(word).filter(|left| **left > 0) {
            *left -= 1;
            return true;
        }
        // A footprint that ends early is the same site as a hit that has all of its letters.
        let fits = |known: &String| known.bytes().zip(word.bytes()).all(|(own, hit)| own == hit || !is_definite(&own));
        incomplete.iter().position(fits).map(|index| incomplete.swap_remove(index)).is_some()
    };
    let mut is_known = |site: &NewSite| {
        take(&spelt(&site.letters))
            || alphabet == Alphabet::Dna && take(&edit::reverse_complement_word(alphabet, &site.letters))
    };
    sites.iter().filter(|site| !is_known(site)).collect()
}

/// `text` with `sites` after its `last`, written as that one is.
fn appended(text: &str, last: &WrittenSite, sites: &[&NewSite], width: usize) -> String {
    let lines = TextLine::all(text);
    let table = SiteTable::of(&lines);
    let is_fasta = lines.iter().any(|line| line.header().is_some());
    let flank = last.letters.find(counted_part(&last.letters, width)).unwrap_or(0);
    let before = line_before(text, last.span.start);
    let indent = " ".repeat(flank + if before.trim().is_empty() { before.len() } else { 0 });
    let separator = ["\t", ",", ";"].into_iter().find(|sign| lines[last.line - 1].text.contains(sign)).unwrap_or(" ");

    let line_end = text[last.span.end..].find('\n').map_or(text.len(), |distance| last.span.end + distance);
    let mut longer = text[..line_end].to_owned();
    for NewSite { name, letters } in sites {
        longer += &match &table {
            Some(table) => format!("\n{}", table.new_row(name, letters).join(separator)),
            None if is_fasta => format!("\n>{name}\n{indent}{letters}"),
            None => format!("\n{indent}{letters}"),
        };
    }
    longer + &text[line_end..]
}

/// The motif with `sites` in it, in the editor's own layout. `table` has its new counts, and the comments stay.
fn laid_out_anew(text: &str, motif: &Motif, table: Table, sites: &[&NewSite]) -> String {
    let mut grown = Motif { table, ..motif.clone() };
    if motif.kind == Kind::Sites {
        grown.words.extend(sites.iter().map(|site| site.letters.clone()));
    } else {
        grown = Motif { kind: Kind::Counts, nsites: None, words: Vec::new(), undecided: false, ..grown };
    }

    let mut anew = editable_text(&grown);
    for comment in comments(text).filter(|comment| !declared::is_declaration(comment)) {
        anew += &format!("# {comment}\n");
    }
    for site in sites.iter().filter(|_| grown.words.is_empty()) {
        anew += &format!("# {ADDED}{} {}\n", site.letters, site.name);
    }
    anew
}
