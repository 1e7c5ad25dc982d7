//! The numbers in the plots.

use std::io::Write;

use motifdeck::alphabet::Alphabet::Dna;
use motifdeck::alphabet::{Strand, Strands};
use motifdeck::analysis::control::InputAndControl;
use motifdeck::analysis::evaluate::Evaluation;
use motifdeck::analysis::statistics::area_under;
use motifdeck::analysis::sweep::sweep;
use motifdeck::motif::{Kind, Motif};
use motifdeck::plot::{Axis, Plot};
use motifdeck::scan::ScanResult;
use motifdeck::study::instances::profile;
use motifdeck::study::map::SiteMap;
use motifdeck::study::{self, HitFilter, Inputs, ScoreCounts};

use super::fixtures::*;
use super::plain;

fn series<'a>(plot: &'a Plot, name: &str) -> &'a [(f64, f64)] {
    &plot.series.iter().find(|series| series.name == name).unwrap().points
}

fn scores_plot(found: &ScanResult) -> Plot {
    ScoreCounts::new(found, &idle()).unwrap().plot
}

/// The map of `motif` in `records`, under the settings `options`.
fn site_map(motif: &Motif, records: &[impl AsRef<str>], options: &str) -> SiteMap {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    for (index, record) in records.iter().enumerate() {
        writeln!(file, ">s{index}\n{}", record.as_ref()).unwrap();
    }
    let inputs = Inputs::load(vec![motif.clone()], &[file.path()], settings(options)).unwrap();
    SiteMap::new(&inputs, &HitFilter::default(), &idle()).unwrap()
}

fn assert_drawable(plot: &Plot) {
    let inside = |axis: &Axis, value: f64| (axis.range.low - 1e-6..=axis.range.high + 1e-6).contains(&value);
    for axis in [&plot.x, &plot.y] {
        assert!(
            axis.range.low.is_finite() && axis.range.high.is_finite() && axis.range.low < axis.range.high,
            "{plot:?}"
        );
        assert!(axis.ticks(5).iter().all(|tick| inside(axis, tick.value)) && axis.ticks(5).len() <= 6, "{axis:?}");
    }
    for &(x, y) in plot.series.iter().flat_map(|series| &series.points) {
        assert!(inside(&plot.x, x) && inside(&plot.y, y), "({x}, {y}) is outside {:?}, {:?}", plot.x, plot.y);
    }
}

#[test]
fn the_score_plot_counts_the_windows_that_reach_each_score() {
    // With every word once, what chance gives is what is there.
    let words: Vec<String> = plain::words(4, 6).map(|word| Dna.spell(&word)).collect();
    let found = run(&search(&random_motif(Dna, 6, &mut seeded(1)), &dna(&words), "cutoff=p:0.01"));
    let (plot, windows) = (scores_plot(&found), plain::windows(found.search(), &words));
    let reaching = |score: f64| windows.iter().filter(|window| window.adj_score >= score).count() as f64;
    for (name, slack) in [("observed", 1e-5), ("by chance", 6.0 / 64.0)] {
        assert!(series(&plot, name).len() >= 80);
        for &(score, power) in series(&plot, name) {
            let count = 10.0_f64.powf(power).round();
            assert!((reaching(score + 1e-5)..=reaching(score - slack)).contains(&count), "{name}: {count} at {score}");
        }
    }
    assert_eq!(reaching(series(&plot, "cutoff")[0].0), found.count as f64);
}

#[test]
fn the_map_and_the_profile_put_hits_where_they_are() {
    let records = ["GGGGAACGGG", "GGTTGGGGGGGG"];
    let search = search(&sites("AAC"), &dna(&records), "pseudocount=none");
    let map =
        |upstream: &str| site_map(&sites("AAC"), &records, &format!("pseudocount=none upstream={upstream}")).scores;
    assert_eq!([series(&map("none"), "+ strand"), series(&map("none"), "− strand")], [[(5.0, 1.0)], [(2.0, 1.0)]]);
    assert_eq!(series(&map("8"), "+ strand"), [(-4.0, 1.0)]);
    assert_eq!(series(&profile(&search, 1, &idle()).unwrap(), "− strand"), [(2.0, 6.0)]);
}

#[test]
fn the_map_has_a_line_for_each_record_and_counts_sites_by_strand() {
    let random = &mut seeded(7);
    let mut records: Vec<String> = (0..30).map(|_| random_text(Dna, 400, random)).collect();
    records[0] = "C".repeat(400);
    let map = site_map(&iupac("GATAA"), &records, "cutoff=rel:1 upstream=300");
    let found =
        |text: &str, word: &str| -> Vec<i64> { text.match_indices(word).map(|(at, _)| at as i64 - 300).collect() };

    let lines: Vec<_> = (0..map.lines.count()).map(|index| map.lines.line(index)).collect();
    assert_eq!(lines.len(), 30);
    assert!(lines[0].sites > 0 && lines.is_sorted_by_key(|line| (line.sites == 0, line.record)));
    let histogram = map.histograms.within(20);
    let mut expected = vec![[0; 2]; 20];
    for line in &lines {
        assert_eq!((&*line.name, line.span.clone()), (format!("s{}", line.record).as_str(), -300..100));
        for (strand, word) in [(Strand::Plus, "GATAA"), (Strand::Minus, "TTATC")] {
            let marked: Vec<i64> =
                line.marks.iter().filter(|mark| mark.strand == strand).map(|mark| mark.position).collect();
            assert_eq!(marked, found(&records[line.record], word));
            for position in marked {
                expected[(position + 300) as usize / 20][strand as usize] += 1;
            }
        }
    }
    assert_eq!((histogram.start, histogram.bin_width, &histogram.counts), (-300, 20, &expected));
}

#[test]
fn the_map_follows_a_regions_strand_and_shows_a_shared_site_on_both_lines() {
    let mut regions = tempfile::NamedTempFile::new().unwrap();
    write!(regions, "s0\t0\t12\tforward\t0\t+\ns0\t2\t20\tbackward\t0\t-\n").unwrap();
    let options = format!("cutoff=rel:1 regions={}", regions.path().display());
    let map = site_map(&iupac("GATAA"), &["CCCCGATAACCCCCCCCCCC"], &options);
    let mark_on = |index| {
        let line = map.lines.line(index);
        (line.name, line.marks[0].position, line.marks[0].strand)
    };
    assert_eq!([mark_on(0), mark_on(1)], [("forward".into(), 5, Strand::Plus), ("backward".into(), 12, Strand::Minus)]);
    assert_eq!(map.headline(), "1 hit in 2 of 2 regions");
}

#[test]
fn an_axis_of_counts_ends_just_above_them() {
    let end = |highest| Axis::counting("", highest).range.high;
    assert_eq!([0, 1, 3, 11, 282, 1001].map(end), [1.0, 1.0, 3.0, 12.0, 300.0, 1200.0]);
}

#[test]
fn a_long_profile_keeps_the_best_window() {
    let records = [text_with_sites(&sites(DONORS), 5000, &mut seeded(3))];
    let search = search(&sites(DONORS), &dna(&records), "order=1 strand=+");
    let (plot, windows) = (profile(&search, 0, &idle()).unwrap(), plain::windows(&search, &records));
    for &(position, score) in series(&plot, "+ strand") {
        let place = motifdeck::sequence::Place::new(position as usize - 1, Strand::Plus);
        assert_close(score, windows.iter().find(|window| window.place == place).unwrap().adj_score, 1e-9);
    }
    let highest = series(&plot, "+ strand").iter().map(|point| point.1).fold(0.0, f64::max);
    assert_close(highest, windows.iter().map(|window| window.adj_score).fold(0.0, f64::max), 1e-9);
}

#[test]
fn evaluation_and_sweep_plots_show_their_statistics() {
    let (donors, random) = (sites(DONORS), &mut seeded(4));
    let input = dna(&(0..300).map(|_| text_with_sites(&donors, 50, random)).collect::<Vec<_>>());
    let (search, trial) = (
        search(&donors, &input, "cutoff=p:0.001"),
        InputAndControl::new(&input, None, Strands::Both, 1, &idle()).unwrap(),
    );
    let evaluation = Evaluation::new(&search, &trial, &idle()).unwrap();
    let [roc, places] = &study::evaluate::plots(&evaluation, None)[..] else { panic!("two plots") };
    assert_close(area_under(&roc.series[1].points), evaluation.auroc.unwrap(), 0.002);
    assert_eq!(series(places, "input").iter().map(|point| point.1).sum::<f64>(), evaluation.input.with_hit as f64);

    let swept = sweep(&search, None, Some(&trial), &idle()).unwrap();
    let plots = study::sweep::plots(&swept, &"sqrt:0.1".parse().unwrap());
    let best = &swept.points[swept.best.unwrap()];
    assert_eq!(plots.len(), 4);
    assert_close(series(&plots[0], "optimum")[0].0, best.pseudocount.size().log10(), 1e-12);
    assert_close(series(&plots[0], "chosen")[0].0, -1.0, 1e-12);
    assert!(
        series(&plots[1], "")
            .iter()
            .map(|point| Some(point.1 as usize))
            .eq(swept.points.iter().map(|point| point.hits))
    );
}

#[test]
fn every_plot_stays_on_its_axes_whatever_the_input() {
    let random = &mut seeded(5);
    let weights = table(Kind::Weights, &[[-1.0, -2.0, -3.0, f64::NEG_INFINITY], [-50.0, -60.0, -70.0, -80.0]]);
    let motifs = [sites(DONORS), sites("A"), iupac("NNN"), sites(&"ACGGT".repeat(8)), weights];
    let inputs = [
        dna(&["AC", "NNNN"]),
        dna(&["A".repeat(1200), "C".repeat(50), "AAGGTAAGT".repeat(9)]),
        dna(&[700, 900].map(|length| text_with_sites(&motifs[0], length, random))),
    ];
    for (motif, input) in motifs.iter().flat_map(|motif| inputs.iter().map(move |input| (motif, input))) {
        for options in ["", "pseudocount=none cutoff=rel:0", "background=record cutoff=p:1", "order=1 cutoff=q:0.1"] {
            let (search, trial) =
                (search(motif, input, options), InputAndControl::new(input, None, Strands::Both, 1, &idle()).unwrap());
            let (found, evaluation) = (run(&search), Evaluation::new(&search, &trial, &idle()).unwrap());
            let mut all = study::evaluate::plots(&evaluation, Some(&evaluation));
            all.push(scores_plot(&found));
            let text_of = |record| String::from_utf8(input.text(input.record_span(record))).unwrap();
            let records: Vec<String> = (0..input.record_count()).map(text_of).collect();
            all.extend(site_map(motif, &records, format!("{options} upstream=500").trim()).plots());
            all.extend((0..input.record_count()).map(|record| profile(&search, record, &idle()).unwrap()));
            if motif.kind != Kind::Weights && motif.width() < 20 {
                all.extend(study::sweep::plots(
                    &sweep(&search, None, Some(&trial), &idle()).unwrap(),
                    &search.model.prepared.pseudocount,
                ));
            }
            all.iter().for_each(assert_drawable);
        }
    }
}
