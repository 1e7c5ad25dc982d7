//! The start screen: what can be resumed, and the ways to begin.

use std::path::Path;

use crate::formats::files::file_name;
use crate::tui::actions::Action;
use crate::tui::context::{Command, FileCommand};
use crate::tui::dialogs::{FilePicker, Item, Picker};
use crate::tui::files::{Purpose, Slot};

/// `slots` are the autosaves, the latest first.
pub fn start_menu(slots: &[Slot]) -> Picker {
    let action_item = |action: Action| Item::new(action.about().label, "", Command::Perform(action));
    let likeliest = Slot::to_resume(slots);
    let mut items: Vec<Item> = likeliest.map(resume_item).into_iter().collect();
    items.extend([Action::Demo, Action::Open, Action::FindMotif, Action::NewMotif].map(action_item));
    items.push(promoter_item());
    items.push(action_item(Action::ShowVariants));

    let mut listed = Vec::new();
    for file in slots.iter().filter_map(|slot| slot.about.file.as_deref()) {
        if !listed.contains(&file) {
            listed.push(file);
            items.push(file_item(file));
        }
    }
    for slot in slots {
        let is_listed = likeliest.is_some_and(|likeliest| std::ptr::eq(likeliest, slot));
        let is_only_copy = !slot.about.resumed && (slot.about.unsaved || slot.about.file.is_none());
        if is_only_copy && !is_listed {
            items.push(resume_item(slot));
        }
    }
    items.push(action_item(Action::Quit));
    Picker::new("Start", items)
}

/// Asks for the genome. Opening that asks for its annotation, and opening that for a gene.
fn promoter_item() -> Item {
    let picker = FilePicker::to_open("First open the genome (FASTA)", Purpose::Genome);
    Item::new("Promoter: the factors that could bind near a gene", "", Command::OpenDialog(Box::new(picker)))
}

fn resume_item(slot: &Slot) -> Item {
    let open = if slot.running { "open, " } else { "" };
    let unsaved = if slot.about.unsaved { "unsaved, " } else { "" };
    let age = match slot.written.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..90 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    };
    let resume = Command::File(FileCommand::Resume(slot.clone()));
    Item::new(format!("Resume {}", slot.about.title), format!("{open}{unsaved}{age}"), resume)
}

fn file_item(file: &Path) -> Item {
    let folder = file.parent().unwrap_or(file).display().to_string();
    let open = Command::File(FileCommand::Open { path: file.to_owned(), purpose: Purpose::Anything });
    Item::new(format!("Open {}", file_name(file)), folder, open)
}
