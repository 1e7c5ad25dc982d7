//! A pass over the input on all cores, which delivers hits in order and in bounded memory.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::Level;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::best::LeastPenalties;
use super::kernel::{BLOCK, Kernel};
use super::matcher::Matcher;
use super::striped_kernel::StripedKernel;
use super::{Cutoff, Hit, Search, Threshold};
use crate::sequence::stripes::SECTION;
use crate::sequence::{Sequences, clipped, pieces};
use crate::{Progress, Result};

/// The letters that a thread scans at a time. If every window is a hit, their hits take 1.5 MB.
const CHUNK: usize = 4 * BLOCK;
/// The threads stop to deliver once this many hits are waiting.
const ROUND_HITS: usize = 1 << 15;
/// They also stop after this many letters, so that rare hits show before the scan ends.
const ROUND_LETTERS: usize = 1 << 28;
/// Stripes give hits in no order. Past this p-value, sorting them costs more than the stripes save.
const LOOSEST_FOR_STRIPES: f64 = 0.02;
/// The matchers that are kept for records of equal composition. Peaks of one length have few compositions.
const CACHED_MATCHERS: usize = 128;

/// A search whose cutoff is settled, ready to scan any number of times.
pub(super) struct Scanner {
    pub search: Search,
    /// See [`Search::settle`].
    pub cutoff: Cutoff,
    /// For the background of all records together.
    pooled: Arc<Matcher>,
    /// For the backgrounds of single records, by their letter counts.
    by_composition: Mutex<FxHashMap<Vec<u64>, Arc<Matcher>>>,
    /// Where a scan of stripes leaves each record's least penalty, if that is wanted.
    pub least_penalties: Option<LeastPenalties>,
    /// Whether hits are tallied for their q-values. Without the tally every q-value is 1.
    pub gives_q_values: bool,
}

impl Scanner {
    pub fn new(search: &Search, cutoff: Cutoff, progress: &Progress) -> Result<Self> {
        let pooled = Matcher::new(search.model.clone(), cutoff, search.sequences.letters(), progress)?;
        Ok(Self {
            search: search.clone(),
            cutoff,
            pooled: Arc::new(pooled),
            by_composition: Mutex::default(),
            least_penalties: None,
            gives_q_values: true,
        })
    }

    pub fn without_q_values(self) -> Self {
        Self { gives_q_values: false, ..self }
    }

    /// Has a scanner of stripes that is still unused gather [`Scanner::least_penalties`] too.
    pub fn gather_least_penalties(&mut self) {
        if let Some((matcher, stripes)) = Arc::get_mut(&mut self.pooled).zip(self.search.stripes()) {
            matcher.depth = self.search.depth_of_best_scores(stripes);
            self.least_penalties = Some(LeastPenalties::new(self.search.sequences.record_count()));
        }
    }

    /// The same model and cutoff for other sequences.
    pub fn in_sequences(&self, sequences: Arc<Sequences>) -> Result<Self> {
        Ok(Self {
            least_penalties: self.least_penalties.as_ref().map(|_| LeastPenalties::new(sequences.record_count())),
            gives_q_values: self.gives_q_values,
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
        let deliver = |hits: &[Hit]| if hits.is_empty() { Ok(()) } else { sink(hits) };
        let has_many_hits = self.cutoff.p_value().is_some_and(|p_value| p_value > LOOSEST_FOR_STRIPES);
        if let Some(stripes) = self.search.stripes().filter(|_| !has_many_hits || self.least_penalties.is_some()) {
            let find_hits = |section: Range<usize>, kernel: &mut StripedKernel, hits: &mut Vec<Hit>| {
                let groups = stripes.section_at(section.start);
                let least = self.pooled.find_hits_in_stripes(&self.search, groups, kernel, hits, progress)?;
                if let Some(by_record) = &self.least_penalties {
                    by_record.add(groups, &least);
                }
                Ok(())
            };
            return self.map_chunks_in_order(SECTION, StripedKernel::new, progress, find_hits, deliver);
        }
        let find_hits = |chunk: Range<usize>, kernel: &mut Kernel, hits: &mut Vec<Hit>| {
            self.for_each_matcher(chunk, progress, |matcher, span| {
                matcher.find_hits(&self.search, span, kernel, hits, progress)
            })
        };
        self.map_chunks_in_order(CHUNK, Kernel::new, progress, find_hits, deliver)
    }

    /// The number of windows that pass the filter, which is at least the number of hits.
    pub fn count_candidates(&self, progress: &Progress) -> Result<usize> {
        let count_in_chunk = |chunk: Range<usize>, kernel: &mut Kernel, counts: &mut Vec<usize>| {
            self.for_each_matcher(chunk, progress, |matcher, span| {
                let mut count = 0;
                matcher.for_each_candidate(&self.search, span, kernel, |_, _| {
                    count += 1;
                    true
                });
                counts.push(count);
                Ok(())
            })
        };

        let mut total = 0;
        self.map_chunks_in_order(CHUNK, Kernel::new, progress, count_in_chunk, |counts| {
            total += counts.iter().sum::<usize>();
            Ok(())
        })?;
        Ok(total)
    }

    /// Calls `visit` with each part of `chunk` and the matcher that applies there.
    fn for_each_matcher(
        &self,
        chunk: Range<usize>,
        progress: &Progress,
        mut visit: impl FnMut(&Matcher, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        if !self.search.per_record {
            return visit(&self.pooled, chunk);
        }
        let sequences = &self.search.sequences;
        for record in sequences.record_at(chunk.start)..=sequences.record_at(chunk.end - 1) {
            let span = sequences.record_span(record);
            if span.len() >= self.search.width() {
                let matcher = self.matcher_for(record, progress)?;
                visit(&matcher, clipped(&span, &chunk))?;
            }
        }
        Ok(())
    }

    /// The matcher for the letter frequencies of `record`.
    fn matcher_for(&self, record: usize, progress: &Progress) -> Result<Arc<Matcher>> {
        let lock_cache = || self.by_composition.lock().unwrap_or_else(PoisonError::into_inner);
        let span = self.search.sequences.record_span(record);
        let composition = self.search.sequences.word_counts(span.clone(), 1, self.search.strands, progress)?;
        if let Some(matcher) = lock_cache().get(&composition) {
            return Ok(matcher.clone());
        }

        let model = self.search.model_for(record, progress)?;
        let matcher = Arc::new(Matcher::new(model, self.cutoff, span.len(), progress)?);
        let mut cache = lock_cache();
        if cache.len() >= CACHED_MATCHERS {
            cache.clear();
        }
        cache.insert(composition, matcher.clone());
        Ok(matcher)
    }

    /// Has `work` append its output for each chunk, and gives `deliver` all output in the order of the input.
    ///
    /// The work goes in rounds. Threads claim chunks until enough output waits, and go on once it is delivered.
    fn map_chunks_in_order<K: Send, T: Send + Copy>(
        &self,
        chunk: usize,
        new_kernel: impl Fn(Level) -> K,
        progress: &Progress,
        work: impl Fn(Range<usize>, &mut K, &mut Vec<T>) -> Result<()> + Sync,
        mut deliver: impl FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        let letters = self.search.sequences.letters();
        let threads = rayon::current_num_threads().min(letters.div_ceil(chunk)).max(1);
        let mut workers: Vec<Worker<K, T>> =
            (0..threads).map(|id| Worker { id, kernel: new_kernel(self.search.level), output: Vec::new() }).collect();
        let mut ordered = Vec::new();
        let mut done = 0;

        progress.start(letters);
        while done < letters {
            let round = Round::new(done, letters, chunk);
            let by_worker = workers.par_iter_mut().map(|worker| worker.run(&round, &work, progress));
            let mut parts = by_worker.collect::<Result<Vec<_>>>()?.concat();
            done = round.unclaimed.into_inner();

            parts.sort_unstable_by_key(|part| part.start);
            ordered.clear();
            for part in parts {
                ordered.extend_from_slice(&workers[part.worker].output[part.output]);
            }
            deliver(&ordered)?;
        }
        Ok(())
    }
}

/// What the threads share between two deliveries.
struct Round {
    /// The letters of the whole input.
    letters: usize,
    /// The letters that are worked on at a time. Every claim starts at a multiple of it.
    chunk: usize,
    /// No claim starts at or after this position.
    end: usize,
    /// The first position that no thread has claimed.
    unclaimed: AtomicUsize,
    /// The number of output items that wait to be delivered.
    waiting: AtomicUsize,
}

impl Round {
    fn new(start: usize, letters: usize, chunk: usize) -> Self {
        let end = letters.min(start + ROUND_LETTERS);
        Self { letters, chunk, end, unclaimed: AtomicUsize::new(start), waiting: AtomicUsize::new(0) }
    }

    /// The next `size` letters, unless the round is over. At the end of the input there may be fewer or none.
    fn claim(&self, size: usize) -> Option<Range<usize>> {
        if self.waiting.load(Relaxed) >= ROUND_HITS || self.unclaimed.load(Relaxed) >= self.end {
            return None;
        }
        let start = self.unclaimed.fetch_add(size, Relaxed);
        Some(start.min(self.letters)..(start + size).min(self.letters))
    }
}

/// The memory that one thread reuses from round to round.
struct Worker<K, T> {
    id: usize,
    kernel: K,
    output: Vec<T>,
}

/// Where the output for one claim lies.
#[derive(Clone)]
struct OutputPart {
    /// The first position of the claim.
    start: usize,
    worker: usize,
    /// Indices into that worker's output.
    output: Range<usize>,
}

impl<K, T> Worker<K, T> {
    /// Works on one claim after another until the round is over.
    fn run(
        &mut self,
        round: &Round,
        work: &impl Fn(Range<usize>, &mut K, &mut Vec<T>) -> Result<()>,
        progress: &Progress,
    ) -> Result<Vec<OutputPart>> {
        self.output.clear();
        let mut parts = Vec::new();
        let mut claim_size = round.chunk;
        while let Some(span) = round.claim(claim_size) {
            let first_new = self.output.len();
            for chunk in pieces(span.clone(), round.chunk) {
                progress.check()?;
                work(chunk, &mut self.kernel, &mut self.output)?;
            }
            progress.advance(span.len())?;

            let added = self.output.len() - first_new;
            round.waiting.fetch_add(added, Relaxed);
            parts.push(OutputPart { start: span.start, worker: self.id, output: first_new..self.output.len() });

            // Where hits are rare a chunk takes microseconds, and the threads would contend for the counters.
            let hits_are_rare = added < 1000;
            claim_size = if hits_are_rare && round.letters > 64 * CHUNK { SECTION } else { round.chunk };
        }
        Ok(parts)
    }
}
