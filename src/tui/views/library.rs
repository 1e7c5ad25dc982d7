//! A whole library, ranked by its enrichment in the sequences.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::cursor::Cursor;
use super::folding::{self, Ranked, Row};
use super::library_table::{Table, caption};
use super::study_lane::StudyLane;
use super::view::View;
use crate::Result;
use crate::analysis::evaluate::Evaluation;
use crate::formats::jaspar_core;
use crate::motif::Motif;
use crate::session_file::Session;
use crate::study::{Library, RankLibrary, Ranking, Replay, Study};
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Handled, Hint, Scene};
use crate::tui::dialogs::{Item, Picker};
use crate::tui::draw::{Canvas, logo_preview, shortened, take_bottom};
use crate::tui::edits;
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Waker};
use crate::tui::results::Results;

const NAME: &str = RankLibrary::DECLARATION.name;
/// The view gives one line in this many to what its columns mean.
const ROWS_TO_AN_EXPLANATION: u16 = 20;

pub struct LibraryView {
    library: Library,
    ranking: StudyLane<RankLibrary>,
    /// The IDs of the leaders whose look-alikes are listed.
    unfolded: BTreeSet<String>,
    cursor: Cursor,
}

impl LibraryView {
    pub fn new(session: &Session) -> Self {
        let saved = RankLibrary::from_session(session).unwrap_or_default();
        Self {
            library: saved.motifs,
            unfolded: saved.unfolded,
            ranking: StudyLane::default(),
            cursor: Cursor::saved_in(session, NAME),
        }
    }

    fn rows(&self) -> Vec<Row<'_, Evaluation>> {
        self.ranking.last().map_or(Vec::new(), |ranking| folding::rows(&ranking.evaluations, &self.unfolded))
    }

    fn selected(&self) -> Option<&Evaluation> {
        self.cursor.pick(&self.rows()).map(|row| row.entry)
    }

    fn fold(&mut self) {
        if let Some(ranking) = self.ranking.last() {
            self.cursor.row = folding::toggle(&ranking.evaluations, &mut self.unfolded, self.cursor.row);
        }
    }

    fn draw_ranking(&self, canvas: &mut Canvas<'_>, mut area: Rect, ranking: &Ranking, scene: &Scene<'_>) {
        let rows = self.rows();
        let table = Table::new(area.width.into(), &rows);
        canvas.prose(&mut area, &table.comparison(&self.library, &ranking.compared), canvas.theme.quiet);

        let Some(selected) = self.cursor.pick(&rows) else { return };
        let lines_for_meanings = usize::from(area.height / ROWS_TO_AN_EXPLANATION);
        logo_preview(canvas, &mut area, table.counts(selected.entry), &selected.entry.motif);
        let mut above_logo = take_bottom(&mut area, 1);
        let caption = shortened(&caption(selected.entry, selected.look_alikes), table.width);
        canvas.line(&mut above_logo, canvas.heading(caption));

        canvas.meanings(&mut area, &table.meanings(selected.entry), lines_for_meanings);
        canvas.line(&mut area, canvas.quiet(table.header()));
        let cursor = self.cursor.in_folded_list(&rows, |row| row.entry.leader().is_some(), scene.state);
        canvas.list(area, cursor, |canvas, index| table.line(canvas, &rows[index]));
    }

    /// What the ranking comes to, for the pane's title.
    fn outcome(&self, ranking: &Ranking) -> Vec<String> {
        let ranked = grouped(ranking.evaluations.len());
        if self.ranking.done().is_none() {
            return vec![format!("{ranked} ranked so far")];
        }
        if ranking.verdict().is_none() {
            return vec![format!("{ranked} ranked by hits"), "no p-values".to_owned()];
        }
        let leaders = ranking.leaders();
        let look_alikes = ranking.look_alikes();
        let mut facts = match leaders {
            0 => vec![format!("none of {ranked} is better than chance")],
            _ => vec![format!("{} of {ranked} enriched", grouped(leaders))],
        };
        if look_alikes > 0 {
            facts.push(counted(look_alikes, "look-alike"));
        }
        facts
    }
}

impl Ranked for Evaluation {
    fn motif(&self) -> &Motif {
        &self.motif
    }

    fn leader(&self) -> Option<&Motif> {
        self.explained_by.as_deref()
    }

    fn is_significant(&self) -> bool {
        Evaluation::is_significant(self)
    }
}

/// The next question is which sequences have the motif, and the hit list has no room to name those keys.
fn open_with_next_steps(motif: &Motif, context: &mut Context<'_>) {
    let step = |action, what: &str| Some(format!("; {} {what}", context.keys.keys(action).next()?));
    let steps = [step(Action::ShowMap, "maps its hits"), step(Action::Export, "exports them")];
    let steps: String = steps.into_iter().flatten().collect();
    edits::motifs::adopt_saying(motif, |opened| format!("Opened {opened}{steps}"), context);
}

fn choose_library(library: Library) -> Command {
    Command::with_view(|view: &mut LibraryView, context| {
        view.library = library;
        view.cursor = Cursor::default();
        context.state.show(NAME);
        Ok(())
    })
}

/// JASPAR's libraries, and then the open motifs.
pub(super) fn library_picker(title: &str, open_motifs: usize, choose: fn(Library) -> Command) -> Picker {
    let mut items = jaspar_items(choose);
    items.push(library_item(Library::Open, open_motifs, choose));
    Picker::new(title, items)
}

/// Opens the motifs of the chosen library.
pub(super) fn opening_picker(title: &str) -> Picker {
    let open = |library: Library| {
        Command::run(move |context| {
            if let Library::Jaspar(taxon) = library {
                edits::motifs::open_library(&jaspar_core::find(&taxon, Default::default())?, context);
            }
            Ok(())
        })
    };
    Picker::new(title, jaspar_items(open))
}

/// JASPAR's taxa, the largest first, and then all of it.
fn jaspar_items(choose: fn(Library) -> Command) -> Vec<Item> {
    let taxon_of_each: Vec<&str> = jaspar_core::entries().map(|entry| entry.taxon).collect();
    let mut taxa: Vec<&[&str]> = taxon_of_each.chunk_by(|a, b| a == b).collect();
    taxa.sort_by_key(|members| Reverse(members.len()));

    let of_taxon = |members: &[&str]| library_item(Library::Jaspar(members[0].to_owned()), members.len(), choose);
    taxa.into_iter().map(of_taxon).chain([library_item(Library::default(), taxon_of_each.len(), choose)]).collect()
}

fn library_item(library: Library, motifs: usize, choose: fn(Library) -> Command) -> Item {
    Item::new(library.to_string(), counted(motifs, "motif"), choose(library))
}

impl View for LibraryView {
    fn name(&self) -> &'static str {
        NAME
    }

    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        let study = RankLibrary::new(self.library.clone(), &scene.state.document.motifs);
        self.ranking.follow(in_sight, study, scene.results.inputs(scene.state), waker);
    }

    fn activity(&self) -> Option<Activity> {
        self.ranking.activity()
    }

    fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, scene: &Scene<'_>) {
        self.ranking.draw(canvas, area, scene, |canvas, area, ranking| self.draw_ranking(canvas, area, ranking, scene));
    }

    fn facts(&self, _: &Canvas<'_>) -> Option<Vec<Line<'static>>> {
        let facts = self.ranking.last().map_or(Vec::new(), |ranking| self.outcome(ranking));
        Some(facts.into_iter().map(Line::from).collect())
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::views(),
            Hint::named(Action::Activate, "open"),
            Hint::named(Action::Mark, "look-alikes"),
            Hint::named(Action::RankLibrary, "other library"),
            Hint::back(),
            Hint::of(Action::Export),
        ]
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        vec![Export::table(self.ranking.pending(snapshot))]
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
            (Action::Activate, Some(selected)) => open_with_next_steps(&selected.motif, context),
            (Action::Mark, _) => self.fold(),
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn perform_from_anywhere(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        if action != Action::RankLibrary {
            return Ok(Handled::No);
        }
        let open_motifs = context.state.document.motifs.len();
        context.open_dialog(library_picker("Rank which library by enrichment?", open_motifs, choose_library));
        Ok(Handled::Yes)
    }

    fn save(&self, session: &mut Session) {
        let mut options = RankLibrary::new(self.library.clone(), &Default::default());
        options.unfolded.clone_from(&self.unfolded);
        session.set_options(NAME, &options);
    }
}
