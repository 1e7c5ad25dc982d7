//! Shuffles that keep the counts of short words.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::sequence::{Builder, Sequences, UNKNOWN};
use crate::{Progress, Result};

/// Shuffles each run of known letters on its own. It keeps the run's dinucleotide counts, or for protein its letters.
pub fn shuffled(sequences: &Sequences, seed: u64, progress: &Progress) -> Result<Sequences> {
    shuffled_keeping(2, sequences, seed, progress)
}

/// As [`shuffled`], but nucleotides keep their count of each word of `word_length` letters, which is 2 or more.
pub(crate) fn shuffled_keeping(
    word_length: usize,
    sequences: &Sequences,
    seed: u64,
    progress: &Progress,
) -> Result<Sequences> {
    let mut builder = Builder::new(sequences.alphabet());
    let mut random = Random::seed_from_u64(seed);
    let mut walk = Walk::new(word_length - 1);
    let mut record_letters = Vec::new();
    for record in 0..sequences.record_count() {
        progress.check()?;
        builder.start_record(sequences.record_name(record))?;
        let span = sequences.record_span(record);
        record_letters.clear();
        record_letters.resize(span.len(), UNKNOWN);
        for stretch in sequences.stretches_in(span.clone()) {
            let letters = &mut record_letters[stretch.start - span.start..][..stretch.len()];
            sequences.store().read(stretch.start, letters);
            if sequences.is_protein() {
                letters.shuffle(&mut random);
            } else {
                walk.shuffle(letters, &mut random);
            }
        }
        builder.extend_flagged(&record_letters)?;
    }
    builder.finish()
}

/// Draws evenly among all orders of some letters that have the same words (Altschul and Erickson, 1985).
///
/// A state is the letters before the next one. Each order is a walk that takes every step from a state once. The walk
/// can be completed exactly when the last exits of all states lead on to the final state. So the last exits are drawn
/// first, and the other exits are shuffled freely.
struct Walk {
    state_length: usize,
    /// The letters that follow each state. They are taken from the back, so the last exit is the one at the front.
    exits: Vec<Vec<u8>>,
    /// For each state, whether the last exits drawn so far lead from it to the final state.
    leads_to_final: Vec<bool>,
}

impl Walk {
    fn new(state_length: usize) -> Self {
        let states = 1 << (2 * state_length);
        Self { state_length, exits: vec![Vec::new(); states], leads_to_final: vec![false; states] }
    }

    fn after(&self, state: usize, letter: u8) -> usize {
        (state << 2 | usize::from(letter)) & (self.exits.len() - 1)
    }

    fn shuffle(&mut self, letters: &mut [u8], random: &mut Random) {
        let Some((start, rest)) = letters.split_at_mut_checked(self.state_length) else { return };
        let first_state = start.iter().fold(0, |state, &letter| self.after(state, letter));
        let mut final_state = first_state;
        for &letter in rest.iter() {
            self.exits[final_state].push(letter);
            final_state = self.after(final_state, letter);
        }

        self.draw_last_exits(final_state, random);
        for (state, exits) in self.exits.iter_mut().enumerate() {
            let has_last_exit = state != final_state && !exits.is_empty();
            exits[usize::from(has_last_exit)..].shuffle(random);
        }

        let mut state = first_state;
        for letter in rest {
            *letter = self.exits[state].pop().unwrap_or(*letter);
            state = self.after(state, *letter);
        }
    }

    /// Moves one exit of each state to the front, such that these lead from every state to `final_state`.
    ///
    /// This is Wilson's algorithm. It redraws only the exits on a loop, so it stays quick when few exits lead on.
    fn draw_last_exits(&mut self, final_state: usize, random: &mut Random) {
        self.leads_to_final.fill(false);
        self.leads_to_final[final_state] = true;
        for first in 0..self.exits.len() {
            if self.exits[first].is_empty() {
                continue;
            }
            let mut state = first;
            while !self.leads_to_final[state] {
                let chosen = random.random_range(0..self.exits[state].len());
                self.exits[state].swap(0, chosen);
                state = self.after(state, self.exits[state][0]);
            }

            state = first;
            while !self.leads_to_final[state] {
                self.leads_to_final[state] = true;
                state = self.after(state, self.exits[state][0]);
            }
        }
    }
}
