//! Discovery from enriched words, which chooses each motif's width.
//!
//! Words that the input has more of than its control are refined into matrices. The best one is tested in sequences
//! that were held out, and then refined on all. Its sites are erased, and the search for the next motif begins.

mod fragment;
mod held_out;
mod polish;
mod real_dna;
mod refine;
mod seeds;
mod threshold;
mod width;

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use self::fragment::{Fragment, Scorer};
pub use self::held_out::{HeldOutTest, Partition};
pub use self::width::WIDTHS;
use super::control::InputAndControl;
use super::sampler::{DiscoveredMotif, DiscoveredSite, Discovery, PublishedMatrix, Verdict, name_by_rank};
use crate::alphabet::{Alphabet, Strands};
use crate::error::bail;
use crate::motif::{Background, Kind, Motif, Table};
use crate::sequence::{Place, Sequences, WordBuffer};
use crate::{Progress, Result};

/// A longer record is searched in pieces, since only the best site of each sequence counts.
const LONGEST_FRAGMENT: usize = 2000;

/// What to look for.
#[derive(Debug, Clone, Copy)]
pub struct WordOptions {
    /// The letters of the motifs.
    pub alphabet: Alphabet,
    /// The strands that sites may lie on.
    pub strands: Strands,
    /// How many motifs to look for.
    pub motifs: usize,
    /// The seed of the choice of held-out sequences.
    pub seed: u64,
}

/// A motif before its sites are listed.
struct Find {
    motif: Motif,
    scorer: Scorer,
    threshold: f32,
    log_likelihood: f64,
    verdict: Verdict,
}

/// Finds motifs in `compared`, and lists their sites in `sequences`. `show` sees each matrix as it is found.
///
/// The result depends on the seed, never on the threads.
pub fn discover(
    sequences: &Sequences,
    compared: &InputAndControl,
    background: &Background,
    options: WordOptions,
    progress: &Progress,
    show: &(dyn Fn(Motif) + Sync),
) -> Result<Discovery> {
    super::sampler::check_letters(options.alphabet, options.strands, sequences, background)?;
    let sequences = &Arc::new(sequences.merged(options.strands)?);
    let pieces = pieces_of(sequences);
    if pieces.iter().filter(|piece| piece.len() >= *WIDTHS.start()).count() < 2 {
        bail!(
            "discovery needs two or more sequences of {} letters or more; regions that overlap count as one",
            WIDTHS.start()
        );
    }

    let mut partition = Partition::new(compared, background, options);
    let mut finds = Vec::new();
    progress.start(options.motifs);
    for _ in 0..options.motifs {
        let Some(find) = next_motif(&partition, options.alphabet, progress)? else { break };
        show(find.motif.clone());
        partition.erase(&find.scorer, find.threshold);
        finds.push(find);
        progress.advance(1)?;
    }

    let places = list_sites(sequences, &pieces, background, &finds, progress)?;
    let described = finds.into_iter().zip(places).map(|(find, places)| find.describe(&places, sequences, background));
    let mut motifs: Vec<DiscoveredMotif> = described.filter(|found| found.sites.len() >= 2).collect();
    for found in &mut motifs {
        if partition.is_repeat(found, sequences) {
            found.verdict = Verdict::Repeat;
        }
    }
    motifs.sort_by_key(|found| !found.verdict.is_significant());
    name_by_rank(&mut motifs);

    let mut notes = partition.notes();
    if motifs.len() < options.motifs {
        let further = if motifs.is_empty() { "" } else { "further " };
        notes.push(format!("no {further}motif is more common in the sequences than in the control"));
    }
    Ok(Discovery { motifs, sequences: sequences.clone(), runs: 0, notes })
}

/// The positions of each record, or of the pieces of a long one.
fn pieces_of(sequences: &Sequences) -> Vec<Range<usize>> {
    sequences.sample(LONGEST_FRAGMENT, usize::MAX).spans
}

fn next_motif(partition: &Partition<'_>, alphabet: Alphabet, progress: &Progress) -> Result<Option<Find>> {
    let searched = partition.searched();
    let Some(best) = searched.best_of(seeds::seeds(&searched), progress)? else { return Ok(None) };
    let verdict =
        partition.test(&best.counts, best.separation.threshold).map_or(Verdict::TooFewSequences, Verdict::Tested);

    let whole = partition.whole();
    let polished = whole.polish(best.counts, progress)?;
    Ok(Some(Find {
        motif: Motif::new(alphabet, Kind::Counts, with_equal_totals(&polished.counts, whole.background))?,
        scorer: whole.scorer(&polished.counts),
        threshold: polished.separation.threshold,
        log_likelihood: whole.log_likelihood(&polished),
        verdict,
    }))
}

/// Fills up with the background the columns that some sites lack at a sequence's end, and rounds to two decimals.
fn with_equal_totals(counts: &Table, background: &Background) -> Table {
    let sites = counts.totals().fold(1.0, f64::max).ceil();
    let mut filled = counts.clone();
    for column in filled.columns_mut() {
        let missing = sites - column.iter().sum::<f64>();
        for (count, frequency) in column.iter_mut().zip(background.frequencies()) {
            *count = (100.0 * (*count + missing * frequency)).round() / 100.0;
        }
    }
    filled
}

/// For each of `finds`, the places of its sites in order. No two sites overlap, and an earlier motif has first choice.
fn list_sites(
    sequences: &Sequences,
    pieces: &[Range<usize>],
    background: &Background,
    finds: &[Find],
    progress: &Progress,
) -> Result<Vec<Vec<Place>>> {
    let sites_in = |piece: &Range<usize>| -> Result<Vec<Vec<Place>>> {
        progress.check()?;
        let mut fragment = Fragment::new(&sequences.codes(piece.clone()), background);
        let sites_of = |find: &Find| {
            let sites = find.scorer.take_sites(&mut fragment, find.threshold);
            sites.iter().map(|site| Place::new(piece.start + site.start, site.strand)).collect()
        };
        Ok(finds.iter().map(sites_of).collect())
    };
    let by_piece: Vec<Vec<Vec<Place>>> = pieces.par_iter().map(sites_in).collect::<Result<_>>()?;

    let places_of = |index: usize| {
        let mut places: Vec<Place> = by_piece.iter().flat_map(|piece| &piece[index]).copied().collect();
        places.sort_unstable();
        places
    };
    Ok((0..finds.len()).map(places_of).collect())
}

impl Find {
    fn describe(self, places: &[Place], sequences: &Sequences, background: &Background) -> DiscoveredMotif {
        let width = self.motif.width();
        let published = PublishedMatrix::new(&self.motif.table, background, sequences.record_count());
        let mut buffer = WordBuffer::default();
        let mut sites = Vec::new();
        for &place in places {
            let letters = sequences.read(place, width, background.order(), &mut buffer);
            let context = letters.len() - width;
            let correction: f64 = background.corrections_along(letters).skip(context).sum();
            sites.push(DiscoveredSite { place, log2_w: published.pssm.sum(&letters[context..]) + correction });
        }

        let mut records: Vec<usize> = places.iter().map(|place| sequences.record_at(place.start())).collect();
        records.dedup();
        DiscoveredMotif {
            motif: Arc::new(self.motif),
            sites,
            sequences: records.len(),
            consensus_score: published.consensus_score(),
            information: published.information(),
            log_likelihood: self.log_likelihood,
            runs: 0,
            verdict: self.verdict,
        }
    }
}
