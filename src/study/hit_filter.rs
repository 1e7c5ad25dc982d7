//! The columns of a list of hits, and the filter that is typed over them.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::str::FromStr;

use strum::IntoEnumIterator;

use crate::alphabet::Strand;
use crate::error::bail;
use crate::formats::hits::RegionColumns;
use crate::scan::Row;
use crate::session::{Mark, Marks};
use crate::text::number;
use crate::{Error, Result};

const RELATIONS: [char; 3] = ['<', '=', '>'];

/// A column of `scan`'s table that hits can be sorted and filtered by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum HitColumn {
    /// The name of the sequence.
    Sequence,
    /// The names of the regions that hold it.
    Region,
    /// Where the hit starts.
    Start,
    /// Where it starts, from the transcription start.
    RelPosition,
    /// Its strand along its region.
    RelStrand,
    /// The strand that it is on.
    Strand,
    /// Its letters.
    Match,
    /// Its score on a uniform background.
    Score,
    /// That score as a share of its range.
    RelScore,
    /// Its score on the chosen background.
    AdjScore,
    /// That score as a share of its range.
    RelAdjScore,
    /// Its p-value.
    #[default]
    PValue,
    /// Its q-value.
    QValue,
}

impl HitColumn {
    /// The name that stands over it on the screen.
    pub fn heading(self) -> &'static str {
        match self {
            Self::RelStrand => "sense",
            Self::RelPosition => "from-TSS",
            Self::Strand => "strand",
            Self::RelScore => "rel-score",
            Self::AdjScore => "adj-score",
            Self::PValue => "p-value",
            Self::QValue => "q-value",
            _ => self.short_name(),
        }
    }

    /// What it holds, in a few plain words.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Sequence => "the name of the sequence",
            Self::Region => "the gene or region that holds the site",
            Self::Start => "the site's lowest position, from 1",
            Self::RelPosition => "letters from the transcription start",
            Self::RelStrand => "+ if it runs with its gene or region",
            Self::Strand => "the strand that the site is on",
            Self::Match => "the site, read along the motif",
            Self::Score => "fit if all letters were equally common",
            Self::RelScore => "score, from 0 (worst) to 1 (best)",
            Self::AdjScore => "fit to the motif, given the background",
            Self::RelAdjScore => "adj-score, from 0 (worst) to 1 (best)",
            Self::PValue => "chance that a random site fits as well",
            Self::QValue => "share of false hits among those this good",
        }
    }

    /// The column that a filter means by `name`: its heading, its short name, or its name in `scan`'s table.
    fn named(name: &str) -> Option<Self> {
        Self::iter().find(|column| {
            column.heading().eq_ignore_ascii_case(name) || column.short_name() == name || column.to_string() == name
        })
    }

    fn short_name(self) -> &'static str {
        match self {
            Self::Sequence => "sequence",
            Self::Region => "region",
            Self::RelStrand => "dir",
            Self::Start => "start",
            Self::RelPosition => "tss",
            Self::Strand => "±",
            Self::Match => "match",
            Self::Score => "score",
            Self::RelScore => "rel",
            Self::AdjScore => "adj",
            Self::RelAdjScore => "rel-adj",
            Self::PValue => "p",
            Self::QValue => "q",
        }
    }

    /// The row's number in this column, unless it holds text or nothing.
    pub fn value(self, row: &Row<'_>) -> Option<f64> {
        Some(match self {
            Self::Sequence | Self::Region | Self::Strand | Self::RelStrand | Self::Match => return None,
            Self::Start => row.locus.start as f64,
            Self::RelPosition => row.rel_position? as f64,
            Self::Score => row.scores.score,
            Self::RelScore => row.scores.rel_score,
            Self::AdjScore => row.scores.adj_score,
            Self::RelAdjScore => row.scores.rel_adj_score,
            Self::PValue => row.p_value,
            Self::QValue => row.q_value,
        })
    }

    /// Whether `scan`'s table has it, where that has these `columns` at its end.
    pub fn is_among(self, columns: RegionColumns) -> bool {
        match self {
            Self::Region => columns.region,
            Self::RelPosition => columns.rel_position,
            Self::RelStrand => columns.rel_strand,
            _ => true,
        }
    }

    /// Whether the best rows have the highest values.
    pub fn best_is_highest(self) -> bool {
        matches!(self, Self::Score | Self::RelScore | Self::AdjScore | Self::RelAdjScore)
    }
}

/// Terms that a hit must all meet, as in `chr1 + p<1e-6`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HitFilter {
    text: String,
    terms: Vec<Term>,
    /// Empty unless a term asks for them, so that marking a hit changes no other filter.
    marks: Marks,
}

#[derive(Debug, Clone, PartialEq)]
enum Term {
    Strand(Strand),
    RelStrand(Strand),
    Marked,
    /// The whole name of the sequence.
    Sequence(String),
    /// The whole name of one of the regions, in either case.
    Region(String),
    /// A part of the match, or of the name of the sequence or a region, in either case.
    Text(String),
    Bound {
        column: HitColumn,
        bound: f64,
        /// How the column's value may compare with the bound.
        allowed: Vec<Ordering>,
    },
}

impl HitFilter {
    /// Examples of every kind of term.
    pub const SYNTAX: &str = "chr1  sequence=chr1  region=peak7  +  -  p<1e-6  adj-score>=12  start>500  marked";

    /// The filter that a session saved. Like the rest of the view, one that makes no sense is ignored.
    pub(super) fn saved_in(session: &crate::session_file::Session) -> Self {
        session.view.filter.parse::<Self>().unwrap_or_default().with_marks(&session.document.marks)
    }

    /// The same filter, with `marks` as the hits that the term `marked` means.
    pub fn with_marks(&self, marks: &Marks) -> Self {
        let marks = if self.terms.contains(&Term::Marked) { marks.clone() } else { Marks::default() };
        Self { marks, ..self.clone() }
    }

    /// The filter as it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether every hit passes.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// The test for the hits of one motif.
    pub fn for_motif(&self, motif_id: &str) -> impl Fn(&Row<'_>) -> bool + use<'_> {
        let marks = self.marks.of(motif_id);
        move |row| self.terms.iter().all(|term| term.holds(row, &marks))
    }
}

impl Term {
    fn holds(&self, row: &Row<'_>, marks: &BTreeSet<Mark>) -> bool {
        match self {
            Self::Strand(strand) => row.locus.strand == *strand,
            Self::RelStrand(strand) => row.rel_strand == *strand,
            Self::Marked => marks.contains(&Mark::from(row)),
            Self::Sequence(name) => row.locus.sequence == name,
            Self::Region(name) => row.regions.iter().any(|region| region.eq_ignore_ascii_case(name)),
            Self::Text(part) => {
                let mut texts = [&row.locus.sequence, &row.word].into_iter().chain(row.regions);
                texts.any(|text| contains_in_any_case(text, part))
            }
            Self::Bound { column, bound, allowed } => {
                column.value(row).is_some_and(|value| allowed.contains(&value.total_cmp(bound)))
            }
        }
    }

    fn parse(word: &str) -> Result<Self> {
        let Some(relation_start) = word.find(RELATIONS) else {
            return Ok(match word {
                "+" => Self::Strand(Strand::Plus),
                "-" => Self::Strand(Strand::Minus),
                "marked" => Self::Marked,
                _ => Self::Text(word.to_owned()),
            });
        };
        let (name, comparison) = word.split_at(relation_start);
        let value = comparison.trim_start_matches(RELATIONS);
        let relation = &comparison[..comparison.len() - value.len()];
        if value.is_empty() {
            bail!("`{word}` lacks a value");
        }
        match HitColumn::named(name) {
            Some(HitColumn::Sequence) => Ok(Self::Sequence(value.to_owned())),
            Some(HitColumn::Match) => Ok(Self::Text(value.to_owned())),
            Some(HitColumn::Strand) if value == "+" || value == "-" => Self::parse(value),
            Some(HitColumn::Region) => Ok(Self::Region(value.to_owned())),
            Some(HitColumn::RelStrand) if value == "+" || value == "-" => {
                Ok(Self::RelStrand(Strand::Plus.flipped_if(value == "-")))
            }
            Some(HitColumn::Strand | HitColumn::RelStrand) => bail!("a strand is + or -"),
            Some(column) => Ok(Self::Bound { column, bound: number(value)?, allowed: orderings(relation) }),
            None => bail!("`{name}` is no column; try a heading, such as start, adj-score or p-value"),
        }
    }
}

fn orderings(relation: &str) -> Vec<Ordering> {
    let ordering_of = |sign| match sign {
        '<' => Ordering::Less,
        '>' => Ordering::Greater,
        _ => Ordering::Equal,
    };
    relation.chars().map(ordering_of).collect()
}

fn contains_in_any_case(text: &str, part: &str) -> bool {
    text.as_bytes().windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
}

impl FromStr for HitFilter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // People write `p < 1e-6` as readily as `p<1e-6`.
        let mut joined = text.to_owned();
        for relation in RELATIONS {
            let parts: Vec<&str> = joined.split(relation).map(str::trim).collect();
            joined = parts.join(&relation.to_string());
        }
        let terms = joined.split_whitespace().map(Term::parse).collect::<Result<_>>()?;
        Ok(Self { text: text.trim().to_owned(), terms, marks: Marks::default() })
    }
}
