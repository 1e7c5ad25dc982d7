//! Variants as VCF, or in the forms that people type.

mod typed;
mod vcf;

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

pub(crate) use self::typed::looks_typed;
pub(crate) use self::vcf::{VcfLine, VcfWriter};
use super::files;
use crate::error::bail;
use crate::{Error, Result};

/// A longer line is refused. One of a VCF with half a million samples still fits.
const LONGEST_LINE: u64 = 64_000_000;

/// One line of variants: a place, its letters, and what may stand there instead.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Variant {
    /// Its name, or else how it was written.
    pub id: String,
    /// The chromosome or record.
    pub sequence: String,
    /// The position of the first letter of `reference`, counted from 1.
    pub position: usize,
    /// The letters of the genome, as given.
    pub reference: String,
    /// The other alleles, as given. In a typed variant, `-` stands for no letter.
    pub alternatives: Vec<String>,
    /// The letters around it, if it was written with them and so needs no genome.
    pub flanks: Option<Flanks>,
    /// The line that it was read from, counted from 1.
    pub line: usize,
    /// That line, if it is of a VCF.
    pub(crate) vcf_line: Option<VcfLine>,
}

/// The letters on both sides of the brackets of `CCCGGA[G/A]GGGGCT`.
#[derive(Debug, Clone, PartialEq)]
pub struct Flanks {
    /// Those on the left.
    pub before: String,
    /// Those on the right.
    pub after: String,
}

/// The first line of variants tells which form all have.
enum Form {
    Vcf(vcf::Parser),
    Typed(typed::Parser),
}

/// Reads variants a line at a time, so that its memory does not grow with the file.
pub struct Reader<'a> {
    source: BufReader<Box<dyn Read + Send + 'a>>,
    /// Lines that have been read from the source and not yet taken.
    waiting: VecDeque<String>,
    /// Whether the last of them lacks a line end.
    is_cut_short: bool,
    line: usize,
    form: Option<Form>,
    /// The lines before the first variant that start with `#`.
    header: Vec<String>,
    /// Variants that share a line with one that was taken already.
    ready: VecDeque<Variant>,
    has_variants: bool,
}

impl<'a> Reader<'a> {
    /// `source` gives text, as [`files::open`] does.
    pub fn new(source: Box<dyn Read + Send + 'a>) -> Self {
        Self {
            source: BufReader::with_capacity(1 << 16, source),
            waiting: VecDeque::new(),
            is_cut_short: false,
            line: 0,
            form: None,
            header: Vec::new(),
            ready: VecDeque::new(),
            has_variants: false,
        }
    }

    /// The header of a VCF, once its first variant has been read.
    pub fn header(&self) -> &[String] {
        if matches!(self.form, Some(Form::Typed(_))) { &[] } else { &self.header }
    }

    /// The next variant, or `None` after the last.
    pub fn read(&mut self) -> Result<Option<Variant>> {
        while self.ready.is_empty() {
            let Some(line) = self.next_line()? else { return self.check_end().map(|()| None) };
            self.take_line(line).map_err(|error| error.on_line(self.line))?;
        }
        self.has_variants = true;
        Ok(self.ready.pop_front())
    }

    fn take_line(&mut self, line: String) -> Result<()> {
        // A spreadsheet puts quotes around a header line that holds a comma.
        let start = line.trim_start_matches(['"', ' ', '\t']);
        if start.is_empty() {
            return Ok(());
        }
        if start.starts_with('#') {
            if self.form.is_none() {
                self.header.push(line);
            }
            return Ok(());
        }
        let is_last_and_open = self.is_cut_short && self.waiting.is_empty();
        let form = self.form.get_or_insert_with(|| match vcf::Parser::for_start(&self.header, &line) {
            Some(parser) => Form::Vcf(parser),
            None => Form::Typed(typed::Parser::default()),
        });
        match form {
            Form::Vcf(parser) => self.ready.push_back(parser.parse(line, self.line, is_last_and_open)?),
            Form::Typed(parser) => self.ready.extend(parser.parse(&line, self.line)?),
        }
        Ok(())
    }

    /// A VCF may have no variants, but then its header must be whole.
    fn check_end(&self) -> Result<()> {
        match self.header.last() {
            _ if self.has_variants => Ok(()),
            Some(last) if last.starts_with("#CHROM") => Ok(()),
            Some(last) if last.starts_with("##") => {
                Err(Error::at(self.line, "it ends in its header, so the file is cut short"))
            }
            _ => bail!("it holds no variant"),
        }
    }

    fn next_line(&mut self) -> Result<Option<String>> {
        self.line += 1;
        if let Some(line) = self.waiting.pop_front() {
            return Ok(Some(line));
        }
        let mut bytes = Vec::new();
        self.source.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).map_err(files::read_failure)?;
        if bytes.is_empty() {
            self.line -= 1;
            return Ok(None);
        }
        if bytes.len() as u64 == LONGEST_LINE {
            return Err(Error::at(
                self.line,
                format!("the line is longer than the limit of {} MB", LONGEST_LINE / 1_000_000),
            ));
        }
        if bytes.contains(&0) {
            bail!("this is a binary file, not text; `bcftools view` turns BCF into VCF");
        }

        let mut text =
            String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        self.is_cut_short = !text.ends_with(['\n', '\r']);
        text.truncate(text.trim_end_matches(['\n', '\r']).len());
        if !text.contains('\r') {
            return Ok(Some(text));
        }
        self.waiting.extend(text.split('\r').map(str::to_owned));
        Ok(self.waiting.pop_front())
    }
}

/// Reads all the variants of `text`.
pub fn read(text: &str) -> Result<Vec<Variant>> {
    let mut reader = Reader::new(Box::new(text.as_bytes()));
    std::iter::from_fn(|| reader.read().transpose()).collect()
}
