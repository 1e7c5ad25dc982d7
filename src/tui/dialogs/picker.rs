//! A menu that narrows as the user types.

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Margin, Rect};

use super::field::{Field, looks_like_a_path, one_line};
use super::list::{Choice, NarrowingList};
use crate::formats::variants::looks_typed;
use crate::motif::Motif;
use crate::session::account;
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Dialog, Flow, Handled, Hint, Scene};
use crate::tui::draw::{Canvas, Target, logo_preview, shortened, take_bottom};

/// A longer paste is a sequence or a matrix rather than something to search for.
const LONGEST_PASTED_QUERY: usize = 20;

type Preview = Box<dyn Fn() -> Option<Arc<Motif>>>;

pub struct Item {
    choice: Choice,
    effect: Effect,
}

struct Effect {
    command: Option<Command>,
    preview: Option<Preview>,
    /// More about the item, which is found only by its exact words.
    description: String,
}

impl Item {
    pub fn new(label: impl Into<String>, detail: impl Into<String>, command: Command) -> Self {
        let choice = Choice { label: label.into(), detail: detail.into() };
        Self { choice, effect: Effect { command: Some(command), preview: None, description: String::new() } }
    }

    /// The description is shown under the list while the item is selected, and its words find the item.
    pub fn described(mut self, description: String) -> Self {
        self.effect.description = description;
        self
    }

    /// The motif's logo is shown while the item is selected.
    pub fn previewing(mut self, motif: impl Fn() -> Option<Arc<Motif>> + 'static) -> Self {
        self.effect.preview = Some(Box::new(motif));
        self
    }
}

pub struct Picker {
    list: NarrowingList,
    /// One for each choice.
    effects: Vec<Effect>,
}

impl Picker {
    pub fn new(title: &str, items: impl IntoIterator<Item = Item>) -> Self {
        let (choices, effects) = items.into_iter().map(|item| (item.choice, item.effect)).unzip();
        let mut list = NarrowingList::new(title, Field::suggesting(""), choices);
        list.cursor = Some(0);
        Self { list, effects }
    }

    fn narrow(&mut self) {
        let typed = self.list.field.text().trim().to_owned();
        let choices = &self.list.choices;
        let matches = if typed.is_empty() {
            (0..choices.len()).collect()
        } else {
            let text_of = |choice: &Choice| format!("{} {}", choice.label, choice.detail).to_lowercase();
            let texts: Vec<String> = choices.iter().map(text_of).collect();
            let mut matcher = frizbee::Matcher::from_query(&typed.to_lowercase(), &frizbee::Config::default());
            let loose = matcher.match_list(&texts).iter().map(|found| found.index as usize).collect();
            self.with_described(loose, &texts, &typed.to_lowercase())
        };
        self.list.narrow_to(matches, &typed);
        self.list.cursor = Some(0);
    }

    /// Adds the items that have every typed word if their description counts. They come after the items that have
    /// them without it, and before those that only resemble them.
    fn with_described(&self, loose: Vec<usize>, texts: &[String], typed: &str) -> Vec<usize> {
        let has_words = |text: &str| typed.split_whitespace().all(|word| text.contains(word));
        let is_described = |index: &usize| {
            let text = &texts[*index];
            !has_words(text) && has_words(&format!("{text} {}", self.effects[*index].description.to_lowercase()))
        };
        let described: Vec<usize> = (0..texts.len()).filter(is_described).collect();
        if described.is_empty() {
            return loose;
        }
        let (exact, mut rest): (Vec<usize>, Vec<usize>) =
            loose.into_iter().partition(|&index| has_words(&texts[index]));
        rest.retain(|index| described.binary_search(index).is_err());
        [exact, described, rest].concat()
    }

    fn accept(&mut self, context: &mut Context<'_>) -> Flow {
        let Some(command) = self.list.selected().and_then(|index| self.effects[index].command.take()) else {
            return Flow::Stay;
        };
        context.ask(command);
        Flow::Close
    }

    fn description(&self) -> Option<&str> {
        Some(self.effects[self.list.selected()?].description.as_str()).filter(|text| !text.is_empty())
    }

    fn previewed(&self) -> Option<Arc<Motif>> {
        self.effects[self.list.selected()?].preview.as_ref()?()
    }
}

impl Dialog for Picker {
    fn draw(&self, canvas: &mut Canvas<'_>, body: Rect, _: &Scene<'_>) {
        let mut inside = self.list.draw_frame(canvas, body, self.list.height());
        if let Some(motif) = self.previewed() {
            let mut room = inside.inner(Margin::new(1, 0));
            if let Some(description) = self.description() {
                let mut last_row = take_bottom(&mut room, 1);
                canvas.line(&mut last_row, canvas.quiet(shortened(description, room.width.into())));
            }
            let facts = account::motif(&motif, None).join(" · ");
            logo_preview(canvas, &mut room, format!("{} {} · {facts}", motif.id, motif.name), &motif);
            inside.height = room.height;
        }
        if self.list.matches().len() == 0 {
            canvas.line(&mut inside, canvas.quiet("   Nothing matches."));
        }
        self.list.draw_rows(canvas, inside);
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::Fixed("Type", "to search"),
            Hint::Fixed("↑/↓", "select"),
            Hint::Fixed("Enter", "accept"),
            Hint::Fixed("Esc", "cancel"),
        ]
    }

    fn key(&mut self, key: KeyEvent, context: &mut Context<'_>) -> Flow {
        if key.code == KeyCode::Enter {
            return self.accept(context);
        }
        if self.list.is_help(key, context) {
            context.ask(Command::Perform(Action::Help));
            return Flow::Cancel;
        }
        if self.list.navigate(key, context.landmarks.page) == Handled::No && self.list.field.type_key(key) {
            self.narrow();
        }
        Flow::Stay
    }

    fn paste(&mut self, text: &str, _: &mut Context<'_>) -> Handled {
        let is_query =
            one_line(text).is_some_and(|line| !looks_like_a_path(&line) && line.len() <= LONGEST_PASTED_QUERY);
        if !is_query || looks_typed(text) {
            return Handled::No;
        }
        self.list.field.paste(text);
        self.narrow();
        Handled::Yes
    }

    fn click(&mut self, target: Option<Target>, context: &mut Context<'_>) -> Flow {
        let Some(Target::Row(row)) = target else { return Flow::Stay };
        self.list.cursor = Some(row);
        self.accept(context)
    }

    fn scroll(&mut self, rows: isize, _: &mut Context<'_>) {
        self.list.move_by(rows);
    }
}
