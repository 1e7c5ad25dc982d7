//! The effects of some variants as text.

use super::placing::with_padding;
use super::stream::VariantStream;
use super::{Chunk, EffectsFormat};
use crate::Result;
use crate::analysis::same_site::SiteMatcher;
use crate::analysis::variants::{Allele, AllelePair, BestWindow, Effect, EffectKind, VariantScorer, folded};
use crate::formats::tsv::{self, Cells};
use crate::formats::variants::{Variant, VcfWriter};
use crate::motif::Motif;
use crate::text::brief;

const COLUMNS: &str = "variant_id sequence position ref alt motif_id motif_name effect ref_score alt_score delta ref_p \
                       alt_p ref_start ref_strand ref_match alt_start alt_strand alt_match";
const VCF_FIELDS: &str = "alt|motif_id|motif_name|effect|ref_score|alt_score|ref_p|alt_p";

pub(super) struct RowWriter<'a> {
    pub scorer: &'a VariantScorer,
    pub format: EffectsFormat,
    pub has_regions: bool,
    /// Whether look-alikes are folded, and named in a last column.
    pub folds: bool,
}

/// One row, before it has a format.
struct Row {
    effect: Effect,
    also: String,
}

impl RowWriter<'_> {
    pub fn header(&self, variants: &VariantStream<'_>) -> Result<Vec<u8>> {
        let mut header = Vec::new();
        match self.format {
            EffectsFormat::Tsv => {
                let region = if self.has_regions { " region" } else { "" };
                header = tsv::header(&format!("{COLUMNS}{region}{}", if self.folds { " also" } else { "" }));
            }
            EffectsFormat::Vcf => {
                let fields = format!("{VCF_FIELDS}{}", if self.folds { "|also" } else { "" });
                variants.write_vcf_header(Some(&fields), &mut header)?;
            }
        }
        Ok(header)
    }

    /// Appends the text for `chunk`, whose alleles have these `effects`. Returns the number of rows with an effect.
    pub fn push(&self, chunk: &Chunk, effects: &[Vec<Effect>], out: &mut Vec<u8>) -> usize {
        let matcher = SiteMatcher::new(&self.scorer.motifs);
        let mut alleles = chunk.alleles.iter().zip(&chunk.pairs).zip(effects).peekable();
        let mut with_effect = 0;
        for (index, variant) in chunk.variants.iter().enumerate() {
            let mut in_info = Vec::new();
            let mut first_pair = None;
            while let Some(((allele, pair), effects)) = alleles.next_if(|((allele, _), _)| allele.variant == index) {
                first_pair.get_or_insert(pair);
                for row in self.rows(effects, &matcher) {
                    with_effect += usize::from(row.effect.kind != EffectKind::None);
                    match self.format {
                        EffectsFormat::Tsv => {
                            let regions = allele.regions.as_deref();
                            self.push_row(variant, &variant.alternatives[allele.alternative], regions, pair, &row, out);
                        }
                        EffectsFormat::Vcf => in_info.push((allele.alternative, row)),
                    }
                }
            }
            if self.format == EffectsFormat::Vcf {
                let variant = first_pair.map_or_else(|| variant.clone(), |pair| with_padding(variant, pair));
                let field =
                    |(alternative, row): &(usize, Row)| self.info_field(&variant.alternatives[*alternative], row);
                VcfWriter::push(&variant, &in_info.iter().map(field).collect::<Vec<_>>(), out);
            }
        }
        with_effect
    }

    fn rows(&self, effects: &[Effect], matcher: &SiteMatcher<'_>) -> Vec<Row> {
        if !self.folds {
            return effects.iter().map(|&effect| Row { effect, also: String::new() }).collect();
        }
        let folded = folded(effects, matcher).into_iter();
        folded.map(|one| Row { effect: one.leader, also: one.also(&self.scorer.motifs).join(",") }).collect()
    }

    fn push_row(
        &self,
        variant: &Variant,
        alternative: &str,
        regions: Option<&str>,
        pair: &AllelePair,
        row: &Row,
        out: &mut Vec<u8>,
    ) {
        let effect = &row.effect;
        let motif = &self.scorer.motifs[effect.motif];
        let cells = Cells::new(out)
            .text(&variant.id)
            .text(&variant.sequence)
            .count(variant.position)
            .text(&variant.reference)
            .text(alternative)
            .text(&motif.id)
            .text(&motif.name)
            .verbatim(effect.kind.into())
            .score(effect.reference.map(|best| best.score))
            .score(effect.alternative.map(|best| best.score))
            .score(effect.delta())
            .probability(effect.reference.map(|best| best.p_value))
            .probability(effect.alternative.map(|best| best.p_value));
        let cells = window_cells(cells, effect.reference, &pair.reference, pair.start, motif);
        let mut cells = window_cells(cells, effect.alternative, &pair.alternative, pair.start, motif);
        if self.has_regions {
            cells = cells.text(regions.unwrap_or("NA"));
        }
        if self.folds {
            cells = cells.text(if row.also.is_empty() { "NA" } else { &row.also });
        }
        cells.end();
    }

    fn info_field(&self, alternative: &str, row: &Row) -> String {
        let effect = &row.effect;
        let motif = &self.scorer.motifs[effect.motif];
        let windows = [effect.reference, effect.alternative];
        let mut parts = [alternative, &motif.id, &motif.name, effect.kind.into()].map(VcfWriter::escaped).to_vec();
        parts.extend(windows.map(|best| best.map_or(String::new(), |best| format!("{:.3}", best.score))));
        parts.extend(windows.map(|best| best.map_or(String::new(), |best| brief(best.p_value, 3))));
        if self.folds {
            parts.push(row.also.split(',').map(VcfWriter::escaped).collect::<Vec<_>>().join("&"));
        }
        parts.join("|")
    }
}

/// The start, the strand and the letters of a best window.
fn window_cells<'a>(
    cells: Cells<'a>,
    best: Option<BestWindow>,
    allele: &Allele,
    start: usize,
    motif: &Motif,
) -> Cells<'a> {
    match best {
        Some(best) => cells.count(start + best.offset).verbatim(best.strand.sign()).verbatim(&allele.spell(
            best.offset..best.offset + motif.width(),
            best.strand,
            motif.alphabet,
        )),
        None => cells.count(None).verbatim("NA").verbatim("NA"),
    }
}
