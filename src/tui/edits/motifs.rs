//! Changes to the open motifs: pasted, picked or computed.

use std::sync::Arc;

use crate::formats::motif_source;
use rustc_hash::{FxHashMap, FxHashSet};

use super::footprints;
use super::open_motifs::{self, Lineage};
use crate::Result;
use crate::error::bail;
use crate::formats::matrix::{self, Collection, InputFormat, as_id};
use crate::motif::{Motif, edit};
use crate::session::{Document, Entry, account};
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled};
use crate::tui::dialogs::Prompt;
use crate::tui::state::{Focus, HOME_VIEW, State, Tone};

pub fn perform(action: Action, context: &mut Context<'_>) -> Result<Handled> {
    match action {
        Action::NextMotif => go_round(1, context)?,
        Action::PreviousMotif => go_round(-1, context)?,
        Action::RenameMotif => ask_for_name(context)?,
        Action::CloseMotif => {
            let id = current_id(context.state)?;
            context.state.change(format!("close {id}"), |document, _| open_motifs::retain(document, |open| open != id));
        }
        Action::CloseOtherMotifs => {
            let id = current_id(context.state)?;
            context
                .state
                .change("close the other motifs", |document, _| open_motifs::retain(document, |open| open == id));
        }
        Action::ReverseComplement => reverse_complement(context)?,
        Action::MakePalindromic => edit_motif("make palindromic", context, edit::palindromic)?,
        Action::Trim => edit_motif("trim weak flanks", context, edit::trim)?,
        Action::Rebuild => footprints::rebuild(context)?,
        Action::AddMarked => footprints::add_marked(context)?,
        Action::AlignSites => footprints::align(context)?,
        _ => return Ok(Handled::No),
    }
    Ok(Handled::Yes)
}

pub(super) fn current_id(state: &State) -> Result<String> {
    let Some(entry) = state.entry() else { bail!("no motif is open") };
    Ok(entry.id.clone())
}

fn go_round(step: isize, context: &mut Context<'_>) -> Result<()> {
    let count = context.state.document.motifs.len() as isize;
    if count < 2 {
        bail!("no other motif is open; {} finds one", context.key_for(Action::FindMotif));
    }
    let next = (context.state.current as isize + step).rem_euclid(count);
    context.state.go_to_motif(next as usize);
    Ok(())
}

fn ask_for_name(context: &mut Context<'_>) -> Result<()> {
    let motif = context.motif()?;
    let suggestion = format!("{} {}", motif.id, motif.name);
    let help = "An ID, then optionally a space and a name";
    context.open_dialog(Prompt::new("rename", help, suggestion.trim_end(), |text, context| {
        let (id, name) = text.split_once(' ').unwrap_or((text, ""));
        let matrix = context.state.entry().map(|entry| entry.matrix.clone()).unwrap_or_default();
        let renamed = Entry { id: as_id(id), name: name.trim().to_owned(), matrix };
        context.state.change("rename the motif", |document, current| {
            open_motifs::replace(document, *current, vec![renamed], Lineage::Same);
        });
        Ok(())
    }));
    Ok(())
}

/// Puts what `edit` makes of the motif on show in its place. `label` names the step.
pub fn edit_motif(label: &str, context: &mut Context<'_>, edit: impl FnOnce(&Motif) -> Result<Motif>) -> Result<()> {
    let original = context.motif()?;
    store_edited(label, &original, edit(&original)?, context, |_| {});
    Ok(())
}

/// `also` is a further change in the same step.
fn store_edited(
    label: &str,
    original: &Motif,
    edited: Motif,
    context: &mut Context<'_>,
    also: impl FnOnce(&mut Document),
) {
    let edited = open_motifs::named_after(original, edited);
    context.state.change(label, |document, current| {
        also(document);
        open_motifs::make_way_for(document, &edited);
        open_motifs::replace(document, *current, vec![Entry::new(&edited)], Lineage::Same);
    });
    let undo = context.key_for(Action::Undo);
    context.say(Tone::Plain, format!("Done: {label}. {undo} undoes it"));
}

/// The marks turn with the matrix, so that they stay on their hits.
fn reverse_complement(context: &mut Context<'_>) -> Result<()> {
    let original = context.motif()?;
    let id = current_id(context.state)?;
    store_edited("reverse-complement", &original, edit::reverse_complement(&original)?, context, |document| {
        document.marks.change(&id, |marks| {
            let turn = |mark: crate::session::Mark| {
                if mark.site.len() == original.width() { mark.reverse_complement(original.alphabet) } else { mark }
            };
            *marks = std::mem::take(marks).into_iter().map(turn).collect();
        });
    });
    Ok(())
}

/// Opens the motifs of a file, and tells what was left out of it.
pub fn open_collection(collection: Collection, context: &mut Context<'_>) {
    let Collection { motifs, format, notes, warnings } = collection;
    let opened = open(&motifs, context.state);
    let tone = if warnings.is_empty() { Tone::Good } else { Tone::Warning };
    let assumptions = account::assumptions(&motifs[0], context.state.settings().nsites);
    let parts = [vec![format!("Opened {opened}, read as {format}")], warnings, notes, assumptions];
    context.say(tone, parts.concat().join("; "));
}

/// Opens a library of JASPAR in place of any that is open. Motifs that the user has made, changed or marked stay.
pub fn open_library(motifs: &[Motif], context: &mut Context<'_>) {
    /// Fewer of JASPAR's motifs than this were probably chosen one by one.
    const SMALLEST_LIBRARY: usize = 20;

    let document = &context.state.document;
    let built_in: FxHashMap<&str, &Motif> =
        motif_source::jaspar().iter().map(|motif| (motif.id.as_str(), &**motif)).collect();
    let is_untouched = |entry: &&Arc<Entry>| {
        built_in.get(entry.id.as_str()).is_some_and(|motif| Entry::new(motif) == ***entry)
            && document.marks.of(&entry.id).is_empty()
    };
    let untouched: FxHashSet<String> =
        document.motifs.iter().filter(is_untouched).map(|entry| entry.id.clone()).collect();
    if untouched.len() < SMALLEST_LIBRARY {
        let opened = open(motifs, context.state);
        return context.say(Tone::Good, format!("Opened {opened}"));
    }

    let opened = counted(motifs.len(), "motif");
    context.state.change(format!("open {opened}"), |document, current| {
        open_motifs::retain(document, |id| !untouched.contains(id));
        let is_new = |entry: &Entry| document.motifs.iter().all(|open| **open != *entry);
        let entries = motifs.iter().map(Entry::new).filter(is_new).collect();
        open_motifs::append(document, current, entries);
    });
    context.say(Tone::Good, format!("Opened {opened} in place of {} of JASPAR", grouped(untouched.len())));
}

/// Opens a motif from a list of results, and shows its hits.
pub fn adopt(motif: &Motif, context: &mut Context<'_>) {
    adopt_saying(motif, |opened| format!("Opened {opened}"), context);
}

/// As [`adopt`], with the message that `tell` makes of the motif's name.
pub fn adopt_saying(motif: &Motif, tell: impl FnOnce(&str) -> String, context: &mut Context<'_>) {
    let opened = open(std::slice::from_ref(motif), context.state);
    let mut parts = vec![tell(&opened)];
    parts.extend(account::assumptions(motif, context.state.settings().nsites));
    context.say(Tone::Good, parts.join("; "));
    context.state.show(HOME_VIEW);
}

/// Opens `motifs` after the others, or goes to the first if all are open already. Returns what to call them.
fn open(motifs: &[Motif], state: &mut State) -> String {
    let first = &motifs[0];
    let what = if motifs.len() == 1 { first.title().to_owned() } else { counted(motifs.len(), "motif") };
    let entries = &state.document.motifs;
    let open_by_id: FxHashMap<&str, &Entry> = entries.iter().map(|entry| (entry.id.as_str(), &**entry)).collect();
    let is_new = |entry: &Entry| open_by_id.get(entry.id.as_str()) != Some(&entry);
    let new_entries: Vec<Entry> = motifs.iter().map(Entry::new).filter(is_new).collect();
    if new_entries.is_empty() {
        state.go_to_motif(entries.iter().position(|entry| entry.id == first.id).unwrap_or(0));
    } else {
        state.change(format!("open {what}"), |document, current| {
            open_motifs::make_way_for(document, first);
            open_motifs::append(document, current, new_entries);
        });
    }
    what
}

/// A paste outside the editor replaces the matrix. It is laid out for the pane, unless it needs mending there or is
/// sites with names or comments.
pub fn paste_matrix(text: &str, context: &mut Context<'_>) {
    let options = context.state.settings().matrix_options();
    if let Ok(library) = matrix::read_library(text, "pasted", options)
        && library.motifs.len() > 1
    {
        return open_collection(library, context);
    }
    let entry = match matrix::read(text, "pasted", options) {
        Ok(Collection { motifs, format, .. }) => {
            let notes: String = motifs[0].notes.iter().map(|note| format!("; {note}")).collect();
            let undo = context.key_for(Action::Undo);
            context.say(Tone::Good, format!("Pasted a matrix, read as {format}{notes}. {undo} undoes it"));
            let laid_out = Entry::new(&motifs[0]);
            let is_annotated = text.split_whitespace().count() > motifs[0].words.len();
            if format == InputFormat::Sites && is_annotated {
                Entry { matrix: text.to_owned(), ..laid_out }
            } else {
                laid_out
            }
        }
        Err(_) => {
            context.state.focus = Focus::Matrix;
            Entry { id: "pasted".to_owned(), name: String::new(), matrix: text.to_owned() }
        }
    };
    context.state.change("paste a matrix", |document, current| {
        open_motifs::replace(document, *current, vec![entry], Lineage::Other);
    });
    footprints::offer_to_align(context);
}
