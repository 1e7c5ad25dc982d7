//! Hits as TSV, CSV, BED, GFF3, FIMO's TSV and JSON Lines.

mod row;

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use rayon::prelude::*;

use self::row::RowWriter;
pub use self::row::bed_row;
use super::tsv;
use crate::motif::Motif;
use crate::pipeline::pipelined;
use crate::scan::{Hit, RowSource, ScanResult, Search};
use crate::sequence::Sequences;
use crate::{Progress, Result};

const COLUMNS: &str =
    "motif_id motif_name sequence start end strand match score rel_score adj_score rel_adj_score p_value q_value";
const FIMO_COLUMNS: &str =
    "motif_id motif_alt_id sequence_name start stop strand score p-value q-value matched_sequence";
/// Rows that one thread formats at a time.
const ROWS_PER_TASK: usize = 1024;
/// Rows whose letters are fetched from memory together.
const ROWS_PER_PREFETCH: usize = 64;
/// The usual length of a TSV row, apart from the matched letters.
const BYTES_PER_ROW: usize = 112;

/// A file format for hits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// Every column, separated by tabs.
    #[default]
    Tsv,
    /// Every column, made safe for spreadsheets.
    Csv,
    /// Six columns, 0-based and half-open.
    Bed,
    /// One feature for each hit, with the scores as attributes.
    Gff3,
    /// The columns of FIMO's `fimo.tsv`.
    Fimo,
    /// One JSON object on each line.
    Jsonl,
}

impl Format {
    /// The format other than TSV that a file's extension names, before any `.gz`.
    pub fn named_by(path: &Path) -> Option<Self> {
        let path = super::files::without_gz(path);
        let extension = path.extension()?.to_str()?;
        let name = if extension == "gff" { "gff3" } else { extension };
        crate::text::choice(name).ok().filter(|&format| format != Self::Tsv)
    }
}

/// The columns that a row may have after its q-value. BED and FIMO's table have no room for them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct RegionColumns {
    /// The names of the regions that hold the hit.
    pub region: bool,
    /// The hit's start from the anchor.
    pub rel_position: bool,
    /// The hit's strand along its region.
    pub rel_strand: bool,
}

impl RegionColumns {
    /// Those that apply to the hits of `search`.
    pub fn in_search(search: &Search) -> Self {
        Self::of(&search.sequences, search.upstream)
    }

    /// Those that say something about `sequences`. Without the strands of regions, `rel_strand` would be `strand`.
    pub fn of(sequences: &Sequences, upstream: Option<usize>) -> Self {
        let has_anchors = sequences.has_anchors(upstream);
        Self {
            region: sequences.has_region_names(),
            rel_position: has_anchors,
            rel_strand: has_anchors && sequences.has_region_strands(),
        }
    }
}

/// Writes hits in one format.
#[derive(Debug, Clone, Copy, Default)]
pub struct Writer {
    /// The format to write.
    pub format: Format,
    /// The columns at the end of each row.
    pub columns: RegionColumns,
    /// Whether the last column is `also`, which names the other motifs of a site.
    pub has_also: bool,
    /// What a feature is called in BED.
    pub bed_name: BedName,
}

/// The fourth column of BED, which a genome browser prints beside each feature.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum BedName {
    /// As in `CTCF|MA0139.2`. A motif without a name has its ID alone.
    #[default]
    NameAndId,
    /// The ID alone, as sessions of format 1 have it.
    Id,
}

impl BedName {
    fn of(self, motif: &Motif) -> Cow<'_, str> {
        if self == Self::Id || motif.title() == motif.id {
            return motif.id.as_str().into();
        }
        // Genome browsers end a column at a space.
        format!("{}|{}", motif.name.replace(char::is_whitespace, "_"), motif.id).into()
    }
}

/// A hit of one of several motifs, which may stand for hits of others.
#[derive(Clone)]
pub(crate) struct Site {
    /// The index of its motif.
    pub motif: usize,
    pub hit: Hit,
    /// The motifs of the hits that were folded into it, best first.
    pub also: Vec<usize>,
}

impl Writer {
    /// A writer with every column that applies to the hits of `search`.
    pub fn new(format: Format, search: &Search) -> Self {
        Self { format, columns: RegionColumns::in_search(search), ..Self::default() }
    }

    /// What comes before the first row.
    pub fn header(&self) -> Vec<u8> {
        let RegionColumns { region, rel_position, rel_strand } = self.columns;
        let mut columns = COLUMNS.to_owned();
        let optional = [
            (region, " region"),
            (rel_position, " rel_position"),
            (rel_strand, " rel_strand"),
            (self.has_also, " also"),
        ];
        for (is_shown, name) in optional {
            if is_shown {
                columns += name;
            }
        }
        match self.format {
            Format::Tsv => tsv::header(&columns),
            Format::Csv => format!("{}\n", columns.replace(' ', ",")).into_bytes(),
            Format::Gff3 => b"##gff-version 3\n".to_vec(),
            Format::Fimo => tsv::header(FIMO_COLUMNS),
            Format::Bed | Format::Jsonl => Vec::new(),
        }
    }

    /// Writes every hit of `found`, held in memory or not.
    pub fn write_all(&self, found: &ScanResult, out: &mut dyn Write, progress: &Progress) -> Result<()> {
        found.for_each_batch(progress, |hits| self.write(found, hits, out, progress))
    }

    /// Writes some of the hits of `found`, in the order given.
    pub fn write(&self, found: &ScanResult, hits: &[Hit], out: &mut dyn Write, progress: &Progress) -> Result<()> {
        let format_round = |round: &[Hit]| {
            progress.check()?;
            Ok(round.par_chunks(ROWS_PER_TASK).map(|hits| self.rows(found, hits)).collect::<Vec<_>>())
        };
        let write_round = |texts: Vec<Vec<u8>>| {
            for text in texts {
                out.write_all(&text)?;
            }
            Ok(())
        };
        let rounds = hits.chunks(4 * ROWS_PER_TASK * rayon::current_num_threads());
        pipelined(rounds, format_round, write_round)
    }

    /// The rows of `hits`, made on this thread.
    pub fn rows(&self, found: &ScanResult, hits: &[Hit]) -> Vec<u8> {
        let mut text = Vec::new();
        self.push_rows(found, hits, &mut text);
        text
    }

    /// Appends the rows of `hits` to `out`, on this thread.
    pub fn push_rows(&self, found: &ScanResult, hits: &[Hit], out: &mut Vec<u8>) {
        let motif = found.search().model.motif();
        let mut row_writer = RowWriter::new(self, motif, hits.len());
        let mut rows = found.rows();

        out.reserve(hits.len() * (BYTES_PER_ROW + motif.width()));
        for hits in hits.chunks(ROWS_PER_PREFETCH) {
            rows.prefetch(hits);
            for hit in hits {
                row_writer.push(&mut rows, hit, &[], out);
            }
        }
    }

    /// Writes `sites` in the order given. `sources` has one entry for each motif.
    pub(crate) fn write_sites(&self, sources: &[RowSource], sites: &[Site], out: &mut dyn Write) -> Result<()> {
        // Rows are quickest made one motif at a time, and are put back in order afterwards.
        let mut by_motif: Vec<usize> = (0..sites.len()).collect();
        by_motif.sort_unstable_by_key(|&index| (sites[index].motif, sites[index].hit.place));
        let runs = by_motif.chunk_by(|&a, &b| sites[a].motif == sites[b].motif);
        let tasks: Vec<&[usize]> = runs.flat_map(|run| run.chunks(ROWS_PER_TASK)).collect();
        let texts: Vec<Vec<u8>> = tasks.par_iter().map(|task| self.rows_of_sites(sources, sites, task)).collect();

        let mut lines: Vec<&[u8]> = vec![&[]; sites.len()];
        for (task, text) in tasks.iter().zip(&texts) {
            let mut start = 0;
            for (&index, line_feed) in task.iter().zip(memchr::memchr_iter(b'\n', text)) {
                lines[index] = &text[start..=line_feed];
                start = line_feed + 1;
            }
        }
        for some_lines in lines.chunks(ROWS_PER_TASK) {
            out.write_all(&some_lines.concat())?;
        }
        Ok(())
    }

    /// The rows of the sites with these `indices`, which are all of one motif.
    fn rows_of_sites(&self, sources: &[RowSource], sites: &[Site], indices: &[usize]) -> Vec<u8> {
        let source = &sources[sites[indices[0]].motif];
        let mut row_writer = RowWriter::new(self, source.motif(), indices.len());
        let mut rows = source.rows();
        let mut text = Vec::with_capacity(indices.len() * (BYTES_PER_ROW + source.motif().width()));
        let mut also = Vec::new();
        for site in indices.iter().map(|&index| &sites[index]) {
            also.clear();
            for name in site.also.iter().map(|&other| sources[other].motif().title()) {
                if !also.contains(&name) {
                    also.push(name);
                }
            }
            row_writer.push(&mut rows, &site.hit, &also, &mut text);
        }
        text
    }
}
