//! Position weight matrices: scoring, scanning, p-values, evaluation and Gibbs sampling.
//!
//! This is the library under the `motifdeck` workbench. With `default-features = false` it builds without any
//! terminal crate. To scan a file:
//!
//! ```
//! use motifdeck::{Cutoff, Settings};
//!
//! let motifs = motifdeck::read_motifs("jaspar:MA0139.2")?;
//! let settings = Settings { cutoff: Cutoff::P(1e-5), ..Settings::default() };
//! for hit in motifdeck::scan_file(&motifs, "sample_sessions/data/lambda.fa.gz", &settings)? {
//!     println!("{:?}", hit?);
//! }
//! # Ok::<(), motifdeck::Error>(())
//! ```
//!
//! # Where to look
//!
//! | For | See |
//! |---|---|
//! | Hits in a file | [`read_motifs`], [`Settings`], [`scan_file`] and [`Hit`] |
//! | Anything else that the program does, such as evaluation or discovery | [`study`] |
//! | Saved sessions | [`session_file::Session`] |
//! | Reading and writing matrices and sequences | [`formats`] |
//! | Counts, probabilities, scores and p-values of one matrix | [`Motif`] and [`motif::Model`] |
//! | What went wrong | [`Error`] and [`ErrorKind`] |
//!
//! # Sequences in memory
//!
//! [`Data::setup`](session::Data::setup) gives a [`Search`](scan::Search) that can be run again and again, and whose
//! hits take 24 bytes each. Settings can also be spelt as on the command line:
//!
//! ```
//! use std::sync::Arc;
//!
//! use motifdeck::Progress;
//! use motifdeck::formats::{matrix, sequences::Reader};
//! use motifdeck::session::{Data, Setting, Settings};
//!
//! let motif = matrix::read("TGACTCA TGAGTCA TGACTAA", "AP-1", Default::default())?.motifs.remove(0);
//! let data = Data::new(Arc::new(Reader::parse(">promoter\nCCGGTGACTCATTAG\n")?));
//! let mut settings = Settings::default();
//! Setting::Cutoff.set(&mut settings, "rel:0.95")?;
//!
//! let progress = Progress::default();
//! let found = data.setup(&Arc::new(motif), &settings, &progress)?.search.run(usize::MAX, &progress)?;
//! let mut rows = found.rows();
//! let first = rows.row(&found.held[0]);
//! assert_eq!((first.locus.sequence, first.locus.start, first.word), ("promoter", 5, "TGACTCA"));
//! # Ok::<(), motifdeck::Error>(())
//! ```

#![deny(missing_docs)]

pub mod alphabet;
pub mod analysis;
#[cfg(feature = "app")]
pub mod cli;
mod error;
pub mod formats;
#[cfg_attr(not(feature = "app"), allow(dead_code))]
mod memory;
pub mod motif;
mod pipeline;
pub mod plot;
mod progress;
pub mod scan;
pub mod sequence;
pub mod session;
pub mod session_file;
mod simple;
pub mod study;
pub mod text;
pub mod track;
#[cfg(feature = "app")]
pub mod tui;

pub use error::{Error, ErrorKind, Result};
pub use motif::{Motif, Pseudocount};
pub use progress::Progress;
pub use scan::{Cutoff, Keep};
pub use session::{BackgroundChoice, Settings};
pub use simple::{Hit, Hits, read_motifs, scan_file};

// These tests check internals too, so they are compiled as part of the crate, and name it as a user would.
#[cfg(test)]
extern crate self as motifdeck;
#[cfg(test)]
#[path = "../tests/library/mod.rs"]
mod library_tests;
