//! One window, taken apart.

use motifdeck::alphabet::Alphabet::Dna;
use motifdeck::alphabet::Strand::{Minus, Plus};
use motifdeck::analysis::inspect::{Inspection, Substitution};
use motifdeck::motif::ScoreDistribution;
use motifdeck::scan::Search;
use motifdeck::sequence::Place;

use super::fixtures::*;
use super::plain;

#[test]
fn the_word_and_its_flanks_read_in_the_motifs_direction() {
    let search = search(&sites("AAC"), &dna(&["GGGG", "TCNAACGATTTTTTTTTTCC", "GGGG"]), "");
    let inspect = |strand| Inspection::new(&search, Place::new(7, strand), &idle()).unwrap();
    let (plus, minus) = (inspect(Plus), inspect(Minus));
    assert_eq!(
        (plus.word, [plus.flank_before, plus.flank_after]),
        (codes("AAC"), ["tc.", "gatttttttttt"].map(String::from))
    );
    assert_eq!(
        (minus.word, [minus.flank_before, minus.flank_after]),
        (codes("GTT"), ["aaaaaaaaaatc", ".ga"].map(String::from))
    );
}

#[test]
fn substitutions_score_as_the_changed_sequence_would() {
    let text = text_with_sites(&sites(DONORS), 1500, &mut seeded(1));
    for options in ["", "order=2", "pseudocount=none", "background=record"] {
        let records = ["ACACACACACAC", &text];
        let search = search(&sites(DONORS), &dna(&records), options);
        let windows = plain::windows(&search, &records);
        for window in windows.iter().filter(|window| window.record == 1).step_by(97) {
            let inspection = Inspection::new(&search, window.place, &idle()).unwrap();
            assert_close(inspection.contributions.iter().sum(), window.adj_score, 1e-9);
            let matrix = plain::Matrix::of(&search, &inspection.model.background);
            let tail = ScoreDistribution::new(&inspection.model, f64::NEG_INFINITY, &idle()).unwrap();
            let (read, start) = match (window.place.strand(), window.place.start() - records[0].len()) {
                (Plus, start) => (text.clone(), start),
                (Minus, start) => (mirrored(&text), text.len() - 9 - start),
            };
            for (position, substitutions) in inspection.substitutions.iter().enumerate() {
                let mut letters = plain::encode(Dna, &read);
                for (code, &Substitution { adj_score: score, p_value, .. }) in (0..).zip(substitutions) {
                    letters[start + position] = Some(code);
                    assert_close(score, matrix.score(&letters, start).unwrap(), 1e-9);
                    assert_close(p_value / tail.p_value(score), 1.0, 1e-9);
                }
            }
        }
    }
}

#[test]
fn a_substitution_is_a_hit_exactly_if_a_scan_of_the_changed_sequence_finds_it() {
    let text = text_with_sites(&sites(DONORS), 1500, &mut seeded(2));
    for options in [
        "",
        "cutoff=p:0.002",
        "cutoff=p:0.002 order=2",
        "cutoff=p:0.002 pseudocount=none",
        "cutoff=rel:0.85 background=gc:0.7",
        "cutoff=adj:6 background=gc:0.3",
        "cutoff=q:0.2",
        "cutoff=best:0.15",
    ] {
        let search = search(&sites(DONORS), &dna(&[&text]), options);
        let result = run(&search);
        let mut outcomes = Vec::new();
        for hit in result.held.iter().step_by(result.held.len() / 3 + 1) {
            let inspection = Inspection::new(&search, hit.place, &idle()).unwrap();
            for (position, substitutions) in inspection.substitutions.iter().enumerate() {
                for (code, substitution) in substitutions.iter().enumerate() {
                    let letter = Dna.letter(code).to_string();
                    let (offset, letter) = match hit.place.strand() {
                        Plus => (position, letter),
                        Minus => (8 - position, mirrored(&letter)),
                    };
                    let mut changed = text.clone();
                    changed.replace_range(hit.place.start() + offset..=hit.place.start() + offset, &letter);

                    let again =
                        Search { sequences: dna(&[changed]), cutoff: result.settled_cutoff(), ..search.clone() };
                    let is_found = run(&again).held.iter().any(|other| other.place == hit.place);
                    assert_eq!(substitution.is_hit, is_found, "{options}: {letter} at {position}");
                    outcomes.push(is_found);
                }
            }
        }
        assert!(outcomes.contains(&true) && outcomes.contains(&false), "{options}");
    }
}
