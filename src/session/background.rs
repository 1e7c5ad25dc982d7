//! The background as a user states it.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use crate::error::bail;
use crate::motif::Background;
use crate::text::{exact, number, rounded};
use crate::{Error, Result};

#[derive(Debug, Clone, Default, PartialEq)]
pub enum BackgroundChoice {
    /// `Input` from [`BackgroundChoice::AUTO_LETTERS`] known letters up, else `Uniform`.
    #[default]
    Auto,
    Input,
    Record,
    Uniform,
    Gc(f64),
    /// Letter frequencies, and for a Markov model a row of transitions after each `;`.
    Typed(Arc<Background>),
    /// A MEME or INCLUSive model, or a FASTA file to estimate from.
    File(PathBuf),
}

impl BackgroundChoice {
    /// Fewer letters say little, and a pasted oligo would cancel its own site.
    pub const AUTO_LETTERS: usize = 1000;

    /// `background` as typed numbers of six significant digits.
    pub fn frozen(background: &Background) -> Result<Self> {
        let short = |values: &[f64]| values.iter().map(|&value| rounded(value, 6)).collect();
        Self::typed(
            short(background.frequencies()),
            if background.order() > 0 { short(background.transitions()) } else { Vec::new() },
        )
    }

    pub(super) fn typed(frequencies: Vec<f64>, transitions: Vec<f64>) -> Result<Self> {
        let background = if transitions.is_empty() {
            Background::from_frequencies(frequencies)
        } else {
            Background::markov(frequencies, transitions)
        };
        Ok(Self::Typed(Arc::new(background?)))
    }

    /// The next of the choices that need no typing.
    pub fn cycled(&self, forward: bool) -> Self {
        super::setting::cycled(&[Self::Auto, Self::Uniform, Self::Record, Self::Input], self, forward)
    }
}

impl FromStr for BackgroundChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers =
            |text: &str| text.split([',', ';']).filter(|cell| !cell.is_empty()).map(number).collect::<Result<Vec<_>>>();
        Ok(match (text, text.strip_prefix("gc:")) {
            ("auto", _) => Self::Auto,
            ("input", _) => Self::Input,
            ("record", _) => Self::Record,
            ("uniform", _) => Self::Uniform,
            ("", _) => bail!("give auto, input, record, uniform, gc:0.41, frequencies or a file"),
            (_, Some(share)) => match number(share)? {
                share if share > 1e-9 && share < 1.0 - 1e-9 => Self::Gc(share),
                _ => bail!("the GC content must lie between 0 and 1, as in gc:0.41"),
            },
            _ if text.split([',', ';']).next().is_some_and(|first| first.trim().parse::<f64>().is_ok()) => {
                let (frequencies, transitions) = text.split_once(';').unwrap_or((text, ""));
                Self::typed(numbers(frequencies)?, numbers(transitions)?)?
            }
            _ => Self::File(text.into()),
        })
    }
}

impl Display for BackgroundChoice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => write!(out, "auto"),
            Self::Input => write!(out, "input"),
            Self::Record => write!(out, "record"),
            Self::Uniform => write!(out, "uniform"),
            Self::Gc(share) => write!(out, "gc:{}", exact(*share)),
            Self::Typed(background) => {
                let transitions = background.transitions().chunks(4).filter(|_| background.order() > 0);
                let rows = std::iter::once(background.frequencies()).chain(transitions);
                let rows: Vec<String> =
                    rows.map(|row| row.iter().map(|&share| exact(share)).collect::<Vec<_>>().join(",")).collect();
                write!(out, "{}", rows.join(";"))
            }
            // A file may be called `input`.
            Self::File(path) if !matches!(path.to_string_lossy().parse(), Ok(Self::File(_))) => {
                write!(out, "./{}", path.display())
            }
            Self::File(path) => write!(out, "{}", path.display()),
        }
    }
}
