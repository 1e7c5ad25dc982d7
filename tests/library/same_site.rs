//! Which hits of different motifs are one site.

use std::sync::Arc;

use motifdeck::alphabet::Alphabet::Dna;
use motifdeck::alphabet::Strand::{self, Minus, Plus};
use motifdeck::analysis::same_site::{MotifHit, leaders};
use motifdeck::motif::Motif;
use motifdeck::scan::{Keep, Search};
use motifdeck::sequence::Place;
use rand::RngExt;

use super::fixtures::*;

/// The leaders of hits that are given as a word, its start and its strand, the best first.
fn leaders_of(words: &[(&str, usize, Strand)]) -> Vec<usize> {
    let mut motifs = Vec::new();
    let mut hits = Vec::new();
    for (motif, &(word, start, strand)) in words.iter().enumerate() {
        motifs.push(Arc::new(iupac(word)));
        hits.push(MotifHit { motif, place: Place::new(start, strand), p_value: (motif + 1) as f64 * 1e-5 });
    }
    leaders(&hits, &motifs)
}

#[test]
fn look_alikes_fold_on_either_strand() {
    // The letters from 10 on are GGGGCGGGGC.
    let gc_box = [("GGGGCGGGG", 10, Plus), ("GCCCCGCCC", 11, Minus), ("GGCGGG", 12, Plus), ("RGGGCGKGRY", 10, Plus)];
    assert_eq!(leaders_of(&gc_box), [0, 0, 0, 0]);
    assert_eq!(leaders_of(&[("GGCGGG", 12, Plus), ("TTAGGGCGGGATCC", 8, Plus)]), [0, 0]);
}

#[test]
fn motifs_that_merely_overlap_stay_apart() {
    assert_eq!(leaders_of(&[("TGACTCA", 10, Plus), ("TCAGGGC", 14, Plus)]), [0, 1]);
    assert_eq!(leaders_of(&[("TTGCCACA", 10, Plus), ("CACAGGTG", 14, Plus)]), [0, 1]);
    // One lies in the other's spacer.
    assert_eq!(leaders_of(&[("CGGNNNNNNNNNNNCCG", 10, Plus), ("TGACTC", 15, Plus)]), [0, 1]);
    // The same matrix on the next letters is another site.
    assert_eq!(leaders_of(&[("GATAAG", 10, Plus), ("GATAAG", 16, Plus)]), [0, 1]);
}

#[test]
fn all_hits_fold_as_they_do_pair_by_pair() {
    let random = &mut seeded(1);
    let words = ["GGGCGG", "CCGCCC", "GGGGCGGGGC", "GSGSGSGSGSGSGSGSGSGS", "CACGTG", "SSSS", "NNN"];
    let motifs: Vec<Arc<Motif>> = words.map(|word| Arc::new(iupac(word))).to_vec();
    let mut hits = Vec::new();
    for _ in 0..400 {
        let place = Place::new(random.random_range(0..1200), Plus.flipped_if(random.random()));
        hits.push(MotifHit { motif: random.random_range(0..motifs.len()), place, p_value: random.random() });
    }

    let mut best_first: Vec<usize> = (0..hits.len()).collect();
    best_first.sort_by(|&a, &b| hits[a].p_value.total_cmp(&hits[b].p_value));
    let mut chosen: Vec<usize> = Vec::new();
    let mut expected = vec![0; hits.len()];
    for index in best_first {
        let leader = chosen.iter().copied().find(|&leader| leaders(&[hits[leader], hits[index]], &motifs) == [0, 0]);
        expected[index] = leader.unwrap_or(index);
        if leader.is_none() {
            chosen.push(index);
        }
    }
    assert!((100..370).contains(&chosen.len()), "{}", chosen.len());
    assert_eq!(leaders(&hits, &motifs), expected);
}

#[test]
fn one_motif_keeps_one_strand_of_a_palindrome_and_both_of_two_overlapping_sites() {
    let starts = |word: &str, text: &str| -> Vec<usize> {
        let search = Search { keep: Keep::BestPerSite, ..search(&iupac(word), &dna(&[text]), "cutoff=rel:1") };
        run(&search).held.iter().map(|hit| hit.place.start()).collect()
    };
    assert_eq!(starts("CACGTG", "TTCACGTGTTTCACGTG"), [2, 11]);
    assert_eq!(starts("GATAAG", "CCGATAAGATAAGCC"), [2, 7]);
    assert_eq!(starts("AAAAAAAA", "CCAAAAAAAAAACC"), [2]);
}

#[test]
fn one_motif_keeps_the_same_sites_however_its_hits_are_batched() {
    let motif = sites("ATATGCAT ATATGCAT ACATGCAA");
    let records = [random_text(Dna, 80_000, &mut seeded(2))];
    let all = search(&motif, &dna(&records), "cutoff=p:0.5 background=uniform");
    let every_hit = run(&all).held;
    let by_score =
        |hit: &motifdeck::scan::Hit| MotifHit { motif: 0, place: hit.place, p_value: -(hit.adj_score * 1e6).round() };
    let chosen = leaders(&every_hit.iter().map(by_score).collect::<Vec<_>>(), &[Arc::new(motif)]);
    let expected: Vec<_> =
        (0..chosen.len()).filter(|&index| chosen[index] == index).map(|index| every_hit[index]).collect();

    let kept = on_threads(1, || run(&Search { keep: Keep::BestPerSite, ..all }).held);
    assert!(kept.len() < every_hit.len() && kept == expected);
}
