//! The matrix as a heat map, under its logo. It scrolls to keep the selected cell in the middle.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::motif::{Model, Stage};
use crate::tui::draw::{Canvas, GridCell, LOGO_AXIS_WIDTH, Target, compact, logo_axis, stack, take_left, take_top};

/// The least room for the letters of the rows and the scale of the logo.
const LABEL_WIDTH: u16 = 3;
/// The room for a position: a number, and before it a gap in which the selected hit's letter is pointed at.
const NARROWEST_PITCH: u16 = 5;
const MOST_DIGITS: usize = 5;

pub struct Grid<'a> {
    pub model: &'a Model,
    pub stage: Stage,
    pub cell: GridCell,
    pub is_focused: bool,
    /// The letters of the selected hit, which are pointed at.
    pub word: Vec<u8>,
}

/// The part of the matrix that is on show, and the room for it.
struct Window {
    letters: Range<usize>,
    columns: Range<usize>,
    label_width: u16,
    pitch: u16,
    logo_height: u16,
}

/// The `size` of `count` items around `selected`.
fn around(count: usize, selected: usize, size: usize) -> Range<usize> {
    let first = selected.saturating_sub(size / 2).min(count.saturating_sub(size));
    first..count.min(first + size)
}

fn sign_if(holds: bool, sign: &'static str) -> &'static str {
    if holds { sign } else { " " }
}

impl Grid<'_> {
    pub fn draw(&self, canvas: &mut Canvas<'_>, mut area: Rect) {
        let Ok(table) = self.model.table(self.stage) else { return };
        let window = self.window(area);
        let labels = take_left(&mut area, window.label_width);
        if self.is_focused {
            canvas.landmarks.page = window.columns.len().max(2);
        }
        self.draw_labels(canvas, labels, &window);

        let heights = self.model.logo_heights(self.stage);
        let consensus: Vec<char> = self.model.motif().consensus().chars().collect();
        let cell_width = usize::from(window.pitch) - 1;
        for column in window.columns.clone() {
            let mut cells = take_left(&mut area, window.pitch);
            let mut logo = take_top(&mut cells, window.logo_height);
            take_left(&mut logo, 1);
            if let Some(heights) = &heights {
                stack(canvas, logo, &heights[column], self.model.alphabet(), consensus[column]);
            }
            let name =
                vec![canvas.quiet(format!(" {:>2}", column + 1)), canvas.heading(format!(" {}", consensus[column]))];
            let name = Line::from(name);
            // A number of three digits takes the gap before it.
            let is_tight = name.width() > cell_width + 1;
            canvas.line(&mut cells, if is_tight { name.right_aligned() } else { name.centered() });
            for letter in window.letters.clone() {
                let place = take_top(&mut cells, 1);
                self.draw_cell(canvas, place, GridCell { column, letter }, table[column][letter]);
            }
        }
        take_top(&mut area, window.logo_height);
        let more = sign_if(window.columns.end < self.model.width(), "›");
        canvas.line(&mut area, Line::styled(more, canvas.theme.key).right_aligned());
    }

    fn window(&self, area: Rect) -> Window {
        let width = self.model.width();
        let letters = self.model.alphabet().size();
        let logo_height = area.height.saturating_sub(1 + letters as u16).clamp(3.min(area.height / 3), 16);
        let room = area.width.saturating_sub(LABEL_WIDTH);
        // Letters that are much wider than they can be tall would look squashed.
        let pitch = (room / width as u16).clamp(NARROWEST_PITCH, logo_height.clamp(6, 11));
        // A matrix that does not fit gives up one character for the sign that there is more.
        let fits = usize::from(room / pitch) >= width;
        let room = if fits { room } else { room.saturating_sub(1) };
        let columns = width.min((room / pitch).into());
        let spare = room - columns as u16 * pitch;
        Window {
            letters: around(letters, self.cell.letter, area.height.saturating_sub(logo_height + 1).into()),
            columns: around(width, self.cell.column, columns),
            label_width: (LABEL_WIDTH + spare).min(LOGO_AXIS_WIDTH - 1),
            pitch,
            logo_height,
        }
    }

    fn draw_labels(
        &self,
        canvas: &mut Canvas<'_>,
        mut area: Rect,
        Window { letters, columns, logo_height, .. }: &Window,
    ) {
        let alphabet = self.model.alphabet();
        let scale = take_top(&mut area, *logo_height);
        if self.model.probabilities.is_some() {
            // The line of the axis lies in the gap before the first position.
            logo_axis(canvas, Rect { width: scale.width + 1, ..scale }, alphabet);
        }
        take_left(&mut area, scale.width.saturating_sub(2));
        let more_before = format!("{}{}", sign_if(letters.start > 0, "↑"), sign_if(columns.start > 0, "‹"));
        canvas.line(&mut area, Span::styled(more_before, canvas.theme.key));
        for code in letters.clone() {
            let more_below = sign_if(code + 1 == letters.end && letters.end < alphabet.size(), "↓");
            canvas.line(
                &mut area,
                vec![canvas.heading(alphabet.letter(code)), Span::styled(more_below, canvas.theme.key)],
            );
        }
    }

    fn draw_cell(&self, canvas: &mut Canvas<'_>, area: Rect, cell: GridCell, value: f64) {
        let cell_width = usize::from(area.width.saturating_sub(1));
        let digits = cell_width.clamp(usize::from(NARROWEST_PITCH) - 1, MOST_DIGITS);
        let decimals = match self.stage {
            Stage::Counts if value.fract() == 0.0 => 0,
            Stage::Scores => digits - 3,
            _ => digits - 2,
        };
        let style = if self.is_focused && cell == self.cell {
            canvas.theme.selection.bold().underlined()
        } else {
            canvas.theme.heat(self.model.pssm[cell.column][cell.letter])
        };
        let pointer = sign_if(self.word.get(cell.column) == Some(&(cell.letter as u8)), "▸");
        let number = format!("{:>digits$}", compact(value, digits, decimals));
        let number = Span::styled(format!("{number:^cell_width$}"), style);
        canvas.landmarks.add(area, Target::Cell(cell));
        canvas.render(Line::from(vec![pointer.into(), number]), area);
    }
}
