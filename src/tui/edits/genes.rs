//! Changes to the annotation and to the genes that are chosen from it.

use std::path::PathBuf;

use super::settings::set;
use crate::formats::annotation::{Lookup, gene_list};
use crate::formats::content::Content;
use crate::formats::files::file_name;
use crate::session::{GeneChoice, Setting, Settings};
use crate::tui::actions::Action;
use crate::tui::context::Context;
use crate::tui::state::{Focus, Tone};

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
    context.state.show_genes();
    let next =
        what_is_missing(context).unwrap_or_else(|| format!(". {} finds others", context.key_for(Action::FindGene)));
    context.say(Tone::Good, format!("Chose {what}{next}"));
}

/// The names in `text`, if it is a list of genes rather than sites or sequences.
pub fn names_in_paste(text: &str, context: &Context<'_>) -> Option<Vec<String>> {
    let content = Content::of_text(text);
    if !matches!(content, Content::Genes | Content::Motifs) || text.trim_start().starts_with('>') {
        return None;
    }
    let path = context.state.settings().annotation.as_deref();
    let annotation = path.and_then(|path| context.results.loader.annotation_at_hand(path));
    let names = gene_list::read(text, annotation.as_deref());

    let is_list = if content == Content::Genes {
        names.len() > 1 || path.is_some()
    } else {
        // Symbols such as MYC and CTCF spell motifs too, and a matrix has rows called A, C, G and T.
        let annotation = annotation?;
        let known = names.iter().filter(|name| annotation.find(name) != Lookup::Missing).count();
        let is_meant_as_word = names.len() == 1 && context.state.focus == Focus::Matrix;
        2 * known > names.len() && !is_meant_as_word && names.iter().any(|name| name.len() > 1)
    };
    (is_list && !names.is_empty()).then_some(names)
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
