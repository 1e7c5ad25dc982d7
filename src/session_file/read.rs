//! Reads a session file of this or any earlier format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layout::{FORMAT, File, OLDEST_FORMAT, PACKED_FORMAT, SavedBaseline, SavedDiscovery, SavedMark};
use super::packed;
use super::session::{Session, folder_of};
use crate::formats::{files, hits};
use crate::session::{Baseline, Document, Edits, Mark, Marks, Role, Setting, Settings};
use crate::text::choice;
use crate::{Error, Result};

impl Session {
    /// Reads a session file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::of_file(path, &files::read_text(path, files::MAX_TEXT)?)
    }

    /// Reads `text`, which the file at `path` holds.
    pub(crate) fn of_file(path: &Path, text: &str) -> Result<Self> {
        Self::parse(text, &folder_of(path)).map_err(|error| error.in_file(files::label(path)))
    }

    /// Reads a session whose relative paths start from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let source = Source::new(text)?;
        source.check_format()?;
        let file: File = toml::from_str(text)
            .map_err(|error| Error::from_toml(text, error.span(), error.message()).caused_by(error))?;

        let mut session = source.session(file)?;
        session.change_paths(&|path| {
            if files::is_packed(path) { path.to_owned() } else { files::in_real_folder(&folder.join(path)) }
        });
        Ok(session)
    }
}

/// The text of a session, with the place of each key for the messages.
struct Source<'a> {
    text: &'a str,
    tree: toml_edit::Document<&'a str>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str) -> Result<Self> {
        match toml_edit::Document::parse(text) {
            Ok(tree) => Ok(Self { text, tree }),
            Err(error) => {
                Err(Error::from_toml(text, error.span(), error.message()).about("not a valid session").caused_by(error))
            }
        }
    }

    /// Names the line of the value under `keys`.
    fn at(&self, keys: &[&str], error: Error) -> Error {
        let item = keys.iter().try_fold(self.tree.as_item(), |item, key| item.get(key));
        error.within(self.text, item.and_then(toml_edit::Item::span))
    }

    fn check_format(&self) -> Result<()> {
        let cause = match self.tree.get("format").and_then(toml_edit::Item::as_integer) {
            Some(OLDEST_FORMAT..=PACKED_FORMAT) => return Ok(()),
            Some(other) => format!(
                "it has format {other}, and this motifdeck reads formats up to {PACKED_FORMAT}; a newer motifdeck may open it"
            ),
            None => format!("a session starts with `format = {FORMAT}`, a number without quotes"),
        };
        Err(self.at(&["format"], Error::new(cause)))
    }

    fn session(&self, file: File) -> Result<Session> {
        let scanned = file.input.iter().filter(|input| input.role == Role::Sequences);
        let view = file.view.unwrap_or_default();
        let mut document = Document {
            motifs: Arc::new(file.motif),
            inputs: scanned.map(|input| PathBuf::from(&input.path)).collect(),
            pasted: pasted(file.sequences),
            settings: self.settings(&file.settings, &["settings"])?,
            notes: file.notes,
            marks: Marks::default(),
            edits: Edits::new(file.edit).map_err(|error| self.at(&["edit"], error))?,
            baseline: self.baseline(file.baseline, "baseline")?,
        };
        document.marks = marks(file.mark, &document, &view.motif);

        let output = match &file.output {
            Some(name) => choice(name).map_err(|error| self.at(&["output"], error))?,
            None => hits::Format::default(),
        };
        let packed = file.packed.into_iter().map(packed::read).collect::<Result<_>>()?;
        let hashes = file.input.into_iter().filter_map(|input| Some((PathBuf::from(input.path), input.sha256?)));
        Ok(Session {
            output,
            has_format_1_columns: file.format == 1,
            hashes: hashes.collect(),
            background: file.background,
            result: file.result,
            spot_check: file.spot_check,
            view,
            previous: self.baseline(file.previous, "previous")?,
            studies: file.study,
            packed,
            discovery: file.discovery.map(|saved| self.discovery(saved, &document)).transpose()?,
            document,
        })
    }

    /// `place` is the keys that lead to `table`.
    fn settings(&self, table: &toml::Table, place: &[&str]) -> Result<Settings> {
        let mut settings = Settings::default();
        for (key, value) in table {
            let on_its_line = |error| self.at(&[place, &[key]].concat(), error);
            let setting = Setting::named(key).map_err(on_its_line)?;
            setting.set(&mut settings, &setting_text(value)).map_err(|error| on_its_line(error.about(key)))?;
        }
        Ok(settings)
    }

    fn baseline(&self, saved: Option<SavedBaseline>, key: &str) -> Result<Option<Arc<Baseline>>> {
        let Some(saved) = saved else { return Ok(None) };
        let settings = self.settings(&saved.settings, &[key, "settings"])?;
        Ok(Some(Arc::new(Baseline { motif: saved.motif, settings })))
    }

    fn discovery(&self, saved: SavedDiscovery, document: &Document) -> Result<Document> {
        let mut asked = Document {
            motifs: Arc::new(saved.motif.into_iter().collect()),
            inputs: document.inputs.clone(),
            pasted: document.pasted.clone(),
            settings: self.settings(&saved.settings, &["discovery", "settings"])?,
            ..Document::default()
        };
        if let Some(inputs) = saved.inputs {
            asked.inputs = inputs.into_iter().map(PathBuf::from).collect();
            asked.pasted = pasted(saved.sequences);
        }
        Ok(asked)
    }
}

fn pasted(text: Option<String>) -> Option<Arc<str>> {
    text.filter(|text| !text.trim().is_empty()).map(Into::into)
}

/// A value as the command line would spell it.
fn setting_text(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(values) => values.iter().map(setting_text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

fn marks(saved: Vec<SavedMark>, document: &Document, on_show: &str) -> Marks {
    let mut marks = Marks::default();
    let mut owners_by_width = BTreeMap::new();
    for SavedMark { motif, sequence, start, strand, site } in saved {
        let owner = motif.unwrap_or_else(|| {
            let width = site.len();
            owners_by_width.entry(width).or_insert_with(|| likely_owner(width, document, on_show)).clone()
        });
        marks.change(&owner, |marks| {
            marks.insert(Mark { sequence, start, strand, site });
        });
    }
    marks
}

/// The motif for a mark that names none: one as wide as the mark, and the one on show if possible.
fn likely_owner(width: usize, document: &Document, on_show: &str) -> String {
    let shown = document.motifs.iter().find(|entry| entry.id == on_show).or(document.motifs.first());
    let mut candidates = shown.into_iter().chain(document.motifs.iter());
    let as_wide = candidates.find(|entry| entry.read(&document.settings).is_ok_and(|read| read.motif.width() == width));
    as_wide.or(shown).map(|entry| entry.id.clone()).unwrap_or_default()
}
