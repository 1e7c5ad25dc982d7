//! `locus`: the sites of all motifs along one sequence, with the look-alikes of each folded into it.

mod hits;
mod part;
mod zoom;

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::hits::{HitIdentity, LocusHit};
pub(super) use self::part::LONGEST_PART;
pub use self::part::{Part, PartChoice};
pub use self::zoom::Zoom;
use super::table::{Table, count, integer, probability, score, text};
use super::{Declaration, Inputs, Monitor, Preview, Replay, Report, Scan, Study};
use crate::analysis::same_site::{MotifHit, leaders};
use crate::formats::{files, jaspar_core, svg};
use crate::motif::Motif;
use crate::sequence::{Locus, Sequences};
use crate::session::{Data, account};
use crate::session_file::Session;
use crate::text::counted;
use crate::track::{Arrow, Track};
use crate::{Progress, Result};

/// Lays the sites of all motifs along one sequence.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ShowLocus {
    /// The gene, region or record.
    pub sequence: PartChoice,
    /// Words, one of which a motif's name, ID or family must hold. Without any, every motif counts.
    pub filter: String,
    /// The order of the sites.
    pub sort: SiteOrder,
    /// Whether that order is turned round.
    pub reversed: bool,
    /// How much of the sequence the workbench draws. It changes no result.
    pub zoom: Zoom,
    /// The IDs of the motifs under whose sites the workbench lists the look-alikes. It changes no result.
    pub unfolded: Vec<String>,
}

/// What the sites of a locus are sorted by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumIter)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SiteOrder {
    /// The best first.
    #[default]
    PValue,
    /// Along the sequence.
    Position,
    /// By the factor's name.
    Name,
}

/// A place that one or more motifs describe alike.
#[derive(Debug, Clone)]
pub struct Site {
    /// The hit with the least p-value.
    pub best: LocusHit,
    /// The other hits, best first.
    pub look_alikes: Vec<LocusHit>,
}

/// What [`ShowLocus`] gives.
pub struct LocusReport {
    /// The sites that pass the filter, in the order that was asked for.
    pub sites: Vec<Site>,
    /// The hits that the background alone would give for the motifs that pass the filter.
    pub by_chance: f64,
    /// The input.
    pub sequences: Arc<Sequences>,
    /// The part of it that was scanned.
    pub part: Part,
    /// The whole of that part, with an arrow for each site.
    pub track: Track,
    /// The name of the input, if it is one file.
    file: Option<String>,
}

impl Replay for ShowLocus {
    const READS_EVERY_MOTIF: bool = true;

    fn from_session(session: &Session) -> Result<Self> {
        session.options(Self::DECLARATION.name)
    }
}

impl Study for ShowLocus {
    const DECLARATION: Declaration =
        Declaration { name: "locus", plots: Some("the sites along the sequence"), ..Scan::DECLARATION };
    type Report = LocusReport;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, LocusReport>) -> Result<LocusReport> {
        let sequences = inputs.data.sequences.clone();
        let part = self.sequence.find(&sequences);
        let motifs: Vec<Arc<Motif>> = inputs.motifs.iter().filter(|motif| self.lets_pass(motif)).cloned().collect();
        let chosen = Inputs { motifs, ..inputs.clone() };

        let found = hits::scan(&chosen, &part, monitor.progress)?;
        let by_chance = found.iter().map(|motif| motif.by_chance).sum();
        let mut sites = fold(found, &chosen.motifs);

        let upstream = inputs.settings.upstream;
        let track = Track {
            title: part.title(&sequences),
            caption: self.caption(&chosen, &sites, by_chance),
            letters: sequences.text(part.span.clone()),
            shown: 0..part.span.len(),
            rulers: part.rulers(&sequences, upstream),
            anchor: part.anchor(&sequences, upstream),
            arrows: sites.iter().map(|site| site.best.arrow()).collect(),
        };
        monitor.account(format!("locus: {}", track.title));
        monitor.account(&track.caption);

        match self.sort {
            SiteOrder::PValue => {}
            SiteOrder::Position => sites.sort_by_key(|site| site.best.span.start),
            SiteOrder::Name => sites.sort_by_cached_key(|site| site.best.motif.title().to_lowercase()),
        }
        if self.reversed {
            sites.reverse();
        }
        let file = match &inputs.data.request().inputs[..] {
            [only] if !files::is_stream(only) => Some(files::file_name(only)),
            _ => None,
        };
        Ok(LocusReport { sites, by_chance, sequences, part, track, file })
    }
}

impl ShowLocus {
    fn lets_pass(&self, motif: &Motif) -> bool {
        let mut words = self.filter.split([' ', ',']).filter(|word| !word.is_empty()).peekable();
        if words.peek().is_none() {
            return true;
        }
        let about = format!("{} {} {}", motif.id, motif.name, family_of(motif).unwrap_or_default()).to_lowercase();
        words.any(|word| about.contains(&word.to_lowercase()))
    }

    /// As in `48 sites from 227 hits of 1,019 motifs, 224 by chance; cutoff p ≤ 1e-4`.
    fn caption(&self, chosen: &Inputs, sites: &[Site], by_chance: f64) -> String {
        let hits = counted(sites.iter().map(|site| site.hits().count()).sum(), "hit");
        let motifs = match &chosen.motifs[..] {
            [only] => only.title().to_owned(),
            all if self.filter.trim().is_empty() => counted(all.len(), "motif"),
            some => format!("{} named like `{}`", counted(some.len(), "motif"), self.filter.trim()),
        };
        let sites = counted(sites.len(), "site");
        let cutoff = chosen.settings.cutoff.in_words();
        format!("{sites} from {hits} of {motifs} ({}) at {cutoff}", account::expected(by_chance))
    }
}

/// JASPAR's family, for a built-in matrix.
pub(crate) fn family_of(motif: &Motif) -> Option<&'static str> {
    jaspar_core::family_of(&motif.id)
}

/// Gathers the hits of each site, and puts the best site first.
fn fold(found: Vec<hits::MotifHits>, motifs: &[Arc<Motif>]) -> Vec<Site> {
    let mut placed = Vec::new();
    let mut hits = Vec::new();
    for (motif, of_motif) in found.into_iter().enumerate() {
        for one in of_motif.hits {
            placed.push(MotifHit { motif, place: one.hit.place, p_value: one.hit.p_value });
            hits.push(one);
        }
    }
    let leaders = leaders(&placed, motifs);

    let mut by_merit: Vec<usize> = (0..hits.len()).collect();
    by_merit.sort_by(|&a, &b| {
        hits[a].hit.p_value.total_cmp(&hits[b].hit.p_value).then(placed[a].place.cmp(&placed[b].place))
    });
    let mut sites = Vec::new();
    let mut site_of = vec![0; hits.len()];
    for &index in by_merit.iter().filter(|&&index| leaders[index] == index) {
        site_of[index] = sites.len();
        sites.push(Site { best: hits[index].clone(), look_alikes: Vec::new() });
    }
    for &index in by_merit.iter().filter(|&&index| leaders[index] != index) {
        sites[site_of[leaders[index]]].look_alikes.push(hits[index].clone());
    }
    sites
}

impl LocusHit {
    /// How a track shows it.
    pub fn arrow(&self) -> Arrow {
        let label = self.motif.title().to_owned();
        Arrow { span: self.span.clone(), strand: self.hit.place.strand(), label, p_value: self.hit.p_value }
    }
}

impl Site {
    /// All its hits, best first.
    pub fn hits(&self) -> impl Iterator<Item = &LocusHit> {
        std::iter::once(&self.best).chain(&self.look_alikes)
    }

    /// The best hit of each other factor. A palindrome's second strand, or a factor's second matrix, names none.
    pub fn other_factors(&self) -> Vec<&LocusHit> {
        let mut others: Vec<&LocusHit> = Vec::new();
        for hit in &self.look_alikes {
            let is_named = |other: &LocusHit| other.motif.title() == hit.motif.title();
            if !is_named(&self.best) && !others.iter().copied().any(is_named) {
                others.push(hit);
            }
        }
        others
    }

    /// The names of [`Site::other_factors`], with `separator` between them.
    pub fn also(&self, separator: &str) -> String {
        self.other_factors().iter().map(|hit| hit.motif.title()).collect::<Vec<_>>().join(separator)
    }
}

impl LocusReport {
    /// The figure of the offsets that are `shown`.
    pub fn svg(&self, shown: Range<usize>) -> String {
        let title = match &self.file {
            Some(file) => format!("{} ({file})", self.track.title),
            None => self.track.title.clone(),
        };
        svg::locus(&Track { title, shown, ..self.track.clone() })
    }

    /// The coordinates of one of its hits, as they are reported.
    pub fn locus_of(&self, hit: &LocusHit) -> Locus<'_> {
        self.sequences.locus(self.part.record, hit.hit.place, hit.span.len())
    }

    /// Whether the input has more than this part.
    pub fn has_other_parts(&self) -> bool {
        self.part.span.len() < self.sequences.letters()
    }
}

struct SiteRow<'a> {
    report: &'a LocusReport,
    best: &'a LocusHit,
    also: String,
}

impl Report for LocusReport {
    fn figure(&self, _: &Data, _: &Progress) -> Result<String> {
        Ok(self.svg(self.track.shown.clone()))
    }

    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        let rows = self.sites.iter().map(|site| SiteRow { report: self, best: &site.best, also: site.also(",") });
        Table::<SiteRow<'_>>::new()
            .column("motif_id", |row| text(&row.best.motif.id))
            .column("motif_name", |row| text(&row.best.motif.name))
            .column("family", |row| text(family_of(&row.best.motif).unwrap_or("NA")))
            .column("sequence", |row| text(row.report.locus_of(row.best).sequence))
            .column("start", |row| count(row.best.start))
            .column("end", |row| count(row.report.locus_of(row.best).end))
            .column("strand", |row| text(row.best.strand.sign()))
            .column("match", |row| text(&row.best.word))
            .column("adj_score", |row| score(row.best.hit.adj_score))
            .column("p_value", |row| probability(row.best.hit.p_value))
            .column("region", |row| text(row.report.sequences.region_name(row.report.part.record).unwrap_or("NA")))
            .column("rel_position", |row| integer(row.best.rel_position))
            .column("rel_strand", |row| text(row.best.hit.place.strand().sign()))
            .column("also", |row| text(if row.also.is_empty() { "NA" } else { &row.also }))
            .write(out, rows)
    }
}
