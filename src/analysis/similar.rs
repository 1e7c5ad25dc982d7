//! How alike two matrices are.
//!
//! A matrix is taken as its departures from even letter frequencies, and two are compared by the cosine of those
//! at the best offset and strand. A column that overhangs the other matrix adds nothing to the match, but still counts
//! towards its own matrix's length. So neither a short matrix nor a flat one matches everything.

use std::sync::Arc;

use crate::Result;
use crate::alphabet::{Alphabet, Strand, Strands};
use crate::motif::profile::{profile_of, rough_profile};
use crate::motif::{Motif, Table};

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
    Ok(best_alignment(&profile(query)?, &profile(other)?, strands_to_try(query, other)))
}

/// The comparable motifs of `library`, most alike first. Weights and other alphabets are left out.
pub fn most_alike(query: &Motif, library: &[Arc<Motif>]) -> Result<Vec<SimilarMotif>> {
    let query_profile = profile(query)?;
    let mut matches = Vec::new();
    for other in library {
        if other.alphabet.size() == query.alphabet.size()
            && let Ok(other_profile) = profile(other)
        {
            let alignment = best_alignment(&query_profile, &other_profile, strands_to_try(query, other));
            matches.push(SimilarMotif { motif: other.clone(), alignment });
        }
    }
    matches.sort_by(|a, b| b.alignment.similarity.total_cmp(&a.alignment.similarity));
    Ok(matches)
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

pub(super) fn strands_to_try(query: &Motif, other: &Motif) -> Strands {
    if query.alphabet == Alphabet::Dna && other.alphabet == Alphabet::Dna { Strands::Both } else { Strands::Plus }
}

fn best_alignment(query: &Table, other: &Table, strands: Strands) -> Alignment {
    let mut best = Alignment { similarity: 0.0, offset: 0, strand: Strand::Plus };
    if query.letters() != other.letters() {
        return best;
    }

    let widest = query.width().max(other.width()) as isize;
    for &strand in strands.each() {
        let turned = match strand {
            Strand::Plus => other,
            Strand::Minus => &other.reverse_complement(),
        };
        for offset in (0..widest).flat_map(|shift| [shift, -shift - 1]) {
            let pairs = cells_from(query, offset).iter().zip(cells_from(turned, -offset));
            let similarity = pairs.map(|(a, b)| a * b).sum::<f64>().min(1.0);
            if similarity > best.similarity + 1e-9 {
                best = Alignment { similarity, offset, strand };
            }
        }
    }
    best
}

/// The cells from `column` on, or all of them if it is negative.
fn cells_from(table: &Table, column: isize) -> &[f64] {
    let first = (column.max(0) as usize).min(table.width());
    &table.cells()[first * table.letters()..]
}
