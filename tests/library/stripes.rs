//! What a library's scans share, against the plain loop and against the scans of one motif.

use std::sync::Arc;

use motifdeck::alphabet::Alphabet::Dna;
use motifdeck::alphabet::Strands;
use motifdeck::analysis::control::InputAndControl;
use motifdeck::analysis::evaluate::{Evaluation, Precision, rank};
use motifdeck::analysis::look_alikes::explain;
use motifdeck::motif::Motif;
use motifdeck::scan::Search;
use motifdeck::sequence::Region;
use motifdeck::sequence::stripes::SECTION;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::fixtures::*;
use super::plain;

/// Records of any length up to `longest`, empty ones too, with sites and unknown letters.
fn records(motif: &Motif, count: usize, longest: usize, random: &mut Random) -> Vec<String> {
    (0..count).map(|_| text_with_sites(motif, random.random_range(0..=longest), random)).collect()
}

#[test]
fn hits_are_the_same_across_sections_and_threads() {
    let random = &mut seeded(1);
    for (width, options) in [(5, ""), (12, "cutoff=p:1e-3 keep=non-overlapping"), (32, "cutoff=rel:0.8 strand=-")] {
        let motif = random_motif(Dna, width, random);
        // One stretch runs over the end of the first section, with a site across that end.
        let mut long = random_text(Dna, SECTION + 1000, random);
        long.replace_range(SECTION - 2..SECTION - 2 + width, &motif.consensus());
        let texts = [vec![long], records(&motif, 1000, 600, random)].concat();
        let expected = run(&search(&motif, &dna(&texts), options));
        assert!(expected.count > 100);

        let striped = dna(&texts);
        striped.prepare_for_many_scans();
        assert_eq!(striped.stripes().unwrap().sections().len(), 3);
        for threads in [1, 3] {
            assert!(on_threads(threads, || run(&search(&motif, &striped, options))).held == expected.held, "{options}");
        }
    }
}

#[test]
fn a_site_that_regions_share_is_reported_as_for_one_motif() {
    let random = &mut seeded(5);
    let motif = random_motif(Dna, 9, random);
    let genome = dna(&[text_with_sites(&motif, 20_000, random)]);
    let starts: Vec<i64> = (0..200).map(|_| random.random_range(0..19_000)).collect();
    let list: Vec<Region> = starts.iter().map(|&start| Region::new("s0", start..start + 5 + start % 600)).collect();
    let [usual, striped] = [(); 2].map(|()| Arc::new(genome.regions(&list, &idle()).unwrap()));
    striped.prepare_for_many_scans();
    assert!(striped.stripes().is_some() && striped.has_overlaps(Strands::Both));

    for options in ["cutoff=p:1e-3", "strand=+", "keep=best-per-sequence", "upstream=100"] {
        let [expected, found] = [&usual, &striped].map(|sequences| run(&search(&motif, sequences, options)));
        assert!(expected.count > 0 && found.held == expected.held, "{options}");
    }
}

#[test]
fn each_record_has_its_plain_best_score() {
    let random = &mut seeded(2);
    for width in 1..=34 {
        let motif = random_motif(Dna, width, random);
        let mut texts = records(&motif, 60, 500, random);
        // These have no window anywhere near the best word, or every window the same.
        texts.extend(["A", "C", "GT"].map(|unit| unit.repeat(150)));
        let pseudocount = ["none", "sqrt", "total:0.01"].choose(random).unwrap();
        let model = model(&motif, pseudocount, &random_background(Dna, 0, random));
        let search = Search::new(model, dna(&texts), *ALL_STRANDS.choose(random).unwrap()).unwrap();

        let mut expected = vec![f64::NEG_INFINITY; texts.len()];
        for window in plain::windows(&search, &texts) {
            expected[window.record] = expected[window.record].max(window.adj_score);
        }
        for level in levels() {
            assert_all_close(&Search { level, ..search.clone() }.best_scores(&idle()).unwrap(), &expected, 1e-5);
        }
        assert!(search.sequences.stripes().is_some() || width > 32);
    }
}

/// 2,500 records with sites of `motif` in a fifth, and as many without. Some on each side are wholly unknown.
fn peaks_and_control(motif: &Motif, random: &mut Random) -> InputAndControl {
    let mut side = |has_sites: bool| {
        let record = |number: usize| match number % 20 {
            0 => format!("{}NNN{}", random_text(Dna, 3, random), "N".repeat(number / 20)),
            1..5 if has_sites => text_with_sites(motif, 60, random),
            _ => random_text(Dna, 60, random),
        };
        dna(&(0..2500).map(record).collect::<Vec<_>>())
    };
    InputAndControl::new(&side(true), Some(&side(false)), Strands::Both, 1, &idle()).unwrap()
}

#[test]
fn rounding_moves_only_the_auroc_a_little_and_alike_on_every_machine() {
    let random = &mut seeded(3);
    let mut rounded_ones = 0;
    for (width, options) in [(6, ""), (10, "strand=+"), (15, "cutoff=rel:0.9"), (24, ""), (12, "pseudocount=none")] {
        let motif = random_motif(Dna, width, random);
        let compared = peaks_and_control(&motif, random);
        let search = search(&motif, &compared.input, options);
        let exact = Evaluation::new(&search, &compared, &idle()).unwrap();

        let on = |level| {
            Evaluation::with_precision(&Search { level, ..search.clone() }, &compared, Precision::Rounded, &idle())
        };
        let rounded: Vec<Evaluation> = levels().into_iter().map(|level| on(level).unwrap()).collect();
        assert!(rounded.iter().all(|other| other.auroc == rounded[0].auroc));
        let rounded = &rounded[0];
        assert_close(rounded.auroc.unwrap(), exact.auroc.unwrap(), 1e-3);
        assert_eq!((&rounded.input, &rounded.control), (&exact.input, &exact.control));
        assert_eq!((rounded.p_value(), rounded.centrality_p), (exact.p_value(), exact.centrality_p));
        rounded_ones += usize::from(rounded.auroc != exact.auroc);
    }
    assert!(rounded_ones >= 4, "the quick way was not taken");
}

#[test]
fn a_look_alike_is_explained_from_its_kept_hits_as_from_a_new_scan() {
    let random = &mut seeded(4);
    let factor = iupac("TGACGTCATC");
    let mut side = |site: &str| {
        let record = |number: usize| random_text(Dna, 200, random) + if number.is_multiple_of(5) { site } else { "" };
        dna(&(0..1000).map(record).collect::<Vec<_>>())
    };
    let compared = InputAndControl::new(&side("TGACGTCATC"), Some(&side("")), Strands::Both, 1, &idle()).unwrap();
    let motifs = [factor, iupac("GACGTCAT"), iupac("TGACGTCA")].map(Arc::new);
    // Hits are kept if they are few, and otherwise found again.
    for options in ["", "cutoff=p:1e-3"] {
        let search_for = |motif: &Arc<Motif>| Ok(search(motif, &compared.input, options));
        let evaluate = |motif| Evaluation::new(&search_for(motif).unwrap(), &compared, &idle()).unwrap();
        let mut ranking: Vec<Evaluation> = motifs.iter().map(evaluate).collect();
        rank(&mut ranking);
        explain(&mut ranking, &compared, search_for, &idle()).unwrap();
        let explained: Vec<bool> = ranking.iter().map(|one| one.explained_by.is_some()).collect();
        assert_eq!(explained, [false, true, true], "{options}");
    }
}
