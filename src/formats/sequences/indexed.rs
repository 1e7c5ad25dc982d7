//! Reads only the regions of a genome whose files allow it: 2bit, or FASTA with an index.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use super::faidx::{IndexedFasta, index_of};
use super::two_bit::{TwoBit, is_two_bit};
use super::{Expect, guess};
use crate::alphabet::Alphabet;
use crate::formats::files::{self, read_failure};
use crate::sequence::{Genome, Region, Sequences, cut};
use crate::{Error, Progress, Result};

/// What came of asking for regions without reading their genome.
#[derive(Debug)]
pub enum Indexed {
    /// The records that [`Sequences::regions`] would have cut from the whole.
    Read(Sequences),
    /// The files must be read whole.
    Unavailable {
        /// Why an index that is there was not used, and how to mend it.
        note: Option<String>,
    },
}

/// Cuts `regions` from the genome in `paths`, if each of them is a 2bit file or has an index that fits it.
///
/// An error that names no file is about the regions.
pub fn read_regions(paths: &[PathBuf], regions: &[Region], expect: Expect, progress: &Progress) -> Result<Indexed> {
    let can_seek = |path: &PathBuf| !files::is_stream(path) && (index_of(path).is_some() || is_two_bit_file(path));
    if paths.is_empty() || !paths.iter().all(can_seek) {
        return Ok(Indexed::Unavailable { note: None });
    }

    let mut genome = Files::default();
    for path in paths {
        match open(path, expect) {
            Ok(file) => genome.add(path, file),
            Err(error) => return Ok(unavailable(path, &error)),
        }
    }
    // Reading whole says what is wrong with a mixture.
    if genome.files.iter().any(|file| file.genome.alphabet().is_protein() != genome.alphabet().is_protein())
        || expect.declared.is_some_and(|declared| declared.is_protein() != genome.alphabet().is_protein())
    {
        return Ok(Indexed::Unavailable { note: None });
    }

    match (cut(&mut genome, regions, progress), genome.failed) {
        (Err(error), Some(path)) => Ok(unavailable(path, &error)),
        (result, _) => result.map(Indexed::Read),
    }
}

/// Each chromosome of `paths` as a region, if their indexes can tell.
pub(crate) fn indexed_chromosomes(paths: &[PathBuf], expect: Expect) -> Option<Vec<Region>> {
    let mut genome = Files::default();
    for path in paths {
        genome.add(path, open(path, expect).ok()?);
    }
    Some(genome.chromosomes())
}

/// A fault of the file itself needs no note, because reading the file whole meets it again.
fn unavailable(path: &Path, error: &Error) -> Indexed {
    let note = index_of(path).map(|_| {
        let name = files::file_name(path);
        format!(
            "{name} was read whole, because its index cannot be used: {}; `samtools faidx` makes a new one",
            error.cause()
        )
    });
    Indexed::Unavailable { note }
}

pub(super) fn is_two_bit_file(path: &Path) -> bool {
    let mut start = [0; 4];
    !files::is_stream(path)
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && is_two_bit(&start)
}

pub(super) fn open_two_bit(path: &Path) -> Result<TwoBit<BufReader<File>>> {
    TwoBit::new(BufReader::new(File::open(path).map_err(read_failure)?))
}

fn open(path: &Path, expect: Expect) -> Result<Box<dyn Genome>> {
    match index_of(path).filter(|_| !is_two_bit_file(path)) {
        Some(index) => {
            let idle = Progress::default();
            let seen = guess::alphabet(&files::first_chunk(&mut files::open(path, &idle)?, &idle)?)?;
            let alphabet = expect.declared.or(seen).or(expect.likely).unwrap_or(Alphabet::Dna);
            Ok(Box::new(IndexedFasta::open(path, &index, alphabet)?))
        }
        None => Ok(Box::new(open_two_bit(path)?)),
    }
}

/// The chromosomes of several files, one after the other.
#[derive(Default)]
struct Files<'a> {
    files: Vec<OpenFile<'a>>,
    chromosomes: Vec<Address>,
    /// The file that could not be read, if one could not.
    failed: Option<&'a Path>,
}

struct OpenFile<'a> {
    path: &'a Path,
    genome: Box<dyn Genome>,
}

#[derive(Clone, Copy)]
struct Address {
    file: usize,
    index: usize,
}

impl<'a> Files<'a> {
    fn add(&mut self, path: &'a Path, genome: Box<dyn Genome>) {
        let file = self.files.len();
        self.chromosomes.extend((0..genome.chromosome_count()).map(|index| Address { file, index }));
        self.files.push(OpenFile { path, genome });
    }
}

impl Genome for Files<'_> {
    fn alphabet(&self) -> Alphabet {
        self.files.first().map_or(Alphabet::Dna, |file| file.genome.alphabet())
    }

    fn chromosome_count(&self) -> usize {
        self.chromosomes.len()
    }

    fn name(&self, chromosome: usize) -> &str {
        let Address { file, index } = self.chromosomes[chromosome];
        self.files[file].genome.name(index)
    }

    fn length(&self, chromosome: usize) -> usize {
        let Address { file, index } = self.chromosomes[chromosome];
        self.files[file].genome.length(index)
    }

    fn read(&mut self, chromosome: usize, start: usize, codes: &mut [u8]) -> Result<()> {
        let Address { file, index } = self.chromosomes[chromosome];
        let file = &mut self.files[file];
        file.genome.read(index, start, codes).inspect_err(|_| self.failed = Some(file.path))
    }
}
