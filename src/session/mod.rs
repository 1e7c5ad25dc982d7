//! A user's work while it is open: the settings, the motifs as text, and the loaded inputs.
//!
//! The workbench and every command turn [`Settings`] into a search through [`Data::setup`], which is why they
//! cannot disagree. How the work is stored is the business of [`session_file`](crate::session_file).

pub(crate) mod account;
mod annotations;
mod background;
mod control;
mod data;
pub mod discovery;
mod document;
mod drawn_control;
mod edits;
mod genes;
#[cfg_attr(not(feature = "app"), allow(dead_code))]
mod genome_parts;
mod loader;
mod marks;
mod memo;
#[cfg(feature = "app")]
mod packing;
mod promoters;
mod regions;
mod request;
mod roles;
mod setting;
mod settings;
mod stepping;
mod variants;

#[cfg(feature = "app")]
pub(crate) use annotations::Annotations;
pub use background::BackgroundChoice;
pub use control::ControlChoice;
pub use data::{Data, ResolvedBackground, Setup};
pub use document::{Baseline, Document, Entry, ParsedEntry};
pub use edits::{Edit, Edits};
pub use genes::GeneChoice;
#[cfg(feature = "app")]
pub(crate) use genome_parts::{DrawnControl, Stretches};
pub use loader::Loader;
pub use marks::{Mark, Marks};
pub use regions::RegionSource;
pub use request::Request;
pub use roles::{InputFile, Role};
pub use setting::Setting;
pub use settings::Settings;
#[cfg(feature = "app")]
pub(crate) use stepping::neighbour;
pub use variants::VariantSource;
