//! The real program in a pseudo-terminal of 80×24: from a key's byte to the frame that shows its effect.

use std::time::Duration;

use crate::inputs::{self, FOLDER};
use crate::measure::{PROGRAM, duration, heading, once, quantile, row, timed};
use crate::pty::Terminal;

fn start(arguments: &str) -> Terminal {
    Terminal::start(PROGRAM.as_ref(), &FOLDER, (80, 24), &arguments.split(' ').collect::<Vec<_>>())
}

fn report(work: &str, times: &[f64]) {
    row(&[work, &duration(quantile(times, 0.5)), &duration(quantile(times, 1.0))]);
}

/// Whether the whole, sorted hit list is on show: nothing in it is faded as stale.
fn is_complete(screen: &vt100::Screen) -> bool {
    let text = screen.contents();
    text.contains("scanned in") && text.contains('▴') && !screen.cell(14, 45).unwrap().dim()
}

/// Steps the pseudocount up and down, timing each key until `shown` holds.
fn steps(terminal: &mut Terminal, pause: Duration, shown: impl Fn(&vt100::Screen) -> bool) -> Vec<f64> {
    let step = |(key, told): &(&str, &str)| {
        std::thread::sleep(pause);
        let (seconds, ()) = timed(|| {
            terminal.send(key);
            terminal.wait_until(told, |screen| screen.contents().contains(told) && shown(screen));
        });
        seconds
    };
    [("+", "sqrt → sqrt:1.414"), ("-", "sqrt:1.414 → sqrt")].repeat(10).iter().map(step).collect()
}

/// Inserts a letter and undoes that, timing each insertion until the locus has followed.
fn typed_letters(terminal: &mut Terminal, pause: Duration) -> Vec<f64> {
    terminal.expect("i", "Inserting");
    let insert = |letter: &&str| {
        std::thread::sleep(pause);
        let (seconds, ()) = timed(|| terminal.expect(letter, ", edited"));
        terminal.send("u");
        terminal.wait_until("the undo", |screen| !screen.contents().contains(", edited"));
        seconds
    };
    ["a", "c", "g", "t"].repeat(5).iter().map(insert).collect()
}

fn first_screens(arguments: &str) -> Vec<f64> {
    let first_screen = |_| {
        let (seconds, terminal) = timed(|| {
            let terminal = start(arguments);
            terminal.wait_for("? help");
            terminal
        });
        terminal.hang_up();
        seconds
    };
    (0..7).map(first_screen).collect()
}

fn opened(arguments: &str) -> Terminal {
    let terminal = start(arguments);
    terminal.wait_until("the hits", is_complete);
    terminal
}

pub fn responses() {
    let pause = Duration::from_millis(60);
    heading(&["Work", "Median", "Slowest"]);
    report("First screen, chrX", &first_screens("jaspar:MA0139.2 chrX.fa"));
    report("First screen, all of JASPAR on chrX", &first_screens("jaspar:all chrX.fa"));
    for id in ["MA0139.2", "MA0017.3"] {
        let mut terminal = opened(&format!("jaspar:{id} chrX.fa"));
        report(&format!("Key to complete hit list, {id} on chrX"), &steps(&mut terminal, pause, is_complete));
        terminal.hang_up();
    }
    let mut terminal = opened(&format!("jaspar:MA0139.2 {}", inputs::peaks(500)));
    terminal.expect("e", "centrality p");
    report(
        "Key to evaluation, 500 peaks",
        &steps(&mut terminal, pause, |screen| screen.contents().lines().next().unwrap().contains("AUROC")),
    );
    terminal.hang_up();

    let mut terminal = start(&format!("jaspar:vertebrates {} --upstream 1900", inputs::promoter()));
    terminal.wait_for("? help");
    terminal.expect("0", "from TSS");
    terminal.wait_for_quiet();
    let has_new_sites = |screen: &vt100::Screen| !screen.cell(2, 30).unwrap().dim();
    report("Key to locus, 1,019 motifs on 2 kb", &steps(&mut terminal, pause, has_new_sites));
    terminal.expect("*", "Typing over");
    report("Typed letter to the sites that came and went, 1,019 motifs", &typed_letters(&mut terminal, pause));
    terminal.hang_up();

    let mut terminal = opened(&format!("jaspar:MA0139.2 {}", inputs::peaks(5000)));
    terminal.expect("L", "Rank which library");
    terminal.expect("vertebrates\r", "of 1,019 enriched");
    let is_ranked = |screen: &vt100::Screen| {
        !screen.cell(5, 32).unwrap().dim()
            && screen.contents().contains("of 1,019 enriched")
            && screen.contents().contains("scanned in")
    };
    report("Key to the library view, 1,019 motifs on 5,000 peaks", &steps(&mut terminal, pause, is_ranked));
    terminal.hang_up();

    let mut terminal = start("jaspar:vertebrates --variants CTGGGAGGGCCCGGA[G/A]GGGGCTGGGCCGGGG");
    terminal.wait_for("a random letter");
    report("Key to the effects of a variant, 1,019 motifs", &steps(&mut terminal, pause, has_new_sites));
    terminal.hang_up();

    for cutoff in ["p:1e-8", "p:0.16"] {
        let mut terminal = opened(&format!("jaspar:MA0139.2 chrX.fa --cutoff {cutoff}"));
        terminal.wait_for_quiet();
        let count =
            terminal.screen().contents().split_once("4 Hits  ").unwrap().1.split(' ').next().unwrap().to_owned();
        let scroll = |key: &&str| {
            let before = terminal.screen().contents();
            let (seconds, ()) = timed(|| {
                terminal.send(key);
                terminal.wait_until("a move", |screen| screen.contents() != before);
            });
            seconds
        };
        report(
            &format!("Scrolling {count} hits"),
            &["j", "G", "k", "g"].repeat(10).iter().map(scroll).collect::<Vec<_>>(),
        );
        terminal.hang_up();
    }
}

pub fn whole_genome() {
    let arguments = format!("jaspar:MA0139.2 {}", inputs::genome());
    heading(&["3 Gb, MA0139.2", "Median", "Slowest"]);
    report("First screen", &first_screens(&arguments));
    let load = |_| {
        let (seconds, terminal) = timed(|| opened(&arguments));
        terminal.hang_up();
        seconds
    };
    report("Start to complete hit list", &(0..3).map(load).collect::<Vec<_>>());
    let mut terminal = opened(&arguments);
    report("Key to complete hit list", &steps(&mut terminal, Duration::from_millis(60), is_complete));
    report("Key to frame, held down during scans", &steps(&mut terminal, Duration::from_millis(25), |_| true));
    report("Key released to complete hit list", &[timed(|| terminal.wait_until("the hits", is_complete)).0]);
    let status = std::fs::read_to_string(format!("/proc/{}/status", terminal.process_id())).unwrap();
    let kilobytes: f64 = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
    row(&["Peak memory", &format!("{:.0} MB", kilobytes * 1024.0 / 1e6), ""]);
    terminal.hang_up();
    report("Ctrl-S and q to the exit, 1,019 motifs", &(0..3).map(|_| save_and_quit()).collect::<Vec<_>>());
}

/// The time counts only if the session that is left behind passes its check.
fn save_and_quit() -> f64 {
    let _ = std::fs::remove_file(FOLDER.join("quit.toml"));
    let mut terminal = start(&format!("jaspar:vertebrates {}", inputs::genome()));
    terminal.wait_for("scanned in");
    terminal.expect("\x13", "Save the session as");
    let (seconds, ()) = timed(|| {
        terminal.send("quit.toml\rq");
        assert!(terminal.wait_for_exit());
    });
    once("motifdeck run quit.toml --check");
    seconds
}
