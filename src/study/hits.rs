//! `hits`: the hits of a scan as the workbench lists them, filtered and sorted.

use std::io::Write;

use super::scan::merging::{Merger, folds_motifs};
use super::{Declaration, HitColumn, HitFilter, Inputs, Monitor, Preview, Replay, Report, RowOrder, Scan, Study};
use crate::formats::hits::{Format, Site, Writer};
use crate::memory::fallibly;
use crate::scan::{Hit, RowSource, Rows, ScanResult, Search};
use crate::session_file::Session;
use crate::text::{choice, grouped};
use crate::{Progress, Result};

/// The hits that are gathered and written at a time.
const BATCH: usize = 1 << 16;
/// The letters of a match that fit in a sort key, at five bits each.
const LETTERS_IN_KEY: usize = 12;

/// Which hits are listed, and in which order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Arrangement {
    /// What a listed hit must meet.
    pub filter: HitFilter,
    /// The column that puts the best first.
    pub sort: HitColumn,
    /// Whether the best come last instead.
    pub reversed: bool,
}

/// A hit's index after its sort key. The index breaks ties, so equal hits stay in the order of the scan.
#[derive(Clone, Copy)]
struct Keyed {
    key: u64,
    index: u32,
}

impl Arrangement {
    /// The indices of those of `hits` that pass the filter, in order. `rows` gives their columns.
    pub(crate) fn order(
        &self,
        hits: &[Hit],
        mut rows: Rows<'_>,
        search: &Search,
        progress: &Progress,
    ) -> Result<Vec<u32>> {
        let passes = self.filter.for_motif(&search.model.motif().id);
        // With one background the p-value follows the score, which is at hand and also breaks its ties.
        let sort = if self.sort == HitColumn::PValue && !search.per_record { HitColumn::AdjScore } else { self.sort };

        let mut keyed = Vec::new();
        fallibly(|| keyed.try_reserve_exact(hits.len()))?;
        for (index, hit) in (0..).zip(hits) {
            if index % 4096 == 0 {
                progress.check()?;
            }
            if self.filter.is_empty() || passes(&rows.row(hit)) {
                keyed.push(Keyed { key: sort_key(sort, hit, &mut rows), index });
            }
        }
        keyed.sort_unstable_by_key(|hit| u128::from(hit.key) << 32 | u128::from(hit.index));
        if sort == HitColumn::Match && search.width() > LETTERS_IN_KEY {
            for tied in keyed.chunk_by_mut(|a, b| a.key == b.key) {
                progress.check()?;
                tied.sort_by_cached_key(|hit| rows.row(&hits[hit.index as usize]).word.to_owned());
            }
        }

        if sort == HitColumn::Region {
            progress.check()?;
            keyed.sort_by_cached_key(|hit| rows.row(&hits[hit.index as usize]).regions.join(","));
        }

        let mut order = Vec::new();
        fallibly(|| order.try_reserve_exact(keyed.len()))?;
        order.extend(keyed.iter().map(|hit| hit.index));
        if self.reversed {
            order.reverse();
        }
        Ok(order)
    }

    fn has_chosen_order(&self) -> bool {
        self.sort != HitColumn::default() || self.reversed
    }
}

#[inline]
fn sort_key(column: HitColumn, hit: &Hit, rows: &mut Rows<'_>) -> u64 {
    match column {
        HitColumn::AdjScore => !ordered_bits(hit.adj_score),
        // The scan gives the hits in this order already.
        HitColumn::Sequence => 0,
        // Names are too long for a key, and are sorted afterwards.
        HitColumn::Region => 0,
        HitColumn::RelStrand => hit.place.strand() as u64,
        HitColumn::Strand => rows.row(hit).locus.strand as u64,
        HitColumn::Match => {
            let letters = rows.row(hit).word.bytes().take(LETTERS_IN_KEY);
            letters.fold(0, |key, letter| key << 5 | u64::from(letter & 31))
        }
        _ => {
            let value = column.value(&rows.row(hit)).unwrap_or_default();
            ordered_bits(if column.best_is_highest() { -value } else { value })
        }
    }
}

/// An integer that sorts as `value` does.
fn ordered_bits(value: f64) -> u64 {
    let bits = value.to_bits();
    if value.is_sign_negative() { !bits } else { bits | 1 << 63 }
}

/// Lists the hits that pass a filter. They come as `scan` prints them, unless an order was chosen.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ListHits {
    /// The filter and the order.
    pub arrangement: Arrangement,
    /// How to write the hits.
    pub format: Format,
}

impl Replay for ListHits {
    fn from_session(session: &Session) -> Result<Self> {
        let arrangement = Arrangement {
            filter: HitFilter::saved_in(session),
            sort: choice(&session.view.sort).unwrap_or_default(),
            reversed: session.view.reversed,
        };
        Ok(Self { arrangement, format: session.output })
    }
}

impl Study for ListHits {
    const DECLARATION: Declaration = Declaration { name: "hits", plots: None, ..Scan::DECLARATION };
    type Report = HitList;

    fn compute(&self, inputs: &Inputs, _: &Monitor<'_>, _: Preview<'_, HitList>) -> Result<HitList> {
        Ok(HitList { options: self.clone(), inputs: inputs.clone() })
    }
}

/// What [`ListHits`] gives. The hits are found as they are written.
pub struct HitList {
    options: ListHits,
    inputs: Inputs,
}

impl Report for HitList {
    fn write(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        let count = self.write_counting(self.options.format, out, monitor)?;
        monitor.account(format!("hits: {}", grouped(count)));
        Ok(())
    }
}

impl HitList {
    /// Writes the hits in `format`, and returns their number.
    pub fn write_counting(&self, format: Format, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<usize> {
        let progress = monitor.progress;
        let writer = self.inputs.hit_writer(format);
        super::scan::advise_lifting(&self.inputs, format, monitor);
        let is_sorted = self.options.arrangement.has_chosen_order();
        out.write_all(&writer.header())?;

        if folds_motifs(&self.inputs) {
            return self.write_folded(&writer, out, progress);
        }

        let mut count = 0;
        for motif in &self.inputs.motifs {
            let scan = if is_sorted { Inputs::scan_holding_hits } else { Inputs::scan };
            let result = scan(&self.inputs, motif, progress)?;
            let write = |hits: &[Hit]| {
                count += hits.len();
                writer.write(&result, hits, out, progress)
            };
            if is_sorted && result.holds_all() {
                self.in_chosen_order(&result, progress, write)?;
            } else {
                if is_sorted {
                    monitor.warn(format!("the hits of {} are too many to sort, and come by position", motif.id));
                }
                self.in_scan_order(&result, progress, write)?;
            }
        }
        Ok(count)
    }

    /// Writes the sites that each motif keeps against the others, one motif after another.
    fn write_folded(&self, writer: &Writer, out: &mut dyn Write, progress: &Progress) -> Result<usize> {
        let is_sorted = self.options.arrangement.has_chosen_order();
        let mut count = 0;
        let mut write = |sources: &[RowSource], sites: &mut Vec<Site>| {
            let arranged = self.arranged(sources, &std::mem::take(sites), progress)?;
            count += arranged.len();
            arranged.chunks(BATCH).try_for_each(|batch| writer.write_sites(sources, batch, out))
        };

        let mut waiting: Vec<Site> = Vec::new();
        let merger = Merger::of_all_motifs(&self.inputs, RowOrder::Motif, progress)?;
        let sources = merger.for_each_batch(progress, |sources, sites| {
            for site in sites {
                let is_next_motif = waiting.last().is_some_and(|last| last.motif != site.motif);
                if is_next_motif || !is_sorted && waiting.len() >= BATCH {
                    write(sources, &mut waiting)?;
                }
                waiting.push(site.clone());
            }
            Ok(())
        })?;
        write(&sources, &mut waiting)?;
        Ok(count)
    }

    /// Those of one motif's `sites` that pass the filter, in the order in which they are written.
    fn arranged(&self, sources: &[RowSource], sites: &[Site], progress: &Progress) -> Result<Vec<Site>> {
        let Some(source) = sites.first().map(|site| &sources[site.motif]) else { return Ok(Vec::new()) };
        let hits: Vec<Hit> = sites.iter().map(|site| site.hit).collect();
        let mut order = self.options.arrangement.order(&hits, source.rows(), &source.search, progress)?;
        if !self.options.arrangement.has_chosen_order() {
            order.sort_unstable();
        }
        Ok(order.into_iter().map(|index| sites[index as usize].clone()).collect())
    }

    fn in_chosen_order(
        &self,
        result: &ScanResult,
        progress: &Progress,
        mut write: impl FnMut(&[Hit]) -> Result<()>,
    ) -> Result<()> {
        let order = self.options.arrangement.order(&result.held, result.rows(), result.search(), progress)?;
        for indices in order.chunks(BATCH) {
            let hits: Vec<Hit> = indices.iter().map(|&index| result.held[index as usize]).collect();
            write(&hits)?;
        }
        Ok(())
    }

    fn in_scan_order(
        &self,
        result: &ScanResult,
        progress: &Progress,
        mut write: impl FnMut(&[Hit]) -> Result<()>,
    ) -> Result<()> {
        let filter = &self.options.arrangement.filter;
        if filter.is_empty() {
            return result.for_each_batch(progress, write);
        }
        let passes = filter.for_motif(&result.search().model.motif().id);
        let mut rows = result.rows();
        result.for_each_batch(progress, |hits| {
            for batch in hits.chunks(BATCH) {
                let passing: Vec<Hit> = batch.iter().filter(|hit| passes(&rows.row(hit))).copied().collect();
                write(&passing)?;
            }
            Ok(())
        })
    }
}
