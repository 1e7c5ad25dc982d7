//! `discover`: motifs found from enriched words or by the Gibbs sampler, tested against chance and named from JASPAR.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::value_parser;
use serde::{Deserialize, Serialize};

use super::command::{Command, Given, one_of};
use super::matrix::{self, MatrixOutput};
use super::table::{Table, count, probability, score, text};
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Replay, Report, SequencesNeeded, Study};
use crate::analysis::sampler::{DiscoveredMotif, Discovery, SamplerOptions, Verdict};
use crate::analysis::similar::SimilarMotif;
use crate::error::bail;
use crate::formats::{files, sites};
use crate::motif::{MAX_WIDTH, Motif};
use crate::session::{Document, Setting, discovery};
use crate::session_file::Session;
use crate::text::counted;
use crate::{Error, Result};

/// Find new motifs, and test them against chance
#[derive(Debug, Clone, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(group = clap::ArgGroup::new("sampler").args(["width", "from"]).multiple(true))]
#[command(after_help = "\
Grows motifs of 6 to 30 letters from words that are unusually common, and names
the JASPAR matrix most like each. With -w or --from, MotifSampler's Gibbs
sampler is used instead. A search finds something in any input, so trust a
motif only if its verdict is `significant` (p_value below 0.05).

Examples:
  # The three best motifs in a set of peaks
  motifdeck discover peaks.fa -n 3
  # One motif of 10 letters, saved with its sites
  motifdeck discover genes.fa -w 10 --format meme -o found.meme --sites at.tsv
  # Fit a known matrix to your own peaks
  motifdeck discover peaks.fa --from jaspar:MA0139.2")]
#[serde(default, deny_unknown_fields)]
pub struct Discover {
    /// Look for motifs of this width, with the Gibbs sampler
    #[arg(short, long, value_name = "W")]
    #[arg(value_parser = value_parser!(u16).range(1..=MAX_WIDTH as i64))]
    pub width: Option<u16>,
    /// How many motifs to find. Each one's sites are hidden from the next search
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    pub number: u16,
    /// How often the sampler starts afresh for each motif [default: 100, fewer on large inputs once the best find recurs; 10 with --from]
    #[arg(short, long, value_name = "N", requires = "sampler", value_parser = value_parser!(u32).range(1..))]
    #[serde(skip)]
    pub runs: Option<u32>,
    /// How many letters the sampler lets a site share with a site of an earlier motif
    #[arg(short = 'x', long, value_name = "N", default_value_t = 1, requires = "sampler")]
    #[serde(skip)]
    pub overlap: u16,
    /// Write a summary table (tsv), logos (svg), or the matrices in another tool's format
    #[arg(long, default_value = "tsv", value_parser = MatrixOutput::parser())]
    #[serde(skip)]
    pub format: MatrixOutput,
    /// Also write the sites of the motifs, with their scores, to this file
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub sites: Option<PathBuf>,
    /// The file format of --sites
    #[arg(long, value_name = "FORMAT", default_value = "tsv", value_parser = one_of::<sites::Format>())]
    #[serde(skip)]
    pub sites_format: sites::Format,
    /// Do not test the sampler's motifs against chance. This saves over half the time, but gives no p-value
    #[arg(long, requires = "sampler")]
    #[serde(skip)]
    pub no_shuffle: bool,
    /// Start every run of the sampler from random sites, as MotifSampler does. By default, half start from common words
    #[arg(long, requires = "sampler")]
    #[serde(skip)]
    pub random_starts: bool,
}

impl Default for Discover {
    fn default() -> Self {
        Self {
            width: None,
            number: 1,
            runs: None,
            overlap: 1,
            format: MatrixOutput::Table,
            sites: None,
            sites_format: sites::Format::Tsv,
            no_shuffle: false,
            random_starts: false,
        }
    }
}

impl Command for Discover {
    fn condition_for(&self, setting: Setting, given: Given) -> Option<&'static str> {
        match setting {
            Setting::Cutoff => self.format.condition_for_cutoff(),
            Setting::Pseudocount if self.format == MatrixOutput::Table => Some("a --format that writes the matrices"),
            Setting::Kind | Setting::Layout if !given.motifs => Some("--from"),
            Setting::MostInstances | Setting::Prior if self.width.is_none() && !given.motifs => Some("-w or --from"),
            Setting::Control if self.no_shuffle => Some("the p-value, which --no-shuffle leaves out"),
            _ => None,
        }
    }

    fn other_outputs(&self) -> Vec<&Path> {
        self.sites.as_deref().into_iter().collect()
    }

    fn write_other_outputs(&self, report: &Discoveries) -> Result<()> {
        let Some(path) = &self.sites else { return Ok(()) };
        files::write_whole(path, |out| report.write_sites(self.sites_format, out))
    }
}

impl Replay for Discover {
    fn from_session(session: &Session) -> Result<Self> {
        session.options(Self::DECLARATION.name)
    }

    fn document_in(session: &Session) -> Result<&Document> {
        session.discovery.as_ref().ok_or_else(|| Error::new("no discovery was run in this session"))
    }
}

impl Study for Discover {
    const DECLARATION: Declaration = Declaration {
        name: "discover",
        activity: "searching",
        motifs: MotifsNeeded::ToStartFrom,
        sequences: SequencesNeeded::Required,
        settings: &[
            &[Setting::Background, Setting::Order, Setting::Strand],
            &[Setting::MostInstances, Setting::Prior, Setting::Control, Setting::Seed],
            &[Setting::Pseudocount, Setting::Cutoff],
        ],
        plots: None,
    };
    type Report = Discoveries;

    fn compute(
        &self,
        inputs: &Inputs,
        monitor: &Monitor<'_>,
        preview: Preview<'_, Discoveries>,
    ) -> Result<Discoveries> {
        let sampler = self.sampler_options(inputs)?;
        let mut report = Discoveries {
            best_so_far: None,
            discovery: None,
            matches: Vec::new(),
            shuffle: ShuffleResult::NotSearched,
            warnings: discovery::background(&inputs.data, &inputs.settings, monitor.progress)?.warnings,
            inputs: inputs.clone(),
            format: self.format,
        };
        monitor.warn_of_each(&report.warnings);

        let show = |motif| preview(Discoveries { best_so_far: Some(Arc::new(motif)), ..report.clone() });
        let Inputs { data, settings, .. } = inputs;
        let mut found = match &sampler {
            Some(options) => discovery::discover(data, settings, options, monitor.progress, &show)?,
            None => discovery::discover_from_words(data, settings, self.number.into(), monitor.progress, &show)?,
        };
        let refined = inputs.motifs.first().map(Arc::as_ref);
        report.matches = found.motifs.iter().map(|one| discovery::best_match(&one.motif, refined)).collect();

        if let Some(options) = sampler.as_ref().filter(|_| !self.no_shuffle && !found.motifs.is_empty()) {
            preview(Discoveries { discovery: Some(found.clone()), shuffle: ShuffleResult::Pending, ..report.clone() });
            discovery::judge(data, settings, options, &mut found, monitor.progress)?;
            let reached = discovery::shuffled_log_likelihood(data, settings, options, &found, monitor.progress)?;
            report.shuffle = reached.map_or(ShuffleResult::NoMotif, ShuffleResult::Reached);
        }

        for note in &found.notes {
            monitor.account(note);
        }
        if let Some(options) = &sampler {
            tell_of_sampling(&found, options, report.shuffle, monitor);
        }
        tell_of_verdicts(&found, monitor);
        Ok(Discoveries { discovery: Some(found), ..report })
    }
}

impl Discover {
    /// `None` if there is neither a width nor a matrix to refine, so that the search is from words.
    fn sampler_options(&self, inputs: &Inputs) -> Result<Option<SamplerOptions>> {
        if let [first, _, ..] = &inputs.motifs[..] {
            bail!(
                "--from takes one matrix, and this source has {}, starting with {}; pick one with --motif",
                inputs.motifs.len(),
                first.id
            );
        }
        let from = inputs.motifs.first().cloned();
        let width = match (&from, self.width.map(usize::from)) {
            (Some(motif), Some(asked)) if asked != motif.width() => {
                bail!("the matrix to refine is {} wide; leave out -w", motif.width())
            }
            (Some(motif), _) => motif.width(),
            (None, Some(asked)) => asked,
            (None, None) => return Ok(None),
        };
        Ok(Some(SamplerOptions {
            motifs: self.number.into(),
            runs: self.runs.map(|runs| runs as usize),
            overlap: self.overlap.into(),
            from,
            word_starts: !self.random_starts,
            ..discovery::plan(&inputs.data, &inputs.settings, width)
        }))
    }
}

fn tell_of_sampling(found: &Discovery, options: &SamplerOptions, shuffle: ShuffleResult, monitor: &Monitor<'_>) {
    monitor.account(format!(
        "sampler: {}, seed {}, prior {}, at most {} a sequence",
        counted(found.runs, "run"),
        options.seed,
        options.prior,
        counted(options.most_instances, "site")
    ));
    if let Some(best) = found.motifs.first().filter(|_| shuffle != ShuffleResult::NotSearched) {
        let by_chance = shuffle.log_likelihood().map_or("no motif".to_owned(), |value| format!("{value:.1}"));
        monitor.account(format!("log-likelihood: {:.1} at best, and {by_chance} on a shuffle", best.log_likelihood));
    }
}

/// A motif that fails its test brings a warning, since a file of matrices has no place for the verdict.
fn tell_of_verdicts(found: &Discovery, monitor: &Monitor<'_>) {
    for one in found.motifs.iter().filter(|one| one.verdict != Verdict::Untested) {
        let sentence = format!("{} is {}", one.motif.id, one.verdict);
        if one.verdict.is_significant() {
            monitor.account(sentence);
        } else {
            monitor.warn(sentence);
        }
    }
}

/// What the sampler finds in a shuffle of the sequences.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ShuffleResult {
    /// That search is still to end.
    Pending,
    /// The sampler did not run, it was not asked for, or there is nothing to compare it with.
    NotSearched,
    /// It found nothing.
    NoMotif,
    /// Its best motif has this log-likelihood.
    Reached(f64),
}

impl ShuffleResult {
    fn log_likelihood(self) -> Option<f64> {
        if let Self::Reached(value) = self { Some(value) } else { None }
    }
}

/// What [`Discover`] gives.
#[derive(Clone)]
pub struct Discoveries {
    /// In a preview while the search runs, its best matrix.
    pub best_so_far: Option<Arc<Motif>>,
    /// The motifs and their sites, once the search has ended.
    pub discovery: Option<Discovery>,
    /// For each motif, the JASPAR matrix most like it.
    pub matches: Vec<Option<SimilarMotif>>,
    /// What chance gives.
    pub shuffle: ShuffleResult,
    /// What is doubtful about the background.
    pub warnings: Vec<String>,
    inputs: Inputs,
    format: MatrixOutput,
}

impl Discoveries {
    /// The motifs, best first.
    pub fn motifs(&self) -> &[DiscoveredMotif] {
        self.discovery.as_ref().map_or(&[], |discovery| &discovery.motifs)
    }

    /// Writes every site of every motif.
    pub fn write_sites(&self, format: sites::Format, out: &mut dyn Write) -> Result<()> {
        let sequences = self.discovery.as_ref().map_or(&self.inputs.data.sequences, |discovery| &discovery.sequences);
        Ok(out.write_all(&sites::write(self.motifs(), sequences, format))?)
    }
}

struct DiscoveryRow<'a> {
    rank: usize,
    found: &'a DiscoveredMotif,
    known: Option<&'a SimilarMotif>,
}

impl Report for Discoveries {
    fn write(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        if let MatrixOutput::Converted(format) = self.format {
            let motifs: Vec<Arc<Motif>> = self.motifs().iter().map(|found| found.motif.clone()).collect();
            let models = matrix::models(&motifs, &self.inputs, monitor.progress)?;
            return matrix::write_converted(&models, format, self.inputs.settings.cutoff, out, monitor);
        }
        let by_chance = self.shuffle.log_likelihood();
        let rows = self.motifs().iter().zip(&self.matches).zip(1..);
        let rows = rows.map(|((found, known), rank)| DiscoveryRow { rank, found, known: known.as_ref() });
        Table::<DiscoveryRow<'_>>::new()
            .column("rank", |row| count(row.rank))
            .column("motif_id", |row| text(&row.found.motif.id))
            .column("consensus", |row| text(row.found.motif.consensus()))
            .column("width", |row| count(row.found.motif.width()))
            .column("sites", |row| count(row.found.sites.len()))
            .column("sequences", |row| count(row.found.sequences))
            .column("consensus_score", |row| score(row.found.consensus_score))
            .column("information", |row| score(row.found.information))
            .column("log_likelihood", |row| score(row.found.log_likelihood))
            .column("shuffled_log_likelihood", move |_| score(by_chance))
            .column("runs", |row| count(Some(row.found.runs).filter(|&runs| runs > 0)))
            .column("match_id", |row| text(row.known.map_or("NA", |known| &known.motif.id)))
            .column("match_name", |row| text(row.known.map_or("NA", |known| &known.motif.name)))
            .column("similarity", |row| score(row.known.map(|known| known.alignment.similarity)))
            .column("p_value", |row| probability(row.found.verdict.p_value()))
            .column("verdict", |row| text(row.found.verdict.label().unwrap_or("NA")))
            .write(out, rows)
    }
}
