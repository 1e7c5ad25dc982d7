//! The pseudocount's rule or the cutoff over a log scale, with a point to choose and apply.

use std::fmt::Display;

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::cursor::Cursor;
use super::study_lane::StudyLane;
use super::view::View;
use crate::Result;
use crate::analysis::sweep::{POINTS, Point, Sweep};
use crate::analysis::sweep_cutoff::{CutoffPoint, P_VALUES};
use crate::plot::all_of;
use crate::scan::Cutoff;
use crate::session::Setting;
use crate::session_file::Session;
use crate::study::sweep::{PSEUDOCOUNT_AIM, plots as pseudocount_plots};
use crate::study::sweep_cutoff::plots as cutoff_plots;
use crate::study::{CutoffReport, Inputs, Replay, Study, SweepReport, SweepSetting, Swept};
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::draw::{Canvas, plots, scrolled, shortened};
use crate::tui::edits;
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Waker};
use crate::tui::results::Results;

const NAME: &str = SweepSetting::DECLARATION.name;
const POINTS_TO_A_PAGE: usize = 6;
/// With less room than this, a sweep of the cutoff shows only its first two plots.
const ROWS_FOR_ALL_PLOTS: u16 = 16;

pub struct SweepView {
    study: SweepSetting,
    sweep: StudyLane<SweepSetting>,
    cursor: Cursor,
}

impl SweepView {
    pub fn new(session: &Session) -> Self {
        Self {
            study: SweepSetting::from_session(session).unwrap_or_default(),
            sweep: StudyLane::default(),
            cursor: Cursor::saved_in(session, NAME),
        }
    }

    fn points(&self) -> usize {
        match self.study.over {
            Swept::Pseudocount => POINTS,
            Swept::Cutoff => P_VALUES.len(),
        }
    }

    fn apply(&self, context: &mut Context<'_>) {
        let chosen = self.cursor.within(self.points());
        match self.sweep.done().map(|report| &**report) {
            Some(SweepReport::Pseudocount(report)) => {
                let Some(point) = report.motifs[0].sweep.points.get(chosen) else { return };
                edits::settings::set(Setting::Pseudocount, context.state, |settings| {
                    settings.pseudocount = point.pseudocount.clone().into();
                });
            }
            Some(SweepReport::Cutoff(report)) => {
                let Some(point) = report.motifs[0].sweep.points.get(chosen) else { return };
                edits::settings::set(Setting::Cutoff, context.state, |settings| settings.cutoff = point.cutoff());
            }
            None => {}
        }
    }

    fn draw_pseudocounts(&self, canvas: &mut Canvas<'_>, mut area: Rect, sweep: &Sweep, scene: &Scene<'_>) {
        let Some(point) = self.cursor.pick(&sweep.points) else { return };
        draw_chosen(canvas, &mut area, &point.pseudocount, &facts(point));
        let optimum = sweep.best.map(|best| &sweep.points[best].pseudocount);
        draw_optimum(canvas, &mut area, optimum, scene.state.settings().pseudocount.value(), PSEUDOCOUNT_AIM);
        plots(canvas, area, &pseudocount_plots(sweep, &point.pseudocount));
    }

    fn draw_cutoffs(&self, canvas: &mut Canvas<'_>, mut area: Rect, report: &CutoffReport, scene: &Scene<'_>) {
        let sweep = &report.motifs[0].sweep;
        let chosen = self.cursor.within(sweep.points.len());
        let CutoffPoint { input, control, fdr, .. } = sweep.points[chosen];
        let fdr = fdr.map(|rate| format!(", FDR {rate:.3}")).unwrap_or_default();
        let hits = format!("{} against {}{fdr}", grouped(input.hits), counted(control.hits, "hit"));
        draw_chosen(canvas, &mut area, sweep.points[chosen].cutoff(), &hits);
        canvas.line(
            &mut area,
            format!("in {} and {}", counted(input.with_hit, "sequence"), counted(control.with_hit, "control")),
        );

        let optimum = sweep.best.map(|best| sweep.points[best].cutoff());
        draw_optimum(canvas, &mut area, optimum, scene.state.settings().cutoff, sweep.aim);
        let control = shortened(&format!("control: {}", report.control), area.width.into());
        canvas.line(&mut area, canvas.quiet(control));

        let mut curves = cutoff_plots(sweep, Some(chosen));
        if area.height < ROWS_FOR_ALL_PLOTS {
            curves.truncate(2);
        }
        plots(canvas, area, &curves);
    }
}

fn draw_chosen(canvas: &mut Canvas<'_>, area: &mut Rect, value: impl Display, facts: &str) {
    let chosen = Span::styled(value.to_string(), canvas.theme.plot[3].bold());
    canvas.line(area, vec![chosen, format!(" {facts}").into()]);
}

fn draw_optimum(
    canvas: &mut Canvas<'_>,
    area: &mut Rect,
    optimum: Result<impl Display, &str>,
    in_use: impl Display,
    aim: impl Display,
) {
    match optimum {
        Ok(value) => {
            let optimum = Span::styled(format!("optimum {value}"), canvas.theme.plot[1]);
            canvas.line(area, vec![optimum, canvas.quiet(format!(" · in use {in_use}"))]);
            canvas.prose(area, &aim.to_string(), canvas.theme.quiet);
        }
        Err(reason) => canvas.prose(area, &format!("no optimum: {reason} · in use {in_use}"), canvas.theme.quiet),
    }
}

fn facts(point: &Point) -> String {
    let mut facts = vec![format!("{:.2} bits", point.leave_one_out_bits)];
    facts.extend(point.hits.map(|hits| counted(hits, "hit")));
    facts.extend(point.auroc.map(|area| format!("AUROC {area:.4}")));
    facts.extend(point.recovered.map(|share| format!("{:.0}% own sites", share * 100.0)));
    facts.join(", ")
}

fn starting_point(report: &SweepReport) -> usize {
    match report {
        SweepReport::Pseudocount(report) => report.motifs[0].sweep.best.unwrap_or(POINTS / 2),
        SweepReport::Cutoff(report) => {
            report.motifs[0].sweep.best.unwrap_or_else(|_| P_VALUES.partition_point(|&bound| bound < Cutoff::AUTO_P))
        }
    }
}

impl View for SweepView {
    fn name(&self) -> &'static str {
        NAME
    }

    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        let mut inputs = scene.results.inputs(scene.state);
        // A sweep does not depend on the value that it varies, so applying a point leaves it standing.
        if let Some(Inputs { settings, .. }) = &mut inputs {
            match self.study.over {
                Swept::Pseudocount => {
                    let rule = &settings.pseudocount.typed;
                    settings.pseudocount = rule.scaled(1.0 / rule.size()).into();
                }
                Swept::Cutoff => settings.cutoff = Cutoff::default(),
            }
        }
        if self.sweep.follow(in_sight, self.study.clone(), inputs, waker)
            && let Some(report) = self.sweep.done()
        {
            self.cursor.start_at(starting_point(report));
        }
    }

    fn activity(&self) -> Option<Activity> {
        self.sweep.activity()
    }

    fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, scene: &Scene<'_>) {
        self.sweep.draw(canvas, area, scene, |canvas, area, report| {
            canvas.landmarks.page = POINTS_TO_A_PAGE;
            match report {
                SweepReport::Pseudocount(report) => {
                    self.draw_pseudocounts(canvas, area, &report.motifs[0].sweep, scene)
                }
                SweepReport::Cutoff(report) => self.draw_cutoffs(canvas, area, report, scene),
            }
        });
    }

    fn hints(&self) -> Vec<Hint> {
        let mut hints = vec![Hint::pair(Action::Left, Action::Right, "choose"), Hint::named(Action::Activate, "apply")];
        match self.study.over {
            Swept::Pseudocount => hints.extend([Hint::of(Action::SweepCutoff), Hint::of(Action::NextRule)]),
            Swept::Cutoff => hints.push(Hint::named(Action::ShowSweep, "pseudocounts")),
        }
        hints.extend([Hint::views(), Hint::of(Action::Export), Hint::back()]);
        hints
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        let chosen = self.sweep.done().map(|_| self.cursor.within(self.points()));
        let plots = Export::plots(self.sweep.pending(snapshot), move |report, _| {
            let chosen = chosen.unwrap_or(starting_point(report));
            Ok(match report {
                SweepReport::Pseudocount(report) => {
                    let sweep = &report.motifs[0].sweep;
                    all_of(&report.motifs[0].motif, pseudocount_plots(sweep, &sweep.points[chosen].pseudocount))
                }
                SweepReport::Cutoff(report) => {
                    all_of(&report.motifs[0].motif, cutoff_plots(&report.motifs[0].sweep, Some(chosen)))
                }
            })
        });
        vec![plots, Export::table(self.sweep.pending(snapshot))]
    }

    fn row_count(&self, _: &Results) -> usize {
        self.sweep.last().map_or(0, |_| self.points())
    }

    fn row(&self) -> usize {
        self.cursor.row
    }

    fn select(&mut self, row: usize) {
        self.cursor.row = row;
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::Left => self.cursor.row = scrolled(self.cursor.row, -1, self.points() - 1),
            Action::Right => self.cursor.row = scrolled(self.cursor.row, 1, self.points() - 1),
            Action::Activate => self.apply(context),
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn perform_from_anywhere(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        self.study.over = match action {
            Action::ShowSweep => Swept::Pseudocount,
            Action::SweepCutoff => Swept::Cutoff,
            _ => return Ok(Handled::No),
        };
        context.state.show(NAME);
        Ok(Handled::Yes)
    }

    fn save(&self, session: &mut Session) {
        session.set_options(NAME, &self.study);
    }
}
