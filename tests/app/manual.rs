//! The manual is true of the program: its examples print what they show, and its links lead somewhere.
//!
//! A `console` block holds commands after `$ `, each followed by what it prints. Columns may be aligned with spaces, and
//! a line of `...` stands for any lines. On a tutorial's page, an `sh` block holds commands that open the workbench.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::pty::Terminal;
use crate::support::{Folder, PROGRAM, sample};

const ANY_LINES: &str = "...";

struct Page {
    path: PathBuf,
    text: String,
}

/// A command of a `console` block.
struct Example {
    command: String,
    shown: Vec<String>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        Self { text: std::fs::read_to_string(&path).unwrap(), path }
    }

    fn is_tutorial(&self) -> bool {
        self.path.file_name().unwrap().to_string_lossy().starts_with("tutorial-")
    }

    /// The lines inside the fenced blocks of `language`, or outside all blocks for `None`. A line that ends in a
    /// backslash is joined to the next.
    fn lines_in(&self, language: Option<&str>) -> Vec<String> {
        let mut block = None;
        let mut lines = Vec::new();
        let text = self.text.replace("\\\n", " ");
        for line in text.lines() {
            if let Some(opened) = line.strip_prefix("```") {
                block = if block.is_none() { Some(opened) } else { None };
            } else if block == language {
                lines.push(line.to_owned());
            }
        }
        lines
    }

    fn examples(&self) -> Vec<Example> {
        let mut examples = Vec::new();
        for line in self.lines_in(Some("console")) {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push(Example { command: command.to_owned(), shown: Vec::new() }),
                None => examples.last_mut().expect("a console block starts with `$ `").shown.push(line),
            }
        }
        examples
    }

    /// The targets of its links and pictures, but for those on the web.
    fn links(&self) -> Vec<String> {
        let prose = self.lines_in(None).join("\n");
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        targets.filter(|target| !target.contains("://")).map(str::to_owned).collect()
    }

    /// The anchors that GitHub gives its headings.
    fn anchors(&self) -> Vec<String> {
        let mut anchors = Vec::new();
        for line in self.lines_in(None).iter().filter(|line| line.starts_with('#')) {
            let mut heading = line.trim_start_matches(['#', ' ']).to_lowercase();
            heading.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
            anchors.push(heading.replace(' ', "-"));
        }
        anchors
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).collect()
}

fn pages() -> Vec<Page> {
    let files = ["", "docs", "sample_sessions"].iter().flat_map(|folder| files_in(&repository().join(folder)));
    files.filter(|path| path.extension().is_some_and(|end| end == "md")).map(Page::read).collect()
}

fn tutorials() -> Vec<Page> {
    let tutorials: Vec<Page> = pages().into_iter().filter(Page::is_tutorial).collect();
    assert_eq!(tutorials.len(), 4);
    tutorials
}

/// A copy of `sample_sessions/`, where the manual tells its reader to work.
fn copy_of_the_samples() -> tempfile::TempDir {
    let copy = tempfile::tempdir().unwrap();
    for folder in ["", "data"] {
        let target = copy.path().join(folder);
        std::fs::create_dir_all(&target).unwrap();
        for file in files_in(&sample(folder)) {
            std::fs::copy(&file, target.join(file.file_name().unwrap())).unwrap();
        }
    }
    copy
}

/// A script in which `motifdeck` is the program under test.
fn script(command: &str) -> String {
    format!("set -o pipefail; motifdeck() {{ '{PROGRAM}' \"$@\"; }}; {command}")
}

/// What `command` prints: its messages, and then its results.
fn printed_by(command: &str, folder: &Path) -> String {
    let output = Command::new("bash").args(["-c", &script(command)]).current_dir(folder).output().unwrap();
    let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    assert!(output.status.success(), "`{command}` failed:\n{printed}");
    printed
}

fn is_shown(printed: &[&str], shown: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [ANY_LINES, rest @ ..] => (0..=printed.len()).any(|skipped| is_shown(&printed[skipped..], rest)),
        [line, rest @ ..] => {
            let is_same = printed.first().is_some_and(|first| first.split_whitespace().eq(line.split_whitespace()));
            is_same && is_shown(&printed[1..], rest)
        }
    }
}

#[test]
fn shown_output_may_differ_only_in_spaces_and_lines_left_out() {
    let printed = ["start\tend", "1\t5", "7\t9"];
    assert!(is_shown(&printed, &["start  end", "1      5", "7      9"]));
    assert!(is_shown(&printed, &["...", "1 5", "..."]));
    assert!(!is_shown(&printed, &["start end", "1 5"]));
    assert!(!is_shown(&printed, &["...", "1 6", "..."]));
    assert!(!is_shown(&printed, &["...", "7 9", "1 5", "..."]));
}

#[test]
fn examples_print_what_the_manual_shows() {
    let mut stale = String::new();
    for page in pages() {
        let examples = page.examples();
        assert!(!page.is_tutorial() || examples.len() >= 3, "{} lacks examples", page.path.display());

        // A page's commands share a folder, because one may read what another wrote.
        let folder = copy_of_the_samples();
        for Example { command, shown } in examples {
            let printed = printed_by(&command, folder.path());
            let shown: Vec<&str> = shown.iter().map(String::as_str).collect();
            if !is_shown(&printed.lines().collect::<Vec<_>>(), &shown) {
                stale += &format!("{}: `{command}` now prints:\n{printed}\n", page.path.display());
            }
        }
    }
    assert!(stale.is_empty(), "{stale}");
}

#[test]
fn the_tutorials_open_the_workbench() {
    for page in tutorials() {
        let commands = page.lines_in(Some("sh"));
        assert!(!commands.is_empty(), "{} never opens the workbench", page.path.display());

        for command in commands {
            let folder = copy_of_the_samples();
            let terminal = Terminal::start("/bin/bash".as_ref(), folder.path(), (120, 40), &["-c", &script(&command)]);
            terminal.wait_until(&format!("the workbench of `{command}`"), vt100::Screen::alternate_screen);
            terminal.wait_for_quiet();
            assert!(terminal.screen().alternate_screen(), "`{command}` ended: {}", terminal.screen().contents());
            terminal.hang_up();
        }
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let is_found =
                target.exists() && (anchor.is_empty() || Page::read(target).anchors().iter().any(|own| own == anchor));
            if !is_found {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let links = Page::read(repository().join("README.md")).links();
    for page in pages().iter().filter(|page| page.path.starts_with(repository().join("docs"))) {
        let name = page.path.strip_prefix(repository()).unwrap();
        assert!(links.iter().any(|link| name == Path::new(link)), "the README does not link to {}", name.display());
    }
}

#[test]
fn help_and_the_page_of_commands_list_every_command() {
    let folder = Folder::new();
    let help = folder.output("--help");
    let page = Page::read(repository().join("docs/commands.md"));
    let man_page = folder.output("man");
    let sections: Vec<&str> = man_page.lines().filter_map(|line| line.strip_prefix(".SH \"COMMAND ")).collect();
    assert!(sections.len() > 10);

    for section in sections {
        let command = section.trim_end_matches('"').to_lowercase();
        assert_eq!(help.matches(&format!("\n  {command} ")).count(), 1, "`{command}` needs one job in cli/help.rs");
        assert!(page.text.contains(&format!("`{command}")), "commands.md lacks `{command}`");
    }
}
