//! The parts of a large genome that a packed session carries in its place.
//!
//! They keep the names and lengths of all chromosomes, so regions and promoters are cut from them just as from the
//! whole. A control cannot be drawn from parts, so the one that was drawn from the whole comes along. The file is one
//! line of JSON that says what its records are, and then those records as FASTA.

use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::alphabet::Alphabet;
use crate::analysis::control::ControlKind;
use crate::error::bail;
use crate::formats::files::{self, PackedFile};
use crate::formats::sequences::{Expect, Reader};
use crate::sequence::{Builder, ChromosomeNames, Genome, Region, Sequences, cut};
use crate::text::{counted, excerpt, grouped};
use crate::{Error, Progress, Result};

const EXTENSION: &str = "parts";

#[derive(Debug, Serialize, Deserialize)]
struct Contents {
    is_protein: bool,
    chromosomes: Vec<Chromosome>,
    /// One for each of the first records, in the genome's order and without overlaps.
    parts: Vec<Part>,
    /// Their records follow those of the parts.
    controls: Vec<ControlRecords>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Chromosome {
    name: String,
    length: usize,
}

#[derive(Debug, Serialize, Deserialize)]
struct Part {
    chromosome: usize,
    span: Range<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
struct ControlRecords {
    drawn_for: String,
    kind: ControlKind,
    records: Range<usize>,
}

/// A control that was drawn from the whole genome.
#[derive(Debug, Clone)]
pub(crate) struct DrawnControl {
    /// A digest of the sequences, strands and seed that it was drawn for.
    pub drawn_for: String,
    pub kind: ControlKind,
    pub sequences: Arc<Sequences>,
}

/// Stretches of a genome that are to be packed.
pub(crate) struct Stretches {
    contents: Contents,
}

impl Stretches {
    /// Whatever `wanted` covers of `genome`, each of which is a whole chromosome.
    pub fn new(genome: &[Region], wanted: &[Region]) -> Self {
        let names = ChromosomeNames::new(genome.iter().map(|whole| whole.chromosome.as_str()));
        let clipped = |region: &Region| {
            let chromosome = names.find(&region.chromosome)?;
            let inside = |position: i64| position.clamp(0, genome[chromosome].span.end) as usize;
            Some(Part { chromosome, span: inside(region.span.start)..inside(region.span.end) })
        };
        let mut sorted: Vec<Part> = wanted.iter().filter_map(clipped).filter(|part| !part.span.is_empty()).collect();
        sorted.sort_unstable_by_key(|part| (part.chromosome, part.span.start));

        let mut parts: Vec<Part> = Vec::new();
        for part in sorted {
            match parts.last_mut().filter(|last| last.chromosome == part.chromosome && last.span.end >= part.span.start)
            {
                Some(last) => last.span.end = last.span.end.max(part.span.end),
                None => parts.push(part),
            }
        }
        let chromosome =
            |whole: &Region| Chromosome { name: whole.chromosome.clone(), length: whole.span.end as usize };
        let chromosomes = genome.iter().map(chromosome).collect();
        Self { contents: Contents { is_protein: false, chromosomes, parts, controls: Vec::new() } }
    }

    pub fn letters(&self) -> usize {
        self.contents.parts.iter().map(|part| part.span.len()).sum()
    }

    pub fn regions(&self) -> Vec<Region> {
        self.contents.regions()
    }

    /// The file, named after `genome`. `letters` are what was cut from it for [`Stretches::regions`].
    pub fn pack(mut self, genome: &Path, letters: &Sequences, controls: &[DrawnControl]) -> Result<PackedFile> {
        self.contents.is_protein = letters.is_protein();
        let mut first = letters.record_count();
        for DrawnControl { drawn_for, kind, sequences } in controls {
            let records = first..first + sequences.record_count();
            first = records.end;
            self.contents.controls.push(ControlRecords { drawn_for: drawn_for.clone(), kind: *kind, records });
        }

        PackedFile::written(&format!("{}.{EXTENSION}", files::file_name(&files::without_gz(genome))), |out| {
            writeln!(out, "{}", serde_json::to_string(&self.contents).map_err(Error::new)?)?;
            let all = std::iter::once(letters).chain(controls.iter().map(|control| &*control.sequences));
            let records =
                all.flat_map(|sequences| (0..sequences.record_count()).map(move |record| (sequences, record)));
            for (number, (sequences, record)) in records.enumerate() {
                writeln!(out, ">{number}")?;
                out.write_all(&sequences.text(sequences.record_span(record)))?;
                writeln!(out)?;
            }
            Ok(())
        })
    }
}

impl Contents {
    fn regions(&self) -> Vec<Region> {
        let region = |Part { chromosome, span }: &Part| {
            Region::new(&self.chromosomes[*chromosome].name, span.start as i64..span.end as i64)
        };
        self.parts.iter().map(region).collect()
    }

    fn record_count(&self) -> usize {
        self.controls.last().map_or(self.parts.len(), |control| control.records.end)
    }

    fn describes(&self, records: &Sequences) -> bool {
        let is_its_record = |(record, part): (usize, &Part)| {
            part.chromosome < self.chromosomes.len() && records.record_span(record).len() == part.span.len()
        };
        self.parts.len() <= records.record_count()
            && self.parts.iter().enumerate().all(is_its_record)
            && self.controls.iter().all(|control| control.records.end <= records.record_count())
    }
}

/// A genome of which only parts can be read.
#[derive(Debug)]
pub(super) struct GenomeParts {
    contents: Contents,
    records: Sequences,
}

impl GenomeParts {
    pub fn is_at(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == EXTENSION) && files::is_packed(path)
    }

    pub fn read(path: &Path, progress: &Progress) -> Result<Self> {
        let mut source = BufReader::new(files::open(path, progress)?);
        let mut first_line = String::new();
        source.read_line(&mut first_line).map_err(files::read_failure)?;
        let contents: Contents =
            serde_json::from_str(&first_line).map_err(|error| Error::new(error).about("damaged"))?;

        let alphabet = if contents.is_protein { Alphabet::Protein } else { Alphabet::Dna };
        let records = if contents.record_count() == 0 {
            Builder::new(alphabet).finish()?
        } else {
            let mut reader = Reader::new(Expect { declared: Some(alphabet), likely: None });
            reader.add(source, progress)?;
            reader.finish()?
        };
        if !contents.describes(&records) {
            bail!("damaged: its records are not those that its first line lists");
        }
        Ok(Self { contents, records })
    }

    /// Every part as a record with its place in the genome.
    pub fn all(&self, progress: &Progress) -> Result<Sequences> {
        let mut all = cut(&mut &*self, &self.contents.regions(), progress)?;
        all.notes.push(format!("the session carries only {} of the genome", counted(all.record_count(), "part")));
        Ok(all)
    }

    pub fn has_controls(&self) -> bool {
        !self.contents.controls.is_empty()
    }

    /// The control that was drawn for what `drawn_for` is the digest of, if it came along.
    pub fn control(&self, drawn_for: &str) -> Result<Option<DrawnControl>> {
        let Some(control) = self.contents.controls.iter().find(|control| control.drawn_for == drawn_for) else {
            return Ok(None);
        };
        let spans: Vec<Range<usize>> = control.records.clone().map(|record| self.records.record_span(record)).collect();
        let sequences = Arc::new(self.records.excerpts(&spans)?);
        Ok(Some(DrawnControl { drawn_for: drawn_for.to_owned(), kind: control.kind, sequences }))
    }
}

impl Genome for &GenomeParts {
    fn alphabet(&self) -> Alphabet {
        self.records.alphabet()
    }

    fn chromosome_count(&self) -> usize {
        self.contents.chromosomes.len()
    }

    fn name(&self, chromosome: usize) -> &str {
        &self.contents.chromosomes[chromosome].name
    }

    fn length(&self, chromosome: usize) -> usize {
        self.contents.chromosomes[chromosome].length
    }

    fn read(&mut self, chromosome: usize, start: usize, codes: &mut [u8]) -> Result<()> {
        let parts = &self.contents.parts;
        let end = start + codes.len();
        let record = parts.partition_point(|part| (part.chromosome, part.span.end) < (chromosome, end));
        let holds_it = |part: &&Part| part.chromosome == chromosome && part.span.start <= start && end <= part.span.end;
        let Some(part) = parts.get(record).filter(holds_it) else {
            bail!(
                "this session carries only the parts of the genome that it was sent with, and {}:{}-{} is not in them; \
                 to look there, open the genome itself",
                excerpt(self.name(chromosome)),
                grouped(start + 1),
                grouped(end)
            );
        };
        Genome::read(&mut &self.records, record, start - part.span.start, codes)
    }
}
