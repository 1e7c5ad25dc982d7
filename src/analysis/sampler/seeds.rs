//! Starting points for runs: the sites of words that occur in more sequences than the background explains.
//!
//! From random sites the sampler must wait for a few true ones to meet by luck, which takes ever longer as the
//! input grows. A word here is two short halves with a gap between them, so spaced motifs get starts too.

use rayon::prelude::*;

use super::field::{Field, Site};
use crate::alphabet::{Strand, Strands};
use crate::{Progress, Result};

const WIDEST_GAP: usize = 24;
/// A word is passed over if most of its sites lie under this many stronger words, so that one repeat cannot take
/// every start.
const STARTS_PER_MOTIF: u8 = 4;

#[derive(Debug, Clone, Copy)]
struct Shape {
    half: usize,
    gap: usize,
}

/// Up to `wanted` sets of sites, the most surprising first.
pub(super) fn find(field: &Field<'_>, wanted: usize, progress: &Progress) -> Result<Vec<Vec<Site>>> {
    let (halves, width): (&[usize], _) =
        (if field.plan.alphabet.is_protein() { &[1, 2] } else { &[2, 3, 4] }, field.plan.width);
    let fitting = halves.iter().rev().filter(|&&half| 2 * half <= width).take(2);
    let shapes: Vec<Shape> =
        fitting.flat_map(|&half| (0..=WIDEST_GAP.min(width - 2 * half)).map(move |gap| Shape { half, gap })).collect();
    let by_shape = shapes.par_iter().map(|shape| progress.check().map(|()| shape.surprising(field, 2 * wanted)));
    let mut words = by_shape.collect::<Result<Vec<_>>>()?.concat();
    words.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut covered: Vec<Vec<u8>> = field.units.iter().map(|unit| vec![0; unit.strip.windows()]).collect();
    let mut seeds = Vec::new();
    for (_, shape, word) in words.into_iter().take(4 * wanted) {
        progress.check()?;
        let mut sites = Vec::new();
        shape.each_word(field, |site, seen| sites.extend((seen == word).then_some(site)));
        sites.dedup_by_key(|site| site.unit);
        if seeds.len() < wanted
            && 2 * sites.iter().filter(|site| covered[site.unit][site.window] >= STARTS_PER_MOTIF).count() < sites.len()
        {
            for site in &sites {
                let near = covered[site.unit]
                    .iter_mut()
                    .take(site.window + width / 2 + 1)
                    .skip(site.window.saturating_sub(width / 2));
                near.for_each(|depth| *depth = depth.saturating_add(1));
            }
            seeds.push(sites);
        }
    }
    Ok(seeds)
}

impl Shape {
    /// Visits the word in the middle of each open window. Of a word and its reverse complement, the smaller stands
    /// for both when both strands are searched.
    #[inline]
    fn each_word(self, field: &Field<'_>, mut visit: impl FnMut(Site, usize)) {
        let (letters, span) = (field.plan.alphabet.size(), 2 * self.half + self.gap);
        let (lead, spellings) = ((field.plan.width - span) / 2, letters.pow(self.half as u32));
        let mirror = |half: usize| (0..self.half).fold(0, |mirrored, at| mirrored << 2 | !half >> (2 * at) & 3);
        let mirrors: Vec<usize> = (0..spellings).map(mirror).collect();
        let mut halves = Vec::new();
        for (unit, strip) in field.units.iter().map(|unit| &unit.strip).enumerate() {
            halves.clear();
            halves.resize(strip.codes.len() + 1 - self.half, 0_u16);
            for at in 0..self.half {
                halves
                    .iter_mut()
                    .zip(&strip.codes[at..])
                    .for_each(|(half, &code)| *half = *half * letters as u16 + u16::from(code));
            }
            for window in (0..strip.windows()).filter(|&window| strip.is_open(window)) {
                let (left, right) =
                    (usize::from(halves[window + lead]), usize::from(halves[window + lead + self.half + self.gap]));
                let (plus, minus) = (left * spellings + right, mirrors[right] * spellings + mirrors[left]);
                let flip = field.plan.strands == Strands::Minus || field.plan.strands == Strands::Both && minus < plus;
                // An odd margin puts the word one column further along on the minus strand.
                let window = if flip { window.wrapping_sub((field.plan.width - span) % 2) } else { window };
                if strip.is_open(window) {
                    visit(
                        Site { unit, window, strand: Strand::Plus.flipped_if(flip) },
                        if flip { minus } else { plus },
                    );
                }
            }
        }
    }

    /// The `wanted` words with the largest Poisson surprise, less what the number of words alone would bring.
    fn surprising(self, field: &Field<'_>, wanted: usize) -> Vec<(f64, Self, usize)> {
        let (background, letters) = (field.background, field.plan.alphabet.size());
        let mut seen = vec![(0_u32, usize::MAX); letters.pow(2 * self.half as u32)];
        let mut windows = 0;
        self.each_word(field, |site, word| {
            seen[word] = (seen[word].0 + u32::from(seen[word].1 != site.unit), site.unit);
            windows += 1;
        });
        let (units, luck) = (field.units.len() as f64, libm::log(seen.len() as f64));
        let surprise = |(word, &(count, _)): (usize, &(u32, usize))| {
            let codes: Vec<u8> =
                (0..2 * self.half as u32).rev().map(|place| (word / letters.pow(place) % letters) as u8).collect();
            let chance = |part: &[u8]| {
                part.iter().map(|&code| background.frequencies()[usize::from(code)]).product::<f64>()
                    / libm::exp2(background.corrections_along(part).sum())
            };
            let palindrome = || codes.iter().zip(codes.iter().rev()).all(|(a, b)| a ^ b == 3);
            let copies = if field.plan.strands == Strands::Both && !palindrome() { 2.0 } else { 1.0 };
            let per_window =
                copies * codes.chunks(if self.gap == 0 { codes.len() } else { self.half }).map(chance).product::<f64>();
            let (count, expected) = (f64::from(count), -units * libm::expm1(-per_window * windows as f64 / units));
            (count > expected).then(|| (count * libm::log(count / expected) - count + expected - luck, self, word))
        };
        let mut words: Vec<_> = seen.iter().enumerate().filter(|(_, seen)| seen.0 >= 2).filter_map(surprise).collect();
        words.sort_by(|a, b| b.0.total_cmp(&a.0));
        words.truncate(wanted);
        words
    }
}
