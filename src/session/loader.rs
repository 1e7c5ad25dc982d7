//! Reads the files that a [`Request`] names.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::annotations::Annotations;
use super::control::pool_outside;
use super::data::{BackgroundFile, Companions, Data};
use super::genome_parts::GenomeParts;
use super::promoters::GeneSet;
use super::request::FileStamp;
use super::{BackgroundChoice, RegionSource, Request, Settings};
use crate::alphabet::Strands;
use crate::error::bail;
use crate::formats::content::Content;
use crate::formats::sequences::{Expect, Indexed, Reader, indexed_chromosomes, read_regions};
use crate::formats::{background, files};
use crate::sequence::{Genome, Region, Sequences, cut};
use crate::text::suggest;
use crate::{Error, Progress, Result};

/// This many letters show by themselves whether they are protein, whatever the motif suggests.
const UNMISTAKABLE_LETTERS: usize = 100_000;
/// The largest background model fits many times in this much.
const LARGEST_MODEL: u64 = 1 << 21;

/// Loads [`Data`]. It keeps the last sequences, so that masking them or changing the regions neither reads a genome
/// again nor depends on its file being still there. Of a genome with an index it reads only the regions, each time.
/// It keeps annotations too.
#[derive(Debug, Clone, Default)]
pub struct Loader {
    last: Option<LoadedSequences>,
    pub(super) annotations: Annotations,
}

/// The sequences to scan before masking, with the genes that they are the promoters of, if they are.
struct Selection {
    sequences: Arc<Sequences>,
    genes: Option<GeneSet>,
}

/// Sequences as their files give them, before regions and masking.
#[derive(Debug, Clone)]
struct LoadedSequences {
    request: Request,
    stamps: Vec<FileStamp>,
    sequences: Arc<Sequences>,
    /// What regions are cut from, if the sequences are only parts of a genome.
    parts: Option<Arc<GenomeParts>>,
}

impl LoadedSequences {
    fn read(request: &Request, progress: &Progress) -> Result<Self> {
        let stamps: Vec<FileStamp> = request.inputs.iter().map(|path| FileStamp::of(path)).collect();
        progress.start(stamps.iter().map(|stamp| stamp.bytes as usize).sum());

        if let Some(path) = request.inputs.iter().find(|path| GenomeParts::is_at(path)) {
            if request.inputs.len() > 1 || request.pasted.is_some() {
                bail!("other sequences cannot be added to the parts of a genome; open the genome itself first");
            }
            let parts = GenomeParts::read(path, progress).map_err(|error| error.in_file(files::label(path)))?;
            let sequences = Arc::new(parts.all(progress)?);
            return Ok(Self { request: request.clone(), stamps, sequences, parts: Some(Arc::new(parts)) });
        }

        let mut reader = Reader::new(request.expect);
        for path in &request.inputs {
            reader.add_file(path, progress)?;
        }
        if let Some(text) = &request.pasted {
            reader.add(text.as_bytes(), progress).map_err(|error| error.in_file("typed sequences"))?;
        }
        Ok(Self { request: request.clone(), stamps, sequences: Arc::new(reader.finish()?), parts: None })
    }

    fn serves(&self, request: &Request) -> bool {
        let loaded = &self.request;
        let fits_declaration = match request.expect.declared {
            Some(declared) => declared.is_protein() == self.sequences.is_protein(),
            None => loaded.expect.declared.is_none_or(|declared| !declared.is_protein()),
        };
        let is_unmistakable = self.sequences.letters() >= UNMISTAKABLE_LETTERS && fits_declaration;
        let same_letters = loaded.expect == request.expect || is_unmistakable;
        loaded.inputs == request.inputs && loaded.pasted == request.pasted && same_letters
    }
}

impl Request {
    /// Reads the files.
    pub fn load(&self, progress: &Progress) -> Result<Data> {
        Loader::default().load(self, progress)
    }
}

impl Loader {
    /// A loader that shares `annotations` with others.
    #[cfg(feature = "app")]
    pub(crate) fn sharing(annotations: Annotations) -> Self {
        Self { last: None, annotations }
    }

    /// Reads the files of `request`, except for sequences that the last request named too.
    pub fn load(&mut self, request: &Request, progress: &Progress) -> Result<Data> {
        let settings = &request.settings;
        if request.paths().filter(|path| files::is_standard_input(path)).count() > 1 {
            bail!("standard input can serve only one input");
        }
        check_combination(settings)?;
        let mut stamps: Vec<FileStamp> = settings.files().map(|file| FileStamp::of(file.path)).collect();

        let Selection { sequences, genes } = self.select(request, &mut stamps, progress)?;
        let sequences = masked(sequences, request);
        let is_short = sequences.distinct_known_letters(Strands::Both) < BackgroundChoice::AUTO_LETTERS;
        let surroundings = match &genes {
            Some(genes) if is_short => Some(self.cut_masked(&genes.surroundings(), request, progress)?),
            _ => None,
        };

        let expect = Expect { likely: Some(sequences.alphabet()), ..request.expect };
        let companions = CompanionReader { request, expect, progress };
        let background = settings.background.file().map(|path| companions.background(path)).transpose()?;
        let control = match settings.control.file() {
            Some(path) if !files::is_stream(path) && Content::of(path)? == Content::Intervals => {
                let regions =
                    self.selected_regions(&RegionSource::File(path.to_owned()), request, &mut Vec::new(), progress)?;
                Some(masked(Arc::new(regions), request))
            }
            Some(path) => Some(companions.control(path)?),
            None => None,
        };
        Ok(Data::loaded(
            request.clone(),
            self.clone(),
            sequences,
            Companions { background, control, genes, surroundings },
            stamps,
        ))
    }

    /// Adds the stamps of the files that are read to `stamps`.
    fn select(&mut self, request: &Request, stamps: &mut Vec<FileStamp>, progress: &Progress) -> Result<Selection> {
        let settings = &request.settings;
        let Some(path) = settings.annotation.as_deref().filter(|_| settings.regions.is_none()) else {
            return Ok(Selection { sequences: self.selected_sequences(request, stamps, progress)?, genes: None });
        };
        // A fault in the annotation or the names is worth knowing before a genome has been read.
        let loaded = self.annotations.load(path, progress)?;
        stamps.push(loaded.stamp);
        let matches = settings.genes.as_ref().map(|choice| choice.find_in(&loaded.annotation)).transpose()?;
        let Some(matches) = matches.filter(|_| request.has_sequences()) else {
            // The workbench is still waiting for genes or a genome. It can read the genome meanwhile.
            return Ok(Selection { sequences: Arc::new(self.cut(&[], request, stamps, progress)?), genes: None });
        };

        let genome = self.chromosomes(request, progress)?;
        let genes = GeneSet::new(loaded.annotation, matches.genes, settings.promoter, &genome);
        let promoters = genes.promoters()?;
        let cut = self.cut(&promoters.regions, request, stamps, progress);
        let mut records = cut.map_err(|error| error.in_file(files::label(path)))?;
        if records.is_protein() {
            bail!("promoters are cut from a genome, and these sequences are protein");
        }
        records.notes.splice(0..0, std::iter::once(promoters.note).chain(matches.notes));
        records.warnings.splice(0..0, matches.warnings.into_iter().chain(promoters.warnings));
        Ok(Selection { sequences: Arc::new(records), genes: Some(genes) })
    }

    /// The sequences, cut to the regions or placed on the genome. Adds the stamps of their files to `stamps`.
    fn selected_sequences(
        &mut self,
        request: &Request,
        stamps: &mut Vec<FileStamp>,
        progress: &Progress,
    ) -> Result<Arc<Sequences>> {
        if let Some(source) = &request.settings.regions {
            return self.selected_regions(source, request, stamps, progress).map(Arc::new);
        }
        let whole = self.whole_sequences(request, progress)?;
        stamps.extend(whole.stamps);
        if request.settings.genomic && whole.sequences.letters() > 0 && whole.parts.is_none() {
            return whole.sequences.lifted().map(Arc::new).map_err(|error| in_only_input(error, request));
        }
        Ok(whole.sequences)
    }

    fn selected_regions(
        &mut self,
        source: &RegionSource,
        request: &Request,
        stamps: &mut Vec<FileStamp>,
        progress: &Progress,
    ) -> Result<Sequences> {
        // A fault in the regions is worth knowing before a genome has been read.
        let mut set = source.read()?;
        let flank = request.settings.flank;
        if let Some(flank) = flank {
            set.centre(flank);
        }

        let mut records = self.cut(&set.regions, request, stamps, progress).map_err(|error| source.blame(error))?;
        records.notes.insert(0, set.note(flank));
        if flank.is_none() && set.regions.iter().all(|region| region.span.end - region.span.start <= 1) {
            let warning = "no region is longer than one letter; --flank N takes N letters on each side of each";
            records.warnings.push(warning.to_owned());
        }
        Ok(records)
    }

    /// Random parts of the genome that `regions` were cut from, outside them.
    pub(super) fn genome_outside(
        &mut self,
        regions: &Sequences,
        request: &Request,
        seed: u64,
        progress: &Progress,
    ) -> Result<Arc<Sequences>> {
        let blocks = pool_outside(regions, &self.chromosomes(request, progress)?, seed);
        self.cut_masked(&blocks, request, progress)
    }

    /// Each sequence of the genome as a region.
    pub(super) fn chromosomes(&mut self, request: &Request, progress: &Progress) -> Result<Vec<Region>> {
        let is_in_memory = self.last.as_ref().is_some_and(|last| last.serves(request)) || request.pasted.is_some();
        let indexed = if is_in_memory { None } else { indexed_chromosomes(&request.inputs, request.expect) };
        if let Some(chromosomes) = indexed {
            return Ok(chromosomes);
        }
        let whole = self.whole_sequences(request, progress)?;
        Ok(match whole.parts {
            Some(parts) => (&*parts).chromosomes(),
            None => (&*whole.sequences).chromosomes(),
        })
    }

    /// The genome that was last read, if it is only parts of one.
    pub(super) fn genome_parts(&self) -> Option<&GenomeParts> {
        self.last.as_ref()?.parts.as_deref()
    }

    pub(super) fn whole_masked(&mut self, request: &Request, progress: &Progress) -> Result<Arc<Sequences>> {
        Ok(masked(self.whole_sequences(request, progress)?.sequences, request))
    }

    /// Other parts of the genome than those to scan, masked as these are.
    pub(super) fn cut_masked(
        &mut self,
        regions: &[Region],
        request: &Request,
        progress: &Progress,
    ) -> Result<Arc<Sequences>> {
        Ok(masked(Arc::new(self.cut(regions, request, &mut Vec::new(), progress)?), request))
    }

    /// Cuts `regions` from the genome in memory, or through its index, or else after reading it whole.
    pub(super) fn cut(
        &mut self,
        regions: &[Region],
        request: &Request,
        stamps: &mut Vec<FileStamp>,
        progress: &Progress,
    ) -> Result<Sequences> {
        self.last = self.last.take().filter(|last| last.serves(request));
        let mut note_on_index = None;
        if self.last.is_none() && request.pasted.is_none() {
            let before_reading: Vec<FileStamp> = request.inputs.iter().map(|path| FileStamp::of(path)).collect();
            match read_regions(&request.inputs, regions, request.expect, progress)? {
                Indexed::Read(records) => {
                    stamps.extend(before_reading);
                    return Ok(records);
                }
                Indexed::Unavailable { note } => note_on_index = note,
            }
        }

        let whole = self.whole_sequences(request, progress)?;
        stamps.extend(whole.stamps);
        if let Some(parts) = whole.parts {
            return cut(&mut &*parts, regions, progress);
        }
        // The workbench may be given its regions before its sequences.
        let regions = if request.has_sequences() { regions } else { &[] };
        let mut records = whole.sequences.regions(regions, progress)?;
        records.notes.extend(note_on_index);
        Ok(records)
    }

    fn whole_sequences(&mut self, request: &Request, progress: &Progress) -> Result<LoadedSequences> {
        // Sequences that no longer serve are dropped first, so that two genomes are never held at once.
        let kept = self.last.take().filter(|last| last.serves(request));
        let loaded = match kept {
            Some(loaded) => loaded,
            None => LoadedSequences::read(request, progress)?,
        };
        Ok(self.last.insert(loaded).clone())
    }
}

/// Refuses settings that each say in their own way which letters to scan.
fn check_combination(settings: &Settings) -> Result<()> {
    if settings.genes.is_some() {
        if settings.annotation.is_none() {
            bail!("--genes are looked up in an annotation; give the genome's GTF or GFF3 file as --annotation");
        }
        if settings.regions.is_some() {
            bail!("--genes and --regions each say what to scan; leave out one, or give the regions as --control");
        }
        if settings.genomic {
            bail!("--genes gives genome coordinates already; leave out --genomic");
        }
        if settings.flank.is_some() {
            bail!("--flank changes the width of regions; that of promoters is set by --promoter UP,DOWN");
        }
    }
    if settings.genomic && settings.regions.is_some() {
        bail!("--regions gives genome coordinates already; leave out --genomic");
    }
    if settings.flank.is_some() && settings.regions.is_none() {
        bail!("--flank changes the width of regions; give them with --regions, or set flank to none");
    }
    Ok(())
}

fn masked(sequences: Arc<Sequences>, request: &Request) -> Arc<Sequences> {
    if request.settings.mask_lowercase { Arc::new(sequences.with_lower_case_masked()) } else { sequences }
}

/// Names the file, where there is only one that can be at fault.
fn in_only_input(error: Error, request: &Request) -> Error {
    match &request.inputs[..] {
        [only] if request.pasted.is_none() => error.in_file(files::label(only)),
        _ => error,
    }
}

/// Reads the background and the control, with the alphabet and masking of the sequences to scan.
struct CompanionReader<'a> {
    request: &'a Request,
    expect: Expect,
    progress: &'a Progress,
}

impl CompanionReader<'_> {
    fn control(&self, path: &Path) -> Result<Arc<Sequences>> {
        let read = files::open(path, self.progress).and_then(|source| self.sequences(source));
        read.map_err(|error| error.in_file(files::label(path)))
    }

    fn background(&self, path: &Path) -> Result<BackgroundFile> {
        self.model_or_sequences(path).map_err(|error| error.about("background").in_file(files::label(path)))
    }

    fn model_or_sequences(&self, path: &Path) -> Result<BackgroundFile> {
        if !files::exists(path) && !files::is_standard_input(path) {
            let keywords = ["auto", "input", "record", "uniform"];
            bail!("no such file, nor one of {}{}", keywords.join(", "), suggest(&path.to_string_lossy(), keywords));
        }
        let mut source = files::open(path, self.progress)?;
        let mut start = Vec::new();
        source.by_ref().take(LARGEST_MODEL).read_to_end(&mut start).map_err(files::read_failure)?;

        let text = String::from_utf8_lossy(&start);
        if background::is_model(&text) {
            let model = background::read(&files::unix_lines(&text))?;
            return Ok(BackgroundFile::Model(Arc::new(model)));
        }
        self.sequences(std::io::Cursor::new(start).chain(source)).map(BackgroundFile::Sequences)
    }

    fn sequences(&self, source: impl Read + Send) -> Result<Arc<Sequences>> {
        let mut reader = Reader::new(self.expect);
        reader.add(source, self.progress)?;
        Ok(masked(Arc::new(reader.finish()?), self.request))
    }
}
