//! A matrix that cannot be read rightly is refused, with its motif and line.

use crate::support::{assert_refused, read};

const MEME: &str = "MEME version 4\nALPHABET= ACGT\nMOTIF x\nletter-probability matrix:";

#[test]
fn ragged_rows() {
    assert_refused(read(">x\nA 1 2 3\nC 1 2\nG 1 2 3\nT 1 2 3\n"), 3, "motif x: this row has 2 numbers");
    assert_refused(read(">x\n1 2 3\n1 2 3 4\n1 2 3 4\n"), 2, "motif x: this row has 3 numbers");
    assert_refused(read("ID x\nP0 A C G T\n01 1 2 3 4 A\n02 1 2 3 A\n"), 4, "motif x: this row has 4 cells");
    assert_refused(read("ID x\nP0 A C G T\n01 1 2 3 4\n02 1 2 3 4 5\n"), 4, "motif x: this row has 6 cells");
    assert_refused(read(&format!("{MEME}\n1 0 0 0\n0.5 0.5 0\n")), 6, "motif x: this row has 3 numbers");
}

#[test]
fn a_cell_that_is_no_number_wherever_it_stands() {
    let rows = ["0.1 0.2 0.3 0.4"; 3].join(" ");
    for (head, separator) in [(">x", "\t"), (">x\nA,C,G,T", ","), (MEME, " ")] {
        for bad in ["NaN", "inf", "NA", "n/a", "#DIV/0!", "#N/A", "0.1x"] {
            for place in 0..12 {
                let mut cells: Vec<&str> = rows.split(' ').collect();
                cells[place] = bad;
                let body: String = cells.chunks(4).map(|row| row.join(separator) + "\n").collect();
                let line = head.lines().count() + 1 + place / 4;
                assert_refused(read(&format!("{head}\n{body}")), line, &format!("motif x: `{bad}`"));
            }
        }
    }
    assert_refused(read("A C G T\nNA NA NA NA\n1 2 3 4\n"), 2, "`NA`");
    assert_refused(read("pos 1 2 3\nA ? 2 3\n"), 2, "`?`");
}

#[test]
fn no_row_is_dropped_or_cut_off() {
    assert_refused(read("A [1 20]\nC [1 20]\nG [1 20]\nT [1 2"), 4, "no closing bracket");
    assert_refused(read("5 1 2 0\noops 1 2 3\n5 1 2 0\n"), 2, "`oops`");
    assert_refused(read("5 1 2 0\n1 2 3 4\nA 1 2 3 4\n"), 3, "has a letter in front");
    assert_refused(read("5 1 2 0\nsee below\n5 1 2 0\n"), 2, "stands among the rows");
    assert_refused(read(&format!("{MEME}\n1 0 0 0\nsee below\n0 1 0 0\n")), 6, "stands among the rows");
    assert_refused(read("pos A C G T\n1 5 1 2 0\n3 5 1 2 0\n"), 3, "position 3 follows position 1");
    assert_refused(read(&format!("{MEME} w= 3\n1 0 0 0\n")), 3, "says 3 positions");
}

#[test]
fn a_heading_without_a_matrix() {
    assert_refused(read(&format!("{MEME}\n1 0 0 0\nMOTIF y\nMOTIF z\n")), 6, "motif y: it has no matrix");
    assert_refused(read(">x\n>y\n1 2 3 4\n"), 1, "motif x: it has no matrix");
    assert_refused(read(" \n"), None, "empty");
}

#[test]
fn dinucleotide_matrices() {
    let pairs: Vec<String> = "ACGT".chars().flat_map(|a| "ACGT".chars().map(move |b| format!("{a}{b}"))).collect();
    let rows = format!("{}\n", "1.5 ".repeat(16)).repeat(6);
    assert_refused(read(&format!(">x\n{rows}")), 1, "dinucleotide");
    assert_refused(read(&format!(">x\n{}\n{rows}", pairs.join(" "))), 2, "dinucleotide");
    assert_refused(read(&format!(">x\n{} 1 2 3 4\n", pairs.join(" 1 2 3 4\n"))), 2, "dinucleotide");
}

#[test]
fn unsupported_alphabets() {
    assert_refused(read(">x\nA C G T M\n1 2 3 4 5\n"), 2, "motif x: the letters ACGTM are an unsupported alphabet");
    assert_refused(read(">x\nA 1 2\nC 1 2\nG 1 2\n"), 1, "motif x: the letters ACG are an unsupported alphabet");
    assert_refused(read("MEME version 4\nALPHABET= ACGTm\n"), 2, "unsupported alphabet");
}

#[test]
fn lines_run_together() {
    assert_refused(read(">ACG\t1-ACG\t7.60.1\t0.7\t0.1\t0.1\n0.7\t0.1\t0.1\t0.1\n"), 1, "runs into a row");
    assert_refused(read(&format!("[{}]", ["[1, 2, 3, 4]"; 5].join(", "))), 1, "a line of its own");
}

#[test]
fn numbers_that_could_mean_two_things() {
    assert_refused(read("A\t1,204\t5\nC\t1\t2\nG\t1\t2\nT\t1\t2\n"), 1, "1204 or 1.204");
    assert_refused(read("0.1 0.2 0.3 0.4\n0.1 0.2 0.3 0.4\n0.1 0.2 0.3 0.1\n"), 3, "sum to 0.7");
}

#[test]
fn markup() {
    assert_refused(read("\n\n<MEME>\n<motif></MEME>"), 4, "XML is broken");
    assert_refused(read("\n<x>\n<motif id='m'>\n<pos A='1'/></motif></x>"), 4, "C has no value");
    assert_refused(read("<!DOCTYPE html>\n<html></html>"), None, "HTML page");
}
