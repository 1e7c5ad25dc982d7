//! Arguments that several commands share.

use std::fmt::Display;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use strum::IntoEnumIterator;

use crate::Result;
use crate::session::{Setting, Settings};

#[derive(clap::Args)]
pub struct Motifs {
    /// A matrix file, -, iupac:WORD, or jaspar: with an ID, a name, a taxon or all
    #[arg(value_name = "MOTIFS")]
    pub source: PathBuf,
}

#[derive(clap::Args)]
pub struct Fasta {
    /// FASTA, FASTQ or bare sequence, plain or gzipped; - is standard input
    #[arg(value_name = "FASTA", required = true)]
    pub files: Vec<PathBuf>,
}

/// Parses one of an enum's names, and lists them in help and completions.
pub fn one_of<T: IntoEnumIterator + Display + Clone + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::iter().map(|value| value.to_string())).try_map(|name| crate::text::choice::<T>(&name))
}

/// The settings that the command line states, each checked already.
#[derive(Default)]
pub struct GivenSettings(Vec<(Setting, String)>);

impl GivenSettings {
    pub fn applied_to(&self, mut settings: Settings) -> Result<Settings> {
        self.0.iter().try_for_each(|(setting, text)| setting.set(&mut settings, text))?;
        Ok(settings)
    }
}

impl clap::Args for GivenSettings {
    fn augment_args(command: Command) -> Command {
        command.args(Setting::iter().map(|setting| {
            let check = move |text: &str| setting.set(&mut Settings::default(), text).map(|()| text.to_owned());
            let short = setting.key().chars().next().filter(|_| setting.key().len() == 1);
            let argument =
                Arg::new(setting.key()).long(setting.long_name()).short(short).global(true).help_heading("Settings");
            let argument = argument.action(ArgAction::Set).value_parser(check).overrides_with(setting.key());
            match setting.value_name() {
                None => argument.help(setting.help()).num_args(0).default_missing_value("true"),
                Some(name) => argument
                    .help(format!("{} [default: {}]", setting.help(), setting.get(&Settings::default())))
                    .value_name(name)
                    .allow_negative_numbers(true)
                    .value_hint(if setting.takes_a_file() { ValueHint::FilePath } else { ValueHint::Other }),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for GivenSettings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(
            Setting::iter()
                .filter_map(|setting| Some((setting, matches.get_one::<String>(setting.key())?.clone())))
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}
