//! What the locus view writes: its figure, its sites, and the sequence with the user's edits.

use super::LocusView;
use crate::formats::hits;
use crate::study::{Inputs, LocusReport, ScoreVariants, Study};
use crate::text::counted;
use crate::tui::files::{Export, Snapshot};

/// A figure has room for about this many letters.
const COLUMNS_OF_A_FIGURE: usize = 100;
const LETTERS_TO_A_LINE: usize = 60;

pub fn exports(view: &LocusView, snapshot: &Snapshot) -> Vec<Export> {
    let mut exports = vec![figure(view, snapshot), Export::table(view.lane.pending(snapshot)), bed(view, snapshot)];
    if view.listing.as_ref().is_some_and(|listing| listing.report.unedited.is_some()) {
        exports.push(fasta(view, snapshot));
    }
    if !snapshot.session.document.edits.all().is_empty() {
        exports.push(vcf(snapshot.clone()));
    }
    exports
}

fn figure(view: &LocusView, snapshot: &Snapshot) -> Export {
    let zoom = view.options.zoom;
    let centre = view.centre();
    let pending = view.lane.pending(snapshot);
    Export::new("This figure as SVG", "locus.svg", move |_, out, monitor| {
        let report = pending.report(monitor)?;
        let shown = zoom.window(report.track.letters.len(), centre, COLUMNS_OF_A_FIGURE);
        out.write_all(report.svg(shown).as_bytes())?;
        Ok("the figure".to_owned())
    })
}

fn bed(view: &LocusView, snapshot: &Snapshot) -> Export {
    let pending = view.lane.pending(snapshot);
    Export::new("These sites as BED", "locus.bed", move |_, out, monitor| {
        let report = pending.report(monitor)?;
        for best in report.sites.iter().map(|site| &site.best) {
            out.write_all(&hits::bed_row(report.locus_of(best), &best.motif, best.hit.p_value))?;
        }
        Ok(counted(report.sites.len(), "site"))
    })
}

fn fasta(view: &LocusView, snapshot: &Snapshot) -> Export {
    let pending = view.lane.pending(snapshot);
    Export::new("This edited sequence as FASTA", "edited.fa", move |_, out, monitor| {
        let report = pending.report(monitor)?;
        let LocusReport { sequences, part, track, .. } = &*report;
        // The header names no range, since `--genomic` would misplace what follows an insertion or a deletion.
        let name: Vec<&str> =
            part.name(sequences).split(|letter: char| letter.is_whitespace() || letter == ':').collect();
        writeln!(out, ">{}_edited", name.join("_"))?;
        for line in track.letters.chunks(LETTERS_TO_A_LINE) {
            out.write_all(&[line, b"\n"].concat())?;
        }
        Ok(counted(track.letters.len(), "letter"))
    })
}

fn vcf(snapshot: Snapshot) -> Export {
    Export::new("All edits as VCF", "edits.vcf", move |_, out, monitor| {
        let mut inputs: Inputs = snapshot.inputs(monitor.progress)?;
        inputs.settings = inputs.settings.only(&[]);
        let study = ScoreVariants { edits: snapshot.session.document.edits.clone(), ..ScoreVariants::default() };
        let written = study.run(&inputs, monitor, &|_| {})?.write_variants(out, monitor.progress)?;
        Ok(counted(written, "variant"))
    })
}
