//! Chooses the control of loaded sequences, and draws it from their genome if it can.

use std::io::{self, Write};

use super::genome_parts::{DrawnControl, GenomeParts};
use super::{ControlChoice, Data};
use crate::alphabet::Strands;
use crate::analysis::control::{ControlKind, InputAndControl, LONGEST_RECORD};
use crate::error::bail;
use crate::formats::files::Hashing;
use crate::formats::sequences::write_fasta;
use crate::{Progress, Result};

impl Data {
    pub(super) fn compare(&self, strands: Strands, seed: u64, progress: &Progress) -> Result<InputAndControl> {
        let choice = &self.request().settings.control;
        if !matches!(choice, ControlChoice::Shuffle | ControlChoice::File(_)) {
            if let Some(parts) = self.loader.genome_parts() {
                return self.against_carried(parts, strands, seed, progress);
            }
            if let Some(compared) = self.against_drawn(strands, seed, progress)? {
                return Ok(compared);
            }
        }
        InputAndControl::new(&self.sequences, self.companions.control.as_ref(), strands, seed, progress)
    }

    /// Against other promoters or windows of the genome. `None` if the choice is `auto` and neither can be had.
    fn against_drawn(&self, strands: Strands, seed: u64, progress: &Progress) -> Result<Option<InputAndControl>> {
        let sequences = &self.sequences;
        let request = self.request();
        let choice = &request.settings.control;
        if matches!(choice, ControlChoice::Auto | ControlChoice::Promoters) {
            let obstacle = match &self.companions.genes {
                Some(genes) => {
                    let others = self.loader.clone().cut_masked(&genes.other_promoters(seed), request, progress)?;
                    match InputAndControl::against_promoters(sequences, &others, strands, seed)? {
                        Some(compared) => return Ok(Some(compared)),
                        None => "too few other genes are left",
                    }
                }
                None => "it needs --annotation and --genes",
            };
            if *choice == ControlChoice::Promoters {
                bail!("the control cannot be `promoters`: {obstacle}");
            }
        }

        let is_cut = request.settings.regions.is_some() || self.companions.genes.is_some();
        let is_short = |record| sequences.record_span(record).len() <= LONGEST_RECORD;
        let obstacle = if !is_cut || sequences.is_protein() {
            "it needs --regions of a genome, or --genes"
        } else if !(0..sequences.record_count()).all(is_short) {
            "the regions are too long to match"
        } else {
            let pool = self.loader.clone().genome_outside(sequences, request, seed, progress)?;
            match InputAndControl::against_genome(sequences, &pool, strands, seed, progress)? {
                Some(compared) => return Ok(Some(compared)),
                None => "too little of the genome lies outside the regions",
            }
        };
        if *choice == ControlChoice::Genome {
            bail!("the control cannot be `genome`: {obstacle}");
        }
        Ok(None)
    }

    /// Against the control that came with the parts of a genome, if it was drawn for these sequences and this seed.
    fn against_carried(
        &self,
        parts: &GenomeParts,
        strands: Strands,
        seed: u64,
        progress: &Progress,
    ) -> Result<InputAndControl> {
        let choice = &self.request().settings.control;
        let is_wanted = |control: &DrawnControl| match choice {
            ControlChoice::Genome => control.kind == ControlKind::Genome,
            ControlChoice::Promoters => control.kind == ControlKind::Promoters,
            _ => true,
        };
        if let Some(control) = parts.control(&self.digest_for_control(strands, seed)?)?.filter(is_wanted) {
            return InputAndControl::against_earlier(&self.sequences, control.sequences, control.kind, strands, seed);
        }
        if *choice != ControlChoice::Auto {
            bail!(
                "the control cannot be `{choice}`: this session carries only parts of the genome, and no such control \
                 for these sequences and this seed; open the genome itself, or choose `shuffle`"
            );
        }
        let mut compared = InputAndControl::new(&self.sequences, None, strands, seed, progress)?;
        if parts.has_controls() {
            compared.description += "; the control that came with the session is for other sequences or another seed";
        }
        Ok(compared)
    }

    /// The control for `strands` and `seed`, if it is drawn from the genome.
    #[cfg(feature = "app")]
    pub(crate) fn drawn_control(
        &self,
        strands: Strands,
        seed: u64,
        progress: &Progress,
    ) -> Result<Option<DrawnControl>> {
        if !self.has_letters()
            || matches!(self.request().settings.control, ControlChoice::Shuffle | ControlChoice::File(_))
        {
            return Ok(None);
        }
        let compared = self.with_control(strands, seed, progress)?;
        let drawn_for = self.digest_for_control(strands, seed)?;
        let control = DrawnControl { drawn_for, kind: compared.kind, sequences: compared.control.clone() };
        Ok(matches!(control.kind, ControlKind::Genome | ControlKind::Promoters).then_some(control))
    }

    /// A digest of everything that a drawn control depends on, besides the genome.
    fn digest_for_control(&self, strands: Strands, seed: u64) -> Result<String> {
        let mut hashing = Hashing::new(io::sink());
        writeln!(hashing, "{} {seed}", self.strands_that_matter(strands))?;
        write_fasta(&self.sequences, self.sequences.alphabet(), &mut hashing, &Progress::default())?;
        Ok(hashing.finish())
    }

    /// Without overlaps, the strands make no difference to a control.
    pub(super) fn strands_that_matter(&self, strands: Strands) -> Strands {
        if self.sequences.has_overlaps(Strands::Both) { strands } else { Strands::Both }
    }
}
