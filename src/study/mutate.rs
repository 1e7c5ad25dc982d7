//! `mutate`: the smallest change that destroys one site, and disturbs the other motifs least.

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use clap::value_parser;

use super::command::Command;
use super::table::{Table, count, probability, score, text};
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Report, SequencesNeeded, Study};
use crate::alphabet::{Alphabet, Facing};
use crate::analysis::variants::{Design, VariantScorer, designs};
use crate::error::bail;
use crate::formats::regions;
use crate::motif::{MAX_ORDER, Motif};
use crate::sequence::{RecordIndex, Region, clipped};
use crate::session::{Request, Setting};
use crate::text::{counted, excerpt, suggest};
use crate::{Progress, Result};

/// Design a small mutation that destroys one site
#[derive(Debug, Clone, PartialEq, clap::Args)]
#[command(after_help = "\
Lists the smallest changes that take the site of --target below the cutoff,
whose `auto` is p:1e-3 here. Those that create no site of the other MOTIFS come
first, so give a whole library.

Example:
  motifdeck mutate jaspar:fungi yeast.fa --site II:431199-431204 --target PHO4")]
pub struct Mutate {
    /// The letters that may be changed, such as chr1:1,001-1,012
    #[arg(long, value_name = "CHR:START-END")]
    pub site: String,
    /// The ID or name of the motif whose site this is
    #[arg(long, value_name = "MOTIF")]
    pub target: String,
    /// How many designs to print
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    pub top: u32,
}

impl Command for Mutate {
    fn check(&self, _: &Request, _: Option<&Path>, _: &Monitor<'_>) -> Result<()> {
        self.region().map(drop)
    }
}

impl Study for Mutate {
    const DECLARATION: Declaration = Declaration {
        name: "mutate",
        activity: "designing",
        motifs: MotifsNeeded::ToScoreWith,
        sequences: SequencesNeeded::Required,
        settings: &[Setting::SCORING, &[Setting::Cutoff]],
        plots: None,
    };
    type Report = Designs;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, Designs>) -> Result<Designs> {
        let target = self.target_among(&inputs.motifs)?;
        let region = self.region()?;
        let site = usize::try_from(region.span.start).unwrap_or(0)..usize::try_from(region.span.end).unwrap_or(0);

        let genome = inputs.data.genome(monitor.progress)?;
        let index = RecordIndex::new(&genome);
        if !index.has(&region.chromosome) {
            bail!("the FASTA has no sequence {}", excerpt(&region.chromosome));
        }
        let Some(record) = index.holding(&region.chromosome, &site) else {
            bail!("{} lies outside its sequence; is it of another build?", excerpt(&self.site));
        };
        let flank = Designs::flank(inputs);
        let read = clipped(&(site.start.saturating_sub(flank)..site.end + flank), &record.span);
        let in_read = site.start - read.start..site.end - read.start;

        let facing = RecordIndex::new(&inputs.data.sequences).facing(&region.chromosome, site);
        let mut found =
            Designs::new(inputs, target, index.codes(record, read.clone()), in_read, facing, monitor.progress)?;
        monitor.account(format!(
            "designs: {} that destroy the site, of which {} create no hit",
            found.designs.len(),
            found.clean()
        ));
        if found.clean() == 0 {
            monitor.warn("every design creates a hit of another motif");
        }
        if found.designs.first().is_some_and(|best| best.is_marginal) {
            monitor.remark("the first design only just fails the cutoff; for a firmer one, choose a larger target_p");
        }
        found.designs.truncate(self.top as usize);
        Ok(Designs { start: read.start + 1, ..found })
    }
}

impl Mutate {
    fn region(&self) -> Result<Region> {
        match regions::typed(&self.site).transpose()?.map(|set| set.regions).as_deref() {
            Some([only]) => Ok(only.clone()),
            _ => bail!("--site is `{}`, and it takes one place like chr1:1,001-1,012", excerpt(&self.site)),
        }
    }

    fn target_among(&self, motifs: &[Arc<Motif>]) -> Result<usize> {
        let wanted = self.target.strip_prefix("jaspar:").unwrap_or(&self.target);
        let rules: [&dyn Fn(&Motif) -> bool; 3] =
            [&|motif| motif.id == wanted, &|motif| motif.name == wanted, &|motif| {
                [&motif.name, motif.id.split('.').next().unwrap_or("")]
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(wanted))
            }];
        for rule in rules {
            let matching: Vec<usize> = (0..motifs.len()).filter(|&index| rule(&motifs[index])).collect();
            match matching[..] {
                [] => {}
                [only] => return Ok(only),
                _ => {
                    let ids: Vec<&str> = matching.iter().map(|&index| motifs[index].id.as_str()).collect();
                    bail!("{} names {}; give one of {}", excerpt(wanted), counted(ids.len(), "motif"), ids.join(", "));
                }
            }
        }
        bail!(
            "the target {} is not among the motifs{}",
            excerpt(wanted),
            suggest(wanted, motifs.iter().map(|motif| motif.title()))
        )
    }
}

/// What [`Mutate`] gives.
pub struct Designs {
    /// Best first.
    pub designs: Vec<Design>,
    /// The letters that the designs' offsets count along.
    pub codes: Vec<u8>,
    /// The position of the first of them, counted from 1.
    pub start: usize,
    /// The other motifs, which the designs give by index.
    pub others: Vec<Arc<Motif>>,
}

impl Designs {
    /// The letters that are needed on each side of a site.
    pub(crate) fn flank(inputs: &Inputs) -> usize {
        inputs.motifs.iter().map(|motif| motif.width()).max().unwrap_or(0) + MAX_ORDER
    }

    /// The designs for the `site` in `codes` of the motif with the index `target`. Scans of one strand follow
    /// `facing`.
    pub(crate) fn new(
        inputs: &Inputs,
        target: usize,
        codes: Vec<u8>,
        site: Range<usize>,
        facing: Facing,
        progress: &Progress,
    ) -> Result<Self> {
        let mut searches = inputs.searches(progress)?;
        for search in &mut searches {
            search.strands = search.strands.in_genome(facing);
        }
        let scorer = VariantScorer::new(&[searches.remove(target)], progress)?;
        let designs = designs(&codes, site, &scorer.scorers[0], &searches, progress)?;
        Ok(Self {
            designs,
            codes,
            start: 1,
            others: searches.iter().map(|search| search.model.motif().clone()).collect(),
        })
    }

    /// How many designs create no hit.
    pub fn clean(&self) -> usize {
        self.designs.iter().filter(|design| design.gained.is_empty()).count()
    }

    fn changes(&self, design: &Design) -> String {
        let letter = |code: u8| Alphabet::Dna.letter(code.into());
        let changes = design.changes.iter();
        let changes = changes.map(|change| {
            format!("{}:{}>{}", self.start + change.offset, letter(self.codes[change.offset]), letter(change.code))
        });
        changes.collect::<Vec<_>>().join(",")
    }

    fn ids(&self, motifs: &[usize]) -> String {
        let ids: Vec<&str> = motifs.iter().map(|&motif| self.others[motif].id.as_str()).collect();
        if ids.is_empty() { "NA".to_owned() } else { ids.join(",") }
    }
}

impl Report for Designs {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        Table::<(&Self, &Design)>::new()
            .column("changes", |(all, design)| text(all.changes(design)))
            .column("letters", |(_, design)| count(design.changes.len()))
            .column("target_score", |(_, design)| score(design.target.score))
            .column("target_p", |(_, design)| probability(design.target.p_value))
            .column("gained", |(all, design)| text(all.ids(&design.gained)))
            .column("lost", |(all, design)| text(all.ids(&design.lost)))
            .write(out, self.designs.iter().map(|design| (self, design)))
    }
}
