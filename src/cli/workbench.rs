//! The program without a command: the workbench, on whatever the command line names.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::usage_error;
use super::setting_flags::GivenSettings;
use crate::error::bail;
use crate::formats::content::Content;
use crate::formats::{annotation, files, motif_source};
use crate::session::{Document, Entry, GeneChoice, InputFile, Role, Settings, VariantSource, account};
use crate::study::one_of;
use crate::text::suggest;
use crate::tui::{self, Colours, Config, Start};
use crate::{Error, Progress, Result};

/// The most piped sequence that goes into a session.
const MOST_PIPED: u64 = files::MAX_TEXT / 2;

#[derive(clap::Args)]
pub struct Flags {
    /// The motifs to open, or a saved session
    #[arg(value_name = "MOTIFS|SESSION")]
    motifs: Option<PathBuf>,
    /// The sequences to search: FASTA, FASTQ or bare letters, gzipped or not. After a genome you can also name its annotation (GTF or GFF3), a list of genes, or a VCF
    #[arg(value_name = "FASTA")]
    fasta: Vec<PathBuf>,
    /// Carry on where you left off, even if you did not save
    #[arg(long, conflicts_with = "motifs", help_heading = "Workbench")]
    resume: bool,
    /// Open an example to try things on: the λ repressor on its phage
    #[arg(long, conflicts_with_all = ["motifs", "resume"], help_heading = "Workbench")]
    demo: bool,
    /// The colour scheme: default, dark, light, high-contrast, colour-blind, or one of your own
    #[arg(long, value_name = "NAME", help_heading = "Workbench")]
    theme: Option<String>,
    /// How many colours the terminal can show [default: judged by TERM, COLORTERM and NO_COLOR]
    #[arg(long, value_parser = one_of::<Colours>(), help_heading = "Workbench")]
    colors: Option<Colours>,
    /// Draw with plain characters only, if lines and logos look garbled [default: on where the locale is not UTF-8]
    #[arg(long, help_heading = "Workbench")]
    ascii: bool,
    /// Ignore the mouse, so that it selects text as it does elsewhere in the terminal
    #[arg(long, help_heading = "Workbench")]
    no_mouse: bool,
}

impl Flags {
    /// Ends the program if any of these flags stands before `command`, which would not use it.
    pub fn refuse_before(&self, command: &str) {
        if let Some(path) = &self.motifs {
            usage_error(&format!("`{}` stands before the command; write `motifdeck {command} ...`", path.display()));
        }
        let flags = [
            ("--resume", self.resume),
            ("--demo", self.demo),
            ("--theme", self.theme.is_some()),
            ("--colors", self.colors.is_some()),
            ("--ascii", self.ascii),
            ("--no-mouse", self.no_mouse),
        ];
        if let Some((flag, _)) = flags.into_iter().find(|&(_, is_given)| is_given) {
            usage_error(&format!("`{command}` does not use {flag}, which belongs to the workbench"));
        }
    }

    /// A plain word that names no file is most likely a mistyped command.
    pub fn refuse_mistyped_command(&self, program: &clap::Command) {
        let word = self.motifs.as_ref().filter(|path| !path.exists()).and_then(|path| path.to_str());
        if let Some(word) = word.filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())) {
            let hint = suggest(word, program.get_subcommands().map(clap::Command::get_name));
            usage_error(&format!("`{word}` is neither a command nor a file{hint}"));
        }
    }

    fn config(&self) -> Result<Config> {
        let mut config = Config::of_user(self.colors.unwrap_or_else(Colours::from_environment))?;
        config.ascii |= self.ascii;
        config.mouse &= !self.no_mouse;
        if let Some(name) = &self.theme {
            config.set_theme(name)?;
        }
        Ok(config)
    }

    fn start(&self, given: &GivenSettings) -> Result<Start> {
        let file = self.motifs.as_deref().filter(|path| path.is_file() && !files::is_stream(path));
        let opens_whole = self.resume || self.demo || file.map(Content::of).transpose()? == Some(Content::Session);
        if opens_whole && !given.picks.is_empty() {
            bail!("a session opens whole; leave out --motif, and press f to find one of its motifs");
        }
        let named = NamedFiles::new(self, given)?;
        let has_companion = named.settings.annotation.is_some() || named.settings.variants.is_some();
        Ok(match file {
            _ if self.resume => Start::resume(),
            _ if self.demo => Start::demo(),
            Some(path) if opens_whole && !self.fasta.is_empty() => {
                bail!("{} is a session, which names its own sequences; open others from inside it", path.display())
            }
            Some(path) if opens_whole => Start::file(path),
            Some(path)
                if self.fasta.is_empty() && !has_companion && Content::holds_sequences(&files::read_start(path)?) =>
            {
                Start::file(path)
            }
            _ => named.into_document(given)?,
        })
    }
}

/// The files of the command line, each in the part that its content gives it.
struct NamedFiles {
    motifs: Option<PathBuf>,
    sequences: Vec<PathBuf>,
    settings: Settings,
}

impl NamedFiles {
    fn new(flags: &Flags, given: &GivenSettings) -> Result<Self> {
        let mut settings = given.applied_to(Settings::default())?;
        let is_readable = |path: &Path| path.is_file() && !files::is_stream(path);
        let mut others = Vec::new();
        for path in flags.motifs.iter().chain(&flags.fasta) {
            match is_readable(path).then(|| Content::of(path)).transpose()? {
                Some(Content::Annotation)
                    if settings.annotation.is_none() && annotation::has_genes(&files::read_start(path)?) =>
                {
                    settings.annotation = Some(path.clone());
                }
                Some(Content::Genes) if settings.genes.is_none() => {
                    settings.genes = Some(GeneChoice::File(path.clone()))
                }
                Some(Content::Variants) if settings.variants.is_none() => {
                    settings.variants = Some(VariantSource::File(path.clone()));
                }
                _ => others.push(path.clone()),
            }
        }

        let needs_genome = settings.annotation.is_some() || settings.genes.is_some() || settings.variants.is_some();
        let starts_with_motifs = match others.first() {
            Some(first) if needs_genome && is_readable(first) => !Content::holds_sequences(&files::read_start(first)?),
            first => first.is_some(),
        };
        Ok(Self { motifs: starts_with_motifs.then(|| others.remove(0)), sequences: others, settings })
    }

    fn into_document(self, given: &GivenSettings) -> Result<Start> {
        let settings = self.settings;
        let mut motifs = Vec::new();
        let mut unaligned = None;
        let mut notes = Vec::new();
        if let Some(source) = &self.motifs {
            match motif_source::read_for_strands(source, &given.picks, settings.matrix_options(), settings.strand) {
                Ok(collection) => {
                    let assumptions = account::assumptions(&collection.motifs[0], settings.nsites);
                    notes = [collection.warnings, collection.notes, assumptions].concat();
                    motifs = collection.motifs;
                }
                Err(error) => unaligned = Some(Entry::of_unaligned_file(source, error)?),
            }
        }

        // A pipe can be read only once, so its sequences go into the session as if they were pasted.
        let (pipes, inputs): (Vec<PathBuf>, Vec<PathBuf>) =
            self.sequences.into_iter().partition(|path| files::is_stream(path));
        let mut piped = Vec::new();
        for path in &pipes {
            read_pipe(path, &mut piped).map_err(|error| error.in_file(files::label(path)))?;
        }
        let mut document = Document::new(&motifs, inputs, settings);
        Arc::make_mut(&mut document.motifs).extend(unaligned.map(Arc::new));
        if !piped.is_empty() {
            document.pasted = Some(files::unix_lines(&String::from_utf8_lossy(&piped)).into());
        }
        // A file that cannot be read is better told of in the shell, where the command can be mended.
        for InputFile { role, path } in document.request(None).files() {
            tui::refuse_stream(path)?;
            files::read_start(path)
                .map_err(|error| if role == Role::Background { error.about("background") } else { error })?;
        }
        Ok(Start::document(document, notes))
    }
}

fn read_pipe(path: &Path, text: &mut Vec<u8>) -> Result<()> {
    files::open(path, &Progress::default())?.take(MOST_PIPED).read_to_end(text).map_err(files::read_failure)?;
    if text.len() as u64 >= MOST_PIPED {
        return Err(Error::new("a session can hold 128 MB of piped sequence; save this to a file and open that"));
    }
    text.push(b'\n');
    Ok(())
}

pub fn run(flags: &Flags, given: GivenSettings) -> Result<()> {
    if !std::io::stdout().is_terminal() {
        usage_error(
            "the workbench needs a terminal; in a script or a batch job, use `motifdeck scan MOTIFS FASTA` or \
             `motifdeck run SESSION`",
        );
    }
    let config = flags.config()?;
    let start = flags.start(&given)?;
    tui::run(start.adjusted(move |settings| given.applied_to(settings)), config)
}
