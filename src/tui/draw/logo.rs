//! Sequence logos in character cells.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::areas::{take_bottom, take_left};
use super::canvas::Canvas;
use super::logo_stack::{Stack, WIDEST_WITH_OWN_GAP};
use crate::alphabet::Alphabet;
use crate::motif::Motif;
use crate::text::brief;

/// The room for a logo's scale: `bits` and a line.
pub const LOGO_AXIS_WIDTH: u16 = 5;
/// In a logo of one row, a position with this many bits is shown in colour.
const STRONG_BITS: f64 = 0.9;

/// One position's stack of letters. The area's height stands for the most bits that a position can hold.
pub fn stack(canvas: &mut Canvas<'_>, area: Rect, heights: &[f64], alphabet: Alphabet, consensus: char) {
    Stack { alphabet, heights, consensus }.draw(canvas.frame, area, canvas.theme);
}

/// The scale of a logo, with its line in the last column of `area`.
pub fn logo_axis(canvas: &mut Canvas<'_>, mut area: Rect, alphabet: Alphabet) {
    let most_bits = brief(libm::log2(alphabet.size() as f64), 2);
    let last = area.height.saturating_sub(1);
    let has_room_for_unit_and_line = area.width >= LOGO_AXIS_WIDTH;
    for row in 0..area.height {
        let text = match row {
            0 => format!("{most_bits}┐"),
            _ if row == (last / 2).max(1) => if has_room_for_unit_and_line { "bits│" } else { "bits" }.to_owned(),
            _ if row == last => "0┘".to_owned(),
            _ => "│".to_owned(),
        };
        canvas.line(&mut area, Line::from(canvas.quiet(text)).right_aligned());
    }
}

/// The room for each position of a logo that is `positions` long, in `area` with its axis.
pub fn logo_pitch(area: Rect, positions: usize) -> u16 {
    // Letters that are much wider than they can be tall would look squashed.
    let widest = area.height.clamp(5, 8);
    (area.width.saturating_sub(LOGO_AXIS_WIDTH) / positions.clamp(1, 1000) as u16).clamp(1, widest)
}

/// The logo of a motif's counts after its axis, starting `offset` positions in, with its consensus under it.
pub fn logo(canvas: &mut Canvas<'_>, mut area: Rect, motif: &Motif, pitch: u16, offset: usize) {
    let heights = motif.counts(None).map(|counts| counts.frequencies().logo_heights());
    let mut axis = take_left(&mut area, LOGO_AXIS_WIDTH);
    take_bottom(&mut axis, 1);
    if heights.is_some() {
        logo_axis(canvas, axis, motif.alphabet);
    }

    let width = if pitch > WIDEST_WITH_OWN_GAP { pitch - 1 } else { pitch };
    for (position, letter) in motif.consensus().chars().enumerate() {
        let x = area.x.saturating_add((offset + position) as u16 * pitch);
        let mut place = Rect { x, width, ..area }.intersection(area);
        if place.is_empty() {
            break;
        }
        let foot = take_bottom(&mut place, 1);
        let middle = usize::from(foot.width / 2 + 1);
        canvas.render(canvas.quiet(format!("{letter:>middle$}")), foot);
        if let Some(heights) = &heights {
            stack(canvas, place, &heights[position], motif.alphabet, letter);
        }
    }
}

/// Takes room from the bottom of `area` for a logo under a caption.
pub fn logo_preview(canvas: &mut Canvas<'_>, area: &mut Rect, caption: String, motif: &Motif) {
    let mut place = take_bottom(area, (area.height * 2 / 5).min(12));
    canvas.line(&mut place, canvas.heading(caption));
    logo(canvas, place, motif, logo_pitch(place, motif.width()), 0);
}

/// `text`, and then a logo in one row: strong positions in colour, weak ones in lower case.
pub fn motif_row(canvas: &Canvas<'_>, text: String, motif: &Motif) -> Line<'static> {
    let counts = motif.counts(None);
    let bits: Vec<f64> = counts.map(|counts| counts.frequencies().column_bits().collect()).unwrap_or_default();
    let span = |(position, letter): (usize, char)| match bits.get(position) {
        Some(&bits) if bits >= STRONG_BITS => {
            Span::styled(letter.to_string(), canvas.theme.letter(motif.alphabet, letter))
        }
        _ => canvas.quiet(letter.to_ascii_lowercase()),
    };
    std::iter::once(text.into()).chain(motif.consensus().chars().enumerate().map(span)).collect()
}
