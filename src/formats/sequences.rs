//! FASTA, FASTQ and bare sequence, streamed straight into packed form.
//!
//! This parser is our own because the FASTA crates hold a whole record as text, four times its packed size, and
//! refuse or misread ordinary files: a leading blank or `;` line, no header, spaces and numbers among the letters.

use std::io::Read;
use std::path::Path;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::files::{self, read_failure};
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::sequence::{Builder, LOWER_CASE, Sequences, UNKNOWN};
use crate::text::printable;
use crate::{Error, Progress, Result};

const BUFFER: usize = 128 * 1024;
/// Between threads a larger one pays, because each hand-over may have to wake a core.
const HANDED_OVER: usize = 4 * BUFFER;
/// The name of a sequence that comes without one.
const UNNAMED: &str = "sequence";
/// In the table of symbols: dropped without a trace, or not allowed.
const SKIP: u8 = 0xfe;
const STRAY: u8 = 0xff;

/// How to tell nucleotides from protein.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Expect {
    /// Overrules what the letters look like, unless they leave no doubt.
    pub declared: Option<Alphabet>,
    /// Decides for letters that fit both.
    pub likely: Option<Alphabet>,
}

/// Reads any number of inputs into one [`Sequences`].
///
/// ```
/// use motifdeck::formats::sequences::Reader;
///
/// let sequences = Reader::parse(">one\nACGT\nNNac\n>two\nTTTT\n")?;
/// assert_eq!((sequences.record_count(), sequences.letters(), sequences.known_letters()), (2, 12, 10));
/// # Ok::<(), motifdeck::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Reader {
    expect: Expect,
    builder: Option<Builder>,
    /// About how many letters the next input holds, if that is known.
    coming: usize,
}

impl Reader {
    pub fn new(expect: Expect) -> Self {
        Self { expect, ..Self::default() }
    }

    /// Reads one text.
    pub fn parse(text: &str) -> Result<Sequences> {
        let mut reader = Self::default();
        reader.add(text.as_bytes(), &Progress::default())?;
        reader.finish()
    }

    /// Reads one file, plain or gzipped.
    pub fn load(path: &Path, expect: Expect, progress: &Progress) -> Result<Sequences> {
        let mut reader = Self::new(expect);
        reader.add_file(path, progress)?;
        reader.finish()
    }

    pub fn add_file(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        // Only the speed depends on this guess. gzip packs sequence a little less than four to one.
        let bytes = std::fs::metadata(path).map_or(0, |about| about.len() as usize);
        self.coming = bytes.saturating_mul(if path.extension().is_some_and(|end| end == "gz") { 4 } else { 1 });
        files::open(path, progress)
            .and_then(|source| self.add(source, progress))
            .map_err(|error| error.in_file(files::label(path)))
    }

    pub fn add(&mut self, mut source: impl Read + Send, progress: &Progress) -> Result<()> {
        let mut fill = move |mut buffer: Vec<u8>, size: usize| {
            buffer.resize(size, 0);
            let mut filled = 0;
            while let length @ 1.. = source.read(&mut buffer[filled..]).map_err(read_failure)? {
                filled += length;
                if filled == size {
                    break;
                }
            }
            buffer.truncate(filled);
            progress.check().map(|()| buffer)
        };
        let mut buffer = fill(Vec::new(), BUFFER)?;
        let coming = std::mem::take(&mut self.coming);
        let builder = self.builder_for(&buffer)?;
        builder.expect(coming);
        let mut parser = Parser::new(builder);
        if buffer.len() < BUFFER || rayon::current_num_threads() == 1 {
            while !buffer.is_empty() {
                parser.feed(&buffer)?;
                buffer = fill(buffer, BUFFER)?;
            }
            return parser.finish();
        }
        // With a core to spare, one thread reads and decompresses while this one packs.
        std::thread::scope(|scope| {
            let ((give_full, full), (give_empty, empty)) = (std::sync::mpsc::channel(), std::sync::mpsc::channel());
            (0..3).for_each(|_| drop(give_empty.send(Vec::new())));
            scope.spawn(move || empty.into_iter().try_for_each(|buffer| give_full.send(fill(buffer, HANDED_OVER))));
            while !buffer.is_empty() {
                parser.feed(&buffer)?;
                drop(give_empty.send(buffer));
                buffer = full.recv().map_err(Error::new)??;
            }
            parser.finish()
        })
    }

    /// The builder, once the start of an input has shown which letters it holds.
    fn builder_for(&mut self, start: &[u8]) -> Result<&mut Builder> {
        let letters = first_letters(start)?;
        // A peptide can spell GATTACA, but not at length; nor is a short oligo with many IUPAC codes protein.
        let seen = Alphabet::guess(letters.iter().copied()).filter(|seen| seen.is_protein() || letters.len() >= 30);
        let so_far = self.builder.as_ref().map(Builder::is_protein);
        let protein = match self.expect.declared {
            Some(declared)
                if !(declared.is_protein() ^ seen.is_some_and(Alphabet::is_protein) && letters.len() >= 500) =>
            {
                declared.is_protein()
            }
            _ => seen
                .map(Alphabet::is_protein)
                .or(so_far)
                .or(self.expect.likely.map(Alphabet::is_protein))
                .unwrap_or(false),
        };
        if so_far.is_some_and(|so_far| so_far != protein) {
            let kinds = if protein { ["protein", "nucleotides"] } else { ["nucleotides", "protein"] };
            bail!("this holds {}, but the input before it holds {}", kinds[0], kinds[1]);
        }
        Ok(self.builder.get_or_insert_with(|| Builder::new(protein)))
    }

    /// With no input added, the result is empty.
    pub fn finish(self) -> Result<Sequences> {
        let protein = self.expect.declared.or(self.expect.likely).is_some_and(Alphabet::is_protein);
        self.builder.unwrap_or_else(|| Builder::new(protein)).finish()
    }
}

/// A sample of the sequence letters at the start of an input, or an error if it plainly holds something else.
fn first_letters(start: &[u8]) -> Result<Vec<u8>> {
    if start.contains(&0) {
        bail!("this is a binary file, not sequence");
    }
    let lines = start.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let lines: Vec<&[u8]> = lines.collect();
    let starts = |index: usize, mark: &[u8]| lines.get(index).is_some_and(|line| line.starts_with(mark));
    if starts(0, b"LOCUS ") || starts(0, b"ID   ") && starts(1, b"XX") {
        bail!("this is a GenBank or EMBL record; save it as FASTA, or give only its sequence lines");
    }
    let is_sequence = |&(index, line): &(usize, &&[u8])| match starts(0, b"@") {
        // Qualities can look like anything, so only the first read and those right above a `+` line count.
        true => (index == 1 || starts(index + 1, b"+")) && !b"@+".contains(&line[0]),
        false => !b">;#\"".contains(&line[0]) && *line != b"ORIGIN",
    };
    let sample = lines.iter().enumerate().filter(is_sequence);
    let sample = sample.flat_map(|(_, line)| line.iter().copied().take_while(|&byte| byte != b'>')).take(20_000);
    let count = |is: fn(&u8) -> bool| sample.clone().filter(is).count();
    if count(u8::is_ascii_digit) > count(u8::is_ascii_alphabetic).max(4) || starts(0, b"MEME version") {
        bail!("this looks like a matrix or a table, not sequence; give the motifs first, then the sequences");
    }
    Ok(sample.filter(|byte| byte.is_ascii_alphabetic() && !b"xX".contains(byte)).collect())
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    LineStart,
    Name,
    /// The rest of the line means nothing. If `quality`, FASTQ's quality letters come next.
    Ignoring {
        quality: bool,
    },
    Letters,
    /// This many quality letters are still to come.
    Quality(usize),
}

struct Parser<'a> {
    builder: &'a mut Builder,
    /// Each byte's flagged code, or `SKIP` or `STRAY`.
    symbols: [u8; 256],
    state: State,
    line: usize,
    after_return: bool,
    name: Vec<u8>,
    fastq: bool,
    /// Where the current record starts; `None` before the first and after a FASTQ record's qualities.
    record_start: Option<usize>,
    input_start: usize,
}

impl<'a> Parser<'a> {
    fn new(builder: &'a mut Builder) -> Self {
        let alphabet = if builder.is_protein() { Alphabet::Protein } else { Alphabet::Dna };
        let symbols = std::array::from_fn(|byte| match (byte as u8, alphabet.code(byte as u8)) {
            (letter, Some(code)) => code | letter & LOWER_CASE,
            (symbol, _) if symbol == b'?' || alphabet.meanings(symbol).is_some() => UNKNOWN,
            // After the digits and spaces: the bytes of a no-break space and of a joined file's byte-order mark.
            (b'0'..=b'9' | b' ' | b'\t' | 0x0c | 0x1a | 0xc2 | 0xa0 | 0xef | 0xbb | 0xbf, _) => SKIP,
            _ => STRAY,
        });
        let input_start = builder.letters();
        Self {
            builder,
            symbols,
            state: State::LineStart,
            line: 1,
            after_return: false,
            name: Vec::new(),
            fastq: false,
            record_start: None,
            input_start,
        }
    }

    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        dispatch!(Level::new(), simd => self.feed_with(simd, bytes)).map_err(|error| error.on_line(self.line))
    }

    #[inline(always)]
    fn feed_with<S: Simd>(&mut self, simd: S, mut bytes: &[u8]) -> Result<()> {
        while let Some(&byte) = bytes.first() {
            let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
            if byte == b'\n' || byte == b'\r' {
                if !(after_return && byte == b'\n') {
                    self.end_line()?;
                }
                bytes = &bytes[1..];
                continue;
            }
            let used = match self.state {
                State::LineStart => self.start_line(bytes)?,
                State::Letters => match self.take_plain(simd, bytes)? {
                    0 => self.take_symbol(byte)?,
                    used => used,
                },
                _ => self.take_text(&bytes[..memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())])?,
            };
            bytes = &bytes[used..];
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        if self.state == State::Name {
            self.start_record()?;
        }
        self.state = match self.state {
            State::Ignoring { quality: true } => {
                match self.record_start.take().map_or(0, |start| self.builder.letters() - start) {
                    0 => State::LineStart,
                    letters => State::Quality(letters),
                }
            }
            State::Quality(left @ 1..) => State::Quality(left),
            _ => State::LineStart,
        };
        self.line += 1;
        Ok(())
    }

    fn start_record(&mut self) -> Result<()> {
        let header = String::from_utf8_lossy(&self.name);
        let name = header.split_whitespace().next().unwrap_or(UNNAMED);
        self.record_start = Some(self.builder.letters());
        self.builder.start_record(&printable(name))?;
        self.name.clear();
        Ok(())
    }

    /// Decides what a line is. Returns the bytes used.
    fn start_line(&mut self, bytes: &[u8]) -> Result<usize> {
        let untouched = self.record_start.is_none() && self.builder.letters() == self.input_start;
        self.state = match bytes[0] {
            b'>' if !self.fastq => State::Name,
            b'@' if untouched || self.fastq && self.record_start.is_none() => {
                self.fastq = true;
                State::Name
            }
            b'+' if self.fastq => State::Ignoring { quality: true },
            b';' | b'#' | b'/' => State::Ignoring { quality: false },
            b'O' if bytes.starts_with(b"ORIGIN")
                && self.record_start.is_none_or(|start| start == self.builder.letters()) =>
            {
                State::Ignoring { quality: false }
            }
            byte if self.symbols[usize::from(byte)] == SKIP => State::LineStart,
            _ if self.fastq && self.record_start.is_none() => bail!("a FASTQ record must start with @"),
            _ => {
                if self.record_start.is_none() {
                    self.start_record()?;
                }
                self.state = State::Letters;
                return Ok(0);
            }
        };
        Ok(1)
    }

    /// Takes a part of a line that holds no sequence.
    fn take_text(&mut self, text: &[u8]) -> Result<usize> {
        match &mut self.state {
            State::Name if self.name.len() < 1 << 16 => self.name.extend_from_slice(text),
            State::Quality(left) => {
                match left.checked_sub(text.iter().filter(|byte| !byte.is_ascii_whitespace()).count()) {
                    Some(fewer) => *left = fewer,
                    None => bail!("this FASTQ record's qualities and letters differ in number"),
                }
            }
            _ => {}
        }
        Ok(text.len())
    }

    fn take_symbol(&mut self, byte: u8) -> Result<usize> {
        match self.symbols[usize::from(byte)] {
            // Files joined without a final newline put a header at the end of a line.
            STRAY if byte == b'>' && !self.fastq => self.state = State::Name,
            STRAY if byte.is_ascii_alphabetic() => {
                bail!("`{}` is not a nucleotide, though the input starts as nucleotides", byte as char)
            }
            STRAY => {
                bail!("`{}` does not belong in a sequence; expected FASTA, FASTQ or bare letters", byte.escape_ascii())
            }
            SKIP => {}
            symbol => {
                self.builder.room()[0] = symbol;
                self.builder.commit(1)?;
            }
        }
        Ok(1)
    }

    /// The fast path: letters, and line ends between them, a vector at a time. Returns the bytes used.
    #[inline(always)]
    fn take_plain<S: Simd>(&mut self, simd: S, bytes: &[u8]) -> Result<usize> {
        let lanes = S::u8s::LEN;
        // The upper-case letters' symbols, split by the fifth bit of their byte.
        let table = |first: usize| S::u8s::block_splat(u8x16::from_slice(simd, &self.symbols[first..][..16]));
        let (early, late) = (table(0x40), table(0x50));
        let (mut used, mut line_length, mut line_start) = (0, 0, 0);
        while let Some(ahead) = bytes.get(used..used + lanes + 3) {
            let text = S::u8s::from_slice(simd, &ahead[..lanes]);
            let index = text & 15;
            let symbols = (text & 16)
                .simd_eq(0)
                .select(early.swizzle_dyn_within_blocks(index), late.swizzle_dyn_within_blocks(index));
            let other = ((text & 0xc0).simd_ne(0x40) | symbols.simd_eq(STRAY)).to_bitmask();
            (symbols | text & LOWER_CASE).store_slice(&mut self.builder.room()[..lanes]);
            // Lines mostly have one length. Acting on that guess lets the next load start before this one is judged.
            let expected = usize::wrapping_sub(line_start + line_length, used);
            if expected < lanes
                && other << (63 - expected) == 1 << 63
                && ahead[expected] == b'\n'
                && ahead[expected + 1].is_ascii_alphabetic()
            {
                self.builder.commit(expected)?;
                used += expected + 1;
                (line_start, self.line) = (used, self.line + 1);
            } else if other == 0 {
                self.builder.commit(lanes)?;
                used += lanes;
            } else {
                let letters = other.trailing_zeros() as usize;
                self.builder.commit(letters)?;
                used += letters;
                line_length = used - line_start;
                used += match ahead[letters..] {
                    [b'\n', next, ..] if next.is_ascii_alphabetic() => 1,
                    [b'\r', b'\n', next, ..] if next.is_ascii_alphabetic() => 2,
                    _ => break,
                };
                (line_start, self.line) = (used, self.line + 1);
            }
        }
        Ok(used)
    }

    fn finish(mut self) -> Result<()> {
        self.end_line()?;
        if self.fastq && (self.record_start.is_some() || self.state != State::LineStart) {
            return Err(Error::at(self.line - 1, "the last FASTQ record is cut short"));
        }
        if self.builder.letters() == self.input_start {
            bail!("it is empty: there are no sequence letters in it");
        }
        Ok(())
    }
}
