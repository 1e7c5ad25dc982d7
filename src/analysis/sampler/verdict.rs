//! Whether a discovered motif is better than chance.

use std::fmt;

use crate::analysis::SIGNIFICANT;
use crate::analysis::words::HeldOutTest;
use crate::text::{counted, grouped};

/// What sequences that were held out from a search say of a motif.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    /// No test was made, or none yet.
    Untested,
    /// Even a perfect motif could not pass the test.
    TooFewSequences,
    /// The search did not find it again without the repeats and the held-out sequences.
    NotFoundAgain,
    /// Most of its sites lie in repeats, which a shuffle lacks whatever binds them.
    Repeat,
    /// The test's counts and p-value.
    Tested(HeldOutTest),
}

impl Verdict {
    /// The p-value, if there is one. It allows for the search.
    pub fn p_value(self) -> Option<f64> {
        match self {
            Self::Untested | Self::TooFewSequences => None,
            Self::NotFoundAgain | Self::Repeat => Some(1.0),
            Self::Tested(test) => Some(test.p_value),
        }
    }

    /// Whether the p-value is under 0.05.
    pub fn is_significant(self) -> bool {
        self.p_value().is_some_and(|p_value| p_value < SIGNIFICANT)
    }

    /// The verdict in brief, for a table.
    pub fn label(self) -> Option<&'static str> {
        self.p_value().map(|_| if self.is_significant() { "significant" } else { "no better than chance" })
    }
}

/// The verdict with its grounds, to follow "This motif is".
impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = self.label().unwrap_or("untested");
        match self {
            Self::Untested => write!(out, "{label}"),
            Self::TooFewSequences => write!(out, "{label}: there are too few sequences to tell it from chance"),
            Self::NotFoundAgain => {
                write!(out, "{label}: it is not found again once repeats and a third of the sequences are left out")
            }
            Self::Repeat => write!(out, "{label}: it is part of a repeat, where most of its sites lie"),
            Self::Tested(test) => write!(
                out,
                "{label}: it is in {} of {}, and {} of {}{}",
                grouped(test.sequences_with_site),
                counted(test.sequences, "held-out sequence"),
                grouped(test.controls_with_site),
                counted(test.controls, "control"),
                if test.is_slight {
                    ", as ordinary DNA can differ from its shuffle; a control of real DNA would tell"
                } else {
                    ""
                }
            ),
        }
    }
}
