//! Picks one gene or several from the annotation, by any part of a name.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::field::{Field, looks_like_a_path, one_line};
use super::gene_search::GeneSearch;
use super::list::{FULL_HEIGHT, distance, draw_search_frame};
use crate::formats::annotation::{self, gene_list};
use crate::formats::files::file_name;
use crate::session::GeneChoice;
use crate::text::{grouped, printable};
use crate::tui::context::{Command, Context, Dialog, Flow, Handled, Hint, Scene};
use crate::tui::draw::{Canvas, Target, fit, page_around, scrolled, take_top};
use crate::tui::jobs::{Activity, Lane, Waker};

const POSITION_WIDTH: usize = 25;

type OnChoice = fn(GeneChoice, &mut Context<'_>);

pub struct GenePicker {
    path: PathBuf,
    on_choice: OnChoice,
    search: Lane<PathBuf, GeneSearch>,
    field: Field,
    matches: Vec<annotation::Target>,
    cursor: usize,
    marked: Vec<annotation::Target>,
    /// Whether a name has been typed since the last mark. Enter then takes that gene too.
    has_new_text: bool,
}

impl GenePicker {
    /// `path` is the annotation, which need not have been read yet.
    pub fn new(path: PathBuf, on_choice: OnChoice) -> Self {
        Self {
            path,
            on_choice,
            search: Lane::default(),
            field: Field::suggesting(""),
            matches: Vec::new(),
            cursor: 0,
            marked: Vec::new(),
            has_new_text: false,
        }
    }

    fn narrow(&mut self) {
        let Some(search) = self.search.done() else { return };
        self.matches = search.matches(self.field.text().trim());
        self.cursor = 0;
    }

    fn after_typing(&mut self) {
        self.has_new_text = !self.field.text().trim().is_empty();
        self.narrow();
    }

    /// Whether a comma now separates two names, rather than being part of one such as yeast's ARG5,6.
    fn is_ended_by_comma(&self) -> bool {
        let (Some(search), Some(&selected)) = (self.search.done(), self.matches.get(self.cursor)) else { return false };
        let with_comma = format!("{},", self.field.text().trim().to_ascii_lowercase());
        !search.name_of(selected).to_ascii_lowercase().starts_with(&with_comma)
    }

    fn toggle_mark(&mut self) {
        let Some(&selected) = self.matches.get(self.cursor) else { return };
        match self.marked.iter().position(|&marked| marked == selected) {
            Some(_) if self.has_new_text => {}
            Some(place) => {
                self.marked.remove(place);
            }
            None => self.marked.push(selected),
        }
        // The list stays for more marks, and the next letter starts another name.
        self.field = Field::suggesting(self.field.text());
        self.has_new_text = false;
    }

    fn accept(&mut self, context: &mut Context<'_>) -> Flow {
        let mut targets = self.marked.clone();
        if targets.is_empty() || self.has_new_text {
            targets.extend(self.matches.get(self.cursor));
        }
        self.choose(targets, context)
    }

    fn accept_all_listed(&mut self, context: &mut Context<'_>) -> Flow {
        self.choose([&self.marked[..], &self.matches].concat(), context)
    }

    fn choose(&self, mut targets: Vec<annotation::Target>, context: &mut Context<'_>) -> Flow {
        let Some(search) = self.search.done().filter(|_| !targets.is_empty()) else { return Flow::Stay };
        let mut seen = rustc_hash::FxHashSet::default();
        targets.retain(|&target| seen.insert(target));

        let whole_genes = targets.iter().filter(|target| target.transcript.is_none()).count();
        let choice = if whole_genes > 1 && whole_genes == search.annotation.genes().len() {
            GeneChoice::All
        } else {
            GeneChoice::Names(targets.into_iter().map(|target| search.name_of(target).to_owned()).collect())
        };
        let on_choice = self.on_choice;
        context.ask(Command::run(move |context| {
            on_choice(choice, context);
            Ok(())
        }));
        Flow::Close
    }

    fn draw_rows(&self, canvas: &mut Canvas<'_>, mut area: Rect, search: &Arc<GeneSearch>) {
        let width = usize::from(area.width).saturating_sub(3);
        canvas.line(&mut area, canvas.quiet(format!("   {}", columns(["symbol", "ID", "aliases", "position"], width))));
        if self.matches.is_empty() {
            canvas.line(&mut area, canvas.quiet("   No gene has such a name. Try a part of it, or its ID."));
        }

        canvas.landmarks.page = area.height.into();
        for row in page_around(self.matches.len(), self.cursor, area.height.into()) {
            let target = self.matches[row];
            let gene = &search.annotation.genes()[target.gene];
            let id = target.transcript.map_or(&gene.id, |transcript| &gene.transcripts[transcript].id);
            let start = target.transcript.map_or(gene.start(), |transcript| gene.transcripts[transcript].start);
            let chromosome = &search.annotation.chromosomes()[gene.chromosome];
            let position = format!("{chromosome}:{} {}", grouped(start as usize + 1), gene.strand.sign());
            let text = columns([gene.symbol.as_deref().unwrap_or(""), id, &gene.aliases.join(" "), &position], width);

            let mark = if self.marked.contains(&target) { '*' } else { ' ' };
            let line = if row == self.cursor {
                Line::styled(format!("{mark}▸ {text}"), canvas.theme.selection)
            } else {
                Line::from(format!("{mark}  {text}"))
            };
            let place = take_top(&mut area, 1);
            canvas.landmarks.add(place, Target::Row(row));
            canvas.render(line, place);
        }
    }

    fn draw_marked(&self, canvas: &mut Canvas<'_>, area: Rect, search: &GeneSearch) {
        // The newest come first, because the line may be too short for all.
        let names: Vec<&str> = self.marked.iter().rev().map(|&target| search.name_of(target)).collect();
        let text = format!(" {} marked: {}", grouped(names.len()), printable(&names.join(", ")));
        canvas.render(Span::styled(fit(&text, area.width.into()), canvas.theme.good), area);
    }
}

/// The symbol, ID, aliases and position side by side in `width`.
fn columns(cells: [&str; 4], width: usize) -> String {
    let position = POSITION_WIDTH.min(width / 3);
    let id = 19.min(width / 4);
    let symbol = width / 6;
    let aliases = width.saturating_sub(symbol + id + position + 3);
    let fitted = cells.into_iter().zip([symbol, id, aliases, position]).map(|(cell, room)| fit(&printable(cell), room));
    fitted.collect::<Vec<_>>().join(" ")
}

impl Dialog for GenePicker {
    fn draw(&self, canvas: &mut Canvas<'_>, body: Rect, _: &Scene<'_>) {
        let title = format!("Find a gene in {}", printable(&file_name(&self.path)));
        let count = self.search.done().map(|_| self.matches.len());
        let mut inside = draw_search_frame(canvas, body, FULL_HEIGHT, &title, &self.field, count);

        if let Some(error) = self.search.error() {
            return canvas.prose(&mut inside, &error.to_string(), canvas.theme.error);
        }
        let Some(search) = self.search.done() else {
            return canvas.line(&mut inside, canvas.quiet("   Reading the annotation…"));
        };
        if !self.marked.is_empty() && inside.height > 0 {
            inside.height -= 1;
            self.draw_marked(canvas, Rect { y: inside.bottom(), height: 1, ..inside }, search);
        }
        self.draw_rows(canvas, inside, search);
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::Fixed("Type", "a name"),
            Hint::Fixed("Enter", "accept"),
            Hint::Fixed("Space", "mark several"),
            Hint::Fixed("Ctrl-A", "all listed"),
            Hint::Fixed("Esc", "cancel"),
            Hint::Fixed("↑/↓", "select"),
        ]
    }

    fn key(&mut self, key: KeyEvent, context: &mut Context<'_>) -> Flow {
        match (key.code, key.modifiers) {
            (KeyCode::Enter, _) => return self.accept(context),
            (KeyCode::Char('a'), KeyModifiers::CONTROL) => return self.accept_all_listed(context),
            (KeyCode::Char(' '), _) if !self.has_new_text || !self.matches.is_empty() => self.toggle_mark(),
            (KeyCode::Char(','), _) if self.has_new_text && self.is_ended_by_comma() => {
                self.toggle_mark();
                // A space may follow the comma, and must not take the mark off again.
                self.has_new_text = true;
            }
            _ => match distance(key, context.landmarks.page) {
                Some(rows) => self.scroll(rows, context),
                None if self.field.type_key(key) => self.after_typing(),
                None => {}
            },
        }
        Flow::Stay
    }

    /// A list of names closes the picker, and then sets the genes as any pasted list does.
    fn paste(&mut self, text: &str, _: &mut Context<'_>) -> Handled {
        if !one_line(text).is_some_and(|line| !looks_like_a_path(&line) && gene_list::typed(&line).len() == 1) {
            return Handled::No;
        }
        self.field.paste(text);
        self.after_typing();
        Handled::Yes
    }

    fn click(&mut self, target: Option<Target>, context: &mut Context<'_>) -> Flow {
        let Some(Target::Row(row)) = target else { return Flow::Stay };
        self.cursor = row;
        if self.marked.is_empty() {
            return self.accept(context);
        }
        self.has_new_text = false;
        self.toggle_mark();
        Flow::Stay
    }

    fn scroll(&mut self, rows: isize, _: &mut Context<'_>) {
        self.cursor = scrolled(self.cursor, rows, self.matches.len().saturating_sub(1));
    }

    fn follow(&mut self, scene: &Scene<'_>, waker: &Waker) {
        let loader = scene.results.loader.clone();
        let has_arrived = self.search.want(Some(self.path.clone()), waker, move |path, worker| {
            loader.annotation(&path, worker.progress).map(GeneSearch::new)
        });
        if has_arrived {
            self.narrow();
        }
    }

    fn activity(&self) -> Option<Activity> {
        self.search.activity("loading")
    }
}
