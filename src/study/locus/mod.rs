//! `locus`: the sites of all motifs along one sequence, with the look-alikes of each folded into it.

mod edited;
mod hits;
mod part;
mod site;
mod zoom;

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::edited::{EditedLetters, Keystroke};
use self::hits::Excerpt;
pub use self::hits::{HitIdentity, LocusHit, ReadyMotifs};
pub(super) use self::part::LONGEST_PART;
pub use self::part::{Part, PartChoice};
pub use self::site::Site;
use self::site::fold;
pub use self::zoom::Zoom;
use super::table::{Table, count, integer, probability, score, text};
use super::{Declaration, Inputs, Monitor, MotifFilter, Prepared, Preview, Replay, Report, Scan, Study};
use crate::formats::{files, jaspar_core, svg};
use crate::motif::Motif;
use crate::scan::Cutoff;
use crate::sequence::{Locus, Sequences};
use crate::session::{BackgroundChoice, Data, Edits, account};
use crate::session_file::Session;
use crate::text::counted;
use crate::track::Track;
use crate::{Progress, Result};

/// Lays the sites of all motifs along one sequence.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ShowLocus {
    /// The gene, region or record.
    pub sequence: PartChoice,
    /// The motifs that count.
    pub filter: MotifFilter,
    /// The order of the sites.
    pub sort: SiteOrder,
    /// Whether that order is turned round.
    pub reversed: bool,
    /// How much of the sequence the workbench draws. It changes no result.
    pub zoom: Zoom,
    /// The IDs of the motifs under whose sites the workbench lists the look-alikes. It changes no result.
    pub unfolded: Vec<String>,
    /// What the user has typed over the sequences.
    #[serde(skip)]
    pub edits: Edits,
    /// The motifs as the last run made them ready.
    #[serde(skip)]
    pub prepared: Prepared<ReadyMotifs>,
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

/// What [`ShowLocus`] gives.
pub struct LocusReport {
    /// The sites that pass the filter, in the order that was asked for.
    pub sites: Vec<Site>,
    /// The sites that there would be without the edits, if the part has any.
    pub unedited: Option<Vec<Site>>,
    /// The hits that the background alone would give for the motifs that pass the filter.
    pub by_chance: f64,
    /// The input.
    pub sequences: Arc<Sequences>,
    /// The part of it that was scanned.
    pub part: Part,
    /// The whole of that part, with no arrows yet.
    pub track: Track,
    /// The name of the input, if it is one file.
    file: Option<String>,
}

impl Replay for ShowLocus {
    const READS_EVERY_MOTIF: bool = true;

    fn from_session(session: &Session) -> Result<Self> {
        Ok(Self { edits: session.document.edits.clone(), ..session.options(Self::DECLARATION.name)? })
    }
}

impl Study for ShowLocus {
    const DECLARATION: Declaration =
        Declaration { name: "locus", plots: Some("the sites along the sequence"), ..Scan::DECLARATION };
    type Report = LocusReport;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, LocusReport>) -> Result<LocusReport> {
        let sequences = inputs.data.sequences.clone();
        let part = self.sequence.find(&sequences);
        let wanted: Vec<bool> = inputs.motifs.iter().map(|motif| self.filter.lets_pass(motif)).collect();
        let ready = self.ready_motifs(inputs)?;
        let scan = |edits: &Edits| Excerpt::new(inputs, &part, edits)?.scan(&ready, &wanted, monitor.progress);

        let found = scan(&self.edits)?;
        let by_chance = found.iter().map(|motif| motif.by_chance).sum();
        let mut sites = fold(found, &inputs.motifs);
        let letters = EditedLetters::new(&sequences, part.record, part.span.clone(), &self.edits)?;
        let has_edits = letters.is_edited.contains(&true) || letters.text.len() != part.span.len();
        let unedited = if has_edits { Some(fold(scan(&Edits::default())?, &inputs.motifs)) } else { None };

        let chosen: Vec<&Motif> =
            inputs.motifs.iter().zip(&wanted).filter(|(_, wanted)| **wanted).map(|(motif, _)| &**motif).collect();
        let caption = self.caption(&chosen, inputs.settings.cutoff, &sites, by_chance);
        let mut track = part.track(&sequences, letters, inputs.settings.upstream);
        track.title += if has_edits { ", edited" } else { "" };
        track.caption = caption;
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
        Ok(LocusReport { sites, unedited, by_chance, sequences, part, track, file })
    }
}

impl ShowLocus {
    fn ready_motifs(&self, inputs: &Inputs) -> Result<Arc<ReadyMotifs>> {
        let none_yet = || Ok(ReadyMotifs::new(inputs.motifs.len()));
        // With a background for each record, what is ready for one is wrong for the next.
        if inputs.settings.background == BackgroundChoice::Record {
            none_yet().map(Arc::new)
        } else {
            self.prepared.get_or(inputs, none_yet)
        }
    }

    /// As in `48 sites from 227 hits of 1,019 motifs, 224 by chance; cutoff p ≤ 1e-4`.
    fn caption(&self, chosen: &[&Motif], cutoff: Cutoff, sites: &[Site], by_chance: f64) -> String {
        let hits = counted(sites.iter().map(|site| site.hits().count()).sum(), "hit");
        let motifs = match chosen {
            [only] => only.title().to_owned(),
            all if self.filter.is_empty() => counted(all.len(), "motif"),
            some => format!("{} named like `{}`", counted(some.len(), "motif"), self.filter.text.trim()),
        };
        let sites = counted(sites.len(), "site");
        let cutoff = cutoff.in_words();
        format!("{sites} from {hits} of {motifs} ({}) at {cutoff}", account::expected(by_chance))
    }
}

/// JASPAR's family, for a built-in matrix.
pub(crate) fn family_of(motif: &Motif) -> Option<&'static str> {
    jaspar_core::family_of(&motif.id)
}

impl LocusReport {
    /// The figure of the offsets that are `shown`.
    pub fn svg(&self, shown: Range<usize>) -> String {
        let title = match &self.file {
            Some(file) => format!("{} ({file})", self.track.title),
            None => self.track.title.clone(),
        };
        let mut caption = self.track.caption.clone();
        if shown.len() < self.track.letters.len() {
            caption = format!("A detail of {}. In all: {caption}", counted(shown.len(), "letter"));
        }
        let mut sites: Vec<&Site> = self.sites.iter().collect();
        sites.sort_by(|a, b| a.best.hit.by_merit(&b.best.hit));
        let arrows = sites.into_iter().map(Site::named_in_full).collect();
        let lost = self.sites_gone_from(self.unedited.as_deref().unwrap_or_default());
        let lost = lost.iter().map(Site::named_in_full).collect();
        svg::locus(&Track { title, caption, shown, arrows, lost, ..self.track.clone() })
    }

    /// Those of the sites `before` of which no hit is left, at their places along this track. They must be sites of
    /// the same part without edits.
    pub fn sites_gone_from(&self, before: &[Site]) -> Vec<Site> {
        let left = Site::identities(&self.sites);
        let mut gone: Vec<Site> = before.iter().filter(|site| site.has_none_among(&left)).cloned().collect();
        for Site { best, .. } in &mut gone {
            let start = self.track.offset_of(best.span.start);
            best.span = start..self.track.offset_of(best.span.end).max(start + 1);
        }
        gone
    }

    /// The coordinates of one of its hits, as they are reported.
    pub fn locus_of(&self, hit: &LocusHit) -> Locus<'_> {
        Locus { start: hit.start, end: hit.end, strand: hit.strand, ..self.sequences.record_locus(self.part.record) }
    }

    /// The codes of the track's letters.
    #[cfg(feature = "app")]
    pub(crate) fn codes(&self) -> Vec<u8> {
        self.track
            .letters
            .iter()
            .map(|&letter| self.sequences.alphabet().code(letter).unwrap_or(crate::sequence::UNKNOWN))
            .collect()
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
            .column("end", |row| count(row.best.end))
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
