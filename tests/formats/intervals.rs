//! BED files, and genome coordinates from intervals and headers.

use motifdeck::Progress;
use motifdeck::alphabet::Strand;
use motifdeck::formats::bed;
use motifdeck::formats::sequences::Reader;
use motifdeck::sequence::Place;

use crate::sequences::spelt;
use crate::support::{as_file_text, assert_refused, resaved};

#[test]
fn every_form_reads_as_the_clean_file() {
    for text in [
        "chr1\t0\t1200\nchr2\t5\t9\n",
        "browser position chr1:1-9\ntrack name=\"a b\"\n# peaks\nchr1 0 1200\nchr2  5  9 a;b 0 +\n",
        "chr1\t0\t1200\t.\t0\t.\t5.1\t-1\t2.2\t50\nchr2\t5\t9\t.\t0\t.\t5.1\t-1\t2.2\t-1\n",
        "chr1 0 1200 a,b\nchr2 5 9\tname\n",
        "Peaks: CTCF, run 2\n\"chrom\",\"start\",\"end\"\n\"chr1\",0,1200\nchr2,5,9\n,,\n",
        "chr1;0;1200;0,5\nchr2;5.0;9.0;1\n",
        "chr1\t0\t1,200\nchr2\t5\t9\n",
    ] {
        for (way, bytes) in resaved(text) {
            let read = bed::read(&as_file_text(&bytes).unwrap()).unwrap_or_else(|error| panic!("{way}: {error}"));
            let got: Vec<_> = read.iter().map(|interval| (&*interval.chromosome, interval.span.clone())).collect();
            assert_eq!(got, [("chr1", 0..1200), ("chr2", 5..9)], "{way}: {text}");
        }
    }
}

#[test]
fn a_faulty_first_line_is_not_taken_for_a_title() {
    for line in
        ["chr1\t5", "chr1\tx\t9", "chr1\t-5\t9", "chr 1a\t5\t9", "chr1\t1\t1.2E+08", "chr1\t1,0\t90", "chr1:5-9"]
    {
        assert_refused(bed::read(&format!("{line}\nchr1\t1\t2\n")), 1, "not a chromosome, a start and an end");
    }
    assert_refused(bed::read("chr1 9 5"), 1, "before its start");
    assert_refused(bed::read("track name=x\n"), None, "no intervals");
}

#[test]
fn regions_are_cut_in_genome_order_or_refused_by_name() {
    let genome = Reader::parse(">chr1\nAACCGNTT\n>chr2\nGGGA\n").unwrap();
    let cut = |text| genome.regions(&bed::read(text).unwrap(), &Progress::default());
    assert_eq!(spelt(&cut("chr2 2 4\nchr1 3 8\nchr2 2 4\n").unwrap()), "chr1:3-8=CG?TT chr2:2-4=GA");
    assert_refused(cut("chr1 0 8\nchr1 3 9\n"), 2, "chr1:3-9 runs past the end");
    assert_refused(cut("1 0 4\n"), 1, "no 1; they call it chr1");
    assert_refused(cut("chrZ 0 4\n"), 1, "no chrZ");
}

#[test]
fn headers_place_a_window_on_the_genome() {
    let lifted = |header: &str| Reader::parse(&format!(">{header}\nACGTACGTAC\n")).unwrap().lifted();
    for (header, wanted) in [
        ("chr1:100-110", "chr1 102 104 +"),
        ("chr1:101-110", "chr1 102 104 +"),
        ("peak::chr1:100-110(+)", "chr1 102 104 +"),
        ("chr1:100-110(-)", "chr1 107 109 -"),
        ("chr1:101-110/rc", "chr1 107 109 -"),
        ("HLA:01:1,000-1,010", "HLA:01 1002 1004 +"),
    ] {
        let sequences = lifted(header).unwrap();
        let locus = sequences.locus(0, Place::new(1, Strand::Plus), 3);
        assert_eq!(format!("{} {} {} {}", locus.sequence, locus.start, locus.end, locus.strand.sign()), wanted);
    }
    assert_refused(lifted("chr1:100-120"), None, "record chr1:100-120 has 10 letters");
    assert_refused(lifted("chr1:0-9"), None, "record chr1:0-9 has 10 letters");
    assert_refused(lifted("peak7"), None, "named peak7");
}
