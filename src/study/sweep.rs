//! `sweep`: the pseudocount's rule, or the cutoff, tried over a log scale.

use std::io::Write;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::command::{Command, Given, one_of};
use super::monitor::MOST_REMARKS;
use super::sweep_cutoff::CutoffReport;
use super::table::{Table, count, score, text};
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Replay, Report, SequencesNeeded, Study};
use crate::analysis::control::InputAndControl;
use crate::analysis::sweep::{Point, Sweep, sweep};
use crate::motif::{Motif, Pseudocount};
use crate::plot::{Axis, Plot, Role, Shape, all_of};
use crate::session::Setting;
use crate::session_file::Session;
use crate::{Progress, Result};

/// What the optimum of the pseudocount is best for.
pub(crate) const PSEUDOCOUNT_AIM: &str = "best for predicting a site left out of the matrix";

/// The setting that a sweep varies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Swept {
    /// The size of the pseudocount, under its present rule.
    #[default]
    Pseudocount,
    /// The bound on a hit's p-value.
    Cutoff,
}

/// Try many pseudocounts or cutoffs, and mark the best
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(after_help = "\
Prints a row for each value, with 1 in the column `best` for the best one. The
best pseudocount is the one that best predicts a site left out of the matrix.
The best cutoff is the one that best tells your sequences from a control.

Examples:
  # Which pseudocount suits these sites?
  motifdeck sweep sites.txt
  # The same, with the number of hits and the AUROC at each value
  motifdeck sweep sites.txt peaks.fa --plot sweep.svg
  # Which cutoff suits these peaks?
  motifdeck sweep jaspar:MA0139.2 peaks.fa --over cutoff")]
pub struct SweepSetting {
    /// The setting to vary
    #[arg(long, value_name = "SETTING", default_value_t, value_parser = one_of::<Swept>())]
    pub over: Swept,
}

impl Command for SweepSetting {
    fn condition_for(&self, setting: Setting, given: Given) -> Option<&'static str> {
        if setting == Setting::Cutoff && self.over == Swept::Cutoff {
            return Some("--over pseudocount");
        }
        let is_about_sequences = matches!(setting, Setting::Keep | Setting::Control | Setting::Seed);
        (is_about_sequences && !given.sequences).then_some("sequences")
    }
}

impl Replay for SweepSetting {
    fn from_session(session: &Session) -> Result<Self> {
        session.options(Self::DECLARATION.name)
    }
}

impl Study for SweepSetting {
    const DECLARATION: Declaration = Declaration {
        name: "sweep",
        activity: "sweeping",
        motifs: MotifsNeeded::ToScoreWith,
        sequences: SequencesNeeded::Optional,
        settings: &[Setting::SCORING, Setting::SELECTING_HITS, &[Setting::Control, Setting::Seed]],
        plots: Some("the first motif's sweep"),
    };
    type Report = SweepReport;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, SweepReport>) -> Result<SweepReport> {
        match self.over {
            Swept::Pseudocount => PseudocountReport::new(inputs, monitor).map(SweepReport::Pseudocount),
            Swept::Cutoff => CutoffReport::new(inputs, monitor).map(SweepReport::Cutoff),
        }
    }
}

/// What [`SweepSetting`] gives.
pub enum SweepReport {
    /// The sweeps of the pseudocount.
    Pseudocount(PseudocountReport),
    /// The sweeps of the cutoff.
    Cutoff(CutoffReport),
}

impl SweepReport {
    fn inner(&self) -> &dyn Report {
        match self {
            Self::Pseudocount(report) => report,
            Self::Cutoff(report) => report,
        }
    }
}

impl Report for SweepReport {
    fn write(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        self.inner().write(out, monitor)
    }

    fn plots(&self, progress: &Progress) -> Result<Vec<Plot>> {
        self.inner().plots(progress)
    }
}

impl PseudocountReport {
    fn new(inputs: &Inputs, monitor: &Monitor<'_>) -> Result<Self> {
        let compared = compared_with_control(inputs, monitor)?;
        let mut motifs = Vec::new();
        for motif in &inputs.motifs {
            let search = inputs.search(motif, monitor.progress)?;
            let sweep = sweep(&search, inputs.settings.nsites, compared.as_deref(), monitor.progress)?;
            match sweep.best {
                _ if motifs.len() >= MOST_REMARKS => {}
                Ok(best) => {
                    let optimum = &sweep.points[best].pseudocount;
                    monitor.account(format!("{}: optimum {optimum}, {PSEUDOCOUNT_AIM}", motif.id));
                }
                Err(reason) => monitor.remark(format!("{} has no optimum: {reason}", motif.id)),
            }
            motifs.push(MotifSweep { motif: motif.clone(), sweep });
        }
        Ok(Self { motifs, in_use: inputs.settings.pseudocount.value() })
    }
}

fn compared_with_control(inputs: &Inputs, monitor: &Monitor<'_>) -> Result<Option<Arc<InputAndControl>>> {
    if !inputs.data.has_letters() {
        return Ok(None);
    }
    let compared = inputs.with_control(monitor.progress)?;
    match compared.obstacle {
        Some(obstacle) => monitor.remark(format!("no AUROC: {obstacle}")),
        None => monitor.account(format!("control: {}", compared.description)),
    }
    Ok(Some(compared))
}

/// The sweeps of the pseudocount.
pub struct PseudocountReport {
    /// One for each motif. There is at least one.
    pub motifs: Vec<MotifSweep>,
    in_use: Pseudocount,
}

/// One motif's sweep.
pub struct MotifSweep {
    /// The motif that was swept.
    pub motif: Arc<Motif>,
    /// Its measures at each pseudocount.
    pub sweep: Sweep,
}

struct SweepRow<'a> {
    motif: &'a Motif,
    point: &'a Point,
    is_best: bool,
}

impl Report for PseudocountReport {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        let rows = self.motifs.iter().flat_map(|MotifSweep { motif, sweep }| {
            let points = sweep.points.iter().enumerate();
            points.map(move |(index, point)| SweepRow { motif, point, is_best: sweep.best == Ok(index) })
        });
        Table::<SweepRow<'_>>::new()
            .column("motif_id", |row| text(&row.motif.id))
            .column("pseudocount", |row| text(row.point.pseudocount.to_string()))
            .column("leave_one_out_bits", |row| score(row.point.leave_one_out_bits))
            .column("hits", |row| count(row.point.hits))
            .column("auroc", |row| score(row.point.auroc))
            .column("best", |row| count(usize::from(row.is_best)))
            .column("sites_recovered", |row| score(row.point.recovered))
            .write(out, rows)
    }

    fn plots(&self, _: &Progress) -> Result<Vec<Plot>> {
        Ok(all_of(&self.motifs[0].motif, plots(&self.motifs[0].sweep, &self.in_use)))
    }
}

struct Measure {
    title: &'static str,
    unit: &'static str,
    /// The label of the axis in a figure.
    in_words: &'static str,
    /// Values that the axis reaches whatever was measured.
    always_shown: &'static [f64],
    value: fn(&Point) -> Option<f64>,
}

const MEASURES: [Measure; 4] = [
    Measure {
        title: "Leave-one-out log-odds",
        unit: "bits per site",
        in_words: "score of a site left out (bits)",
        always_shown: &[],
        value: |point| Some(point.leave_one_out_bits),
    },
    Measure {
        title: "Hits",
        unit: "hits",
        in_words: "number of hits",
        always_shown: &[],
        value: |point| point.hits.map(|hits| hits as f64),
    },
    Measure {
        title: "AUROC",
        unit: "AUROC",
        in_words: "area under the ROC curve",
        always_shown: &[],
        value: |point| point.auroc,
    },
    Measure {
        title: "Own sites recovered",
        unit: "share",
        in_words: "share of its own sites that are hits",
        always_shown: &[0.0, 1.0],
        value: |point| point.recovered,
    },
];

/// One plot for each measure that the sweep has, marking its optimum and `chosen`.
pub(crate) fn plots(sweep: &Sweep, chosen: &Pseudocount) -> Vec<Plot> {
    let place = |pseudocount: &Pseudocount| libm::log10(pseudocount.size());
    let places: Vec<f64> = sweep.points.iter().map(|point| place(&point.pseudocount)).collect();
    let rule = sweep.points[0].pseudocount.to_string();
    let rule_name = rule.split(':').next().unwrap_or_default();
    let x = Axis::spanning(format!("pseudocount ({rule_name})"), places.iter().copied()).logarithmic();

    let plot_of = |measure: &Measure| {
        let values: Vec<f64> = sweep.points.iter().map(measure.value).collect::<Option<_>>()?;
        let mut y = Axis::spanning(measure.unit, values.iter().chain(measure.always_shown).copied())
            .printed_as(measure.in_words);
        y.is_whole = y.range.length() > 1.0 && values.iter().all(|value| value.fract() == 0.0);
        let mut plot = Plot::new(measure.title, x.clone(), y.widened_to_ticks());
        if let Ok(best) = sweep.best {
            plot = plot.marked("optimum", Role::Second, places[best]);
        }
        let curve = places.iter().copied().zip(values);
        Some(plot.marked("chosen", Role::Marker, place(chosen)).with("", Shape::Line, Role::Main, curve))
    };
    MEASURES.iter().filter_map(plot_of).collect()
}
