//! Letters of one record with the user's edits applied, and the way back from each to the input.

use std::ops::Range;

use crate::Result;
use crate::alphabet::{Alphabet, Strand, reverse_complement};
use crate::error::bail;
use crate::sequence::{Place, Sequences};
use crate::session::{Edit, Edits};
use crate::text::grouped;

/// What a key does at one letter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keystroke {
    /// Puts this letter in its place.
    Overwrite(u8),
    /// Puts this letter before it.
    Insert(u8),
    /// Takes it out.
    Delete,
}

/// A span of one record as it reads after the edits, in the record's direction.
#[derive(Debug, Clone, Default)]
pub struct EditedLetters {
    /// The letters.
    pub text: Vec<u8>,
    /// For each, the position among all records of the letter that it stands for. Inserted ones share it.
    pub origins: Vec<usize>,
    /// For each, whether it was typed.
    pub is_edited: Vec<bool>,
    record: usize,
}

/// `letters` as they read on the other strand if `is_reversed`. They must be definite nucleotides.
fn turned(letters: &[u8], is_reversed: bool) -> String {
    let mut codes: Vec<u8> = letters.iter().filter_map(|&letter| Alphabet::Dna.code(letter)).collect();
    if is_reversed {
        reverse_complement(&mut codes);
    }
    Alphabet::Dna.spell(&codes)
}

impl EditedLetters {
    /// `span` must lie in `record`.
    pub fn new(sequences: &Sequences, record: usize, span: Range<usize>, edits: &Edits) -> Result<Self> {
        let is_reversed = sequences.is_reversed(record);
        let mut letters = Self { record, ..Self::default() };
        for (origin, letter) in span.clone().zip(sequences.text(span)) {
            let place = sequences.locus(record, Place::new(origin, Strand::Plus), 1);
            // A letter that has been masked since it was edited stays masked.
            let Some(edit) = edits.at(place.sequence, place.start).filter(|_| Alphabet::Dna.code(letter).is_some())
            else {
                letters.push(letter, origin, false);
                continue;
            };
            let in_input = turned(&[letter], is_reversed);
            if !in_input.starts_with(edit.reference) {
                let place = format!("{}:{}", edit.sequence, grouped(edit.position));
                bail!("{place} was {} when it was edited, and is {in_input} now; clear the edits", edit.reference);
            }
            for letter in turned(edit.letters.as_bytes(), is_reversed).bytes() {
                letters.push(letter, origin, true);
            }
        }
        Ok(letters)
    }

    fn push(&mut self, letter: u8, origin: usize, is_edited: bool) {
        self.text.push(letter);
        self.origins.push(origin);
        self.is_edited.push(is_edited);
    }

    /// The offsets of the letters that stand for those of `span`.
    pub fn offsets_of(&self, span: &Range<usize>) -> Range<usize> {
        let offset_of = |position: usize| self.origins.partition_point(|&origin| origin < position);
        offset_of(span.start)..offset_of(span.end)
    }

    /// The edit that `keystroke` makes at `offset`, in place of any that the same letter of `sequences` has.
    pub fn edit(&self, sequences: &Sequences, offset: usize, keystroke: Keystroke) -> Result<Edit> {
        if sequences.is_protein() {
            bail!("only DNA and RNA can be typed over");
        }
        let Some(&origin) = self.origins.get(offset) else { bail!("there is no letter here") };
        let is_reversed = sequences.is_reversed(self.record);
        let Some(reference) = turned(&sequences.text(origin..origin + 1), is_reversed).chars().next() else {
            bail!("an unknown or masked letter cannot be changed");
        };

        let sharing = self.offsets_of(&(origin..origin + 1));
        let mut letters = self.text[sharing.clone()].to_vec();
        match keystroke {
            Keystroke::Overwrite(letter) => letters[offset - sharing.start] = letter,
            Keystroke::Insert(letter) => letters.insert(offset - sharing.start, letter),
            Keystroke::Delete if self.text.len() == 1 => bail!("the last letter cannot be deleted"),
            Keystroke::Delete => drop(letters.remove(offset - sharing.start)),
        }
        let place = sequences.locus(self.record, Place::new(origin, Strand::Plus), 1);
        Ok(Edit {
            sequence: place.sequence.to_owned(),
            position: place.start,
            reference,
            letters: turned(&letters, is_reversed),
        })
    }
}
