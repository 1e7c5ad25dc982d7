//! The settings and `--motif` as flags, and the refusal of those that a command would not use.

use clap::{Arg, ArgAction, ArgMatches, ValueHint};
use strum::IntoEnumIterator;

use super::console::usage_error;
use crate::Result;
use crate::session::{GeneChoice, Setting, Settings};
use crate::study::Declaration;
use crate::study::registry::COMMANDS;

const MOTIF: &str = "motif";

/// What becomes of the flags that a command does not use.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unused {
    /// They are parsed, so that the refusal can say what was probably meant.
    Hidden,
    /// They are not there, as in completions and the manual page.
    LeftOut,
}

/// A flag for each setting. Only those that `is_used` accepts are shown.
pub fn flags(is_used: impl Fn(Setting) -> bool, unused: Unused) -> Vec<Arg> {
    let mut flags = Vec::new();
    for setting in Setting::iter() {
        if is_used(setting) {
            let check = move |text: &str| setting.set(&mut Settings::default(), text).map(|()| text.to_owned());
            flags.push(flag(setting).value_parser(check));
        } else if unused == Unused::Hidden {
            flags.push(flag(setting).hide(true));
        }
    }
    flags
}

fn flag(setting: Setting) -> Arg {
    let key = setting.key();
    let short = key.chars().next().filter(|_| key.len() == 1);
    let flag = Arg::new(key).long(setting.long_name()).short(short).action(ArgAction::Set).overrides_with(key);
    let flag = flag.help_heading("Settings");
    match setting.value_name() {
        None => flag.help(setting.help()).num_args(0).default_missing_value("true"),
        Some(name) => flag
            .help(format!("{} [default: {}]", setting.help(), setting.get(&Settings::default())))
            .value_name(name)
            .allow_negative_numbers(true)
            .value_hint(if setting.takes_a_file() { ValueHint::FilePath } else { ValueHint::Other }),
    }
}

pub fn motif_flag() -> Arg {
    let flag = Arg::new(MOTIF).long(MOTIF).value_name("ID_OR_NAME").action(ArgAction::Append);
    flag.help("Use only the motifs with this ID or name. Give it again to add more").help_heading(None)
}

struct GivenSetting {
    setting: Setting,
    text: String,
}

/// The settings and motifs that the command line states, before the command's name or after it.
#[derive(Default)]
pub struct GivenSettings {
    settings: Vec<GivenSetting>,
    pub picks: Vec<String>,
}

impl GivenSettings {
    pub fn add(&mut self, matches: &ArgMatches) {
        for setting in Setting::iter() {
            if let Ok(Some(text)) = matches.try_get_one::<String>(setting.key()) {
                self.settings.push(GivenSetting { setting, text: text.clone() });
            }
        }
        if let Ok(Some(picks)) = matches.try_get_many::<String>(MOTIF) {
            self.picks.extend(picks.cloned());
        }
    }

    pub fn applied_to(&self, mut settings: Settings) -> Result<Settings> {
        for GivenSetting { setting, text } in &self.settings {
            setting.set(&mut settings, text).map_err(|error| error.about(spelt(*setting)))?;
            // A list whose name has no extension is spelt like a gene.
            let is_list = || std::fs::metadata(text).is_ok_and(|file| file.is_file() && file.len() > 0);
            if *setting == Setting::Genes && matches!(settings.genes, Some(GeneChoice::Names(_))) && is_list() {
                settings.genes = Some(GeneChoice::File(text.into()));
            }
        }
        Ok(settings)
    }

    pub fn is_empty(&self) -> bool {
        self.settings.is_empty() && self.picks.is_empty()
    }

    /// Ends the program if a setting was given that the study does not read. `command` names it in the message.
    pub fn refuse_unread(&self, declaration: &Declaration, command: &str) {
        if let Some(given) = self.settings.iter().find(|given| !declaration.reads(given.setting)) {
            usage_error(&format!("`{command}` does not use {}{}", spelt(given.setting), given.advice(declaration)));
        }
    }

    /// Ends the program if a setting was given for which `condition_for` says what it lacks.
    pub fn refuse_unmet(&self, command: &str, condition_for: impl Fn(Setting) -> Option<&'static str>) {
        for given in &self.settings {
            if let Some(condition) = condition_for(given.setting) {
                usage_error(&format!("`{command}` uses {} only with {condition}", spelt(given.setting)));
            }
        }
    }
}

impl GivenSetting {
    /// What was probably meant, and where the setting does apply, as the end of a message.
    fn advice(&self, declaration: &Declaration) -> String {
        let text = crate::text::excerpt(&self.text);
        let likely = match self.setting {
            Setting::Prior if declaration.reads(Setting::Cutoff) => {
                format!(", the prior on the number of instances; a p-value is given as --cutoff p:{text}")
            }
            Setting::Control if declaration.reads(Setting::Background) => {
                format!("; to score against the letters of that file, give --background {text}")
            }
            Setting::Background if declaration.reads(Setting::Order) => "; give that file as the FASTA".to_owned(),
            _ => String::new(),
        };
        let users = COMMANDS.iter().map(|entry| &entry.declaration).filter(|other| other.reads(self.setting));
        let names: Vec<&str> = users.map(|other| other.name).collect();
        format!("{likely}. It is a setting of: {}", names.join(", "))
    }
}

/// The flag as people type it.
fn spelt(setting: Setting) -> String {
    match setting.key() {
        letter if letter.len() == 1 => format!("-{letter} (--{})", setting.long_name()),
        key => format!("--{key}"),
    }
}
