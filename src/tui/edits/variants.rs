//! Taking up variants that were pasted or opened.

use super::motifs::open_library;
use super::settings::set;
use crate::Result;
use crate::formats::jaspar_core;
use crate::session::{Setting, VariantSource};
use crate::tui::actions::Action;
use crate::tui::context::Context;
use crate::tui::state::{Tone, VARIANTS_VIEW};

/// Most variants that people ask about are human.
const FIRST_LIBRARY: &str = "vertebrates";

/// Shows the effects of `source`. Without any open motif, that takes a library too.
pub fn open(source: VariantSource, context: &mut Context<'_>) -> Result<()> {
    set(Setting::Variants, context.state, |settings| settings.variants = Some(source));
    let library = context.key_for(Action::RankLibrary);
    let message = if context.state.document.motifs.is_empty() {
        open_library(&jaspar_core::find(FIRST_LIBRARY, Default::default())?, context);
        format!("Opened JASPAR's {FIRST_LIBRARY} as the motifs. {library} chooses another library")
    } else {
        format!("The open motifs are used. {library} chooses a library")
    };
    context.say(Tone::Good, message);
    context.state.show(VARIANTS_VIEW);
    Ok(())
}
