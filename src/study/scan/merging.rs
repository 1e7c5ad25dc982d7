//! The hits of all motifs as one list: in an order across motifs, and with look-alikes folded into one row.

use std::sync::Arc;

use rayon::prelude::*;

use super::layout::Layout;
use super::sorter::{Entry, RowOrder, Sorter};
use crate::analysis::same_site::{MotifHit, SiteMatcher};
use crate::formats::hits::Site;
use crate::motif::Motif;
use crate::scan::{Keep, RowSource, ScanResult};
use crate::study::Inputs;
use crate::{Progress, Result};

/// The most hits that are sorted in memory. They take 80 MB, and as much again while they are sorted.
const MOST_SORTED: usize = 2_000_000;
/// The sites that are handed on at a time.
const BATCH: usize = 1 << 16;
/// The hits that are gathered before they are folded.
const FOLDED_AT_ONCE: usize = 1 << 12;
/// Under a loose cutoff the hits may overlap without a gap. Past this many, they are folded as if there were one.
const LONGEST_PILE: usize = 1 << 19;

/// Whether `--keep` makes the hits of different motifs compete.
pub(in crate::study) fn folds_motifs(inputs: &Inputs) -> bool {
    inputs.settings.keep == Keep::BestPerSite && inputs.motifs.len() > 1
}

/// Takes the scan of each motif in turn, and then gives the sites of all.
pub(in crate::study) struct Merger<'a> {
    inputs: &'a Inputs,
    order: RowOrder,
    /// What gives each entry its place as it is added.
    layout: Layout<'a>,
    sources: Vec<RowSource>,
    sorter: Sorter,
}

impl<'a> Merger<'a> {
    pub fn new(inputs: &'a Inputs, order: RowOrder) -> Self {
        let sequences = &inputs.data.sequences;
        let folds = folds_motifs(inputs);
        // Where a site has one row however many regions hold it, a short hit and a long one of the same site may be
        // found in different regions. Elsewhere each record is folded by itself.
        let is_by_genome = sequences.reports_sites_once(inputs.settings.upstream) || !folds && order != RowOrder::Motif;
        let layout = if is_by_genome { Layout::by_genome(sequences) } else { Layout::by_record(sequences) };
        let sorter = Sorter::new(if folds { RowOrder::Position } else { order }, most_sorted());
        Self { inputs, order, layout, sources: Vec::new(), sorter }
    }

    /// Scans for every motif, with nothing said of each.
    pub fn of_all_motifs(inputs: &'a Inputs, order: RowOrder, progress: &Progress) -> Result<Self> {
        let mut merger = Self::new(inputs, order);
        for group in inputs.motifs.chunks(super::motifs_scanned_at_once(inputs)) {
            let scan = |motif| inputs.scan(motif, &progress.nested());
            for result in group.par_iter().map(scan).collect::<Result<Vec<_>>>()? {
                merger.add(&result, &progress.nested())?;
            }
        }
        Ok(merger)
    }

    /// Adds the hits of the next motif.
    pub fn add(&mut self, result: &ScanResult, progress: &Progress) -> Result<()> {
        let width = result.search().width();
        let motif = self.sources.len() as u32;
        self.sources.push(result.row_source());

        result.for_each_batch(progress, |hits| {
            for &hit in hits {
                self.sorter.push(Entry { hit, reported: self.layout.place(hit.place, width), motif, member: motif })?;
            }
            Ok(())
        })
    }

    /// Gives `sink` the sites in order, a batch at a time, with what works out the columns of each motif. Returns
    /// the latter.
    pub fn for_each_batch(
        self,
        progress: &Progress,
        mut sink: impl FnMut(&[RowSource], &[Site]) -> Result<()>,
    ) -> Result<Vec<RowSource>> {
        let mut sites: Vec<Site> = Vec::new();
        let mut gather = |entry: Entry| {
            if entry.member != entry.motif {
                if let Some(site) = sites.last_mut() {
                    site.also.push(entry.member as usize);
                }
                return Ok(());
            }
            if sites.len() >= BATCH {
                progress.check()?;
                sink(&self.sources, &sites)?;
                sites.clear();
            }
            sites.push(Site { motif: entry.motif as usize, hit: entry.hit, also: Vec::new() });
            Ok(())
        };

        let motifs = &self.inputs.motifs;
        let sequences = &self.inputs.data.sequences;
        if !folds_motifs(self.inputs) {
            self.sorter.finish(&mut gather)?;
        } else if self.order == RowOrder::Position && !sequences.has_genome_coordinates() {
            fold(self.sorter, motifs, progress, &mut gather)?;
        } else {
            let mut folded = Sorter::new(self.order, most_sorted());
            let layout = if self.order == RowOrder::Motif { self.layout } else { Layout::by_genome(sequences) };
            fold(self.sorter, motifs, progress, |entry| {
                let reported = layout.place(entry.hit.place, motifs[entry.motif as usize].width());
                folded.push(Entry { reported, ..entry })
            })?;
            folded.finish(&mut gather)?;
        }
        sink(&self.sources, &sites)?;
        Ok(self.sources)
    }
}

fn most_sorted() -> usize {
    Inputs::room_for_hits().min(MOST_SORTED)
}

/// Gives `visit` each leader in order of position, followed by a note for each other motif of its site.
fn fold(
    by_position: Sorter,
    motifs: &[Arc<Motif>],
    progress: &Progress,
    mut visit: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let matcher = SiteMatcher::new(motifs);
    let mut waiting = Vec::new();
    let mut furthest_end = 0;
    by_position.finish(|entry| {
        let start = entry.reported.start();
        if waiting.len() >= FOLDED_AT_ONCE && start >= furthest_end || waiting.len() >= LONGEST_PILE {
            progress.check()?;
            fold_some(&waiting, &matcher, &mut visit)?;
            waiting.clear();
        }
        furthest_end = furthest_end.max(start + motifs[entry.motif as usize].width());
        waiting.push(entry);
        Ok(())
    })?;
    fold_some(&waiting, &matcher, &mut visit)
}

fn fold_some(entries: &[Entry], matcher: &SiteMatcher<'_>, visit: &mut impl FnMut(Entry) -> Result<()>) -> Result<()> {
    let motif_hit =
        |entry: &Entry| MotifHit { motif: entry.motif as usize, place: entry.reported, p_value: entry.hit.p_value };
    let hits: Vec<MotifHit> = entries.iter().map(motif_hit).collect();
    let leaders = matcher.leaders(&hits);

    let mut by_site: Vec<usize> = (0..entries.len()).collect();
    by_site.sort_by_key(|&index| (leaders[index], hits[index].p_value.to_bits()));
    for members in by_site.chunk_by(|&a, &b| leaders[a] == leaders[b]) {
        let leader = entries[leaders[members[0]]];
        visit(leader)?;
        for &member in members {
            if entries[member].motif != leader.motif {
                visit(Entry { member: entries[member].motif, ..leader })?;
            }
        }
    }
    Ok(())
}
