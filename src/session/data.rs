//! Loaded inputs, and the one path from them, a motif and settings to a search.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::memo::Memo;
use super::promoters::{GeneSet, SURROUNDINGS};
use super::request::FileStamp;
use super::{BackgroundChoice, Loader, Request, Settings};
use crate::alphabet::{Alphabet, Strands};
use crate::analysis::control::{ControlKind, InputAndControl};
use crate::error::bail;
use crate::formats::annotation::Annotation;
use crate::formats::files;
use crate::motif::{Background, Kind, Model, Motif, PreparedMotif};
use crate::scan::Search;
use crate::sequence::{Builder, Sequences};
use crate::text::{counted, grouped};
use crate::{Progress, Result};

/// Aligned sites are seldom wider, so a wider motif that fits no sequence was probably meant as the sequences.
const WIDEST_USUAL_SITE: usize = 45;

#[derive(Debug)]
pub(super) enum BackgroundFile {
    Model(Arc<Background>),
    Sequences(Arc<Sequences>),
}

/// What is loaded beside the sequences to scan.
#[derive(Debug, Default)]
pub(super) struct Companions {
    pub background: Option<BackgroundFile>,
    pub control: Option<Arc<Sequences>>,
    pub genes: Option<GeneSet>,
    /// The genome around promoters that are too short to estimate a background from.
    pub surroundings: Option<Arc<Sequences>>,
}

/// The sequences and other files that a [`Request`] asked for.
#[derive(Debug)]
pub struct Data {
    /// The sequences to scan, after regions and masking.
    pub sequences: Arc<Sequences>,
    request: Request,
    /// Holds the sequences as their files gave them.
    pub(super) loader: Loader,
    pub(super) companions: Companions,
    pub(super) stamps: Vec<FileStamp>,
    estimates: Memo<Estimate, Arc<Background>>,
    controls: Memo<Comparison, Arc<InputAndControl>>,
    hashes: Memo<PathBuf, String>,
    genome: Memo<(), Arc<Sequences>>,
}

/// What tells one estimated background from another.
#[derive(Debug, PartialEq)]
struct Estimate {
    source: String,
    from_file: bool,
    order: usize,
    strands: Strands,
}

/// What tells one pairing of the sequences with their control from another.
#[derive(Debug, PartialEq)]
struct Comparison {
    strands: Strands,
    seed: u64,
}

/// A search, with what a user should know of how it was made.
#[derive(Debug, Clone)]
pub struct Setup {
    /// The scan, described but not yet run.
    pub search: Search,
    /// Where the background came from, such as `input` for `auto`.
    pub background_source: String,
    /// What is doubtful about the background.
    pub warnings: Vec<String>,
}

/// What the background setting comes to.
#[derive(Debug, Clone)]
pub struct ResolvedBackground {
    /// Its numbers.
    pub model: Arc<Background>,
    /// Where they came from.
    pub source: String,
    /// What is doubtful about them.
    pub warnings: Vec<String>,
}

impl ResolvedBackground {
    fn new(model: Arc<Background>, source: impl Into<String>) -> Self {
        Self { model, source: source.into(), warnings: Vec::new() }
    }
}

impl Data {
    /// Sequences that are in memory already, with no other files.
    pub fn new(sequences: Arc<Sequences>) -> Self {
        Self::loaded(Request::default(), Loader::default(), sequences, Companions::default(), Vec::new())
    }

    pub(super) fn loaded(
        request: Request,
        loader: Loader,
        sequences: Arc<Sequences>,
        companions: Companions,
        stamps: Vec<FileStamp>,
    ) -> Self {
        Self {
            sequences,
            request,
            loader,
            companions,
            stamps,
            estimates: Memo::default(),
            controls: Memo::default(),
            hashes: Memo::default(),
            genome: Memo::default(),
        }
    }

    /// What was asked for.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// The annotation, if the sequences are promoters of its genes.
    pub fn annotation(&self) -> Option<&Arc<Annotation>> {
        self.companions.genes.as_ref().map(|genes| &genes.annotation)
    }

    /// The same sequences under the masking, regions and background file of `settings`.
    pub(crate) fn under(data: &Arc<Self>, settings: &Settings, progress: &Progress) -> Result<Arc<Self>> {
        let request = data.request.under(settings);
        if request == data.request {
            return Ok(data.clone());
        }
        data.loader.clone().load(&request, progress).map(Arc::new)
    }

    /// The sequences without regions or promoters cut from them. A genome with an index is now read whole.
    pub(crate) fn genome(&self, progress: &Progress) -> Result<Arc<Sequences>> {
        let settings = &self.request.settings;
        if settings.regions.is_none() && settings.annotation.is_none() {
            return Ok(self.sequences.clone());
        }
        self.genome.get_or((), || self.loader.clone().whole_masked(&self.request, progress))
    }

    /// Whether there is any letter to scan.
    pub fn has_letters(&self) -> bool {
        self.sequences.letters() > 0
    }

    /// The sequences' alphabet, or RNA if the settings say so.
    pub fn alphabet(&self, settings: &Settings) -> Alphabet {
        let declared = settings.alphabet.filter(|alphabet| alphabet.is_protein() == self.sequences.is_protein());
        declared.unwrap_or(self.sequences.alphabet())
    }

    /// `motif`, read as protein if its letters allow that and the sequences are protein.
    pub fn resolve(&self, motif: &Arc<Motif>) -> Arc<Motif> {
        if motif.undecided { Arc::new(Motif::clone(motif).following(self.sequences.alphabet())) } else { motif.clone() }
    }

    /// Applies `settings` to `motif` and these sequences. Nothing is scanned yet.
    pub fn setup(&self, motif: &Arc<Motif>, settings: &Settings, progress: &Progress) -> Result<Setup> {
        let motif = self.resolve(motif);
        let sequences =
            if self.has_letters() { self.sequences.clone() } else { Arc::new(Builder::new(motif.alphabet).finish()?) };
        Search::check_alphabets(&motif, &sequences)?;
        self.check_not_swapped(&motif)?;

        let strands = settings.strands(motif.alphabet);
        let background = self.background(settings, motif.alphabet, progress)?;
        let prepared = PreparedMotif::new(motif, settings.pseudocount.value(), settings.nsites)?;
        let model = Arc::new(Model::new(prepared, background.model)?);
        let search = Search {
            per_record: settings.background == BackgroundChoice::Record,
            cutoff: settings.cutoff,
            keep: settings.keep,
            upstream: settings.upstream,
            ..Search::new(model, sequences, strands)?
        };
        Ok(Setup { search, background_source: background.source, warnings: background.warnings })
    }

    fn check_not_swapped(&self, motif: &Motif) -> Result<()> {
        let width = motif.width();
        let is_suspect = motif.kind == Kind::Sites && width > WIDEST_USUAL_SITE && self.has_letters();
        let mut records = 0..self.sequences.record_count();
        if is_suspect && records.all(|record| self.sequences.record_span(record).len() < width) {
            bail!(
                "{} was read as sites of {width} letters, longer than every sequence; are the two arguments swapped?",
                motif.id
            );
        }
        Ok(())
    }

    /// The background for motifs of `alphabet`. For `record` it is that of all records together.
    pub fn background(
        &self,
        settings: &Settings,
        alphabet: Alphabet,
        progress: &Progress,
    ) -> Result<ResolvedBackground> {
        let mut resolved = self.chosen_background(settings, alphabet, progress)?;
        let actual = resolved.model.order();
        if let Some(order) = settings.order.filter(|&order| order != actual) {
            let warning = format!("order {order} applies to estimates only; this background has order {actual}");
            resolved.warnings.push(warning);
        }
        Ok(resolved)
    }

    fn chosen_background(
        &self,
        settings: &Settings,
        alphabet: Alphabet,
        progress: &Progress,
    ) -> Result<ResolvedBackground> {
        use BackgroundChoice::{Auto, File, Gc, Input, Record, Typed, Uniform};
        let uniform = |source: &str| ResolvedBackground::new(Arc::new(Background::uniform(alphabet)), source);
        let estimate = |sequences, source: &str| self.estimate(sequences, source, settings, alphabet, progress);
        Ok(match &settings.background {
            Uniform => uniform("uniform"),
            Auto if !self.has_letters() => uniform("uniform"),
            Auto if self.sequences.distinct_known_letters(settings.strands(alphabet))
                < BackgroundChoice::AUTO_LETTERS =>
            {
                let is_enough = |around: &&Arc<Sequences>| around.known_letters() >= BackgroundChoice::AUTO_LETTERS;
                match self.companions.surroundings.as_ref().filter(is_enough) {
                    Some(around) => estimate(around, &format!("the start ±{}", grouped(SURROUNDINGS as usize)))?,
                    None => uniform(&format!("uniform, under {} letters", grouped(BackgroundChoice::AUTO_LETTERS))),
                }
            }
            choice @ (Input | Record) if !self.has_letters() => {
                bail!("the background `{choice}` needs sequences to estimate from")
            }
            Auto | Input => estimate(&self.sequences, "input")?,
            Record if settings.order > Some(0) => bail!("a background for each record has order 0 only"),
            Record => estimate(&self.sequences, "each record's own; pooled")?,
            Gc(share) => {
                let strong = share / 2.0;
                let weak = (1.0 - share) / 2.0;
                let model = Background::from_frequencies(vec![weak, strong, strong, weak])?;
                ResolvedBackground::new(Arc::new(model), "typed")
            }
            Typed(model) => ResolvedBackground::new(model.clone(), "typed"),
            File(path) => match self.background_file(settings) {
                Some(BackgroundFile::Model(model)) => ResolvedBackground::new(model.clone(), files::file_name(path)),
                Some(BackgroundFile::Sequences(sequences)) => estimate(sequences, &files::file_name(path))?,
                None => bail!("the background {} is not loaded", path.display()),
            },
        })
    }

    fn estimate(
        &self,
        sequences: &Sequences,
        source: &str,
        settings: &Settings,
        alphabet: Alphabet,
        progress: &Progress,
    ) -> Result<ResolvedBackground> {
        let order = settings.order.unwrap_or(0);
        let strands = settings.strands(alphabet);
        let key =
            Estimate { source: source.to_owned(), from_file: settings.background.file().is_some(), order, strands };
        let work = || sequences.estimate_background(0..sequences.letters(), order, strands, progress).map(Arc::new);
        let mut resolved = ResolvedBackground::new(self.estimates.get_or(key, work)?, source);

        let needed = Background::letters_needed(order);
        if order > 0 && sequences.distinct_known_letters(strands) < needed {
            let known = counted(sequences.distinct_known_letters(strands), "letter");
            let warning = format!("order {order} needs about {} letters, and there are only {known}", grouped(needed));
            resolved.warnings.push(warning);
        }
        Ok(resolved)
    }

    /// The loaded background file, if it is the one that `settings` name.
    fn background_file(&self, settings: &Settings) -> Option<&BackgroundFile> {
        self.companions.background.as_ref().filter(|_| self.request.settings.background == settings.background)
    }

    /// The known letters that `settings` would estimate a background from, if they ask for an estimate at any order.
    pub(super) fn letters_to_estimate_from(&self, settings: &Settings) -> Option<usize> {
        match (&settings.background, self.background_file(settings)) {
            (BackgroundChoice::Auto | BackgroundChoice::Input, _) => {
                Some(self.sequences.distinct_known_letters(settings.strands(self.alphabet(settings))))
            }
            (_, Some(BackgroundFile::Sequences(sequences))) => Some(sequences.known_letters()),
            _ => None,
        }
    }

    /// The sequences beside their control, which `seed` draws or shuffles unless it is a file.
    /// Regions that overlap on `strands` are joined.
    pub fn with_control(&self, strands: Strands, seed: u64, progress: &Progress) -> Result<Arc<InputAndControl>> {
        if !self.has_letters() {
            bail!("there are no sequences to evaluate in");
        }
        let work = || self.compare(strands, seed, progress).map(Arc::new);
        let key = Comparison { strands: self.strands_that_matter(strands), seed };
        self.controls.get_or(key, work)
    }

    /// What the control came to, once [`Data::with_control`] has made one.
    pub fn last_control_kind(&self) -> Option<ControlKind> {
        self.controls.newest().map(|compared| compared.kind)
    }

    /// Whether [`Data::hash`] would answer without reading the file.
    #[cfg(feature = "app")]
    pub(crate) fn knows_hash(&self, path: &Path) -> bool {
        self.hashes.knows(&path.to_owned())
    }

    /// The SHA-256 of an input as it was when it was loaded.
    pub fn hash(&self, path: &Path, progress: &Progress) -> Result<String> {
        self.hashes.get_or(path.to_owned(), || {
            let hash = files::sha256(path, progress)?;
            if self.stamps.iter().any(|stamp| stamp.path == path && !stamp.is_current()) {
                bail!("{} has changed since it was loaded", path.display());
            }
            Ok(hash)
        })
    }
}
