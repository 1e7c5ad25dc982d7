//! Pane 1: the matrix as text.

use std::ops::Range;
use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use tui_textarea::{CursorMove, TextArea};

use super::numbering::{Gutter, Positions, expanded};
use super::pane::{Pane, PaneArea};
use crate::formats::matrix::{FLANKS_LEFT_OUT, InputFormat};
use crate::motif::{Motif, UnequalSites};
use crate::session::ParsedEntry;
use crate::text::printable;
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::dialogs::text_area;
use crate::tui::draw::{Canvas, Scroll, Target, scrolled, take_bottom, take_left, take_top, wrapped};
use crate::tui::edits::typing::MatrixTyping;
use crate::tui::state::{Focus, State};
use crate::{Error, Result};

const SIDEWAYS_STEP: i16 = 4;
/// With fewer rows than this, the text needs them all and gets no ruler.
const FEWEST_ROWS_FOR_RULER: u16 = 4;

#[derive(Default)]
pub struct MatrixPane {
    editor: TextArea<'static>,
    typing: Option<MatrixTyping>,
    positions: Positions,
    /// The text and the motif that `positions` were found for.
    numbered: Numbered,
}

#[derive(Default)]
struct Numbered {
    text: String,
    motif: Option<Arc<Motif>>,
}

impl MatrixPane {
    /// Whether the keys go to the text.
    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    /// Brings the editor in line with the motif on show.
    pub fn follow(&mut self, state: &State) {
        let text = state.entry().map_or("", |entry| &entry.matrix);
        if !self.editor.lines().iter().eq(text.split('\n')) {
            self.editor = text_area(text);
            self.positions = Positions::Unknown;
            if let Some(index) = faulty_line(state) {
                self.editor.move_cursor(CursorMove::Jump(index.try_into().unwrap_or(u16::MAX), 0));
            }
        }
        self.follow_positions(text, state.motif());
        self.editor.set_cursor_line_style(Style::new());
        self.editor.set_cursor_style(if self.is_typing() { Style::new().reversed() } else { Style::new() });
    }

    fn follow_positions(&mut self, text: &str, motif: Option<&Arc<Motif>>) {
        let Numbered { text: old_text, motif: old_motif } = &self.numbered;
        if old_text == text && old_motif.as_ref().map(Arc::as_ptr) == motif.map(Arc::as_ptr) {
            return;
        }
        let found = Positions::of(self.editor.lines(), motif.map(Arc::as_ref));
        // Text is often invalid between two keys. The numbers then stay, unless lines have moved from under them.
        let have_lines_moved =
            matches!(self.positions, Positions::Down(_)) && old_text.lines().count() != text.lines().count();
        if have_lines_moved && motif.is_none() {
            self.positions = Positions::Down(Vec::new());
        } else if motif.is_some() || found != Positions::Unknown {
            self.positions = found;
        }
        self.numbered = Numbered { text: text.to_owned(), motif: motif.cloned() };
    }

    fn start_typing(&mut self, typing: MatrixTyping, state: &mut State) {
        self.typing = Some(typing);
        state.focus = Focus::Matrix;
        self.follow(state);
    }

    pub fn stop_typing(&mut self, state: &mut State) {
        if let Some(typing) = self.typing.take() {
            typing.finish(state);
        }
    }

    pub fn type_key(&mut self, key: KeyEvent, state: &mut State) {
        if key.code == KeyCode::Esc {
            self.stop_typing(state);
        } else if self.editor.input(key) {
            self.store(state);
        }
    }

    pub fn type_text(&mut self, text: &str, state: &mut State) {
        self.editor.insert_str(text);
        self.store(state);
    }

    fn store(&self, state: &mut State) {
        if let Some(typing) = &self.typing {
            typing.store(self.editor.lines().join("\n"), state);
        }
    }

    fn scroll(&self) -> Scroll {
        let (down, right) = self.editor.scroll_offset();
        Scroll { down: down.into(), right: right.into() }
    }

    fn draw_error(&self, canvas: &mut Canvas<'_>, area: &mut Rect, error: &Error) {
        let (Some(unequal), Some(line)) = (UnequalSites::behind(error), error.line()) else {
            return draw_remark(canvas, area, &error.to_string(), canvas.theme.error);
        };
        let first = if self.is_typing() { "Esc, then " } else { "" };
        let offer = format!("{first}{} aligns them", canvas.keys.way_to(Action::AlignSites));
        draw_remark(canvas, area, &offer, canvas.theme.key);
        draw_remark(canvas, area, &format!("line {line} {unequal}"), canvas.theme.error);
    }

    /// The empty line after the last line end counts only while it can be typed on.
    fn line_count(&self) -> usize {
        let lines = self.editor.lines();
        lines.len() - usize::from(!self.is_typing() && lines.last().is_some_and(String::is_empty))
    }

    /// `faulty` is the index of the line that an error names.
    fn draw_text(&self, canvas: &mut Canvas<'_>, mut area: Rect, faulty: Option<usize>) {
        let gutter = Gutter { positions: &self.positions, line_count: self.line_count(), faulty };
        let ruler = self.positions.ruler(self.editor.cursor().0).filter(|_| area.height >= FEWEST_ROWS_FOR_RULER);
        let mut ruler_area = take_top(&mut area, ruler.is_some().into());

        // Only drawing the text tells how far it is scrolled.
        let mut shown = self.draw_lines(canvas, area, &gutter);
        if let Some(index) = faulty.filter(|index| !shown.contains(index) && area.height > 1) {
            canvas.blank(area);
            let pinned = take_bottom(&mut area, 1);
            shown = self.draw_lines(canvas, area, &gutter);
            self.draw_copy(canvas, pinned, &gutter, index);
        }
        if let Some(index) = faulty.filter(|index| shown.contains(index)) {
            let row = Rect { y: area.y + (index - shown.start) as u16, height: 1, ..area };
            canvas.frame.set_style(row, canvas.theme.error);
        }
        if area.height > 0 && shown.end < self.editor.lines().len().saturating_sub(1) {
            canvas.render(canvas.quiet("↓"), Rect { x: area.right(), y: area.bottom() - 1, width: 1, height: 1 });
        }

        take_left(&mut ruler_area, gutter.width());
        let scroll = self.scroll();
        if let Some(visible) = ruler.as_ref().and_then(|ruler| visible_part(ruler, scroll.right, ruler_area.width)) {
            canvas.render(Span::styled(visible, canvas.theme.key), ruler_area);
        }
        take_left(&mut area, gutter.width());
        canvas.landmarks.add(area, Target::Text(scroll));
    }

    /// Returns the indices of the lines that there is room for.
    fn draw_lines(&self, canvas: &mut Canvas<'_>, mut area: Rect, gutter: &Gutter<'_>) -> Range<usize> {
        let margin = take_left(&mut area, gutter.width());
        canvas.render(&self.editor, area);
        let first = self.scroll().down;
        gutter.draw(canvas, margin, first);
        first..first + usize::from(area.height)
    }

    /// Draws the faulty line, which has scrolled out of sight, in `row`.
    fn draw_copy(&self, canvas: &mut Canvas<'_>, row: Rect, gutter: &Gutter<'_>, index: usize) {
        let mut rest = row;
        gutter.draw(canvas, take_left(&mut rest, gutter.width()), index);
        let line = expanded(self.editor.lines().get(index).map_or("", String::as_str));
        let visible: String = printable(&line).chars().skip(self.scroll().right).collect();
        canvas.render(Span::from(visible), rest);
        canvas.frame.set_style(row, canvas.theme.error);
    }
}

/// The `width` columns of `ruler` from `left` on, without a number that an edge would cut into another.
fn visible_part(ruler: &str, left: usize, width: u16) -> Option<String> {
    let right = ruler.len().min(left + usize::from(width));
    let is_digit = |character: char| character.is_ascii_digit();
    let mut part = ruler.get(left..right)?;
    if ruler[right..].starts_with(is_digit) {
        part = part.trim_end_matches(is_digit);
    }
    let whole = if ruler[..left].ends_with(is_digit) { part.trim_start_matches(is_digit) } else { part };
    Some(format!("{whole:>width$}", width = part.len()))
}

/// The index of the line that the error in the text names.
fn faulty_line(state: &State) -> Option<usize> {
    state.parsed()?.as_ref().err()?.line()?.checked_sub(1)
}

fn recognised_as(canvas: &Canvas<'_>, parsed: &Result<ParsedEntry>) -> Line<'static> {
    match parsed {
        Ok(ParsedEntry { motif, format: InputFormat::Table }) => motif.kind.to_string().into(),
        Ok(ParsedEntry { format, .. }) => format.to_string().into(),
        Err(_) => Line::styled("not valid", canvas.theme.error),
    }
}

/// Takes room from the bottom of `area` for a remark on the text.
fn draw_remark(canvas: &mut Canvas<'_>, area: &mut Rect, text: &str, style: Style) {
    let rows = (wrapped(text, area.width).len() as u16).min(area.height * 2 / 3);
    canvas.prose(&mut take_bottom(area, rows), text, style);
}

impl Pane for MatrixPane {
    fn draw(&self, canvas: &mut Canvas<'_>, place: PaneArea, scene: &Scene<'_>) {
        let state = scene.state;
        let is_blank = state.entry().is_none_or(|entry| entry.matrix.trim().is_empty());
        let parsed = state.parsed().filter(|_| !is_blank);
        let facts = parsed.map(|parsed| recognised_as(canvas, parsed)).into_iter().collect();
        let mut inside = place.draw_frame(canvas, if self.is_typing() { "Editing" } else { "Matrix" }, facts, state);

        match parsed {
            Some(Err(error)) => self.draw_error(canvas, &mut inside, error),
            Some(Ok(parsed)) => {
                if let Some(note) = parsed.motif.notes.first() {
                    // This one stays for as long as the sites do, so it must leave them their room.
                    if note == FLANKS_LEFT_OUT {
                        draw_remark(canvas, &mut inside, "lower case is not counted", canvas.theme.quiet);
                    } else {
                        draw_remark(canvas, &mut inside, note, canvas.theme.warning);
                    }
                }
            }
            None if self.is_typing() => {
                let text = "Type or paste aligned sites, an IUPAC word, or a matrix in any common format.";
                draw_remark(canvas, &mut inside, text, canvas.theme.quiet);
            }
            None => {
                let text = format!(
                    "No motif yet. Paste one, press {} to find one in JASPAR, or {} and Enter to type one.",
                    canvas.keys.way_to(Action::FindMotif),
                    canvas.keys.way_to(Action::MatrixPane)
                );
                return canvas.prose(&mut inside, &text, canvas.theme.quiet);
            }
        }
        if state.focus == Focus::Matrix {
            canvas.landmarks.page = inside.height.into();
        }
        self.draw_text(canvas, inside, faulty_line(state).filter(|_| !is_blank));
    }

    fn hints(&self, scene: &Scene<'_>) -> Vec<Hint> {
        use Action::*;
        if self.is_typing() {
            return Hint::while_typing();
        }
        let mut hints = vec![Hint::named(Activate, "edit")];
        if let Some(Err(error)) = scene.state.parsed() {
            hints.extend(UnequalSites::behind(error).map(|_| Hint::of(AlignSites)));
        } else if scene.state.marks_on_show() > 0 {
            hints.push(Hint::of(AddMarked));
        }
        hints.extend([MakePalindromic, ReverseComplement, Trim, Pin, Undo, FindMotif, Rebuild, NextPane].map(Hint::of));
        hints
    }

    fn move_by(&mut self, rows: isize, _: &mut Context<'_>) {
        let top = self.scroll().down;
        let distance = scrolled(top, rows, self.editor.lines().len().saturating_sub(2)) as isize - top as isize;
        self.editor.scroll((distance.clamp(-30_000, 30_000) as i16, 0));
        // A hidden cursor on the last row would push the text up again when an error takes that row.
        if !self.is_typing() {
            let (top, _) = self.editor.scroll_offset();
            self.editor.move_cursor(CursorMove::Jump(top, self.editor.cursor().1 as u16));
        }
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::Left => self.editor.scroll((0, -SIDEWAYS_STEP)),
            Action::Right => self.editor.scroll((0, SIDEWAYS_STEP)),
            Action::Activate if self.is_typing() => {}
            Action::Activate => self.start_typing(MatrixTyping::start(context.state), context.state),
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn perform_from_anywhere(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::EditMatrix => self.start_typing(MatrixTyping::start(context.state), context.state),
            Action::NewMotif => self.start_typing(MatrixTyping::start_new(context.state), context.state),
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn click(&mut self, target: Target, _: &mut Context<'_>) -> bool {
        let Target::Text(place) = target else { return false };
        let cursor = self.editor.screen_to_data(place.down, place.right);
        self.editor.move_cursor(CursorMove::Jump(cursor.0 as u16, cursor.1 as u16));
        true
    }
}
