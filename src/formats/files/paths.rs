//! What a path stands for, and how messages name it.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::error::bail;
use crate::text::printable;

/// Whether `path` is `-`.
pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether `path` can be read only once, like standard input or a pipe.
pub fn is_stream(path: &Path) -> bool {
    is_standard_input(path)
        || path.starts_with("/dev/fd")
        || path == Path::new("/dev/stdin")
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// How messages name `path`.
pub fn label(path: &Path) -> String {
    if is_standard_input(path) {
        "standard input".to_owned()
    } else if super::is_packed(path) {
        format!("{} (in the session)", file_name(path))
    } else {
        path.display().to_string()
    }
}

/// The last part of `path`, fit to be shown.
pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy()).into_owned()
}

/// `path` made absolute, with links resolved as far as it exists. A dangling link gives the name that it points to.
pub fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| link_chain(path).last().unwrap_or_else(|| path.to_owned()))
}

/// `path` made absolute, with links resolved in its folder but not in its own name.
pub fn in_real_folder(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (absolute.parent().map(fs::canonicalize), absolute.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => absolute,
    }
}

/// `path`, what it links to, what that links to, and so on, each in its real folder.
pub(super) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    /// Links can form a loop. Linux gives up after as many.
    const MOST_LINKS: usize = 40;

    let follow = |link: &PathBuf| {
        let target = fs::read_link(link).ok()?;
        Some(in_real_folder(&link.parent()?.join(target)))
    };
    std::iter::successors(Some(in_real_folder(path)), follow).take(MOST_LINKS + 1)
}

/// Whether two names lead to one file, through symbolic or hard links. The file need not exist yet.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    match (fs::metadata(one), fs::metadata(other)) {
        (Ok(one), Ok(other)) => is_same_inode(&one, &other),
        _ => resolved(one) == resolved(other),
    }
}

pub(super) fn is_same_inode(one: &Metadata, other: &Metadata) -> bool {
    one.dev() == other.dev() && one.ino() == other.ino()
}

/// Refuses to write to `target` if it is one of `inputs`, under whatever name.
pub fn protect<'a>(target: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    if !target.is_file() {
        return Ok(());
    }
    for input in inputs {
        // The shell may have opened the target as standard input.
        let input = if is_standard_input(input) { Path::new("/dev/stdin") } else { input };
        if is_same_file(target, input) {
            bail!("{} is one of the inputs; choose another name for the output", target.display());
        }
    }
    Ok(())
}
