//! A plot as data, to be drawn in a terminal or as SVG.

use std::ops::Range;

use crate::alphabet::{Alphabet, Strand};
use crate::motif::Motif;
use crate::text::{brief, grouped, rounded};

/// The kinds of site that [`Tracks`] tell apart by colour. All others share one more.
pub const NAMED_KINDS: usize = 7;

/// Two axes and the series that are drawn on them.
#[derive(Debug, Clone)]
pub struct Plot {
    /// The heading above the plot.
    pub title: String,
    /// The motif and the data that it is about. A figure prints this under the title, and a terminal leaves it out.
    pub subject: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// Later series are drawn on top of earlier ones.
    pub series: Vec<Series>,
    /// Lines of sites, which a figure draws in place of the vertical axis.
    pub tracks: Option<Tracks>,
}

/// Sequences drawn one under another along the horizontal axis.
#[derive(Debug, Clone)]
pub struct Tracks {
    /// From the top down.
    pub tracks: Vec<Track>,
    /// The legend's name for each kind of site.
    pub kinds: Vec<String>,
    /// Whether sites stand above the line on the plus strand and below it on the minus strand.
    pub has_strands: bool,
}

/// One sequence with its sites.
#[derive(Debug, Clone)]
pub struct Track {
    /// The name at its left.
    pub name: String,
    /// Where it lies on the axis.
    pub span: Range<f64>,
    /// Its sites.
    pub sites: Vec<TrackSite>,
}

/// A site on a [`Track`].
#[derive(Debug, Clone)]
pub struct TrackSite {
    /// Where it lies on the axis.
    pub span: Range<f64>,
    /// Its strand along the track.
    pub strand: Strand,
    /// An index into [`Tracks::kinds`].
    pub kind: usize,
}

/// One axis of a [`Plot`].
#[derive(Debug, Clone)]
pub struct Axis {
    /// What the axis measures.
    pub label: String,
    /// The same in full words, for a figure.
    pub printed_label: String,
    /// The values at its two ends.
    pub range: Limits,
    /// Whether the range and the points are given as log₁₀ of the values that the ticks show.
    pub logarithmic: bool,
    /// Whether it counts something, so that ticks stand only at whole numbers.
    pub is_whole: bool,
}

/// The two ends of an [`Axis`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    /// The value at the left or the bottom.
    pub low: f64,
    /// The value at the right or the top.
    pub high: f64,
}

/// A labelled mark on an [`Axis`].
#[derive(Debug, Clone, PartialEq)]
pub struct Tick {
    /// Where the mark stands, in the units of the axis's range.
    pub value: f64,
    /// The text beside it.
    pub label: String,
}

/// Points that are drawn in one way and one colour.
#[derive(Debug, Clone)]
pub struct Series {
    /// The name in the legend, or empty if the series needs no place there.
    pub name: String,
    /// How the points are drawn.
    pub shape: Shape,
    /// What the series is for.
    pub role: Role,
    /// The points, as `(x, y)`.
    pub points: Vec<(f64, f64)>,
}

/// How a [`Series`] is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    /// A line through the points.
    Line,
    /// A dot at each point.
    Points,
    /// A bar up to each point.
    Bars,
    /// A filled column up to each point, as in a histogram.
    Columns {
        /// In the units of the horizontal axis.
        width: f64,
    },
}

/// What a [`Series`] is for, which decides its colour.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// The result that the plot is about.
    Main,
    /// A result to compare it with.
    Second,
    /// What chance would give.
    Reference,
    /// A line that marks one value, such as the cutoff.
    Marker,
    /// Hits on the plus strand, or on a sequence without strands.
    PlusStrand,
    /// Hits on the minus strand.
    MinusStrand,
}

impl Limits {
    /// The distance from one end to the other.
    pub fn length(self) -> f64 {
        self.high - self.low
    }
}

impl Axis {
    /// A linear axis from `low` to `high`. If the two are equal or missing, it gets a length of 1.
    pub fn new(label: impl Into<String>, low: f64, high: f64) -> Self {
        let range = if high - low > 1e-9 {
            Limits { low, high }
        } else if low.is_finite() {
            Limits { low: low - 0.5, high: low + 0.5 }
        } else {
            Limits { low: 0.0, high: 1.0 }
        };
        let label = label.into();
        Self { printed_label: label.clone(), label, range, logarithmic: false, is_whole: false }
    }

    /// An axis of counts from 0 to the first round number that reaches `highest`, such as 300 for 282.
    pub fn counting(label: impl Into<String>, highest: usize) -> Self {
        Self::new(label, 0.0, highest.max(1) as f64).whole().widened_to_ticks()
    }

    /// The same axis, with both ends moved out to round numbers.
    pub fn widened_to_ticks(self) -> Self {
        let step = self.tick_step(7);
        let low = (self.range.low / step + 1e-9).floor() * step;
        let high = (self.range.high / step - 1e-9).ceil() * step;
        Self { range: Limits { low, high }, ..self }
    }

    /// The same axis, with ticks at whole numbers only.
    pub fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    /// The same axis, with this label in a figure.
    pub fn printed_as(self, label: impl Into<String>) -> Self {
        Self { printed_label: label.into(), ..self }
    }

    /// A linear axis that is just wide enough for the finite `values`.
    pub fn spanning(label: impl Into<String>, values: impl Iterator<Item = f64>) -> Self {
        let mut low = f64::INFINITY;
        let mut high = f64::NEG_INFINITY;
        for value in values.filter(|value| value.is_finite()) {
            low = low.min(value);
            high = high.max(value);
        }
        Self::new(label, low, high)
    }

    /// The same axis, with its range read as powers of ten.
    pub fn logarithmic(self) -> Self {
        Self { logarithmic: true, ..self }
    }

    /// Where `value` lies along the axis, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.range.low) / self.range.length()).clamp(0.0, 1.0)
    }

    /// Ticks at round values. They divide the axis into `most` steps or fewer.
    pub fn ticks(&self, most: usize) -> Vec<Tick> {
        let step = self.tick_step(most);
        let first = (self.range.low / step - 1e-6).ceil() as i64;
        let last = (self.range.high / step + 1e-6).floor() as i64;

        let mut ticks = Vec::new();
        for multiple in (first..=last).take(most + 2) {
            let value = rounded(multiple as f64 * step, 12);
            ticks.push(Tick { value, label: self.tick_label(value, step) });
        }
        ticks
    }

    /// The smallest of 1, 2 or 5 times a power of ten that covers the axis in `most` steps.
    fn tick_step(&self, most: usize) -> f64 {
        let finest = if self.logarithmic || self.is_whole { 1.0 } else { 0.0 };
        let needed = (self.range.length() / most.max(1) as f64).max(finest);
        let unit = libm::exp10(libm::log10(needed).floor());
        let round_steps = [unit, 2.0 * unit, 5.0 * unit];
        round_steps.into_iter().find(|&step| step >= needed * 0.999).unwrap_or(10.0 * unit)
    }

    fn tick_label(&self, value: f64, step: f64) -> String {
        let shown = if self.logarithmic { libm::exp10(value) } else { value };
        let steps_are_whole = step >= 1.0;
        if shown <= -1e3 {
            return format!("-{}", self.tick_label(-value, step));
        }
        if shown >= 1e9 {
            format!("{}G", brief(shown / 1e9, 4))
        } else if shown >= 1e6 {
            format!("{}M", brief(shown / 1e6, 4))
        } else if shown >= 1e4 && steps_are_whole {
            format!("{}k", brief(shown / 1e3, 5))
        } else if shown >= 1e3 && steps_are_whole {
            grouped(shown.round() as usize)
        } else {
            brief(shown, 6)
        }
    }
}

impl Plot {
    /// A plot without any series yet.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), subject: String::new(), x, y, series: Vec::new(), tracks: None }
    }

    /// The same plot, said to be of `motif`.
    pub fn of(self, motif: &Motif) -> Self {
        Self { subject: motif_label(motif), ..self }
    }

    /// Adds to what the plot is said to be about.
    pub fn add_to_subject(&mut self, words: &str) {
        if !self.subject.is_empty() && !words.is_empty() {
            self.subject += " · ";
        }
        self.subject += words;
    }

    /// Adds a series of the finite `points`, if there are any.
    pub fn with(
        mut self,
        name: impl Into<String>,
        shape: Shape,
        role: Role,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let points: Vec<_> = points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
        if !points.is_empty() {
            self.series.push(Series { name: name.into(), shape, role, points });
        }
        self
    }

    /// Adds an upright line at `x`, if that lies on the axis.
    pub fn marked(self, name: impl Into<String>, role: Role, x: f64) -> Self {
        let on_axis = (self.x.range.low - 1e-6..=self.x.range.high + 1e-6).contains(&x);
        if !on_axis {
            return self;
        }
        let ends = [(x, self.y.range.low), (x, self.y.range.high)];
        self.with(name, Shape::Line, role, ends)
    }
}

/// A motif as a figure names it, such as `CTCF (MA0139.2)`.
pub(crate) fn motif_label(motif: &Motif) -> String {
    if motif.title() == motif.id { motif.id.clone() } else { format!("{} ({})", motif.name, motif.id) }
}

/// What lengths along a sequence are counted in.
pub(crate) fn length_unit(alphabet: Alphabet) -> &'static str {
    match alphabet {
        Alphabet::Dna => "bp",
        Alphabet::Rna => "nt",
        Alphabet::Protein => "residues",
    }
}

/// The same `plots`, each said to be of `motif`.
pub(crate) fn all_of(motif: &Motif, plots: Vec<Plot>) -> Vec<Plot> {
    plots.into_iter().map(|plot| plot.of(motif)).collect()
}

/// About `most` evenly spaced points of a curve, with both its ends.
pub(crate) fn thinned(curve: &[(f64, f64)], most: usize) -> Vec<(f64, f64)> {
    let step = curve.len() / most + 1;
    curve.iter().step_by(step).chain(curve.last()).copied().collect()
}
