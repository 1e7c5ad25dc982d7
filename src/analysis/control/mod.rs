//! What the input is compared with: the user's control, other promoters or windows of the genome, or its own shuffle.

mod duplicates;
mod matching;
mod promoters;
mod shuffle;

use std::sync::Arc;

use self::duplicates::distinct_records;
use self::matching::{Composition, cut_to_lengths, have_same_lengths, windows_like};
pub use self::shuffle::shuffled;
pub(crate) use self::shuffle::shuffled_keeping;
use super::repeats::Repeats;
use super::statistics::{Proportion, ln_fisher};
use crate::alphabet::Strands;
use crate::error::bail;
use crate::sequence::Sequences;
use crate::text::counted;
use crate::{Progress, Result};

/// Of more letters than this in chromosomes, a sample of this size is compared. Shorter records are never sampled.
pub const MOST_LETTERS: usize = 12_000_000;
/// A longer record is taken for a chromosome.
pub const LONGEST_RECORD: usize = 100_000;
/// Shorter sequences have few orders with the same words of three letters, so their shuffle keeps those of two.
const SHORTEST_FOR_TRIPLETS: usize = 80;
/// Even without its repeats, real DNA holds many words up to this much more often than its shuffle does.
pub const ODDS_OF_REAL_DNA: f64 = 1.5;

/// What kind of sequences a control is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ControlKind {
    /// The input's own letters in another order.
    Shuffle,
    /// Windows of the genome outside the regions.
    Genome,
    /// The promoters of the genes that were not chosen.
    Promoters,
    /// Sequences that the user chose.
    Given,
}

/// An input and its control, ready for any number of motifs.
#[derive(Debug)]
pub struct InputAndControl {
    /// The input, or a sample of its chromosomes. Against a shuffle, its repeats are masked.
    pub input: Arc<Sequences>,
    /// The same records at the same positions, with their repeats. Unless the control is a shuffle, it is `input`.
    pub unmasked_input: Arc<Sequences>,
    /// Whether a position means the same letter here and in the sequences that were given.
    pub has_given_positions: bool,
    /// Whether GA repeats were left in `input` because they are unusually many.
    pub keeps_ga_repeats: bool,
    /// What the input is compared with.
    pub control: Arc<Sequences>,
    /// What kind of control that is.
    pub kind: ControlKind,
    /// What the control is, what was done to either side, and the number, length and GC content of both.
    pub description: String,
    /// What was left out of the comparison, if it is of a sample.
    pub sample: Option<String>,
    /// Why statistics by sequence do not apply, if they do not.
    pub obstacle: Option<&'static str>,
}

/// The input or a given control as plain records.
struct Side {
    sequences: Arc<Sequences>,
    /// What was done so that no letter counts twice.
    changes: Vec<String>,
    sample: Option<String>,
}

impl Side {
    fn new(whole: &Arc<Sequences>, role: &str, strands: Strands, seed: u64) -> Result<Self> {
        let mut side = Self { sequences: whole.clone(), changes: Vec::new(), sample: None };
        if whole.has_overlaps(strands) {
            side.sequences = Arc::new(whole.merged(strands)?);
            side.changes.push(format!("overlapping regions of the {role} joined"));
        }

        let sequences = &side.sequences;
        let records: Vec<_> = (0..sequences.record_count()).map(|record| sequences.record_span(record)).collect();
        if sequences.letters() > MOST_LETTERS && records.iter().any(|record| record.len() > LONGEST_RECORD) {
            let sample = sequences.seeded_sample(LONGEST_RECORD, MOST_LETTERS, seed);
            side.sample = sample.note.map(|note| format!("of the {role}, {note}"));
            side.sequences = Arc::new(sequences.excerpts(&sample.spans)?);
        } else if sequences.has_genome_coordinates() {
            // Without coordinates it is scanned and thinned record by record, just as a shuffle is.
            side.sequences = Arc::new(sequences.excerpts(&records)?);
        }
        Ok(side)
    }

    /// Copies of one sequence are one observation, and would otherwise make its chance hits significant.
    fn drop_duplicates(&mut self, role: &str) -> Result<()> {
        if self.obstacle().is_some() {
            return Ok(());
        }
        let distinct = distinct_records(&self.sequences);
        let duplicates = self.sequences.record_count() - distinct.len();
        if duplicates > 0 {
            self.sequences = Arc::new(self.sequences.excerpts(&distinct)?);
            self.changes.push(format!("{} of the {role} left out", counted(duplicates, "duplicate sequence")));
        }
        Ok(())
    }

    fn obstacle(&self) -> Option<&'static str> {
        if self.sample.is_some() {
            Some("the records are chromosomes, too long to compare one by one")
        } else {
            too_few(&self.sequences)
        }
    }
}

fn too_few(sequences: &Sequences) -> Option<&'static str> {
    (sequences.record_count() < 2).then_some("one record is too few for statistics by sequence")
}

impl InputAndControl {
    /// Without a `control`, the input is shuffled with `seed`. Regions that overlap on `strands` are joined.
    pub fn new(
        input: &Arc<Sequences>,
        control: Option<&Arc<Sequences>>,
        strands: Strands,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self> {
        if control.is_some_and(|control| control.is_protein() != input.is_protein()) {
            bail!("one of the input and the control is protein, and the other is not");
        }
        let input = Side::new(input, "input", strands, seed)?;
        match control {
            Some(control) => Self::against_given(input, Side::new(control, "control", strands, seed)?, seed),
            None => Self::against_shuffle(input, seed, progress),
        }
    }

    /// Against windows of `pool`, which is genome outside the input. `None` if it has room for under half of them.
    pub fn against_genome(
        input: &Arc<Sequences>,
        pool: &Sequences,
        strands: Strands,
        seed: u64,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let mut input = Side::new(input, "input", strands, seed)?;
        input.drop_duplicates("input")?;
        let windows = windows_like(&input.sequences, pool, seed, progress)?;
        if 2 * windows.record_count() < input.sequences.record_count() {
            return Ok(None);
        }
        // Long regions are the likeliest to find no window, and the rest would then be too short.
        let is_whole = windows.record_count() == input.sequences.record_count();
        let windows = if is_whole { windows } else { cut_to_lengths(&windows, &input.sequences, seed)? };
        Ok(Some(Self::of_drawn(input, Arc::new(windows), ControlKind::Genome, seed)))
    }

    /// Against `others`, promoters that overlap neither the input nor each other. `None` if they suffice for under
    /// half of the input.
    pub fn against_promoters(
        input: &Arc<Sequences>,
        others: &Sequences,
        strands: Strands,
        seed: u64,
    ) -> Result<Option<Self>> {
        let mut input = Side::new(input, "input", strands, seed)?;
        input.drop_duplicates("input")?;
        let distinct = others.excerpts(&distinct_records(others))?;
        let control = promoters::with_lengths_of(&input.sequences, &distinct, seed)?;
        if 2 * control.record_count() < input.sequences.record_count() {
            return Ok(None);
        }
        Ok(Some(Self::of_drawn(input, Arc::new(control), ControlKind::Promoters, seed)))
    }

    /// Against the `control` that one of the two functions above gave for the same arguments.
    pub(crate) fn against_earlier(
        input: &Arc<Sequences>,
        control: Arc<Sequences>,
        kind: ControlKind,
        strands: Strands,
        seed: u64,
    ) -> Result<Self> {
        let mut input = Side::new(input, "input", strands, seed)?;
        input.drop_duplicates("input")?;
        Ok(Self::of_drawn(input, control, kind, seed))
    }

    fn of_drawn(input: Side, control: Arc<Sequences>, kind: ControlKind, seed: u64) -> Self {
        let what = match kind {
            ControlKind::Promoters => "promoters of the other genes, without overlaps and matched for length",
            _ => "other windows of the genome",
        };
        Self::of(input, control, kind, vec![format!("{what}, seed {seed}")])
    }

    fn against_shuffle(mut input: Side, seed: u64, progress: &Progress) -> Result<Self> {
        let is_short = input.sequences.letters() < SHORTEST_FOR_TRIPLETS * input.sequences.record_count();
        // Duplicates of longer DNA are masked with the other copies, which leaves the positions as they were given.
        if is_short || input.sequences.is_protein() {
            input.drop_duplicates("input")?;
        }
        let whole = input.sequences.clone();
        let word_length = if is_short { 2 } else { 3 };
        let mut steps = vec![match word_length {
            _ if whole.is_protein() => format!("a shuffle of letters, seed {seed}"),
            3 => format!("a trinucleotide shuffle, seed {seed}"),
            _ => format!("a dinucleotide shuffle, seed {seed}"),
        }];
        let mut keeps_ga_repeats = false;
        // With an obstacle there is no p-value to protect, and the hits are best left as `scan` counts them.
        if input.obstacle().is_none() && !whole.is_protein() {
            let mut repeats = Repeats::find(&whole, progress)?;
            keeps_ga_repeats = repeats.spare_abundant_ga();
            input.sequences = Arc::new(repeats.masked());
            let masked = whole.known_letters() - input.sequences.known_letters();
            let percent = 100.0 * masked as f64 / whole.known_letters().max(1) as f64;
            if masked > 0 {
                steps.push(format!("{percent:.1}% masked as repeats"));
            }
            if keeps_ga_repeats {
                steps.push("GA repeats kept, being unusually many".to_owned());
            }
        }
        let control = shuffled_keeping(word_length, &input.sequences, seed, progress)?;
        Ok(Self {
            unmasked_input: whole,
            keeps_ga_repeats,
            ..Self::of(input, Arc::new(control), ControlKind::Shuffle, steps)
        })
    }

    fn against_given(mut input: Side, mut control: Side, seed: u64) -> Result<Self> {
        input.drop_duplicates("input")?;
        control.drop_duplicates("control")?;
        let mut steps = vec!["the control file".to_owned()];
        steps.extend(control.changes.into_iter().chain(control.sample.clone()));
        let mut sequences = control.sequences;
        if sequences.known_letters() == 0 {
            bail!("the control has no known letters");
        }
        let can_be_matched = input.obstacle().is_none() && input.sequences.known_letters() > 0;
        if can_be_matched && !have_same_lengths(&input.sequences, &sequences) {
            sequences = Arc::new(cut_to_lengths(&sequences, &input.sequences, seed)?);
            steps.push("cut anew to the input's lengths".to_owned());
            if sequences.record_count() == 0 {
                bail!("the control has fewer letters in all than one sequence of the input");
            }
        }
        let compared = Self::of(input, sequences, ControlKind::Given, steps);
        Ok(Self { sample: compared.sample.clone().or(control.sample), ..compared })
    }

    /// `steps` say what the control is and what was done to it.
    fn of(input: Side, control: Arc<Sequences>, kind: ControlKind, mut steps: Vec<String>) -> Self {
        let obstacle = input.obstacle().or(too_few(&control));
        let has_given_positions = input.changes.is_empty() && input.sample.is_none();
        steps.extend(input.changes.into_iter().chain(input.sample.clone()));
        let of_input = summary(&input.sequences);
        let of_control = summary(&control);
        let sides = if of_input == of_control {
            format!("{of_input} on each side")
        } else {
            format!("{of_control}, for the input's {of_input}")
        };
        let description = format!("{}: {sides}", steps.join("; "));
        Self {
            unmasked_input: input.sequences.clone(),
            input: input.sequences,
            has_given_positions,
            keeps_ga_repeats: false,
            control,
            kind,
            description,
            sample: input.sample,
            obstacle,
        }
    }

    /// The odds ratio that the input must exceed for an enrichment to count.
    pub fn least_odds(&self) -> f64 {
        if self.kind == ControlKind::Shuffle { ODDS_OF_REAL_DNA } else { 1.0 }
    }

    /// ln of the p-value of Fisher's exact test, one-sided, for an odds ratio above [`Self::least_odds`].
    pub(crate) fn ln_p_value(&self, input: Proportion, control: Proportion) -> f64 {
        ln_fisher(input, control, self.least_odds()).min(0.0)
    }
}

/// As in `500 sequences of 200 letters, 41% GC`. The length is the mean.
fn summary(sequences: &Sequences) -> String {
    let records = sequences.record_count();
    let length = (sequences.letters() as f64 / records.max(1) as f64).round() as usize;
    let size = format!("{} of {}", counted(records, "sequence"), counted(length, "letter"));
    if sequences.is_protein() {
        return size;
    }
    let composition = Composition::of(sequences, sequences.stretches_in(0..sequences.letters()), &mut Vec::new());
    format!("{size}, {:.0}% GC", 100.0 * composition.gc_share())
}
