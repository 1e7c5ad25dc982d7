//! The result of a search: its counts, and as many hits as may be held.

use std::sync::Arc;

use super::qvalues::{PValueTally, QValues};
use super::scanner::Scanner;
use super::thin::Thinner;
use super::{Cutoff, Hit, RoughBests, Rows, Search, Threshold};
use crate::memory::fallibly;
use crate::motif::Motif;
use crate::sequence::Sequences;
use crate::{Progress, Result};

/// What a [`Search`] found. The counts and q-values cover every hit, whether it is held or not.
pub struct ScanResult {
    scanner: Scanner,
    q_values: Arc<QValues>,
    /// The number of hits that [`Search::keep`] leaves.
    pub count: usize,
    /// The number of windows inside the cutoff, before [`Search::keep`] thins them.
    pub unthinned: usize,
    /// The number of windows that were scored, over all scanned strands.
    pub windows: usize,
    /// The number of windows that were skipped for an unknown letter.
    pub skipped: usize,
    /// All hits if they fit, else the best ones, in reported order.
    pub held: Vec<Hit>,
}

/// How many hits may be held, and which are held if there are more.
#[derive(Clone, Copy)]
pub(super) enum Retain {
    Best(usize),
    AllOrNone(usize),
}

impl ScanResult {
    /// Runs `scanner`, calling `show` with the hits held so far after each batch.
    pub(super) fn collect(
        scanner: Scanner,
        retain: Retain,
        progress: &Progress,
        mut show: impl FnMut(&[Hit]),
    ) -> Result<Self> {
        let (Retain::Best(limit) | Retain::AllOrNone(limit)) = retain;
        let mut best = BestHits::new(limit);
        let mut tally = PValueTally::default();
        let mut thinner = Thinner::new(&scanner.search);
        let mut unthinned = 0;
        let needs_tally = scanner.gives_q_values || scanner.search.reports_sites_once();

        scanner.stream(progress, |hits| {
            if needs_tally {
                tally.add(&scanner.search, hits);
            }
            unthinned += hits.len();
            let kept = thinner.push(hits);
            if matches!(retain, Retain::AllOrNone(_)) && best.offered + kept.len() > limit {
                best.hold_none();
            }
            best.offer(kept);
            show(&best.hits);
            Ok(())
        })?;
        best.offer(thinner.finish());
        best.cut_to_limit();

        if scanner.search.reports_sites_once() {
            unthinned = tally.distinct_hits();
        }
        let windows = scanner.search.window_counts();
        Ok(Self {
            scanner,
            q_values: Arc::new(tally.into_q_values(windows.scored)),
            count: best.offered,
            unthinned,
            windows: windows.scored,
            skipped: windows.skipped,
            held: best.hits,
        })
    }

    /// Scans other sequences, such as a control, with the same model and settled cutoff. It holds all hits or none.
    pub fn repeated_in(&self, sequences: Arc<Sequences>, most_held: usize, progress: &Progress) -> Result<Self> {
        Self::collect(self.scanner.in_sequences(sequences)?, Retain::AllOrNone(most_held), progress, |_| {})
    }

    /// The records by their best scores, whose steps are the same in a result that is [repeated](Self::repeated_in).
    pub(crate) fn take_rough_bests(&mut self) -> Option<RoughBests> {
        let least = self.scanner.least_penalties.take()?;
        Some(RoughBests::new(least, self.search().stripes()?, self.search().width()))
    }

    /// The search that gave this result.
    pub fn search(&self) -> &Search {
        &self.scanner.search
    }

    /// The bound that was applied: see [`Search::settle`].
    pub fn settled_cutoff(&self) -> Cutoff {
        self.scanner.cutoff
    }

    /// The cutoff in all units. With a background for each record, it is that of the pooled background.
    pub fn threshold(&self, progress: &Progress) -> Result<Threshold> {
        self.scanner.threshold(progress)
    }

    /// Whether [`ScanResult::held`] has every hit.
    pub fn holds_all(&self) -> bool {
        self.held.len() == self.count
    }

    /// Gives `sink` every hit in reported order, scanning again if they are not all held.
    pub fn for_each_batch(&self, progress: &Progress, mut sink: impl FnMut(&[Hit]) -> Result<()>) -> Result<()> {
        if self.holds_all() {
            return sink(&self.held);
        }
        let mut thinner = Thinner::new(self.search());
        self.scanner.stream(progress, |hits| sink(thinner.push(hits)))?;
        sink(thinner.finish())
    }

    /// A reader of the other columns of this result's hits.
    pub fn rows(&self) -> Rows<'_> {
        Rows::new(self.search()).with_q_values(&self.q_values)
    }

    /// What gives the columns of this result's hits after the result itself is gone.
    pub(crate) fn row_source(&self) -> RowSource {
        RowSource { search: self.search().clone(), q_values: self.q_values.clone() }
    }
}

/// A finished search without its hits and its filter. It is small enough to keep for each motif of a library.
pub(crate) struct RowSource {
    pub search: Search,
    q_values: Arc<QValues>,
}

impl RowSource {
    pub fn rows(&self) -> Rows<'_> {
        Rows::new(&self.search).with_q_values(&self.q_values)
    }

    pub fn motif(&self) -> &Motif {
        self.search.model.motif()
    }
}

/// Holds every hit that is offered until the limit is reached, and from then on only the best.
struct BestHits {
    limit: usize,
    /// In the order in which they were offered.
    hits: Vec<Hit>,
    /// The worst hit that survived the last cut. Only better ones are taken afterwards.
    worst: Option<Hit>,
    offered: usize,
}

impl BestHits {
    fn new(limit: usize) -> Self {
        Self { limit, hits: Vec::new(), worst: None, offered: 0 }
    }

    /// Frees the hits, and only counts from now on.
    fn hold_none(&mut self) {
        self.limit = 0;
        self.hits = Vec::new();
    }

    fn offer(&mut self, hits: &[Hit]) {
        self.offered += hits.len();
        if self.limit == 0 {
            return;
        }
        self.make_room_for(hits.len());
        match self.worst {
            Some(worst) => self.hits.extend(hits.iter().filter(|hit| hit.by_merit(&worst).is_lt())),
            None => self.hits.extend_from_slice(hits),
        }

        // A cut looks at every held hit, so it waits until there is a quarter to drop.
        if self.hits.len() > self.limit.saturating_add(self.limit / 4) {
            self.cut_to_limit();
        }
    }

    /// Under a memory limit, it is better to hold fewer hits than to fail.
    fn make_room_for(&mut self, more: usize) {
        let held = self.hits.len();
        if self.hits.capacity() - held >= more {
            return;
        }
        if fallibly(|| self.hits.try_reserve_exact(more + held / 4)).is_err() {
            self.limit = (held / 2).max(1);
            self.cut_to_limit();
        }
    }

    fn cut_to_limit(&mut self) {
        if self.hits.len() > self.limit {
            let worst = nth_best(&self.hits, self.limit - 1);
            self.hits.retain(|hit| hit.by_merit(&worst).is_le());
            self.worst = Some(worst);
        }
    }
}

/// The hit that has `index` better ones. Selecting among the p-values first takes a third of the memory of a copy.
fn nth_best(hits: &[Hit], index: usize) -> Hit {
    // Positive numbers sort as their bits do.
    let mut p_values: Vec<u64> = hits.iter().map(|hit| hit.p_value.to_bits()).collect();
    let (earlier, &mut wanted, _) = p_values.select_nth_unstable(index);
    let better = earlier.iter().filter(|&&p_value| p_value < wanted).count();
    drop(p_values);

    let mut tied: Vec<Hit> = hits.iter().filter(|hit| hit.p_value.to_bits() == wanted).copied().collect();
    let (_, &mut hit, _) = tied.select_nth_unstable_by(index - better, Hit::by_merit);
    hit
}
