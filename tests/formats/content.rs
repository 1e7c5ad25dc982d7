//! What an opened or pasted text is taken for.

use motifdeck::formats::content::Content;

use crate::matrices::dialects;

#[track_caller]
fn assert_all(wanted: Content, texts: &[&str]) {
    for text in texts {
        for saved in [text.to_string(), format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace('\n', "\r")] {
            assert_eq!(Content::of_text(&saved), wanted, "{saved:?}");
        }
    }
}

#[test]
fn matrices_sites_and_words_are_motifs_even_with_a_fault() {
    dialects().iter().for_each(|dialect| assert_all(Content::Motifs, &[&dialect.0]));
    let others =
        ["TGASTCA", "TGACTCA TGAGTCA\n", ">a\nTGACTCA\n>b\nTGAGTCA\n", "1 2 3 4\n5 6 7 8\n", "A 1 2\nC 3 4\nG 5\n"];
    assert_all(Content::Motifs, &others);
}

#[test]
fn length_tells_sequences_from_sites() {
    let line = "acgtacgtac".repeat(6);
    let genbank = format!("ORIGIN\n{}//\n", "        1 acgtacgtac acgtacgtac acgtacgtac\n".repeat(2));
    let embl = "     acgtacgtac acgtacgtac acgtacgtac       30\n".repeat(2);
    assert_all(Content::Sequences, &[&line, &format!(">a 1 2 3\n{line}\n"), &genbank, &embl]);
    let wrapped = format!("; note\n>a\n{}", format!("{line}\n").repeat(4));
    assert_all(Content::LongSequences, &[&wrapped, &line.repeat(4), "@r\nACGT\n+\nIIII\n"]);
    assert_all(Content::Sequences, &[&format!(">flanked\n{0}CACGTG{0}\n", line.repeat(2))]);
}

#[test]
fn sessions_intervals_and_backgrounds() {
    assert_all(Content::Session, &["format = 1\n", "# mine\nformat=2\n[[motif]]\nmatrix = \"\"\"\n1 2 3 4\n\"\"\"\n"]);
    let beds =
        ["chr1\t5\t9\n", "track name=x\n1 5 9\n2 5 9\n", "chrom,start,end\nchr1,5,9\n", "chr1\t5\t9\t.\t0\t.\t2.5\n"];
    assert_all(Content::Intervals, &beds);
    let models =
        ["# order 0\nA 0.3\nC 0.2\nG 0.2\nT 0.3\n", "A;0,3\nC;0,2\nG;0,2\nT;0,3\n", "#INCLUSive Background Model\n"];
    assert_all(Content::Background, &models);
}
