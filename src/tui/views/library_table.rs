//! The words and columns of the library view, as many as its width has room for.

use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use crate::analysis::control::{ControlKind, InputAndControl};
use crate::analysis::evaluate::{Evaluation, HitCounts};
use crate::study::Library;
use crate::text::{counted, grouped};
use crate::tui::draw::{Canvas, chance, compact, fit, motif_row};

/// The marker of the selected row, the counts on both sides, the enrichment and the q-value.
const WIDTH_OF_FIGURES: usize = 31;
const WIDEST_NAME: usize = 24;
const ROOM_FOR_A_LOGO: usize = 16;
/// From these widths on, the view has room for more.
const WIDTH_FOR_LOGOS: usize = 66;
const WIDTH_FOR_DETAILS: usize = 80;
const WIDTH_FOR_VERDICTS: usize = 105;
const CHANCE: &str = "no better than chance";

pub struct Table {
    pub width: usize,
}

impl Table {
    pub fn name_width(&self) -> usize {
        let room_for_logo = if self.width >= WIDTH_FOR_LOGOS { ROOM_FOR_A_LOGO } else { 0 };
        self.width.saturating_sub(WIDTH_OF_FIGURES + room_for_logo).clamp(8, WIDEST_NAME)
    }

    /// What was ranked, and against what.
    pub fn comparison(&self, library: &Library, compared: &InputAndControl) -> String {
        if self.width >= WIDTH_FOR_DETAILS {
            return format!("{library} against {}", compared.description);
        }
        let control = match compared.kind {
            ControlKind::Shuffle => "the shuffled input",
            ControlKind::Genome => "genome windows",
            ControlKind::Promoters => "other promoters",
            ControlKind::Given => "the control file",
        };
        let sample = if compared.sample.is_some() { ", in a sample" } else { "" };
        format!("{library} against {control}{sample}")
    }

    pub fn header(&self) -> String {
        let name = fit("motif", self.name_width());
        let mut header = format!(" {name} {:>6} {:>7} {:>6} {:>7}", "input", "control", "enrich", "q");
        if self.width >= WIDTH_FOR_DETAILS {
            header += " AUROC";
        }
        if self.width >= WIDTH_FOR_VERDICTS {
            header += &format!(" {}", fit("verdict", CHANCE.len()));
        }
        if self.width >= WIDTH_FOR_LOGOS {
            header += " logo";
        }
        header
    }

    pub fn line(&self, canvas: &Canvas<'_>, name: &str, evaluation: &Evaluation) -> Line<'static> {
        let count = |counts: &HitCounts| {
            let count = if evaluation.auroc.is_some() { counts.with_hit } else { counts.hits };
            if count < 100_000 { grouped(count) } else { compact(count as f64, 5, 0) }
        };
        let input = count(&evaluation.input);
        let control = count(&evaluation.control);
        let enrichment = compact(evaluation.enrichment, 5, 1);
        let q_value = match evaluation.q_value {
            Some(_) if is_chance(evaluation) && self.width < WIDTH_FOR_VERDICTS => "chance".to_owned(),
            Some(q_value) => chance(q_value),
            None => "NA".to_owned(),
        };

        let mut text = format!("{name} {input:>6} {control:>7} {enrichment:>5}× {q_value:>7} ");
        if self.width >= WIDTH_FOR_DETAILS {
            text += &format!("{:>5} ", evaluation.auroc.map_or("NA".to_owned(), |area| format!("{area:.3}")));
        }
        if self.width >= WIDTH_FOR_VERDICTS {
            text += &fit(verdict(evaluation), CHANCE.len() + 1);
        }
        let mut line =
            if self.width >= WIDTH_FOR_LOGOS { motif_row(canvas, text, &evaluation.motif) } else { Line::from(text) };
        if is_chance(evaluation) {
            line.spans[0].style = canvas.theme.quiet;
        }
        line
    }

    /// The counts of one motif, each with its total.
    pub fn counts(&self, evaluation: &Evaluation) -> String {
        let Evaluation { input, control, .. } = evaluation;
        if evaluation.auroc.is_none() {
            return format!("{} in the input, {} in the control", counted(input.hits, "hit"), grouped(control.hits));
        }
        let share = |counts: &HitCounts, of: &str| grouped(counts.with_hit) + of + &grouped(counts.sequences);
        let in_full = format!("A hit in {} sequences and {} controls", share(input, " of "), share(control, " of "));
        if in_full.width() <= self.width {
            return in_full;
        }
        format!("Hit in {} input, {} control", share(input, "/"), share(control, "/"))
    }
}

fn is_chance(evaluation: &Evaluation) -> bool {
    evaluation.q_value.is_some() && !evaluation.is_significant()
}

fn verdict(evaluation: &Evaluation) -> &'static str {
    match evaluation.q_value {
        None => "NA",
        Some(_) if is_chance(evaluation) => CHANCE,
        Some(_) if evaluation.explained_by.is_some() => "look-alike",
        Some(_) => "enriched",
    }
}

/// The verdict on one motif comes first, where a narrow view does not cut it.
pub fn caption(evaluation: &Evaluation, look_alikes: usize) -> String {
    let motif = &evaluation.motif;
    let name = format!("{} {}", motif.id, motif.name);
    match (&evaluation.explained_by, evaluation.q_value) {
        (Some(leader), _) => format!("On sites of {}: {name}", leader.title()),
        (None, Some(q_value)) if is_chance(evaluation) => {
            format!("No better than chance (q {}): {name}", chance(q_value))
        }
        _ if look_alikes > 0 => format!("{}, with {}", name.trim_end(), counted(look_alikes, "look-alike")),
        _ => name,
    }
}
