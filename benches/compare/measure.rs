//! Timing, and the rows that report it.

use std::fs::{self, File};
use std::process::Command;
use std::time::Instant;

use motifdeck::text::brief;

use crate::inputs::FOLDER;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_motifdeck");
/// The settings of the peers' own defaults, so that all do the same work.
pub const LIKE_PEERS: &str = "--background uniform --pseudocount total:0.1";

pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let value = work();
    (started.elapsed().as_secs_f64(), value)
}

/// The best of up to 7 tries, fewer once they have taken two seconds.
pub fn best(mut attempt: impl FnMut() -> f64) -> f64 {
    let started = Instant::now();
    (0..7)
        .map_while(|round| (round == 0 || started.elapsed().as_secs() < 2).then(&mut attempt))
        .fold(f64::INFINITY, f64::min)
}

/// The value that `share` of `values` do not exceed.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{} ms", brief(seconds * 1000.0, 3)) } else { format!("{} s", brief(seconds, 3)) }
}

pub fn ratio(value: f64) -> String {
    format!("{}×", brief(value, if value < 2.0 { 3 } else { 2 }))
}

pub fn heading(names: &[&str]) {
    row(names);
    println!("{}|", "|---".repeat(names.len()));
}

pub fn row(cells: &[impl AsRef<str>]) {
    println!("| {} |", cells.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" | "));
}

/// Runs a command line in the data folder with its output going to the file `out`. Returns the time it took.
pub fn once(line: &str) -> f64 {
    let named = |word: &str| match word {
        "motifdeck" => vec![PROGRAM.into()],
        "peers.py" => {
            vec![FOLDER.join("peers/bin/python"), concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers.py").into()]
        }
        "moods-dna.py" => vec![FOLDER.join("peers/bin/python"), FOLDER.join("peers/bin/moods-dna.py")],
        // This is the program itself, without the start of Python that its launcher would add to its time.
        "homer2" => vec![FOLDER.join("homer2")],
        other => vec![other.into()],
    };
    let words: Vec<_> = line.split_whitespace().flat_map(named).collect();
    let mut command = Command::new(&words[0]);
    // Emptying a large file takes time, and so does closing one that was emptied, which ext4 then writes out.
    let _ = fs::remove_file(FOLDER.join("out"));
    command.args(&words[1..]).current_dir(&*FOLDER).stdout(File::create(FOLDER.join("out")).unwrap());
    // Warnings and progress would break up the tables, so they are shown only if the command fails.
    command.stderr(File::create(FOLDER.join("messages")).unwrap());
    let (seconds, status) = timed(|| command.status().unwrap());
    assert!(status.success(), "{line}\n{}", fs::read_to_string(FOLDER.join("messages")).unwrap());
    seconds
}

pub fn run(line: &str) -> f64 {
    best(|| once(line))
}

/// The number of lines that the last command printed.
pub fn lines_out() -> usize {
    use std::io::BufRead;
    std::io::BufReader::new(File::open(FOLDER.join("out")).unwrap()).split(b'\n').count()
}

/// A command's peak resident memory in bytes.
pub fn peak_memory(line: &str) -> f64 {
    once(&format!("/usr/bin/time -f %M -o memory {line}"));
    1024.0 * fs::read_to_string(FOLDER.join("memory")).unwrap().trim().parse::<f64>().unwrap()
}
