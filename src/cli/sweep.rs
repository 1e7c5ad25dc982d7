use std::path::PathBuf;

use super::arguments::Motifs;
use super::context::{Context, MOST_REMARKS};
use crate::Result;
use crate::analysis::{plots, sweep};
use crate::formats::tsv::{self, Cells};

/// Try the pseudocount rule over a log scale
#[derive(clap::Args)]
#[command(after_help = "`best` is 1 for the pseudocount under which the matrix best predicts its own sites.

Examples:
  motifdeck sweep sites.txt
  motifdeck sweep sites.txt peaks.fa --pseudocount total:1 --plot sweep.svg")]
pub struct Args {
    #[command(flatten)]
    motifs: Motifs,
    /// Sequences in which to count hits and measure the AUROC
    #[arg(value_name = "FASTA")]
    fasta: Vec<PathBuf>,
    /// Also draw the first motif's sweep as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub fn run(mut args: Args, context: &mut Context) -> Result<()> {
    let motifs = context.motifs(&args.motifs.source)?;
    let data = context.data(&args.fasta, &motifs)?;
    context.writing(args.plot.as_deref())?;
    context.tell_settings(&data, &motifs)?;
    let (settings, progress) = (&context.settings, &context.progress);
    let trial = (!args.fasta.is_empty()).then(|| data.trial(settings.seed, progress)).transpose()?;
    if let Some(trial) = &trial {
        context.tell(trial.obstacle.map_or_else(
            || format!("control: {}", trial.description),
            |obstacle| format!("note: no AUROC: {obstacle}"),
        ));
    }
    context.begin("sweeping");
    let mut out = tsv::header("motif_id pseudocount leave_one_out_bits hits auroc best sites_recovered");
    for (number, motif) in motifs.iter().enumerate() {
        let swept =
            sweep::sweep(&data.setup(motif, settings, progress)?.search, settings.nsites, trial.as_deref(), progress)?;
        if let Err(reason) = swept.best
            && number < MOST_REMARKS
        {
            context.tell(format!("note: {} has no optimum: {reason}", motif.id));
        }
        for (index, point) in swept.points.iter().enumerate() {
            let cells = Cells::new(&mut out)
                .text(&motif.id)
                .text(&point.pseudocount.to_string())
                .score(point.leave_one_out_bits);
            cells
                .count(point.hits)
                .score(point.auroc)
                .count(usize::from(swept.best == Ok(index)))
                .score(point.recovered)
                .end();
        }
        if let Some(path) = args.plot.take() {
            context.save_plots(&path, &plots::sweep(&swept, &settings.pseudocount.value()))?;
        }
    }
    context.print(&out)
}
