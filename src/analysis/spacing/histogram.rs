//! A partner's sites by their gap, and how many chance would put at each.

use super::flanks::{Flanks, OWN_LETTERS};
use super::{Orientation, Side, reads_both_ways};
use crate::alphabet::{Strand, Strands};
use crate::analysis::statistics::ln_binomial_tail;
use crate::motif::Table;
use crate::scan::{Cutoff, Hit, Keep, Search};
use crate::sequence::WordBuffer;
use crate::{Progress, Result};

/// The cutoffs that are tried for a partner's sites. The last is loose, because a factor with help binds weak sites.
const PARTNER_P_VALUES: [f64; 3] = [1e-4, 1e-3, 1e-2];
/// A gap must stand out from this many gaps on either side of it.
const NEIGHBOURS: usize = 10;
/// The letters of a codon.
const CODON: usize = 3;
/// A gap that reaches this p-value is a peak, and says nothing of what chance gives at the others.
const PEAK_P_VALUE: f64 = 1e-5;

/// One arrangement of a pair.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Bar {
    /// The flanks that have a site of the partner there.
    pub count: usize,
    /// The flanks that have room for one there.
    pub room: usize,
    /// The count that chance would give.
    pub expected: f64,
}

impl Bar {
    /// The flanks differ in their chances. A binomial with their mean has the heavier tail, so it errs safely.
    pub(super) fn ln_p_value(&self) -> f64 {
        if self.count as f64 <= self.expected {
            return 0.0;
        }
        ln_binomial_tail(self.count, self.room, self.expected / self.room as f64)
    }

    fn is_peak(&self) -> bool {
        // Few bars are three standard deviations high, and the others need no tail worked out.
        let variance = self.expected * (1.0 - self.expected / self.room as f64);
        self.count as f64 > self.expected + 3.0 * variance.sqrt() && self.ln_p_value() < libm::log(PEAK_P_VALUE)
    }
}

/// The arrangements of one side and orientation.
#[derive(Debug, Clone, PartialEq)]
pub struct Histogram {
    /// Where the partner lies.
    pub side: Side,
    /// Which way it is read.
    pub orientation: Orientation,
    /// The p-value that the partner's sites reach.
    pub cutoff: f64,
    /// One for each gap, from 0.
    pub bars: Vec<Bar>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct PartnerSite {
    /// The flank that it lies in.
    pub record: usize,
    pub gap: usize,
    pub orientation: Orientation,
    pub p_value: f64,
}

/// A partner's sites, and the histograms that they make.
pub(super) struct Counted {
    pub sites: Vec<PartnerSite>,
    pub histograms: Vec<Histogram>,
}

/// The histograms of the motif of `partner`, one for each cutoff and each side and orientation that can be told apart.
pub(super) fn count(partner: &Search, flanks: &Flanks, progress: &Progress) -> Result<Counted> {
    let width = partner.width();
    let has_direction = flanks.strands == Strands::Both && !reads_both_ways(partner);
    let orientations =
        if has_direction { &[Orientation::Same, Orientation::Opposite][..] } else { &[Orientation::Same] };

    let hits = find_hits(partner, flanks, progress)?;
    let mut sites = Vec::new();
    let mut record = 0;
    for hit in &hits {
        while flanks.sequences.record_span(record).end <= hit.place.start() {
            record += 1;
        }
        let gap = flanks.gap_at(record, hit.place.start(), width);
        let is_opposite = has_direction && hit.place.strand() == Strand::Minus;
        let orientation = if is_opposite { Orientation::Opposite } else { Orientation::Same };
        if gap <= flanks.max_gap {
            sites.push(PartnerSite { record, gap, orientation, p_value: hit.p_value });
        }
    }

    let site_letters = PARTNER_P_VALUES.map(|cutoff| letters_of_sites(&hits, cutoff, flanks, width));
    let mut histograms = Vec::new();
    for &side in flanks.distinct_sides {
        let empty_bars = bars_with_room(flanks, side, width);
        for &orientation in orientations {
            let belongs = |site: &&PartnerSite| site.orientation == orientation && flanks.sides[site.record] == side;
            let arranged: Vec<&PartnerSite> = sites.iter().filter(belongs).collect();
            for (cutoff, site_letters) in PARTNER_P_VALUES.into_iter().zip(&site_letters) {
                let passing: Vec<&PartnerSite> =
                    arranged.iter().copied().filter(|site| site.p_value <= cutoff).collect();
                let mut histogram = Histogram { side, orientation, cutoff, bars: empty_bars.clone() };
                histogram.add(&passing, flanks, width);
                histogram.allow_for_neighbours();
                histogram.allow_for_own_letters(flanks, site_letters);
                histograms.push(histogram);
            }
        }
    }
    Ok(Counted { sites, histograms })
}

/// The partner's sites in the order of the flanks.
fn find_hits(partner: &Search, flanks: &Flanks, progress: &Progress) -> Result<Vec<Hit>> {
    if flanks.sides.is_empty() {
        return Ok(Vec::new());
    }
    flanks.sequences.prepare_for_many_scans();
    let in_flanks = Search {
        sequences: flanks.sequences.clone(),
        strands: flanks.strands,
        per_record: false,
        cutoff: Cutoff::P(PARTNER_P_VALUES[PARTNER_P_VALUES.len() - 1]),
        keep: Keep::BestStrand,
        ..partner.clone()
    };
    Ok(in_flanks.run(usize::MAX, progress)?.held)
}

/// The share of each letter in each column of the partner's sites.
fn letters_of_sites(hits: &[Hit], cutoff: f64, flanks: &Flanks, width: usize) -> Table {
    let mut counts = Table::new(flanks.frequencies.len(), flanks.frequencies.repeat(width));
    let mut buffer = WordBuffer::default();
    for hit in hits.iter().filter(|hit| hit.p_value <= cutoff) {
        for (column, &mut code) in counts.columns_mut().zip(flanks.sequences.read(hit.place, width, 0, &mut buffer)) {
            column[usize::from(code)] += 1.0;
        }
    }
    counts.normalised()
}

fn bars_with_room(flanks: &Flanks, side: Side, width: usize) -> Vec<Bar> {
    let mut changes = vec![0_isize; flanks.max_gap + 2];
    for record in (0..flanks.sides.len()).filter(|&record| flanks.sides[record] == side) {
        for gaps in flanks.room_in(record, width) {
            changes[gaps.start] += 1;
            changes[gaps.end] -= 1;
        }
    }

    let mut room: usize = 0;
    let bar_after = |&change: &isize| {
        room = room.saturating_add_signed(change);
        Bar { room, ..Bar::default() }
    };
    changes[..=flanks.max_gap].iter().map(bar_after).collect()
}

impl Histogram {
    /// Counts the sites. By chance, those of each flank would be spread evenly over the gaps that it has room for.
    fn add(&mut self, sites: &[&PartnerSite], flanks: &Flanks, width: usize) {
        for site in sites {
            self.bars[site.gap].count += 1;
        }
        for in_flank in sites.chunk_by(|a, b| a.record == b.record) {
            let record = in_flank[0].record;
            let room: usize = flanks.room_in(record, width).map(|gaps| gaps.len()).sum();
            let chance = in_flank.len() as f64 / room as f64;
            for gaps in flanks.room_in(record, width) {
                for bar in &mut self.bars[gaps] {
                    bar.expected += chance;
                }
            }
        }
    }

    /// Two motifs that both gather at the summits of peaks are often near each other, but at no gap in particular.
    /// So a gap is expected to be as crowded as its narrower or its wider neighbours are, whichever is more.
    /// In genes two motifs may also favour one reading frame, so the same goes for the neighbours in its frame.
    ///
    /// Peaks are no part of that crowd. One may hide the next, so they are taken out until no new one appears.
    fn allow_for_neighbours(&mut self) {
        let even = self.bars.clone();
        let mut crowd = even.clone();
        let mut peaks = Vec::new();
        loop {
            let overall = crowding(crowd.iter()).unwrap_or(1.0).min(1.0);
            for (gap, bar) in self.bars.iter_mut().enumerate() {
                let crowds = [1, CODON].into_iter().flat_map(|step| {
                    let narrower = crowd[..gap].iter().rev().skip(step - 1).step_by(step).take(NEIGHBOURS);
                    let wider = crowd[gap + 1..].iter().skip(step - 1).step_by(step).take(NEIGHBOURS);
                    [crowding(narrower), crowding(wider)]
                });
                // A peak is tested as if it were chance, so its own sites stay in what it is expected to have.
                let least = if peaks.contains(&gap) { 1.0 } else { overall };
                *bar = even[gap];
                bar.scale(crowds.flatten().fold(least, f64::max));
            }

            let is_new_peak = |&gap: &usize| !peaks.contains(&gap) && self.bars[gap].is_peak();
            let new_peaks: Vec<usize> = (0..even.len()).filter(is_new_peak).collect();
            if new_peaks.is_empty() {
                return;
            }
            for gap in new_peaks {
                crowd[gap] = Bar::default();
                peaks.push(gap);
            }
        }
    }

    /// The letters next to a site are often part of the first motif, and make a partner that ends like them likelier.
    /// By Bayes' rule, the factor is their chance in a partner's site over their chance anywhere.
    fn allow_for_own_letters(&mut self, flanks: &Flanks, site_letters: &Table) {
        let along_first = match self.orientation {
            Orientation::Same => site_letters.clone(),
            Orientation::Opposite => site_letters.reverse_complement(),
        };
        let mut outward: Vec<&[f64]> = along_first.columns().collect();
        if self.side == Side::Upstream {
            outward.reverse();
        }

        let odds = |(&code, column): (&u8, &&[f64])| column[usize::from(code)] / flanks.frequencies[usize::from(code)];
        let edges = || flanks.edges.iter().filter(|edge| edge.side == self.side);
        let all: usize = edges().map(|edge| edge.flanks).sum();
        for (gap, bar) in self.bars.iter_mut().enumerate().take(OWN_LETTERS) {
            let mut factor = 0.0;
            for edge in edges() {
                let share = edge.flanks as f64 / all as f64;
                factor += share * edge.letters[gap..].iter().zip(&outward).map(odds).product::<f64>();
            }
            bar.scale(factor.max(1.0));
        }
    }
}

/// How many times more sites `bars` have than they expect, if any has room for one.
fn crowding<'a>(bars: impl Iterator<Item = &'a Bar>) -> Option<f64> {
    let mut sum = Bar::default();
    for bar in bars {
        sum.count += bar.count;
        sum.room += bar.room;
        sum.expected += bar.expected;
    }
    // Adding 1 to both keeps a stray site from counting as a crowd.
    (sum.room > 0).then(|| (sum.count as f64 + 1.0) / (sum.expected + 1.0))
}

impl Bar {
    fn scale(&mut self, factor: f64) {
        self.expected = (self.expected * factor).min(self.room as f64);
    }
}
