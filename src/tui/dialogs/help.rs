//! What the panes and their words mean, and every key by group.

use crossterm::event::KeyEvent;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use strum::IntoEnumIterator;

use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Dialog, Flow, Hint, Scene};
use crate::tui::draw::{Canvas, Target, centred, fit, scrolled, take_left};

const COLUMN_WIDTH: u16 = 78;
const KEYS_WIDTH: usize = 10;

const PANES: [(Action, &str); 4] = [
    (Action::MatrixPane, "Matrix: the motif as text. Enter edits it."),
    (Action::SettingsPane, "Settings: ↑ and ↓ choose one, ← and → change it."),
    (Action::PssmPane, "PSSM: the logo, and what each letter adds to a score."),
    (Action::HitsPane, "The hits, or another view of the results."),
];

const WORDS: [(&str, &str); 6] = [
    ("hit", "A stretch of sequence whose score passes the cutoff."),
    ("by chance", "As many hits as random sequence like yours would have."),
    ("p", "The chance that one random stretch scores as high."),
    ("q", "The share of results this good that chance explains."),
    ("control", "Sequences without the sites, to compare yours with."),
    ("AUROC", "1 tells yours from the control perfectly, 0.5 not at all."),
];

#[derive(Default)]
pub struct Help {
    top: usize,
}

/// Any key closes a dialog that only shows something, and then acts. A key that would close more closes only it.
pub fn close_and_perform(action: Action, context: &mut Context<'_>) -> Flow {
    if !matches!(action, Action::Activate | Action::Help | Action::Quit) {
        context.ask(Command::Perform(action));
    }
    Flow::Close
}

fn lines(canvas: &Canvas<'_>) -> Vec<Line<'static>> {
    let heading = |text: &str| Line::styled(format!(" {text}"), canvas.theme.heading);
    let row = |first: Span<'static>, text: &'static str| Line::from(vec!["  ".into(), first, text.into()]);

    let mut lines = vec![heading("Panes")];
    lines.extend(PANES.map(|(action, text)| row(keys_of(canvas, action), text)));
    let ways_on = [Action::ChooseView, Action::Palette];
    lines.extend(ways_on.map(|action| row(keys_of(canvas, action), action.about().label)));
    lines.push(row(
        canvas.quiet(fit("paste", KEYS_WIDTH)),
        "A matrix, sequences, genes, a variant or a path, at any time",
    ));
    lines.extend([Line::default(), heading("Words")]);
    lines.extend(WORDS.map(|(word, text)| row(canvas.quiet(fit(word, KEYS_WIDTH)), text)));

    let actions: Vec<Action> = Action::iter().collect();
    for group in actions.chunk_by(|a, b| a.about().group == b.about().group) {
        lines.extend([Line::default(), heading(group[0].about().group)]);
        lines.extend(group.iter().map(|&action| row(keys_of(canvas, action), action.about().label)));
    }
    lines
}

/// An action without a key is reached through the palette.
fn keys_of(canvas: &Canvas<'_>, action: Action) -> Span<'static> {
    let keys: Vec<String> = canvas.keys.keys(action).collect();
    if keys.is_empty() {
        canvas.quiet(fit(&canvas.keys.way_to(Action::Palette), KEYS_WIDTH))
    } else {
        Span::styled(fit(&keys.join(" "), KEYS_WIDTH), canvas.theme.key)
    }
}

impl Dialog for Help {
    fn draw(&self, canvas: &mut Canvas<'_>, body: Rect, _: &Scene<'_>) {
        let lines = lines(canvas);
        let columns = (body.width.saturating_sub(2) / COLUMN_WIDTH).clamp(1, 3);
        let width = (columns * COLUMN_WIDTH + 2).max(80);
        let mut inside = canvas.dialog(centred(body, width, body.height), "Help");

        let height = usize::from(inside.height);
        let room = height * usize::from(columns);
        let last_top = lines.len().saturating_sub(room);
        canvas.landmarks.page = room;
        canvas.landmarks.scroll_limit.down = last_top;
        if self.top < last_top {
            let border = Rect { y: inside.bottom(), height: 1, ..inside }.intersection(body);
            canvas.render(Line::from(canvas.quiet(" ↓ more ")).right_aligned(), border);
        }

        let mut lines = lines.into_iter().skip(self.top.min(last_top));
        for _ in 0..columns {
            let mut column = take_left(&mut inside, COLUMN_WIDTH);
            for line in lines.by_ref().take(height) {
                canvas.line(&mut column, line);
            }
        }
    }

    fn hints(&self) -> Vec<Hint> {
        vec![Hint::Fixed("↑/↓", "scroll"), Hint::Fixed("Esc", "close")]
    }

    fn key(&mut self, key: KeyEvent, context: &mut Context<'_>) -> Flow {
        let Some(action) = context.keys.action(key) else { return Flow::Stay };
        let Some(rows) = action.distance(context.landmarks.page) else { return close_and_perform(action, context) };
        self.scroll(rows, context);
        Flow::Stay
    }

    fn click(&mut self, _: Option<Target>, _: &mut Context<'_>) -> Flow {
        Flow::Close
    }

    fn scroll(&mut self, rows: isize, context: &mut Context<'_>) {
        self.top = scrolled(self.top, rows, context.landmarks.scroll_limit.down);
    }
}
