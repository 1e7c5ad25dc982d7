//! Pane 2: the settings that apply, what they come to, and what the selected one is for.

mod automatic;
mod details;
mod sections;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use strum::IntoEnumIterator;
use unicode_width::UnicodeWidthStr;

use self::details::{Depth, details};
use self::sections::{applies, sections};
use super::pane::{Pane, PaneArea};
use crate::Result;
use crate::motif::Direction;
use crate::session::Setting;
use crate::session_file::Session;
use crate::text::counted;
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::dialogs::{looks_like_a_path, one_line};
use crate::tui::draw::{Canvas, Target, fit, scrolled, take_bottom, take_top, wrapped};
use crate::tui::edits;
use crate::tui::state::{Focus, State};

const SETTINGS_TO_A_PAGE: usize = 6;
/// The rows that the purpose of any setting fits in, in the narrowest pane beside others.
const PURPOSE_ROWS: u16 = 3;
/// In a lower pane, the purpose would leave no room for the settings.
const HEIGHT_FOR_A_PURPOSE: u16 = 8;
/// The rows that a setting usually gains when it is selected.
const FURTHER_DETAILS: u16 = 2;
const DETAIL_INDENT: &str = "  ";

pub struct SettingsPane {
    selected: Choice,
    /// Whether the settings that do not apply are listed too.
    lists_all: bool,
}

/// What the cursor can be on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Choice {
    Setting(Setting),
    /// The last row, which shows and hides the settings that do not apply.
    More,
}

/// One line of the pane.
enum Row {
    Heading(&'static str),
    Value { setting: Setting, text: String },
    Detail { setting: Setting, text: String },
    More { hidden: usize },
}

impl Row {
    fn choice(&self) -> Option<Choice> {
        match *self {
            Self::Heading(_) => None,
            Self::Value { setting, .. } | Self::Detail { setting, .. } => Some(Choice::Setting(setting)),
            Self::More { .. } => Some(Choice::More),
        }
    }
}

impl SettingsPane {
    pub fn new(session: &Session) -> Self {
        let saved = Setting::iter().find(|setting| setting.key() == session.view.setting);
        Self { selected: Choice::Setting(saved.unwrap_or(Setting::Pseudocount)), lists_all: false }
    }

    /// The height, borders included, that would show all of a pane that is `width` wide. The focus does not change it.
    pub fn wanted_height(&self, width: u16, scene: &Scene<'_>) -> u16 {
        let rows = self.rows(width.saturating_sub(2).into(), Depth::Brief, scene).len() as u16;
        let borders_and_rule = 3;
        rows + FURTHER_DETAILS + PURPOSE_ROWS + borders_and_rule
    }

    /// Goes to `setting` and asks for its value.
    pub fn edit(&mut self, setting: Setting, context: &mut Context<'_>) -> Result<()> {
        self.selected = Choice::Setting(setting);
        context.state.focus = Focus::Settings;
        edits::settings::edit(setting, context)
    }

    /// Takes a paste that is a value of the selected setting.
    pub fn paste(&self, text: &str, state: &mut State) -> Handled {
        let Some(line) = one_line(text) else { return Handled::No };
        let Choice::Setting(setting) = self.selected else { return Handled::No };
        // Any word is a file's name, so a setting that takes one needs more of a sign than that.
        let is_meant = !setting.takes_a_file() || looks_like_a_path(&line) || line.contains([':', ',']);
        let mut changed = state.settings().clone();
        if !is_meant || setting.set(&mut changed, &line).is_err() {
            return Handled::No;
        }
        edits::settings::set(setting, state, |settings| *settings = changed);
        Handled::Yes
    }

    fn is_listed(&self, setting: Setting, scene: &Scene<'_>) -> bool {
        self.lists_all || self.selected == Choice::Setting(setting) || applies(setting, scene)
    }

    /// Everything that the cursor can move to, in order.
    fn choices(&self, scene: &Scene<'_>) -> Vec<Choice> {
        let settings = sections(scene).into_iter().flat_map(|section| section.settings).copied();
        let listed = settings.filter(|&setting| self.is_listed(setting, scene));
        listed.map(Choice::Setting).chain([Choice::More]).collect()
    }

    /// `depth` is that of the selected setting.
    fn rows(&self, width: usize, depth: Depth, scene: &Scene<'_>) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut hidden = 0;
        for section in sections(scene) {
            let mut heading = section.heading;
            for &setting in section.settings {
                if !self.is_listed(setting, scene) {
                    hidden += 1;
                    continue;
                }
                rows.extend(heading.take().map(Row::Heading));
                let depth = if self.selected == Choice::Setting(setting) { depth } else { Depth::Brief };
                rows.extend(rows_of(setting, width, depth, scene));
            }
        }
        rows.push(Row::More { hidden });
        rows
    }

    /// The first row on show, so that the selected setting is there whole, with a row after it if there is room.
    fn top(&self, rows: &[Row], height: usize) -> usize {
        let is_selected = |row: &Row| row.choice() == Some(self.selected);
        let first = rows.iter().position(is_selected).unwrap_or(0);
        let last = rows.iter().rposition(is_selected).unwrap_or(0);
        (last + 2).min(rows.len()).saturating_sub(height).min(first)
    }

    fn line(&self, canvas: &Canvas<'_>, row: &Row, width: usize, state: &State) -> Line<'static> {
        let is_selected = row.choice() == Some(self.selected) && state.focus == Focus::Settings;
        let selection = |text: &str| Line::styled(fit(&format!("▸{text}"), width), canvas.theme.selection);
        match row {
            Row::Heading(heading) => {
                let rule = "─".repeat(width.saturating_sub(heading.width() + 3));
                Line::from(vec![canvas.quiet(format!(" {heading} ")), Span::styled(rule, canvas.theme.border)])
            }
            Row::Detail { text, .. } => canvas.quiet(format!("{DETAIL_INDENT}{text}")).into(),
            Row::Value { setting, text } => {
                let label = label(*setting, text, width);
                let value = fit(text, width.saturating_sub(1 + label.len()));
                if is_selected {
                    return selection(&(label + &value));
                }
                let style = if setting.is_default(state.settings()) { canvas.theme.text } else { canvas.theme.heading };
                Line::from(vec![format!(" {label}").into(), Span::styled(value, style)])
            }
            Row::More { hidden } => {
                let text = if self.lists_all { "fewer settings".to_owned() } else { counted(*hidden, "more setting") };
                if is_selected { selection(&format!("{text}…")) } else { canvas.quiet(format!(" {text}…")).into() }
            }
        }
    }

    fn purpose(&self) -> &'static str {
        match self.selected {
            Choice::Setting(setting) => setting.purpose(),
            Choice::More if self.lists_all => "List only what applies to this view and these inputs",
            Choice::More => "List the settings that this view and these inputs seldom need",
        }
    }

    /// Takes the rows for the selected setting's purpose, and a rule above them, from the bottom of `inside`.
    fn draw_purpose(&self, canvas: &mut Canvas<'_>, inside: &mut Rect) {
        let mut area = take_bottom(inside, PURPOSE_ROWS + 1);
        let rule = Span::styled("─".repeat(area.width.into()), canvas.theme.border);
        canvas.line(&mut area, rule);
        for line in wrapped(&format!("{}.", self.purpose()), area.width.saturating_sub(1)) {
            canvas.line(&mut area, format!(" {line}"));
        }
    }
}

/// A setting's value, and the lines under it. What `auto` came to stands beside it if it fits.
fn rows_of(setting: Setting, width: usize, depth: Depth, scene: &Scene<'_>) -> Vec<Row> {
    let detail_width = width.saturating_sub(DETAIL_INDENT.len());
    let mut value = setting.shown(scene.state.settings());
    let mut under = Vec::new();
    if let Some(outcome) = automatic::outcome(setting, scene) {
        let beside = format!("{value}: {outcome}");
        if setting.long_name().len() + beside.width() + 2 <= width {
            value = beside;
        } else {
            value.push(':');
            under = wrapped(&outcome, detail_width as u16);
        }
    }
    under.extend(details(setting, scene, depth, detail_width));

    let mut rows = vec![Row::Value { setting, text: value }];
    rows.extend(under.into_iter().map(|text| Row::Detail { setting, text }));
    rows
}

/// The setting's name, padded so that the values line up, unless `value` needs the room.
fn label(setting: Setting, value: &str, width: usize) -> String {
    let usual_width = (width / 2).saturating_sub(1).clamp(12, 18);
    let label_width = usual_width.min(width.saturating_sub(value.width() + 1));
    format!("{:label_width$}", format!("{} ", setting.long_name()))
}

/// Says on the line under `list` which way there are more rows.
fn draw_scroll_signs(canvas: &mut Canvas<'_>, list: Rect, place: PaneArea, top: usize, rows: usize) {
    let above = if top > 0 { "↑" } else { "" };
    let below = if top + usize::from(list.height) < rows { "↓" } else { "" };
    if above.is_empty() && below.is_empty() {
        return;
    }
    let signs = Line::from(canvas.quiet(format!(" {above}{below} more "))).right_aligned();
    let edge = Rect { y: list.bottom(), height: 1, width: list.width.saturating_sub(1), ..list };
    canvas.render(signs, edge.intersection(place.area));
}

impl Pane for SettingsPane {
    fn draw(&self, canvas: &mut Canvas<'_>, place: PaneArea, scene: &Scene<'_>) {
        let state = scene.state;
        let pinned = state.document.baseline.as_ref().map(|_| Line::styled("pinned", canvas.theme.warning));
        let mut list = place.draw_frame(canvas, "Settings", pinned.into_iter().collect(), state);
        let is_focused = state.focus == Focus::Settings;
        if is_focused {
            canvas.landmarks.page = SETTINGS_TO_A_PAGE;
        }
        if is_focused && list.height >= HEIGHT_FOR_A_PURPOSE {
            self.draw_purpose(canvas, &mut list);
        }

        let width = usize::from(list.width);
        let height = usize::from(list.height);
        let rows = self.rows(width, if is_focused { Depth::Full } else { Depth::Brief }, scene);
        let top = self.top(&rows, height);
        draw_scroll_signs(canvas, list, place, top, rows.len());
        for row in rows.iter().skip(top).take(height) {
            let area = take_top(&mut list, 1);
            match row.choice() {
                Some(Choice::Setting(setting)) => canvas.landmarks.add(area, Target::Setting(setting)),
                Some(Choice::More) => canvas.landmarks.add(area, Target::MoreSettings),
                None => {}
            }
            canvas.render(self.line(canvas, row, width, state), area);
        }
    }

    fn hints(&self, _: &Scene<'_>) -> Vec<Hint> {
        use Action::*;
        let mut hints = match self.selected {
            Choice::Setting(setting) if setting.value_name().is_none() => vec![Hint::named(Activate, "on/off")],
            Choice::Setting(setting) if setting.can_step() => {
                vec![Hint::pair(Left, Right, "change"), Hint::named(Activate, "type")]
            }
            Choice::Setting(_) => vec![Hint::named(Activate, "type")],
            Choice::More => vec![Hint::named(Activate, if self.lists_all { "fewer" } else { "more" })],
        };
        hints.extend([NextPane, Pin, Undo, FreezeBackground, NextRule].map(Hint::of));
        hints
    }

    fn move_by(&mut self, rows: isize, context: &mut Context<'_>) {
        let choices = self.choices(&Scene { state: context.state, results: context.results, selected_hit: None });
        let index = choices.iter().position(|&choice| choice == self.selected).unwrap_or(0);
        self.selected = choices[scrolled(index, rows, choices.len() - 1)];
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match (self.selected, action) {
            (Choice::Setting(setting), Action::Left) => edits::settings::step(setting, Direction::Down, context)?,
            (Choice::Setting(setting), Action::Right) => edits::settings::step(setting, Direction::Up, context)?,
            (Choice::Setting(setting), Action::Activate) => self.edit(setting, context)?,
            (Choice::More, Action::Left | Action::Right | Action::Activate) => self.lists_all = !self.lists_all,
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn click(&mut self, target: Target, _: &mut Context<'_>) -> bool {
        match target {
            Target::Setting(setting) => {
                let clicked = Choice::Setting(setting);
                std::mem::replace(&mut self.selected, clicked) == clicked
            }
            // This row is a button, which one click presses.
            Target::MoreSettings => {
                self.selected = Choice::More;
                self.lists_all = !self.lists_all;
                false
            }
            _ => false,
        }
    }

    fn save(&self, session: &mut Session) {
        if let Choice::Setting(setting) = self.selected {
            setting.key().clone_into(&mut session.view.setting);
        }
    }
}

#[test]
fn every_purpose_fits_under_the_narrowest_list() {
    for setting in Setting::iter() {
        assert!(wrapped(&format!("{}.", setting.purpose()), 25).len() <= PURPOSE_ROWS.into(), "{setting:?}");
    }
}
