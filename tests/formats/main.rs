//! What is read and what is written: matrices, sequences, regions, backgrounds, hits and pictures.

mod aligning;
mod annotations;
mod backgrounds;
mod content;
mod damage;
mod files;
mod headers;
mod indexed;
mod libraries;
mod limits;
mod matrices;
mod matrix_faults;
mod matrix_sources;
mod plots;
mod regions;
mod round_trips;
mod sequences;
mod sites;
mod support;

#[cfg(feature = "app")]
mod program;
