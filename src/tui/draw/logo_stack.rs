//! One position of a sequence logo in character cells, at two steps of height to a row.
//!
//! Where there is room, each letter is a shape that is stretched to its height, as in print. In a narrow logo it is a
//! band of colour with its name written in it.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::glyph::glyph;
use crate::alphabet::Alphabet;
use crate::tui::theme::Theme;

const STEPS_PER_CELL: usize = 2;
/// A stack of up to this many cells across leaves a pixel free, so that it needs no gap to the next.
pub const WIDEST_WITH_OWN_GAP: u16 = 3;
/// A lower letter is easier to read as type, if it has a cell to itself.
const LOWEST_SHAPE: usize = 3;
/// The top letter is the one to be read, so it counts as having lost this much more by rounding than it has.
const FAVOUR: f64 = 0.3;
/// The block for each set of quarters: 1 and 2 are the upper ones, 4 and 8 the lower ones.
const QUADRANTS: [char; 16] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

/// One position of a logo.
#[derive(Debug, Clone, Copy)]
pub struct Stack<'a> {
    pub alphabet: Alphabet,
    /// Each letter's height in bits, in the alphabet's order.
    pub heights: &'a [f64],
    /// The letter that is written under this position. It goes on top of those that it ties with.
    pub consensus: char,
}

/// The part of a stack that one letter has.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Band {
    letter: char,
    steps: usize,
}

/// Half a row of a stack.
struct Step {
    band: Band,
    /// Two to a cell.
    pixels: Vec<bool>,
}

impl Stack<'_> {
    /// Paints the stack as wide as `area`, whose height stands for the most bits that a position can hold.
    pub fn draw(&self, frame: &mut Buffer, area: Rect, theme: &Theme) {
        let area = area.intersection(frame.area);
        if area.is_empty() {
            return;
        }
        // Four letters can be told apart in two cells, but twenty cannot.
        let has_shapes = area.width >= if self.alphabet.is_protein() { 3 } else { 2 };
        let width = 2 * usize::from(area.width);
        let inked = width - usize::from(area.width <= WIDEST_WITH_OWN_GAP);
        let mut steps = Vec::new();
        for band in self.bands(area.height) {
            let rows =
                if has_shapes { glyph(band.letter, inked, band.steps) } else { vec![vec![true; width]; band.steps] };
            for mut pixels in rows.into_iter().rev() {
                pixels.resize(width, false);
                steps.push(Step { band, pixels });
            }
        }

        // The top letter may be written above the cell that its lower half lies in.
        let is_top_typed = steps.len() % 2 == 1 && steps.last().is_some_and(|top| top.band.steps == 2) && has_shapes;
        if is_top_typed {
            let lower_half = steps.len() - 2;
            steps[lower_half].pixels.fill(false);
        }

        for (halves, y) in steps.chunks(STEPS_PER_CELL).zip((area.top()..area.bottom()).rev()) {
            let (lower, upper) = (&halves[0], halves.get(1));
            let Band { letter, steps } = lower.band;
            let has_whole_cell = upper.is_some_and(|upper| upper.band == lower.band);
            let ends_the_stack = upper.is_none() && steps > 1;
            if has_whole_cell && !has_shapes {
                frame.set_style(Rect { y, height: 1, ..area }, theme.letter(self.alphabet, letter));
                frame[(area.x + area.width / 2, y)].set_char(letter);
            } else if has_shapes && (has_whole_cell || ends_the_stack) && steps < LOWEST_SHAPE {
                frame[(area.x + area.width / 2, y)].set_char(letter).set_style(self.ink(letter, theme).bold());
            } else {
                for (index, x) in (area.left()..area.right()).enumerate() {
                    self.paint(&mut frame[(x, y)], index, lower, upper, theme);
                }
            }
        }
    }

    /// The letters from the bottom up, the tallest last. The stack has its true height, rounded, and each letter its
    /// share of that to within a step.
    fn bands(&self, rows: u16) -> Vec<Band> {
        let full_height = usize::from(rows) * STEPS_PER_CELL;
        let bits: f64 = self.heights.iter().sum();
        let most_bits = libm::log2(self.alphabet.size() as f64);
        let height = ((bits / most_bits * full_height as f64).round() as usize).min(full_height);
        if height == 0 {
            return Vec::new();
        }

        let mut codes: Vec<usize> = (0..self.heights.len()).collect();
        let is_consensus = |code: usize| self.alphabet.letter(code) == self.consensus;
        codes.sort_by(|&a, &b| self.heights[a].total_cmp(&self.heights[b]).then(is_consensus(a).cmp(&is_consensus(b))));
        let shares: Vec<f64> = codes.iter().map(|&code| self.heights[code] / bits * height as f64).collect();
        let mut steps: Vec<usize> = shares.iter().map(|&share| share as usize).collect();

        // The steps that rounding down leaves over go to the letters that lost most by it.
        let mut by_loss: Vec<usize> = (0..codes.len()).collect();
        let loss = |index: usize| shares[index].fract() + if index + 1 == shares.len() { FAVOUR } else { 0.0 };
        by_loss.sort_by(|&a, &b| loss(a).total_cmp(&loss(b)));
        let left_over = height - steps.iter().sum::<usize>();
        for &index in by_loss.iter().rev().take(left_over) {
            steps[index] += 1;
        }
        let bands =
            codes.into_iter().zip(steps).map(|(code, steps)| Band { letter: self.alphabet.letter(code), steps });
        bands.filter(|band| band.steps > 0).collect()
    }

    /// Paints the cell at `index` from the left in a row of these two halves.
    fn paint(&self, cell: &mut Cell, index: usize, lower: &Step, upper: Option<&Step>, theme: &Theme) {
        let quarters = |step: &Step| usize::from(step.pixels[2 * index]) + 2 * usize::from(step.pixels[2 * index + 1]);
        let below = quarters(lower);
        let above = upper.map_or(0, quarters);
        let lower_ink = self.ink(lower.band.letter, theme);
        let upper_ink = upper.map_or(lower_ink, |upper| self.ink(upper.band.letter, theme));

        if lower.band.steps == 1 && below > 0 {
            // Half a row of solid colour would outweigh the letters, so a sliver is thinner, and their stems cross it.
            match above {
                0 => cell.set_char('▂').set_style(lower_ink),
                3 if lower_ink != upper_ink => cell.set_char('▂').set_style(Style { bg: upper_ink.fg, ..lower_ink }),
                _ => cell.set_char(QUADRANTS[above + 4 * above]).set_style(upper_ink),
            };
        } else if below > 0 && above > 0 && lower_ink != upper_ink {
            // A cell has two colours, so where two letters meet in it none is left for the gaps between their pixels.
            cell.set_char('▄').set_style(Style { bg: upper_ink.fg, ..lower_ink });
        } else if below + above > 0 {
            cell.set_char(QUADRANTS[above + 4 * below]).set_style(if below > 0 { lower_ink } else { upper_ink });
        }
    }

    /// A theme gives a letter its colour as the background to write it on, or else as its own.
    fn ink(&self, letter: char, theme: &Theme) -> Style {
        let style = theme.letter(self.alphabet, letter);
        Style { fg: style.bg.or(style.fg), ..Style::new() }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::tui::Colours;

    /// A few sites, often tied. Gives the heights and the consensus.
    fn random_position(alphabet: Alphabet, random: &mut Xoshiro256PlusPlus) -> (Vec<f64>, char) {
        let mut counts = vec![0.0; alphabet.size()];
        for _ in 0..random.random_range(1..7) {
            counts[random.random_range(0..alphabet.size())] += f64::from(random.random_range(1..4));
        }
        let most = counts.iter().copied().fold(0.0, f64::max);
        let consensus = alphabet.letter(counts.iter().position(|&count| count == most).unwrap());

        let total: f64 = counts.iter().sum();
        let shares: Vec<f64> = counts.iter().map(|count| count / total).collect();
        let entropy: f64 = shares.iter().filter(|&&share| share > 0.0).map(|share| -share * share.log2()).sum();
        let bits = (alphabet.size() as f64).log2() - entropy;
        (shares.iter().map(|share| share * bits).collect(), consensus)
    }

    fn drawn(stack: Stack<'_>, width: u16, rows: u16) -> Vec<String> {
        let area = Rect::new(0, 0, width, rows);
        let mut frame = Buffer::empty(area);
        stack.draw(&mut frame, area, &Theme::new("", Colours::Indexed).unwrap());
        frame.content.chunks(width.into()).map(|row| row.iter().map(Cell::symbol).collect()).collect()
    }

    #[test]
    fn a_stack_has_its_true_height_and_each_letter_its_share_with_the_consensus_on_top() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for alphabet in [Alphabet::Dna, Alphabet::Protein].repeat(1000) {
            let (heights, consensus) = random_position(alphabet, &mut random);
            let stack = Stack { alphabet, heights: &heights, consensus };
            let rows = random.random_range(1..=14);
            let scale = 2.0 * f64::from(rows) / (alphabet.size() as f64).log2();

            let bands = stack.bands(rows);
            let height: usize = bands.iter().map(|band| band.steps).sum();
            assert!((height as f64 - heights.iter().sum::<f64>() * scale).abs() <= 0.501, "{stack:?} in {rows}");
            assert!(bands.is_sorted_by_key(|band| band.steps), "{stack:?} in {rows}");
            assert!(bands.last().is_none_or(|top| top.letter == consensus), "{stack:?} in {rows}");
            for Band { letter, steps } in bands {
                let bits = heights[usize::from(alphabet.code(letter as u8).unwrap())];
                assert!((steps as f64 - bits * scale).abs() < 1.5, "{stack:?} in {rows}");
            }

            let picture = drawn(stack, random.random_range(1..=10), rows);
            let inked = picture.iter().filter(|row| !row.trim().is_empty()).count();
            assert_eq!(inked, height.div_ceil(2), "{stack:?} in {rows}");
        }
    }

    #[test]
    fn a_letter_is_a_shape_where_there_is_room_and_is_named_where_there_is_not() {
        let stack = Stack { alphabet: Alphabet::Dna, heights: &[0.0, 0.0, 0.0, 2.0], consensus: 'T' };
        assert_eq!(drawn(stack, 5, 3), ["▀▀█▀▀", "  █  ", "  █  "]);
        assert_eq!(drawn(stack, 1, 3), ["T", "T", "T"]);

        let stack = Stack { alphabet: Alphabet::Dna, heights: &[0.0, 0.5, 0.0, 1.0], consensus: 'T' };
        assert_eq!(drawn(stack, 5, 4), ["     ", "▀▀█▀▀", "  █  ", "  C  "]);
    }

    #[test]
    fn no_two_letters_have_one_shape() {
        let letters = b"ACDEFGHIKLMNPQRSTUVWY";
        for (width, height) in [(8, 6), (8, 16), (16, 24)] {
            let shapes: std::collections::HashSet<_> =
                letters.iter().map(|&letter| glyph(letter.into(), width, height)).collect();
            assert_eq!(shapes.len(), letters.len());
        }
    }
}
