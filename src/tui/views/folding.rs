//! A ranking whose look-alikes are folded under their leaders.

use std::collections::BTreeSet;

use crate::motif::Motif;
use crate::tui::draw::{fit, shortened};

/// An entry of a ranking in which the significant ones come first.
pub trait Ranked {
    fn motif(&self) -> &Motif;
    /// The better motif whose sites account for this one's.
    fn leader(&self) -> Option<&Motif>;
    fn is_significant(&self) -> bool;
}

pub struct Row<'a, T> {
    pub entry: &'a T,
    pub look_alikes: usize,
}

/// Each motif that stands on its own, with its look-alikes after it if its ID is among `unfolded`.
pub fn rows<'a, T: Ranked>(ranking: &'a [T], unfolded: &BTreeSet<String>) -> Vec<Row<'a, T>> {
    let significant = &ranking[..ranking.partition_point(T::is_significant)];
    let mut rows = Vec::new();
    for entry in ranking.iter().filter(|entry| entry.leader().is_none()) {
        let id = &entry.motif().id;
        let is_its_own = |other: &&T| other.leader().is_some_and(|leader| leader.id == *id);
        // Only a significant motif can be a leader, and most of a library is not.
        let candidates = if entry.is_significant() { significant } else { &[] };
        let look_alikes = candidates.iter().filter(is_its_own);
        rows.push(Row { entry, look_alikes: look_alikes.clone().count() });
        if unfolded.contains(id) {
            rows.extend(look_alikes.map(|entry| Row { entry, look_alikes: 0 }));
        }
    }
    rows
}

/// Shows or hides the look-alikes that `row` has, or is one of. Returns the row of their leader.
pub fn toggle<T: Ranked>(ranking: &[T], unfolded: &mut BTreeSet<String>, row: usize) -> usize {
    let rows = rows(ranking, unfolded);
    let Some(Row { entry, .. }) = rows.get(row).or(rows.last()) else { return 0 };
    let leader = &entry.leader().unwrap_or(entry.motif()).id;
    if !unfolded.remove(leader) {
        unfolded.insert(leader.clone());
    }
    rows.iter().position(|row| row.entry.motif().id == *leader).unwrap_or(0)
}

impl<T: Ranked> Row<'_, T> {
    /// A look-alike is indented, and a leader says how many it has.
    pub fn name(&self, width: usize) -> String {
        let title = self.entry.motif().title();
        if self.entry.leader().is_some() {
            fit(&format!("  {title}"), width)
        } else if self.look_alikes > 0 {
            let count = format!(" +{}", self.look_alikes);
            fit(&(shortened(title, width.saturating_sub(count.len())) + &count), width)
        } else {
            fit(title, width)
        }
    }
}
