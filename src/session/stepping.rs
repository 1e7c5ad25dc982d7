//! What the arrow keys do to each setting.

use strum::IntoEnumIterator;

use super::setting::{LARGEST_SEED, MOST_SITES};
use super::{BackgroundChoice, Setting, Settings};
use crate::analysis::{MAX_INSTANCES, Prior};
use crate::formats::annotation::Window;
use crate::motif::{ASSUMED_SITES, Direction, MAX_ORDER};
use crate::text::rounded;

impl Setting {
    /// Whether it has a next value. Names of files and genes can only be typed.
    pub fn can_step(self) -> bool {
        !matches!(self, Self::Regions | Self::Annotation | Self::Genes | Self::Variants)
    }

    /// Moves to the next value up or down, if it has one.
    pub fn step(self, settings: &mut Settings, direction: Direction) {
        let up = direction == Direction::Up;
        let moved =
            |value: usize, step: usize| if up { value.saturating_add(step) } else { value.saturating_sub(step) };
        match self {
            Self::Pseudocount => settings.pseudocount.step(direction),
            Self::Background => settings.background = stepped_background(&settings.background, up),
            Self::Cutoff => settings.cutoff = settings.cutoff.stepped(direction),
            Self::Keep => settings.keep = neighbour(settings.keep, up),
            Self::Strand => settings.strand = neighbour_or_auto(settings.strand, up),
            Self::Order if !up && settings.order <= Some(0) => settings.order = None,
            Self::Order => settings.order = Some(moved(settings.order.unwrap_or(0), 1).min(MAX_ORDER)),
            Self::Nsites => {
                let sites = settings.nsites.unwrap_or(ASSUMED_SITES) * if up { 2.0 } else { 0.5 };
                settings.nsites = Some(sites.clamp(1.0, MOST_SITES));
            }
            Self::Kind => settings.kind = neighbour_or_auto(settings.kind, up),
            Self::Alphabet => settings.alphabet = neighbour_or_auto(settings.alphabet, up),
            Self::Layout => settings.layout = neighbour_or_auto(settings.layout, up),
            Self::MaskLowercase => settings.mask_lowercase = !settings.mask_lowercase,
            Self::Genomic => settings.genomic = !settings.genomic,
            Self::Flank => {
                let letters = moved(settings.flank.unwrap_or(0), 25);
                settings.flank = (letters > 0).then_some(letters);
            }
            Self::Upstream => {
                let letters = moved(settings.upstream.unwrap_or(0), 100);
                settings.upstream = (letters > 0).then_some(letters);
            }
            Self::MostInstances => settings.most_instances = moved(settings.most_instances, 1).min(MAX_INSTANCES),
            Self::Prior => settings.prior = cycled(&usual_priors(), &settings.prior, up),
            Self::Seed => settings.seed = moved(settings.seed as usize, 1).min(LARGEST_SEED) as u64,
            Self::Control => settings.control = cycled(&super::ControlChoice::KEYWORDS, &settings.control, up),
            Self::Promoter => {
                let window = &mut settings.promoter.window;
                let letters = moved(window.upstream as usize, 100).min(Window::LONGEST_SIDE as usize) as u32;
                if letters > 0 || window.downstream > 0 {
                    window.upstream = letters;
                }
            }
            Self::StopAtNeighbour => settings.promoter.stop_at_neighbour = !settings.promoter.stop_at_neighbour,
            Self::AllStarts => settings.promoter.all_starts = !settings.promoter.all_starts,
            Self::Regions | Self::Annotation | Self::Genes | Self::Variants => {}
        }
    }
}

impl BackgroundChoice {
    /// The next of the choices that need no typing.
    pub(crate) fn cycled(&self, forward: bool) -> Self {
        cycled(&[Self::Auto, Self::Uniform, Self::Record, Self::Input], self, forward)
    }
}

fn stepped_background(background: &BackgroundChoice, up: bool) -> BackgroundChoice {
    let BackgroundChoice::Gc(share) = background else { return background.cycled(up) };
    let moved = share + if up { 0.01 } else { -0.01 };
    BackgroundChoice::Gc(rounded(moved, 6).clamp(0.01, 0.99))
}

fn usual_priors() -> [Prior; 6] {
    let geometric = |p| Prior::Geometric { p, kappa: 0.25 };
    [geometric(0.5), geometric(0.9), Prior::Uniform, Prior::Binomial(0.3), Prior::Fixed(vec![0.0, 1.0]), geometric(0.1)]
}

/// The neighbour of `current` in a ring of `choices`, or the first choice if it is none of them.
pub(crate) fn cycled<T: Clone + PartialEq>(choices: &[T], current: &T, forward: bool) -> T {
    let step = if forward { 1 } else { choices.len() - 1 };
    let next = match choices.iter().position(|choice| choice == current) {
        Some(index) => (index + step) % choices.len(),
        None => 0,
    };
    choices[next].clone()
}

/// As [`cycled`], among all the values of an enum.
pub(crate) fn neighbour<T: IntoEnumIterator + Clone + PartialEq>(current: T, forward: bool) -> T {
    let choices: Vec<T> = T::iter().collect();
    cycled(&choices, &current, forward)
}

fn neighbour_or_auto<T: IntoEnumIterator + Clone + PartialEq>(current: Option<T>, forward: bool) -> Option<T> {
    let choices: Vec<Option<T>> = std::iter::once(None).chain(T::iter().map(Some)).collect();
    cycled(&choices, &current, forward)
}
