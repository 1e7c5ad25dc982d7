//! How many sites start in each stretch of the map's axis, on each strand.

use crate::alphabet::Strand;
use crate::plot::Axis;

/// Histograms are kept for each round width of bin that gives this many bins or fewer.
const MOST_BINS: i64 = 250;

/// Counts in bins of one width, whose edges are multiples of it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Histogram {
    /// The letters in a bin.
    pub bin_width: i64,
    /// The first position of the first bin.
    pub start: i64,
    /// For each bin, the sites on the plus and on the minus strand.
    pub counts: Vec<[usize; 2]>,
}

impl Histogram {
    fn new(first: i64, last: i64, bin_width: i64) -> Self {
        let start = first.div_euclid(bin_width) * bin_width;
        Self { bin_width, start, counts: vec![[0; 2]; ((last - start) / bin_width + 1) as usize] }
    }

    /// The bin that holds `position`, or the nearest.
    pub fn bin_at(&self, position: i64) -> usize {
        (((position - self.start).max(0) / self.bin_width) as usize).min(self.counts.len() - 1)
    }

    pub fn tallest(&self) -> usize {
        self.counts.iter().flatten().copied().max().unwrap_or(0)
    }
}

/// The same sites in bins of several widths, so that a picture of any size finds one that fits.
pub(crate) struct Histograms {
    /// The finest first. There is at least one.
    by_width: Vec<Histogram>,
}

impl Histograms {
    pub(super) fn new(axis: &Axis) -> Self {
        let first = axis.range.low as i64;
        // A site that starts on the last letter counts in the bin before, which saves a bin that is all but empty.
        let last = (axis.range.high as i64 - 1).max(first);
        let mut by_width = Vec::new();
        for bin_width in (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power))) {
            if (last - first) / bin_width < MOST_BINS {
                by_width.push(Histogram::new(first, last, bin_width));
            }
            if (last - first) / bin_width < 8 {
                break;
            }
        }
        Self { by_width }
    }

    pub(super) fn add(&mut self, position: i64, strand: Strand) {
        for histogram in &mut self.by_width {
            let bin = histogram.bin_at(position);
            histogram.counts[bin][strand as usize] += 1;
        }
    }

    /// The finest that has at most `bins`, or else the coarsest.
    pub fn within(&self, bins: usize) -> &Histogram {
        let fitting = self.by_width.iter().position(|histogram| histogram.counts.len() <= bins);
        &self.by_width[fitting.unwrap_or(self.by_width.len() - 1)]
    }
}
