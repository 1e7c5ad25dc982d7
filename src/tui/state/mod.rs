//! What the user has decided and all panes share: the document, its history, and where the focus is.

mod history;

use std::path::PathBuf;
use std::sync::Arc;

pub use self::history::Travel;
use self::history::{History, Step};
use crate::Result;
use crate::formats::matrix::Options;
use crate::motif::Motif;
use crate::session::{Baseline, Document, Entry, GeneChoice, ParsedEntry, Setting, Settings};
use crate::session_file::Session;
use crate::study::{HitFilter, ListHits, ScoreVariants, ShowLocus, Study};
use crate::text::choice;

/// The view that the fourth pane starts with, and goes back to.
pub const HOME_VIEW: &str = ListHits::DECLARATION.name;
/// The view of one sequence, which a gene is shown in.
pub const LOCUS_VIEW: &str = ShowLocus::DECLARATION.name;
/// The view that variants are shown in.
pub const VARIANTS_VIEW: &str = ScoreVariants::DECLARATION.name;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Focus {
    Matrix,
    Settings,
    Pssm,
    /// The fourth pane, whichever view it shows.
    #[default]
    #[strum(serialize = "hits")]
    Results,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Error,
}

/// What the status line says until the next key.
#[derive(Debug, Clone)]
pub struct Message {
    pub tone: Tone,
    pub text: String,
}

/// The current entry as it was last read.
struct Parsed {
    entry: Arc<Entry>,
    options: Options,
    result: Result<ParsedEntry>,
}

/// The open session's file.
#[derive(Default)]
pub struct SessionFile {
    /// Where Ctrl-S saves to.
    pub path: Option<PathBuf>,
    /// The document as that file holds it.
    pub saved: Document,
    /// The session as it was opened or last saved, for its hashes and its result.
    pub stored: Session,
    /// Shown whenever there is no message, until the next save.
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct State {
    pub document: Document,
    /// The index of the motif on show.
    pub current: usize,
    parsed: Option<Parsed>,
    history: History,
    /// Whether the text that is being typed has its undo step already.
    is_typing: bool,
    /// The last valid matrix and the settings before the last change of either.
    pub previous: Option<Arc<Baseline>>,
    /// Counts the requests to read the input files again.
    pub reloads: usize,
    pub file: SessionFile,

    pub focus: Focus,
    pub zoom: bool,
    /// The name of the view in the fourth pane.
    pub view: &'static str,
    pub filter: HitFilter,
    pub message: Option<Message>,
}

/// `settings` without those that no hit depends on.
pub fn for_scanning(settings: &Settings) -> Settings {
    settings.only(&[
        Setting::READING_MOTIFS,
        Setting::READING_SEQUENCES,
        Setting::SCORING,
        Setting::SELECTING_HITS,
        &[Setting::Upstream],
    ])
}

/// `settings` without those that leave the sites as they are. Moving the anchor gains and loses none.
fn for_sites(settings: &Settings) -> Settings {
    Settings { upstream: None, ..for_scanning(settings) }
}

/// A name that any file system takes, from `title` and `extension`.
pub fn file_name_from(title: &str, extension: &str) -> String {
    let plain = |character: char| if character.is_alphanumeric() || character == '-' { character } else { '_' };
    let stem: String = title.chars().take(60).map(plain).collect();
    format!("{stem}.{extension}")
}

impl State {
    /// The state that `session` stores. Panes and views restore their own parts of it.
    pub fn new(session: &Session, path: Option<PathBuf>) -> Self {
        let document = &session.document;
        let view = &session.view;
        let mut state = Self {
            document: document.clone(),
            current: document.motifs.iter().position(|entry| entry.id == view.motif).unwrap_or(0),
            previous: session.previous.clone(),
            file: SessionFile { path, saved: document.clone(), stored: session.clone(), warnings: Vec::new() },
            focus: choice(&view.pane).unwrap_or_default(),
            zoom: view.zoom,
            view: HOME_VIEW,
            filter: view.filter.parse().unwrap_or_default(),
            ..Self::default()
        };
        state.read_current_entry();
        state
    }

    /// The session as it stands, before panes and views add their parts. It has a result only if the stored one
    /// still applies.
    pub fn session(&self) -> Session {
        let mut session = self.file.stored.clone();
        // What is saved has the newest format, in which regions add columns to the hits and BED names factors.
        let has_regions = self.settings().regions.is_some() || self.settings().genomic;
        let is_bed = session.output == crate::formats::hits::Format::Bed;
        let may_gain_columns = std::mem::take(&mut session.has_format_1_columns) && (has_regions || is_bed);
        if may_gain_columns || !self.document.scans_like(&session.document) {
            session.result = None;
            session.spot_check = None;
            session.record_background(None);
        }
        session.document = self.document.clone();
        session.previous = self.previous.clone();
        session.view.motif = self.entry().map(|entry| entry.id.clone()).unwrap_or_default();
        session.view.pane = self.focus.to_string();
        session.view.zoom = self.zoom;
        session.view.tab = self.view.to_owned();
        session.view.filter = self.filter.text().to_owned();
        session
    }

    pub fn is_unsaved(&self) -> bool {
        self.document != self.file.saved
    }

    pub fn settings(&self) -> &Settings {
        &self.document.settings
    }

    /// The text of the motif on show.
    pub fn entry(&self) -> Option<&Arc<Entry>> {
        self.document.motifs.get(self.current)
    }

    /// What that text reads as.
    pub fn parsed(&self) -> Option<&Result<ParsedEntry>> {
        self.parsed.as_ref().map(|parsed| &parsed.result)
    }

    /// The motif on show, if its text is valid.
    pub fn motif(&self) -> Option<&Arc<Motif>> {
        self.parsed()?.as_ref().ok().map(|parsed| &parsed.motif)
    }

    /// The filter, with the marks that it may ask for.
    pub fn hit_filter(&self) -> HitFilter {
        self.filter.with_marks(&self.document.marks)
    }

    /// The number of marks of the motif on show.
    pub fn marks_on_show(&self) -> usize {
        self.entry().map_or(0, |entry| self.document.marks.of(&entry.id).len())
    }

    /// What the hits are compared with: the pinned baseline, or else the state before the last change.
    pub fn reference(&self) -> Option<&Arc<Baseline>> {
        self.document.baseline.as_ref().or(self.previous.as_ref())
    }

    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.message = Some(Message { tone, text: text.into() });
    }

    /// Keeps `text` on the status line until the next save. A plain message gives way to it.
    pub fn warn_until_saved(&mut self, text: String) {
        self.message.take_if(|message| message.tone == Tone::Plain);
        if !self.file.warnings.contains(&text) {
            self.file.warnings.push(text);
        }
    }

    /// A file name from that of the motif on show, ending in `extension`.
    pub fn suggested_name(&self, extension: &str) -> String {
        file_name_from(self.entry().map_or("session", |entry| entry.title()), extension)
    }

    /// Puts the view `name` in the fourth pane, and the focus on it.
    pub fn show(&mut self, name: &'static str) {
        self.view = name;
        self.focus = Focus::Results;
    }

    /// Goes from the hits to the locus if genes are chosen, unless the question is where one motif lies in several.
    pub fn show_genes(&mut self) {
        let is_one_gene = matches!(&self.settings().genes, Some(GeneChoice::Names(names)) if names.len() == 1);
        let is_about_loci = is_one_gene || self.settings().genes.is_some() && self.document.motifs.len() > 1;
        if is_about_loci && self.view == HOME_VIEW {
            self.show(LOCUS_VIEW);
        }
    }

    pub fn go_to_motif(&mut self, index: usize) {
        self.current = index;
        self.previous = None;
        self.read_current_entry();
    }

    /// Applies `change` to the document and the index of the motif on show, as one step that can be undone.
    pub fn change(&mut self, label: impl Into<String>, change: impl FnOnce(&mut Document, &mut usize)) {
        self.is_typing = false;
        self.type_change(label, change);
        self.is_typing = false;
    }

    /// As [`State::change`], but all such changes until [`State::end_typing`] make one step.
    pub fn type_change(&mut self, label: impl Into<String>, change: impl FnOnce(&mut Document, &mut usize)) {
        let before = Step { document: self.document.clone(), current: self.current, label: label.into() };
        change(&mut self.document, &mut self.current);
        if self.document != before.document && !self.is_typing {
            self.is_typing = true;
            self.note_previous(&before.document, before.current);
            self.history.record(before);
        }
        self.read_current_entry();
    }

    pub fn end_typing(&mut self) {
        if self.is_typing {
            self.is_typing = false;
            self.history.drop_step_to(&self.document);
        }
    }

    /// Takes one step through the history.
    pub fn travel(&mut self, travel: Travel) {
        let Some(step) = self.history.travel(travel, &self.document, self.current) else {
            return self.say(Tone::Plain, if travel == Travel::Undo { "Nothing to undo" } else { "Nothing to redo" });
        };
        let left = std::mem::replace(&mut self.document, step.document);
        let left_current = std::mem::replace(&mut self.current, step.current);
        self.note_previous(&left, left_current);
        self.read_current_entry();
        let verb = if travel == Travel::Undo { "Undid" } else { "Redid" };
        self.say(Tone::Plain, format!("{verb}: {}", step.label));
    }

    /// Call it before the new entry is read, while `parsed` still tells whether the one in `before` was valid.
    fn note_previous(&mut self, before: &Document, current_before: usize) {
        let is_same_motif = current_before == self.current && before.motifs.len() == self.document.motifs.len();
        if !is_same_motif || !before.has_sequences_of(&self.document) {
            self.previous = None;
            return;
        }
        let (Some(was), Some(is)) = (before.motifs.get(self.current), self.entry()) else { return };
        let hits_may_differ = was.matrix != is.matrix || for_sites(&before.settings) != for_sites(self.settings());
        if hits_may_differ && self.motif().is_some() {
            self.previous = Some(Arc::new(Baseline { motif: was.clone(), settings: before.settings.clone() }));
        }
    }

    fn read_current_entry(&mut self) {
        self.current = self.current.min(self.document.motifs.len().saturating_sub(1));
        let Some(entry) = self.entry().cloned() else {
            self.parsed = None;
            return;
        };
        let options = self.settings().matrix_options();
        if self.parsed.as_ref().is_none_or(|parsed| parsed.entry != entry || parsed.options != options) {
            self.parsed = Some(Parsed { result: entry.read(self.settings()), entry, options });
        }
    }
}
