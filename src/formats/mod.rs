//! Reading and writing files. Formats are recognised by content, never by name.

pub mod annotation;
pub mod background;
mod cells;
pub mod content;
pub mod files;
pub mod hits;
pub mod jaspar_core;
pub mod matrix;
pub mod motif_source;
pub mod numbers;
pub mod regions;
pub mod sequences;
pub mod sites;
pub mod svg;
pub mod tsv;
pub mod variants;
