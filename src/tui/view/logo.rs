//! Sequence logos in character cells, at eight steps of height to a row.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::screen::Screen;
use crate::alphabet::Alphabet;
use crate::motif::Motif;

const EIGHTHS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

impl Screen<'_> {
    pub(super) fn letter_style(&self, alphabet: Alphabet, letter: char) -> Style {
        self.theme.letters[alphabet.family(letter as u8)]
    }

    /// One position's stack of letters. The area's height stands for the most bits that a position can hold.
    pub(super) fn stack(&mut self, area: Rect, heights: &[f64], alphabet: Alphabet) {
        let area = area.intersection(self.frame.area);
        let scale = 8.0 * f64::from(area.height) / libm::log2(alphabet.size() as f64);
        let mut letters: Vec<(usize, f64)> = heights.iter().copied().enumerate().collect();
        letters.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (mut steps, mut top): (Vec<char>, f64) = (Vec::new(), 0.0);
        for (code, bits) in letters {
            top += bits * scale;
            steps.resize((top.round() as usize).max(steps.len()), alphabet.letter(code));
        }
        for (steps, y) in steps.chunks(8).zip((area.top()..area.bottom()).rev()) {
            // A cell has two colours, so it shows the topmost letter and the one under it.
            let upper = steps[steps.len() - 1];
            let under = steps.iter().take_while(|&&letter| letter != upper).count();
            let main = if 2 * under > steps.len() { steps[under - 1] } else { upper };
            let colour = |letter: char| self.letter_style(alphabet, letter).bg;
            let is_named = steps.len() >= 7 && steps.iter().filter(|&&letter| letter == main).count() >= 5;
            let (symbol, style) = match (steps.len(), under) {
                (8, 1..) if !is_named && colour(upper).is_some() => {
                    (EIGHTHS[under], Style { fg: colour(steps[under - 1]), bg: colour(upper), ..Style::new() })
                }
                (7.., _) => (" ", self.letter_style(alphabet, main)),
                (filled, _) => (EIGHTHS[filled], Style { fg: colour(main), ..Style::new() }),
            };
            let named = Span::styled(main.to_string(), self.letter_style(alphabet, main).bold());
            self.render(Span::styled(symbol.repeat(area.width.into()), style), Rect { y, height: 1, ..area });
            if is_named {
                self.render(named, Rect { x: area.x + area.width / 2, y, width: area.width.min(1), height: 1 });
            }
        }
    }

    /// The room for each position of a logo `positions` long.
    pub(super) fn logo_pitch(area: Rect, positions: usize) -> u16 {
        (area.width / positions.clamp(1, 1000) as u16).clamp(1, 4)
    }

    /// A whole motif, without a pseudocount, with its consensus under it, starting `offset` positions in.
    pub(super) fn logo(&mut self, area: Rect, motif: &Motif, pitch: u16, offset: usize) {
        let heights = motif.counts(None).map(|counts| counts.frequencies().logo_heights());
        for (position, letter) in motif.consensus().chars().enumerate() {
            let x = area.x.saturating_add((offset + position) as u16 * pitch);
            let mut place = Rect { x, width: if pitch > 2 { pitch - 1 } else { pitch }, ..area }.intersection(area);
            if place.is_empty() {
                break;
            }
            let foot = super::screen::take_bottom(&mut place, 1);
            self.render(self.quiet(format!("{letter:>0$}", usize::from(foot.width / 2 + 1))), foot);
            heights.iter().for_each(|heights| self.stack(place, &heights[position], motif.alphabet));
        }
    }

    /// A logo in one row: strong positions in colour, weak ones in lower case.
    pub(super) fn small_logo(&self, motif: &Motif) -> Vec<Span<'static>> {
        let bits: Vec<f64> =
            motif.counts(None).map(|counts| counts.frequencies().column_bits().collect()).unwrap_or_default();
        let span = |(position, letter): (usize, char)| match bits.get(position) {
            Some(&bits) if bits >= 0.9 => Span::styled(letter.to_string(), self.letter_style(motif.alphabet, letter)),
            _ => self.quiet(letter.to_ascii_lowercase()),
        };
        motif.consensus().chars().enumerate().map(span).collect()
    }
}
