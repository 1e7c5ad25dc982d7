//! Spacings, the sweep of the cutoff and the chance of a similarity, against planted answers and plain counts.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::driver::Driver;
use crate::support::{Folder, column};

const FIRST: &str = "ATGCAAATC";
const PARTNER: &str = "GGTCAGTA";
const PALINDROME: &str = "CCACGTGG";

fn noise(length: usize, random: &mut Random) -> String {
    (0..length).map(|_| b"ACGT"[random.random_range(0..4)] as char).collect()
}

fn turned(letters: &str) -> String {
    letters.chars().rev().map(|letter| b"TGCA"["ACGT".find(letter).unwrap()] as char).collect()
}

fn fasta(records: impl IntoIterator<Item = String>) -> String {
    records.into_iter().enumerate().map(|(index, letters)| format!(">s{index}\n{letters}\n")).collect()
}

/// Records of noise around what `middle` gives for each, every second one turned to the other strand.
fn planted(count: usize, seed: u64, mut middle: impl FnMut(usize, &mut Random) -> String) -> String {
    let random = &mut Random::seed_from_u64(seed);
    fasta((0..count).map(|index| {
        let before = random.random_range(30..70);
        let letters = [noise(before, random), middle(index, random), noise(100 - before, random)].concat();
        if index % 2 == 0 { letters } else { turned(&letters) }
    }))
}

/// 60 of 300 records have `left`, `gap` letters and `right`. The others have `alone`.
fn pairs(left: &str, gap: usize, right: &str, alone: &str, seed: u64) -> String {
    planted(300, seed, |index, random| match index % 5 {
        0 => format!("{left}{}{right}", noise(gap, random)),
        _ => alone.to_owned(),
    })
}

fn numbers(table: &str, name: &str) -> Vec<f64> {
    column(table, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

fn spacing(records: &str, first: &str, partners: &str) -> String {
    let folder = Folder::new();
    folder.write("in.fa", records);
    folder.output(&format!("spacing iupac:{first} in.fa --partners {partners}"))
}

#[test]
fn a_planted_pair_is_found_in_each_arrangement() {
    let opposite = turned(PARTNER);
    let cases = [
        (FIRST, PARTNER, [FIRST, PARTNER], 7, "downstream same"),
        (FIRST, PARTNER, [FIRST, &opposite], 0, "downstream opposite"),
        (FIRST, PARTNER, [PARTNER, FIRST], 1, "upstream same"),
        (FIRST, PARTNER, [&opposite, FIRST], 23, "upstream opposite"),
        (FIRST, PALINDROME, [PALINDROME, FIRST], 5, "upstream same"),
        (PALINDROME, PARTNER, [PARTNER, PALINDROME], 5, "downstream opposite"),
    ];
    for (first, partner, [left, right], gap, arrangement) in cases {
        let table = spacing(&pairs(left, gap, right, first, 1), first, &format!("iupac:{partner}"));
        let found = ["gap", "side", "orientation"].map(|name| column(&table, name)[0]).join(" ");
        assert_eq!(found, format!("{gap} {arrangement}"));
        assert!((55.0..=62.0).contains(&numbers(&table, "count")[0]), "{table}");
        assert!(numbers(&table, "q_value")[0] < 1e-10, "{table}");
    }
}

#[test]
fn the_p_value_is_a_binomial_tail_times_the_arrangements_with_room() {
    // The partner fits at gaps 0 to 39 in 20 records, and at 0 to 19 in 20 more. The first 6 have it at gap 30.
    let random = &mut Random::seed_from_u64(2);
    let records = fasta((0..40).map(|index| match index {
        0..6 => [FIRST, &noise(30, random), PARTNER, &noise(9, random)].concat(),
        6..20 => [FIRST, &noise(47, random)].concat(),
        _ => [FIRST, &noise(27, random)].concat(),
    }));
    let folder = Folder::new();
    folder.write("in.fa", &records);
    let table =
        folder.output(&format!("spacing iupac:{FIRST} in.fa --partners iupac:{PARTNER} --strand + --cutoff p:1e-5"));
    let [gap, count, expected, p_value] = ["gap", "count", "expected", "p_value"].map(|name| numbers(&table, name)[0]);
    assert_eq!([gap, count], [30.0, 6.0]);
    assert!((6.0 / 40.0..10.0 / 40.0).contains(&expected), "{table}");

    // Three cutoffs are tried at each of the 40 gaps.
    let chance = expected / 20.0;
    let ways = |k: i32| (0..k).map(|i| f64::from(20 - i) / f64::from(i + 1)).product::<f64>();
    let tail: f64 = (6..=20).map(|k| ways(k) * chance.powi(k) * (1.0 - chance).powi(20 - k)).sum();
    assert!((p_value / (3.0 * 40.0 * tail) - 1.0).abs() < 1e-3, "{table}");
}

#[test]
fn nothing_is_found_where_no_distance_is_kept() {
    let alone = |count: usize| planted(count, 3, |_, _| FIRST.to_owned());
    let duplicates: String = (0..10).map(|copy| alone(30).replace('>', &format!(">{copy}"))).collect();
    let repeat = noise(140, &mut Random::seed_from_u64(4));
    let diverged_copies = planted(300, 5, |_, random| {
        let mut mutated = |letters: &str| -> String {
            letters.chars().map(|kept| if random.random_bool(0.2) { noise(1, random) } else { kept.into() }).collect()
        };
        [&mutated(&repeat[..70]), FIRST, &mutated(&repeat[70..])].concat()
    });
    // Most of these copies are whole, and masked. Of every fourth, the record holds only the tip.
    let random = &mut Random::seed_from_u64(13);
    let repeat_tips = fasta((0..400).map(|index| {
        let mut mutated = |letters: &str| -> String {
            letters.chars().map(|kept| if random.random_bool(0.08) { noise(1, random) } else { kept.into() }).collect()
        };
        let whole = [&mutated(&repeat[..70]), FIRST, &mutated(&repeat[70..])].concat();
        if index % 4 == 0 { noise(100, random) + &whole[70..70 + FIRST.len() + 20] } else { whole }
    }));
    let longer_motif = planted(600, 6, |_, _| format!("TGA{FIRST}GGT"));
    let cases = [
        ("noise", alone(600)),
        ("duplicates", duplicates),
        ("repeat", diverged_copies),
        ("tips", repeat_tips),
        ("flanks", longer_motif),
    ];
    for (case, records) in cases {
        let table = spacing(&records, FIRST, "jaspar:insects");
        assert!(numbers(&table, "q_value")[0] > 0.05, "{case}: {}", table.lines().nth(1).unwrap());
    }

    let nearby = planted(1500, 7, |_, random| [FIRST, &noise(random.random_range(0..25), random), PARTNER].concat());
    let table = spacing(&nearby, FIRST, &format!("iupac:{PARTNER}"));
    assert!(numbers(&table, "q_value")[0] > 0.01, "{table}");
}

#[test]
fn a_shared_reading_frame_is_no_spacing() {
    let records =
        planted(4000, 17, |_, random| [FIRST, &noise(3 * random.random_range(0..30), random), PARTNER].concat());
    let table = spacing(&records, FIRST, &format!("iupac:{PARTNER}"));
    assert!(numbers(&table, "q_value")[0] > 0.01, "{table}");
}

#[test]
fn unrelated_at_rich_sequences_are_not_taken_for_repeats() {
    let random = &mut Random::seed_from_u64(18);
    let mut at_rich = || -> String { (0..64).map(|_| b"AAAATTTTCG"[random.random_range(0..10)] as char).collect() };
    let folder = Folder::new();
    folder.write("in.fa", &fasta((0..1000).map(|_| [&at_rich(), FIRST, &at_rich()].concat())));
    let account = folder.run_with_input(&format!("spacing iupac:{FIRST} in.fa --partners iupac:{PARTNER}"), "").err;
    let verdict = account.lines().last().unwrap().replace(',', "");
    let sites: usize = verdict.split(' ').nth(1).unwrap().parse().unwrap();
    assert!(sites > 950, "{verdict}");
}

#[test]
fn look_alikes_are_explained_by_the_partner_whose_sites_they_match() {
    // SOX and GATA sites take turns in one place, and an E-box lies further along in the same sequences as SOX.
    let records = planted(600, 14, |index, random| match index % 5 {
        0 => [FIRST, &noise(6, random), "AACAATGG", &noise(12, random), PALINDROME].concat(),
        1 => [FIRST, &noise(6, random), "AGATAAGA"].concat(),
        _ => FIRST.to_owned(),
    });
    let table = spacing(&records, FIRST, "jaspar:vertebrates");
    let [ids, names, explained_by] = ["partner_id", "partner_name", "explained_by"].map(|name| column(&table, name));
    let significant = numbers(&table, "q_value").partition_point(|&q_value| q_value < 0.05);
    let leaders: Vec<usize> = (0..significant).filter(|&row| explained_by[row] == "NA").collect();
    assert!(significant > 100 && leaders.len() == 3, "{:?}", leaders.iter().map(|&row| names[row]).collect::<Vec<_>>());
    assert!(explained_by[significant..].iter().all(|&leader| leader == "NA"));

    let leader_of = |name: &str| {
        let row = names.iter().position(|&other| other == name).unwrap();
        if explained_by[row] == "NA" { ids[row] } else { explained_by[row] }
    };
    for [one, other] in [["SOX2", "SOX9"], ["GATA2", "GATA4"], ["MAX", "MYC"]] {
        assert_eq!(leader_of(one), leader_of(other));
    }
    assert!(leader_of("SOX2") != leader_of("GATA2") && leader_of("SOX2") != leader_of("MAX"));

    // The look-alikes are no discoveries, so they do not lower the q-value of the last leader.
    let [p_value, q_value] = ["p_value", "q_value"].map(|name| numbers(&table, name)[leaders[2]]);
    assert!((q_value / (p_value * ids.len() as f64 / 3.0) - 1.0).abs() < 1e-3);
}

#[test]
fn chance_is_flat_beside_a_peak() {
    use motifdeck::study::{FindSpacings, Inputs, Study};

    let folder = Folder::new();
    let records = planted(1500, 15, |index, random| match index % 10 {
        0..3 => [FIRST, &noise(8, random), PARTNER].concat(),
        3 => [FIRST, &noise(9, random), PARTNER].concat(),
        _ => FIRST.to_owned(),
    });
    folder.write("in.fa", &records);
    let first = motifdeck::read_motifs(format!("iupac:{FIRST}")).unwrap();
    let inputs = Inputs::load(first, &[folder.join("in.fa")], Default::default()).unwrap();
    let study = FindSpacings { partners: format!("iupac:{PARTNER}").into(), ..Default::default() };
    let found = study.on(&inputs).unwrap().motifs.remove(0).spacings.remove(0);
    let peaked = found.histograms.iter().find(|histogram| histogram.bars[8].count > 400).unwrap();

    // In noise, the cutoff is the most that a flank's chance of a site can be.
    for (gap, bar) in peaked.bars.iter().enumerate().take(25).filter(|(gap, _)| ![8, 9].contains(gap)) {
        assert!(bar.expected < 1.0 + 2.0 * found.cutoff * bar.room as f64, "gap {gap}: {bar:?}");
    }
}

#[test]
fn the_view_folds_look_alikes_and_its_choices_are_saved() {
    let folder = Folder::new();
    folder.write("in.fa", &pairs(FIRST, 30, PARTNER, FIRST, 16));
    let entry = |id: &str, word: &str| format!("[[motif]]\nid = \"{id}\"\nmatrix = \"{word}\"\n");
    let motifs = [entry("one", FIRST), entry("two", PARTNER), entry("part", &PARTNER[..5])].concat();
    let session = format!("format = 2\n{motifs}[[input]]\npath = \"in.fa\"\n");
    folder.write("s.toml", &session);
    let open = || Driver::new(motifdeck::tui::Start::file(folder.join("s.toml")));

    let mut driver = open();
    driver.keys("VLopen<enter>").shows("two +1").keys("<down>").shows("No better than chance");
    driver.keys("<up> <down>").shows("On sites of two").keys("<left><c-s>").workbench.close().unwrap();
    let mut driver = open();
    driver.shows("On sites of two").keys("<left><c-s>").shows("every spacing").workbench.close().unwrap();
    let table = folder.output("run s.toml --show spacing --motif one");
    assert!(table.lines().count() == 4 && numbers(&table, "gap").iter().all(|&gap| gap <= 20.0), "{table}");

    folder.write("s.toml", &format!("{session}[study.spacing]\nmax_gap = 5000\n"));
    assert!(folder.run_with_input("run s.toml --show spacing", "").err.contains("max_gap is 5000"));
}

#[test]
fn a_spacing_that_the_control_shares_is_not_reported() {
    let folder = Folder::new();
    folder.write("in.fa", &pairs(FIRST, 7, PARTNER, FIRST, 8));
    folder.write("alike.fa", &pairs(FIRST, 7, PARTNER, FIRST, 9));
    folder.write("other.fa", &pairs(FIRST, 12, PARTNER, FIRST, 9));
    let q_value = |control: &str| {
        let table =
            folder.output(&format!("spacing iupac:{FIRST} in.fa --partners iupac:{PARTNER} --control {control}"));
        numbers(&table, "q_value")[0]
    };
    assert!(q_value("alike.fa") > 0.05 && q_value("other.fa") < 1e-10);
}

#[test]
fn a_motif_without_sites_has_no_spacings() {
    let folder = Folder::new();
    let ran = folder.run_with_input("spacing iupac:TTTTACGCGTATATCG peaks.fa --cutoff p:1e-9", "");
    assert!(ran.status == Some(0) && ran.out.lines().count() == 1 && ran.err.contains("0 sites"), "{}", ran.err);
}

#[test]
fn the_view_joins_a_pair_into_one_matrix() {
    let folder = Folder::new();
    folder.write("in.fa", &pairs(&turned(PARTNER), 4, FIRST, FIRST, 10));
    let entry = |id: &str, word: &str| format!("[[motif]]\nid = \"{id}\"\nmatrix = \"{word}\"\n");
    let motifs = [entry("one", FIRST), entry("two", PARTNER)].concat();
    folder.write("s.toml", &format!("format = 2\n{motifs}[[input]]\npath = \"in.fa\"\n"));

    let mut driver = Driver::new(motifdeck::tui::Start::file(folder.join("s.toml")));
    driver.keys("J").shows("spacing view").keys("VLopen<enter>").shows("two upstream of one, opposite");
    driver.keys("J").shows("Joined the pair into two::one").keys("<c-s>").workbench.close().unwrap();
    let consensus = column(&folder.output("run s.toml --show list"), "consensus")[2].to_owned();
    assert!(consensus.len() == 21 && consensus.starts_with(&turned(PARTNER)) && consensus.ends_with(FIRST));
}

#[test]
fn each_point_of_a_cutoff_sweep_is_what_scan_finds() {
    let folder = Folder::new();
    folder.write("control.fa", &planted(80, 11, |_, random| noise(20, random)));
    for keep in ["all", "non-overlapping"] {
        let settings = format!("--background uniform --keep {keep}");
        let table =
            folder.output(&format!("sweep jaspar:MA0139.2 peaks.fa --over cutoff --control control.fa {settings}"));
        let mut merits = Vec::new();
        for (row, cutoff) in column(&table, "cutoff").into_iter().enumerate() {
            let [input, control] = ["peaks.fa", "control.fa"].map(|file| {
                let hits = folder.output(&format!("scan jaspar:MA0139.2 {file} --cutoff {cutoff} {settings}"));
                let mut names = column(&hits, "sequence");
                let count = names.len();
                names.dedup();
                [count as f64, names.len() as f64]
            });
            let swept = ["hits", "sequences_with_hit", "control_hits", "controls_with_hit"];
            assert_eq!(swept.map(|name| numbers(&table, name)[row]), [input, control].concat()[..], "{cutoff}");
            if let Ok(fdr) = column(&table, "fdr")[row].parse::<f64>() {
                assert!((fdr - (control[0] / 2.0 / input[0]).min(1.0)).abs() < 1e-5, "{cutoff}");
            }
            merits.push(2.0 * input[1] - control[1]);
        }
        let most = merits.iter().copied().fold(0.0, f64::max);
        assert_eq!(
            column(&table, "best").iter().position(|&best| best == "1"),
            merits.iter().position(|&merit| merit == most)
        );
    }

    let in_noise = folder.run_with_input("sweep jaspar:MA0139.2 control.fa --over cutoff", "");
    assert!(!column(&in_noise.out, "best").contains(&"1") && in_noise.err.contains("no better than chance"));
    folder.fails("sweep cI.sites --over cutoff", 1, "needs sequences");
    folder.fails("sweep cI.sites peaks.fa --over cutoff --cutoff p:0.01", 2, "--over pseudocount");
}

#[test]
fn both_sweeps_say_what_their_optimum_is_for_and_enter_applies_it() {
    let folder = Folder::new();
    let cutoffs = folder.run_with_input("sweep jaspar:MA0139.2 peaks.fa --over cutoff", "");
    assert!(cutoffs.err.contains("best for telling sequences"), "{}", cutoffs.err);
    assert!(folder.run_with_input("sweep cI.sites", "").err.contains("best for predicting"));

    let best = column(&cutoffs.out, "best").iter().position(|&best| best == "1").unwrap();
    let mut driver = Driver::on(&folder, "jaspar:MA0139.2", "peaks.fa");
    driver.keys("w").shows("best for predicting").keys("C").shows("best for telling sequences");
    driver.keys("<right><enter>").shows(&format!("in use {}", column(&cutoffs.out, "cutoff")[best + 1]));
}

#[test]
fn similar_calls_a_relative_significant_and_unrelated_motifs_rarely() {
    let folder = Folder::new();
    let known = folder.output("similar iupac:RCCASYAGRKGGCRS --top 1");
    assert!(column(&known, "match_name")[0].contains("CTCF") && numbers(&known, "q_value")[0] < 1e-4, "{known}");

    // Each query is made of columns from all over JASPAR, so it is related to no motif there.
    let mut columns: Vec<&[f64]> =
        motifdeck::formats::motif_source::jaspar().iter().flat_map(|motif| motif.table.columns()).collect();
    columns.shuffle(&mut Random::seed_from_u64(12));
    let mut queries = String::new();
    for (index, query) in columns.chunks(11).take(40).enumerate() {
        queries += &format!(">q{index}\n");
        for (code, letter) in "ACGT".chars().enumerate() {
            let count = |column: &&[f64]| format!("{:.0}", 100.0 * column[code] / column.iter().sum::<f64>());
            queries += &format!("{letter} [ {} ]\n", query.iter().map(count).collect::<Vec<_>>().join(" "));
        }
    }
    folder.write("queries.jaspar", &queries);
    let table = folder.output("similar queries.jaspar jaspar:vertebrates --top 0");
    let p_values = numbers(&table, "p_value");
    for level in [0.1, 0.01] {
        let share = p_values.iter().filter(|&&p_value| p_value <= level).count() as f64 / p_values.len() as f64;
        assert!((level / 4.0..level * 1.5).contains(&share), "{share} at {level}");
    }
    assert!(numbers(&table, "q_value").iter().filter(|&&q_value| q_value < 0.05).count() <= 4);
}
