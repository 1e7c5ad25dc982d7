//! Tells which hits of different motifs describe the same site.
//!
//! A library has many matrices for one kind of site, so a GC box is hit by dozens. Two hits are one site if their
//! matrices agree at the offset and orientation at which the hits lie. Unlike motifs that merely overlap stay apart.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::motif::Motif;
use crate::motif::profile::{PlacedProfile, StrandedProfile};
use crate::sequence::Place;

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

/// The first of `look_alikes` for each factor but the leader's. A palindrome's second strand, or a factor's second
/// matrix, adds none.
pub(crate) fn other_factors<'a, T, N: PartialEq>(
    leader: &'a T,
    look_alikes: &'a [T],
    name: impl Fn(&'a T) -> N,
) -> Vec<&'a T> {
    let mut factors = vec![leader];
    for look_alike in look_alikes {
        if !factors.iter().any(|&factor| name(factor) == name(look_alike)) {
            factors.push(look_alike);
        }
    }
    factors.split_off(1)
}

/// Finds the [`leaders`] of one set of hits after another, and prepares each matrix only once, when it is needed.
pub(crate) struct SiteMatcher<'a> {
    motifs: &'a [Arc<Motif>],
    profiles: Vec<OnceCell<StrandedProfile>>,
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
                if leaders[other.index] == UNCLAIMED
                    && other.end > leader.start
                    && self.placed_profile(leader).is_same_site_as(&self.placed_profile(other))
                {
                    leaders[other.index] = leader.index;
                }
            }
        }
    }

    fn placed_profile(&self, window: &Window) -> PlacedProfile<'_> {
        let motif = window.hit.motif;
        let profile = self.profiles[motif].get_or_init(|| StrandedProfile::new(&self.motifs[motif]));
        profile.at(window.start, window.hit.place.strand())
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
