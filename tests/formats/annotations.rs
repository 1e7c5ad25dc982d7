//! Genes as each annotation's makers write them, and lists of their names as people save them.

use motifdeck::formats::annotation::{self, Annotation, Lookup, PromoterRule, Target, Window, gene_list};
use motifdeck::formats::content::{Content, FileFormat};
use motifdeck::formats::files;
use motifdeck::{Progress, Result};
use rand::RngExt;

use crate::support::{as_file_text, assert_refused, gzip, pick, resaved, seeded};

/// Rows of `chromosome type start end strand attributes`, with the other columns filled in.
pub fn features(rows: &[impl AsRef<str>]) -> String {
    let line = |row: &str| match row.splitn(6, ' ').collect::<Vec<_>>()[..] {
        [chromosome, kind, start, end, strand, attributes] => {
            format!("{chromosome}\tsource\t{kind}\t{start}\t{end}\t.\t{strand}\t.\t{attributes}\n")
        }
        _ => panic!("{row}"),
    };
    rows.iter().map(|row| line(row.as_ref())).collect()
}

fn read_bytes(bytes: &[u8]) -> Result<Annotation> {
    annotation::read(files::decode(bytes)?, &Progress::default())
}

fn read(rows: &[impl AsRef<str>]) -> Annotation {
    read_bytes(features(rows).as_bytes()).unwrap()
}

/// The 1-based starts that `name` comes to.
#[track_caller]
fn starts(annotation: &Annotation, name: &str, rule: PromoterRule) -> Vec<i64> {
    let Lookup::Found(target) = annotation.find(name) else { panic!("{name}: {:?}", annotation.find(name)) };
    annotation.promoters(target, rule).iter().map(|promoter| promoter.start + 1).collect()
}

/// `wanted` is names with their starts, as in `a=100 b=200`. The order of the rows must not matter.
#[track_caller]
fn assert_starts(rows: &[&str], genes: usize, wanted: &str) {
    let reversed: Vec<&str> = rows.iter().rev().copied().collect();
    for annotation in [read(rows), read(&reversed)] {
        assert_eq!(annotation.genes().len(), genes, "{:?}", annotation.genes());
        for (name, start) in wanted.split(' ').map(|pair| pair.split_once('=').unwrap()) {
            assert_eq!(starts(&annotation, name, PromoterRule::default()), [start.parse::<i64>().unwrap()], "{name}");
        }
    }
}

const GENCODE: [&str; 8] = [
    r#"chrX gene 100 900 - gene_id "ENSG01.5"; gene_name "SHOX"; level 2;"#,
    r#"chrX transcript 100 900 - gene_id "ENSG01.5"; transcript_id "ENST01.1"; gene_name "SHOX"; tag "basic";"#,
    r#"chrX exon 100 900 - gene_id "ENSG01.5"; transcript_id "ENST01.1"; gene_name "SHOX"; exon_number 1;"#,
    r#"chrX transcript 100 800 - gene_id "ENSG01.5"; transcript_id "ENST02.1"; tag "Ensembl_canonical";"#,
    r#"chrX transcript 100 700 - gene_id "ENSG01.5"; transcript_id "ENST03.2"; tag "basic"; tag "MANE_Select";"#,
    r#"chrX transcript 300 700 - gene_id "ENSG01.5"; transcript_id "ENST04.1";"#,
    r#"chrY gene 150 950 - gene_id "ENSG01.5_PAR_Y"; gene_name "SHOX";"#,
    r#"chrX gene 2000 2900 + gene_id "ENSG02.1"; gene_name "OTHER";"#,
];

#[test]
fn gencode_starts_at_the_mane_transcript_unless_another_is_named() {
    assert_starts(
        &GENCODE,
        3,
        "SHOX=700 shox=700 ENSG01=700 ENSG01.5=700 ENSG01.9=700 ENST01=900 ENST02.1=800 OTHER=2000",
    );
    let rule = PromoterRule { all_starts: true, ..PromoterRule::default() };
    assert_eq!(starts(&read(&GENCODE), "SHOX", rule), [900, 800, 700]);
    assert_eq!(starts(&read(&GENCODE), "OTHER", rule), [2000]);
}

#[test]
fn ensembl_and_refseq_gff3_are_found_without_their_prefixes() {
    let ensembl = [
        "1 ncRNA_gene 100 900 + ID=gene:ENSG01;Name=XIST;gene_id=ENSG01;version=3",
        "1 lnc_RNA 200 900 + ID=transcript:ENST01;Parent=gene:ENSG01;tag=basic,Ensembl_canonical",
        "1 exon 200 900 + Parent=transcript:ENST01",
        "1 biological_region 5 9 + logic_name=cpg",
    ];
    assert_starts(&ensembl, 1, "XIST=200 ENSG01=200 gene:ENSG01=200 ENSG01.3=200 ENST01=200");
    let refseq = [
        "NC_1.1 gene 100 900 + ID=gene-TP53;Name=TP53;gene=TP53;gene_synonym=LFS1,P53",
        "NC_1.1 mRNA 150 900 + ID=rna-NM_000546.6;Parent=gene-TP53;tag=MANE Select",
        "NT_2.1 gene 10 90 + ID=gene-TP53-2;Name=TP53;gene=TP53",
        "NC_1.1 gene 2000 2080 + ID=gene-MIR21;Name=MIR21",
        "NC_1.1 primary_transcript 2000 2080 + ID=rna-NR_1.1;Parent=gene-MIR21",
        "NC_1.1 miRNA 2010 2030 + ID=rna-MIR21;Parent=rna-NR_1.1",
    ];
    assert_starts(&refseq, 3, "TP53=150 LFS1=150 NM_000546=150 NM_000546.5=150 MIR21=2000");
}

#[test]
fn bacterial_genes_need_no_transcripts_and_prokka_needs_no_genes() {
    let refseq = [
        "c gene 100 400 - ID=gene-b2699;Name=recA;gene=recA;gene_synonym=ECK2694,lexB;locus_tag=b2699",
        "c CDS 100 400 - ID=cds-NP_1.1;Parent=gene-b2699;Name=NP_1.1;gene=recA",
        "c pseudogene 500 600 - ID=gene-b1;Name=yaaP",
        "c pseudogene 700 800 - ID=gene-b1;Name=yaaP",
    ];
    assert_starts(&refseq, 2, "recA=400 RECA=400 b2699=400 lexB=400 yaaP=800");
    let prokka = ["c CDS 100 400 + ID=P_001;Name=dnaA;gene=dnaA;locus_tag=P_001", "c tRNA 500 570 - ID=P_002"];
    assert_starts(&prokka, 2, "dnaA=100 P_001=100 P_002=570");
    assert_eq!(read_bytes((features(&prokka) + "##FASTA\n>c\nACGT").as_bytes()).unwrap().genes().len(), 2);
}

#[test]
fn model_organisms_keep_their_symbols_in_different_places() {
    let worm = [
        "I gene 100 900 - ID=Gene:WBGene01;Name=WBGene01;locus=homt-1;sequence_name=Y74C9A.3",
        "I mRNA 100 850 - ID=Transcript:Y74C9A.3.1;Parent=Gene:WBGene01",
        "I intron 200 300 - Name=RNASeq intron",
        // The lines of its transcript and gene lie outside the excerpt.
        "I exon 2000 2100 - Parent=Transcript:F56C11.1.2",
    ];
    assert_starts(&worm, 1, "homt-1=900 WBGene01=900 Y74C9A.3=900 Y74C9A.3.1=850");
    assert_eq!(read(&worm).genes()[0].name(), "homt-1");
    assert_eq!(read(&worm).find("Y74C9A.2"), Lookup::Missing);

    assert_starts(
        &["2L gene 100 900 + ID=FBgn01;Name=l%282%29gl;Alias=CG2671,a%2Cb"],
        1,
        "l(2)gl=100 CG2671=100 a,b=100",
    );
    let tair = [
        "Chr1 gene 100 900 + ID=AT1G01010;Note=protein_coding_gene;Name=AT1G01010",
        "Chr1 mRNA 120 900 + ID=AT1G01010.2;Parent=AT1G01010;Name=AT1G01010.2;Index=1",
        "Chr1 CDS 200 900 + Parent=AT1G01010.2,AT1G01010.2-Protein;",
    ];
    assert_starts(&tair, 1, "At1g01010=100 AT1G01010.2=120");
}

#[test]
fn exons_alone_imply_their_genes_even_among_genes_with_lines_of_their_own() {
    let rows = [
        r#"c gene 1 5000 - gene_id "host";"#,
        r#"c transcript 1 5000 - gene_id "host"; transcript_id "t1";"#,
        r#"c exon 100 200 - gene_id "GFP"; transcript_id "t10";"#,
        r#"c exon 300 400 - gene_id "GFP"; transcript_id "t10";"#,
        r#"c exon 300 450 - gene_id "GFP"; transcript_id "t11";"#,
    ];
    assert_starts(&rows, 2, "GFP=450 t10=400 host=5000");
    assert_starts(&["c exon 10 20 + Parent=t1", "c exon 30 40 + Parent=t1"], 1, "t1=10");
}

#[test]
fn augustus_names_genes_and_transcripts_with_a_bare_word() {
    let annotation = read(&[
        "c gene 100 900 + g1",
        "c transcript 100 900 + g1.t1",
        r#"c CDS 300 900 + transcript_id "g1.t1"; gene_id "g1";"#,
        "c transcript 200 900 + g1.t2",
    ]);
    assert_eq!(annotation.genes().len(), 1);
    assert_eq!(starts(&annotation, "g1", PromoterRule { all_starts: true, ..PromoterRule::default() }), [100, 200]);
}

#[test]
fn a_symbol_beats_an_alias_and_case_decides_only_where_it_must() {
    let rows = [
        "c gene 100 200 + ID=g1;Name=dl;Alias=x1,H",
        "c gene 300 400 + ID=g2;Name=Dl;Alias=x1",
        "c gene 500 600 + ID=g3;Name=H",
    ];
    assert_starts(&rows, 3, "dl=100 Dl=300 H=500");
    for name in ["DL", "x1"] {
        assert_eq!(read(&rows).find(name), Lookup::Ambiguous(vec![Target::gene(0), Target::gene(1)]));
    }
}

#[test]
fn an_annotation_reads_the_same_however_it_was_saved() {
    // It is long enough for lines to straddle the chunks that are read.
    let many: Vec<String> =
        (1..9000).map(|n| format!("c gene {n} {} + gene_id \"g{n}\"; gene_name \"N{n}\";", n + 9)).collect();
    let text = features(&GENCODE) + &features(&many);
    let clean = read_bytes(text.as_bytes()).unwrap();
    assert_eq!(clean.genes().len(), 9002);
    for (how, bytes) in resaved(&text) {
        assert_eq!(read_bytes(&bytes).unwrap().genes(), clean.genes(), "{how}");
    }
}

#[test]
fn attributes_of_no_use_neither_hide_names_nor_pass_for_them() {
    let gene = |attributes: &str| read_bytes(format!("c\t.\tgene\t1\t9\t.\t+\t.\t{attributes}\n").as_bytes());
    for attributes in [
        r#"level 2; gene_id "g"; note "x"; gene_name "N"; source "y""#,
        r#" gene_id "g";level 2 ;gene_name N"#,
        r#"gene_id "g"; gene_name "N"; note "was; gene_name M; once";"#,
        r#"gene_id "g"; note "x" gene_name "N";"#,
        r#"gene_id "g"; note "a\\b"; gene_name "N";"#,
    ] {
        let annotation = gene(attributes).unwrap();
        assert_eq!((&*annotation.genes()[0].id, annotation.genes()[0].name()), ("g", "N"), "{attributes}");
    }
    for attributes in [r#"gene_id "g"; note "open;"#, r#"gene_id "g"; note;"#] {
        assert_refused(gene(attributes), 1, "last column");
    }
}

#[test]
fn a_faulty_annotation_is_refused_with_its_line() {
    let text = features(&GENCODE);
    assert_refused(read_bytes(&text.as_bytes()[..text.len() - 5]), 8, "truncated");
    assert_refused(read_bytes(&text.as_bytes()[..text.len() - 50]), 8, "truncated");
    let packed = gzip(text.as_bytes());
    assert_refused(read_bytes(&packed[..packed.len() - 20]), None, "truncated");
    assert_refused(read_bytes(text.replace("2000", "2e3").as_bytes()), 8, "whole numbers");
    assert_refused(read_bytes(text.replace("2000", "3000").as_bytes()), 8, "after its end");
    assert_refused(read_bytes(features(&["c peak 1 9 + ID=p"]).as_bytes()), None, "no genes");
    assert_refused(read_bytes(b">chr1\nACGT\n"), None, "not a GTF or GFF3");
    assert_refused(read_bytes(b"chr1\t10\t200\n"), None, "--regions");
}

#[test]
fn a_promoter_stops_where_a_walk_upstream_meets_another_gene() {
    let mut random = seeded(1);
    let mut gene = |number| {
        let start = random.random_range(1..6000);
        let end = start + random.random_range(0..250);
        format!("{} gene {start} {end} {} ID=g{number}", pick(&mut random, &["a", "b"]), pick(&mut random, &["+", "-"]))
    };
    let annotation = read(&(0..150).map(&mut gene).collect::<Vec<_>>());
    let rule =
        PromoterRule { window: Window { upstream: 80, downstream: 7 }, stop_at_neighbour: true, all_starts: false };

    for (index, gene) in annotation.genes().iter().enumerate() {
        let step = if gene.strand.sign() == "+" { -1 } else { 1 };
        let is_taken = |position: i64| {
            annotation.genes().iter().any(|other| {
                let is_host = other.span.start <= gene.span.start && gene.span.end <= other.span.end;
                let is_antisense = other.strand != gene.strand && other.span.contains(&gene.start());
                other.chromosome == gene.chromosome && other.span.contains(&position) && !is_host && !is_antisense
            })
        };
        let upstream =
            (1..=80).map(|distance| gene.start() + step * distance).take_while(|&position| !is_taken(position));
        let mut wanted: Vec<i64> = upstream.chain((0..7).map(|distance| gene.start() - step * distance)).collect();
        wanted.sort_unstable();
        assert_eq!(annotation.promoters(Target::gene(index), rule)[0].span.clone().collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn a_list_gives_the_same_names_however_it_was_saved() {
    let annotation = read(&["c gene 1 9 + ID=PHO5", "c gene 11 19 + ID=recA", "c gene 21 29 + ID=ARG5%2C6"]);
    for text in [
        "PHO5\nrecA\nARG5,6\n",
        "PHO5, recA ARG5,6\n",
        "gene\nPHO5\nrecA\nARG5,6\n",
        "# up in low phosphate\nPHO5 acid phosphatase\n  recA\nARG5,6\tbifunctional\n",
        "Gene stable ID,log2FC\nPHO5,2.5\nrecA,-1\n\"ARG5,6\",3\n,\n",
        "Table 1;;\n;;\nSymbol;fold;p\nPHO5;2,5;0,01\nrecA;1,5;0,2\n\"ARG5,6\";3;0\n",
        "\"\",\"x\"\n\"1\",\"PHO5\"\n\"2\",\"recA\"\n\"3\",\"ARG5,6\"\n",
        "\"\",\"baseMean\"\n\"PHO5\",10\n\"recA\",20\n\"ARG5,6\",30\n",
        "'PHO5'\n'recA'\n'ARG5,6'\n",
    ] {
        for (how, bytes) in resaved(text) {
            let text = as_file_text(&bytes).unwrap();
            assert_eq!(gene_list::read(&text, Some(&annotation)), ["PHO5", "recA", "ARG5,6"], "{how}: {text}");
        }
    }
    assert_eq!(gene_list::read("PHO55\nPHO5\n", Some(&annotation)), ["PHO55", "PHO5"]);
}

#[test]
fn a_list_of_genes_is_told_from_sequences_and_sites() {
    for list in
        ["YBR093C\nYML123C\n", "gene\nTP53\nMYC\nSOX2\n", "recA\nlexA\n", "unc-22\n", "gene,fold\nPHO5,2.5\nPHO8,3\n"]
    {
        assert_eq!(Content::of_text(list), Content::Genes, "{list}");
    }
    for other in ["ACGT\nACGA\n", "acgT\nacgA\n", "MKVLA\nMKILA\n", "site1 ACGTAC\nsite2 ACGTAA\n", ">TP53\nACGT\n"] {
        assert_ne!(FileFormat::of_text(other), FileFormat::GeneList, "{other}");
    }
}
