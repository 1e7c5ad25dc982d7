//! The order in which formats are tried, and the marks of those that motifdeck has no matrix reader for.

use super::{FileFormat, letters};
use crate::formats::annotation::gene_list;
use crate::formats::cells::{self, Commas};
use crate::formats::matrix::lines::{self, TextLine, belongs_to_table};
use crate::formats::matrix::readers::{
    self, alignment, cisbp, encode, homer, inclusive, jaspar, meme, site_table, stamp, transfac, uniprobe,
};
use crate::formats::matrix::{self, InputFormat, Options};
use crate::formats::regions;

/// How many lines are looked at, not counting comments and blank lines.
const SAMPLE_LINES: usize = 400;

/// The first bytes of binary formats, after any gzip is undone. Some come in both byte orders.
const MAGIC_NUMBERS: [(&[u8], FileFormat); 20] = [
    (b"\x43\x27\x41\x1a", FileFormat::TwoBit),
    (b"\x1a\x41\x27\x43", FileFormat::TwoBit),
    (b"\x26\xfc\x8f\x88", FileFormat::BigWig),
    (b"\x88\x8f\xfc\x26", FileFormat::BigWig),
    (b"\xeb\xf2\x89\x87", FileFormat::BigBed),
    (b"\x87\x89\xf2\xeb", FileFormat::BigBed),
    (b"BAM\x01", FileFormat::Bam),
    (b"CRAM\x02", FileFormat::Cram),
    (b"CRAM\x03", FileFormat::Cram),
    (b"CRAM\x04", FileFormat::Cram),
    (b"BCF\x02", FileFormat::Bcf),
    (b"\x89HDF", FileFormat::Hdf5),
    (b"X\n\0\0\0", FileFormat::RData),
    (b"RDX2\n", FileFormat::RData),
    (b"RDX3\n", FileFormat::RData),
    (b"%PDF-", FileFormat::Document),
    (b"{\\rtf", FileFormat::Document),
    (b"\xd0\xcf\x11\xe0", FileFormat::Document),
    (b"\x89PNG", FileFormat::Document),
    (b"\xff\xd8\xff", FileFormat::Document),
];

impl FileFormat {
    /// The format of the file that begins with `start`, which is already unpacked.
    ///
    /// ```
    /// use motifdeck::formats::content::FileFormat;
    ///
    /// assert_eq!(FileFormat::of(b"##fileformat=VCFv4.3\n"), FileFormat::Vcf);
    /// ```
    pub fn of(start: &[u8]) -> Self {
        Self::of_binary(start).unwrap_or_else(|| Self::of_text(&String::from_utf8_lossy(start)))
    }

    /// As [`FileFormat::of`], for what is already text.
    pub fn of_text(text: &str) -> Self {
        if let Some(format) = Self::of_binary(text.as_bytes()) {
            return format;
        }

        let sample = sample_of(text);
        let format = Self::of_sample(&sample);
        let is_unmarked = matches!(format, Self::Words | Self::Motifs(InputFormat::Table | InputFormat::Sites));
        if !is_unmarked || lines::data(&sample).next().is_none_or(|first| first.header().is_some()) {
            format
        } else if are_word_frequencies(&sample) {
            Self::Background
        } else if are_regions(&sample, format) {
            Self::Regions
        } else if are_gene_names(&sample, format) {
            Self::GeneList
        } else {
            format
        }
    }

    /// As [`FileFormat::of_text`], but regions and word frequencies, which only look the part, pass for tables.
    pub(crate) fn by_marks(text: &str) -> Self {
        Self::of_sample(&sample_of(text))
    }

    fn of_binary(start: &[u8]) -> Option<Self> {
        let known = MAGIC_NUMBERS.iter().find(|(magic, _)| start.starts_with(magic)).map(|&(_, format)| format);
        known.or_else(|| memchr::memchr(0, start).map(|_| Self::Binary))
    }

    fn of_sample(sample: &[TextLine<'_>]) -> Self {
        let mut opening_comments = sample.iter().take_while(|line| !line.is_data());
        if let Some(format) = opening_comments.find_map(format_of_comment) {
            return format;
        }
        if let Some(format) = format_of_first_line(sample) {
            return format;
        }

        if sample.iter().any(is_session_line) {
            Self::Session
        } else if sample.iter().any(meme::is_mark) {
            Self::Motifs(InputFormat::MemeText)
        } else {
            format_of_tables(sample).map_or(Self::Words, Self::Motifs)
        }
    }
}

/// The first lines of `text`, whatever ends them.
fn sample_of(text: &str) -> Vec<TextLine<'_>> {
    let bytes = text.as_bytes();
    let mut sample = Vec::new();
    let mut data_lines = 0;
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]) {
        let line = TextLine::new(sample.len() + 1, text[start..end].trim_start_matches('\u{feff}'));
        start = end + 1;
        if !line.text.is_empty() {
            data_lines += usize::from(line.is_data());
            sample.push(line);
        }
        if data_lines == SAMPLE_LINES {
            break;
        }
    }
    sample
}

/// The format that a comment at the top of a file declares.
fn format_of_comment(line: &TextLine<'_>) -> Option<FileFormat> {
    const MARKS: [(&str, FileFormat); 9] = [
        ("##fileformat=VCF", FileFormat::Vcf),
        ("#CHROM\tPOS\tID\tREF", FileFormat::Vcf),
        ("##gff-version 3", FileFormat::Gff),
        ("#gtf-version", FileFormat::Gtf),
        ("#INCLUSive GFF", FileFormat::Gff),
        ("#INCLUSive Background", FileFormat::Background),
        ("#snf", FileFormat::Background),
        ("##maf", FileFormat::Maf),
        ("# universalmotif", FileFormat::Universalmotif),
    ];

    if alignment::is_stockholm_title(line) {
        return Some(FileFormat::Motifs(InputFormat::Stockholm));
    }
    MARKS.iter().find(|(mark, _)| line.text.starts_with(mark)).map(|&(_, format)| format)
}

/// The format that the first line after the comments gives away.
fn format_of_first_line(sample: &[TextLine<'_>]) -> Option<FileFormat> {
    let mut data = lines::data(sample).filter(|line| !line.text.starts_with("track "));
    let first = data.next()?;
    let text = first.text;
    let starts_with_any = |marks: &[&str]| marks.iter().any(|mark| text.starts_with(mark));

    if first.header().is_some() {
        return None;
    }

    Some(if starts_with_any(&["@HD\t", "@SQ\t", "@RG\t", "@PG\t", "@CO\t"]) {
        FileFormat::Sam
    } else if text.starts_with('@') && !data.clone().next().is_some_and(belongs_to_table) {
        FileFormat::Fastq
    } else if text.starts_with('<') {
        let is_html = text.get(..14).unwrap_or(text).to_lowercase().contains("html");
        if is_html { FileFormat::Html } else { FileFormat::Motifs(InputFormat::MemeXml) }
    } else if is_json(text, data.next()) {
        FileFormat::Motifs(InputFormat::JasparJson)
    } else if alignment::is_clustal_title(first) {
        FileFormat::Motifs(InputFormat::Clustal)
    } else if text.starts_with("LOCUS  ") || text.starts_with("LOCUS ") && text.contains(" bp") {
        FileFormat::GenBank
    } else if text.starts_with("ID   ") && sample.iter().any(is_embl_line) {
        FileFormat::Embl
    } else if starts_with_any(&["HMMER2", "HMMER3/"]) {
        FileFormat::Hmmer
    } else if starts_with_any(&["fixedStep ", "variableStep "]) {
        FileFormat::Wiggle
    } else if starts_with_any(&["motif_id\tmotif_name\tsequence\t", "motif_id\tmotif_alt_id\tsequence_name\t"]) {
        FileFormat::Hits
    } else {
        return format_of_columns(text);
    })
}

fn is_json(first_line: &str, second_line: Option<&TextLine<'_>>) -> bool {
    let in_list = match first_line.strip_prefix('[').map(str::trim_start) {
        Some("") => second_line.map_or("", |line| line.text),
        Some(rest) => rest,
        None => first_line,
    };
    // A list of numbers or words in braces is not an object.
    in_list
        .strip_prefix('{')
        .is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with('"') && rest.contains(':'))
}

/// TRANSFAC's records start with `ID` too, but have no length on that line and no sequence.
fn is_embl_line(line: &TextLine<'_>) -> bool {
    let states_length = line.text.ends_with(" BP.") || line.text.ends_with(" AA.");
    line.text.starts_with("ID   ") && states_length || line.text.starts_with("SQ   ")
}

/// The formats that are known by the tab-separated columns of a row, with or without their headers.
fn format_of_columns(row: &str) -> Option<FileFormat> {
    if !row.contains('\t') {
        return None;
    }

    let columns: Vec<&str> = row.split('\t').take(11).collect();
    let whole = |cell: &str| cell.parse::<u64>().ok();
    let are_whole = |cells: &[&str]| cells.iter().all(|cell| whole(cell).is_some());
    let is_allele = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| b"ACGTNacgtn".contains(&byte));
    let is_alternative = |cell: &str| cell.starts_with('<') || cell.split(',').all(is_allele);
    let is_cigar = |cell: &str| {
        cell == "*" || cell.starts_with(|c: char| c.is_ascii_digit()) && cell.ends_with(['M', 'S', 'H', '=', 'X'])
    };

    match columns[..] {
        [_, _, _, start, end, _, "+" | "-" | "." | "?", "0" | "1" | "2" | ".", ref attributes @ ..]
            if are_whole(&[start, end]) =>
        {
            let is_gtf = attributes.first().is_some_and(|attributes| attributes.contains("gene_id \""));
            Some(if is_gtf { FileFormat::Gtf } else { FileFormat::Gff })
        }
        [_, flag, _, position, quality, cigar, _, _, _, _, _]
            if are_whole(&[flag, position, quality]) && is_cigar(cigar) =>
        {
            Some(FileFormat::Sam)
        }
        [_, position, id, reference, alternative, ..]
            if are_whole(&[position]) && !are_whole(&[id]) && is_allele(reference) && is_alternative(alternative) =>
        {
            Some(FileFormat::Vcf)
        }
        [name, length, offset, letters, bytes] if are_whole(&[length]) && name.len() > 1 && whole(name).is_none() => {
            // The first record starts after its header, and its lines end in one byte or two.
            let follows_header = whole(offset)? >= name.len() as u64 + 2;
            let line_end = whole(bytes)?.checked_sub(whole(letters)?)?;
            (follows_header && whole(letters)? >= 50 && matches!(line_end, 1 | 2)).then_some(FileFormat::FastaIndex)
        }
        _ => None,
    }
}

fn is_session_line(line: &TextLine<'_>) -> bool {
    line.text.strip_prefix("format").is_some_and(|rest| rest.trim_start().starts_with('='))
        || ["[settings]", "[[motif]]"].contains(&line.text)
}

/// The format of a text with tables in it, or `None` if it has only words.
fn format_of_tables(sample: &[TextLine<'_>]) -> Option<InputFormat> {
    if !sample.iter().any(belongs_to_table) {
        return site_table::recognises(sample).then_some(InputFormat::Sites);
    }

    for section in readers::sections(sample) {
        let format = section_format(section, InputFormat::Table);
        if format != InputFormat::Table {
            return Some(format);
        }
    }
    Some(if site_table::recognises(sample) { InputFormat::Sites } else { InputFormat::Table })
}

/// The format of one of the [`readers::sections`] of a file whose first named format is `file_format`.
pub(in crate::formats) fn section_format(section: &[TextLine<'_>], file_format: InputFormat) -> InputFormat {
    let has_header = section[0].header().is_some();
    let start = &section[..section.len().min(2 * SAMPLE_LINES)];

    if jaspar::recognises(start) {
        InputFormat::Jaspar
    } else if encode::recognises(start) || file_format == InputFormat::Encode && encode::fits(start) {
        InputFormat::Encode
    } else if has_header {
        if homer::recognises(start) { InputFormat::Homer } else { InputFormat::Table }
    } else if inclusive::recognises(start) {
        InputFormat::Inclusive
    } else if transfac::recognises(start) {
        InputFormat::Transfac
    } else if stamp::recognises(start) {
        InputFormat::Stamp
    } else if cisbp::recognises(start) {
        InputFormat::CisBp
    } else if uniprobe::recognises(start) {
        InputFormat::Uniprobe
    } else {
        InputFormat::Table
    }
}

/// Lines such as `A 0.3` and `AC 0.05`, starting with single letters.
fn are_word_frequencies(sample: &[TextLine<'_>]) -> bool {
    let is_frequency = |cell| Commas::Decimal.number(cell).is_some_and(|frequency| frequency > 0.0 && frequency < 1.0);
    let mut entries = 0;
    for line in lines::data(sample).take(20) {
        let [word, frequency] = cells::split(line.text)[..] else { return false };
        if !letters::is_sequence_line(word) || !is_frequency(frequency) || entries == 0 && word.len() > 1 {
            return false;
        }
        entries += 1;
    }
    entries >= 4
}

fn text_of(sample: &[TextLine<'_>]) -> String {
    sample.iter().flat_map(|line| [line.raw, "\n"]).collect()
}

/// `format` is what the text would be taken for otherwise.
fn are_gene_names(sample: &[TextLine<'_>], format: FileFormat) -> bool {
    let text = text_of(sample);
    // The rows of a matrix may be called pos1, pos2 and so on.
    gene_list::recognise(&text)
        && match format {
            FileFormat::Motifs(format) => matrix::read_as(format, &text, "", Options::default()).is_err(),
            _ => true,
        }
}

/// `format` is what the text would be taken for otherwise.
fn are_regions(sample: &[TextLine<'_>], format: FileFormat) -> bool {
    let text = text_of(sample);
    if regions::recognise(&text).is_none() {
        return false;
    }
    if format != FileFormat::Motifs(InputFormat::Table) {
        return true;
    }

    let numeric_rows: Vec<Vec<f64>> = lines::data(sample).filter_map(numbers_of).collect();
    if numeric_rows.is_empty() {
        matrix::read_as(InputFormat::Table, &text, "", Options::default()).is_err()
    } else {
        are_on_numbered_chromosomes(&numeric_rows)
    }
}

/// Where chromosomes are numbers, regions differ from counts only in their shape and in the size of their numbers.
fn are_on_numbered_chromosomes(rows: &[Vec<f64>]) -> bool {
    let has_no_matrix_shape = rows.len() != 4 && rows.len() != 20 && rows.iter().all(|row| row.len() == 3);
    let is_locus = |row: &Vec<f64>| match row[..] {
        [chromosome, start, end, ..] => chromosome < 100.0 && start > 1000.0 && end < 2.0 * start,
        _ => false,
    };
    has_no_matrix_shape || rows.len() > 1 && rows.iter().all(is_locus)
}

fn numbers_of(line: &TextLine<'_>) -> Option<Vec<f64>> {
    cells::split(line.raw).into_iter().map(|cell| Commas::Thousands.number(cell)).collect()
}
