//! The rows of the locus view, and what the last change did to them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::study::{LocusHit, LocusReport, Site};
use crate::tui::draw::{Fate, ShownArrow};

/// A site, or one of its look-alikes.
pub struct Row<'a> {
    pub site: &'a Site,
    pub hit: &'a LocusHit,
    pub is_look_alike: bool,
    pub fate: Fate,
}

pub struct Listing {
    pub report: Arc<LocusReport>,
    /// For each site, whether none of its hits was there before the last change.
    is_gained: Vec<bool>,
    /// The best hits of the sites of which none is left.
    pub lost: Vec<LocusHit>,
}

fn factors_only_in<'a>(sites: &'a [Site], others: &[Site]) -> Vec<&'a str> {
    let other_hits = Site::identities(others);
    let mut hits: Vec<&LocusHit> =
        sites.iter().flat_map(Site::hits).filter(|hit| !other_hits.contains(&hit.identity())).collect();
    hits.sort_by(|a, b| a.hit.p_value.total_cmp(&b.hit.p_value));
    let mut seen = FxHashSet::default();
    hits.into_iter().map(|hit| hit.motif.title()).filter(|name| seen.insert(*name)).collect()
}

impl Listing {
    /// Sites count as gained or lost against the unedited letters, and without edits against `earlier`, which is the
    /// same letters under the settings or matrices that came before.
    pub fn new(report: Arc<LocusReport>, earlier: Option<&LocusReport>) -> Self {
        let Some(before) = report.unedited.as_deref().or(earlier.map(|earlier| &earlier.sites[..])) else {
            return Self { is_gained: vec![false; report.sites.len()], lost: Vec::new(), report };
        };
        let hits_before = Site::identities(before);
        Self {
            is_gained: report.sites.iter().map(|site| site.has_none_among(&hits_before)).collect(),
            lost: report.sites_gone_from(before).into_iter().map(|site| site.best).collect(),
            report,
        }
    }

    /// The names of the factors that the edits give a hit, and of those that they take one from. Best first.
    pub fn factors_gained_and_lost(&self) -> Option<[Vec<&str>; 2]> {
        let before = self.report.unedited.as_deref()?;
        Some([factors_only_in(&self.report.sites, before), factors_only_in(before, &self.report.sites)])
    }

    pub fn gained(&self) -> usize {
        self.is_gained.iter().filter(|&&is_gained| is_gained).count()
    }

    /// Each site, with its look-alikes after it if its motif is among `unfolded`.
    pub fn rows(&self, unfolded: &[String]) -> Vec<Row<'_>> {
        let mut rows = Vec::new();
        for (site, &is_gained) in self.report.sites.iter().zip(&self.is_gained) {
            let fate = if is_gained { Fate::Gained } else { Fate::Kept };
            rows.push(Row { site, hit: &site.best, is_look_alike: false, fate });
            if unfolded.contains(&site.best.motif.id) {
                rows.extend(site.other_factors().into_iter().map(|hit| Row { site, hit, is_look_alike: true, fate }));
            }
        }
        rows
    }

    /// An arrow for each row and for each lost site, best first.
    pub fn arrows(&self, rows: &[Row<'_>]) -> Vec<ShownArrow> {
        let listed = rows.iter().enumerate();
        let listed = listed.map(|(index, row)| ShownArrow { arrow: row.hit.arrow(), fate: row.fate, row: Some(index) });
        let lost = self.lost.iter().map(|hit| ShownArrow { arrow: hit.arrow(), fate: Fate::Lost, row: None });
        let mut arrows: Vec<ShownArrow> = listed.chain(lost).collect();
        arrows.sort_by(|a, b| {
            a.arrow.p_value.total_cmp(&b.arrow.p_value).then(a.arrow.span.start.cmp(&b.arrow.span.start))
        });
        arrows
    }
}
