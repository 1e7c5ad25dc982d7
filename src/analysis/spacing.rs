//! Whether a partner motif lies at a preferred distance from the best site of a first motif.
//!
//! [`Flanks`] holds the letters on both sides of those sites. A partner's sites in them make a [`Histogram`] for each
//! side and orientation, and the bar that stands out most is its [`Spacing`].

mod flanks;
mod histogram;
mod look_alikes;
mod relatives;

use std::sync::Arc;

pub use flanks::Flanks;
pub use histogram::{Bar, Histogram};
use histogram::{Counted, PartnerSite};

use super::SIGNIFICANT;
use super::similar::is_palindromic;
use super::statistics::{Proportion, benjamini_hochberg, from_ln, ln_fisher};
use crate::motif::{Counts, Kind, Motif, Table, edit};
use crate::scan::Search;
use crate::text::rounded;
use crate::{Progress, Result};

/// An arrangement that reaches this p-value in the control is taken to be preferred there too.
const PREFERRED_IN_CONTROL: f64 = 1e-3;

/// Where a partner lies, along the first motif.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    /// Before its first column.
    Upstream,
    /// After its last column.
    Downstream,
}

/// The partner's strand, against that of the first motif.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Orientation {
    /// Both are read in one direction.
    Same,
    /// The partner is reverse-complemented.
    Opposite,
}

/// A partner's best arrangement.
#[derive(Debug, Clone)]
pub struct Spacing {
    /// The partner motif.
    pub partner: Arc<Motif>,
    /// The letters between the two sites.
    pub gap: usize,
    /// Where the partner lies.
    pub side: Side,
    /// Which way it is read.
    pub orientation: Orientation,
    /// How often the arrangement was seen, and how often chance would give it.
    pub bar: Bar,
    ln_p_value: f64,
    /// The false discovery rate among the partners given to [`rank`]. Until then it is the p-value.
    pub q_value: f64,
    /// The p-value that the partner's sites reach.
    pub cutoff: f64,
    /// Every arrangement that was tried at that cutoff.
    pub histograms: Vec<Histogram>,
    /// The better partner whose sites account for this one's. [`rank`] sets it.
    pub explained_by: Option<Arc<Motif>>,
    /// The partner's sites in this arrangement, at the loosest cutoff.
    sites: Vec<PartnerSite>,
}

impl Spacing {
    /// Tests the motif of `partner` in the flanks of the input. It is `None` if no flank has room for it.
    pub fn new(partner: &Search, input: &Flanks, control: &Flanks, progress: &Progress) -> Result<Option<Self>> {
        let Counted { mut histograms, sites } = histogram::count(partner, input, progress)?;
        let motif = partner.model.motif();
        let mut best = Self::best_of(motif, &mut histograms, None);

        // A control can only raise a p-value, and that of most partners is 1 already.
        if best.as_ref().is_some_and(|best| best.ln_p_value < 0.0) {
            let in_control = histogram::count(partner, control, progress)?;
            best = Self::best_of(motif, &mut histograms, Some(&in_control.histograms));
        }

        let Some(best) = best else { return Ok(None) };
        histograms.retain(|histogram| histogram.cutoff == best.cutoff);
        let is_arranged_so = |site: &&PartnerSite| {
            site.gap == best.gap && site.orientation == best.orientation && input.sides[site.record] == best.side
        };
        let sites = sites.iter().filter(is_arranged_so).copied().collect();
        Ok(Some(Self { histograms, sites, ..best }))
    }

    /// The bar with the smallest p-value, which is then multiplied by the number of bars that had room (Bonferroni).
    fn best_of(partner: &Arc<Motif>, histograms: &mut [Histogram], control: Option<&[Histogram]>) -> Option<Self> {
        let mut tried = 0;
        let mut best: Option<Self> = None;
        for (index, histogram) in histograms.iter_mut().enumerate() {
            for (gap, bar) in histogram.bars.iter_mut().enumerate().filter(|(_, bar)| bar.room > 0) {
                tried += 1;
                let ln_p_value = match control {
                    Some(control) => test_against_control(bar, &control[index].bars[gap]),
                    None => bar.ln_p_value(),
                };
                if best.as_ref().is_none_or(|best| ln_p_value < best.ln_p_value) {
                    best = Some(Self {
                        partner: partner.clone(),
                        gap,
                        side: histogram.side,
                        orientation: histogram.orientation,
                        bar: *bar,
                        cutoff: histogram.cutoff,
                        ln_p_value,
                        q_value: 1.0,
                        histograms: Vec::new(),
                        explained_by: None,
                        sites: Vec::new(),
                    });
                }
            }
        }

        let best = best?;
        let ln_p_value = (best.ln_p_value + libm::log(f64::from(tried))).min(0.0);
        Some(Self { ln_p_value, q_value: from_ln(ln_p_value), ..best })
    }

    /// The chance that any of the arrangements that were tried stands out this much.
    pub fn p_value(&self) -> f64 {
        from_ln(self.ln_p_value)
    }

    /// Whether the q-value is below 0.05.
    pub fn is_significant(&self) -> bool {
        self.q_value < SIGNIFICANT
    }

    /// One matrix of `first`, a spacer for the gap, and the partner. It fails for weights.
    pub fn joined(&self, first: &Motif) -> Result<Motif> {
        let partner = match self.orientation {
            Orientation::Same => Motif::clone(&self.partner),
            Orientation::Opposite => edit::reverse_complement(&self.partner)?,
        };
        let [left, right] = match self.side {
            Side::Upstream => [&partner, first],
            Side::Downstream => [first, &partner],
        };
        let left_counts = left.counts_for("joining", None)?;
        let right_counts = right.counts_for("joining", None)?;

        // One pseudocount will serve both halves, so they must stand for equally many sites.
        let sites = left_counts.sites().min(right_counts.sites());
        let rescaled = |counts: &Counts| counts.normalised().map(|_, share| rounded(share * sites, 4));
        let spacer = Table::zeros(first.alphabet.size(), self.gap);
        let cells = [rescaled(&left_counts).cells(), spacer.cells(), rescaled(&right_counts).cells()].concat();
        Ok(Motif {
            id: format!("{}_{}_{}", left.id, self.gap, right.id),
            name: format!("{}::{}", left.title(), right.title()),
            ..Motif::new(first.alphabet, Kind::Counts, Table::new(first.alphabet.size(), cells))?
        })
    }
}

/// The ln p-value of one arrangement. If the control prefers it too, the input must beat the control, and `bar` is
/// made to expect the control's share.
fn test_against_control(bar: &mut Bar, control: &Bar) -> f64 {
    let ln_p_value = bar.ln_p_value();
    if ln_p_value == 0.0 || control.count < 2 || control.ln_p_value() > libm::log(PREFERRED_IN_CONTROL) {
        return ln_p_value;
    }
    bar.expected = bar.expected.max(bar.room as f64 * control.count as f64 / control.room as f64);
    let proportion = |bar: &Bar| Proportion { successes: bar.count, trials: bar.room };
    ln_p_value.max(ln_fisher(proportion(bar), proportion(control), 1.0))
}

/// Whether the two strands of a search's motif cannot be told apart.
fn reads_both_ways(search: &Search) -> bool {
    search.strands.each().len() == 2 && is_palindromic(search.model.motif())
}

/// Sorts best first, sets the q-values and finds the look-alikes.
pub fn rank(spacings: &mut [Spacing]) {
    spacings.sort_by(|a, b| a.ln_p_value.total_cmp(&b.ln_p_value).then_with(|| a.partner.id.cmp(&b.partner.id)));
    let p_values: Vec<f64> = spacings.iter().map(Spacing::p_value).collect();
    for (spacing, q_value) in spacings.iter_mut().zip(benjamini_hochberg(&p_values)) {
        spacing.q_value = q_value;
    }
    look_alikes::explain(spacings);
    count_leaders_only(spacings);
}

/// Sets the q-values again, with a leader and its look-alikes as one discovery. Hundreds of look-alikes would otherwise
/// make room for dozens of false partners, which would be most of the list once it is folded.
fn count_leaders_only(ranking: &mut [Spacing]) {
    let tested = ranking.len() as f64;
    let mut discoveries = ranking.iter().filter(|spacing| spacing.explained_by.is_none()).count();
    let mut lowest: f64 = 1.0;
    for spacing in ranking.iter_mut().rev() {
        lowest = lowest.min(spacing.p_value() * tested / discoveries as f64);
        spacing.q_value = lowest;
        if spacing.explained_by.is_none() {
            discoveries -= 1;
        } else if !spacing.is_significant() {
            spacing.explained_by = None;
        }
    }
}
