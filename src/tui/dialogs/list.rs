//! A list under a line of text that narrows it.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::field::Field;
use crate::text::grouped;
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled};
use crate::tui::draw::{Canvas, Target, centred, fit, page_around, shortened, take_left, take_top};

/// A longer list gets a dialog of full height, and a count of its matches.
const SHORT_LIST: usize = 16;
pub const FULL_HEIGHT: u16 = 32;

pub struct Choice {
    pub label: String,
    pub detail: String,
}

pub struct NarrowingList {
    pub title: String,
    pub field: Field,
    pub choices: Vec<Choice>,
    /// Indices into `choices`.
    matches: Vec<usize>,
    /// The row among the matches. `None` while Enter would take the text as it is typed.
    pub cursor: Option<usize>,
    /// They are shown until something is typed.
    pub headings: Vec<Heading>,
}

pub struct Heading {
    pub text: &'static str,
    /// The index of the first choice under it.
    pub first: usize,
}

/// What a row of the list shows.
#[derive(Clone, Copy, PartialEq)]
enum Row {
    Heading(&'static str),
    /// An index into the matches.
    Match(usize),
}

impl NarrowingList {
    pub fn new(title: impl Into<String>, field: Field, choices: Vec<Choice>) -> Self {
        let matches = (0..choices.len()).collect();
        Self { title: title.into(), field, matches, choices, cursor: None, headings: Vec::new() }
    }

    pub fn matches(&self) -> impl ExactSizeIterator<Item = &Choice> + Clone {
        self.matches.iter().map(|&index| &self.choices[index])
    }

    /// The index of the selected choice.
    pub fn selected(&self) -> Option<usize> {
        self.matches.get(self.cursor?).copied()
    }

    /// Lists `matches`: the labels that are `typed` first, then those that begin with it, then those that hold it.
    pub fn narrow_to(&mut self, mut matches: Vec<usize>, typed: &str) {
        let wanted = typed.to_lowercase();
        matches.sort_by_cached_key(|&index| {
            let label = &self.choices[index].label;
            let lower_case = label.to_lowercase();
            let ranks =
                [label == typed, lower_case == wanted, lower_case.starts_with(&wanted), lower_case.contains(&wanted)];
            // Looser matches stay in the order in which they were given.
            ranks.iter().position(|&holds| holds).map_or((ranks.len(), 0), |rank| (rank, index))
        });
        self.matches = matches;
    }

    pub fn move_by(&mut self, rows: isize) {
        let wanted = self.cursor.map_or(0, |cursor| cursor.saturating_add_signed(rows));
        self.cursor = Some(wanted.min(self.matches.len().saturating_sub(1)));
    }

    pub fn navigate(&mut self, key: KeyEvent, page: usize) -> Handled {
        let Some(rows) = distance(key, page) else { return Handled::No };
        self.move_by(rows);
        Handled::Yes
    }

    /// Whether `key` asks for help. Once something is typed, the same key is a letter of the text.
    pub fn is_help(&self, key: KeyEvent, context: &Context<'_>) -> bool {
        context.keys.action(key) == Some(Action::Help) && self.field.text().is_empty()
    }

    /// The height of a dialog that holds all choices, within reason.
    pub fn height(&self) -> u16 {
        if self.choices.len() > SHORT_LIST {
            FULL_HEIGHT
        } else {
            (self.choices.len() + self.headings.len()) as u16 + 3
        }
    }

    /// Draws the dialog and its text, and returns the room for the rows.
    pub fn draw_frame(&self, canvas: &mut Canvas<'_>, body: Rect, height: u16) -> Rect {
        let count = (self.choices.len() > SHORT_LIST).then_some(self.matches.len());
        draw_search_frame(canvas, body, height, &self.title, &self.field, count)
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows: Vec<Row> = (0..self.matches.len()).map(Row::Match).collect();
        if self.field.text().trim().is_empty() {
            for heading in self.headings.iter().rev() {
                rows.insert(heading.first, Row::Heading(heading.text));
            }
        }
        rows
    }

    pub fn draw_rows(&self, canvas: &mut Canvas<'_>, mut area: Rect) {
        let width = usize::from(area.width);
        canvas.landmarks.page = area.height.into();
        let rows = self.rows();
        let selected = rows.iter().position(|&row| Some(row) == self.cursor.map(Row::Match)).unwrap_or(0);
        for &row in &rows[page_around(rows.len(), selected, area.height.into())] {
            let row = match row {
                Row::Match(row) => row,
                Row::Heading(text) => {
                    canvas.line(&mut area, canvas.heading(format!(" {text}")));
                    continue;
                }
            };
            let choice = &self.choices[self.matches[row]];
            let is_selected = self.cursor == Some(row);
            let detail = format!(" {} ", shortened(&choice.detail, width / 2).trim_end());
            let label = fit(&choice.label, width.saturating_sub(detail.width() + 3));
            let line = if is_selected {
                Line::styled(format!(" ▸ {label}{detail}"), canvas.theme.selection)
            } else {
                Line::from(vec![format!("   {label}").into(), canvas.quiet(detail)])
            };
            let place = take_top(&mut area, 1);
            canvas.landmarks.add(place, Target::Row(row));
            canvas.render(line, place);
        }
    }
}

/// The rows by which `key` moves the cursor, if it does. Letters are for the text, so these keys are fixed.
pub fn distance(key: KeyEvent, page: usize) -> Option<isize> {
    let page = page.max(1) as isize;
    match key.code {
        KeyCode::Up | KeyCode::BackTab => Some(-1),
        KeyCode::Down | KeyCode::Tab => Some(1),
        KeyCode::PageUp => Some(-page),
        KeyCode::PageDown => Some(page),
        _ => None,
    }
}

/// Draws a dialog with `field` and the `count` of its matches at the top, and returns the room below them.
pub fn draw_search_frame(
    canvas: &mut Canvas<'_>,
    body: Rect,
    height: u16,
    title: &str,
    field: &Field,
    count: Option<usize>,
) -> Rect {
    let width = (body.width * 2 / 3).clamp(84, 110);
    let mut inside = canvas.dialog(centred(body, width, height), title);

    let mut entry = take_top(&mut inside, 1);
    let count = count.map(|count| format!(" {} ", grouped(count))).unwrap_or_default();
    canvas.render(Span::styled(" › ", canvas.theme.key), take_left(&mut entry, 3));
    let room = entry.width.saturating_sub(count.len() as u16);
    canvas.render(&field.area, take_left(&mut entry, room));
    canvas.render(canvas.quiet(count), entry);
    inside
}
