//! The one error type: a cause, and where in which file it was met.

use std::fmt::{self, Display};
use std::ops::Range;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation gave no result.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// Bad input, or a file that could not be read.
    #[error("{0}")]
    Input(Box<Fault>),
    /// A result could not be written.
    #[error("{1}")]
    Output(std::io::ErrorKind, String),
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("cancelled")]
    Cancelled,
}

/// What is wrong with an input, and where.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub file: Option<String>,
    /// Counted from 1.
    pub line: Option<usize>,
    pub cause: String,
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{file}, line {line}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        out.write_str(&self.cause)
    }
}

impl Error {
    pub fn new(cause: impl Display) -> Self {
        let cause = crate::text::printable(&cause.to_string()).into_owned();
        Self::Input(Box::new(Fault { file: None, line: None, cause }))
    }

    pub fn at(line: usize, cause: impl Display) -> Self {
        Self::new(cause).on_line(line)
    }

    /// A TOML parser's complaint about the bytes `span` of `text`.
    pub(crate) fn from_toml(text: &str, span: Option<Range<usize>>, cause: &str) -> Self {
        Self::new(cause).within(text, span)
    }

    /// Names the line of `text` on which `span` starts.
    pub(crate) fn within(self, text: &str, span: Option<Range<usize>>) -> Self {
        match span {
            Some(span) => self.on_line(text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1),
            None => self,
        }
    }

    /// Names the line, unless a more exact one is known.
    pub fn on_line(mut self, line: usize) -> Self {
        if let Self::Input(fault) = &mut self {
            fault.line.get_or_insert(line);
        }
        self
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: impl Display) -> Self {
        let file = crate::text::printable(&file.to_string()).into_owned();
        match &mut self {
            Self::Input(fault) => drop(fault.file.get_or_insert(file)),
            Self::Output(_, cause) => *cause = format!("{file}: {cause}"),
            Self::Cancelled => {}
        }
        self
    }

    /// Puts the subject, such as a motif, in front of the cause.
    pub fn about(mut self, subject: impl Display) -> Self {
        if let Self::Input(fault) = &mut self {
            fault.cause = format!("{}: {}", crate::text::printable(&subject.to_string()), fault.cause);
        }
        self
    }

    pub fn line(&self) -> Option<usize> {
        match self {
            Self::Input(fault) => fault.line,
            _ => None,
        }
    }
}

/// Readers name their file with [`Error::new`], so a bare `?` on I/O is always a write.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Output(error.kind(), format!("cannot write: {error}"))
    }
}

impl From<std::collections::TryReserveError> for Error {
    fn from(_: std::collections::TryReserveError) -> Self {
        Self::new("not enough memory for this input; raise the memory limit or split the input")
    }
}

/// Returns an input error built like `format!`.
macro_rules! bail {
    ($($cause:tt)*) => { return Err($crate::Error::new(format!($($cause)*))) };
}
pub(crate) use bail;
