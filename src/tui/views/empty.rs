//! What a view says when it has nothing to show.

use ratatui::layout::Rect;

use crate::tui::actions::Action;
use crate::tui::context::Scene;
use crate::tui::draw::Canvas;

/// Says what keeps the hits from being current, if anything does, and how to get out of it.
pub fn fault(canvas: &mut Canvas<'_>, area: &mut Rect, scene: &Scene<'_>) {
    let Some(fault) = scene.results.fault() else { return };
    canvas.prose(area, &fault.to_string(), canvas.theme.error);

    let undo = canvas.keys.way_to(Action::Undo);
    let settings = canvas.keys.way_to(Action::SettingsPane);
    let may_be_the_regions = scene.results.data.error().is_some() && scene.state.settings().regions.is_some();
    let regions = if may_be_the_regions { ", where regions can be set to none" } else { "" };
    let has_genes = scene.results.data.error().is_some() && scene.state.settings().genes.is_some();
    let genes =
        if has_genes { format!("{} finds a gene; ", canvas.keys.way_to(Action::FindGene)) } else { String::new() };
    let way_out = format!("{genes}{undo} undoes the last change; {settings} goes to the settings{regions}.");
    canvas.prose(area, &way_out, canvas.theme.quiet);
}

/// Says what is missing.
pub fn why_nothing(canvas: &mut Canvas<'_>, mut area: Rect, scene: &Scene<'_>) {
    let Scene { state, results, .. } = scene;
    let key = |action| canvas.keys.way_to(action);
    let text = if results.fault().is_some() {
        return fault(canvas, &mut area, scene);
    } else if results.data.is_running() {
        "Loading the sequences…".to_owned()
    } else if !state.document.has_sequences() {
        format!("No sequences yet. Press {} to open a FASTA file, or paste some.", key(Action::Open))
    } else if state.document.request(None).lacks_genes() {
        format!("No gene yet. Press {} to find one by name, or open or paste a list of genes.", key(Action::FindGene))
    } else if state.entry().is_none() {
        format!(
            "No motif yet. Press {} to find one by name, {} to rank JASPAR by enrichment in these sequences, \
             or {} to discover one. Or paste a matrix.",
            key(Action::FindMotif),
            key(Action::RankLibrary),
            key(Action::Discover)
        )
    } else if state.motif().is_none() {
        "The matrix is not valid yet.".to_owned()
    } else {
        "Working…".to_owned()
    };
    canvas.prose(&mut area, &text, canvas.theme.text);
}
