//! `scan`: every hit of the motifs in the sequences.

mod layout;
pub(super) mod merging;
mod saving;
mod sorter;
#[cfg(feature = "app")]
mod spot_check;
mod tally;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use self::merging::{Merger, folds_motifs};
#[cfg(feature = "app")]
pub(crate) use self::saving::record_result;
pub use self::sorter::RowOrder;
#[cfg(feature = "app")]
pub(crate) use self::spot_check::{is_no_larger_than_a_spot_check, spot_check};
use self::tally::Tally;
use super::command::{Command, Given, one_of};
use super::inputs::FEW_HITS;
use super::locus::LONGEST_PART;
use super::{
    Declaration, HitFilter, Inputs, Monitor, MotifsNeeded, Preview, Replay, Report, ScoreCounts, SequencesNeeded,
    Study, map,
};
use super::{ShowLocus, figure};
use crate::error::bail;
use crate::formats::files;
use crate::formats::hits::{BedName, Format, Writer};
use crate::motif::Motif;
use crate::pipeline::pipelined;
use crate::plot::Plot;
use crate::scan::ScanResult;
use crate::session::{Data, Request, Setting};
use crate::session_file::Session;
use crate::{Progress, Result};

/// Below this many letters one scan is too short to keep all threads busy, so they take a motif each.
const LETTERS_FOR_ALL_THREADS: usize = 1 << 25;
/// The motifs that each thread is then given between two writes.
const MOTIFS_PER_THREAD: usize = 8;

/// Find the sites of known motifs in sequences
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(after_help = "\
Prints a row for each hit: a place where a motif scores above the cutoff. Some
hits arise by chance in any sequence, so compare their number with the one
expected by chance, which is printed for a single motif.

Examples:
  # One factor in a genome, with a strict cutoff
  motifdeck scan jaspar:MA0139.2 genome.fa.gz --cutoff p:1e-5 -o ctcf.tsv
  # Your own motifs inside peaks, for a genome browser
  motifdeck scan motifs.meme genome.fa --regions peaks.bed --format bed
  # All known factors in a promoter, with one row for each site
  motifdeck scan jaspar:vertebrates promoter.fa --keep best-per-site")]
pub struct Scan {
    /// The file format of the hits
    #[arg(long, default_value = "tsv", value_parser = one_of::<Format>())]
    pub format: Format,
    /// The order of the rows
    #[arg(long, default_value = "motif", value_name = "ORDER", value_parser = one_of::<RowOrder>())]
    pub sort: RowOrder,
    /// Also save this scan as a session, to repeat it or open it in the workbench. The settings of other commands may be given too, and are saved
    #[arg(long, value_name = "FILE")]
    pub save_session: Option<PathBuf>,
    /// Whether to leave out `region`, `rel_strand` and the factor's name in BED, as a session of format 1 did when its
    /// digest was made.
    #[arg(skip)]
    pub has_format_1_columns: bool,
}

/// What a session holds under `[study.scan]`.
#[derive(Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SavedOptions {
    sort: RowOrder,
}

/// Has `session` print its hits in this order.
pub(crate) fn set_order(session: &mut Session, sort: RowOrder) {
    session.set_options(Scan::DECLARATION.name, &SavedOptions { sort });
}

impl Command for Scan {
    fn condition_for(&self, setting: Setting, _: Given) -> Option<&'static str> {
        (setting == Setting::Variants).then_some("the command `variants` in its place")
    }

    fn other_outputs(&self) -> Vec<&Path> {
        self.save_session.as_deref().into_iter().collect()
    }

    fn check(&self, request: &Request, output: Option<&Path>, monitor: &Monitor<'_>) -> Result<()> {
        if self.save_session.is_some()
            && let Some(stream) = request.paths().find(|path| files::is_stream(path))
        {
            let name = files::label(stream);
            bail!("--save-session needs inputs that can be read again, and {name} cannot; save it to a file first");
        }
        warn_if_misnamed(output, self.format, monitor);
        Ok(())
    }
}

/// Warns if the name of the output promises another format than the hits are written in.
pub(crate) fn warn_if_misnamed(output: Option<&Path>, format: Format, monitor: &Monitor<'_>) {
    if let Some(named) = output.and_then(Format::named_by).filter(|&named| named != format) {
        monitor.warn(format!("the output is {format}, whatever its name; --format {named} writes {named}"));
    }
}

/// BED and GFF3 are for genome browsers, which know no chromosome called `chr1:100-300`.
pub(super) fn advise_lifting(inputs: &Inputs, format: Format, monitor: &Monitor<'_>) {
    if matches!(format, Format::Bed | Format::Gff3) && inputs.data.sequences.look_liftable() {
        monitor.warn(
            "these positions count within each record; the headers name places in a genome, which --genomic reports",
        );
    }
}

impl Replay for Scan {
    fn from_session(session: &Session) -> Result<Self> {
        let SavedOptions { sort } = session.options(Self::DECLARATION.name)?;
        Ok(Self {
            format: session.output,
            sort,
            save_session: None,
            has_format_1_columns: session.has_format_1_columns,
        })
    }
}

impl Study for Scan {
    const DECLARATION: Declaration = Declaration {
        name: "scan",
        activity: "scanning",
        motifs: MotifsNeeded::ToScoreWith,
        sequences: SequencesNeeded::Required,
        settings: &[Setting::SCORING, Setting::SELECTING_HITS, &[Setting::Upstream]],
        plots: Some("a map of the sites of all motifs"),
    };
    type Report = ScanReport;

    fn saves_settings(&self) -> bool {
        self.save_session.is_some()
    }

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, ScanReport>) -> Result<ScanReport> {
        advise_lifting(inputs, self.format, monitor);
        let mut writer = inputs.hit_writer(self.format);
        if self.has_format_1_columns {
            writer.columns.region = false;
            writer.columns.rel_strand = false;
            writer.bed_name = BedName::Id;
        }
        let to_save = self.save_session.as_deref().map(|path| saving::ToSave::new(path, inputs, self));
        Ok(ScanReport { inputs: inputs.clone(), writer, order: self.sort, to_save: to_save.transpose()? })
    }
}

/// What [`Scan`] gives. The hits are found as they are written, so that memory does not grow with them.
pub struct ScanReport {
    inputs: Inputs,
    writer: Writer,
    order: RowOrder,
    to_save: Option<saving::ToSave>,
}

impl Report for ScanReport {
    fn write(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        match &self.to_save {
            Some(to_save) => to_save.write_and_save(self, out, monitor),
            None => self.write_hits(out, monitor).map(drop),
        }
    }

    /// On one short sequence there is room to name every site.
    fn figure(&self, data: &Data, progress: &Progress) -> Result<String> {
        let is_one_locus = data.sequences.record_count() == 1 && data.sequences.letters() <= LONGEST_PART;
        if is_one_locus && self.inputs.motifs.len() > 1 {
            return ShowLocus::default().run(&self.inputs, &Monitor::silent(progress), &|_| {})?.figure(data, progress);
        }
        Ok(figure(self.plots(progress)?, data))
    }

    fn plots(&self, progress: &Progress) -> Result<Vec<Plot>> {
        let mut inputs = self.inputs.clone();
        let mut distribution = None;
        if let [only] = &self.inputs.motifs[..] {
            let result = self.inputs.scan(only, progress)?;
            distribution = Some(ScoreCounts::new(&result, progress)?.plot);
            inputs.scanned = Some(result);
        }
        let mut plots = map::SiteMap::new(&inputs, &HitFilter::default(), progress)?.plots();
        plots.extend(distribution);
        Ok(plots)
    }
}

/// One motif's scan, with its rows as text if they were few enough to format on the thread that found them.
struct Scanned {
    result: Arc<ScanResult>,
    text: Option<Vec<u8>>,
}

impl ScanReport {
    /// Scans for each motif and writes its hits. Returns the number of rows.
    fn write_hits(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<usize> {
        let is_scan_order = match self.order {
            RowOrder::Motif => !folds_motifs(&self.inputs),
            RowOrder::Position => self.inputs.motifs.len() == 1 && !self.inputs.data.sequences.has_genome_coordinates(),
            RowOrder::PValue => false,
        };
        if is_scan_order { self.write_as_found(out, monitor) } else { self.write_merged(out, monitor) }
    }

    fn write_as_found(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<usize> {
        let writer = &self.writer;
        let is_one_thread_each = motifs_scanned_at_once(&self.inputs) > 1;
        let format_if_small = |result: &ScanResult| {
            (is_one_thread_each && result.count <= FEW_HITS / 4).then(|| writer.rows(result, &result.held))
        };

        // The header waits for the first scan, so that a scan that fails prints nothing.
        let mut header = writer.header();
        let tally = self.scan_each(monitor, format_if_small, |Scanned { result, text }, progress| {
            out.write_all(&std::mem::take(&mut header))?;
            match text {
                Some(text) => Ok(out.write_all(text)?),
                None => writer.write_all(result, out, progress),
            }
        })?;
        Ok(tally.finish())
    }

    fn write_merged(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<usize> {
        let mut merger = Merger::new(&self.inputs, self.order);
        let mut tally = self.scan_each(monitor, |_| None, |scanned, progress| merger.add(&scanned.result, progress))?;

        out.write_all(&self.writer.header())?;
        tally.hits = 0;
        merger.for_each_batch(monitor.progress, |sources, sites| {
            tally.hits += sites.len();
            self.writer.write_sites(sources, sites, out)
        })?;
        Ok(tally.finish())
    }

    /// Gives `consume` the scan of each motif in turn, while the next ones are scanned.
    fn scan_each<'a>(
        &'a self,
        monitor: &'a Monitor<'a>,
        format_early: impl Fn(&ScanResult) -> Option<Vec<u8>> + Sync,
        mut consume: impl FnMut(&Scanned, &Progress) -> Result<()>,
    ) -> Result<Tally<'a>> {
        // The bar follows the letters of one motif, or else the motifs.
        let motifs = &self.inputs.motifs;
        let is_alone = motifs.len() == 1;
        let all_motifs = if is_alone { monitor.progress.nested() } else { monitor.progress.clone() };
        let one_motif = if is_alone { monitor.progress.clone() } else { monitor.progress.nested() };
        all_motifs.start(motifs.len());

        let scan = |motif| {
            let result = self.inputs.scan(motif, &one_motif)?;
            Ok(Scanned { text: format_early(&result), result })
        };
        let scan_group =
            |group: &'a [Arc<Motif>]| group.par_iter().with_max_len(1).map(scan).collect::<Result<Vec<_>>>();

        let mut tally = Tally::new(&self.inputs, monitor);
        pipelined(motifs.chunks(motifs_scanned_at_once(&self.inputs)), scan_group, |group| {
            for scanned in &group {
                tally.add(&scanned.result)?;
                consume(scanned, &one_motif)?;
            }
            all_motifs.advance(group.len())
        })?;
        Ok(tally)
    }
}

fn motifs_scanned_at_once(inputs: &Inputs) -> usize {
    let threads = rayon::current_num_threads();
    let is_short = inputs.data.sequences.letters() < LETTERS_FOR_ALL_THREADS;
    if is_short && threads > 1 { MOTIFS_PER_THREAD * threads } else { 1 }
}
