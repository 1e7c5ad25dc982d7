//! Reading a file as people save it: plain or gzipped, in UTF-8 or UTF-16, with any line ends.

use std::borrow::Cow;
use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

use super::packed::open_raw;
use super::{is_standard_input, label};
use crate::error::bail;
use crate::{Error, ErrorKind, Progress, Result};

/// The most bytes that a matrix, background or session file may have.
pub const MAX_TEXT: u64 = 256_000_000;

/// Opens a file or standard input, plain or gzipped, as UTF-8 without a byte-order mark.
pub fn open(path: &Path, progress: &Progress) -> Result<Box<dyn Read + Send>> {
    let source: Box<dyn Read + Send> =
        if is_standard_input(path) { Box::new(io::stdin()) } else { open_raw(path).map_err(read_failure)? };
    decode(Counted { source, progress: progress.clone() })
}

/// As [`open`], for any source of bytes.
pub fn decode<'a>(mut raw: impl Read + Send + 'a) -> Result<Box<dyn Read + Send + 'a>> {
    let mut magic = Vec::new();
    raw.by_ref().take(4).read_to_end(&mut magic).map_err(read_failure)?;
    let whole = io::Cursor::new(magic.clone()).chain(raw);

    let plain: Box<dyn Read + Send> = match magic[..] {
        [0x1f, 0x8b, ..] => {
            Box::new(Gzip { decoder: GzDecoder::new(Box::new(BufReader::with_capacity(1 << 16, whole))) })
        }
        // These are bzip2, xz and Zstandard.
        [b'B', b'Z', b'h', b'1'..=b'9'] | [0xfd, b'7', b'z', b'X'] | [0x28, 0xb5, 0x2f, 0xfd] => {
            bail!("only gzip and bgzip compression is read; decompress this file, or pipe it in as -")
        }
        [b'P', b'K', 3, 4] => bail!("this is a zip archive or a spreadsheet; unpack it, or save it as text"),
        _ => Box::new(whole),
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain)))
}

/// A whole file of at most `limit` bytes, with `\n` line ends.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let bytes = read_whole_text(path, limit).map_err(|error| error.in_file(label(path)))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(unix_lines(&text).into_owned())
}

fn read_whole_text(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || Error::new(format!("larger than the limit of {} MB", limit / 1_000_000));
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large());
    }

    // The size of a pipe, or of compressed text, is known only after reading.
    let bytes = read_up_to(path, limit.saturating_add(1))?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    if memchr::memchr(0, &bytes).is_some() {
        bail!("this is a binary file, not text");
    }
    Ok(bytes)
}

/// The first 64 kB of a file, enough to tell what it holds.
pub fn read_start(path: &Path) -> Result<String> {
    let start = read_up_to(path, 1 << 16).map_err(|error| error.in_file(label(path)))?;
    Ok(String::from_utf8_lossy(&start).into_owned())
}

fn read_up_to(path: &Path, length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path, &Progress::default())?.take(length).read_to_end(&mut bytes).map_err(read_failure)?;
    Ok(bytes)
}

/// `text` with each CRLF or CR line end made LF.
pub fn unix_lines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// Puts the failure of a reader from [`open`] in the user's words.
pub(crate) fn read_failure(error: io::Error) -> Error {
    let failure = match error.kind() {
        io::ErrorKind::NotFound => Error::of_kind(ErrorKind::Read, "no such file"),
        io::ErrorKind::UnexpectedEof => Error::new("the gzip data ends early, so the file is truncated"),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
            Error::new(format!("the gzip data is damaged or truncated ({error})"))
        }
        _ => Error::of_kind(ErrorKind::Read, format!("cannot read: {error}")),
    };
    failure.caused_by(error)
}

/// Counts bytes as they leave the disk, which is the only size known in advance.
struct Counted<R> {
    source: R,
    progress: Progress,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        // A cancellation is left for the caller's own check, which does not take it for a failed read.
        let _ = self.progress.advance(length);
        Ok(length)
    }
}

/// Decompresses every member of a gzip file, passes over the zeros that tapes and some servers pad a member with,
/// and notices truncated bgzip.
///
/// bgzip data that is cut between two blocks is still valid gzip. Only the lack of its empty last block tells.
struct Gzip<'a> {
    decoder: GzDecoder<Box<dyn BufRead + Send + 'a>>,
}

impl Gzip<'_> {
    /// Goes on to the next member, if there is one.
    fn next_member(&mut self) -> io::Result<bool> {
        let source = self.decoder.get_mut();
        loop {
            let ahead = source.fill_buf()?;
            match ahead.iter().take_while(|&&byte| byte == 0).count() {
                _ if ahead.is_empty() => return Ok(false),
                0 => break,
                zeros => source.consume(zeros),
            }
        }

        // Resetting keeps the decoder's memory, which counts for the many small members of bgzip.
        let source = std::mem::replace(source, Box::new(io::empty()));
        self.decoder.reset(source);
        Ok(true)
    }

    fn is_in_bgzip_data_block(&self) -> bool {
        // The extra field of a bgzip block is this tag, followed by the block's size.
        const ANY_BLOCK: &[u8] = b"BC\x02\0";
        const EMPTY_BLOCK: &[u8] = b"BC\x02\0\x1b\0";

        let extra_field = self.decoder.header().and_then(|header| header.extra());
        extra_field.is_some_and(|field| field.starts_with(ANY_BLOCK) && field != EMPTY_BLOCK)
    }
}

impl Read for Gzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.decoder.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            if !self.next_member()? {
                return if self.is_in_bgzip_data_block() { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(0) };
            }
        }
    }
}
