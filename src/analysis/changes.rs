//! The hits gained and lost between two scans of the same letters.

use super::similar::align_edit;
use crate::alphabet::Strand;
use crate::scan::{Found, Hit};
use crate::{Progress, Result};

/// Below this similarity two matrices are different motifs, and their hits are compared where they stand.
const RELATED: f64 = 0.6;

/// Indices into the held hits of each scan, best first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Changes {
    pub gained: Vec<u32>,
    pub lost: Vec<u32>,
}

impl Changes {
    /// `None` if the scans are of different sequences or did not hold all their hits.
    /// A site that a trimmed, padded or reverse-complemented matrix finds again is the same hit.
    pub fn between(before: &Found, after: &Found, progress: &Progress) -> Result<Option<Self>> {
        let (old, new) = (before.search(), after.search());
        if !(before.holds_all() && after.holds_all() && old.sequences.shares_positions(&new.sequences)) {
            return Ok(None);
        }
        let edit = align_edit(&new.model.recipe.motif, &old.model.recipe.motif);
        let (offset, turned) = if edit.similarity >= RELATED { (edit.offset, edit.strand) } else { (0, Strand::Plus) };
        let moved = |hit: &Hit| {
            let strand = hit.place.strand().flipped_if(turned == Strand::Minus);
            let shift =
                if strand == Strand::Plus { offset } else { new.width() as isize - old.width() as isize - offset };
            (hit.place.start() as isize - shift) * 2 + strand as isize
        };
        let sorted = |places: &mut dyn Iterator<Item = isize>| {
            let mut places: Vec<(isize, u32)> = places.zip(0..).collect();
            places.sort_unstable();
            progress.check().map(|()| places)
        };
        let was = sorted(&mut before.held.iter().map(moved))?;
        let is =
            sorted(&mut after.held.iter().map(|hit| hit.place.start() as isize * 2 + hit.place.strand() as isize))?;
        Ok(Some(Self { gained: only_in(&is, &was, &after.held), lost: only_in(&was, &is, &before.held) }))
    }
}

fn only_in(these: &[(isize, u32)], those: &[(isize, u32)], hits: &[Hit]) -> Vec<u32> {
    let mut those = those.iter().peekable();
    let unmatched = these.iter().filter(|(place, _)| {
        while those.next_if(|other| other.0 < *place).is_some() {}
        those.peek().is_none_or(|other| other.0 != *place)
    });
    let mut ranked: Vec<(u64, u32)> =
        unmatched.map(|&(_, index)| (hits[index as usize].p_value.to_bits(), index)).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|entry| entry.1).collect()
}
