//! The motifs that lie at a preferred distance from the one on show, with the gaps of the selected one.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::cursor::{Cursor, MotifWatch};
use super::folding::{self, Ranked, Row};
use super::library::library_picker;
use super::study_lane::StudyLane;
use super::view::View;
use crate::Result;
use crate::analysis::spacing::{Orientation, Side, Spacing};
use crate::error::bail;
use crate::motif::Motif;
use crate::session_file::Session;
use crate::study::spacing::{SavedSpacing, plots as spacing_plots};
use crate::study::{FindSpacings, Library, SpacingReport, Study};
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Handled, Hint, Scene};
use crate::tui::draw::{Canvas, chance, compact, fit, motif_row, plots, shortened, take_top};
use crate::tui::edits;
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Waker};
use crate::tui::results::Results;

const NAME: &str = FindSpacings::DECLARATION.name;
/// With less room than this, only the histogram of the best arrangement is drawn.
const ROWS_FOR_ALL_PLOTS: u16 = 16;
/// The columns of a row that are not the partner's name.
const NUMBERS_WIDTH: usize = 37;
/// The widest gaps that the arrow keys step through.
const MAX_GAP_STEPS: [u16; 7] = [10, 20, 50, 100, 200, 500, 1000];

pub struct SpacingView {
    saved: SavedSpacing,
    spacings: StudyLane<FindSpacings>,
    cursor: Cursor,
    motif: MotifWatch,
}

impl SpacingView {
    pub fn new(session: &Session) -> Self {
        Self {
            saved: session.options(NAME).unwrap_or_default(),
            spacings: StudyLane::default(),
            cursor: Cursor::saved_in(session, NAME),
            motif: MotifWatch::default(),
        }
    }

    fn rows(&self) -> Vec<Row<'_, Spacing>> {
        let ranking = self.spacings.last().map_or(&[][..], |report| &report.motifs[0].spacings);
        folding::rows(ranking, &self.saved.unfolded)
    }

    fn selected(&self) -> Option<&Spacing> {
        self.cursor.pick(&self.rows()).map(|row| row.entry)
    }

    fn fold(&mut self) {
        if let Some(report) = self.spacings.last() {
            self.cursor.row = folding::toggle(&report.motifs[0].spacings, &mut self.saved.unfolded, self.cursor.row);
        }
    }

    fn narrow_gaps(&mut self) {
        let narrower = MAX_GAP_STEPS.into_iter().rfind(|&step| step < self.saved.max_gap);
        self.saved.max_gap = narrower.unwrap_or(MAX_GAP_STEPS[0]);
    }

    fn widen_gaps(&mut self) {
        let wider = MAX_GAP_STEPS.into_iter().find(|&step| step > self.saved.max_gap);
        self.saved.max_gap = wider.unwrap_or(MAX_GAP_STEPS[MAX_GAP_STEPS.len() - 1]);
    }

    fn join(&self, context: &mut Context<'_>) -> Result<()> {
        let Some(report) = self.spacings.done() else { bail!("the spacings are not worked out yet") };
        let Some(selected) = self.selected() else { bail!("there is no partner to join") };
        let refine = context.key_for(Action::Refine);
        let tell =
            |pair: &str| format!("Joined the pair into {pair}, with a gap of {}. {refine} refines it", selected.gap);
        edits::motifs::adopt_saying(&selected.joined(&report.motifs[0].motif)?, tell, context);
        Ok(())
    }

    fn draw_report(&self, canvas: &mut Canvas<'_>, mut area: Rect, report: &SpacingReport, scene: &Scene<'_>) {
        let first = &report.motifs[0];
        canvas.prose(&mut area, &format!("{}: {}", self.saved.partners, first.verdict()), canvas.theme.text);
        let method = format!("Best sites at {}, against {}", report.cutoff, report.control);
        let method = shortened(&method, area.width.into());
        canvas.line(&mut area, canvas.quiet(method));
        let rows = self.rows();
        let Some(Row { entry: selected, .. }) = self.cursor.pick(&rows) else { return };

        let height = area.height * 3 / 5;
        let mut histograms = spacing_plots(&first.motif, selected);
        if height < ROWS_FOR_ALL_PLOTS {
            histograms.truncate(1);
        }
        plots(canvas, take_top(&mut area, height), &histograms);
        let caption = shortened(&caption(selected), area.width.into());
        canvas.line(&mut area, Line::from(caption));

        let name_width = usize::from(area.width).saturating_sub(NUMBERS_WIDTH).clamp(6, 24);
        canvas.line(
            &mut area,
            canvas.quiet(format!(" {} gap side strand seen chance       q", fit("partner", name_width))),
        );
        let cursor = self.cursor.in_folded_list(&rows, |row| row.entry.leader().is_some(), scene.state);
        canvas.list(area, cursor, |canvas, index| line(canvas, &rows[index], name_width));
    }
}

impl Ranked for Spacing {
    fn motif(&self) -> &Motif {
        &self.partner
    }

    fn leader(&self) -> Option<&Motif> {
        self.explained_by.as_deref()
    }

    fn is_significant(&self) -> bool {
        Spacing::is_significant(self)
    }
}

fn caption(spacing: &Spacing) -> String {
    let sites = format!("{} at a gap of {}", counted(spacing.bar.count, "site"), spacing.gap);
    match &spacing.explained_by {
        Some(leader) => format!("On sites of {}: {sites}", leader.title()),
        None if spacing.is_significant() => format!("{} {}: {sites}", spacing.partner.id, spacing.partner.name),
        None => format!("No better than chance: {sites}"),
    }
}

fn line(canvas: &Canvas<'_>, row: &Row<'_, Spacing>, name_width: usize) -> Line<'static> {
    let spacing = row.entry;
    let name = row.name(name_width);
    let side = if spacing.side == Side::Upstream { "up" } else { "down" };
    let strand = if spacing.orientation == Orientation::Same { "same" } else { "opp." };
    let seen = grouped(spacing.bar.count);
    let expected = compact(spacing.bar.expected, 6, 1);
    let text = format!(
        "{name} {:>3} {side:4} {strand:6} {seen:>4} {expected:>6} {:>7} ",
        spacing.gap,
        chance(spacing.q_value)
    );
    let mut line = motif_row(canvas, text, &spacing.partner);
    if !spacing.is_significant() {
        line.spans[0].style = canvas.theme.quiet;
    }
    line
}

fn choose_partners(partners: Library) -> Command {
    Command::with_view(|view: &mut SpacingView, _| {
        view.saved.partners = partners;
        view.cursor = Cursor::default();
        Ok(())
    })
}

impl View for SpacingView {
    fn name(&self) -> &'static str {
        NAME
    }

    fn shown_by(&self) -> Option<Action> {
        Some(Action::ShowSpacing)
    }

    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        if self.motif.has_changed(scene.state) {
            self.cursor = Cursor::default();
        }
        let study = self.saved.study(&scene.state.document.motifs);
        self.spacings.follow(in_sight, study, scene.results.inputs(scene.state), waker);
    }

    fn activity(&self) -> Option<Activity> {
        self.spacings.activity()
    }

    fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, scene: &Scene<'_>) {
        self.spacings.draw(canvas, area, scene, |canvas, area, report| self.draw_report(canvas, area, report, scene));
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::of(Action::JoinPair),
            Hint::named(Action::RankLibrary, "partners"),
            Hint::named(Action::Mark, "look-alikes"),
            Hint::pair(Action::Left, Action::Right, "widest gap"),
            Hint::views(),
            Hint::of(Action::Export),
            Hint::named(Action::Activate, "open"),
            Hint::back(),
        ]
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        let partner = self.selected().map(|spacing| spacing.partner.id.clone());
        let plots =
            Export::plots(self.spacings.pending(snapshot), move |report, _| report.plots_of(partner.as_deref()));
        vec![Export::table(self.spacings.pending(snapshot)), plots]
    }

    fn row_count(&self, _: &Results) -> usize {
        self.rows().len()
    }

    fn row(&self) -> usize {
        self.cursor.row
    }

    fn select(&mut self, row: usize) {
        self.cursor.row = row;
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match (action, self.selected()) {
            (Action::Mark, _) => self.fold(),
            (Action::Left, _) => self.narrow_gaps(),
            (Action::Right, _) => self.widen_gaps(),
            (Action::JoinPair, _) => self.join(context)?,
            (Action::Activate, Some(selected)) => edits::motifs::adopt(&selected.partner, context),
            (Action::RankLibrary, _) => {
                let open_motifs = context.state.document.motifs.len();
                context.open_dialog(library_picker("Look for which partners?", open_motifs, choose_partners));
            }
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn perform_from_anywhere(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        if action == Action::JoinPair {
            bail!("a pair is joined in the spacing view; {} shows it", context.key_for(Action::ShowSpacing));
        }
        Ok(Handled::No)
    }

    fn save(&self, session: &mut Session) {
        session.set_options(NAME, &self.saved);
    }
}
