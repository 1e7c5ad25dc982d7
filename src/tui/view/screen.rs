//! What every part of the view draws with.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Widget};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Landmarks, Target};
use crate::text::printable;
use crate::tui::jobs::{Lane, Live};
use crate::tui::keys::Keymap;
use crate::tui::state::{Pane, State};
use crate::tui::theme::Theme;

pub struct Screen<'a> {
    pub frame: &'a mut Buffer,
    pub state: &'a State,
    pub live: &'a Live,
    pub theme: &'a Theme,
    pub keys: &'a Keymap,
    pub landmarks: Landmarks,
}

/// `text` in exactly `width` columns: padded, or cut with an ellipsis.
pub fn fit(text: &str, width: usize) -> String {
    let (text, mut room) = (printable(text), width);
    let cut = text.width() > width && width > 0;
    let mut fitted: String = text
        .chars()
        .map_while(|c| {
            room.checked_sub(c.width().unwrap_or(0))
                .filter(|&left| left >= usize::from(cut))
                .map(|left| (room = left, c).1)
        })
        .collect();
    fitted.extend(cut.then_some('…'));
    fitted + &" ".repeat(room - usize::from(cut))
}

/// As [`fit`], but cut in the middle, because names differ at their ends as often as at their starts.
pub fn fit_name(name: &str, width: usize) -> String {
    let (name, tail) = (printable(name), width.saturating_sub(1) / 2);
    match name.len().checked_sub(tail).and_then(|cut| name.get(cut..)) {
        Some(end) if name.width() > width && end.is_ascii() => fit(&name, width - tail) + end,
        _ => fit(&name, width),
    }
}

/// A number in at most `width` characters, with as many of `decimals` as fit.
pub fn compact(value: f64, width: usize, decimals: usize) -> String {
    let plain = (0..=decimals).rev().map(|decimals| format!("{value:.decimals$}"));
    let scaled = [(1e3, "k"), (1e6, "M"), (1e9, "G")]
        .into_iter()
        .flat_map(|(unit, letter)| [1, 0].map(|decimals| format!("{:.decimals$}{letter}", value / unit)));
    let text = plain.chain(scaled).find(|text| text.len() <= width).unwrap_or_else(|| "#".repeat(width));
    if text.bytes().all(|byte| b"-0.".contains(&byte)) { text.replace('-', "") } else { text }
}

/// A p-value or q-value in at most 7 characters.
pub fn chance(value: f64) -> String {
    match value {
        0.01.. => format!("{value:.3}"),
        1e-99.. => format!("{value:.1e}"),
        _ => format!("{value:.0e}"),
    }
}

/// Takes the top `rows` of `area`.
pub fn take_top(area: &mut Rect, rows: u16) -> Rect {
    let top = Rect { height: rows.min(area.height), ..*area };
    *area = Rect { y: area.y + top.height, height: area.height - top.height, ..*area };
    top
}

pub fn take_bottom(area: &mut Rect, rows: u16) -> Rect {
    let rest = take_top(area, area.height.saturating_sub(rows));
    std::mem::replace(area, rest)
}

pub fn take_left(area: &mut Rect, columns: u16) -> Rect {
    let left = Rect { width: columns.min(area.width), ..*area };
    *area = Rect { x: area.x + left.width, width: area.width - left.width, ..*area };
    left
}

/// The part of a list that holds `selected`. Moving a page at a time keeps a step of the selection to two rows.
pub fn page(count: usize, selected: usize, size: usize) -> std::ops::Range<usize> {
    let first = (selected / size.max(1) * size).min(count.saturating_sub(size));
    first..count.min(first + size)
}

impl Screen<'_> {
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

    pub fn quiet(&self, text: impl Into<String>) -> Span<'static> {
        Span::styled(text.into(), self.theme.quiet)
    }

    pub fn is_focused(&self, pane: Pane) -> bool {
        self.state.pane == pane
    }

    /// The style of a selected row, which is fainter where the keys do not go.
    pub fn selection(&self, pane: Pane) -> Style {
        if self.is_focused(pane) { self.theme.selection } else { self.theme.heading }
    }

    /// Draws a pane's border and title, and returns its inside. Each of `facts` follows the name if it fits.
    pub fn pane(&mut self, pane: Pane, area: Rect, closed: bool, name: &str, facts: Vec<Line<'_>>) -> Rect {
        let style = if self.is_focused(pane) { self.theme.focus } else { self.theme.border };
        let label = if self.is_focused(pane) { style.reversed() } else { self.theme.heading };
        let mut title = Line::from(Span::styled(format!(" {} {name} ", pane as usize + 1), label));
        for (index, fact) in facts.into_iter().enumerate() {
            let mark = if index == 0 { " " } else { "· " };
            if index == 0 || title.width() + fact.width() + 5 <= usize::from(area.width) {
                title.extend(
                    [self.quiet(mark)]
                        .into_iter()
                        .chain(fact.spans.into_iter().map(|span| span.patch_style(fact.style)))
                        .chain([" ".into()]),
                );
            }
        }
        let below_another = self
            .landmarks
            .panes
            .iter()
            .any(|other| other.0.x == area.x && other.0.bottom() == area.y && other.1 != pane);
        let corners = if below_another {
            border::Set { top_left: "├", top_right: "┤", ..border::ROUNDED }
        } else {
            border::ROUNDED
        };
        let block = Block::new()
            .borders(if closed { Borders::ALL } else { Borders::ALL - Borders::BOTTOM })
            .border_set(corners)
            .border_style(style);
        let inside = block.inner(area);
        self.render(block, area);
        let top =
            Rect { x: inside.x, width: (title.width() as u16).min(inside.width), height: area.height.min(1), ..area };
        self.blank(top);
        self.render(title, top);
        inside
    }

    pub fn blank(&mut self, area: Rect) {
        self.render(ratatui::widgets::Clear, area);
        self.frame.set_style(area, self.theme.text);
    }

    /// Shows that what is in `area` no longer follows from the settings.
    pub fn fade(&mut self, area: Rect) {
        for position in area.intersection(self.frame.area).positions() {
            let symbol = self.frame[position].symbol().to_owned();
            self.frame[position].reset();
            self.frame[position].set_symbol(&symbol).set_style(self.theme.text.patch(self.theme.quiet).dim());
        }
    }

    /// Draws the page of the fourth pane's list that holds its selected row.
    pub fn rows(&mut self, mut area: Rect, count: usize, mut row: impl FnMut(&Self, usize) -> Line<'static>) {
        let selected = self.state.row().min(count.saturating_sub(1));
        if self.is_focused(Pane::Hits) {
            self.landmarks.page = area.height.into();
        }
        for index in page(count, selected, area.height.into()) {
            let (mut line, place) = (row(self, index), take_top(&mut area, 1));
            line.spans.insert(0, if index == selected { "▸" } else { " " }.into());
            if index == selected && self.is_focused(Pane::Hits) {
                line.spans.iter_mut().for_each(|span| span.style = Style::new());
            }
            self.render(line.style(if index == selected { self.selection(Pane::Hits) } else { Style::new() }), place);
            self.landmarks.targets.push((place, Target::Row(index)));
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
            (None, None) if lane.job().is_some() => self.line(&mut area, self.quiet("Working…")),
            (None, None) => self.why_nothing(area),
        }
    }
}

pub fn wrapped(text: &str, width: u16) -> Vec<String> {
    textwrap::wrap(
        &printable(text),
        textwrap::Options::new(width.max(1).into()).word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
    .into_iter()
    .map(Into::into)
    .collect()
}

#[test]
fn text_and_numbers_fit_their_room() {
    assert_eq!([fit("abc", 5), fit("abcdef", 4), fit("染色体", 4), fit("a", 0)], ["abc  ", "abc…", "染… ", ""]);
    assert_eq!(
        [-0.04, -12.34, 15160.0, f64::NEG_INFINITY].map(|value| compact(value, 4, 1)),
        ["0.0", "-12", "15k", "-inf"]
    );
}
