//! Known sites are hidden in random flanks and on random strands, and aligning must find them again.

use motifdeck::alphabet::Strands;
use motifdeck::formats::matrix::{self, Aligned, Options};
use motifdeck::formats::motif_source;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// The six operators of phage λ.
const OPERATORS: [&str; 6] = [
    "TATCACCGCCAGAGGTA",
    "TAACACCGTGCGTGTTG",
    "TATCACCGCAAGGGATA",
    "TATCACCGCCAGTGGTA",
    "CAACACCGCCAGAGATA",
    "TATCACCGCAGATGGTT",
];
/// P-loops of ABC transporters.
const WALKER_A: [&str; 8] =
    ["GPSGCGKT", "GYSGAGKS", "GESGSGKS", "GHNGSGKS", "GENGAGKS", "GNSGSGKT", "GASGSGKS", "GRSGSGKS"];
const AMINO_ACIDS: &[u8] = b"ACDEFGHIKLMNPQRSTVWY";

fn turned(word: &str) -> String {
    word.chars().rev().map(|letter| "ACGT".find(letter).map_or(letter, |code| b"TGCA"[code] as char)).collect()
}

fn flanked(site: &str, letters: &[u8], longest: usize, random: &mut Random) -> String {
    let mut flank = || -> String {
        (0..random.random_range(0..=longest)).map(|_| letters[random.random_range(0..letters.len())] as char).collect()
    };
    format!("{}{site}{}", flank(), flank())
}

fn align(text: &str) -> Aligned {
    matrix::align_sites(text, Options::default(), None).unwrap()
}

fn words(text: &str) -> Vec<String> {
    matrix::read(text, "", Options::default()).unwrap().motifs.swap_remove(0).words
}

/// How many of `sites` start in the same column of the aligned text, on one strand.
fn in_register(aligned: &Aligned, sites: &[String]) -> usize {
    let lines: Vec<String> = aligned.text.lines().map(|line| line.replace('-', " ").to_uppercase()).collect();
    let most_in_one_column = |sites: Vec<String>| {
        let starts_at = |column: usize| {
            let is_there =
                |(line, site): &(&String, &String)| line.get(column..).is_some_and(|rest| rest.starts_with(*site));
            lines.iter().zip(&sites).filter(is_there).count()
        };
        (0..100).map(starts_at).max().unwrap()
    };
    most_in_one_column(sites.to_vec()).max(most_in_one_column(sites.iter().map(|site| turned(site)).collect()))
}

fn drawn_sites(id: &str, count: usize, random: &mut Random) -> Vec<String> {
    let motif = motif_source::read(format!("jaspar:{id}").as_ref(), &[], Options::default()).unwrap().motifs.remove(0);
    let mut draw = |column: &[f64]| {
        let mut left = random.random_range(0.0..column.iter().sum());
        let is_drawn = |count: &f64| {
            left -= count;
            left < 0.0
        };
        motif.alphabet.letter(column.iter().position(is_drawn).unwrap_or(3))
    };
    (0..count).map(|_| motif.table.columns().map(&mut draw).collect()).collect()
}

#[test]
fn sites_of_published_matrices_are_found_among_flanks_on_either_strand() {
    // CTCF, REST, SP1 and GATA1, in lists that are searched whole and in one that is too long for that.
    for (id, count) in [("MA0139.2", 12), ("MA0139.2", 300), ("MA0138.3", 8), ("MA0079.5", 20), ("MA0035.5", 25)] {
        let mut found = 0;
        for seed in 0..4 {
            let mut random = Random::seed_from_u64(seed);
            let sites = drawn_sites(id, count, &mut random);
            let mut footprints: Vec<String> = sites.iter().map(|site| flanked(site, b"ACGT", 8, &mut random)).collect();
            for footprint in footprints.iter_mut().filter(|_| random.random_bool(0.5)) {
                *footprint = turned(footprint);
            }
            let aligned = align(&footprints.join("\n"));
            assert_eq!(aligned.doubt, None, "{id}\n{}", aligned.text);
            found += in_register(&aligned, &sites);

            for (line, footprint) in aligned.text.lines().zip(&footprints) {
                let letters = line.trim().replace('-', "").to_uppercase();
                assert!(letters == *footprint || turned(&letters) == *footprint, "{footprint} became {line}");
            }
        }
        assert!(found * 100 >= 4 * count * 92, "{id}: {found} of {}", 4 * count);
    }
}

#[test]
fn operators_and_peptides_are_found_among_flanks() {
    for (sites, letters) in [(&OPERATORS[..], &b"ACGT"[..]), (&WALKER_A[..], AMINO_ACIDS)] {
        let sites: Vec<String> = sites.iter().map(|&site| site.to_owned()).collect();
        for seed in 0..10 {
            let mut random = Random::seed_from_u64(seed);
            let footprints: Vec<String> = sites.iter().map(|site| flanked(site, letters, 7, &mut random)).collect();
            let aligned = matrix::align_sites(&footprints.join("\n"), Options::default(), Some(Strands::Plus)).unwrap();
            assert_eq!(in_register(&aligned, &sites), sites.len(), "\n{}", aligned.text);
            assert_eq!(words(&aligned.text).len(), sites.len());
        }
    }
}

#[test]
fn one_site_that_is_too_long_or_short_leaves_the_others_as_they_were() {
    let text = OPERATORS.join("\n").replace("TATCACCGCAAGGGATA", "CTATCACCGCAAGGGATA");
    assert_eq!(words(&align(&text).text), OPERATORS);

    let aligned = align(&OPERATORS.join("\n").replace("CAACACCGCCAGAGATA", "ACACCGCCAGAGATA"));
    assert_eq!(aligned.text, OPERATORS.join("\n").replace("CAACACCGCCAGAGATA", "--ACACCGCCAGAGATA"));
    assert_eq!(aligned.account, "6 sites on 17 columns; 1 short site padded with -");
}

#[test]
fn names_comments_and_counts_stay() {
    for (text, expected) in [
        (
            "# mine\r\n>a one\r\nGGTTGACA\r\nGCT\r\n>b\r\nTTGACAGC\r\n>c\r\nGCTGTCAAT\r\n",
            "# mine\n>a one\nggTTGACAGCt\n>b\n  TTGACAGC\n>c\n aTTGACAGC\n",
        ),
        (
            "gene,site,count\nlexA,GGTTGACAGC,3\nuvrAB,TTGACAGCT,1\nx,TTGACAGC,2\n",
            "gene,site,count\nlexA,ggTTGACAGC,3\nuvrAB, TTGACAGCt,1\nx,     TTGACAGC,2\n",
        ),
        ("My sites\nGGUUGACAGC\nUUGACAGCU\nUUGACAGC\n", "My sites\nggUUGACAGC\n  UUGACAGCu\n  UUGACAGC\n"),
        (
            "name\tpeptide\na1\tLGPSGSGKS\nb2\tGESGSGKST\nc3\tGASGSGKS\n",
            "name\tpeptide\na1\tLGPSGSGKS-\nb2\t-GESGSGKST\nc3\t-GASGSGKS-\n",
        ),
    ] {
        assert_eq!(align(text).text, expected);
    }
}

#[test]
fn unrelated_sequences_are_aligned_with_a_warning() {
    for seed in 0..10 {
        let mut random = Random::seed_from_u64(seed);
        let mut word =
            || (0..random.random_range(15..30)).map(|_| b"ACGT"[random.random_range(0..4)] as char).collect();
        let text = (0..12).map(|_| word()).collect::<Vec<String>>().join("\n");
        assert!(align(&text).doubt.is_some(), "{}", align(&text).text);
    }
}

#[test]
fn what_cannot_be_aligned_is_refused_with_its_cause() {
    let long = format!("ACGTACGT\n{}\n", "ACGT".repeat(60));
    for (text, cause) in [
        ("A 1 2\nC 1 2\nG 1 2\nT 1 2\n", "not a list of sites"),
        ("TGACTCA\n", "at least two"),
        ("TGACTCA\nTGACTCAA\nTGA?TCA\nTGACTCA\n", "line 3"),
        (&long, "line 2"),
        ("SRC PQYEEIP\nGRAP YEEIPL\nFYN EPYEEI\n", "one on each line"),
    ] {
        let error = matrix::align_sites(text, Options::default(), None).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
