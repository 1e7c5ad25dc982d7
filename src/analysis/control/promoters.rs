//! Gives the promoters of other genes the lengths of the input's.
//!
//! Cutting them anew from end to end would leave some pieces with two transcription starts and others with none, and
//! any motif of core promoters would then look enriched. So each is kept whole, or loses only its far end.

use std::collections::BTreeMap;
use std::ops::Range;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::matching::known_lengths;
use crate::Result;
use crate::sequence::{Builder, Sequences};

/// A promoter stands in well for one that is shorter by up to this share.
const LENGTH_TOLERANCE: f64 = 0.2;
/// Rounds end when more than this share of the input finds no promoter that stands in well.
const MOST_POOR_MATCHES: f64 = 0.1;

/// The records that are still free, by their known letters.
struct Pool {
    by_length: BTreeMap<usize, Vec<usize>>,
    longest: usize,
}

/// The last known letters of a record.
struct Piece {
    record: usize,
    letters: usize,
}

/// One control sequence. Where promoters of the input were joined, it has several pieces too.
struct StandIn {
    pieces: Vec<Piece>,
    is_close: bool,
}

impl Pool {
    fn take(&mut self, wanted: usize) -> Option<StandIn> {
        let mut stand_in = StandIn { pieces: Vec::new(), is_close: true };
        let mut missing = wanted;
        while missing > 0 {
            let long_enough = self.by_length.range(missing..).next();
            let length = *long_enough.or(self.by_length.last_key_value())?.0;
            let records = self.by_length.get_mut(&length)?;
            let record = records.pop()?;
            if records.is_empty() {
                self.by_length.remove(&length);
            }
            if stand_in.pieces.is_empty() {
                let ideal = wanted.min(self.longest);
                stand_in.is_close = length.abs_diff(ideal) as f64 <= LENGTH_TOLERANCE * length as f64;
            }
            stand_in.pieces.push(Piece { record, letters: length.min(missing) });
            missing -= length.min(missing);
        }
        Some(stand_in)
    }
}

/// Records of `others` with the lengths of `input`, in as many whole rounds over the input as they suffice for.
/// If they do not suffice for one, it is as much of a round as there is.
pub(super) fn with_lengths_of(input: &Sequences, others: &Sequences, seed: u64) -> Result<Sequences> {
    let mut random = Random::seed_from_u64(seed);
    let mut wanted = known_lengths(input);
    wanted.retain(|&length| length > 0);
    wanted.shuffle(&mut random);

    let mut records: Vec<_> = known_lengths(others).into_iter().enumerate().filter(|&(_, length)| length > 0).collect();
    records.shuffle(&mut random);
    let mut pool = Pool { by_length: BTreeMap::new(), longest: 0 };
    for (record, length) in records {
        pool.by_length.entry(length).or_default().push(record);
        pool.longest = pool.longest.max(length);
    }

    let mut builder = Builder::new(others.alphabet());
    let mut count = 0;
    loop {
        let round: Vec<StandIn> = wanted.iter().map_while(|&length| pool.take(length)).collect();
        let poor = round.iter().filter(|stand_in| !stand_in.is_close).count();
        let is_good = round.len() == wanted.len() && poor as f64 <= (MOST_POOR_MATCHES * round.len() as f64).ceil();
        if round.is_empty() || count > 0 && !is_good {
            return builder.finish();
        }
        for stand_in in round {
            count += 1;
            builder.start_record(&count.to_string())?;
            for span in stand_in.pieces.iter().flat_map(|piece| spans_of(piece, others)) {
                builder.copy(others, span)?;
            }
        }
    }
}

fn spans_of(piece: &Piece, others: &Sequences) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut missing = piece.letters;
    for stretch in others.stretches_in(others.record_span(piece.record)).iter().rev() {
        let taken = stretch.len().min(missing);
        if taken > 0 {
            spans.push(stretch.end - taken..stretch.end);
        }
        missing -= taken;
    }
    spans.reverse();
    spans
}
