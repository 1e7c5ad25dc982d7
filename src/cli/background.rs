use super::arguments::{Fasta, one_of};
use super::context::Context;
use crate::Result;
use crate::formats::background::{self, Format};
use crate::session::{BackgroundChoice, Settings};

/// Estimate a background model of --order M from sequences
#[derive(clap::Args)]
#[command(after_help = "Both strands of DNA are counted unless --strand says otherwise.

Example:
  motifdeck background promoters.fa --order 3 -o promoters.bg")]
pub struct Args {
    #[command(flatten)]
    fasta: Fasta,
    /// How to write the model
    #[arg(long, default_value = "meme", value_parser = one_of::<Format>())]
    format: Format,
}

pub fn run(args: Args, context: &mut Context) -> Result<()> {
    context.settings = Settings { background: BackgroundChoice::Input, ..context.settings.clone() };
    let data = context.data(&args.fasta.files, &[])?;
    let alphabet = data.alphabet(&context.settings);
    let (model, _, warnings) = data.background(&context.settings, alphabet, &context.progress)?;
    context.tell(format!("background: order {}, strand {}", model.order(), context.settings.strands(alphabet)));
    warnings.iter().for_each(|warning| context.tell(format!("warning: {warning}")));
    context.print(background::write(&model, alphabet, args.format).as_bytes())
}
