//! A plot as data, to be drawn in a terminal or as SVG.

use crate::text::{brief, grouped, rounded};

#[derive(Debug, Clone)]
pub struct Plot {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    /// Later ones are drawn on top.
    pub series: Vec<Series>,
}

/// On a logarithmic axis, the range and the points are powers of ten.
#[derive(Debug, Clone)]
pub struct Axis {
    pub label: String,
    pub range: (f64, f64),
    pub logarithmic: bool,
}

#[derive(Debug, Clone)]
pub struct Series {
    /// Empty if it needs no place in the legend.
    pub name: String,
    pub shape: Shape,
    pub role: Role,
    pub points: Vec<(f64, f64)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Line,
    Points,
    Bars,
}

/// What a series is for, which decides its colour.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Main,
    Second,
    /// What chance would give.
    Reference,
    Marker,
}

impl Axis {
    pub fn new(label: impl Into<String>, low: f64, high: f64) -> Self {
        let range = if high - low > 1e-9 {
            (low, high)
        } else if low.is_finite() {
            (low - 0.5, low + 0.5)
        } else {
            (0.0, 1.0)
        };
        Self { label: label.into(), range, logarithmic: false }
    }

    /// Wide enough for the finite `values`.
    pub fn spanning(label: impl Into<String>, values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values
            .filter(|value| value.is_finite())
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)));
        Self::new(label, low, high)
    }

    pub fn logarithmic(self) -> Self {
        Self { logarithmic: true, ..self }
    }

    /// Where `value` lies along the axis, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.range.0) / (self.range.1 - self.range.0)).clamp(0.0, 1.0)
    }

    /// Round values and their labels, `most` or one more at most.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let least = ((self.range.1 - self.range.0) / most.max(1) as f64).max(if self.logarithmic { 1.0 } else { 0.0 });
        let unit = libm::exp10(libm::log10(least).floor());
        let step = [1.0, 2.0, 5.0]
            .map(|digit| digit * unit)
            .into_iter()
            .find(|&step| step >= least * 0.999)
            .unwrap_or(10.0 * unit);
        let label = |value: f64| match if self.logarithmic { libm::exp10(value) } else { value } {
            large if large >= 1e9 => format!("{}G", brief(large / 1e9, 4)),
            large if large >= 1e6 => format!("{}M", brief(large / 1e6, 4)),
            large if large >= 1e4 && step >= 1.0 => format!("{}k", brief(large / 1e3, 5)),
            whole if whole >= 1e3 && step >= 1.0 => grouped(whole.round() as usize),
            other => brief(other, 6),
        };
        let multiples = (self.range.0 / step - 1e-6).ceil() as i64..=(self.range.1 / step + 1e-6).floor() as i64;
        multiples
            .take(most + 2)
            .map(|multiple| rounded(multiple as f64 * step, 12))
            .map(|value| (value, label(value)))
            .collect()
    }
}

impl Plot {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, series: Vec::new() }
    }

    /// Adds the finite points, if there are any.
    pub fn with(
        mut self,
        name: impl Into<String>,
        shape: Shape,
        role: Role,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let points: Vec<_> = points.into_iter().filter(|point| point.0.is_finite() && point.1.is_finite()).collect();
        if !points.is_empty() {
            self.series.push(Series { name: name.into(), shape, role, points });
        }
        self
    }

    /// Adds an upright line at `x`, if that lies on the axis.
    pub fn marked(self, name: impl Into<String>, role: Role, x: f64) -> Self {
        let ends = [(x, self.y.range.0), (x, self.y.range.1)];
        let inside = (self.x.range.0 - 1e-6..=self.x.range.1 + 1e-6).contains(&x);
        self.with(name, Shape::Line, role, ends.into_iter().filter(|_| inside))
    }
}

/// About `most` evenly spaced points of a curve, with both its ends.
pub fn thinned(curve: &[(f64, f64)], most: usize) -> Vec<(f64, f64)> {
    curve.iter().step_by(curve.len() / most + 1).chain(curve.last()).copied().collect()
}
