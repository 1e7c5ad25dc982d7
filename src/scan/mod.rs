//! Finding every window inside a cutoff.
//!
//! Describe the work as a [`Search`], run it to get a [`ScanResult`], and read the columns of each [`Hit`] with
//! [`Rows`].
//!
//! A lossless vector filter discards nearly all windows, and the rest are scored exactly. Results therefore
//! never depend on the filter, the instruction set or the number of threads.

// From the outside in: `search` settles the cutoff, `scanner` spreads the input over threads, `matcher` tests the
// windows of one chunk, and `kernel` applies the tables that `filter` builds.
// `striped_kernel` and `striped_filter` do the same where many motifs share a second layout of the sequences.
mod best;
mod bound;
mod cutoff;
pub(crate) mod dense;
mod filter;
mod kernel;
mod matcher;
mod near_misses;
mod qvalues;
mod result;
mod rows;
mod scanner;
mod search;
mod striped_filter;
mod striped_kernel;
mod thin;

use std::cmp::Ordering;

pub(crate) use best::RoughBests;
pub(crate) use bound::{Bound, Prefilter};
pub use cutoff::{Cutoff, Threshold};
pub(crate) use result::RowSource;
pub use result::ScanResult;
pub use rows::{Row, Rows};
pub use search::Search;
pub use thin::Keep;

use crate::sequence::Place;

/// A window inside the cutoff. [`Rows`] works out its other columns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// Where the window starts, and its strand.
    pub place: Place,
    /// The window's log₂ odds against the background.
    pub adj_score: f64,
    /// The chance that a window of the background scores as high.
    pub p_value: f64,
}

impl Hit {
    /// Orders hits best first: by p-value, then score, then place.
    pub fn by_merit(&self, other: &Self) -> Ordering {
        self.p_value
            .total_cmp(&other.p_value)
            .then_with(|| other.adj_score.total_cmp(&self.adj_score))
            .then_with(|| self.place.cmp(&other.place))
    }
}
