//! Changes that the user has typed over the sequences. The input files are never changed.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::formats::variants::Variant;
use crate::text::excerpt;

/// Edits with up to this many letters between them are one variant, since most motifs span such a gap.
const WIDEST_GAP: usize = 20;

/// What stands in place of one letter of the genome, on the forward strand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    /// The chromosome or record.
    pub sequence: String,
    /// The letter's position, counted from 1.
    pub position: usize,
    /// The letter that the input has there.
    #[serde(rename = "ref")]
    pub reference: char,
    /// The letters that stand there now: none for a deletion, and several for an insertion.
    #[serde(rename = "alt")]
    pub letters: String,
}

/// Edits in the order of their places, at most one for each letter. Copies share them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Edits {
    sorted: Arc<Vec<Edit>>,
}

impl Edit {
    fn place(&self) -> (&str, usize) {
        (&self.sequence, self.position)
    }
}

impl Edits {
    /// Of two edits of one letter, the later one counts.
    pub fn new(list: Vec<Edit>) -> Result<Self> {
        let mut edits = Self::default();
        for edit in list {
            if edit.letters.bytes().any(|letter| !Alphabet::Dna.letters().contains(&letter)) {
                bail!("an edit has `{}`, where only A, C, G and T can stand", excerpt(&edit.letters));
            }
            if edit.position == 0 || !matches!(edit.reference, 'A' | 'C' | 'G' | 'T') {
                bail!("an edit needs a position from 1 on, and A, C, G or T as its `ref`");
            }
            edits.set(edit);
        }
        Ok(edits)
    }

    /// All of them, in order.
    pub fn all(&self) -> &[Edit] {
        &self.sorted
    }

    /// The edit of one letter.
    pub fn at(&self, sequence: &str, position: usize) -> Option<&Edit> {
        self.sorted
            .binary_search_by(|edit| edit.place().cmp(&(sequence, position)))
            .ok()
            .map(|index| &self.sorted[index])
    }

    /// Takes `edit` in place of any other of its letter. One that changes nothing is dropped.
    pub fn set(&mut self, edit: Edit) {
        let sorted = Arc::make_mut(&mut self.sorted);
        sorted.retain(|other| other.place() != edit.place());
        if !edit.letters.chars().eq([edit.reference]) {
            sorted.insert(sorted.partition_point(|other| other.place() < edit.place()), edit);
        }
    }

    /// A variant for each run of edits that lie close enough to change one site together. `letters_at` gives the input's
    /// letters between them, from the name of a sequence and positions that count from 0.
    pub fn variants(&self, letters_at: impl Fn(&str, Range<usize>) -> Option<String>) -> Vec<Variant> {
        let mut variants: Vec<Variant> = Vec::new();
        for edit in self.sorted.iter() {
            let end_of = |last: &Variant| last.position - 1 + last.reference.len();
            let between = |last: &Variant| {
                let span = end_of(last)..edit.position - 1;
                let is_close = last.sequence == edit.sequence && span.len() <= WIDEST_GAP;
                if is_close { letters_at(&edit.sequence, span) } else { None }
            };
            let unchanged = variants.last().and_then(between).unwrap_or_else(|| {
                let Edit { sequence, position, .. } = edit.clone();
                variants.push(Variant { sequence, position, alternatives: vec![String::new()], ..Variant::default() });
                String::new()
            });
            if let Some(variant) = variants.last_mut() {
                variant.reference += &format!("{unchanged}{}", edit.reference);
                variant.alternatives[0] += &format!("{unchanged}{}", edit.letters);
            }
        }

        for variant in &mut variants {
            shorten(variant);
            variant.id =
                format!("{}:{}:{}>{}", variant.sequence, variant.position, variant.reference, variant.alternatives[0]);
        }
        variants
    }
}

/// Drops the letters that both alleles end or start with, as long as each keeps one.
fn shorten(variant: &mut Variant) {
    let reference = &mut variant.reference;
    let alternative = &mut variant.alternatives[0];
    while reference.len().min(alternative.len()) > 1 {
        if reference.bytes().last() == alternative.bytes().last() {
            reference.pop();
            alternative.pop();
        } else if reference.bytes().next() == alternative.bytes().next() {
            reference.remove(0);
            alternative.remove(0);
            variant.position += 1;
        } else {
            break;
        }
    }
    if alternative.is_empty() {
        alternative.push('-');
    }
}
