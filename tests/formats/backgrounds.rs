//! Background models, in and out.

use motifdeck::alphabet::Alphabet;
use motifdeck::formats::background::{self, Format};
use motifdeck::motif::{Background, MAX_ORDER};
use rand::RngExt;

use crate::support::{as_file_text, assert_near, assert_refused, resaved, seeded};

#[test]
fn every_form_reads_as_the_clean_file() {
    for text in [
        "# order 0\nA 0.4\nC 1.0e-01\nG 0.2\nT 0.3\n",
        "u 0.3 a 0.4 c 0.1 g 0.2\n",
        "Genome of 2024\n\"letter\",\"share\"\n\"A\",\"0.4\"\nC,0.1\nG,0.2\nT,0.3\n",
        "A;0,4\nC;0,1\nG;0,2\nT;0,3\n",
        "#INCLUSive Background Model v1.0\n#Order = 0\n#snf\n0.4\t0.1\t0.2\t0.3\t\n#oligo frequency\n0.4\n#END\n",
    ] {
        for (way, bytes) in resaved(text) {
            let text = as_file_text(&bytes).unwrap();
            assert!(background::is_model(&text), "{way}: {text}");
            assert_eq!(background::read(&text).unwrap().frequencies(), [0.4, 0.1, 0.2, 0.3], "{way}: {text}");
        }
    }
}

#[test]
fn sequence_is_not_a_model() {
    for text in [">a 0.5\nACGT\n", "@r\nAC\n+\n0.\n", "ACGTACGT 8\n", "1 acgt acgt\n"] {
        assert!(!background::is_model(text), "{text}");
    }
}

#[test]
fn word_frequencies_become_transitions() {
    let pairs = |first| format!("{first}A 0.025\n{first}C 0.05\n{first}G 0.075\n{first}T 0.1\n");
    let text = format!("A 0.25\nC 0.25\nG 0.25\nT 0.25\n{}", "ACGT".chars().map(pairs).collect::<String>());
    assert_near(background::read(&text).unwrap().transitions(), &[0.1, 0.2, 0.3, 0.4].repeat(4), 1e-12);
}

#[test]
fn both_formats_read_back_at_every_order() {
    let mut random = seeded(2);
    let mut counts = |length: usize| (0..length).map(|_| random.random_range(0..500)).collect::<Vec<u64>>();
    let mut models = vec![(Background::estimate(&counts(20)), Alphabet::Protein)];
    models.push((Background::estimate(&counts(4)), Alphabet::Rna));
    for order in 1..=MAX_ORDER {
        models.push((Background::estimate_markov(&counts(4), &counts(4 << (2 * order))), Alphabet::Dna));
    }
    for (model, alphabet) in models {
        for format in [Format::Meme, Format::Inclusive] {
            let again = background::read(&background::write(&model, alphabet, format)).unwrap();
            assert_near(again.frequencies(), model.frequencies(), 1e-9);
            assert_near(again.transitions(), model.transitions(), 1e-8);
        }
    }
}

#[test]
fn faults_are_named() {
    for (text, line, cause) in [
        ("A 0.3\nC 0.2\nG 0.2\n", None, "T is missing"),
        ("A n/a\nC 0.2\nG 0.2\nT 0.3\n", None, "A is missing"),
        ("A 0.3\nC\nG 0.2\nT 0.3\n", Some(2), "a word and its frequency"),
        ("A 0.5\nC 0\nG 0.2\nT 0.3\n", Some(2), "positive"),
        ("A 0.3\nA 0.2\nG 0.2\nT 0.3\n", Some(2), "repeated"),
        ("A 30\nC 20\nG 20\nT 30\n", None, "sum to 100"),
        ("#Order = 1\n#snf\n.3 .2 .2 .3\n#transition matrix\n.3 .2 .2 .3\n", None, "4 transition rows"),
    ] {
        assert!(background::is_model(text), "{text}");
        assert_refused(background::read(text), line, cause);
    }
}
