//! The map as plots for a figure.

use std::cmp::Reverse;

use super::SiteMap;
use crate::alphabet::Strand;
use crate::plot::{Axis, NAMED_KINDS, Plot, Role, Shape, Track, TrackSite, Tracks, motif_label};
use crate::text::{counted, grouped};

/// More lines than this would not fit on a page.
const MOST_LINES: usize = 60;
const FEWEST_BINS: usize = 20;
const MOST_BINS: usize = 50;

impl SiteMap {
    /// The lines, the histogram, and for a single motif the scores.
    pub(crate) fn plots(&self) -> Vec<Plot> {
        let mut plots = vec![self.lines_plot(), self.histogram_plot()];
        if self.motifs.len() == 1 {
            plots.push(self.scores.clone());
        }
        for plot in &mut plots {
            plot.subject.clone_from(&self.subject);
        }
        plots
    }

    fn lines_plot(&self) -> Plot {
        let shown = self.lines.count().min(MOST_LINES);
        let named = self.named_motifs();
        let mut tracks = Vec::new();
        for line in (0..shown).map(|index| self.lines.line(index)) {
            let mut sites = Vec::new();
            for mark in line.marks {
                let motif = mark.motif as usize;
                let kind = named.iter().position(|&other| other == motif).unwrap_or(NAMED_KINDS);
                let end = mark.position + self.motifs[motif].width() as i64;
                sites.push(TrackSite { span: mark.position as f64..end as f64, strand: mark.strand, kind });
            }
            tracks.push(Track {
                name: line.name.into_owned(),
                span: line.span.start as f64..line.span.end as f64,
                sites,
            });
        }

        let mut title = self.headline();
        if shown < self.lines.sequences().record_count() {
            title += &format!("; the first {} are drawn", grouped(shown));
        }
        let mut plot = self.with_anchor(Plot::new(title, self.scores.x.clone(), Axis::new("", 0.0, 1.0)));
        plot.tracks = Some(Tracks { tracks, kinds: self.legend(&named), has_strands: self.has_strands });
        plot
    }

    /// The motifs that get a colour of their own: those with the most sites.
    fn named_motifs(&self) -> Vec<usize> {
        let mut with_sites: Vec<usize> = (0..self.motifs.len()).filter(|&motif| self.site_counts[motif] > 0).collect();
        with_sites.sort_by_key(|&motif| Reverse(self.site_counts[motif]));
        with_sites.truncate(NAMED_KINDS);
        with_sites.sort_unstable();
        with_sites
    }

    fn legend(&self, named: &[usize]) -> Vec<String> {
        let entry = |name: String, sites: usize| format!("{name}: {}", counted(sites, "hit"));
        let mut legend: Vec<String> =
            named.iter().map(|&motif| entry(motif_label(&self.motifs[motif]), self.site_counts[motif])).collect();

        let others = self.site_counts.iter().filter(|&&sites| sites > 0).count() - named.len();
        if others > 0 {
            let named_sites: usize = named.iter().map(|&motif| self.site_counts[motif]).sum();
            legend.push(entry(counted(others, "other motif"), self.sites() - named_sites));
        }
        legend
    }

    /// In each bin, the plus strand's column stands on the left and the minus strand's on the right.
    fn histogram_plot(&self) -> Plot {
        // Few hits in many bins would show only noise.
        let histogram = self.histograms.within((3 * self.sites().isqrt()).clamp(FEWEST_BINS, MOST_BINS));
        let bin_width = histogram.bin_width as f64;
        let shape = Shape::Columns { width: bin_width * if self.has_strands { 0.44 } else { 0.88 } };
        let columns = |strand: Strand, offset: f64| {
            let filled = histogram.counts.iter().enumerate().filter(move |(_, counts)| counts[strand as usize] > 0);
            filled.map(move |(bin, counts)| {
                (histogram.start as f64 + (bin as f64 + offset) * bin_width, counts[strand as usize] as f64)
            })
        };

        let label = format!("hits per {} {}", grouped(histogram.bin_width as usize), self.unit());
        let plot =
            Plot::new("Positions of the hits", self.scores.x.clone(), Axis::counting(label, histogram.tallest()));
        let plot = self.with_anchor(plot);
        if !self.has_strands {
            return plot.with("", shape, Role::PlusStrand, columns(Strand::Plus, 0.5));
        }
        let plot = plot.with("+ strand", shape, Role::PlusStrand, columns(Strand::Plus, 0.28));
        plot.with("− strand", shape, Role::MinusStrand, columns(Strand::Minus, 0.72))
    }

    fn with_anchor(&self, plot: Plot) -> Plot {
        if self.has_anchors { plot.marked("transcription start", Role::Marker, 0.0) } else { plot }
    }
}
