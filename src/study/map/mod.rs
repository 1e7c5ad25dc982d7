//! `map`: where the hits lie along their sequences.

mod figure;
mod histogram;
mod lines;

use std::io::Write;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::histogram::Histograms;
#[cfg(feature = "app")]
pub(crate) use self::lines::Line;
use self::lines::{Lines, LinesBuilder};
use super::scan::merging::{Merger, folds_motifs};
use super::table::{Table, count, score, text};
use super::{Declaration, HitFilter, Inputs, Monitor, Preview, Replay, Report, RowOrder, Scan, Study};
use crate::alphabet::{Strand, Strands};
use crate::motif::Motif;
use crate::plot::{Axis, Plot, Role, Shape, length_unit, motif_label};
use crate::scan::{Cutoff, Hit, Keep, Row, Rows, Search};
use crate::sequence::Sequences;
use crate::session_file::Session;
use crate::text::{counted, grouped};
use crate::{Progress, Result};

/// Hits that are nearer than one part in this many, along each axis, are drawn as one dot.
const DOTS_ACROSS: f64 = 600.0;
const DOTS_UP: f64 = 480.0;
/// The hits between two looks at whether the work was cancelled.
const BATCH: usize = 1 << 16;

/// Places each hit that passes a filter along its sequence.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MapHits {
    /// What a hit on the map must meet.
    pub filter: HitFilter,
}

impl Replay for MapHits {
    fn from_session(session: &Session) -> Result<Self> {
        Ok(Self { filter: HitFilter::saved_in(session) })
    }
}

impl Study for MapHits {
    const DECLARATION: Declaration = Declaration {
        name: "map",
        activity: "plotting",
        plots: Some("a map of the sites of all motifs"),
        ..Scan::DECLARATION
    };
    type Report = HitMap;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, HitMap>) -> Result<HitMap> {
        let map = SiteMap::new(inputs, &self.filter, monitor.progress)?;
        Ok(HitMap { map, filter: self.filter.clone(), inputs: inputs.clone() })
    }
}

/// What [`MapHits`] gives.
pub struct HitMap {
    pub(crate) map: SiteMap,
    filter: HitFilter,
    inputs: Inputs,
}

struct MappedHit {
    motif: Arc<Motif>,
    sequence: String,
    start: usize,
    end: usize,
    strand: Strand,
    position: i64,
    rel_score: f64,
    region: String,
}

impl Report for HitMap {
    fn write(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        let mut table = Table::<MappedHit>::new()
            .column("motif_id", |hit| text(&hit.motif.id))
            .column("sequence", |hit| text(&hit.sequence))
            .column("start", |hit| count(hit.start))
            .column("end", |hit| count(hit.end))
            .column("strand", |hit| text(hit.strand.sign()))
            .column("position", |hit| text(hit.position.to_string()))
            .column("rel_score", |hit| score(hit.rel_score));
        if self.inputs.data.sequences.has_region_names() {
            table = table.column("region", |hit| text(if hit.region.is_empty() { "NA" } else { &hit.region }));
        }
        table.write_header(out)?;

        for_each_passing(&self.inputs, &self.filter, monitor.progress, |motif, row, _| {
            let hit = MappedHit {
                motif: self.inputs.motifs[motif].clone(),
                sequence: row.locus.sequence.to_owned(),
                start: row.locus.start,
                end: row.locus.end,
                strand: row.locus.strand,
                position: position_on_map(row),
                rel_score: row.scores.rel_score,
                region: row.regions.join(","),
            };
            table.write_row(out, &hit)
        })
    }

    fn plots(&self, _: &Progress) -> Result<Vec<Plot>> {
        Ok(self.map.plots())
    }
}

fn position_on_map(row: &Row<'_>) -> i64 {
    row.rel_position.unwrap_or(row.position as i64)
}

/// Visits every hit that `scan` reports and that passes, one motif after another, with its motif's index.
fn for_each_passing(
    inputs: &Inputs,
    filter: &HitFilter,
    progress: &Progress,
    mut visit: impl FnMut(usize, &Row<'_>, &Search) -> Result<()>,
) -> Result<()> {
    let mut visit_batch = |motif: usize, hits: &[Hit], mut rows: Rows<'_>, search: &Search| {
        let passes = filter.for_motif(&inputs.motifs[motif].id);
        for batch in hits.chunks(BATCH) {
            progress.check()?;
            for hit in batch {
                let row = rows.row(hit);
                if passes(&row) {
                    visit(motif, &row, search)?;
                }
            }
        }
        Ok(())
    };

    if folds_motifs(inputs) {
        Merger::of_all_motifs(inputs, RowOrder::Motif, progress)?.for_each_batch(progress, |sources, sites| {
            for run in sites.chunk_by(|a, b| a.motif == b.motif) {
                let source = &sources[run[0].motif];
                let hits: Vec<Hit> = run.iter().map(|site| site.hit).collect();
                visit_batch(run[0].motif, &hits, source.rows(), &source.search)?;
            }
            Ok(())
        })?;
        return Ok(());
    }
    for (index, motif) in inputs.motifs.iter().enumerate() {
        let result = inputs.scan(motif, progress)?;
        result.for_each_batch(progress, |hits| visit_batch(index, hits, result.rows(), result.search()))?;
    }
    Ok(())
}

/// The sites of all motifs along their records. Strands are those along each record, so that they follow a gene.
pub(crate) struct SiteMap {
    pub lines: Lines,
    pub histograms: Histograms,
    /// Each site's position against its relative score. The lines and the histograms share its horizontal axis.
    pub scores: Plot,
    /// Whether both strands were scanned, or the minus strand alone.
    pub has_strands: bool,
    /// Whether position 0 is a transcription start.
    pub has_anchors: bool,
    motifs: Vec<Arc<Motif>>,
    /// For each motif.
    site_counts: Vec<usize>,
    /// The motifs, and what made a window a site.
    subject: String,
    filter_text: String,
}

impl SiteMap {
    pub fn new(inputs: &Inputs, filter: &HitFilter, progress: &Progress) -> Result<Self> {
        let sequences = &inputs.data.sequences;
        let upstream = inputs.settings.upstream;
        let axis = position_axis(sequences, upstream);
        let mut lines = LinesBuilder::new(inputs, axis.clone());
        let mut histograms = Histograms::new(&axis);
        let mut dots = ScoreDots::new(axis);
        let mut site_counts = vec![0; inputs.motifs.len()];
        for_each_passing(inputs, filter, progress, |motif, row, search| {
            lines.add(motif, row, search);
            histograms.add(position_on_map(row), row.rel_strand);
            dots.add(row);
            site_counts[motif] += 1;
            Ok(())
        })?;

        let has_anchors = sequences.has_anchors(upstream);
        Ok(Self {
            lines: lines.finish(),
            histograms,
            scores: dots.plot(filter, sequences, has_anchors),
            has_strands: inputs.settings.strands(inputs.motifs[0].alphabet) != Strands::Plus,
            has_anchors,
            motifs: inputs.motifs.clone(),
            site_counts,
            subject: subject(inputs),
            filter_text: filter.text().to_owned(),
        })
    }

    fn sites(&self) -> usize {
        self.site_counts.iter().sum()
    }

    /// As in `31 hits in 15 of 22 sequences`.
    pub fn headline(&self) -> String {
        let sequences = self.lines.sequences();
        let sites = counted(self.sites(), "hit");
        let condition = if self.filter_text.is_empty() { String::new() } else { format!(" with {}", self.filter_text) };
        let noun = match sequences.has_genome_coordinates() {
            true if self.has_anchors => "promoter",
            true => "region",
            false => "sequence",
        };
        match sequences.record_count() {
            1 => format!("{sites}{condition}"),
            all => {
                format!("{sites}{condition} in {} of {}", grouped(self.lines.records_with_sites()), counted(all, noun))
            }
        }
    }

    /// What positions are counted in.
    pub fn unit(&self) -> &'static str {
        length_unit(self.lines.sequences().alphabet())
    }
}

fn subject(inputs: &Inputs) -> String {
    let motifs = match &inputs.motifs[..] {
        [only] => motif_label(only),
        all => counted(all.len(), "motif"),
    };
    let keep = inputs.settings.keep;
    let thinning = if keep == Keep::All { String::new() } else { format!(", {keep}") };
    let cutoff = match inputs.settings.cutoff {
        Cutoff::Auto => "p ≤ 1e-4 or a perfect match".to_owned(),
        other => format!("cutoff {other}"),
    };
    format!("{motifs} · {cutoff}{thinning}")
}

#[derive(PartialEq, Eq, Hash)]
struct Dot {
    strand: Strand,
    across: u16,
    up: u16,
}

/// The points of the plot of scores.
struct ScoreDots {
    x: Axis,
    drawn: FxHashSet<Dot>,
    points_by_strand: [Vec<(f64, f64)>; 2],
    lowest_score: f64,
}

impl ScoreDots {
    fn new(x: Axis) -> Self {
        Self { x, drawn: FxHashSet::default(), points_by_strand: Default::default(), lowest_score: 0.95 }
    }

    fn add(&mut self, row: &Row<'_>) {
        let position = position_on_map(row) as f64;
        let score = row.scores.rel_score;
        let strand = row.rel_strand;
        let dot = Dot { strand, across: (self.x.share(position) * DOTS_ACROSS) as u16, up: (score * DOTS_UP) as u16 };
        if self.drawn.insert(dot) {
            self.points_by_strand[strand as usize].push((position, score));
            self.lowest_score = self.lowest_score.min(score);
        }
    }

    fn plot(self, filter: &HitFilter, sequences: &Sequences, has_anchors: bool) -> Plot {
        let title = if filter.is_empty() {
            "Hits along the sequences".to_owned()
        } else {
            format!("Hits with {}", filter.text())
        };
        let y = Axis::new("relative score", (self.lowest_score * 20.0).floor() / 20.0, 1.0);
        let mut plot = Plot::new(title, self.x, y.printed_as("relative score (1 is the best possible)"));
        if has_anchors {
            plot = plot.marked("transcription start", Role::Marker, 0.0);
        }
        let [plus, minus] = self.points_by_strand;
        let plus_name = if sequences.is_protein() { "hits" } else { "+ strand" };
        plot.with(plus_name, Shape::Points, Role::PlusStrand, plus).with(
            "− strand",
            Shape::Points,
            Role::MinusStrand,
            minus,
        )
    }
}

/// The axis runs from before the first letter of any record to after the last.
fn position_axis(sequences: &Sequences, upstream: Option<usize>) -> Axis {
    let has_anchors = sequences.has_anchors(upstream);
    let mut lowest = if has_anchors { i64::MAX } else { 0 };
    let mut highest = i64::MIN;
    for record in 0..sequences.record_count() {
        let positions = lines::positions_in(sequences, record, upstream);
        lowest = lowest.min(positions.start);
        highest = highest.max(positions.end - i64::from(!has_anchors));
    }

    let origin = if has_anchors { "from the transcription start" } else { "in the sequence" };
    let label = format!("position {origin} ({})", length_unit(sequences.alphabet()));
    let axis =
        if lowest > highest { Axis::new(label, 0.0, 1.0) } else { Axis::new(label, lowest as f64, highest as f64) };
    axis.whole()
}
