//! Motifs, sequences and searches for the tests to work on.

use std::sync::Arc;

use fearless_simd::Level;
use motifdeck::Progress;
use motifdeck::alphabet::{Alphabet, Strands};
use motifdeck::formats::motif_source;
use motifdeck::formats::sequences::{Expect, Reader};
use motifdeck::motif::{Background, Kind, Model, Motif, PreparedMotif, Table};
use motifdeck::scan::{ScanResult, Search};
use motifdeck::sequence::Sequences;
use motifdeck::session::{Data, Setting, Settings};
use rand::{RngExt, SeedableRng};
pub use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::planted::random_codes;

pub const ALL_STRANDS: [Strands; 3] = [Strands::Both, Strands::Plus, Strands::Minus];
pub const SKEWED: [f64; 4] = [0.4, 0.1, 0.15, 0.35];

/// The textbook's ten splice donor sites.
pub const DONORS: &str =
    "GAGGTAAAC TCCGTAAGT CAGGTTGGA ACAGTCAGT TAGGTCATT TAGGTACTG ATGGTAACT CAGGTATAC TGTGTGAGT AAGGTAAGT";

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(found == expected || (found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_all_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len(), "{found:?} is not {expected:?}");
    for (&found, &expected) in found.iter().zip(expected) {
        assert_close(found, expected, tolerance);
    }
}

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn idle() -> Progress {
    Progress::default()
}

pub fn cancelled() -> Progress {
    let progress = idle();
    progress.cancel();
    progress
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Every instruction set that this machine runs, and plain code without any.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let others =
        [best.as_sse2().map(Level::Sse2), best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let others = [Some(Level::baseline())];
    let mut levels: Vec<Level> = others.into_iter().flatten().chain([best, Level::fallback()]).collect();
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

pub fn sites(words: &str) -> Motif {
    Motif::from_sites(Alphabet::Dna, &words.split_whitespace().collect::<Vec<_>>()).unwrap()
}

pub fn iupac(word: &str) -> Motif {
    motif_source::read(format!("iupac:{word}").as_ref(), &[], Default::default()).unwrap().motifs.remove(0)
}

pub fn table(kind: Kind, columns: &[[f64; 4]]) -> Motif {
    Motif::new(Alphabet::Dna, kind, Table::new(4, columns.concat())).unwrap()
}

/// Counts with strong, weak and tied columns, and with letters that are never seen.
pub fn random_motif(alphabet: Alphabet, width: usize, random: &mut Random) -> Motif {
    let mut counts = Table::zeros(alphabet.size(), width);
    for column in counts.columns_mut() {
        let (favourite, fidelity) = (random.random_range(0..column.len()), random.random::<f64>());
        for _ in 0..random.random_range(8..16) {
            column[if random.random_bool(fidelity) { favourite } else { random.random_range(0..column.len()) }] += 1.0;
        }
    }
    Motif::new(alphabet, Kind::Counts, counts).unwrap()
}

/// Uneven, and different on the two strands.
pub fn random_background(alphabet: Alphabet, order: usize, random: &mut Random) -> Background {
    let mut shares = || {
        let weights: Vec<f64> = (0..alphabet.size()).map(|_| random.random_range(0.2..1.0)).collect();
        weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect::<Vec<_>>()
    };
    match order {
        0 => Background::from_frequencies(shares()),
        _ => Background::markov(shares(), (0..1 << (2 * order)).flat_map(|_| shares()).collect()),
    }
    .unwrap()
}

pub fn typed(frequencies: [f64; 4]) -> Background {
    Background::from_frequencies(frequencies.to_vec()).unwrap()
}

pub fn uniform() -> Background {
    Background::uniform(Alphabet::Dna)
}

pub fn model(motif: &Motif, pseudocount: &str, background: &Background) -> Arc<Model> {
    let recipe = PreparedMotif::new(Arc::new(motif.clone()), pseudocount.parse().unwrap(), None).unwrap();
    Arc::new(Model::new(recipe, Arc::new(background.clone())).unwrap())
}

pub fn codes(word: &str) -> Vec<u8> {
    word.bytes().map(|letter| Alphabet::Dna.code(letter).unwrap()).collect()
}

pub fn random_text(alphabet: Alphabet, length: usize, random: &mut Random) -> String {
    alphabet.spell(&random_codes(alphabet, length, random))
}

/// Random letters with runs of unknown ones and, on both strands, words drawn from `motif`.
pub fn text_with_sites(motif: &Motif, length: usize, random: &mut Random) -> String {
    let (alphabet, mut text) = (motif.alphabet, String::new());
    while text.len() < length {
        text += &random_text(alphabet, random.random_range(0..60), random);
        let draw = |column: &[f64]| {
            let weight = |letter: usize| column[letter] * random.random::<f64>();
            (0..column.len()).map(weight).zip(0..).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
        };
        let site = alphabet.spell(&motif.table.columns().map(draw).collect::<Vec<u8>>());
        text += &match random.random_range(0..8) {
            0 => if alphabet.is_protein() { "X" } else { "N" }.repeat(random.random_range(1..4)),
            1..4 if !alphabet.is_protein() => mirrored(&site),
            _ => site,
        };
    }
    text[..length].to_owned()
}

/// The reverse complement of DNA text.
pub fn mirrored(text: &str) -> String {
    text.chars().rev().map(|letter| "ACGT".find(letter).map_or(letter, |code| b"TGCA"[code] as char)).collect()
}

pub fn fasta(alphabet: Alphabet, text: &str) -> Sequences {
    let mut reader = Reader::new(Expect { declared: Some(alphabet), likely: None });
    reader.add(text.as_bytes(), &idle()).unwrap();
    reader.finish().unwrap()
}

pub fn pack(alphabet: Alphabet, records: &[impl AsRef<str>]) -> Arc<Sequences> {
    let entry = |(number, record): (usize, &str)| format!(">s{number}\n{record}\n");
    Arc::new(fasta(alphabet, &records.iter().map(AsRef::as_ref).enumerate().map(entry).collect::<String>()))
}

pub fn dna(records: &[impl AsRef<str>]) -> Arc<Sequences> {
    pack(Alphabet::Dna, records)
}

/// Settings from text such as `cutoff=rel:0.9 strand=+`.
pub fn settings(text: &str) -> Settings {
    let mut settings = Settings::default();
    for (key, value) in text.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
        Setting::named(key).unwrap().set(&mut settings, value).unwrap();
    }
    settings
}

pub fn search(motif: &Motif, sequences: &Arc<Sequences>, options: &str) -> Search {
    Data::new(sequences.clone()).setup(&Arc::new(motif.clone()), &settings(options), &idle()).unwrap().search
}

pub fn run(search: &Search) -> ScanResult {
    search.run(usize::MAX, &idle()).unwrap()
}
