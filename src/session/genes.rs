//! The `genes` setting, and the genes of an annotation that it comes to.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rustc_hash::FxHashSet;

use crate::error::bail;
use crate::formats::annotation::{Annotation, Lookup, Target, gene_list};
use crate::formats::files;
use crate::text::{counted, excerpt, grouped, printable};
use crate::{Error, Result};

/// The most names that a message lists.
const MOST_LISTED: usize = 10;
/// Finding the near misses of a name takes a pass over all genes.
const MOST_EXPLAINED: usize = 5;
const MOST_ALTERNATIVES: usize = 3;

/// The genes whose promoters are worked on.
#[derive(Debug, Clone, PartialEq)]
pub enum GeneChoice {
    /// Every gene of the annotation.
    All,
    /// IDs, symbols or aliases of genes, or IDs of transcripts.
    Names(Vec<String>),
    /// A file with a name first on each line.
    File(PathBuf),
}

/// A gene or transcript under the name that the user gave it.
#[derive(Debug, Clone)]
pub(super) struct ChosenGene {
    pub name: String,
    pub target: Target,
}

/// The genes that were found, and what a user should know of the others.
#[derive(Debug, Default)]
pub(super) struct Matches {
    pub genes: Vec<ChosenGene>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl GeneChoice {
    /// The file, if there is one.
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub(super) fn file_mut(&mut self) -> Option<&mut PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// It is an error if no name matches.
    pub(super) fn find_in(&self, annotation: &Annotation) -> Result<Matches> {
        match self {
            Self::All => {
                let chosen =
                    |gene| ChosenGene { name: annotation.unique_name(gene).to_owned(), target: Target::gene(gene) };
                let mut matches =
                    Matches { genes: (0..annotation.genes().len()).map(chosen).collect(), ..Matches::default() };
                if annotation.unstranded() > 0 {
                    matches
                        .warnings
                        .push(format!("{} without a strand left out", counted(annotation.unstranded(), "gene")));
                }
                Ok(matches)
            }
            Self::Names(names) => match_names(names, annotation),
            Self::File(path) => {
                let names = gene_list::read_file(path, annotation)?;
                match_names(&names, annotation).map_err(|error| error.in_file(files::label(path)))
            }
        }
    }
}

fn match_names(names: &[String], annotation: &Annotation) -> Result<Matches> {
    let mut matches = Matches::default();
    let mut missing = Vec::new();
    let mut ambiguous = Vec::new();
    let mut seen_names = FxHashSet::default();
    let mut seen_targets = FxHashSet::default();
    let mut repeated = 0;
    for name in names {
        let is_new = seen_names.insert(name);
        match annotation.find(name) {
            Lookup::Found(target) if seen_targets.insert(target) => {
                matches.genes.push(ChosenGene { name: name.clone(), target });
            }
            Lookup::Found(_) => repeated += 1,
            Lookup::Ambiguous(targets) if is_new => ambiguous.push(with_meanings(name, &targets, annotation)),
            Lookup::Missing if is_new => missing.push(name.as_str()),
            Lookup::Ambiguous(_) | Lookup::Missing => {}
        }
    }

    if repeated > 0 {
        matches.notes.push(format!("{} of a gene that is listed already left out", counted(repeated, "name")));
    }
    if !missing.is_empty() {
        matches.warnings.push(missing_warning(&missing, annotation));
    }
    if !ambiguous.is_empty() {
        let count = counted(ambiguous.len(), "ambiguous name");
        matches.warnings.push(printable(&format!("{count} left out; use an ID: {}", listed(ambiguous))).into_owned());
    }

    if names.is_empty() {
        bail!("it names no genes");
    }
    if matches.genes.is_empty() {
        bail!("no gene was found. {}. {}", matches.warnings.join("; "), naming_style(annotation));
    }
    Ok(matches)
}

/// As in `ABC (G1 on chr1 or G7 on chr5)`.
fn with_meanings(name: &str, targets: &[Target], annotation: &Annotation) -> String {
    let meaning = |target: &Target| {
        let gene = &annotation.genes()[target.gene];
        let id = target.transcript.map_or(&gene.id, |transcript| &gene.transcripts[transcript].id);
        format!("{id} on {}", annotation.chromosomes()[gene.chromosome])
    };
    let mut meanings: Vec<String> = targets.iter().take(MOST_ALTERNATIVES).map(meaning).collect();
    if targets.len() > MOST_ALTERNATIVES {
        meanings.push(format!("{} more", grouped(targets.len() - MOST_ALTERNATIVES)));
    }
    format!("{} ({})", excerpt(name), meanings.join(" or "))
}

fn missing_warning(missing: &[&str], annotation: &Annotation) -> String {
    let mut entries = Vec::new();
    for (index, name) in missing.iter().enumerate() {
        let is_explained = index < MOST_EXPLAINED && !is_date(name);
        let near = if is_explained { near_misses(name, annotation) } else { Vec::new() };
        let hint = if near.is_empty() { String::new() } else { format!(" (did you mean {}?)", near.join(", ")) };
        entries.push(format!("{}{hint}", excerpt(name)));
    }
    let mut warning = format!("{} not in the annotation: {}", counted(missing.len(), "name"), listed(entries));
    if let Some(date) = missing.iter().find(|name| is_date(name)) {
        warning += &format!(
            "; {date} looks like a name that a spreadsheet has made a date, as it does with SEPT2, MARCH1 and OCT1, \
             so import that column as text"
        );
    }
    printable(&warning).into_owned()
}

/// The names that differ least from `name`, if that is by a slip or two.
fn near_misses<'a>(name: &str, annotation: &'a Annotation) -> Vec<&'a str> {
    let wanted = name.to_ascii_lowercase();
    let mut least = if wanted.len() > 5 { 2 } else { 1 };
    let mut nearest = Vec::new();
    for gene in annotation.genes() {
        for known in gene.symbol.iter().chain([&gene.id]).chain(&gene.aliases) {
            if known.len().abs_diff(wanted.len()) > least {
                continue;
            }
            let distance = strsim::osa_distance(&wanted, &known.to_ascii_lowercase());
            if distance < least {
                least = distance;
                nearest.clear();
            }
            if distance == least {
                nearest.push(&**known);
            }
        }
    }
    // A slip is likelier late in a name than in its first letters.
    let shared_start =
        |known: &str| known.bytes().zip(name.bytes()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    nearest.sort_by_key(|&known| (std::cmp::Reverse(shared_start(known)), known));
    nearest.dedup();
    nearest.truncate(MOST_ALTERNATIVES);
    nearest
}

/// Such as `2-Sep`, `Sep-02` and `2024-09-02`.
fn is_date(name: &str) -> bool {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let parts: Vec<&str> = name.split(['-', '/', '.']).collect();
    let numbers = parts.iter().filter(|part| part.parse::<u16>().is_ok()).count();
    let months = parts.iter().filter(|part| MONTHS.iter().any(|month| part.eq_ignore_ascii_case(month))).count();
    numbers + months == parts.len() && numbers > 0 && (parts.len() == 3 || parts.len() == 2 && months == 1)
}

fn naming_style(annotation: &Annotation) -> String {
    let genes = annotation.genes();
    let with_symbols = genes.iter().filter(|gene| gene.symbol.is_some()).count();
    match genes.iter().find(|gene| gene.symbol.is_some()).or(genes.first()) {
        Some(gene) if with_symbols == 0 => format!("The annotation has no symbols, only IDs like {}", gene.id),
        Some(gene) => format!(
            "It has {}, with IDs like {}, and symbols like {} for {} of them",
            counted(genes.len(), "gene"),
            gene.id,
            gene.name(),
            grouped(with_symbols)
        ),
        None => String::new(),
    }
}

/// The first of `entries`, with a count of the rest.
pub(super) fn listed(mut entries: Vec<String>) -> String {
    let others = entries.len().saturating_sub(MOST_LISTED);
    entries.truncate(MOST_LISTED);
    if others == 0 { entries.join(", ") } else { format!("{} and {} more", entries.join(", "), grouped(others)) }
}

/// Judges by the spelling alone, so that a session means the same wherever it is opened.
fn is_file_name(text: &str) -> bool {
    if text == "-" || ["/", "./", "../", "~/"].iter().any(|start| text.starts_with(start)) {
        return true;
    }
    // `Y74C9A.2a` and `sox2.L` are genes.
    let is_extension = |ending: &str| ending.len() >= 2 && ending.bytes().all(|byte| byte.is_ascii_alphabetic());
    !text.contains(',') && (text.contains('/') || text.rsplit_once('.').is_some_and(|(_, ending)| is_extension(ending)))
}

impl FromStr for GeneChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text == "all" {
            return Ok(Self::All);
        }
        if is_file_name(text) {
            return Ok(Self::File(text.into()));
        }
        match gene_list::typed(text) {
            names if names.is_empty() => bail!("give names with commas between them, a file of names, or all"),
            names => Ok(Self::Names(names)),
        }
    }
}

impl Display for GeneChoice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => out.write_str("all"),
            Self::Names(names) => {
                // A gene may be called `all`, or be spelt like a file.
                let text = names.join(",");
                let is_mistakable = ["all", "none"].contains(&text.as_str()) || is_file_name(&text);
                write!(out, "{}{text}", if is_mistakable { "," } else { "" })
            }
            Self::File(path) => {
                let name = path.to_string_lossy();
                write!(out, "{}{name}", if is_file_name(&name) { "" } else { "./" })
            }
        }
    }
}
