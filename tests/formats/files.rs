//! Outputs are written as a shell's `>` writes them, but whole or not at all. All of this holds for root too.

use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::{Path, PathBuf};

use motifdeck::formats::{files, hits};
use motifdeck::{Error, ErrorKind, Result};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn join(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A file that holds `old text`.
    fn old_file(&self, name: &str) -> PathBuf {
        fs::write(self.join(name), "old text").unwrap();
        self.join(name)
    }

    fn entries(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    files::write_whole(path, |out| Ok(out.write_all(text.as_bytes())?))
}

/// Fails after more has been written than a buffer holds.
fn fail_halfway(path: &Path) {
    let result: Result<()> = files::write_whole(path, |out| {
        out.write_all(&[b'x'; 200_000])?;
        Err(Error::new("bad input"))
    });
    assert_eq!(result.unwrap_err().to_string(), "bad input");
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// The early check and the write itself give the same refusal, which names the file.
#[track_caller]
fn assert_refused(path: &Path, cause: &str) {
    let error = files::check_writable(path).unwrap_err();
    assert!(error.cause().contains(cause), "{error}");
    assert_eq!((error.kind(), error.file()), (ErrorKind::Write, path.to_str()));
    assert_eq!(write(path, "new").unwrap_err(), error);
}

#[test]
fn a_failure_or_a_check_changes_nothing() {
    let folder = Folder::new();
    let old = folder.old_file("old.tsv");
    for path in [&old, &folder.join("new.tsv"), &folder.join("new.tsv.gz")] {
        files::check_writable(path).unwrap();
        fail_halfway(path);
    }
    assert_eq!((read(&old).as_str(), folder.entries()), ("old text", 1));
}

#[test]
fn a_reader_of_the_old_file_never_sees_a_mixture() {
    let folder = Folder::new();
    let path = folder.old_file("hits.tsv");
    let reader = File::open(&path).unwrap();
    write(&path, "new").unwrap();
    assert_eq!([std::io::read_to_string(reader).unwrap(), read(&path)], ["old text", "new"]);
}

#[test]
fn what_cannot_be_written_is_refused_with_its_cause() {
    let folder = Folder::new();
    let protected = folder.old_file("kept.tsv");
    set_mode(&protected, 0o444);
    symlink("kept.tsv", folder.join("link")).unwrap();
    symlink("absent/hits.tsv", folder.join("astray")).unwrap();
    symlink("loop", folder.join("loop")).unwrap();

    assert_refused(&protected, "write-protected");
    assert_refused(&folder.join("link"), "write-protected");
    assert_refused(folder.0.path(), "it is a folder");
    assert_refused(&folder.join("loop"), "symbolic links");
    for name in ["absent/hits.tsv", "absent/", "astray"] {
        assert_refused(&folder.join(name), "its folder does not exist");
    }
    for name in ["hits.tsv.xz", "hits.bz2", "hits.ZIP", "hits.zst", "hits.bed.bgz"] {
        assert_refused(&folder.join(name), "only gzip");
    }
    assert_eq!((read(&protected).as_str(), folder.entries()), ("old text", 4));
}

#[test]
fn symbolic_links_are_written_through_and_a_new_file_has_the_usual_mode() {
    let folder = Folder::new();
    fs::create_dir(folder.join("sub")).unwrap();
    symlink("sub/second", folder.join("first")).unwrap();
    symlink("../real.tsv", folder.join("sub/second")).unwrap();
    for text in ["while dangling", "again"] {
        write(&folder.join("first"), text).unwrap();
        assert_eq!(read(&folder.join("real.tsv")), text);
        assert!(folder.join("first").is_symlink() && folder.join("sub/second").is_symlink());
    }

    let usual = fs::metadata(folder.old_file("usual")).unwrap().mode();
    assert_eq!(fs::metadata(folder.join("real.tsv")).unwrap().mode(), usual);
}

#[test]
fn a_descriptor_is_written_at_its_own_position() {
    let folder = Folder::new();
    let mut log = File::create(folder.join("log")).unwrap();
    let number = log.as_raw_fd();
    symlink(format!("/dev/fd/{number}"), folder.join("link")).unwrap();
    let mut names = vec![format!("/dev/fd/{number}").into(), folder.join("link")];
    if cfg!(target_os = "linux") {
        names.push(format!("/proc/self/fd/{number}").into());
    }
    for name in &names {
        log.write_all(b"<").unwrap();
        write(name, "hits").unwrap();
        log.write_all(b">").unwrap();
    }
    assert_eq!(read(&folder.join("log")), "<hits>".repeat(names.len()));

    let input = File::open(folder.join("log")).unwrap();
    assert_refused(format!("/dev/fd/{}", input.as_raw_fd()).as_ref(), "only for reading");
    assert_refused("/dev/fd/999999".as_ref(), "Bad file descriptor");
}

#[test]
fn a_named_pipe_is_checked_without_a_reader_and_stays_a_pipe() {
    let folder = Folder::new();
    let pipe = folder.join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    files::check_writable(&pipe).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| write(&pipe, "hits").unwrap());
        assert_eq!(read(&pipe), "hits");
    });
    assert!(!pipe.is_file());
}

#[test]
fn mode_owner_and_group_survive() {
    let folder = Folder::new();
    let path = folder.old_file("shared.tsv");
    if rustix::process::geteuid().is_root() {
        chown(&path, Some(1234), Some(5678)).unwrap();
    } else if let Some(group) = rustix::process::getgroups().unwrap().last() {
        chown(&path, None, Some(group.as_raw())).unwrap();
    }
    let rights = || fs::metadata(&path).map(|file| [file.mode(), file.uid(), file.gid()]).unwrap();
    for mode in [0o664, 0o600, 0o750] {
        set_mode(&path, mode);
        let before = rights();
        write(&path, "new").unwrap();
        assert_eq!((rights(), read(&path).as_str()), (before, "new"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_acl_survives_and_none_is_gained_from_the_folder() {
    const ACCESS: &str = "system.posix_acl_access";
    // The kernel's form of `user::rw- user:ME:rw- group::r-- mask::rw- other::---`.
    let me = rustix::process::geteuid().as_raw();
    let mut acl = 2u32.to_le_bytes().to_vec();
    for (tag, rights, id) in
        [(1u16, 6u16, u32::MAX), (2, 6, me), (4, 4, u32::MAX), (16, 6, u32::MAX), (32, 0, u32::MAX)]
    {
        acl.extend([tag.to_le_bytes(), rights.to_le_bytes()].concat());
        acl.extend(id.to_le_bytes());
    }

    let folder = Folder::new();
    let shared = folder.old_file("shared.tsv");
    let private = folder.old_file("private.tsv");
    match xattr::set(&shared, ACCESS, &acl) {
        Err(error) if error.kind() == std::io::ErrorKind::Unsupported => return eprintln!("this disk has no ACLs"),
        result => result.unwrap(),
    }
    write(&shared, "new").unwrap();
    assert_eq!(xattr::get(&shared, ACCESS).unwrap().as_ref(), Some(&acl));

    xattr::set(folder.0.path(), "system.posix_acl_default", &acl).unwrap();
    write(&private, "new").unwrap();
    assert_eq!(xattr::get(&private, ACCESS).unwrap(), None);
}

#[test]
fn hard_links_see_the_new_content_and_only_after_success() {
    let folder = Folder::new();
    let path = folder.old_file("hits.tsv");
    let link = folder.join("link.tsv");
    fs::hard_link(&path, &link).unwrap();
    fail_halfway(&path);
    assert_eq!(read(&link), "old text");
    for text in ["longer than the old text", "short", ""] {
        write(&path, text).unwrap();
        assert_eq!(read(&link), text);
    }
    assert_eq!(folder.entries(), 2);
}

#[test]
fn a_read_only_folder_allows_what_it_allows_the_shell() {
    let folder = Folder::new();
    let path = folder.old_file("hits.tsv");
    set_mode(folder.0.path(), 0o555);
    fail_halfway(&path);
    assert_eq!(read(&path), "old text");
    write(&path, "new").unwrap();
    assert_eq!(read(&path), "new");

    if rustix::process::geteuid().is_root() {
        write(&folder.join("other.tsv"), "new").unwrap();
    } else {
        assert_refused(&folder.join("other.tsv"), "its folder is write-protected");
    }
    set_mode(folder.0.path(), 0o755);
}

#[test]
fn the_longest_name_can_be_written() {
    let folder = Folder::new();
    let path = folder.join(&"n".repeat(255));
    write(&path, "new").unwrap();
    assert_eq!(read(&path), "new");
}

#[test]
fn a_name_in_gz_gets_gzip_and_still_names_its_format() {
    let folder = Folder::new();
    let path = folder.join("hits.bed.gz");
    let text = "chr1\t10\t20\n".repeat(50_000);
    write(&path, &text).unwrap();
    let mut unpacked = String::new();
    flate2::read::MultiGzDecoder::new(File::open(&path).unwrap()).read_to_string(&mut unpacked).unwrap();
    assert!(unpacked == text);

    let formats = ["a.bed.gz", "a.gff.GZ", "a.gz", "bed.gz"].map(|name| hits::Format::named_by(name.as_ref()));
    assert_eq!(formats, [Some(hits::Format::Bed), Some(hits::Format::Gff3), None, None]);
}

#[test]
fn an_input_is_recognised_under_any_name() {
    let folder = Folder::new();
    let input = folder.old_file("peaks.fa");
    fs::hard_link(&input, folder.join("hard")).unwrap();
    symlink(&input, folder.join("soft")).unwrap();
    for name in ["peaks.fa", "hard", "soft"] {
        let error = files::protect(&folder.join(name), [input.as_path()]).unwrap_err();
        assert!(error.cause().contains("is one of the inputs"), "{error}");
    }
    files::protect(&folder.old_file("copy.fa"), [input.as_path()]).unwrap();

    symlink("future.tsv", folder.join("dangling")).unwrap();
    assert!(files::is_same_file(&folder.join("dangling"), &folder.join("future.tsv")));
}
