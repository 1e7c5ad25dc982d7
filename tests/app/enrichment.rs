//! `evaluate` finds what was planted, and nothing in sequences that only have repeats or other lengths.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::driver::Driver;
use crate::support::{CTCF_SITE, Folder, column};

fn letters(length: usize, gc: f64, random: &mut Random) -> String {
    let mut letter = |_| if random.random_bool(gc) { b"CG" } else { b"AT" }[random.random_range(0..2)] as char;
    (0..length).map(&mut letter).collect()
}

fn fasta(records: impl Iterator<Item = String>) -> String {
    records.enumerate().map(|(number, text)| format!(">s{number}\n{text}\n")).collect()
}

fn mutated(text: &str, rate: f64, random: &mut Random) -> String {
    text.chars()
        .map(|letter| if random.random_bool(rate) { b"ACGT"[random.random_range(0..4)] as char } else { letter })
        .collect()
}

/// Sequences of 200 letters. One in five has part of a diverged repeat, and as many a simple repeat.
fn with_repeats(count: usize, random: &mut Random) -> Vec<String> {
    let family = letters(280, 0.55, random);
    let mut record = |number: usize| {
        let start = random.random_range(0..160);
        let insert = match number % 5 {
            0 => mutated(&family[start..start + 120], 0.12, random),
            1 => ["A", "CA", "TTTA", "GGAA"][number % 4].repeat(24)[..24].to_owned(),
            _ => String::new(),
        };
        letters(40, 0.41, random) + &insert + &letters(160 - insert.len(), 0.41, random)
    };
    (0..count).map(&mut record).collect()
}

fn significant(table: &str) -> Vec<&str> {
    let rows = column(table, "motif_name").into_iter().zip(column(table, "q_value"));
    rows.filter(|(_, q_value)| q_value.parse::<f64>().unwrap() < 0.05).map(|(name, _)| name).collect()
}

#[test]
fn repeats_are_not_enriched_and_a_rare_site_among_them_is() {
    let folder = Folder::new();
    let random = &mut Random::seed_from_u64(1);
    let mut records = with_repeats(1000, random);
    folder.write("null.fa", &fasta(records.iter().cloned()));
    let ran = folder.run_with_input("evaluate jaspar:vertebrates null.fa", "");
    assert_eq!(significant(&ran.out), [""; 0]);
    assert!(ran.err.contains("no better than chance") && ran.err.contains("masked as repeats"), "{}", ran.err);

    for record in records.iter_mut().step_by(20) {
        record.replace_range(170..185, &mutated(CTCF_SITE, 0.05, random));
    }
    folder.write("planted.fa", &fasta(records.into_iter()));
    let table = folder.output("evaluate jaspar:vertebrates planted.fa");
    let found = significant(&table);
    assert!(found.first().is_some_and(|name| name.starts_with("CTCF")), "{found:?}");
    let leader = column(&table, "motif_id")[0];
    let explained_by = column(&table, "explained_by");
    assert!(explained_by[0] == "NA" && explained_by[1..found.len()].iter().all(|&id| id == leader), "{explained_by:?}");

    let number = |name: &str| column(&table, name)[0].parse::<f64>().unwrap();
    let share = |with_hit: &str, all: &str| (number(with_hit) + 1.0) / (number(all) + 1.0);
    let recomputed = share("sequences_with_hit", "sequences") / share("controls_with_hit", "controls");
    assert!((number("enrichment") - recomputed).abs() < 1e-3);
}

#[test]
fn a_partner_stands_on_its_own_and_the_view_folds_the_look_alikes() {
    let folder = Folder::new();
    let random = &mut Random::seed_from_u64(2);
    let mut record = |number: usize| {
        let partner = if number.is_multiple_of(2) { "ATGACTCAT".to_owned() } else { letters(9, 0.5, random) };
        [
            letters(40, 0.5, random),
            mutated(CTCF_SITE, 0.05, random),
            letters(50, 0.5, random),
            partner,
            letters(40, 0.5, random),
        ]
        .concat()
    };
    folder.write("pair.fa", &fasta((0..100).map(&mut record)));
    let table = folder.output("evaluate jaspar:vertebrates pair.fa");
    let found = significant(&table);
    let leaders: Vec<&str> =
        found.iter().zip(column(&table, "explained_by")).filter(|row| row.1 == "NA").map(|row| *row.0).collect();
    assert!(found.len() > 20 && leaders.len() == 2 && leaders[0].starts_with("CTCF"), "{leaders:?}");

    let mut driver = Driver::on(&folder, "cI.sites", "pair.fa");
    driver.keys("Lvertebrates<enter>").shows("2 of 1,019 enriched").keys("j").shows(leaders[1]);
    let counts = ["sequences_with_hit", "controls_with_hit"].map(|name| column(&table, name)[0]);
    driver.keys("k").shows(&format!("A hit in {} of 100 sequences and {} of 100 controls", counts[0], counts[1]));
    driver.shows("against the shuffled input").keys("j");
    driver.keys("j").shows("No better than chance").keys("gmj").shows(&format!("On sites of {}", leaders[0]));
    driver.keys("mjj").shows("No better than chance");
}

#[test]
fn a_control_of_another_length_makes_nothing_significant() {
    let folder = Folder::new();
    let random = &mut Random::seed_from_u64(3);
    let mut draws_with_a_find = 0;
    for _ in 0..10 {
        folder.write("input.fa", &fasta((0..300).map(|_| letters(300, 0.5, random))));
        folder.write("short.fa", &fasta((0..600).map(|_| letters(75, 0.5, random))));
        let ran = folder.run_with_input("evaluate jaspar:insects input.fa --control short.fa", "");
        draws_with_a_find += usize::from(!significant(&ran.out).is_empty());
        assert_eq!(column(&ran.out, "controls")[0], "150");
        assert!(ran.err.contains("cut anew to the input's lengths"), "{}", ran.err);
    }
    // A q-value of 0.05 allows a find in one draw of twenty.
    assert!(draws_with_a_find <= 1, "{draws_with_a_find}");
}

#[test]
fn regions_are_compared_with_windows_of_their_gc_content_outside_them() {
    let folder = Folder::new();
    let random = &mut Random::seed_from_u64(4);
    // Every fourth block is rich in GC, and every other one of those is a region with a site.
    let mut genome = String::new();
    let mut regions = String::new();
    let mut others = String::new();
    for block in 0..1600 {
        let mut text = letters(400, if block % 4 == 0 { 0.65 } else { 0.35 }, random);
        let line = format!("chr1\t{}\t{}\n", genome.len() + 100, genome.len() + 300);
        if block % 8 == 0 {
            text.replace_range(190..208, "TTGCGCAATAGTCAGATC");
            regions += &line;
        } else if block % 8 == 4 {
            others += &line;
        }
        genome += &text;
    }
    folder.write("genome.fa", &format!(">chr1\n{genome}\n"));
    folder.write("peaks.bed", &regions);
    folder.write("others.bed", &others);

    let site = "evaluate iupac:TTGCGCAATAGTCAGATC genome.fa --regions peaks.bed --cutoff rel:1";
    for control in ["auto", "genome", "others.bed"] {
        let ran = folder.run_with_input(&format!("{site} --control {control}"), "");
        let counts = ["sequences_with_hit", "controls_with_hit", "controls"].map(|name| column(&ran.out, name)[0]);
        assert_eq!(counts, ["200", "0", "200"], "{control}");
    }
    let without_site = folder.run_with_input("evaluate jaspar:insects genome.fa --regions others.bed", "");
    assert_eq!(significant(&without_site.out), [""; 0]);
    assert!(without_site.err.contains("200 sequences of 200 letters, 65% GC"), "{}", without_site.err);

    folder.write("genome.fa.fai", &format!("chr1\t{0}\t6\t{0}\t{1}\n", genome.len(), genome.len() + 1));
    assert_eq!(folder.output("evaluate jaspar:insects genome.fa --regions others.bed"), without_site.out);
    folder.fails("evaluate cI.sites peaks.fa --control genome", 1, "needs --regions");
}

#[test]
fn many_records_are_all_compared() {
    let folder = Folder::new();
    let random = &mut Random::seed_from_u64(5);
    let mut record = |number: usize| letters(1000, 0.5, random) + if number % 2 == 1 { CTCF_SITE } else { "" };
    folder.write("many.fa", &fasta((0..12_500).map(&mut record)));
    let table = folder.output(&format!("evaluate iupac:{CTCF_SITE} many.fa --cutoff rel:1"));
    let with_hit: usize = column(&table, "sequences_with_hit")[0].parse().unwrap();
    assert!(column(&table, "sequences") == ["12500"] && (6240..=6251).contains(&with_hit), "{table}");
}

#[test]
fn duplicates_on_either_strand_count_once_against_a_control_file() {
    let folder = Folder::new();
    let random = &mut Random::seed_from_u64(6);
    let peaks: Vec<String> = (0..300).map(|_| letters(100, 0.5, random) + "N" + &letters(99, 0.5, random)).collect();
    let complement = |letter| "TGCAN".as_bytes()["ACGTN".find(letter).unwrap()] as char;
    let mirrored = peaks.iter().map(|peak| peak.chars().rev().map(complement).collect::<String>());
    let lower_case = peaks.iter().map(|peak| peak.to_lowercase());
    folder.write("once.fa", &fasta(peaks.iter().cloned()));
    folder.write("often.fa", &fasta(peaks.iter().cycle().take(900).cloned().chain(mirrored).chain(lower_case)));
    folder.write("noise.fa", &fasta((0..1500).map(|_| letters(200, 0.5, random))));

    let evaluate = "evaluate jaspar:insects --background uniform";
    let ran = folder.run_with_input(&format!("{evaluate} often.fa --control noise.fa"), "");
    assert_eq!(significant(&ran.out), [""; 0]);
    assert_eq!(ran.out, folder.output(&format!("{evaluate} once.fa --control noise.fa")));
    assert!(ran.err.contains("1,200 duplicate sequences of the input left out"), "{}", ran.err);
    assert_eq!(column(&folder.output(&format!("{evaluate} noise.fa --control often.fa")), "controls")[0], "300");
}

#[test]
fn duplicates_too_short_to_be_masked_count_once_against_a_shuffle() {
    let folder = Folder::new();
    let random = &mut Random::seed_from_u64(7);
    let reads: Vec<String> = (0..200).map(|_| letters(30, 0.5, random)).collect();
    folder.write("reads.fa", &fasta(reads.iter().cycle().take(4000).cloned()));
    let table = folder.output("evaluate jaspar:insects reads.fa");
    assert_eq!(significant(&table), [""; 0]);
    assert_eq!(column(&table, "sequences")[0], "200");
}

#[test]
fn factors_of_short_and_simple_words_rank_first_among_repeats() {
    let folder = Folder::new();
    let random = &mut Random::seed_from_u64(8);
    for (site, library, word) in [
        ("CACGTG", "vertebrates", "CACGTG"),
        ("GGGGCGGGG", "vertebrates", "GGGCGGG"),
        ("GAGAGAGAGAGAGAGA", "insects", "GAGAG"),
    ] {
        let mut records = with_repeats(1000, random);
        for record in records.iter_mut().step_by(7) {
            record.replace_range(170..170 + site.len(), site);
        }
        folder.write("planted.fa", &fasta(records.into_iter()));
        let ranking = folder.output(&format!("evaluate jaspar:{library} planted.fa"));
        assert!(!significant(&ranking).is_empty(), "{site}");

        let first = column(&ranking, "motif_id")[0];
        let likeness = folder.output(&format!("similar iupac:{word} jaspar:{first}"));
        assert!(column(&likeness, "similarity")[0].parse::<f64>().unwrap() > 0.6, "{site}: {likeness}");
    }
}

#[test]
fn ga_repeats_are_masked_where_ca_repeats_are_as_common() {
    let folder = Folder::new();
    let random = &mut Random::seed_from_u64(9);
    let mut record = |number: usize| {
        let repeat = ["GA", "CA", "TG", "", "", "", "", ""][number % 8].repeat(8);
        letters(100, 0.41, random) + &repeat + &letters(100, 0.41, random)
    };
    folder.write("mouse.fa", &fasta((0..1000).map(&mut record)));
    assert_eq!(significant(&folder.output("evaluate jaspar:insects mouse.fa")), [""; 0]);
}
