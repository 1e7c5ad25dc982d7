//! `--keep`, and hits that do not all fit in memory.

use std::sync::Arc;

use motifdeck::alphabet::Alphabet::Dna;
use motifdeck::scan::{Hit, Keep, ScanResult, Search};
use motifdeck::sequence::{Locus, Region};

use super::fixtures::*;

const MODES: [Keep; 4] = [Keep::All, Keep::BestStrand, Keep::NonOverlapping, Keep::BestPerSequence];

/// Best first, with ties to the leftmost and then to plus, a hit stays unless it has a rival that stayed.
fn thinned(all: &ScanResult, keep: Keep) -> Vec<Hit> {
    let (sequences, width) = (&all.search().sequences, all.search().width());
    let locate = |hit: &Hit| {
        let record = sequences.record_at(hit.place.start());
        (record, sequences.locus(record, hit.place, width))
    };
    let mut ranked: Vec<(usize, (usize, Locus))> = all.held.iter().map(locate).enumerate().collect();
    ranked.sort_by_key(|(index, (_, locus))| (-(all.held[*index].adj_score * 1e6).round() as i64, *locus));
    let (mut taken, mut kept) = (std::collections::HashSet::new(), Vec::new());
    for (index, (record, locus)) in ranked {
        let (group, claims) = match keep {
            Keep::All => (index, 0..=0),
            Keep::BestStrand => (record, locus.start..=locus.start),
            Keep::NonOverlapping if sequences.reports_sites_once(None) => (0, locus.start..=locus.end),
            Keep::NonOverlapping => (record, locus.start..=locus.end),
            Keep::BestPerSequence => (record, 0..=0),
            Keep::BestPerSite => panic!("same_site.rs tests this mode"),
        };
        if claims.clone().all(|position| !taken.contains(&(group, position))) {
            taken.extend(claims.map(|position| (group, position)));
            kept.push(index);
        }
    }
    kept.sort_unstable();
    kept.into_iter().map(|index| all.held[index]).collect()
}

fn assert_every_mode(search: &Search) {
    assert_modes(search, &MODES);
}

fn assert_modes(search: &Search, modes: &[Keep]) {
    let all = run(search);
    let reported = |hit: &Hit| {
        let record = search.sequences.record_at(hit.place.start());
        (record, search.sequences.locus(record, hit.place, search.width()))
    };
    assert!(all.count > 50 && all.held.iter().map(reported).is_sorted());
    for &keep in modes {
        let expected = thinned(&all, keep);
        for room in [usize::MAX, 0, 1, 37] {
            let found = Search { keep, ..search.clone() }.run(room, &idle()).unwrap();
            assert_eq!((found.count, found.unthinned), (expected.len(), all.count), "{keep}");
            let mut streamed = Vec::new();
            let collect = |hits: &[Hit]| {
                streamed.extend_from_slice(hits);
                Ok(())
            };
            found.for_each_batch(&idle(), collect).unwrap();
            assert!(streamed == expected, "{keep} with room for {room}");

            let mut best = expected.clone();
            best.sort_by(|a, b| {
                (a.p_value, -a.adj_score, a.place).partial_cmp(&(b.p_value, -b.adj_score, b.place)).unwrap()
            });
            best.truncate(room);
            best.sort_by_key(reported);
            assert!(found.held == best, "{keep} holds other than the best {room}");
        }
    }
}

#[test]
fn hits_that_arrive_in_many_batches_are_thinned_as_a_whole() {
    let (donors, random) = (sites(DONORS), &mut seeded(1));
    let records = [70_000, 4, 300, 35_000].map(|length| text_with_sites(&donors, length, random));
    on_threads(1, || assert_every_mode(&search(&donors, &dna(&records), "cutoff=p:0.55")));
}

#[test]
fn ties_go_to_the_leftmost_then_to_plus() {
    let records = ["AT".repeat(20_000), "CATATG".to_owned(), random_text(Dna, 3000, &mut seeded(2))];
    on_threads(1, || {
        assert_every_mode(&search(&sites("ATAT ATAT ACGT"), &dna(&records), "cutoff=rel:0 background=uniform"))
    });
}

#[test]
fn mirrored_records_are_thinned_in_genome_order() {
    let random = &mut seeded(3);
    let entry = |(number, strand): (usize, char)| {
        let start = 1000 * number;
        format!(">chr1:{start}-{}({strand})\n{}\n", start + 400, random_text(Dna, 400, random))
    };
    let lifted = fasta(Dna, &"-+--+-".chars().enumerate().map(entry).collect::<String>()).lifted().unwrap();
    assert_every_mode(&search(&sites("ATAT ATAT ACGT"), &Arc::new(lifted), "cutoff=rel:0.4"));
}

#[test]
fn overlapping_regions_report_each_site_once() {
    let genome = dna(&[random_text(Dna, 2000, &mut seeded(4))]);
    let spans = [100..400_usize, 150..200, 398..700, 690..703, 700..1000, 900..1500];
    let intervals = spans.clone().map(|span| Region::new("s0", span.start as i64..span.end as i64));
    let regions = Arc::new(genome.regions(&intervals, &idle()).unwrap());
    let [whole, cut] = [genome, regions].map(|input| search(&sites(DONORS), &input, "cutoff=rel:0 background=uniform"));
    let loci = |search: &Search| {
        let found = run(search);
        found.held.iter().map(|hit| found.rows().row(hit).locus.start - 1).collect::<Vec<_>>()
    };
    let mut expected = loci(&whole);
    expected.retain(|&start| spans.iter().any(|span| span.start <= start && start + 9 <= span.end));
    assert_eq!(loci(&cut), expected);
    assert_modes(&cut, &[Keep::All, Keep::BestStrand, Keep::NonOverlapping]);

    // Each region's best hit may lie in a part that it shares.
    let all = run(&whole);
    let best_in = |span: &std::ops::Range<usize>| {
        let inside = all.held.iter().filter(|hit| span.start <= hit.place.start() && hit.place.start() + 9 <= span.end);
        inside.min_by_key(|hit| -(hit.adj_score * 1e6).round() as i64).unwrap().place.start()
    };
    let mut best: Vec<usize> = spans.iter().map(best_in).collect();
    best.dedup();
    assert_eq!(loci(&Search { keep: Keep::BestPerSequence, ..cut }), best);
}
