//! How often discovery recovers a planted motif: the Gibbs sampler with word starts and with random starts only, and
//! the search from words, which is not told the width. Then how often that search calls a motif significant in nothing.
//!
//! `cargo bench --bench recovery [-- WORD]` prints the sampler's Markdown table, of the cases whose name holds WORD if
//! one is given. `-- words` prints the tables of the search from words. The human cases read `chrX.fa` from the folder
//! in `MOTIFDECK_BENCH_DATA`, or from `target/bench-data`.

#[path = "../tests/library/planted.rs"]
mod planted;

use std::path::PathBuf;

use motifdeck::alphabet::Alphabet::{self, Dna, Protein};
use motifdeck::analysis::sampler::SamplerOptions;
use motifdeck::formats::sequences::{Expect, Reader};
use motifdeck::sequence::Sequences;
use motifdeck::session::{Data, Settings, discovery};
use motifdeck::{Progress, Result};
use planted::{Canvas, Planted, random_codes};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

const SETS: u64 = 10;
const LENGTH: usize = 200;

#[derive(Clone, Copy)]
enum Ground {
    Even(Alphabet),
    Human,
}

/// Each set draws a pattern of its own, unless it is given.
#[derive(Clone, Copy)]
enum Pattern {
    Given(&'static str),
    Word(usize),
    Palindrome { half: usize },
    Spaced { half: usize, gap: usize },
}

struct Case {
    name: &'static str,
    ground: Ground,
    pattern: Pattern,
    fidelity: f64,
    sites: usize,
    records: usize,
}

const fn case(
    name: &'static str,
    ground: Ground,
    pattern: Pattern,
    fidelity: f64,
    sites: usize,
    records: usize,
) -> Case {
    Case { name, ground, pattern, fidelity, sites, records }
}

const CASES: [Case; 19] = [
    case("Width 6", Ground::Even(Dna), Pattern::Word(6), 0.97, 50, 50),
    case("Width 8", Ground::Even(Dna), Pattern::Word(8), 0.94, 30, 30),
    case("Width 12", Ground::Even(Dna), Pattern::Word(12), 0.88, 30, 30),
    case("Width 16", Ground::Even(Dna), Pattern::Word(16), 0.82, 30, 30),
    case("Width 24", Ground::Even(Dna), Pattern::Word(24), 0.72, 30, 30),
    case("Palindrome, width 12", Ground::Even(Dna), Pattern::Palindrome { half: 6 }, 0.88, 30, 30),
    case("Spaced, 5 + 6 free + 5", Ground::Even(Dna), Pattern::Spaced { half: 5, gap: 6 }, 0.92, 30, 30),
    case("Spaced, 4 + 11 free + 4", Ground::Even(Dna), Pattern::Spaced { half: 4, gap: 11 }, 0.97, 30, 30),
    case("Half empty, width 10", Ground::Even(Dna), Pattern::Word(10), 0.92, 30, 60),
    case("Nine tenths empty, width 12", Ground::Even(Dna), Pattern::Word(12), 0.94, 50, 500),
    case("One in 40, width 12", Ground::Even(Dna), Pattern::Word(12), 0.97, 50, 2000),
    case("Spaced, 4 + 11 free + 4, sparse", Ground::Even(Dna), Pattern::Spaced { half: 4, gap: 11 }, 0.97, 60, 300),
    case("Protein, width 8", Ground::Even(Protein), Pattern::Word(8), 0.7, 20, 20),
    case("Protein, width 16, half empty", Ground::Even(Protein), Pattern::Word(16), 0.5, 20, 40),
    case("Human, GAGGAAGTGA", Ground::Human, Pattern::Given("GAGGAAGTGA"), 0.94, 40, 100),
    case("Human, width 8", Ground::Human, Pattern::Word(8), 0.97, 50, 100),
    case("Human, width 10", Ground::Human, Pattern::Word(10), 0.94, 40, 100),
    case("Human, width 16", Ground::Human, Pattern::Word(16), 0.88, 40, 100),
    case("Human, width 12, large", Ground::Human, Pattern::Word(12), 0.92, 300, 1000),
];

impl Pattern {
    fn draw(self, alphabet: Alphabet, random: &mut Random) -> String {
        let mut word = |length: usize| random_codes(alphabet, length, random);
        match self {
            Self::Given(pattern) => pattern.to_owned(),
            Self::Word(width) => alphabet.spell(&word(width)),
            Self::Palindrome { half } => {
                let mut codes = word(half).repeat(2);
                motifdeck::alphabet::reverse_complement(&mut codes[half..]);
                alphabet.spell(&codes)
            }
            Self::Spaced { half, gap } => {
                [word(half), word(half)].map(|half| alphabet.spell(&half)).join(&".".repeat(gap))
            }
        }
    }
}

impl Case {
    /// `None` for a human case without the chromosome.
    fn set(&self, number: u64, chromosome: Option<&Sequences>) -> Option<(Data, Planted)> {
        // Seeding by name keeps a case's sets the same when others are added.
        let mix = |seed: u64, byte: u8| Random::seed_from_u64(seed ^ u64::from(byte)).random();
        let random = &mut Random::seed_from_u64(self.name.bytes().fold(number, mix));
        let (alphabet, mut canvas) = match self.ground {
            Ground::Even(alphabet) => (alphabet, Canvas::random(alphabet, self.records, LENGTH, random)),
            Ground::Human => (Dna, Canvas::new(Dna, excerpts(chromosome?, self.records, random))),
        };
        let (pattern, strands) = (self.pattern.draw(alphabet, random), Settings::default().strands(alphabet));
        let planted = canvas.plant(&pattern, self.fidelity, self.sites, strands, random);
        Some((Data::new(canvas.sequences()), planted))
    }
}

/// Pieces without unknown letters from anywhere in the chromosome, repeats included.
fn excerpts(chromosome: &Sequences, count: usize, random: &mut Random) -> Vec<Vec<u8>> {
    let starts = std::iter::repeat_with(|| random.random_range(0..chromosome.letters() - LENGTH));
    starts.filter_map(|start| chromosome.codes(start..start + LENGTH).into_iter().collect()).take(count).collect()
}

/// Sets with the exact consensus, then the median numbers of true and of false sites.
fn recovery(sets: &[(Data, Planted)], word_starts: bool) -> Result<String> {
    let (settings, mut exact, mut sites) = (Settings::default(), 0, Vec::new());
    for (data, planted) in sets {
        let width = planted.pattern.len();
        let plan = SamplerOptions { word_starts, ..discovery::plan(data, &settings, width) };
        let found = discovery::discover(data, &settings, &plan, &Progress::default(), &|_| {})?;
        let best = found.motifs.first();
        exact += usize::from(best.is_some_and(|find| planted.is_spelt_by(find)));
        sites.push(best.map_or((0, 0), |find| planted.true_and_false(find, width / 4)));
    }
    let (right, wrong) = sites.into_iter().unzip();
    Ok(format!("{exact} | {} | {}", median(right), median(wrong)))
}

/// Sets whose first motif holds the pattern, sets in which it is also significant, and the median width.
fn recovery_from_words(sets: &[(Data, Planted)]) -> Result<String> {
    let mut found = 0;
    let mut significant = 0;
    let mut widths = Vec::new();
    for (data, planted) in sets {
        let motifs =
            discovery::discover_from_words(data, &Settings::default(), 1, &Progress::default(), &|_| {})?.motifs;
        widths.push(motifs.first().map_or(0, |best| best.motif.width()));
        if let Some(best) = motifs.first().filter(|best| planted.is_spelt_within(best)) {
            found += 1;
            significant += usize::from(best.verdict.is_significant());
        }
    }
    Ok(format!("{found} | {significant} | {}", median(widths)))
}

/// The sets without a planted motif in which one of three motifs is significant.
fn false_alarms(records: usize, chromosome: Option<&Sequences>) -> Result<usize> {
    let mut alarms = 0;
    for set in 0..SETS {
        let random = &mut Random::seed_from_u64(set);
        let canvas = match chromosome {
            Some(chromosome) => Canvas::new(Dna, excerpts(chromosome, records, random)),
            None => Canvas::random(Dna, records, LENGTH, random),
        };
        let data = Data::new(canvas.sequences());
        let found = discovery::discover_from_words(&data, &Settings::default(), 3, &Progress::default(), &|_| {})?;
        alarms += usize::from(found.motifs.iter().any(|one| one.verdict.is_significant()));
    }
    Ok(alarms)
}

fn median(mut values: Vec<usize>) -> f64 {
    values.sort_unstable();
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) as f64 / 2.0
}

fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let folder = std::env::var_os("MOTIFDECK_BENCH_DATA").map_or("target/bench-data".into(), PathBuf::from);
    let load = |name: &str| {
        let read = Reader::load(&folder.join(name), Expect::default(), &Progress::default());
        read.inspect_err(|error| eprintln!("{error}; its cases are left out")).ok()
    };
    let chromosome = load("chrX.fa");
    let sets_of = |case: &Case| (0..SETS).map(|set| case.set(set, chromosome.as_ref())).collect::<Option<Vec<_>>>();

    if wanted != "words" {
        println!(
            "| Case | Fidelity | Sites / sequences | Exact | True | False | Exact, random starts | True | False |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
        for case in CASES.iter().filter(|case| case.name.contains(&wanted)) {
            let Some(sets) = sets_of(case) else { continue };
            let Case { name, fidelity, sites, records, .. } = case;
            let (words, random) = (recovery(&sets, true)?, recovery(&sets, false)?);
            println!("| {name} | {fidelity:.2} | {sites} / {records} | {words} | {random} |");
        }
        return Ok(());
    }

    println!("| Case | Found | And significant | Width |\n|---|--:|--:|--:|");
    for case in &CASES {
        let Some(sets) = sets_of(case) else { continue };
        println!("| {} | {} |", case.name, recovery_from_words(&sets)?);
    }
    println!("\n| Sequences | Noise | Human | Plasmodium | E. coli |\n|--:|--:|--:|--:|--:|");
    let genomes = [chromosome, load("plasmodium.fa"), load("ecoli.fa")];
    for records in [500, 2000, 5000] {
        let mut row = format!("| {records} | {} |", false_alarms(records, None)?);
        for genome in &genomes {
            let alarms = genome.as_ref().map(|genome| false_alarms(records, Some(genome))).transpose()?;
            row += &format!(" {} |", alarms.map_or("NA".to_owned(), |alarms| alarms.to_string()));
        }
        println!("{row}");
    }
    Ok(())
}
