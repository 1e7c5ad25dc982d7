//! The table under the track: as many columns as there is room for.

use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::listing::Row;
use crate::alphabet::Strand;
use crate::study::{LocusReport, family_of};
use crate::text::grouped;
use crate::tui::draw::{Canvas, Fate, chance, fit, shortened};

const NAME_WIDTH: usize = 15;
const P_WIDTH: usize = 7;
const MATCH_WIDTH: usize = 20;
const FAMILY_WIDTH: usize = 26;
/// From these widths of the view on, it has the column of the genome's position, and that of the family.
const WIDTH_FOR_GENOME: usize = 72;
const WIDTH_FOR_FAMILY: usize = 96;

pub struct Table<'a> {
    report: &'a LocusReport,
    width: usize,
    position_width: usize,
    /// The room for the position in the genome, where the first position is from the transcription start.
    genome_width: Option<usize>,
}

impl<'a> Table<'a> {
    pub fn new(report: &'a LocusReport, width: usize) -> Self {
        let track = &report.track;
        let mut widths = track.rulers.iter().map(|ruler| {
            let at_ends = [0, track.letters.len()].map(|offset| ruler.label_at(offset).width());
            at_ends[0].max(at_ends[1]).max(ruler.word.len())
        });
        let position_width = widths.next().unwrap_or(0);
        Self { report, width, position_width, genome_width: widths.next().filter(|_| width >= WIDTH_FOR_GENOME) }
    }

    pub fn header(&self) -> String {
        let rulers = &self.report.track.rulers;
        let genome = rulers.get(1).map_or(String::new(), |ruler| format!("{}  ", ruler.word));
        let cells = Cells {
            name: "factor",
            position: format!("{}  ", rulers[0].word),
            genome,
            p_value: "p-value",
            word: "match",
            family: "family",
            also: "look-alikes",
        };
        format!(" {}", self.text(&cells))
    }

    pub fn line(&self, canvas: &Canvas<'_>, row: &Row<'_>) -> Line<'static> {
        let hit = row.hit;
        let direction = if hit.hit.place.strand() == Strand::Plus { "►" } else { "◄" };
        let start = match hit.rel_position {
            Some(_) => self.report.track.rulers[0].label_at(self.report.track.origins[hit.span.start]),
            None => grouped(hit.start),
        };
        let text = self.text(&Cells {
            name: &name_of(row),
            position: format!("{start} {direction}"),
            genome: format!("{} {}", grouped(hit.start), hit.strand.sign()),
            p_value: &chance(hit.hit.p_value),
            word: &hit.word,
            family: family_of(&hit.motif).unwrap_or_default(),
            also: &if row.is_look_alike { String::new() } else { row.site.also(", ") },
        });
        Span::styled(text, if row.fate == Fate::Gained { canvas.theme.good } else { canvas.theme.text }).into()
    }

    fn text(&self, cells: &Cells<'_>) -> String {
        let mut text = format!("{} {:>2$}", fit(cells.name, NAME_WIDTH), cells.position, self.position_width + 2);
        if let Some(width) = self.genome_width {
            text += &format!(" {:>1$}", cells.genome, width + 3);
        }
        text += &format!(" {:>P_WIDTH$} {}", cells.p_value, fit(cells.word, MATCH_WIDTH));
        if self.width >= WIDTH_FOR_FAMILY {
            text += &format!(" {}", fit(cells.family, FAMILY_WIDTH));
        }
        if text.width() + "look-alikes".len() + 2 <= self.width {
            text += &format!(" {}", cells.also);
        }
        shortened(text.trim_end(), self.width.saturating_sub(1))
    }
}

struct Cells<'a> {
    name: &'a str,
    position: String,
    genome: String,
    p_value: &'a str,
    word: &'a str,
    family: &'a str,
    also: &'a str,
}

/// A look-alike is indented, and a site says how many it has.
fn name_of(row: &Row<'_>) -> String {
    let title = row.hit.motif.title();
    match row.site.other_factors().len() {
        _ if row.is_look_alike => format!("  {title}"),
        0 => title.to_owned(),
        others => {
            let count = format!(" +{others}");
            shortened(title, NAME_WIDTH - count.len()) + &count
        }
    }
}

/// What the table may have no room for, about the selected row.
pub fn caption(row: &Row<'_>) -> String {
    let motif = &row.hit.motif;
    let mut caption = motif.title().to_owned();
    if let Some(family) = family_of(motif) {
        caption += &format!(" · {family}");
    }
    match row.site.also(", ") {
        _ if row.is_look_alike => format!("{caption}: the same site as {}", row.site.best.motif.title()),
        also if also.is_empty() => caption,
        also => format!("{caption}; also {also}"),
    }
}
