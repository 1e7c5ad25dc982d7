//! Effects of variants and designed mutations, against scans of the whole sequences.

use std::collections::BTreeSet;
use std::sync::Arc;

use motifdeck::alphabet::{Alphabet::Dna, Strand};
use motifdeck::formats::variants;
use motifdeck::motif::{Kind, Motif, Table};
use motifdeck::scan::{Cutoff, Hit, Search};
use motifdeck::sequence::{Builder, Sequences};
use motifdeck::session::{Data, Settings, VariantSource};
use motifdeck::study::{Inputs, Monitor, Mutate, Report, ScoreVariants, Study};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::fixtures::{idle, seeded, settings};

fn record(letters: &str) -> Arc<Sequences> {
    let mut builder = Builder::new(Dna);
    builder.start_record("chr1").unwrap();
    builder.extend(letters.bytes().map(|letter| Dna.code(letter))).unwrap();
    Arc::new(builder.finish().unwrap())
}

fn random_word(length: usize, random: &mut Random) -> String {
    (0..length).map(|_| *['A', 'C', 'G', 'T'].choose(random).unwrap()).collect()
}

/// Random words between short repeats and a few N, so that indels slide and windows are missing.
fn awkward_genome(random: &mut Random) -> String {
    let mut piece = |_| match random.random_range(0..10) {
        0 => "N".repeat(random.random_range(1..3)),
        1..=3 => random_word(random.random_range(1..4), random).repeat(random.random_range(2..14)),
        _ => random_word(random.random_range(5..25), random),
    };
    (0..14).map(&mut piece).collect()
}

fn random_motifs(count: usize, random: &mut Random) -> Vec<Arc<Motif>> {
    let mut motif = |number: usize| {
        let cells = (0..4 * random.random_range(4..20)).map(|_| random.random::<f64>().powi(4) * 50.0 + 0.01).collect();
        let table = Table::new(4, cells).normalised();
        Arc::new(Motif { id: format!("m{number}"), ..Motif::new(Dna, Kind::Probabilities, table).unwrap() })
    };
    (0..count).map(&mut motif).collect()
}

fn table_of(report: &dyn Report) -> Vec<Vec<String>> {
    let mut out = Vec::new();
    report.write(&mut out, &Monitor::silent(&idle())).unwrap();
    String::from_utf8(out).unwrap().lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

fn hits(search: &Search, letters: &str, cutoff: Cutoff) -> Vec<Hit> {
    Search { cutoff, ..search.in_sequences(record(letters)).unwrap() }.run(usize::MAX, &idle()).unwrap().held
}

/// The best hit of a scan of all of `own` among the windows that some way of writing the change touches.
fn best_touched(search: &Search, own: &str, other: &str) -> Option<Hit> {
    // Every shortest description of the change keeps `before` letters at the start and `after` at the end of both.
    let shorter = own.len().min(other.len());
    let keeps = |before: usize, after: usize| {
        own[..before] == other[..before] && own[own.len() - after..] == other[other.len() - after..]
    };
    let most_after = |before: usize| (0..=shorter - before).take_while(|&after| keeps(before, after)).last();
    let descriptions: Vec<(usize, usize)> =
        (0..=shorter).map_while(|before| Some((before, most_after(before)?))).collect();
    let most_kept = descriptions.iter().map(|(before, after)| before + after).max().unwrap();
    let is_touched = |hit: &Hit| {
        let window = hit.place.start()..hit.place.start() + search.width();
        let touches = |&(before, after): &(usize, usize)| window.start < own.len() - after && window.end > before;
        descriptions.iter().filter(|(before, after)| before + after == most_kept).any(touches)
    };

    let mut touched: Vec<Hit> = hits(search, own, Cutoff::P(1.0)).into_iter().filter(is_touched).collect();
    let highest = touched.iter().map(|hit| hit.adj_score).fold(f64::NEG_INFINITY, f64::max);
    touched.retain(|hit| hit.adj_score > highest - 1e-9);
    touched.into_iter().min_by_key(|hit| (hit.place.start(), hit.place.strand() == Strand::Minus))
}

/// A line of a VCF, and the genome with that variant applied.
fn random_variant(genome: &str, number: usize, random: &mut Random) -> Option<(String, String)> {
    let lengths = [(1, 1), (1, 1), (2, 2), (1, 2), (2, 1), (1, 4), (5, 1), (30, 3), (3, 40)];
    let (removed, added) = *lengths.choose(random).unwrap();
    let last = genome.len() - removed;
    let start = *[0, 1, last].get(random.random_range(0..30)).unwrap_or(&random.random_range(0..=last));
    let reference = &genome[start..start + removed];
    // Letters from the same place make an indel that can slide.
    let copied = genome.get(start..start + added).filter(|_| random.random_bool(0.5));
    let alternative = copied.map_or_else(|| random_word(added, random), str::to_owned);
    let line = format!("chr1\t{}\tv{number}\t{reference}\t{alternative}\n", start + 1);
    let is_usable = reference != alternative && !line.contains('N');
    is_usable.then(|| (line, format!("{}{alternative}{}", &genome[..start], &genome[start + removed..])))
}

#[test]
fn every_effect_is_what_scans_of_the_two_whole_sequences_give() {
    let options =
        ["", "background=input order=1", "background=input order=3", "strand=- cutoff=p:0.02", "cutoff=rel:0.8"];
    for (seed, options) in (0..).zip(options) {
        let random = &mut seeded(seed);
        let genome = awkward_genome(random);
        let variants: Vec<_> = (0..60).filter_map(|number| random_variant(&genome, number, random)).collect();
        let text: String = variants.iter().map(|(line, _)| line.as_str()).collect();
        let mut settings = Settings { variants: Some(VariantSource::Typed(text)), ..settings(options) };
        if settings.cutoff == Cutoff::Auto {
            settings.cutoff = Cutoff::P(0.005);
        }
        let inputs = Inputs::new(random_motifs(5, random), Arc::new(Data::new(record(&genome))), settings.clone());

        let every = table_of(&ScoreVariants { all: true, ..ScoreVariants::default() }.on(&inputs).unwrap());
        assert_eq!(every.len(), 5 * variants.len());
        for row in &every {
            let (_, changed) = variants.iter().find(|(line, _)| line.contains(&format!("\t{}\t", row[0]))).unwrap();
            let search =
                inputs.search(inputs.motifs.iter().find(|motif| motif.id == row[5]).unwrap(), &idle()).unwrap();
            let mut p_values = [1.0; 2];
            let mut passes = [false; 2];
            for (allele, [own, other]) in [[&genome, changed], [changed, &genome]].into_iter().enumerate() {
                let [score, p_value, start, strand] =
                    [8 + allele, 11 + allele, 13 + 3 * allele, 14 + 3 * allele].map(|cell| &row[cell]);
                let Some(best) = best_touched(&search, own, other) else {
                    assert_eq!(score, "NA", "{options}: {row:?}");
                    continue;
                };
                assert!((score.parse::<f64>().unwrap() - best.adj_score).abs() < 1e-5, "{options}: {row:?} {best:?}");
                assert!(
                    (p_value.parse::<f64>().unwrap() / best.p_value - 1.0).abs() < 1e-4,
                    "{options}: {row:?} {best:?}"
                );
                assert_eq!(
                    [start, strand],
                    [&(best.place.start() + 1).to_string(), best.place.strand().sign()],
                    "{row:?}"
                );
                p_values[allele] = best.p_value;
                passes[allele] = hits(&search, own, settings.cutoff).iter().any(|hit| hit.place == best.place);
            }
            let effect = match passes {
                _ if p_values[0].max(p_values[1]) < 4.0 * p_values[0].min(p_values[1]) => "none",
                [true, false] => "lost",
                [false, true] => "gained",
                [true, true] if p_values[1] < p_values[0] => "stronger",
                [true, true] => "weaker",
                [false, false] => "none",
            };
            assert_eq!(row[7], effect, "{options}: {row:?}");
        }

        // Without `--all` the pairs go through the filter, which must lose none.
        let with_effect: Vec<_> = every.into_iter().filter(|row| row[7] != "none").collect();
        assert!(variants.len() > 32 && with_effect.len() > 5, "{options}: {}", with_effect.len());
        assert_eq!(table_of(&ScoreVariants::default().on(&inputs).unwrap()), with_effect, "{options}");
    }
}

#[test]
fn a_scan_of_each_design_finds_what_it_promised_and_no_single_letter_does_better() {
    let motifs: Vec<_> = motifdeck::read_motifs("jaspar:fungi").unwrap().into_iter().map(Arc::new).collect();
    for (seed, target, site, options) in
        [(1, "MA0357.1", "GCACGTGC", ""), (2, "MA0363.2", "TTACCCGG", "background=input order=1")]
    {
        let random = &mut seeded(seed);
        let genome = format!("{}{site}{}", random_word(60, random), random_word(60, random));
        let inputs = Inputs::new(motifs.clone(), Arc::new(Data::new(record(&genome))), settings(options));
        let target = motifs.iter().find(|motif| motif.id[..6] == target[..6]).unwrap();
        let searches: Vec<Search> = motifs.iter().map(|motif| inputs.search(motif, &idle()).unwrap()).collect();
        let own = inputs.search(target, &idle()).unwrap();

        let others_in = |letters: &str| -> BTreeSet<(&str, _)> {
            let others = searches.iter().filter(|search| search.model.motif().id != target.id);
            let of_one = |search: &'_ Search| hits(search, letters, Cutoff::Auto).into_iter().map(|hit| hit.place);
            others
                .flat_map(|search| of_one(search).map(move |place| (search.model.motif().id.as_str(), place)))
                .collect()
        };
        let before = others_in(&genome);
        let is_destroyed = |letters: &str| {
            hits(&own, letters, Cutoff::P(1e-3)).iter().all(|hit| !(57..64).contains(&hit.place.start()))
        };
        assert!(!is_destroyed(&genome));

        let study = Mutate { site: "chr1:61-68".to_owned(), target: target.id.clone(), top: 12 };
        let designs = table_of(&study.on(&inputs).unwrap());
        for design in &designs {
            let mut changed = genome.clone();
            for change in design[0].split(',') {
                let position: usize = change.split(':').next().unwrap().parse().unwrap();
                assert_eq!(genome[position - 1..position], change[change.len() - 3..change.len() - 2]);
                changed.replace_range(position - 1..position, &change[change.len() - 1..]);
            }
            let after = others_in(&changed);
            for (promised, found) in [(&design[4], &after - &before), (&design[5], &before - &after)] {
                let promised: BTreeSet<&str> = promised.split(',').filter(|id| *id != "NA").collect();
                assert_eq!(promised, found.iter().map(|hit| hit.0).collect(), "{design:?}");
            }
            assert!(is_destroyed(&changed), "{design:?}");
        }

        let singles = (60..68).flat_map(|offset| {
            ["A", "C", "G", "T"].map(|letter| format!("{}{letter}{}", &genome[..offset], &genome[offset + 1..]))
        });
        let is_clean = |changed: &String| is_destroyed(changed) && others_in(changed).is_subset(&before);
        assert_eq!(designs[0][4], "NA");
        assert_eq!(designs[0][1] == "1", singles.into_iter().any(|changed| is_clean(&changed)));
    }
}

#[test]
fn the_ways_that_people_write_a_variant_all_mean_the_same() {
    for text in [
        "chr5:1295113:G>A",
        "chr5-1295113-G-A",
        "chr5:g.1,295,113G>A",
        "chr5:1295113G>A",
        "chr5:1,295,113 G>A",
        "chr5:1295113:G:A",
        "chr5_1295113_G_A_b38",
        "chr5:1295113 G/A\r\n",
        "chr5\t1295113\tG\tA",
        "\"chrom\",\"pos\",\"ref\",\"alt\"\r\"chr5\",1295113,\"G\",\"A\"\r",
        "C228T chr5:1295113:G>A",
        "chr5 1295113 G A C228T",
        "chr5 1295113 C228T G A",
        "##fileformat=VCFv4.3\r\n##odd=<\r\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\r\nchr5\t1295113\t.\tG\tA\t?\t.\t=;;",
    ] {
        let read = variants::read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let [only] = &read[..] else { panic!("{text}: {read:?}") };
        assert_eq!(
            (&*only.sequence, only.position, &*only.reference, &*only.alternatives.concat()),
            ("chr5", 1295113, "G", "A"),
            "{text}"
        );
        assert_eq!(only.id == "C228T", text.contains("C228T"), "{text}");
    }

    let named = &variants::read(">rs1\nCC GGA [G/-/TT] GG\n").unwrap()[0];
    assert_eq!((&*named.id, named.position, &named.alternatives[..]), ("rs1", 6, &["-", "TT"].map(String::from)[..]));
    assert_eq!(variants::read("1,234,G,A").unwrap()[0].sequence, "1");
    for (text, cause) in [
        ("rs12740374", "dbSNP"),
        ("NM_198253.3:c.-124C>T", "HGVS"),
        ("chr1:5:->A", "letter before"),
        ("chr1:5", "not a variant"),
    ] {
        assert!(variants::read(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}
