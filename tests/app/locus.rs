//! The locus view: its sites are `scan`'s hits, and they are drawn where they lie.

use std::collections::BTreeSet;

use motifdeck::session::{Setting, Settings};
use motifdeck::study::{Inputs, LocusReport, Part, ShowLocus, Study};

use crate::driver::Driver;
use crate::support::{Folder, column};

/// λ from 1,001 to 1,700, read on the minus strand, and a second region that overlaps it.
const REGIONS: &str = "NC_001416.1\t1000\t1700\tleft\t0\t-\nNC_001416.1\t1500\t2500\tright\t0\t+\n";

/// The report of every part of λ under `flags`.
fn loci(folder: &Folder, flags: &str) -> Vec<LocusReport> {
    let mut settings = Settings::default();
    for flag in flags.split("--").skip(1) {
        let (key, value) = flag.trim().split_once(' ').unwrap();
        let value = if key == "regions" { folder.join(value).display().to_string() } else { value.to_owned() };
        Setting::named(key).unwrap().set(&mut settings, &value).unwrap();
    }
    let motifs = motifdeck::read_motifs("jaspar:urochordates").unwrap();
    let inputs = Inputs::load(motifs, &[folder.join("lambda.fa.gz")], settings).unwrap();
    let sequences = &inputs.data.sequences;

    let first = Part::new(sequences, 0, 0);
    let parts =
        std::iter::successors(Some(first.clone()), |part| Some(part.next(sequences)).filter(|next| *next != first));
    parts
        .map(|part| ShowLocus { sequence: part.choice(sequences), ..ShowLocus::default() }.on(&inputs).unwrap())
        .collect()
}

#[test]
fn the_hits_of_all_loci_are_those_of_scan() {
    let folder = Folder::new();
    folder.write("two.bed", REGIONS);
    for flags in [
        "",
        "--order 2 --cutoff p:1e-3",
        "--cutoff q:0.3 --keep best-strand",
        "--regions two.bed --upstream 500 --background record --cutoff p:1e-3",
        "--regions two.bed --upstream 500 --cutoff best:0.1 --strand +",
    ] {
        let mut laid = BTreeSet::new();
        for report in loci(&folder, flags) {
            for hit in report.sites.iter().flat_map(|site| site.hits()) {
                let rel_position = hit.rel_position.map_or(String::new(), |position| position.to_string());
                let row = format!(
                    "{} {} {} {} {:.6} {rel_position}",
                    hit.motif.id,
                    hit.start,
                    hit.strand.sign(),
                    hit.word,
                    hit.hit.adj_score
                );
                assert!(laid.insert(row), "a hit is in two sites under {flags}");
            }
        }

        let printed = folder.output(format!("scan jaspar:urochordates lambda.fa.gz {flags}").trim());
        let cells = ["motif_id", "start", "strand", "match", "adj_score"].map(|name| column(&printed, name));
        let positions = if flags.contains("upstream") { column(&printed, "rel_position") } else { Vec::new() };
        let row = |row: usize| {
            let position = positions.get(row).map_or(String::new(), ToString::to_string);
            format!("{} {position}", cells.iter().map(|column| column[row].to_string()).collect::<Vec<_>>().join(" "))
        };
        assert!(laid.len() > 10, "{flags}");
        assert_eq!(laid, (0..cells[0].len()).map(row).collect(), "{flags}");
    }
}

/// Two words, each once in 300 letters: the first at offset 100 as it is spelt, and the second at 200 reversed.
fn two_sites() -> (Folder, Driver) {
    let folder = Folder::new();
    let filler = "ACAC".repeat(25);
    folder.write("p.fa", &format!(">promoter\n{filler}TTGACGGATTAG{}TTCGGCCCTAAA{}\n", &filler[..88], &filler[..88]));
    let matrix = |name: &str, word: &str| {
        let row = |letter: char| word.chars().map(|own| if own == letter { " 20" } else { " 0" }).collect::<String>();
        format!(
            ">{name}.1 {name}\n{}",
            ['A', 'C', 'G', 'T'].map(|letter| format!("{letter} [{} ]\n", row(letter))).concat()
        )
    };
    let library = [matrix("Alpha", "TTGACGGATTAG"), matrix("Twin", "TGACGGATTA"), matrix("Beta", "TTTAGGGCCGAT")];
    folder.write("three.jaspar", &library.concat());
    let mut driver = Driver::on(&folder, "three.jaspar", "p.fa");
    driver.keys("0");
    (folder, driver)
}

/// The letters that stand over `arrow`.
fn letters_over(screen: &str, arrow: &str) -> String {
    let letters = screen.lines().find(|line| line.contains("ACACAC")).unwrap();
    let before = screen.lines().find_map(|line| Some(line.split_once(arrow)?.0)).unwrap_or_else(|| panic!("{screen}"));
    letters.chars().skip(before.chars().count()).take(arrow.chars().count()).collect()
}

#[test]
fn an_arrow_lies_under_its_letters_and_selecting_it_shows_its_matrix() {
    let (_folder, mut driver) = two_sites();
    driver.shows("2 sites").shows("Alpha +1").shows("Alpha; also Twin").shows("Alpha 1/3");
    assert_eq!(letters_over(&driver.keys(")))").screen(), "━━━Alpha━━━►"), "TTGACGGATTAG");
    assert_eq!(letters_over(&driver.keys("<down>").screen(), "◄━━━Beta━━━━"), "TTCGGCCCTAAA");
    driver.shows("Beta 3/3").keys("(((").click("►Alpha").shows("Alpha 1/3");

    driver.keys(" <down>").shows("Twin 2/3").shows("the same site as Alpha");
    driver.keys("<enter>").shows("TGACGGATTA").lacks("No hit is selected");
}

#[test]
fn sites_come_and_go_with_the_settings_and_the_filter_finds_a_look_alike() {
    let (_folder, mut driver) = two_sites();
    let mut presses = 0;
    while driver.screen().contains("2 sites") {
        driver.keys("<lt>");
        presses += 1;
        assert!(presses < 30);
    }
    driver.shows("1 site (+0 −1)").shows("−Beta");
    driver.keys("u").shows("2 sites (+1 −0)").shows("+Beta");

    driver.keys("/twin<enter>").shows("1 site").shows("▸Twin").lacks("Alpha").keys("<esc>").shows("2 sites");
}

#[test]
fn the_sample_opens_on_the_pho4_site_of_pho5_and_steps_to_another_gene() {
    // UASp2, the stronger of the two sites that Pho4 binds, has its CACGTG at −253 from the start codon.
    let mut driver = Driver::sample("pho5_promoter");
    driver.shows("PHO5, II:430,852-431,951, − strand").keys("/pho4<enter>)))").shows("CTCACACGTGGGAC");
    driver.keys("<esc>@pho3<enter>").shows("PHO3, II:429,002-430,101");
}

#[test]
fn the_figure_puts_each_arrow_at_its_place_on_the_ruler() {
    let (folder, mut driver) = two_sites();
    driver.keys("xfigure<enter>").name(&folder, "locus.svg").shows("Wrote the figure");
    let text = folder.read("locus.svg");
    let picture = roxmltree::Document::parse(&text).unwrap();
    let labelled = |label: &str| {
        let is_it = |node: &roxmltree::Node<'_, '_>| node.has_tag_name("text") && node.text().unwrap().trim() == label;
        picture.descendants().find(is_it).unwrap_or_else(|| panic!("no {label} in {text}"))
    };
    let x_of = |label: &str| labelled(label).attribute("x").unwrap().parse::<f64>().unwrap();
    let position_at = |x: f64| 100.0 + (x - x_of("100")) * 100.0 / (x_of("200") - x_of("100"));
    let tail_and_tip = |name: &str| {
        let shape = labelled(name).prev_sibling_element().unwrap().attribute("points").unwrap();
        let xs: Vec<f64> = shape.split(' ').map(|point| point.split(',').next().unwrap().parse().unwrap()).collect();
        [xs[0], xs[2]].map(|x| (2.0 * position_at(x)).round() / 2.0)
    };
    assert_eq!(tail_and_tip("Alpha, Twin"), [100.5, 112.5]);
    assert_eq!(tail_and_tip("Beta"), [212.5, 200.5]);
    labelled("Position on promoter (bp)");
}
