//! Everything that a user can set, as checked values. [`Setting`](super::Setting) reads and writes them as text.

use std::path::PathBuf;

use super::{BackgroundChoice, ControlChoice, GeneChoice, RegionSource, VariantSource};
use crate::alphabet::{Alphabet, Strands};
use crate::analysis::Prior;
use crate::formats::annotation::PromoterRule;
use crate::formats::matrix::{Layout, Options};
use crate::motif::{Kind, Pseudocount, SteppedPseudocount};
use crate::scan::{Cutoff, Keep};

/// The settings of a scan or any other study. Wherever a field is optional, `None` is the automatic choice, or off.
///
/// ```
/// use motifdeck::{Cutoff, Pseudocount, Settings};
///
/// let like_fimo = Settings { pseudocount: Pseudocount::Total(0.1).into(), cutoff: Cutoff::P(1e-4), ..Settings::default() };
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// What is added to the counts.
    pub pseudocount: SteppedPseudocount,
    /// The letter frequencies that chance would give.
    pub background: BackgroundChoice,
    /// The Markov order of an estimated background.
    pub order: Option<usize>,
    /// What a hit must reach.
    pub cutoff: Cutoff,
    /// The strands to scan.
    pub strand: Option<Strands>,
    /// Which of the hits are reported.
    pub keep: Keep,
    /// The number of sites behind a probability matrix that states none.
    pub nsites: Option<f64>,
    /// What the numbers of a matrix are.
    pub kind: Option<Kind>,
    /// The letters of motifs and sequences.
    pub alphabet: Option<Alphabet>,
    /// Which way the letters of an unlabelled table run.
    pub layout: Option<Layout>,
    /// Whether windows with a lower-case letter are skipped.
    pub mask_lowercase: bool,
    /// The parts of a genome, outside which nothing is scanned.
    pub regions: Option<RegionSource>,
    /// The letters on each side of a summit, or else of a centre, that take the place of each region.
    pub flank: Option<usize>,
    /// The GTF or GFF3 file in which `genes` are looked up.
    pub annotation: Option<PathBuf>,
    /// The genes, outside whose promoters nothing is scanned.
    pub genes: Option<GeneChoice>,
    /// What counts as a gene's promoter.
    pub promoter: PromoterRule,
    /// Whether headers such as `chr1:100-300(-)` place the hits on a genome.
    pub genomic: bool,
    /// The number of letters before each record's transcription start.
    pub upstream: Option<usize>,
    /// The variants whose effects are asked for.
    pub variants: Option<VariantSource>,
    /// The most instances of a motif that one sequence may hold.
    pub most_instances: usize,
    /// The prior on the number of instances.
    pub prior: Prior,
    /// What the sequences are compared with.
    pub control: ControlChoice,
    /// The seed of shuffles and of the Gibbs sampler.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            pseudocount: SteppedPseudocount::default(),
            background: BackgroundChoice::Auto,
            order: None,
            cutoff: Cutoff::Auto,
            strand: None,
            keep: Keep::All,
            nsites: None,
            kind: None,
            alphabet: None,
            layout: None,
            mask_lowercase: false,
            regions: None,
            flank: None,
            annotation: None,
            genes: None,
            promoter: PromoterRule::default(),
            genomic: false,
            upstream: None,
            variants: None,
            most_instances: 2,
            prior: Prior::default(),
            control: ControlChoice::Auto,
            seed: 1,
        }
    }
}

impl Settings {
    /// What these settings state about how a matrix is read.
    pub fn matrix_options(&self) -> Options {
        Options { kind: self.kind, alphabet: self.alphabet, layout: self.layout }
    }

    /// Whether the sequences are regions or promoters that are cut from a genome.
    pub fn selects_regions(&self) -> bool {
        self.regions.is_some() || self.annotation.is_some() && self.genes.is_some()
    }

    /// The strands that are scanned for a motif of `alphabet`. A protein has only one, which `both` then means.
    pub fn strands(&self, alphabet: Alphabet) -> Strands {
        match (self.strand, alphabet) {
            (None, Alphabet::Dna) => Strands::Both,
            (None, _) | (Some(Strands::Both), Alphabet::Protein) => Strands::Plus,
            (Some(strands), _) => strands,
        }
    }
}

impl From<Pseudocount> for SteppedPseudocount {
    fn from(rule: Pseudocount) -> Self {
        Self::new(rule)
    }
}
