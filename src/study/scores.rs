//! `scores`: how many windows reach each score, against how many would by chance.

use std::io::Write;
use std::sync::Arc;

use super::table::{Table, probability, score, text};
use super::{Declaration, Inputs, Monitor, Preview, Replay, Report, Scan, Study};
use crate::motif::{Motif, ScoreDistribution};
use crate::plot::{Axis, Plot, Role, Shape};
use crate::scan::{ScanResult, Search, Threshold, dense};
use crate::session::Setting;
use crate::session_file::Session;
use crate::{Progress, Result};

const BINS: usize = 80;
/// The bulk of the distribution is estimated from this many letters. Its tail comes from the hits.
const SAMPLED_LETTERS: usize = 1_000_000;
/// A longer record is sampled in pieces.
const LONGEST_SAMPLED: usize = 10_000;

/// Counts the windows that reach each score.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CountScores {}

impl Replay for CountScores {
    fn from_session(_: &Session) -> Result<Self> {
        Ok(Self {})
    }
}

impl Study for CountScores {
    const DECLARATION: Declaration = Declaration {
        name: "scores",
        activity: "plotting",
        settings: &[Setting::SCORING, Setting::SELECTING_HITS],
        plots: Some("the first motif's score distribution"),
        ..Scan::DECLARATION
    };
    type Report = ScoresReport;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, ScoresReport>) -> Result<ScoresReport> {
        let count = |motif| ScoreCounts::new(&*inputs.scan(motif, monitor.progress)?, monitor.progress);
        Ok(ScoresReport { motifs: inputs.motifs.iter().map(count).collect::<Result<_>>()? })
    }
}

/// What [`CountScores`] gives.
pub struct ScoresReport {
    /// One for each motif. There is at least one.
    pub motifs: Vec<ScoreCounts>,
}

/// One motif's score distribution in the sequences.
pub struct ScoreCounts {
    /// The motif that scored them.
    pub motif: Arc<Motif>,
    /// At evenly spaced scores, rising to the best attainable.
    pub counts: Vec<ScoreCount>,
    /// The same, with the cutoff marked.
    pub plot: Plot,
}

/// The windows that have a score or more.
pub struct ScoreCount {
    /// The score.
    pub adj_score: f64,
    /// In the sequences: counted past the cutoff, and estimated from a sample below it. `None` at the best score.
    pub observed: Option<f64>,
    /// What the background would give.
    pub by_chance: f64,
}

/// How many scores fall in each of [`BINS`] equal parts of an axis.
struct Histogram<'a> {
    axis: &'a Axis,
    bins: [usize; BINS],
    /// The scores seen, with those below the axis.
    seen: usize,
    lowest: f64,
}

impl<'a> Histogram<'a> {
    fn new(axis: &'a Axis) -> Self {
        Self { axis, bins: [0; BINS], seen: 0, lowest: f64::INFINITY }
    }

    fn add(&mut self, score: f64) {
        self.seen += 1;
        if score >= self.axis.range.low {
            self.bins[((self.axis.share(score) * BINS as f64) as usize).min(BINS - 1)] += 1;
        }
    }

    fn at_least(&self, bin: usize) -> f64 {
        self.bins[bin..].iter().sum::<usize>() as f64
    }

    fn of_hits(result: &ScanResult, axis: &'a Axis, progress: &Progress) -> Result<Self> {
        let mut histogram = Self::new(axis);
        result.for_each_batch(progress, |hits| {
            for hit in hits {
                histogram.add(hit.adj_score);
                histogram.lowest = histogram.lowest.min(hit.adj_score);
            }
            Ok(())
        })?;
        Ok(histogram)
    }

    fn of_sampled_windows(search: &Search, axis: &'a Axis, progress: &Progress) -> Result<Self> {
        let mut search = search.clone();
        if search.sequences.has_overlaps(search.strands) {
            search.sequences = search.sequences.merged(search.strands)?.into();
        }
        let sequences = &search.sequences;
        let mut histogram = Self::new(axis);
        let mut scorer = dense::DenseScanner::default();
        for span in sequences.sample(LONGEST_SAMPLED, SAMPLED_LETTERS).spans {
            let model = search.model_for(sequences.record_at(span.start), progress)?;
            scorer.scan(&model, sequences, search.strands, span, |_, scores_by_strand| {
                for &score in scores_by_strand.iter().flatten() {
                    histogram.add(score.into());
                }
                progress.check()
            })?;
        }
        Ok(histogram)
    }
}

impl ScoreCounts {
    pub(crate) fn new(result: &ScanResult, progress: &Progress) -> Result<Self> {
        let search = result.search();
        let range = search.model.range;
        let threshold = result.threshold(progress)?;
        let distribution = ScoreDistribution::sketch(&search.model, progress)?;
        // The lower scores are a flat line, and would take most of the width.
        let lowest = distribution.score_for(0.6).min(threshold.score - 1.0).max(range.low).min(range.high - 1.0);
        let axis = Axis::new("score against the background (bits)", lowest, range.high);

        let hits = Histogram::of_hits(result, &axis, progress)?;
        let sample = Histogram::of_sampled_windows(search, &axis, progress)?;
        let hits_are_the_tail = result.count == result.unthinned && !threshold.on_uniform && !search.per_record;
        let count_at = |bin: usize| {
            let adj_score = axis.range.low + axis.range.length() * bin as f64 / BINS as f64;
            let observed = if hits_are_the_tail && adj_score >= threshold.score {
                hits.at_least(bin)
            } else {
                let estimate = sample.at_least(bin) * result.windows as f64 / sample.seen.max(1) as f64;
                estimate.max(hits.at_least(bin))
            };
            let by_chance = distribution.p_value(adj_score) * result.windows as f64;
            ScoreCount { adj_score, observed: (bin < BINS).then_some(observed), by_chance }
        };
        let counts: Vec<ScoreCount> = (0..=BINS).map(count_at).collect();
        let plot = plot(&counts, axis.clone(), &threshold, hits.lowest).of(search.model.motif());
        Ok(Self { motif: search.model.motif().clone(), counts, plot })
    }
}

fn plot(counts: &[ScoreCount], x: Axis, threshold: &Threshold, weakest_hit: f64) -> Plot {
    let observed = counts.iter().filter_map(|count| Some((count.adj_score, libm::log10(count.observed?))));
    let by_chance = counts.iter().map(|count| (count.adj_score, libm::log10(count.by_chance)));
    let highest = observed.clone().chain(by_chance.clone()).map(|(_, windows)| windows).fold(1.0, f64::max);
    let y = Axis::new("windows with this score or more", -1.0, highest).logarithmic();

    let plot = Plot::new("Scores against the background", x, y)
        .with("by chance", Shape::Line, Role::Reference, by_chance.filter(|&(_, windows)| windows >= -1.0))
        .with("observed", Shape::Line, Role::Main, observed);
    // A cutoff on the uniform background has no one place on this axis.
    if threshold.on_uniform {
        plot.marked("weakest hit", Role::Marker, weakest_hit)
    } else {
        plot.marked("cutoff", Role::Marker, threshold.score)
    }
}

struct ScoresRow<'a> {
    motif: &'a Motif,
    count: &'a ScoreCount,
}

impl Report for ScoresReport {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        let rows =
            self.motifs.iter().flat_map(|one| one.counts.iter().map(|count| ScoresRow { motif: &one.motif, count }));
        Table::<ScoresRow<'_>>::new()
            .column("motif_id", |row| text(&row.motif.id))
            .column("adj_score", |row| score(row.count.adj_score))
            .column("observed", |row| super::table::count(row.count.observed.map(|windows| windows.round() as usize)))
            .column("by_chance", |row| probability(row.count.by_chance))
            .write(out, rows)
    }

    fn plots(&self, _: &Progress) -> Result<Vec<Plot>> {
        Ok(vec![self.motifs[0].plot.clone()])
    }
}
