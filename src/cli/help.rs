//! The layout of `--help`: what a command is for, its examples, and only then its options.

use clap::Command;
use clap::builder::Styles;

const PURPOSE_AND_EXAMPLES: &str = "{about}\n\n{usage-heading} {usage}{after-help}";
const OPTIONS: &str = "{all-args}";

/// The list of commands is laid out here, because clap cannot put headings between them.
const LIST_WIDTH: usize = 80;
const NAME_WIDTH: usize = 13;

/// The commands that serve one job.
struct Job {
    heading: &'static str,
    commands: &'static [&'static str],
}

const JOBS: &[Job] = &[
    Job { heading: "Find sites in promoters, peaks or a genome", commands: &["scan", "instances", "sequences"] },
    Job { heading: "Find out what binds a set of peaks or genes", commands: &["evaluate", "discover", "spacing"] },
    Job { heading: "Study a variant, or design one", commands: &["variants", "mutate"] },
    Job {
        heading: "Look at a matrix, and tune it",
        commands: &["list", "matrix", "score", "similar", "sweep", "background"],
    },
    Job { heading: "Sessions and set-up", commands: &["run", "pack", "completions", "man"] },
];

/// Lays out the help of `program` and of each of its commands.
pub fn lay_out(program: Command) -> Command {
    let template = format!("{PURPOSE_AND_EXAMPLES}\n\n{}{OPTIONS}", commands_by_job(&program));
    // A hidden command still runs. It is only left out of clap's own list, which ours replaces.
    program
        .help_template(template)
        .mut_subcommands(|command| command.hide(true).help_template(format!("{PURPOSE_AND_EXAMPLES}\n\n{OPTIONS}")))
}

fn commands_by_job(program: &Command) -> String {
    let styles = Styles::default();
    let heading = styles.get_header();
    let mut list = String::new();
    for job in JOBS {
        list += &format!("{heading}{}:{heading:#}\n", job.heading);
        for command in job.commands.iter().filter_map(|name| program.find_subcommand(name)) {
            list += &entry(command, &styles);
        }
        list.push('\n');
    }
    list
}

/// A command's name, with its purpose beside it.
fn entry(command: &Command, styles: &Styles) -> String {
    let literal = styles.get_literal();
    let indent = " ".repeat(NAME_WIDTH + 2);
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    let about = textwrap::wrap(&about, LIST_WIDTH - indent.len()).join(&format!("\n{indent}"));
    format!("  {literal}{:NAME_WIDTH$}{literal:#}{about}\n", command.get_name())
}
