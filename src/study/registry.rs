//! The two lists of studies: those with a command, and those that a session replays.

use std::path::Path;

use super::command::Command;
pub(crate) use super::command::Given;
use super::*;
use crate::Result;
use crate::error::bail;
use crate::session::{Document, Request, Setting};
use crate::session_file::Session;
use crate::text::suggest;

/// The commands, in the order of the manual page.
pub(crate) const COMMANDS: &[CommandEntry] = &[
    CommandEntry::of::<Scan>(),
    CommandEntry::of::<ScoreWords>(),
    CommandEntry::of::<ListMotifs>(),
    CommandEntry::of::<ShowMatrix>(),
    CommandEntry::of::<EstimateBackground>(),
    CommandEntry::of::<PrintSequences>(),
    CommandEntry::of::<Instances>(),
    CommandEntry::of::<Discover>(),
    CommandEntry::of::<Evaluate>(),
    CommandEntry::of::<SweepSetting>(),
    CommandEntry::of::<FindSimilar>(),
    CommandEntry::of::<FindSpacings>(),
    CommandEntry::of::<ScoreVariants>(),
    CommandEntry::of::<Mutate>(),
];

/// What `run --show` prints: the table of each view, and then the commands that need nothing but a session.
pub(crate) const REPLAYS: &[ReplayEntry] = &[
    ReplayEntry::of::<ListHits>(),
    ReplayEntry::of::<ShowLocus>(),
    ReplayEntry::of::<ScoreVariants>(),
    ReplayEntry::of::<CompareHits>(),
    ReplayEntry::of::<CountScores>(),
    ReplayEntry::of::<MapHits>(),
    ReplayEntry::of::<RankSequences>(),
    ReplayEntry::of::<Evaluate>(),
    ReplayEntry::of::<SweepSetting>(),
    ReplayEntry::of::<RankLibrary>(),
    ReplayEntry::of::<FindSimilar>(),
    ReplayEntry::of::<FindSpacings>(),
    ReplayEntry::of::<Discover>(),
    ReplayEntry::of::<Scan>(),
    ReplayEntry::of::<ListMotifs>(),
    ReplayEntry::of::<ShowMatrix>(),
    ReplayEntry::of::<Instances>(),
];

/// A study of any type, ready to run.
pub(crate) type Runnable = Box<dyn FnOnce(&Inputs, &Monitor<'_>) -> Result<Box<dyn Report>>>;

pub(crate) struct CommandEntry {
    pub declaration: Declaration,
    pub add_flags: fn(clap::Command) -> clap::Command,
    pub read_flags: fn(&clap::ArgMatches) -> Result<Box<dyn AnyCommand>, clap::Error>,
}

impl CommandEntry {
    const fn of<S: Command>() -> Self {
        Self {
            declaration: S::DECLARATION,
            add_flags: S::augment_args,
            read_flags: |matches| Ok(Box::new(S::from_arg_matches(matches)?)),
        }
    }
}

/// A [`Command`] of any type. Its methods are those of that trait and of [`Study`].
pub(crate) trait AnyCommand {
    fn saves_settings(&self) -> bool;
    fn condition_for(&self, setting: Setting, given: Given) -> Option<&'static str>;
    fn other_inputs(&self) -> Vec<&Path>;
    fn other_outputs(&self) -> Vec<&Path>;
    fn check(&self, request: &Request, output: Option<&Path>, monitor: &Monitor<'_>) -> Result<()>;
    /// Runs the study, and writes its other outputs.
    fn execute(&self, inputs: &Inputs, monitor: &Monitor<'_>) -> Result<Box<dyn Report>>;
}

impl<S: Command> AnyCommand for S {
    fn saves_settings(&self) -> bool {
        Study::saves_settings(self)
    }

    fn condition_for(&self, setting: Setting, given: Given) -> Option<&'static str> {
        Command::condition_for(self, setting, given)
    }

    fn other_inputs(&self) -> Vec<&Path> {
        Command::other_inputs(self)
    }

    fn other_outputs(&self) -> Vec<&Path> {
        Command::other_outputs(self)
    }

    fn check(&self, request: &Request, output: Option<&Path>, monitor: &Monitor<'_>) -> Result<()> {
        Command::check(self, request, output, monitor)
    }

    fn execute(&self, inputs: &Inputs, monitor: &Monitor<'_>) -> Result<Box<dyn Report>> {
        let report = self.run(inputs, monitor, &|_| {})?;
        self.write_other_outputs(&report)?;
        Ok(Box::new(report))
    }
}

pub(crate) struct ReplayEntry {
    pub declaration: Declaration,
    pub from_session: fn(&Session) -> Result<Runnable>,
    pub document_in: fn(&Session) -> Result<&Document>,
}

impl ReplayEntry {
    pub const fn of<S: Replay>() -> Self {
        Self { declaration: S::DECLARATION, from_session: runnable::<S>, document_in: S::document_in }
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        match REPLAYS.iter().find(|entry| entry.declaration.name == name) {
            Some(entry) => Ok(entry),
            None => {
                bail!("unknown study `{name}`{}", suggest(name, REPLAYS.iter().map(|entry| entry.declaration.name)))
            }
        }
    }
}

fn runnable<S: Replay>(session: &Session) -> Result<Runnable> {
    let study = S::from_session(session)?;
    Ok(Box::new(move |inputs, monitor| Ok(Box::new(study.run(inputs, monitor, &|_| {})?))))
}

/// Refuses a session with options for a study that does not exist, or that the study does not know.
pub(crate) fn check_saved_options(session: &Session) -> Result<()> {
    for name in session.studies_with_options() {
        drop((ReplayEntry::named(name)?.from_session)(session)?);
    }
    Ok(())
}
