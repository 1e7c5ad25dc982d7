//! Variants as people type them: `chr5:1295113:G>A`, `5-1295113-G-A`, `chr5:g.1,295,113G>A` and `CCCGGA[G/A]GGGGCT`.

use super::{Flanks, Variant};
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::text::excerpt;
use crate::{Error, Result};

/// What a variant with flanks gives as its sequence.
const OWN_SEQUENCE: &str = "typed";
/// Its ID has at most this many letters of each flank.
const FLANK_IN_ID: usize = 25;
const FORMS: &str = "chr5:1295113:G>A, or the letters around it, as in CCCGGA[G/A]GGGGCT";
/// What may stand between the parts of a variant.
const SEPARATORS: [char; 8] = [':', '-', '_', '/', ',', ';', ' ', '\t'];

#[derive(Default)]
pub(super) struct Parser {
    /// From a line such as `>rs12740374` just before.
    name: Option<String>,
    lines: usize,
}

impl Parser {
    /// A line has one variant, perhaps with a name beside it, or several without names.
    pub fn parse(&mut self, line: &str, number: usize) -> Result<Vec<Variant>> {
        let line = line.replace('"', "").replace('→', ">");
        let line = line.trim().trim_matches([',', ';']);
        self.lines += 1;
        if let Some(name) = line.strip_prefix('>') {
            self.name = name.split_whitespace().next().map(str::to_owned);
            return Ok(Vec::new());
        }

        let mut variants = variants_in(line);
        let is_heading = self.lines == 1 && !line.contains(|letter: char| letter.is_ascii_digit() || letter == '[');
        if variants.is_empty() && !is_heading && !line.is_empty() {
            return Err(refusal(line));
        }
        for variant in &mut variants {
            if variant.flanks.is_none() && variant.reference == "-" {
                bail!(
                    "programs differ on where `{}` inserts; give the letter before it in both alleles, as in G>GA",
                    excerpt(line)
                );
            }
            variant.line = number;
            if let Some(name) = self.name.take() {
                variant.id = name;
            }
        }
        Ok(variants)
    }
}

/// Whether `text` starts with a variant, or with what is meant as one but cannot be used.
pub(crate) fn looks_typed(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '>']));
    lines
        .next()
        .is_some_and(|line| !variants_in(&line.replace('→', ">")).is_empty() || is_rs_number(line) || is_hgvs(line))
}

fn variants_in(line: &str) -> Vec<Variant> {
    let words: Vec<&str> =
        line.split(|letter: char| letter.is_whitespace() || letter == ';').filter(|word| !word.is_empty()).collect();
    let several: Option<Vec<Variant>> = words.iter().map(|word| one(word.trim_end_matches(','))).collect();
    if let Some(several) = several.or_else(|| one(line).map(|only| vec![only])) {
        return several;
    }

    // A name stands before the variant or after it.
    let divides = |letter: char| letter.is_whitespace() || letter == ',' || letter == ';';
    let named = |name: &str, variant: &str| {
        let is_plain = !name.is_empty() && !name.contains(['[', '>']);
        Some(Variant { id: name.to_owned(), ..one(variant.trim_matches(divides)).filter(|_| is_plain)? })
    };
    let first = line.split_once(divides).and_then(|(name, variant)| named(name, variant));
    first.or_else(|| line.rsplit_once(divides).and_then(|(variant, name)| named(name, variant))).into_iter().collect()
}

fn one(text: &str) -> Option<Variant> {
    if text.contains('[') { with_flanks(text) } else { with_position(text) }
}

fn is_allele(text: &str) -> bool {
    text == "-"
        || !text.is_empty()
            && text.bytes().all(|letter| Alphabet::Dna.code(letter).is_some() || letter.eq_ignore_ascii_case(&b'N'))
}

fn with_flanks(text: &str) -> Option<Variant> {
    // Databases print the flanks in blocks of ten.
    let text: String = text.split_whitespace().collect();
    let (before, rest) = text.split_once('[')?;
    let (alleles, after) = rest.split_once(']')?;
    let mut alleles = alleles.split(['/', '>']).map(|allele| if allele.is_empty() { "-" } else { allele }.to_owned());
    let reference = alleles.next()?;
    let alternatives: Vec<String> = alleles.collect();

    let is_flank = |flank: &str| flank.bytes().all(|letter| Alphabet::Dna.meanings(letter).is_some());
    let has_alleles =
        is_allele(&reference) && !alternatives.is_empty() && alternatives.iter().all(|allele| is_allele(allele));
    (has_alleles && is_flank(before) && is_flank(after)).then(|| Variant {
        id: format!(
            "{}[{reference}/{}]{}",
            &before[before.len().saturating_sub(FLANK_IN_ID)..],
            alternatives.join("/"),
            &after[..after.len().min(FLANK_IN_ID)]
        ),
        sequence: OWN_SEQUENCE.to_owned(),
        position: before.len() + 1,
        reference,
        alternatives,
        flanks: Some(Flanks { before: before.to_owned(), after: after.to_owned() }),
        ..Variant::default()
    })
}

/// It is read from the right, since the name of a chromosome may hold any of the separators.
fn with_position(text: &str) -> Option<Variant> {
    // GTEx ends its names with the build.
    let core = ["_b38", "_b37"].iter().find_map(|build| text.strip_suffix(build)).unwrap_or(text);
    let (rest, alternatives) = match core.rsplit_once('>') {
        Some((rest, alleles)) => (rest.trim_end(), alleles.split([',', '/']).map(str::trim).collect()),
        None => trailing_allele(core).and_then(|(rest, allele)| Some((without_separator(rest)?, vec![allele])))?,
    };
    let (rest, reference) = trailing_allele(rest)?;
    let (rest, position) = trailing_number(without_separator(rest).unwrap_or(rest))?;
    let sequence = without_separator(rest.strip_suffix("g.").or(rest.strip_suffix("m.")).unwrap_or(rest))?;

    let is_name =
        !sequence.is_empty() && !sequence.contains(|letter: char| letter.is_whitespace() || ",;>".contains(letter));
    // Positions such as `:c.-124` count along a transcript.
    let is_name = is_name && !sequence.ends_with('.');
    (is_name && alternatives.iter().all(|allele| is_allele(allele))).then(|| Variant {
        id: if text.contains(char::is_whitespace) {
            format!("{sequence}:{position}:{reference}>{}", alternatives.join(","))
        } else {
            text.to_owned()
        },
        sequence: sequence.to_owned(),
        position,
        reference: reference.to_owned(),
        alternatives: alternatives.into_iter().map(str::to_owned).collect(),
        ..Variant::default()
    })
}

/// `text` without the one separator at its end and the spaces around that.
fn without_separator(text: &str) -> Option<&str> {
    let trimmed = text.trim_end();
    trimmed.strip_suffix(SEPARATORS).map(str::trim_end).or((trimmed.len() < text.len()).then_some(trimmed))
}

fn trailing_allele(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_suffix('-').unwrap_or(text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic()));
    Some((rest, &text[rest.len()..])).filter(|(_, allele)| is_allele(allele))
}

/// A comma belongs to the number only between groups of three digits that a separator of another kind precedes.
fn trailing_number(text: &str) -> Option<(&str, usize)> {
    let grouped = text.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ',');
    let mut groups = text[grouped.len()..].split(',');
    let starts_well = groups.next().is_some_and(|first| (1..=3).contains(&first.len()));
    let is_grouped =
        starts_well && groups.all(|group| group.len() == 3) && grouped.ends_with([':', '-', '_', '.', ' ', '\t']);
    let rest = if is_grouped { grouped } else { text.trim_end_matches(|letter: char| letter.is_ascii_digit()) };
    Some((rest, text[rest.len()..].replace(',', "").parse().ok()?))
}

fn is_rs_number(text: &str) -> bool {
    let digits = text.split([' ', '\t', ',']).next().and_then(|word| word.strip_prefix("rs"));
    digits.is_some_and(|digits| digits.parse::<u64>().is_ok())
}

fn is_hgvs(text: &str) -> bool {
    [":c.", ":g.", ":n.", ":p."].iter().any(|kind| text.contains(kind))
}

fn refusal(line: &str) -> Error {
    let shown = excerpt(line);
    Error::new(if is_rs_number(line) {
        format!(
            "`{shown}` is a name in dbSNP, which motifdeck cannot look up; give its place and alleles, as in {FORMS}"
        )
    } else if is_hgvs(line) {
        format!(
            "of HGVS only genomic substitutions are read, and `{shown}` is none; give the place in the genome with both alleles, as in chr5:1295113:GA>G"
        )
    } else {
        format!("`{shown}` is not a variant of DNA or RNA like {FORMS}")
    })
}
