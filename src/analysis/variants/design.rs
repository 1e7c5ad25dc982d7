//! The smallest change that destroys one site and disturbs the other motifs least.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::alleles::Allele;
use super::scorer::{BestWindow, MotifScorer, Precision};
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::scan::{Keep, Search};
use crate::sequence::{Builder, Place, UNKNOWN};
use crate::text::brief;
use crate::{Progress, Result};

/// The most letters of a site that changes are tried in.
pub const LONGEST_SITE: usize = 60;
/// Up to this many letters are changed to get a clean design.
const MOST_FOR_A_CLEAN_ONE: usize = 3;
/// More are changed only if nothing less destroys the site.
const MOST_CHANGES: usize = 8;
/// The designs of one size, the most destructive first, that get a further letter. All pairs of 21 letters fit.
const MOST_EXTENDED: usize = 2000;
/// The designs of one size that are scanned for the other motifs. All triples of 20 letters fit.
const MOST_SCANNED: usize = 32_000;
/// More hits than this in the designs of one size mean a cutoff that is too loose to design under.
const MOST_HITS: usize = 4_000_000;

/// One letter put in place of another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Substitution {
    /// The index of the letter.
    pub offset: usize,
    /// The code of the new letter.
    pub code: u8,
}

/// A change that destroys the site.
#[derive(Debug, Clone, PartialEq)]
pub struct Design {
    /// From left to right.
    pub changes: Vec<Substitution>,
    /// The target's best window at the site after them.
    pub target: BestWindow,
    /// Whether that window only just fails the cutoff.
    pub is_marginal: bool,
    /// The indices of the other motifs that have a hit where they had none.
    pub gained: Vec<usize>,
    /// The indices of those that lose a hit.
    pub lost: Vec<usize>,
}

/// The designs for the `site` of `target` in `codes`, best first. `others` give the motifs and cutoff of the scan that
/// must be disturbed least. `codes` must hold the flanks that the widest of them needs.
pub fn designs(
    codes: &[u8],
    site: Range<usize>,
    target: &MotifScorer,
    others: &[Search],
    progress: &Progress,
) -> Result<Vec<Design>> {
    if site.len() > LONGEST_SITE {
        bail!("the site has {} letters, and the limit is {LONGEST_SITE}", site.len());
    }
    if codes[site.clone()].contains(&UNKNOWN) {
        bail!("the site holds unknown or masked letters");
    }
    let problem = Problem { codes, site, target };
    let name = target.model.motif().title();
    match problem.judged(&[Vec::new()], progress)?.pop().map(|unchanged| unchanged.target) {
        Some(best) if best.passes => {}
        Some(best) => bail!("{name} has no site there to destroy: its best window has p = {}", brief(best.p_value, 2)),
        None => bail!("{name} has no room for a site there"),
    }

    let mut found: Vec<Design> = Vec::new();
    let mut to_extend = vec![Vec::new()];
    for size in 1..=MOST_CHANGES {
        let mut tried = problem.judged(&problem.extended(&to_extend), progress)?;
        tried.sort_by(|a, b| a.target.score.total_cmp(&b.target.score));
        to_extend = tried.iter().take(MOST_EXTENDED).map(|design| design.changes.clone()).collect();

        let mut destroying: Vec<Design> =
            tried.into_iter().filter(|design| !design.target.passes).take(MOST_SCANNED).collect();
        problem.count_other_hits(&mut destroying, others, progress)?;
        found.extend(destroying);
        let is_clean = found.iter().any(|design| design.gained.is_empty());
        if is_clean || size >= MOST_FOR_A_CLEAN_ONE && !found.is_empty() {
            break;
        }
    }
    if found.is_empty() {
        bail!("no change of up to {MOST_CHANGES} letters of the site destroys it; is the cutoff too loose?");
    }
    // The sort is stable, so of equally clean designs the one that leaves the least of the site comes first.
    found.sort_by_key(|design| (design.gained.len(), design.lost.len(), design.changes.len()));
    Ok(found)
}

struct Problem<'a> {
    codes: &'a [u8],
    site: Range<usize>,
    target: &'a MotifScorer,
}

impl Problem<'_> {
    fn changed(&self, changes: &[Substitution]) -> Vec<u8> {
        let mut codes = self.codes.to_vec();
        for change in changes {
            codes[change.offset] = change.code;
        }
        codes
    }

    /// Every distinct way to change one more letter of the site.
    fn extended(&self, smaller: &[Vec<Substitution>]) -> Vec<Vec<Substitution>> {
        let mut larger = Vec::new();
        for changes in smaller {
            for offset in self.site.clone().filter(|&offset| changes.iter().all(|change| change.offset != offset)) {
                for code in (0..4).filter(|&code| code != self.codes[offset]) {
                    let mut changes = [changes, &[Substitution { offset, code }][..]].concat();
                    changes.sort_unstable();
                    larger.push(changes);
                }
            }
        }
        larger.sort_unstable();
        larger.dedup();
        larger
    }

    /// The target's windows that must fail: those that lie mostly in the site, and those that a change touches.
    /// A neighbouring site that merely reaches into this one may stay.
    fn window_starts(&self, allele: &Allele, changes: &[Substitution]) -> Range<usize> {
        let width = self.target.model.width();
        let least_overlap = width.min(self.site.len()).div_ceil(2);
        let mut starts = (self.site.start + least_overlap).saturating_sub(width)..self.site.end + 1 - least_overlap;
        for change in changes {
            starts = starts.start.min((change.offset + 1).saturating_sub(width))..starts.end.max(change.offset + 1);
        }
        let possible = allele.window_starts(width);
        starts.start.max(possible.start)..starts.end.min(possible.end)
    }

    /// What is left of the target under each set of changes.
    fn judged(&self, tried: &[Vec<Substitution>], progress: &Progress) -> Result<Vec<Design>> {
        let distribution = self.target.distribution(self.target.model.range.low, Precision::Reported, progress)?;
        let judge = |changes: &Vec<Substitution>| {
            let allele = Allele::new(self.changed(changes), self.site.clone());
            let best = self.target.best_among(&allele, self.window_starts(&allele, changes), self.target.strands)?;
            let target = self.target.judge(best, &allele, &distribution);
            Some(Design {
                changes: changes.clone(),
                target,
                is_marginal: self.target.barely_fails(target),
                gained: Vec::new(),
                lost: Vec::new(),
            })
        };
        progress.check()?;
        Ok(tried.par_iter().filter_map(judge).collect())
    }

    /// Scans the unchanged letters and each design as a record of its own, so that hits are exactly those of `scan`.
    fn count_other_hits(&self, designs: &mut [Design], others: &[Search], progress: &Progress) -> Result<()> {
        let mut builder = Builder::new(Alphabet::Dna);
        let unchanged = std::iter::once(&[][..]);
        for (record, changes) in unchanged.chain(designs.iter().map(|design| &design.changes[..])).enumerate() {
            builder.start_record(&record.to_string())?;
            builder.extend_flagged(&self.changed(changes))?;
        }
        let records = Arc::new(builder.finish()?);

        let length = self.codes.len();
        let changes_of = |other: &Search| {
            let found = Search { keep: Keep::All, ..other.in_sequences(records.clone())? }
                .run(MOST_HITS, &progress.nested())?;
            if !found.holds_all() {
                bail!("{} hits nearly everywhere; make the cutoff stricter", other.model.motif().id);
            }
            Ok(HitChanges::new(found.held.iter().map(|hit| hit.place), length, designs.len()))
        };
        let by_motif: Vec<HitChanges> = others.par_iter().map(changes_of).collect::<Result<_>>()?;
        for (motif, changes) in by_motif.into_iter().enumerate() {
            for design in changes.gaining {
                designs[design].gained.push(motif);
            }
            for design in changes.losing {
                designs[design].lost.push(motif);
            }
        }
        Ok(())
    }
}

/// The indices of the designs in which one motif gains a hit, and of those in which it loses one.
struct HitChanges {
    gaining: Vec<usize>,
    losing: Vec<usize>,
}

impl HitChanges {
    /// `hits` are in order, in records of `length` letters. The first record is unchanged, and `designs` follow it.
    fn new(hits: impl Iterator<Item = Place>, length: usize, designs: usize) -> Self {
        let mut before = Vec::new();
        let mut gaining = Vec::new();
        let mut kept = Vec::new();
        for hit in hits {
            let in_record = Place::new(hit.start() % length, hit.strand());
            match (hit.start() / length).checked_sub(1) {
                None => before.push(in_record),
                Some(design) if before.contains(&in_record) => {
                    kept.resize(designs, 0);
                    kept[design] += 1;
                }
                Some(design) => gaining.push(design),
            }
        }
        gaining.dedup();
        let loses = |design: &usize| kept.get(*design).copied().unwrap_or(0) < before.len();
        Self { gaining, losing: if before.is_empty() { Vec::new() } else { (0..designs).filter(loses).collect() } }
    }
}
