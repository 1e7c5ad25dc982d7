//! Discovery from words, and the held-out test of both methods, on planted motifs, planted repeats and noise.

use std::sync::Arc;

use motifdeck::alphabet::Alphabet::{self, Dna, Protein, Rna};
use motifdeck::alphabet::{Strand, Strands};
use motifdeck::analysis::control::InputAndControl;
use motifdeck::analysis::sampler::{DiscoveredMotif, SamplerOptions, Verdict};
use motifdeck::analysis::statistics::{Proportion, ln_fisher};
use motifdeck::analysis::words::{self, WordOptions};
use motifdeck::motif::Background;
use motifdeck::sequence::Sequences;
use motifdeck::session::{Data, discovery};
use rand::RngExt;

use super::fixtures::*;
use super::planted::{Canvas, random_codes};

fn from_words(sequences: &Arc<Sequences>, options: &str, motifs: usize) -> Vec<DiscoveredMotif> {
    let data = Data::new(sequences.clone());
    discovery::discover_from_words(&data, &settings(options), motifs, &idle(), &|_| {}).unwrap().motifs
}

fn from_sampler(sequences: &Arc<Sequences>, width: usize) -> Vec<DiscoveredMotif> {
    let data = Data::new(sequences.clone());
    let settings = settings("");
    let plan = SamplerOptions { runs: Some(4), ..discovery::plan(&data, &settings, width) };
    let mut found = discovery::discover(&data, &settings, &plan, &idle(), &|_| {}).unwrap();
    discovery::judge(&data, &settings, &plan, &mut found, &idle()).unwrap();
    found.motifs
}

fn any_is_significant(motifs: &[DiscoveredMotif]) -> bool {
    motifs.iter().any(|found| found.verdict.is_significant())
}

#[test]
fn a_planted_motif_is_found_at_its_width_and_is_significant() {
    let cases: [(Alphabet, &str, Strands, &str); 6] = [
        (Dna, "GATAAGC", Strands::Both, ""),
        (Dna, "CGGA...........TCCG", Strands::Both, ""),
        (Dna, "TTCAGCACCATGGACAGCGCC", Strands::Both, ""),
        (Dna, "GAGGAAGTGA", Strands::Minus, "strand=-"),
        (Rna, "UGUAAAUACG", Strands::Plus, "alphabet=rna"),
        (Protein, "WRKYGQK", Strands::Plus, ""),
    ];
    for (alphabet, pattern, strands, options) in cases {
        let random = &mut seeded(1);
        let mut canvas = Canvas::random(alphabet, 150, 100, random);
        let planted = canvas.plant(pattern, 0.96, 90, strands, random);
        let found = &from_words(&canvas.sequences(), options, 1)[0];

        let (right, wrong) = planted.true_and_false(found, 2);
        assert!(planted.is_spelt_within(found), "{} lacks {pattern}", found.motif.consensus());
        assert!(found.motif.width() <= pattern.len() + 2, "{} is too wide", found.motif.consensus());
        assert!(right >= 60 && wrong * 3 <= right, "{pattern}: {right} true and {wrong} false");
        assert!(found.verdict.is_significant(), "{pattern} is {}", found.verdict);
        assert!(strands != Strands::Minus || found.sites.iter().all(|site| site.place.strand() == Strand::Minus));
    }
}

#[test]
fn two_motifs_are_found_in_turn_and_a_third_is_marked_as_chance_on_any_number_of_threads() {
    let random = &mut seeded(2);
    let mut canvas = Canvas::random(Dna, 1200, 60, random);
    let common = canvas.plant("GCCACCAGGGGG", 0.92, 500, Strands::Both, random);
    let rare = canvas.plant("TGACTCATCG", 0.97, 120, Strands::Both, random);
    let sequences = canvas.sequences();

    let found = on_threads(1, || from_words(&sequences, "", 3));
    assert!(common.is_spelt_within(&found[0]) && rare.is_spelt_within(&found[1]));
    assert!(found[1].verdict.is_significant() && !any_is_significant(&found[2..]));
    assert_eq!(format!("{found:?}"), format!("{:?}", on_threads(3, || from_words(&sequences, "", 3))));
}

#[test]
fn noise_seldom_gives_a_significant_motif() {
    let noise = |seed| Canvas::random(Dna, 90, 100, &mut seeded(seed)).sequences();
    assert!((0..10).filter(|&seed| any_is_significant(&from_words(&noise(seed), "", 3))).count() <= 1);
    assert!((0..10).filter(|&seed| any_is_significant(&from_sampler(&noise(seed), 8))).count() <= 1);
}

#[test]
fn a_motif_of_noise_is_still_made_of_its_sites() {
    for seed in 0..5 {
        for found in from_words(&Canvas::random(Dna, 600, 100, &mut seeded(seed)).sequences(), "", 3) {
            assert!(found.information > 0.2, "{} has {} bits a column", found.motif.id, found.information);
        }
    }
}

#[test]
fn a_repeat_is_no_motif_and_hides_none() {
    let random = &mut seeded(3);
    let repeat = Dna.spell(&random_codes(Dna, 90, random));
    let mut canvas = Canvas::random(Dna, 200, 200, random);
    canvas.plant(&repeat, 0.95, 50, Strands::Both, random);
    assert!(!any_is_significant(&from_words(&canvas.sequences(), "", 3)));
    assert_eq!(from_sampler(&canvas.sequences(), 12)[0].verdict, Verdict::Repeat);

    let planted = canvas.plant("GAGGAAGTGA", 0.96, 80, Strands::Both, random);
    let found = from_words(&canvas.sequences(), "", 1);
    assert!(planted.is_spelt_within(&found[0]) && found[0].verdict.is_significant());
}

#[test]
fn shifted_copies_of_one_region_give_no_significant_motif() {
    let random = &mut seeded(4);
    let region = random_codes(Dna, 300, random);
    for copies in [5, 30] {
        let shifted = (0..copies).map(|_| region[random.random_range(0..100)..][..200].to_vec()).collect();
        let sequences = Canvas::new(Dna, shifted).sequences();
        assert!(!any_is_significant(&from_words(&sequences, "", 3)), "{copies}");
        assert!(!any_is_significant(&from_sampler(&sequences, 12)), "{copies}");
    }
}

#[test]
fn the_samplers_motif_is_tested_if_there_are_enough_sequences() {
    let verdict = |records: usize| {
        let random = &mut seeded(5);
        let mut canvas = Canvas::random(Dna, records, 60, random);
        canvas.plant("GAGGAAGTGA", 0.96, records, Strands::Both, random);
        from_sampler(&canvas.sequences(), 10)[0].verdict
    };
    assert!(verdict(40).is_significant());
    assert_eq!(verdict(8), Verdict::TooFewSequences);
}

#[test]
fn tracts_of_one_letter_must_be_far_commoner_than_in_a_shuffle() {
    for (pattern, odds) in [("GCTAGTCATGACCTGA", 1.5), ("GGGGTGGGGGAGGGCG", 3.0)] {
        let random = &mut seeded(6);
        let mut canvas = Canvas::random(Dna, 1500, 100, random);
        canvas.plant(pattern, 0.8, 200, Strands::Both, random);
        let Verdict::Tested(test) = from_words(&canvas.sequences(), "", 1)[0].verdict else { panic!("{pattern}") };

        let input = Proportion { successes: test.sequences_with_site, trials: test.sequences };
        let control = Proportion { successes: test.controls_with_site, trials: test.controls };
        assert!((test.p_value.ln() - ln_fisher(input, control, odds)).abs() < 1e-6, "{pattern}");
        assert!(test.p_value < 0.05, "a tract that is planted is still found: {pattern}");
    }
}

#[test]
fn a_rare_motif_survives_the_samples_of_a_large_input() {
    let random = &mut seeded(7);
    let mut canvas = Canvas::random(Dna, 12_000, 100, random);
    let planted = canvas.plant("TGACTCATCGAG", 0.97, 120, Strands::Both, random);
    let found = &from_words(&canvas.sequences(), "", 1)[0];
    assert!(planted.is_spelt_within(found) && found.verdict.is_significant(), "{}", found.motif.consensus());
}

#[test]
fn a_common_motif_comes_to_shun_the_near_miss_that_the_control_has() {
    let random = &mut seeded(8);
    let mut input = Canvas::random(Dna, 600, 60, random);
    input.plant("GATAAGCT", 0.9, 600, Strands::Plus, random);
    let mut control = Canvas::random(Dna, 600, 60, random);
    control.plant("GATAAGCA", 0.97, 600, Strands::Plus, random);

    let sequences = input.sequences();
    let compared = InputAndControl::new(&sequences, Some(&control.sequences()), Strands::Plus, 1, &idle()).unwrap();
    let options = WordOptions { alphabet: Dna, strands: Strands::Plus, motifs: 1, seed: 1 };
    let found = words::discover(&sequences, &compared, &Background::uniform(Dna), options, &idle(), &|_| {}).unwrap();

    // In the input, A, C and G are equally rare in the last column. Only the control tells against A.
    let motif = &found.motifs[0].motif;
    let last = motif.table.columns().nth(motif.consensus().find("AAGCT").unwrap() + 4).unwrap();
    assert!(2.0 * last[0] < last[1].min(last[2]), "{last:?}");
}

#[test]
fn a_slight_excess_counts_against_real_sequences_but_not_against_a_shuffle() {
    let random = &mut seeded(9);
    let mut input = Canvas::random(Dna, 9000, 150, random);
    input.plant("CTGGCG", 1.0, 900, Strands::Both, random);
    let sequences = input.sequences();
    let test_against = |control: Option<&Arc<Sequences>>| {
        let compared = InputAndControl::new(&sequences, control, Strands::Both, 1, &idle()).unwrap();
        let options = WordOptions { alphabet: Dna, strands: Strands::Both, motifs: 1, seed: 1 };
        let found = words::discover(&sequences, &compared, &Background::uniform(Dna), options, &idle(), &|_| {});
        let Verdict::Tested(test) = found.unwrap().motifs[0].verdict else { panic!("no test") };
        test
    };

    // One sequence in 15 has the word by chance, so planting it in a tenth gives an odds ratio near 2.6.
    let shuffled = test_against(None);
    assert!(shuffled.is_slight && shuffled.p_value == 1.0, "{shuffled:?}");
    assert!(test_against(Some(&Canvas::random(Dna, 9000, 150, random).sequences())).p_value < 1e-6);
}
