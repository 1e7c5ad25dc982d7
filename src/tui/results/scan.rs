//! A scan as the workbench needs it: partial while it runs, and explained when it is empty.

use std::sync::Arc;
use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthStr;

use crate::scan::{Hit, Row, Rows, ScanResult, Search, Threshold};
use crate::session::account;
use crate::study::Inputs;
use crate::tui::draw::accession;
use crate::tui::jobs::Worker;
use crate::{Progress, Result};

/// The hits that are shown of a running scan, and the windows that are shown below a cutoff that nothing reaches.
const GLIMPSE: usize = 200;
const GLIMPSE_EVERY: Duration = Duration::from_millis(120);
/// The hits that are looked at to size the columns of a list.
const MEASURED: usize = 500;

pub struct Scan {
    pub search: Search,
    /// The hits, or while the scan runs, those so far.
    pub count: usize,
    /// `None` while the scan runs.
    pub finished: Option<FinishedScan>,
    first_hits: Vec<Hit>,
    /// The room that the hits' sequence names need in a list.
    pub name_width: usize,
    /// The room that they need as accessions.
    pub accession_width: usize,
    /// The room that the names of their regions need.
    pub region_width: usize,
    /// The room that their starts need.
    pub start_width: usize,
}

pub struct FinishedScan {
    pub result: Arc<ScanResult>,
    pub threshold: Threshold,
    pub no_hits: Option<NoHits>,
}

/// Why there are no hits, and the best windows that there are.
pub struct NoHits {
    pub reason: String,
    pub best_windows: ScanResult,
}

impl Scan {
    /// Past the hits that there is room for, the count stays exact and the best are kept.
    pub(super) fn run(search: &Search, worker: &Worker<'_, Self>) -> Result<Self> {
        let mut last_shown = Instant::now();
        let result = search.run_showing(Inputs::room_for_hits(), worker.progress, |hits| {
            if last_shown.elapsed() > GLIMPSE_EVERY {
                let first_hits = hits[..hits.len().min(GLIMPSE)].to_vec();
                (worker.show)(Self::new(search, hits.len(), None, first_hits));
                last_shown = Instant::now();
            }
        })?;
        let count = result.count;
        Ok(Self::new(search, count, Some(FinishedScan::new(result, worker.progress)?), Vec::new()))
    }

    fn new(search: &Search, count: usize, finished: Option<FinishedScan>, first_hits: Vec<Hit>) -> Self {
        let scan = Self {
            search: search.clone(),
            count,
            finished,
            first_hits,
            name_width: 0,
            accession_width: 0,
            region_width: 0,
            start_width: 0,
        };
        let mut name_width = 0;
        let mut accession_width = 0;
        let mut region_width = 0;
        let mut start_width = 0;
        let hits = scan.hits();
        let mut rows = scan.rows();
        for hit in hits.iter().step_by(hits.len() / MEASURED + 1).chain(hits.last()) {
            let Row { locus, regions, .. } = rows.row(hit);
            region_width = region_width.max(regions.join(",").width());
            name_width = name_width.max(locus.sequence.width());
            accession_width = accession_width.max(accession(locus.sequence).width());
            start_width = start_width.max(locus.start.ilog10() as usize + 1);
        }
        drop(rows);
        Self { name_width, accession_width, region_width, start_width, ..scan }
    }

    /// The result whose hits are listed: the scan's own, or the best windows if it has none.
    pub fn listed(&self) -> Option<&ScanResult> {
        let finished = self.finished.as_ref()?;
        Some(finished.no_hits.as_ref().map_or(&*finished.result, |no_hits| &no_hits.best_windows))
    }

    /// What there is to list.
    pub fn hits(&self) -> &[Hit] {
        self.listed().map_or(&self.first_hits, |result| &result.held)
    }

    pub fn rows(&self) -> Rows<'_> {
        self.listed().map_or_else(|| Rows::new(&self.search), ScanResult::rows)
    }

    pub fn listed_hit(&self, index: usize) -> ListedHit<'_> {
        ListedHit { search: &self.search, result: self.listed(), hit: self.hits()[index] }
    }
}

impl FinishedScan {
    fn new(result: ScanResult, progress: &Progress) -> Result<Self> {
        let mut no_hits = None;
        if result.count == 0 {
            let reason = account::why_empty(&result, progress)?;
            no_hits = Some(NoHits { reason, best_windows: result.search().best_windows(GLIMPSE, progress)? });
        }
        Ok(Self { threshold: result.threshold(progress)?, result: Arc::new(result), no_hits })
    }
}

/// A hit in a list on the screen, with the scan that it is from.
#[derive(Clone, Copy)]
pub struct ListedHit<'a> {
    pub search: &'a Search,
    /// `None` while that scan runs, when q-values are not known yet.
    pub result: Option<&'a ScanResult>,
    pub hit: Hit,
}

impl<'a> ListedHit<'a> {
    /// What works out its columns.
    pub fn rows(&self) -> Rows<'a> {
        self.result.map_or_else(|| Rows::new(self.search), ScanResult::rows)
    }
}
