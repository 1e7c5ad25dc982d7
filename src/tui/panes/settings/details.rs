//! The lines under a setting, which say what it does to the matrix and the sequences at hand.

use crate::motif::{Model, Pseudocount};
use crate::session::{BackgroundChoice, Setting, Settings, account};
use crate::study::HitColumn;
use crate::text::brief;
use crate::tui::context::Scene;
use crate::tui::draw::{first_that_fits, joined_to_fit, wrapped};
use crate::tui::state::VARIANTS_VIEW;

/// How much is told of a setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Brief,
    /// For the selected one.
    Full,
}

/// Lines of at most `width` columns. Stale ones give way to dots, in as many lines, so that nothing jumps.
pub fn details(setting: Setting, scene: &Scene<'_>, depth: Depth, width: usize) -> Vec<String> {
    let Scene { state, results, .. } = scene;
    let settings = state.settings();
    let of_model = |lines: &dyn Fn(&Model) -> Vec<String>| {
        let lines = results.model.last().map_or(Vec::new(), |setup| lines(&setup.search.model));
        if results.current_setup().is_some() { lines } else { dots(lines.len()) }
    };
    match setting {
        Setting::Background => of_model(&|model| background(model, settings, depth, width)),
        Setting::Pseudocount => of_model(&|model| vec![pseudocount(model, width)]),
        Setting::Cutoff if state.view != VARIANTS_VIEW && results.model.last().is_some() => cutoff(scene, depth),
        Setting::Prior => vec![prior(settings, width)],
        Setting::Promoter => vec![promoter(settings, width)],
        Setting::Genes if depth == Depth::Full => notes_on_genes(scene, width),
        _ => Vec::new(),
    }
}

fn dots(lines: usize) -> Vec<String> {
    vec!["…".to_owned(); lines]
}

/// As many of `parts` as fit, and dots for the rest.
fn in_one_line(parts: &[String], separator: &str, width: usize) -> String {
    let first_parts = joined_to_fit(parts, separator, width.saturating_sub(2)).into_iter().next().unwrap_or_default();
    first_that_fits(&[parts.join(separator), first_parts + " …"], width)
}

fn background(model: &Model, settings: &Settings, depth: Depth, width: usize) -> Vec<String> {
    let percentages = |decimals: usize| -> Vec<String> {
        let shares = model.background.frequencies().iter().enumerate();
        shares.map(|(code, share)| format!("{} {:.decimals$}%", model.alphabet().letter(code), share * 100.0)).collect()
    };
    let mut lines = Vec::new();
    if settings.background == BackgroundChoice::Record {
        lines.push("all sequences together:".to_owned());
    }

    if !model.alphabet().is_protein() {
        lines.push(first_that_fits(&[percentages(1).join("  "), percentages(0).join(" ")], width));
    } else if depth == Depth::Full {
        lines.extend(joined_to_fit(&percentages(1), " ", width));
    } else {
        lines.push(in_one_line(&percentages(1), " ", width));
    }

    let order = model.background.order();
    if order > 0 && settings.order != Some(order) {
        lines.push(format!("Markov order {order}"));
    }
    lines
}

fn pseudocount(model: &Model, width: usize) -> String {
    let shorter = match account::added_to_counts(model) {
        None => "weights need none".to_owned(),
        Some(_) if model.prepared.pseudocount == Pseudocount::None => "unseen letters never hit".to_owned(),
        Some(amounts) => format!("each count + {amounts}"),
    };
    first_that_fits(&[account::pseudocount(model), shorter], width)
}

/// The cutoff in the units that it was not given in.
fn cutoff(Scene { state, results, .. }: &Scene<'_>, depth: Depth) -> Vec<String> {
    let is_p_value = state.settings().cutoff.p_value().is_some();
    let count = 1 + usize::from(!is_p_value) + if depth == Depth::Full { 2 } else { 0 };
    let Some(finished) = results.scan.done().and_then(|scan| scan.finished.as_ref()) else { return dots(count) };
    let threshold = &finished.threshold;
    if threshold.p_value == 0.0 {
        return vec!["out of reach".to_owned()];
    }

    let column = if threshold.on_uniform { HitColumn::Score } else { HitColumn::AdjScore };
    let mut lines = Vec::new();
    if !is_p_value {
        lines.push(format!("p-value ≤ {}", brief(threshold.p_value, 2)));
    }
    lines.push(format!("{} ≥ {:.1}", column.heading(), threshold.score));
    if depth == Depth::Full {
        lines.push(format!("{:.0}% of the score range", threshold.relative * 100.0));
        if finished.result.windows > 0 {
            lines.push(account::by_chance(threshold, finished.result.windows));
        }
    }
    lines
}

/// The chance of each number of sites, for as many as there is room for.
fn prior(settings: &Settings, width: usize) -> String {
    let prior = settings.prior.over(settings.most_instances);
    let chance = |(sites, share): (usize, f64)| format!("{sites}: {:.0}%", share * 100.0);
    let chances: Vec<String> = prior.probabilities().enumerate().take(width).map(chance).collect();
    in_one_line(&chances, "  ", width)
}

fn promoter(settings: &Settings, width: usize) -> String {
    let window = settings.promoter.window;
    let span = format!("{:+} to {:+}", -i64::from(window.upstream), i64::from(window.downstream) - 1);
    let wordings = [format!("{span} from the TSS"), format!("{span} from TSS")];
    first_that_fits(&wordings, width)
}

fn notes_on_genes(scene: &Scene<'_>, width: usize) -> Vec<String> {
    let Some(data) = scene.results.data.done().filter(|data| data.annotation().is_some()) else { return Vec::new() };
    let notes = data.sequences.notes.iter().chain(&data.sequences.warnings);
    notes.flat_map(|note| wrapped(note, width as u16)).collect()
}
