//! What every batch command does with its files: reading them, keeping outputs off them, and writing the report.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::Console;
use crate::Result;
use crate::error::bail;
use crate::formats::{files, motif_source};
use crate::motif::Motif;
use crate::session::{Data, Request, Settings, account};
use crate::study::{Monitor, Report};
use crate::text::grouped;

/// The flags that every command takes.
#[derive(clap::Args)]
pub struct CommonFlags {
    /// Write the results to this file, and compress them if its name ends in .gz. An older file is replaced only if all goes well
    #[arg(short, long, global = true, value_name = "FILE", display_order = 100)]
    pub output: Option<PathBuf>,
    /// How many processor cores to use [default: all]
    #[arg(long, global = true, value_name = "N", display_order = 101)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print only results and warnings: no progress bar, and no notes on how the files were read
    #[arg(short, long, global = true, display_order = 102)]
    quiet: bool,
}

/// One run of a command.
pub struct Batch {
    pub console: Console,
    /// The file of `-o`, unless results go to standard output.
    output: Option<PathBuf>,
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

impl Batch {
    pub fn new(flags: CommonFlags) -> Result<Self> {
        let output = flags.output.filter(|path| !files::is_standard_input(path));
        let mut batch =
            Self { console: Console::new(flags.quiet), output: None, inputs: Vec::new(), outputs: Vec::new() };
        if let Some(path) = &output {
            batch.will_write(path)?;
        }
        batch.output = output;
        Ok(batch)
    }

    pub fn monitor(&self) -> Monitor<'_> {
        self.console.monitor()
    }

    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// Notes that `path` is an output, before any work that its refusal would waste. Call it before reading.
    pub fn will_write(&mut self, path: &Path) -> Result<()> {
        let real = files::resolved(path);
        if !files::is_stream(path) {
            if !real.parent().is_some_and(Path::is_dir) {
                bail!("{} cannot be written: its folder does not exist", path.display());
            }
            if self.outputs.iter().any(|output| files::resolved(output) == real) {
                bail!("{} is named for two outputs", path.display());
            }
        }
        files::check_writable(path)?;
        self.outputs.push(path.to_owned());
        Ok(())
    }

    /// Notes that `path` is an input, which no output may replace.
    pub fn will_read(&mut self, path: &Path) -> Result<()> {
        if files::is_standard_input(path) && self.inputs.iter().any(|input| input == path) {
            bail!("standard input can serve only one input");
        }
        for output in &self.outputs {
            files::protect(output, [path])?;
        }
        self.inputs.push(path.to_owned());
        Ok(())
    }

    /// Reads the motifs that `picks` name in `source`, or all of them.
    pub fn read_motifs(&mut self, source: &Path, picks: &[String], settings: &Settings) -> Result<Vec<Arc<Motif>>> {
        self.will_read(motif_source::file_of(source))?;
        let collection = motif_source::read_for_strands(source, picks, settings.matrix_options(), settings.strand)?;
        let monitor = self.monitor();
        let format = collection.format;
        monitor.account(match &collection.motifs[..] {
            [only] => format!("motif: {}, read as {format}", format!("{} {}", only.id, only.name).trim_end()),
            many => format!("motifs: {}, read as {format}", grouped(many.len())),
        });
        for note in &collection.notes {
            monitor.remark(note);
        }
        monitor.warn_of_each(&collection.warnings);
        Ok(collection.motifs.into_iter().map(Arc::new).collect())
    }

    pub fn load(&mut self, request: &Request) -> Result<Arc<Data>> {
        if request.lacks_genes() {
            bail!("--annotation needs --genes to say whose promoters are meant: names with commas, a file, or all");
        }
        for path in request.paths() {
            self.will_read(path)?;
        }
        self.console.begin("reading");
        let monitor = self.monitor();
        let data = request.load(monitor.progress)?;
        if data.has_letters() {
            monitor.account(format!("input: {}", account::sequences(&data.sequences)));
        }
        for note in &data.sequences.notes {
            monitor.remark(note);
        }
        monitor.warn_of_each(&data.sequences.warnings);
        Ok(Arc::new(data))
    }

    /// Writes the plots first, since a reader such as `head` may end the program during the table.
    pub fn write_report(&self, report: &dyn Report, data: &Data, plot_file: Option<&Path>) -> Result<()> {
        let monitor = self.monitor();
        if let Some(path) = plot_file {
            files::write_text(path, &report.figure(data, monitor.progress)?)?;
        }
        self.write(|out| report.write(out, &monitor))
    }

    /// Sends what `write` writes to `-o`, or to standard output.
    pub fn write(&self, write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
        match &self.output {
            Some(path) => files::write_whole(path, write),
            None => self.console.print(write),
        }
    }

    pub fn print(&self, bytes: &[u8]) -> Result<()> {
        self.write(|out| Ok(out.write_all(bytes)?))
    }
}
