//! A sequence with its sites as named arrows, between its rulers.

use svg::node::element::{Group, Polygon, Polyline};

use super::panel::{Extent, INK, label, line, short, text_width};
use crate::alphabet::Strand;
use crate::text::{exact, grouped};
use crate::track::{Arrow, Lanes, Ruler, Track};

const WIDTH: f64 = 860.0;
const FONT_SIZE: f64 = 11.0;
const LANE_HEIGHT: f64 = 16.0;
const ARROW_HEIGHT: f64 = 10.0;
/// A site in a long sequence would otherwise be too thin to show its direction.
const SHORTEST_ARROW: f64 = 7.0;
const LABEL_GAP: f64 = 3.0;
/// Of more sites than this the best are drawn, and the legend says so.
const MOST_ARROWS: usize = 60;
/// Letters are written where each has this much room.
const NARROWEST_LETTER: f64 = 7.0;
const RULER_HEIGHT: f64 = 44.0;
/// From the top of the panel to the first lane, with room for the caption and the mark of the transcription start.
const HEAD_HEIGHT: f64 = 34.0;
/// By [`Arrow::grade`]. They differ in lightness, so that they can be told apart in grey.
const FILLS: [&str; 3] = ["#08306b", "#3f8fc5", "#b5d4e9"];

const EDITED: &str = "#c2185b";

struct PlacedArrow<'a> {
    arrow: &'a Arrow,
    is_lost: bool,
    lane: usize,
    left: f64,
    right: f64,
}

/// A track whose arrows have their places.
pub struct Layout<'a> {
    track: &'a Track,
    arrows: Vec<PlacedArrow<'a>>,
    lanes: usize,
    /// The sites in the part that is shown, drawn or not.
    in_sight: usize,
}

impl<'a> Layout<'a> {
    pub fn new(track: &'a Track) -> Self {
        let is_shown = |arrow: &&Arrow| arrow.span.end > track.shown.start && arrow.span.start < track.shown.end;
        let in_sight = track.arrows.iter().filter(is_shown);
        let mut layout = Self { track, arrows: Vec::new(), lanes: 1, in_sight: in_sight.clone().count() };
        let mut lanes = Lanes::default();
        let lost = track.lost.iter().filter(is_shown).map(|arrow| (arrow, true));
        for (arrow, is_lost) in lost.chain(in_sight.take(MOST_ARROWS).map(|arrow| (arrow, false))) {
            let left = layout.x(arrow.span.start as f64).clamp(0.0, WIDTH - SHORTEST_ARROW);
            let right = layout.x(arrow.span.end as f64).clamp(left + SHORTEST_ARROW, WIDTH);
            let taken = left as usize..(label_end(arrow, right) + LABEL_GAP) as usize;
            let lane = lanes.place(taken, usize::MAX).unwrap_or(0);
            layout.arrows.push(PlacedArrow { arrow, is_lost, lane, left, right });
        }
        Self { lanes: lanes.count().max(1), ..layout }
    }

    /// The left edge of the letter at `offset`.
    fn x(&self, offset: f64) -> f64 {
        (offset - self.track.shown.start as f64) * self.letter_width()
    }

    fn letter_width(&self) -> f64 {
        WIDTH / self.track.shown.len().max(1) as f64
    }

    fn has_letters(&self) -> bool {
        self.letter_width() >= NARROWEST_LETTER
    }

    /// Where the first ruler lies. The lanes are stacked upward from it, so the best sites are nearest the sequence.
    fn ruler_top(&self) -> f64 {
        HEAD_HEIGHT + LANE_HEIGHT * (self.lanes + usize::from(self.has_letters())) as f64
    }

    fn legend_top(&self) -> f64 {
        self.ruler_top() + RULER_HEIGHT * self.track.rulers.len() as f64 + 10.0
    }

    pub fn extent(&self) -> Extent {
        let mut extent = Extent::new(&self.track.title, WIDTH, self.legend_top() - 4.0);
        // The last mark's number is centred on the right edge.
        extent.reach = extent.reach.max(WIDTH + 30.0).max(text_width(&self.track.caption, FONT_SIZE));
        extent.reach = extent.reach.max(0.8 * text_width(&self.note(), FONT_SIZE));
        for placed in &self.arrows {
            extent.reach = extent.reach.max(label_end(placed.arrow, placed.right));
        }
        extent
    }

    pub fn draw(&self) -> Group {
        let track = self.track;
        let mut group = Group::new()
            .set("font-size", FONT_SIZE)
            .add(label(&track.title, (0.0, -14.0), "start").set("font-size", 14).set("font-weight", "bold"))
            .add(label(&track.caption, (0.0, 3.0), "start"))
            .add(self.transcription_start())
            .add(self.letters())
            .add(self.edits());
        for placed in &self.arrows {
            group = group.add(self.named_arrow(placed));
        }
        for (index, ruler) in track.rulers.iter().enumerate() {
            group = group.add(self.ruler(ruler, self.ruler_top() + RULER_HEIGHT * index as f64));
        }
        group.add(self.legend())
    }

    fn named_arrow(&self, placed: &PlacedArrow<'_>) -> Group {
        let middle = HEAD_HEIGHT + LANE_HEIGHT * ((self.lanes - placed.lane) as f64 - 0.5);
        let name = label(&placed.arrow.label, (placed.right + LABEL_GAP, middle + 4.0), "start");
        let shape = match placed.arrow.strand {
            Strand::Plus => arrow(placed.left, placed.right, middle),
            Strand::Minus => arrow(placed.right, placed.left, middle),
        };
        let shape = if placed.is_lost { hollow(shape) } else { shape.set("fill", FILLS[placed.arrow.grade()]) };
        Group::new().add(shape).add(name)
    }

    fn letters(&self) -> Group {
        let mut group = Group::new().set("font-family", "Courier, monospace");
        for offset in self.track.shown.clone().filter(|_| self.has_letters()) {
            let letter = char::from(self.track.letters[offset]).to_string();
            let letter = label(&letter, (self.x(offset as f64 + 0.5), self.ruler_top() - 4.0), "middle");
            let is_edited = self.track.is_edited[offset];
            group = group.add(if is_edited { letter.set("fill", EDITED).set("font-weight", "bold") } else { letter });
        }
        group
    }

    /// A wedge at each deletion, and where there is no room for letters, a stroke at each one that was typed.
    fn edits(&self) -> Group {
        let y = self.ruler_top();
        let mut group = Group::new().set("fill", EDITED).set("stroke", EDITED);
        for offset in self.track.shown.clone() {
            let x = short(self.x(offset as f64));
            if self.track.follows_deletion(offset) {
                group = group.add(
                    Polygon::new()
                        .set("points", format!("{x},{} {},{} {},{}", y - 3.0, x - 3.0, y + 4.0, x + 3.0, y + 4.0)),
                );
            } else if self.track.is_edited[offset] && !self.has_letters() {
                group = group.add(line((x, y - 3.0), (x, y + 4.0)).set("stroke-width", 2));
            }
        }
        group
    }

    /// A bent arrow, as gene diagrams have it. A promoter that ends just before it gets it too.
    fn transcription_start(&self) -> Group {
        let shown = self.track.shown.start as i64..=self.track.shown.end as i64;
        let Some(anchor) = self.track.anchor.filter(|anchor| shown.contains(anchor)) else { return Group::new() };
        let x = short(self.x(anchor as f64));
        let top = HEAD_HEIGHT - 10.0;
        let bent = format!("{x},{} {x},{top} {},{top}", HEAD_HEIGHT, x + 12.0);
        let head = format!("{},{} {},{top} {},{}", x + 11.0, top - 3.5, x + 17.0, x + 11.0, top + 3.5);
        Group::new()
            .add(line((x, HEAD_HEIGHT), (x, self.ruler_top())).set("stroke", "#cccccc").set("stroke-dasharray", "3 3"))
            .add(Polyline::new().set("points", bent).set("fill", "none").set("stroke", INK))
            .add(Polygon::new().set("points", head))
            .add(label("TSS", (x - 4.0, top + 4.0), "end"))
    }

    fn ruler(&self, ruler: &Ruler, y: f64) -> Group {
        let mut rules = Group::new().set("stroke", INK).add(line((0.0, y), (WIDTH, y)));
        let mut group = Group::new().add(label(&ruler.label, (WIDTH / 2.0, y + 32.0), "middle").set("font-size", 12));
        for mark in self.track.marks(ruler, &self.track.shown, if ruler.is_signed { 12 } else { 9 }) {
            let x = self.x(mark.offset as f64 + 0.5);
            rules = rules.add(line((x, y), (x, y + 4.0)));
            group = group.add(label(&mark.label, (x, y + 16.0), "middle"));
        }
        group.add(rules)
    }

    /// It has only the grades that occur.
    fn legend(&self) -> Group {
        let [strong, middling] = Arrow::GRADES.map(exact);
        let names = [format!("p ≤ {strong}"), format!("{strong} < p ≤ {middling}"), format!("p > {middling}")];
        let y = self.legend_top();
        let mut group = Group::new();
        let mut x = 0.0;
        for (grade, name) in names.iter().enumerate() {
            if self.arrows.iter().any(|placed| !placed.is_lost && placed.arrow.grade() == grade) {
                group = group.add(arrow(x, x + 16.0, y).set("fill", FILLS[grade]));
                group = group.add(label(name, (x + 20.0, y + 4.0), "start"));
                x += 24.0 + text_width(name, FONT_SIZE);
            }
        }
        if self.arrows.iter().any(|placed| placed.is_lost) {
            group =
                group.add(hollow(arrow(x, x + 16.0, y))).add(label("lost by the edits", (x + 20.0, y + 4.0), "start"));
        }
        group.add(label(&self.note(), (0.0, y + 22.0), "start"))
    }

    fn note(&self) -> String {
        let track = self.track;
        let mut note =
            "An arrow points the way that its motif reads, and names the factors that describe its site.".to_owned();
        if track.shown.clone().any(|offset| track.is_edited[offset]) {
            note += " Edits are red.";
        }
        if track.shown.clone().any(|offset| track.follows_deletion(offset)) {
            note += " A red wedge is a deletion.";
        }
        if self.in_sight > MOST_ARROWS {
            note += &format!(" The best {MOST_ARROWS} of {} sites are drawn.", grouped(self.in_sight));
        }
        note
    }
}

/// Where the name ends of an arrow that ends at `right`.
fn label_end(arrow: &Arrow, right: f64) -> f64 {
    right + LABEL_GAP + text_width(&arrow.label, FONT_SIZE)
}

fn hollow(arrow: Polygon) -> Polygon {
    arrow.set("fill", "white").set("stroke", EDITED).set("stroke-width", 1).set("stroke-dasharray", "2 1")
}

/// A block arrow from `tail` to `tip`, centred on `y`.
fn arrow(tail: f64, tip: f64, y: f64) -> Polygon {
    let neck = tip - (ARROW_HEIGHT / 2.0).copysign(tip - tail);
    let top = y - ARROW_HEIGHT / 2.0;
    let bottom = y + ARROW_HEIGHT / 2.0;
    let corners = [(tail, top), (neck, top), (tip, y), (neck, bottom), (tail, bottom)];
    let points = corners.map(|(x, y)| format!("{},{}", short(x), short(y))).join(" ");
    Polygon::new().set("points", points).set("stroke", FILLS[0]).set("stroke-width", 0.5)
}
