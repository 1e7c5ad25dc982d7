//! How alike two matrices are.
//!
//! A matrix is taken as its departures from even letter frequencies, and two are compared by the cosine of those
//! at the best offset and strand. A column that overhangs the other matrix adds nothing to the match, but still counts
//! towards its own matrix's length. So neither a short matrix nor a flat one matches everything.

use std::cmp::Reverse;
use std::hint::select_unpredictable;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use crate::Result;
use crate::alphabet::{Alphabet, Strand, Strands};
use crate::motif::profile::{profile_of, rough_profile};
use crate::motif::{Motif, Table};

/// This many motifs of a library are compared with a query at once.
const BATCH: usize = 32;

/// The best way to lay one matrix under another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Alignment {
    /// From 0 (nothing in common) to 1 (the same).
    pub similarity: f64,
    /// The query's column, counted from 0, under which the match starts once it is turned to `strand`.
    pub offset: isize,
    /// The strand of the match that fits the query.
    pub strand: Strand,
}

/// A motif of a library, and how it lies under the query.
#[derive(Debug, Clone)]
pub struct SimilarMotif {
    /// The library's motif.
    pub motif: Arc<Motif>,
    /// Its best offset and strand, and how alike the two are there.
    pub alignment: Alignment,
}

/// The best offset and strand of `other` under `query`. It fails for weights.
///
/// Both strands are tried if both motifs are DNA. Ties go to the plus strand, then to the smallest shift.
pub fn align(query: &Motif, other: &Motif) -> Result<Alignment> {
    Ok(best_alignment(&profile(query)?, &profile(other)?, strands_to_try(query.alphabet, other.alphabet)))
}

/// The comparable motifs of `library`, most alike first. Weights and other alphabets are left out.
pub fn most_alike(query: &Motif, library: &[Arc<Motif>]) -> Result<Vec<SimilarMotif>> {
    let library = Library::new(library, query.alphabet.size());
    let mut comparisons = library.compare(query)?;
    keep_most_alike(&mut comparisons, usize::MAX);
    Ok(comparisons.iter().map(Comparison::to_match).collect())
}

/// Motifs of one alphabet size, laid out to be compared with many queries.
pub(crate) struct Library<'a> {
    /// From the narrowest to the widest, so that the motifs of a batch need little padding.
    members: Vec<Member<'a>>,
    /// The profiles of each [`BATCH`] members.
    batches: Vec<Batch<BATCH>>,
}

/// A motif of a [`Library`], with what every comparison asks of it close at hand.
pub(crate) struct Member<'a> {
    pub motif: &'a Arc<Motif>,
    pub width: usize,
    pub alphabet: Alphabet,
    /// Its place among the motifs as they were given, which settles ties.
    place: usize,
}

/// How a member of a library lies under a query.
pub(crate) struct Comparison<'a> {
    pub member: &'a Member<'a>,
    pub alignment: Alignment,
}

impl Comparison<'_> {
    pub fn to_match(&self) -> SimilarMotif {
        SimilarMotif { motif: self.member.motif.clone(), alignment: self.alignment }
    }
}

impl<'a> Library<'a> {
    /// Takes those of the `motifs` that have counts of `letters` letters.
    pub fn new(motifs: &'a [Arc<Motif>], letters: usize) -> Self {
        let mut profiled = Vec::new();
        for (place, motif) in motifs.iter().enumerate() {
            if motif.alphabet.size() == letters
                && let Ok(profile) = profile(motif)
            {
                profiled.push((Member { motif, width: motif.width(), alphabet: motif.alphabet, place }, profile));
            }
        }
        profiled.sort_by_key(|(member, _)| member.width);

        let mut batches = Vec::new();
        for together in profiled.chunks(BATCH) {
            let mut batch = Batch::default();
            for (lane, (member, profile)) in together.iter().enumerate() {
                batch.put(lane, profile, strands_to_try(Alphabet::Dna, member.alphabet));
            }
            batches.push(batch);
        }
        Self { members: profiled.into_iter().map(|(member, _)| member).collect(), batches }
    }

    /// Compares `query`, which has the library's number of letters, with each member, from the narrowest on.
    pub fn compare(&self, query: &Motif) -> Result<Vec<Comparison<'_>>> {
        let query_profile = profile(query)?;
        let strands = strands_to_try(query.alphabet, Alphabet::Dna);
        let level = Level::new();

        let mut comparisons = Vec::with_capacity(self.members.len());
        for (batch, members) in self.batches.iter().zip(self.members.chunks(BATCH)) {
            // The dispatch lets the compiler vectorise the loops for this machine.
            let alignments = dispatch!(level, _simd => batch.best_alignments(&query_profile, strands));
            let compared = members.iter().zip(alignments).map(|(member, alignment)| Comparison { member, alignment });
            comparisons.extend(compared);
        }
        Ok(comparisons)
    }
}

/// Keeps the `count` most alike, in that order. Equals keep the order in which the library's motifs were given.
pub(super) fn keep_most_alike(comparisons: &mut Vec<Comparison<'_>>, count: usize) {
    // Similarities are never negative, so their bits rank as they do.
    let rank = |one: &Comparison<'_>| (Reverse(one.alignment.similarity.to_bits()), one.member.place);
    if count < comparisons.len() {
        comparisons.select_nth_unstable_by_key(count, rank);
        comparisons.truncate(count);
    }
    comparisons.sort_unstable_by_key(rank);
}

/// As [`align`], for a matrix and an edit of it. An edit may have reversed RNA too, and may be of weights.
pub(super) fn align_edit(edited: &Motif, original: &Motif) -> Alignment {
    let strands = if edited.alphabet.is_protein() { Strands::Plus } else { Strands::Both };
    best_alignment(&rough_profile(edited), &rough_profile(original), strands)
}

/// Whether a nucleotide matrix is much the same as its reverse complement, column for column.
pub(super) fn is_palindromic(motif: &Motif) -> bool {
    const LEAST_SIMILARITY: f64 = 0.95;

    let profile = rough_profile(motif);
    let mirror = profile.reverse_complement();
    profile.cells().iter().zip(mirror.cells()).map(|(a, b)| a * b).sum::<f64>() >= LEAST_SIMILARITY
}

pub(super) fn profile(motif: &Motif) -> Result<Table> {
    Ok(profile_of(&motif.counts_for("comparison", None)?))
}

pub(super) fn strands_to_try(query: Alphabet, other: Alphabet) -> Strands {
    if query == Alphabet::Dna && other == Alphabet::Dna { Strands::Both } else { Strands::Plus }
}

fn best_alignment(query: &Table, other: &Table, strands: Strands) -> Alignment {
    let mut batch = Batch::<1>::default();
    if query.letters() == other.letters() {
        batch.put(0, other, strands);
    }
    batch.best_alignments(query, strands)[0]
}

/// The profiles of up to `LANES` motifs, cell by cell, so that one vector operation serves many motifs.
///
/// Each lane is summed in the order of its cells, so no result depends on the instruction set or on the other lanes.
#[derive(Default)]
struct Batch<const LANES: usize> {
    /// Zeros follow the cells of a motif that is narrower than the others.
    plus: Vec<Lanes<LANES>>,
    /// The reverse complements. That of a motif with one strand is all zeros, which match nothing.
    minus: Vec<Lanes<LANES>>,
}

/// One cell of each motif of a batch. No vector of them straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes<const LANES: usize>([f64; LANES]);

impl<const LANES: usize> Batch<LANES> {
    fn put(&mut self, lane: usize, profile: &Table, strands: Strands) {
        let cells = self.plus.len().max(profile.cells().len());
        self.plus.resize(cells, Lanes([0.0; LANES]));
        self.minus.resize(cells, Lanes([0.0; LANES]));

        for (lanes, &cell) in self.plus.iter_mut().zip(profile.cells()) {
            lanes.0[lane] = cell;
        }
        if strands == Strands::Both {
            // A, C, G, T backwards is T, G, C, A, so reversing the cells also complements each column.
            for (lanes, &cell) in self.minus.iter_mut().zip(profile.cells().iter().rev()) {
                lanes.0[lane] = cell;
            }
        }
    }

    #[inline(always)]
    fn best_alignments(&self, query: &Table, strands: Strands) -> [Alignment; LANES] {
        let letters = query.letters();
        let width = self.plus.len() / letters;
        let mut best = Best { similarities: [0.0; LANES], layouts: [0; LANES] };

        for &strand in strands.each() {
            let cells = match strand {
                Strand::Plus => &self.plus,
                Strand::Minus => &self.minus,
            };
            for shift in 0..query.width().max(width) {
                if shift < query.width() {
                    best.update(cosines(&query.cells()[shift * letters..], cells), shift as isize, strand);
                }
                if shift + 1 < width {
                    best.update(cosines(query.cells(), &cells[(shift + 1) * letters..]), -1 - shift as isize, strand);
                }
            }
        }
        std::array::from_fn(|lane| best.alignment(lane))
    }
}

/// The sum of the products of `query` with each lane of `cells`, as far as both reach.
#[inline(always)]
fn cosines<const LANES: usize>(query: &[f64], cells: &[Lanes<LANES>]) -> [f64; LANES] {
    let mut sums = [0.0; LANES];
    for (weight, lanes) in query.iter().zip(cells) {
        for (sum, cell) in sums.iter_mut().zip(&lanes.0) {
            *sum += weight * cell;
        }
    }
    sums
}

/// The best alignment so far of each lane.
struct Best<const LANES: usize> {
    similarities: [f64; LANES],
    /// Twice the offset, plus 1 on the minus strand. As one number, both are updated by one vector operation.
    layouts: [isize; LANES],
}

impl<const LANES: usize> Best<LANES> {
    #[inline(always)]
    fn update(&mut self, cosines: [f64; LANES], offset: isize, strand: Strand) {
        let layout = 2 * offset + isize::from(strand == Strand::Minus);
        for (lane, cosine) in cosines.into_iter().enumerate() {
            let is_better = cosine > self.similarities[lane] + 1e-9;
            self.similarities[lane] = select_unpredictable(is_better, cosine, self.similarities[lane]);
            self.layouts[lane] = select_unpredictable(is_better, layout, self.layouts[lane]);
        }
    }

    #[inline(always)]
    fn alignment(&self, lane: usize) -> Alignment {
        let layout = self.layouts[lane];
        let strand = if layout & 1 == 1 { Strand::Minus } else { Strand::Plus };
        Alignment { similarity: self.similarities[lane].min(1.0), offset: layout >> 1, strand }
    }
}
