//! How many of JASPAR's vertebrate motifs `evaluate` calls significant where there is nothing to find, and whether it
//! finds a factor that was planted. Then the same for `spacing` and a planted pair.
//!
//! `cargo bench --bench enrichment` prints Markdown tables, and with `-- spacing` only those of `spacing`. It reads
//! the genomes that `benches/setup.sh` gets, from the folder in `MOTIFDECK_BENCH_DATA`, or from `target/bench-data`.

use std::path::{Path, PathBuf};

use motifdeck::analysis::evaluate::Evaluation;
use motifdeck::analysis::spacing::{Side, Spacing};
use motifdeck::session::{ControlChoice, RegionSource, Request};
use motifdeck::study::{Evaluate, FindSpacings, Inputs, Study};
use motifdeck::{Motif, Progress, Result, Settings};
use rand::distr::weighted::WeightedIndex;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

const LENGTH: usize = 200;
const GENOMES: [&str; 3] = ["chrX.fa", "plasmodium.fa", "ecoli.fa"];
const SIZES: [usize; 3] = [500, 2000, 5000];
/// POU5F1, CTCF, GATA1, MAX and SP1: AT-rich and GC-rich, short and long, and one palindrome.
const FIRST_MOTIFS: [&str; 5] = ["MA1115", "MA0139", "MA0035", "MA0058", "MA0079"];
const PAIRS: [Pair; 3] = [
    Pair { first: "MA1115", gap: 3, partner: "MA0143" },
    Pair { first: "MA0035", gap: 8, partner: "MA0091" },
    Pair { first: "MA0139", gap: 40, partner: "MA0114" },
];

/// Two matrices of JASPAR. The partner lies downstream, on the same strand.
struct Pair {
    first: &'static str,
    gap: usize,
    partner: &'static str,
}

struct Window {
    bed_line: String,
    letters: Vec<u8>,
}

struct Bench {
    motifs: Vec<Motif>,
    scratch: tempfile::TempDir,
    random: Random,
}

/// The genome side by side in windows, less those with an unknown letter.
fn windows_of(genome: &Path) -> Result<Vec<Window>> {
    let sequences =
        Request::new(&[genome.to_owned()], &Settings::default(), None).load(&Progress::default())?.sequences;
    let mut windows = Vec::new();
    for record in 0..sequences.record_count() {
        let text = sequences.text(sequences.record_span(record)).to_ascii_uppercase();
        for (index, letters) in text.chunks_exact(LENGTH).enumerate().filter(|(_, letters)| !letters.contains(&b'N')) {
            let bed_line = format!("{}\t{}\t{}\n", sequences.record_name(record), index * LENGTH, (index + 1) * LENGTH);
            windows.push(Window { bed_line, letters: letters.to_vec() });
        }
    }
    Ok(windows)
}

fn from_jaspar(id: &str) -> Result<Motif> {
    Ok(motifdeck::read_motifs(format!("jaspar:{id}"))?.remove(0))
}

impl Bench {
    fn write(&self, name: &str, text: String) -> Result<PathBuf> {
        let path = self.scratch.path().join(name);
        std::fs::write(&path, text)?;
        Ok(path)
    }

    fn write_fasta<'a>(&self, name: &str, records: impl Iterator<Item = &'a [u8]>) -> Result<PathBuf> {
        let entry = |(number, letters)| format!(">{number}\n{}\n", String::from_utf8_lossy(letters));
        self.write(name, records.enumerate().map(entry).collect())
    }

    fn significant(&self, sequences: &Path, settings: Settings) -> Result<Vec<Evaluation>> {
        let ranking = Evaluate {}.on(&Inputs::load(self.motifs.clone(), &[sequences], settings)?)?;
        Ok(ranking.evaluations.into_iter().filter(Evaluation::is_significant).collect())
    }

    /// Prints a row with the number of significant motifs in each draw of each size.
    fn row(
        &mut self,
        name: &str,
        windows: &mut [Window],
        draws: usize,
        count: impl Fn(&mut Self, &[Window]) -> Result<usize>,
    ) -> Result<()> {
        print!("| {name} |");
        for size in SIZES {
            for _ in 0..draws {
                let (drawn, _) = windows.partial_shuffle(&mut self.random, size);
                print!(" {}", count(self, drawn)?);
            }
            print!(" |");
        }
        println!();
        Ok(())
    }

    fn as_fasta(&mut self, windows: &[Window]) -> Result<usize> {
        let fasta = self.write_fasta("input.fa", windows.iter().map(|window| &window.letters[..]))?;
        Ok(self.significant(&fasta, Settings::default())?.len())
    }

    fn as_regions(&mut self, windows: &[Window], genome: &Path) -> Result<usize> {
        let bed = self.write("input.bed", windows.iter().map(|window| window.bed_line.as_str()).collect())?;
        Ok(self.significant(genome, Settings { regions: Some(RegionSource::File(bed)), ..Settings::default() })?.len())
    }

    fn noise_against_half_the_length(&mut self, windows: &[Window]) -> Result<usize> {
        let letters = windows.len() * LENGTH;
        let noise: Vec<u8> = (0..letters * 3 / 2).map(|_| b"ACGT"[self.random.random_range(0..4)]).collect();
        let input = self.write_fasta("input.fa", noise[..letters].chunks(LENGTH))?;
        let control = self.write_fasta("control.fa", noise[letters..].chunks(LENGTH / 2))?;
        Ok(self.significant(&input, Settings { control: ControlChoice::File(control), ..Settings::default() })?.len())
    }

    /// Draws a site from `motif`, and writes it over the first of `letters`.
    fn plant(&mut self, motif: &Motif, letters: &mut [u8]) -> Result<()> {
        for (column, letter) in motif.table.columns().zip(letters) {
            let weights = WeightedIndex::new(column).map_err(motifdeck::Error::new)?;
            *letter = b"ACGT"[self.random.sample(weights)];
        }
        Ok(())
    }

    /// Plants a site that is drawn from the matrix `id` in one window of twenty, and prints the motifs that lead.
    fn planted(&mut self, id: &str, windows: &mut [Window]) -> Result<()> {
        let motif = from_jaspar(id)?;
        let (drawn, _) = windows.partial_shuffle(&mut self.random, 5000);
        let mut records: Vec<Vec<u8>> = drawn.iter().map(|window| window.letters.clone()).collect();
        for record in records.iter_mut().step_by(20) {
            let start = self.random.random_range(0..=LENGTH - motif.width());
            self.plant(&motif, &mut record[start..])?;
        }
        let fasta = self.write_fasta("input.fa", records.iter().map(Vec::as_slice))?;
        let significant = self.significant(&fasta, Settings::default())?;
        let leaders = significant.iter().filter(|evaluation| evaluation.explained_by.is_none());
        let names: Vec<&str> = leaders.map(|evaluation| evaluation.motif.title()).collect();
        println!("| {} | {} | {} |", motif.title(), names.join(", "), significant.len() - names.len());
        Ok(())
    }

    /// The significant partners of `first` that stand on their own.
    fn partners(&self, first: Motif, fasta: &Path) -> Result<Vec<Spacing>> {
        let mut report = FindSpacings::default().on(&Inputs::load(vec![first], &[fasta], Settings::default())?)?;
        let mut spacings = report.motifs.remove(0).spacings;
        spacings.retain(|spacing| spacing.is_significant() && spacing.explained_by.is_none());
        Ok(spacings)
    }

    /// Prints a row with the number of partners that each first motif has in a draw of each size.
    fn false_spacings(&mut self, name: &str, windows: &mut [Window]) -> Result<()> {
        print!("| {name} |");
        for size in SIZES {
            for id in FIRST_MOTIFS {
                let (drawn, _) = windows.partial_shuffle(&mut self.random, size);
                let fasta = self.write_fasta("input.fa", drawn.iter().map(|window| &window.letters[..]))?;
                print!(" {}", self.partners(from_jaspar(id)?, &fasta)?.len());
            }
            print!(" |");
        }
        println!();
        Ok(())
    }

    /// Plants the first motif in 1,000 windows and its partner in `percent` of them, and prints the partners that lead.
    /// A star marks one that covers the middle of the planted site.
    fn planted_pair(&mut self, pair: &Pair, percent: usize, windows: &mut [Window]) -> Result<()> {
        let first = from_jaspar(pair.first)?;
        let partner = from_jaspar(pair.partner)?;
        let (drawn, _) = windows.partial_shuffle(&mut self.random, 1000);
        let mut records: Vec<Vec<u8>> = drawn.iter().map(|window| window.letters.clone()).collect();
        for (index, record) in records.iter_mut().enumerate() {
            let start = self.random.random_range(0..=LENGTH - first.width() - pair.gap - partner.width());
            self.plant(&first, &mut record[start..])?;
            if index % 100 < percent {
                self.plant(&partner, &mut record[start + first.width() + pair.gap..])?;
            }
        }

        let fasta = self.write_fasta("input.fa", records.iter().map(Vec::as_slice))?;
        let middle = pair.gap + partner.width() / 2;
        let name = |found: &Spacing| {
            let covers =
                found.side == Side::Downstream && (found.gap..found.gap + found.partner.width()).contains(&middle);
            format!("{}{}", found.partner.title(), if covers { "*" } else { "" })
        };
        let names: Vec<String> = self.partners(first, &fasta)?.iter().map(name).collect();
        print!(" {} |", names.join(", "));
        Ok(())
    }
}

fn main() -> Result<()> {
    let folder = std::env::var_os("MOTIFDECK_BENCH_DATA").map_or("target/bench-data".into(), PathBuf::from);
    let motifs = motifdeck::read_motifs("jaspar:vertebrates")?;
    let mut bench = Bench { motifs, scratch: tempfile::tempdir()?, random: Random::seed_from_u64(1) };

    if !std::env::args().any(|argument| argument == "spacing") {
        measure_enrichment(&mut bench, &folder)?;
    }
    bench.random = Random::seed_from_u64(2);
    measure_spacing(&mut bench, &folder)
}

fn measure_spacing(bench: &mut Bench, folder: &Path) -> Result<()> {
    println!("\n| Partners in random windows | 500 | 2,000 | 5,000 |\n|---|---|---|---|");
    for name in GENOMES {
        bench.false_spacings(name, &mut windows_of(&folder.join(name))?)?;
    }

    println!("\n| Pair planted in 1,000 windows | 2% | 5% | 20% |\n|---|---|---|---|");
    for name in GENOMES {
        let mut windows = windows_of(&folder.join(name))?;
        for pair in &PAIRS {
            print!("| {name}, {} and {} |", from_jaspar(pair.first)?.title(), from_jaspar(pair.partner)?.title());
            for percent in [2, 5, 20] {
                bench.planted_pair(pair, percent, &mut windows)?;
            }
            println!();
        }
    }
    Ok(())
}

fn measure_enrichment(bench: &mut Bench, folder: &Path) -> Result<()> {
    let human = folder.join(GENOMES[0]);
    let mut human_windows = windows_of(&human)?;
    println!("| Planted in 5% of 5,000 windows | Leaders | Look-alikes |\n|---|---|--:|");
    for id in ["MA0139", "MA0138", "MA0105", "MA0114", "MA0083"] {
        bench.planted(id, &mut human_windows)?;
    }

    println!("\n| Random windows | 500 | 2,000 | 5,000 |\n|---|---|---|---|");
    for name in GENOMES {
        bench.row(&format!("{name}, as FASTA"), &mut windows_of(&folder.join(name))?, 3, Bench::as_fasta)?;
    }
    bench.row("chrX.fa, as regions", &mut human_windows, 10, |bench, windows| bench.as_regions(windows, &human))?;
    bench.row("Noise, against half the length", &mut human_windows, 10, Bench::noise_against_half_the_length)
}
