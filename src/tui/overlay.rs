//! What can stand in front of the panes and take the keys.

use std::path::PathBuf;

use ratatui::style::Style;
use tui_textarea::{CursorMove, TextArea};

use super::actions::Action;
use super::filter::Column;
use super::jobs::{Chore, Export, Purpose};
use super::state::SequenceOrder;
use crate::session::{Setting, Settings};

pub enum Overlay {
    Help {
        top: usize,
    },
    /// The first position on show, and the first row of substitutions.
    Inspector {
        left: usize,
        top: usize,
    },
    Picker(Picker),
    /// One line of text, applied as it is typed where that is harmless.
    Prompt {
        subject: Subject,
        field: TextArea<'static>,
        fault: Option<String>,
    },
    Editor {
        text: Text,
        field: TextArea<'static>,
    },
    /// `y` does `yes`. If `may_save`, `s` saves first.
    Question {
        question: String,
        yes: Choice,
        may_save: bool,
    },
}

/// What a prompt asks for.
#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    /// With the settings that hold while the text is invalid.
    Setting(Setting, Box<Settings>),
    Cell,
    Filter,
    Name,
    Width,
}

/// The texts, besides the matrix, that have an editor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Text {
    Notes,
    Sequences,
}

/// What picking an item or answering yes does.
#[derive(Debug, Clone)]
pub enum Choice {
    Action(Action),
    Setting(Setting),
    OpenMotif(usize),
    Jaspar(crate::formats::jaspar_core::Entry),
    Sort(Column),
    SortSequences(SequenceOrder),
    Library(Option<&'static str>),
    Export(Export),
    /// The label, which is a name in the file picker's folder. A folder's ends in `/`.
    File,
    Chore(Chore),
    Quit,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub label: String,
    pub detail: String,
    pub choice: Choice,
}

impl Item {
    pub fn new(label: impl Into<String>, detail: impl Into<String>, choice: Choice) -> Self {
        Self { label: label.into(), detail: detail.into(), choice }
    }
}

/// What a file picker is for.
#[derive(Debug, Clone)]
pub enum Errand {
    Open(Purpose),
    Save,
    Export(Export),
}

/// A list that narrows as the user types.
pub struct Picker {
    pub title: String,
    pub field: TextArea<'static>,
    items: Vec<Item>,
    matches: Vec<usize>,
    /// `None` while Enter would take the text as it is typed.
    pub cursor: Option<usize>,
    /// For a file picker: what the file is for, and the folder whose names `items` are.
    pub files: Option<(Errand, Option<PathBuf>)>,
}

pub fn text_area(text: &str) -> TextArea<'static> {
    let mut area = TextArea::new(text.split('\n').map(str::to_owned).collect());
    area.set_cursor_line_style(Style::new());
    area.set_selection_style(Style::new().underlined().bold());
    area
}

/// A line whose text the first typed character replaces, and which an arrow key starts to edit.
pub fn line_field(text: &str) -> TextArea<'static> {
    let mut field = text_area(&crate::text::printable(text));
    if !text.is_empty() {
        field.select_all();
    }
    field
}

impl Picker {
    pub fn new(title: impl Into<String>, items: Vec<Item>) -> Self {
        Self {
            title: title.into(),
            field: line_field(""),
            matches: (0..items.len()).collect(),
            items,
            cursor: Some(0),
            files: None,
        }
    }

    pub fn of_files(title: impl Into<String>, errand: Errand, suggestion: &str) -> Self {
        Self {
            field: line_field(suggestion),
            cursor: None,
            files: Some((errand, None)),
            ..Self::new(title, Vec::new())
        }
    }

    pub fn text(&self) -> &str {
        &self.field.lines()[0]
    }

    pub fn set_text(&mut self, text: &str) {
        self.field = text_area(text);
        self.field.move_cursor(CursorMove::End);
        self.narrow();
    }

    /// The typed folder, with its final `/`, and the name after it.
    pub fn folder_and_name(&self) -> (&str, &str) {
        self.text().split_at(self.text().rfind('/').map_or(0, |slash| slash + 1))
    }

    /// The folder that a file picker should list.
    pub fn folder(&self) -> Option<PathBuf> {
        self.files.as_ref().map(|_| typed_path(&format!("{}.", self.folder_and_name().0)))
    }

    pub fn set_names(&mut self, folder: PathBuf, names: &[String]) {
        if let Some((_, listed)) = self.files.as_mut().filter(|files| files.1.as_ref() != Some(&folder)) {
            *listed = Some(folder);
            self.items = names.iter().map(|name| Item::new(name, "", Choice::File)).collect();
            self.narrow();
        }
    }

    pub fn total(&self) -> usize {
        self.items.len()
    }

    pub fn matches(&self) -> impl ExactSizeIterator<Item = &Item> + Clone {
        self.matches.iter().map(|&index| &self.items[index])
    }

    pub fn selected(&self) -> Option<&Item> {
        self.matches.get(self.cursor?).map(|&index| &self.items[index])
    }

    /// Types as much as the names that start with the text share, or all of a name that was moved to or stands alone.
    pub fn complete(&mut self) {
        let (folder, typed) = self.folder_and_name();
        let names = self.matches().map(|item| &*item.label);
        let starting = names.clone().filter(|name| name.starts_with(typed) && *name != "../");
        let shared = starting.reduce(|shared, name| {
            &shared[..shared
                .chars()
                .zip(name.chars())
                .take_while(|pair| pair.0 == pair.1)
                .map(|pair| pair.0.len_utf8())
                .sum()]
        });
        let chosen = self.selected().filter(|_| self.cursor > Some(0)).map(|item| &*item.label);
        let text = chosen.or(shared).or({ names }.next()).map(|name| format!("{folder}{name}"));
        text.into_iter().for_each(|text| self.set_text(&text));
    }

    pub fn move_by(&mut self, rows: isize) {
        self.cursor = Some(
            self.cursor
                .map_or(0, |cursor| cursor.saturating_add_signed(rows))
                .min(self.matches.len().saturating_sub(1)),
        );
    }

    /// Finds the items that match the text: whole words first, then beginnings, then the rest.
    pub fn narrow(&mut self) {
        let typed = if self.files.is_some() { self.folder_and_name().1 } else { self.text().trim() };
        let wanted = typed.to_lowercase();
        let mut matches: Vec<usize> = match &self.files {
            Some((_, listed)) if *listed != self.folder() => Vec::new(),
            // A loose match could open a file other than the one that was meant.
            Some(_) => {
                let fits = |name: &str| {
                    name.to_lowercase().contains(&wanted)
                        && (!name.starts_with('.') || name == "../" || wanted.starts_with('.'))
                };
                (0..self.items.len()).filter(|&index| fits(&self.items[index].label)).collect()
            }
            None if wanted.is_empty() => (0..self.items.len()).collect(),
            None => {
                let texts: Vec<String> =
                    self.items.iter().map(|item| format!("{} {}", item.label, item.detail).to_lowercase()).collect();
                frizbee::Matcher::from_query(&wanted, &frizbee::Config::default())
                    .match_list(&texts)
                    .iter()
                    .map(|found| found.index as usize)
                    .collect()
            }
        };
        matches.sort_by_cached_key(|&index| {
            let label = self.items[index].label.to_lowercase();
            let ranks = [
                self.items[index].label == typed,
                label == wanted,
                label.starts_with(&wanted),
                label.contains(&wanted),
            ];
            ranks.iter().position(|&holds| holds).map_or((ranks.len(), 0), |rank| (rank, index))
        });
        self.matches = matches;
        self.cursor = matches!(self.files, None | Some((Errand::Open(_), _))).then_some(0);
    }
}

/// A path as typed or dropped onto the terminal, with `~` for the home folder.
pub fn typed_path(text: &str) -> PathBuf {
    shellexpand::tilde(text.trim().trim_matches(['\'', '"'])).into_owned().into()
}
