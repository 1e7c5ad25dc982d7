//! What each picker offers, and what picking it does.

use strum::IntoEnumIterator;

use super::Update;
use crate::Result;
use crate::formats::{background, files, hits, jaspar_core, matrix, sites};
use crate::session::{Setting, library};
use crate::text::counted;
use crate::tui::actions::Action;
use crate::tui::filter::Column;
use crate::tui::jobs::{Chore, Export, Purpose, Slot};
use crate::tui::overlay::{Choice, Errand, Item, Overlay, Picker};
use crate::tui::state::{SequenceOrder, Tab};

impl Update<'_> {
    fn offer(&mut self, title: &str, items: impl IntoIterator<Item = Item>) {
        self.state.overlay = Some(Overlay::Picker(Picker::new(title, items.into_iter().collect())));
    }

    fn item_for(&self, action: Action) -> Item {
        Item::new(
            action.about().label,
            self.config.keymap.keys(action).next().unwrap_or_default(),
            Choice::Action(action),
        )
    }

    pub(super) fn pick_command(&mut self) {
        let setting = |setting: Setting| {
            Item::new(
                format!("Set {}", setting.long_name()),
                crate::text::excerpt(&setting.get(&self.state.document.settings)),
                Choice::Setting(setting),
            )
        };
        let actions = Action::iter().filter(|&action| action != Action::Palette).map(|action| self.item_for(action));
        let items: Vec<Item> = actions.chain(Setting::iter().map(setting)).collect();
        self.offer("Commands", items);
    }

    pub(super) fn pick_motif(&mut self) {
        let open = self.state.document.motifs.clone();
        let title = |id: &str, name: &str| if name.is_empty() { id.to_owned() } else { name.to_owned() };
        let own = open.iter().enumerate().map(|(index, entry)| {
            Item::new(title(&entry.id, &entry.name), format!("{} open", entry.id), Choice::OpenMotif(index))
        });
        let built_in = jaspar_core::entries()
            .map(|entry| Item::new(entry.name, format!("{} {}", entry.id, entry.taxon), Choice::Jaspar(entry)));
        self.offer("Find a motif: open ones and JASPAR 2026 CORE", own.chain(built_in));
    }

    pub(super) fn pick_sort(&mut self) {
        if self.state.tab == Tab::Sequences {
            let orders = [
                ("Expected instances", SequenceOrder::Expected),
                ("Evidence", SequenceOrder::Evidence),
                ("Input order", SequenceOrder::Input),
            ];
            return self.offer(
                "Sort sequences by",
                orders.map(|(label, order)| Item::new(label, "", Choice::SortSequences(order))),
            );
        }
        let (current, upstream) = (self.state.sort, self.state.document.settings.upstream);
        let columns = Column::iter().filter(|&column| column != Column::RelPosition || upstream.is_some());
        self.offer(
            "Sort hits by",
            columns.map(|column| {
                Item::new(
                    column.to_string(),
                    if column == current { "again to reverse" } else { "" },
                    Choice::Sort(column),
                )
            }),
        );
    }

    pub(super) fn pick_library(&mut self) {
        let taxa: Vec<&str> = jaspar_core::entries().map(|entry| entry.taxon).collect();
        let mut sizes: Vec<(&str, usize)> = taxa.chunk_by(|a, b| a == b).map(|taxon| (taxon[0], taxon.len())).collect();
        sizes.sort_by_key(|size| std::cmp::Reverse(size.1));
        let built_in = sizes.into_iter().chain([("all", taxa.len())]).map(|(query, size)| {
            Item::new(format!("JASPAR {query}"), counted(size, "motif"), Choice::Library(Some(query)))
        });
        let open =
            Item::new("The open motifs", counted(self.state.document.motifs.len(), "motif"), Choice::Library(None));
        self.offer("Rank which library by enrichment?", built_in.chain([open]));
    }

    pub(super) fn pick_export(&mut self) {
        let item = |what: &str, format: &dyn std::fmt::Display, export: Export| {
            Item::new(format!("{what} as {}", format.to_string().to_uppercase()), "", Choice::Export(export))
        };
        let mut items = Vec::new();
        match self.state.tab {
            Tab::Scores | Tab::Map | Tab::Sequences | Tab::Evaluate | Tab::Sweep => {
                items.push(item("This plot", &"svg", Export::Plots))
            }
            Tab::Changes => items.push(item("Lost and gained hits", &"tsv", Export::Changes)),
            Tab::Discover => items
                .extend(sites::Format::iter().map(|format| item("Discovered sites", &format, Export::Sites(format)))),
            _ => {}
        }
        items.extend(hits::Format::iter().map(|format| item("Hits", &format, Export::Hits(format))));
        items.extend(matrix::Format::iter().map(|format| {
            item(if format == matrix::Format::Svg { "Logo" } else { "Matrix" }, &format, Export::Matrix(format))
        }));
        items.extend(background::Format::iter().map(|format| item("Background", &format, Export::Background(format))));
        self.offer("Export", items);
    }

    /// The start screen.
    pub(super) fn pick_start(&mut self, slots: &[Slot]) {
        let age = |slot: &Slot| match slot.written.elapsed().unwrap_or_default().as_secs() / 60 {
            0 => "just now".to_owned(),
            minutes @ ..90 => format!("{minutes} min ago"),
            minutes @ ..2880 => format!("{} h ago", minutes / 60),
            minutes => format!("{} days ago", minutes / 1440),
        };
        let resume = |slot: &Slot| {
            let detail = format!(
                "{}{}{}",
                if slot.running { "open, " } else { "" },
                if slot.about.unsaved { "unsaved, " } else { "" },
                age(slot)
            );
            Item::new(format!("Resume {}", slot.about.title), detail, Choice::Chore(Chore::Resume(slot.clone())))
        };
        let first = Slot::to_resume(slots);
        let mut items: Vec<Item> = first.map(resume).into_iter().collect();
        items.extend(
            [Action::Demo, Action::Open, Action::FindMotif, Action::NewMotif]
                .map(|action| Item { detail: String::new(), ..self.item_for(action) }),
        );
        let mut listed = Vec::new();
        for file in slots.iter().filter_map(|slot| slot.about.file.as_ref()) {
            if !listed.contains(&file) {
                listed.push(file);
                let (name, folder) = (files::file_name(file), file.parent().unwrap_or(file).display());
                items.push(Item::new(
                    format!("Open {name}"),
                    folder.to_string(),
                    Choice::Chore(Chore::Open(file.clone(), Purpose::Anything)),
                ));
            }
        }
        items.extend(
            slots
                .iter()
                .filter(|&slot| !first.is_some_and(|first| std::ptr::eq(first, slot)))
                .filter(|slot| !slot.about.resumed && (slot.about.unsaved || slot.about.file.is_none()))
                .map(resume),
        );
        items.push(Item { detail: String::new(), ..self.item_for(Action::Quit) });
        self.offer("Start", items);
    }

    pub(super) fn pick_file(&mut self, title: &str, purpose: Purpose) {
        self.state.overlay = Some(Overlay::Picker(Picker::of_files(title, Errand::Open(purpose), "")));
    }

    /// A file name from the motif's, ending in `extension`.
    fn suggested_name(&self, extension: &str) -> String {
        let title =
            self.state.entry().map_or("session", |entry| if entry.name.is_empty() { &entry.id } else { &entry.name });
        format!(
            "{}.{extension}",
            title.chars().take(60).collect::<String>().replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
        )
    }

    pub(super) fn save(&mut self, under_new_name: bool) {
        match self.state.file.clone().filter(|_| !under_new_name) {
            Some(path) => self.start(Chore::Save { path, force: false }),
            None => {
                self.close_overlay();
                let name = self
                    .state
                    .file
                    .as_ref()
                    .map_or_else(|| self.suggested_name("toml"), |file| file.display().to_string());
                self.state.overlay =
                    Some(Overlay::Picker(Picker::of_files("Save the session as", Errand::Save, &name)));
            }
        }
    }

    pub(super) fn start(&mut self, chore: Chore) {
        if matches!(chore, Chore::Save { .. }) {
            self.state.saving = Some(self.state.document.clone());
        }
        self.state.chores.push(chore);
    }

    pub(super) fn choose(&mut self, choice: Choice) -> Result<()> {
        match choice {
            Choice::Action(action) => self.perform(action)?,
            Choice::Setting(setting) => self.edit_setting(setting)?,
            Choice::OpenMotif(index) => self.go_to_motif(index),
            Choice::Jaspar(entry) => {
                self.add_motifs(library::read(format!("jaspar:{}", entry.id).as_ref(), &[], Default::default())?)
            }
            Choice::Sort(column) => self.sort_by(column),
            Choice::SortSequences(order) => {
                (self.state.sequence_order, self.state.rows[Tab::Sequences as usize]) = (order, 0)
            }
            Choice::Library(query) => {
                (self.state.library, self.state.rows[Tab::Library as usize]) = (query, 0);
                self.show(Tab::Library);
            }
            Choice::Export(what) => {
                self.state.overlay = Some(Overlay::Picker(Picker::of_files(
                    "Export to",
                    Errand::Export(what),
                    &self.suggested_name(&what.extension()),
                )))
            }
            Choice::Chore(chore) => self.start(chore),
            Choice::Quit => self.quit_when_written(),
            Choice::File => {}
        }
        Ok(())
    }
}
