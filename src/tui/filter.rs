//! The hit list's columns, and the filter that is typed over them.

use std::collections::BTreeSet;
use std::str::FromStr;

use strum::IntoEnumIterator;

use crate::alphabet::Strand;
use crate::error::bail;
use crate::scan::Row;
use crate::session::Mark;
use crate::text::number;
use crate::{Error, Result};

/// The names are those of `scan`'s columns, and each has a short one for a heading.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Column {
    Sequence,
    Start,
    RelPosition,
    Strand,
    Match,
    Score,
    RelScore,
    AdjScore,
    RelAdjScore,
    #[default]
    PValue,
    QValue,
}

impl Column {
    pub fn heading(self) -> &'static str {
        ["sequence", "start", "tss", "±", "match", "score", "rel", "adj", "rel-adj", "p", "q"][self as usize]
    }

    /// The row's number in this column, unless it holds text.
    pub fn value(self, row: &Row<'_>, upstream: Option<usize>) -> Option<f64> {
        Some(match self {
            Self::Sequence | Self::Strand | Self::Match => return None,
            Self::Start => row.locus.start as f64,
            Self::RelPosition => crate::formats::hits::relative_position(row.position, upstream.unwrap_or(0)) as f64,
            Self::Score => row.scores.score,
            Self::RelScore => row.scores.rel_score,
            Self::AdjScore => row.scores.adj_score,
            Self::RelAdjScore => row.scores.rel_adj_score,
            Self::PValue => row.p_value,
            Self::QValue => row.q_value,
        })
    }

    /// Whether the best rows have the highest values.
    pub fn falls(self) -> bool {
        matches!(self, Self::Score | Self::RelScore | Self::AdjScore | Self::RelAdjScore)
    }
}

/// Terms that a hit must all meet.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter(Vec<Term>);

#[derive(Debug, Clone, PartialEq)]
enum Term {
    Strand(Strand),
    Marked,
    /// The whole name of the sequence.
    Sequence(String),
    /// A part of the sequence's name or of the match, in either case.
    Text(String),
    /// A column's value, and whether it may be below, at and above the bound.
    Bound(Column, f64, [bool; 3]),
}

impl Filter {
    pub const SYNTAX: &str = "chr1  sequence=chr1  +  -  p<1e-6  adj>=12  start>500  marked";

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn reads_marks(&self) -> bool {
        self.0.contains(&Term::Marked)
    }

    pub fn passes(&self, row: &Row<'_>, marks: &BTreeSet<Mark>, upstream: Option<usize>) -> bool {
        let holds = |text: &str, part: &str| {
            text.as_bytes().windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
        };
        self.0.iter().all(|term| match term {
            Term::Strand(strand) => row.locus.strand == *strand,
            Term::Marked => marks.contains(&row.into()),
            Term::Sequence(name) => row.locus.sequence == name,
            Term::Text(part) => holds(row.locus.sequence, part) || holds(row.word, part),
            Term::Bound(column, bound, allowed) => {
                column.value(row, upstream).is_some_and(|value| allowed[(value.total_cmp(bound) as isize + 1) as usize])
            }
        })
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const RELATIONS: [char; 3] = ['<', '=', '>'];
        let term = |word: &str| {
            let (name, rest) = word.split_at(word.find(RELATIONS).unwrap_or(word.len()));
            let value = rest.trim_start_matches(RELATIONS);
            let column = Column::iter().find(|column| column.heading() == name || column.to_string() == name);
            Ok(match (if name == "strand" && !rest.is_empty() { value } else { word }, column) {
                ("+", _) => Term::Strand(Strand::Plus),
                ("-", _) => Term::Strand(Strand::Minus),
                ("marked", _) => Term::Marked,
                _ if rest.is_empty() => Term::Text(word.to_owned()),
                _ if value.is_empty() => bail!("`{word}` lacks a value"),
                (_, Some(Column::Sequence)) => Term::Sequence(value.to_owned()),
                (_, Some(Column::Match)) => Term::Text(value.to_owned()),
                (_, Some(Column::Strand)) => bail!("a strand is + or -"),
                (_, Some(column)) => Term::Bound(
                    column,
                    number(value)?,
                    RELATIONS.map(|relation| rest[..rest.len() - value.len()].contains(relation)),
                ),
                (_, None) => bail!("`{name}` is no column; try start, score, rel, adj, rel-adj, p or q"),
            })
        };
        // People write `p < 1e-6` as readily as `p<1e-6`.
        let joined = RELATIONS.iter().fold(text.to_owned(), |text, &relation| {
            text.split(relation).map(str::trim).collect::<Vec<_>>().join(&relation.to_string())
        });
        joined.split_whitespace().map(term).collect::<Result<_>>().map(Self)
    }
}
