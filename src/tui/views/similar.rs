//! The motifs of JASPAR, and the other open ones, that are most like the motif on show.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::cursor::{Cursor, MotifWatch};
use super::motif_names::NameColumns;
use super::study_lane::StudyLane;
use super::view::View;
use crate::Result;
use crate::alphabet::Strand;
use crate::analysis::SIGNIFICANT;
use crate::analysis::similar::SimilarMotif;
use crate::analysis::similar_chance::TestedMatch;
use crate::motif::{Motif, edit};
use crate::session_file::Session;
use crate::study::{FindSimilar, Inputs, Matches, Study};
use crate::text::counted;
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::draw::{Canvas, chance, first_that_fits, logo, logo_pitch, motif_row, take_top};
use crate::tui::edits;
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Waker};
use crate::tui::results::Results;

const NAME: &str = FindSimilar::DECLARATION.name;
/// The marker of the selected row, the similarity and the q-value.
const WIDTH_OF_FIGURES: usize = 20;
const WIDTH_OF_ALIGNMENT: usize = 13;
const USUAL_CONSENSUS: usize = 16;
const HEIGHT_FOR_MEANINGS: u16 = 8;

pub struct SimilarView {
    similar: StudyLane<FindSimilar>,
    cursor: Cursor,
    motif: MotifWatch,
}

impl SimilarView {
    pub fn new(session: &Session) -> Self {
        Self { similar: StudyLane::default(), cursor: Cursor::saved_in(session, NAME), motif: MotifWatch::default() }
    }

    fn matches(&self) -> &[TestedMatch] {
        self.similar.last().map_or(&[], |report| &report.motifs[0].matches)
    }

    fn draw_matches(
        &self,
        canvas: &mut Canvas<'_>,
        mut area: Rect,
        Matches { query, matches }: &Matches,
        scene: &Scene<'_>,
    ) {
        let Some(selected) = self.cursor.pick(matches) else {
            return canvas.prose(
                &mut area,
                "Neither JASPAR nor another open motif has this alphabet.",
                canvas.theme.text,
            );
        };
        let width = usize::from(area.width);
        draw_alignment(canvas, &mut area, query, &selected.found);
        canvas.line(&mut area, verdict(selected, width));

        let names = NameColumns::of(matches.iter().map(|tested| &*tested.found.motif));
        let table = Table::new(names, width);
        let meanings = ["similarity: 1 is identical".to_owned(), "shift: where it starts under this motif".to_owned()];
        let lines_for_meanings = usize::from(area.height >= HEIGHT_FOR_MEANINGS);
        canvas.meanings(&mut area, &meanings[..1 + usize::from(table.has_alignment)], lines_for_meanings);
        canvas.line(&mut area, canvas.quiet(table.header()));
        let cursor = self.cursor.in_list(matches.len(), scene.state);
        canvas.list(area, cursor, |canvas, index| table.row(canvas, &matches[index]));
    }
}

/// The match on the strand on which it is like the query.
fn as_aligned(found: &SimilarMotif) -> Motif {
    let turned = (found.alignment.strand == Strand::Minus).then(|| edit::reverse_complement(&found.motif));
    turned.and_then(Result::ok).unwrap_or_else(|| Motif::clone(&found.motif))
}

/// The two logos, one over the other, with their matching positions in line.
fn draw_alignment(canvas: &mut Canvas<'_>, area: &mut Rect, query: &Motif, found: &SimilarMotif) {
    let query_offset = (-found.alignment.offset).max(0) as usize;
    let match_offset = found.alignment.offset.max(0) as usize;
    let pitch = logo_pitch(*area, (query_offset + query.width()).max(match_offset + found.motif.width()));
    let height = (area.height * 2 / 7).min(8);
    let mut draw = |caption: String, motif: &Motif, offset: usize| {
        let mut place = take_top(area, height);
        canvas.line(&mut place, canvas.heading(caption));
        logo(canvas, place, motif, pitch, offset);
    };
    let reversed = if found.alignment.strand == Strand::Minus { ", reversed" } else { "" };
    draw(query.title().to_owned(), query, query_offset);
    draw(format!("{} {}{reversed}", found.motif.id, found.motif.name), &as_aligned(found), match_offset);
}

/// Whether a match is closer than unrelated motifs are.
fn verdict(tested: &TestedMatch, width: usize) -> String {
    let verdict = if tested.q_value < SIGNIFICANT { "More alike than by chance" } else { "No better than chance" };
    let p_value = chance(tested.p_value);
    let q_value = chance(tested.q_value);
    let wordings =
        [format!("{verdict}: p-value {p_value}, q-value {q_value}"), format!("{verdict}: p {p_value}, q {q_value}")];
    first_that_fits(&wordings, width)
}

/// The columns of the list of matches.
struct Table {
    names: NameColumns,
    /// Whether there is room for the shift and the strand, which the logos show too.
    has_alignment: bool,
}

impl Table {
    fn new(names: NameColumns, width: usize) -> Self {
        let room = width.saturating_sub(WIDTH_OF_FIGURES);
        Self { has_alignment: names.width() + WIDTH_OF_ALIGNMENT + USUAL_CONSENSUS <= room, names: names.within(room) }
    }

    fn header(&self) -> String {
        let alignment = if self.has_alignment { " shift strand" } else { "" };
        format!(" {} similarity q-value{alignment} consensus", self.names.headings())
    }

    fn row(&self, canvas: &Canvas<'_>, tested: &TestedMatch) -> Line<'static> {
        let SimilarMotif { motif, alignment } = &tested.found;
        let names = self.names.cells(motif.title(), motif);
        let mut text = format!("{names} {:>10.3} {:>7} ", alignment.similarity, chance(tested.q_value));
        if self.has_alignment {
            text += &format!("{:>5} {:^6} ", alignment.offset, alignment.strand.sign());
        }
        motif_row(canvas, text, &as_aligned(&tested.found))
    }
}

impl View for SimilarView {
    fn name(&self) -> &'static str {
        NAME
    }

    fn shown_by(&self) -> Option<Action> {
        Some(Action::ShowSimilar)
    }

    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        let Scene { state, results, .. } = scene;
        if self.motif.has_changed(state) {
            self.cursor = Cursor::default();
        }
        // The sequences only say whether undecided letters are protein, so there is no need to wait for them.
        let data = results.data.last().unwrap_or(&results.no_sequences);
        let inputs =
            state.motif().map(|motif| Inputs::new(vec![motif.clone()], data.clone(), state.settings().clone()));
        self.similar.follow(in_sight, FindSimilar::among_open(&state.document), inputs, waker);
    }

    fn activity(&self) -> Option<Activity> {
        self.similar.activity()
    }

    fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, scene: &Scene<'_>) {
        self.similar.draw(canvas, area, scene, |canvas, area, report| {
            self.draw_matches(canvas, area, &report.motifs[0], scene);
        });
    }

    fn facts(&self, _: &Canvas<'_>) -> Option<Vec<Line<'static>>> {
        let close = self.matches().iter().filter(|tested| tested.q_value < SIGNIFICANT).count();
        let fact = match close {
            _ if self.similar.done().is_none() => return Some(Vec::new()),
            0 => "none is better than chance".to_owned(),
            _ if close == self.matches().len() => format!("the closest {}", counted(close, "motif")),
            _ => format!("{} better than chance", counted(close, "motif")),
        };
        Some(vec![fact.into()])
    }

    fn hints(&self) -> Vec<Hint> {
        vec![Hint::views(), Hint::named(Action::Activate, "open"), Hint::back(), Hint::of(Action::Export)]
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        vec![Export::table(self.similar.pending(snapshot))]
    }

    fn row_count(&self, _: &Results) -> usize {
        self.matches().len()
    }

    fn row(&self) -> usize {
        self.cursor.row
    }

    fn select(&mut self, row: usize) {
        self.cursor.row = row;
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        let Some(selected) = self.cursor.pick(self.matches()).filter(|_| action == Action::Activate) else {
            return Ok(Handled::No);
        };
        edits::motifs::adopt(&selected.found.motif, context);
        Ok(Handled::Yes)
    }
}
