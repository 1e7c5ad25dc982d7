//! The hits of a locus, gathered into the sites that they describe.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::hits::{HitIdentity, LocusHit, MotifHits};
use crate::analysis::same_site::{MotifHit, leaders, other_factors};
use crate::motif::Motif;
use crate::track::Arrow;

/// A place that one or more motifs describe alike.
#[derive(Debug, Clone)]
pub struct Site {
    /// The hit with the least p-value.
    pub best: LocusHit,
    /// The other hits, best first.
    pub look_alikes: Vec<LocusHit>,
}

/// Gathers the hits of each site, and puts the best site first.
pub(super) fn fold(found: Vec<MotifHits>, motifs: &[Arc<Motif>]) -> Vec<Site> {
    let mut placed = Vec::new();
    let mut hits = Vec::new();
    for (motif, of_motif) in found.into_iter().enumerate() {
        for one in of_motif.hits {
            placed.push(MotifHit { motif, place: one.hit.place, p_value: one.hit.p_value });
            hits.push(one);
        }
    }
    let leaders = leaders(&placed, motifs);

    let mut by_merit: Vec<usize> = (0..hits.len()).collect();
    by_merit.sort_by(|&a, &b| {
        hits[a].hit.p_value.total_cmp(&hits[b].hit.p_value).then(placed[a].place.cmp(&placed[b].place))
    });
    let mut sites = Vec::new();
    let mut site_of = vec![0; hits.len()];
    for &index in by_merit.iter().filter(|&&index| leaders[index] == index) {
        site_of[index] = sites.len();
        sites.push(Site { best: hits[index].clone(), look_alikes: Vec::new() });
    }
    for &index in by_merit.iter().filter(|&&index| leaders[index] != index) {
        sites[site_of[leaders[index]]].look_alikes.push(hits[index].clone());
    }
    sites
}

impl LocusHit {
    /// How a track shows it.
    pub fn arrow(&self) -> Arrow {
        let label = self.motif.title().to_owned();
        Arrow { span: self.span.clone(), strand: self.hit.place.strand(), label, p_value: self.hit.p_value }
    }
}

impl Site {
    /// All its hits, best first.
    pub fn hits(&self) -> impl Iterator<Item = &LocusHit> {
        std::iter::once(&self.best).chain(&self.look_alikes)
    }

    /// What tells each hit of `sites` from any other.
    pub fn identities(sites: &[Self]) -> FxHashSet<HitIdentity> {
        sites.iter().flat_map(Self::hits).map(LocusHit::identity).collect()
    }

    /// Whether none of its hits is among `hits`.
    pub fn has_none_among(&self, hits: &FxHashSet<HitIdentity>) -> bool {
        !self.hits().any(|hit| hits.contains(&hit.identity()))
    }

    /// Its arrow for a figure, which has no table to look the other factors up in. As in `CBF1, PHO4, TYE7 +4`.
    pub(super) fn named_in_full(&self) -> Arrow {
        const MOST_OTHERS: usize = 2;

        let mut arrow = self.best.arrow();
        let others = self.other_factors();
        for other in others.iter().take(MOST_OTHERS) {
            arrow.label += &format!(", {}", other.motif.title());
        }
        if others.len() > MOST_OTHERS {
            arrow.label += &format!(" +{}", others.len() - MOST_OTHERS);
        }
        arrow
    }

    /// The best hit of each other factor.
    pub fn other_factors(&self) -> Vec<&LocusHit> {
        other_factors(&self.best, &self.look_alikes, |hit| hit.motif.title())
    }

    /// The names of [`Site::other_factors`], with `separator` between them.
    pub fn also(&self, separator: &str) -> String {
        self.other_factors().iter().map(|hit| hit.motif.title()).collect::<Vec<_>>().join(separator)
    }
}
