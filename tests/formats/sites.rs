//! Aligned sites and IUPAC words.

use motifdeck::alphabet::Alphabet;
use motifdeck::motif::Kind;
use motifdeck::session::library;

use crate::support::{as_file_text, assert_refused, only, read, resaved};

#[test]
fn lines_words_and_fasta_give_one_matrix() {
    for text in [
        "TGACTCA\nTGAGTCA\nTTACTAA\n",
        "TGACTCA TGAGTCA TTACTAA\n",
        "\"TGACTCA\",\"TGAGTCA\",\"TTACTAA\",\n",
        "[TGACTCA, TGAGTCA, TTACTAA]\n",
        "# footprints\ntgactca\ntgagtca\nttactaa\n",
        "Binding sites of AP-1\nTGACTCA\nTGAGTCA\nTTACTAA\n",
        "site\nTGACTCA\nTGAGTCA\nTTACTAA\n",
        ">1\nTGAC\nTCA\n>2 -35 -10 4\nTGAGTCA\n>3\nTTACTAA\n",
        ">1\nccTGACTCAg\n>2\nTGAGTCAaaaaa\n>3\ngtgtTTACTAA\n",
    ] {
        for (way, bytes) in resaved(text) {
            let motif = only(&as_file_text(&bytes).unwrap());
            assert_eq!(
                (motif.kind, &*motif.words.join(" ")),
                (Kind::Sites, "TGACTCA TGAGTCA TTACTAA"),
                "{way}: {text}"
            );
            assert_eq!(motif.table[1], [0., 0., 2., 1.]);
        }
    }
}

#[test]
fn case_marks_the_site_only_where_the_words_are_not_aligned_already() {
    assert_eq!(only("aaTGAcc\nggTGAtt\n").width(), 7);
    assert_eq!(only("aTGAccc\nggTGAtt\n").width(), 3);
}

#[test]
fn ambiguity_codes_share_a_count_and_gaps_add_none() {
    assert_eq!(only("AR-\nANC\n").table.cells(), [2., 0., 0., 0., 0.75, 0.25, 0.75, 0.25, 0., 1., 0., 0.]);
}

#[test]
fn a_lone_word_is_iupac() {
    let named = library::read("iupac:TS".as_ref(), &[], Default::default()).unwrap().motifs.remove(0);
    for motif in [only("ts\n"), named] {
        assert_eq!((motif.kind, motif.table.cells()), (Kind::Iupac, &[0., 0., 0., 1., 0., 0.5, 0.5, 0.][..]));
    }
}

#[test]
fn a_first_peptide_is_not_taken_for_a_title() {
    for text in ["LEEFLK\nRRASVA\nKRGSVG\n", "LEEFLK\nGATTAC\nGATTAC\n", "Sites\nLEEFLK\nRRASVA\nKRGSVG\n"] {
        let motif = only(text);
        assert_eq!((motif.alphabet, motif.words.len()), (Alphabet::Protein, 3), "{text}");
    }
}

#[test]
fn words_that_spell_numbers_are_sites() {
    assert_eq!(only("INF\nNAN\nLEF\n").words, ["INF", "NAN", "LEF"]);
}

#[test]
fn faults_name_their_line() {
    assert_refused(read("TGACTCA\n\nTGACTC\n"), 3, "site TGACTC has 6 letters");
    assert_refused(read("TGAQTCA\nTGACTCA\nTGACTCA\n"), 1, "holds `Q`");
    assert_refused(read(">a\nTGAC\n>b\n>c\nTGAC\n"), 3, "neither a matrix nor a site");
    assert_refused(read(">AP-1\nTGACTCA\nTGAGTCA\n"), 3, "under one header");
    assert_refused(read("CA[CG]TG\n"), 1, "IUPAC codes");
}
