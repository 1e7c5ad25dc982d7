//! Reads what the user chose to open, as whatever it turns out to be.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::autosave::{Slot, fingerprint};
use super::loading::refuse_stream;
use crate::formats::content::Content;
use crate::formats::matrix::{Collection, Options};
use crate::formats::{annotation, files, motif_source, variants};
use crate::session::{Document, Entry};
use crate::session_file::Session;
use crate::study::registry;
use crate::{Progress, Result};

/// What a file is opened as.
#[derive(Debug, Clone, PartialEq)]
pub enum Purpose {
    Anything,
    Motifs,
    Sequences,
    MoreSequences,
    /// As anything, but sequences are a genome whose annotation is asked for next.
    Genome,
    /// As anything, but sequences are searched for known motifs next, and regions need their genome first.
    Peaks,
    /// In place of an input that is missing.
    Replacing(PathBuf),
}

#[derive(Debug)]
pub enum Opened {
    /// The user has yet to choose a file in it.
    Folder {
        path: PathBuf,
        purpose: Purpose,
    },
    Session(Box<OpenedSession>),
    Motifs(Collection),
    /// Sites of unequal length.
    Unaligned(Entry),
    /// A few short FASTA records of unequal length, which may be footprints or probes.
    ShortRecords {
        entry: Entry,
        path: PathBuf,
    },
    Sequences {
        path: PathBuf,
        purpose: Purpose,
    },
    Regions {
        path: PathBuf,
        purpose: Purpose,
    },
    Annotation(PathBuf),
    Genes(PathBuf),
    Variants(PathBuf),
    Background(PathBuf),
}

#[derive(Debug, Default)]
pub struct OpenedSession {
    pub session: Session,
    /// Where it saves to.
    pub file: Option<PathBuf>,
    /// The fingerprints of the versions of that file that a save may replace without asking.
    pub fingerprints: Vec<String>,
    /// What that file holds, if it may not be the session's own document.
    pub saved: Option<Document>,
    /// Inputs that are not where the session says.
    pub missing: Vec<PathBuf>,
    /// What to tell the user at once.
    pub note: Option<String>,
    /// What to keep telling until the next save.
    pub warning: Option<String>,
    /// The autosave that it was read from.
    pub resumed: Option<Slot>,
}

impl OpenedSession {
    /// Looks for the session's inputs.
    fn new(mut session: Session) -> Self {
        let note = session.replace_missing_background();
        let missing =
            session.document.request(None).paths().filter(|path| !files::exists(path)).map(Path::to_owned).collect();
        Self { session, missing, note, ..Self::default() }
    }

    fn of_file(path: &Path) -> Result<Self> {
        let text = files::read_text(path, files::MAX_TEXT)?;
        let session = Session::of_file(path, &text)?;
        registry::check_saved_options(&session).map_err(|error| error.in_file(path.display()))?;
        Ok(Self {
            file: Some(files::in_real_folder(path)),
            fingerprints: vec![fingerprint(&text)],
            ..Self::new(session)
        })
    }

    /// Judges whether a resumed state is saved by what its session file holds now.
    fn compare_with(&mut self, file: &Path) {
        let name = files::file_name(file);
        let Ok(on_disk) = Self::of_file(file) else {
            self.saved = Some(Document::default());
            self.warning = Some(format!("{name} is gone or cannot be read, so this state is not saved"));
            return;
        };
        let is_own = on_disk.fingerprints.iter().any(|now| self.fingerprints.contains(now));
        if is_own || on_disk.session.document == self.session.document {
            self.fingerprints = on_disk.fingerprints;
        } else {
            self.warning = Some(format!("{name} has been changed since, and does not hold this state"));
        }
        self.saved = Some(on_disk.session.document);
    }
}

pub fn open(path: &Path, purpose: Purpose, options: Options) -> Result<Opened> {
    if path.is_dir() {
        return Ok(Opened::Folder { path: path.to_owned(), purpose });
    }
    refuse_stream(path)?;
    let is_built_in = ["jaspar:", "iupac:", "align:"].iter().any(|prefix| path.to_string_lossy().starts_with(prefix));
    let read_motifs = || match motif_source::read(path, &[], options) {
        Ok(collection) => Ok(Opened::Motifs(collection)),
        Err(error) => Entry::of_unaligned_file(path, error).map(Opened::Unaligned),
    };
    if is_built_in && matches!(purpose, Purpose::Anything | Purpose::Motifs) {
        return read_motifs();
    }
    let start = files::read_start(path)?;
    let path = path.to_owned();
    match purpose {
        Purpose::Anything | Purpose::Genome | Purpose::Peaks => match Content::of(&path)? {
            Content::Session => Ok(Opened::Session(Box::new(OpenedSession::of_file(&path)?))),
            Content::Variants => Ok(Opened::Variants(path)),
            _ if variants::looks_typed(&start) => Ok(Opened::Variants(path)),
            Content::Annotation if annotation::has_genes(&start) => Ok(Opened::Annotation(path)),
            Content::Genes => Ok(Opened::Genes(path)),
            Content::Intervals | Content::Annotation => Ok(Opened::Regions { path, purpose }),
            Content::Background => Ok(Opened::Background(path)),
            Content::Motifs if purpose == Purpose::Anything && Content::may_be_footprints(&start) => {
                match read_motifs()? {
                    Opened::Unaligned(entry) => Ok(Opened::ShortRecords { entry, path }),
                    other => Ok(other),
                }
            }
            _ if purpose == Purpose::Peaks || Content::holds_sequences(&start) => {
                Ok(Opened::Sequences { path, purpose })
            }
            _ => read_motifs(),
        },
        Purpose::Motifs => read_motifs(),
        purpose => Ok(Opened::Sequences { path, purpose }),
    }
}

/// The state of an autosave.
pub fn resume(slot: &Slot) -> Result<OpenedSession> {
    let mut resumed = OpenedSession {
        file: slot.about.file.clone(),
        fingerprints: slot.fingerprints(),
        saved: slot.about.unsaved.then(Document::default),
        resumed: Some(slot.clone()),
        ..OpenedSession::new(slot.session()?)
    };
    if let Some(file) = &slot.about.file {
        resumed.compare_with(file);
    }
    if resumed.note.is_none() && resumed.warning.is_none() {
        let is_unsaved = resumed.saved.as_ref().is_some_and(|saved| *saved != resumed.session.document);
        resumed.note =
            Some(if is_unsaved { "Resumed, with changes that are not saved yet" } else { "Resumed" }.to_owned());
    }
    Ok(resumed)
}

/// The λ repressor sample, with its genome inside it.
pub fn demo() -> Result<OpenedSession> {
    let sample = Session::parse(include_str!("../../../sample_sessions/lambda_repressor.toml"), Path::new(""))?;
    let mut genome = String::new();
    files::decode(&include_bytes!("../../../sample_sessions/data/lambda.fa.gz")[..])?.read_to_string(&mut genome)?;
    let document = Document { inputs: Vec::new(), pasted: Some(genome.into()), ..sample.document };
    Ok(OpenedSession::new(Session::new(document)))
}

/// The names in `folder`, sorted, with a `/` after each folder's. A folder that cannot be read has none.
pub fn names_in(folder: &Path, progress: &Progress) -> Result<Vec<String>> {
    let Ok(entries) = std::fs::read_dir(folder) else { return Ok(Vec::new()) };
    let mut names = Vec::new();
    for entry in entries.flatten() {
        progress.check()?;
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir());
        names.push(format!("{}{}", entry.file_name().to_string_lossy(), if is_folder { "/" } else { "" }));
    }
    names.sort_by_cached_key(|name| name.to_lowercase());
    names.push("../".to_owned());
    Ok(names)
}
