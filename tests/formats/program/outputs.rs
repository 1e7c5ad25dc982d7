//! Where `-o` writes, and what it costs.

use std::fs::{self, File};
use std::process::Command;

use super::Folder;

const PROGRAM: &str = env!("CARGO_BIN_EXE_motifdeck");

fn folder() -> Folder {
    Folder::with(&[("sites.txt", "GATTACA\nGATTACA\n"), ("input.fa", ">one\nCCGATTACACC\n")])
}

/// Runs a shell script in which `$0` is the program.
fn shell(folder: &Folder, script: &str) {
    let done = Command::new("sh").args(["-c", script, PROGRAM]).current_dir(folder.0.path()).output().unwrap();
    assert!(done.status.success(), "{script}: {}", String::from_utf8_lossy(&done.stderr));
}

#[test]
fn standard_error_and_output_add_to_the_log_behind_them() {
    let folder = folder();
    let hits = folder.output("scan sites.txt input.fa");
    for name in ["/dev/stderr", "/dev/stdout"] {
        shell(
            &folder,
            &format!("{{ echo before; \"$0\" scan sites.txt input.fa --quiet -o {name}; echo after; }} >log 2>&1"),
        );
        let log = fs::read_to_string(folder.0.path().join("log")).unwrap();
        assert!(log.starts_with("before\n") && log.contains(&hits) && log.ends_with("\nafter\n"), "{log}");
    }
}

#[test]
fn hits_and_sessions_are_gzipped_by_name() {
    let folder = folder();
    folder.output("scan sites.txt input.fa --format bed -o hits.bed.gz --save-session session.toml.gz");
    let unpacked = |name: &str| {
        let file = File::open(folder.0.path().join(name)).unwrap();
        std::io::read_to_string(flate2::read::GzDecoder::new(file)).unwrap()
    };
    assert!(unpacked("hits.bed.gz").starts_with("one\t2\t9\t"));
    assert!(unpacked("session.toml.gz").contains("GATTACA"));
    assert_eq!(folder.output("run session.toml.gz"), unpacked("hits.bed.gz"));
}

/// The whole picture as a tree of elements takes more than twice this limit.
#[cfg(target_os = "linux")]
#[test]
fn the_logos_of_a_whole_library_fit_in_little_memory() {
    let folder = folder();
    shell(&folder, "ulimit -d 80000; RAYON_NUM_THREADS=1 \"$0\" matrix jaspar:all --format svg -o all.svg");
    let picture = fs::read_to_string(folder.0.path().join("all.svg")).unwrap();
    assert!(picture.matches("\ninformation (bits)\n").count() > 2000 && picture.ends_with("</svg>\n"));
}
