//! What a session can prove while the digest of its whole result, which may take minutes, is not ready.
//!
//! Sessions store these digests, so what goes into each must never change.

use std::io::{self, Write};
use std::sync::Arc;

use strum::IntoEnumIterator;

use super::Scan;
use crate::formats::files::Hashing;
use crate::motif::Motif;
use crate::session::{BackgroundChoice, Data, Setting, Settings};
use crate::session_file::{Session, SpotCheck};
use crate::study::{Inputs, Monitor, Replay, Study};
use crate::{Progress, Result};

const MOST_MOTIFS: usize = 8;
const SAMPLED_LETTERS: usize = 100_000;
/// Longer records are sampled in pieces.
const LONGEST_RECORD: usize = 1000;

/// Whether the whole result takes no longer than a spot check would.
pub(crate) fn is_no_larger_than_a_spot_check(inputs: &Inputs) -> bool {
    let is_few = inputs.motifs.len() <= MOST_MOTIFS && inputs.data.sequences.letters() <= SAMPLED_LETTERS;
    is_few && inputs.settings.variants.is_none()
}

/// `inputs` are those of `session`.
pub(crate) fn spot_check(session: &Session, inputs: &Inputs, progress: &Progress) -> Result<SpotCheck> {
    let scan = Scan::from_session(session)?;
    let sample = sample_of(inputs, progress)?;
    let monitor = Monitor::silent(progress);

    let mut rows = Hashing::new(io::sink());
    let mut hits = 0;
    if let Some(sample) = &sample {
        hits = scan.run(sample, &monitor, &|_| {})?.write_hits(&mut rows, &monitor)?;
    }
    Ok(SpotCheck {
        setup_sha256: digest_of_setup(session, &scan, inputs)?,
        sequences_crc32: format!("{:08x}", inputs.data.sequences.checksum()),
        motifs: sample.as_ref().map_or(0, |sample| sample.motifs.len()),
        letters: sample.as_ref().map_or(0, |sample| sample.data.sequences.letters()),
        hits,
        sha256: rows.finish(),
    })
}

/// A few motifs from all over the list, and a few letters from all over the sequences, with the background of the whole.
fn sample_of(inputs: &Inputs, progress: &Progress) -> Result<Option<Inputs>> {
    let sequences = &inputs.data.sequences;
    let fits = |motif: &&Arc<Motif>| inputs.data.resolve(motif).alphabet.is_protein() == sequences.is_protein();
    let fitting: Vec<&Arc<Motif>> = inputs.motifs.iter().filter(fits).collect();
    let Some(first) = fitting.first().filter(|_| inputs.data.has_letters()) else { return Ok(None) };

    let mut settings = inputs.settings.clone();
    if settings.background != BackgroundChoice::Record {
        settings.background = BackgroundChoice::Typed(inputs.search(first, progress)?.model.background.clone());
    }
    let step = fitting.len().div_ceil(MOST_MOTIFS);
    let motifs = fitting.into_iter().step_by(step).cloned().collect();
    let excerpts = sequences.excerpts(&sequences.sample(LONGEST_RECORD, SAMPLED_LETTERS).spans)?;
    Ok(Some(Inputs::new(motifs, Arc::new(Data::new(Arc::new(excerpts))), settings)))
}

/// The SHA-256 of all matrices and settings. Defaults are left out, so that a setting that is added to the program
/// does not change it, and so are the names of files, so that moving them does not.
fn digest_of_setup(session: &Session, scan: &Scan, inputs: &Inputs) -> Result<String> {
    let mut digest = Hashing::new(io::sink());
    let mut add = |text: &str| write!(digest, "{}:{text}", text.len());

    for entry in session.document.motifs.iter() {
        add(&entry.id)?;
        add(&entry.name)?;
        add(&entry.matrix)?;
    }
    // `run --motif` picks some of those.
    add(&inputs.motifs.len().to_string())?;
    add(&scan.format.to_string())?;
    add(&scan.sort.to_string())?;

    let mut settings = inputs.settings.clone();
    settings.change_paths(&|_| "file".into());
    let mut chosen: Vec<Setting> =
        Setting::iter().filter(|setting| setting.get(&settings) != setting.get(&Settings::default())).collect();
    chosen.sort_by_key(|setting| setting.key());
    for setting in chosen {
        add(setting.key())?;
        add(&setting.get(&settings))?;
    }
    Ok(digest.finish())
}
