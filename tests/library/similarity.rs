//! Comparing matrices.

use std::sync::Arc;

use motifdeck::alphabet::Alphabet::{Dna, Protein, Rna};
use motifdeck::alphabet::Strand::{Minus, Plus};
use motifdeck::analysis::similar::{align, most_alike};
use motifdeck::formats::motif_source;
use motifdeck::motif::{Kind, Motif};

use super::fixtures::*;

#[test]
fn offsets_and_strands_are_found() {
    let query = sites("TTGACGCA");
    let cases = [
        ("TTGACGCA", 0, Plus, 1.0),
        ("GACGC", 2, Plus, 5.0 / 40.0_f64.sqrt()),
        ("GCGTC", 2, Minus, 5.0 / 40.0_f64.sqrt()),
        ("CCCTTGACG", -3, Plus, 6.0 / 72.0_f64.sqrt()),
        ("NNTGCGTCAAN", -1, Minus, 1.0),
        ("TTGACGCC", 0, Plus, (7.0 - 1.0 / 3.0) / 8.0),
    ];
    for (word, offset, strand, similarity) in cases {
        let alignment = align(&query, &sites(word)).unwrap();
        assert_eq!((alignment.offset, alignment.strand), (offset, strand), "{word}");
        assert_close(alignment.similarity, similarity, 1e-12);
    }
    assert_eq!(align(&sites("CACGTG"), &sites("CACGTG")).unwrap().strand, Plus);
}

#[test]
fn similarity_is_the_best_cosine_over_all_layouts() {
    let random = &mut seeded(1);
    for (width, other_width) in [(1, 1), (1, 9), (9, 2), (6, 6), (12, 7), (5, 14)] {
        let (query, other) = (random_motif(Dna, width, random), random_motif(Dna, other_width, random));
        let departures = |motif: &Motif| motif.table.normalised().map(|_, share| share - 0.25);
        let (mine, theirs, mut best) = (departures(&query), departures(&other), 0.0_f64);
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        for theirs in [theirs.reverse_complement(), theirs] {
            let padded = [&vec![0.0; 4 * width], theirs.cells(), &vec![0.0; 4 * width]].concat();
            let lengths = (dot(mine.cells(), mine.cells()) * dot(&padded, &padded)).sqrt();
            best = padded
                .windows(4 * width)
                .step_by(4)
                .map(|under| dot(mine.cells(), under) / lengths)
                .fold(best, f64::max);
        }
        assert_close(align(&query, &other).unwrap().similarity, best, 1e-9);
        assert_close(align(&other, &query).unwrap().similarity, best, 1e-9);
    }
}

#[test]
fn a_library_of_many_widths_gives_what_each_pair_gives() {
    let random = &mut seeded(2);
    let member = |index: usize| {
        let alphabet = if index.is_multiple_of(7) { Rna } else { Dna };
        Arc::new(Motif { id: index.to_string(), ..random_motif(alphabet, 1 + index * 11 % 23, random) })
    };
    let mut library: Vec<_> = (0..75).map(member).collect();
    library.push(Arc::new(Motif { id: "copy".to_owned(), ..Motif::clone(&library[5]) }));

    for (alphabet, width) in [(Dna, 1), (Dna, 9), (Rna, 9), (Dna, 30)] {
        let query = random_motif(alphabet, width, random);
        let mut expected: Vec<_> = library.iter().map(|other| (&other.id, align(&query, other).unwrap())).collect();
        expected.sort_by(|a, b| b.1.similarity.total_cmp(&a.1.similarity));
        let ranked = most_alike(&query, &library).unwrap();
        assert_eq!(ranked.iter().map(|found| (&found.motif.id, found.alignment)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn short_and_flat_matrices_are_not_favoured() {
    let named = |id: &str, motif: Motif| Arc::new(Motif { id: id.to_owned(), ..motif });
    let library = [
        named("flat", iupac("NNNNNNNNN")),
        named("short", sites("GT")),
        named("weights", table(Kind::Weights, &[[1.0, -1.0, 0.0, 0.0]])),
        named("protein", Motif::from_sites(Protein, &["WRKY"]).unwrap()),
        named("relative", sites(&DONORS[..39])),
    ];
    let ranked = most_alike(&sites(DONORS), &library).unwrap();
    assert!(ranked.iter().map(|entry| &entry.motif.id).eq(["relative", "short", "flat"]));
    assert_eq!(ranked[2].alignment.similarity, 0.0);
}

#[test]
fn rna_is_compared_on_one_strand() {
    let rna = Motif::from_sites(Rna, &["AAAC"]).unwrap();
    assert_eq!(align(&rna, &sites("GTTT")).unwrap().strand, Plus);
    assert_close(align(&rna, &sites("AAAC")).unwrap().similarity, 1.0, 1e-12);
}

#[test]
fn jaspar_names_a_consensus_word() {
    let ranked = most_alike(&iupac("RCCASYAGRKGGCRS"), motif_source::jaspar()).unwrap();
    assert!(ranked[0].motif.name.contains("CTCF"), "{}", ranked[0].motif.name);
}
