//! `variants`: the sites that each variant creates, destroys, weakens or strengthens.

mod placing;
mod rows;
mod stream;
mod tally;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::rows::RowWriter;
use self::stream::{Chunk, VariantStream};
pub use self::tally::Tally;
use super::command::{Command, one_of};
use super::{
    Declaration, Inputs, Monitor, MotifFilter, MotifsNeeded, Prepared, Preview, Replay, Report, SequencesNeeded, Study,
};
use crate::analysis::same_site::SiteMatcher;
use crate::analysis::variants::{AllelePair, EffectRule, FoldedEffect, MotifScorer, VariantScorer, folded};
use crate::error::bail;
use crate::formats::files;
use crate::formats::variants::{Variant, VcfWriter};
use crate::pipeline::pipelined;
use crate::scan::Keep;
use crate::sequence::Sequences;
use crate::session::{Edits, Request, Role, Setting};
use crate::session_file::Session;
use crate::text::{brief, counted, number};
use crate::{Progress, Result};

const DEFAULT_MIN_RATIO: f64 = 4.0;
/// The variants that one thread scores at a time.
const CHUNK: usize = 1024;
/// Where every pair has a row, a chunk has at most this many.
const ROWS_IN_A_CHUNK: usize = 1 << 15;

/// Find the sites that a variant creates or destroys
#[derive(Debug, Clone, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(after_help = "\
Scores both alleles with each motif, and prints the sites that are gained, lost,
stronger or weaker, with the largest change first. Any substitution changes some
sites, so a row is a lead and no proof. --cutoff auto is p:1e-3 here.

Examples:
  # A variant with the letters around it needs no genome
  motifdeck variants jaspar:GABPA --variants 'CTGGGAGGGCCCGGA[G/A]GGGGCTGGGCC'
  # A variant by its position
  motifdeck variants jaspar:vertebrates hg38.fa --variants 'chr5:1295113:G>A'
  # Those variants of a VCF that lie in peaks
  motifdeck variants motifs.meme hg38.fa --variants in.vcf --regions peaks.bed")]
#[serde(default, deny_unknown_fields)]
pub struct ScoreVariants {
    /// Report a site only if its p-value changes at least this many times
    #[arg(long, value_name = "X", default_value_t = DEFAULT_MIN_RATIO, value_parser = ratio)]
    pub min_ratio: f64,
    /// Print a row for every variant and motif, even where nothing changes
    #[arg(long)]
    #[serde(skip)]
    pub all: bool,
    /// Write a table, or the variants as VCF with their effects in an INFO field
    #[arg(long, default_value = "tsv", value_parser = one_of::<EffectsFormat>())]
    #[serde(skip)]
    pub format: EffectsFormat,
    /// How many of the first variants the report holds with their effects. It writes all in any case.
    #[arg(skip)]
    #[serde(skip)]
    pub listed: usize,
    /// The index of the allele that the workbench shows. It changes no result.
    #[arg(skip)]
    pub on_show: usize,
    /// The IDs of the motifs whose look-alikes the workbench lists. It changes no result.
    #[arg(skip)]
    pub unfolded: BTreeSet<String>,
    /// The words that the workbench narrows its list by. It changes no result.
    #[arg(skip)]
    pub filter: MotifFilter,
    /// What is scored where the setting `variants` names nothing.
    #[arg(skip)]
    #[serde(skip)]
    pub edits: Edits,
    /// The motifs as the last run made them ready.
    #[arg(skip)]
    #[serde(skip)]
    pub prepared: Prepared<VariantScorer>,
}

/// A file format for the effects of variants.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum EffectsFormat {
    /// A row for each variant and motif.
    #[default]
    Tsv,
    /// A line for each variant.
    Vcf,
}

fn ratio(text: &str) -> Result<f64> {
    match number(text)? {
        ratio if ratio >= 1.0 => Ok(ratio),
        _ => bail!("a ratio of the larger p-value to the smaller is at least 1"),
    }
}

impl Default for ScoreVariants {
    fn default() -> Self {
        Self {
            min_ratio: DEFAULT_MIN_RATIO,
            all: false,
            format: EffectsFormat::Tsv,
            listed: 0,
            on_show: 0,
            filter: MotifFilter::default(),
            unfolded: BTreeSet::new(),
            edits: Edits::default(),
            prepared: Prepared::default(),
        }
    }
}

impl Command for ScoreVariants {
    fn check(&self, request: &Request, output: Option<&Path>, monitor: &Monitor<'_>) -> Result<()> {
        // A missing file is worth knowing before a genome has been read.
        for file in request.files().filter(|file| file.role == Role::Variants) {
            if !files::exists(file.path) && !files::is_standard_input(file.path) {
                bail!(
                    "{}: no such file, and no variant like chr5:1295113:G>A; a shell needs quotes around `>`",
                    file.path.display()
                );
            }
        }
        let is_named_vcf =
            output.is_some_and(|path| files::without_gz(path).extension().is_some_and(|end| end == "vcf"));
        if is_named_vcf && self.format != EffectsFormat::Vcf {
            monitor.warn("the output is tsv, whatever its name; --format vcf writes vcf");
        }
        Ok(())
    }
}

impl Replay for ScoreVariants {
    const READS_EVERY_MOTIF: bool = true;

    fn from_session(session: &Session) -> Result<Self> {
        Ok(Self { edits: session.document.edits.clone(), ..session.options(Self::DECLARATION.name)? })
    }
}

impl Study for ScoreVariants {
    const DECLARATION: Declaration = Declaration {
        name: "variants",
        activity: "scoring",
        motifs: MotifsNeeded::ToScoreWith,
        sequences: SequencesNeeded::Optional,
        settings: &[Setting::SCORING, Setting::SELECTING_HITS, &[Setting::Variants]],
        plots: None,
    };
    type Report = Effects;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, Effects>) -> Result<Effects> {
        let progress = &monitor.progress.nested();
        let scorer = self.prepared.get_or(inputs, || VariantScorer::new(&inputs.searches(progress)?, progress))?;
        monitor.account(format!(
            "cutoff: {}, and p-values {} times apart",
            scorer.cutoff.in_words(),
            brief(self.min_ratio, 3)
        ));

        let mut effects = Effects {
            listed: Vec::new(),
            is_all_listed: false,
            tally: Tally::default(),
            by_chance: None,
            genome: inputs.data.genome(progress)?,
            scorer,
            study: self.clone(),
            inputs: inputs.clone(),
        };
        if self.listed > 0 {
            effects.list(monitor.progress)?;
        }
        Ok(effects)
    }
}

/// One ALT of a variant with its effects.
pub struct AlleleEffects {
    /// The variant.
    pub variant: Variant,
    /// The ALT, as it was given.
    pub alternative: String,
    /// The names of the regions that it lies in, with commas.
    pub regions: Option<String>,
    /// The letters around it.
    pub pair: AllelePair,
    /// Its effects with their look-alikes, the largest change in odds first.
    pub effects: Vec<FoldedEffect>,
}

/// The mean numbers of effects of a random substitution.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ChanceEffects {
    /// The motifs that it changes.
    pub motifs: f64,
    /// The same without look-alikes.
    pub sites: f64,
}

/// What [`ScoreVariants`] gives. The table is worked out as it is written.
pub struct Effects {
    /// The first alleles that can be scored, if [`ScoreVariants::listed`] asks for any.
    pub listed: Vec<AlleleEffects>,
    /// Whether no variant is left after them.
    pub is_all_listed: bool,
    /// The account of the variants up to there.
    pub tally: Tally,
    /// What chance gives, if any are listed.
    pub by_chance: Option<ChanceEffects>,
    /// The motifs and the cutoff.
    pub scorer: Arc<VariantScorer>,
    genome: Arc<Sequences>,
    study: ScoreVariants,
    inputs: Inputs,
}

impl Effects {
    fn stream(&self, progress: &Progress) -> Result<VariantStream<'_>> {
        VariantStream::new(&self.inputs, &self.study.edits, &self.genome, self.scorer.flank(), progress)
    }

    fn rule(&self) -> EffectRule {
        EffectRule { min_ratio: self.study.min_ratio, all: self.study.all }
    }

    fn list(&mut self, progress: &Progress) -> Result<()> {
        let mut stream = self.stream(&progress.nested())?;
        let matcher = SiteMatcher::new(&self.scorer.motifs);
        let mut listed = Vec::new();
        while stream.has_more() && listed.len() < self.study.listed {
            let chunk = stream.chunk(self.study.listed - listed.len())?;
            let effects = self.scorer.effects(&chunk.pairs, self.rule(), progress)?;
            for ((allele, pair), effects) in chunk.alleles.into_iter().zip(chunk.pairs).zip(effects) {
                let variant = chunk.variants[allele.variant].clone();
                let alternative = variant.alternatives[allele.alternative].clone();
                listed.push(AlleleEffects {
                    variant,
                    alternative,
                    regions: allele.regions,
                    pair,
                    effects: folded(&effects, &matcher),
                });
            }
        }
        let is_all_listed = !stream.has_more();
        let tally = stream.tally.clone();
        drop(stream);

        self.by_chance = Some(self.chance(progress)?);
        self.listed = listed;
        self.is_all_listed = is_all_listed;
        self.tally = tally;
        Ok(())
    }

    fn chance(&self, progress: &Progress) -> Result<ChanceEffects> {
        let random = self.scorer.random_effects(&self.inputs.data.sequences, self.study.min_ratio, progress)?;
        let matcher = SiteMatcher::new(&self.scorer.motifs);
        let mean = |total: usize| total as f64 / random.len() as f64;
        Ok(ChanceEffects {
            motifs: mean(random.iter().map(Vec::len).sum()),
            sites: mean(random.iter().map(|effects| folded(effects, &matcher).len()).sum()),
        })
    }

    /// Tells of the motifs whose lack of rows says nothing about the variants.
    fn tell_blind_spots(&self, shortest_flank: Option<usize>, monitor: &Monitor<'_>) -> Result<()> {
        /// A wider motif can pass any cutoff that is of use, and is not worth the check.
        const WIDEST_SHORT_MOTIF: usize = 8;

        let scorers = &self.scorer.scorers;
        let tell = |motifs: usize, fault: &str| match motifs {
            0 => {}
            all if all == scorers.len() => {
                monitor.warn(format!("{} {fault}", if all == 1 { "the motif" } else { "every motif" }))
            }
            1 => monitor.remark(format!("1 motif {fault}")),
            some => monitor.remark(format!("each of {} {fault}", counted(some, "motif"))),
        };
        let mut never_pass = 0;
        for scorer in scorers.iter().filter(|scorer| scorer.model.width() <= WIDEST_SHORT_MOTIF) {
            never_pass += usize::from(scorer.can_never_pass(monitor.progress)?);
        }
        tell(never_pass, "is too short to pass the cutoff with any word");
        let lacks_room = |scorer: &&MotifScorer| shortest_flank.is_some_and(|flank| scorer.model.width() > flank + 1);
        tell(scorers.iter().filter(lacks_room).count(), "needs more letters around the brackets for all its windows");
        Ok(())
    }

    /// Writes the effects of all variants in `format`. Returns their number.
    pub fn write_as(&self, format: EffectsFormat, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<usize> {
        let progress = monitor.progress;
        let settings = &self.inputs.settings;
        let file = settings.variants.as_ref().and_then(|source| source.file());
        progress.start(file.and_then(|path| path.metadata().ok()).map_or(0, |about| about.len() as usize));

        let folds = settings.keep == Keep::BestPerSite;
        let writer = RowWriter { scorer: &self.scorer, format, has_regions: settings.selects_regions(), folds };
        let mut stream = self.stream(progress)?;
        // The header waits for the first chunks, so that variants of another genome print nothing.
        let mut header = writer.header(&stream)?;

        let size = if self.study.all { (ROWS_IN_A_CHUNK / self.scorer.motifs.len()).clamp(1, CHUNK) } else { CHUNK };
        let rounds = std::iter::from_fn(|| stream.has_more().then(|| next_round(&mut stream, size)));
        let text_of = |chunk: &Chunk| {
            let mut text = Vec::new();
            let rows = writer.push(chunk, &self.scorer.effects(&chunk.pairs, self.rule(), progress)?, &mut text);
            Ok((text, rows))
        };
        let score_round =
            |round: Result<Vec<Chunk>>| round?.par_iter().with_max_len(1).map(text_of).collect::<Result<Vec<_>>>();
        let mut with_effect = 0;
        pipelined(rounds, score_round, |texts| {
            for (text, rows) in texts {
                out.write_all(&std::mem::take(&mut header))?;
                out.write_all(&text)?;
                with_effect += rows;
            }
            Ok(())
        })?;
        out.write_all(&header)?;

        stream.tally.tell(monitor);
        self.tell_blind_spots(stream.tally.shortest_flank(), monitor)?;
        let chance = self.chance(progress)?;
        let each = with_effect as f64 / stream.tally.scored().max(1) as f64;
        monitor.account(format!(
            "effects: {}, {} for each allele; a random substitution would give {}",
            counted(with_effect, "row"),
            brief(each, 2),
            brief(if folds { chance.sites } else { chance.motifs }, 2)
        ));
        Ok(with_effect)
    }

    /// Writes the variants that can be scored as VCF, without their effects. Returns their number.
    pub fn write_variants(&self, out: &mut dyn Write, progress: &Progress) -> Result<usize> {
        let mut stream = self.stream(progress)?;
        stream.write_vcf_header(None, out)?;
        while stream.has_more() {
            let chunk = stream.chunk(CHUNK)?;
            let mut text = Vec::new();
            for (allele, pair) in chunk.alleles.iter().zip(&chunk.pairs) {
                VcfWriter::push(&placing::with_padding(&chunk.variants[allele.variant], pair), &[], &mut text);
            }
            out.write_all(&text)?;
        }
        Ok(stream.tally.scored())
    }
}

/// Two chunks for each thread, so that one slow chunk leaves none idle for long.
fn next_round(stream: &mut VariantStream<'_>, size: usize) -> Result<Vec<Chunk>> {
    let mut round = Vec::new();
    while stream.has_more() && round.len() < 2 * rayon::current_num_threads() {
        round.push(stream.chunk(size)?);
    }
    Ok(round)
}

impl Report for Effects {
    fn write(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        self.write_as(self.study.format, out, monitor).map(drop)
    }
}
