//! Promoters from the command line: their letters, their columns, their control, and what is said of slips.

use super::Folder;
use super::coordinates::reverse_complement;
use crate::annotations::features;
use crate::support::{random_word, seeded};

const GENOME: &str = "genome.fa --annotation genes.gff";
const SITE: &str = "GATTACAG";
/// Too long to turn up in random letters.
const RARE_SITE: &str = "GATTACAGTCCGAT";

/// The site is at 11 on the plus strand and at 183 on the minus strand, each 20 letters before a gene near an end.
fn small_genome() -> Folder {
    let letters = format!("{0}{SITE}{1}{2}{0}", "C".repeat(10), "C".repeat(164), reverse_complement(SITE));
    let genes = [
        "1 gene 31 60 + ID=g1;Name=abcA",
        "1 gene 120 170 - ID=g2;Name=abcB;Alias=twin",
        "1 gene 70 100 + ID=g3;Name=SEPT2;Alias=twin",
        "1 gene 195 200 - ID=g4;Name=last",
    ];
    Folder::with(&[("genome.fa", &format!(">chr1\n{letters}\n")), ("genes.gff", &features(&genes))])
}

#[test]
fn a_clipped_promoter_still_counts_from_its_start() {
    let folder = small_genome();
    let scan = format!("scan iupac:{SITE} {GENOME} --genes abca,g2 --promoter 500,5 --cutoff rel:1");
    let rows = folder.columns(&scan, "sequence start strand region rel_position rel_strand");
    assert_eq!(rows, ["chr1 11 + abca -20 +", "chr1 183 - g2 -20 +"]);
    assert!(folder.messages(&scan).contains("2 regions clipped"));

    let sequences = format!("sequences {GENOME} --genes last,SEPT2 --promoter 50,0 --stop-at-neighbour");
    assert_eq!(folder.output(&sequences), ">SEPT2::chr1:60-69(+)\nCCCCCCCCC\n");
    assert!(folder.messages(&sequences).contains("1 promoter left out"));
}

#[test]
fn names_that_are_not_found_are_explained() {
    let folder = small_genome();
    let said = folder.messages(&format!("sequences {GENOME} --genes abcA,g1,abcC,2-Sep,twin"));
    for part in ["1 promoter of 1 gene", "abcC (did you mean abcA, abcB?)", "spreadsheet", "twin (g3 on 1 or g2 on 1)"]
    {
        assert!(said.contains(part), "{part}: {said}");
    }
    folder.assert_fails(&format!("sequences {GENOME} --genes TP53"), "no gene was found");
}

#[test]
fn a_list_is_an_input_like_any_other() {
    let folder = small_genome();
    folder.add("list", "gene\nabcA\nabcB\n");
    let typed = folder.output(&format!("sequences {GENOME} --genes abcA,abcB"));
    assert_eq!(folder.output(&format!("sequences {GENOME} --genes list")), typed);
    assert_eq!(folder.run(&format!("sequences {GENOME} --genes -"), b"abcA\nabcB\n").stdout, typed.as_bytes());
    for input in ["list", "genes.gff"] {
        folder.assert_fails(&format!("sequences {GENOME} --genes list -o {input}"), "input");
    }
}

#[test]
fn senseless_combinations_say_what_to_do() {
    let folder = small_genome();
    folder.add("list.txt", "abcA\nabcB\n");
    folder.add("short.fa", ">chr1\nACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTAC\n");
    folder.add("other.fa", ">2L\nACGT\n");
    for (arguments, message) in [
        ("genome.fa --genes abcA", "as --annotation"),
        ("genome.fa --annotation genes.gff --genes abcA --regions chr1:1-9", "leave out one"),
        ("genome.fa --annotation genes.gff --genes abcA --flank 5", "--promoter"),
        ("genome.fa --annotation genes.gff --genes genes.gff", "not a list of genes"),
        ("genome.fa --annotation list.txt --genes abcA", "this as --genes"),
        ("short.fa --annotation genes.gff --genes abcB", "another build"),
        ("other.fa --annotation genes.gff --genes abcB", "another build or genome"),
        ("list.txt", "looks like a list of genes"),
        ("genome.fa genes.gff", "--annotation"),
    ] {
        folder.assert_fails(&format!("scan iupac:{SITE} {arguments}"), message);
    }
    for (arguments, message) in [
        ("genome.fa --annotation genes.gff", "only with --genes"),
        ("genome.fa --promoter 500,0", "only with --annotation and --genes"),
        ("genome.fa --annotation genes.gff --genes abcA --promoter 1,000", "UP,DOWN"),
        ("short.fa --annotation genes.gff --genes abcA", "3 genes past a chromosome's end"),
    ] {
        let said = folder.messages(&format!("scan iupac:{SITE} {arguments}"));
        assert!(said.contains(message), "{arguments}: {said}");
    }
}

/// 200 pairs of divergent genes, 100 to 298 letters apart. The first 20 pairs have the rare site between them, and every
/// gene has TATAAGGCGC right before its start.
fn divergent_pairs() -> Folder {
    let mut random = seeded(7);
    let mut letters = String::new();
    let mut genes = Vec::new();
    for pair in 0..200 {
        genes.push(format!("c gene {} {} - ID=L{pair}", letters.len() + 1, letters.len() + 800));
        letters += &random_word(&mut random, b"ACGT", 800);
        letters += &reverse_complement("TATAAGGCGC");
        letters += if pair < 20 { RARE_SITE } else { "CCCCCCCCCCCCCC" };
        letters += &random_word(&mut random, b"ACGT", 66 + pair * 37 % 199);
        letters += "TATAAGGCGC";
        genes.push(format!("c gene {} {} + ID=R{pair}", letters.len() + 1, letters.len() + 800));
        letters += &random_word(&mut random, b"ACGT", 800);
    }
    let list: String = (0..20).map(|pair| format!("R{pair}\n")).collect();
    Folder::with(&[("genome.fa", &format!(">c\n{letters}\n")), ("genes.gff", &features(&genes)), ("up.txt", &list)])
}

#[test]
fn the_control_is_the_other_promoters_with_no_letter_twice_or_on_both_sides() {
    let folder = divergent_pairs();
    let evaluate =
        |word: &str, more: &str| format!("evaluate iupac:{word} {GENOME} --genes up.txt --cutoff rel:1 {more}");
    let counts = "sequences_with_hit sequences controls_with_hit controls";
    assert_eq!(folder.columns(&evaluate(RARE_SITE, "--promoter 300,0"), counts), ["20 20 0 180"]);
    assert!(folder.messages(&evaluate(SITE, "--promoter 300,0")).contains("promoters of the other genes"));

    // What every promoter has is not enriched, however the lengths vary.
    let stopped = evaluate("TATAAGGCGC", "--promoter 500,0 --stop-at-neighbour");
    let sides = folder.columns(&stopped, "controls_with_hit controls");
    let (with_hit, controls) = sides[0].split_once(' ').unwrap();
    assert!(with_hit == controls && controls.parse::<usize>().unwrap() >= 100, "{sides:?}");
    let said = folder.messages(&stopped);
    let lengths: Vec<&str> = said.split(" sequences of ").skip(1).map(|rest| &rest[..3]).collect();
    assert!(lengths.len() == 2 && lengths[0] == lengths[1], "{said}");
}

#[test]
fn all_genes_are_compared_with_the_rest_of_the_genome() {
    let folder = divergent_pairs();
    let evaluate = format!("evaluate iupac:{SITE} {GENOME} --genes all --promoter 100,0");
    assert!(folder.messages(&evaluate).contains("other windows of the genome"));
    folder.assert_fails(&format!("{evaluate} --control promoters"), "too few other genes");
    folder.assert_fails(&format!("evaluate iupac:{SITE} genome.fa --control promoters"), "needs --annotation");
}

#[test]
fn a_short_promoter_takes_its_background_from_the_genome_around_it() {
    let letters = "AATTAATTGC".repeat(500);
    let folder = Folder::with(&[("genome.fa", &format!(">c\n{letters}\n"))]);
    folder.add("genes.gff", features(&["c gene 2501 2600 + ID=g1"]));
    let said = folder.messages(&format!("scan iupac:{SITE} {GENOME} --genes g1 --promoter 200,0"));
    assert!(said.contains("the start ±1,000, order 0: A 0.4000"), "{said}");
}
