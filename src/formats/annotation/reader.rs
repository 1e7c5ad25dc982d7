//! Streams a GTF or GFF3 file. Nine lines in ten are exons of a transcript just read, and are passed over unparsed.

use std::io::Read;
use std::path::Path;

use compact_str::CompactString;
use memchr::memmem::Finder;

use super::Annotation;
use super::assembly::Assembly;
use super::feature::{Feature, FeatureParser, Level, Syntax, too_few_columns};
use super::packed;
use crate::error::bail;
use crate::formats::content::{FileFormat, Wanted};
use crate::formats::files;
use crate::{Error, Progress, Result};

/// Reads a GTF or GFF3 file, plain or gzipped. `-` is standard input.
pub fn read_file(path: &Path, progress: &Progress) -> Result<Annotation> {
    progress.start(std::fs::metadata(path).map_or(0, |metadata| metadata.len() as usize));
    let annotation = files::open(path, progress)
        .and_then(|source| if packed::is_at(path) { packed::read(source) } else { read(source, progress) });
    annotation.map_err(|error| error.in_file(files::label(path)))
}

/// Reads GTF or GFF3 that is not compressed.
///
/// ```
/// let gff = "chr1\t.\tgene\t101\t400\t.\t-\t.\tID=b0001;Name=thrL\n";
/// let annotation = motifdeck::formats::annotation::read(gff.as_bytes(), &Default::default())?;
/// assert_eq!((annotation.genes()[0].name(), annotation.genes()[0].start()), ("thrL", 399));
/// # Ok::<(), motifdeck::Error>(())
/// ```
pub fn read(mut source: impl Read + Send, progress: &Progress) -> Result<Annotation> {
    let start = files::first_chunk(&mut source, progress)?;
    let format = FileFormat::of(&start);
    let has_columns = start.split(|&byte| byte == b'\n').take(1000).any(|line| kind_of(line).is_some());
    let may_be_faulty = has_columns && matches!(format, FileFormat::Words | FileFormat::Motifs(_));
    if !(matches!(format, FileFormat::Gff | FileFormat::Gtf) || may_be_faulty || start.is_empty()) {
        return Err(format.refusal(Wanted::Annotation));
    }

    // Old Macs, and spreadsheets on newer ones, end lines with a carriage return alone.
    let line_end = if !start.contains(&b'\n') && start.contains(&b'\r') { b'\r' } else { b'\n' };
    let mut reader = LineReader::default();
    files::feed_chunks(start, source, progress, |chunk| reader.feed(chunk, line_end))?;
    let annotation = reader.finish()?;
    if annotation.genes().is_empty() {
        bail!("it holds no genes, transcripts or exons with an ID and a strand; other features can be --regions");
    }
    Ok(annotation)
}

/// Whether the GTF or GFF that begins with `start` describes genes, rather than peaks or sites.
#[cfg(feature = "app")]
pub(crate) fn has_genes(start: &str) -> bool {
    let mut kinds = start.lines().filter_map(|line| kind_of(line.as_bytes())).peekable();
    // A draft genome may list thousands of contigs before its first feature.
    kinds.peek().is_none() || kinds.any(|kind| Level::of(kind).is_some() || kind == b"chromosome")
}

/// The third column.
fn kind_of(line: &[u8]) -> Option<&[u8]> {
    // The first columns are so short that a vector search would take longer to set up.
    let mut columns = line.splitn(4, |&byte| byte == b'\t');
    let kind = columns.nth(2)?;
    columns.next().map(|_| kind)
}

#[derive(Default)]
struct LineReader {
    parser: FeatureParser,
    assembly: Assembly,
    /// The start of a line whose end is in the next chunk.
    unfinished: Vec<u8>,
    lines: usize,
    last_transcript: LastTranscript,
    /// GFF3 may end with the genome's sequences.
    has_reached_sequences: bool,
}

impl LineReader {
    fn feed(&mut self, chunk: &[u8], line_end: u8) -> Result<()> {
        let mut start = 0;
        for end in memchr::memchr_iter(line_end, chunk) {
            if self.unfinished.is_empty() {
                self.read_line(&chunk[start..end])?;
            } else {
                let mut line = std::mem::take(&mut self.unfinished);
                line.extend_from_slice(&chunk[start..end]);
                self.read_line(&line)?;
            }
            start = end + 1;
        }
        if !self.has_reached_sequences {
            self.unfinished.try_reserve(chunk.len() - start)?;
            self.unfinished.extend_from_slice(&chunk[start..]);
        }
        Ok(())
    }

    /// The line without the white space around it, unless it is no feature.
    fn as_feature<'a>(&mut self, line: &'a [u8]) -> Option<&'a [u8]> {
        let line = line.trim_ascii();
        self.has_reached_sequences |= line == b"##FASTA" || line.starts_with(b">");
        let is_remark = line.starts_with(b"#") || line.starts_with(b"track ") || line.starts_with(b"browser ");
        (!line.is_empty() && !is_remark && !self.has_reached_sequences).then_some(line)
    }

    fn read_line(&mut self, line: &[u8]) -> Result<()> {
        self.lines += 1;
        let Some(line) = self.as_feature(line) else { return Ok(()) };
        let Some(kind) = kind_of(line) else { return Err(too_few_columns().on_line(self.lines)) };
        let Some(level) = Level::of(kind) else { return Ok(()) };
        if level == Level::Part && self.last_transcript.is_named_in(line) {
            return Ok(());
        }

        let feature = self.parser.parse(line).map_err(|error| error.on_line(self.lines))?;
        if level == Level::Transcript {
            self.last_transcript.set(&feature);
        }
        self.assembly.add(level, &feature);
        Ok(())
    }

    fn finish(mut self) -> Result<Annotation> {
        let last = std::mem::take(&mut self.unfinished);
        if let Some(line) = self.as_feature(&last) {
            let is_whole = self.parser.parse(line).is_ok_and(|feature| match feature.syntax {
                Syntax::Gtf => line.ends_with(b";") || line.ends_with(b"\""),
                Syntax::Gff3 | Syntax::Bare => true,
            });
            if !is_whole {
                return Err(Error::at(self.lines + 1, "the file ends in the middle of this line, so it is truncated"));
            }
            self.read_line(line)?;
        }
        Ok(self.assembly.finish())
    }
}

/// Recognises the parts of the transcript that was read last.
struct LastTranscript {
    /// `None` if there is no transcript that a part could name.
    syntax: Option<Syntax>,
    id: CompactString,
    gtf_key: Finder<'static>,
    gff3_key: Finder<'static>,
}

impl Default for LastTranscript {
    fn default() -> Self {
        let gtf_key = Finder::new("transcript_id \"");
        Self { syntax: None, id: CompactString::default(), gtf_key, gff3_key: Finder::new("Parent=") }
    }
}

impl LastTranscript {
    fn set(&mut self, transcript: &Feature) {
        let id = match transcript.syntax {
            Syntax::Gtf => &transcript.attributes.transcript_id,
            Syntax::Gff3 | Syntax::Bare => &transcript.attributes.id,
        };
        self.syntax = None;
        if let Some(id) = id {
            self.syntax = Some(transcript.syntax);
            self.id.clone_from(id);
        }
    }

    fn is_named_in(&self, line: &[u8]) -> bool {
        let key = match self.syntax {
            Some(Syntax::Gtf) => &self.gtf_key,
            Some(Syntax::Gff3) => &self.gff3_key,
            Some(Syntax::Bare) | None => return false,
        };
        key.find_iter(line).any(|start| {
            let value = &line[start + key.needle().len()..];
            matches!(value.strip_prefix(self.id.as_bytes()), Some([] | [b'"' | b';', ..]))
        })
    }
}
