//! What a study runs on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::monitor::MOST_REMARKS;
use super::{Declaration, Monitor, MotifsNeeded};
use crate::analysis::control::InputAndControl;
use crate::error::bail;
use crate::formats::hits::{Format, RegionColumns, Writer};
use crate::motif::Motif;
use crate::scan::{Keep, ScanResult, Search};
use crate::session::{Data, Request, Settings, Setup, account};
use crate::text::counted;
use crate::{Progress, Result};

/// The most hits that are ever held for sorting or comparing, which take 600 MB.
const MOST_HELD: usize = 25_000_000;
/// A held hit takes 24 bytes, but several scans, their sort keys and their differences can be alive at once.
const BYTES_PER_HELD_HIT: usize = 256;
/// The hits of one motif that are held in any case, which take 3 MB.
pub(super) const FEW_HITS: usize = 1 << 17;
/// More motifs than this are a library.
const MOST_OUTSIDE_A_LIBRARY: usize = 20;

/// Motifs, sequences and settings. Copies share the large parts.
#[derive(Clone)]
pub struct Inputs {
    /// The motifs, in the order in which they are reported.
    pub motifs: Vec<Arc<Motif>>,
    /// The sequences, with the background and control files.
    pub data: Arc<Data>,
    /// The settings that `data` was loaded under.
    pub settings: Settings,
    /// The scan of the only motif, where the workbench has it already.
    pub(crate) scanned: Option<Arc<ScanResult>>,
}

/// Sequences and scans are compared by identity, which costs nothing.
impl PartialEq for Inputs {
    fn eq(&self, other: &Self) -> bool {
        let same_scan = self.scanned.as_ref().map(Arc::as_ptr) == other.scanned.as_ref().map(Arc::as_ptr);
        Arc::ptr_eq(&self.data, &other.data)
            && same_scan
            && self.settings == other.settings
            && self.motifs == other.motifs
    }
}

impl Inputs {
    /// Inputs that are in memory already.
    pub fn new(motifs: Vec<Arc<Motif>>, data: Arc<Data>, settings: Settings) -> Self {
        Self { motifs, data, settings, scanned: None }
    }

    /// Reads the sequences in `files`, and any other file that `settings` name.
    pub fn load(motifs: Vec<Motif>, files: &[impl AsRef<Path>], settings: Settings) -> Result<Self> {
        let files: Vec<PathBuf> = files.iter().map(|file| file.as_ref().to_owned()).collect();
        let data = Request::new(&files, &settings, motifs.first()).load(&Progress::default())?;
        Ok(Self::new(motifs.into_iter().map(Arc::new).collect(), Arc::new(data), settings))
    }

    /// Refuses inputs that lack what the study needs, leaves out the motifs that it could not use, and tells what the
    /// settings come to.
    pub(super) fn check(&mut self, declaration: &Declaration, monitor: &Monitor<'_>) -> Result<()> {
        if self.motifs.is_empty() && matches!(declaration.motifs, MotifsNeeded::AsGiven | MotifsNeeded::ToScoreWith) {
            bail!("there is no motif");
        }
        if declaration.motifs == MotifsNeeded::ToScoreWith {
            self.drop_motifs_of_other_letters(monitor);
            self.tell_settings(monitor)?;
        }
        Ok(())
    }

    /// Tells what the pseudocount and the background come to, and what was assumed about the motifs.
    fn tell_settings(&self, monitor: &Monitor<'_>) -> Result<()> {
        let setup = self.setup(&self.motifs[0], monitor.progress)?;
        let model = &setup.search.model;
        let is_alone = self.motifs.len() == 1;
        if is_alone {
            monitor.account(format!("matrix: {}", account::motif(model.motif(), self.settings.nsites).join(", ")));
        }
        monitor.tell_assumptions(&self.motifs, self.settings.nsites);

        let frequencies = account::frequencies(&model.background, model.alphabet(), 4).join(", ");
        let order = model.background.order();
        monitor.account(format!("background: {}, order {order}: {frequencies}", setup.background_source));
        monitor.warn_of_each(&setup.warnings);

        let amounts = if is_alone { format!(" ({})", account::pseudocount(model)) } else { String::new() };
        monitor.account(format!("pseudocount: {}{amounts}", model.prepared.pseudocount));
        Ok(())
    }

    /// A library may hold DNA and protein motifs, of which only one kind can match. If none can, all stay, and the
    /// first to be used gives the error.
    fn drop_motifs_of_other_letters(&mut self, monitor: &Monitor<'_>) {
        let is_protein = self.data.sequences.is_protein();
        let fits = |motif: &Arc<Motif>| motif.alphabet.is_protein() == is_protein;
        let (fitting, others): (Vec<_>, Vec<_>) = self.motifs.iter().cloned().partition(fits);
        if !self.data.has_letters() || fitting.is_empty() || others.is_empty() {
            return;
        }
        let named: Vec<&str> = others.iter().take(MOST_REMARKS).map(|motif| motif.id.as_str()).collect();
        monitor.warn(format!(
            "skipped {}, because the sequences are {}: {}{}",
            counted(others.len(), if is_protein { "nucleotide motif" } else { "protein motif" }),
            if is_protein { "protein" } else { "nucleotides" },
            named.join(", "),
            if others.len() > named.len() { ", …" } else { "" },
        ));
        self.motifs = fitting;
    }

    /// Whether there are so many motifs that work which they can share pays.
    pub(crate) fn is_library(&self) -> bool {
        self.motifs.len() > MOST_OUTSIDE_A_LIBRARY
    }

    /// Makes the scans of a library quicker, if there is memory to spare.
    fn prepare_for_scans(&self) {
        let sequences = &self.data.sequences;
        let has_room = || crate::memory::spare().is_none_or(|bytes| bytes > 2 * sequences.letters());
        if self.is_library() && sequences.stripes().is_none() && has_room() {
            sequences.prepare_for_many_scans();
        }
    }

    /// Applies the settings to `motif` and the sequences.
    pub(crate) fn setup(&self, motif: &Arc<Motif>, progress: &Progress) -> Result<Setup> {
        self.data.setup(motif, &self.settings, progress)
    }

    pub(crate) fn search(&self, motif: &Arc<Motif>, progress: &Progress) -> Result<Search> {
        Ok(self.setup(motif, progress)?.search)
    }

    /// The search of each motif.
    pub(crate) fn searches(&self, progress: &Progress) -> Result<Vec<Search>> {
        // The first estimates the background, which the others would otherwise all do at once.
        let mut searches =
            self.motifs.iter().take(1).map(|motif| self.search(motif, progress)).collect::<Result<Vec<_>>>()?;
        let others = self.motifs.par_iter().skip(1).map(|motif| self.search(motif, progress));
        searches.extend(others.collect::<Result<Vec<_>>>()?);
        Ok(searches)
    }

    /// The sequences beside their control, as the motifs will scan them.
    pub(crate) fn with_control(&self, progress: &Progress) -> Result<Arc<InputAndControl>> {
        let alphabet = self.motifs.first().map_or(self.data.alphabet(&self.settings), |motif| motif.alphabet);
        self.data.with_control(self.settings.strands(alphabet), self.settings.seed, progress)
    }

    /// A writer of hits with the columns that these sequences and settings add.
    pub(crate) fn hit_writer(&self, format: Format) -> Writer {
        let columns = RegionColumns::of(&self.data.sequences, self.settings.upstream);
        Writer { format, columns, has_also: self.settings.keep == Keep::BestPerSite, ..Writer::default() }
    }

    /// The scan of `motif`, to be read batch by batch. Hits that do not fit in a little memory are found again.
    pub(crate) fn scan(&self, motif: &Arc<Motif>, progress: &Progress) -> Result<Arc<ScanResult>> {
        match &self.scanned {
            Some(scanned) => Ok(scanned.clone()),
            None => {
                self.prepare_for_scans();
                let room = (self.data.sequences.letters() / 512).max(FEW_HITS);
                self.search(motif, progress)?.run_for_output(room, progress).map(Arc::new)
            }
        }
    }

    /// The scan of `motif`, with as many hits in memory as there is room for.
    pub(crate) fn scan_holding_hits(&self, motif: &Arc<Motif>, progress: &Progress) -> Result<Arc<ScanResult>> {
        match &self.scanned {
            Some(scanned) => Ok(scanned.clone()),
            None => self.search(motif, progress)?.run(Self::room_for_hits(), progress).map(Arc::new),
        }
    }

    /// How many hits one scan may hold. Under a memory limit they are fewer.
    pub(crate) fn room_for_hits() -> usize {
        match crate::memory::spare() {
            Some(bytes) => (bytes / BYTES_PER_HELD_HIT).clamp(FEW_HITS / 8, MOST_HELD),
            None => MOST_HELD,
        }
    }
}
