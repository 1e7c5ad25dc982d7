//! `evaluate`: motifs ranked by their enrichment against a control. `library` does the same for a part of JASPAR.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::command::Command;
use super::table::{Table, count, probability, score, text};
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Replay, Report, SequencesNeeded, Study};
use crate::analysis::control::InputAndControl;
use crate::analysis::evaluate::{Evaluation, HitCounts, POSITION_BINS, Precision, rank};
use crate::analysis::look_alikes::explain;
use crate::error::bail;
use crate::formats::jaspar_core;
use crate::plot::{Axis, Plot, Role, Shape, all_of};
use crate::session::{Entry, Setting};
use crate::session_file::Session;
use crate::text::counted;
use crate::{Progress, Result};

/// A long ranking is shown this many times as it grows.
const PREVIEWS: usize = 20;
/// A ranking that ends sooner is shown only whole, because its parts would only make the screen flicker.
const FIRST_PREVIEW: Duration = Duration::from_millis(400);

/// Rank known motifs by their enrichment in your sequences
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(after_help = "\
Compares your sequences with a control: other promoters for --genes, other parts
of the genome for --regions, and otherwise the same sequences shuffled. Trust
the rows whose q_value is below 0.05. A row with an ID under explained_by only
matches the sites of that better motif.

Examples:
  # Which factor binds these peaks?
  motifdeck evaluate jaspar:vertebrates peaks.fa | head
  # The same with the genome as the control, which is fairer
  motifdeck evaluate jaspar:vertebrates hg38.fa --regions peaks.bed --flank 100
  # How well does one matrix tell bound from unbound?
  motifdeck evaluate motif.meme bound.fa --control unbound.fa --plot roc.svg")]
pub struct Evaluate {}

impl Command for Evaluate {}

impl Replay for Evaluate {
    fn from_session(_: &Session) -> Result<Self> {
        Ok(Self {})
    }
}

impl Study for Evaluate {
    const DECLARATION: Declaration = Declaration {
        name: "evaluate",
        activity: "evaluating",
        motifs: MotifsNeeded::ToScoreWith,
        sequences: SequencesNeeded::Required,
        settings: &[Setting::SCORING, Setting::SELECTING_HITS, &[Setting::Control, Setting::Seed]],
        plots: Some("the best motif's ROC curve and the places of its best hits"),
    };
    type Report = Ranking;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, preview: Preview<'_, Ranking>) -> Result<Ranking> {
        let progress = monitor.progress;
        let compared = inputs.with_control(progress)?;
        monitor.account(format!("cutoff: {}", inputs.settings.cutoff));
        monitor.account(format!("control: {}", compared.description));
        if let Some(sample) = &compared.sample {
            monitor.warn(format!("only a sample was compared: {sample}"));
        }
        if let Some(obstacle) = compared.obstacle {
            monitor.remark(format!("{obstacle}, so those are NA, and enrichment compares hits with control_hits"));
        }

        let one_motif = progress.nested();
        let precision = if inputs.is_library() { Precision::Rounded } else { Precision::Exact };
        let evaluate = |motif| {
            let search = inputs.search(motif, &one_motif)?;
            let evaluation = Evaluation::with_precision(&search, &compared, precision, &one_motif)?;
            progress.advance(1).map(|()| evaluation)
        };
        let mut ranking = Ranking { evaluations: Vec::new(), compared: compared.clone() };
        let group_size = (inputs.motifs.len() / PREVIEWS).max(rayon::current_num_threads());
        progress.start(inputs.motifs.len());
        let started = Instant::now();
        for group in inputs.motifs.chunks(group_size) {
            ranking.evaluations.extend(group.par_iter().with_max_len(1).map(evaluate).collect::<Result<Vec<_>>>()?);
            if ranking.evaluations.len() < inputs.motifs.len() && started.elapsed() > FIRST_PREVIEW {
                let mut so_far = ranking.clone();
                rank(&mut so_far.evaluations);
                preview(so_far);
            }
        }
        rank(&mut ranking.evaluations);
        explain(&mut ranking.evaluations, &compared, |motif| inputs.search(motif, &one_motif), &one_motif)?;
        if let Some(verdict) = ranking.verdict() {
            monitor.account(format!("verdict: {verdict}"));
        }
        Ok(ranking)
    }
}

/// The motifs that [`RankLibrary`] evaluates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Library {
    /// A taxon of JASPAR, or `all`.
    Jaspar(String),
    /// The session's own motifs.
    Open,
}

impl Default for Library {
    fn default() -> Self {
        Self::Jaspar("all".to_owned())
    }
}

impl Display for Library {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Jaspar(taxon) => write!(out, "JASPAR {taxon}"),
            Self::Open => write!(out, "The open motifs"),
        }
    }
}

/// Evaluates a whole library in a session's sequences.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RankLibrary {
    /// Which motifs are ranked.
    pub motifs: Library,
    /// The leaders whose look-alikes the workbench lists. It changes no result.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unfolded: BTreeSet<String>,
    #[serde(skip)]
    open: Arc<Vec<Arc<Entry>>>,
}

impl RankLibrary {
    /// `open` is the session's own motifs.
    pub fn new(motifs: Library, open: &Arc<Vec<Arc<Entry>>>) -> Self {
        let open = if motifs == Library::Open { open.clone() } else { Arc::default() };
        Self { motifs, unfolded: BTreeSet::new(), open }
    }
}

impl Replay for RankLibrary {
    fn from_session(session: &Session) -> Result<Self> {
        let saved: Self = session.options(Self::DECLARATION.name)?;
        Ok(Self { unfolded: saved.unfolded, ..Self::new(saved.motifs, &session.document.motifs) })
    }
}

impl Study for RankLibrary {
    const DECLARATION: Declaration = Declaration {
        name: "library",
        activity: "ranking",
        motifs: MotifsNeeded::None,
        settings: &[
            Setting::READING_MOTIFS,
            Setting::SCORING,
            Setting::SELECTING_HITS,
            &[Setting::Control, Setting::Seed],
        ],
        ..Evaluate::DECLARATION
    };
    type Report = Ranking;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, preview: Preview<'_, Ranking>) -> Result<Ranking> {
        let motifs = match &self.motifs {
            Library::Jaspar(_) if inputs.data.sequences.is_protein() => {
                bail!("JASPAR holds DNA motifs, and the sequences are protein; rank the open motifs instead")
            }
            Library::Jaspar(taxon) => jaspar_core::find(taxon, Default::default())?.into_iter().map(Arc::new).collect(),
            Library::Open => Entry::read_all(&self.open, &inputs.settings)?,
        };
        monitor.account(format!("library: {}", self.motifs));
        Evaluate {}.run(&Inputs { motifs, ..inputs.clone() }, monitor, preview)
    }
}

/// What [`Evaluate`] and [`RankLibrary`] give.
#[derive(Clone)]
pub struct Ranking {
    /// The best first. There is at least one.
    pub evaluations: Vec<Evaluation>,
    /// The sequences and the control that they were compared with.
    pub compared: Arc<InputAndControl>,
}

impl Ranking {
    /// The number of enriched motifs that stand on their own.
    pub fn leaders(&self) -> usize {
        self.evaluations.iter().filter(|evaluation| evaluation.is_significant()).count() - self.look_alikes()
    }

    /// The number of enriched motifs that the sites of a better one account for.
    pub fn look_alikes(&self) -> usize {
        let is_look_alike = |evaluation: &&Evaluation| evaluation.is_significant() && evaluation.explained_by.is_some();
        self.evaluations.iter().filter(is_look_alike).count()
    }

    /// What it comes to, in a sentence. `None` where there are no p-values.
    pub fn verdict(&self) -> Option<String> {
        let best = &self.evaluations[0];
        best.q_value?;
        if self.evaluations.len() == 1 {
            let verdict = if best.is_significant() { "enriched" } else { "no better than chance" };
            return Some(format!("{} is {verdict}", best.motif.title()));
        }
        let leaders = self.leaders();
        let look_alikes = self.look_alikes();
        Some(match (leaders, look_alikes) {
            (0, _) => "every motif is no better than chance".to_owned(),
            (_, 0) => format!("{} enriched", counted(leaders, "motif")),
            _ => format!("{} enriched, with {}", counted(leaders, "motif"), counted(look_alikes, "look-alike")),
        })
    }
}

impl Report for Ranking {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        Table::<&Evaluation>::new()
            .column("motif_id", |row| text(&row.motif.id))
            .column("motif_name", |row| text(&row.motif.name))
            .column("auroc", |row| score(row.auroc))
            .column("sequences_with_hit", |row| count(row.input.with_hit))
            .column("controls_with_hit", |row| count(row.control.with_hit))
            .column("enrichment", |row| score(row.enrichment))
            .column("p_value", |row| probability(row.p_value()))
            .column("q_value", |row| probability(row.q_value))
            .column("centrality_p", |row| probability(row.centrality_p))
            .column("hits", |row| count(row.input.hits))
            .column("control_hits", |row| count(row.control.hits))
            .column("sequences", |row| count(row.input.sequences))
            .column("controls", |row| count(row.control.sequences))
            .column("explained_by", |row| text(row.explained_by.as_ref().map_or("NA", |leader| &leader.id)))
            .write(out, &self.evaluations)
    }

    fn plots(&self, _: &Progress) -> Result<Vec<Plot>> {
        match self.compared.obstacle {
            Some(obstacle) => bail!("there is nothing to plot: {obstacle}"),
            None => Ok(plots(&self.evaluations[0], None)),
        }
    }
}

/// The ROC curve and the places of the best hits, if the input supports them.
pub(crate) fn plots(evaluation: &Evaluation, baseline: Option<&Evaluation>) -> Vec<Plot> {
    match evaluation.auroc {
        Some(auroc) => {
            all_of(&evaluation.motif, vec![roc_plot(evaluation, auroc, baseline), centrality_plot(evaluation)])
        }
        None => Vec::new(),
    }
}

fn roc_plot(evaluation: &Evaluation, auroc: f64, baseline: Option<&Evaluation>) -> Plot {
    let x = Axis::new("share of controls", 0.0, 1.0).printed_as("share of controls that reach a score");
    let y = Axis::new("share of sequences", 0.0, 1.0).printed_as("share of sequences that reach it");
    let mut plot = Plot::new("ROC", x, y).with("chance", Shape::Line, Role::Reference, [(0.0, 0.0), (1.0, 1.0)]);
    if let Some(baseline) = baseline
        && let Some(auroc) = baseline.auroc
    {
        plot = plot.with(format!("baseline {auroc:.3}"), Shape::Line, Role::Second, baseline.curve.clone());
    }
    plot.with(format!("AUROC {auroc:.3}"), Shape::Line, Role::Main, evaluation.curve.clone())
}

fn centrality_plot(evaluation: &Evaluation) -> Plot {
    let histogram = |counts: &HitCounts| -> Vec<(f64, f64)> {
        let centre = |bin: usize| (bin as f64 + 0.5) * 100.0 / POSITION_BINS as f64 - 50.0;
        counts.positions.iter().enumerate().map(|(bin, &sequences)| (centre(bin), sequences as f64)).collect()
    };
    let input = histogram(&evaluation.input);
    let control = histogram(&evaluation.control);
    let heights = input.iter().chain(&control).map(|&(_, sequences)| sequences);
    let y = Axis::counting("sequences", heights.fold(0.0, f64::max) as usize);
    let x = Axis::new("% from the centre", -50.0, 50.0);
    Plot::new("Best hits", x.printed_as("position of each sequence's best hit (% of its length from the centre)"), y)
        .with("control", Shape::Line, Role::Reference, control)
        .with("input", Shape::Line, Role::Main, input)
}
