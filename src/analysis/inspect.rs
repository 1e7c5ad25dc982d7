//! Why a window scores what it does, and what one changed letter would do.

use std::ops::Range;
use std::sync::Arc;

use crate::alphabet::{Strand, complement};
use crate::motif::{Model, ScoreDistribution};
use crate::scan::Search;
use crate::sequence::{Place, WordBuffer};
use crate::{Progress, Result};

/// The letters that are shown on each side of the window.
const FLANK: usize = 12;

/// One window, position by position. Everything reads in the motif's direction.
#[derive(Debug, Clone)]
pub struct Inspection {
    /// The model that scored the window. With a background for each record, it is that record's.
    pub model: Arc<Model>,
    /// The codes of the window's letters.
    pub word: Vec<u8>,
    /// The letters before the window in lower case, with `.` for an unknown one.
    pub flank_before: String,
    /// The letters after the window, written in the same way.
    pub flank_after: String,
    /// Each position's part of `adj_score`.
    pub contributions: Vec<f64>,
    /// By position and letter, what the window would score with that letter there.
    pub substitutions: Vec<Vec<Substitution>>,
}

/// What a window would score with one letter changed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Substitution {
    /// The `adj_score` of the changed window.
    pub adj_score: f64,
    /// The p-value of that score.
    pub p_value: f64,
    /// Whether it reaches the cutoff. One that depends on the input stays where the unchanged input puts it.
    pub is_hit: bool,
}

impl Inspection {
    /// Inspects the window at `place`, which must be one that `search` scores.
    pub fn new(search: &Search, place: Place, progress: &Progress) -> Result<Self> {
        let sequences = &search.sequences;
        let record = sequences.record_at(place.start());
        let model = search.model_for(record, progress)?;
        let letters = sequences.read(place, model.width(), model.context(), &mut WordBuffer::default()).to_vec();

        let span = sequences.record_span(record);
        let end = place.start() + model.width();
        let left = place.start().saturating_sub(FLANK).max(span.start)..place.start();
        let right = end..span.end.min(end + FLANK);
        let [before, after] = match place.strand() {
            Strand::Plus => [left, right],
            Strand::Minus => [right, left],
        };

        Ok(Self {
            word: model.window(&letters).to_vec(),
            flank_before: spell_flank(search, before, place.strand()),
            flank_after: spell_flank(search, after, place.strand()),
            contributions: model.contributions(&letters).collect(),
            substitutions: substitutions(search, &model, &letters, progress)?,
            model,
        })
    }
}

fn spell_flank(search: &Search, span: Range<usize>, strand: Strand) -> String {
    let mut codes = search.sequences.codes(span);
    if strand == Strand::Minus {
        codes = codes.into_iter().rev().map(|code| code.map(complement)).collect();
    }
    let letter = |code: u8| search.model.alphabet().letter(code.into()).to_ascii_lowercase();
    codes.into_iter().map(|code| code.map_or('.', letter)).collect()
}

/// `letters` is the window after its context.
fn substitutions(
    search: &Search,
    model: &Arc<Model>,
    letters: &[u8],
    progress: &Progress,
) -> Result<Vec<Vec<Substitution>>> {
    let is_hit = search.hit_test(model.clone(), progress)?;
    let mut substitutions = Vec::new();
    for position in letters.len() - model.width()..letters.len() {
        let mut changed = letters.to_vec();
        let mut by_letter = Vec::new();
        for code in 0..model.alphabet().size() as u8 {
            changed[position] = code;
            let adj_score = model.adj_score(&changed);
            by_letter.push(Substitution { adj_score, p_value: 1.0, is_hit: is_hit(&changed)? });
        }
        substitutions.push(by_letter);
    }

    // The p-values are worked out only down to the lowest score that needs one.
    let scores = substitutions.iter().flatten().map(|substitution| substitution.adj_score);
    let lowest = scores.filter(|score| score.is_finite()).fold(model.range.high, f64::min);
    let distribution = ScoreDistribution::new(model, lowest, progress)?;
    for substitution in substitutions.iter_mut().flatten() {
        substitution.p_value = distribution.p_value(substitution.adj_score);
    }
    Ok(substitutions)
}
