//! A plot as a panel, with its legend on the right.

use svg::node::element::{Circle, Group, Polyline};

use super::panel::{self, Extent, label, line, short, text_width};
use super::tracks::{self, rectangle};
use crate::plot::{Plot, Role, Series, Shape};

const HEIGHT: f64 = 260.0;
const HISTOGRAM_HEIGHT: f64 = 150.0;
/// From the frame's right edge to the names in the legend.
const LEGEND_INDENT: f64 = 40.0;
const LEGEND_PITCH: f64 = 18.0;
/// The subject is broken into lines of about this many characters, at the dots between its parts.
const SUBJECT_LENGTH: usize = 100;
const SUBJECT_PITCH: f64 = 15.0;

/// Equal axes, as a ROC curve has, get equal lengths.
fn is_square(plot: &Plot) -> bool {
    plot.x.range == plot.y.range && plot.tracks.is_none() && !plot.y.is_whole
}

pub fn extent(plot: &Plot) -> Extent {
    let width = if is_square(plot) { HEIGHT } else { 2.0 * HEIGHT };
    let legend = legend(plot, width);
    let is_histogram = plot.series.iter().any(|series| matches!(series.shape, Shape::Columns { .. }));
    let height = match &plot.tracks {
        Some(lines) => (lines.tracks.len() as f64 * tracks::PITCH + 6.0).max(legend.len() as f64 * LEGEND_PITCH - 30.0),
        None if is_histogram => HISTOGRAM_HEIGHT,
        None => HEIGHT,
    };

    let mut extent = Extent::new(&plot.title, width, height);
    for entry in &legend {
        extent.reach = extent.reach.max(width + LEGEND_INDENT + text_width(entry.name, 12.0));
    }
    for text in subject_lines(plot) {
        extent.reach = extent.reach.max(text_width(&text, 12.0));
        extent.headroom += SUBJECT_PITCH;
    }
    for track in plot.tracks.iter().flat_map(|lines| &lines.tracks) {
        extent.left_reach = extent.left_reach.max(text_width(&tracks::name(track), 12.0) + 20.0);
    }
    extent
}

pub fn draw(plot: &Plot) -> Group {
    let extent = extent(plot);
    let x_ticks = panel::printed_ticks(&plot.x, if is_square(plot) { 7 } else { 9 });
    let mut group = match &plot.tracks {
        Some(_) => panel::open_frame(&plot.title, extent, &plot.x, x_ticks),
        None => panel::frame(&plot.title, extent, &plot.x, x_ticks, &plot.y),
    };
    for (index, text) in subject_lines(plot).iter().enumerate() {
        let y = (index + 1) as f64 * SUBJECT_PITCH - extent.headroom - 13.0;
        group = group.add(label(text, (0.0, y), "start").set("fill", "#555555"));
    }

    for series in &plot.series {
        group = group.add(marks(series, plot, extent));
    }
    if let Some(lines) = &plot.tracks {
        group = group.add(tracks::draw(lines, &plot.x, extent));
    }
    for (index, entry) in legend(plot, extent.width).into_iter().enumerate() {
        let row = entry.sample.add(label(entry.name, (extent.width + LEGEND_INDENT, 4.0), "start"));
        group = group.add(row.set("transform", format!("translate(0 {})", 6.0 + index as f64 * LEGEND_PITCH)));
    }
    group
}

fn subject_lines(plot: &Plot) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in plot.subject.split(" · ").filter(|part| !part.is_empty()) {
        match lines.last_mut() {
            Some(last) if last.len() + part.len() < SUBJECT_LENGTH => *last = format!("{last} · {part}"),
            _ => lines.push(part.to_owned()),
        }
    }
    lines
}

struct LegendEntry<'a> {
    name: &'a str,
    /// What it stands for, drawn around a height of 0.
    sample: Group,
}

fn legend(plot: &Plot, frame_width: f64) -> Vec<LegendEntry<'_>> {
    let mut entries = Vec::new();
    let mut add = |name, sample: Group| entries.push(LegendEntry { name, sample: Group::new().add(sample) });
    let left = frame_width + 14.0;
    if let Some(lines) = &plot.tracks {
        for (kind, name) in lines.kinds.iter().enumerate() {
            add(name.as_str(), tracks::coloured(kind).add(rectangle(left + 5.0, -4.0, 10.0, 8.0)));
        }
        if lines.has_strands && !lines.kinds.is_empty() {
            for (name, top) in [("+ strand, above the line", -6.0), ("− strand, below the line", 0.0)] {
                let outline = Group::new().set("stroke", "#777777").set("fill", "none");
                add(name, outline.add(line((left, 0.0), (left + 20.0, 0.0))).add(rectangle(left + 6.0, top, 8.0, 6.0)));
            }
        }
    }
    for series in plot.series.iter().filter(|series| !series.name.is_empty()) {
        let group = styled_group(series);
        let sample = match series.shape {
            Shape::Points => group.add(dot((left + 10.0, 0.0))),
            Shape::Line => group.add(line((left, 0.0), (left + 20.0, 0.0))),
            Shape::Bars => group.add(line((left + 10.0, -6.0), (left + 10.0, 6.0))),
            Shape::Columns { .. } => group.add(rectangle(left + 5.0, -5.0, 10.0, 10.0)),
        };
        add(series.name.as_str(), sample);
    }
    entries
}

/// The line, bars or dots of one series.
fn marks(series: &Series, plot: &Plot, extent: Extent) -> Group {
    let place =
        |&(x, y): &(f64, f64)| (short(plot.x.share(x) * extent.width), short((1.0 - plot.y.share(y)) * extent.height));
    let points = series.points.iter().map(place);

    let mut group = styled_group(series);
    match series.shape {
        Shape::Line => {
            let corners: Vec<String> = points.map(|(x, y)| format!("{x},{y}")).collect();
            group = group.add(Polyline::new().set("points", corners.join(" ")));
        }
        Shape::Bars => {
            for (x, y) in points {
                group = group.add(line((x, extent.height), (x, y)));
            }
        }
        Shape::Columns { width } => {
            for &(x, y) in &series.points {
                let (left, top) = place(&(x - width / 2.0, y));
                let (right, _) = place(&(x + width / 2.0, y));
                // A column that the end of the axis cuts off still shows.
                let width = (right - left).max(1.0);
                group = group.add(rectangle(left, top, width, extent.height - top));
            }
        }
        Shape::Points => {
            for point in points {
                group = group.add(dot(point));
            }
        }
    }
    group
}

/// An empty group that gives its members the look of `series`.
fn styled_group(series: &Series) -> Group {
    // These are Okabe and Ito's colours, which colour-blind readers can tell apart.
    let colour = match series.role {
        Role::Main => "#0072b2",
        Role::Second => "#e69f00",
        Role::Reference => "#999999",
        Role::Marker => "#d55e00",
        // A map gives all of those to motifs, so the strands have Paul Tol's indigo and olive.
        Role::PlusStrand => "#332288",
        Role::MinusStrand => "#999933",
    };
    if series.shape == Shape::Points {
        return Group::new().set("fill", colour).set("fill-opacity", 0.7);
    }
    if matches!(series.shape, Shape::Columns { .. }) {
        return Group::new().set("fill", colour);
    }
    let pen =
        Group::new().set("stroke", colour).set("stroke-width", 1.8).set("fill", "none").set("stroke-linejoin", "round");
    match series.role {
        Role::Reference | Role::Marker => pen.set("stroke-dasharray", "5 3"),
        Role::Main | Role::Second | Role::PlusStrand | Role::MinusStrand => pen,
    }
}

fn dot((x, y): (f64, f64)) -> Circle {
    Circle::new().set("cx", x).set("cy", y).set("r", 2.5)
}
