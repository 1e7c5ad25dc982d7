//! The one error type: its kind, its cause in words, and where in which file it was met.

use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::text::printable;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of failure an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, matrix or setting is not valid, or does not fit the others.
    Input,
    /// The system could not read a file.
    Read,
    /// The system could not write a result.
    Write,
    /// There is not enough memory for the input.
    Memory,
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    Cancelled,
}

/// Why an operation gave no result. It prints as `file, line 3: cause`.
///
/// Where the system or a parser reported the failure first, [`source`](std::error::Error::source) gives that report.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    line: Option<usize>,
    cause: String,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// An error of the kind [`ErrorKind::Input`].
    pub fn new(cause: impl Display) -> Self {
        Self::of_kind(ErrorKind::Input, cause)
    }

    pub(crate) fn of_kind(kind: ErrorKind, cause: impl Display) -> Self {
        let cause = printable(&cause.to_string()).into_owned();
        Self(Box::new(Details { kind, file: None, line: None, cause, source: None }))
    }

    /// An error in the input at `line`.
    pub(crate) fn at(line: usize, cause: impl Display) -> Self {
        Self::new(cause).on_line(line)
    }

    pub(crate) fn cancelled() -> Self {
        Self::of_kind(ErrorKind::Cancelled, "cancelled")
    }

    /// A TOML parser's complaint about the bytes `span` of `text`.
    pub(crate) fn from_toml(text: &str, span: Option<Range<usize>>, cause: &str) -> Self {
        Self::new(cause).within(text, span)
    }

    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// What is wrong, without the file and the line.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Whether the work was cancelled, which is usually no failure to report.
    pub fn is_cancelled(&self) -> bool {
        self.kind() == ErrorKind::Cancelled
    }

    /// Whether a write failed only because its reader has gone, as `head` does.
    pub fn is_broken_pipe(&self) -> bool {
        let system_error = self.0.source.as_deref().and_then(|source| source.downcast_ref::<io::Error>());
        system_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Keeps the report of the system or a parser as this error's source.
    pub(crate) fn caused_by(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(source));
        self
    }

    /// Names the line of `text` on which `span` starts.
    pub(crate) fn within(self, text: &str, span: Option<Range<usize>>) -> Self {
        let Some(span) = span else { return self };
        let line_ends = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        self.on_line(line_ends + 1)
    }

    /// Names the line, unless a more exact one is known.
    pub(crate) fn on_line(mut self, line: usize) -> Self {
        if self.kind() == ErrorKind::Input {
            self.0.line.get_or_insert(line);
        }
        self
    }

    /// Corrects the line, where the text that was read is only a part of the file.
    pub(crate) fn with_line(mut self, line: Option<usize>) -> Self {
        self.0.line = line;
        self
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl Display) -> Self {
        if !self.is_cancelled() {
            self.0.file.get_or_insert_with(|| printable(&file.to_string()).into_owned());
        }
        self
    }

    /// Puts what the user can do after the cause.
    pub(crate) fn advising(mut self, advice: impl Display) -> Self {
        self.0.cause = format!("{}; {}", self.0.cause, printable(&advice.to_string()));
        self
    }

    /// Puts the subject, such as a motif, in front of the cause.
    pub(crate) fn about(mut self, subject: impl Display) -> Self {
        if !matches!(self.kind(), ErrorKind::Cancelled | ErrorKind::Write) {
            self.0.cause = format!("{}: {}", printable(&subject.to_string()), self.0.cause);
        }
        self
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => write!(out, "{file}, line {line}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        out.write_str(self.cause())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let source = self.0.source.as_deref()?;
        Some(source)
    }
}

/// Errors are equal if they are of one kind and say the same.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.to_string() == other.to_string()
    }
}

/// Readers turn their own failures into errors, so a bare `?` on I/O is always a write.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::of_kind(ErrorKind::Write, format!("cannot write: {error}")).caused_by(error)
    }
}

impl From<std::collections::TryReserveError> for Error {
    fn from(error: std::collections::TryReserveError) -> Self {
        Self::of_kind(ErrorKind::Memory, crate::memory::SHORTAGE).caused_by(error)
    }
}

/// Returns an input error built like `format!`.
macro_rules! bail {
    ($($cause:tt)*) => { return Err($crate::Error::new(format!($($cause)*))) };
}
pub(crate) use bail;

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn a_missing_file_has_a_kind_a_name_and_the_systems_report() {
        let error = crate::formats::files::read_text("absent.fa".as_ref(), 100).unwrap_err();
        assert_eq!((error.kind(), error.file()), (ErrorKind::Read, Some("absent.fa")));
        let source = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
        assert_eq!(source.kind(), io::ErrorKind::NotFound);
    }
}
