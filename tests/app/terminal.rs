//! The real binary in a pseudo-terminal.

use std::time::{Duration, Instant};

use crate::pty::Terminal;
use crate::support::{Folder, PROGRAM};

fn start(folder: &Folder, arguments: &str) -> Terminal {
    Terminal::start(PROGRAM.as_ref(), folder.path(), (80, 24), &arguments.split_whitespace().collect::<Vec<_>>())
}

/// Runs a shell script in which `$0` is the program.
fn start_in_shell(folder: &Folder, script: &str) -> Terminal {
    Terminal::start("/bin/sh".as_ref(), folder.path(), (80, 24), &["-c", script, PROGRAM])
}

fn lambda(folder: &Folder) -> Terminal {
    let terminal = start(folder, "cI.sites lambda.fa.gz");
    terminal.wait_for("35591");
    terminal
}

#[track_caller]
fn assert_restored(terminal: &Terminal) {
    terminal.wait_until("the normal screen", |screen| !screen.alternate_screen());
    let screen = terminal.screen();
    assert!(
        !screen.hide_cursor()
            && !screen.bracketed_paste()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    );
}

#[test]
fn open_edit_step_scroll_save_reopen_quit() {
    let folder = Folder::new();
    let mut terminal = start(&folder, "");
    terminal.expect("", "Demo");
    terminal.expect("quit\r", "");
    assert!(terminal.wait_for_exit());

    let mut terminal = lambda(&folder);
    let cooked = start(&folder, "--version").master.get_termios();
    assert_ne!(terminal.master.get_termios(), cooked);
    terminal.expect("1\r", "Editing");
    terminal.expect("\x1b[200~TAACACCGTGCGTGTTG\r\x1b[201~", "7 sites");
    terminal.expect("\x1b", "1 Matrix");
    terminal.expect("4++", "sqrt:2");
    terminal.wait_for("scanned in");
    terminal.wait_for_quiet();
    terminal.send("\x1b[6~jj");
    terminal.wait_until("the second page", |screen| !screen.contents().contains("35591"));
    terminal.expect("\x13", "Save the session as");
    terminal.expect("s.toml\r", "Saved s.toml");
    let panes = |terminal: &Terminal| {
        terminal
            .screen()
            .rows(0, 80)
            .take(22)
            .filter(|row| !row.contains("4 Hits"))
            .map(|row| row.trim_end().replace("+NC", " NC"))
            .collect::<Vec<_>>()
    };
    terminal.wait_for_quiet();
    let before = panes(&terminal);
    terminal.send("q");
    assert!(terminal.wait_for_exit());
    assert_restored(&terminal);
    assert_eq!(terminal.master.get_termios(), cooked);

    let mut terminal = start(&folder, "s.toml");
    terminal.wait_for("scanned in");
    terminal.wait_for_quiet();
    assert_eq!(panes(&terminal), before);
    terminal.expect("-q", "unsaved changes");
    terminal.send("y");
    assert!(terminal.wait_for_exit() && folder.output("run s.toml --check").starts_with("ok"));
}

#[test]
fn idleness_writes_nothing_and_a_step_of_the_selection_under_a_kilobyte() {
    let folder = Folder::new();
    let mut terminal = lambda(&folder);
    let at_start = String::from_utf8(terminal.wait_for_quiet()).unwrap();
    assert!(["\x1b[6n", "\x1b[c", "\x1b[?u", "\x1b]"].iter().all(|query| !at_start.contains(query)));
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(terminal.take_bytes(), b"");
    // The eighth step turns the page.
    for step in 1..=9 {
        let before = terminal.screen().contents();
        terminal.send("j");
        terminal.wait_until("a step", |screen| screen.contents() != before);
        let bytes = terminal.wait_for_quiet().len();
        assert!(bytes < 1000, "step {step} wrote {bytes} bytes");
    }
    terminal.hang_up();
}

#[test]
fn a_hang_up_ends_the_process_and_resume_brings_back_half_typed_text() {
    let folder = Folder::new();
    let mut terminal = lambda(&folder);
    terminal.expect("1\rGATTA", "GATTATATCACC");
    terminal.hang_up();
    let terminal = start(&folder, "--resume");
    terminal.wait_for("GATTATATCACC");
    terminal.hang_up();
}

#[test]
fn resume_works_after_kill_9() {
    let folder = Folder::new();
    let mut terminal = lambda(&folder);
    terminal.expect("++", "sqrt:2");
    let is_autosaved = || {
        let slots = std::fs::read_dir(folder.join(".local/state/motifdeck/autosave")).into_iter().flatten().flatten();
        slots
            .filter_map(|slot| std::fs::read_to_string(slot.path().join("session.toml")).ok())
            .any(|text| text.contains("sqrt:2"))
    };
    let started = Instant::now();
    while !is_autosaved() {
        assert!(started.elapsed().as_secs() < 60, "no autosave");
        std::thread::sleep(Duration::from_millis(5));
    }
    terminal.signal("KILL");
    assert!(!terminal.wait_for_exit());
    let terminal = start(&folder, "--resume");
    terminal.wait_for("sqrt:2");
    terminal.hang_up();
}

#[test]
fn suspend_and_termination_restore_the_terminal() {
    let folder = Folder::new();
    let mut terminal = lambda(&folder);
    terminal.send("\x1a");
    assert_restored(&terminal);
    terminal.wait_for_quiet();
    terminal.signal("CONT");
    terminal.wait_for("35591");
    terminal.expect("+", "sqrt:1.414");
    terminal.signal("TERM");
    terminal.wait_for_exit();
    assert_restored(&terminal);
}

#[test]
fn copy_uses_osc_52_and_a_resize_redraws() {
    let folder = Folder::new();
    let mut terminal = lambda(&folder);
    terminal.expect("y", "clipboard");
    assert!(String::from_utf8_lossy(&terminal.take_bytes()).contains("\x1b]52;c;Y0kJCU5D"));
    terminal.master.resize(portable_pty::PtySize { rows: 12, cols: 50, ..Default::default() }).unwrap();
    terminal.wait_until("one pane", |screen| {
        !screen.contents().contains("Settings") && screen.contents().contains("35591")
    });
    terminal.hang_up();
}

#[test]
fn no_part_of_an_escape_sequence_acts_as_a_key() {
    let folder = Folder::new();
    let mut terminal = lambda(&folder);
    // In the editor, a byte that acted as a key would show as text.
    terminal.expect("1\r", "Editing");
    terminal.send("G\x1b]11;rgb:BB/BB/BB\x1b\\\x1bP>|tmux 3.4\x1b\\\x1b[[E\x1b[7$\x1b[M#BB\x1b[12;40R\x1b[");
    std::thread::sleep(Duration::from_millis(100));
    terminal.expect("?62;4cG", "│1!GGTATCACCGCCAGAGGTA ");
    terminal.hang_up();
}

#[test]
fn esc_acts_beside_the_key_that_follows_and_its_late_tail_does_not() {
    let folder = Folder::new();
    let mut terminal = lambda(&folder);
    terminal.expect("?", "Esc close");
    terminal.send("\x1b\x1b[B");
    terminal.wait_until("the second hit selected", |screen| screen.rows(0, 80).any(|row| row.contains("▸  37998")));

    terminal.expect("1\r", "Editing");
    terminal.expect("\x1b+", "sqrt:1.414");

    terminal.expect("\r", "Editing");
    terminal.expect("\x1b", "1 Matrix");
    terminal.expect("[B+", "sqrt:2");
    assert!(terminal.screen().contents().contains("· 6 sites"));
    terminal.hang_up();
}

#[test]
fn keys_that_arrived_before_a_hang_up_are_handled() {
    let folder = Folder::new();
    let mut terminal = lambda(&folder);
    terminal.expect("\x13", "Save the session as");
    terminal.expect("s.toml\r", "Saved s.toml");

    // While the program is stopped, the keys and the signal wait for it together.
    terminal.signal("STOP");
    terminal.send("++\x13");
    terminal.signal("HUP");
    terminal.signal("CONT");
    assert!(terminal.wait_for_exit());
    assert!(folder.read("s.toml").contains("sqrt:2"));
}

#[test]
fn keys_come_from_the_terminal_when_sequences_are_piped_in() {
    let folder = Folder::new();
    let mut terminal = start_in_shell(&folder, r#""$0" cI.sites - < lambda.fa.gz"#);
    terminal.wait_for("35591");
    terminal.expect("+", "sqrt:1.414");
    terminal.hang_up();
}

#[test]
fn an_abort_restores_the_terminal() {
    let folder = Folder::new();
    let cooked = start(&folder, "--version").master.get_termios();
    let mut terminal = start_in_shell(&folder, r#"ulimit -c 0; exec "$0" cI.sites lambda.fa.gz"#);
    terminal.wait_for("35591");
    terminal.signal("ABRT");
    assert!(!terminal.wait_for_exit());
    assert_restored(&terminal);
    assert_eq!(terminal.master.get_termios(), cooked);
}

#[test]
fn a_locale_without_utf8_gets_ascii_unless_the_user_says_otherwise() {
    let folder = Folder::new();
    let is_drawn_in_ascii = || {
        let terminal = start_in_shell(&folder, r#"LC_ALL=C exec "$0" cI.sites lambda.fa.gz"#);
        terminal.wait_for("35591");
        let is_ascii = terminal.take_bytes().is_ascii();
        terminal.hang_up();
        is_ascii
    };
    assert!(is_drawn_in_ascii());
    for config_folder in [".config", "Library/Application Support"] {
        folder.write(&format!("{config_folder}/motifdeck/config.toml"), "ascii = false");
    }
    assert!(!is_drawn_in_ascii());
}

#[test]
fn a_terminal_that_cannot_show_the_workbench_gets_a_plain_message() {
    let folder = Folder::new();
    for (setup, message) in [("export TERM=dumb", "(TERM=dumb)"), ("stty rows 0 cols 0", "no rows or no columns")] {
        let mut terminal = start_in_shell(&folder, &format!(r#"{setup}; exec "$0" --demo"#));
        terminal.wait_for(message);
        assert!(!terminal.wait_for_exit());
        assert!(!terminal.take_bytes().contains(&0x1b));
    }
}
