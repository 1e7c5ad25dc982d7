//! The name and the ID at the start of each row of a list of motifs. A factor often has several matrices.

use unicode_width::UnicodeWidthStr;

use crate::motif::Motif;
use crate::tui::draw::{fit, fit_name};

const HEADING: &str = "motif";
/// A JASPAR ID has this many characters.
const USUAL_ID: usize = 8;
const LONGEST_NAME: usize = 40;

pub struct NameColumns {
    pub name_width: usize,
    /// It is 0 where every motif goes by its ID, which the names then show.
    id_width: usize,
}

impl NameColumns {
    /// Columns that would cut nothing of `motifs`.
    pub fn of<'a>(motifs: impl Iterator<Item = &'a Motif>) -> Self {
        let mut columns = Self { name_width: HEADING.len(), id_width: 0 };
        for motif in motifs {
            columns.widen_to(motif.title().width());
            if motif.title() != motif.id {
                columns.id_width = columns.id_width.max(motif.id.width()).max(2);
            }
        }
        columns
    }

    pub fn widen_to(&mut self, name_width: usize) {
        self.name_width = self.name_width.max(name_width.min(LONGEST_NAME));
    }

    pub fn width(&self) -> usize {
        self.name_width + if self.id_width > 0 { self.id_width + 1 } else { 0 }
    }

    /// The same columns in at most `room`, of which a long ID gives up its part first.
    pub fn within(self, room: usize) -> Self {
        let excess = self.width().saturating_sub(room);
        let from_id = excess.min(self.id_width.saturating_sub(USUAL_ID.max(room / 3)));
        let name_width = self.name_width.saturating_sub(excess - from_id).max(HEADING.len());
        Self { name_width, id_width: self.id_width - from_id }
    }

    pub fn headings(&self) -> String {
        self.joined(HEADING, "ID")
    }

    /// `name` is the motif's title, as the list adorns it.
    pub fn cells(&self, name: &str, motif: &Motif) -> String {
        self.joined(name, if motif.title() == motif.id { "" } else { &motif.id })
    }

    fn joined(&self, name: &str, id: &str) -> String {
        let name = fit(name, self.name_width);
        if self.id_width == 0 { name } else { format!("{name} {}", fit_name(id, self.id_width)) }
    }
}
