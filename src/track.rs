//! Sites along one sequence as data, to be drawn in a terminal or as SVG.
//!
//! Offsets count from 0 along the sequence as it is read, which for a gene on the minus strand is against the genome.

use std::ops::Range;

use crate::alphabet::Strand;
use crate::plot::Axis;
use crate::text::grouped;

/// A stretch of sequence with its rulers and sites.
#[derive(Debug, Clone)]
pub struct Track {
    /// What the sequence is, and where it lies.
    pub title: String,
    /// What was looked for, and under which settings.
    pub caption: String,
    /// The letters at every offset.
    pub letters: Vec<u8>,
    /// For each of them, the offset that it had before any edit, which is what the rulers number.
    pub origins: Vec<usize>,
    /// For each of them, whether it was typed.
    pub is_edited: Vec<bool>,
    /// The offsets that are drawn.
    pub shown: Range<usize>,
    /// The first ruler is the one that positions are given in.
    pub rulers: Vec<Ruler>,
    /// The offset of the transcription start, which may lie outside the letters.
    pub anchor: Option<i64>,
    /// The sites, best first.
    pub arrows: Vec<Arrow>,
    /// The sites that edits have destroyed.
    pub lost: Vec<Arrow>,
}

impl Track {
    /// The offset of the first letter that stands for the one at `origin`, or for any after it.
    pub fn offset_of(&self, origin: usize) -> usize {
        self.origins.partition_point(|&own| own < origin)
    }

    /// Whether letters were deleted just before the one at `offset`.
    pub fn follows_deletion(&self, offset: usize) -> bool {
        self.origins[offset] > offset.checked_sub(1).map_or(0, |before| self.origins[before] + 1)
    }

    /// The marks of `ruler` among the letters that are `shown`. They divide them into `most` steps or fewer.
    pub fn marks(&self, ruler: &Ruler, shown: &Range<usize>, most: usize) -> Vec<Mark> {
        let origins = &self.origins[shown.clone()];
        let (Some(&first), Some(&last)) = (origins.first(), origins.last()) else { return Vec::new() };
        let place = |mark: Mark| {
            let offset = self.offset_of(mark.offset).max(shown.start);
            (self.origins[offset] == mark.offset).then_some(Mark { offset, ..mark })
        };
        ruler.marks(&(first..last + 1), most).into_iter().filter_map(place).collect()
    }
}

/// One site on a [`Track`].
#[derive(Debug, Clone, PartialEq)]
pub struct Arrow {
    /// The offsets that it covers.
    pub span: Range<usize>,
    /// Plus points along the sequence as it is read.
    pub strand: Strand,
    /// The factor's name.
    pub label: String,
    /// The chance that a window of the background scores as high.
    pub p_value: f64,
}

impl Arrow {
    /// The p-values up to which a site is drawn as strong, and as middling.
    pub const GRADES: [f64; 2] = [1e-6, 1e-5];

    /// 0 for a strong site, 1 for a middling one and 2 for a weak one.
    pub fn grade(&self) -> usize {
        Self::GRADES.partition_point(|&bound| bound < self.p_value)
    }
}

/// One way to number the letters of a [`Track`].
#[derive(Debug, Clone, PartialEq)]
pub struct Ruler {
    /// What the numbers are, in full.
    pub label: String,
    /// The same in a word.
    pub word: String,
    /// The number of the letter at offset 0.
    pub first: i64,
    /// Whether the numbers fall along the track.
    pub is_reversed: bool,
    /// Whether they are distances from an anchor, and so carry a sign.
    pub is_signed: bool,
}

/// A numbered letter on a [`Ruler`].
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    /// The letter's offset.
    pub offset: usize,
    /// Its number, as text.
    pub label: String,
}

impl Ruler {
    /// The number of the letter at `offset`.
    pub fn number_at(&self, offset: usize) -> i64 {
        if self.is_reversed { self.first - offset as i64 } else { self.first + offset as i64 }
    }

    /// As in `−1,000`, `+20` or `430,951`.
    pub fn label_at(&self, offset: usize) -> String {
        let number = self.number_at(offset);
        let sign = match number.signum() {
            -1 => "−",
            1 if self.is_signed => "+",
            _ => "",
        };
        format!("{sign}{}", grouped(number.unsigned_abs() as usize))
    }

    /// Marks at round numbers among `offsets`, from left to right. They divide them into `most` steps or fewer.
    fn marks(&self, offsets: &Range<usize>, most: usize) -> Vec<Mark> {
        let ends = [offsets.start, offsets.end.saturating_sub(1)].map(|offset| self.number_at(offset) as f64);
        let axis = Axis::new("", ends[0].min(ends[1]), ends[0].max(ends[1]));
        let mut marks = Vec::new();
        for tick in axis.ticks(most).into_iter().filter(|tick| tick.value.fract() == 0.0) {
            let offset = (tick.value as i64 - self.first).unsigned_abs() as usize;
            if offsets.contains(&offset) {
                marks.push(Mark { offset, label: self.label_at(offset) });
            }
        }
        marks.sort_by_key(|mark| mark.offset);
        marks
    }
}

/// Rows in which things are laid side by side, each in the first row that has room for it.
#[derive(Debug, Default)]
pub(crate) struct Lanes {
    taken: Vec<Vec<Range<usize>>>,
}

impl Lanes {
    /// The lane that `span` now lies in, unless none of the first `most` has room.
    pub fn place(&mut self, span: Range<usize>, most: usize) -> Option<usize> {
        let has_room =
            |lane: &Vec<Range<usize>>| lane.iter().all(|other| other.end <= span.start || span.end <= other.start);
        let lane = self.taken.iter().position(has_room).unwrap_or(self.taken.len());
        if lane >= most {
            return None;
        }
        if lane == self.taken.len() {
            self.taken.push(Vec::new());
        }
        self.taken[lane].push(span);
        Some(lane)
    }

    pub fn count(&self) -> usize {
        self.taken.len()
    }
}
