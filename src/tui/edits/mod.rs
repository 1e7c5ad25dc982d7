//! What the keys do to the document. Each change is one step that can be undone.

pub mod footprints;
pub mod genes;
pub mod motifs;
pub mod open_motifs;
pub mod paste;
pub mod settings;
pub mod typing;
pub mod variants;
