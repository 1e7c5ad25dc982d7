//! Tells the partners that keep a distance in their own right from those that only match another partner's sites.

use rustc_hash::FxHashMap;

use super::{Bar, Spacing};
use crate::analysis::SIGNIFICANT;
use crate::analysis::look_alikes::chief_leader;

/// Sets `explained_by` in a ranking, best first.
///
/// A significant partner is explained if half or more of its excess over chance lies on the sites that leaders have at
/// their own best arrangements, or if it owes them its significance. Otherwise it is a leader itself.
pub(super) fn explain(ranking: &mut [Spacing]) {
    let significant = ranking.partition_point(Spacing::is_significant);
    let mut leaders: Vec<usize> = Vec::new();
    for index in 0..significant {
        let spacing = &ranking[index];
        let leading: Vec<&Spacing> = leaders.iter().map(|&leader| &ranking[leader]).collect();
        let parts = Parts::of(spacing, &leading);
        let excess_by_leader: Vec<f64> = parts.by_leader.iter().map(excess).collect();

        let level = SIGNIFICANT * (leaders.len() + 1) as f64 / ranking.len() as f64;
        let ln_correction = spacing.ln_p_value - spacing.bar.ln_p_value();
        let rest_is_significant = parts.rest.ln_p_value() + ln_correction < libm::log(level);
        let to_explain = if rest_is_significant { excess(&spacing.bar) } else { 0.0 };
        match chief_leader(&excess_by_leader, to_explain) {
            Some(chief) => ranking[index].explained_by = Some(leading[chief].partner.clone()),
            None => leaders.push(index),
        }
    }
}

fn excess(bar: &Bar) -> f64 {
    bar.count as f64 - bar.expected
}

/// A partner's bar, divided among the flanks in which each leader has a site on its letters, and the other flanks.
struct Parts {
    by_leader: Vec<Bar>,
    rest: Bar,
}

impl Parts {
    fn of(spacing: &Spacing, leaders: &[&Spacing]) -> Self {
        // A leader's weak sites count too, because those are the ones that a look-alike finds and the leader misses.
        let mut leader_of_flank: FxHashMap<usize, usize> = FxHashMap::default();
        for (index, leader) in leaders.iter().enumerate().filter(|(_, leader)| overlap(spacing, leader)) {
            for site in &leader.sites {
                leader_of_flank.entry(site.record).or_insert(index);
            }
        }

        let mut by_leader = vec![Bar::default(); leaders.len()];
        let mut rest = spacing.bar;
        for site in spacing.sites.iter().filter(|site| site.p_value <= spacing.cutoff) {
            if let Some(&leader) = leader_of_flank.get(&site.record) {
                by_leader[leader].count += 1;
                rest.count -= 1;
            }
        }
        for &leader in leader_of_flank.values() {
            by_leader[leader].room += 1;
        }
        // A leader may fit into flanks that are too short for this partner.
        rest.room = rest.room.saturating_sub(leader_of_flank.len()).max(rest.count);

        let chance = spacing.bar.expected / spacing.bar.room as f64;
        for bar in by_leader.iter_mut().chain([&mut rest]) {
            bar.expected = chance * bar.room as f64;
        }
        Self { by_leader, rest }
    }
}

/// Whether two arrangements share a letter. At a fixed distance, even a few make one site favour the other.
fn overlap(first: &Spacing, second: &Spacing) -> bool {
    let end = |spacing: &Spacing| spacing.gap + spacing.partner.width();
    first.side == second.side && first.gap < end(second) && second.gap < end(first)
}
