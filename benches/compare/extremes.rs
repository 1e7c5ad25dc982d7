//! Inputs at the edge of what is allowed: the widest motifs, and sequence that repeats itself.

use std::fs;

use crate::inputs::{self, FOLDER, jaspar};
use crate::measure::{duration, heading, lines_out, ratio, row, run};

pub fn all() {
    wide_motifs();
    println!();
    low_complexity();
}

fn wide_motifs() {
    heading(&["Scan of 1 Mb", "Order 0", "Order 3", "Order 5"]);
    for width in [50, 200] {
        let scan = format!("motifdeck scan {} {} --threads 1 --quiet", wide_motif(width), inputs::megabases(1));
        let times = [0, 3, 5].map(|order| duration(run(&format!("{scan} --order {order}"))));
        row(&[&[format!("Width {width}")], &times[..]].concat());
    }
}

/// Writes the first `width` columns of JASPAR's vertebrate motifs as one motif, and returns the file's name.
fn wide_motif(width: usize) -> String {
    let motifs = jaspar("vertebrates");
    let tables: Vec<_> = motifs.iter().take(width).map(|motif| motif.table.normalised()).collect();

    let mut text = ">wide\n".to_owned();
    for (code, letter) in "ACGT".chars().enumerate() {
        let columns = tables.iter().flat_map(|table| table.columns()).take(width);
        let counts: String = columns.map(|column| format!("{:.0} ", 1000.0 * column[code])).collect();
        text += &format!("{letter} [ {counts}]\n");
    }
    let name = format!("wide{width}.jaspar");
    fs::write(FOLDER.join(&name), text).unwrap();
    name
}

fn low_complexity() {
    heading(&["Scan", "1 Mb", "10 Mb", "40 Mb", "40 Mb of chrX", "Ratio", "Hits in 40 Mb"]);
    for (motif, unit) in [("MA0139.2", "A"), ("MA1930.2", "A"), ("MA1930.2", "AT"), ("MA0139.2", "TTAGGG")] {
        let scan = |input: String| run(&format!("motifdeck scan jaspar:{motif} {input} --threads 1 --quiet"));
        let real = scan(inputs::megabases(40));
        let [small, middle, large] = [1, 10, 40].map(|megabases| scan(inputs::tandem_repeat(unit, megabases)));
        row(&[
            format!("CTCF {motif} on ({unit})ₙ"),
            duration(small),
            duration(middle),
            duration(large),
            duration(real),
            ratio(large / real),
            (lines_out() - 1).to_string(),
        ]);
    }
}
