//! The session file: one TOML file with everything but the input files, or if it is packed, with those too.
//!
//! ```
//! use motifdeck::session_file::Session;
//!
//! let session = Session::open("sample_sessions/lambda_repressor.toml".as_ref())?;
//! assert_eq!(session.document.read_motifs()?[0].width(), 17);
//! # Ok::<(), motifdeck::Error>(())
//! ```

mod comments;
mod layout;
mod packed;
mod read;
mod session;
mod write;

pub use layout::{FORMAT, ResultDigest, SavedView, SpotCheck};
pub use session::Session;
