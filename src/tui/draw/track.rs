//! A sequence on its rulers, with its sites stacked under it as named arrows.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::{Canvas, Target, shortened, take_top};
use crate::alphabet::{Alphabet, Strand};
use crate::track::{Arrow, Lanes, Ruler, Track};

const LONGEST_LABEL: usize = 14;
/// Each arrow gets this many cells of the screen. With fewer, the names would fill it and hide the best sites.
const CELLS_AN_ARROW: usize = 18;

/// What became of a site at the last change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Gained,
    Lost,
}

/// An arrow as the screen shows it.
pub struct ShownArrow {
    pub arrow: Arrow,
    pub fate: Fate,
    /// The row of the table that a click on it selects.
    pub row: Option<usize>,
}

/// Lays the offsets that are shown on the columns of the screen. A letter never takes more than one.
pub struct Scale {
    pub shown: Range<usize>,
    columns: usize,
}

impl Scale {
    pub fn new(shown: Range<usize>, width: u16) -> Self {
        Self { columns: shown.len().min(width.into()), shown }
    }

    pub fn has_letters(&self) -> bool {
        self.shown.len() == self.columns
    }

    pub fn column_of(&self, offset: usize) -> usize {
        let inside = offset.saturating_sub(self.shown.start).min(self.shown.len().saturating_sub(1));
        inside * self.columns / self.shown.len().max(1)
    }

    /// As [`Scale::column_of`], but an offset that is out of sight gets a column that is too.
    fn signed_column_of(&self, offset: i64) -> i64 {
        ((offset - self.shown.start as i64) * self.columns as i64).div_euclid(self.shown.len().max(1) as i64)
    }

    /// The columns that `span` covers, if it is in sight.
    fn columns_of(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let is_in_sight = span.end > self.shown.start && span.start < self.shown.end;
        is_in_sight.then(|| self.column_of(span.start)..self.column_of(span.end - 1) + 1)
    }
}

/// One row of `area`, from the column `left` on.
fn from_column(area: Rect, left: usize, width: usize) -> Rect {
    Rect { x: area.x + left as u16, width: width as u16, height: 1, ..area }.intersection(area)
}

/// Draws the rulers and then the letters, or a line where they do not fit, and takes those rows from `area`.
/// The letters of `selected` stand out, and so does the one at the offset `cursor`.
pub fn sequence(
    canvas: &mut Canvas<'_>,
    area: &mut Rect,
    track: &Track,
    scale: &Scale,
    alphabet: Alphabet,
    selected: Option<&Range<usize>>,
    cursor: Option<usize>,
) {
    for (index, ruler) in track.rulers.iter().enumerate().rev() {
        let style = if index == 0 { canvas.theme.text } else { canvas.theme.quiet };
        canvas.line(area, Span::styled(numbers(track, ruler, scale), style));
    }
    let selected = selected.and_then(|span| scale.columns_of(span)).unwrap_or_default();
    let start = track.anchor.map(|anchor| scale.signed_column_of(anchor));

    let edited: Vec<usize> = scale
        .shown
        .clone()
        .filter(|&offset| track.is_edited[offset] || track.follows_deletion(offset))
        .map(|offset| scale.column_of(offset))
        .collect();

    let cell = |column: usize| {
        let is_selected = selected.contains(&column);
        let from_start = start.map(|start| column as i64 - start);
        if scale.has_letters() {
            let offset = scale.shown.start + column;
            let letter = char::from(track.letters[offset]);
            let style = match cursor {
                Some(cursor) if cursor == offset => canvas.theme.selection,
                _ if track.follows_deletion(offset) => canvas.theme.error.underlined(),
                _ if track.is_edited[offset] => canvas.theme.warning,
                Some(_) if is_selected => canvas.theme.focus,
                None if is_selected => canvas.theme.letter(alphabet, letter.to_ascii_uppercase()),
                _ => canvas.theme.text,
            };
            return Span::styled(letter.to_string(), style);
        }
        // The gene is drawn thicker than what lies upstream of it.
        match from_start {
            _ if edited.contains(&column) => Span::styled("*", canvas.theme.warning),
            _ if is_selected => Span::styled("━", canvas.theme.focus),
            Some(0) => canvas.heading("↱"),
            Some(1..) => canvas.quiet("═"),
            _ => canvas.quiet("─"),
        }
    };
    let line: Line<'_> = (0..scale.columns).map(cell).collect();
    canvas.line(area, line);
}

/// Each number follows a tick that stands over its letter.
fn numbers(track: &Track, ruler: &Ruler, scale: &Scale) -> String {
    let widest = [scale.shown.start, scale.shown.end].map(|offset| ruler.label_at(offset).width()).into_iter().max();
    let mut text = String::new();
    for mark in track.marks(ruler, &scale.shown, scale.columns / (widest.unwrap_or(0) + 3)) {
        let column = scale.column_of(mark.offset);
        let label = if ruler.is_signed && mark.label == "0" { "TSS" } else { &mark.label };
        if column >= text.width() && column + 1 + label.width() <= scale.columns {
            text += &format!("{}╷{label}", " ".repeat(column - text.width()));
        }
    }
    text
}

/// An arrow as text, and the column that it starts in.
struct Glyphs {
    left: usize,
    text: String,
}

impl Glyphs {
    /// The name goes inside an arrow that is long enough, and otherwise beside it.
    fn new(shown: &ShownArrow, columns: Range<usize>, width: usize) -> Self {
        let sign = match shown.fate {
            Fate::Kept => "",
            Fate::Gained => "+",
            Fate::Lost => "−",
        };
        let name = format!("{sign}{}", shortened(&shown.arrow.label, LONGEST_LABEL));
        let stroke = if shown.fate == Fate::Lost { "┄" } else { "━" };
        let room = columns.len() - 1;
        let inside = room.checked_sub(name.width());
        let shaft = match inside {
            Some(spare) => format!("{}{name}{}", stroke.repeat(spare / 2), stroke.repeat(spare - spare / 2)),
            None => stroke.repeat(room),
        };
        let arrow = match shown.arrow.strand {
            Strand::Plus => format!("{shaft}►"),
            Strand::Minus => format!("◄{shaft}"),
        };
        match inside {
            Some(_) => Self { left: columns.start, text: arrow },
            None if columns.end + name.width() <= width => Self { left: columns.start, text: arrow + &name },
            None => Self { left: columns.start.saturating_sub(name.width()), text: name + &arrow },
        }
    }

    /// With a column to spare, so that two names never run together.
    fn columns(&self) -> Range<usize> {
        self.left..self.left + self.text.width() + 1
    }
}

/// Stacks the best of `arrows` in `area`. They are in order of merit, and that of the row `selected` is always drawn.
/// Returns how many of the sites in sight are not.
pub fn arrows(
    canvas: &mut Canvas<'_>,
    area: Rect,
    scale: &Scale,
    arrows: &[ShownArrow],
    selected: Option<usize>,
) -> usize {
    let is_selected = |shown: &ShownArrow| shown.row.is_some() && shown.row == selected;
    let mut in_sight: Vec<(&ShownArrow, Glyphs)> = Vec::new();
    for shown in arrows {
        if let Some(columns) = scale.columns_of(&shown.arrow.span) {
            in_sight.push((shown, Glyphs::new(shown, columns, area.width.into())));
        }
    }
    let room = area.area() as usize / CELLS_AN_ARROW;

    // The best of what has come or gone is drawn first, but never crowds out what has stayed.
    let mut changes = 0;
    in_sight.sort_by_cached_key(|(shown, _)| {
        changes += usize::from(shown.fate != Fate::Kept);
        match shown.fate {
            Fate::Gained | Fate::Lost if changes <= room / 3 => Claim::Change,
            Fate::Lost => Claim::Last,
            Fate::Kept | Fate::Gained => Claim::Site,
        }
    });
    let stack = |in_sight: &[(&ShownArrow, Glyphs)]| -> Vec<Option<usize>> {
        let mut lanes = Lanes::default();
        let place = |(index, (_, glyphs)): (usize, &(_, Glyphs))| {
            if index < room { lanes.place(glyphs.columns(), area.height.into()) } else { None }
        };
        in_sight.iter().enumerate().map(place).collect()
    };

    // The selection moves no other arrow, unless it would have no room.
    let mut lanes = stack(&in_sight);
    if let Some(index) = in_sight.iter().position(|(shown, _)| is_selected(shown))
        && lanes[index].is_none()
    {
        in_sight[..=index].rotate_right(1);
        lanes = stack(&in_sight);
    }

    for ((shown, glyphs), lane) in in_sight.iter().zip(&lanes) {
        let Some(lane) = *lane else { continue };
        let mut below = area;
        take_top(&mut below, lane as u16);
        let place = from_column(below, glyphs.left, glyphs.text.width());
        let style = if is_selected(shown) { canvas.theme.selection } else { style_of(canvas, shown) };
        canvas.render(Span::styled(&glyphs.text, style), place);
        if let Some(row) = shown.row {
            canvas.landmarks.add(place, Target::Row(row));
        }
    }
    in_sight.iter().zip(&lanes).filter(|((shown, _), lane)| lane.is_none() && shown.fate != Fate::Lost).count()
}

/// The order in which arrows get room.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Change,
    Site,
    Last,
}

fn style_of(canvas: &Canvas<'_>, shown: &ShownArrow) -> Style {
    let theme = canvas.theme;
    match shown.fate {
        Fate::Gained => theme.good,
        Fate::Lost => theme.error,
        Fate::Kept => [theme.plot[0].bold(), theme.plot[0], theme.quiet][shown.arrow.grade()],
    }
}
