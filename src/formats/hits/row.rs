//! One row of hits in each format, with names made safe for it.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::{BedName, Format, Writer};
use crate::formats::numbers::{push_integer, push_probability, push_score};
use crate::formats::tsv::{self, Cells};
use crate::motif::{Motif, Scores};
use crate::scan::Row;
use crate::sequence::Locus;

/// The most sets of numbers whose text a [`RowWriter`] remembers.
const MOST_REMEMBERED: usize = 512;

impl Format {
    /// A name from a user's file, made safe for this format.
    #[inline(always)]
    fn escaped(self, name: &str) -> Cow<'_, str> {
        match self {
            Self::Tsv => tsv::escaped(name),
            Self::Csv => csv_escaped(name),
            Self::Bed => name.into(),
            Self::Gff3 => percent_encoded(name),
            Self::Fimo => fimo_escaped(name),
            Self::Jsonl => serde_json::Value::from(name).to_string().into(),
        }
    }
}

/// Writes rows of one motif, whose names are escaped once for all of them. They must all go to one buffer.
pub(super) struct RowWriter<'a> {
    writer: &'a Writer,
    motif_id: Cow<'a, str>,
    motif_name: Cow<'a, str>,
    bed_name: Cow<'a, str>,
    is_protein: bool,
    /// A short motif has few words, so most rows have the numbers of an earlier one. These are by a hash of the score.
    written: Vec<WrittenNumbers>,
}

/// The six numbers of a row, and where in the output their cells are.
#[derive(Clone, Default)]
struct WrittenNumbers {
    bits: [u64; 6],
    cells: Range<usize>,
}

impl<'a> RowWriter<'a> {
    pub fn new(writer: &'a Writer, motif: &'a Motif, rows: usize) -> Self {
        Self {
            written: vec![WrittenNumbers::default(); (rows / 2 + 1).next_power_of_two().min(MOST_REMEMBERED)],
            writer,
            motif_id: writer.format.escaped(&motif.id),
            motif_name: writer.format.escaped(&motif.name),
            bed_name: writer.bed_name.of(motif),
            is_protein: motif.alphabet.is_protein(),
        }
    }

    /// `also` names the other motifs of the site.
    #[inline]
    pub fn push(&mut self, row: &Row<'_>, also: &[&str], out: &mut Vec<u8>) {
        let sequence = self.writer.format.escaped(row.locus.sequence);
        match self.writer.format {
            Format::Tsv => self.push_table(row, &sequence, also, Cells::new(out)),
            Format::Csv => self.push_table(row, &sequence, also, Cells::separated_by(b',', out)),
            Format::Fimo => self.push_fimo(row, &sequence, out),
            Format::Bed => push_bed(&row.locus, &self.bed_name, row.p_value, self.feature_strand(row), out),
            Format::Gff3 => self.push_gff3(row, &sequence, also, out),
            Format::Jsonl => self.push_json(row, &sequence, also, out),
        }
    }

    /// The six cells that TSV, CSV and FIMO's table start with.
    #[inline(always)]
    fn motif_and_locus<'o>(&self, row: &Row<'_>, sequence: &str, cells: Cells<'o>) -> Cells<'o> {
        cells
            .verbatim(&self.motif_id)
            .verbatim(&self.motif_name)
            .verbatim(sequence)
            .count(row.locus.start)
            .count(row.locus.end)
            .verbatim(row.locus.strand.sign())
    }

    #[inline]
    fn push_table(&mut self, row: &Row<'_>, sequence: &str, also: &[&str], cells: Cells<'_>) {
        let cells = self.motif_and_locus(row, sequence, cells).verbatim(row.word);
        let mut cells = self.numbers(row, cells);

        let columns = self.writer.columns;
        if columns.region {
            cells = cells.verbatim(self.joined(row.regions).as_deref().unwrap_or("NA"));
        }
        if columns.rel_position {
            cells = cells.integer(row.rel_position);
        }
        if columns.rel_strand {
            cells = cells.verbatim(row.rel_strand.sign());
        }
        if self.writer.has_also {
            cells = cells.verbatim(self.joined(also).as_deref().unwrap_or("NA"));
        }
        cells.end();
    }

    #[inline(always)]
    fn numbers<'o>(&mut self, row: &Row<'_>, cells: Cells<'o>) -> Cells<'o> {
        let Scores { score, rel_score, adj_score, rel_adj_score } = row.scores;
        let bits = [score, rel_score, adj_score, rel_adj_score, row.p_value, row.q_value].map(f64::to_bits);
        let slot = FxBuildHasher.hash_one(adj_score.to_bits()) as usize & (self.written.len() - 1);
        let earlier = &mut self.written[slot];
        // Comparing the arrays as a whole would call the C library for every row.
        let differences = earlier.bits.iter().zip(bits).fold(0, |differences, (old, new)| differences | (old ^ new));
        if differences == 0 && !earlier.cells.is_empty() {
            return cells.repeating(earlier.cells.clone());
        }

        let start = cells.position();
        let cells = cells.score(score).score(rel_score).score(adj_score).score(rel_adj_score);
        let cells = cells.probability(row.p_value).probability(row.q_value);
        // The separator after the last cell may yet become the end of the row.
        *earlier = WrittenNumbers { bits, cells: start..cells.position() - 1 };
        cells
    }

    fn push_fimo(&self, row: &Row<'_>, sequence: &str, out: &mut Vec<u8>) {
        self.motif_and_locus(row, sequence, Cells::new(out))
            .score(row.scores.adj_score)
            .probability(row.p_value)
            .probability(row.q_value)
            .verbatim(row.word)
            .end();
    }

    fn push_gff3(&self, row: &Row<'_>, sequence: &str, also: &[&str], out: &mut Vec<u8>) {
        let feature_type = if self.is_protein { "polypeptide_motif" } else { "nucleotide_motif" };
        Cells::new(out)
            .verbatim(sequence)
            .verbatim("motifdeck")
            .verbatim(feature_type)
            .count(row.locus.start)
            .count(row.locus.end)
            .score(row.scores.adj_score)
            .verbatim(self.feature_strand(row))
            .verbatim(".");

        let name = if self.motif_name.is_empty() { &self.motif_id } else { &self.motif_name };
        push_all(out, ["Name=", name, ";motif_id=", &self.motif_id, ";match=", row.word]);
        push_scores(row, out, |out, key| push_all(out, [";", key, "="]));

        let columns = self.writer.columns;
        if columns.region {
            push_gff3_list(out, ";region=", row.regions);
        }
        if let Some(position) = row.rel_position.filter(|_| columns.rel_position) {
            push_all(out, [";rel_position=", itoa::Buffer::new().format(position)]);
        }
        if columns.rel_strand {
            push_all(out, [";rel_strand=", row.rel_strand.sign()]);
        }
        push_gff3_list(out, ";also=", also);
        out.push(b'\n');
    }

    fn push_json(&self, row: &Row<'_>, sequence: &str, also: &[&str], out: &mut Vec<u8>) {
        push_all(out, ["{\"motif_id\":", &self.motif_id, ",\"motif_name\":", &self.motif_name]);
        push_all(out, [",\"sequence\":", sequence, ",\"start\":"]);
        push_integer(out, row.locus.start as u64);
        push_all(out, [",\"end\":"]);
        push_integer(out, row.locus.end as u64);
        push_all(out, [",\"strand\":\"", row.locus.strand.sign(), "\",\"match\":\"", row.word, "\""]);
        push_scores(row, out, |out, key| push_all(out, [",\"", key, "\":"]));

        let columns = self.writer.columns;
        if columns.region {
            push_all(out, [",\"region\":", self.joined(row.regions).as_deref().unwrap_or("null")]);
        }
        if columns.rel_position {
            let mut digits = itoa::Buffer::new();
            push_all(out, [",\"rel_position\":", row.rel_position.map_or("null", |position| digits.format(position))]);
        }
        if columns.rel_strand {
            push_all(out, [",\"rel_strand\":\"", row.rel_strand.sign(), "\""]);
        }
        if self.writer.has_also {
            push_all(out, [",\"also\":", self.joined(also).as_deref().unwrap_or("null")]);
        }
        push_all(out, ["}\n"]);
    }

    /// The names as one escaped text with commas between them, if there are any.
    fn joined<'n>(&self, names: &[&'n str]) -> Option<Cow<'n, str>> {
        match names {
            [] => None,
            [only] => Some(self.writer.format.escaped(only)),
            several => Some(self.writer.format.escaped(&several.join(",")).into_owned().into()),
        }
    }

    /// Protein has no strand in GFF3 or BED.
    fn feature_strand(&self, row: &Row<'_>) -> &'static str {
        if self.is_protein { "." } else { row.locus.strand.sign() }
    }
}

/// The BED row of one hit of `motif`.
pub fn bed_row(locus: Locus<'_>, motif: &Motif, p_value: f64) -> Vec<u8> {
    let strand = if motif.alphabet.is_protein() { "." } else { locus.strand.sign() };
    let mut row = Vec::new();
    push_bed(&locus, &BedName::default().of(motif), p_value, strand, &mut row);
    row
}

#[inline]
fn push_bed(locus: &Locus<'_>, name: &str, p_value: f64, strand: &str, out: &mut Vec<u8>) {
    // BED's score is a whole number from 0 to 1000.
    let score = (-100.0 * libm::log10(p_value)).round().min(1000.0) as usize;
    let cells = Cells::new(out).verbatim(locus.sequence).count(locus.start - 1).count(locus.end);
    cells.verbatim(name).count(score).verbatim(strand).end();
}

/// GFF3 has its own way with several values: the commas between them are not encoded.
fn push_gff3_list(out: &mut Vec<u8>, opening: &str, names: &[&str]) {
    for (index, name) in names.iter().enumerate() {
        push_all(out, [if index == 0 { opening } else { "," }, &percent_encoded(name)]);
    }
}

/// Appends the four scores and the two probabilities, each after what `push_key` makes of its name.
#[inline]
fn push_scores(row: &Row<'_>, out: &mut Vec<u8>, push_key: impl Fn(&mut Vec<u8>, &str)) {
    let scores = [
        ("score", row.scores.score),
        ("rel_score", row.scores.rel_score),
        ("adj_score", row.scores.adj_score),
        ("rel_adj_score", row.scores.rel_adj_score),
    ];
    for (key, score) in scores {
        push_key(out, key);
        push_score(out, score);
    }
    for (key, probability) in [("p_value", row.p_value), ("q_value", row.q_value)] {
        push_key(out, key);
        push_probability(out, probability);
    }
}

#[inline]
fn push_all<const N: usize>(out: &mut Vec<u8>, texts: [&str; N]) {
    for text in texts {
        out.extend_from_slice(text.as_bytes());
    }
}

/// An apostrophe keeps a spreadsheet from running a name as a formula.
fn csv_escaped(name: &str) -> Cow<'_, str> {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    let name: Cow<'_, str> = if is_formula { format!("'{name}").into() } else { name.into() };
    if name.contains([',', ';', '"']) { tsv::quoted(&name).into() } else { name }
}

/// `fimo.tsv` ends in comments, so its readers drop whatever follows a `#`. The `#2` of a repeated name is `~2` here.
#[inline]
fn fimo_escaped(name: &str) -> Cow<'_, str> {
    match crate::text::split_copy_number(name) {
        (stem, Some(number)) => tsv::escaped(&format!("{stem}~{number}")).into_owned().into(),
        _ => tsv::escaped(name),
    }
}

/// Encodes whatever GFF3 does not allow in a sequence ID, which covers what it reserves in attributes.
fn percent_encoded(name: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b".:^*$@!+_?-|".contains(&byte);
    if name.bytes().all(is_plain) {
        return name.into();
    }
    let encode = |byte: u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    name.bytes().map(encode).collect()
}
