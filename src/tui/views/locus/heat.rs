//! What each substitution would do to the sites of the motif on show, as a heat map under the letters.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::alphabet::Alphabet;
use crate::analysis::variants::{AllelePair, Effect, EffectKind, EffectRule, VariantScorer};
use crate::scan::{Cutoff, Search};
use crate::sequence::{UNKNOWN, clipped};
use crate::study::LocusReport;
use crate::tui::draw::Canvas;
use crate::tui::jobs::Same;
use crate::tui::results::Scan;
use crate::{Progress, Result};

/// The map is worked out for the block of letters that holds the middle of the track, and for its two neighbours.
const BLOCK: usize = 512;
pub const LEGEND: &str = "− lost  + gained  ↓ weaker  ↑ stronger";

#[derive(Clone, PartialEq)]
pub struct HeatKey {
    locus: Same<LocusReport>,
    scan: Same<Scan>,
    block: usize,
}

impl HeatKey {
    pub fn new(locus: Same<LocusReport>, scan: Same<Scan>, centre: usize) -> Self {
        Self { locus, scan, block: centre / BLOCK }
    }
}

pub struct Heat {
    /// The name of the motif.
    pub factor: String,
    offsets: Range<usize>,
    /// By offset, and then by the code of the new letter.
    effects: Vec<[Option<Effect>; 4]>,
}

impl Heat {
    /// The cutoff is that of the arrows, so that a letter marked as a loss does take an arrow away.
    pub fn new(key: &HeatKey, progress: &Progress) -> Result<Self> {
        let search = &key.scan.search;
        let cutoff = match key.scan.finished.as_ref().map(|finished| finished.threshold) {
            Some(threshold) if threshold.on_uniform => Cutoff::Score(threshold.score),
            Some(threshold) => Cutoff::P(threshold.p_value),
            None => search.cutoff,
        };
        let model = search.model_for(key.locus.part.record, progress)?;
        let factor = model.motif().title().to_owned();
        let scorer = VariantScorer::new(&[Search { model, cutoff, per_record: false, ..search.clone() }], progress)?;

        let codes = key.locus.codes();
        let all = 0..codes.len();
        let offsets = clipped(&(key.block.saturating_sub(1) * BLOCK..(key.block + 2) * BLOCK), &all);
        let mut cells = Vec::new();
        let mut pairs = Vec::new();
        for offset in offsets.clone().filter(|&offset| codes[offset] != UNKNOWN) {
            let around = clipped(&(offset.saturating_sub(scorer.flank())..offset + 1 + scorer.flank()), &all);
            let replaced = offset - around.start..offset - around.start + 1;
            for code in (0..4).filter(|&code| code != codes[offset]) {
                cells.push((offset - offsets.start, usize::from(code)));
                pairs.push(AllelePair::new(codes[around.clone()].to_vec(), 1, replaced.clone(), &[code]));
            }
        }

        let mut effects = vec![[None; 4]; offsets.len()];
        let found = scorer.effects(&pairs, EffectRule { min_ratio: 1.0, all: false }, progress)?;
        for ((index, code), found) in cells.into_iter().zip(found) {
            effects[index][code] = found.first().copied();
        }
        Ok(Self { factor, offsets, effects })
    }

    /// A row for each letter, with that letter in the two columns left of `area`.
    pub fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, shown: Range<usize>) {
        let mut rows = Rect { x: area.x.saturating_sub(2), width: area.width + 2, ..area };
        for code in 0..4 {
            let mut line = Line::from(canvas.quiet(format!("{} ", Alphabet::Dna.letter(code))));
            for offset in shown.clone() {
                let effect = offset.checked_sub(self.offsets.start).and_then(|index| self.effects.get(index)?[code]);
                line.push_span(effect.map_or_else(|| canvas.quiet("·"), |effect| cell(canvas, &effect)));
            }
            canvas.line(&mut rows, line);
        }
    }
}

fn cell(canvas: &Canvas<'_>, effect: &Effect) -> Span<'static> {
    let sign = match effect.kind {
        EffectKind::Lost => "−",
        EffectKind::Gained => "+",
        EffectKind::Weaker => "↓",
        EffectKind::Stronger => "↑",
        EffectKind::None => "·",
    };
    Span::styled(sign, canvas.theme.heat(effect.delta().unwrap_or(0.0) / 2.0))
}
