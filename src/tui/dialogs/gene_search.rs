//! Finds the genes whose names hold what has been typed so far.

use std::sync::Arc;

use memchr::memmem::Finder;

use crate::formats::annotation::{Annotation, Gene, Lookup, Target};

/// The genes of an annotation in alphabetical order, those with a symbol first.
pub struct GeneSearch {
    pub annotation: Arc<Annotation>,
    entries: Vec<Entry>,
}

struct Entry {
    gene: usize,
    /// Its names in lower case, the main one first, with a line end before and after each.
    names: String,
}

/// How the typed text lies in a gene's names, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    StartsMainName,
    StartsOtherName,
    Inside,
}

impl GeneSearch {
    pub fn new(annotation: Arc<Annotation>) -> Self {
        let genes = annotation.genes();
        let mut entries: Vec<Entry> =
            genes.iter().enumerate().map(|(index, gene)| Entry { gene: index, names: searchable(gene) }).collect();
        let lacks_symbol = |entry: &Entry| genes[entry.gene].symbol.is_none();
        entries.sort_by(|a, b| (lacks_symbol(a), &a.names).cmp(&(lacks_symbol(b), &b.names)));
        // The first lookup builds the index of names, which should not wait for a key.
        annotation.find("");
        Self { annotation, entries }
    }

    /// What `--genes` would take `typed` for comes first, and may be a transcript.
    pub fn matches(&self, typed: &str) -> Vec<Target> {
        let mut targets = match self.annotation.find(typed) {
            Lookup::Found(target) => vec![target],
            Lookup::Ambiguous(targets) => targets,
            Lookup::Missing => Vec::new(),
        };
        let at_start = format!("\n{}", typed.to_ascii_lowercase());
        let anywhere = Finder::new(&at_start[1..]);
        let rank_of = |entry: &Entry| {
            if entry.names.starts_with(&at_start) {
                Rank::StartsMainName
            } else if entry.names.contains(&at_start) {
                Rank::StartsOtherName
            } else {
                Rank::Inside
            }
        };

        let is_listed = |entry: &Entry| targets.contains(&Target::gene(entry.gene));
        let mut partial: Vec<&Entry> = self.entries.iter().collect();
        partial.retain(|entry| anywhere.find(entry.names.as_bytes()).is_some() && !is_listed(entry));
        partial.sort_by_cached_key(|entry| rank_of(entry));
        targets.extend(partial.into_iter().map(|entry| Target::gene(entry.gene)));
        targets
    }

    /// The name that the `genes` setting holds for `target`.
    pub fn name_of(&self, target: Target) -> &str {
        match target.transcript {
            Some(transcript) => &self.annotation.genes()[target.gene].transcripts[transcript].id,
            None => self.annotation.unique_name(target.gene),
        }
    }
}

fn searchable(gene: &Gene) -> String {
    let mut text = String::from("\n");
    for name in gene.symbol.iter().chain([&gene.id]).chain(&gene.aliases) {
        text.extend([name, "\n"]);
    }
    text.make_ascii_lowercase();
    text
}
