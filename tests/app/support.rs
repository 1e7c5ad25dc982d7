//! A folder of small inputs, and the binary run inside it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_motifdeck");
pub const OPERATORS: &str = "TATCACCGCCAGAGGTA\nTAACACCGTGCGTGTTG\nTATCACCGCAAGGGATA\nTATCACCGCCAGTGGTA\nCAACACCGCCAGAGATA\nTATCACCGCAGATGGTT\n";
pub const CTCF_SITE: &str = "GCCACCAGGGGGCGC";

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_sessions").join(name)
}

/// Random sequences of 120 letters, three in four with a noisy CTCF site near the middle.
pub fn peaks(count: usize) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let mut record = |number: usize| {
        let start = if number.is_multiple_of(4) { 1000 } else { random.random_range(45..60) };
        let mut letter = |position: usize| {
            let planted = position.checked_sub(start).and_then(|column| CTCF_SITE.as_bytes().get(column));
            *planted.filter(|_| random.random_bool(0.92)).unwrap_or(&b"ACGT"[random.random_range(0..4)]) as char
        };
        format!(">peak{number}\n{}\n", (0..120).map(&mut letter).collect::<String>())
    };
    (1..=count).map(&mut record).collect()
}

/// Holds `cI.sites`, `lambda.fa.gz` and `peaks.fa`.
pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("cI.sites", OPERATORS);
        folder.write("peaks.fa", &peaks(40));
        std::fs::copy(sample("data/lambda.fa.gz"), folder.join("lambda.fa.gz")).unwrap();
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.join(name).parent().unwrap()).unwrap();
        std::fs::write(self.join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.join(name)).unwrap()
    }

    /// Replaces the first `old` in a file, which must hold it.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} lacks {old}");
        self.write(name, &self.read(name).replacen(old, new, 1));
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command that refuses its arguments never reads.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        Ran {
            status: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn output(&self, arguments: &str) -> String {
        let ran = self.run_with_input(arguments, "");
        assert_eq!(ran.status, Some(0), "{arguments}: {}", ran.err);
        ran.out
    }

    /// Checks that a command ends with `status` and says `cause`.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, cause: &str) {
        let ran = self.run_with_input(arguments, "");
        assert!(ran.status == Some(status) && ran.err.contains(cause), "{arguments}: {:?} {}", ran.status, ran.err);
    }
}

/// One column of a TSV table.
pub fn column<'a>(table: &'a str, name: &str) -> Vec<&'a str> {
    let index = table.lines().next().unwrap().split('\t').position(|heading| heading == name).unwrap();
    table.lines().skip(1).map(|row| row.split('\t').nth(index).unwrap()).collect()
}
