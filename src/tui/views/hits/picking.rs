//! Marking and copying the hits of a list.

use crate::Result;
use crate::error::bail;
use crate::formats::hits::{Format, Writer};
use crate::session::Mark;
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Order};
use crate::tui::results::ListedHit;
use crate::tui::state::Tone;

/// Marks are stored in the session, and a matrix gains nothing from more sites.
const MOST_MARKED_AT_ONCE: usize = 20_000;
/// Terminals drop a longer clipboard request without a word.
const MOST_COPIED: usize = 500;

/// A list of hits as it is on the screen.
pub struct PickableList<'a> {
    pub rows: usize,
    /// `None` while the list is not on show.
    pub selected: Option<usize>,
    /// Whether it follows from the present matrix and settings.
    pub is_current: bool,
    pub hit: &'a dyn Fn(usize) -> Option<ListedHit<'a>>,
}

impl<'a> PickableList<'a> {
    fn check(&self, has_hits: bool) -> Result<()> {
        if !has_hits {
            bail!("no hit is selected");
        }
        if !self.is_current {
            bail!("these hits are stale; try again once the list is up to date");
        }
        Ok(())
    }

    fn selected_hits(&self) -> Result<Vec<ListedHit<'a>>> {
        let hits: Vec<_> = self.selected.and_then(self.hit).into_iter().collect();
        self.check(!hits.is_empty())?;
        Ok(hits)
    }

    fn all_hits(&self, limit: usize) -> Result<Vec<ListedHit<'a>>> {
        self.check(self.rows > 0)?;
        if self.rows > limit {
            bail!("the limit is {} at once; filter, or tighten the cutoff", counted(limit, "hit"));
        }
        Ok((0..self.rows).filter_map(self.hit).collect())
    }

    /// Carries out one of the actions that [`is_picking`] accepts.
    pub fn perform(&self, action: Action, context: &mut Context<'_>) -> Result<()> {
        match action {
            Action::Mark => toggle_mark(self.selected_hits()?[0], context),
            Action::MarkAll => mark_all(&self.all_hits(MOST_MARKED_AT_ONCE)?, context),
            Action::Copy => copy(&self.selected_hits()?, Header::Without, context)?,
            _ => copy(&self.all_hits(MOST_COPIED)?, Header::With, context)?,
        }
        Ok(())
    }
}

pub fn is_picking(action: Action) -> bool {
    matches!(action, Action::Mark | Action::MarkAll | Action::Copy | Action::CopyAll)
}

fn mark_of(listed: &ListedHit<'_>) -> Mark {
    Mark::from(&listed.rows().row(&listed.hit))
}

fn id_on_show(context: &Context<'_>) -> String {
    context.state.entry().map(|entry| entry.id.clone()).unwrap_or_default()
}

/// A hit that another motif has lost is no site of the motif on show.
fn is_of_motif(listed: &ListedHit<'_>, id: &str) -> bool {
    listed.search.model.motif().id == crate::formats::matrix::as_id(id)
}

fn toggle_mark(listed: ListedHit<'_>, context: &mut Context<'_>) {
    let id = id_on_show(context);
    if !is_of_motif(&listed, &id) {
        return context.say(Tone::Error, "this is a hit of the pinned motif, and not of the one on show");
    }
    let mark = mark_of(&listed);
    let label = if context.state.document.marks.of(&id).contains(&mark) { "unmark a hit" } else { "mark a hit" };
    context.state.change(label, |document, _| {
        document.marks.change(&id, |marks| {
            if !marks.remove(&mark) {
                marks.insert(mark);
            }
        });
    });
    tell_marks(context);
}

fn mark_all(hits: &[ListedHit<'_>], context: &mut Context<'_>) {
    let id = id_on_show(context);
    let new_marks = hits.iter().filter(|listed| is_of_motif(listed, &id)).map(mark_of);
    context
        .state
        .change("mark all listed hits", |document, _| document.marks.change(&id, |marks| marks.extend(new_marks)));
    tell_marks(context);
}

pub fn clear_marks(context: &mut Context<'_>) {
    let id = id_on_show(context);
    context.state.change("clear the marks", |document, _| document.marks.retain(|other| other != id));
}

fn tell_marks(context: &mut Context<'_>) {
    let count = grouped(context.state.marks_on_show());
    let rebuild = context.key_for(Action::Rebuild);
    let clear = context.key_for(Action::ClearMarks);
    let add = context.key_for(Action::AddMarked);
    let message =
        format!("{count} marked: {add} adds them to the matrix, {rebuild} rebuilds it from them, {clear} clears them");
    context.say(Tone::Plain, message);
}

#[derive(PartialEq)]
enum Header {
    With,
    Without,
}

/// Sends the rows of `hits`, which all get the columns of the last.
fn copy(hits: &[ListedHit<'_>], header: Header, context: &mut Context<'_>) -> Result<()> {
    let writer = hits.last().map(|listed| Writer::new(Format::Tsv, listed.search)).unwrap_or_default();
    let mut text = if header == Header::With { writer.header() } else { Vec::new() };
    for listed in hits {
        let Some(result) = listed.result else { bail!("the scan is still running") };
        writer.push_rows(result, &[listed.hit], &mut text);
    }
    context.ask(Command::Terminal(Order::Copy(String::from_utf8_lossy(&text).into_owned())));
    context.say(Tone::Good, format!("Sent {} to the terminal's clipboard", counted(hits.len(), "row")));
    Ok(())
}
