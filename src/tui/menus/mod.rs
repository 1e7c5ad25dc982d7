//! The menus that belong to no one view, and the actions that only open a dialog.

mod export;
mod start;
mod synonyms;

use std::sync::Arc;

use strum::IntoEnumIterator;

pub use self::export::export_menu;
pub use self::start::start_menu;
use super::actions::{Action, QUESTIONS};
use super::context::{Command, Context, Handled};
use super::dialogs::{FilePicker, GenePicker, Help, Item, Picker, TextEditor};
use super::edits;
use super::files::Purpose;
use super::keys::Keymap;
use super::state::State;
use crate::formats::jaspar_core::Annotation;
use crate::formats::{jaspar_core, motif_source};
use crate::session::Setting;
use crate::text::excerpt;

pub fn perform(action: Action, context: &mut Context<'_>) -> Handled {
    match action {
        Action::Palette => context.open_dialog(palette(context)),
        Action::ChooseView => context.open_dialog(view_menu(context.keys)),
        Action::TuneMatrix => context.open_dialog(start::matrix_menu()),
        Action::OpenPromoter => {
            context.open_dialog(FilePicker::to_open("First open the genome (FASTA)", Purpose::Genome))
        }
        Action::OpenPeaks => {
            context.open_dialog(FilePicker::to_open("Open the peaks (FASTA, BED or narrowPeak)", Purpose::Peaks))
        }
        Action::Help => context.open_dialog(Help::default()),
        Action::FindMotif => context.open_dialog(motif_picker(context.state)),
        Action::FindGene => find_gene(context),
        Action::Notes => context.open_dialog(TextEditor::of_notes(&context.state.document)),
        Action::TypeSequences => context.open_dialog(TextEditor::of_sequences(&context.state.document)),
        Action::Open => context
            .open_dialog(FilePicker::to_open("Open sequences, motifs, regions, genes or a session", Purpose::Anything)),
        Action::OpenMotifs => context.open_dialog(FilePicker::to_open("Open motifs", Purpose::Motifs)),
        Action::OpenSequences => context.open_dialog(FilePicker::to_open("Open sequences", Purpose::Sequences)),
        Action::AddSequences => context.open_dialog(FilePicker::to_open("Add sequences", Purpose::MoreSequences)),
        _ => return Handled::No,
    }
    Handled::Yes
}

fn find_gene(context: &mut Context<'_>) {
    match context.state.settings().annotation.clone() {
        Some(path) => context.open_dialog(GenePicker::new(path, edits::genes::choose)),
        None => context.open_dialog(FilePicker::to_open("First open the genome's GTF or GFF3", Purpose::Anything)),
    }
}

/// An action with its key, so that a menu teaches the keys.
fn action_item(action: Action, keys: &Keymap) -> Item {
    let about = action.about();
    let key = keys.keys(action).next().unwrap_or_default();
    let item = Item::new(about.label, key, Command::Perform(action)).under(about.group);
    item.also_called(about.hint).also_called(synonyms::of_action(action))
}

/// Every action and every setting.
fn palette(context: &Context<'_>) -> Picker {
    let setting_item = |setting: Setting| {
        let value = excerpt(&setting.shown(context.state.settings()));
        let item = Item::new(format!("Set {}", setting.long_name()), value, Command::EditSetting(setting));
        item.under("Every setting").also_called(synonyms::of_setting(setting))
    };
    let actions = Action::iter().filter(|&action| action != Action::Palette);
    let actions = actions.map(|action| action_item(action, context.keys));
    Picker::new("Commands", actions.chain(Setting::iter().map(setting_item)))
}

fn view_menu(keys: &Keymap) -> Picker {
    let shows_a_view = |action: &Action| QUESTIONS.iter().any(|question| question.text == action.about().group);
    Picker::new("Views", Action::iter().filter(shows_a_view).map(|action| action_item(action, keys)))
}

fn motif_picker(state: &State) -> Picker {
    let settings = Arc::new(state.settings().clone());
    let mut items = Vec::new();
    for (index, entry) in state.document.motifs.iter().cloned().enumerate() {
        let go_there = Command::run(move |context| {
            context.state.go_to_motif(index);
            Ok(())
        });
        let settings = settings.clone();
        let item = Item::new(entry.title(), format!("{} open", entry.id), go_there);
        items.push(item.previewing(move || Some(entry.read(&settings).ok()?.motif)));
    }
    for entry in jaspar_core::entries() {
        let open = Command::run(move |context| {
            let collection = motif_source::read(format!("jaspar:{}", entry.id).as_ref(), &[], Default::default())?;
            edits::motifs::open_collection(collection, context);
            Ok(())
        });
        let item = Item::new(entry.name, format!("{} {}", entry.id, entry.taxon), open);
        let Annotation { class, family, species } = entry.annotation();
        let known: Vec<&str> = [species, family, class].into_iter().filter(|value| !value.is_empty()).collect();
        let item = item.described(known.join(" · "));
        items.push(item.previewing(move || entry.motif(Default::default()).ok().map(Arc::new)));
    }
    Picker::of_names("Find a motif: open ones and JASPAR 2026 CORE", items)
}
