//! One sequence, with the sites of all open motifs laid along it above a table of them.

mod choosing;
mod designs;
mod drawing;
mod exports;
mod heat;
mod listing;
mod table;
mod typing;

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;
use ratatui::text::Line;

use self::designs::DesignsDialog;
use self::heat::{Heat, HeatKey};
use self::listing::{Listing, Row};
use self::typing::TextCursor;
use super::cursor::{Cursor, MotifWatch};
use super::finding;
use super::library::opening_picker;
use super::open_motifs::OpenMotifs;
use super::study_lane::StudyLane;
use super::view::View;
use crate::Result;
use crate::error::bail;
use crate::sequence::Sequences;
use crate::session_file::Session;
use crate::study::{HitIdentity, LocusReport, MotifFilter, Part, Replay, ShowLocus, Study, Zoom};
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::dialogs::Inspector;
use crate::tui::draw::Canvas;
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Lane, Same, Waker, discard};
use crate::tui::results::{ListedHit, Results};
use crate::tui::state::{LOCUS_VIEW, Tone};

/// A step sideways goes no further than this many columns, so that it passes no letter unseen.
const COLUMNS_OF_A_STEP: usize = 40;

pub struct LocusView {
    options: ShowLocus,
    motifs: OpenMotifs,
    lane: StudyLane<ShowLocus>,
    listing: Option<Listing>,
    /// Only among the same motifs do sites count as having come or gone.
    listed_for: Option<ListedMotifs>,
    cursor: Cursor,
    /// The hit that the user selected, which stays selected for as long as it is a hit.
    selected: Option<HitIdentity>,
    /// The offset in the middle of the track, once the user has moved it away from the selected site.
    centre: Option<usize>,
    /// Where the user is typing over the letters.
    text_cursor: Option<TextCursor>,
    /// Where the cursor was before each edit of this typing, so that an undo takes it back there.
    typed_at: Vec<usize>,
    heat: Lane<HeatKey, Heat>,
    has_annotation: bool,
    motif_on_show: MotifWatch,
    /// The motif of a newly selected site, until the other panes have taken it.
    motif_to_show: Option<String>,
}

#[derive(PartialEq)]
struct ListedMotifs {
    filter: MotifFilter,
    open: usize,
}

impl LocusView {
    pub fn new(session: &Session) -> Self {
        Self {
            options: ShowLocus::from_session(session).unwrap_or_default(),
            motifs: OpenMotifs::default(),
            lane: StudyLane::default(),
            listing: None,
            listed_for: None,
            cursor: Cursor::saved_in(session, LOCUS_VIEW),
            selected: None,
            centre: None,
            text_cursor: None,
            typed_at: Vec::new(),
            heat: Lane::default(),
            has_annotation: false,
            motif_on_show: MotifWatch::default(),
            motif_to_show: None,
        }
    }

    fn rows(&self) -> Vec<Row<'_>> {
        self.listing.as_ref().map_or(Vec::new(), |listing| listing.rows(&self.options.unfolded))
    }

    /// The offset in the middle of a zoomed track.
    fn centre(&self) -> usize {
        let of_site = || self.cursor.pick(&self.rows()).map(|row| row.hit.span.start.midpoint(row.hit.span.end));
        self.text_cursor.map(|cursor| cursor.offset).or(self.centre).or_else(of_site).unwrap_or(0)
    }

    fn take_report(&mut self, report: Arc<LocusReport>, scene: &Scene<'_>) {
        let listed_for = ListedMotifs { filter: self.options.filter.clone(), open: scene.state.document.motifs.len() };
        let is_same_list = self.listed_for.replace(listed_for) == self.listed_for;
        let is_same_part =
            |before: &Arc<LocusReport>| before.part.title(&before.sequences) == report.part.title(&report.sequences);
        let before =
            self.listing.take().map(|listing| listing.report).filter(|before| is_same_list && is_same_part(before));
        let has_same_letters = |before: &&LocusReport| before.track.letters == report.track.letters;
        self.listing = Some(Listing::new(report.clone(), before.as_deref().filter(has_same_letters)));

        let rows = self.rows();
        let is_selected = |row: &Row<'_>| self.selected.as_ref() == Some(&row.hit.identity());
        let holds_selected = |row: &Row<'_>| row.site.hits().any(|hit| self.selected.as_ref() == Some(&hit.identity()));
        match rows.iter().position(is_selected).or_else(|| rows.iter().position(holds_selected)) {
            Some(row) => self.cursor.row = row,
            // The site may come back with the next key, and a matrix that is being edited must stay on show.
            None if before.is_some() && self.selected.is_some() => {}
            None if self.cursor.is_restored() => {
                self.cursor.start_at(0);
                self.select(self.cursor.row);
                self.motif_to_show = None;
            }
            None => self.select(0),
        }
    }

    fn follow_heat(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        let is_wanted = in_sight && self.options.zoom == Zoom::Letters;
        let locus = self.lane.done().filter(|locus| !locus.sequences.is_protein());
        let key = locus
            .zip(scene.results.scan.done())
            .map(|(locus, scan)| HeatKey::new(Same::of(locus), Same::of(scan), self.centre()));
        self.heat.want_if(is_wanted, key, waker, |key, worker| Heat::new(&key, worker.progress));
    }

    fn offer_designs(&self, context: &mut Context<'_>) -> Result<()> {
        let rows = self.rows();
        let (Some(row), Some(locus), Some(key)) = (self.cursor.pick(&rows), self.lane.done(), self.lane.key()) else {
            bail!("there is no current site to destroy")
        };
        context.open_dialog(DesignsDialog::new(locus.clone(), key.inputs.clone(), row.hit)?);
        Ok(())
    }

    /// Selects the best site of the motif that the user has gone to in another way.
    fn select_motif(&mut self, id: &str) {
        let rows = self.rows();
        let has_motif = |row: &Row<'_>| row.site.hits().any(|hit| hit.motif.id == id);
        if self.cursor.pick(&rows).is_some_and(has_motif) {
            return;
        }
        if let Some(row) = rows.iter().position(has_motif) {
            self.select(row);
            self.motif_to_show = None;
        }
    }

    /// Goes to the next site along the sequence, or some way towards it if it is far out of sight.
    fn step_along(&mut self, is_forward: bool) {
        let Some(listing) = &self.listing else { return };
        let letters = listing.report.track.letters.len();
        let centre = self.centre();
        let rows = self.rows();
        let key_of = |row: usize| (rows[row].hit.span.start.midpoint(rows[row].hit.span.end), row);
        let here = (centre, self.cursor.within(rows.len()));
        let keys = (0..rows.len()).map(key_of);
        let next = if is_forward { keys.filter(|&key| key > here).min() } else { keys.filter(|&key| key < here).max() };

        let stride = self.options.zoom.window(letters, centre, COLUMNS_OF_A_STEP).len();
        match next {
            Some((middle, row)) if middle.abs_diff(centre) <= stride => self.select(row),
            _ if self.options.zoom == Zoom::Whole => {}
            _ if is_forward => self.centre = Some((centre + stride).min(letters)),
            _ => self.centre = Some(centre.saturating_sub(stride)),
        }
    }

    fn go_to_part(&mut self, action: Action, context: &mut Context<'_>) {
        let Some(data) = context.results.data.done().filter(|data| data.has_letters()) else { return };
        let sequences = data.sequences.clone();
        let here = self.options.sequence.find(&sequences);
        let there = if action == Action::NextSequence { here.next(&sequences) } else { here.previous(&sequences) };
        if there == here {
            return context.say(Tone::Plain, choosing::only_sequence(context));
        }
        self.show_part(&there, &sequences);
    }

    fn show_part(&mut self, part: &Part, sequences: &Sequences) {
        self.options.sequence = part.choice(sequences);
        self.start_anew();
    }

    /// The next list is read from its top.
    fn start_anew(&mut self) {
        self.selected = None;
        self.cursor = Cursor::default();
    }

    fn fold(&mut self) {
        let rows = self.rows();
        let Some(best) = self.cursor.pick(&rows).map(|row| row.site.best.clone()) else { return };
        let unfolded = &mut self.options.unfolded;
        match unfolded.iter().position(|id| *id == best.motif.id) {
            Some(index) => drop(unfolded.remove(index)),
            None => unfolded.push(best.motif.id.clone()),
        }
        let row = self.rows().iter().position(|row| row.hit.identity() == best.identity());
        self.select(row.unwrap_or(0));
    }
}

impl View for LocusView {
    fn name(&self) -> &'static str {
        ShowLocus::DECLARATION.name
    }

    fn shown_by(&self) -> Option<Action> {
        Some(Action::ShowLocus)
    }

    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        self.has_annotation = scene.state.settings().annotation.is_some();
        if !in_sight && self.listing.is_some() {
            discard(Some(std::mem::take(&mut self.options.prepared)));
        }
        let edits = scene.state.document.edits.clone();
        let study = ShowLocus { zoom: Zoom::default(), unfolded: Vec::new(), edits, ..self.options.clone() };
        let inputs = in_sight.then(|| self.motifs.inputs(scene)).flatten();
        let has_ended = self.lane.follow(in_sight, study, inputs, waker);
        match self.lane.done().cloned() {
            Some(report) if has_ended => self.take_report(report, scene),
            _ if !in_sight || scene.state.entry().is_none() => self.listing = None,
            // The lane has kept its report while the view was out of sight.
            Some(report) if self.listing.is_none() => self.take_report(report, scene),
            _ => {}
        }
        self.follow_heat(scene, in_sight, waker);
        if self.motif_on_show.has_changed(scene.state)
            && self.motif_to_show.is_none()
            && let Some(entry) = scene.state.entry()
        {
            self.select_motif(&entry.id);
        }
    }

    fn take_motif_to_show(&mut self) -> Option<String> {
        self.motif_to_show.take()
    }

    fn activity(&self) -> Option<Activity> {
        self.lane.activity().or(self.heat.activity("scoring"))
    }

    fn facts(&self, canvas: &Canvas<'_>) -> Option<Vec<Line<'static>>> {
        Some(self.listing.as_ref().map_or(Vec::new(), |listing| drawing::facts(canvas, listing)))
    }

    fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, scene: &Scene<'_>) {
        drawing::draw(self, canvas, area, scene);
    }

    fn hints(&self) -> Vec<Hint> {
        use Action::{
            Activate, DesignMutation, Export, Filter, FindGene, Mark, NextSequence, PreviousSequence, RankLibrary,
            Sort, TypeOver, ZoomIn, ZoomOut,
        };
        let has_others = self.listing.as_ref().is_some_and(|listing| listing.report.has_other_parts());
        let mut hints = vec![Hint::pair(ZoomOut, ZoomIn, "zoom"), Hint::of(TypeOver), Hint::of(DesignMutation)];
        hints.extend(has_others.then(|| Hint::pair(PreviousSequence, NextSequence, "sequence")));
        hints.extend(self.has_annotation.then(|| Hint::named(FindGene, "gene")));
        hints.extend([Hint::cutoff(), Hint::of(Export), Hint::named(Filter, "find"), Hint::pseudocount()]);
        hints.extend([Hint::named(Mark, "look-alikes"), Hint::named(RankLibrary, "library"), Hint::of(Sort)]);
        hints.extend([Hint::named(Activate, "inspect"), Hint::views()]);
        hints
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        exports::exports(self, snapshot)
    }

    fn scan_time(&self) -> Option<Duration> {
        self.listing.is_some().then_some(self.lane.took)
    }

    fn subject(&self) -> Option<&str> {
        self.listing.as_ref().map(|listing| listing.report.part.name(&listing.report.sequences))
    }

    fn row_count(&self, _: &Results) -> usize {
        self.rows().len()
    }

    fn row(&self) -> usize {
        self.cursor.row
    }

    fn select(&mut self, row: usize) {
        self.cursor.row = row;
        self.centre = None;
        let hit = self.cursor.pick(&self.rows()).map(|row| row.hit.clone());
        self.selected = hit.as_ref().map(|hit| hit.identity());
        self.motif_to_show = hit.map(|hit| hit.motif.id.clone());
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::ZoomIn => self.options.zoom = self.options.zoom.closer(),
            Action::ZoomOut => self.options.zoom = self.options.zoom.wider(),
            Action::Left | Action::Right => self.step_along(action == Action::Right),
            Action::NextSequence | Action::PreviousSequence => self.go_to_part(action, context),
            Action::Mark => self.fold(),
            Action::TypeOver => self.start_typing(context)?,
            Action::DesignMutation => self.offer_designs(context)?,
            Action::Activate if self.cursor.pick(&self.rows()).is_some_and(|row| row.hit.is_edited) => {
                bail!(
                    "this site is not in the input; {} compares it with the unedited letters",
                    context.key_for(Action::ShowVariants)
                )
            }
            Action::Activate if !self.rows().is_empty() => {
                self.select(self.cursor.row);
                context.open_dialog(Inspector::default());
            }
            Action::Filter => context.open_dialog(finding::prompt(&self.options.filter, |view: &mut Self, filter| {
                view.options.filter = filter
            })),
            Action::Back if !self.options.filter.is_empty() => self.options.filter = MotifFilter::default(),
            Action::Sort => context.open_dialog(choosing::sort_picker(self.options.sort)),
            Action::ReverseSort => context.ask(choosing::sort_by(self.options.sort)),
            Action::RankLibrary => context.open_dialog(opening_picker("Lay which library along the sequence?")),
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn perform_from_anywhere(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::GoToSequence => choosing::ask_for_sequence(context)?,
            Action::ClearEdits => {
                context.state.change("clear the edits", |document, _| document.edits = Default::default())
            }
            Action::TypeOver | Action::DesignMutation => {
                context.state.show(LOCUS_VIEW);
                context.say(Tone::Plain, format!("Select a site, and press {} again", context.key_for(action)));
            }
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn save(&self, session: &mut Session) {
        session.set_options(LOCUS_VIEW, &ShowLocus { edits: Default::default(), ..self.options.clone() });
    }

    /// The scan of the motif on show has the same hit, once both have caught up with the last key.
    fn selected_hit<'a>(&'a self, results: &'a Results) -> Option<ListedHit<'a>> {
        self.lane.done()?;
        let scan = results.scan.done()?;
        let hit = self.cursor.pick(&self.rows())?.hit;
        let is_on_show = scan.search.model.motif().id == hit.motif.id && !hit.is_edited;
        is_on_show.then(|| ListedHit { search: &scan.search, result: scan.listed(), hit: hit.hit })
    }
}
