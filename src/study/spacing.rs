//! `spacing`: the motifs that lie at a preferred distance from each motif's best site.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::command::Command;
use super::monitor::MOST_REMARKS;
use super::table::{Table, count, probability, score, text};
use super::{Declaration, Inputs, Library, Monitor, MotifsNeeded, Preview, Replay, Report, SequencesNeeded, Study};
use crate::analysis::SIGNIFICANT;
use crate::analysis::control::{ControlKind, InputAndControl};
use crate::analysis::repeats;
use crate::analysis::spacing::{Flanks, Histogram, Spacing, rank};
use crate::error::bail;
use crate::formats::matrix::Options;
use crate::formats::motif_source;
use crate::motif::Motif;
use crate::plot::{Axis, Plot, Role, Shape, length_unit, motif_label};
use crate::scan::{Cutoff, Search};
use crate::sequence::Sequences;
use crate::session::{Entry, Setting};
use crate::session_file::Session;
use crate::text::{counted, grouped};
use crate::{Progress, Result};

const USUAL_MAX_GAP: u16 = 100;
const MAX_GAPS: RangeInclusive<i64> = 10..=1000;
/// What `auto` means for the first motif. It is loose, because the two sites of a pair are often both weak.
const FIRST_CUTOFF: Cutoff = Cutoff::P(5e-3);

/// Find partners that bind at a fixed distance from a motif
#[derive(Debug, Clone, PartialEq, clap::Args)]
#[command(after_help = "\
Takes your motif's best site in each sequence, and looks for other motifs beside
it. The column gap is the number of letters between the two sites. Trust the
rows whose q_value is below 0.05 and whose explained_by is NA. --cutoff applies
to your motif only, and its `auto` is p:0.005 here.

Examples:
  motifdeck spacing jaspar:POU5F1 peaks.fa | head
  # Plant partners, with a plot of the gaps
  motifdeck spacing motif.meme peaks.fa --partners jaspar:plants --plot gaps.svg")]
pub struct FindSpacings {
    /// The motifs to try as partners
    #[arg(long, value_name = "LIBRARY", default_value = "jaspar:vertebrates")]
    pub partners: PathBuf,
    /// The widest gap to try, in letters, up to 1,000
    #[arg(long, value_name = "N", default_value_t = USUAL_MAX_GAP, value_parser = clap::value_parser!(u16).range(MAX_GAPS))]
    pub max_gap: u16,
    /// A session's open motifs, if they are the partners in place of `partners`.
    #[arg(skip)]
    pub open: Option<Arc<Vec<Arc<Entry>>>>,
}

/// What a session keeps of the spacing view.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SavedSpacing {
    pub partners: Library,
    pub max_gap: u16,
    /// The leaders whose look-alikes the workbench lists. It changes no result.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unfolded: BTreeSet<String>,
}

impl Default for SavedSpacing {
    fn default() -> Self {
        Self { partners: Library::Jaspar("vertebrates".to_owned()), max_gap: USUAL_MAX_GAP, unfolded: BTreeSet::new() }
    }
}

impl SavedSpacing {
    /// The study that these choices ask for. `open` is the session's own motifs.
    pub fn study(&self, open: &Arc<Vec<Arc<Entry>>>) -> FindSpacings {
        FindSpacings { max_gap: self.max_gap, ..FindSpacings::among(&self.partners, open) }
    }
}

impl Default for FindSpacings {
    fn default() -> Self {
        SavedSpacing::default().study(&Arc::default())
    }
}

impl Command for FindSpacings {
    fn other_inputs(&self) -> Vec<&Path> {
        vec![&self.partners]
    }
}

impl Replay for FindSpacings {
    fn from_session(session: &Session) -> Result<Self> {
        let saved: SavedSpacing = session.options(Self::DECLARATION.name)?;
        Ok(saved.study(&session.document.motifs))
    }
}

impl Study for FindSpacings {
    const DECLARATION: Declaration = Declaration {
        name: "spacing",
        activity: "measuring gaps",
        motifs: MotifsNeeded::ToScoreWith,
        sequences: SequencesNeeded::Required,
        settings: &[Setting::SCORING, &[Setting::Cutoff, Setting::Control, Setting::Seed]],
        plots: Some("the gaps between the first motif and its best partner"),
    };
    type Report = SpacingReport;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, SpacingReport>) -> Result<SpacingReport> {
        if !MAX_GAPS.contains(&self.max_gap.into()) {
            bail!("max_gap is {}, and must be from {} to {}", self.max_gap, MAX_GAPS.start(), MAX_GAPS.end());
        }
        let progress = monitor.progress;
        let partners = self.read_partners(inputs, monitor)?;
        let compared = inputs.with_control(monitor.progress)?;
        let cutoff = if inputs.settings.cutoff == Cutoff::Auto { FIRST_CUTOFF } else { inputs.settings.cutoff };
        monitor.account(format!("cutoff: {cutoff}"));
        monitor.account(format!("control: {}", compared.description));
        monitor.account(format!("partners: {}, at gaps of 0 to {}", counted(partners.len(), "motif"), self.max_gap));

        let input = Masked::input_of(&compared, progress)?;
        let control = Masked::control_of(&compared, progress)?;
        let widest = partners.iter().map(|partner| partner.width()).max().unwrap_or(0);
        let one_step = progress.nested();
        let flanks_in = |sequences: &Masked<'_>, first: &Search| {
            let first = first.in_sequences(sequences.masked.clone())?;
            Flanks::new(&first, sequences.whole, self.max_gap.into(), widest, &one_step)
        };

        progress.start(inputs.motifs.len() * partners.len());
        let mut motifs: Vec<MotifSpacings> = Vec::new();
        for motif in &inputs.motifs {
            let mut first = Search { cutoff, ..inputs.search(motif, &one_step)? };
            first.cutoff = first.settle(&one_step)?;
            let in_input = flanks_in(&input, &first)?;
            let in_control = flanks_in(&control, &first)?;

            let test = |partner: &Arc<Motif>| {
                let spacing = Spacing::new(&inputs.search(partner, &one_step)?, &in_input, &in_control, &one_step)?;
                progress.advance(1).map(|()| spacing)
            };
            let tested: Vec<Option<Spacing>> = partners.par_iter().with_max_len(1).map(test).collect::<Result<_>>()?;
            let mut spacings: Vec<Spacing> = tested.into_iter().flatten().collect();
            rank(&mut spacings);
            if !motifs.is_empty() {
                for spacing in &mut spacings {
                    spacing.histograms = Vec::new();
                }
            }

            let found =
                MotifSpacings { motif: motif.clone(), sites: in_input.sites, copies: in_input.copies, spacings };
            if motifs.len() < MOST_REMARKS {
                monitor.account(format!("{}: {}", motif.id, found.verdict()));
            }
            motifs.push(found);
        }
        Ok(SpacingReport { motifs, cutoff, control: compared.description.clone() })
    }
}

/// Sequences as they were given, and without their repeats.
struct Masked<'a> {
    whole: &'a Arc<Sequences>,
    masked: Arc<Sequences>,
}

impl<'a> Masked<'a> {
    fn input_of(compared: &'a InputAndControl, progress: &Progress) -> Result<Self> {
        let is_masked = !Arc::ptr_eq(&compared.input, &compared.unmasked_input);
        if is_masked && !compared.keeps_ga_repeats {
            return Ok(Self { whole: &compared.unmasked_input, masked: compared.input.clone() });
        }
        Self::new(&compared.unmasked_input, progress)
    }

    fn control_of(compared: &'a InputAndControl, progress: &Progress) -> Result<Self> {
        // A shuffle has no repeats.
        if compared.kind == ControlKind::Shuffle {
            return Ok(Self { whole: &compared.control, masked: compared.control.clone() });
        }
        Self::new(&compared.control, progress)
    }

    fn new(whole: &'a Arc<Sequences>, progress: &Progress) -> Result<Self> {
        Ok(Self { whole, masked: Arc::new(repeats::masked(whole, progress)?) })
    }
}

impl FindSpacings {
    /// Looks for the motifs of `library`. `open` is the session's own motifs.
    pub fn among(library: &Library, open: &Arc<Vec<Arc<Entry>>>) -> Self {
        let (partners, open) = match library {
            Library::Jaspar(taxon) => (format!("jaspar:{taxon}").into(), None),
            Library::Open => (PathBuf::new(), Some(open.clone())),
        };
        Self { partners, max_gap: USUAL_MAX_GAP, open }
    }

    fn read_partners(&self, inputs: &Inputs, monitor: &Monitor<'_>) -> Result<Vec<Arc<Motif>>> {
        let library = match &self.open {
            Some(open) => Entry::read_all(open, &inputs.settings)?,
            None => {
                let collection = motif_source::read(&self.partners, &[], Options::default())?;
                monitor.warn_of_each(&collection.warnings);
                collection.motifs.into_iter().map(Arc::new).collect()
            }
        };

        let is_protein = inputs.data.sequences.is_protein();
        let mut partners: Vec<Arc<Motif>> = library.iter().map(|motif| inputs.data.resolve(motif)).collect();
        partners.retain(|motif| motif.alphabet.is_protein() == is_protein);
        if partners.is_empty() {
            let held = if is_protein { "protein" } else { "nucleotides" };
            bail!("the sequences are {held}, and none of the partners is; choose other partners");
        }
        Ok(partners)
    }
}

/// What [`FindSpacings`] gives.
pub struct SpacingReport {
    /// One for each first motif. There is at least one, and only the first keeps its histograms.
    pub motifs: Vec<MotifSpacings>,
    /// The cutoff that the best sites of the first motifs pass.
    pub cutoff: Cutoff,
    /// What the control was.
    pub control: String,
}

/// The partners of one motif.
pub struct MotifSpacings {
    /// The first motif.
    pub motif: Arc<Motif>,
    /// The number of sequences whose best site was used.
    pub sites: usize,
    /// The number of best sites that were left out for lying in a diverged repeat.
    pub copies: usize,
    /// Each partner that there was room for, the best first.
    pub spacings: Vec<Spacing>,
}

impl MotifSpacings {
    /// How many sites were used, and how many partners keep a distance from them.
    pub fn verdict(&self) -> String {
        let mut sites = counted(self.sites, "site");
        if self.copies > 0 {
            sites += &format!(" ({} more in repeats)", grouped(self.copies));
        }
        let significant = self.spacings.iter().filter(|spacing| spacing.is_significant());
        let look_alikes = significant.clone().filter(|spacing| spacing.explained_by.is_some()).count();
        let leaders = significant.count() - look_alikes;
        let partners = format!("{} at q < {SIGNIFICANT}", counted(leaders, "partner"));
        if self.spacings.is_empty() {
            format!("{sites}, so no room for a partner")
        } else if leaders == 0 {
            format!("{sites}; every spacing is no better than chance")
        } else if look_alikes == 0 {
            format!("{sites}; {partners}")
        } else {
            format!("{sites}; {partners}, and {}", counted(look_alikes, "look-alike"))
        }
    }
}

struct Pair<'a> {
    motif: &'a Motif,
    spacing: &'a Spacing,
}

impl Report for SpacingReport {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        let pairs =
            self.motifs.iter().flat_map(|one| one.spacings.iter().map(|spacing| Pair { motif: &one.motif, spacing }));
        Table::<Pair<'_>>::new()
            .column("motif_id", |row| text(&row.motif.id))
            .column("partner_id", |row| text(&row.spacing.partner.id))
            .column("partner_name", |row| text(&row.spacing.partner.name))
            .column("gap", |row| count(row.spacing.gap))
            .column("side", |row| text(row.spacing.side.to_string()))
            .column("orientation", |row| text(row.spacing.orientation.to_string()))
            .column("count", |row| count(row.spacing.bar.count))
            .column("expected", |row| score(row.spacing.bar.expected))
            .column("p_value", |row| probability(row.spacing.p_value()))
            .column("q_value", |row| probability(row.spacing.q_value))
            .column("explained_by", |row| text(row.spacing.explained_by.as_ref().map_or("NA", |leader| &leader.id)))
            .write(out, pairs)
    }

    fn plots(&self, _: &Progress) -> Result<Vec<Plot>> {
        self.plots_of(None)
    }
}

impl SpacingReport {
    /// The histograms of the first motif's partner with this ID, or else of its best one.
    pub(crate) fn plots_of(&self, partner: Option<&str>) -> Result<Vec<Plot>> {
        let first = &self.motifs[0];
        let chosen = first.spacings.iter().find(|spacing| Some(spacing.partner.id.as_str()) == partner);
        match chosen.or(first.spacings.first()) {
            Some(spacing) => Ok(plots(&first.motif, spacing)),
            None => bail!("there is nothing to plot: {} has {}", first.motif.id, first.verdict()),
        }
    }
}

/// One histogram for each side and orientation, on one scale. That of the best arrangement comes first.
pub(crate) fn plots(first: &Motif, spacing: &Spacing) -> Vec<Plot> {
    let bars = spacing.histograms.iter().flat_map(|histogram| &histogram.bars);
    let tallest = bars.map(|bar| bar.count).max().unwrap_or(0);
    let y = Axis::counting(format!("sites at {}", Cutoff::P(spacing.cutoff)), tallest);
    let plot_of = |histogram: &Histogram| {
        let Histogram { side, orientation, .. } = histogram;
        let title = format!("{} {side} of {}, {orientation} strand", spacing.partner.title(), first.title());
        let x = Axis::new("gap in letters", -1.0, histogram.bars.len() as f64).whole();
        let x = x.printed_as(format!("gap between the two sites ({})", length_unit(first.alphabet)));
        let bars = || histogram.bars.iter().enumerate().filter(|(_, bar)| bar.room > 0);
        let expected = bars().map(|(gap, bar)| (gap as f64, bar.expected.min(y.range.high)));
        let seen = bars().filter(|(_, bar)| bar.count > 0).map(|(gap, bar)| (gap as f64, bar.count as f64));
        let by_chance = Plot::new(title, x, y.clone()).with("by chance", Shape::Line, Role::Reference, expected);
        let subject = format!("{} and {}", motif_label(first), motif_label(&spacing.partner));
        Plot { subject, ..by_chance.with("seen", Shape::Columns { width: 0.8 }, Role::Main, seen) }
    };

    let mut histograms: Vec<&Histogram> = spacing.histograms.iter().collect();
    histograms.sort_by_key(|histogram| histogram.side != spacing.side || histogram.orientation != spacing.orientation);
    histograms.into_iter().map(plot_of).collect()
}
