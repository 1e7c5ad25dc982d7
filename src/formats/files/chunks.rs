//! Hands a large file to its parser in chunks, which a second thread reads and decompresses where that pays.

use std::io::Read;
use std::sync::mpsc;

use super::read_failure;
use crate::{Error, Progress, Result};

/// The bytes that are read at a time.
const BUFFER: usize = 128 * 1024;
/// A larger buffer pays between threads, because each hand-over may have to wake a core.
const BUFFER_BETWEEN_THREADS: usize = 4 * BUFFER;
/// The buffers that the reading thread may fill ahead of the parser.
const BUFFERS_AHEAD: usize = 3;

/// The start of `source`, which is enough to tell what it holds.
pub(crate) fn first_chunk(source: &mut impl Read, progress: &Progress) -> Result<Vec<u8>> {
    fill(Vec::new(), BUFFER, source, progress)
}

/// Gives `parse` the [`first_chunk`], which is in `buffer`, and then the rest of `source`.
pub(crate) fn feed_chunks(
    mut buffer: Vec<u8>,
    mut source: impl Read + Send,
    progress: &Progress,
    mut parse: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    if buffer.len() == BUFFER && rayon::current_num_threads() > 1 {
        return parse_while_reading(buffer, source, progress, parse);
    }
    while !buffer.is_empty() {
        parse(&buffer)?;
        buffer = fill(buffer, BUFFER, &mut source, progress)?;
    }
    Ok(())
}

/// Refills `buffer` with `size` bytes of `source`, or with fewer at its end.
fn fill(mut buffer: Vec<u8>, size: usize, source: &mut impl Read, progress: &Progress) -> Result<Vec<u8>> {
    buffer.resize(size, 0);
    let mut filled = 0;
    while filled < size {
        match source.read(&mut buffer[filled..]).map_err(read_failure)? {
            0 => break,
            length => filled += length,
        }
    }
    buffer.truncate(filled);
    progress.check()?;
    Ok(buffer)
}

/// Parses `buffer` and then the rest of `source`, which a second thread reads and decompresses meanwhile.
fn parse_while_reading(
    mut buffer: Vec<u8>,
    mut source: impl Read + Send,
    progress: &Progress,
    mut parse: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    std::thread::scope(|scope| {
        let (send_full, full) = mpsc::channel();
        let (send_empty, empty) = mpsc::channel();
        for _ in 0..BUFFERS_AHEAD {
            send_empty.send(Vec::new()).map_err(Error::new)?;
        }

        // This thread ends when the parser drops its ends of the channels.
        scope.spawn(move || {
            for buffer in empty {
                if send_full.send(fill(buffer, BUFFER_BETWEEN_THREADS, &mut source, progress)).is_err() {
                    break;
                }
            }
        });

        while !buffer.is_empty() {
            parse(&buffer)?;
            send_empty.send(buffer).map_err(Error::new)?;
            buffer = full.recv().map_err(Error::new)??;
        }
        Ok(())
    })
}
