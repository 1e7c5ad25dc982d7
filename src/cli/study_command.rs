//! A study as a command: its arguments from its declaration, and the steps that all such commands take.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::batch::Batch;
use super::console::usage_error;
use super::setting_flags::{self, GivenSettings, Unused};
use crate::Result;
use crate::session::{Request, Setting, Settings};
use crate::study::registry::{AnyCommand, CommandEntry, Given};
use crate::study::{Declaration, Inputs, MotifsNeeded, SequencesNeeded};

const MOTIFS: &str = "motifs";
const FROM: &str = "from";
const FASTA: &str = "fasta";
const PLOT: &str = "plot";

const MOTIFS_HELP: &str = "A file of matrices or aligned sites, a word such as iupac:TGASTCA, or built-in matrices \
                           such as jaspar:CTCF, jaspar:MA0139.2 or jaspar:vertebrates. - is standard input";

pub fn describe(entry: &CommandEntry, unused: Unused) -> clap::Command {
    let declaration = &entry.declaration;
    let command = clap::Command::new(declaration.name);
    let command = command.args(motifs_argument(declaration)).args(sequences_argument(declaration));
    let mut command = (entry.add_flags)(command);

    if let Some(plots) = declaration.plots {
        command =
            command.arg(path_argument(PLOT, "FILE").long(PLOT).help(format!("Also draw {plots}, as an SVG file")));
    }
    if declaration.motifs != MotifsNeeded::None {
        command = command.arg(setting_flags::motif_flag());
    }
    command.args(setting_flags::flags(|setting| declaration.reads(setting), unused))
}

fn path_argument(id: &'static str, value_name: &'static str) -> Arg {
    Arg::new(id).value_name(value_name).value_parser(value_parser!(PathBuf))
}

fn motifs_argument(declaration: &Declaration) -> Option<Arg> {
    Some(match declaration.motifs {
        MotifsNeeded::None => return None,
        MotifsNeeded::AsGiven | MotifsNeeded::ToScoreWith => {
            path_argument(MOTIFS, "MOTIFS").required(true).help(MOTIFS_HELP)
        }
        MotifsNeeded::ToStartFrom => {
            path_argument(FROM, "MOTIFS").long(FROM).help("Start from this matrix, and fit it to the sequences")
        }
    })
}

fn sequences_argument(declaration: &Declaration) -> Option<Arg> {
    let argument = path_argument(FASTA, "FASTA").action(ArgAction::Append).num_args(1..);
    let argument =
        argument.help("The sequences, as FASTA, FASTQ, 2bit or bare letters, gzipped or not. - is standard input");
    match declaration.sequences {
        SequencesNeeded::None => None,
        SequencesNeeded::Optional => Some(argument),
        SequencesNeeded::Required => Some(argument.required(true)),
    }
}

/// The files that the arguments of [`describe`] name.
struct NamedFiles {
    motifs: Option<PathBuf>,
    sequences: Vec<PathBuf>,
    plot: Option<PathBuf>,
}

impl NamedFiles {
    fn in_matches(matches: &ArgMatches) -> Self {
        let paths = |id: &str| matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten().cloned();
        Self {
            motifs: paths(MOTIFS).chain(paths(FROM)).next(),
            sequences: paths(FASTA).collect(),
            plot: paths(PLOT).next(),
        }
    }
}

pub fn run(entry: &CommandEntry, matches: &ArgMatches, given: &GivenSettings, batch: &mut Batch) -> Result<()> {
    let declaration = &entry.declaration;
    let study = (entry.read_flags)(matches).unwrap_or_else(|error| error.exit());
    let files = NamedFiles::in_matches(matches);
    let settings = accepted_settings(declaration, &*study, &files, given);

    for path in study.other_outputs().into_iter().chain(files.plot.as_deref()) {
        batch.will_write(path)?;
    }
    for path in study.other_inputs() {
        batch.will_read(path)?;
    }
    let motifs = match &files.motifs {
        Some(source) => batch.read_motifs(source, &given.picks, &settings)?,
        None => Vec::new(),
    };
    let request = Request::new(&files.sequences, &settings, motifs.first().map(Arc::as_ref));
    study.check(&request, batch.output(), &batch.monitor())?;
    let inputs = Inputs::new(motifs, batch.load(&request)?, settings);

    batch.console.begin(declaration.activity);
    let report = study.execute(&inputs, &batch.monitor())?;
    batch.write_report(&*report, &inputs.data, files.plot.as_deref())
}

/// The settings of the command line. The program ends if it gives one that the study would neither use nor save.
fn accepted_settings(
    declaration: &Declaration,
    study: &dyn AnyCommand,
    files: &NamedFiles,
    given: &GivenSettings,
) -> Settings {
    let name = declaration.name;
    if !study.saves_settings() {
        given.refuse_unread(declaration, name);
    }
    if files.motifs.is_none() && !given.picks.is_empty() {
        usage_error(&format!("--motif picks from motifs, and `{name}` was given none"));
    }
    let settings = given.applied_to(Settings::default()).unwrap_or_else(|error| usage_error(&error.to_string()));

    let inputs = Given { motifs: files.motifs.is_some(), sequences: !files.sequences.is_empty() };
    given.refuse_unmet(name, |setting| {
        // Variants that bring their own letters have strands too.
        let has_letters = inputs.sequences || setting == Setting::Strand && settings.variants.is_some();
        let without_sequences = condition_without_sequences(setting, &settings).filter(|_| !has_letters);
        without_sequences.or(condition_on_genes(setting, &settings)).or(study.condition_for(setting, inputs))
    });
    settings
}

fn condition_on_genes(setting: Setting, settings: &Settings) -> Option<&'static str> {
    let has_genes = settings.genes.is_some();
    match setting {
        Setting::Annotation if settings.annotation.is_some() && !has_genes => {
            Some("--genes, which takes names with commas, a file of names, or all")
        }
        Setting::Promoter | Setting::StopAtNeighbour | Setting::AllStarts if !has_genes => {
            Some("--annotation and --genes")
        }
        Setting::Upstream if has_genes && settings.upstream.is_some() => {
            Some("sequences or --regions; for --genes, --promoter UP,DOWN sets the letters before the start")
        }
        _ => None,
    }
}

fn condition_without_sequences(setting: Setting, settings: &Settings) -> Option<&'static str> {
    match setting {
        Setting::Alphabet => None,
        Setting::Order | Setting::Strand | Setting::MaskLowercase => {
            settings.background.file().is_none().then_some("sequences to estimate a background from")
        }
        _ => Setting::READING_SEQUENCES.contains(&setting).then_some("sequences"),
    }
}
