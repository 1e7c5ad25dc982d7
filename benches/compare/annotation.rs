//! Reading an annotation the size of human GENCODE, against only decompressing it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use motifdeck::Progress;
use motifdeck::formats::files;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::inputs::FOLDER;
use crate::measure::{best, duration, heading, peak_memory, ratio, row, run, timed};

const NAME: &str = "gencode-sized.gtf.gz";
/// With 4 transcripts of 6 exons each, this gives GENCODE's 250,000 transcripts and over 3 million lines.
const GENES: usize = 62_000;
/// The first gene has this chromosome to itself, so that a tiny genome fits the annotation.
const SMALL_CHROMOSOME: &str = "chrM";

pub fn reading() {
    if !FOLDER.join(NAME).exists() {
        write_annotation().unwrap();
    }
    let unpack =
        || io::copy(&mut files::open(&FOLDER.join(NAME), &Progress::default()).unwrap(), &mut io::sink()).unwrap();
    let unpacking = best(|| timed(unpack).0);
    let gzip = run(&format!("gzip -t {NAME}"));

    fs::write(FOLDER.join("one-gene.fa"), format!(">{SMALL_CHROMOSOME}\n{}\n", "ACGT".repeat(11_000))).unwrap();
    heading(&["Threads", "Reading", "Against zlib-rs alone", "Against `gzip -t`", "Memory"]);
    for threads in [1, 2] {
        let line = format!("motifdeck sequences one-gene.fa --annotation {NAME} --genes GENE0 -q --threads {threads}");
        let ours = run(&line);
        let memory = format!("{:.0} MB", peak_memory(&line) / 1e6);
        let against = |other: f64| format!("{} of {}", ratio(ours / other), duration(other));
        row(&[threads.to_string(), duration(ours), against(unpacking), against(gzip), memory]);
    }
}

fn write_annotation() -> io::Result<()> {
    let unfinished = FOLDER.join("unfinished.gtf.gz");
    let mut out = BufWriter::new(GzEncoder::new(File::create(&unfinished)?, Compression::default()));
    let mut random = Random::seed_from_u64(1);
    for gene in 0..GENES {
        write_gene(&mut out, gene, &mut random)?;
    }
    out.into_inner()?.finish()?;
    fs::rename(unfinished, FOLDER.join(NAME))
}

fn write_gene(out: &mut impl Write, gene: usize, random: &mut Random) -> io::Result<()> {
    let chromosome = if gene == 0 { SMALL_CHROMOSOME.to_owned() } else { format!("chr{}", 1 + gene / 2700) };
    let start = 2000 + gene % 2700 * 50_000;
    let strand = if gene.is_multiple_of(2) { '+' } else { '-' };
    let mut line = |kind: &str, start: usize, end: usize, attributes: &str| {
        writeln!(out, "{chromosome}\tHAVANA\t{kind}\t{start}\t{end}\t.\t{strand}\t.\t{attributes}")
    };
    let mut id =
        |prefix: &str| format!("{prefix}{:011}.{}", random.random_range(0..1u64 << 32), random.random_range(1..9));

    let gene_id = format!("gene_id \"{}\";", id("ENSG"));
    let names = format!("gene_type \"protein_coding\"; gene_name \"GENE{gene}\";");
    let havana = format!("hgnc_id \"HGNC:{gene}\"; havana_gene \"{}\";", id("OTTHUMG"));
    line("gene", start, start + 40_000, &format!("{gene_id} {names} level 2; {havana}"))?;
    for transcript in 0..4 {
        let first = format!(
            "{gene_id} transcript_id \"{}\"; {names} transcript_type \"protein_coding\"; \
             transcript_name \"GENE{gene}-20{transcript}\";",
            id("ENST")
        );
        let main = if transcript == 0 { " tag \"Ensembl_canonical\"; tag \"MANE_Select\";" } else { "" };
        let last = format!(
            "level 2; protein_id \"{}\"; transcript_support_level \"1\"; tag \"basic\";{main} {havana} \
             havana_transcript \"{}\";",
            id("ENSP"),
            id("OTTHUMT")
        );
        let start = start + 137 * transcript;
        line("transcript", start, start + 39_000, &format!("{first} {last}"))?;
        for exon in 0..6 {
            let attributes = format!("{first} exon_number {exon}; exon_id \"{}\"; {last}", id("ENSE"));
            for kind in ["exon", "CDS"] {
                line(kind, start + 7001 * exon, start + 7001 * exon + 173, &attributes)?;
            }
        }
    }
    Ok(())
}
