//! What becomes of a file that has been read.

use std::path::{Path, PathBuf};

use super::saving::Quitting;
use super::{Storage, TaskKind};
use crate::formats::files::file_name;
use crate::session::{BackgroundChoice, GeneChoice, Setting, VariantSource};
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context};
use crate::tui::dialogs::{FilePicker, Question};
use crate::tui::edits;
use crate::tui::files::{AutosaveState, Opened, OpenedSession, Purpose};
use crate::tui::state::Tone;

impl Storage {
    pub fn take_opened(&mut self, opened: Opened, context: &mut Context<'_>) {
        context.ask(Command::StopTyping);
        let command = match opened {
            Opened::Session(opened) if context.state.is_unsaved() => {
                let text = "There are unsaved changes. Open the other session anyway?";
                Command::OpenDialog(Box::new(Question::new(text, Command::SwitchTo(opened))))
            }
            Opened::Session(opened) => Command::SwitchTo(opened),
            Opened::Folder { path, purpose } => {
                Command::OpenDialog(Box::new(FilePicker::to_open("Open", purpose).inside(&path)))
            }
            Opened::Sequences { path, purpose: Purpose::Replacing(lost) } => {
                return self.replace_input(&lost, path, context);
            }
            Opened::Sequences { path, purpose } => after_typing(move |context| open_sequences(path, &purpose, context)),
            Opened::Motifs(collection) => after_typing(|context| edits::motifs::open_collection(collection, context)),
            Opened::ShortRecords { path, .. } if !edits::paste::expects_sites(context.state) => {
                after_typing(move |context| open_sequences(path, &Purpose::Anything, context))
            }
            Opened::Unaligned(entry) | Opened::ShortRecords { entry, .. } => {
                after_typing(|context| edits::footprints::open_unaligned(entry, context))
            }
            Opened::Regions { path, purpose } => after_typing(move |context| open_regions(path, &purpose, context)),
            Opened::Annotation(path) => after_typing(|context| edits::genes::open_annotation(path, context)),
            Opened::Genes(path) => after_typing(|context| edits::genes::choose(GeneChoice::File(path), context)),
            Opened::Variants(path) => Command::run(|context| edits::variants::open(VariantSource::File(path), context)),
            Opened::Background(path) => after_typing(|context| {
                let choice = BackgroundChoice::File(path);
                edits::settings::set(Setting::Background, context.state, |settings| settings.background = choice);
            }),
        };
        context.ask(command);
    }

    /// `opened` has just become the state, and `state` is what its autosave is to hold. Files are still finished for
    /// the session that was left, but nothing else that was started for it may touch the new one.
    pub fn enter_session(&mut self, opened: OpenedSession, state: AutosaveState, context: &mut Context<'_>) {
        self.tasks.retain(|task| task.kind == TaskKind::Exporting);
        self.autosaved = Some(state.clone());
        let is_resumed = opened.resumed.is_some();
        self.saves.switch_session(state, opened.fingerprints, opened.resumed);
        if is_resumed {
            // Until this autosave has taken the work over, another `--resume` would take the same. A failure is told
            // as that of any autosave.
            let _ = self.saves.flush();
        }
        self.quitting = Quitting::No;
        self.is_check_due = true;
        self.missing = opened.missing;

        match opened.note {
            Some(note) => context.say(Tone::Warning, note),
            None => tell_first_note(context),
        }
        if let Some(warning) = opened.warning {
            context.state.warn_until_saved(warning);
        }
        self.ask_for_missing_input(context);
    }

    fn ask_for_missing_input(&mut self, context: &mut Context<'_>) {
        let Some(lost) = self.missing.pop() else { return };
        let picker =
            FilePicker::to_open(&format!("{} is missing. Where is it?", file_name(&lost)), Purpose::Replacing(lost));
        match context.state.file.path.as_deref().and_then(Path::parent) {
            Some(folder) => context.open_dialog(picker.suggesting_folder(folder)),
            None => context.open_dialog(picker),
        }
    }

    /// The file that was found is held to the hash of the one that was lost.
    fn replace_input(&mut self, lost: &Path, found: PathBuf, context: &mut Context<'_>) {
        let moved = |path: &Path| if path == lost { found.clone() } else { path.to_owned() };
        context.state.change(format!("find {}", file_name(lost)), |document, _| document.change_paths(&moved));
        let hashes = &mut context.state.file.stored.hashes;
        if let Some(hash) = hashes.get(lost).cloned() {
            hashes.insert(found, hash);
        }
        self.is_check_due = true;
        self.ask_for_missing_input(context);
    }
}

/// A change that waits its turn, so that it is no part of a matrix that was being typed.
fn after_typing(change: impl FnOnce(&mut Context<'_>) + 'static) -> Command {
    Command::run(|context| {
        change(context);
        Ok(())
    })
}

fn open_sequences(path: PathBuf, purpose: &Purpose, context: &mut Context<'_>) {
    let name = file_name(&path);
    let mut message = format!("Opened {name} as sequences");
    let has_annotation = context.state.settings().annotation.is_some();
    if *purpose == Purpose::Genome && !has_annotation {
        ask_for_next("Now open the genome's annotation (GTF or GFF3)", Purpose::Anything, &path, context);
    } else if *purpose == Purpose::Peaks {
        context.ask(Command::Perform(Action::RankLibrary));
    } else if context.state.entry().is_none() {
        message += &format!(". Next, {} finds a motif", context.key_for(Action::FindMotif));
        if !has_annotation {
            message += &format!(". For a genome's promoters, {} opens its annotation", context.key_for(Action::Open));
        }
    }
    context.say(Tone::Good, message);
    context.state.reloads += 1;
    context.state.change(format!("open {name}"), |document, _| {
        if *purpose != Purpose::MoreSequences {
            document.drop_sequences();
        }
        document.inputs.push(path);
    });
}

fn open_regions(path: PathBuf, purpose: &Purpose, context: &mut Context<'_>) {
    if *purpose == Purpose::Peaks {
        ask_for_next("Now open the genome that the peaks lie in (FASTA or 2bit)", Purpose::Peaks, &path, context);
    }
    edits::settings::set(Setting::Regions, context.state, |settings| {
        settings.regions = Some(crate::session::RegionSource::File(path));
        settings.genomic = false;
        settings.genes = None;
    });
}

/// The files of one job are mostly kept together, so the picker starts beside the one that was `opened`.
fn ask_for_next(title: &str, purpose: Purpose, opened: &Path, context: &mut Context<'_>) {
    let picker = FilePicker::to_open(title, purpose);
    match opened.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        Some(folder) => context.open_dialog(picker.inside(folder)),
        None => context.open_dialog(picker),
    }
}

fn tell_first_note(context: &mut Context<'_>) {
    let mut lines = context.state.document.notes.lines().filter(|line| !line.trim().is_empty());
    let Some(first) = lines.next() else { return };
    let text = match lines.next() {
        Some(_) => format!("{first} ({} for more)", context.key_for(Action::Notes)),
        None => first.to_owned(),
    };
    context.say(Tone::Plain, text);
}
