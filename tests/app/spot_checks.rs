//! Leaving the workbench while a save's digest is far from ready, and what `run --check` makes of the file.

use std::time::{Duration, Instant};

use crate::pty::Terminal;
use crate::support::{Folder, PROGRAM, peaks};

/// Saves a session whose result has hundreds of millions of rows, and waits until the file has its spot check.
fn saving_for_ever(folder: &Folder) -> Terminal {
    folder.write("large.fa", &peaks(30_000));
    let arguments = ["jaspar:all", "large.fa", "--cutoff", "p:0.01", "--pseudocount", "total:0.7"];
    let mut terminal = Terminal::start(PROGRAM.as_ref(), folder.path(), (80, 24), &arguments);
    terminal.wait_for("? help");
    terminal.expect("\x13", "Save the session as");
    terminal.expect("s.toml\r", "Saved s.toml");

    let started = Instant::now();
    while !folder.read("s.toml").contains("[spot_check]") {
        assert!(started.elapsed() < Duration::from_secs(120), "no spot check was written");
        std::thread::sleep(Duration::from_millis(20));
    }
    terminal
}

#[track_caller]
fn assert_verifies_in_part(folder: &Folder) {
    assert!(!folder.read("s.toml").contains("[result]"));
    let verdict = folder.output("run s.toml --check");
    assert!(verdict.starts_with("ok, in part:") && verdict.contains("a sample of 8 motifs"), "{verdict}");
    assert!(verdict.contains("not checked: the whole result") && !verdict.contains("large.fa"), "{verdict}");
}

#[test]
fn a_hang_up_leaves_a_session_that_verifies() {
    let folder = Folder::new();
    saving_for_ever(&folder).hang_up();
    assert_verifies_in_part(&folder);
}

#[test]
fn a_quit_leaves_a_session_that_verifies_until_anything_changes() {
    let folder = Folder::new();
    let mut terminal = saving_for_ever(&folder);
    terminal.send("q");
    assert!(terminal.wait_for_exit());
    assert_verifies_in_part(&folder);

    let saved = folder.read("s.toml");
    let fails_with = |text: &str, cause: &str| {
        assert_ne!(text, saved);
        folder.write("edited.toml", text);
        folder.fails("run edited.toml --check", 1, cause);
    };
    fails_with(&saved.replace("total:0.7", "total:0.8"), "a motif or a setting has changed");
    folder.fails("run s.toml --check --strand +", 1, "a motif or a setting has changed");
    folder.fails("run s.toml --check --motif CTCF", 1, "a motif or a setting has changed");

    // The last motif is not in the sample.
    let mut other_matrix = saved.clone();
    let last_matrix = saved.rfind("[[motif]]").map(|start| start + saved[start..].find("matrix = ").unwrap()).unwrap();
    let digit = last_matrix + saved[last_matrix..].find(|letter: char| letter.is_ascii_digit()).unwrap();
    other_matrix.insert(digit, '1');
    fails_with(&other_matrix, "a motif or a setting has changed");
    fails_with(&saved.replace("\nhits = ", "\nhits = 1"), "the sample's rows differ");

    // A genome's hash may not have been ready either.
    let hash = saved.lines().find(|line| line.starts_with("sha256 = ")).unwrap();
    let without_hash = saved.replacen(hash, "", 1);
    folder.write("edited.toml", &without_hash);
    assert!(folder.output("run edited.toml --check").contains("not checked: large.fa, apart from the sequences"));

    let mut letters = folder.read("large.fa");
    let last_a = letters.rfind('A').unwrap();
    letters.replace_range(last_a..=last_a, "C");
    folder.write("large.fa", &letters);
    folder.fails("run s.toml --check", 1, "large.fa has changed");
    fails_with(&without_hash, "the sequences have changed");
}
