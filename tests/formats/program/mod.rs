//! Tests that run the program.

mod coordinates;
mod genes;
mod hits;
mod inputs;
mod many_motifs;
mod matrix_cases;
mod other_tools;
mod outputs;
mod regions;
mod wrong_files;

use std::io::{Seek, Write};
use std::process::{Command, Output};

/// A folder of files to run the program in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.add(name, text));
        folder
    }

    fn add(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn run(&self, arguments: &str, input: &[u8]) -> Output {
        let mut piped = tempfile::tempfile().unwrap();
        piped.write_all(input).and_then(|()| piped.rewind()).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_motifdeck"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).stdin(piped).output().unwrap()
    }

    #[track_caller]
    fn output(&self, arguments: &str) -> String {
        let done = self.run(arguments, b"");
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }

    /// The chosen columns of each row of a TSV result, joined by spaces.
    #[track_caller]
    fn columns(&self, arguments: &str, names: &str) -> Vec<String> {
        let output = self.output(arguments);
        let rows: Vec<Vec<&str>> = output.lines().map(|line| line.split('\t').collect()).collect();
        let places: Vec<_> =
            names.split(' ').map(|name| rows[0].iter().position(|cell| *cell == name).unwrap()).collect();
        rows[1..].iter().map(|row| places.iter().map(|&place| row[place]).collect::<Vec<_>>().join(" ")).collect()
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, message: &str) {
        let done = self.run(arguments, b"");
        let said = String::from_utf8_lossy(&done.stderr);
        assert_eq!((done.status.code(), done.stdout.len()), (Some(1), 0), "{arguments}: {said}");
        assert!(said.contains(message), "{arguments}: {said}");
    }
}
