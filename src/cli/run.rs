use std::path::PathBuf;
use std::sync::Arc;

use super::arguments::one_of;
use super::context::Context;
use super::scan::Account;
use crate::Result;
use crate::error::bail;
use crate::formats::hits::Format;
use crate::session::{Session, library, report};
use crate::text::counted;

/// Replay a saved session: print its hits, byte for byte as they were
#[derive(clap::Args)]
#[command(after_help = "Settings given here override the session's.

Examples:
  motifdeck run session.toml -o hits.tsv
  motifdeck run session.toml --check
  motifdeck run session.toml --motif CTCF --format bed")]
pub struct Args {
    /// A session saved by the workbench or by `scan --save-session`
    session: PathBuf,
    /// Print a verdict instead, and fail if an input or the result differs from what was saved
    #[arg(long, conflicts_with_all = ["allow_changed", "format"])]
    check: bool,
    /// Run even if an input has changed
    #[arg(long)]
    allow_changed: bool,
    /// How to write the hits [default: as saved]
    #[arg(long, value_parser = one_of::<Format>())]
    format: Option<Format>,
}

pub fn run(args: Args, context: &mut Context) -> Result<()> {
    context.reading(&args.session)?;
    let (mut session, _) = Session::open(&args.session)?;
    session.document.settings = context.given.applied_to(session.document.settings)?;
    if !args.check
        && let Some(note) = session.replace_missing_background()
    {
        context.tell(format!("note: {note}"));
    }
    let document = &mut session.document;
    context.settings = document.settings.clone();
    library::pick(Arc::make_mut(&mut document.motifs), &context.picks, |entry| [&entry.id, &entry.name])?;
    let motifs = document.read_motifs().map_err(|error| crate::Error::new(error).in_file(args.session.display()))?;
    if motifs.is_empty() || !document.has_sequences() {
        bail!("{} has no {}", args.session.display(), if motifs.is_empty() { "motif" } else { "sequences to scan" });
    }
    let data = context.load(&document.request(Some(&motifs[0])))?;
    let changed = session.changed_inputs(&data, &context.progress)?;
    let mut faults: Vec<_> =
        changed.iter().map(|path| format!("{} has changed since the session was saved", path.display())).collect();
    if !faults.is_empty() && !args.allow_changed && !args.check {
        bail!("{}; --allow-changed runs it anyway", faults.join("; "));
    }
    faults.iter().filter(|_| !args.check).for_each(|fault| context.tell(format!("warning: {fault}")));
    context.tell_settings(&data, &motifs)?;

    let (progress, mut account) = (&context.progress, Account::new(context, motifs.len()));
    if !args.check {
        let format = args.format.unwrap_or(session.output);
        context.check_extension(format);
        context.write(|out| {
            report::write_hits(&motifs, &data, &context.settings, format, out, progress, |_, found| account.add(found))
        })?;
        account.finish();
        return Ok(());
    }
    let saved = session.result.take();
    session.replay(&motifs, &data, &mut std::io::sink(), progress, |_, found| account.add(found))?;
    account.finish();
    let hits = counted(session.result.as_ref().map_or(0, |result| result.hits), "hit");
    match saved {
        None => faults.push("the session holds no result to compare with".to_owned()),
        Some(saved) if session.result.as_ref().is_some_and(|now| now.hits == saved.hits && *now != saved) => {
            faults.push(format!("the result differs: still {hits}, but their rows have another digest"))
        }
        Some(saved) if Some(&saved) != session.result.as_ref() => {
            faults.push(format!("the result differs: {hits} now, {} when saved", saved.hits))
        }
        Some(_) => {}
    }
    if faults.is_empty() {
        return context.print(format!("ok: the inputs are unchanged and give the saved result, {hits}\n").as_bytes());
    }
    context.print(
        faults
            .iter()
            .map(|fault| format!("failed: {}\n", crate::text::printable(fault)))
            .collect::<String>()
            .as_bytes(),
    )?;
    bail!("{} does not replay as it was saved: {}", args.session.display(), faults.join("; "))
}
