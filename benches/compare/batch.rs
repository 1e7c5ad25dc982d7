//! The command line, from file to file.

use std::io::Read;

use motifdeck::text::{brief, grouped};

use crate::inputs::{self, FOLDER, for_moods, for_peer, jaspar};
use crate::measure::{LIKE_PEERS, best, duration, heading, lines_out, peak_memory, ratio, row, run, timed};

const COLUMNS: [&str; 6] = ["Work", "motifdeck", "Peer", "Peer's time", "Ratio", "Rows: ours, theirs"];

fn beside(work: &str, ours: &str, peers: &[(&str, String)]) {
    let (seconds, rows) = (run(&format!("motifdeck scan {ours} --threads 1 --quiet")), lines_out() - 1);
    for (peer, line) in peers {
        let theirs = run(line);
        row(&[
            work,
            &duration(seconds),
            peer,
            &duration(theirs),
            &ratio(theirs / seconds),
            &format!("{}; {}", grouped(rows), grouped(lines_out())),
        ]);
    }
}

fn beside_both(work: &str, query: &str, input: &str) {
    let motifs = jaspar(query);
    let lightmotif =
        format!("peers.py scan {} {input}", for_peer(motifs.iter().map(|motif| (&**motif, &motif.table, 0.0))));
    let moods = format!("moods-dna.py -m {} -s {input} -p 1e-4 --ps 0.1 --batch", for_moods(&motifs));
    beside(work, &format!("jaspar:{query} {input} {LIKE_PEERS}"), &[("lightmotif", lightmotif), ("MOODS", moods)]);
}

pub fn file_to_file() {
    heading(&COLUMNS);
    beside_both("MA0017.3, chrX (70 Mb)", "MA0017.3", "chrX.fa");
    beside_both("MA0139.2, chrX", "MA0139.2", "chrX.fa");
    beside_both("MA0052.5 (AT-rich), Plasmodium (23 Mb)", "MA0052.5", "plasmodium.fa");
    beside_both("MA0017.3, 50,000 × 200 bp", "MA0017.3", &inputs::peaks(50_000));
    beside_both("MA0017.3, 500 × 200 bp", "MA0017.3", &inputs::peaks(500));
}

pub fn library() {
    heading(&COLUMNS);
    beside_both("1,019 vertebrate motifs × 10 Mb", "vertebrates", &inputs::megabases(10));
}

pub fn per_record() {
    // MOODS takes ten minutes for the 50,000, so `RECORDS=2000` asks for fewer.
    let records = std::env::var("RECORDS").map_or(50_000, |records| records.parse().unwrap());
    let (input, matrix) = (inputs::varied(records), for_moods(&jaspar("MA0017.3")));
    let ours = format!("jaspar:MA0017.3 {input} --background record --pseudocount total:0.1 --cutoff p:1e-4");
    heading(&COLUMNS);
    beside(
        &format!("{} records, each on its own background", grouped(records)),
        &ours,
        &[("MOODS", format!("moods-dna.py -m {matrix} -s {input} -p 1e-4 --ps 0.1"))],
    );
}

pub fn resources() {
    let scan = |rest: &str| format!("motifdeck scan --quiet {rest}");
    heading(&["Work", "Measured", "Against", "Ratio"]);
    let decompress = || {
        let (mut source, mut buffer) = (
            flate2::read::MultiGzDecoder::new(std::fs::File::open(FOLDER.join("chrX.fa.gz")).unwrap()),
            vec![0; 1 << 17],
        );
        while source.read(&mut buffer).unwrap() > 0 {}
    };
    let alone = [("zlib-rs alone", best(|| timed(decompress).0)), ("`gzip -t`", run("gzip -t chrX.fa.gz"))];
    let zipped = run(&scan("jaspar:MA0017.3 chrX.fa.gz --threads 1"));
    for (name, seconds) in alone {
        row(&[
            "Scan of gzipped chrX",
            &duration(zipped),
            &format!("{name}: {}", duration(seconds)),
            &ratio(zipped / seconds),
        ]);
    }
    let library = format!("jaspar:vertebrates {}", inputs::megabases(10));
    for (work, rest) in [
        ("1,019 motifs × 10 Mb", &*library),
        ("JASPAR urochordates × chrX", "jaspar:urochordates chrX.fa"),
        ("One motif, chrX", "jaspar:MA0017.3 chrX.fa"),
    ] {
        let [one, two] = [1, 2].map(|threads| run(&scan(&format!("{rest} --threads {threads}"))));
        row(&[format!("Two threads: {work}"), duration(two), format!("one: {}", duration(one)), ratio(one / two)]);
    }
    for (name, input, step) in [("chrX", "chrX.fa".to_owned(), 25), ("3 Gb", inputs::genome(), 200)] {
        let [one, two] = crate::rescan::median_on_one_and_two_threads(&input, step);
        row(&[
            format!("Two threads: rescan of {name}"),
            duration(two),
            format!("one: {}", duration(one)),
            ratio(one / two),
        ]);
    }

    println!();
    heading(&["Scan of chrX", "Hits", "Peak memory", "Bytes a base"]);
    for cutoff in ["p:1e-4", "p:1e-2", "p:0.1", "q:0.5"] {
        let bytes = peak_memory(&scan(&format!("jaspar:MA0017.3 chrX.fa --threads 1 --format bed --cutoff {cutoff}")));
        row(&[cutoff, &grouped(lines_out()), &format!("{:.1} MB", bytes / 1e6), &brief(bytes / 70e6, 2)]);
    }
}
