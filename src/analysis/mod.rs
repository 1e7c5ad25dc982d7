//! What can be learnt from a motif and sequences beyond the hits themselves.

pub(crate) mod align;
pub mod changes;
pub mod control;
pub mod evaluate;
pub mod inspect;
pub mod instances;
pub mod look_alikes;
mod placements;
mod prior;
pub mod repeats;
pub mod same_site;
pub mod sampler;
mod scaled_float;
pub mod similar;
pub mod similar_chance;
pub mod spacing;
pub(crate) mod statistics;
pub mod sweep;
pub mod sweep_cutoff;
pub mod variants;
pub mod words;

pub use prior::{InstancePrior, MAX_INSTANCES, Posterior, Prior};

/// A result is better than chance if its p-value or q-value, whichever allows for the search, is below this.
pub const SIGNIFICANT: f64 = 0.05;
