//! The real sequences, and the inputs that are cut from them on first use.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use motifdeck::formats::motif_source;
use motifdeck::motif::{Motif, Table};
use motifdeck::session::{Document, Settings};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

pub static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("target/bench-data");
    let folder = std::env::var_os("MOTIFDECK_BENCH_DATA").map_or_else(default, PathBuf::from);
    assert!(folder.join("chrX.fa").exists(), "run benches/setup.sh first");
    folder.canonicalize().unwrap()
});

fn letters_of(name: &str) -> Vec<u8> {
    fs::read_to_string(FOLDER.join(name))
        .unwrap()
        .lines()
        .filter(|line| !line.starts_with('>'))
        .flat_map(str::bytes)
        .collect()
}

static CHR_X: LazyLock<Vec<u8>> = LazyLock::new(|| letters_of("chrX.fa"));

/// Writes `records` as `name`, unless that is there already, and returns the name.
fn fasta(name: String, records: impl FnOnce(&mut dyn FnMut(&[u8]))) -> String {
    if !FOLDER.join(&name).exists() {
        let (mut out, mut number) = (BufWriter::new(File::create(FOLDER.join("unfinished")).unwrap()), 0);
        // HOMER needs the names of an input and its control to differ.
        let stem = name.trim_end_matches(".fa");
        records(&mut |letters| {
            number += 1;
            writeln!(out, ">{stem}_{number}").unwrap();
            letters.chunks(60).try_for_each(|line| out.write_all(line).and_then(|()| out.write_all(b"\n"))).unwrap();
        });
        out.flush().unwrap();
        fs::rename(FOLDER.join("unfinished"), FOLDER.join(&name)).unwrap();
    }
    name
}

/// A window of `source` without an unknown letter.
fn window<'a>(source: &'a [u8], length: usize, random: &mut Random) -> &'a [u8] {
    std::iter::repeat_with(|| &source[random.random_range(0..source.len() - length)..][..length])
        .find(|letters| !letters.contains(&b'N'))
        .unwrap()
}

/// 200-letter windows of chrX, two in three with a CTCF site near the middle, as in a ChIP-seq experiment.
pub fn peaks(count: usize) -> String {
    let (mut random, ctcf) = (Random::seed_from_u64(1), &jaspar("MA0139.2")[0].table.normalised());
    fasta(format!("peaks{count}.fa"), |record| {
        for number in 0..count {
            let (mut letters, start) = (window(&CHR_X, 200, &mut random).to_vec(), random.random_range(70..115));
            for (letter, shares) in letters[start..].iter_mut().zip(ctcf.columns()).filter(|_| number % 3 > 0) {
                let luck: f64 = random.random();
                *letter = b"ACGT"[(1..4).filter(|&code| shares[..code].iter().sum::<f64>() <= luck).count()];
            }
            record(&letters);
        }
    })
}

/// As many windows of chrX as [`peaks`] gives, with no site planted.
pub fn unbound(count: usize) -> String {
    let mut random = Random::seed_from_u64(3);
    fasta(format!("unbound{count}.fa"), |record| {
        for _ in 0..count {
            record(window(&CHR_X, 200, &mut random));
        }
    })
}

/// Records of 100 to 500 letters from human, Plasmodium (19 % GC) and E. coli (51 %).
pub fn varied(count: usize) -> String {
    fasta(format!("varied{count}.fa"), |record| {
        let (mut random, sources) = (
            Random::seed_from_u64(2),
            ["chrX.fa", "plasmodium.fa", "ecoli.fa"].map(|name| letters_of(name).to_ascii_uppercase()),
        );
        for source in sources.iter().cycle().take(count) {
            let length = random.random_range(100..=500);
            record(window(source, length, &mut random));
        }
    })
}

/// One record of chrX.
pub fn megabases(count: usize) -> String {
    fasta(format!("chrX_{count}Mb.fa"), |record| record(&CHR_X[20_000_000..][..count * 1_000_000]))
}

/// One record that repeats `unit`.
pub fn tandem_repeat(unit: &str, megabases: usize) -> String {
    let letters = unit.bytes().cycle().take(megabases * 1_000_000);
    fasta(format!("{unit}_{megabases}Mb.fa"), |record| record(&letters.collect::<Vec<_>>()))
}

/// 2,000 letters of chrX.
pub fn promoter() -> String {
    fasta("promoter.fa".to_owned(), |record| record(&CHR_X[47_440_000..][..2000]))
}

/// So many letters of chrX, which start with those of [`promoter`].
pub fn locus(letters: usize) -> String {
    fasta(format!("locus{letters}.fa"), |record| record(&CHR_X[47_440_000..][..letters]))
}

fn first_name(fasta: &str) -> String {
    let text = fs::read_to_string(FOLDER.join(fasta)).unwrap();
    text.lines().next().unwrap()[1..].to_owned()
}

/// A BED file of 200-letter regions, evenly spread over `megabases(10)`.
pub fn regions(count: usize) -> String {
    let name = format!("regions{count}.bed");
    let sequence = first_name(&megabases(10));
    let line = |number: usize| {
        let start = number * (9_999_800 / count);
        format!("{sequence}\t{start}\t{}\tpeak{number}\n", start + 200)
    };
    fs::write(FOLDER.join(&name), (0..count).map(line).collect::<String>()).unwrap();
    name
}

/// A GTF file of up to 5,000 genes in `megabases(10)`, one in every 2,000 letters.
pub fn genes(count: usize) -> String {
    let name = format!("genes{count}.gtf");
    let sequence = first_name(&megabases(10));
    let mut text = String::new();
    for number in 0..count {
        let start = 1100 + number * 1998;
        let strand = if number.is_multiple_of(2) { '+' } else { '-' };
        let attributes = format!("gene_id \"G{number}\"; transcript_id \"T{number}\";");
        text += &format!("{sequence}\tmade\ttranscript\t{start}\t{}\t.\t{strand}\t.\t{attributes}\n", start + 500);
    }
    fs::write(FOLDER.join(&name), text).unwrap();
    name
}

/// A VCF for `genome`, which [`megabases`] made, with a seeded substitution in every `spacing` letters.
pub fn substitutions(genome: &str, count: usize, spacing: usize) -> String {
    let name = format!("substitutions{count}.vcf");
    let mut random = Random::seed_from_u64(4);
    let sequence = first_name(genome);
    let mut text = "##fileformat=VCFv4.3\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n".to_owned();
    for number in 0..count {
        let offset = number * spacing + random.random_range(0..spacing);
        if let Some(code) = b"ACGT".iter().position(|&letter| letter == CHR_X[20_000_000 + offset]) {
            let [reference, alternative] =
                [code, code + random.random_range(1..4)].map(|code| char::from(b"ACGT"[code % 4]));
            text += &format!("{sequence}\t{}\tv{number}\t{reference}\t{alternative}\t.\t.\t.\n", offset + 1);
        }
    }
    fs::write(FOLDER.join(&name), text).unwrap();
    name
}

/// 3 Gb: chrX 43 times.
pub fn genome() -> String {
    fasta("genome.fa".to_owned(), |record| (0..43).for_each(|_| record(&CHR_X)))
}

pub fn jaspar(query: &str) -> Vec<Arc<Motif>> {
    motif_source::read(format!("jaspar:{query}").as_ref(), &[], Default::default())
        .unwrap()
        .motifs
        .into_iter()
        .map(Arc::new)
        .collect()
}

/// What the workbench opens for `motifdeck jaspar:QUERY INPUT`.
pub fn document(query: &str, input: &str, settings: Settings) -> Document {
    Document::new(jaspar(query).iter().map(|motif| &**motif), vec![FOLDER.join(input)], settings)
}

pub fn ctcf_in_peaks(count: usize) -> Document {
    document("MA0139.2", &peaks(count), Settings::default())
}

/// Writes motifs for `peers.py`: each with the table and the threshold that it is to use.
pub fn for_peer<'a>(motifs: impl Iterator<Item = (&'a Motif, &'a Table, f64)>) -> &'static str {
    let describe = |(motif, table, threshold): (&Motif, &Table, f64)| serde_json::json!({ "id": motif.id, "letters": str::from_utf8(motif.alphabet.letters()).unwrap(), "rows": rows(table), "threshold": threshold });
    fs::write(FOLDER.join("motifs.json"), motifs.map(describe).collect::<serde_json::Value>().to_string()).unwrap();
    "motifs.json"
}

/// Writes a file of counts for each motif, as MOODS wants them, and returns the names.
pub fn for_moods(motifs: &[Arc<Motif>]) -> String {
    fs::create_dir_all(FOLDER.join("pfm")).unwrap();
    let write = |motif: &Arc<Motif>| {
        let lines = rows(&motif.table)
            .into_iter()
            .map(|row| row.iter().map(|count| format!("{count} ")).collect::<String>() + "\n");
        fs::write(FOLDER.join(format!("pfm/{}", motif.id)), lines.collect::<String>()).unwrap();
        format!("pfm/{} ", motif.id)
    };
    motifs.iter().map(write).collect()
}

fn rows(table: &Table) -> Vec<Vec<f64>> {
    (0..table.letters()).map(|letter| table.columns().map(|column| column[letter]).collect()).collect()
}
