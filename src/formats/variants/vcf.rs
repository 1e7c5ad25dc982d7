//! VCF. Only the first five columns are read, so nothing odd in the header, INFO or the samples refuses a file.

use std::io::Write;

use super::Variant;
use crate::error::bail;
use crate::formats::cells::unquoted;
use crate::text::{counted, excerpt};
use crate::{Error, Result};

const COLUMNS_READ: usize = 5;
/// The columns up to INFO, which every written line has.
const FIXED_COLUMNS: usize = 8;
const INFO_KEY: &str = "MOTIFDECK";

/// A line of a VCF, with tabs between its columns.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct VcfLine(String);

impl VcfLine {
    pub fn bytes(&self) -> usize {
        self.0.len()
    }
}

pub(super) struct Parser {
    /// The columns that the header names, or else that the last line had.
    columns: usize,
    /// The first five columns of a line with empty ones after them, as noodles needs all eight.
    padded: String,
    record: noodles_vcf::Record,
}

impl Parser {
    /// A parser, if a file with this header and first other line is a VCF.
    pub fn for_start(header: &[String], line: &str) -> Option<Self> {
        let cells: Vec<&str> = line.split_whitespace().take(COLUMNS_READ).collect();
        let is_allele = |cell: &str| cell.bytes().all(|letter| b"ACGTN".contains(&letter.to_ascii_uppercase()));
        // In `chr5 1295113 G A C228T`, the last cell is a name.
        let is_alternative = |cell: &str| cell.contains(['<', '[', ']', '*', '.']) || cell.split(',').all(is_allele);
        let looks_like_one = matches!(cells[..], [_, position, _, reference, alternative]
            if position.parse::<usize>().is_ok() && is_allele(reference) && is_alternative(alternative));

        let names =
            header.last().filter(|last| last.starts_with("#CHROM") && last.split_whitespace().count() >= COLUMNS_READ);
        let is_declared = names.is_some()
            || header.iter().any(|line| line.contains("##fileformat=VCF") || line.starts_with("#CHROM,POS,ID"));
        let columns = names.map_or(0, |names| names.split_whitespace().count());
        (looks_like_one || is_declared).then(|| Self { columns, padded: String::new(), record: Default::default() })
    }

    /// `is_open` says that `line` is the last, and lacks a line end.
    pub fn parse(&mut self, mut line: String, number: usize, is_open: bool) -> Result<Variant> {
        if !line.contains(['\t', ' ']) && line.split(',').count() >= COLUMNS_READ {
            bail!("its columns have commas between them, as in a CSV file; save it with tabs");
        }
        if !line.contains('\t') {
            line = line.split_whitespace().collect::<Vec<_>>().join("\t");
        }
        let columns = line.split('\t').take(self.columns.max(FIXED_COLUMNS)).count();
        if is_open && columns < self.columns {
            bail!("the last line has {columns} of its {} columns, so the file is cut short", self.columns);
        }
        if columns < COLUMNS_READ {
            bail!("the line has {}, and a VCF needs CHROM, POS, ID, REF and ALT", counted(columns, "column"));
        }
        self.columns = columns;

        self.padded.clear();
        for cell in line.split('\t').take(COLUMNS_READ) {
            // A spreadsheet puts quotes around several alleles.
            self.padded.extend([unquoted(cell), "\t"]);
        }
        self.padded.push_str(".\t.\t.\n");
        noodles_vcf::io::Reader::new(self.padded.as_bytes()).read_record(&mut self.record).map_err(Error::new)?;

        let record = &self.record;
        let position = match record.variant_start() {
            Some(Ok(position)) => position.get(),
            Some(Err(_)) => {
                bail!("POS is `{}`, which is no position", excerpt(self.padded.split('\t').nth(1).unwrap_or("")))
            }
            // VCF puts a telomere at 0.
            None => 0,
        };
        let mut variant = Variant {
            id: record.ids().as_ref().to_owned(),
            sequence: record.reference_sequence_name().to_owned(),
            position,
            reference: record.reference_bases().to_owned(),
            alternatives: record.alternate_bases().as_ref().split(',').map(str::to_owned).collect(),
            flanks: None,
            line: number,
            vcf_line: Some(VcfLine(line)),
        };
        if variant.id.is_empty() {
            variant.id =
                format!("{}:{position}:{}>{}", variant.sequence, variant.reference, variant.alternatives.join(","));
        }
        Ok(variant)
    }
}

/// Writes variants as VCF, with their effects in an INFO field.
pub(crate) struct VcfWriter;

impl VcfWriter {
    /// Writes `given` with the line that describes the field, whose parts `fields` names. If `given` is empty, the header
    /// declares `sequences`, as bcftools needs.
    pub fn write_header(given: &[String], sequences: &[&str], fields: Option<&str>, out: &mut dyn Write) -> Result<()> {
        let own = format!("##INFO=<ID={INFO_KEY},");
        if !given.first().is_some_and(|first| first.starts_with("##fileformat")) {
            writeln!(out, "##fileformat=VCFv4.2")?;
        }
        for line in given.iter().filter(|line| line.starts_with("##") && !line.starts_with(&own)) {
            writeln!(out, "{line}")?;
        }
        for name in sequences.iter().filter(|_| given.is_empty()) {
            writeln!(out, "##contig=<ID={name}>")?;
        }
        if let Some(fields) = fields {
            writeln!(out, "{own}Number=.,Type=String,Description=\"Effects on binding sites. Format: {fields}\">")?;
        }
        let names =
            given.last().filter(|last| last.starts_with("#CHROM\t") && last.split('\t').count() >= FIXED_COLUMNS);
        Ok(writeln!(out, "{}", names.map_or("#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO", String::as_str))?)
    }

    /// `text` as one part of an effect.
    pub fn escaped(text: &str) -> String {
        let mut escaped = String::new();
        for letter in text.chars() {
            match letter {
                '%' | ',' | ';' | '=' | '|' | '&' | '"' | ' ' => escaped += &format!("%{:02X}", u32::from(letter)),
                _ => escaped.push(letter),
            }
        }
        escaped
    }

    /// Appends the line of `variant`, with `effects` in place of any that an earlier run left in it.
    pub fn push(variant: &Variant, effects: &[String], out: &mut Vec<u8>) {
        let made;
        let line = match &variant.vcf_line {
            Some(VcfLine(line)) => line,
            None => {
                let id = variant.id.replace(|letter: char| letter.is_whitespace() || letter == ';', "_");
                let Variant { sequence, position, reference, alternatives, .. } = variant;
                made = format!("{sequence}\t{position}\t{id}\t{reference}\t{}", alternatives.join(","));
                &made
            }
        };
        let mut cells: Vec<&str> = line.splitn(FIXED_COLUMNS + 1, '\t').collect();
        cells.resize(cells.len().max(FIXED_COLUMNS), ".");

        let is_foreign = |field: &&str| !matches!(field.split('=').next(), Some(INFO_KEY | "." | ""));
        let mut fields: Vec<&str> = cells[FIXED_COLUMNS - 1].split(';').filter(is_foreign).collect();
        let own = format!("{INFO_KEY}={}", effects.join(","));
        if !effects.is_empty() {
            fields.push(&own);
        }
        let info = if fields.is_empty() { ".".to_owned() } else { fields.join(";") };
        cells[FIXED_COLUMNS - 1] = &info;
        out.extend_from_slice(cells.join("\t").as_bytes());
        out.push(b'\n');
    }
}
