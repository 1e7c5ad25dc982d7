//! The frame that is being drawn, with the theme and the keys to draw it in.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::areas::{take_bottom, take_top};
use super::landmarks::{Landmarks, Target};
use super::text::{joined_to_fit, wrapped};
use crate::text::{grouped, printable};
use crate::tui::jobs::Lane;
use crate::tui::keys::Keymap;
use crate::tui::theme::Theme;

/// The most lines that a message may take.
const LONGEST_MESSAGE: usize = 4;

pub struct Canvas<'a> {
    pub frame: &'a mut Buffer,
    pub theme: &'a Theme,
    pub keys: &'a Keymap,
    pub landmarks: Landmarks,
}

/// The length of a list and its selected row.
#[derive(Debug, Clone, Copy)]
pub struct ListCursor {
    pub rows: usize,
    pub selected: usize,
    /// Whether the keys go to the list. Its selection is fainter where they do not.
    pub is_focused: bool,
    /// Whether the rows after the selected one have just been unfolded from it, and so must be on its page.
    pub heads_unfolded: bool,
}

impl ListCursor {
    /// The rows on show, if there is room for `size`.
    fn page(self, size: usize) -> Range<usize> {
        let page = page_around(self.rows, self.selected, size);
        if self.heads_unfolded && self.selected + 2 >= page.end {
            self.selected..self.rows.min(self.selected + size)
        } else {
            page
        }
    }
}

/// The part of a list that holds `selected`. Moving a page at a time keeps a step of the selection to two rows.
pub fn page_around(count: usize, selected: usize, size: usize) -> Range<usize> {
    let first = (selected / size.max(1) * size).min(count.saturating_sub(size));
    first..count.min(first + size)
}

/// Where a move of `steps` from `from` ends, between 0 and `last`.
pub fn scrolled(from: usize, steps: isize, last: usize) -> usize {
    from.min(last).saturating_add_signed(steps).min(last)
}

impl Canvas<'_> {
    pub fn render(&mut self, widget: impl Widget, area: Rect) {
        let area = area.intersection(self.frame.area);
        if !area.is_empty() {
            widget.render(area, self.frame);
        }
    }

    /// Draws `line` at the top of `area`, and takes that row from it.
    pub fn line<'l>(&mut self, area: &mut Rect, line: impl Into<Line<'l>>) {
        self.render(line.into(), take_top(area, 1));
    }

    /// Draws wrapped text at the top of `area`, and takes those rows from it.
    pub fn prose(&mut self, area: &mut Rect, text: &str, style: Style) {
        for line in wrapped(text, area.width) {
            self.line(area, Line::styled(line, style));
        }
    }

    /// Says what the columns of a list mean, in at most `most_lines` that it takes from the bottom of `area`.
    pub fn meanings(&mut self, area: &mut Rect, meanings: &[String], most_lines: usize) {
        let lines = joined_to_fit(meanings, " · ", area.width.into());
        let mut place = take_bottom(area, lines.len().min(most_lines) as u16);
        for line in lines {
            self.line(&mut place, self.quiet(line));
        }
    }

    pub fn quiet(&self, text: impl Into<String>) -> Span<'static> {
        Span::styled(text.into(), self.theme.quiet)
    }

    pub fn heading(&self, text: impl Into<String>) -> Span<'static> {
        Span::styled(text.into(), self.theme.heading)
    }

    /// As in ` (+4 −1)`.
    pub fn gained_and_lost(&self, gained: usize, lost: usize) -> Vec<Span<'static>> {
        let signed = |sign: &str, count: usize, style| {
            Span::styled(format!("{sign}{}", grouped(count)), if count > 0 { style } else { self.theme.quiet })
        };
        vec![
            " (".into(),
            signed("+", gained, self.theme.good),
            " ".into(),
            signed("−", lost, self.theme.error),
            ")".into(),
        ]
    }

    pub fn blank(&mut self, area: Rect) {
        self.render(Clear, area);
        self.frame.set_style(area, self.theme.text);
    }

    /// Shows that what is in `area` no longer follows from the settings.
    pub fn fade(&mut self, area: Rect) {
        let faded = self.theme.text.patch(self.theme.quiet).dim();
        for position in area.intersection(self.frame.area).positions() {
            let cell = &mut self.frame[position];
            let symbol = cell.symbol().to_owned();
            cell.reset();
            cell.set_symbol(&symbol).set_style(faded);
        }
    }

    /// Draws a lane's last result, faded if it is stale, or else its error or that it is on its way.
    pub fn lane<K, V>(&mut self, mut area: Rect, lane: &Lane<K, V>, draw: impl FnOnce(&mut Self, Rect, &V)) {
        match (lane.error(), lane.last()) {
            (Some(error), _) => self.prose(&mut area, &error.to_string(), self.theme.warning),
            (None, Some(value)) => {
                draw(self, area, value);
                if lane.current().is_none() {
                    self.fade(area);
                }
            }
            (None, None) => self.line(&mut area, self.quiet("Working…")),
        }
    }

    /// Text that ends on the row of `area`, and grows upward over the panes if it must.
    pub fn message(&mut self, area: Rect, text: &str, style: Style) {
        let lines = wrapped(text, area.width).into_iter().take(LONGEST_MESSAGE);
        for (line, y) in lines.rev().zip((0..=area.y).rev()) {
            let width = if y == area.y { area.width } else { self.frame.area.width };
            self.blank(Rect { y, width, ..area });
            self.render(Span::styled(line, style), Rect { y, ..area });
        }
    }

    /// Clears and frames `area` in front of everything else, and returns its inside.
    pub fn dialog(&mut self, area: Rect, title: &str) -> Rect {
        let title = if title.is_empty() { String::new() } else { format!(" {} ", printable(title)) };
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(self.theme.focus).title(title);
        let inside = block.inner(area);
        self.blank(area);
        self.render(block, area);
        self.landmarks.cover();
        inside
    }

    /// Draws the page of a list that holds its selected row.
    pub fn list(&mut self, mut area: Rect, cursor: ListCursor, mut row: impl FnMut(&Self, usize) -> Line<'static>) {
        if cursor.is_focused {
            self.landmarks.page = area.height.into();
        }
        for index in cursor.page(area.height.into()) {
            let mut line = row(self, index);
            let is_selected = index == cursor.selected;
            line.spans.insert(0, if is_selected { "▸" } else { " " }.into());
            if is_selected && cursor.is_focused {
                for span in &mut line.spans {
                    span.style = Style::new();
                }
            }
            let style = match (is_selected, cursor.is_focused) {
                (true, true) => self.theme.selection,
                (true, false) => self.theme.heading,
                (false, _) => Style::new(),
            };
            let place = take_top(&mut area, 1);
            self.render(line.style(style), place);
            self.landmarks.add(place, Target::Row(index));
        }
    }
}
