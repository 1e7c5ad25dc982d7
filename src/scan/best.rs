//! The best score of each record, whatever the cutoff.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Search;
use super::dense::DenseScanner;
use super::filter::MISS;
use super::striped_filter::{Reach, StripedFilter};
use super::striped_kernel::StripedKernel;
use crate::sequence::WordBuffer;
use crate::sequence::stripes::{Group, LANES, Stripes};
use crate::{Progress, Result};

/// A record counts as short if one in this many is shorter. Masking leaves little of some.
const SHORT_ONE_IN: usize = 30;

/// How many records have their best score in each of some steps, from the best word's down.
pub(crate) struct RoughBests {
    pub by_step: [usize; MISS as usize],
    /// The records whose windows all score under the last step.
    pub lower: usize,
    pub without_window: usize,
}

impl RoughBests {
    pub(super) fn new(least: LeastPenalties, stripes: &Stripes, width: usize) -> Self {
        let least = least.into_inner();
        let mut counts = [0; 256];
        for &total in &least {
            counts[usize::from(total)] += 1;
        }
        let [by_step @ .., saturated] = counts;
        let without_window = least.len() - stripes.longest_pieces(width).len();
        Self { by_step, lower: saturated - without_window, without_window }
    }

    /// The counts, the best first.
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        self.by_step.into_iter().chain([self.lower, self.without_window])
    }
}

/// Each record's least total of penalties, as a scan of stripes gathers them. A higher score has a lower one.
pub(super) struct LeastPenalties(Mutex<Vec<u8>>);

impl LeastPenalties {
    pub fn new(records: usize) -> Self {
        Self(Mutex::new(vec![MISS; records]))
    }

    /// Takes in the least total of each lane of `groups`.
    pub fn add(&self, groups: &[Group], by_group: &[[u8; LANES]]) {
        let by_record = &mut self.0.lock().unwrap_or_else(PoisonError::into_inner)[..];
        for (group, by_lane) in groups.iter().zip(by_group) {
            for (&record, &total) in group.records.iter().zip(by_lane) {
                let least = &mut by_record[record as usize];
                *least = total.min(*least);
            }
        }
    }

    fn into_inner(self) -> Vec<u8> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Search {
    /// Each record's best `adj_score`, or −∞ if it has no window.
    pub fn best_scores(&self, progress: &Progress) -> Result<Vec<f64>> {
        let records = 0..self.sequences.record_count();
        if self.can_use_stripes() {
            self.sequences.prepare_for_many_scans();
        }
        let known = match self.stripes() {
            Some(stripes) => self.best_scores_in(stripes, progress)?,
            None => vec![None; records.len()],
        };

        let by_every_window = |(scanner, buffer): &mut (DenseScanner, WordBuffer), record: usize| {
            if let Some(score) = known[record] {
                return Ok(score);
            }
            let model = self.model_for(record, progress)?;
            let place =
                scanner.best(&model, &self.sequences, self.strands, self.sequences.record_span(record), progress)?;
            let score_at = |place| model.adj_score(self.sequences.read(place, model.width(), model.context(), buffer));
            Ok(place.map_or(f64::NEG_INFINITY, score_at))
        };
        records.into_par_iter().with_min_len(64).map_init(Default::default, by_every_window).collect()
    }

    /// A first pass gives each record's least total, and a second scores the few windows that come near it. A record
    /// whose totals all saturate is left unknown.
    fn best_scores_in(&self, stripes: &Stripes, progress: &Progress) -> Result<Vec<Option<f64>>> {
        let reach = Reach { floor: f64::INFINITY, depth: self.depth_of_best_scores(stripes) };
        let filter = StripedFilter::new(&self.model, reach, self.strands, self.level);
        let new_kernel = || StripedKernel::new(self.level);

        let least = LeastPenalties::new(self.sequences.record_count());
        stripes.sections().par_iter().try_for_each_init(new_kernel, |kernel, groups| {
            let by_group: Vec<_> =
                groups.iter().map(|group| kernel.scan(group, &filter, &[0; LANES], |_, _| {})).collect();
            least.add(groups, &by_group);
            progress.check()
        })?;
        let least = least.into_inner();

        let score_section = |kernel: &mut StripedKernel, groups: &Vec<Group>| {
            let by_group: Vec<_> = groups.iter().map(|group| self.best_near(&least, group, &filter, kernel)).collect();
            progress.check().map(|()| by_group)
        };
        let by_section =
            stripes.sections().par_iter().map_init(new_kernel, score_section).collect::<Result<Vec<_>>>()?;

        let mut best: Vec<Option<f64>> = vec![None; least.len()];
        for (group, by_lane) in stripes.sections().iter().flatten().zip(by_section.iter().flatten()) {
            for (&record, &score) in group.records.iter().zip(by_lane).filter(|(_, score)| score.is_finite()) {
                let best = &mut best[record as usize];
                *best = Some(best.map_or(score, |best| best.max(score)));
            }
        }
        Ok(best)
    }

    /// Each lane's best score among the windows that may be its record's best, or −∞ if it has none.
    fn best_near(
        &self,
        least: &[u8],
        group: &Group,
        filter: &StripedFilter,
        kernel: &mut StripedKernel,
    ) -> [f64; LANES] {
        let limits =
            group.records.map(|record| least[record as usize].checked_add(filter.uncertainty + 1).unwrap_or(0));
        let mut lanes = Vec::with_capacity(2 * LANES);
        let mut candidates = Vec::with_capacity(2 * LANES);
        kernel.scan(group, filter, &limits, |lane, candidate| {
            lanes.push(lane);
            candidates.push(candidate);
        });

        let mut best = [f64::NEG_INFINITY; LANES];
        for (lane, score) in lanes.into_iter().zip(self.scores_in_stripes(&candidates)) {
            best[lane] = best[lane].max(score);
        }
        best
    }

    /// How many bits under the best word nearly every record has a window. Scores are taken to be normal here, which
    /// is near enough, because a record that has none is noticed.
    pub(super) fn depth_of_best_scores(&self, stripes: &Stripes) -> f64 {
        let mut mean = 0.0;
        let mut variance = 0.0;
        for column in self.model.pssm.columns() {
            let best = column.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let losses = column.iter().zip(self.model.background.frequencies()).filter(|(cell, _)| cell.is_finite());
            let column_mean: f64 = losses.clone().map(|(cell, share)| share * (best - cell)).sum();
            let mean_square: f64 = losses.map(|(cell, share)| share * (best - cell) * (best - cell)).sum();
            mean += column_mean;
            variance += mean_square - column_mean * column_mean;
        }

        let lengths = stripes.longest_pieces(self.width());
        let short_length = lengths.get(lengths.len() / SHORT_ONE_IN).map_or(self.width(), |&letters| letters.into());
        let windows = (short_length + 1 - self.width()) * self.strands.each().len();
        // A short record is expected to have five windows or more this many standard deviations above the mean.
        let deviations = libm::sqrt(2.0 * libm::log((windows as f64 / 5.0).max(1.0))) - 1.2;
        mean - deviations * libm::sqrt(variance.max(0.0))
    }
}
