//! The motif on show against a control, beside the pinned baseline.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::study_lane::StudyLane;
use super::view::View;
use crate::analysis::evaluate::{Evaluation, HitCounts};
use crate::study::evaluate::plots as evaluation_plots;
use crate::study::{Evaluate, Inputs, Ranking, Report, Study};
use crate::text::{brief, grouped};
use crate::tui::actions::Action;
use crate::tui::context::{Hint, Scene};
use crate::tui::draw::{Canvas, chance, plots};
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Waker};

/// Up to this many letters, every change gets an AUROC in the header without being asked.
const ALWAYS_EVALUATED: usize = 2_000_000;

#[derive(Default)]
pub struct EvaluateView {
    now: StudyLane<Evaluate>,
    pinned: StudyLane<Evaluate>,
}

struct Measure {
    name: &'static str,
    /// What it says, for a reader who does not know its name.
    meaning: &'static str,
    /// `None` where the input does not support it.
    text: fn(&Evaluation) -> Option<String>,
}

const MEASURES: [Measure; 8] = [
    Measure { name: "sequences with a hit", meaning: "", text: |one| one.auroc.map(|_| share_with_hit(&one.input)) },
    Measure { name: "controls with a hit", meaning: "", text: |one| one.auroc.map(|_| share_with_hit(&one.control)) },
    Measure { name: "hits", meaning: "", text: |one| one.auroc.is_none().then(|| grouped(one.input.hits)) },
    Measure {
        name: "hits in the control",
        meaning: "",
        text: |one| one.auroc.is_none().then(|| grouped(one.control.hits)),
    },
    Measure {
        name: "AUROC",
        meaning: "0.5 is chance, 1 perfect",
        text: |one| one.auroc.map(|area| format!("{area:.4}")),
    },
    Measure {
        name: "enrichment",
        meaning: "as often as in controls",
        text: |one| Some(format!("{}×", brief(one.enrichment, 3))),
    },
    Measure { name: "p-value", meaning: "of this excess by chance", text: |one| one.p_value().map(chance) },
    Measure { name: "centrality p", meaning: "of hits lying so central", text: |one| one.centrality_p.map(chance) },
];

fn share_with_hit(counts: &HitCounts) -> String {
    format!("{}/{}", grouped(counts.with_hit), grouped(counts.sequences))
}

impl EvaluateView {
    fn baseline(&self) -> Option<&Evaluation> {
        self.pinned.done().map(|ranking| &ranking.evaluations[0])
    }

    fn draw_ranking(&self, canvas: &mut Canvas<'_>, mut area: Rect, ranking: &Ranking) {
        let evaluation = &ranking.evaluations[0];
        let baseline = self.baseline();
        if let Some(verdict) = ranking.verdict() {
            let style = if evaluation.is_significant() { canvas.theme.good } else { canvas.theme.warning };
            canvas.prose(&mut area, &format!("{verdict}."), style);
        }
        canvas.prose(&mut area, &format!("Against {}", ranking.compared.description), canvas.theme.quiet);
        if baseline.is_some() {
            canvas.line(&mut area, canvas.quiet(format!("{:>35}{:>14}", "now", "baseline")));
        }
        for Measure { name, meaning, text } in MEASURES {
            let Some(now) = text(evaluation) else { continue };
            let mut line = match baseline {
                Some(baseline) => {
                    let pinned = format!("{:>14}", text(baseline).unwrap_or_default());
                    Line::from(vec![format!("{name:21}").into(), canvas.heading(format!("{now:>14}")), pinned.into()])
                }
                // Without a second column, the values stand left to make room for their meanings.
                None if meaning.is_empty() => Line::from(vec![format!("{name:21}").into(), canvas.heading(now)]),
                None => Line::from(vec![format!("{name:13}").into(), canvas.heading(format!("{now:9}"))]),
            };
            if line.width() + meaning.len() + 2 <= area.width.into() {
                line.push_span(canvas.quiet(format!("  {meaning}")));
            }
            canvas.line(&mut area, line);
        }
        if let Some(obstacle) = ranking.compared.obstacle {
            canvas.line(&mut area, "");
            canvas.prose(&mut area, &format!("No AUROC, p-value or centrality: {obstacle}."), canvas.theme.warning);
        }
        plots(canvas, area, &evaluation_plots(evaluation, baseline));
    }
}

/// The pinned matrix and settings, against the same control as the present ones.
fn pinned_inputs(scene: &Scene<'_>) -> Option<Inputs> {
    scene.state.document.baseline.as_ref()?;
    let mut inputs = scene.results.reference.done()?.inputs.clone();
    inputs.settings.seed = scene.state.settings().seed;
    Some(inputs)
}

impl View for EvaluateView {
    fn name(&self) -> &'static str {
        Evaluate::DECLARATION.name
    }

    fn shown_by(&self) -> Option<Action> {
        Some(Action::ShowEvaluation)
    }

    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        let sequences = scene.results.data.last().map(|data| &data.sequences);
        let is_cheap = sequences.is_some_and(|all| all.record_count() > 1 && all.letters() <= ALWAYS_EVALUATED);
        let wanted = in_sight || is_cheap;
        self.now.follow(wanted, Evaluate {}, scene.results.inputs(scene.state), waker);
        let pinned = pinned_inputs(scene);
        self.pinned.follow(wanted && pinned.is_some(), Evaluate {}, pinned, waker);
    }

    fn activity(&self) -> Option<Activity> {
        self.now.activity().or(self.pinned.activity())
    }

    fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, scene: &Scene<'_>) {
        self.now.draw(canvas, area, scene, |canvas, area, ranking| self.draw_ranking(canvas, area, ranking));
    }

    fn hints(&self) -> Vec<Hint> {
        Hint::for_a_plot()
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        let baseline = self.baseline().cloned();
        let plots =
            Export::plots(self.now.pending(snapshot), move |ranking, progress| match ranking.compared.obstacle {
                None => Ok(evaluation_plots(&ranking.evaluations[0], baseline.as_ref())),
                Some(_) => ranking.plots(progress),
            });
        vec![plots, Export::table(self.now.pending(snapshot))]
    }

    fn headline(&self) -> Option<String> {
        let now = self.now.done()?.evaluations[0].auroc?;
        Some(match self.baseline().and_then(|baseline| baseline.auroc) {
            Some(pinned) => format!("AUROC {now:.3} ({:+.3})", now - pinned),
            None => format!("AUROC {now:.3}"),
        })
    }
}
