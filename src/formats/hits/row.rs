//! One row of hits in each format, with names made safe for it.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::{BedName, Format, Writer};
use crate::formats::numbers::{push_integer, push_probability, push_score};
use crate::formats::tsv::{self, Cells};
use crate::motif::{Motif, Scores};
use crate::scan::{Hit, Row, Rows};
use crate::sequence::Locus;

/// The most words whose text a [`RowWriter`] remembers.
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
    /// A short motif has few words, so most rows repeat the cells of an earlier one. They are by a hash of the word.
    written: Vec<WrittenWord>,
}

/// Where in the output the cells of a word and its six numbers are.
#[derive(Clone, Default)]
struct WrittenWord {
    /// See [`Rows::word_key`].
    key: Option<u64>,
    cells: Range<usize>,
}

impl<'a> RowWriter<'a> {
    pub fn new(writer: &'a Writer, motif: &'a Motif, rows: usize) -> Self {
        Self {
            written: vec![WrittenWord::default(); (rows / 2 + 1).next_power_of_two().min(MOST_REMEMBERED)],
            writer,
            motif_id: writer.format.escaped(&motif.id),
            motif_name: writer.format.escaped(&motif.name),
            bed_name: writer.bed_name.of(motif),
            is_protein: motif.alphabet.is_protein(),
        }
    }

    /// Appends the row of `hit`. `also` names the other motifs of the site.
    #[inline]
    pub fn push(&mut self, rows: &mut Rows<'_>, hit: &Hit, also: &[&str], out: &mut Vec<u8>) {
        match self.writer.format {
            Format::Tsv => self.push_table(rows, hit, also, Cells::new(out)),
            Format::Csv => self.push_table(rows, hit, also, Cells::separated_by(b',', out)),
            Format::Bed => {
                let row = rows.row_without_word(hit);
                push_bed(&row.locus, &self.bed_name, row.p_value, self.feature_strand(&row), out);
            }
            Format::Fimo => self.push_fimo(&rows.row(hit), out),
            Format::Gff3 => self.push_gff3(&rows.row(hit), also, out),
            Format::Jsonl => self.push_json(&rows.row(hit), also, out),
        }
    }

    /// The six cells that TSV, CSV and FIMO's table start with.
    #[inline(always)]
    fn motif_and_locus<'o>(&self, row: &Row<'_>, cells: Cells<'o>) -> Cells<'o> {
        cells
            .verbatim(&self.motif_id)
            .verbatim(&self.motif_name)
            .verbatim(&self.sequence(row))
            .count(row.locus.start)
            .count(row.locus.end)
            .verbatim(row.locus.strand.sign())
    }

    #[inline]
    fn push_table(&mut self, rows: &mut Rows<'_>, hit: &Hit, also: &[&str], cells: Cells<'_>) {
        let key = rows.word_key(hit);
        let slot = FxBuildHasher.hash_one(key.unwrap_or(0)) as usize & (self.written.len() - 1);
        let is_written = key.is_some() && self.written[slot].key == key;
        let row = if is_written { rows.row_without_word(hit) } else { rows.row(hit) };

        let mut cells = self.motif_and_locus(&row, cells);
        if is_written {
            cells = cells.repeating(self.written[slot].cells.clone());
        } else {
            let start = cells.position();
            let Scores { score, rel_score, adj_score, rel_adj_score } = row.scores;
            cells = cells.verbatim(row.word).score(score).score(rel_score).score(adj_score).score(rel_adj_score);
            cells = cells.probability(row.p_value).probability(row.q_value);
            // The separator after the last cell may yet become the end of the row.
            self.written[slot] = WrittenWord { key, cells: start..cells.position() - 1 };
        }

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
    fn sequence<'r>(&self, row: &Row<'r>) -> Cow<'r, str> {
        self.writer.format.escaped(row.locus.sequence)
    }

    fn push_fimo(&self, row: &Row<'_>, out: &mut Vec<u8>) {
        self.motif_and_locus(row, Cells::new(out))
            .score(row.scores.adj_score)
            .probability(row.p_value)
            .probability(row.q_value)
            .verbatim(row.word)
            .end();
    }

    fn push_gff3(&self, row: &Row<'_>, also: &[&str], out: &mut Vec<u8>) {
        let feature_type = if self.is_protein { "polypeptide_motif" } else { "nucleotide_motif" };
        Cells::new(out)
            .verbatim(&self.sequence(row))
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

    fn push_json(&self, row: &Row<'_>, also: &[&str], out: &mut Vec<u8>) {
        push_all(out, ["{\"motif_id\":", &self.motif_id, ",\"motif_name\":", &self.motif_name]);
        push_all(out, [",\"sequence\":", &self.sequence(row), ",\"start\":"]);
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
