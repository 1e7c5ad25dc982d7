//! The words and columns of the library view, as many as its width has room for.

use ratatui::text::Line;
use strum::IntoEnumIterator;
use unicode_width::UnicodeWidthStr;

use super::folding::Row;
use super::motif_names::NameColumns;
use crate::analysis::control::{ControlKind, InputAndControl};
use crate::analysis::evaluate::{Evaluation, HitCounts};
use crate::study::Library;
use crate::text::{counted, grouped};
use crate::tui::draw::{Canvas, chance, compact, first_that_fits, fit, motif_row};

/// The marker of the selected row, the enrichment and the q-value.
const WIDTH_OF_ESSENTIALS: usize = 15;
/// The names of this many rows from the top are never cut to make room for another column.
const ROWS_NEVER_CUT: usize = 20;
/// From this width on, the control is described in full.
const WIDTH_FOR_DETAILS: usize = 80;
const CHANCE: &str = "no better than chance";

/// The columns that are shown as room allows, the most useful first.
#[derive(Clone, Copy, PartialEq, strum::EnumIter)]
enum Extra {
    Counts,
    Consensus,
    Auroc,
    Verdict,
}

impl Extra {
    /// With the gap before it.
    fn width(self) -> usize {
        match self {
            Self::Counts => 14,
            Self::Consensus => 16,
            Self::Auroc => 6,
            Self::Verdict => CHANCE.len() + 1,
        }
    }
}

pub struct Table {
    pub width: usize,
    names: NameColumns,
    extras: Vec<Extra>,
    has_look_alikes: bool,
}

fn name_columns(rows: &[Row<'_, Evaluation>]) -> NameColumns {
    let mut columns = NameColumns::of(rows.iter().map(|row| &*row.entry.motif));
    for row in rows.iter().filter(|row| row.look_alikes > 0 || row.entry.explained_by.is_some()) {
        columns.widen_to(row.name(usize::from(u8::MAX)).trim_end().width());
    }
    columns
}

impl Table {
    pub fn new(width: usize, rows: &[Row<'_, Evaluation>]) -> Self {
        let best_names = name_columns(&rows[..rows.len().min(ROWS_NEVER_CUT)]).width();
        let mut room = width.saturating_sub(WIDTH_OF_ESSENTIALS);
        let mut extras = Vec::new();
        for extra in Extra::iter() {
            if best_names + extra.width() > room {
                break;
            }
            room -= extra.width();
            extras.push(extra);
        }
        let has_look_alikes = rows.iter().any(|row| row.look_alikes > 0);
        Self { width, names: name_columns(rows).within(room), extras, has_look_alikes }
    }

    fn has(&self, extra: Extra) -> bool {
        self.extras.contains(&extra)
    }

    /// What was ranked, and against what. In a narrow view it takes one line.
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
        first_that_fits(
            &[format!("{library} against {control}{sample}"), format!("Against {control}{sample}")],
            self.width,
        )
    }

    pub fn header(&self) -> String {
        let mut header = format!(" {}", self.names.headings());
        if self.has(Extra::Counts) {
            header += " input control";
        }
        header += "  fold q-value";
        if self.has(Extra::Auroc) {
            header += " AUROC";
        }
        if self.has(Extra::Verdict) {
            header += &format!(" {}", fit("verdict", CHANCE.len()));
        }
        if self.has(Extra::Consensus) {
            header += " consensus";
        }
        header
    }

    /// What the columns on show mean.
    pub fn meanings(&self, evaluation: &Evaluation) -> Vec<String> {
        let mut meanings = Vec::new();
        if self.has(Extra::Counts) {
            let counted = if evaluation.auroc.is_some() { "sequences with a hit" } else { "hits" };
            meanings.push(format!("input, control: {counted}"));
        }
        meanings.push("fold: enrichment over the control".to_owned());
        if self.has_look_alikes {
            meanings.push("+N: look-alikes on the same sites".to_owned());
        }
        if self.has(Extra::Auroc) {
            meanings.push("AUROC: 0.5 is chance, 1 is perfect".to_owned());
        }
        meanings
    }

    pub fn line(&self, canvas: &Canvas<'_>, row: &Row<'_, Evaluation>) -> Line<'static> {
        let evaluation = row.entry;
        let count = |counts: &HitCounts| {
            let count = if evaluation.auroc.is_some() { counts.with_hit } else { counts.hits };
            if count < 10_000 { grouped(count) } else { compact(count as f64, 4, 0) }
        };
        let q_value = match evaluation.q_value {
            Some(_) if is_chance(evaluation) && !self.has(Extra::Verdict) => "chance".to_owned(),
            Some(q_value) => chance(q_value),
            None => "NA".to_owned(),
        };

        let mut text = self.names.cells(&row.name(self.names.name_width), &evaluation.motif);
        if self.has(Extra::Counts) {
            text += &format!(" {:>5} {:>7}", count(&evaluation.input), count(&evaluation.control));
        }
        text += &format!(" {:>4}× {q_value:>7} ", compact(evaluation.enrichment, 4, 1));
        if self.has(Extra::Auroc) {
            text += &format!("{:>5} ", evaluation.auroc.map_or("NA".to_owned(), |area| format!("{area:.3}")));
        }
        if self.has(Extra::Verdict) {
            text += &fit(verdict(evaluation), CHANCE.len() + 1);
        }
        let mut line =
            if self.has(Extra::Consensus) { motif_row(canvas, text, &evaluation.motif) } else { Line::from(text) };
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
        let out_of =
            |counts: &HitCounts, noun| format!("{} of {}", grouped(counts.with_hit), counted(counts.sequences, noun));
        let share = |counts: &HitCounts| format!("{}/{}", grouped(counts.with_hit), grouped(counts.sequences));
        let in_full = format!("A hit in {} and {}", out_of(input, "sequence"), out_of(control, "control"));
        first_that_fits(&[in_full, format!("Hit in {} input, {} control", share(input), share(control))], self.width)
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
