use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::CommandFactory;

use super::arguments::{GivenSettings, one_of};
use crate::error::bail;
use crate::formats::content::Content;
use crate::formats::files;
use crate::session::{Document, Settings, account, library};
use crate::tui::{self, Colours, Config, Start};
use crate::{Error, Progress, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Motifs, or a saved session
    #[arg(value_name = "MOTIFS|SESSION")]
    pub motifs: Option<PathBuf>,
    /// Sequences to scan: FASTA, FASTQ or bare letters, plain or gzipped
    #[arg(value_name = "FASTA")]
    fasta: Vec<PathBuf>,
    /// Reopen the last state, saved or not
    #[arg(long, conflicts_with = "motifs", help_heading = "Workbench")]
    resume: bool,
    /// Open the built-in λ repressor example
    #[arg(long, conflicts_with_all = ["motifs", "resume"], help_heading = "Workbench")]
    demo: bool,
    /// default, dark, light, high-contrast, colour-blind, or one of your own
    #[arg(long, value_name = "NAME", help_heading = "Workbench")]
    theme: Option<String>,
    /// The colours to use [default: by TERM, COLORTERM and NO_COLOR]
    #[arg(long, value_parser = one_of::<Colours>(), help_heading = "Workbench")]
    colors: Option<Colours>,
    /// Draw with ASCII characters only
    #[arg(long, help_heading = "Workbench")]
    ascii: bool,
    /// Leave the mouse to the terminal, so that text can be selected
    #[arg(long, help_heading = "Workbench")]
    no_mouse: bool,
}

pub fn run(args: Args, given: GivenSettings, picks: &[String]) -> Result<()> {
    if let Some(word) = args
        .motifs
        .as_ref()
        .filter(|path| !path.exists())
        .and_then(|path| path.to_str())
        .filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()))
    {
        let commands = super::Cli::command();
        let hint = crate::text::suggest(word, commands.get_subcommands().map(clap::Command::get_name));
        super::usage_error(&format!("`{word}` is neither a command nor a file{hint}"));
    }
    if !std::io::stdout().is_terminal() {
        super::usage_error(
            "the workbench needs a terminal; in a script or a batch job, use `motifdeck scan MOTIFS FASTA` or `motifdeck run SESSION`",
        );
    }
    let mut config = Config::of_user(args.colors.unwrap_or_else(Colours::from_environment))?;
    config.ascii |= args.ascii;
    config.mouse &= !args.no_mouse;
    args.theme.iter().try_for_each(|name| config.set_theme(name))?;
    let is_file = |path: &Path| path.is_file() && !files::is_stream(path);
    let start = match &args.motifs {
        _ if args.resume => Start::resume(),
        _ if args.demo => Start::demo(),
        Some(path) if is_file(path) && Content::of(path)? == Content::Session => match args.fasta[..] {
            [] if picks.is_empty() => Start::file(path),
            [] => bail!("a session opens whole; leave out --motif, and press f to find one of its motifs"),
            _ => bail!("{} is a session, which names its own sequences; open others from inside it", path.display()),
        },
        Some(path) if is_file(path) && args.fasta.is_empty() && tui::holds_sequences(&files::read_start(path)?) => {
            Start::file(path)
        }
        source => document(source.as_deref(), &args.fasta, given.applied_to(Settings::default())?, picks)?,
    };
    tui::run(start.adjusted(move |settings| given.applied_to(settings)), config)
}

fn document(source: Option<&Path>, fasta: &[PathBuf], settings: Settings, picks: &[String]) -> Result<Start> {
    let motifs = source
        .map(|source| library::read(source, picks, settings.matrix_options()))
        .transpose()?
        .map(|read| read.motifs)
        .unwrap_or_default();
    let notes = motifs.first().map(|motif| account::assumptions(motif, settings.nsites)).unwrap_or_default();
    // A pipe can be read only once, so its sequences go into the session as if they were pasted.
    let (streams, inputs): (Vec<PathBuf>, Vec<PathBuf>) =
        fasta.iter().cloned().partition(|path| files::is_stream(path));
    let mut pasted = Vec::new();
    for path in &streams {
        let named = |error: Error| error.in_file(files::label(path));
        let room = files::MAX_TEXT / 2;
        files::open(path, &Progress::default())
            .map_err(named)?
            .take(room)
            .read_to_end(&mut pasted)
            .map_err(files::read_failure)
            .map_err(named)?;
        if pasted.len() as u64 >= room {
            return Err(named(Error::new(
                "a session can hold 128 MB of piped sequence; save this to a file and open that",
            )));
        }
        pasted.push(b'\n');
    }
    let mut document = Document::new(&motifs, inputs, settings);
    document.pasted = (!pasted.is_empty()).then(|| files::unix_lines(&String::from_utf8_lossy(&pasted)).into());
    for (role, path) in document.request(None).files() {
        tui::refuse_stream(path)?;
        files::read_start(path).map_err(|error| {
            if role == crate::session::Role::Background { error.about("background") } else { error }
        })?;
    }
    Ok(Start::document(document, notes))
}
