//! The cutoff as a user states it, and what it comes to for one motif.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::error::bail;
use crate::motif::Direction;
use crate::text::{exact, excerpt, number};
use crate::{Error, Result};

/// Which windows are hits. Every bound is inclusive.
///
/// It parses from and prints as the text of `--cutoff`, such as `p:1e-4`.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Cutoff {
    /// A p-value of at most [`Cutoff::AUTO_P`], loosened where needed to take in every perfect match.
    #[default]
    Auto,
    /// At most this p-value.
    P(f64),
    /// At most this q-value.
    Q(f64),
    /// At least this `score`.
    Score(f64),
    /// At least this `rel_score`.
    Rel(f64),
    /// At least this `adj_score`.
    Adj(f64),
    /// At least this `rel_adj_score`.
    RelAdj(f64),
    /// Within this much of the best `rel_score` in the input.
    Best(f64),
}

impl Cutoff {
    /// The p-value that [`Cutoff::Auto`] starts from.
    pub const AUTO_P: f64 = 1e-4;
    /// Scores this close under a bound count as on it, so that the last bit of a sum decides nothing.
    pub const TOLERANCE: f64 = 1e-9;

    /// The p-value that is sure to pass, if the cutoff is one on p-values.
    pub fn p_value(self) -> Option<f64> {
        match self {
            Self::Auto => Some(Self::AUTO_P),
            Self::P(bound) => Some(bound),
            _ => None,
        }
    }

    /// For a caption, as in `p ≤ 1e-4`.
    pub fn in_words(self) -> String {
        match self {
            Self::Auto => format!("p ≤ {} or a perfect match", exact(Self::AUTO_P)),
            Self::P(bound) => format!("p ≤ {}", exact(bound)),
            Self::Q(bound) => format!("q ≤ {}", exact(bound)),
            Self::Score(bound) => format!("a score ≥ {}", exact(bound)),
            Self::Rel(bound) => format!("a relative score ≥ {}", exact(bound)),
            Self::Adj(bound) => format!("an adjusted score ≥ {}", exact(bound)),
            Self::RelAdj(bound) => format!("a relative adjusted score ≥ {}", exact(bound)),
            Self::Best(margin) => format!("a relative score within {} of the best", exact(margin)),
        }
    }

    /// The next round value in the same unit. A step up lets more windows through.
    pub fn stepped(self, direction: Direction) -> Self {
        let moved = |value: f64, step_up: f64| ((value + direction.sign() * step_up) * 1e6).round() / 1e6;
        match self {
            Self::Auto => Self::P(next_round_probability(Self::AUTO_P, direction)),
            Self::P(bound) => Self::P(next_round_probability(bound, direction)),
            Self::Q(bound) => Self::Q(next_round_probability(bound, direction)),
            Self::Score(bound) => Self::Score(moved(bound, -0.5)),
            Self::Adj(bound) => Self::Adj(moved(bound, -0.5)),
            Self::Rel(bound) => Self::Rel(moved(bound, -0.01).clamp(0.0, 1.0)),
            Self::RelAdj(bound) => Self::RelAdj(moved(bound, -0.01).clamp(0.0, 1.0)),
            Self::Best(margin) => Self::Best(moved(margin, 0.01).clamp(0.0, 1.0)),
        }
    }
}

/// The neighbour of `value` in the series … 0.01, 0.02, 0.05, 0.1 … 1.
fn next_round_probability(value: f64, direction: Direction) -> f64 {
    // Parsing gives the very number that a user would get by typing it, which multiplying does not.
    let round_value = |digit: u8, power: i32| format!("{digit}e{power}").parse().unwrap_or(1.0);
    let mut series = (-300..=0).flat_map(|power| [1, 2, 5].map(|digit| round_value(digit, power)));
    let next = match direction {
        Direction::Up => series.find(|&other| other > value),
        Direction::Down => series.rfind(|&other| other < value),
    };
    next.unwrap_or(value).min(1.0)
}

impl FromStr for Cutoff {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.split_once(':').unwrap_or((text, "")) {
            ("auto", "") => Self::Auto,
            ("p", bound) => Self::P(parse_probability(bound)?),
            ("q", bound) => Self::Q(parse_probability(bound)?),
            ("score", bound) => Self::Score(number(bound)?),
            ("rel", bound) => Self::Rel(parse_share(bound)?),
            ("adj", bound) => Self::Adj(number(bound)?),
            ("rel-adj", bound) => Self::RelAdj(parse_share(bound)?),
            ("best", margin) => Self::Best(parse_share(margin)?),
            _ if number(text).is_ok() => {
                bail!("say what {text} bounds: p:{text}, q:{text}, rel:{text} or score:{text}")
            }
            _ => bail!(
                "`{}` is not auto, p:1e-4, q:0.05, score:8, rel:0.85, adj:8, rel-adj:0.85 or best:0.1",
                excerpt(text)
            ),
        })
    }
}

fn parse_share(text: &str) -> Result<f64> {
    let value = number(text)?;
    if !(0.0..=1.0).contains(&value) {
        bail!("{text} is not between 0 and 1");
    }
    Ok(value)
}

fn parse_probability(text: &str) -> Result<f64> {
    let value = parse_share(text)?;
    if value == 0.0 {
        bail!("no p-value or q-value is 0; give a bound above it");
    }
    Ok(value)
}

impl Display for Cutoff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Auto => write!(out, "auto"),
            Self::P(bound) => write!(out, "p:{}", exact(bound)),
            Self::Q(bound) => write!(out, "q:{}", exact(bound)),
            Self::Score(bound) => write!(out, "score:{}", exact(bound)),
            Self::Rel(bound) => write!(out, "rel:{}", exact(bound)),
            Self::Adj(bound) => write!(out, "adj:{}", exact(bound)),
            Self::RelAdj(bound) => write!(out, "rel-adj:{}", exact(bound)),
            Self::Best(margin) => write!(out, "best:{}", exact(margin)),
        }
    }
}

/// What a [`Cutoff`] comes to for one motif and background, in all its units.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Threshold {
    /// The least score of a hit.
    pub score: f64,
    /// Where that score lies in its range, from 0 to 1.
    pub relative: f64,
    /// Whether these bound the `score` column, which assumes a uniform background, rather than `adj_score`.
    pub on_uniform: bool,
    /// The share of background windows that pass.
    pub p_value: f64,
}
