//! Which sites a change of the sequence creates or destroys, and which change would destroy one cleanly.

mod alleles;
mod batch;
mod design;
mod scorer;

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rayon::prelude::*;

pub use self::alleles::{Allele, AllelePair};
use self::batch::Batch;
pub use self::design::{Design, LONGEST_SITE, Substitution, designs};
use self::scorer::Precision;
pub use self::scorer::{BestWindow, MotifScorer};
use super::same_site::{MotifHit, SiteMatcher, other_factors};
use crate::error::bail;
use crate::motif::Motif;
use crate::scan::{Cutoff, Search};
use crate::sequence::{Place, Sequences, UNKNOWN};
use crate::{Progress, Result};

/// What `auto` comes to for a variant. Many that matter change a modest site: TERT's C228T creates one of p = 5e-4.
pub const AUTO_P: f64 = 1e-3;
/// With fewer variants, scoring all their windows costs less than making the filter.
const FEWEST_TO_FILTER: usize = 32;
/// A motif's p-values take about 200 kB, so they are kept for this many.
const MOST_DISTRIBUTIONS: usize = 3000;
/// The random substitutions whose rows are counted. For a library of 1,000 motifs their mean is good to about 5 %.
const RANDOM_SUBSTITUTIONS: usize = 256;

/// What a variant does to a motif's site.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum EffectKind {
    /// Only the reference passes the cutoff.
    Lost,
    /// Only the alternative does.
    Gained,
    /// Both do, and the alternative scores less.
    Weaker,
    /// Both do, and the alternative scores more.
    Stronger,
    /// Neither does, or their p-values are too close.
    None,
}

/// One variant under one motif.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Effect {
    /// The index of the motif.
    pub motif: usize,
    /// What becomes of its site.
    pub kind: EffectKind,
    /// The reference's best window, unless it has no window of known letters.
    pub reference: Option<BestWindow>,
    /// The same for the alternative.
    pub alternative: Option<BestWindow>,
}

/// Which pairs of a variant and a motif are reported.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EffectRule {
    /// How many times one allele's p-value must be the other's.
    pub min_ratio: f64,
    /// Whether those without an effect are reported too.
    pub all: bool,
}

impl Effect {
    /// The alternative's score less the reference's, if that is a number.
    pub fn delta(&self) -> Option<f64> {
        Some(self.alternative?.score - self.reference?.score).filter(|delta| !delta.is_nan())
    }

    /// Whether the alternative has the better site.
    pub fn is_gain(&self) -> bool {
        score_of(self.alternative) > score_of(self.reference)
    }

    /// The better of the two windows.
    pub fn site(&self) -> Option<BestWindow> {
        if self.is_gain() { self.alternative } else { self.reference }
    }

    /// Binding follows the odds and not their logarithm, so a change among strong sites counts for more.
    fn change_in_odds(&self) -> f64 {
        (libm::exp2(score_of(self.alternative)) - libm::exp2(score_of(self.reference))).abs()
    }

    fn classified(self, min_ratio: f64) -> Self {
        let [reference, alternative] =
            [self.reference, self.alternative].map(|best| best.map_or(1.0, |best| best.p_value));
        let is_far_apart =
            reference != alternative && reference.max(alternative) >= min_ratio * reference.min(alternative);
        let passes = |best: Option<BestWindow>| best.is_some_and(|best| best.passes);
        let kind = match (passes(self.reference), passes(self.alternative)) {
            _ if !is_far_apart => EffectKind::None,
            (true, false) => EffectKind::Lost,
            (false, true) => EffectKind::Gained,
            (true, true) if self.is_gain() => EffectKind::Stronger,
            (true, true) => EffectKind::Weaker,
            (false, false) => EffectKind::None,
        };
        Self { kind, ..self }
    }
}

fn score_of(best: Option<BestWindow>) -> f64 {
    best.map_or(f64::NEG_INFINITY, |best| best.score)
}

/// Motifs under one background and cutoff, ready for any number of variants.
pub struct VariantScorer {
    /// The motifs, which an [`Effect`] gives by index.
    pub motifs: Vec<Arc<Motif>>,
    /// One for each of them.
    pub scorers: Vec<MotifScorer>,
    /// What the cutoff came to.
    pub cutoff: Cutoff,
}

impl VariantScorer {
    /// Takes the motif, background, strands and cutoff of each search. Their sequences play no part.
    pub fn new(searches: &[Search], progress: &Progress) -> Result<Self> {
        let Some(first) = searches.first() else { bail!("there is no motif") };
        if first.per_record {
            bail!("both alleles need the same background; choose another than `record`");
        }
        if first.model.alphabet().is_protein() {
            bail!("variants are scored in DNA and RNA, and {} is a protein motif", first.model.motif().id);
        }
        let cutoff = match first.cutoff {
            Cutoff::Auto => Cutoff::P(AUTO_P),
            Cutoff::Q(_) | Cutoff::Best(_) => {
                bail!(
                    "the cutoff {} depends on a whole scan; for variants give p:, score:, rel:, adj: or rel-adj:",
                    first.cutoff
                )
            }
            other => other,
        };
        let scorer = |search: &Search| MotifScorer::new(search.model.clone(), search.strands, cutoff, progress);
        let mut scorers: Vec<MotifScorer> = searches.par_iter().map(scorer).collect::<Result<_>>()?;
        for scorer in scorers.iter_mut().skip(MOST_DISTRIBUTIONS) {
            scorer.keeps_distribution = false;
        }
        Ok(Self { motifs: searches.iter().map(|search| search.model.motif().clone()).collect(), scorers, cutoff })
    }

    /// The letters that are needed on each side of those that differ.
    pub fn flank(&self) -> usize {
        self.scorers.iter().map(|scorer| scorer.model.width() - 1 + scorer.model.context()).max().unwrap_or(0)
    }

    /// For each of `pairs`, its effects by the change in odds, the largest first.
    pub fn effects(&self, pairs: &[AllelePair], rule: EffectRule, progress: &Progress) -> Result<Vec<Vec<Effect>>> {
        self.effects_at(Precision::Reported, pairs, rule, progress)
    }

    fn effects_at(
        &self,
        precision: Precision,
        pairs: &[AllelePair],
        rule: EffectRule,
        progress: &Progress,
    ) -> Result<Vec<Vec<Effect>>> {
        let mut batch = Batch::new(pairs);
        let found: Vec<Vec<(usize, Effect)>> = if rule.all || pairs.len() < FEWEST_TO_FILTER {
            let every_pair: Vec<usize> = (0..pairs.len()).collect();
            let of_motif = |motif| self.effects_of(motif, pairs, &every_pair, precision, rule, progress);
            (0..self.scorers.len()).into_par_iter().map(of_motif).collect::<Result<_>>()?
        } else {
            let of_motif = |motif| {
                let candidates = batch.candidates(&self.scorers[motif])?;
                self.effects_of(motif, pairs, &candidates, precision, rule, progress)
            };
            (0..self.scorers.len()).map(of_motif).collect::<Result<_>>()?
        };

        let mut by_pair = vec![Vec::new(); pairs.len()];
        for (pair, effect) in found.into_iter().flatten() {
            by_pair[pair].push(effect);
        }
        for effects in &mut by_pair {
            // Numbers that are not negative sort as their bits do.
            effects.sort_by_cached_key(|effect| !effect.change_in_odds().to_bits());
        }
        Ok(by_pair)
    }

    /// The effects of one motif on the `chosen` pairs, each with the index of its pair.
    fn effects_of(
        &self,
        motif: usize,
        pairs: &[AllelePair],
        chosen: &[usize],
        precision: Precision,
        rule: EffectRule,
        progress: &Progress,
    ) -> Result<Vec<(usize, Effect)>> {
        progress.check()?;
        let scorer = &self.scorers[motif];
        let mut effects = Vec::with_capacity(chosen.len());
        let mut lowest = scorer.model.range.high;
        for &pair in chosen {
            let [reference, alternative] =
                pairs[pair].both().map(|allele| scorer.best_window(allele, pairs[pair].facing));
            let scores = [score_of(reference), score_of(alternative)];
            if rule.all || scores[0].max(scores[1]) >= scorer.least_score {
                lowest = scores.into_iter().filter(|score| score.is_finite()).fold(lowest, f64::min);
                effects.push((pair, Effect { motif, kind: EffectKind::None, reference, alternative }));
            }
        }
        if effects.is_empty() {
            return Ok(effects);
        }

        let distribution = scorer.distribution(lowest, precision, progress)?;
        for (pair, effect) in &mut effects {
            let pair = &pairs[*pair];
            effect.reference = effect.reference.map(|best| scorer.judge(best, &pair.reference, &distribution));
            effect.alternative = effect.alternative.map(|best| scorer.judge(best, &pair.alternative, &distribution));
            *effect = effect.classified(rule.min_ratio);
        }
        effects.retain(|(_, effect)| rule.all || effect.kind != EffectKind::None);
        Ok(effects)
    }

    /// The effects of seeded random substitutions in `sequences`, or in letters drawn from the background if those
    /// have no room for them.
    pub fn random_effects(
        &self,
        sequences: &Sequences,
        min_ratio: f64,
        progress: &Progress,
    ) -> Result<Vec<Vec<Effect>>> {
        const FEWEST_LETTERS: usize = 2000;

        let mut random = Random::seed_from_u64(1);
        let flank = self.flank();
        let frequencies = self.scorers[0].model.background.frequencies();
        let mut pairs = Vec::new();
        for _ in 0..RANDOM_SUBSTITUTIONS {
            let mut codes = vec![UNKNOWN; 2 * flank + 1];
            if sequences.letters() >= FEWEST_LETTERS.max(codes.len()) {
                sequences.read_codes(random.random_range(0..=sequences.letters() - codes.len()), &mut codes);
            }
            for code in codes.iter_mut().filter(|code| **code == UNKNOWN) {
                let luck: f64 = random.random();
                *code = (1..4).filter(|&code| frequencies[..code].iter().sum::<f64>() <= luck).count() as u8;
            }
            let other = (codes[flank] + random.random_range(1..4)) % 4;
            pairs.push(AllelePair::new(codes, 1, flank..flank + 1, &[other]));
        }
        self.effects_at(Precision::Rough, &pairs, EffectRule { min_ratio, all: false }, progress)
    }
}

/// An effect, with those of other motifs that tell of the same site.
#[derive(Debug, Clone, PartialEq)]
pub struct FoldedEffect {
    /// The one whose site has the least p-value.
    pub leader: Effect,
    /// The others, in their order.
    pub look_alikes: Vec<Effect>,
}

/// Folds the `effects` of one variant, and keeps their order. Only effects of one kind fold together.
pub(crate) fn folded(effects: &[Effect], matcher: &SiteMatcher<'_>) -> Vec<FoldedEffect> {
    let mut leaders: Vec<usize> = (0..effects.len()).collect();
    for kind in [EffectKind::Lost, EffectKind::Gained, EffectKind::Weaker, EffectKind::Stronger] {
        let mut indices = Vec::new();
        let mut hits = Vec::new();
        for (index, effect) in effects.iter().enumerate() {
            if let Some(site) = effect.site().filter(|_| effect.kind == kind) {
                indices.push(index);
                hits.push(MotifHit {
                    motif: effect.motif,
                    place: Place::new(site.offset, site.strand),
                    p_value: site.p_value,
                });
            }
        }
        for (&index, leader) in indices.iter().zip(matcher.leaders(&hits)) {
            leaders[index] = indices[leader];
        }
    }

    let mut folded: Vec<_> = effects.iter().map(|&leader| FoldedEffect { leader, look_alikes: Vec::new() }).collect();
    for (index, &leader) in leaders.iter().enumerate().filter(|(index, leader)| index != *leader) {
        folded[leader].look_alikes.push(effects[index]);
    }
    folded.into_iter().enumerate().filter(|(index, _)| leaders[*index] == *index).map(|(_, effect)| effect).collect()
}

impl FoldedEffect {
    /// The names of the other factors, each once. `motifs` are those that the effects give by index.
    pub fn also<'a>(&self, motifs: &'a [Arc<Motif>]) -> Vec<&'a str> {
        let name = |effect: &Effect| motifs[effect.motif].title();
        other_factors(&self.leader, &self.look_alikes, name).into_iter().map(name).collect()
    }
}
