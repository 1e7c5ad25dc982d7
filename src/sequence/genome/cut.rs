//! Cuts regions out of a genome.

use super::Region;
use super::names::ChromosomeNames;
use super::origins::{Origin, Source};
use crate::alphabet::{Alphabet, Strand};
use crate::sequence::{Builder, Sequences};
use crate::text::{counted, excerpt, grouped};
use crate::{Error, Progress, Result};

/// Chromosomes whose letters can be read in any order, from memory or from a file.
pub(crate) trait Genome {
    fn alphabet(&self) -> Alphabet;

    fn chromosome_count(&self) -> usize;

    fn name(&self, chromosome: usize) -> &str;

    fn length(&self, chromosome: usize) -> usize;

    /// Fills `codes` with the flagged letters of `chromosome` from `start` on. They must all exist.
    fn read(&mut self, chromosome: usize, start: usize, codes: &mut [u8]) -> Result<()>;

    /// Each chromosome as a region.
    fn chromosomes(&self) -> Vec<Region> {
        let whole = |chromosome| Region::new(self.name(chromosome), 0..self.length(chromosome) as i64);
        (0..self.chromosome_count()).map(whole).collect()
    }
}

impl Genome for &Sequences {
    fn alphabet(&self) -> Alphabet {
        Sequences::alphabet(self)
    }

    fn chromosome_count(&self) -> usize {
        self.record_count()
    }

    fn name(&self, chromosome: usize) -> &str {
        self.record_name(chromosome)
    }

    fn length(&self, chromosome: usize) -> usize {
        self.record_span(chromosome).len()
    }

    fn read(&mut self, chromosome: usize, start: usize, codes: &mut [u8]) -> Result<()> {
        self.read_flagged(self.record_span(chromosome).start + start, codes);
        Ok(())
    }
}

impl Sequences {
    /// One record for each distinct region, in the genome's order and in the region's own direction. Windows are
    /// reported in the genome's coordinates.
    ///
    /// A region that runs past an end of its chromosome is clipped, and one on a sequence that is not here is skipped,
    /// each with a warning. It is an error if one lies wholly past the end, or if all are skipped.
    ///
    /// ```
    /// use motifdeck::alphabet::Strand;
    /// use motifdeck::formats::sequences::Reader;
    /// use motifdeck::sequence::Region;
    ///
    /// let genome = Reader::parse(">chr1\nAACCGGTTAC\n")?;
    /// let gene = Region { name: Some("abc".into()), strand: Some(Strand::Minus), ..Region::new("1", 6..10) };
    /// let regions = genome.regions(&[gene], &Default::default())?;
    /// assert_eq!(regions.record_name(0), "abc::chr1:6-10(-)");
    /// assert_eq!(regions.text(regions.record_span(0)), b"GTAA");
    /// # Ok::<(), motifdeck::Error>(())
    /// ```
    pub fn regions(&self, regions: &[Region], progress: &Progress) -> Result<Self> {
        let mut records = cut(&mut &*self, regions, progress)?;
        records.notes.splice(0..0, self.notes.iter().cloned());
        records.warnings.splice(0..0, self.warnings.iter().cloned());
        Ok(records)
    }
}

/// As [`Sequences::regions`], for any genome.
pub(crate) fn cut(genome: &mut impl Genome, regions: &[Region], progress: &Progress) -> Result<Sequences> {
    let Located { mut origins, notes, warnings } = locate(genome, regions)?;
    origins.sort_by_cached_key(|origin| (origin.chromosome, origin.span.start, origin.span.end));
    drop_copies(&mut origins);

    let mut builder = Builder::new(genome.alphabet());
    let mut chromosomes: Vec<String> = Vec::new();
    progress.start(origins.len());
    for on_one in origins.chunk_by_mut(|first, second| first.chromosome == second.chromosome) {
        let chromosome = on_one[0].chromosome;
        for origin in on_one {
            builder.start_record(&origin.label(genome.name(chromosome)))?;
            builder.append(origin.span.clone(), origin.strand.unwrap_or(Strand::Plus), |start, codes| {
                progress.check()?;
                genome.read(chromosome, start, codes)
            })?;
            origin.chromosome = chromosomes.len();
            progress.advance(1)?;
        }
        chromosomes.push(genome.name(chromosome).to_owned());
    }

    let mut records = builder.finish()?;
    if !origins.is_empty() {
        records = records.placed(Source::Regions, chromosomes, origins);
    }
    Ok(Sequences { notes, warnings, ..records })
}

/// Of regions that are alike in every respect, keeps the first. `origins` must be sorted by span.
fn drop_copies(origins: &mut Vec<Origin>) {
    let same_span =
        |first: &Origin, second: &Origin| first.chromosome == second.chromosome && first.span == second.span;
    let mut is_first = Vec::with_capacity(origins.len());
    for group in origins.chunk_by(same_span) {
        let mut seen = rustc_hash::FxHashSet::default();
        for origin in group {
            let traits = (origin.strand, &origin.name, origin.letters_before_anchor, origin.clipped_before);
            is_first.push(group.len() == 1 || seen.insert(traits));
        }
    }
    let mut is_first = is_first.into_iter();
    origins.retain(|_| is_first.next().unwrap_or(true));
}

/// The regions that the genome has, and what a user should know of the others.
struct Located {
    /// Their chromosomes are numbered as in the genome.
    origins: Vec<Origin>,
    notes: Vec<String>,
    warnings: Vec<String>,
}

fn locate(genome: &impl Genome, regions: &[Region]) -> Result<Located> {
    let names = ChromosomeNames::new((0..genome.chromosome_count()).map(|chromosome| genome.name(chromosome)));
    let mut origins = Vec::with_capacity(regions.len());
    let mut skipped = Vec::new();
    let mut clipped = Vec::new();
    let mut notes = Vec::new();
    for region in regions {
        let Some(chromosome) = names.find(&region.chromosome) else {
            skipped.push(region);
            continue;
        };
        if notes.is_empty() && genome.name(chromosome) != region.chromosome {
            notes.push(format!(
                "chromosomes are named as in the sequences, so {} is {}",
                region.chromosome,
                genome.name(chromosome)
            ));
        }

        let origin = origin_of(region, genome, chromosome)?;
        if (origin.span.start as i64..origin.span.end as i64) != region.span {
            clipped.push(region);
        }
        origins.push(origin);
    }

    if let Some(first) = skipped.first().filter(|_| origins.is_empty()) {
        return Err(no_match(first, genome));
    }
    let warnings = [clipping_warning(&clipped), skipping_warning(&skipped)].into_iter().flatten().collect();
    Ok(Located { origins, notes, warnings })
}

/// `region` clipped to its chromosome.
fn origin_of(region: &Region, genome: &impl Genome, chromosome: usize) -> Result<Origin> {
    let length = genome.length(chromosome) as i64;
    let wanted = &region.span;
    if wanted.start >= length && wanted.end > length {
        let cause = format!(
            "{} lies past the end of {}, which has {}; the regions are probably for another build of the genome",
            in_words(region),
            genome.name(chromosome),
            counted(length as usize, "letter"),
        );
        return Err(Error::new(cause).with_line(region.line));
    }

    let start = wanted.start.clamp(0, length);
    let end = wanted.end.clamp(start, length);
    let strand = region.strand.filter(|_| !genome.alphabet().is_protein());
    let is_reversed = strand == Some(Strand::Minus);
    Ok(Origin {
        chromosome,
        span: start as usize..end as usize,
        strand,
        name: region.name.as_deref().map(|name| crate::text::printable(name).into()),
        letters_before_anchor: region.anchor.map(|anchor| if is_reversed { end - 1 - anchor } else { anchor - start }),
        clipped_before: if is_reversed { wanted.end - end } else { start.saturating_sub(wanted.start) },
        ..Origin::default()
    })
}

/// A region as a genome browser shows it, 1-based.
fn in_words(region: &Region) -> String {
    let start = grouped(region.span.start.max(0) as usize + 1);
    let end = grouped(region.span.end.max(0) as usize);
    format!("{}:{start}-{end}", excerpt(&region.chromosome))
}

fn no_match(first: &Region, genome: &impl Genome) -> Error {
    let theirs = if genome.chromosome_count() == 0 { "missing" } else { genome.name(0) };
    Error::new(format!(
        "the sequences have no {}, nor the chromosome of any other region; their first is {theirs}, so they are \
         probably another build or genome",
        excerpt(&first.chromosome),
    ))
    .with_line(first.line)
}

fn clipping_warning(clipped: &[&Region]) -> Option<String> {
    let first = clipped.first()?;
    let example = match first.line {
        Some(line) => format!("line {line}"),
        None => first.name.as_deref().map_or_else(|| in_words(first), excerpt),
    };
    let which = if clipped.len() == 1 { "" } else { "the first is " };
    Some(format!("{} clipped at a chromosome's end ({which}{example})", counted(clipped.len(), "region")))
}

fn skipping_warning(skipped: &[&Region]) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let mut missing: Vec<&str> = skipped.iter().map(|region| region.chromosome.as_str()).collect();
    missing.sort_unstable();
    missing.dedup();

    let named: Vec<String> = missing.iter().take(MOST_NAMED).map(|name| excerpt(name)).collect();
    let others = match missing.len() {
        0 => return None,
        1..=MOST_NAMED => String::new(),
        all => format!(" and {} more", grouped(all - MOST_NAMED)),
    };
    let warning = format!(
        "{} skipped, because the sequences lack {}{others}",
        counted(skipped.len(), "region"),
        named.join(", ")
    );
    Some(crate::text::printable(&warning).into_owned())
}
