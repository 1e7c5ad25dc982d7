//! Pane 3: the logo over a heat map of the matrix, whose cells can be changed.

mod grid;

use ratatui::text::{Line, Span};

use self::grid::Grid;
use super::pane::{Pane, PaneArea};
use crate::Result;
use crate::motif::{Direction, Kind, Model, Motif, Pseudocount, Stage, edit};
use crate::sequence::WordBuffer;
use crate::session::neighbour;
use crate::session_file::Session;
use crate::text::{brief, choice, exact, number};
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::dialogs::Prompt;
use crate::tui::draw::{Canvas, GridCell, Target, compact, scrolled, take_bottom};
use crate::tui::edits::motifs::edit_motif;
use crate::tui::state::{Focus, Tone};

pub struct PssmPane {
    /// The numbers on show.
    stage: Stage,
    /// It may lie outside a matrix that has shrunk.
    cell: GridCell,
}

impl PssmPane {
    pub fn new(session: &Session) -> Self {
        let [column, letter] = session.view.cell;
        Self { stage: choice(&session.view.grid).unwrap_or_default(), cell: GridCell { column, letter } }
    }

    fn cell_in(&self, motif: &Motif) -> GridCell {
        GridCell {
            column: self.cell.column.min(motif.width() - 1),
            letter: self.cell.letter.min(motif.alphabet.size() - 1),
        }
    }

    fn move_along(&mut self, columns: isize, motif: &Motif) {
        self.cell.column = scrolled(self.cell.column, columns, motif.width() - 1);
    }

    fn ask_for_cell(&self, context: &mut Context<'_>) -> Result<()> {
        let motif = context.motif()?;
        let cell = self.cell_in(&motif);
        let stage = self.stage;
        let accept = move |text: &str, context: &mut Context<'_>| {
            let value = if text == "-inf" { f64::NEG_INFINITY } else { number(text)? };
            change_cell(cell, stage, context, |motif| edit::set_cell(motif, cell.column, cell.letter, value))
        };
        let value = exact(motif.table[cell.column][cell.letter]);
        context.open_dialog(match motif.kind.of_table() {
            Kind::Probabilities => {
                Prompt::new("probability", "The rest of the column is scaled to keep its sum at 1", &value, accept)
            }
            Kind::Weights => Prompt::new("weight", "A number, or -inf", &value, accept),
            _ => Prompt::new("count", "The count of this letter at this position", &value, accept),
        });
        Ok(())
    }

    fn edit_at_cell(&self, action: Action, context: &mut Context<'_>) -> Result<()> {
        let cell = self.cell_in(&*context.motif()?);
        let GridCell { column, letter } = cell;
        match action {
            Action::InsertColumn => edit_motif("insert a column", context, |motif| edit::insert_column(motif, column)),
            Action::InsertSpacer => {
                edit_motif("insert a spacer", context, |motif| edit::insert_spacer(motif, column + 1))
            }
            Action::DeleteColumn => edit_motif("delete a column", context, |motif| edit::delete_column(motif, column)),
            _ => {
                let direction = Direction::up_if(action == Action::RaiseCell);
                change_cell(cell, self.stage, context, |motif| edit::step_cell(motif, column, letter, direction))
            }
        }
    }
}

fn needs_a_cell(action: Action) -> bool {
    use Action::*;
    matches!(action, RaiseCell | LowerCell | InsertColumn | InsertSpacer | DeleteColumn)
}

/// Applies `edit`, and says what it did to `cell`.
fn change_cell(
    cell: GridCell,
    on_show: Stage,
    context: &mut Context<'_>,
    edit: impl FnOnce(&Motif) -> Result<Motif>,
) -> Result<()> {
    let before = context.motif()?;
    let after = edit(&before)?;
    let value = |motif: &Motif| brief(motif.table[cell.column][cell.letter], 6);
    let letter = before.alphabet.letter(cell.letter);
    let mut message = format!("{letter} at {}: {} → {}", cell.column + 1, value(&before), value(&after));
    if after.table != before.table {
        edit_motif(&message, context, |_| Ok(after))?;
    }
    if on_show == Stage::Scores && before.kind != Kind::Weights {
        message += &format!(" ({} shows the {})", context.key_for(Action::NextGrid), before.kind.of_table());
    }
    context.say(Tone::Plain, message);
    Ok(())
}

/// The letters of the selected hit, if it is as wide as the matrix.
fn selected_word(scene: &Scene<'_>, width: usize) -> Vec<u8> {
    let Some(listed) = scene.selected_hit.filter(|listed| listed.search.width() == width) else { return Vec::new() };
    listed.search.sequences.read(listed.hit.place, width, 0, &mut WordBuffer::default()).to_vec()
}

/// Says what the logo shows, and how much information the pseudocount takes from it.
fn caption(canvas: &Canvas<'_>, model: &Model, stage: Stage, width: u16) -> Line<'static> {
    let Some((counts, probabilities)) = model.prepared.counts.as_ref().zip(model.probabilities.as_ref()) else {
        return canvas.quiet(" Weights have no logo").into();
    };
    let of_counts = Span::from(format!("{:.1}", counts.frequencies().bits()));
    let with_pseudocount = Span::from(format!("{:.1}", probabilities.bits()));
    let mut line = if model.prepared.pseudocount == Pseudocount::None {
        return vec![canvas.quiet(" Logo of counts: "), of_counts, canvas.quiet(" bits; no pseudocount")].into();
    } else if stage.logo_has_pseudocount() {
        let name = Span::styled(" Logo with pseudocount: ", canvas.theme.warning);
        Line::from(vec![name, with_pseudocount, canvas.quiet(" bits; "), of_counts, canvas.quiet(" without")])
    } else {
        let name = canvas.quiet(" Logo of counts: ");
        Line::from(vec![name, of_counts, canvas.quiet(" bits; "), with_pseudocount, canvas.quiet(" with pseudocount")])
    };

    let key = Span::styled(format!("   {}", canvas.keys.way_to(Action::NextGrid)), canvas.theme.key);
    // Each step of that key goes from one logo to the other.
    let next = canvas.quiet(" shows the other");
    if line.width() + key.width() + next.width() <= width.into() {
        line.extend([key, next]);
    }
    line
}

impl Pane for PssmPane {
    fn draw(&self, canvas: &mut Canvas<'_>, place: PaneArea, scene: &Scene<'_>) {
        let Some(setup) = scene.results.model.last() else {
            let mut inside = place.draw_frame(canvas, "PSSM", Vec::new(), scene.state);
            let text = "The motif's logo will be here, over the score of each letter at each position.";
            return canvas.prose(&mut inside, text, canvas.theme.quiet);
        };
        let model = &*setup.search.model;
        let is_weights = model.motif().kind == Kind::Weights;
        let stage = if is_weights { Stage::Scores } else { self.stage };
        let shown = match stage {
            _ if is_weights => "weights as given".to_owned(),
            Stage::Scores if setup.search.per_record => "log2 odds, pooled".to_owned(),
            Stage::Scores => "log2 odds".to_owned(),
            other => other.to_string(),
        };
        let range = format!("scores from {} to {}", compact(model.range.low, 7, 1), compact(model.range.high, 7, 1));
        let facts = vec![Line::from(shown), model.motif().consensus().into(), canvas.quiet(range).into()];
        let inside = place.draw_frame(canvas, "PSSM", facts, scene.state);

        let mut rest = inside;
        let caption = caption(canvas, model, stage, inside.width);
        canvas.render(caption, take_bottom(&mut rest, 1));

        let grid = Grid {
            model,
            stage,
            cell: self.cell_in(model.motif()),
            is_focused: scene.state.focus == Focus::Pssm,
            word: selected_word(scene, model.width()),
        };
        grid.draw(canvas, rest);
        if scene.results.current_setup().is_none() {
            canvas.fade(inside);
        }
    }

    fn hints(&self, _: &Scene<'_>) -> Vec<Hint> {
        use Action::*;
        let mut hints =
            vec![Hint::of(NextGrid), Hint::pair(RaiseCell, LowerCell, "step cell"), Hint::named(Activate, "type")];
        hints.extend([NextPane, InsertColumn, DeleteColumn, InsertSpacer].map(Hint::of));
        hints
    }

    /// A matrix is long rather than tall, so the long moves go along it.
    fn move_by(&mut self, rows: isize, context: &mut Context<'_>) {
        let Ok(motif) = context.motif() else { return };
        self.cell = self.cell_in(&motif);
        if rows.unsigned_abs() == 1 {
            self.cell.letter = scrolled(self.cell.letter, rows, motif.alphabet.size() - 1);
        } else {
            self.move_along(rows, &motif);
        }
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::Left => self.move_along(-1, &*context.motif()?),
            Action::Right => self.move_along(1, &*context.motif()?),
            Action::Activate => self.ask_for_cell(context)?,
            _ if needs_a_cell(action) => self.edit_at_cell(action, context)?,
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn perform_from_anywhere(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::NextGrid => self.stage = neighbour(self.stage, true),
            _ if needs_a_cell(action) => {
                context.state.focus = Focus::Pssm;
                let key = context.key_for(action);
                context.say(Tone::Plain, format!("Choose a cell with the arrows, then press {key} again"));
            }
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn click(&mut self, target: Target, _: &mut Context<'_>) -> bool {
        let Target::Cell(cell) = target else { return false };
        std::mem::replace(&mut self.cell, cell) == cell
    }

    fn save(&self, session: &mut Session) {
        session.view.grid = self.stage.to_string();
        session.view.cell = [self.cell.column, self.cell.letter];
    }
}
