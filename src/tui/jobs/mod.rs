//! Everything that takes time or touches a file, on worker threads.

mod autosave;
mod chores;
mod export;
mod lane;
mod listing;
mod live;
mod opening;
mod saving;
mod scan;
mod studies;

pub use autosave::{Autosave, Slot};
pub use chores::{Chore, Chores, Report};
pub use export::Export;
pub use lane::{Lane, Waker};
pub use listing::Listing;
pub use live::{Live, Sight};
pub use opening::{Opened, Purpose, demo, holds_sequences, open, refuse_stream};
pub use scan::Scan;
pub use studies::{DiscoveryOrder, Verdict};
