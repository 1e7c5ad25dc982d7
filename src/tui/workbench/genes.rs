//! What the workbench says about genes without being asked.

use std::path::PathBuf;

use super::Workbench;
use crate::tui::actions::Action;
use crate::tui::context::{Command, Handled};
use crate::tui::state::Tone;

/// What the user has been shown already, so that an undo or another setting does not bring it up again.
#[derive(Default)]
pub(super) struct GenePrompts {
    /// The annotation that the picker was last opened for.
    offered: Option<PathBuf>,
    warnings: Vec<String>,
}

impl Workbench {
    /// Opens the picker once there are an annotation and a genome, but no gene.
    pub(super) fn offer_genes(&mut self) -> Handled {
        let document = &self.shared.state.document;
        let annotation = &document.settings.annotation;
        let is_new = annotation.is_some() && *annotation != self.gene_prompts.offered;
        let is_idle = self.dialog.is_none() && !self.panes.matrix.is_typing();
        if is_new && is_idle && document.has_sequences() {
            self.gene_prompts.offered = annotation.clone();
            if document.request(None).lacks_genes() {
                self.shared.commands.push_back(Command::Perform(Action::FindGene));
                return Handled::Yes;
            }
        }
        Handled::No
    }

    /// Names that were not found would otherwise be cut off at the end of the status line.
    pub(super) fn tell_gene_warnings(&mut self) {
        let Some(data) = self.shared.results.data.done().filter(|data| data.annotation().is_some()) else { return };
        let warnings = &data.sequences.warnings;
        if self.dialog.is_none() && *warnings != self.gene_prompts.warnings {
            self.gene_prompts.warnings = warnings.clone();
            if !warnings.is_empty() {
                self.shared.state.say(Tone::Warning, warnings.join("; "));
            }
        }
    }
}
