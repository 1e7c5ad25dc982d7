//! The start screen: what can be resumed, and the ways to begin.

use std::path::Path;

use super::synonyms;
use crate::formats::files::file_name;
use crate::tui::actions::Action;
use crate::tui::context::{Command, FileCommand};
use crate::tui::dialogs::{Item, Picker};
use crate::tui::files::{Purpose, Slot};

const WELCOME: &str = "A workbench for sequence motifs and the sites that they predict";
const EARLIER_WORK: &str = "Earlier work";

/// `slots` are the autosaves, the latest first.
pub fn start_menu(slots: &[Slot]) -> Picker {
    let likeliest = Slot::to_resume(slots);
    let mut items: Vec<Item> = likeliest.map(|slot| resume_item(slot).under("Go on")).into_iter().collect();
    let jobs = [Action::TuneMatrix, Action::OpenPromoter, Action::OpenPeaks].map(keyless_item);
    let variant = "A variant: which sites does it create or destroy?";
    let variant = Item::new(variant, "", Command::Perform(Action::ShowVariants));
    let variant = variant.also_called(Action::ShowVariants.about().label);
    items.extend(jobs.into_iter().chain([variant]).map(|item| item.under("What do you want to do?")));
    items.extend([Action::Demo, Action::Open, Action::Quit].map(|action| keyless_item(action).under("Or")));

    let mut listed = Vec::new();
    for file in slots.iter().filter_map(|slot| slot.about.file.as_deref()) {
        if !listed.contains(&file) {
            listed.push(file);
            items.push(file_item(file).under(EARLIER_WORK));
        }
    }
    for slot in slots {
        let is_listed = likeliest.is_some_and(|likeliest| std::ptr::eq(likeliest, slot));
        let is_only_copy = !slot.about.resumed && (slot.about.unsaved || slot.about.file.is_none());
        if is_only_copy && !is_listed {
            items.push(resume_item(slot).under(EARLIER_WORK));
        }
    }
    Picker::new("Start", items).alone_under(WELCOME)
}

/// The places that a matrix can come from.
pub fn matrix_menu() -> Picker {
    let sources = [Action::FindMotif, Action::NewMotif, Action::OpenMotifs, Action::Demo];
    Picker::new("Tune which matrix?", sources.map(keyless_item))
}

/// In a menu, a letter is typed into the search. A key that is named there would seem not to work.
fn keyless_item(action: Action) -> Item {
    Item::new(action.about().label, "", Command::Perform(action)).also_called(synonyms::of_action(action))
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
