//! One pass over the input on all cores, delivering hits in order with bounded memory.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::kernel::{BLOCK, Kernel};
use super::sieve::Sieve;
use super::{Cutoff, Hit, Search, Threshold};
use crate::sequence::{Sequences, clipped, pieces};
use crate::{Progress, Result};

/// Letters that a thread takes at a time. If every window is a hit, their hits take 1.5 MB.
const CHUNK: usize = 4 * BLOCK;
/// Threads stop to deliver once this many hits wait, or this many letters are done.
const ROUND_HITS: usize = 1 << 15;
const ROUND_LETTERS: usize = 1 << 28;
/// Sieves kept for records of equal composition. Peaks of one length have few compositions.
const KEPT_SIEVES: usize = 128;

pub(super) struct Pass {
    pub search: Search,
    pub cutoff: Cutoff,
    pooled: Arc<Sieve>,
    by_composition: Mutex<FxHashMap<Vec<u64>, Arc<Sieve>>>,
}

impl Pass {
    pub fn new(search: &Search, cutoff: Cutoff, progress: &Progress) -> Result<Self> {
        let pooled = Arc::new(Sieve::new(search, search.model.clone(), cutoff, search.sequences.letters(), progress)?);
        Ok(Self { search: search.clone(), cutoff, pooled, by_composition: Mutex::default() })
    }

    pub fn in_sequences(&self, sequences: Arc<Sequences>) -> Result<Self> {
        Ok(Self {
            search: self.search.in_sequences(sequences)?,
            cutoff: self.cutoff,
            pooled: self.pooled.clone(),
            by_composition: Mutex::default(),
        })
    }

    pub fn threshold(&self, progress: &Progress) -> Result<Threshold> {
        self.pooled.threshold(progress)
    }

    /// Gives `sink` every hit, in order of place, a batch at a time.
    pub fn stream(&self, progress: &Progress, mut sink: impl FnMut(&[Hit]) -> Result<()>) -> Result<()> {
        let sequences = &self.search.sequences;
        let work = |chunk: Range<usize>, kernel: &mut Kernel, hits: &mut Vec<Hit>| {
            self.for_each_sieve(chunk, progress, |sieve, span| sieve.hits(sequences, span, kernel, hits, progress))
        };
        self.in_order(progress, work, |hits| if hits.is_empty() { Ok(()) } else { sink(hits) })
    }

    /// The number of windows that pass the filter: at least the number of hits.
    pub fn count_candidates(&self, progress: &Progress) -> Result<usize> {
        let work = |chunk: Range<usize>, kernel: &mut Kernel, counts: &mut Vec<usize>| {
            self.for_each_sieve(chunk, progress, |sieve, span| {
                let mut count = 0;
                sieve.candidates(&self.search.sequences, span, kernel, |_, _| count += 1);
                counts.push(count);
                Ok(())
            })
        };
        let mut total = 0;
        self.in_order(progress, work, |counts| {
            total += counts.iter().sum::<usize>();
            Ok(())
        })?;
        Ok(total)
    }

    /// Calls `visit` with each part of `chunk` and the sieve that applies there.
    fn for_each_sieve(
        &self,
        chunk: Range<usize>,
        progress: &Progress,
        mut visit: impl FnMut(&Sieve, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let Search { sequences, strands, per_record, .. } = &self.search;
        if !per_record {
            return visit(&self.pooled, chunk);
        }
        let kept = || self.by_composition.lock().unwrap_or_else(PoisonError::into_inner);
        for record in sequences.record_at(chunk.start)..=sequences.record_at(chunk.end - 1) {
            let span = sequences.record_span(record);
            if span.len() < self.search.width() {
                continue;
            }
            let composition = sequences.word_counts(span.clone(), 1, *strands, progress)?;
            let known = kept().get(&composition).cloned();
            let sieve = match known {
                Some(sieve) => sieve,
                None => {
                    let model = self.search.model_for(record, progress)?;
                    let sieve = Arc::new(Sieve::new(&self.search, model, self.cutoff, span.len(), progress)?);
                    let mut kept = kept();
                    if kept.len() >= KEPT_SIEVES {
                        kept.clear();
                    }
                    kept.insert(composition, sieve.clone());
                    sieve
                }
            };
            visit(&sieve, clipped(&span, &chunk))?;
        }
        Ok(())
    }

    /// Threads claim chunks in order until enough output waits; it is then delivered, and they go on.
    fn in_order<T: Send + Copy>(
        &self,
        progress: &Progress,
        work: impl Fn(Range<usize>, &mut Kernel, &mut Vec<T>) -> Result<()> + Sync,
        mut deliver: impl FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        let letters = self.search.sequences.letters();
        let threads = rayon::current_num_threads().min(letters.div_ceil(CHUNK)).max(1);
        let mut workers: Vec<_> = (0..threads).map(|_| (Kernel::new(self.search.level), Vec::new())).collect();
        let (claimed, waiting) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let mut ordered = Vec::new();
        progress.start(letters);
        while claimed.load(Relaxed) < letters {
            let round_end = letters.min(claimed.load(Relaxed) + ROUND_LETTERS);
            waiting.store(0, Relaxed);
            let run = |(worker, (kernel, output)): (usize, &mut (Kernel, Vec<T>))| {
                output.clear();
                let (mut parts, mut size) = (Vec::new(), CHUNK);
                while waiting.load(Relaxed) < ROUND_HITS && claimed.load(Relaxed) < round_end {
                    let (start, before) = (claimed.fetch_add(size, Relaxed), output.len());
                    let span = start.min(letters)..letters.min(start + size);
                    for chunk in pieces(span.clone(), CHUNK) {
                        progress.check()?;
                        work(chunk, kernel, output)?;
                    }
                    progress.advance(span.len())?;
                    waiting.fetch_add(output.len() - before, Relaxed);
                    parts.push((start, worker, before..output.len()));
                    // Where hits are rare a chunk takes microseconds, and threads would contend for the counters.
                    size = if output.len() - before < 1000 && letters > 64 * CHUNK { 8 * CHUNK } else { CHUNK };
                }
                Ok(parts)
            };
            let mut parts = workers.par_iter_mut().enumerate().map(run).collect::<Result<Vec<_>>>()?.concat();
            parts.sort_unstable_by_key(|part| part.0);
            ordered.clear();
            parts.into_iter().for_each(|(_, worker, range)| ordered.extend_from_slice(&workers[worker].1[range]));
            deliver(&ordered)?;
        }
        Ok(())
    }
}
