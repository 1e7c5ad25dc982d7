//! Help, pickers, editors and questions, in front of the panes.

use std::sync::Arc;

use ratatui::layout::{Constraint, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType};
use strum::IntoEnumIterator;

use super::Target;
use super::screen::{Screen, fit, page, take_left, take_top, wrapped};
use crate::motif::Motif;
use crate::session::account;
use crate::text::{grouped, printable};
use crate::tui::actions::Action;
use crate::tui::overlay::{Choice, Item, Overlay, Picker, Text};

const HELP_COLUMN: u16 = 72;

fn centred(area: Rect, width: u16, height: u16) -> Rect {
    area.centered(Constraint::Max(width), Constraint::Max(height))
}

impl Screen<'_> {
    pub(super) fn overlay(&mut self, body: Rect) {
        match &self.state.overlay {
            Some(Overlay::Help { top }) => self.help(body, *top),
            Some(Overlay::Inspector { left, top }) => {
                let (width, letters) = self
                    .live
                    .selected(self.state)
                    .map_or((0, 4), |(scan, _)| (scan.search.width() as u16, scan.search.model.pssm.letters() as u16));
                self.inspector(centred(body, (7 * width + 8).max(80), 15 + 2 * letters), *left, *top);
            }
            Some(Overlay::Picker(picker)) => self.picker(body, picker),
            Some(Overlay::Editor { text, field }) => {
                let title =
                    if *text == Text::Notes { "Notes" } else { "Sequences kept in the session: FASTA or bare letters" };
                let inside = self.dialog(centred(body, 100, 30), title);
                self.render(field, inside.inner(ratatui::layout::Margin::new(1, 0)));
            }
            Some(Overlay::Question { question, may_save, .. }) => {
                let width = body.width.min(60);
                let mut inside =
                    self.dialog(centred(body, width, wrapped(question, width.saturating_sub(4)).len() as u16 + 4), "");
                inside = inside.inner(ratatui::layout::Margin::new(1, 0));
                self.prose(&mut inside, question, self.theme.heading);
                self.line(&mut inside, "");
                let answers = [("y", " yes   "), ("s", " save and quit   "), ("Esc", " no")]
                    .into_iter()
                    .filter(|answer| *may_save || answer.0 != "s");
                self.line(
                    &mut inside,
                    answers
                        .flat_map(|(key, meaning)| [Span::styled(key, self.theme.key), meaning.into()])
                        .collect::<Line<'_>>(),
                );
            }
            Some(Overlay::Prompt { .. }) | None => {}
        }
    }

    /// Clears and frames `area`, and returns its inside.
    pub(super) fn dialog(&mut self, area: Rect, title: &str) -> Rect {
        let title = if title.is_empty() { String::new() } else { format!(" {} ", printable(title)) };
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(self.theme.focus).title(title);
        let inside = block.inner(area);
        self.blank(area);
        self.render(block, area);
        self.landmarks.targets.clear();
        inside
    }

    fn help(&mut self, body: Rect, top: usize) {
        let mut lines: Vec<Line<'_>> = Vec::new();
        for group in Action::iter().collect::<Vec<_>>().chunk_by(|a, b| a.about().group == b.about().group) {
            lines.push(Line::styled(format!(" {}", group[0].about().group), self.theme.heading));
            for &action in group {
                let keys = self.keys.keys(action).collect::<Vec<_>>().join(" ");
                let keys = if keys.is_empty() {
                    self.quiet(fit(&self.keys.way_to(Action::Palette), 10))
                } else {
                    Span::styled(fit(&keys, 10), self.theme.key)
                };
                lines.push(Line::from(vec!["  ".into(), keys, action.about().label.into()]));
            }
            lines.push(Line::default());
        }
        lines.push(" A paste works at any time: a matrix, sequences or a path.".into());
        let columns = (body.width.saturating_sub(2) / HELP_COLUMN).clamp(1, 3);
        let mut inside = self.dialog(centred(body, (columns * HELP_COLUMN + 2).max(80), body.height), "Keys");
        let room = usize::from(inside.height) * usize::from(columns);
        (self.landmarks.page, self.landmarks.scroll_limits[0]) = (room, lines.len().saturating_sub(room));
        if top < self.landmarks.scroll_limits[0] {
            self.render(
                Line::from(self.quiet(" ↓ more ")).right_aligned(),
                Rect { y: inside.bottom(), height: 1, ..inside }.intersection(body),
            );
        }
        let (height, mut lines) = (inside.height, lines.into_iter().skip(top.min(self.landmarks.scroll_limits[0])));
        for _ in 0..columns {
            let mut column = take_left(&mut inside, HELP_COLUMN);
            lines.by_ref().take(height.into()).for_each(|line| self.line(&mut column, line));
        }
    }

    fn picker(&mut self, body: Rect, picker: &Picker) {
        let previewed = picker.selected().and_then(|item| self.motif_of(item));
        let height = if picker.files.is_some() || picker.total() > 16 { 32 } else { picker.total() as u16 + 3 };
        let mut inside = self.dialog(centred(body, (body.width * 2 / 3).clamp(84, 110), height), &picker.title);
        let mut entry = take_top(&mut inside, 1);
        let count = if picker.total() > 16 { format!(" {} ", grouped(picker.matches().len())) } else { String::new() };
        self.render(Span::styled(" › ", self.theme.key), take_left(&mut entry, 3));
        let room = entry.width.saturating_sub(count.len() as u16);
        self.render(&picker.field, take_left(&mut entry, room));
        self.render(self.quiet(count), entry);
        if let Some(motif) = &previewed {
            let mut room = inside.inner(ratatui::layout::Margin::new(1, 0));
            let facts = account::motif(motif, None).join(" · ");
            self.preview(&mut room, format!("{} {} · {facts}", motif.id, motif.name), motif);
            inside.height = room.height;
        }
        if picker.matches().len() == 0 && picker.files.is_none() {
            self.line(&mut inside, self.quiet("   Nothing matches."));
        }
        let (width, visible) =
            (usize::from(inside.width), page(picker.matches().len(), picker.cursor.unwrap_or(0), inside.height.into()));
        self.landmarks.page = inside.height.into();
        for (index, item) in picker.matches().enumerate().skip(visible.start).take(visible.len()) {
            let (place, selected) = (take_top(&mut inside, 1), picker.cursor == Some(index));
            let detail = format!(" {} ", fit(&item.detail, width / 2).trim_end());
            let label = format!(
                " {} {}",
                if selected { "▸" } else { " " },
                fit(&item.label, width.saturating_sub(Span::from(&*detail).width() + 3))
            );
            self.landmarks.targets.push((place, Target::Item(index)));
            self.render(
                if selected {
                    Line::styled(label + &detail, self.theme.selection)
                } else {
                    Line::from(vec![label.into(), self.quiet(detail)])
                },
                place,
            );
        }
    }

    fn motif_of(&self, item: &Item) -> Option<Arc<Motif>> {
        let document = &self.state.document;
        match &item.choice {
            Choice::OpenMotif(index) => document.motifs.get(*index)?.read(&document.settings).ok().map(|read| read.0),
            Choice::Jaspar(entry) => entry.motif(Default::default()).ok().map(Arc::new),
            _ => None,
        }
    }
}
