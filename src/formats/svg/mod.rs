//! Logos and plots as SVG. Letters of a logo are outlines, so that it looks the same without any font.
//!
//! A picture is a column of panels. As a tree of elements, a panel takes many times the memory of its text, so all
//! panels are measured first, and then drawn and written one at a time.

mod locus;
mod logo;
mod panel;
mod plot;
mod tracks;

use std::io::Write;
use std::iter::once;
use std::sync::Arc;

use svg::node::element::Group;

use self::panel::{Extent, INK};
use crate::Result;
use crate::motif::{Model, Stage};
use crate::plot::Plot;
use crate::track::Track;

/// The room around the frame of each panel, for its title and the labels of its axes.
const LEFT_MARGIN: f64 = 62.0;
const TOP_MARGIN: f64 = 32.0;
const RIGHT_MARGIN: f64 = 18.0;
const BOTTOM_MARGIN: f64 = 46.0;
const NARROWEST_PANEL: f64 = 60.0;

/// Writes the sequence logos that go with `stage`, one under another. If a model has no logo, nothing is written.
pub fn write_logos(models: &[Arc<Model>], stage: Stage, out: &mut (impl Write + ?Sized)) -> Result<()> {
    for piece in logo_pieces(models, stage)? {
        out.write_all(piece.as_bytes())?;
    }
    Ok(())
}

/// The logos of the counts, as text.
pub fn logos(models: &[Arc<Model>]) -> Result<String> {
    let mut text = String::new();
    for piece in logo_pieces(models, Stage::Counts)? {
        // Left to itself, a string would ask for up to twice the room that it needs.
        crate::memory::fallibly(|| text.try_reserve_exact(piece.len()))?;
        text.push_str(&piece);
    }
    Ok(text)
}

/// The plots, one under another.
pub fn plots(plots: &[Plot]) -> String {
    pieces(plots.iter().map(plot::extent).collect(), plots.iter().map(plot::draw)).collect()
}

/// A sequence with its sites.
pub fn locus(track: &Track) -> String {
    let layout = locus::Layout::new(track);
    pieces(vec![layout.extent()], once(layout.draw())).collect()
}

fn logo_pieces(models: &[Arc<Model>], stage: Stage) -> Result<impl Iterator<Item = String>> {
    for model in models {
        model.motif().counts_for("a logo", None)?;
    }
    let extents = models.iter().map(|model| logo::extent(model, stage)).collect();
    Ok(pieces(extents, models.iter().map(move |model| logo::draw(model, stage))))
}

/// The text of a picture in pieces: its opening, each panel, and its end.
fn pieces(extents: Vec<Extent>, panels: impl Iterator<Item = Group>) -> impl Iterator<Item = String> {
    let widest = extents.iter().map(|extent| extent.reach.ceil()).fold(NARROWEST_PANEL, f64::max);
    let left = extents.iter().map(|extent| extent.left_reach.ceil()).fold(LEFT_MARGIN, f64::max);
    let width = left + widest + RIGHT_MARGIN;
    let mut height = 0.0;
    let mut frame_tops = Vec::new();
    for extent in extents {
        frame_tops.push(height + TOP_MARGIN + extent.headroom);
        height += TOP_MARGIN + extent.headroom + extent.height + BOTTOM_MARGIN;
    }

    let opening = format!(
        r#"<svg height="{height}" viewBox="0 0 {width} {height}" width="{width}" xmlns="http://www.w3.org/2000/svg">
<rect fill="white" height="{height}" width="{width}"/>
<g fill="{INK}" font-family="Helvetica, Arial, sans-serif" font-size="12">
"#
    );
    let placed = panels.zip(frame_tops).map(move |(panel, top)| {
        let panel = panel.set("transform", format!("translate({left} {top})"));
        format!("{panel}\n")
    });
    once(opening).chain(placed).chain(once("</g>\n</svg>\n".to_owned()))
}
