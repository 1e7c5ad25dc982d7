//! Both alleles of a variant, laid under the logo of the motif whose site they change.

use std::sync::Arc;

use crossterm::event::KeyEvent;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::alphabet::Strand;
use crate::analysis::variants::{Allele, AllelePair, BestWindow, Effect};
use crate::motif::Model;
use crate::sequence::UNKNOWN;
use crate::text::grouped;
use crate::tui::context::{Context, Dialog, Flow, Hint, Scene};
use crate::tui::dialogs::close_and_perform;
use crate::tui::draw::{Canvas, LOGO_AXIS_WIDTH, Target, centred, chance, compact, logo, take_bottom};

const LABELS: [&str; 2] = ["ref", "alt"];
const LABEL_WIDTH: u16 = LOGO_AXIS_WIDTH;
/// From this room for a position on, what each letter adds to the score is written under it.
const PITCH_FOR_NUMBERS: u16 = 5;

/// One effect with what it takes to draw it.
#[derive(Clone)]
pub struct SiteAlleles {
    pub model: Arc<Model>,
    pub pair: AllelePair,
    pub effect: Effect,
}

#[derive(Clone, Copy)]
struct Letter {
    code: u8,
    differs: bool,
}

impl SiteAlleles {
    /// Where the better allele's site lies in `allele`. After an insertion or a deletion, it keeps to the flank that
    /// holds more of it.
    fn start_in(&self, allele: &Allele, site: BestWindow) -> isize {
        let own = if self.effect.is_gain() { &self.pair.alternative } else { &self.pair.reference };
        let before = own.differing.start.saturating_sub(site.offset);
        let after = (site.offset + self.model.width()).saturating_sub(own.differing.end);
        let shift = if before >= after { 0 } else { allele.codes.len() as isize - own.codes.len() as isize };
        site.offset as isize + shift
    }

    /// The letters of `allele` at the site, in the motif's direction. One that is unknown or past an end is `None`.
    fn letters(&self, allele: &Allele, site: BestWindow) -> Vec<Option<Letter>> {
        let start = self.start_in(allele, site);
        let letter = |column: usize| {
            let offset = usize::try_from(start + column as isize).ok()?;
            let code = *allele.codes.get(offset).filter(|&&code| code != UNKNOWN)?;
            Some(Letter {
                code: if site.strand == Strand::Minus { 3 - code } else { code },
                differs: allele.differing.contains(&offset),
            })
        };
        let mut letters: Vec<_> = (0..self.model.width()).map(letter).collect();
        if site.strand == Strand::Minus {
            letters.reverse();
        }
        letters
    }

    /// `widest` is the most room that a position may take.
    pub fn draw(&self, canvas: &mut Canvas<'_>, mut area: Rect, widest: u16) {
        let Some(site) = self.effect.site() else { return };
        let pitch = (area.width.saturating_sub(LABEL_WIDTH) / self.model.width() as u16).clamp(1, widest);
        let has_numbers = pitch >= PITCH_FOR_NUMBERS;
        let mut rows = take_bottom(&mut area, if has_numbers { 4 } else { 2 });
        logo(canvas, area, self.model.motif(), pitch, 0);

        let alphabet = self.model.alphabet();
        let pitch = usize::from(pitch);
        // The logo centres its letters in all but the last column of their room.
        let indent = if pitch > 3 { (pitch - 1) / 2 } else { pitch / 2 };
        for (label, allele) in LABELS.into_iter().zip(self.pair.both()) {
            let mut letters = Line::from(canvas.quiet(format!("{label:0$}", LABEL_WIDTH.into())));
            let mut numbers = Line::from(canvas.quiet(format!("{:1$}", "adds", LABEL_WIDTH.into())));
            for (column, letter) in self.letters(allele, site).into_iter().enumerate() {
                let symbol = letter.map_or('·', |letter| alphabet.letter(letter.code.into()));
                let differs = letter.is_some_and(|letter| letter.differs);
                let style =
                    if differs { canvas.theme.letter(alphabet, symbol).bold().underlined() } else { canvas.theme.text };
                letters.extend([
                    " ".repeat(indent).into(),
                    Span::styled(symbol.to_string(), style),
                    " ".repeat(pitch - 1 - indent).into(),
                ]);

                let bits = letter.map(|letter| self.model.pssm[column][usize::from(letter.code)]);
                let text = format!("{:>1$}", bits.map_or(String::new(), |bits| compact(bits, 4, 1)), pitch - 1);
                numbers.extend([
                    Span::styled(text, bits.map_or(canvas.theme.text, |bits| canvas.theme.heat(bits))),
                    " ".into(),
                ]);
            }
            canvas.line(&mut rows, letters);
            if has_numbers {
                canvas.line(&mut rows, numbers);
            }
        }
    }

    /// An allele's own best window, which need not be the one under the logo.
    fn best_line(&self, label: &str, allele: &Allele, best: Option<BestWindow>) -> String {
        let Some(best) = best else { return format!(" {label}  no window of known letters") };
        let is_site =
            |site: BestWindow| site.strand == best.strand && self.start_in(allele, site) == best.offset as isize;
        let word = allele.spell(best.offset..best.offset + self.model.width(), best.strand, self.model.alphabet());
        format!(
            " {label}  score {:>5}  p {:>7}  at {} ({}){}",
            compact(best.score, 5, 1),
            chance(best.p_value),
            grouped(self.pair.start + best.offset),
            best.strand.sign(),
            if self.effect.site().is_some_and(is_site) { String::new() } else { format!(", another window: {word}") },
        )
    }
}

/// The inspector of an effect.
pub struct AlleleInspector {
    pub title: String,
    pub alleles: SiteAlleles,
}

impl Dialog for AlleleInspector {
    fn draw(&self, canvas: &mut Canvas<'_>, body: Rect, _: &Scene<'_>) {
        let SiteAlleles { model, pair, effect } = &self.alleles;
        let width = (6 * model.width() as u16 + LABEL_WIDTH + 2).max(76);
        let mut inside = canvas.dialog(centred(body, width, 18), &self.title);
        for ((label, allele), best) in LABELS.into_iter().zip(pair.both()).zip([effect.reference, effect.alternative]) {
            canvas.line(&mut inside, self.alleles.best_line(label, allele, best));
        }
        if effect.site().is_some_and(|site| site.strand == Strand::Minus) {
            canvas.line(
                &mut inside,
                canvas.quiet(" The site is on the minus strand, so these letters are the other strand's."),
            );
        }
        self.alleles.draw(canvas, inside, 6);
    }

    fn hints(&self) -> Vec<Hint> {
        vec![Hint::Fixed("Esc", "close")]
    }

    fn key(&mut self, key: KeyEvent, context: &mut Context<'_>) -> Flow {
        context.keys.action(key).map_or(Flow::Stay, |action| close_and_perform(action, context))
    }

    fn click(&mut self, _: Option<Target>, _: &mut Context<'_>) -> Flow {
        Flow::Close
    }
}
