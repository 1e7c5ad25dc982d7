//! The `control` setting, and the genome that a control of its windows is drawn from.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rand::SeedableRng;
use rand::seq::index;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rustc_hash::FxHashMap;

use crate::sequence::{Region, Sequences, pieces};
use crate::{Error, Result};

/// The genome is read in blocks of at least this many letters.
const SHORTEST_BLOCK: usize = 10_000;
/// A GC-rich region matches about one window in a hundred, so the pool must be much larger than the input.
const POOL_PER_LETTER: usize = 50;
const SMALLEST_POOL: usize = 20_000_000;
const LARGEST_POOL: usize = 400_000_000;

/// What the sequences are compared with.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum ControlChoice {
    /// Other promoters for genes, or else the genome for regions that leave room in it, or else a shuffle.
    #[default]
    Auto,
    /// The same letters in another order.
    Shuffle,
    /// Windows outside the regions, matched for length and GC content.
    Genome,
    /// The promoters of the genes that were not chosen.
    Promoters,
    /// A file of sequences, or of regions of the same genome.
    File(PathBuf),
}

impl ControlChoice {
    /// Those that need no file.
    pub(super) const KEYWORDS: [Self; 4] = [Self::Auto, Self::Shuffle, Self::Genome, Self::Promoters];

    /// The file, if there is one.
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub(super) fn file_mut(&mut self) -> Option<&mut PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    fn named(word: &str) -> Option<Self> {
        Self::KEYWORDS.into_iter().find(|choice| choice.to_string() == word)
    }
}

impl FromStr for ControlChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(if text.is_empty() { Self::Auto } else { Self::named(text).unwrap_or_else(|| Self::File(text.into())) })
    }
}

impl Display for ControlChoice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => out.write_str("auto"),
            Self::Shuffle => out.write_str("shuffle"),
            Self::Genome => out.write_str("genome"),
            Self::Promoters => out.write_str("promoters"),
            // A file may be called `genome`.
            Self::File(path) if path.to_str().and_then(Self::named).is_some() => write!(out, "./{}", path.display()),
            Self::File(path) => write!(out, "{}", path.display()),
        }
    }
}

/// Random blocks of the genome, less the places of the records of `input`. Each of `chromosomes` is a whole one.
pub(super) fn pool_outside(input: &Sequences, chromosomes: &[Region], seed: u64) -> Vec<Region> {
    let mut occupied: FxHashMap<&str, Vec<Range<usize>>> = FxHashMap::default();
    let mut longest = 0;
    for record in 0..input.record_count() {
        let locus = input.record_locus(record);
        occupied.entry(locus.sequence).or_default().push(locus.start - 1..locus.end);
        longest = longest.max(locus.end + 1 - locus.start);
    }

    let block_length = SHORTEST_BLOCK.max(10 * longest);
    let mut blocks = Vec::new();
    for chromosome in chromosomes {
        let name = chromosome.chromosome.as_str();
        let taken = occupied.remove(name).unwrap_or_default();
        for gap in gaps_between(taken, chromosome.span.end as usize) {
            blocks.extend(pieces(gap, block_length).map(|span| Block { chromosome: name, span }));
        }
    }

    let available: usize = blocks.iter().map(|block| block.span.len()).sum();
    let wanted = (POOL_PER_LETTER * input.letters()).clamp(SMALLEST_POOL, LARGEST_POOL);
    let share = (wanted as f64 / available.max(1) as f64).min(1.0);
    let count = ((blocks.len() as f64 * share).ceil() as usize).min(blocks.len());
    let mut chosen = index::sample(&mut Random::seed_from_u64(seed), blocks.len(), count).into_vec();
    chosen.sort_unstable();
    let region_of = |block: &Block<'_>| Region::new(block.chromosome, block.span.start as i64..block.span.end as i64);
    chosen.into_iter().map(|index| region_of(&blocks[index])).collect()
}

struct Block<'a> {
    chromosome: &'a str,
    span: Range<usize>,
}

/// The parts of `0..length` that are in none of `spans`.
fn gaps_between(mut spans: Vec<Range<usize>>, length: usize) -> Vec<Range<usize>> {
    spans.sort_unstable_by_key(|span| span.start);
    let mut gaps = Vec::new();
    let mut free_from = 0;
    for span in spans.into_iter().chain(std::iter::once(length..length)) {
        if span.start > free_from {
            gaps.push(free_from..span.start);
        }
        free_from = free_from.max(span.end);
    }
    gaps
}
