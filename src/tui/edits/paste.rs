//! Where a paste goes when nothing is being typed: by its content, to the variants, a file, the genes, the sequences or the matrix.

use super::motifs::paste_matrix;
use super::{genes, variants};
use crate::formats::content::Content;
use crate::formats::matrix;
use crate::formats::variants::looks_typed;
use crate::session::{GeneChoice, VariantSource};
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, FileCommand};
use crate::tui::dialogs::{looks_like_a_path, one_line, typed_path};
use crate::tui::files::Purpose;
use crate::tui::state::{Focus, State, Tone};

const SHORTEST_OLIGO: usize = 20;

pub fn paste(text: &str, context: &mut Context<'_>) {
    if is_variants(text) {
        let text = text.trim().to_owned();
        context.ask(Command::run(move |context| variants::open(VariantSource::typed(&text)?, context)));
    } else if let Some(line) = one_line(text).filter(|line| looks_like_a_path(line) && !line.starts_with('>')) {
        context.ask(Command::File(FileCommand::Open { path: typed_path(&line), purpose: Purpose::Anything }));
    } else if let Some(names) = genes::names_in_paste(text, context) {
        genes::choose(GeneChoice::Names(names), context);
    } else if is_meant_as_sequences(text, context.state) {
        context.state.change("paste sequences", |document, _| {
            document.drop_sequences();
            document.pasted = Some(text.into());
        });
        let undo = context.key_for(Action::Undo);
        context.say(Tone::Good, format!("Pasted as sequences to scan. {undo} undoes it; sites are pasted in pane 1"));
    } else {
        paste_matrix(text, context);
    }
}

fn is_variants(text: &str) -> bool {
    looks_typed(text) || Content::of_text(text) == Content::Variants
}

/// Whether short records are more likely footprints than probes to scan with the motif on show.
pub fn expects_sites(state: &State) -> bool {
    state.focus == Focus::Matrix || state.motif().is_none()
}

/// Short FASTA records could be sites or probes, and a long word a consensus or an oligo. The pane decides.
fn is_meant_as_sequences(text: &str, state: &State) -> bool {
    let Ok(collection) = matrix::read(text, "", Default::default()) else {
        return Content::holds_sequences(text) && !(expects_sites(state) && Content::may_be_footprints(text));
    };
    let motif = &collection.motifs[0];
    let is_fasta = text.trim_start().starts_with('>');
    let is_oligo = match &motif.words[..] {
        [word] => word.len() >= SHORTEST_OLIGO && word.bytes().all(|letter| motif.alphabet.code(letter).is_some()),
        _ => false,
    };
    let could_be_probes = state.motif().is_some() && !motif.words.is_empty() && (is_fasta || is_oligo);
    state.focus != Focus::Matrix && (could_be_probes || Content::holds_sequences(text))
}
