//! Every motif of a library against every other, with p-values.

use std::fs;

use motifdeck::text::grouped;

use crate::inputs::{FOLDER, for_peer, jaspar};
use crate::measure::{duration, heading, once, ratio, row, run};

pub fn beside_memelite() {
    heading(&["Library", "Threads", "motifdeck", "memelite's `tomtom`", "Ratio", "Gain from the second thread"]);
    // The code was tuned on the vertebrates only.
    for taxon in ["vertebrates", "plants"] {
        let motifs = jaspar(taxon);
        let file = for_peer(motifs.iter().map(|motif| (&**motif, &motif.table, 0.0)));
        let ours =
            |threads| run(&format!("motifdeck similar jaspar:{taxon} jaspar:{taxon} --threads {threads} --quiet"));
        let on_one_thread = ours(1);

        for (threads, seconds) in [(1, on_one_thread), (2, ours(2))] {
            // Ours is the whole command. The peer times one call, after its code is compiled and the motifs are read.
            once(&format!("peers.py similar {file} {threads}"));
            let theirs: f64 = fs::read_to_string(FOLDER.join("out")).unwrap().trim().parse().unwrap();
            row(&[
                format!("{} motifs of {taxon}", grouped(motifs.len())),
                threads.to_string(),
                duration(seconds),
                duration(theirs),
                ratio(theirs / seconds),
                if threads == 1 { String::new() } else { ratio(on_one_thread / seconds) },
            ]);
        }
    }
}
