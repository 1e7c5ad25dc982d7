//! `completions` and `man`, which describe the program to a shell and to a reader.

use clap::{Arg, ArgMatches, value_parser};
use clap_complete::Shell;
use clap_mangen::Man;

use super::batch::Batch;
use super::console::usage_error;
use super::setting_flags::GivenSettings;
use crate::Result;

const SHELL: &str = "shell";

pub fn completions_command() -> clap::Command {
    clap::Command::new("completions")
        .about("Print a script that lets your shell complete commands with Tab")
        .after_help("Example:\n  motifdeck completions bash > ~/.local/share/bash-completion/completions/motifdeck")
        .arg(Arg::new(SHELL).value_name("SHELL").required(true).value_parser(value_parser!(Shell)))
}

pub fn man_command() -> clap::Command {
    clap::Command::new("man").about("Print the manual page").after_help("Example:\n  motifdeck man | man -l -")
}

/// Runs whichever of the two commands `matches` are of.
pub fn run(
    name: &str,
    matches: &ArgMatches,
    given: &GivenSettings,
    batch: &Batch,
    mut program: clap::Command,
) -> Result<()> {
    if !given.is_empty() {
        usage_error(&format!("`{name}` takes no settings"));
    }
    let mut text = Vec::new();
    match matches.try_get_one::<Shell>(SHELL) {
        Ok(Some(&shell)) => clap_complete::generate(shell, &mut program, "motifdeck", &mut text),
        _ => write_manual(&program, &mut text)?,
    }
    batch.print(&text)
}

/// One page for everything, so that there is one file to install.
fn write_manual(program: &clap::Command, page: &mut Vec<u8>) -> Result<()> {
    // The crate's own list of commands is left out, because it points to pages that do not exist.
    let man = Man::new(program.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_options_section(page)?;
    man.render_extra_section(page)?;
    for command in program.get_subcommands() {
        write_section(command, page)?;
    }
    Ok(())
}

fn write_section(command: &clap::Command, page: &mut Vec<u8>) -> Result<()> {
    let name = command.get_name();
    let man = Man::new(command.clone().bin_name(format!("motifdeck {name}")).disable_help_flag(true));
    let mut own_page = Vec::new();
    man.render_synopsis_section(&mut own_page)?;
    man.render_description_section(&mut own_page)?;
    man.render_options_section(&mut own_page)?;
    man.render_extra_section(&mut own_page)?;

    page.extend(format!(".SH \"COMMAND {}\"\n", name.to_uppercase()).bytes());
    for line in String::from_utf8_lossy(&own_page).lines() {
        // The headings of its own page become paragraphs of this section.
        page.extend(if line.starts_with(".SH") { ".PP" } else { line }.bytes());
        page.push(b'\n');
    }
    Ok(())
}
