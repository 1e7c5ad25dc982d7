//! The command line. Most commands are studies, and follow from their declarations.

mod batch;
mod check;
mod console;
mod help;
mod manual;
mod pack;
mod replay;
mod setting_flags;
mod study_command;
mod workbench;

use std::process::ExitCode;

use clap::{ArgMatches, Args, FromArgMatches};

use self::batch::{Batch, CommonFlags};
use self::console::usage_error;
use self::setting_flags::{GivenSettings, Unused};
pub use crate::memory::Allocator;
use crate::study::registry::COMMANDS;
use crate::{Error, Result};

const USAGE: &str = "motifdeck [MOTIFS [FASTA]...] [OPTIONS]
       motifdeck SESSION.toml
       motifdeck <COMMAND> ...";

const ABOUT: &str = "Find and study binding sites with position weight matrices";

const EXAMPLES: &str = "\
Without a command, motifdeck opens the workbench: a screen on which the hits
follow every change that you make. Press ? there for its keys. A command prints
a table instead, and `motifdeck help COMMAND` explains it.

Examples:
  motifdeck --demo                             tune a matrix, on an example
  motifdeck jaspar:fungi yeast.fa yeast.gtf    see what could bind a promoter
  motifdeck peaks.fa                           find what binds a set of peaks
  motifdeck jaspar:CTCF peaks.fa               see the sites of one factor
  motifdeck session.toml                       reopen saved work
  motifdeck scan jaspar:CTCF peaks.fa          print the sites as a table

MOTIFS is a file of matrices or aligned sites, a word such as iupac:TGASTCA, or
part of the built-in JASPAR database: jaspar:CTCF, jaspar:MA0139.2,
jaspar:vertebrates or jaspar:all. As a file name, - is standard input.";

/// Runs the program on its arguments. The status is 0, 1 for bad input or a failed check, or 2 for bad usage.
pub fn main() -> ExitCode {
    crate::memory::share_one_arena_if_limited();
    match run(&help::lay_out(program(Unused::Hidden)).get_matches()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is_broken_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            console::say(&format!("motifdeck: error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// Every command with its flags. The program without a command is the workbench.
fn program(unused: Unused) -> clap::Command {
    let program = workbench::Flags::augment_args(clap::Command::new("motifdeck"));
    let program = CommonFlags::augment_args(program);
    program
        .args(setting_flags::flags(|_| true, unused))
        .arg(setting_flags::motif_flag())
        .subcommands(COMMANDS.iter().map(|entry| study_command::describe(entry, unused)))
        .subcommands([replay::describe(), pack::describe(), manual::completions_command(), manual::man_command()])
        .about(ABOUT)
        .version(env!("CARGO_PKG_VERSION"))
        .override_usage(USAGE)
        .after_help(EXAMPLES)
        .max_term_width(110)
}

fn run(matches: &ArgMatches) -> Result<()> {
    let common: CommonFlags = flags_in(matches);
    let workbench: workbench::Flags = flags_in(matches);
    let mut given = GivenSettings::default();
    given.add(matches);

    let Some((name, own_matches)) = matches.subcommand() else {
        if common.output.is_some() {
            usage_error("-o belongs to a command, such as `motifdeck scan`; the workbench exports with the x key");
        }
        // The workbench's own thread must stay free for keys, so it is not one of the pool.
        start_threads(rayon::ThreadPoolBuilder::new(), &common)?;
        workbench.refuse_mistyped_command(&program(Unused::LeftOut));
        return workbench::run(&workbench, given);
    };
    workbench.refuse_before(name);
    given.add(own_matches);
    start_threads(rayon::ThreadPoolBuilder::new().use_current_thread(), &common)?;

    let mut batch = Batch::new(common)?;
    if let Some(entry) = COMMANDS.iter().find(|entry| entry.declaration.name == name) {
        return study_command::run(entry, own_matches, &given, &mut batch);
    }
    match name {
        replay::NAME => replay::run(flags_in(own_matches), &given, &mut batch),
        pack::NAME => pack::run(flags_in(own_matches), &given, &mut batch),
        _ => manual::run(name, own_matches, &given, &batch, program(Unused::LeftOut)),
    }
}

fn flags_in<T: FromArgMatches>(matches: &ArgMatches) -> T {
    T::from_arg_matches(matches).unwrap_or_else(|error| error.exit())
}

fn start_threads(pool: rayon::ThreadPoolBuilder, common: &CommonFlags) -> Result<()> {
    let started = pool.num_threads(common.threads.map_or(0, usize::from)).build_global();
    started.map_err(|error| {
        Error::new(format!("cannot start threads: {error}; under a memory limit, try fewer --threads"))
    })
}

#[test]
fn the_arguments_are_consistent() {
    program(Unused::Hidden).debug_assert();
    program(Unused::LeftOut).debug_assert();
}
