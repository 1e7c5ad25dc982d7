//! Pane 2: every setting, with what it comes to under it.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use strum::IntoEnumIterator;

use super::pane::{Pane, PaneArea};
use crate::Result;
use crate::analysis::variants::AUTO_P;
use crate::motif::{Direction, Pseudocount};
use crate::scan::Cutoff;
use crate::session::{Setting, Settings, Setup, account};
use crate::session_file::Session;
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::dialogs::{looks_like_a_path, one_line};
use crate::tui::draw::{Canvas, Target, fit, scrolled, take_top, wrapped};
use crate::tui::edits;
use crate::tui::state::{Focus, State, VARIANTS_VIEW};

const SETTINGS_TO_A_PAGE: usize = 6;

pub struct SettingsPane {
    selected: Setting,
}

/// A line of the pane, and the setting that it belongs to.
struct SettingLine {
    setting: Setting,
    line: Line<'static>,
}

impl SettingsPane {
    pub fn new(session: &Session) -> Self {
        let saved = Setting::iter().find(|setting| setting.key() == session.view.setting);
        Self { selected: saved.unwrap_or(Setting::Pseudocount) }
    }

    /// Goes to `setting` and asks for its value.
    pub fn edit(&mut self, setting: Setting, context: &mut Context<'_>) -> Result<()> {
        self.selected = setting;
        context.state.focus = Focus::Settings;
        edits::settings::edit(setting, context)
    }

    /// Takes a paste that is a value of the selected setting.
    pub fn paste(&self, text: &str, state: &mut State) -> Handled {
        let Some(line) = one_line(text) else { return Handled::No };
        // Any word is a file's name, so a setting that takes one needs more of a sign than that.
        let is_meant = !self.selected.takes_a_file() || looks_like_a_path(&line) || line.contains([':', ',']);
        let mut changed = state.settings().clone();
        if !is_meant || self.selected.set(&mut changed, &line).is_err() {
            return Handled::No;
        }
        edits::settings::set(self.selected, state, |settings| *settings = changed);
        Handled::Yes
    }

    fn lines(&self, canvas: &Canvas<'_>, width: u16, scene: &Scene<'_>) -> Vec<SettingLine> {
        let mut lines = Vec::new();
        for setting in Setting::iter() {
            let is_selected = setting == self.selected && scene.state.focus == Focus::Settings;
            let line = value_line(canvas, setting, scene.state.settings(), width.into(), is_selected);
            lines.push(SettingLine { setting, line });

            let mut details = details(setting, scene, is_selected);
            if is_selected && details.is_empty() {
                details.push(setting.help().to_owned());
            }
            for detail in details.iter().flat_map(|detail| wrapped(detail, width.saturating_sub(2))) {
                lines.push(SettingLine { setting, line: canvas.quiet(format!("  {detail}")).into() });
            }
        }
        lines
    }

    /// The first line on show, so that the selected setting is there whole, with a line after it.
    fn top(&self, lines: &[SettingLine], height: usize) -> usize {
        let first = lines.iter().position(|line| line.setting == self.selected).unwrap_or(0);
        let last = lines.iter().rposition(|line| line.setting == self.selected).unwrap_or(0);
        (last + 2).min(lines.len()).saturating_sub(height).min(first)
    }
}

fn value_line(
    canvas: &Canvas<'_>,
    setting: Setting,
    settings: &Settings,
    width: usize,
    is_selected: bool,
) -> Line<'static> {
    let value = setting.get(settings);
    let is_default = value == setting.get(&Settings::default());
    let is_path = setting.takes_a_file() && !value.contains('[');
    let shown = if is_path { value.rsplit('/').next().unwrap_or_default() } else { &value };
    let label = setting.long_name();
    let label_width = (width / 2).clamp(12, 14).min(width.saturating_sub(shown.chars().count() + 2)).max(label.len());
    let shown = fit(shown, width.saturating_sub(label_width + 2));
    if is_selected {
        return Line::from(format!("▸{label:label_width$} {shown}")).style(canvas.theme.selection);
    }
    let style = if is_default { canvas.theme.text } else { canvas.theme.heading };
    Line::from(vec![format!(" {label:label_width$} ").into(), Span::styled(shown, style)])
}

/// The numbers that a setting comes to. Stale ones give way to dots, in as many lines, so that nothing jumps.
fn details(setting: Setting, Scene { state, results, .. }: &Scene<'_>, is_selected: bool) -> Vec<String> {
    if setting == Setting::Cutoff && state.view == VARIANTS_VIEW {
        let is_auto = state.settings().cutoff == Cutoff::Auto;
        return is_auto.then(|| format!("{} for variants", Cutoff::P(AUTO_P).in_words())).into_iter().collect();
    }
    if setting == Setting::Genes
        && is_selected
        && let Some(data) = results.data.done().filter(|data| data.annotation().is_some())
    {
        return [&data.sequences.notes[..], &data.sequences.warnings].concat();
    }
    let Some(setup) = results.model.last() else { return Vec::new() };
    let model = &setup.search.model;
    let dots = |lines: usize| vec!["…".to_owned(); lines];
    let lines = match setting {
        Setting::Pseudocount if model.prepared.pseudocount == Pseudocount::None => {
            vec![account::pseudocount(model), "rel scores jump here".to_owned()]
        }
        Setting::Pseudocount => vec![account::pseudocount(model)],
        Setting::Background => background_details(setup, is_selected),
        Setting::Cutoff => match results.scan.done().and_then(|scan| scan.finished.as_ref()) {
            Some(finished) => vec![
                account::threshold(&finished.threshold).replace(" = ", "  "),
                account::by_chance(&finished.threshold, finished.result.windows),
            ],
            None => dots(2),
        },
        _ => Vec::new(),
    };
    if results.current_setup().is_some() { lines } else { dots(lines.len()) }
}

/// A protein's twenty frequencies are shown only on request.
fn background_details(setup: &Setup, in_full: bool) -> Vec<String> {
    let model = &setup.search.model;
    let source = match model.background.order() {
        0 => setup.background_source.to_string(),
        order => format!("{}, order {order}", setup.background_source),
    };
    let mut shares = account::frequencies(&model.background, model.alphabet(), 3);
    if shares.len() > 4 && !in_full {
        shares.truncate(3);
        shares.push("…".to_owned());
    }
    vec![source, shares.join(" ").replace(" 0.", ".")]
}

impl Pane for SettingsPane {
    fn draw(&self, canvas: &mut Canvas<'_>, place: PaneArea, scene: &Scene<'_>) {
        let pinned = scene.state.document.baseline.as_ref().map(|_| Line::styled("pinned", canvas.theme.warning));
        let mut inside = place.draw_frame(canvas, "Settings", pinned.into_iter().collect(), scene.state);
        let height = usize::from(inside.height);
        let lines = self.lines(canvas, inside.width, scene);
        let top = self.top(&lines, height);
        if top + height < lines.len() {
            let x = inside.right().saturating_sub(9).max(inside.x);
            let border = Rect { x, y: inside.bottom(), width: inside.width.min(8), height: 1 };
            canvas.render(canvas.quiet(" ↓ more "), border.intersection(place.area));
        }
        if scene.state.focus == Focus::Settings {
            canvas.landmarks.page = SETTINGS_TO_A_PAGE;
        }
        for SettingLine { setting, line } in lines.into_iter().skip(top).take(height) {
            let row = take_top(&mut inside, 1);
            canvas.landmarks.add(row, Target::Setting(setting));
            canvas.render(line, row);
        }
    }

    fn hints(&self, _: &Scene<'_>) -> Vec<Hint> {
        use Action::*;
        let mut hints = vec![Hint::pair(Left, Right, "step"), Hint::named(Activate, "type")];
        hints.extend([NextPane, Pin, Undo, FreezeBackground, NextRule].map(Hint::of));
        hints
    }

    fn move_by(&mut self, rows: isize, _: &mut Context<'_>) {
        let index = scrolled(self.selected as usize, rows, Setting::iter().len() - 1);
        self.selected = Setting::iter().nth(index).unwrap_or(self.selected);
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::Left => edits::settings::step(self.selected, Direction::Down, context)?,
            Action::Right => edits::settings::step(self.selected, Direction::Up, context)?,
            Action::Activate => self.edit(self.selected, context)?,
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn click(&mut self, target: Target, _: &mut Context<'_>) -> bool {
        let Target::Setting(setting) = target else { return false };
        std::mem::replace(&mut self.selected, setting) == setting
    }

    fn save(&self, session: &mut Session) {
        self.selected.key().clone_into(&mut session.view.setting);
    }
}
