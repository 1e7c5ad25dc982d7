//! Tells which hits of different motifs describe the same site.
//!
//! A library has many matrices for one kind of site, so a GC box is hit by dozens. Two hits are one site if their
//! matrices agree at the offset and orientation at which the hits lie. Unlike motifs that merely overlap stay apart.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use super::similar::rough_profile;
use crate::alphabet::Strand;
use crate::motif::Motif;
use crate::sequence::Place;

/// Two hits are one site if their matrices agree at least this well.
const LEAST_AGREEMENT: f32 = 0.7;

/// A hit of one of several motifs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MotifHit {
    /// The index of the motif.
    pub motif: usize,
    /// Where the window starts, counted along all records, and its strand.
    pub place: Place,
    /// The chance that a window of the background scores as high.
    pub p_value: f64,
}

/// For each hit, the index of the hit that stands for its site: its own if it leads.
///
/// From the least p-value up, a hit that has no leader yet becomes one, and takes the overlapping hits that describe
/// its site. Ties go to the leftmost hit, then to the plus strand, then to the first motif. `hits` may be in any order.
///
/// # Panics
///
/// If a hit's motif is not among `motifs`.
pub fn leaders(hits: &[MotifHit], motifs: &[Arc<Motif>]) -> Vec<usize> {
    SiteMatcher::new(motifs).leaders(hits)
}

/// Finds the [`leaders`] of one set of hits after another, and prepares each matrix only once, when it is needed.
pub(crate) struct SiteMatcher<'a> {
    motifs: &'a [Arc<Motif>],
    profiles: Vec<OnceCell<Profile>>,
}

/// A hit with the letters that it covers.
#[derive(Clone, Copy)]
struct Window {
    hit: MotifHit,
    /// The hit's index among those that were given.
    index: usize,
    start: usize,
    end: usize,
}

const UNCLAIMED: usize = usize::MAX;

impl<'a> SiteMatcher<'a> {
    pub fn new(motifs: &'a [Arc<Motif>]) -> Self {
        Self { motifs, profiles: motifs.iter().map(|_| OnceCell::new()).collect() }
    }

    pub fn leaders(&self, hits: &[MotifHit]) -> Vec<usize> {
        let mut windows: Vec<Window> = hits.iter().enumerate().map(|(index, &hit)| self.window(index, hit)).collect();
        windows.sort_unstable_by_key(|window| (window.hit.place, window.hit.motif, window.index));

        let mut leaders = vec![UNCLAIMED; hits.len()];
        let mut rest = &windows[..];
        while !rest.is_empty() {
            let (pile, later) = rest.split_at(first_pile_length(rest));
            self.choose_leaders(pile, &mut leaders);
            rest = later;
        }
        leaders
    }

    fn window(&self, index: usize, hit: MotifHit) -> Window {
        let start = hit.place.start();
        Window { hit, index, start, end: start + self.motifs[hit.motif].width() }
    }

    /// `pile` is in order of place, and no other window overlaps it.
    fn choose_leaders(&self, pile: &[Window], leaders: &mut [usize]) {
        let widest = pile.iter().map(|window| window.end - window.start).max().unwrap_or(0);
        let mut best_first: Vec<&Window> = pile.iter().collect();
        best_first.sort_by(|a, b| a.hit.p_value.total_cmp(&b.hit.p_value));

        for leader in best_first {
            if leaders[leader.index] != UNCLAIMED {
                continue;
            }
            leaders[leader.index] = leader.index;

            let first = pile.partition_point(|other| other.start + widest <= leader.start);
            for other in pile[first..].iter().take_while(|other| other.start < leader.end) {
                if leaders[other.index] == UNCLAIMED && self.are_one_site(leader, other) {
                    leaders[other.index] = leader.index;
                }
            }
        }
    }

    fn are_one_site(&self, a: &Window, b: &Window) -> bool {
        if a.hit.motif == b.hit.motif && a.start == b.start {
            return true;
        }
        let shared = a.start.max(b.start)..a.end.min(b.end);
        !shared.is_empty() && agreement(self.part(a, &shared), self.part(b, &shared)) >= LEAST_AGREEMENT
    }

    /// The columns of a window's matrix that lie on the letters `shared`.
    fn part(&self, window: &Window, shared: &Range<usize>) -> &[f32] {
        let motif = &self.motifs[window.hit.motif];
        let profile = self.profiles[window.hit.motif].get_or_init(|| Profile::new(motif));
        let cells = match window.hit.place.strand() {
            Strand::Plus => &profile.plus,
            Strand::Minus => &profile.minus,
        };
        let letters = motif.table.letters();
        &cells[(shared.start - window.start) * letters..(shared.end - window.start) * letters]
    }
}

/// How many of `windows`, which are in order of place, are joined to the first by overlaps.
fn first_pile_length(windows: &[Window]) -> usize {
    let mut end = 0;
    for (count, window) in windows.iter().enumerate() {
        if count > 0 && window.start >= end {
            return count;
        }
        end = end.max(window.end);
    }
    windows.len()
}

/// A matrix's departures from even frequencies, scaled to a length of 1, as they lie along each strand.
struct Profile {
    plus: Vec<f32>,
    minus: Vec<f32>,
}

impl Profile {
    fn new(motif: &Motif) -> Self {
        let plus: Vec<f32> = rough_profile(motif).cells().iter().map(|&cell| cell as f32).collect();
        let minus = plus.iter().rev().copied().collect();
        Self { plus, minus }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The cosine of one whole matrix with the columns of the other that it lies on, whichever way round is higher.
///
/// So a short matrix agrees with a long one that holds it, but not with one that only shares its edge.
fn agreement(a: &[f32], b: &[f32]) -> f32 {
    let shorter_length = dot(a, a).min(dot(b, b)).sqrt();
    if shorter_length > 0.0 { dot(a, b) / shorter_length } else { 0.0 }
}
