//! What logos and plots share: a frame with a title and two axes. Coordinates start at the frame's top left corner.

use svg::node::element::{Group, Line, Text};

use crate::plot::{Axis, Tick};
use crate::text::printable;

/// The colour of text and axes.
pub const INK: &str = "#222222";
const TITLE_FONT_SIZE: f64 = 14.0;

/// The room that a panel needs, without margins.
#[derive(Clone, Copy)]
pub struct Extent {
    /// The width of the frame.
    pub width: f64,
    /// The height of the frame.
    pub height: f64,
    /// How far the frame, the title or the legend reaches to the right.
    pub reach: f64,
    /// How far names at the left of the frame reach out from it.
    pub left_reach: f64,
    /// The room for further lines between the title and the frame.
    pub headroom: f64,
}

impl Extent {
    pub fn new(title: &str, width: f64, height: f64) -> Self {
        Self { width, height, reach: width.max(text_width(title, TITLE_FONT_SIZE)), left_reach: 0.0, headroom: 0.0 }
    }
}

/// The title, and both axes with their ticks and labels.
pub fn frame(title: &str, extent: Extent, x_axis: &Axis, x_ticks: Vec<Tick>, y_axis: &Axis) -> Group {
    let height = extent.height;
    let mut rules = Group::new().set("stroke", INK).add(line((0.0, 0.0), (0.0, height)));
    let mut group = open_frame(title, extent, x_axis, x_ticks)
        .add(label(&y_axis.printed_label, (-height / 2.0, -46.0), "middle").set("transform", "rotate(-90)"));

    let most_y_ticks = if height > 200.0 || y_axis.is_whole { 7 } else { 5 };
    for tick in printed_ticks(y_axis, most_y_ticks) {
        let y = (1.0 - y_axis.share(tick.value)) * height;
        rules = rules.add(line((-4.0, y), (0.0, y)));
        group = group.add(label(&tick.label, (-7.0, y + 4.0), "end"));
    }
    group.add(rules)
}

/// The title and the horizontal axis.
pub fn open_frame(title: &str, extent: Extent, x_axis: &Axis, x_ticks: Vec<Tick>) -> Group {
    let Extent { width, height, headroom, .. } = extent;
    let title = label(title, (0.0, -14.0 - headroom), "start");
    let mut rules = Group::new().set("stroke", INK).add(line((0.0, height), (width, height)));
    let mut group = Group::new().add(title.set("font-size", TITLE_FONT_SIZE).set("font-weight", "bold")).add(label(
        &x_axis.printed_label,
        (width / 2.0, height + 36.0),
        "middle",
    ));

    for tick in x_ticks {
        let x = x_axis.share(tick.value) * width;
        rules = rules.add(line((x, height), (x, height + 4.0)));
        group = group.add(label(&tick.label, (x, height + 17.0), "middle"));
    }
    group.add(rules)
}

/// Ticks as in print: with a true minus sign, and on a linear axis with as many decimals on each.
pub fn printed_ticks(axis: &Axis, most: usize) -> Vec<Tick> {
    let mut ticks = axis.ticks(most);
    let are_plain = !axis.logarithmic && ticks.iter().all(|tick| !tick.label.contains(char::is_alphabetic));
    let most_decimals =
        ticks.iter().filter_map(|tick| tick.label.split_once('.')).map(|(_, digits)| digits.len()).max();

    for tick in &mut ticks {
        if are_plain && let Some(decimals) = most_decimals {
            tick.label = format!("{:.decimals$}", tick.value);
        }
        tick.label = tick.label.replace('-', "−");
    }
    ticks
}

/// A coordinate to two decimals, which keeps the file small.
pub fn short(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

pub fn line((x1, y1): (f64, f64), (x2, y2): (f64, f64)) -> Line {
    Line::new().set("x1", short(x1)).set("y1", short(y1)).set("x2", short(x2)).set("y2", short(y2))
}

/// `anchor` is the part of the text that lies at the point: `start`, `middle` or `end`.
pub fn label(text: &str, (x, y): (f64, f64), anchor: &str) -> Text {
    // XML forbids these two characters as well as control characters.
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
    Text::new(text).set("x", short(x)).set("y", short(y)).set("text-anchor", anchor)
}

/// A generous guess, since the viewer chooses the font.
pub fn text_width(text: &str, font_size: f64) -> f64 {
    text.chars().count() as f64 * 0.72 * font_size
}
