//! Puts a session's input files inside it, so that one file replays anywhere.
//!
//! Files go in as they are, with two exceptions. A large genome is cut down to the parts that the session looks at, and
//! a large annotation to its genes and their starts. The packed session is run before it is handed out, and must give
//! the result that the original files give.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Inputs, Monitor, scan};
use crate::error::bail;
use crate::formats::annotation;
use crate::formats::files::{self, PackedFile};
use crate::sequence::Region;
use crate::session::{BackgroundChoice, Baseline, Data, Document, DrawnControl, Role, Settings, Stretches};
use crate::session_file::{ResultDigest, Session};
use crate::text::{counted, grouped};
use crate::{Progress, Result};

/// The most that a session takes in: the bytes of whole files, and the letters of a genome's parts.
const MOST_BYTES: u64 = 100_000_000;
/// A genome up to yeast's size goes in whole, so that whoever gets it can look at any other gene too.
const LARGEST_WHOLE_GENOME: i64 = 15_000_000;
const LARGEST_WHOLE_ANNOTATION: u64 = 1_000_000;
/// The letters kept on each side of a region, for the sites of an edit at its end.
const AROUND_REGIONS: i64 = 50;
/// Those kept on each side of a variant: the widest motif, its context, and room for a deletion to slide.
const AROUND_VARIANTS: i64 = 300;

/// A session with its files inside it.
pub(crate) struct Packed {
    pub session: Session,
    /// What went in, and how.
    pub account: Vec<String>,
    /// What was left out or changed.
    pub warnings: Vec<String>,
}

/// Refuses at once what is plainly too large, before any of it is read.
pub(crate) fn check_size(document: &Document) -> Result<()> {
    let settings = &document.settings;
    let may_be_cut = settings.selects_regions() || settings.variants.is_some();
    let request = document.request(None);
    let mut packer = Packer::default();
    for file in request.files() {
        if file.role != Role::Annotation && !(file.role == Role::Sequences && may_be_cut) {
            packer.make_room(size_of(file.path), file.path, file.role)?;
        }
    }
    Ok(())
}

/// `data` is what the document of `session` names.
pub(crate) fn pack(mut session: Session, data: &Arc<Data>, progress: &Progress) -> Result<Packed> {
    check_size(&session.document)?;
    if let Some(path) = data.changed_file() {
        bail!("{} has changed since it was loaded; reload it first", path.display());
    }
    session.has_format_1_columns = false;
    let original = session.clone();

    let mut packer = Packer::default();
    packer.leave_out_what_is_lost(&mut session);
    packer.cut_down_genome(&mut session, data, progress)?;
    packer.copy_files(&mut session, data, progress)?;

    let packed_data = Arc::new(load(&session.document, progress)?);
    session.record_hashes(&packed_data, progress)?;
    let result = result_of(&mut session, packed_data, progress)?;
    if result != original.result && result != result_of(&mut original.clone(), data.clone(), progress)? {
        bail!("packed, this session would not give the same result; send it together with its input files instead");
    }
    Ok(Packed { session, account: packer.account, warnings: packer.warnings })
}

fn load(document: &Document, progress: &Progress) -> Result<Data> {
    let motifs = document.read_motifs()?;
    document.request(motifs.first().map(Arc::as_ref)).load(progress)
}

/// Records what `run` prints for `session`, if it has anything to print.
fn result_of(session: &mut Session, data: Arc<Data>, progress: &Progress) -> Result<Option<ResultDigest>> {
    let inputs = Inputs::new(session.document.read_motifs()?, data, session.document.settings.clone());
    session.result = None;
    session.spot_check = None;
    if inputs.motifs.is_empty() || !inputs.data.has_letters() && inputs.settings.variants.is_none() {
        return Ok(None);
    }
    scan::record_result(session, &inputs, &Monitor::silent(progress)).map(Some)
}

fn size_of(path: &Path) -> u64 {
    match PackedFile::at(path) {
        Some(file) => file.as_ref().len() as u64,
        None => path.metadata().map_or(0, |metadata| metadata.len()),
    }
}

fn widened(region: Region, margin: i64) -> Region {
    Region::new(region.chromosome, region.span.start.saturating_sub(margin)..region.span.end.saturating_add(margin))
}

#[derive(Default)]
struct Packer {
    bytes: u64,
    account: Vec<String>,
    warnings: Vec<String>,
}

impl Packer {
    fn make_room(&mut self, bytes: u64, path: &Path, role: Role) -> Result<()> {
        self.bytes += bytes;
        if self.bytes <= MOST_BYTES {
            return Ok(());
        }
        let advice = match role {
            Role::Sequences => "scan fewer sequences, or choose regions or genes so that only those are packed",
            Role::Background => "freeze the background into numbers first, with F in the workbench",
            Role::Control => "choose a smaller control, or `shuffle`",
            _ => "keep only the lines that matter, or gzip it",
        };
        bail!(
            "with {} the session would hold {} MB of input, and the limit is {} MB; {advice}",
            files::file_name(path),
            grouped(self.bytes.div_ceil(1_000_000) as usize),
            MOST_BYTES / 1_000_000
        )
    }

    /// The state before the last change, and the last discovery, are not worth files of their own that are gone or large.
    fn leave_out_what_is_lost(&mut self, session: &mut Session) {
        let own: Vec<PathBuf> = session.document.request(None).paths().map(Path::to_owned).collect();
        let is_at_hand = |settings: &Settings| {
            let is_small = |path: &Path| files::exists(path) && size_of(path) <= MOST_BYTES / 10;
            settings.files().all(|file| own.iter().any(|path| path == file.path) || is_small(file.path))
        };
        session.previous.take_if(|previous| !is_at_hand(&previous.settings));
        let is_lost = |asked: &mut Document| !asked.has_sequences_of(&session.document) || !is_at_hand(&asked.settings);
        if session.discovery.take_if(is_lost).is_some() {
            self.warnings.push("the last discovery was of other files, and is left out".to_owned());
        }
    }

    /// Puts its parts in the place of a large genome, if the session looks only at regions, genes or variants.
    fn cut_down_genome(&mut self, session: &mut Session, data: &Arc<Data>, progress: &Progress) -> Result<()> {
        let settings = session.document.settings.clone();
        let is_cut = settings.selects_regions();
        let is_for_variants = settings.variants.is_some() && !settings.genomic;
        let Some(genome_file) = session.document.inputs.first().cloned() else { return Ok(()) };
        if !is_cut && !is_for_variants || data.has_only_genome_parts() {
            return Ok(());
        }
        let genome = data.chromosomes(progress)?;
        if genome.iter().map(|whole| whole.span.end).sum::<i64>() <= LARGEST_WHOLE_GENOME {
            return Ok(());
        }

        let mut controls = Vec::new();
        let wanted = if is_cut {
            let mut wanted = self.regions_in_use(session, data, &mut controls, progress)?;
            if settings.variants.is_some() {
                // A variant on a chromosome without regions is then still told as lying outside them.
                wanted.extend(genome.iter().map(|whole| Region::new(&whole.chromosome, 0..1)));
            }
            wanted
        } else {
            self.fix_background(session, data, progress)?;
            around_variants(&session.document, progress)?
        };

        let stretches = Stretches::new(&genome, &wanted);
        let letters = stretches.letters();
        let of_controls: usize = controls.iter().map(|control| control.sequences.letters()).sum();
        self.make_room((letters + of_controls) as u64, &genome_file, Role::Sequences)?;
        let cut = data.cut(&stretches.regions(), progress)?;
        let file = stretches.pack(&genome_file, &cut, &controls)?;

        let control = if controls.is_empty() { "" } else { ", with the control drawn from it" };
        self.account.push(format!("{} of {}{control}", counted(letters, "letter"), files::file_name(&genome_file)));
        for document in std::iter::once(&mut session.document).chain(&mut session.discovery) {
            document.inputs = vec![file.path().to_owned()];
            document.pasted = None;
        }
        session.packed.push(file);
        Ok(())
    }

    /// What the session and the states that it is compared with cut from the genome. Adds their `controls`.
    fn regions_in_use(
        &mut self,
        session: &mut Session,
        data: &Arc<Data>,
        controls: &mut Vec<DrawnControl>,
        progress: &Progress,
    ) -> Result<Vec<Region>> {
        let under = |baseline: &Baseline| {
            if !baseline.settings.selects_regions() {
                bail!("the pinned baseline scans the whole genome, which is too large to pack; unpin it first");
            }
            Data::under(data, &baseline.settings, progress)
        };
        let mut loaded = vec![data.clone()];
        loaded.extend(session.document.baseline.as_deref().map(under).transpose()?);
        match session.previous.as_deref().map(under) {
            Some(Ok(data)) => loaded.push(data),
            _ => session.previous = None,
        }

        let mut add_control = |data: &Data, settings: &Settings| {
            match data.drawn_control(settings.strands(data.alphabet(settings)), settings.seed, progress) {
                Ok(control) => {
                    controls.extend(control.filter(|new| controls.iter().all(|old| old.drawn_for != new.drawn_for)))
                }
                // A control that cannot be drawn here is refused in the packed session too.
                Err(error) if error.kind() == crate::ErrorKind::Input => {}
                Err(error) => return Err(error),
            }
            Ok(())
        };
        add_control(data, &session.document.settings)?;
        if let Some(asked) = session.discovery.take() {
            match asked.settings.selects_regions().then(|| data.load_too(&asked.request(None), progress)) {
                Some(Ok(data)) => {
                    add_control(&data, &asked.settings)?;
                    loaded.push(Arc::new(data));
                    session.discovery = Some(asked);
                }
                _ => self.warnings.push("the last discovery was of other sequences, and is left out".to_owned()),
            }
        }

        let margin = if session.document.settings.variants.is_some() { AROUND_VARIANTS } else { AROUND_REGIONS };
        Ok(loaded.iter().flat_map(|data| data.regions_in_use()).map(|region| widened(region, margin)).collect())
    }

    /// A background that was estimated from the whole genome cannot be estimated again from its parts.
    fn fix_background(&mut self, session: &mut Session, data: &Data, progress: &Progress) -> Result<()> {
        let fix = |settings: &mut Settings| -> Result<()> {
            if settings.background == BackgroundChoice::Record {
                bail!("a background for each chromosome needs the whole genome; choose `input` to pack this session");
            }
            if matches!(settings.background, BackgroundChoice::Auto | BackgroundChoice::Input) {
                let model = data.background(settings, data.alphabet(settings), progress)?.model;
                let transitions = if model.order() > 0 { model.transitions() } else { &[] };
                settings.background = BackgroundChoice::typed(model.frequencies().to_vec(), transitions.to_vec())?;
                settings.order = None;
            }
            Ok(())
        };
        fix(&mut session.document.settings)?;
        if let Some(baseline) = &mut session.document.baseline {
            fix(&mut Arc::make_mut(baseline).settings)?;
        }
        session.previous = None;
        session.discovery = None;
        let warning = "only the letters around the variants are packed, and the genome's background as numbers; the \
                       other views will see no more than that";
        self.warnings.push(warning.to_owned());
        Ok(())
    }

    /// Packs every file that is not packed yet, and has the session name those.
    fn copy_files(&mut self, session: &mut Session, data: &Data, progress: &Progress) -> Result<()> {
        let mut copies: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
        let named: Vec<(Role, PathBuf)> = session.files().map(|file| (file.role, file.path.to_owned())).collect();
        for (role, path) in named {
            if files::is_packed(&path) || copies.contains_key(&path) {
                continue;
            }
            let name = files::file_name(&path);
            let file = if role == Role::Annotation && size_of(&path) > LARGEST_WHOLE_ANNOTATION {
                self.account.push(format!("the genes of {name}"));
                annotation::pack(&*data.annotation_in(&path, progress)?, &path)?
            } else {
                self.make_room(size_of(&path), &path, role)?;
                self.account.push(name);
                PackedFile::copy_of(&path, progress)?
            };
            copies.insert(path, file.path().to_owned());
            session.packed.push(file);
        }
        session.change_paths(&|path| copies.get(path).map_or(path, PathBuf::as_path).to_owned());
        Ok(())
    }
}

/// The places of the variants and of the letters that were typed over, with the letters that their sites can reach.
fn around_variants(document: &Document, progress: &Progress) -> Result<Vec<Region>> {
    let around = |sequence: &str, position: usize, length: usize| {
        let start = i64::try_from(position).unwrap_or(i64::MAX) - 1;
        widened(Region::new(sequence, start..start.saturating_add(length as i64)), AROUND_VARIANTS)
    };
    let mut regions: Vec<Region> =
        document.edits.all().iter().map(|edit| around(&edit.sequence, edit.position, 1)).collect();
    if let Some(source) = &document.settings.variants {
        let mut reader = source.open(progress)?;
        while let Some(variant) = reader.read().map_err(|error| source.blame(error))? {
            progress.check()?;
            if variant.flanks.is_none() {
                regions.push(around(&variant.sequence, variant.position, variant.reference.len()));
            }
        }
    }
    Ok(regions)
}

/// As in `1.2 MB with peaks.fa; control.fa`.
pub(crate) fn summary(account: &[String], bytes: usize) -> String {
    let size = if bytes < 1_000_000 {
        format!("{} kB", bytes.div_ceil(1000))
    } else {
        format!("{:.1} MB", bytes as f64 / 1e6)
    };
    if account.is_empty() {
        format!("{size}, with no other file to add")
    } else {
        format!("{size} with {}", account.join("; "))
    }
}
