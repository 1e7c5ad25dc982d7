//! A plot in Braille dots.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{self as dots, Points};

use super::areas::{take_bottom, take_left, take_top};
use super::canvas::Canvas;
use super::text::shortened;
use crate::plot::{Axis, Plot, Series, Shape, Tick};

/// Fewer points than this get a whole cell each, because a lone Braille dot is easy to miss.
const FEW_POINTS: usize = 200;
/// The Braille pattern without dots. Each of the low eight bits adds one.
const BRAILLE: u32 = 0x2800;
/// A lower plot has no room for its legend and the label of its x axis.
const ROWS_FOR_LABELS: u16 = 7;

/// The plots in rows of two.
pub fn plots(canvas: &mut Canvas<'_>, area: Rect, plots: &[Plot]) {
    let rows = Layout::vertical(plots.chunks(2).map(|_| Constraint::Fill(1))).split(area);
    for (row, pair) in rows.iter().zip(plots.chunks(2)) {
        let places = Layout::horizontal(pair.iter().map(|_| Constraint::Fill(1))).spacing(1).split(*row);
        for (place, one) in places.iter().zip(pair) {
            plot(canvas, *place, one);
        }
    }
}

pub fn plot(canvas: &mut Canvas<'_>, mut area: Rect, plot: &Plot) {
    if area.height < 4 || area.width < 12 {
        return;
    }
    let title = canvas.heading(title(plot, area.width));
    canvas.line(&mut area, title);
    if area.height >= ROWS_FOR_LABELS {
        let legend = legend(canvas, plot, area.width);
        canvas.line(&mut area, legend);
        let label = canvas.quiet(shortened(&plot.x.label, area.width.into()));
        canvas.render(Line::from(label).right_aligned(), take_bottom(&mut area, 1));
    }

    let mut foot = take_bottom(&mut area, 1);
    let gutter = y_axis(canvas, &mut area, &plot.y);
    take_left(&mut foot, gutter);
    x_axis(canvas, foot, &plot.x);
    for series in &plot.series {
        draw_series(canvas, area, plot, series);
    }
}

/// The y axis has no label of its own, so the title carries it where there is room.
fn title(plot: &Plot, width: u16) -> String {
    let with_unit = format!("{}: {}", plot.title, plot.y.label);
    if with_unit.len() <= width.into() && plot.title.to_lowercase() != plot.y.label.to_lowercase() {
        with_unit
    } else if width >= 40 && plot.y.label.len() > 20 {
        plot.y.label.clone()
    } else {
        plot.title.clone()
    }
}

fn legend(canvas: &Canvas<'_>, plot: &Plot, width: u16) -> Line<'static> {
    let mut legend = Line::default();
    for series in plot.series.iter().rev().filter(|series| !series.name.is_empty()) {
        if legend.width() + series.name.chars().count() + 2 <= width.into() {
            let sample = if series.shape == Shape::Line { "─ " } else { "• " };
            legend.push_span(Span::styled(sample, canvas.theme.of_role(series.role)));
            legend.push_span(format!("{}  ", series.name));
        }
    }
    legend
}

/// Takes the axis from the left of `area`, and returns the width that it wanted.
fn y_axis(canvas: &mut Canvas<'_>, area: &mut Rect, axis: &Axis) -> u16 {
    let ticks = axis.ticks((area.height / 2).clamp(2, 6).into());
    let width = ticks.iter().map(|tick| tick.label.len() as u16).max().unwrap_or(0) + 1;
    let scale = take_left(area, width);

    let mut rule = scale;
    for _ in 0..scale.height {
        canvas.render(Line::from(canvas.quiet("│")).right_aligned(), take_top(&mut rule, 1));
    }
    for Tick { value, label } in ticks {
        let y = scale.y + ((1.0 - axis.share(value)) * (f64::from(scale.height) - 0.25)) as u16;
        canvas.render(Line::from(canvas.quiet(format!("{label}┤"))).right_aligned(), Rect { y, height: 1, ..scale });
    }
    width
}

/// A label that would touch the one before it is left out.
pub(super) fn x_axis(canvas: &mut Canvas<'_>, foot: Rect, axis: &Axis) {
    let leftmost = foot.x.saturating_sub(1);
    let mut first_free = leftmost;
    for Tick { value, label } in axis.ticks((foot.width / 7).max(2).into()) {
        let centre = foot.x + (axis.share(value) * (f64::from(foot.width) - 0.5)) as u16;
        let width = label.len() as u16;
        let rightmost = foot.right().saturating_sub(width).max(foot.x);
        let x = centre.saturating_sub(width / 2).clamp(leftmost, rightmost);
        if x >= first_free {
            canvas.render(canvas.quiet(label), Rect { x, width, ..foot });
            first_free = x + width + 1;
        }
    }
}

/// Each series is drawn apart and then laid on top, so that it can have a whole style and not only a colour.
fn draw_series(canvas: &mut Canvas<'_>, area: Rect, plot: &Plot, series: &Series) {
    let area = area.intersection(canvas.frame.area);
    let layer = layer_of(area, plot, series);
    let style = canvas.theme.text.patch(canvas.theme.of_role(series.role));
    for position in area.positions() {
        if !matches!(layer[position].symbol(), " " | "\u{2800}") {
            lay_over(&mut canvas.frame[position], &layer[position], position, series.shape, style);
        }
    }
}

fn layer_of(area: Rect, plot: &Plot, series: &Series) -> Buffer {
    let color = Color::White;
    let points: Vec<(f64, f64)> = series.points.iter().map(|&(x, y)| (plot.x.share(x), plot.y.share(y))).collect();
    let paint = |context: &mut dots::Context<'_>| match series.shape {
        Shape::Points => context.draw(&Points { coords: &points, color }),
        Shape::Line => {
            for (&(x1, y1), &(x2, y2)) in points.iter().zip(points.iter().skip(1)) {
                context.draw(&dots::Line::new(x1, y1, x2, y2, color));
            }
        }
        Shape::Bars | Shape::Columns { .. } => {
            for &(x, y) in &points {
                context.draw(&dots::Line::new(x, 0.0, x, y, color));
            }
        }
    };
    let are_few = series.shape == Shape::Points && points.len() < FEW_POINTS;
    let marker = if are_few { Marker::Dot } else { Marker::Braille };
    let mut layer = Buffer::empty(area);
    dots::Canvas::default()
        .x_bounds([0.0, 1.0])
        .y_bounds([0.0, 1.0])
        .marker(marker)
        .paint(paint)
        .render(area, &mut layer);
    layer
}

/// A cell has one colour. Two clouds of points share its dots, and the one with more of them colours it.
fn lay_over(cell: &mut Cell, new: &Cell, position: Position, shape: Shape, style: Style) {
    let shared = braille_dots(cell).zip(braille_dots(new)).filter(|_| shape != Shape::Line);
    let tie_break = u32::from(position.x + position.y) % 2;
    if shared.is_none_or(|(old, new)| new.count_ones() + tie_break > old.count_ones()) {
        cell.reset();
        cell.set_symbol(new.symbol()).set_style(style);
    }
    if let Some(both) = shared.and_then(|(old, new)| char::from_u32(BRAILLE + u32::from(old | new))) {
        cell.set_char(both);
    }
}

fn braille_dots(cell: &Cell) -> Option<u8> {
    let symbol = cell.symbol().chars().next()?;
    u8::try_from(u32::from(symbol).checked_sub(BRAILLE)?).ok()
}
