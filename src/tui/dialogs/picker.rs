//! A menu that narrows as the user types.

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};
use indexmap::IndexSet;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;

use super::field::{Field, looks_like_a_path, one_line};
use super::list::{Choice, Heading, NarrowingList};
use super::search::{Searchable, search};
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
    heading: Option<&'static str>,
    effect: Effect,
}

struct Effect {
    command: Option<Command>,
    preview: Option<Preview>,
    description: String,
    words: Searchable,
}

impl Item {
    pub fn new(label: impl Into<String>, detail: impl Into<String>, command: Command) -> Self {
        let choice = Choice { label: label.into(), detail: detail.into() };
        let shown = format!("{} {}", choice.label, choice.detail).to_lowercase();
        let words = Searchable { shown, related: String::new() };
        let effect = Effect { command: Some(command), preview: None, description: String::new(), words };
        Self { choice, heading: None, effect }
    }

    /// Items that follow each other under one heading share it.
    pub fn under(self, heading: &'static str) -> Self {
        Self { heading: Some(heading), ..self }
    }

    /// These words find the item too.
    pub fn also_called(mut self, words: &str) -> Self {
        self.effect.words.related += &format!(" {}", words.to_lowercase());
        self
    }

    /// The description is shown under the item's logo, and its words find the item.
    pub fn described(mut self, description: String) -> Self {
        self = self.also_called(&description);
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
    /// Whether a label is also found by some of its letters, as `FOS::JUN` is by `fosjun`.
    has_names: bool,
    /// What stands above it when it has the screen to itself.
    welcome: Option<&'static str>,
}

impl Picker {
    pub fn new(title: &str, items: impl IntoIterator<Item = Item>) -> Self {
        let mut choices = Vec::new();
        let mut effects = Vec::new();
        let mut headings: Vec<Heading> = Vec::new();
        for item in items {
            if let Some(text) = item.heading.filter(|&text| headings.last().is_none_or(|last| last.text != text)) {
                headings.push(Heading { text, first: choices.len() });
            }
            choices.push(item.choice);
            effects.push(item.effect);
        }
        let mut list = NarrowingList::new(title, Field::suggesting(""), choices);
        list.cursor = Some(0);
        list.headings = headings;
        Self { list, effects, has_names: false, welcome: None }
    }

    /// A picker of names, which people abbreviate and misremember.
    pub fn of_names(title: &str, items: impl IntoIterator<Item = Item>) -> Self {
        Self { has_names: true, ..Self::new(title, items) }
    }

    /// It hides the panes, and has `welcome` above it.
    pub fn alone_under(self, welcome: &'static str) -> Self {
        Self { welcome: Some(welcome), ..self }
    }

    fn narrow(&mut self) {
        let typed = self.list.field.text().trim().to_owned();
        let words = self.effects.iter().map(|effect| &effect.words);
        let mut matches = search(words.clone(), &typed);
        if self.has_names && !typed.is_empty() {
            let names: Vec<&str> = words.map(|words| words.shown.as_str()).collect();
            let mut matcher = frizbee::Matcher::from_query(&typed.to_lowercase(), &frizbee::Config::default());
            let mut all: IndexSet<usize> = matches.into_iter().collect();
            all.extend(matcher.match_list(&names).iter().map(|found| found.index as usize));
            matches = all.into_iter().collect();
        }
        self.list.narrow_to(matches, &typed);
        self.list.cursor = Some(0);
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
        if self.welcome.is_some() {
            canvas.blank(body);
        }
        let mut inside = self.list.draw_frame(canvas, body, self.list.height());
        // The border, the line to type in and a blank row lie between the two.
        if let Some((welcome, y)) = self.welcome.zip(inside.y.checked_sub(4).filter(|&y| y >= body.y)) {
            canvas.render(Line::from(welcome).centered(), Rect { y, height: 1, ..body });
        }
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
