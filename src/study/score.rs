//! `score`: the scores of words as they are written.

use std::io::Write;
use std::sync::Arc;

use super::command::Command;
use super::table::{Table, probability, score, text};
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Report, SequencesNeeded, Study};
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::motif::{Motif, ScoreDistribution, Scores};
use crate::session::Setting;
use crate::text::{counted, excerpt};
use crate::{Progress, Result};

/// Score short sequences that you type
#[derive(Debug, Clone, PartialEq, clap::Args)]
#[command(after_help = "\
Each word is scored by every motif of the same length. It is read as written, so
the other strand is not tried.

Example:
  motifdeck score sites.txt GAGGTAAAC TAGGTAAGT")]
pub struct ScoreWords {
    /// The sequences to score, each as long as the motif
    #[arg(value_name = "WORD", required = true)]
    pub words: Vec<String>,
}

impl Command for ScoreWords {}

impl Study for ScoreWords {
    const DECLARATION: Declaration = Declaration {
        name: "score",
        activity: "scoring",
        motifs: MotifsNeeded::ToScoreWith,
        sequences: SequencesNeeded::None,
        settings: &[Setting::SCORING],
        plots: None,
    };
    type Report = WordScores;

    /// With no sequences to go by, the words decide for a motif whose letters fit DNA and protein alike.
    fn resolve_motifs(&self, inputs: &mut Inputs) {
        if self.words.iter().flat_map(|word| word.bytes()).any(|letter| Alphabet::Dna.code(letter).is_none()) {
            for motif in &mut inputs.motifs {
                *motif = Arc::new(Motif::clone(motif).following(Alphabet::Protein));
            }
        }
    }

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, WordScores>) -> Result<WordScores> {
        self.check_lengths(&inputs.motifs)?;
        let mut words = Vec::new();
        for motif in &inputs.motifs {
            words.extend(self.scored_by(motif, inputs, monitor.progress)?);
        }
        Ok(WordScores { words })
    }
}

impl ScoreWords {
    fn check_lengths(&self, motifs: &[Arc<Motif>]) -> Result<()> {
        for word in &self.words {
            let length = word.chars().count();
            if motifs.iter().all(|motif| motif.width() != length) {
                let widths = match motifs {
                    [only] => format!("the motif is {} wide", only.width()),
                    _ => "no motif has that width".to_owned(),
                };
                bail!("{} has {}, but {widths}", excerpt(word), counted(length, "letter"));
            }
        }
        Ok(())
    }

    fn scored_by(&self, motif: &Arc<Motif>, inputs: &Inputs, progress: &Progress) -> Result<Vec<ScoredWord>> {
        let as_wide = self.words.iter().filter(|word| word.chars().count() == motif.width());
        let words = as_wide.map(|word| encode(word, motif.alphabet)).collect::<Result<Vec<_>>>()?;
        let model = inputs.search(motif, progress)?.model;

        let finite_scores = words.iter().map(|word| model.adj_score(word)).filter(|score| score.is_finite());
        let distribution = ScoreDistribution::new(&model, finite_scores.fold(model.range.high, f64::min), progress)?;
        let scored = |word: &Vec<u8>| {
            let scores = model.scores(word);
            ScoredWord {
                motif: motif.clone(),
                word: motif.alphabet.spell(word),
                probability: model.probabilities.as_ref().map(|probabilities| probabilities.of_word(word)),
                scores,
                p_value: distribution.p_value(scores.adj_score),
            }
        };
        Ok(words.iter().map(scored).collect())
    }
}

fn encode(word: &str, alphabet: Alphabet) -> Result<Vec<u8>> {
    let code_of = |letter: char| match u8::try_from(letter).ok().and_then(|byte| alphabet.code(byte)) {
        Some(code) => Ok(code),
        None => bail!("{} holds `{letter}`, which is no definite {} letter", excerpt(word), alphabet.title()),
    };
    word.chars().map(code_of).collect()
}

/// What [`ScoreWords`] gives.
pub struct WordScores {
    /// By motif, then in the order given.
    pub words: Vec<ScoredWord>,
}

/// One word under one motif.
pub struct ScoredWord {
    /// The motif that scored it.
    pub motif: Arc<Motif>,
    /// The word in upper case.
    pub word: String,
    /// The chance that the motif gives this word, or `None` for weights.
    pub probability: Option<f64>,
    /// Its four scores.
    pub scores: Scores,
    /// The chance that the background gives a word that scores as much.
    pub p_value: f64,
}

impl Report for WordScores {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        Table::<&ScoredWord>::new()
            .column("motif_id", |row| text(&row.motif.id))
            .column("word", |row| text(&row.word))
            .column("probability", |row| probability(row.probability))
            .column("score", |row| score(row.scores.score))
            .column("rel_score", |row| score(row.scores.rel_score))
            .column("adj_score", |row| score(row.scores.adj_score))
            .column("rel_adj_score", |row| score(row.scores.rel_adj_score))
            .column("p_value", |row| probability(row.p_value))
            .write(out, &self.words)
    }
}
