//! Changes to the annotation and to the genes that are chosen from it.

use std::path::PathBuf;

use super::settings::set;
use crate::formats::files::file_name;
use crate::session::{GeneChoice, Setting, Settings};
use crate::tui::actions::Action;
use crate::tui::context::Context;
use crate::tui::state::Tone;

pub fn open_annotation(path: PathBuf, context: &mut Context<'_>) {
    let name = file_name(&path);
    set(Setting::Annotation, context.state, |settings| {
        settings.annotation = Some(path);
        leave_regions(settings);
    });
    let next =
        what_is_missing(context).unwrap_or_else(|| format!(". {} finds a gene", context.key_for(Action::FindGene)));
    context.say(Tone::Good, format!("Opened {name} as the annotation{next}"));
}

pub fn choose(genes: GeneChoice, context: &mut Context<'_>) {
    let what = match &genes {
        GeneChoice::All => "all genes".to_owned(),
        GeneChoice::Names(names) if names.len() == 1 => names.concat(),
        GeneChoice::Names(names) => crate::text::counted(names.len(), "gene"),
        GeneChoice::File(path) => format!("the genes of {}", file_name(path)),
    };
    set(Setting::Genes, context.state, |settings| {
        settings.genes = Some(genes);
        leave_regions(settings);
    });
    // Otherwise the status line is left to say what was found, and which names were not.
    match what_is_missing(context) {
        Some(next) => context.say(Tone::Good, format!("Chose {what}{next}")),
        None => context.state.message = None,
    }
}

/// Promoters take the place of regions.
fn leave_regions(settings: &mut Settings) {
    settings.regions = None;
    settings.flank = None;
    settings.genomic = false;
}

/// The file that is still needed, as the end of a message.
fn what_is_missing(context: &Context<'_>) -> Option<String> {
    let missing = if context.state.settings().annotation.is_none() {
        "the genome's GTF or GFF3"
    } else if !context.state.document.has_sequences() {
        "the genome's FASTA"
    } else {
        return None;
    };
    Some(format!(". Next, {} opens {missing}", context.key_for(Action::Open)))
}
