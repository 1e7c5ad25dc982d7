//! Sorting, filtering, marking and copying hits.

use std::sync::Arc;

use super::Update;
use crate::Result;
use crate::error::bail;
use crate::formats::hits::{Format, Writer};
use crate::scan::{Hit, Search};
use crate::sequence::Place;
use crate::session::Mark;
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::filter::Column;
use crate::tui::jobs::Scan;
use crate::tui::state::{Pane, Tab, Tone};
use crate::tui::workbench::Order;

/// Marks are stored in the session, and a matrix gains nothing from more sites.
const MOST_MARKED_AT_ONCE: usize = 20_000;
/// Terminals drop a longer clipboard request without a word.
const MOST_COPIED: usize = 500;

impl Update<'_> {
    fn restart_list(&mut self) {
        (self.state.anchor, self.state.rows[Tab::Hits as usize]) = (None, 0);
        self.show(Tab::Hits);
    }

    /// Choosing the current column again reverses it.
    pub(super) fn sort_by(&mut self, column: Column) {
        self.state.reversed = self.state.sort == column && !self.state.reversed;
        self.state.sort = column;
        self.restart_list();
    }

    pub(super) fn set_filter(&mut self, text: &str) -> Result<()> {
        if text.trim() != self.state.filter.0 {
            self.state.filter = (text.trim().to_owned(), text.parse()?);
            self.restart_list();
        }
        Ok(())
    }

    pub(super) fn show_hits_in(&mut self, search: &Search, record: usize) -> Result<()> {
        let (sequences, span) = (&search.sequences, search.sequences.record_span(record));
        let whole = sequences.locus(record, Place::new(span.start, crate::alphabet::Strand::Plus), span.len());
        let bounds = if sequences.has_genome_coordinates() {
            format!(" start>={} start<={}", whole.start, whole.end)
        } else {
            String::new()
        };
        self.set_filter(&format!("sequence={}{bounds}", whole.sequence))?;
        self.show(Tab::Hits);
        Ok(())
    }

    /// The rows of the list on show, which must not be stale: all if there are at most `limit`, or the selected one.
    fn listed(&self, limit: Option<usize>) -> Result<Vec<(Arc<Scan>, Hit)>> {
        let (live, tab) = (self.live, self.state.tab.hit_list());
        let is_current =
            if tab == Tab::Changes { live.comparison.done().is_some() } else { live.listing.current().is_some() };
        let rows = match limit {
            _ if live.rows(tab) == 0 || limit.is_none() && tab != self.state.tab => bail!("no hit is selected"),
            _ if !is_current => bail!("these hits are stale; try again once the list is up to date"),
            Some(limit) if live.rows(tab) > limit => {
                bail!("the limit is {} at once; filter, or tighten the cutoff", counted(limit, "hit"))
            }
            Some(_) => 0..live.rows(tab),
            None => self.state.row()..self.state.row() + 1,
        };
        Ok(rows
            .filter_map(|row| live.hit(tab, row.min(live.rows(tab) - 1)))
            .map(|(scan, hit)| (scan.clone(), *hit))
            .collect())
    }

    fn listed_marks(&self, limit: Option<usize>) -> Result<Vec<Mark>> {
        Ok(self.listed(limit)?.iter().map(|(scan, hit)| Mark::from(&scan.rows().row(hit))).collect())
    }

    pub(super) fn mark(&mut self) -> Result<()> {
        let mark = self.listed_marks(None)?.swap_remove(0);
        let marked = self.state.document.marks.contains(&mark);
        self.state.change(if marked { "unmark a hit" } else { "mark a hit" }, |document, _| {
            let marks = Arc::make_mut(&mut document.marks);
            if !marks.remove(&mark) {
                marks.insert(mark);
            }
        });
        self.move_in(Pane::Hits, 1);
        self.tell_marks();
        Ok(())
    }

    pub(super) fn mark_all(&mut self) -> Result<()> {
        let marks = self.listed_marks(Some(MOST_MARKED_AT_ONCE))?;
        self.state.change("mark all listed hits", |document, _| Arc::make_mut(&mut document.marks).extend(marks));
        self.tell_marks();
        Ok(())
    }

    fn tell_marks(&mut self) {
        let (rebuild, clear) = (self.key_for(Action::Rebuild), self.key_for(Action::ClearMarks));
        self.state.say(
            Tone::Plain,
            format!(
                "{} marked: {rebuild} rebuilds the matrix from them, {clear} clears them",
                grouped(self.state.document.marks.len())
            ),
        );
    }

    pub(super) fn copy(&mut self, all: bool) -> Result<()> {
        let hits = self.listed(all.then_some(MOST_COPIED))?;
        let writer = Writer { format: Format::Tsv, upstream: self.state.document.settings.upstream };
        let mut text = if all { writer.header() } else { Vec::new() };
        for (scan, hit) in &hits {
            let Some(found) = scan.listed() else { bail!("the scan is still running") };
            writer.push_rows(found, &[*hit], &mut text);
        }
        self.state.orders.push(Order::Copy(String::from_utf8_lossy(&text).into_owned()));
        self.state.say(Tone::Good, format!("Sent {} to the terminal's clipboard", counted(hits.len(), "row")));
        Ok(())
    }
}
