//! What was resolved and assumed, in words. Standard error and the workbench tell it alike.

use crate::alphabet::Alphabet;
use crate::motif::{ASSUMED_SITES, Background, Kind, Model, Motif, Pseudocount, ScoreDistribution};
use crate::scan::{Cutoff, ScanResult, Threshold};
use crate::sequence::Sequences;
use crate::text::{brief, counted, grouped};
use crate::{Progress, Result};

/// Facts such as `DNA`, `17 wide` and `6 sites`.
pub fn motif(motif: &Motif, nsites: Option<f64>) -> [String; 3] {
    let sites = motif.counts(nsites).map_or(0.0, |counts| counts.sites());
    let sites = if sites >= 100.0 || sites.fract() == 0.0 {
        counted(sites.round() as usize, "site")
    } else {
        format!("{} sites", brief(sites, 3))
    };
    let content = match motif.kind {
        Kind::Weights => "weights as given".to_owned(),
        _ if motif.assumes_sites(nsites) => format!("{sites} assumed"),
        _ => sites,
    };
    [motif.alphabet.title().to_owned(), format!("{} wide", motif.width()), content]
}

/// What had to be assumed about `motif`.
pub fn assumptions(motif: &Motif, nsites: Option<f64>) -> Vec<String> {
    let mut notes = motif.notes.clone();
    if motif.undecided {
        notes.push(format!("its letters fit DNA and protein alike; read as {}", motif.alphabet.title()));
    }
    if motif.assumes_sites(nsites) {
        notes.push(format!("it states no number of sites, so {ASSUMED_SITES} are assumed (--nsites)"));
    }
    if motif.kind == Kind::Weights {
        notes.push("it holds weights, which are used as given".to_owned());
    }
    notes
}

/// How many sequences and letters there are.
pub fn sequences(sequences: &Sequences) -> String {
    format!("{}, {}", counted(sequences.record_count(), "sequence"), counted(sequences.letters(), "letter"))
}

/// Each letter with its frequency, to `decimals` places.
pub fn frequencies(background: &Background, alphabet: Alphabet, decimals: usize) -> Vec<String> {
    let shares = background.frequencies().iter().enumerate();
    shares.map(|(code, share)| format!("{} {share:.decimals$}", alphabet.letter(code))).collect()
}

/// What the pseudocount adds to a count, as in `0.61` or `0.4–0.9`. Weights have no counts.
pub fn added_to_counts(model: &Model) -> Option<String> {
    let sites = model.prepared.counts.as_ref()?.sites();
    let added = model.prepared.pseudocount.per_letter(sites, model.background.frequencies());
    let least = brief(added.iter().copied().fold(f64::INFINITY, f64::min), 2);
    let most = brief(added.iter().copied().fold(0.0, f64::max), 2);
    Some(if least == most { most } else { format!("{least}–{most}") })
}

/// What the pseudocount does to this matrix.
pub fn pseudocount(model: &Model) -> String {
    match added_to_counts(model) {
        None => "does not apply to weights".to_owned(),
        Some(_) if model.prepared.pseudocount == Pseudocount::None => "an unseen letter rules a site out".to_owned(),
        Some(amounts) => format!("adds {amounts} to each count"),
    }
}

/// The cutoff in all its units, as in `p ≤ 1e-4, adj_score ≥ 7.9, 71% of the score range`.
pub fn threshold(threshold: &Threshold) -> String {
    if threshold.p_value == 0.0 {
        return "out of reach".to_owned();
    }
    let p_value = brief(threshold.p_value, 2);
    let column = if threshold.on_uniform { "score" } else { "adj_score" };
    format!("p ≤ {p_value}, {column} ≥ {:.1}, {:.0}% of the score range", threshold.score, threshold.relative * 100.0)
}

/// The hits that the background alone would give, before `--keep`.
pub fn by_chance(threshold: &Threshold, windows: usize) -> String {
    expected(threshold.p_value * windows as f64)
}

/// As in `9.7 by chance`.
pub fn expected(hits: f64) -> String {
    format!("{} by chance", if hits >= 10.0 { grouped(hits.round() as usize) } else { brief(hits, 2) })
}

/// Why a scan has no hits.
pub fn why_empty(result: &ScanResult, progress: &Progress) -> Result<String> {
    let search = result.search();
    let cutoff = search.cutoff;
    let is_absolute = matches!(cutoff, Cutoff::P(_) | Cutoff::Score(_) | Cutoff::Adj(_)) && !search.per_record;
    Ok(match cutoff {
        _ if search.sequences.letters() == 0 => "there are no sequences to scan".to_owned(),
        _ if result.windows == 0 && result.skipped > 0 => "every window holds an unknown or masked letter".to_owned(),
        _ if result.windows == 0 => {
            format!("every sequence is shorter than the motif's {}", counted(search.width(), "letter"))
        }
        Cutoff::Auto if search.model.lowest_perfect_score().is_none() => {
            "the matrix holds no information: every word is a perfect match or scores the same".to_owned()
        }
        Cutoff::Q(_) => format!("no window reaches {cutoff} among {}", counted(result.windows, "test")),
        Cutoff::Best(_) => "every window scores -inf".to_owned(),
        _ if is_absolute && result.threshold(progress)?.p_value == 0.0 => {
            let best = best_attainable(&search.model, cutoff, progress)?;
            format!("the cutoff {cutoff} cannot be reached: the best attainable is {best}")
        }
        _ if result.windows == 1 => "the only window does not reach the cutoff".to_owned(),
        _ => format!("none of the {} reaches the cutoff", counted(result.windows, "window")),
    })
}

/// The strictest cutoff in the unit of `cutoff` that a word could pass.
fn best_attainable(model: &Model, cutoff: Cutoff, progress: &Progress) -> Result<String> {
    let best = model.range.high;
    Ok(match cutoff {
        Cutoff::P(_) => format!("p:{}", brief(ScoreDistribution::new(model, best - 0.01, progress)?.p_value(best), 3)),
        Cutoff::Score(_) => format!("score:{:.3}", model.prepared.uniform_range.high),
        _ => format!("adj:{best:.3}"),
    })
}
