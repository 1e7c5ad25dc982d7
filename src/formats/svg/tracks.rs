//! Named lines with their sites, as the inside of a panel.

use svg::node::element::{Group, Rectangle};

use super::panel::{Extent, label, line, short};
use crate::alphabet::Strand;
use crate::plot::{Axis, NAMED_KINDS, Track, Tracks};

/// The height of each line's row.
pub const PITCH: f64 = 18.0;
const SITE_HEIGHT: f64 = 7.0;
/// A site is drawn this wide at least, so that it shows on a long sequence.
const NARROWEST_SITE: f64 = 2.5;
/// Longer names lose their middle, because both ends may tell them apart.
const LONGEST_NAME: usize = 44;
/// Okabe and Ito's colours, and grey for all further kinds.
const COLOURS: [&str; NAMED_KINDS + 1] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#b5b5b5"];

pub fn name(track: &Track) -> String {
    let letters: Vec<char> = track.name.chars().collect();
    if letters.len() <= LONGEST_NAME {
        return track.name.clone();
    }
    let half = LONGEST_NAME / 2;
    letters[..half].iter().chain(&['…']).chain(&letters[letters.len() - half + 1..]).collect()
}

/// An empty group that gives its members the colour of a kind of site.
pub fn coloured(kind: usize) -> Group {
    Group::new().set("fill", COLOURS[kind.min(NAMED_KINDS)])
}

pub fn rectangle(left: f64, top: f64, width: f64, height: f64) -> Rectangle {
    Rectangle::new().set("x", short(left)).set("y", short(top)).set("width", short(width)).set("height", short(height))
}

pub fn draw(tracks: &Tracks, axis: &Axis, extent: Extent) -> Group {
    let x = |position: f64| axis.share(position) * extent.width;
    let middle = |index: usize| (index as f64 + 0.5) * PITCH;

    let mut group = Group::new();
    let mut rules = Group::new().set("stroke", "#777777");
    for (index, track) in tracks.tracks.iter().enumerate() {
        group = group.add(label(&name(track), (-8.0, middle(index) + 4.0), "end"));
        rules = rules.add(line((x(track.span.start), middle(index)), (x(track.span.end), middle(index))));
    }
    group = group.add(rules);

    // The kinds with a colour of their own lie on top of the grey ones.
    for kind in (0..tracks.kinds.len()).rev() {
        let mut boxes = coloured(kind);
        for (index, track) in tracks.tracks.iter().enumerate() {
            for site in track.sites.iter().filter(|site| site.kind == kind) {
                let top = match site.strand {
                    _ if !tracks.has_strands => middle(index) - SITE_HEIGHT / 2.0,
                    Strand::Plus => middle(index) - SITE_HEIGHT,
                    Strand::Minus => middle(index),
                };
                let width = (x(site.span.end) - x(site.span.start)).max(NARROWEST_SITE);
                boxes = boxes.add(rectangle(x(site.span.start), top, width, SITE_HEIGHT));
            }
        }
        group = group.add(boxes);
    }
    group
}
