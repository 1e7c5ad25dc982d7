//! Regions from the command line: their forms, their columns, and their overlaps.

use std::ops::Range;

use rand::RngExt;

use super::Folder;
use super::coordinates::reverse_complement;
use crate::support::{Random, gzip, pick, random_word, seeded};

const PLACE: &str = "sequence start end strand";
const BOTH_SITES: [&str; 2] = ["chr1 11 18 +", "chr1 31 38 -"];
const SCAN: &str = "scan iupac:GATTACAG";

/// 100 letters, with GATTACAG at 11 on the plus strand and at 31 on the minus strand.
fn chromosome() -> String {
    format!("{0}GATTACAG{0}CCCTGTAATC{1}", "C".repeat(10), "C".repeat(62))
}

fn genome() -> Folder {
    Folder::with(&[("genome.fa", &format!(">chr1\n{}\n", chromosome()))])
}

impl Folder {
    pub(super) fn messages(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments, b"").stderr).unwrap()
    }
}

#[test]
fn each_form_of_regions_finds_sites_at_its_very_edges_and_is_named() {
    let folder = genome();
    for (text, form) in [
        ("chr1\t10\t38\n", "BED (0-based)"),
        ("1\t1e+01\t38\n", "BED (0-based)"),
        ("chr1\t10\t38\tp\t0\t.\t1.5\t2\t3\t4\n", "narrowPeak (0-based)"),
        ("# d = 20\nchr\tstart\tend\tlength\tabs_summit\nchr1\t11\t38\t28\t25\n", "MACS peak table (1-based)"),
        ("#PeakID\tchr\tstart\tend\tstrand\n1\t1\t11\t38\t+\n2\t1\t25\t60\t+\n", "HOMER peak file (1-based)"),
        ("seqnames\tstart\tend\twidth\tstrand\nchr1\t11\t38\t28\t*\n", "GRanges table (1-based)"),
        ("chr1\tsrc\tpeak\t11\t38\t.\t+\t.\tID=a\n", "GFF (1-based)"),
    ] {
        folder.add("regions", text);
        let scan = format!("{SCAN} genome.fa --regions regions");
        assert_eq!(folder.columns(&scan, PLACE), BOTH_SITES, "{text}");
        assert!(folder.messages(&scan).contains(form), "{}", folder.messages(&scan));
    }
    assert_eq!(folder.columns(&format!("{SCAN} genome.fa --regions chr1:11-38"), PLACE), BOTH_SITES);
    assert!(folder.columns(&format!("{SCAN} genome.fa --regions chr1:12-37"), PLACE).is_empty());
}

#[test]
fn another_kind_of_file_given_as_regions_is_called_by_its_name() {
    let folder = genome();
    folder.add("variants", "##fileformat=VCFv4.3\n1\t11\t38\tA\tG\t.\t.\t.\n");
    folder.add("big", b"\xeb\xf2\x89\x87\x04\0\0\0");
    for (file, name) in [("variants", "a VCF file"), ("big", "bigBedToBed"), ("genome.fa", "FASTA")] {
        folder.assert_fails(&format!("{SCAN} genome.fa --regions {file}"), name);
    }
}

#[test]
fn clipping_and_skipping_are_warned_of_even_when_quiet() {
    let folder = genome();
    folder.add("peaks.bed", "chr1\t10\t40\nchr1\t70\t146\nchrUn_1\t5\t50\n");
    let scan = format!("{SCAN} genome.fa --regions peaks.bed --quiet");
    assert_eq!(folder.columns(&scan, PLACE), BOTH_SITES);
    let said = folder.messages(&scan);
    assert!(said.contains("1 region clipped") && said.contains("1 region skipped"), "{said}");
}

#[test]
fn summits_need_a_flank_and_a_flank_needs_regions() {
    let folder = genome();
    folder.add("summits.bed", "chr1\t14\t15\tp1\t5.5\nchr1\t34\t35\tp2\t5.5\n");
    let scan = format!("{SCAN} genome.fa --regions summits.bed");
    assert_eq!(folder.columns(&format!("{scan} --flank 4"), "start region"), ["11 p1", "31 p2"]);
    assert!(folder.columns(&format!("{scan} --flank 3"), "start").is_empty());
    assert!(folder.messages(&scan).contains("--flank"));
    folder.assert_fails(&format!("{SCAN} genome.fa --flank 4"), "--regions");
}

#[test]
fn positions_and_strands_follow_a_gene_on_the_minus_strand() {
    let folder = genome();
    folder.add("gene.bed", "chr1\t5\t50\tg,1\t0\t-\n");
    let scan = format!("{SCAN} genome.fa --regions gene.bed --upstream 20");
    let columns = format!("{PLACE} region rel_position rel_strand");
    assert_eq!(folder.columns(&scan, &columns), ["chr1 11 18 + g,1 12 -", "chr1 31 38 - g,1 -8 +"]);
    assert_eq!(folder.columns(&format!("{scan} --strand +"), PLACE), ["chr1 31 38 -"]);

    for (format, ending) in [
        ("tsv", "\tg,1\t-8\t+\n"),
        ("csv", ",\"g,1\",-8,+\n"),
        ("gff3", ";region=g%2C1;rel_position=-8;rel_strand=+\n"),
        ("jsonl", ",\"region\":\"g,1\",\"rel_position\":-8,\"rel_strand\":\"+\"}\n"),
        ("bed", "\t-\n"),
        ("fimo", "\tGATTACAG\n"),
    ] {
        let output = folder.output(&format!("{scan} --format {format}"));
        assert!(output.ends_with(ending), "{output}");
    }
}

#[test]
fn a_region_without_a_name_among_named_ones_has_none() {
    let folder = genome();
    folder.add("peaks.bed", "chr1\t5\t20\ta\nchr1\t6\t20\tb\nchr1\t7\t20\ta\nchr1\t8\t40\t.\n");
    let scan = format!("{SCAN} genome.fa --regions peaks.bed");
    assert_eq!(folder.columns(&scan, "region"), ["a,b", "NA"]);
    assert!(folder.output(&format!("{scan} --format jsonl")).ends_with(",\"region\":null}\n"));
    let gff3 = folder.output(&format!("{scan} --format gff3"));
    assert!(gff3.contains(";region=a,b\n") && gff3.matches("region=").count() == 1, "{gff3}");
}

#[test]
fn lifted_headers_give_the_genomes_sites() {
    let letters = chromosome();
    let minus = reverse_complement(&letters[25..45]);
    for (fasta, wanted) in [
        (format!(">xx1_chr1_6_45_+\n{}\n", &letters[5..45]), &BOTH_SITES[..]),
        (
            format!(
                ">h_dna range=chr1:6-25 strand=+\n{}\n>h_dna range=chr1:26-45 strand=-\n{minus}\n",
                &letters[5..25]
            ),
            &BOTH_SITES,
        ),
        (format!(">chr1:45-26 (complement)\n{minus}\n"), &BOTH_SITES[1..]),
        (format!(">chr1:26-45 (-)\n{minus}\n"), &BOTH_SITES[1..]),
        (format!(">chr1:5-25(+)_pk1\n{}\n", &letters[5..25]), &BOTH_SITES[..1]),
    ] {
        let folder = Folder::with(&[("peaks.fa", &fasta)]);
        assert_eq!(folder.columns(&format!("{SCAN} peaks.fa --genomic"), PLACE), wanted, "{fasta}");
        for (flags, advises) in [
            ("--format bed", true),
            ("--format gff3", true),
            ("--format tsv", false),
            ("--format bed --genomic", false),
        ] {
            assert_eq!(folder.messages(&format!("{SCAN} peaks.fa {flags}")).contains("--genomic"), advises, "{flags}");
        }
    }
}

#[test]
fn biomart_and_padded_gzip_are_scanned() {
    let folder = Folder::with(&[("mart.fa", &format!(">chr1\n{}\n>G2\nSequence unavailable\n", chromosome()))]);
    assert_eq!(folder.columns(&format!("{SCAN} mart.fa"), PLACE), BOTH_SITES);
    assert!(folder.messages(&format!("{SCAN} mart.fa --quiet")).contains("G2"));

    folder.add("padded.gz", [gzip(format!(">chr1\n{}\n", chromosome()).as_bytes()), vec![0; 512]].concat());
    assert_eq!(folder.columns(&format!("{SCAN} padded.gz"), PLACE), BOTH_SITES);
}

#[test]
fn a_stale_index_changes_nothing_but_a_note() {
    let folder = genome();
    let scan = format!("{SCAN} genome.fa --regions chr1:11-38");
    for (index, is_stale) in
        [("chr1\t100\t6\t100\t101\n", false), ("chr1\t99\t7\t99\t100\n", true), ("chr1\t9\t6\t9\t10\n", true)]
    {
        folder.add("genome.fa.fai", index);
        assert_eq!(folder.columns(&scan, PLACE), BOTH_SITES);
        assert_eq!(folder.messages(&scan).contains("samtools faidx"), is_stale);
    }
}

#[test]
fn sequences_prints_what_the_settings_select() {
    let folder =
        Folder::with(&[("g.fa", ">chr1 first\nAACcgtRTTA\n>chr2\nGG\n"), ("r.bed", "chr1 1 8 b 0 -\nchr1 0 3\n")]);
    assert_eq!(folder.output("sequences g.fa"), ">chr1\nAACcgtNTTA\n>chr2\nGG\n");
    assert_eq!(folder.output("sequences g.fa --regions r.bed"), ">chr1:0-3(.)\nAAC\n>b::chr1:1-8(-)\nANacgGT\n");
    assert_eq!(folder.output("sequences g.fa --regions chr1:4 --flank 3 --mask-lowercase"), ">chr1:0-7(.)\nAACnnnN\n");
    assert_eq!(folder.output("sequences g.fa --regions chr1:6-10 --alphabet rna"), ">chr1:5-10(.)\nuNUUA\n");
}

struct Peak {
    name: String,
    span: Range<usize>,
    sign: char,
}

/// A genome of one chromosome, and named regions on both strands that overlap and nest, in the genome's order.
struct Overlapping {
    letters: String,
    peaks: Vec<Peak>,
    folder: Folder,
}

impl Overlapping {
    fn new(random: &mut Random) -> Self {
        let letters = random_word(random, b"AACGTT", 4000);
        let mut peaks: Vec<Peak> = (0..90)
            .map(|number| {
                let start = random.random_range(0..3600);
                let longest = pick(random, &[8, 60, 60, 400]);
                let span = start..start + random.random_range(1..longest);
                Peak { name: format!("p{number}"), span, sign: pick(random, &['+', '-']) }
            })
            .collect();
        let row = |peak: &Peak| format!("c\t{}\t{}\t{}\t0\t{}\n", peak.span.start, peak.span.end, peak.name, peak.sign);
        let bed: String = peaks.iter().map(row).collect();
        peaks.sort_by_key(|peak| (peak.span.start, peak.span.end));
        let folder = Folder::with(&[("genome.fa", &format!(">c\n{letters}\n")), ("peaks.bed", &bed)]);
        folder.add("peaks.fa", folder.output("sequences genome.fa --regions peaks.bed"));
        Self { letters, peaks, folder }
    }

    /// Every window of three letters on a strand of the genome that `strands` would read in some region.
    fn windows(&self, strands: &str) -> Vec<Window<'_>> {
        let mut windows = Vec::new();
        for start in 0..self.letters.len() - 2 {
            for sign in ['+', '-'] {
                let is_read = |peak: &Peak| strands == "both" || (peak.sign == sign) == (strands == "+");
                let holds = |peak: &&Peak| peak.span.start <= start && start + 3 <= peak.span.end && is_read(peak);
                let peaks: Vec<_> = self.peaks.iter().filter(holds).collect();
                let forward = &self.letters[start..start + 3];
                let word = if sign == '+' { forward.to_owned() } else { reverse_complement(forward) };
                if !peaks.is_empty() {
                    windows.push(Window { start, sign, word, peaks });
                }
            }
        }
        windows
    }

    fn sorted(&self, arguments: &str, columns: &str) -> Vec<String> {
        sorted(self.folder.columns(arguments, columns))
    }
}

struct Window<'a> {
    start: usize,
    sign: char,
    word: String,
    peaks: Vec<&'a Peak>,
}

fn sorted(rows: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort();
    rows
}

#[test]
fn overlapping_regions_give_the_rows_and_q_values_of_a_plain_search() {
    let case = Overlapping::new(&mut seeded(9));
    for strands in ["both", "+", "-"] {
        let windows = case.windows(strands);
        let sites: Vec<_> = windows.iter().filter(|window| window.word == "AAT").collect();
        let q_value = format!("{:.5e}", windows.len() as f64 / 64.0 / sites.len() as f64);
        assert!(sites.iter().any(|site| site.peaks.len() > 2) && q_value.ends_with("e-1"));

        let once = sites.iter().map(|site| {
            let names: Vec<&str> = site.peaks.iter().map(|peak| &*peak.name).collect();
            format!("{} {} {} {q_value}", site.start + 1, site.sign, names.join(","))
        });
        let scan = format!("scan iupac:AAT --cutoff rel:1 --background uniform --strand {strands}");
        let regions = format!("{scan} genome.fa --regions peaks.bed");
        assert_eq!(case.sorted(&regions, "start strand region q_value"), sorted(once), "{strands}");

        let mut for_each = Vec::new();
        for site in &sites {
            for peak in &site.peaks {
                let before =
                    if peak.sign == '+' { site.start - peak.span.start } else { peak.span.end - site.start - 3 };
                let along = if peak.sign == site.sign { '+' } else { '-' };
                let position = before as i64 - 10;
                for_each.push(format!("{} {} {} {position} {along} {q_value}", site.start + 1, site.sign, peak.name));
            }
        }
        for input in [regions, format!("{scan} peaks.fa --genomic")] {
            let rows =
                case.sorted(&format!("{input} --upstream 10"), "start strand region rel_position rel_strand q_value");
            assert_eq!(rows, sorted(for_each.clone()), "{input}");
        }
    }
}

#[test]
fn thinning_sees_across_overlapping_regions() {
    let case = Overlapping::new(&mut seeded(10));
    for strands in ["both", "+"] {
        let windows = case.windows(strands);
        let sites: Vec<_> = windows.iter().filter(|window| window.word == "AAA").collect();
        let place = |site: &&Window<'_>| format!("{} {}", site.start + 1, site.sign);
        let scan = format!(
            "scan iupac:AAA genome.fa --regions peaks.bed --cutoff rel:1 --background uniform --strand {strands}"
        );

        // All sites score the same, so the leftmost wins.
        let mut apart = sites.clone();
        apart.dedup_by(|later, kept| later.start < kept.start + 3);
        let rows = case.folder.columns(&format!("{scan} --keep non-overlapping"), "start strand");
        assert_eq!(rows, apart.iter().map(place).collect::<Vec<_>>(), "{strands}");

        let first_in = |peak: &Peak| sites.iter().find(|site| site.peaks.iter().any(|holder| holder.name == peak.name));
        let mut best = sorted(case.peaks.iter().filter_map(first_in).map(place));
        let with_anchors = case.sorted(&format!("{scan} --keep best-per-sequence --upstream 1"), "start strand");
        assert_eq!(with_anchors, best, "{strands}");
        best.dedup();
        assert!(best.len() < with_anchors.len());
        assert_eq!(case.sorted(&format!("{scan} --keep best-per-sequence"), "start strand"), best, "{strands}");
    }
}

#[test]
fn a_background_counts_each_word_of_overlapping_regions_once() {
    let case = Overlapping::new(&mut seeded(11));
    for strands in ["both", "+"] {
        // The same words, each as a record of its own, have the same transitions.
        let words: String =
            case.windows(strands).iter().enumerate().map(|(n, window)| format!(">{n}\n{}\n", window.word)).collect();
        case.folder.add("words.fa", words);
        let transitions = |input: &str| {
            let model = case.folder.output(&format!("background {input} --order 2 --format inclusive"));
            model.split_once("#transition").unwrap().1.to_owned()
        };
        let wanted = transitions("words.fa --strand +");
        assert_eq!(transitions(&format!("genome.fa --regions peaks.bed --strand {strands}")), wanted);
        assert_eq!(transitions(&format!("peaks.fa --genomic --strand {strands}")), wanted);
    }
}

/// Eight random regions, of which the first is also there as five shifted copies on either strand.
fn shifted_copies() -> Folder {
    let letters = random_word(&mut seeded(12), b"ACGT", 8000);
    let others: String = (1..8).map(|number| format!("c\t{}\t{}\n", number * 1000, number * 1000 + 200)).collect();
    let copy = |shift: usize| format!("c\t{}\t{}\t.\t0\t{}\n", 10 * shift, 160 + 10 * shift, ["+", "-"][shift % 2]);
    let copies: String = (0..5).map(copy).collect();
    let folder = Folder::with(&[
        ("genome.fa", &format!(">c\n{letters}\n")),
        ("copies.bed", &(copies + &others)),
        ("joined.bed", &format!("c\t0\t200\n{others}")),
        ("word", &letters[90..102]),
    ]);
    folder.add("copies.fa", folder.output("sequences genome.fa --regions copies.bed"));
    folder
}

#[test]
fn shifted_copies_of_a_region_are_one_sequence_to_evaluation_and_discovery() {
    let folder = shifted_copies();
    for command in ["evaluate word", "discover -w 14 -r 6 --sites /dev/stdout"] {
        let against_the_genome = |regions: &str| folder.output(&format!("{command} genome.fa --regions {regions}"));
        assert_eq!(against_the_genome("copies.bed"), against_the_genome("joined.bed"), "{command}");

        // A FASTA file has no genome to be compared with, so the three can only agree against a shuffle.
        let command = format!("{command} --control shuffle");
        let wanted = folder.output(&format!("{command} genome.fa --regions joined.bed"));
        for input in ["genome.fa --regions copies.bed", "copies.fa --genomic"] {
            assert_eq!(folder.output(&format!("{command} {input}")), wanted, "{command} {input}");
        }
        assert_ne!(folder.output(&format!("{command} copies.fa")), wanted);
    }
}

#[test]
fn records_with_one_place_but_other_letters_are_no_copies() {
    let random = &mut seeded(13);
    let fasta: String =
        (0..6).map(|number| format!(">s{number}::chr1:0-80\n{}GATTACAG\n", random_word(random, b"ACGT", 72))).collect();
    let folder = Folder::with(&[("species.fa", &fasta)]);
    assert_eq!(
        folder.columns("evaluate iupac:GATTACAG species.fa --genomic --cutoff rel:1", "sequences_with_hit"),
        ["6"]
    );
}

#[test]
fn a_site_that_only_a_second_allele_has_gets_a_q_value() {
    let flank = random_word(&mut seeded(14), b"ACGT", 40);
    let fasta = format!(">ref::chr1:0-48\n{flank}GATTTCAG\n>alt::chr1:0-48\n{flank}GATTACAG\n");
    let folder = Folder::with(&[("alleles.fa", &fasta)]);
    let q_value = format!("alt {:.5e}", 82.0 / 65_536.0);
    assert_eq!(folder.columns(&format!("{SCAN} alleles.fa --genomic --cutoff rel:1"), "region q_value"), [q_value]);
}

#[test]
fn a_session_of_format_1_prints_the_columns_that_it_printed() {
    let folder = genome();
    folder.add("peaks.bed", "chr1\t5\t50\tp1\t0\t+\n");
    let session = |format| {
        let settings = "[settings]\nregions = \"peaks.bed\"\nupstream = 20\n[[input]]\npath = \"genome.fa\"\n";
        folder.add("run.toml", format!("format = {format}\n{settings}[[motif]]\nid = \"m\"\nmatrix = \"GATTACAG\"\n"));
        folder.output("run run.toml")
    };
    assert!(session(1).contains("\tq_value\trel_position\n") && session(1).ends_with("\t5\n"));
    assert!(session(2).contains("\tq_value\tregion\trel_position\trel_strand\n"));
}

#[test]
fn a_session_keeps_typed_regions_and_the_flank() {
    let folder = genome();
    let rows =
        folder.output(&format!("{SCAN} genome.fa --regions chr1:15-15(-);chr1:35 --flank 4 --save-session run.toml"));
    assert_eq!(rows.lines().count(), 3);
    assert_eq!(folder.output("run run.toml"), rows);
    folder.output("run run.toml --check");
}
