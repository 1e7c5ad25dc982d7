//! The map of sites: a line for each gene or record, over a histogram on the same axis.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::areas::{take_bottom, take_left, take_top};
use super::canvas::{Canvas, ListCursor, page_around};
use super::plot::{plot, x_axis};
use super::text::{fit_name, shortened};
use crate::alphabet::Strand;
use crate::plot::Role;
use crate::study::map::{self, SiteMap};
use crate::text::grouped;

const EIGHTHS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
/// The room for the number of sites at the end of a line.
const COUNT_WIDTH: usize = 4;
/// The fewest rows that the plot of scores is drawn in.
const ROWS_FOR_SCORES: u16 = 9;
/// The rows of the heading, the legend, the axis and its label.
const FIXED_ROWS: u16 = 4;

/// Where the parts of a line lie, after the column of the cursor.
#[derive(Clone, Copy)]
struct Columns {
    name: usize,
    axis: usize,
}

pub fn site_map(canvas: &mut Canvas<'_>, mut area: Rect, map: &SiteMap, cursor: ListCursor) {
    let lines = map.lines.count().min(1000) as u16;
    let rows_per_strand = if area.height >= 16 && lines < 4 || area.height >= 28 { 2 } else { 1 };
    let strands: &[Strand] = if map.has_strands { &[Strand::Plus, Strand::Minus] } else { &[Strand::Plus] };
    let histogram_rows = 1 + rows_per_strand * strands.len() as u16;

    // A few lines leave room for the scores. Where there is room for only one of the two, a lone line says less.
    let spare = area.height.saturating_sub(FIXED_ROWS + histogram_rows + lines);
    if spare >= ROWS_FOR_SCORES - 1 {
        plot(canvas, take_bottom(&mut area, spare), &map.scores);
    } else if lines <= 1 || area.height < FIXED_ROWS + histogram_rows + 1 || area.width < 24 {
        return plot(canvas, area, &map.scores);
    }

    let width = usize::from(area.width);
    let heading = canvas.heading(shortened(&map.headline(), width));
    canvas.line(&mut area, heading);
    let legend = legend(canvas, map);
    canvas.line(&mut area, legend);

    let list_height = lines.min(area.height.saturating_sub(histogram_rows + 2));
    let list = take_top(&mut area, list_height);
    let page = page_around(cursor.rows, cursor.selected, list.height.into());
    // The names of the first lines count too, so that the axis mostly stays put from page to page.
    let names = page.clone().chain(0..map.lines.count().min(100)).map(|index| map.lines.line(index).name.width());
    let name = names.max().unwrap_or(0).clamp(4, width / 3);
    let columns = Columns { name, axis: width.saturating_sub(name + 2 + COUNT_WIDTH).max(1) };
    canvas.list(list, cursor, |canvas, index| line(canvas, map, &map.lines.line(index), columns));

    let histogram = map.histograms.within(columns.axis);
    let bin = format!("{} {}", grouped(histogram.bin_width as usize), map.unit());
    let mut caption = take_top(&mut area, 1);
    if page.len() < cursor.rows {
        let place = format!("↑↓ {}-{} of {}", grouped(page.start + 1), grouped(page.end), grouped(cursor.rows));
        canvas.render(Line::from(canvas.quiet(place)).right_aligned(), caption);
    }
    canvas.line(&mut caption, canvas.quiet(format!("per {bin}, up to {}:", grouped(histogram.tallest()))));
    for &strand in strands {
        for row in (0..rows_per_strand).rev() {
            let bars = bars(map, columns, strand, row.into(), rows_per_strand.into());
            let sign = if row == 0 && map.has_strands { strand.sign() } else { "" };
            let label = format!("{sign:>0$} ", columns.name + 1);
            canvas.line(&mut area, vec![label.into(), Span::styled(bars, canvas.theme.plot[strand as usize])]);
        }
    }

    let mut foot = take_top(&mut area, 1);
    take_left(&mut foot, columns.name as u16 + 2);
    x_axis(canvas, take_left(&mut foot, columns.axis as u16), &map.scores.x);
    let label = canvas.quiet(shortened(&map.scores.x.label, width));
    canvas.line(&mut area, Line::from(label).right_aligned());
}

fn legend(canvas: &Canvas<'_>, map: &SiteMap) -> Line<'static> {
    let [plus, minus] = [Role::Main, Role::Second].map(|role| canvas.theme.plot[role as usize]);
    let mut spans = vec![Span::styled(">", plus), " hit  ".into()];
    if map.has_strands {
        spans = vec![Span::styled(">", plus), " + strand  ".into(), Span::styled("<", minus), " − strand  ".into()];
        spans.extend([canvas.heading("x"), " both  ".into()]);
    }
    if map.has_anchors {
        spans.extend([canvas.quiet("│"), " start".into()]);
    }
    spans.into()
}

fn line(canvas: &Canvas<'_>, map: &SiteMap, line: &map::Line<'_>, columns: Columns) -> Line<'static> {
    let axis = &map.scores.x;
    let column = |position: i64| ((axis.share(position as f64) * columns.axis as f64) as usize).min(columns.axis - 1);
    let mut strands_seen = vec![[false; 2]; columns.axis];
    for mark in line.marks {
        strands_seen[column(mark.position)][mark.strand as usize] = true;
    }
    let letters = column(line.span.start)..=column(line.span.end - 1);
    let is_on_axis = (axis.range.low..=axis.range.high).contains(&0.0);
    let anchor = (map.has_anchors && is_on_axis).then(|| column(0));

    let mut spans = vec![format!("{} ", fit_name(&line.name, columns.name)).into()];
    for (index, seen) in strands_seen.into_iter().enumerate() {
        spans.push(match seen {
            [true, true] => canvas.heading("x"),
            [true, false] => Span::styled(">", canvas.theme.plot[Role::Main as usize]),
            [false, true] => Span::styled("<", canvas.theme.plot[Role::Second as usize]),
            _ if anchor == Some(index) => canvas.quiet("│"),
            _ if letters.contains(&index) => canvas.quiet("─"),
            _ => " ".into(),
        });
    }
    spans.push(format!("{:>COUNT_WIDTH$}", brief_count(line.sites)).into());
    spans.into()
}

/// A count in three characters.
fn brief_count(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        1000..100_000 => format!("{}k", count / 1000),
        100_000..1_000_000 => format!(".{}M", count / 100_000),
        _ => format!("{}M", (count / 1_000_000).min(99)),
    }
}

/// One `row` of a strand's bars, counted from the bottom. Any site at all shows.
fn bars(map: &SiteMap, columns: Columns, strand: Strand, row: usize, rows: usize) -> String {
    let histogram = map.histograms.within(columns.axis);
    let range = map.scores.x.range;
    let tallest = histogram.tallest().max(1);
    let bar = |column: usize| {
        let position = range.low + (column as f64 + 0.5) / columns.axis as f64 * range.length();
        let count = histogram.counts[histogram.bin_at(position.floor() as i64)][strand as usize];
        EIGHTHS[(count * 8 * rows).div_ceil(tallest).saturating_sub(8 * row).min(8)]
    };
    (0..columns.axis).map(bar).collect()
}
