//! `run`: prints a study of a saved session, or checks that the session still gives its result.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::batch::Batch;
use super::check;
use super::console::usage_error;
use super::setting_flags::{self, GivenSettings, Unused};
use crate::error::bail;
use crate::formats::hits::Format;
use crate::formats::motif_source;
use crate::session::Document;
use crate::session_file::Session;
use crate::study::registry::{self, REPLAYS, ReplayEntry};
use crate::study::{
    Declaration, Inputs, ListHits, MotifsNeeded, RowOrder, Scan, ScoreVariants, SequencesNeeded, Study, one_of, scan,
};
use crate::text::printable;
use crate::{Error, Result};

pub const NAME: &str = "run";

/// Repeat a saved session: print its hits, or the table of any of its views
#[derive(clap::Args)]
#[command(after_help = "The output is exactly what it was when the session was saved, on any machine. A
setting that you give here overrules the session's, for this run only.

Examples:
  motifdeck run session.toml -o hits.tsv
  motifdeck run session.toml --check
  motifdeck run session.toml --motif CTCF --format bed
  motifdeck run session.toml --show evaluate --plot roc.svg")]
pub struct Flags {
    /// A session saved by the workbench or by `scan --save-session`
    session: PathBuf,
    /// The view whose table to print. `scan` is every hit, and `hits` is the list as you filtered and sorted it [default: scan, or variants if the session has any]
    #[arg(long, value_name = "VIEW")]
    #[arg(value_parser = PossibleValuesParser::new(REPLAYS.iter().map(|entry| entry.declaration.name)))]
    show: Option<String>,
    /// Only check that the input files and the result are still as they were saved
    #[arg(long, conflicts_with_all = ["allow_changed", "format", "sort", "show", "plot"])]
    check: bool,
    /// Run even if an input file has changed since the session was saved
    #[arg(long)]
    allow_changed: bool,
    /// The file format of the hits [default: as saved]
    #[arg(long, value_parser = one_of::<Format>())]
    format: Option<Format>,
    /// The order of the rows [default: as saved]
    #[arg(long, value_name = "ORDER", value_parser = one_of::<RowOrder>())]
    sort: Option<RowOrder>,
    /// Also draw the view's plots into this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub fn describe() -> clap::Command {
    let command = Flags::augment_args(clap::Command::new(NAME));
    command.arg(setting_flags::motif_flag()).args(setting_flags::flags(|_| true, Unused::LeftOut))
}

pub fn run(flags: Flags, given: &GivenSettings, batch: &mut Batch) -> Result<()> {
    if let Some(path) = &flags.plot {
        batch.will_write(path)?;
    }
    batch.will_read(&flags.session)?;

    let session = flags.open(given, batch)?;
    let has_variants = session.document.settings.variants.is_some();
    let usual = if has_variants { ScoreVariants::DECLARATION.name } else { Scan::DECLARATION.name };
    let entry = ReplayEntry::named(flags.show.as_deref().unwrap_or(usual))?;
    flags.refuse_unused(&entry.declaration, given);
    let in_session = |error: Error| error.in_file(flags.session.display());
    let study = (entry.from_session)(&session).map_err(in_session)?;
    let document = (entry.document_in)(&session).map_err(in_session)?;
    let inputs = flags.load(document, &entry.declaration, given, batch)?;

    let changed = session.changed_inputs(&inputs.data, batch.monitor().progress)?;
    let faults: Vec<String> =
        changed.iter().map(|path| format!("{} has changed since the session was saved", path.display())).collect();
    batch.console.begin(entry.declaration.activity);
    if flags.check {
        return flags.check(session, &inputs, faults, batch);
    }
    if !faults.is_empty() && !flags.allow_changed {
        bail!("{}; --allow-changed runs it anyway", faults.join("; "));
    }
    batch.monitor().warn_of_each(&faults);
    if prints_hits(&entry.declaration) {
        scan::warn_if_misnamed(batch.output(), session.output, &batch.monitor());
    }
    let report = study(&inputs, &batch.monitor())?;
    batch.write_report(&*report, &inputs.data, flags.plot.as_deref())
}

fn prints_hits(study: &Declaration) -> bool {
    [Scan::DECLARATION.name, ListHits::DECLARATION.name].contains(&study.name)
}

impl Flags {
    fn refuse_unused(&self, declaration: &Declaration, given: &GivenSettings) {
        let is_default = declaration.name == Scan::DECLARATION.name;
        let command = if is_default { NAME.to_owned() } else { format!("{NAME} --show {}", declaration.name) };
        given.refuse_unread(declaration, &command);
        if self.format.is_some() && !prints_hits(declaration) {
            usage_error(&format!("--format is for hits, and `{command}` prints TSV"));
        }
        if self.sort.is_some() && !is_default {
            usage_error(&format!("`{command}` does not use --sort"));
        }
        if self.plot.is_some() && declaration.plots.is_none() {
            usage_error(&format!("`{command}` has no plot"));
        }
        if !given.picks.is_empty() && declaration.motifs == MotifsNeeded::None {
            usage_error(&format!("`{command}` does not use --motif"));
        }
    }

    /// The session, with the command line's settings and format in place of its own.
    fn open(&self, given: &GivenSettings, batch: &Batch) -> Result<Session> {
        let mut session = Session::open(&self.session)?;
        registry::check_saved_options(&session).map_err(|error| error.in_file(self.session.display()))?;
        session.output = self.format.unwrap_or(session.output);
        if let Some(order) = self.sort {
            scan::set_order(&mut session, order);
        }
        for document in std::iter::once(&mut session.document).chain(&mut session.discovery) {
            document.settings = given.applied_to(document.settings.clone())?;
        }
        if !self.check
            && let Some(warning) = session.replace_missing_background()
        {
            batch.monitor().warn(warning);
        }
        Ok(session)
    }

    fn load(
        &self,
        document: &Document,
        declaration: &Declaration,
        given: &GivenSettings,
        batch: &mut Batch,
    ) -> Result<Inputs> {
        let name = self.session.display();
        let mut document = document.clone();
        motif_source::pick(Arc::make_mut(&mut document.motifs), &given.picks, |entry| [&entry.id, &entry.name])?;
        let motifs = match declaration.motifs {
            MotifsNeeded::None => Vec::new(),
            MotifsNeeded::AsGiven | MotifsNeeded::ToScoreWith if document.motifs.is_empty() => {
                bail!("{name} has no motif")
            }
            _ => document.read_motifs().map_err(|error| Error::new(&error).caused_by(error).in_file(&name))?,
        };
        if declaration.sequences == SequencesNeeded::Required && !document.has_sequences() {
            bail!("{name} has no sequences to scan");
        }
        let data = batch.load(&document.request(motifs.first().map(Arc::as_ref)))?;
        Ok(Inputs::new(motifs, data, document.settings))
    }

    /// `faults` are those found so far.
    fn check(&self, session: Session, inputs: &Inputs, mut faults: Vec<String>, batch: &Batch) -> Result<()> {
        let found = check::verdict(session, inputs, &batch.monitor())?;
        faults.extend(found.faults);
        if faults.is_empty() {
            return batch.print(found.approval.as_bytes());
        }
        let verdict: String = faults.iter().map(|fault| format!("failed: {}\n", printable(fault))).collect();
        batch.print(verdict.as_bytes())?;
        bail!("{} does not replay as it was saved: {}", self.session.display(), faults.join("; "))
    }
}
