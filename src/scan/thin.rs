//! Puts a stream of hits in reported order and thins it by `--keep`.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::{Hit, Search};
use crate::alphabet::{Strand, Strands};
use crate::motif::profile::StrandedProfile;
use crate::sequence::{Locus, Sequences};

/// Scores are compared on a grid of this many steps per bit, because equal scores can differ in their last bits,
/// as the sums of a palindrome's two strands do.
const STEPS_PER_BIT: f64 = 1e8;
/// The grid is shifted by this part of a step, so that round scores do not lie on the edge between two steps.
const GRID_SHIFT: f64 = 0.123;

/// Which hits are reported. The higher `adj_score` wins; ties go to the leftmost, then to the plus strand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Keep {
    /// Every window inside the cutoff.
    #[default]
    All,
    /// The better of the two strands at each position.
    BestStrand,
    /// From the best hit down, each one that overlaps none that is kept, on either strand.
    NonOverlapping,
    /// The best hit of each record.
    BestPerSequence,
    /// The best of the hits that describe one site, such as the two strands of a palindrome. In a scan for several
    /// motifs, those of different motifs then compete by p-value: see [`crate::analysis::same_site`].
    BestPerSite,
}

/// A hit that may yet be dropped.
#[derive(Clone, Copy)]
struct Candidate {
    hit: Hit,
    /// Hits compete only within one group. It is a record, or the regions of one chromosome.
    group: usize,
    /// The start and the strand as they are reported.
    start: usize,
    strand: Strand,
    /// `adj_score` in steps of the grid.
    score_steps: f64,
}

impl Candidate {
    fn best_first(&self, other: &Self) -> Ordering {
        other.score_steps.total_cmp(&self.score_steps)
    }
}

/// The record that the hits have reached.
#[derive(Clone, Copy)]
struct CurrentRecord {
    record: usize,
    group: usize,
}

/// Whether more hits may follow.
#[derive(Clone, Copy, PartialEq)]
enum Stream {
    Open,
    Ended,
}

/// Takes hits in order of place, and gives back those that are kept, in reported order.
pub(super) struct Thinner<'a> {
    sequences: &'a Sequences,
    keep: Keep,
    width: usize,
    steps_per_bit: f64,
    /// Where only hits of the same site compete, what tells them from those that merely overlap.
    profile: Option<StrandedProfile>,
    current: Option<CurrentRecord>,
    /// Whether hits compete with those of other regions on their chromosome.
    spans_regions: bool,
    /// The hits so far of the current record, if it is reported backwards.
    reversed: Vec<Candidate>,
    /// On a single strand, regions that face each other give their hits out of the genome's order. Where those hits
    /// compete, they wait here until no later region can have one further left.
    unsorted: Option<Vec<Candidate>>,
    /// Where overlapping regions may have the same best hit, the sites that were reported.
    reported: Option<FxHashSet<Locus<'a>>>,
    /// The hits that a later one may still displace, in reported order.
    pending: Vec<Candidate>,
    kept: Vec<Hit>,
}

impl<'a> Thinner<'a> {
    pub fn new(search: &'a Search) -> Self {
        let spans_regions =
            matches!(search.keep, Keep::NonOverlapping | Keep::BestPerSite) && search.reports_sites_once();
        let may_be_unsorted = spans_regions && search.strands != Strands::Both && search.sequences.has_region_strands();
        let may_repeat =
            search.reports_sites_once() && !search.skips_repeats() && search.sequences.has_overlaps(search.strands);
        Self {
            sequences: &search.sequences,
            keep: search.keep,
            width: search.width(),
            steps_per_bit: search.model.resolution.steps_per_bit(STEPS_PER_BIT),
            profile: (search.keep == Keep::BestPerSite).then(|| StrandedProfile::new(search.model.motif())),
            current: None,
            spans_regions,
            reversed: Vec::new(),
            unsorted: may_be_unsorted.then(Vec::new),
            reported: may_repeat.then(FxHashSet::default),
            pending: Vec::new(),
            kept: Vec::new(),
        }
    }

    /// Takes the next hits, and returns those that are now sure to be kept.
    pub fn push<'h>(&'h mut self, hits: &'h [Hit]) -> &'h [Hit] {
        if self.keep == Keep::All && !self.sequences.has_genome_coordinates() {
            return hits;
        }
        for &hit in hits {
            let CurrentRecord { record, group } = self.move_to(hit.place.start());
            let locus = self.sequences.locus(record, hit.place, self.width);
            let candidate = Candidate {
                hit,
                group,
                start: locus.start,
                strand: locus.strand,
                score_steps: (hit.adj_score * self.steps_per_bit + GRID_SHIFT).floor(),
            };
            if let Some(unsorted) = &mut self.unsorted {
                unsorted.push(candidate);
            } else if self.sequences.is_reversed(record) {
                self.reversed.push(candidate);
            } else {
                self.pending.push(candidate);
            }
        }
        self.decide(Stream::Open)
    }

    /// Returns the kept hits that `push` has not returned yet.
    pub fn finish(&mut self) -> &[Hit] {
        self.leave_record(usize::MAX);
        self.decide(Stream::Ended)
    }

    fn move_to(&mut self, position: usize) -> CurrentRecord {
        if let Some(current) = self.current
            && self.sequences.record_span(current.record).contains(&position)
        {
            return current;
        }

        // Regions of one chromosome can overlap, and then so can their hits.
        let record = self.sequences.record_at(position);
        let next = self.sequences.record_locus(record);
        let continues = |previous: &CurrentRecord| {
            self.spans_regions && self.sequences.record_locus(previous.record).sequence == next.sequence
        };
        let previous = self.current.filter(continues);

        self.leave_record(if previous.is_some() { next.start } else { usize::MAX });
        let group = previous.map_or(record, |previous| previous.group);
        *self.current.insert(CurrentRecord { record, group })
    }

    /// Puts the hits so far in reported order. No later hit of their group starts before `later_start`.
    fn leave_record(&mut self, later_start: usize) {
        self.pending.extend(self.reversed.drain(..).rev());
        if let Some(unsorted) = &mut self.unsorted {
            unsorted.sort_by_key(|candidate| (candidate.start, candidate.strand));
            let settled = unsorted.partition_point(|candidate| candidate.start < later_start);
            self.pending.extend(unsorted.drain(..settled));
        }
    }

    fn decide(&mut self, stream: Stream) -> &[Hit] {
        self.kept.clear();
        match self.keep {
            Keep::All => self.keep_first(self.pending.len()),
            Keep::BestStrand => self.keep_best_of(|a, b| a.group == b.group && a.start == b.start, stream),
            Keep::BestPerSequence => self.keep_best_of(|a, b| a.group == b.group, stream),
            Keep::NonOverlapping | Keep::BestPerSite => self.keep_best_of_overlapping(stream),
        }
        if let Some(reported) = &mut self.reported {
            let sequences = self.sequences;
            let locus = |hit: &Hit| sequences.locus(sequences.record_at(hit.place.start()), hit.place, self.width);
            self.kept.retain(|hit| reported.insert(locus(hit)));
        }
        &self.kept
    }

    fn keep_first(&mut self, count: usize) {
        self.kept.extend(self.pending.drain(..count).map(|candidate| candidate.hit));
    }

    /// Keeps the best of each run of neighbours that `compete`.
    fn keep_best_of(&mut self, compete: impl Fn(&Candidate, &Candidate) -> bool, stream: Stream) {
        self.pending.dedup_by(|later, best| {
            let same_run = compete(later, best);
            if same_run && later.best_first(best).is_lt() {
                *best = *later;
            }
            same_run
        });
        // The last run may go on in the next batch.
        let undecided = usize::from(stream == Stream::Open);
        self.keep_first(self.pending.len().saturating_sub(undecided));
    }

    fn keep_best_of_overlapping(&mut self, stream: Stream) {
        let compete = |a: &Candidate, b: &Candidate| match &self.profile {
            Some(profile) => profile.at(a.start, a.strand).is_same_site_as(&profile.at(b.start, b.strand)),
            None => true,
        };
        let fates = overlap_fates(&self.pending, self.width, stream, compete);
        // Hits are returned in order, so those after an undecided one must wait with it.
        let decided = fates.iter().position(|&fate| fate == Fate::Undecided).unwrap_or(fates.len());

        let mut waiting = Vec::new();
        for (index, (candidate, fate)) in self.pending.iter().zip(fates).enumerate() {
            match fate {
                Fate::Dropped => {}
                _ if index < decided => self.kept.push(candidate.hit),
                _ => waiting.push(*candidate),
            }
        }
        self.pending = waiting;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Unvisited,
    Kept,
    Dropped,
    Undecided,
}

/// From the best down, a hit is kept unless a kept one overlaps it and the two `compete`.
///
/// While the stream is open, a hit near its end may yet be overlapped by a better one. It stays undecided, and so do
/// the weaker hits that it overlaps.
fn overlap_fates(
    candidates: &[Candidate],
    width: usize,
    stream: Stream,
    compete: impl Fn(&Candidate, &Candidate) -> bool,
) -> Vec<Fate> {
    let count = candidates.len();
    let overlap = |a: usize, b: usize| {
        candidates[a].group == candidates[b].group && candidates[a].start.abs_diff(candidates[b].start) < width
    };
    let mut best_first: Vec<usize> = (0..count).collect();
    best_first.sort_by(|&a, &b| candidates[a].best_first(&candidates[b]));

    let mut fates = vec![Fate::Unvisited; count];
    for index in best_first {
        if fates[index] == Fate::Dropped {
            continue;
        }
        let is_near_open_end = stream == Stream::Open && overlap(index, count - 1);
        let is_undecided = fates[index] == Fate::Undecided || is_near_open_end;

        let before = (0..index).rev().take_while(|&other| overlap(index, other));
        let after = (index + 1..count).take_while(|&other| overlap(index, other));
        for other in before.chain(after).filter(|&other| compete(&candidates[index], &candidates[other])) {
            if !is_undecided {
                fates[other] = Fate::Dropped;
            } else if fates[other] == Fate::Unvisited {
                fates[other] = Fate::Undecided;
            }
        }
        fates[index] = if is_undecided { Fate::Undecided } else { Fate::Kept };
    }
    fates
}
