//! What each `auto` came to.

use strum::IntoEnumIterator;

use crate::alphabet::Strands;
use crate::analysis::control::ControlKind;
use crate::analysis::variants::AUTO_P;
use crate::formats::matrix::{InputFormat, Layout};
use crate::motif::{ASSUMED_SITES, Motif};
use crate::scan::Cutoff;
use crate::session::{Setting, Settings, discovery};
use crate::study::{Discover, Study};
use crate::text::{brief, exact};
use crate::tui::context::Scene;
use crate::tui::state::{State, VARIANTS_VIEW};

const NOT_NEEDED: &str = "unused";

/// What `setting` comes to, if it is `auto` and that is known yet.
pub fn outcome(setting: Setting, scene: &Scene<'_>) -> Option<String> {
    let Scene { state, results, .. } = scene;
    let settings = state.settings();
    if !setting.is_auto(settings) {
        return None;
    }
    let motif = results.model.last().map(|setup| setup.search.model.motif());
    match setting {
        Setting::Background => Some(results.current_setup()?.background_source.clone()),
        Setting::Cutoff => Some(format!("p≤{}", brief(p_value_of_auto(scene)?, 2))),
        Setting::Strand => Some(strands(settings.strands(motif?.alphabet))),
        Setting::Order => order(scene).map(|order| order.to_string()),
        Setting::Nsites => Some(sites(motif?)),
        Setting::Kind => Some(motif?.kind.to_string()),
        Setting::Alphabet => Some(motif?.alphabet.title().to_owned()),
        Setting::Layout => layout(state),
        Setting::Control => Some(control(results.data.done()?.last_control_kind()?).to_owned()),
        _ => None,
    }
}

/// It is more than the usual bound where a short motif's perfect matches would not reach that.
fn p_value_of_auto(Scene { state, results, .. }: &Scene<'_>) -> Option<f64> {
    if state.view == VARIANTS_VIEW {
        return Some(AUTO_P);
    }
    let finished = results.scan.last()?.finished.as_ref()?;
    Some(finished.threshold.p_value.max(Cutoff::AUTO_P))
}

fn strands(strands: Strands) -> String {
    if strands == Strands::Both { strands.to_string() } else { format!("{strands} only") }
}

fn order(Scene { state, results, .. }: &Scene<'_>) -> Option<usize> {
    if state.view == Discover::DECLARATION.name {
        return Some(discovery::with_order(results.data.done()?, state.settings()).order.unwrap_or(0));
    }
    Some(results.model.last()?.search.model.background.order())
}

fn sites(motif: &Motif) -> String {
    if motif.assumes_sites(None) { exact(ASSUMED_SITES) } else { NOT_NEEDED.to_owned() }
}

/// The one layout that gives the matrix on show. Where the letters are labelled, both do.
fn layout(state: &State) -> Option<String> {
    let entry = state.entry()?;
    let parsed = state.parsed()?.as_ref().ok()?;
    if parsed.format != InputFormat::Table {
        return Some(NOT_NEEDED.to_owned());
    }
    let gives_the_same = |&layout: &Layout| {
        let stated = Settings { layout: Some(layout), ..state.settings().clone() };
        entry.read(&stated).is_ok_and(|other| other.motif.table == parsed.motif.table)
    };
    let fitting: Vec<Layout> = Layout::iter().filter(gives_the_same).collect();
    Some(if let [layout] = fitting[..] { layout.to_string() } else { NOT_NEEDED.to_owned() })
}

fn control(kind: ControlKind) -> &'static str {
    match kind {
        ControlKind::Shuffle => "shuffle",
        ControlKind::Genome => "genome",
        ControlKind::Promoters => "promoters",
        ControlKind::Given => "file",
    }
}
