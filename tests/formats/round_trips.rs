//! What is written reads back.

use motifdeck::alphabet::Alphabet;
use motifdeck::formats::matrix::{self, Format, Options};
use motifdeck::motif::{Kind, MAX_WIDTH, Motif, Table};
use motifdeck::scan::Cutoff;
use rand::RngExt;

use crate::support::{Random, assert_near, assert_refused, model, only, only_with, pick, random_word, read, seeded};

const ALPHABETS: [Alphabet; 3] = [Alphabet::Dna, Alphabet::Rna, Alphabet::Protein];

fn random_motif(random: &mut Random, alphabet: Alphabet, kind: Kind, width: usize) -> Motif {
    let nsites = random.random_bool(0.5).then(|| random.random_range(2.0..5000.0));
    if matches!(kind, Kind::Sites | Kind::Iupac) {
        let ambiguous = if alphabet.is_protein() { &b"XBZ-ACGTN"[..] } else { b"ACGTUNRYSWKMBDHV-." };
        let pool = pick(random, &[alphabet.letters(), ambiguous, b"ACGT", b"NAN"]);
        let count = if kind == Kind::Iupac { 1 } else { random.random_range(1..6) };
        let words: Vec<_> = (0..count).map(|_| random_word(random, pool, width)).collect();
        return Motif { kind, nsites, ..Motif::from_sites(alphabet, &words).unwrap() };
    }
    let (whole, scale) = (random.random_bool(0.5), pick(random, &[1e-5, 1.0, 2.0, 30.0, 1e5]));
    let mut cell = |index: usize| match random.random_range(0.0..scale) {
        // No column is empty, and no counts sum to 1, which in another tool's format would mean probabilities.
        _ if index.is_multiple_of(alphabet.size()) => 2.0,
        _ if kind == Kind::Weights && random.random_ratio(1, 30) => f64::NEG_INFINITY,
        value if whole => f64::floor(value),
        value if kind == Kind::Weights => value - scale / 2.0,
        value => value,
    };
    let table = Table::new(alphabet.size(), (0..alphabet.size() * width).map(&mut cell).collect());
    let table = if kind == Kind::Probabilities { table.normalised() } else { table };
    Motif { nsites, ..Motif::new(alphabet, kind, table).unwrap() }
}

#[test]
fn editable_text_reads_back_exactly() {
    let mut random = seeded(3);
    let exactly = |motif: Motif| {
        let bits: Vec<_> = motif.table.cells().iter().map(|cell| cell.to_bits()).collect();
        (motif.kind, motif.alphabet, motif.nsites, motif.words, bits)
    };
    for width in (1..=MAX_WIDTH).chain((0..600).map(|case| case % 5 + 1)) {
        for kind in [Kind::Counts, Kind::Probabilities, Kind::Weights, Kind::Sites, Kind::Iupac] {
            for alphabet in ALPHABETS {
                let motif = random_motif(&mut random, alphabet, kind, width);
                let text = matrix::editable_text(&motif);
                assert_eq!(exactly(only(&text)), exactly(motif), "{text}");
            }
        }
    }
}

#[test]
fn negative_zero_and_undecided_letters_survive_editing() {
    let zero = only("-0.0 1 -1 2\n");
    assert_eq!(only(&matrix::editable_text(&zero)).table[0][0].to_bits(), zero.table[0][0].to_bits());
    assert!(only(&matrix::editable_text(&only("WRKY"))).undecided);
}

#[test]
fn every_writer_reads_back() {
    let mut random = seeded(4);
    for case in 0..120 {
        let (alphabet, kind) = (ALPHABETS[case % 3], pick(&mut random, &[Kind::Counts, Kind::Probabilities]));
        let motifs = [("M1.2", "Abc::Def"), ("7", ""), ("x", "two words")].map(|(id, name)| {
            let width = pick(&mut random, &[1, 2, 3, 4, 5, 8, 16, 20, 21]);
            Motif { id: id.into(), name: name.into(), ..random_motif(&mut random, alphabet, kind, width) }
        });
        let models = motifs.clone().map(model);
        // HOMER and INCLUSive raise zeros and do not name their letters. JASPAR rounds, and has its own test.
        for (format, tolerance, named) in [
            (Format::Meme, 2e-5, true),
            (Format::Jaspar, 1e-3, false),
            (Format::Transfac, 1e-11, true),
            (Format::Homer, 3e-3, false),
            (Format::Inclusive, 2e-3, false),
        ] {
            let written = matrix::write(&models, format, Cutoff::Auto);
            if format == Format::Homer && alphabet.is_protein() {
                assert_refused(written, None, "for nucleotides");
                continue;
            }
            let text = written.unwrap();
            let again = read(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!(again.len(), motifs.len(), "{text}");
            for (again, motif) in again.iter().zip(&motifs) {
                assert_eq!(again.id, motif.id, "{text}");
                assert_near(again.table.normalised().cells(), motif.table.normalised().cells(), tolerance);
                if named {
                    assert_eq!((&again.name, again.alphabet), (&motif.name, alphabet), "{text}");
                    let sites = |motif: &Motif| [motif.counts(None).unwrap().sites()];
                    assert_near(&sites(again), &sites(motif), if format == Format::Meme { 0.501 } else { 1e-4 });
                }
            }
        }
    }
}

fn as_jaspar(motif: Motif) -> String {
    matrix::write(&[model(motif)], Format::Jaspar, Cutoff::Auto).unwrap()
}

/// `jaspar2meme -bundle` wants two words in the header, only digits between the brackets, and no empty position.
#[test]
fn jaspar_output_is_what_jaspar2meme_takes() {
    let mut random = seeded(7);
    let mut motifs = vec![only("1 2 3 4\n0 0 0 0\n"), only("TGASTCAB"), only("AR- ANC")];
    for case in 0..90 {
        let kind = pick(&mut random, &[Kind::Counts, Kind::Probabilities]);
        motifs.push(random_motif(&mut random, ALPHABETS[case % 3], kind, 1 + case % 20));
    }

    for motif in motifs {
        let text = as_jaspar(motif.clone());
        let (header, rows) = text.split_once('\n').unwrap();
        assert_eq!(header, format!(">{0} {0}", motif.id));
        for row in rows.lines() {
            let cells = row[1..].trim().strip_prefix('[').unwrap().strip_suffix(']').unwrap();
            assert!(cells.bytes().all(|byte| byte.is_ascii_digit() || byte == b' '), "{text}");
        }

        let again = only(&text);
        assert_eq!(again.alphabet, motif.alphabet);
        assert!(again.table.totals().all(|total| total > 0.0), "{text}");
        assert_near(again.table.normalised().cells(), motif.counts(None).unwrap().frequencies().cells(), 1e-3);
    }
}

#[test]
fn jaspar_counts_are_scaled_no_more_than_they_must_be() {
    for (given, written, notes) in [
        (">M1 Abc\n123456789012345 1 2 0\n", [123456789012345., 1., 2., 0.], 0),
        (">M1 Abc\n4000.25 1000 0.5 0\n", [4000., 1000., 1., 0.], 0),
        (">M1 Abc\n0.05 0.1 0.75 0.1\n", [1., 2., 15., 2.], 0),
        (">M1 Abc\n4.5 0.5 3 0\n", [9., 1., 6., 0.], 1),
        (">M1 Abc\n0.97 0.01 0.01 0.01\n", [97., 1., 1., 1.], 1),
    ] {
        let again = only(&as_jaspar(only(given)));
        assert_eq!((&*again.id, &*again.name, again.table.cells()), ("M1", "Abc", &written[..]));
        assert_eq!(matrix::conversion_notes(&[model(only(given))], Format::Jaspar).len(), notes, "{given}");
    }
}

#[test]
fn homer_thresholds_are_reachable_natural_logarithms() {
    let mut random = seeded(5);
    let threshold_and_best = |motif: Motif, cutoff: &str| {
        let text = matrix::write(&[model(motif)], Format::Homer, cutoff.parse().unwrap()).unwrap();
        let threshold: f64 = text.split(['\t', '\n']).nth(2).unwrap().parse().unwrap();
        let top = |column: &[f64]| (column.iter().copied().fold(0.0, f64::max) / 0.25).ln();
        (threshold, only(&text).table.columns().map(top).sum::<f64>())
    };
    for width in [1, 3, 6, 12, 25] {
        for cutoff in ["auto", "p:1e-30", "p:1", "rel:1", "score:500", "q:0.05"] {
            let (threshold, best) =
                threshold_and_best(random_motif(&mut random, Alphabet::Dna, Kind::Counts, width), cutoff);
            assert!(threshold.is_finite() && threshold < best, "{cutoff}: {threshold} against {best}");
        }
    }
    assert_near(&[threshold_and_best(only("TGACTCAT"), "score:8").0], &[8.0 * 2.0_f64.ln()], 1e-5);
}

#[test]
fn homers_own_names_survive() {
    let motif = only(">TG\tAP-1(bZIP)/Cells/Homer\t1.5\n0.1\t0.1\t0.1\t0.7\n0.1\t0.1\t0.7\t0.1\n");
    let again = only(&matrix::write(&[model(motif)], Format::Homer, Cutoff::Auto).unwrap());
    assert_eq!((&*again.id, &*again.name), ("AP-1(bZIP)/Cells/Homer", "AP-1"));
}

#[test]
fn weights_are_not_converted() {
    let weights = [model(only_with("1 2 3 4", Options { kind: Some(Kind::Weights), ..Options::default() }))];
    for format in [Format::Meme, Format::Jaspar, Format::Svg] {
        assert_refused(matrix::write(&weights, format, Cutoff::Auto), None, "does not apply");
    }
}

#[test]
fn a_logo_is_well_formed_and_keeps_its_title_as_text() {
    let motif = Motif { id: "<script>".into(), name: "a&b\"".into(), ..only("AC AG") };
    let text = matrix::write(&[model(motif)], Format::Svg, Cutoff::Auto).unwrap();
    let picture = roxmltree::Document::parse(&text).unwrap();
    assert!(picture.descendants().any(|node| node.text().map(str::trim) == Some("a&b\" (<script>)")));
    let height = |letter: roxmltree::Node| -> f64 {
        letter.attribute("transform").unwrap().trim_end_matches(')').rsplit(' ').next().unwrap().parse().unwrap()
    };
    let heights: Vec<_> = picture.descendants().filter(|node| node.has_tag_name("path")).map(height).collect();
    // A has 2 bits; C and G share 1.
    assert_near(&heights, &[1.0, 0.25, 0.25].map(|share| share * heights[0]), 1e-3);
}
