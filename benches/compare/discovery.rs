//! `discover` beside HOMER.

use motifdeck::text::grouped;

use crate::inputs;
use crate::measure::{duration, heading, once, ratio, row, run};

/// Three motifs on one thread. HOMER searches one width at a time, and by default tries these three.
pub fn beside_homer() {
    heading(&["Peaks of 200 bp", "motifdeck", "homer2-ao", "Ratio"]);
    for count in [500, 5000, 40_000] {
        let peaks = inputs::peaks(count);
        let unbound = inputs::unbound(count);
        let ours = run(&format!("motifdeck discover {peaks} --control {unbound} -n 3 --threads 1 --quiet"));
        let at_width = |width| once(&format!("homer2 denovo -i {peaks} -b {unbound} -len {width} -S 3 -p 1"));
        let theirs: f64 = [8, 10, 12].map(at_width).iter().sum();
        row(&[grouped(count), duration(ours), duration(theirs), ratio(theirs / ours)]);
    }
}
