//! The stretch of the genome around a transcription start.

use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use super::{Annotation, Gene, Target};
use crate::alphabet::Strand;
use crate::error::bail;
use crate::sequence::Region;
use crate::text::{excerpt, grouped};
use crate::{Error, Result};

/// How far a promoter reaches on each side of the transcription start. As text it is `UP,DOWN`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    /// The letters before the start.
    pub upstream: u32,
    /// The letters from the start on.
    pub downstream: u32,
}

impl Window {
    /// The most letters on either side.
    pub const LONGEST_SIDE: u32 = 1_000_000_000;
}

impl Default for Window {
    fn default() -> Self {
        Self { upstream: 1000, downstream: 100 }
    }
}

impl FromStr for Window {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let letters = |side: &str| side.parse().ok().filter(|&letters| letters <= Self::LONGEST_SIDE);
        let sides: Vec<&str> = text.split(',').map(str::trim).collect();
        let window = match sides[..] {
            // `1,000` is one number, and HOMER's `-300,50` says the same as `300,50`.
            [up, down] if down == "0" || !down.starts_with('0') => {
                letters(up.strip_prefix('-').unwrap_or(up)).zip(letters(down))
            }
            _ => None,
        };
        match window {
            Some((0, 0)) => bail!("a promoter of 0,0 has no letters"),
            Some((upstream, downstream)) => Ok(Self { upstream, downstream }),
            None => bail!(
                "`{}` is not UP,DOWN: the letters before the start and from it on, as in 1000,100, each up to {}",
                excerpt(text),
                grouped(Self::LONGEST_SIDE as usize)
            ),
        }
    }
}

impl Display for Window {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{},{}", self.upstream, self.downstream)
    }
}

/// What counts as a gene's promoter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PromoterRule {
    /// Its reach.
    pub window: Window,
    /// Whether its upstream part ends at the next gene.
    pub stop_at_neighbour: bool,
    /// Whether each distinct transcription start has one, rather than only the main one.
    pub all_starts: bool,
}

/// The promoter of one transcription start. Positions count from 0 on the forward strand.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Promoter {
    /// Its gene. The transcript is given where the gene has other promoters beside this one.
    pub target: Target,
    /// The transcription start.
    pub start: i64,
    /// Half-open. It may be empty, or run past an end of the chromosome.
    pub span: Range<i64>,
}

impl Annotation {
    /// The promoters of a gene, or the one of a transcript.
    pub fn promoters(&self, target: Target, rule: PromoterRule) -> Vec<Promoter> {
        let gene = &self.genes[target.gene];
        let promoter = |transcript, start| Promoter {
            target: Target { gene: target.gene, transcript },
            start,
            span: self.span_around(target.gene, start, rule),
        };
        if let Some(transcript) = target.transcript {
            return vec![promoter(None, gene.transcripts[transcript].start)];
        }
        if !rule.all_starts || gene.transcripts.is_empty() {
            return vec![promoter(None, gene.start())];
        }

        let mut promoters: Vec<Promoter> = Vec::new();
        for (index, transcript) in gene.transcripts.iter().enumerate() {
            if promoters.iter().all(|known| known.start != transcript.start) {
                promoters.push(promoter(Some(index), transcript.start));
            }
        }
        if let [only] = &mut promoters[..] {
            only.target.transcript = None;
        }
        promoters
    }

    /// `promoter` as a region that is anchored at its transcription start, and called `name` or `name/transcript`.
    pub fn region(&self, promoter: &Promoter, name: &str) -> Region {
        let gene = &self.genes[promoter.target.gene];
        let name = match promoter.target.transcript {
            Some(transcript) => format!("{name}/{}", gene.transcripts[transcript].id),
            None => name.to_owned(),
        };
        Region {
            strand: Some(gene.strand),
            name: Some(name),
            anchor: Some(promoter.start),
            ..Region::new(&self.chromosomes[gene.chromosome], promoter.span.clone())
        }
    }

    fn span_around(&self, index: usize, start: i64, rule: PromoterRule) -> Range<i64> {
        let mut upstream = i64::from(rule.window.upstream);
        let downstream = i64::from(rule.window.downstream);
        if rule.stop_at_neighbour {
            upstream = self.room_before(index, start, upstream);
        }
        match self.genes[index].strand {
            Strand::Plus => start - upstream..start + downstream,
            Strand::Minus => start + 1 - downstream..start + 1 + upstream,
        }
    }

    /// The letters upstream of `start` before another gene is met, up to `most`.
    fn room_before(&self, index: usize, start: i64, most: i64) -> i64 {
        let gene = &self.genes[index];
        let upstream = match gene.strand {
            Strand::Plus => start - most..start,
            Strand::Minus => start + 1..start + 1 + most,
        };
        let mut room = most;
        for other in self.overlapping(gene.chromosome, upstream) {
            let Gene { span: other, strand, .. } = &self.genes[other];
            // A gene in another's intron, or under an antisense ORF, would otherwise have no promoter at all.
            let is_host = other.start <= gene.span.start && gene.span.end <= other.end;
            if is_host || *strand != gene.strand && other.contains(&start) {
                continue;
            }
            let gap = match gene.strand {
                Strand::Plus => start - other.end,
                Strand::Minus => other.start - (start + 1),
            };
            room = room.min(gap.max(0));
        }
        room
    }
}
