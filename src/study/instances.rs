//! `instances`: MotifSampler's probability of 0 to M instances in each sequence. `sequences` is the same table, sorted.

use std::io::Write;

use serde::{Deserialize, Serialize};

use super::command::{Command, Given};
use super::table::{Table, count, probability, score, text};
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Replay, Report, SequencesNeeded, Study};
use crate::analysis::instances;
use crate::analysis::{InstancePrior, Posterior};
use crate::formats::tsv::{self, Cells};
use crate::plot::{Axis, Plot, Role, Shape, length_unit};
use crate::scan::{Search, dense};
use crate::sequence::{WordBuffer, pieces};
use crate::session::Setting;
use crate::session_file::Session;
use crate::text::counted;
use crate::{Progress, Result};

/// The records whose posteriors are held at once while a table is written.
const BATCH: usize = 4096;
/// The bars of a profile. Neighbouring windows that share one show their best.
const PROFILE_BARS: usize = 600;

/// Estimate how many sites each sequence holds
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(after_help = "\
Prints the probability that each sequence holds 0, 1, 2 or more sites, which
MotifSampler calls instances. It needs no cutoff, so weak sites count too.

Examples:
  motifdeck instances jaspar:MA0139.2 peaks.fa
  # Up to 3 sites, where 9 sequences in 10 are expected to have one
  motifdeck instances jaspar:MA0139.2 peaks.fa -M 3 -p 0.9_0.25")]
pub struct Instances {
    /// Print the score of every position instead (MotifSampler's segment score W)
    #[arg(long)]
    pub segments: bool,
}

impl Command for Instances {
    fn condition_for(&self, setting: Setting, _: Given) -> Option<&'static str> {
        let is_about_the_prior = matches!(setting, Setting::MostInstances | Setting::Prior);
        (self.segments && is_about_the_prior).then_some("the table that it prints without --segments")
    }
}

impl Replay for Instances {
    fn from_session(_: &Session) -> Result<Self> {
        Ok(Self::default())
    }
}

impl Study for Instances {
    const DECLARATION: Declaration = Declaration {
        name: "instances",
        activity: "scoring",
        motifs: MotifsNeeded::ToScoreWith,
        sequences: SequencesNeeded::Required,
        settings: &[Setting::SCORING, &[Setting::MostInstances, Setting::Prior]],
        plots: None,
    };
    type Report = InstancesReport;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, Self::Report>) -> Result<Self::Report> {
        let searches = searches(inputs, monitor.progress)?;
        let prior = (!self.segments).then(|| prior(inputs, monitor));
        Ok(InstancesReport { searches, prior })
    }
}

fn searches(inputs: &Inputs, progress: &Progress) -> Result<Vec<Search>> {
    let checked = |motif| {
        let search = inputs.search(motif, progress)?;
        instances::check(&search).map(|()| search)
    };
    inputs.motifs.iter().map(checked).collect()
}

fn prior(inputs: &Inputs, monitor: &Monitor<'_>) -> InstancePrior {
    let prior = inputs.settings.prior.over(inputs.settings.most_instances);
    monitor.account(format!("prior: {} over 0 to {}", inputs.settings.prior, counted(prior.most(), "instance")));
    prior
}

/// What [`Instances`] gives. Its rows are worked out as they are written, so that memory does not grow with them.
pub struct InstancesReport {
    searches: Vec<Search>,
    /// `None` for the segment scores.
    prior: Option<InstancePrior>,
}

impl Report for InstancesReport {
    fn write(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        monitor.progress.start(self.searches.iter().map(|search| search.sequences.letters()).sum());
        match &self.prior {
            Some(prior) => self.write_posteriors(prior, out, monitor),
            None => self.write_segments(out, monitor.progress),
        }
    }
}

impl InstancesReport {
    fn write_posteriors(&self, prior: &InstancePrior, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        let mut table = posterior_table(prior);
        table.write_header(out)?;
        let mut impossible = 0;
        for search in &self.searches {
            for records in pieces(0..search.sequences.record_count(), BATCH) {
                let posteriors = instances::posteriors(search, prior, records.clone(), monitor.progress)?;
                for (record, posterior) in records.zip(posteriors) {
                    impossible += usize::from(posterior.impossible);
                    table.write_row(out, &PosteriorRow { search, record, posterior })?;
                }
            }
        }
        if impossible > 0 {
            let rows = counted(impossible, "row");
            monitor.remark(format!("in {rows} the prior allows no number of instances that fits, so p0 is 1"));
        }
        Ok(())
    }

    /// There is a row for every window, so they are written directly, which is a sixth faster than through a `Table`.
    fn write_segments(&self, out: &mut dyn Write, progress: &Progress) -> Result<()> {
        out.write_all(&tsv::header("motif_id sequence start end strand log2_w share"))?;
        let mut line = Vec::new();
        for search in &self.searches {
            for record in 0..search.sequences.record_count() {
                instances::segments(search, record, progress, |segment| {
                    let locus = search.sequences.locus(record, segment.place, search.width());
                    line.clear();
                    let cells = Cells::new(&mut line).text(&search.model.motif().id).locus(&locus);
                    cells.score(segment.log2_w).probability(segment.share).end();
                    Ok(out.write_all(&line)?)
                })?;
            }
        }
        Ok(())
    }
}

struct PosteriorRow<'a> {
    search: &'a Search,
    record: usize,
    posterior: Posterior,
}

fn posterior_table<'a>(prior: &InstancePrior) -> Table<PosteriorRow<'a>> {
    let mut table = Table::<PosteriorRow<'_>>::new()
        .column("motif_id", |row| text(&row.search.model.motif().id))
        .column("sequence", |row| text(row.search.sequences.record_name(row.record)))
        .column("length", |row| count(row.search.sequences.record_span(row.record).len()))
        .column("log2_bayes_factor", |row| score(row.posterior.log2_bayes_factor))
        .column("expected", |row| score(row.posterior.expected()))
        .column("most_probable", |row| count(row.posterior.most_probable()));
    for instances in 0..=prior.most() {
        table = table.column(format!("p{instances}"), move |row| probability(row.posterior.of(instances)));
    }
    table
}

/// How [`RankSequences`] sorts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SequenceOrder {
    /// By the expected number of instances.
    #[default]
    Expected,
    /// By the Bayes factor.
    Evidence,
    /// As the sequences were given.
    Input,
}

/// The table of [`Instances`], held in memory and sorted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RankSequences {
    /// What comes first.
    pub order: SequenceOrder,
}

impl Replay for RankSequences {
    fn from_session(session: &Session) -> Result<Self> {
        session.options(Self::DECLARATION.name)
    }
}

impl Study for RankSequences {
    const DECLARATION: Declaration = Declaration {
        name: "sequences",
        plots: Some("the segment score W along the first sequence"),
        ..Instances::DECLARATION
    };
    type Report = SequenceRanking;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, Self::Report>) -> Result<Self::Report> {
        let searches = searches(inputs, monitor.progress)?;
        let prior = prior(inputs, monitor);
        let sequences = &inputs.data.sequences;
        monitor.progress.start(sequences.letters() * searches.len());

        let mut rows = Vec::new();
        for (motif, search) in searches.iter().enumerate() {
            let posteriors = instances::posteriors(search, &prior, 0..sequences.record_count(), monitor.progress)?;
            let first = rows.len();
            let records = posteriors.into_iter().enumerate();
            rows.extend(records.map(|(record, posterior)| RankedSequence { motif, record, posterior }));
            rows[first..].sort_by(|a, b| self.merit(&b.posterior).total_cmp(&self.merit(&a.posterior)));
        }
        Ok(SequenceRanking { searches, prior, rows })
    }
}

impl RankSequences {
    fn merit(&self, posterior: &Posterior) -> f64 {
        match self.order {
            SequenceOrder::Expected => posterior.expected(),
            SequenceOrder::Evidence => posterior.log2_bayes_factor.unwrap_or(f64::NEG_INFINITY),
            SequenceOrder::Input => 0.0,
        }
    }
}

/// What [`RankSequences`] gives.
pub struct SequenceRanking {
    /// Each motif with the sequences.
    pub searches: Vec<Search>,
    /// The probability of each number of instances before a sequence is seen.
    pub prior: InstancePrior,
    /// By motif, then in the order asked for.
    pub rows: Vec<RankedSequence>,
}

/// One motif in one sequence.
pub struct RankedSequence {
    /// The index of the motif's search.
    pub motif: usize,
    /// The index of the sequence.
    pub record: usize,
    /// The probability of each number of instances.
    pub posterior: Posterior,
}

impl Report for SequenceRanking {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        let rows = self.rows.iter().map(|row| PosteriorRow {
            search: &self.searches[row.motif],
            record: row.record,
            posterior: row.posterior.clone(),
        });
        posterior_table(&self.prior).write(out, rows)
    }

    fn plots(&self, progress: &Progress) -> Result<Vec<Plot>> {
        self.rows.iter().take(1).map(|row| profile(&self.searches[row.motif], row.record, progress)).collect()
    }
}

/// log₂ W along one record, where it is above 0.
pub(crate) fn profile(search: &Search, record: usize, progress: &Progress) -> Result<Plot> {
    let sequences = &search.sequences;
    let span = sequences.record_span(record);
    let model = search.model_for(record, progress)?;

    let mut bars_by_strand = [Vec::new(), Vec::new()];
    let mut scorer = dense::DenseScanner::default();
    let mut buffer = WordBuffer::default();
    for piece in pieces(span.clone(), span.len() / PROFILE_BARS + 1) {
        let Some(place) = scorer.best(&model, sequences, search.strands, piece, progress)? else { continue };
        let score = model.adj_score(sequences.read(place, model.width(), model.context(), &mut buffer));
        if score > 0.0 {
            let strand = sequences.locus(record, place, model.width()).strand;
            bars_by_strand[strand as usize].push(((place.start() - span.start + 1) as f64, score));
        }
    }

    let [plus, minus] = bars_by_strand;
    let x = Axis::new(format!("position in {}", sequences.record_name(record)), 0.0, span.len() as f64).whole();
    let printed_label = format!("{} ({})", x.label, length_unit(sequences.alphabet()));
    let y = Axis::new("log odds (log2 W)", 0.0, model.range.high.max(1.0))
        .printed_as("log₂ odds against the background (bits)");
    let plot = Plot::new("Fit along the sequence", x.printed_as(printed_label), y).of(model.motif());
    Ok(plot.with("+ strand", Shape::Bars, Role::PlusStrand, plus).with(
        "− strand",
        Shape::Bars,
        Role::MinusStrand,
        minus,
    ))
}
