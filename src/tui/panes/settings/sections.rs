//! Which settings the pane lists, and under which headings.

use crate::motif::Kind;
use crate::session::{BackgroundChoice, Setting, Settings};
use crate::study::registry::ReplayEntry;
use crate::tui::context::Scene;

/// Settings that belong together.
pub struct Section {
    pub heading: Option<&'static str>,
    pub settings: &'static [Setting],
}

/// Every setting, in the pane's order. Those of a few views come early, so that a small pane shows them there.
const SECTIONS: [Section; 8] = {
    use Setting::*;
    [
        Section { heading: None, settings: &[Background, Pseudocount, Cutoff] },
        Section { heading: Some("Variants"), settings: &[Variants] },
        Section { heading: Some("Sites in a sequence"), settings: &[MostInstances, Prior] },
        Section { heading: Some("Compare with"), settings: &[Control, Seed] },
        Section { heading: Some("Genes"), settings: &[Annotation, Genes, Promoter, StopAtNeighbour, AllStarts] },
        Section { heading: Some("Scan"), settings: &[Keep, Strand, Order] },
        Section { heading: Some("Sequences"), settings: &[Regions, Flank, Upstream, MaskLowercase, Genomic] },
        Section { heading: Some("Reading the matrix"), settings: &[Nsites, Kind, Alphabet, Layout] },
    ]
};

/// The sections in order, but with those that the view on show does not read at the end.
pub fn sections(scene: &Scene<'_>) -> [Section; 8] {
    let is_unread = |section: &Section| !section.settings.iter().any(|&setting| is_read(setting, scene));
    let mut sections = SECTIONS;
    sections[1..].sort_by_key(is_unread);
    sections
}

fn is_read(setting: Setting, scene: &Scene<'_>) -> bool {
    ReplayEntry::named(scene.state.view).is_ok_and(|study| study.declaration.reads(setting))
}

/// Whether `setting` is listed without being asked for. One that was changed always is.
pub fn applies(setting: Setting, scene: &Scene<'_>) -> bool {
    let is_basic = SECTIONS[0].settings.contains(&setting);
    let is_changed = !setting.is_default(scene.state.settings());
    is_basic || is_changed || is_read(setting, scene) && suits_the_inputs(setting, scene)
}

/// This goes by the last valid results, so that the pane keeps its size while a matrix is being typed.
fn suits_the_inputs(setting: Setting, Scene { state, results, .. }: &Scene<'_>) -> bool {
    let settings = state.settings();
    let sequences = &results.data.last().unwrap_or(&results.no_sequences).sequences;
    let motif = results.model.last().map(|setup| setup.search.model.motif());
    let is_protein = motif.map_or(sequences.is_protein(), |motif| motif.alphabet.is_protein());
    let has_sequences = state.document.has_sequences();
    let has_promoters = settings.annotation.is_some() && settings.genes.is_some();

    match setting {
        Setting::Background | Setting::Pseudocount | Setting::Cutoff | Setting::Keep | Setting::Variants => true,
        Setting::MostInstances | Setting::Prior | Setting::Control | Setting::Seed => has_sequences,
        Setting::Strand => !is_protein,
        Setting::Order => has_sequences && !is_protein && may_be_estimated(settings),
        Setting::Genes => settings.annotation.is_some(),
        Setting::Promoter | Setting::StopAtNeighbour | Setting::AllStarts => has_promoters,
        Setting::Flank => settings.regions.is_some(),
        Setting::Upstream => sequences.record_count() > 1 && !is_protein && !has_promoters,
        Setting::MaskLowercase => sequences.has_lower_case(),
        Setting::Genomic => sequences.look_liftable(),
        Setting::Nsites => {
            motif.is_some_and(|motif| motif.kind.of_table() == Kind::Probabilities && motif.nsites.is_none())
        }
        // Opening a file sets these.
        Setting::Regions | Setting::Annotation => false,
        // These are for the rare file that is misread.
        Setting::Kind | Setting::Alphabet | Setting::Layout => false,
    }
}

fn may_be_estimated(settings: &Settings) -> bool {
    matches!(settings.background, BackgroundChoice::Auto | BackgroundChoice::Input | BackgroundChoice::File(_))
}

#[test]
fn every_setting_is_in_one_section() {
    use strum::IntoEnumIterator;

    for setting in Setting::iter() {
        let places = SECTIONS.iter().flat_map(|section| section.settings).filter(|&&other| other == setting);
        assert_eq!(places.count(), 1, "{setting:?}");
    }
}
