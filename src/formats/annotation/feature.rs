//! One line of a GTF or GFF3 file, with the attributes that name things.

use std::io;
use std::ops::Range;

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
    pub chromosome: String,
    /// 0-based and half-open.
    pub span: Range<i64>,
    pub strand: Option<Strand>,
    pub attributes: Attributes,
}

#[derive(Debug, Default)]
pub(super) struct Attributes {
    pub id: Option<String>,
    pub parents: Vec<String>,
    pub gene_id: Option<String>,
    pub transcript_id: Option<String>,
    /// One place for each of [`SYMBOL_KEYS`].
    pub symbols: [Option<String>; SYMBOL_KEYS.len()],
    pub aliases: Vec<String>,
    pub tag: Tag,
}

impl Attributes {
    fn add(&mut self, key: &[u8], value: &[u8]) {
        let value = value.trim_ascii();
        if value.is_empty() {
            return;
        }
        let text = || String::from_utf8_lossy(value).into_owned();
        match key {
            b"ID" => self.id = Some(text()),
            b"Parent" => self.parents.push(text()),
            b"gene_id" | b"geneID" => self.gene_id = Some(text()),
            b"transcript_id" => self.transcript_id = Some(text()),
            b"Alias" | b"gene_synonym" | b"synonym" | b"locus_tag" | b"old_locus_tag" | b"sequence_name" => {
                self.aliases.push(text());
            }
            b"tag" => self.tag = self.tag.max(tag_named(value)),
            _ => {
                if let Some(rank) = SYMBOL_KEYS.iter().position(|symbol_key| *symbol_key == key) {
                    self.symbols[rank] = Some(text());
                }
            }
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
}

impl FeatureParser {
    pub fn parse(&mut self, line: &[u8]) -> Result<Feature> {
        let Some(last_tab) = memchr::memchr_iter(b'\t', line).nth(7) else { return Err(too_few_columns()) };
        let last_column = &line[last_tab + 1..];
        match Syntax::of(last_column.trim_ascii()) {
            Syntax::Gtf => self.parse_gtf(line),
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

    fn parse_gtf(&mut self, line: &[u8]) -> Result<Feature> {
        noodles_gtf::io::Reader::new(line).read_line(&mut self.gtf).map_err(Error::new)?;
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
        chromosome: String::from_utf8_lossy(&record.reference_sequence_name()).into_owned(),
        span: start.get() as i64 - 1..end.get() as i64,
        strand: match record.strand() {
            Ok(FileStrand::Forward) => Some(Strand::Plus),
            Ok(FileStrand::Reverse) => Some(Strand::Minus),
            _ => None,
        },
        attributes: Attributes::default(),
    })
}
