//! One model and one cutoff, applied to windows: the filter first, then the exact test.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::filter::Filter;
use super::kernel::{self, BLOCK, Kernel, Survivors};
use super::near_misses::Neighbourhood;
use super::striped_filter::{Candidate, Reach, StripedFilter};
use super::striped_kernel::StripedKernel;
use super::{Bound, Cutoff, Hit, Search, Threshold};
use crate::alphabet::Strand;
use crate::motif::{Model, ScoreDistribution, ScoreKind};
use crate::sequence::stripes::{Group, LANES};
use crate::sequence::{Place, WindowFinder, WordBuffer};
use crate::{Progress, Result};

/// Past this p-value any DNA has crowds of survivors, and looking each up among the near misses would not pay.
const LOOSEST_WITH_RARE_CROWDS: f64 = 0.005;

/// Decides which windows are hits.
pub(super) struct Matcher {
    model: Arc<Model>,
    cutoff: Cutoff,
    bound: Bound,
    /// About how many letters will be scanned.
    letters: usize,
    /// For sequences with stripes and without. Each is made when it is first used.
    filter: OnceLock<Filter>,
    striped_filter: OnceLock<StripedFilter>,
    /// See [`Reach::depth`].
    pub depth: f64,
    /// Worked out at the first window that reaches the floor, because most short records have none.
    p_values: OnceLock<PValues>,
}

struct PValues {
    /// Covers the scores from the floor up.
    distribution: ScoreDistribution,
    /// The largest p-value of a hit.
    limit: f64,
}

impl Matcher {
    /// `cutoff` must not depend on the input: see [`Search::settle`]. About `letters` letters will be scanned.
    pub fn new(model: Arc<Model>, cutoff: Cutoff, letters: usize, progress: &Progress) -> Result<Self> {
        let cutoff = match cutoff {
            Cutoff::Auto if model.counts_are_swamped() => Cutoff::P(Cutoff::AUTO_P),
            other => other,
        };
        let bound = Bound::new(&model, cutoff, progress)?;
        let mut matcher = Self {
            model,
            cutoff,
            bound,
            letters,
            filter: OnceLock::new(),
            striped_filter: OnceLock::new(),
            depth: 0.0,
            p_values: OnceLock::new(),
        };

        // A long input will need the p-values anyway, and they give a higher floor and so a sharper filter.
        if letters > BLOCK && cutoff.p_value().is_some() {
            let p_values = matcher.p_values(progress)?;
            matcher.bound.floor = bound.floor.max(p_values.distribution.score_for(p_values.limit));
        }
        Ok(matcher)
    }

    fn p_values(&self, progress: &Progress) -> Result<&PValues> {
        if let Some(p_values) = self.p_values.get() {
            return Ok(p_values);
        }
        let distribution = ScoreDistribution::new(&self.model, self.bound.least_adj_score(&self.model), progress)?;
        let limit = match self.cutoff {
            Cutoff::P(bound) => bound,
            Cutoff::Auto => auto_p_value(&self.model, &distribution),
            _ => 1.0,
        };
        let limit = limit * (1.0 + Cutoff::TOLERANCE);
        Ok(self.p_values.get_or_init(|| PValues { distribution, limit }))
    }

    /// The cutoff in all its units.
    pub fn threshold(&self, progress: &Progress) -> Result<Threshold> {
        let range = self.model.range_of(self.bound.kind);
        let mut score = self.bound.floor;
        let p_value = match self.bound.kind {
            ScoreKind::Uniform => {
                ScoreDistribution::new(&self.model.scoring_uniformly()?, score, progress)?.p_value(score)
            }
            ScoreKind::Adjusted => {
                let PValues { distribution, limit } = self.p_values(progress)?;
                score = score.max(distribution.score_for(*limit));
                let best_word_passes = distribution.p_value(range.high) <= *limit;
                if best_word_passes { distribution.p_value(score).min(*limit) } else { 0.0 }
            }
        };
        Ok(Threshold {
            score,
            relative: if range.high > range.low { ((score - range.low) / range.span()).max(0.0) } else { 1.0 },
            on_uniform: self.bound.kind == ScoreKind::Uniform,
            p_value: if score <= range.high { p_value } else { 0.0 },
        })
    }

    /// Whether the window at the end of `letters` is a hit.
    pub fn is_hit(&self, letters: &[u8], progress: &Progress) -> Result<bool> {
        let adj_score = self.model.adj_score(letters);
        if !self.bound.admits(&self.model, letters, adj_score) {
            return Ok(false);
        }
        let PValues { distribution, limit } = self.p_values(progress)?;
        Ok(distribution.p_value(adj_score) <= *limit)
    }

    /// Calls `visit` with the stretch and the place of each window that starts in `span`, holds only known letters
    /// and passes the filter. If it says that a window is no hit, others with the same letters may be left out.
    #[inline]
    pub fn for_each_candidate(
        &self,
        search: &Search,
        span: Range<usize>,
        kernel: &mut Kernel,
        mut visit: impl FnMut(&Range<usize>, Place) -> bool,
    ) {
        let sequences = &*search.sequences;
        let filter =
            self.filter.get_or_init(|| self.bound.filter(&self.model, search.strands, search.level, self.letters));
        let mut cursor = StretchCursor::new(search, span.clone());
        let mut near_misses = std::mem::take(&mut kernel.near_misses);
        if search.per_record {
            near_misses.clear();
        }

        let crowds_are_rare = self.cutoff.p_value().is_none_or(|p_value| p_value <= LOOSEST_WITH_RARE_CROWDS);
        let mut next = span.start;
        while cursor.advance_to(next) {
            let first = next.max(cursor.starts.start);
            if first >= span.end {
                break;
            }
            // A block runs on across short stretches, so the filter also sees windows that lie between them.
            let block = first..span.end.min(kernel::byte_aligned(first) + BLOCK);
            next = block.end;

            for survivors in kernel.filter_block(sequences.store(), filter, block.clone()) {
                let letters =
                    if crowds_are_rare { self.neighbourhood_of_crowd(search, survivors, &cursor) } else { None };
                let known_misses = letters.as_ref().and_then(|letters| near_misses.recall(letters));
                let untested = known_misses.map_or(*survivors, |misses| survivors.without(misses));
                if untested.plus | untested.minus == 0 {
                    continue;
                }

                let not_ruled_out = cursor.visit_each(untested, &block, &mut visit);
                let misses = survivors.without(not_ruled_out);
                if let Some(letters) = letters.filter(|_| misses.are_crowded()) {
                    near_misses.remember(letters, misses);
                }
            }
        }
        kernel.near_misses = near_misses;
    }

    /// The letters that decide the scores of `survivors`, if those are many. Near the edge of a stretch a Markov
    /// context is cut short, so there the letters alone do not decide.
    #[inline(always)]
    fn neighbourhood_of_crowd<'a>(
        &self,
        search: &'a Search,
        survivors: &Survivors,
        cursor: &StretchCursor<'_>,
    ) -> Option<Neighbourhood<'a>> {
        if !survivors.are_crowded() {
            return None;
        }
        let context = self.model.context();
        let end = survivors.start + Survivors::WINDOWS + self.model.width() - 1;
        let letters = survivors.start.checked_sub(context)?..end + context;
        let has_full_contexts =
            context == 0 || (cursor.stretch.start <= letters.start && letters.end <= cursor.stretch.end);
        has_full_contexts.then(|| Neighbourhood::new(search.sequences.store(), letters))
    }

    /// Appends the hits that start in `span` to `hits`, in order.
    pub fn find_hits(
        &self,
        search: &Search,
        span: Range<usize>,
        kernel: &mut Kernel,
        hits: &mut Vec<Hit>,
        progress: &Progress,
    ) -> Result<()> {
        let sequences = &*search.sequences;
        let model = &*self.model;
        let width = model.width();
        let context = model.context();
        let mut buffer = WordBuffer::default();
        let first_new = hits.len();

        self.for_each_candidate(
            search,
            span,
            kernel,
            #[inline(always)]
            |stretch, place| {
                let letters = sequences.read_in(stretch, place, width, context, &mut buffer);
                let adj_score = model.adj_score(letters);
                let is_admitted = self.bound.admits(model, letters, adj_score);
                if is_admitted {
                    hits.push(Hit { place, adj_score, p_value: 1.0 });
                }
                is_admitted
            },
        );

        self.test_p_values(hits, first_new, progress)
    }

    /// Appends the hits in `groups` to `hits`, in order. Returns the least total of penalties in each lane.
    pub fn find_hits_in_stripes(
        &self,
        search: &Search,
        groups: &[Group],
        kernel: &mut StripedKernel,
        hits: &mut Vec<Hit>,
        progress: &Progress,
    ) -> Result<Vec<[u8; LANES]>> {
        let model = &*self.model;
        let filter = self.striped_filter.get_or_init(|| {
            let reach = Reach { floor: self.bound.least_adj_score(model), depth: self.depth };
            StripedFilter::new(model, reach, search.strands, search.level)
        });
        let limits = [filter.limit; LANES];
        let mut candidates = Vec::with_capacity(4 * LANES);
        let mut least = Vec::with_capacity(groups.len());
        for group in groups {
            least.push(kernel.scan(group, filter, &limits, |lane, candidate| {
                candidates.push(candidate);
                if group.is_periodic(lane) {
                    let starts = group.copies(lane, candidate.place.start(), model.width());
                    self.add_copies(search, candidate, starts, &mut candidates);
                }
            }));
        }
        if search.skips_repeats() && search.sequences.has_overlaps(search.strands) {
            candidates.retain(|candidate| !search.sequences.is_repeat(candidate.place, model.width(), search.strands));
        }

        let first_new = hits.len();
        let mut buffer = WordBuffer::default();
        let scored = candidates.iter().zip(search.scores_in_stripes(&candidates));
        hits.extend(scored.map(|(candidate, adj_score)| Hit { place: candidate.place, adj_score, p_value: 1.0 }));
        keep_from(hits, first_new, |hit| {
            let letters = match self.bound.kind {
                ScoreKind::Uniform => &*search.sequences.read(hit.place, model.width(), 0, &mut buffer),
                ScoreKind::Adjusted => &[],
            };
            self.bound.admits(model, letters, hit.adj_score)
        });
        self.test_p_values(hits, first_new, progress)?;
        sort_by_place(&mut hits[first_new..]);
        Ok(least)
    }

    /// Appends a copy of `candidate` at each of `starts`, unless it is no hit.
    #[cold]
    fn add_copies(
        &self,
        search: &Search,
        candidate: Candidate,
        starts: impl Iterator<Item = usize>,
        candidates: &mut Vec<Candidate>,
    ) {
        let mut buffer = WordBuffer::default();
        let letters = search.sequences.read(candidate.place, self.model.width(), 0, &mut buffer);
        if self.bound.admits(&self.model, letters, self.model.adj_score(letters)) {
            let strand = candidate.place.strand();
            candidates.extend(starts.map(|start| Candidate { place: Place::new(start, strand), ..candidate }));
        }
    }

    /// Sets the p-values of the hits from index `first` on, and drops those past the limit.
    fn test_p_values(&self, hits: &mut Vec<Hit>, first: usize, progress: &Progress) -> Result<()> {
        if hits.len() > first {
            let PValues { distribution, limit } = self.p_values(progress)?;
            keep_from(hits, first, |hit| {
                hit.p_value = distribution.p_value(hit.adj_score);
                hit.p_value <= *limit
            });
        }
        Ok(())
    }
}

/// Sorts the hits of one section. Single numbers sort several times as fast as hits do, so each place is joined
/// with its index, and the hits are then fetched in that order.
fn sort_by_place(hits: &mut [Hit]) {
    let key = |(index, hit): (usize, &Hit)| (hit.place.rank() as u64) << 32 | index as u64;
    let mut keys: Vec<u64> = hits.iter().enumerate().map(key).collect();
    keys.sort_unstable();
    let unsorted = hits.to_vec();
    for (hit, key) in hits.iter_mut().zip(keys) {
        *hit = unsorted[key as u32 as usize];
    }
}

/// Of the hits from index `first` on, keeps those that pass `test`. It has no branch to mispredict.
#[inline(always)]
fn keep_from(hits: &mut Vec<Hit>, first: usize, mut test: impl FnMut(&mut Hit) -> bool) {
    let mut kept = first;
    for index in first..hits.len() {
        let mut hit = hits[index];
        let passes = test(&mut hit);
        hits[kept] = hit;
        kept += usize::from(passes);
    }
    hits.truncate(kept);
}

/// The p-value that [`Cutoff::Auto`] comes to.
fn auto_p_value(model: &Model, distribution: &ScoreDistribution) -> f64 {
    let Some(perfect) = model.lowest_perfect_score() else { return 0.0 };
    let tolerance = model.resolution.scaled(Cutoff::TOLERANCE);
    distribution.p_value(perfect - tolerance).max(Cutoff::AUTO_P)
}

/// Moves forward through the stretches of known letters in a span.
struct StretchCursor<'a> {
    finder: WindowFinder<'a>,
    later: std::slice::Iter<'a, Range<usize>>,
    stretch: &'a Range<usize>,
    /// Where the windows of `stretch` that are to be reported start.
    starts: Range<usize>,
}

impl<'a> StretchCursor<'a> {
    #[inline]
    fn new(search: &'a Search, span: Range<usize>) -> Self {
        let stretches = search.sequences.stretches_in(span);
        let first = stretches.first().map_or(0, |stretch| stretch.start);
        let finder =
            search.sequences.window_finder(first, search.width(), search.skips_repeats().then_some(search.strands));
        Self { finder, later: stretches.iter(), stretch: &(0..0), starts: 0..0 }
    }

    /// Calls `visit` with those of `survivors` that start in `block` and are windows to report. Returns `survivors`
    /// without those that `visit` rules out.
    #[inline(always)]
    fn visit_each(
        &mut self,
        mut survivors: Survivors,
        block: &Range<usize>,
        visit: &mut impl FnMut(&Range<usize>, Place) -> bool,
    ) -> Survivors {
        let Survivors { start: first, plus, minus } = survivors;
        let mut unvisited = plus | minus;
        while unvisited != 0 {
            let bit = unvisited.trailing_zeros();
            unvisited &= unvisited - 1;
            let start = first + bit as usize;
            if !block.contains(&start) || !self.advance_to(start) || start < self.starts.start {
                continue;
            }

            // Either strand is as likely, but both are rare. In this form the one branch is predictable.
            let on_plus = plus >> bit & 1 == 1;
            let on_both = (plus & minus) >> bit & 1 == 1;
            let is_miss = !visit(self.stretch, Place::new(start, Strand::Minus.flipped_if(on_plus)));
            survivors.plus ^= u64::from(is_miss & on_plus) << bit;
            survivors.minus ^= u64::from(is_miss & !on_plus) << bit;
            if on_both {
                let is_miss = !visit(self.stretch, Place::new(start, Strand::Minus));
                survivors.minus ^= u64::from(is_miss) << bit;
            }
        }
        survivors
    }

    /// Moves to the first stretch whose window starts end after `position`. Returns whether there is one.
    #[inline(always)]
    fn advance_to(&mut self, position: usize) -> bool {
        while self.starts.end <= position {
            let Some(stretch) = self.later.next() else { return false };
            self.stretch = stretch;
            self.starts = self.finder.starts_in(stretch);
        }
        true
    }
}
