//! One line of a GTF or GFF3 file, with the attributes that name things.

use std::io;
use std::ops::Range;

use compact_str::CompactString;
use noodles_gff::feature::record::Strand as FileStrand;
use noodles_gff::record::attributes::field::Value;

use super::Tag;
use crate::alphabet::Strand;
use crate::error::bail;
use crate::{Error, Result};

/// No genome comes near this, and sums of such numbers cannot overflow.
const LARGEST_POSITION: usize = 1 << 60;

/// The attributes that can hold a gene's symbol, the best first. WormBase and SGD use `Name` for an ID.
const SYMBOL_KEYS: [&[u8]; 6] = [b"gene_name", b"gene_symbol", b"locus", b"gene", b"symbol", b"Name"];

/// What a feature's type says that it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Gene,
    Transcript,
    /// An exon or the like, which matters only where no line describes its transcript.
    Part,
}

impl Level {
    /// `None` for the features that say nothing of where a gene starts.
    pub fn of(kind: &[u8]) -> Option<Self> {
        const TRANSCRIPTS: [&[u8]; 4] = [b"RNA", b"transcript", b"gene_segment", b"transcript_variant"];
        match kind {
            b"exon" | b"CDS" | b"start_codon" | b"stop_codon" | b"5UTR" | b"3UTR" | b"UTR" => Some(Self::Part),
            b"five_prime_UTR" | b"three_prime_UTR" | b"five_prime_utr" | b"three_prime_utr" => Some(Self::Part),
            b"gene" | b"pseudogene" => Some(Self::Gene),
            _ if kind.ends_with(b"_gene") => Some(Self::Gene),
            _ if TRANSCRIPTS.iter().any(|ending| kind.ends_with(ending)) => Some(Self::Transcript),
            _ => None,
        }
    }
}

/// How the last column is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// `gene_id "g1";`
    Gtf,
    /// `ID=g1;`
    Gff3,
    /// `g1`, as AUGUSTUS writes for genes and transcripts.
    Bare,
}

impl Syntax {
    fn of(attributes: &[u8]) -> Self {
        match attributes.iter().find(|byte| b" =".contains(byte)) {
            Some(b' ') => Self::Gtf,
            Some(_) => Self::Gff3,
            None => Self::Bare,
        }
    }
}

#[derive(Debug)]
pub(super) struct Feature {
    pub syntax: Syntax,
    pub chromosome: CompactString,
    /// 0-based and half-open.
    pub span: Range<i64>,
    pub strand: Option<Strand>,
    pub attributes: Attributes,
}

#[derive(Debug, Default)]
pub(super) struct Attributes {
    pub id: Option<CompactString>,
    pub parents: Vec<CompactString>,
    pub gene_id: Option<CompactString>,
    pub transcript_id: Option<CompactString>,
    /// One place for each of [`SYMBOL_KEYS`].
    pub symbols: [Option<CompactString>; SYMBOL_KEYS.len()],
    pub aliases: Vec<CompactString>,
    pub tag: Tag,
}

/// What an attribute is read as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Id,
    Parent,
    GeneId,
    TranscriptId,
    /// The rank is an index into [`SYMBOL_KEYS`].
    Symbol {
        rank: usize,
    },
    Alias,
    Tag,
}

impl Key {
    /// `None` for the attributes that are of no use here, which are most.
    fn of(key: &[u8]) -> Option<Self> {
        match key {
            b"ID" => Some(Self::Id),
            b"Parent" => Some(Self::Parent),
            b"gene_id" | b"geneID" => Some(Self::GeneId),
            b"transcript_id" => Some(Self::TranscriptId),
            b"Alias" | b"gene_synonym" | b"synonym" => Some(Self::Alias),
            b"locus_tag" | b"old_locus_tag" | b"sequence_name" => Some(Self::Alias),
            b"tag" => Some(Self::Tag),
            _ => SYMBOL_KEYS.iter().position(|symbol_key| *symbol_key == key).map(|rank| Self::Symbol { rank }),
        }
    }
}

impl Attributes {
    fn add(&mut self, key: &[u8], value: &[u8]) {
        let Some(key) = Key::of(key) else { return };
        let value = value.trim_ascii();
        if value.is_empty() {
            return;
        }
        let text = || text_of(value);
        match key {
            Key::Id => self.id = Some(text()),
            Key::Parent => self.parents.push(text()),
            Key::GeneId => self.gene_id = Some(text()),
            Key::TranscriptId => self.transcript_id = Some(text()),
            Key::Symbol { rank } => self.symbols[rank] = Some(text()),
            Key::Alias => self.aliases.push(text()),
            Key::Tag => self.tag = self.tag.max(tag_named(value)),
        }
    }
}

/// Names are mostly short enough for a [`CompactString`] to hold them without an allocation.
fn text_of(bytes: &[u8]) -> CompactString {
    CompactString::from_utf8(bytes).unwrap_or_else(|_| CompactString::from_utf8_lossy(bytes))
}

/// Copies the last column of a GTF line without the attributes that are of no use, because noodles would put each into
/// a map. From the first one that is not plainly written, all is copied for noodles to judge.
fn copy_useful_attributes(column: &[u8], out: &mut Vec<u8>) {
    let mut start = 0;
    let has_escapes = memchr::memchr(b'\\', column).is_some();
    if !has_escapes {
        for semicolon in memchr::memchr_iter(b';', column) {
            let attribute = column[start..semicolon].trim_ascii_start();
            let Some(plain) = PlainAttribute::of(attribute) else { break };
            if plain.is_useful() {
                out.extend_from_slice(attribute);
                out.push(b';');
            }
            start = semicolon + 1;
        }
    }
    out.extend_from_slice(column[start..].trim_ascii_start());
}

/// An attribute of GTF that is all of `key "value"` or `key value`.
struct PlainAttribute<'a> {
    key: &'a [u8],
    value: &'a [u8],
}

impl<'a> PlainAttribute<'a> {
    fn of(text: &'a [u8]) -> Option<Self> {
        let space = text.iter().position(|&byte| byte == b' ')?;
        let value = match &text[space + 1..] {
            [b'"', quoted @ .., b'"'] => quoted,
            bare => bare,
        };
        memchr::memchr(b'"', value).is_none().then_some(Self { key: &text[..space], value })
    }

    fn is_useful(&self) -> bool {
        match Key::of(self.key) {
            Some(Key::Tag) => tag_named(self.value.trim_ascii()) != Tag::None,
            other => other.is_some(),
        }
    }
}

fn tag_named(value: &[u8]) -> Tag {
    match value {
        b"MANE_Select" | b"MANE Select" => Tag::Mane,
        b"Ensembl_canonical" | b"canonical" | b"RefSeq Select" | b"RefSeq_Select" => Tag::Canonical,
        _ => Tag::None,
    }
}

/// Holds the buffers that noodles reads a line into.
#[derive(Default)]
pub(super) struct FeatureParser {
    gtf: noodles_gtf::Line,
    gff: noodles_gff::Line,
    /// A GTF line with only its useful attributes.
    shortened: Vec<u8>,
}

impl FeatureParser {
    pub fn parse(&mut self, line: &[u8]) -> Result<Feature> {
        let Some(last_tab) = memchr::memchr_iter(b'\t', line).nth(7) else { return Err(too_few_columns()) };
        let last_column = &line[last_tab + 1..];
        match Syntax::of(last_column.trim_ascii()) {
            Syntax::Gtf => self.parse_gtf(&line[..=last_tab], last_column),
            Syntax::Gff3 => self.parse_gff3(line),
            Syntax::Bare => {
                let mut feature = self.parse_gff3(line)?;
                feature.syntax = Syntax::Bare;
                if last_column != b"." {
                    feature.attributes.add(b"ID", last_column);
                }
                Ok(feature)
            }
        }
    }

    fn parse_gtf(&mut self, first_columns: &[u8], last_column: &[u8]) -> Result<Feature> {
        self.shortened.clear();
        self.shortened.extend_from_slice(first_columns);
        copy_useful_attributes(last_column, &mut self.shortened);

        noodles_gtf::io::Reader::new(&self.shortened[..]).read_line(&mut self.gtf).map_err(Error::new)?;
        let Some(Ok(record)) = self.gtf.as_record() else { return Err(too_few_columns()) };
        let mut feature = placed(&record, Syntax::Gtf)?;

        let Ok(attributes) = record.attributes() else {
            bail!("its last column is not a list like `gene_id \"g1\"; transcript_id \"t1\";`");
        };
        for (key, values) in attributes.iter().flatten() {
            match values {
                noodles_gtf::record::attributes::field::Value::String(value) => feature.attributes.add(key, value),
                several => {
                    for value in several.iter() {
                        feature.attributes.add(key, value);
                    }
                }
            }
        }
        Ok(feature)
    }

    fn parse_gff3(&mut self, line: &[u8]) -> Result<Feature> {
        noodles_gff::io::Reader::new(line).read_line(&mut self.gff).map_err(Error::new)?;
        let Some(Ok(record)) = self.gff.as_record() else { return Err(too_few_columns()) };
        let mut feature = placed(&record, Syntax::Gff3)?;

        // The only fault is text after the last attribute, which names nothing.
        for (key, values) in record.attributes().iter().map_while(io::Result::ok) {
            let key = key.rsplit(|byte| b"; ".contains(byte)).next().unwrap_or_default();
            match values {
                Value::String(value) => feature.attributes.add(key, &value),
                Value::Array(several) => {
                    for value in several.iter() {
                        feature.attributes.add(key, &value);
                    }
                }
            }
        }
        Ok(feature)
    }
}

pub(super) fn too_few_columns() -> Error {
    Error::new("a line of GTF or GFF3 has nine columns with tabs between them, and this has fewer")
}

/// The feature without its attributes.
fn placed(record: &impl noodles_gff::feature::Record, syntax: Syntax) -> Result<Feature> {
    let (Ok(start), Ok(end)) = (record.feature_start(), record.feature_end()) else {
        bail!("its start and end, in columns 4 and 5, must be whole numbers from 1 up");
    };
    if start > end {
        bail!("its start, {start}, lies after its end, {end}");
    }
    if end.get() > LARGEST_POSITION {
        bail!("its end, {end}, lies beyond any genome");
    }
    Ok(Feature {
        syntax,
        chromosome: text_of(&record.reference_sequence_name()),
        span: start.get() as i64 - 1..end.get() as i64,
        strand: match record.strand() {
            Ok(FileStrand::Forward) => Some(Strand::Plus),
            Ok(FileStrand::Reverse) => Some(Strand::Minus),
            _ => None,
        },
        attributes: Attributes::default(),
    })
}
