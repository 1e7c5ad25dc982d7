//! Bytes in and out: decompression, decoding, hashing, and writes that replace a file whole or not at all.

mod chunks;
mod destination;
mod hash;
#[cfg_attr(not(feature = "app"), allow(dead_code))]
mod packed;
mod paths;
mod read;
mod replace;
mod write;

pub(crate) use chunks::{feed_chunks, first_chunk};
pub use hash::{Hashing, sha256};
pub(crate) use packed::{PackedFile, exists, is_packed};
pub use paths::{file_name, in_real_folder, is_same_file, is_standard_input, is_stream, label, protect, resolved};
pub(crate) use read::read_failure;
pub use read::{MAX_TEXT, decode, open, read_start, read_text, unix_lines};
pub use write::{buffered, check_writable, without_gz, write_text, write_whole};
