//! Variants on the command line and in the workbench, and typing over the locus.

use std::io::Write;

use motifdeck::session::Document;
use motifdeck::tui::Start;

use crate::driver::Driver;
use crate::support::{Folder, column};

const TERT: &str = "CTGGGAGGGCCCGGA[G/A]GGGGCTGGGCCGGGG";
const HEADER: &str = "##fileformat=VCFv4.3\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tA\n";

/// `genome.fa` has an E-box at 21 to 26 of `chr1`, and ten A from 41 on.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("genome.fa", ">chr1\nTTGACCATTGGATTCAGTTGCACGTGCTATTGCCGATAGTAAAAAAAAAACGNNNNTTGACGT\n");
    folder
}

fn vcf(lines: &[&str]) -> String {
    lines
        .iter()
        .fold(HEADER.to_owned(), |text, line| format!("{text}{}\t.\t.\tDP=3\tGT\t0/1\n", line.replace(' ', "\t")))
}

#[test]
fn every_allele_is_scored_or_counted_under_its_reason() {
    let folder = folder();
    let odd = [
        "1 22 a A G,<DEL>,*",
        "1 30 b T T]1:5]",
        "chr2 5 c A C",
        "1 54 d N A",
        "1 23 e C .",
        "1 900 f A C",
        "1 1 g G C",
    ];
    folder.write("calls.vcf", &vcf(&[&["1 24 ok G T"; 40][..], &odd].concat()));
    let ran = folder.run_with_input("variants jaspar:MA0357.1 genome.fa --variants calls.vcf --all", "");
    assert_eq!(column(&ran.out, "variant_id").len(), 41, "{}", ran.err);
    for told in [
        "49 alleles: 41 scored",
        "3 symbolic",
        "1 no change",
        "1 with unknown",
        "first c on line 45: the FASTA has no sequence chr2",
        "first f on line 48: 1:900 lies outside its sequence",
        "first g on line 49: 1:1 is T in the genome",
        "a random substitution would give",
    ] {
        assert!(ran.err.contains(told), "{told} in {}", ran.err);
    }
}

#[test]
fn variants_that_cannot_be_what_was_meant_are_refused_with_the_cause() {
    let folder = folder();
    let command = "variants jaspar:MA0357.1 genome.fa --variants";
    folder.write("swapped.vcf", &vcf(&["1 22 a G A", "1 23 b T C", "1 24 c A G"]));
    folder.fails(&format!("{command} swapped.vcf"), 1, "seem to be swapped");
    folder.write("other.vcf", &vcf(&["1 22 a C G", "1 23 b A T", "1 24 c G A"]));
    let ran = folder.run_with_input(&format!("{command} other.vcf"), "");
    assert!(
        ran.out.is_empty() && ran.err.contains("other.vcf: 2 of 3") && ran.err.contains("another build"),
        "{}",
        ran.err
    );

    let whole = vcf(&["1 22 a A G", "1 23 b C TTG"]);
    folder.write("cut.vcf", &whole[..whole.find("TTG").unwrap() + 2]);
    folder.fails(&format!("{command} cut.vcf"), 1, "line 4: the last line has 5 of its 10 columns");
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zipped.write_all(whole.as_bytes()).unwrap();
    std::fs::write(folder.join("cut.vcf.gz"), &zipped.finish().unwrap()[..70]).unwrap();
    folder.fails(&format!("{command} cut.vcf.gz"), 1, "truncated");

    folder.fails(
        &format!("{command} chr1:64:A>C"),
        1,
        "chr1:64 lies outside its sequence; it is probably another build of the genome, or the FASTA",
    );
    folder.fails(&format!("{command} chr9:4:A>C"), 1, "no sequence chr9");
    folder.fails(&format!("{command} rs12740374"), 2, "give its place and alleles");
    folder.fails(&format!("{command} chr1:22:A"), 1, "needs quotes");
    folder.fails("variants jaspar:MA0357.1 --variants chr1:22:A>G", 1, "needs that genome's FASTA");
    folder.fails("variants jaspar:MA0357.1 genome.fa", 1, "there are no variants");
}

#[test]
fn an_indel_in_a_repeat_has_one_answer_however_it_is_written() {
    let folder = folder();
    let scores = |variant: &str| {
        let table = folder.output(&format!("variants jaspar:urochordates genome.fa --all --variants {variant}"));
        ["motif_id", "ref_score", "alt_score", "ref_start", "alt_start"].map(|name| column(&table, name).join(" "))
    };
    let leftmost = scores("chr1:40:TA>T");
    for variant in ["chr1:49:AA>A", "chr1:45:A>-", "chr1:50:AC>C", "chr1:39:GTAAA>GTAA"] {
        assert_eq!(scores(variant), leftmost, "{variant}");
    }
}

#[test]
fn regions_choose_the_variants_but_do_not_cut_their_windows() {
    let folder = folder();
    folder.write("calls.vcf", &vcf(&["1 22 in A G", "1 25 out T C"]));
    folder.write("peak.bed", "chr1\t21\t23\tsummit\t0\t-\n");
    let command = "variants jaspar:MA0357.1 genome.fa --variants calls.vcf --background uniform";
    let restricted = folder.output(&format!("{command} --regions peak.bed"));
    assert_eq!(
        restricted.lines().skip(1).collect::<Vec<_>>(),
        [format!("{}\tsummit", folder.output(command).lines().nth(1).unwrap())]
    );
}

#[test]
fn one_strand_is_that_of_the_gene_as_in_a_scan() {
    let folder = folder();
    folder.write("gene.bed", "chr1\t0\t40\tgene\t0\t-\n");
    folder.write("cut.fa", &folder.output("sequences genome.fa --regions gene.bed"));
    // The RNA word lies on the minus strand at 11 to 20, and its antisense on the plus strand.
    for input in ["genome.fa --regions gene.bed", "cut.fa --genomic"] {
        assert_eq!(column(&folder.output(&format!("scan iupac:CAACUGAAUC {input}")), "start"), ["11"]);
        let effects = |word: &str| folder.output(&format!("variants iupac:{word} {input} --variants chr1:14:TC>GG"));
        assert_eq!(column(&effects("CAACUGAAUC"), "ref_strand"), ["-"]);
        assert_eq!(column(&effects("GAUUCAGUUG"), "effect").len(), 0);
        folder.output(&format!("mutate iupac:CAACUGAAUC {input} --site chr1:11-20 --target CAACUGAAUC"));
    }
    folder.fails("variants iupac:CAACUGAAUC cut.fa --variants chr1:14:T>G", 1, "--genomic");
}

#[test]
fn a_lack_of_rows_that_says_nothing_is_explained() {
    let folder = folder();
    let told = |arguments: &str| folder.run_with_input(&format!("variants {arguments} -q"), "").err;
    assert!(told("iupac:GCAC genome.fa --variants chr1:22:A>G").contains("too short to pass"));
    assert!(told("jaspar:MA0357.1 --variants A[C/T]G").contains("needs more letters"));
    folder.write("calls.csv", &vcf(&["1 22 a A G"]).replace('\t', ","));
    assert!(told("jaspar:MA0357.1 genome.fa --variants calls.csv").contains("save it with tabs"));
    folder.write("telomere.vcf", &vcf(&["1 0 end A G"]));
    folder.output("variants jaspar:MA0357.1 genome.fa --variants telomere.vcf");
}

#[test]
fn a_vcf_comes_back_whole_with_its_effects_and_reads_again() {
    let folder = folder();
    folder.write("calls.vcf", &vcf(&["1 22 hit A G,<DEL>", "1 5 quiet C A"]));
    let command = |file: &str| format!("variants jaspar:MA0357.1 genome.fa --variants {file}");
    let annotated = folder.output(&format!("{} --format vcf", command("calls.vcf")));
    let lines: Vec<&str> = annotated.lines().collect();
    assert!(lines[1].starts_with("##INFO=<ID=MOTIFDECK,") && lines[2].ends_with("FORMAT\tA"));
    assert!(
        lines[3].starts_with("1\t22\thit\tA\tG,<DEL>\t.\t.\tDP=3;MOTIFDECK=G|MA0357.1|PHO4|weaker|")
            && lines[3].ends_with("GT\t0/1")
    );
    assert_eq!(lines[4], "1\t5\tquiet\tC\tA\t.\t.\tDP=3\tGT\t0/1");

    folder.output(&format!("{} --format vcf -o out.vcf.gz", command("chr1:22:A>G")));
    let blocks = noodles_bgzf::io::Reader::new(std::fs::File::open(folder.join("out.vcf.gz")).unwrap());
    assert!(std::io::read_to_string(blocks).unwrap().contains("##contig=<ID=chr1>"));

    folder.write("again.vcf", &annotated);
    assert_eq!(folder.output(&format!("{} --format vcf", command("again.vcf"))), annotated);
    assert!(
        folder.output(&format!("{} --format vcf", command("chr1:22:A>-"))).contains("chr1\t21\tchr1:22:A>-\tCA\tC\t")
    );
}

#[test]
fn a_pasted_variant_leads_to_the_ets_site_and_its_session_replays() {
    let folder = Folder::new();
    let mut driver = Driver::new(Start::document(Document::default(), Vec::new()));
    driver.paste(TERT).shows("gained Ets-related").shows("a random letter changes").shows("▸ELK4");
    driver.keys("xthis table<enter>").name(&folder, "table.tsv").keys("j<c-s>").name(&folder, "s.toml").keys("4");
    assert_eq!(Driver::new(Start::file(folder.join("s.toml"))).screen(), driver.screen());

    let table = folder.read("table.tsv");
    assert_eq!(folder.output("run s.toml"), table);
    assert_eq!(folder.output(&format!("variants jaspar:vertebrates --variants {TERT}")), table);
    assert!(folder.output("run s.toml --check").starts_with("ok"));
    assert!(table.lines().any(|row| row.contains("\tGABPA\tgained\t")));

    driver
        .keys("/gabpa<enter>")
        .shows("▸GABPA")
        .lacks("ZNF281 ")
        .keys("<esc>Lnematodes<enter>")
        .shows("Variants  103 motifs");

    let mut sample = Driver::sample("tert_c228t");
    sample.shows("▸ELK4").keys("<enter>").shows("ELK4 gained").keys("<esc> ").shows("  ETV7");
}

/// PHO5 is on the minus strand, and the sample opens on the CACGTG at −253, which is 431,199 to 431,204.
#[test]
fn typing_over_a_promoter_is_undone_saved_and_exported() {
    let folder = Folder::new();
    let mut driver = Driver::sample("pho5_promoter");
    driver.keys("*").shows("Typing over −250").shows("CTCACACGTGGGAC");
    driver.keys("t").shows("CTCACACTTGGGAC").shows("hits lost: nuc-1, PHO4, TYE7").shows("−nuc-1");
    driver.keys("u").lacks("hits lost").shows("CTCACACGTGGGAC");
    driver.hurry("a<delete>iggguuucc<esc>").shows("CTCACACACCGGGAC");

    driver.keys("xfigure<enter>").name(&folder, "edited.svg");
    assert!(
        ["lost by the edits", "nuc-1, PHO4, TYE7", "A detail of 100"]
            .iter()
            .all(|text| folder.read("edited.svg").contains(text))
    );
    driver.keys("xfasta<enter>").name(&folder, "edited.fa").keys("xvcf<enter>").name(&folder, "edits.vcf");
    assert!(folder.read("edited.fa").replace('\n', "").contains("CTCACACACCGGGAC"));
    assert!(
        folder.read("edits.vcf").ends_with("II\t431200\tII:431200:AC>GGT\tAC\tGGT\t.\t.\t.\n"),
        "{}",
        folder.read("edits.vcf")
    );

    driver.keys(":another name<enter>").name(&folder, "s.toml").keys("4");
    let mut reopened = Driver::new(Start::file(folder.join("s.toml")));
    reopened.shows("edited").shows("hits lost: nuc-1").keys("9").shows("II:431,200 AC>GGT, in PHO5");
    assert!(!folder.output("run s.toml --show locus").contains("nuc-1"));
    reopened.keys("0@pho3<enter>x").shows("All edits as VCF").lacks("edited sequence");
}

#[test]
fn the_heat_map_and_a_design_say_what_typing_then_does() {
    let mut driver = Driver::sample("pho5_promoter");
    let screen = driver.keys("*").screen();
    let letters = screen.lines().position(|line| line.contains("CTCACACGTGGGAC")).unwrap();
    let column = screen.lines().nth(letters).unwrap().split("CACGTG").next().unwrap().chars().count() + 3;
    for step in 0..5 {
        for (row, letter) in ["a", "c", "g", "t"].into_iter().enumerate() {
            let cell = screen.lines().nth(letters + 1 + row).unwrap().chars().nth(column + step).unwrap();
            let typed = driver.keys(letter).screen();
            let is_lost = typed.lines().any(|line| line.contains("│hits lost") && line.contains("nuc-1"));
            assert_eq!(cell == '−', is_lost, "{letter} at {step} in\n{screen}");
            driver.keys(if typed.contains("edited") { "u" } else { "<left>" });
        }
        driver.keys("<right>");
    }

    driver.keys("<esc>!").shows("Destroy this site of nuc-1").keys("<enter>").shows("gained: none").shows("−nuc-1");
}
