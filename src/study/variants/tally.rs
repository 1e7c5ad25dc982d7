//! Accounts for every allele: scored, or skipped for a reason.

use std::collections::BTreeMap;

use crate::Result;
use crate::error::bail;
use crate::formats::variants::Variant;
use crate::study::Monitor;
use crate::text::{counted, excerpt, grouped};

/// If more than this share of the alleles does not fit the genome, they are of another.
const MOST_MISFITS: f64 = 0.05;
/// Before the end of a file, a stretch of misfits is given the benefit of the doubt up to this share.
const MOST_MISFITS_SO_FAR: f64 = 0.25;

/// Why an allele is not scored.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Skip {
    /// Such as `<DEL>`, `*` or a breakend.
    Symbolic,
    NoChange,
    /// VCF gives it the position 0.
    Telomere,
    UnknownLetters,
    OutsideRegions,
    MissingSequence,
    PastTheEnd,
    OtherReference {
        in_genome: String,
        is_swapped: bool,
    },
}

impl Skip {
    /// It follows a number of alleles.
    fn reason(&self) -> &'static str {
        match self {
            Self::Symbolic => "symbolic, * or a breakend",
            Self::Telomere => "at position 0",
            Self::NoChange => "no change",
            Self::UnknownLetters => "with unknown or masked letters",
            Self::OutsideRegions => "outside the regions",
            Self::MissingSequence => "on a sequence that the FASTA lacks",
            Self::PastTheEnd => "past the end of the sequence",
            Self::OtherReference { .. } => "with a REF that differs from the genome",
        }
    }

    fn is_misfit(&self) -> bool {
        matches!(self, Self::PastTheEnd | Self::OtherReference { .. })
    }
}

#[derive(Debug, Clone)]
struct Skipped {
    alleles: usize,
    /// What the first of them was, if it may be a mistake.
    example: Option<String>,
}

/// How many alleles were scored, and how many were not.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    scored: usize,
    skipped: BTreeMap<&'static str, Skipped>,
    misfits: usize,
    /// The misfits whose ALT is what the genome has.
    swapped: usize,
    /// The misfits that lie past the end of their sequence, whatever their alleles.
    past_the_end: usize,
    first_misfit: Option<String>,
    shortest_flank: Option<usize>,
}

impl Tally {
    /// The alleles that were scored.
    pub fn scored(&self) -> usize {
        self.scored
    }

    /// The fewest letters that a variant in brackets has on one side.
    pub(super) fn shortest_flank(&self) -> Option<usize> {
        self.shortest_flank
    }

    pub(super) fn add_scored(&mut self, variant: &Variant) {
        let own = variant.flanks.as_ref().map(|flanks| flanks.before.len().min(flanks.after.len()));
        self.shortest_flank = self.shortest_flank.into_iter().chain(own).min();
        self.scored += 1;
    }

    pub(super) fn add_skipped(&mut self, skip: Skip, variant: &Variant, allele: &str) {
        let example = || example(&skip, variant, allele);
        self.skipped.entry(skip.reason()).or_insert_with(|| Skipped { alleles: 0, example: example() }).alleles += 1;
        if skip.is_misfit() {
            self.misfits += 1;
            self.swapped += usize::from(matches!(skip, Skip::OtherReference { is_swapped: true, .. }));
            self.past_the_end += usize::from(skip == Skip::PastTheEnd);
            self.first_misfit = self.first_misfit.take().or_else(example);
        }
    }

    /// Refuses variants that are plainly of another genome.
    pub(super) fn check(&self, is_complete: bool) -> Result<()> {
        let checked = self.scored + self.misfits;
        let limit = if is_complete { MOST_MISFITS } else { MOST_MISFITS_SO_FAR };
        let Some(first) = self.first_misfit.as_ref().filter(|_| self.misfits as f64 > limit * checked as f64) else {
            return Ok(());
        };
        let cause = if self.past_the_end == self.misfits {
            "it is probably another build of the genome, or the FASTA is only a part of one and needs --genomic"
        } else if 3 * self.swapped > 2 * self.misfits {
            // In another build, a third of the substitutions look swapped by chance.
            "REF and ALT seem to be swapped, or else it is another build"
        } else {
            "it is probably another build of the genome, or else the alleles are swapped or of the other strand"
        };
        match checked {
            1 => bail!("{first}; {cause}"),
            _ => bail!(
                "{} of {} {} not fit the genome, first {first}; {cause}",
                grouped(self.misfits),
                counted(checked, "allele"),
                if self.misfits == 1 { "does" } else { "do" }
            ),
        }
    }

    /// As in `12 alleles: 10 scored, 2 outside the regions`.
    pub fn summary(&self) -> String {
        let all = self.scored + self.skipped.values().map(|skipped| skipped.alleles).sum::<usize>();
        let mut text = format!("{}: {} scored", counted(all, "allele"), grouped(self.scored));
        for (reason, skipped) in &self.skipped {
            text += &format!(", {} {reason}", grouped(skipped.alleles));
        }
        text
    }

    /// A sentence on each kind of skipped allele that may be a mistake.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |(reason, skipped): (&&str, &Skipped)| {
            Some(format!(
                "skipped {} {reason}, first {}",
                counted(skipped.alleles, "allele"),
                skipped.example.as_ref()?
            ))
        };
        self.skipped.iter().filter_map(warning).collect()
    }

    pub(super) fn tell(&self, monitor: &Monitor<'_>) {
        monitor.account(format!("variants: {}", self.summary()));
        monitor.warn_of_each(&self.warnings());
    }
}

fn example(skip: &Skip, variant: &Variant, allele: &str) -> Option<String> {
    let Variant { id, sequence, position, reference, line, .. } = variant;
    let place = format!("{}:{}", excerpt(sequence), grouped(*position));
    let fault = match skip {
        Skip::MissingSequence => format!("the FASTA has no sequence {}", excerpt(sequence)),
        Skip::PastTheEnd => format!("{place} lies outside its sequence"),
        Skip::OtherReference { in_genome, .. } => {
            format!(
                "{place} is {} in the genome, and the variant is {}>{}",
                excerpt(in_genome),
                excerpt(reference),
                excerpt(allele)
            )
        }
        _ => return None,
    };
    let line = if *line > 1 || variant.vcf_line.is_some() { format!(" on line {line}") } else { String::new() };
    Some(format!("{}{line}: {fault}", excerpt(id)))
}
