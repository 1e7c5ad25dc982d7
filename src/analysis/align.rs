//! Lines up footprints of unequal length without gaps, each on the strand that fits.
//!
//! Each column is either conserved or like the background, and an alignment is worth the evidence of its best run of
//! columns. From many starting words, each footprint in turn moves to where the others predict it best. Nothing is
//! random, so the same footprints always give the same alignment.

use std::ops::Range;

use libm::{exp, log, log1p};

use crate::alphabet::{Alphabet, Strand, Strands, complement};

/// The search runs on this many footprints at most. The others are then fitted to what it found.
const MOST_SEARCHED: usize = 40;
/// No further start is tried after this many letters have been scored, which takes about a tenth of a second.
const MOST_WORK: usize = 60_000_000;
const MOST_ROUNDS: usize = 8;
const STARTING_WIDTH: usize = 8;
/// What a footprint pays for each conserved column that it does not reach, in natural log units.
const COST_OF_MISSING: f64 = 0.7;
/// What it pays for turning to the other strand, so that a near-palindrome stays as it was written.
const COST_OF_TURNING: f64 = 2.0;

/// The codes of a footprint's letters, with `None` for an ambiguous one.
pub(crate) type Footprint = Vec<Option<u8>>;

/// Where a footprint lies in an alignment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Placement {
    /// On the minus strand, it is reverse-complemented first.
    pub strand: Strand,
    /// The column of its first letter, as it then reads.
    pub start: isize,
}

#[derive(Debug, Clone)]
pub(crate) struct Alignment {
    /// One for each footprint.
    pub placements: Vec<Placement>,
    /// The columns that make the motif: the conserved ones, and those beside them that the footprints share.
    pub columns: Range<isize>,
    /// Whether the footprints agree better than unrelated ones could be made to.
    pub is_convincing: bool,
}

/// Aligns at least one footprint. Most stay on the strand that they were given on.
pub(crate) fn align(footprints: &[Footprint], alphabet: Alphabet, strands: Strands) -> Alignment {
    let aligner = Aligner::new(footprints, alphabet, strands);
    let mut best = aligner.search(footprints.len().min(MOST_SEARCHED));
    if footprints.len() > MOST_SEARCHED {
        let columns = aligner.tally(&best.placements, best.core.clone());
        best = aligner.refine_from(&columns, footprints.len());
    }

    let mut alignment = Alignment {
        columns: aligner.shared_columns(&best),
        is_convincing: best.evidence > aligner.evidence_by_chance(best.core.len()),
        placements: best.placements,
    };
    if 2 * turned(&alignment.placements) > footprints.len() {
        alignment.columns = -alignment.columns.end..-alignment.columns.start;
        for (placement, footprint) in alignment.placements.iter_mut().zip(footprints) {
            placement.strand = placement.strand.flipped_if(true);
            placement.start = -(placement.start + footprint.len() as isize);
        }
    }
    alignment
}

fn turned(placements: &[Placement]) -> usize {
    placements.iter().filter(|placement| placement.strand == Strand::Minus).count()
}

/// The letters that stand in one column.
#[derive(Clone, Default)]
struct Column {
    counts: [f64; Alphabet::Protein.size()],
    total: f64,
    /// The log of the odds that it is conserved.
    log_odds: f64,
}

impl Column {
    /// The log of how much likelier its letters are than under the background, if it may as well be conserved as not.
    fn evidence(&self) -> f64 {
        self.log_odds.max(0.0) + log1p(exp(-self.log_odds.abs())) - std::f64::consts::LN_2
    }
}

/// An alignment of the first footprints.
struct Candidate {
    placements: Vec<Placement>,
    /// The run of columns with the most evidence.
    core: Range<isize>,
    evidence: f64,
    /// The letters that were scored to find it.
    work: usize,
}

impl Candidate {
    fn worth(&self) -> f64 {
        let turned = turned(&self.placements);
        self.evidence - COST_OF_TURNING * turned.min(self.placements.len() - turned) as f64
    }
}

struct Aligner<'a> {
    forward: &'a [Footprint],
    /// Empty unless both strands count.
    reverse: Vec<Footprint>,
    background: Vec<f64>,
    /// The pseudocounts of a conserved column, in all.
    pseudocounts: f64,
}

impl<'a> Aligner<'a> {
    fn new(forward: &'a [Footprint], alphabet: Alphabet, strands: Strands) -> Self {
        let turn = |footprint: &Footprint| footprint.iter().rev().map(|code| code.map(complement)).collect();
        let has_two_strands = strands == Strands::Both && !alphabet.is_protein();
        let reverse: Vec<Footprint> = if has_two_strands { forward.iter().map(turn).collect() } else { Vec::new() };

        // Short footprints are mostly motif, so their composition is trusted only half.
        let mut counts = vec![1.0; alphabet.size()];
        for &code in forward.iter().chain(&reverse).flatten().flatten() {
            counts[usize::from(code)] += 1.0;
        }
        let total: f64 = counts.iter().sum();
        let background = counts.iter().map(|count| (count / total + 1.0 / alphabet.size() as f64) / 2.0).collect();
        Self { forward, reverse, background, pseudocounts: if alphabet.is_protein() { 4.0 } else { 2.0 } }
    }

    fn strands(&self) -> &'static [Strand] {
        if self.reverse.is_empty() { Strands::Plus.each() } else { Strands::Both.each() }
    }

    fn letters(&self, index: usize, strand: Strand) -> &[Option<u8>] {
        if strand == Strand::Plus { &self.forward[index] } else { &self.reverse[index] }
    }

    fn span(&self, index: usize, placement: Placement) -> Range<isize> {
        placement.start..placement.start + self.forward[index].len() as isize
    }

    /// The best alignment of the first `count` footprints.
    fn search(&self, count: usize) -> Candidate {
        let mut best = self.refine_word(&self.forward[0], count);
        let mut work = best.work;
        for footprint in &self.forward[..count] {
            let words = footprint.windows(STARTING_WIDTH).step_by(2);
            for word in std::iter::once(&footprint[..]).chain(words) {
                if work > MOST_WORK {
                    return best;
                }
                let candidate = self.refine_word(word, count);
                work += candidate.work;
                if candidate.worth() > best.worth() + 1e-9 {
                    best = candidate;
                }
            }
        }
        best
    }

    fn refine_word(&self, word: &[Option<u8>], count: usize) -> Candidate {
        let mut columns = vec![Column::default(); word.len()];
        self.add(&mut columns, word, 0);
        self.refine_from(&columns, count)
    }

    /// Fits the first `count` footprints to `columns`, and then to each other until none moves.
    fn refine_from(&self, columns: &[Column], count: usize) -> Candidate {
        let scores = self.scores(columns);
        let mut placements: Vec<Placement> = (0..count).map(|index| self.best_placement(index, &scores)).collect();
        let letters: usize = self.forward[..count].iter().map(Vec::len).sum();
        let mut work = 0;
        let mut rounds = 0;
        loop {
            let (core, evidence) = self.core(&placements);
            work += (letters + count * core.len()) * core.len() * self.strands().len();
            rounds += 1;
            if rounds > MOST_ROUNDS || !self.move_each(&mut placements, core.clone()) {
                return Candidate { placements, core, evidence, work };
            }
        }
    }

    /// Moves each footprint to where the others predict it best. Returns whether any has moved.
    fn move_each(&self, placements: &mut [Placement], core: Range<isize>) -> bool {
        let mut columns = self.tally(placements, core.clone());
        let mut has_moved = false;
        for (index, placement) in placements.iter_mut().enumerate() {
            self.remove(&mut columns, self.letters(index, placement.strand), placement.start - core.start);
            let in_core = self.best_placement(index, &self.scores(&columns));
            self.add(&mut columns, self.letters(index, in_core.strand), in_core.start);

            let moved = Placement { start: in_core.start + core.start, ..in_core };
            has_moved |= moved != *placement;
            *placement = moved;
        }
        has_moved
    }

    /// How much likelier than the background `code` is as the next letter of a conserved `column`.
    fn ratio(&self, column: &Column, code: usize) -> f64 {
        (column.counts[code] / self.background[code] + self.pseudocounts) / (column.total + self.pseudocounts)
    }

    fn add(&self, columns: &mut [Column], letters: &[Option<u8>], start: isize) {
        for (column, code) in overlap(columns, letters, start) {
            column.log_odds += log(self.ratio(column, code));
            column.counts[code] += 1.0;
            column.total += 1.0;
        }
    }

    fn remove(&self, columns: &mut [Column], letters: &[Option<u8>], start: isize) {
        for (column, code) in overlap(columns, letters, start) {
            column.counts[code] -= 1.0;
            column.total -= 1.0;
            column.log_odds -= log(self.ratio(column, code));
        }
    }

    fn tally(&self, placements: &[Placement], span: Range<isize>) -> Vec<Column> {
        let mut columns = vec![Column::default(); span.len()];
        for (index, placement) in placements.iter().enumerate() {
            self.add(&mut columns, self.letters(index, placement.strand), placement.start - span.start);
        }
        columns
    }

    /// The score of each letter in each of `columns`, column after column.
    fn scores(&self, columns: &[Column]) -> Vec<f64> {
        let mut scores = Vec::with_capacity(columns.len() * self.background.len());
        for column in columns {
            let conserved = 1.0 / (1.0 + exp(-column.log_odds));
            let score = |code| log(conserved * self.ratio(column, code) + 1.0 - conserved);
            scores.extend((0..self.background.len()).map(score));
        }
        scores
    }

    /// Where a footprint scores best, counted from the first column of `scores`.
    fn best_placement(&self, index: usize, scores: &[f64]) -> Placement {
        let size = self.background.len();
        let width = (scores.len() / size) as isize;
        let length = self.forward[index].len() as isize;
        let least_overlap = (width.min(length) + 1) / 2;

        let mut best = Placement { strand: Strand::Plus, start: 0 };
        let mut best_score = f64::NEG_INFINITY;
        for &strand in self.strands() {
            let letters = self.letters(index, strand);
            for start in least_overlap - length..=width - least_overlap {
                let reached = start.max(0)..width.min(start + length);
                let mut score = -COST_OF_MISSING * (width as usize - reached.len()) as f64;
                if strand == Strand::Minus {
                    score -= COST_OF_TURNING;
                }
                for column in reached {
                    if let Some(code) = letters[(column - start) as usize] {
                        score += scores[column as usize * size + usize::from(code)];
                    }
                }
                if score > best_score {
                    best_score = score;
                    best = Placement { strand, start };
                }
            }
        }
        best
    }

    /// The run of columns with the most evidence, and that evidence.
    fn core(&self, placements: &[Placement]) -> (Range<isize>, f64) {
        let spans = placements.iter().enumerate().map(|(index, &placement)| self.span(index, placement));
        let extent = spans.reduce(|all, span| all.start.min(span.start)..all.end.max(span.end)).unwrap_or(0..1);

        let mut best = extent.clone();
        let mut most = f64::NEG_INFINITY;
        let mut run_start = extent.start;
        let mut run = 0.0;
        for (position, column) in extent.clone().zip(self.tally(placements, extent)) {
            if run <= 0.0 {
                run = 0.0;
                run_start = position;
            }
            run += column.evidence() - COST_OF_MISSING * (placements.len() as f64 - column.total);
            if run > most {
                most = run;
                best = run_start..position + 1;
            }
        }
        (best, most)
    }

    /// The core, widened to the columns that every footprint reaches, or to the span that most have exactly.
    fn shared_columns(&self, candidate: &Candidate) -> Range<isize> {
        let placed = candidate.placements.iter().enumerate();
        let mut spans: Vec<Range<isize>> = placed.map(|(index, &placement)| self.span(index, placement)).collect();
        spans.sort_by_key(|span| (span.start, span.end));
        let middle = &spans[spans.len() / 2];
        let shared = if 2 * spans.iter().filter(|&span| span == middle).count() > spans.len() {
            middle.clone()
        } else {
            spans.iter().fold(middle.clone(), |all, span| all.start.max(span.start)..all.end.min(span.end))
        };

        let core = &candidate.core;
        if shared.is_empty() { core.clone() } else { core.start.min(shared.start)..core.end.max(shared.end) }
    }

    /// The evidence that the freedom to slide and turn the footprints buys by itself, for a core of `width`.
    fn evidence_by_chance(&self, width: usize) -> f64 {
        let places = |footprint: &Footprint| (footprint.len().abs_diff(width) + 1) * self.strands().len();
        self.forward.iter().map(|footprint| log(places(footprint) as f64)).sum()
    }
}

/// Each of `columns` with the definite letter that falls in it, if the first of `letters` lies at `start`.
fn overlap<'a>(
    columns: &'a mut [Column],
    letters: &'a [Option<u8>],
    start: isize,
) -> impl Iterator<Item = (&'a mut Column, usize)> {
    let columns = columns.iter_mut().skip(start.max(0).unsigned_abs());
    let letters = letters.iter().skip(start.min(0).unsigned_abs());
    columns.zip(letters).filter_map(|(column, code)| Some((column, usize::from((*code)?))))
}
