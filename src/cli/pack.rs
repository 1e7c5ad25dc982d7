//! `pack`: saves a session with its input files inside it.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::batch::Batch;
use super::console::usage_error;
use super::setting_flags::GivenSettings;
use crate::error::bail;
use crate::session_file::Session;
use crate::study::packing::{self, Packed};
use crate::study::registry;
use crate::{Error, Result};

pub const NAME: &str = "pack";

/// Put a session and its sequences into one file, to send to a colleague
#[derive(clap::Args)]
#[command(after_help = "The new file opens and runs anywhere, with the same hits. Of a large genome it
holds only the regions, promoters or variants that the session looks at. It
takes up to 100 MB of input.

Examples:
  motifdeck pack session.toml -o to-send.toml
  motifdeck run to-send.toml --check")]
pub struct Flags {
    /// A session saved by the workbench or by `scan --save-session`
    session: PathBuf,
}

pub fn describe() -> clap::Command {
    Flags::augment_args(clap::Command::new(NAME))
}

pub fn run(flags: Flags, given: &GivenSettings, batch: &mut Batch) -> Result<()> {
    if !given.is_empty() {
        usage_error("`pack` takes no settings; it packs the session as it was saved");
    }
    let Some(output) = batch.output().map(PathBuf::from) else {
        usage_error("`pack` needs a name for the new file, as in `motifdeck pack session.toml -o to-send.toml`");
    };
    batch.will_read(&flags.session)?;
    let in_session = |error: Error| Error::new(&error).caused_by(error).in_file(flags.session.display());
    let mut session = Session::open(&flags.session)?;
    registry::check_saved_options(&session).map_err(in_session)?;
    if let Some(warning) = session.replace_missing_background() {
        batch.monitor().warn(warning);
    }
    packing::check_size(&session.document)?;

    let motifs = session.document.read_motifs().map_err(in_session)?;
    let data = batch.load(&session.document.request(motifs.first().map(Arc::as_ref)))?;
    batch.console.begin("packing");
    let monitor = batch.monitor();
    if let Some(path) = session.changed_inputs(&data, monitor.progress)?.first() {
        bail!("{} has changed since the session was saved; open the session and save it again first", path.display());
    }

    let Packed { session, account, warnings } = packing::pack(session, &data, monitor.progress)?;
    monitor.warn_of_each(&warnings);
    let text = session.text_with_comments_of(&output, &flags.session)?;
    batch.print(text.as_bytes())?;
    monitor.account(format!("packed: {}", packing::summary(&account, text.len())));
    Ok(())
}
