use std::sync::Arc;

use super::arguments::Motifs;
use super::context::Context;
use crate::Result;
use crate::formats::tsv::{self, Cells};
use crate::text::rounded;

/// List the motifs of a collection as they were read
#[derive(clap::Args)]
#[command(
    after_help = "Bits are those of the matrix after the pseudocount.\n\nExamples:\n  motifdeck list streme.xml\n  motifdeck list jaspar:insects"
)]
pub struct Args {
    #[command(flatten)]
    motifs: Motifs,
}

pub fn run(args: Args, context: &mut Context) -> Result<()> {
    let motifs = context.motifs(&args.motifs.source)?;
    let (data, settings) = (context.data(&[], &motifs)?, &context.settings);
    context.tell_assumptions(motifs.iter().map(Arc::as_ref));
    let mut out = tsv::header("motif_id motif_name alphabet kind width nsites bits consensus");
    for motif in &motifs {
        let (counts, pseudocount) = (motif.counts(settings.nsites), settings.pseudocount.value());
        let background = data.background(settings, motif.alphabet, &context.progress)?.0;
        pseudocount.check(motif.alphabet)?;
        background.check(motif)?;
        let sites = counts.as_ref().map_or("NA".to_owned(), |counts| rounded(counts.sites(), 7).to_string());
        let bits = counts.map(|counts| counts.probabilities(&pseudocount, background.frequencies()).bits());
        let cells = Cells::new(&mut out)
            .text(&motif.id)
            .text(&motif.name)
            .text(&motif.alphabet.to_string())
            .text(&motif.kind.of_table().to_string());
        cells.count(motif.width()).text(&sites).score(bits).text(&motif.consensus()).end();
    }
    context.print(&out)
}
