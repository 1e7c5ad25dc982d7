//! A path that is typed over a list of what its folder holds.

use std::path::PathBuf;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Rect;

use super::field::{Field, one_line, typed_path};
use super::list::{Choice, FULL_HEIGHT, NarrowingList};
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Dialog, FileCommand, Flow, Handled, Hint, Scene};
use crate::tui::draw::{Canvas, Target};
use crate::tui::files::{Purpose, names_in};
use crate::tui::jobs::{Activity, Lane, Waker};

const PARENT: &str = "../";

pub struct FilePicker {
    list: NarrowingList,
    names: Lane<PathBuf, Vec<String>>,
    /// The folder whose names the list holds.
    listed: Option<PathBuf>,
    /// To open, Enter takes the best match. To write, it takes the typed name, so that no file is replaced by accident.
    selects_best_match: bool,
    command_for: Box<dyn Fn(PathBuf) -> FileCommand>,
}

impl FilePicker {
    pub fn to_open(title: &str, purpose: Purpose) -> Self {
        let command_for = move |path| FileCommand::Open { path, purpose: purpose.clone() };
        Self { selects_best_match: true, ..Self::to_write(title, "", command_for) }
    }

    pub fn to_write(title: &str, suggestion: &str, command_for: impl Fn(PathBuf) -> FileCommand + 'static) -> Self {
        Self {
            list: NarrowingList::new(title, Field::suggesting(suggestion), Vec::new()),
            names: Lane::default(),
            listed: None,
            selects_best_match: false,
            command_for: Box::new(command_for),
        }
    }

    /// Starts in `folder`, which a typed character replaces.
    pub fn suggesting_folder(mut self, folder: &std::path::Path) -> Self {
        self.list.field = Field::suggesting(&format!("{}/", folder.display()));
        self
    }

    /// Starts in `folder`, and typing goes on after it.
    pub fn inside(mut self, folder: &std::path::Path) -> Self {
        self.set_text(&format!("{}/", folder.display()));
        self
    }

    fn set_text(&mut self, text: &str) {
        self.list.field = Field::continuing(text);
        self.narrow();
    }

    /// With its final `/`.
    fn typed_folder(&self) -> &str {
        let text = self.list.field.text();
        &text[..text.rfind('/').map_or(0, |slash| slash + 1)]
    }

    fn typed_name(&self) -> &str {
        &self.list.field.text()[self.typed_folder().len()..]
    }

    fn folder(&self) -> PathBuf {
        typed_path(&format!("{}.", self.typed_folder()))
    }

    /// A name must hold the typed text, because a loose match could open a file other than the one that was meant.
    fn narrow(&mut self) {
        let typed = self.typed_name().to_owned();
        let wanted = typed.to_lowercase();
        let fits = |name: &str| {
            let is_hidden = name.starts_with('.') && name != PARENT && !wanted.starts_with('.');
            name.to_lowercase().contains(&wanted) && !is_hidden
        };
        let is_listed = self.listed == Some(self.folder());
        let choices = &self.list.choices;
        let matches = (0..choices.len()).filter(|&index| is_listed && fits(&choices[index].label)).collect();
        self.list.narrow_to(matches, &typed);
        self.list.cursor = self.selects_best_match.then_some(0);
    }

    fn selected_name(&self) -> Option<&str> {
        self.list.selected().map(|index| self.list.choices[index].label.as_str())
    }

    /// Types as much as the names that start with the text share, or all of a name that was moved to or stands alone.
    fn complete(&mut self) {
        let mut names = self.list.matches().map(|choice| choice.label.as_str());
        let starting = names.clone().filter(|name| name.starts_with(self.typed_name()) && *name != PARENT);
        let moved_to = self.selected_name().filter(|_| self.list.cursor > Some(0));
        let Some(name) = moved_to.or(starting.reduce(shared_start)).or(names.next()) else { return };
        let completed = format!("{}{name}", self.typed_folder());
        drop(names);
        self.set_text(&completed);
    }

    fn accept(&mut self, context: &mut Context<'_>) -> Flow {
        let text = format!("{}{}", self.typed_folder(), self.selected_name().unwrap_or(self.typed_name()));
        if text.ends_with('/') || text.trim().is_empty() {
            self.set_text(&text);
            return Flow::Stay;
        }
        context.ask(Command::File((self.command_for)(typed_path(&text))));
        Flow::Close
    }
}

fn shared_start<'a>(one: &'a str, other: &'a str) -> &'a str {
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    &one[..shared.map(|(character, _)| character.len_utf8()).sum()]
}

impl Dialog for FilePicker {
    fn draw(&self, canvas: &mut Canvas<'_>, body: Rect, _: &Scene<'_>) {
        let inside = self.list.draw_frame(canvas, body, FULL_HEIGHT);
        self.list.draw_rows(canvas, inside);
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::Fixed("Type", "a path"),
            Hint::Fixed("Tab", "complete"),
            Hint::Fixed("↑/↓", "select"),
            Hint::Fixed("Enter", "accept"),
            Hint::Fixed("Esc", "cancel"),
        ]
    }

    fn key(&mut self, key: KeyEvent, context: &mut Context<'_>) -> Flow {
        match key.code {
            KeyCode::Enter => return self.accept(context),
            KeyCode::Tab => self.complete(),
            _ if self.list.is_help(key, context) => {
                context.ask(Command::Perform(Action::Help));
                return Flow::Cancel;
            }
            _ if self.list.navigate(key, context.landmarks.page) == Handled::Yes => {}
            _ if self.list.field.type_key(key) => self.narrow(),
            _ => {}
        }
        Flow::Stay
    }

    fn paste(&mut self, text: &str, _: &mut Context<'_>) -> Handled {
        let Some(line) = one_line(text) else { return Handled::No };
        // A whole path does not continue the folder that the picker started in.
        if line.starts_with('/') || line.starts_with("~/") {
            self.set_text(&line);
        } else {
            self.list.field.paste(&line);
            self.narrow();
        }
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

    fn follow(&mut self, _: &Scene<'_>, waker: &Waker) {
        let folder = self.folder();
        self.names.want(Some(folder.clone()), waker, |folder, worker| names_in(&folder, worker.progress));
        if let Some(names) = self.names.done()
            && self.listed.as_ref() != Some(&folder)
        {
            self.list.choices =
                names.iter().map(|name| Choice { label: name.clone(), detail: String::new() }).collect();
            self.listed = Some(folder);
            self.narrow();
        }
    }

    fn activity(&self) -> Option<Activity> {
        self.names.activity("listing")
    }
}
