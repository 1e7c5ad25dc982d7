//! Collects letters into [`Sequences`], a batch at a time.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::{CountCache, Records, Sequences, Store, pieces, without};
use crate::Result;
use crate::alphabet::{Alphabet, Strand, reverse_complement};
use crate::memory::fallibly;
use crate::text::counted;

/// The flag, above a letter's code, for lower case. It is the bit that ASCII uses.
pub(crate) const LOWER_CASE: u8 = 0x20;
/// The flag, above a letter's code, for an ambiguity code or a gap.
pub(crate) const UNKNOWN: u8 = 0x80;
/// Letters wait a byte each, in a buffer that fits the first-level cache, until this many can be packed.
const BATCH: usize = 16 * 1024;
/// The most letters that are asked of a genome at a time.
const LONGEST_READ: usize = 1 << 20;
/// The letters in the widest vector.
const VECTOR: usize = 64;

/// Builds [`Sequences`] from letter codes.
#[derive(Debug)]
pub struct Builder {
    store: Store,
    records: Records,
    unknown: Vec<Range<usize>>,
    lower_case: Vec<Range<usize>>,
    /// Flagged codes that are not packed yet. Only the first `waiting` of them count.
    batch: Vec<u8>,
    waiting: usize,
}

impl Builder {
    /// A builder without records. RNA is stored as DNA.
    pub fn new(alphabet: Alphabet) -> Self {
        Self {
            store: Store::new(alphabet),
            records: Records::new(),
            unknown: Vec::new(),
            lower_case: Vec::new(),
            batch: vec![0; BATCH + 2 * VECTOR],
            waiting: 0,
        }
    }

    /// DNA or protein.
    pub fn alphabet(&self) -> Alphabet {
        self.store.alphabet()
    }

    /// The number of letters added so far.
    pub fn letters(&self) -> usize {
        self.store.len() + self.waiting
    }

    /// The number of records started so far.
    pub(crate) fn record_count(&self) -> usize {
        self.records.count()
    }

    /// A hint that about this many more letters will come.
    pub(crate) fn reserve(&mut self, letters: usize) {
        self.store.reserve(letters);
    }

    /// Ends the current record, if there is one, and starts the next.
    pub fn start_record(&mut self, name: &str) -> Result<()> {
        self.records.push(name, self.letters())
    }

    /// Keeps the rest of the current record's header, which may say where in a genome the record lies.
    pub(crate) fn describe_record(&mut self, description: &str) -> Result<()> {
        self.records.describe(description)
    }

    /// Adds letters to the current record; `None` is an unknown one.
    pub fn extend(&mut self, codes: impl IntoIterator<Item = Option<u8>>) -> Result<()> {
        for code in codes {
            self.push_flagged(code.unwrap_or(UNKNOWN))?;
        }
        Ok(())
    }

    /// Adds a part of `source` to the current record, with its case and its unknown letters.
    pub fn copy(&mut self, source: &Sequences, mut span: Range<usize>) -> Result<()> {
        while !span.is_empty() {
            let length = span.len().min(self.spare().len());
            source.read_flagged(span.start, &mut self.spare()[..length]);
            self.commit(length)?;
            span.start += length;
        }
        Ok(())
    }

    /// Adds the letters of `span` as they read on `strand`. `read` fills a slice with the flagged codes of the
    /// forward strand from a given position on.
    pub(crate) fn append(
        &mut self,
        span: Range<usize>,
        strand: Strand,
        mut read: impl FnMut(usize, &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let mut buffer = vec![0; span.len().min(LONGEST_READ)];
        let mut pieces = pieces(span, LONGEST_READ);
        while let Some(piece) = if strand == Strand::Plus { pieces.next() } else { pieces.next_back() } {
            let codes = &mut buffer[..piece.len()];
            read(piece.start, codes)?;
            if strand == Strand::Minus {
                reverse_complement(codes);
            }
            self.extend_flagged(codes)?;
        }
        Ok(())
    }

    /// Adds codes with their flags.
    pub(crate) fn extend_flagged(&mut self, mut codes: &[u8]) -> Result<()> {
        while !codes.is_empty() {
            let (now, later) = codes.split_at(codes.len().min(self.spare().len()));
            self.spare()[..now.len()].copy_from_slice(now);
            self.commit(now.len())?;
            codes = later;
        }
        Ok(())
    }

    /// Adds one code with its flags.
    #[inline(always)]
    pub(crate) fn push_flagged(&mut self, code: u8) -> Result<()> {
        self.spare()[0] = code;
        self.commit(1)
    }

    /// Space for at least one vector of flagged codes, which count once they are committed.
    #[inline(always)]
    pub(crate) fn spare(&mut self) -> &mut [u8] {
        &mut self.batch[self.waiting..]
    }

    /// Adds the first `letters` codes that were written to [`Builder::spare`].
    #[inline(always)]
    pub(crate) fn commit(&mut self, letters: usize) -> Result<()> {
        self.waiting += letters;
        if self.waiting >= BATCH { self.pack(BATCH) } else { Ok(()) }
    }

    /// Moves the first `letters` of the batch into the store.
    fn pack(&mut self, letters: usize) -> Result<()> {
        dispatch!(Level::new(), simd => self.pack_with(simd, letters))?;
        self.batch.copy_within(letters..self.waiting, 0);
        self.waiting -= letters;
        Ok(())
    }

    #[inline(always)]
    fn pack_with<S: Simd>(&mut self, simd: S, letters: usize) -> Result<()> {
        for (runs, flag) in [(&mut self.unknown, UNKNOWN), (&mut self.lower_case, LOWER_CASE)] {
            for offset in (0..letters).step_by(VECTOR) {
                let codes = u8x64::from_slice(simd, &self.batch[offset..][..VECTOR]);
                let flagged = (codes & flag).simd_eq(flag).to_bitmask();
                if flagged != 0 {
                    let inside = u64::MAX >> (VECTOR - VECTOR.min(letters - offset));
                    extend_runs(runs, self.store.len() + offset, flagged & inside)?;
                }
            }
        }
        self.store.append(&self.batch[..letters])
    }

    /// Ends the last record. A repeated name gets a number, with a note.
    pub fn finish(mut self) -> Result<Sequences> {
        self.pack(self.waiting)?;
        self.store.finish();
        let new_names = self.records.finish(self.store.len())?;

        let mut notes = Vec::new();
        if let Some(example) = new_names.first() {
            let repeats = counted(new_names.len(), "repeated sequence name");
            notes.push(format!("{repeats} told apart by a number, as in {example}"));
        }

        let stretches = without(self.records.spans(), &self.unknown);
        Ok(Sequences {
            store: Arc::new(self.store),
            records: Arc::new(self.records),
            origins: None,
            stretches: Arc::new(stretches),
            lower_case: Arc::new(self.lower_case),
            counts: CountCache::default(),
            stripes: Default::default(),
            notes,
            warnings: Vec::new(),
        })
    }
}

/// Adds the positions whose bits are set in `flagged`, where bit 0 is position `base`.
#[inline(always)]
fn extend_runs(runs: &mut Vec<Range<usize>>, base: usize, mut flagged: u64) -> Result<()> {
    while flagged != 0 {
        let first_bit = flagged.trailing_zeros();
        let end_bit = first_bit + (flagged >> first_bit).trailing_ones();
        let run = base + first_bit as usize..base + end_bit as usize;
        match runs.last_mut() {
            Some(last) if last.end == run.start => last.end = run.end,
            _ => {
                fallibly(|| runs.try_reserve(1))?;
                runs.push(run);
            }
        }
        flagged &= u64::MAX.checked_shl(end_bit).unwrap_or(0);
    }
    Ok(())
}
