//! The numbers around the editor's text: its lines, and the motif's positions. They are no part of the text.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthChar;

use crate::formats::matrix::{lines_of_positions, positions_along};
use crate::motif::Motif;
use crate::tui::draw::{Canvas, take_top};

const POSITIONS_HEADING: &str = "pos";
/// The editor's own.
const TAB_WIDTH: usize = 4;
/// Where a text runs along the motif is judged by this many of its lines.
const LINES_TO_JUDGE_BY: usize = 60;

/// How the positions lie in a text.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Positions {
    #[default]
    Unknown,
    /// Each has a line. These are their indices.
    Down(Vec<usize>),
    /// They run along the lines.
    Across(Vec<RuledLine>),
}

/// The screen columns of each position on one line.
#[derive(Debug, Clone, PartialEq)]
pub struct RuledLine {
    index: usize,
    cells: Vec<Range<usize>>,
}

impl Positions {
    /// `motif` is what `lines` read as, if they are valid.
    pub fn of(lines: &[String], motif: Option<&Motif>) -> Self {
        if let Some(indices) = motif.and_then(|motif| lines_of_positions(lines, motif)) {
            return Self::Down(indices);
        }
        let ruled = |(index, line): (usize, &String)| {
            let on_screen = |cell: Range<usize>| width_of(&line[..cell.start])..width_of(&line[..cell.end]);
            Some(RuledLine { index, cells: positions_along(line, motif)?.into_iter().map(on_screen).collect() })
        };
        let ruled: Vec<RuledLine> = lines.iter().enumerate().take(LINES_TO_JUDGE_BY).filter_map(ruled).collect();
        let are_sites = motif.is_some_and(|motif| !motif.words.is_empty());
        let is_ragged = ruled.windows(2).any(|pair| pair[0].cells != pair[1].cells);
        if ruled.is_empty() || are_sites && is_ragged { Self::Unknown } else { Self::Across(ruled) }
    }

    /// The numbers to stand over the text, from its first column on. Where rows are ragged, they follow the row
    /// `line`, or else the first.
    pub fn ruler(&self, line: usize) -> Option<String> {
        let Self::Across(ruled) = self else { return None };
        let cells = &ruled.iter().find(|ruled| ruled.index == line).or(ruled.first())?.cells;
        let label = |steps: &dyn Fn(usize) -> bool| {
            let mut ruler = String::new();
            let mut has_room_for_all = true;
            for (position, cell) in (1_usize..).zip(cells).filter(|(position, _)| steps(*position)) {
                let number = position.to_string();
                // A number ends over its cell's last character, as the cells' own digits do.
                match cell.end.checked_sub(number.len() + ruler.len()) {
                    Some(gap) if gap > 0 || ruler.is_empty() => ruler += &(" ".repeat(gap) + &number),
                    _ => has_room_for_all = false,
                }
            }
            (ruler, has_room_for_all)
        };
        Some(match label(&|_| true) {
            (ruler, true) => ruler,
            _ => label(&|position| position == 1 || position % 5 == 0).0,
        })
    }
}

/// The columns that `text` takes at the start of a line.
fn width_of(text: &str) -> usize {
    expanded(text).chars().filter_map(UnicodeWidthChar::width).sum()
}

/// `line` with spaces for its tabs, as the editor shows it.
pub fn expanded(line: &str) -> String {
    let mut shown = String::new();
    let mut column = 0;
    for character in line.chars() {
        if character == '\t' {
            let spaces = TAB_WIDTH - column % TAB_WIDTH;
            shown += &" ".repeat(spaces);
            column += spaces;
        } else {
            shown.push(character);
            column += character.width().unwrap_or(0);
        }
    }
    shown
}

/// What stands to the left of the text.
pub struct Gutter<'a> {
    pub positions: &'a Positions,
    pub line_count: usize,
    /// The index of the line that an error names.
    pub faulty: Option<usize>,
}

impl Gutter<'_> {
    fn digits(&self) -> usize {
        self.line_count.to_string().len()
    }

    pub fn width(&self) -> u16 {
        let of_positions = if matches!(self.positions, Positions::Down(_)) { POSITIONS_HEADING.len() + 1 } else { 0 };
        (self.digits() + 1 + of_positions) as u16
    }

    /// Numbers the lines from the index `first` on.
    pub fn draw(&self, canvas: &mut Canvas<'_>, mut area: Rect, first: usize) {
        for index in (first..self.line_count).take(area.height.into()) {
            let sign = if self.faulty == Some(index) { '!' } else { ' ' };
            let mut line = Line::from(canvas.quiet(format!("{:>width$}{sign}", index + 1, width = self.digits())));
            if let Positions::Down(indices) = self.positions {
                let label = match indices.binary_search(&index) {
                    Ok(position) => (position + 1).to_string(),
                    Err(0) if indices.first() == Some(&(index + 1)) => POSITIONS_HEADING.to_owned(),
                    Err(_) => String::new(),
                };
                line.push_span(Span::styled(format!("{label:>3}"), canvas.theme.key));
            }
            canvas.render(line, take_top(&mut area, 1));
        }
    }
}
