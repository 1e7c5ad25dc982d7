//! From settings to a search for motifs, with the checks on what it finds: held-out sequences, a shuffle, and JASPAR.

use std::sync::Arc;

use super::{BackgroundChoice, Data, ResolvedBackground, Settings};
use crate::analysis::control;
use crate::analysis::sampler::{self, Discovery, SamplerOptions, Verdict};
use crate::analysis::similar::{SimilarMotif, align, most_alike};
use crate::analysis::words::{self, Partition, WordOptions};
use crate::error::bail;
use crate::formats::{jaspar_core, motif_source};
use crate::motif::{Background, Motif};
use crate::{Progress, Result};

/// Order 0 finds the repeats of human DNA, and orders above this begin to explain away short motifs.
const HIGHEST_AUTOMATIC_ORDER: usize = 2;
/// Two finds of this similarity are taken for the same motif.
const SAME_MOTIF: f64 = 0.7;
/// The sampler's search without the held-out sequences makes a third as many runs as the real one, or this many.
const FEWEST_REPEATED_RUNS: usize = 4;
/// JASPAR matrices whose similarities differ by less are equally good matches.
const EQUALLY_ALIKE: f64 = 0.01;

/// The sampler's options for one motif of `width`, with the default number of runs.
pub fn plan(data: &Data, settings: &Settings, width: usize) -> SamplerOptions {
    let alphabet = data.alphabet(settings);
    SamplerOptions {
        alphabet,
        width,
        strands: settings.strands(alphabet),
        motifs: 1,
        runs: None,
        overlap: 1,
        most_instances: settings.most_instances,
        prior: settings.prior.clone(),
        seed: settings.seed,
        from: None,
        word_starts: true,
    }
}

/// `settings` with the highest order that the sequences support, unless the user chose one.
pub(crate) fn with_order(data: &Data, settings: &Settings) -> Settings {
    let letters = data.letters_to_estimate_from(settings).filter(|_| !data.sequences.is_protein()).unwrap_or(0);
    let is_supported =
        |order: &usize| letters >= Background::letters_needed(*order).max(BackgroundChoice::AUTO_LETTERS);
    let automatic = (1..=HIGHEST_AUTOMATIC_ORDER).rfind(is_supported);
    Settings { order: settings.order.or(automatic), ..settings.clone() }
}

/// The background that a search works against.
pub fn background(data: &Data, settings: &Settings, progress: &Progress) -> Result<ResolvedBackground> {
    if settings.background == BackgroundChoice::Record {
        bail!("discovery needs one background for all sequences; choose another than `record`");
    }
    data.background(&with_order(data, settings), data.alphabet(settings), progress)
}

/// Runs the sampler. The first note names the background. `show` sees the best matrix so far.
pub fn discover(
    data: &Data,
    settings: &Settings,
    options: &SamplerOptions,
    progress: &Progress,
    show: &(dyn Fn(Motif) + Sync),
) -> Result<Discovery> {
    let background = background(data, settings, progress)?;
    let options = SamplerOptions { from: options.from.as_ref().map(|motif| data.resolve(motif)), ..options.clone() };
    let mut discovery = sampler::discover(&data.sequences, &background.model, &options, progress, show)?;
    discovery.notes.insert(0, describe(&background));
    Ok(discovery)
}

/// Finds up to `motifs` motifs from enriched words, each with its own width and its verdict.
/// The first note names the background. `show` sees each matrix as it is found.
pub fn discover_from_words(
    data: &Data,
    settings: &Settings,
    motifs: usize,
    progress: &Progress,
    show: &(dyn Fn(Motif) + Sync),
) -> Result<Discovery> {
    let background = background(data, settings, progress)?;
    let alphabet = data.alphabet(settings);
    let options = WordOptions { alphabet, strands: settings.strands(alphabet), motifs, seed: settings.seed };
    let compared = data.with_control(options.strands, options.seed, progress)?;
    let mut discovery = words::discover(&data.sequences, &compared, &background.model, options, progress, show)?;
    discovery.notes.insert(0, describe(&background));
    Ok(discovery)
}

fn describe(background: &ResolvedBackground) -> String {
    format!("background: {}, order {}", background.source, background.model.order())
}

/// Gives each of the sampler's motifs its verdict.
///
/// The sampler saw all sequences, so none is left to test its motifs in. It is therefore run again without the
/// held-out ones, and each motif takes the test of its like among those finds.
pub fn judge(
    data: &Data,
    settings: &Settings,
    options: &SamplerOptions,
    real: &mut Discovery,
    progress: &Progress,
) -> Result<()> {
    let background = background(data, settings, progress)?.model;
    let compared = data.with_control(options.strands, options.seed, progress)?;
    let SamplerOptions { alphabet, strands, motifs, seed, .. } = *options;
    let partition = Partition::new(&compared, &background, WordOptions { alphabet, strands, motifs, seed });
    real.notes.extend(partition.notes());
    if !partition.can_test() {
        for found in &mut real.motifs {
            found.verdict = Verdict::TooFewSequences;
        }
        return Ok(());
    }

    let runs = real.runs.div_ceil(3).max(FEWEST_REPEATED_RUNS).min(real.runs);
    let from = options.from.as_ref().map(|motif| data.resolve(motif));
    let options = SamplerOptions { runs: Some(runs), from, ..options.clone() };
    let searched = partition.searched_sequences()?;
    // With its repeats masked, an input may have no room left for a site.
    let again = if sampler::has_room(&searched, options.width) {
        sampler::discover(&searched, &background, &options, progress, &|_| {})?.motifs
    } else {
        Vec::new()
    };

    for found in &mut real.motifs {
        let similarity = |other: &Motif| align(&found.motif, other).map_or(0.0, |alignment| alignment.similarity);
        let others = again.iter().map(|other| &other.motif).filter(|other| similarity(other) >= SAME_MOTIF);
        let same = others.max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
        let test = same.and_then(|same| partition.test_matrix(&same.table));
        found.verdict = match test {
            _ if partition.is_repeat(found, &real.sequences) => Verdict::Repeat,
            Some(test) => Verdict::Tested(test),
            None => Verdict::NotFoundAgain,
        };
    }
    Ok(())
}

/// The best log-likelihood that as many runs reach on a shuffle of the sequences, if they find anything.
pub fn shuffled_log_likelihood(
    data: &Data,
    settings: &Settings,
    options: &SamplerOptions,
    real: &Discovery,
    progress: &Progress,
) -> Result<Option<f64>> {
    let searched = real.sequences.excerpts(&sampler::searched(&real.sequences).spans)?;
    let shuffled = Data::new(Arc::new(control::shuffled(&searched, settings.seed, progress)?));

    // A shuffle keeps only dinucleotides. Against the real sequences' model, the sampler would find what it lost, so
    // an estimated background is estimated anew from the shuffle.
    let mut settings = with_order(data, settings);
    settings.background = match data.letters_to_estimate_from(&settings) {
        Some(_) if settings.background == BackgroundChoice::Auto => BackgroundChoice::Auto,
        Some(_) => BackgroundChoice::Input,
        None => BackgroundChoice::Typed(background(data, &settings, progress)?.model),
    };
    let options = SamplerOptions { motifs: 1, runs: Some(real.runs), ..options.clone() };
    let by_chance = discover(&shuffled, &settings, &options, progress, &|_| {})?;
    Ok(by_chance.motifs.first().map(|found| found.log_likelihood))
}

/// The JASPAR matrix most like `motif`. Of equally good ones, it is one from the taxon of the JASPAR matrix `in_use`,
/// or else from vertebrates.
pub fn best_match(motif: &Motif, in_use: Option<&Motif>) -> Option<SimilarMotif> {
    let taxon_of = |motif: &Motif| jaspar_core::entries().find(|entry| entry.id == motif.id).map(|entry| entry.taxon);
    let taxon = in_use.and_then(taxon_of).unwrap_or("vertebrates");

    let matches = most_alike(motif, motif_source::jaspar()).ok()?;
    let best = matches.first()?;
    let mut equals =
        matches.iter().take_while(|one| best.alignment.similarity - one.alignment.similarity < EQUALLY_ALIKE);
    Some(equals.find(|one| taxon_of(&one.motif) == Some(taxon)).unwrap_or(best).clone())
}
