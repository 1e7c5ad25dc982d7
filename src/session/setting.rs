//! The table of settings. The command line, the settings pane and the session file all read it, so each setting
//! has one spelling.

use std::fmt::Display;
use std::path::Path;

use strum::{EnumMessage, EnumProperty, IntoEnumIterator};

use super::Settings;
use crate::analysis::MAX_INSTANCES;
use crate::error::bail;
use crate::motif::{MAX_ORDER, SteppedPseudocount};
use crate::text::{brief, choice, exact, excerpt, grouped, number, suggest};
use crate::{Error, Result};

/// One setting. A variant's name is its key, and its comment says what it is for. Its `message` names its value, and
/// `values` lists what can be typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumIter, EnumMessage, EnumProperty, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Setting {
    /// Softens the counts, so that a letter never seen is not ruled out
    #[strum(message = "RULE")]
    #[strum(props(
        values = "sqrt (adds √sites to each position), sqrt:F (F times that), total:B (adds B to each position), \
                  each:K (adds K to each count), each:KA,KC,KG,KT or none"
    ))]
    Pseudocount,
    /// How common each letter is by chance. Sites are scored against it
    #[strum(message = "SOURCE")]
    #[strum(props(
        values = "auto, input, record (each sequence's own), uniform, gc:0.41, 0.3,0.2,0.2,0.3, or a model or \
                  FASTA file"
    ))]
    Background,
    /// How well a site must match the motif to count as a hit
    #[strum(message = "BOUND")]
    #[strum(props(values = "auto, p:1e-4, q:0.05, score:8, rel:0.85, adj:8, rel-adj:0.85 or best:0.1"))]
    Cutoff,
    /// Which hits to keep where several overlap or share a sequence
    #[strum(message = "WHICH")]
    #[strum(props(values = "all, best-strand, non-overlapping, best-per-sequence or best-per-site"))]
    Keep,
    /// Which strands of the sequences to scan
    #[strum(message = "STRAND", props(values = "both, + or -; auto is both for DNA, and + for RNA and protein"))]
    Strand,
    /// How many letters before each one the background takes into account
    #[strum(message = "M", props(values = "a Markov order from 0 to 5; auto is 0, and up to 2 in discovery"))]
    Order,
    /// How many sites a matrix of probabilities stands for, if it does not say
    #[strum(message = "N", props(values = "a number; auto assumes 20"))]
    Nsites,
    /// What the matrix holds, if that was guessed wrongly
    #[strum(message = "KIND", props(values = "counts, probabilities, weights, sites or iupac"))]
    Kind,
    /// What the letters are, if that was guessed wrongly
    #[strum(message = "ALPHABET", props(values = "dna, rna or protein"))]
    Alphabet,
    /// Whether a table without labels has a row or a column for each letter
    #[strum(message = "LAYOUT", props(values = "rows or columns"))]
    Layout,
    /// Skip letters in lower case, which usually mark repeats
    MaskLowercase,
    /// Scan only these parts of the genome
    #[strum(message = "REGIONS", props(values = "a BED, peak or GFF file, or chr1:1,000-2,000"))]
    Regions,
    /// Scan this many letters each side of a region's summit or centre
    #[strum(message = "N")]
    Flank,
    /// Where the genome's genes are
    #[strum(message = "FILE", props(values = "a GTF or GFF3 file"))]
    Annotation,
    /// The genes whose promoters are scanned
    #[strum(message = "GENES", props(values = "names with commas, a file of names, or all"))]
    Genes,
    /// Letters to scan before the transcription start (TSS), and from it on
    #[strum(message = "UP,DOWN")]
    Promoter,
    /// End a promoter where it meets the next gene upstream
    StopAtNeighbour,
    /// Scan a promoter for every transcription start, not one for each gene
    AllStarts,
    /// Place hits on the genome, by sequence names such as chr1:100-300(-)
    Genomic,
    /// Letters before the transcription start in each sequence
    #[strum(message = "N", props(values = "a number; hits are then also placed relative to that start"))]
    Upstream,
    /// The variants to test for sites gained and lost
    #[strum(message = "SOURCE")]
    #[strum(props(values = "a VCF, a file of variants, or one such as chr5:1295113:G>A or CCCGGA[G/A]GGGGCT"))]
    Variants,
    /// The most sites of the motif that one sequence may hold
    #[strum(serialize = "M", message = "N", props(values = "a number up to 1,000"))]
    MostInstances,
    /// How likely 0, 1, 2 or more sites are, before a sequence is looked at
    #[strum(serialize = "p", message = "PRIOR")]
    #[strum(props(
        values = "0.5_0.25 (the weight of one site, and the factor for each more), u (all alike), b0.3 (binomial), \
                  e0.1_0.6_0.3 (as listed) or f0_1 (fixed)"
    ))]
    Prior,
    /// The sequences that yours are compared with, to judge enrichment
    #[strum(message = "CONTROL", props(values = "auto, shuffle, genome, promoters, or a FASTA or BED file"))]
    Control,
    /// Fixes the random choices, so that a result can be repeated
    #[strum(message = "N")]
    Seed,
}

const AUTO: &str = "auto";
const NONE: &str = "none";

pub(super) const MOST_SITES: f64 = 1e12;
const MOST_LETTERS: usize = 1_000_000_000_000;
/// A session stores the seed as a TOML integer, which is signed.
pub(super) const LARGEST_SEED: usize = i64::MAX as usize;

impl Setting {
    /// Those that say how a matrix is read.
    pub const READING_MOTIFS: &[Self] = &[Self::Kind, Self::Alphabet, Self::Layout];
    /// Those that say which letters of the sequences count, and where they lie.
    pub const READING_SEQUENCES: &[Self] = &[
        Self::Alphabet,
        Self::MaskLowercase,
        Self::Regions,
        Self::Flank,
        Self::Annotation,
        Self::Genes,
        Self::Promoter,
        Self::StopAtNeighbour,
        Self::AllStarts,
        Self::Genomic,
    ];
    /// Those that turn a matrix into scores.
    pub const SCORING: &[Self] =
        &[Self::Pseudocount, Self::Nsites, Self::Background, Self::Order, Self::Strand, Self::MaskLowercase];
    /// Those that turn scores into hits.
    pub const SELECTING_HITS: &[Self] = &[Self::Cutoff, Self::Keep];

    /// The name in a session, and on the command line after the dashes.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// The key, spelt out where it is one letter.
    pub fn long_name(self) -> &'static str {
        match self {
            Self::MostInstances => "max-instances",
            Self::Prior => "prior",
            _ => self.key(),
        }
    }

    /// What it is for, in a few plain words.
    pub fn purpose(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }

    /// What it is for, and the values that it takes.
    pub fn help(self) -> String {
        match self.get_str("values") {
            Some(values) => format!("{}. Give {values}", self.purpose()),
            None => self.purpose().to_owned(),
        }
    }

    /// A name for its value, or `None` for a switch.
    pub fn value_name(self) -> Option<&'static str> {
        self.get_message()
    }

    /// The setting with this key or long name.
    pub fn named(key: &str) -> Result<Self> {
        match Self::iter().find(|setting| setting.key() == key || setting.long_name() == key) {
            Some(setting) => Ok(setting),
            None => bail!("unknown setting `{}`{}", excerpt(key), suggest(key, Self::iter().map(Self::key))),
        }
    }

    /// Its value, as [`Setting::set`] reads it.
    pub fn get(self, settings: &Settings) -> String {
        match self {
            Self::Pseudocount => settings.pseudocount.value().to_string(),
            Self::Background => settings.background.to_string(),
            Self::Cutoff => settings.cutoff.to_string(),
            Self::Keep => settings.keep.to_string(),
            Self::Strand => value_or(settings.strand, AUTO),
            Self::Order => value_or(settings.order, AUTO),
            Self::Nsites => value_or(settings.nsites.map(exact), AUTO),
            Self::Kind => value_or(settings.kind, AUTO),
            Self::Alphabet => value_or(settings.alphabet, AUTO),
            Self::Layout => value_or(settings.layout, AUTO),
            Self::MaskLowercase => settings.mask_lowercase.to_string(),
            Self::Regions => value_or(settings.regions.as_ref(), NONE),
            Self::Flank => value_or(settings.flank, NONE),
            Self::Annotation => value_or(settings.annotation.as_deref().map(file_name_or_path), NONE),
            Self::Genes => value_or(settings.genes.as_ref(), NONE),
            Self::Promoter => settings.promoter.window.to_string(),
            Self::StopAtNeighbour => settings.promoter.stop_at_neighbour.to_string(),
            Self::AllStarts => settings.promoter.all_starts.to_string(),
            Self::Genomic => settings.genomic.to_string(),
            Self::Upstream => value_or(settings.upstream, NONE),
            Self::Variants => value_or(settings.variants.as_ref(), NONE),
            Self::MostInstances => settings.most_instances.to_string(),
            Self::Prior => settings.prior.to_string(),
            Self::Control => settings.control.to_string(),
            Self::Seed => settings.seed.to_string(),
        }
    }

    /// Its value for a reader: a switch is on or off, a file has no folder, and a prior is told by its mean.
    pub fn shown(self, settings: &Settings) -> String {
        let value = self.get(settings);
        if self == Self::Prior {
            let expected = settings.prior.over(settings.most_instances).expected();
            return format!("expects {}", brief(expected, 2));
        }
        if self.value_name().is_none() {
            return if switch(&value).unwrap_or(false) { "on" } else { "off" }.to_owned();
        }
        let is_path = self.takes_a_file() && !value.contains('[');
        if is_path { value.rsplit('/').next().unwrap_or_default().to_owned() } else { value }
    }

    /// Whether it has the value that it starts with.
    pub fn is_default(self, settings: &Settings) -> bool {
        self.get(settings) == self.get(&Settings::default())
    }

    /// Whether its value is left to the program.
    pub fn is_auto(self, settings: &Settings) -> bool {
        self.is_default(settings) && self.get(settings) == AUTO
    }

    /// Reads its value from `text`. If that is refused, `settings` stay as they are.
    pub fn set(self, settings: &mut Settings, text: &str) -> Result<()> {
        let text = text.trim();
        match self {
            Self::Pseudocount => settings.pseudocount = SteppedPseudocount::new(text.parse()?),
            Self::Background => settings.background = text.parse()?,
            Self::Cutoff => settings.cutoff = text.parse()?,
            Self::Keep => settings.keep = choice(text)?,
            Self::Strand => settings.strand = optional(text, AUTO, choice)?,
            Self::Order => settings.order = optional(text, AUTO, |text| whole_number(text, MAX_ORDER))?,
            Self::Nsites => settings.nsites = optional(text, AUTO, number_of_sites)?,
            Self::Kind => settings.kind = optional(text, AUTO, choice)?,
            Self::Alphabet => settings.alphabet = optional(text, AUTO, choice)?,
            Self::Layout => settings.layout = optional(text, AUTO, choice)?,
            Self::MaskLowercase => settings.mask_lowercase = switch(text)?,
            Self::Regions => settings.regions = optional(text, NONE, str::parse)?,
            Self::Flank => settings.flank = optional(text, NONE, |text| whole_number(text, MOST_LETTERS))?,
            Self::Annotation => settings.annotation = optional(text, NONE, |text| Ok(text.into()))?,
            Self::Genes => settings.genes = optional(text, NONE, str::parse)?,
            Self::Promoter => settings.promoter.window = text.parse()?,
            Self::StopAtNeighbour => settings.promoter.stop_at_neighbour = switch(text)?,
            Self::AllStarts => settings.promoter.all_starts = switch(text)?,
            Self::Genomic => settings.genomic = switch(text)?,
            Self::Upstream => settings.upstream = optional(text, NONE, |text| whole_number(text, MOST_LETTERS))?,
            Self::Variants => settings.variants = optional(text, NONE, str::parse)?,
            Self::MostInstances => settings.most_instances = whole_number(text, MAX_INSTANCES)?,
            Self::Prior => settings.prior = text.parse()?,
            Self::Control => settings.control = text.parse()?,
            Self::Seed => settings.seed = whole_number(text, LARGEST_SEED)? as u64,
        }
        Ok(())
    }

    /// Gives `to` the value that it has in `from`.
    pub(crate) fn copy(self, from: &Settings, to: &mut Settings) {
        match self {
            Self::Pseudocount => to.pseudocount = from.pseudocount.clone(),
            Self::Background => to.background = from.background.clone(),
            Self::Cutoff => to.cutoff = from.cutoff,
            Self::Keep => to.keep = from.keep,
            Self::Strand => to.strand = from.strand,
            Self::Order => to.order = from.order,
            Self::Nsites => to.nsites = from.nsites,
            Self::Kind => to.kind = from.kind,
            Self::Alphabet => to.alphabet = from.alphabet,
            Self::Layout => to.layout = from.layout,
            Self::MaskLowercase => to.mask_lowercase = from.mask_lowercase,
            Self::Regions => to.regions = from.regions.clone(),
            Self::Flank => to.flank = from.flank,
            Self::Annotation => to.annotation = from.annotation.clone(),
            Self::Genes => to.genes = from.genes.clone(),
            Self::Promoter => to.promoter.window = from.promoter.window,
            Self::StopAtNeighbour => to.promoter.stop_at_neighbour = from.promoter.stop_at_neighbour,
            Self::AllStarts => to.promoter.all_starts = from.promoter.all_starts,
            Self::Genomic => to.genomic = from.genomic,
            Self::Upstream => to.upstream = from.upstream,
            Self::Variants => to.variants = from.variants.clone(),
            Self::MostInstances => to.most_instances = from.most_instances,
            Self::Prior => to.prior = from.prior.clone(),
            Self::Control => to.control = from.control.clone(),
            Self::Seed => to.seed = from.seed,
        }
    }
}

impl Settings {
    /// These settings with all but those in `groups` back at their defaults.
    pub(crate) fn only(&self, groups: &[&[Setting]]) -> Self {
        let mut narrowed = Self::default();
        for setting in groups.iter().copied().flatten() {
            setting.copy(self, &mut narrowed);
        }
        narrowed
    }
}

fn value_or(value: Option<impl Display>, absent: &str) -> String {
    value.map_or_else(|| absent.to_owned(), |value| value.to_string())
}

/// A file may be called `none`.
fn file_name_or_path(path: &Path) -> String {
    format!("{}{}", if path.as_os_str() == NONE { "./" } else { "" }, path.display())
}

/// `None` for the word `absent`, and otherwise what `read` makes of the text.
fn optional<T>(text: &str, absent: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    if text == absent || text.is_empty() { Ok(None) } else { read(text).map(Some) }
}

fn switch(text: &str) -> Result<bool> {
    text.parse().map_err(|_| Error::new(format!("`{}` is not true or false", excerpt(text))))
}

fn number_of_sites(text: &str) -> Result<f64> {
    match number(text)? {
        sites if sites > 0.0 && sites <= MOST_SITES => Ok(sites),
        _ => bail!("the number of sites must lie above 0, and at most at 1e12"),
    }
}

fn whole_number(text: &str, limit: usize) -> Result<usize> {
    match text.parse() {
        Ok(value) if value <= limit => Ok(value),
        _ => bail!("`{}` is not a whole number from 0 to the limit, {}", excerpt(text), grouped(limit)),
    }
}
