//! Changes to the settings and the baseline.

use std::sync::Arc;

use crate::Result;
use crate::error::bail;
use crate::motif::{Direction, Pseudocount};
use crate::session::{BackgroundChoice, Baseline, Setting, Settings};
use crate::text::excerpt;
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled};
use crate::tui::dialogs::{Prompt, Typing, typed_path};
use crate::tui::state::{State, Tone, Travel};

pub fn perform(action: Action, context: &mut Context<'_>) -> Result<Handled> {
    match action {
        Action::MorePseudocount => step(Setting::Pseudocount, Direction::Up, context)?,
        Action::LessPseudocount => step(Setting::Pseudocount, Direction::Down, context)?,
        Action::LooserCutoff => step(Setting::Cutoff, Direction::Up, context)?,
        Action::StricterCutoff => step(Setting::Cutoff, Direction::Down, context)?,
        Action::NextKeep => step(Setting::Keep, Direction::Up, context)?,
        Action::NextRule => set(Setting::Pseudocount, context.state, |settings| {
            settings.pseudocount = next_rule(&settings.pseudocount.value()).into();
        }),
        Action::NextBackground => set(Setting::Background, context.state, |settings| {
            settings.background = settings.background.cycled(true);
        }),
        Action::FreezeBackground => freeze_background(context)?,
        Action::Pin => pin(context)?,
        Action::Unpin => context.state.change("unpin the baseline", |document, _| document.baseline = None),
        Action::Undo => context.state.travel(Travel::Undo),
        Action::Redo => context.state.travel(Travel::Redo),
        _ => return Ok(Handled::No),
    }
    Ok(Handled::Yes)
}

/// Changes a setting, and says what it is now.
pub fn set(setting: Setting, state: &mut State, change: impl FnOnce(&mut Settings)) {
    let mut settings = state.settings().clone();
    change(&mut settings);
    let name = setting.long_name();
    let was = excerpt(&setting.shown(state.settings()));
    let is = excerpt(&setting.shown(&settings));
    let label = format!("{name} {was} → {is}");

    let none = Pseudocount::None.to_string();
    let message = if setting.get(&settings) == setting.get(state.settings()) {
        format!("{name} stays {is}")
    } else if setting == Setting::Pseudocount && (was == none || is == none) {
        format!("{label}: relative scores jump, as the lowest score does")
    } else {
        label.clone()
    };
    state.say(Tone::Plain, message);
    state.change(label, |document, _| document.settings = settings);
}

pub fn step(setting: Setting, direction: Direction, context: &mut Context<'_>) -> Result<()> {
    if !setting.can_step() {
        bail!("press {} to type it", context.key_for(Action::Activate));
    }
    if let Some(motif) = context.state.motif().filter(|_| setting == Setting::Pseudocount) {
        motif.counts_for("a pseudocount", None)?;
    }
    set(setting, context.state, |settings| setting.step(settings, direction));
    Ok(())
}

/// Asks for the setting's value, or turns it if it is a switch.
pub fn edit(setting: Setting, context: &mut Context<'_>) -> Result<()> {
    if setting.value_name().is_none() {
        return step(setting, Direction::Up, context);
    }
    let before = context.state.settings().clone();
    let suggestion = setting.get(&before);
    let answer = move |text: &str, typing, context: &mut Context<'_>| match typing {
        Typing::Going | Typing::Accepted => apply_typed(setting, text, &before, typing, context.state),
        // What was typed stays in effect if it is valid, as it does in the matrix.
        Typing::Left => {
            if before != *context.state.settings() {
                let now = setting.shown(context.state.settings());
                let undo = context.key_for(Action::Undo);
                context.say(Tone::Plain, format!("The {} is now {now}. {undo} undoes it", setting.long_name()));
            }
            Ok(())
        }
    };
    context.open_dialog(Prompt::live(setting.long_name(), &setting.help(), &suggestion, answer));
    Ok(())
}

/// While the text is invalid, the settings are those from `before`.
fn apply_typed(setting: Setting, text: &str, before: &Settings, typing: Typing, state: &mut State) -> Result<()> {
    let mut settings = before.clone();
    let outcome = if text == setting.get(before) { Ok(()) } else { setting.set(&mut settings, text) };

    let names_a_file = setting.takes_a_file() && settings.files().any(|file| file.path.as_os_str() == text);
    if names_a_file && typing == Typing::Accepted {
        setting.set(&mut settings, &typed_path(text).to_string_lossy())?;
    } else if names_a_file {
        // Half a file's name is no file to read.
        settings = before.clone();
    }
    state.type_change(format!("set the {}", setting.long_name()), |document, _| document.settings = settings);
    outcome
}

fn freeze_background(context: &mut Context<'_>) -> Result<()> {
    let Some(setup) = context.results.current_setup() else { bail!("there is no current background to freeze") };
    let frozen = BackgroundChoice::frozen(&setup.search.model.background)?;
    set(Setting::Background, context.state, |settings| {
        settings.background = frozen;
        settings.order = None;
    });
    Ok(())
}

fn pin(context: &mut Context<'_>) -> Result<()> {
    context.motif()?;
    let settings = context.state.settings().clone();
    let baseline = context.state.entry().map(|entry| Arc::new(Baseline { motif: entry.clone(), settings }));
    context.state.change("pin the baseline", |document, _| document.baseline = baseline);

    let changes = context.key_for(Action::ShowChanges);
    let unpin = context.key_for(Action::Unpin);
    context.say(Tone::Good, format!("Pinned. Changes now count from here: {changes} lists them, {unpin} unpins"));
    Ok(())
}

/// Each rule at the value that other tools use.
fn next_rule(rule: &Pseudocount) -> Pseudocount {
    match rule {
        Pseudocount::Sqrt(_) => Pseudocount::Total(0.1),
        Pseudocount::Total(_) => Pseudocount::Each(vec![1.0]),
        Pseudocount::Each(_) => Pseudocount::None,
        Pseudocount::None => Pseudocount::default(),
    }
}
