//! Tells the motifs that are enriched in their own right from those that only match another motif's sites.

use std::ops::Range;
use std::sync::Arc;

use super::control::InputAndControl;
use super::evaluate::{Evaluation, MOST_HELD};
use crate::motif::Motif;
use crate::scan::{Cutoff, Keep, Search};
use crate::sequence::Sequences;
use crate::{Progress, Result};

/// A leader's sites include weak ones, because those are the ones that a look-alike finds and the leader misses.
const LEADERS_CUTOFF: Cutoff = Cutoff::P(1e-3);
/// A hit lies on a site if they share this many letters, or half of the hit's.
const LEAST_SHARED: usize = 6;

/// Sets `explained_by` in a ranking, best first. `search_for` gives the search that a motif was evaluated with.
///
/// A significant motif is explained if half or more of its excess of hits over the control lies on the sites of
/// leaders. Otherwise it is a leader itself.
pub fn explain(
    ranking: &mut [Evaluation],
    compared: &InputAndControl,
    search_for: impl Fn(&Arc<Motif>) -> Result<Search>,
    progress: &Progress,
) -> Result<()> {
    let significant = ranking.iter().take_while(|evaluation| evaluation.is_significant()).count();
    let all_starts: Vec<_> = ranking.iter_mut().map(|evaluation| evaluation.starts.take()).collect();
    if significant < 2 {
        return Ok(());
    }
    let mut leaders: Vec<Arc<Motif>> = Vec::new();
    let (mut input, mut control) = rayon::join(|| Claims::new(&compared.input), || Claims::new(&compared.control));
    for (evaluation, starts) in ranking[..significant].iter_mut().zip(all_starts) {
        let search = search_for(&evaluation.motif)?.in_sequences(compared.input.clone())?;
        let search = Search { cutoff: evaluation.settled_cutoff, ..search };
        let scale = evaluation.input.windows as f64 / evaluation.control.windows.max(1) as f64;
        let in_input_at = starts.as_ref().map(|starts| &starts.input[..]);
        let in_control_at = starts.as_ref().map(|starts| &starts.control[..]);
        let (in_input, in_control) = rayon::join(
            || input.hits_by_leader(&search, in_input_at, leaders.len(), progress),
            || control.hits_by_leader(&search, in_control_at, leaders.len(), progress),
        );
        let excess_by_leader: Vec<f64> =
            in_input?.iter().zip(in_control?).map(|(&ours, theirs)| ours as f64 - scale * theirs as f64).collect();

        let excess = evaluation.input.hits as f64 - scale * evaluation.control.hits as f64;
        match chief_leader(&excess_by_leader, excess) {
            Some(chief) => evaluation.explained_by = Some(leaders[chief].clone()),
            None if leaders.len() < usize::from(NOBODY) => {
                let leader = leaders.len() as u16;
                let (of_input, of_control) = rayon::join(
                    || input.claim(&search, in_input_at, leader, progress),
                    || control.claim(&search, in_control_at, leader, progress),
                );
                of_input.and(of_control)?;
                leaders.push(evaluation.motif.clone());
            }
            None => {}
        }
    }
    Ok(())
}

/// The leader that accounts for most of a motif's `excess`, if all leaders together account for half of it or more.
pub(super) fn chief_leader(excess_by_leader: &[f64], excess: f64) -> Option<usize> {
    let explained: f64 = excess_by_leader.iter().sum();
    let chief = (0..excess_by_leader.len()).rev().max_by(|&a, &b| excess_by_leader[a].total_cmp(&excess_by_leader[b]));
    chief.filter(|_| explained > 0.0 && 2.0 * explained >= excess)
}

const NOBODY: u16 = u16::MAX;

/// For each letter of one side, the first leader that has a site on it.
struct Claims<'a> {
    sequences: &'a Arc<Sequences>,
    leaders: Vec<u16>,
}

impl<'a> Claims<'a> {
    fn new(sequences: &'a Arc<Sequences>) -> Self {
        Self { sequences, leaders: vec![NOBODY; sequences.letters()] }
    }

    fn claim(&mut self, search: &Search, starts: Option<&[u32]>, leader: u16, progress: &Progress) -> Result<()> {
        // Known starts are those that `keep` left, and a leader claims all.
        let own_starts = starts.filter(|_| search.keep == Keep::All);
        for (cutoff, starts) in [(search.cutoff, own_starts), (LEADERS_CUTOFF, None)] {
            let search = Search { cutoff, keep: Keep::All, ..search.clone() };
            for_each_hit(&search, self.sequences, starts, progress, |span| {
                for owner in &mut self.leaders[span] {
                    *owner = leader.min(*owner);
                }
            })?;
        }
        Ok(())
    }

    /// How many hits of `search` lie on the sites of each leader.
    fn hits_by_leader(
        &self,
        search: &Search,
        starts: Option<&[u32]>,
        leaders: usize,
        progress: &Progress,
    ) -> Result<Vec<usize>> {
        let least_shared = search.width().div_ceil(2).min(LEAST_SHARED);
        let mut counts = vec![0; leaders];
        let count = |span: Range<usize>| {
            let runs = self.leaders[span].chunk_by(|a, b| a == b).filter(|run| run[0] != NOBODY);
            if let Some(run) = runs.filter(|run| run.len() >= least_shared).min_by_key(|run| run[0]) {
                counts[usize::from(run[0])] += 1;
            }
        };
        for_each_hit(search, self.sequences, starts, progress, count)?;
        Ok(counts)
    }
}

/// It scans unless the `starts` of the hits are known.
fn for_each_hit(
    search: &Search,
    sequences: &Arc<Sequences>,
    starts: Option<&[u32]>,
    progress: &Progress,
    mut visit: impl FnMut(Range<usize>),
) -> Result<()> {
    if let Some(starts) = starts {
        for &start in starts {
            visit(start as usize..start as usize + search.width());
        }
        return Ok(());
    }
    let found = search.in_sequences(sequences.clone())?.run_for_counting(MOST_HELD, progress)?;
    found.for_each_batch(progress, |hits| {
        for hit in hits {
            visit(hit.place.start()..hit.place.start() + search.width());
        }
        Ok(())
    })
}
