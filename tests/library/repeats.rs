//! The masking of repeats, against repeats that were planted.

use motifdeck::alphabet::Alphabet::Dna;
use motifdeck::analysis::repeats::masked;
use rand::RngExt;

use super::fixtures::*;

/// For each record, whether each of its letters is masked.
fn masks(records: &[String]) -> Vec<Vec<bool>> {
    let before = dna(records);
    let after = masked(&before, &idle()).unwrap();
    let mask_of = |record| {
        let span = before.record_span(record);
        let pairs = before.codes(span.clone()).into_iter().zip(after.codes(span));
        pairs.inspect(|(was, is)| assert!(is.is_none() || is == was)).map(|(_, is)| is.is_none()).collect()
    };
    (0..records.len()).map(mask_of).collect()
}

fn share_masked(masks: &[Vec<bool>], part: std::ops::Range<usize>) -> f64 {
    let count: usize = masks.iter().map(|mask| mask[part.clone()].iter().filter(|&&is_masked| is_masked).count()).sum();
    count as f64 / (masks.len() * part.len()) as f64
}

#[test]
fn diverged_copies_are_masked_on_either_strand_and_the_first_is_kept() {
    let random = &mut seeded(1);
    let family = random_text(Dna, 150, random);
    let mut record = |number: usize| {
        let mutated =
            |letter| if random.random_bool(0.1) { b"ACGT"[random.random_range(0..4)] as char } else { letter };
        let copy: String = family.chars().map(mutated).collect();
        let copy = if number % 2 == 1 { mirrored(&copy) } else { copy };
        [random_text(Dna, 100, random), copy, random_text(Dna, 100, random)].concat()
    };
    let masks = masks(&(0..60).map(&mut record).collect::<Vec<_>>());
    assert_eq!(share_masked(&masks[..1], 0..350), 0.0);
    assert!(share_masked(&masks[1..], 100..250) > 0.93);
    assert!(share_masked(&masks, 0..80) < 0.01 && share_masked(&masks, 270..350) < 0.01);
}

#[test]
fn a_site_of_21_letters_is_no_repeat_however_often_it_comes() {
    let random = &mut seeded(2);
    let mut record = |_| [random_text(Dna, 90, random), random_text(Dna, 90, random)].join("TTCAGCACCATGGACAGCGCC");
    let masks = masks(&(0..2000).map(&mut record).collect::<Vec<_>>());
    assert!(share_masked(&masks, 0..201) < 0.002);
}

#[test]
fn simple_repeats_are_masked_and_nothing_reaches_across_records_or_unknown_letters() {
    let within = |repeat: String| format!("GATCCTGACG{repeat}GCTAGTTCGA");
    for unit in ["A", "CA", "TTTA", "TTAGGC"] {
        let repeat = unit.repeat(24 / unit.len());
        let masks = masks(&[within(repeat)]);
        assert_eq!(share_masked(&masks, 10..34), 1.0, "{unit}");
        assert_eq!(share_masked(&masks, 0..7) + share_masked(&masks, 37..44), 0.0, "{unit}");
    }
    let apart = ["CGTAAAAAAAA", "AAAAAAAANAAAAAAAAC", "", "N"].map(str::to_owned);
    let masked_letters: usize = masks(&apart).iter().flatten().filter(|&&is_masked| is_masked).count();
    assert_eq!(masked_letters, 2, "only the unknown letters");
}

/// The rule for simple repeats, one unit and one letter at a time.
fn plain_simple_repeats(text: &[u8]) -> Vec<bool> {
    let mut mask: Vec<bool> = text.iter().map(|&letter| letter == b'N').collect();
    for unit in 1..=6 {
        let mut score = 0;
        let mut start = 0;
        for end in unit..text.len() {
            score = match [text[end - unit], text[end]] {
                pair if pair.contains(&b'N') => 0,
                [earlier, letter] if earlier == letter => (score + 1).min(10),
                _ => (score - 3).max(0),
            };
            match score {
                0 => start = end + 1 - unit,
                10 => mask[start..=end].fill(true),
                _ => {}
            }
        }
    }
    mask
}

#[test]
fn simple_repeats_of_all_units_are_those_of_the_plain_rule() {
    let random = &mut seeded(3);
    for _ in 0..3000 {
        let unit = random_text(Dna, random.random_range(1..=7), random);
        let mutated =
            |letter| if random.random_bool(0.12) { b"ACGTACGTN"[random.random_range(0..9)] as char } else { letter };
        // It is too short to hold a copy of itself.
        let text: String = unit.chars().cycle().take(35).map(mutated).collect();
        assert_eq!(masks(std::slice::from_ref(&text))[0], plain_simple_repeats(text.as_bytes()), "{text}");
    }
}
