//! Pane 4: its title, its row of views, and the view on show.

use std::any::{Any, TypeId};

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};

use super::pane::{Pane, PaneArea};
use super::tabs::TabRow;
use crate::Result;
use crate::session::account;
use crate::session_file::Session;
use crate::study::Comparison;
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::draw::{Canvas, Target, scrolled, take_left};
use crate::tui::jobs::{Activity, Waker};
use crate::tui::state::{Focus, HOME_VIEW, State, Tone};
use crate::tui::views::{self, Placement, View};

/// From this size a list of hits has plots beside it.
const WIDTH_FOR_PLOTS: u16 = 124;
const HEIGHT_FOR_A_PLOT: u16 = 10;

pub struct ResultsPane {
    views: Vec<Box<dyn View>>,
    tabs: TabRow,
}

impl ResultsPane {
    pub fn new(session: &Session) -> Self {
        let all = views::all(session);
        let tabs = TabRow::new(&all);
        Self { views: all.into_iter().map(|tab| tab.view).collect(), tabs }
    }

    fn index_of(&self, name: &str) -> usize {
        self.views.iter().position(|view| view.name() == name).unwrap_or(0)
    }

    /// The view of this name, or else the first.
    pub fn view(&self, name: &str) -> &dyn View {
        &*self.views[self.index_of(name)]
    }

    fn on_show(&mut self, state: &State) -> &mut dyn View {
        let index = self.index_of(state.view);
        &mut *self.views[index]
    }

    pub fn view_of_type(&mut self, type_id: TypeId) -> Option<&mut dyn Any> {
        self.views.iter_mut().map(|view| &mut **view as &mut dyn Any).find(|view| (**view).type_id() == type_id)
    }

    /// `place` is where the pane was last drawn.
    pub fn follow(&mut self, scene: &Scene<'_>, place: Option<PaneArea>, waker: &Waker) {
        let beside = place.map_or(Vec::new(), |place| self.plots_beside(place.inside(), scene));
        for (index, view) in self.views.iter_mut().enumerate() {
            let in_sight = view.name() == scene.state.view || beside.contains(&index);
            view.follow(scene, in_sight, waker);
        }
    }

    /// Puts the motif of a newly selected site in the other panes. Returns whether that changed them.
    pub fn show_selected_motif(&mut self, state: &mut State) -> bool {
        let Some(id) = self.on_show(state).take_motif_to_show() else { return false };
        let index = state.document.motifs.iter().position(|entry| entry.id == id);
        // While another pane has the focus, the user is working on the matrix that is there.
        let Some(index) = index.filter(|&index| index != state.current && state.focus == Focus::Results) else {
            return false;
        };
        state.go_to_motif(index);
        true
    }

    pub fn tell_warning(&mut self, state: &mut State) {
        if let Some(warning) = self.on_show(state).take_warning() {
            state.say(Tone::Warning, warning);
        }
    }

    pub fn activities(&self) -> impl Iterator<Item = Activity> {
        self.views.iter().filter_map(|view| view.activity())
    }

    pub fn headline(&self) -> Option<String> {
        self.views.iter().find_map(|view| view.headline())
    }

    /// The indices of the views that there is room for beside the one on show.
    fn plots_beside(&self, inside: Rect, scene: &Scene<'_>) -> Vec<usize> {
        let is_beside_hits = self.view(scene.state.view).placement() == Placement::HitList;
        if !is_beside_hits || inside.width < WIDTH_FOR_PLOTS || self.view(HOME_VIEW).row_count(scene.results) == 0 {
            return Vec::new();
        }
        let plots = (0..self.views.len()).filter(|&index| self.views[index].placement() == Placement::SidePlot);
        plots.take((inside.height / HEIGHT_FOR_A_PLOT).into()).collect()
    }

    fn go_round(&self, step: isize, state: &mut State) {
        let index = (self.index_of(state.view) as isize + step).rem_euclid(self.views.len() as isize);
        state.show(self.views[index as usize].name());
    }
}

/// As in `29 hits (+4 −1)` and `9.7 by chance`.
fn hit_facts(canvas: &Canvas<'_>, Scene { state, results, .. }: &Scene<'_>) -> Vec<Line<'static>> {
    // Without a motif or without sequences nothing was looked for, so there is no count to give.
    let scan = results.scan.last().filter(|scan| state.entry().is_some() && scan.search.sequences.letters() > 0);
    let Some(scan) = scan else { return Vec::new() };
    let mut count = Line::from(counted(scan.count, "hit"));
    if results.scan.done().is_none() {
        let why = if results.scan.current().is_some() { "so far" } else { "(stale)" };
        return vec![canvas.quiet(format!("{count} {why}")).into()];
    }
    if let Some(comparison) = results.comparison.done() {
        count.extend(change_of_count(canvas, comparison));
    }

    let mut facts = vec![count];
    if state.marks_on_show() > 0 {
        facts.push(format!("{} marked", grouped(state.marks_on_show())).into());
    }
    if let Some(finished) = scan.finished.as_ref().filter(|finished| finished.result.windows > 0) {
        facts.push(canvas.quiet(account::by_chance(&finished.threshold, finished.result.windows)).into());
    }
    facts
}

fn change_of_count(canvas: &Canvas<'_>, comparison: &Comparison) -> Vec<Span<'static>> {
    if comparison.changes.is_none() {
        return vec![format!(" (was {})", grouped(comparison.before.count)).into()];
    }
    canvas.gained_and_lost(comparison.gained(), comparison.lost())
}

impl Pane for ResultsPane {
    fn draw(&self, canvas: &mut Canvas<'_>, place: PaneArea, scene: &Scene<'_>) {
        let view = self.view(scene.state.view);
        let mut title = view.name().to_owned();
        title[..1].make_ascii_uppercase();
        let facts = view.facts(canvas).unwrap_or_else(|| hit_facts(canvas, scene));
        let mut inside = place.draw_frame(canvas, &title, facts, scene.state);
        self.tabs.draw(canvas, Rect { y: inside.bottom(), height: 1, ..inside }.intersection(place.area), view.name());

        let beside = self.plots_beside(inside, scene);
        let own_width = if beside.is_empty() { inside.width } else { (inside.width * 3 / 5).clamp(78, 110) };
        let own_area = take_left(&mut inside, own_width);
        take_left(&mut inside, 2);
        let plot_areas = Layout::vertical(beside.iter().map(|_| Constraint::Fill(1))).split(inside);
        for (&index, &area) in beside.iter().zip(plot_areas.iter()) {
            self.views[index].draw(canvas, area, scene);
        }
        view.draw(canvas, own_area, scene);
    }

    fn hints(&self, scene: &Scene<'_>) -> Vec<Hint> {
        use Action::*;
        let view = self.view(scene.state.view);
        let is_set_up = scene.state.entry().is_some() && scene.state.document.has_sequences();
        if is_set_up || view.has_own_hints() || view.row_count(scene.results) > 0 {
            return view.hints();
        }
        let mut hints = Vec::from([Open, FindMotif, NextPane].map(Hint::of));
        hints.extend([Hint::pseudocount(), Hint::of(Discover), Hint::of(Quit)]);
        hints
    }

    fn move_by(&mut self, rows: isize, context: &mut Context<'_>) {
        let view = self.on_show(context.state);
        view.select(scrolled(view.row(), rows, view.row_count(context.results).saturating_sub(1)));
    }

    /// The view on show gets its actions in [`Pane::perform_from_anywhere`], because most work from any pane.
    fn perform(&mut self, _: Action, _: &mut Context<'_>) -> Result<Handled> {
        Ok(Handled::No)
    }

    fn perform_from_anywhere(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        if self.on_show(context.state).perform(action, context)? == Handled::Yes {
            return Ok(Handled::Yes);
        }
        for view in &mut self.views {
            if view.shown_by() == Some(action) {
                context.state.show(view.name());
                return Ok(Handled::Yes);
            }
            if view.perform_from_anywhere(action, context)? == Handled::Yes {
                return Ok(Handled::Yes);
            }
        }
        match action {
            Action::NextView | Action::Right => self.go_round(1, context.state),
            Action::PreviousView | Action::Left => self.go_round(-1, context.state),
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn click(&mut self, target: Target, context: &mut Context<'_>) -> bool {
        let view = self.on_show(context.state);
        match target {
            Target::Row(row) => {
                let was_selected = view.row() == row;
                view.select(row);
                return was_selected;
            }
            Target::View(name) => context.state.show(name),
            _ => view.click(target, context),
        }
        false
    }

    fn save(&self, session: &mut Session) {
        session.view.row = self.view(&session.view.tab).row();
        for view in &self.views {
            view.save(session);
        }
    }
}
