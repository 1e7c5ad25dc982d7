//! Pr(x), the prior on the number of instances in a sequence, and what Bayes' rule makes of it.

use std::f64::consts::LOG2_E;
use std::fmt::{self, Display};
use std::str::FromStr;

use super::statistics::{ln_choose, log2_sum};
use crate::error::bail;
use crate::text::{exact, excerpt, number};
use crate::{Error, Result};

/// The highest M, the number of instances that one sequence may hold.
pub const MAX_INSTANCES: usize = 1000;
const DEFAULT_KAPPA: f64 = 0.25;

/// MotifSampler's five priors. They parse from and print as the text of its `-p`, such as `0.5_0.25`.
#[derive(Debug, Clone, PartialEq)]
pub enum Prior {
    /// 1 − p, p, pκ, pκ², …
    Geometric {
        /// The weight of one instance, against 1 − p for none.
        p: f64,
        /// The factor for each further instance.
        kappa: f64,
    },
    /// Every number up to M is equally likely.
    Uniform,
    /// Each of M possible instances is present with this probability.
    Binomial(f64),
    /// As listed from x = 0, then 0.
    Listed(Vec<f64>),
    /// The list is the posterior itself.
    Fixed(Vec<f64>),
}

impl Default for Prior {
    fn default() -> Self {
        Self::Geometric { p: 0.5, kappa: DEFAULT_KAPPA }
    }
}

/// A [`Prior`] normalised over 0 to M.
#[derive(Debug, Clone)]
pub struct InstancePrior {
    log2_probabilities: Vec<f64>,
    /// Whether the sequence has no say, as with [`Prior::Fixed`].
    is_fixed: bool,
}

/// What one sequence says about its number of instances.
#[derive(Debug, Clone, PartialEq)]
pub struct Posterior {
    /// Pr(x|S) from x = 0. It ends at the largest x that fits the sequence.
    pub probabilities: Vec<f64>,
    /// The evidence for one instance against none, which is log₂ of the mean W. `None` if no window fits.
    pub log2_bayes_factor: Option<f64>,
    /// log₂ of the sequence's likelihood over that under the background alone: Σ Pr(x) Z_x / C_x.
    pub log2_likelihood: f64,
    /// Whether the prior allows no x that fits, so that Pr(0|S) was set to 1.
    pub impossible: bool,
}

impl Prior {
    /// This prior for sequences that may hold up to `most` instances.
    pub fn over(&self, most: usize) -> InstancePrior {
        let log2_weights = (0..=most).map(|x| self.log2_weight(x, most)).collect();
        InstancePrior { log2_probabilities: normalised(log2_weights), is_fixed: matches!(self, Self::Fixed(_)) }
    }

    fn log2_weight(&self, x: usize, most: usize) -> f64 {
        // Even 0 to the power of 0 is 1.
        let log2_power = |base: f64, times: usize| if times == 0 { 0.0 } else { times as f64 * libm::log2(base) };
        match self {
            Self::Geometric { p, .. } if x == 0 => libm::log2(1.0 - p),
            Self::Geometric { p, kappa } => libm::log2(*p) + log2_power(*kappa, x - 1),
            Self::Uniform => 0.0,
            Self::Binomial(p) => ln_choose(most, x) * LOG2_E + log2_power(*p, x) + log2_power(1.0 - p, most - x),
            Self::Listed(list) | Self::Fixed(list) => libm::log2(list.get(x).copied().unwrap_or(0.0)),
        }
    }
}

impl InstancePrior {
    /// M, the most instances that a sequence may hold.
    pub fn most(&self) -> usize {
        self.log2_probabilities.len() - 1
    }

    /// Pr(x) for x from 0 to M.
    pub fn probabilities(&self) -> impl Iterator<Item = f64> {
        self.log2_probabilities.iter().map(|&log2| libm::exp2(log2))
    }

    /// The mean number of instances.
    pub fn expected(&self) -> f64 {
        mean_of(self.probabilities())
    }

    /// This prior with each instance discounted by the factor that brings its mean down to about `mean`.
    /// One that expects no more than that stays as it is, and so does a fixed one.
    pub(super) fn lowered_to(&self, mean: f64) -> Self {
        let mut prior = self.clone();
        if self.is_fixed {
            return prior;
        }
        // A binary search for the largest discount that leaves the mean above the target.
        for bits in [8.0, 4.0, 2.0, 1.0, 0.5, 0.25, 0.125, 0.0625] {
            let discounted = prior.log2_probabilities.iter().enumerate().map(|(x, log2)| log2 - x as f64 * bits);
            let lowered = Self { log2_probabilities: normalised(discounted.collect()), is_fixed: false };
            if lowered.expected() > mean {
                prior = lowered;
            }
        }
        prior
    }

    /// Bayes' rule, given log₂ Z_x and log₂ C_x, each from x = 0. The likelihood of x instances is Z_x / C_x.
    pub(super) fn update(&self, log2_sums: impl Iterator<Item = f64>, log2_counts: &[f64]) -> Posterior {
        let fitting = log2_sums.zip(log2_counts).take_while(|(_, count)| count.is_finite());
        let mut terms: Vec<f64> = fitting.map(|(sum, count)| sum - count).collect();
        let log2_bayes_factor = terms.get(1).copied();

        terms.truncate(self.log2_probabilities.len());
        for (term, prior) in terms.iter_mut().zip(&self.log2_probabilities) {
            *term += prior;
        }
        let log2_likelihood = log2_sum(&terms);

        let mut log2_total = log2_likelihood;
        if self.is_fixed {
            terms = self.log2_probabilities[..terms.len()].to_vec();
            log2_total = log2_sum(&terms);
        }
        if log2_total == f64::NEG_INFINITY {
            return Posterior { probabilities: vec![1.0], log2_bayes_factor, log2_likelihood: 0.0, impossible: true };
        }
        for term in &mut terms {
            *term = libm::exp2(*term - log2_total);
        }
        Posterior { probabilities: terms, log2_bayes_factor, log2_likelihood, impossible: false }
    }
}

impl Posterior {
    /// Pr(`x`|S).
    pub fn of(&self, x: usize) -> f64 {
        self.probabilities.get(x).copied().unwrap_or(0.0)
    }

    /// The expected number of instances.
    pub fn expected(&self) -> f64 {
        mean_of(self.probabilities.iter().copied())
    }

    /// The most probable number of instances. Ties go to the smaller number.
    pub fn most_probable(&self) -> usize {
        let mut best = 0;
        for (x, &probability) in self.probabilities.iter().enumerate() {
            if probability > self.of(best) {
                best = x;
            }
        }
        best
    }
}

/// Turns log₂ weights into log₂ probabilities. If all weights are 0, they stay so.
fn normalised(mut log2_weights: Vec<f64>) -> Vec<f64> {
    let log2_total = log2_sum(&log2_weights).max(f64::MIN);
    for weight in &mut log2_weights {
        *weight -= log2_total;
    }
    log2_weights
}

fn mean_of(probabilities: impl Iterator<Item = f64>) -> f64 {
    probabilities.enumerate().map(|(x, probability)| x as f64 * probability).sum()
}

impl FromStr for Prior {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown =
            || Error::new(format!("`{}` is not 0.5_0.25 (p_κ), u, b0.3, e0.1_0.6_0.3 or f0_1", excerpt(text)));
        let (letter, list) = text.split_at(usize::from(text.starts_with(['u', 'b', 'e', 'f'])));
        let values = list.split_terminator('_').map(number).collect::<Result<Vec<_>>>().map_err(|_| unknown())?;
        if values.iter().any(|value| !(0.0..=1.0).contains(value)) {
            bail!("the numbers of a prior lie between 0 and 1");
        }
        match (letter, &values[..]) {
            ("", &[p]) => Ok(Self::Geometric { p, kappa: DEFAULT_KAPPA }),
            ("", &[p, kappa]) => Ok(Self::Geometric { p, kappa }),
            ("u", []) => Ok(Self::Uniform),
            ("b", &[p]) => Ok(Self::Binomial(p)),
            ("e" | "f", _) if values.iter().all(|&value| value == 0.0) => {
                bail!("a listed prior needs a number above 0")
            }
            ("e", _) => Ok(Self::Listed(values)),
            ("f", _) => Ok(Self::Fixed(values)),
            _ => Err(unknown()),
        }
    }
}

impl Display for Prior {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |values: &[f64]| values.iter().map(|&value| exact(value)).collect::<Vec<_>>().join("_");
        match self {
            Self::Geometric { p, kappa } => write!(out, "{}_{}", exact(*p), exact(*kappa)),
            Self::Uniform => write!(out, "u"),
            Self::Binomial(p) => write!(out, "b{}", exact(*p)),
            Self::Listed(list) => write!(out, "e{}", joined(list)),
            Self::Fixed(list) => write!(out, "f{}", joined(list)),
        }
    }
}
