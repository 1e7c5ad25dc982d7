//! Why this score: one hit under the logo, position by position, and every single-letter substitution.

use std::ops::Range;
use std::sync::Arc;

use crossterm::event::KeyEvent;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::help::close_and_perform;
use crate::analysis::inspect::{Inspection, Substitution};
use crate::scan::{ScanResult, Search};
use crate::sequence::Place;
use crate::study::HitColumn;
use crate::text::counted;
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Dialog, Flow, Hint, Scene};
use crate::tui::draw::{
    Canvas, Scroll, Target, centred, chance, compact, fit_name, logo_axis, scrolled, stack, take_left, take_top,
};
use crate::tui::jobs::{Activity, Lane, Waker};
use crate::tui::results::ListedHit;

const LABEL_WIDTH: u16 = 5;
const SIDEWAYS_STEP: isize = 4;
/// Stands before a substitution that would no longer be a hit.
const BELOW_CUTOFF: &str = "↓";
/// The numbers at the top, which the end of the dialog explains.
const SCORES: [HitColumn; 5] =
    [HitColumn::AdjScore, HitColumn::PValue, HitColumn::Score, HitColumn::RelScore, HitColumn::RelAdjScore];

#[derive(Default)]
pub struct Inspector {
    inspection: Lane<Inspected, Inspection>,
    /// The first row of substitutions, and the first position on show.
    scroll: Scroll,
}

#[derive(Clone)]
struct Inspected {
    search: Search,
    place: Place,
}

impl PartialEq for Inspected {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
            && self.search.cutoff == other.search.cutoff
            && Arc::ptr_eq(&self.search.model, &other.search.model)
            && Arc::ptr_eq(&self.search.sequences, &other.search.sequences)
    }
}

impl Inspected {
    /// For a lost hit the question is what it scores now, which has an answer if the matrix is the same.
    fn new(listed: ListedHit<'_>, scene: &Scene<'_>) -> Self {
        let is_comparable = |now: &Search| {
            now.model.motif() == listed.search.model.motif() && now.sequences.shares_positions(&listed.search.sequences)
        };
        let search = match scene.results.scan.done().filter(|scan| is_comparable(&scan.search)) {
            Some(scan) => settled(&scan.search, scan.finished.as_ref().map(|finished| &*finished.result)),
            None => settled(listed.search, listed.result),
        };
        Self { search, place: listed.hit.place }
    }
}

/// `search` with the bound that its cutoff came to in `result`, which saves scanning for it again.
fn settled(search: &Search, result: Option<&ScanResult>) -> Search {
    // The best windows that stand in for hits are the result of a looser cutoff.
    let own_result = result.filter(|result| result.search().cutoff == search.cutoff);
    Search { cutoff: own_result.map_or(search.cutoff, ScanResult::settled_cutoff), ..search.clone() }
}

impl Dialog for Inspector {
    fn draw(&self, canvas: &mut Canvas<'_>, body: Rect, scene: &Scene<'_>) {
        let Some(listed) = scene.selected_hit else {
            canvas.dialog(centred(body, 80, 23), "No hit is selected");
            return;
        };
        let width = (7 * listed.search.width() as u16 + 8).max(80);
        let height = 19 + 2 * listed.search.model.pssm.letters() as u16 + SCORES.len() as u16;
        let mut rows = listed.rows();
        let locus = rows.row(&listed.hit).locus;
        let title = format!(
            "{}:{}-{} ({})",
            fit_name(locus.sequence, 40).trim_end(),
            locus.start,
            locus.end,
            locus.strand.sign()
        );
        let inside = canvas.dialog(centred(body, width, height), &title);
        canvas.lane(inside, &self.inspection, |canvas, area, inspection| draw(canvas, area, inspection, self.scroll));
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::Fixed("↑/↓", "other hits"),
            Hint::Fixed("←/→", "scroll"),
            Hint::Fixed("Esc", "close"),
            Hint::cutoff(),
            Hint::pseudocount(),
            Hint::of(Action::Mark),
        ]
    }

    fn key(&mut self, key: KeyEvent, context: &mut Context<'_>) -> Flow {
        use Action::*;
        let Some(action) = context.keys.action(key) else { return Flow::Stay };
        match action {
            PageUp | PageDown => self.scroll(action.distance(context.landmarks.page).unwrap_or(0), context),
            Left | Right => {
                let step = if action == Left { -SIDEWAYS_STEP } else { SIDEWAYS_STEP };
                self.scroll.right = scrolled(self.scroll.right, step, context.landmarks.scroll_limit.right);
            }
            Up | Down | First | Last | Mark | Copy => context.ask(Command::Perform(action)),
            // Settings can be turned while a hit is inspected.
            MorePseudocount | LessPseudocount | StricterCutoff | LooserCutoff | NextRule | NextBackground | Undo
            | Redo => {
                context.ask(Command::Perform(action));
            }
            _ => return close_and_perform(action, context),
        }
        Flow::Stay
    }

    fn click(&mut self, _: Option<Target>, _: &mut Context<'_>) -> Flow {
        Flow::Close
    }

    fn scroll(&mut self, rows: isize, context: &mut Context<'_>) {
        self.scroll.down = scrolled(self.scroll.down, rows, context.landmarks.scroll_limit.down);
    }

    fn follow(&mut self, scene: &Scene<'_>, waker: &Waker) {
        let key = scene.selected_hit.map(|listed| Inspected::new(listed, scene));
        self.inspection.want(key, waker, |key, worker| Inspection::new(&key.search, key.place, worker.progress));
    }

    fn activity(&self) -> Option<Activity> {
        self.inspection.activity("scoring")
    }
}

/// The positions that are on show, and the room for each.
struct Grid {
    positions: Range<usize>,
    pitch: usize,
}

impl Grid {
    fn row(&self, label: &str, cell: impl Fn(usize) -> Span<'static>) -> Line<'static> {
        let mut line = Line::from(format!(" {label:0$}", usize::from(LABEL_WIDTH) - 1));
        for span in self.positions.clone().map(cell) {
            // A number with a sign before it may need the gap too.
            let width = span.width().max(self.pitch - 1);
            line.push_span(" ".repeat(self.pitch.saturating_sub(width)));
            line.push_span(Span::styled(format!("{:>width$}", span.content), span.style));
        }
        line
    }

    fn number(&self, value: f64) -> String {
        compact(value, self.pitch - 1, if self.pitch < 7 { 1 } else { 2 })
    }
}

fn draw(canvas: &mut Canvas<'_>, mut area: Rect, inspection: &Inspection, scroll: Scroll) {
    let scores = scores_line(canvas, inspection, area.width.into());
    canvas.line(&mut area, scores);
    let site = site_line(canvas, inspection);
    canvas.line(&mut area, site);

    let width = inspection.model.width();
    let pitch = (usize::from(area.width.saturating_sub(LABEL_WIDTH + 1)) / width).clamp(5, 7);
    let shown = usize::from(area.width.saturating_sub(LABEL_WIDTH + 1)) / pitch;
    canvas.landmarks.scroll_limit.right = width.saturating_sub(shown);
    let first = scroll.right.min(canvas.landmarks.scroll_limit.right);
    let grid = Grid { positions: first..width.min(first + shown), pitch };
    draw_logo(canvas, &mut area, inspection, &grid);
    draw_contributions(canvas, &mut area, inspection, &grid);

    let mut lines = vec![substitutions_heading(canvas, inspection)];
    lines.extend(substitution_lines(canvas, inspection, &grid, |one| one.adj_score));
    lines.push(canvas.quiet(" −log10 of the p-value with one letter changed (4 is p = 1e-4)").into());
    lines.extend(substitution_lines(canvas, inspection, &grid, |one| -libm::log10(one.p_value)));
    lines.extend(meanings(canvas));
    let height = usize::from(area.height);
    let last_top = lines.len().saturating_sub(height);
    canvas.landmarks.page = height;
    canvas.landmarks.scroll_limit.down = last_top;
    if scroll.down < last_top {
        let border = Rect { y: area.bottom(), height: 1, ..area };
        canvas.render(Line::from(canvas.quiet(" PgDn: more ")).right_aligned(), border);
    }
    for line in lines.into_iter().skip(scroll.down.min(last_top)).take(height) {
        canvas.line(&mut area, line);
    }
}

/// The site's own score and p-value, which is what putting a letter in its own place gives.
fn unchanged(inspection: &Inspection) -> Substitution {
    inspection.substitutions[0][usize::from(inspection.word[0])]
}

/// As many of the site's numbers as fit whole in `width`.
fn scores_line(canvas: &Canvas<'_>, inspection: &Inspection, width: usize) -> Line<'static> {
    let Substitution { adj_score, p_value, .. } = unchanged(inspection);
    let scores = inspection.model.scores_given(&inspection.word, adj_score);
    let mut line = Line::default();
    for column in SCORES {
        let value = match column {
            HitColumn::AdjScore => compact(adj_score, 6, 2),
            HitColumn::Score => compact(scores.score, 6, 2),
            HitColumn::RelScore => compact(scores.rel_score, 5, 3),
            HitColumn::RelAdjScore => compact(scores.rel_adj_score, 5, 3),
            _ => chance(p_value),
        };
        let name = format!(" {} ", column.heading());
        if line.width() + name.len() + value.len() > width {
            break;
        }
        line.push_span(canvas.quiet(name));
        line.push_span(canvas.heading(format!("{value} ")));
    }
    line
}

fn meanings(canvas: &Canvas<'_>) -> Vec<Line<'static>> {
    let explain = |name: &str, meaning: &str| Line::from(canvas.quiet(format!(" {name:10} {meaning}")));
    let mut lines = vec![Line::default(), explain("adds", "what each letter of the site adds to its adj-score")];
    lines.extend(SCORES.map(|column| explain(column.heading(), column.meaning())));
    lines
}

fn site_line(canvas: &Canvas<'_>, inspection: &Inspection) -> Line<'static> {
    let alphabet = inspection.model.alphabet();
    let mut line = Line::from(canvas.quiet(format!(" {} ", inspection.flank_before)));
    for letter in alphabet.spell(&inspection.word).chars() {
        line.push_span(Span::styled(letter.to_string(), canvas.theme.letter(alphabet, letter)));
    }
    line.push_span(canvas.quiet(format!(" {}", inspection.flank_after)));
    if !unchanged(inspection).is_hit {
        line.push_span(Span::styled("  below the cutoff", canvas.theme.warning));
    }
    line
}

fn draw_logo(canvas: &mut Canvas<'_>, area: &mut Rect, inspection: &Inspection, grid: &Grid) {
    let model = &inspection.model;
    let height = area.height.saturating_sub(5 + 2 * model.alphabet().size() as u16).clamp(3, 8);
    let mut logo = take_top(area, height);
    let Some(counts) = &model.prepared.counts else { return };
    logo_axis(canvas, take_left(&mut logo, LABEL_WIDTH), model.alphabet());
    let heights = counts.frequencies().logo_heights();
    let consensus = model.motif().consensus();
    for position in grid.positions.clone() {
        take_left(&mut logo, 1);
        let place = take_left(&mut logo, grid.pitch as u16 - 1);
        stack(canvas, place, &heights[position], model.alphabet(), consensus.as_bytes()[position].into());
    }
}

fn draw_contributions(canvas: &mut Canvas<'_>, area: &mut Rect, inspection: &Inspection, grid: &Grid) {
    let more_left = if grid.positions.start > 0 { "‹" } else { "" };
    let mut ruler = grid.row(more_left, |position| canvas.quiet(format!("{} ", position + 1)));
    if grid.positions.end < inspection.model.width() {
        ruler.push_span(Span::styled("›", canvas.theme.key));
    }
    let letter_at = |position: usize| inspection.model.alphabet().letter(inspection.word[position].into());
    let site = grid.row("site", |position| canvas.heading(format!("{} ", letter_at(position))));
    let adds = grid.row("adds", |position| {
        let bits = inspection.contributions[position];
        Span::styled(grid.number(bits), canvas.theme.heat(bits))
    });
    for line in [ruler, site, adds] {
        canvas.line(area, line);
    }
}

/// Says how many of the substitutions are no hits.
fn substitutions_heading(canvas: &Canvas<'_>, inspection: &Inspection) -> Line<'static> {
    let mut all = 0;
    let mut below = 0;
    for (by_letter, &own) in inspection.substitutions.iter().zip(&inspection.word) {
        for (_, substitution) in by_letter.iter().enumerate().filter(|&(code, _)| code != usize::from(own)) {
            all += 1;
            below += usize::from(!substitution.is_hit);
        }
    }
    let outcome = match below {
        0 => canvas.quiet("none falls below the cutoff"),
        _ => {
            let text = format!("{BELOW_CUTOFF} below the cutoff ({below} of {})", counted(all, "change"));
            Span::styled(text, canvas.theme.warning)
        }
    };
    Line::from(vec![canvas.quiet(" adj-score with one letter changed: "), outcome])
}

/// A row for each letter. The colour always shows the change of the score.
fn substitution_lines(
    canvas: &Canvas<'_>,
    inspection: &Inspection,
    grid: &Grid,
    value: fn(&Substitution) -> f64,
) -> Vec<Line<'static>> {
    let alphabet = inspection.model.alphabet();
    let own_score = unchanged(inspection).adj_score;
    let cell = |position: usize, code: usize| {
        if code == usize::from(inspection.word[position]) {
            return canvas.quiet("· ");
        }
        let substitution = &inspection.substitutions[position][code];
        // Two infinite scores are equal, but their difference is no number.
        let change = if substitution.adj_score == own_score { 0.0 } else { substitution.adj_score - own_score };
        let sign = if substitution.is_hit { "" } else { BELOW_CUTOFF };
        Span::styled(format!("{sign}{}", grid.number(value(substitution))), canvas.theme.heat(change / 2.0))
    };
    let mut lines = Vec::new();
    for code in 0..alphabet.size() {
        lines.push(grid.row(&alphabet.letter(code).to_string(), |position| cell(position, code)));
    }
    lines
}
