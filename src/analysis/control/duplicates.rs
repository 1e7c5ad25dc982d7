//! Finds the records that only repeat an earlier one, as when a peak is listed once for each gene near it.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::alphabet::reverse_complement;
use crate::sequence::{Sequences, UNKNOWN};

/// Records with fewer known letters can be equal because they are sites of one factor, and so each of them counts.
const SHORTEST_DUPLICATE: usize = 20;

/// The spans of the records, less those that equal an earlier one on either strand.
pub(super) fn distinct_records(sequences: &Sequences) -> Vec<Range<usize>> {
    let mut spans_by_hash: FxHashMap<u64, Vec<Range<usize>>> = FxHashMap::default();
    let mut distinct = Vec::new();
    for record in 0..sequences.record_count() {
        let span = sequences.record_span(record);
        let known: usize = sequences.stretches_in(span.clone()).iter().map(Range::len).sum();
        if known >= SHORTEST_DUPLICATE {
            let letters = canonical_letters(sequences, &span);
            let earlier = spans_by_hash.entry(FxBuildHasher.hash_one(&letters)).or_default();
            if earlier.iter().any(|other| canonical_letters(sequences, other) == letters) {
                continue;
            }
            earlier.push(span.clone());
        }
        distinct.push(span);
    }
    distinct
}

/// The codes of a record, on the strand that sorts first.
fn canonical_letters(sequences: &Sequences, span: &Range<usize>) -> Vec<u8> {
    let mut forward = vec![UNKNOWN; span.len()];
    let mut reverse = forward.clone();
    for stretch in sequences.stretches_in(span.clone()) {
        let letters = &mut forward[stretch.start - span.start..][..stretch.len()];
        sequences.store().read(stretch.start, letters);
        if !sequences.is_protein() {
            let opposite = &mut reverse[span.end - stretch.end..][..stretch.len()];
            opposite.copy_from_slice(letters);
            reverse_complement(opposite);
        }
    }
    if sequences.is_protein() { forward } else { forward.min(reverse) }
}
