//! `sweep --over cutoff`: the cutoff tried over a log scale, against the control.

use std::io::Write;
use std::sync::Arc;

use super::monitor::MOST_REMARKS;
use super::table::{Table, count, probability, text};
use super::{Inputs, Monitor, Report};
use crate::analysis::sweep_cutoff::{CutoffPoint, CutoffSweep, sweep_cutoff};
use crate::error::bail;
use crate::motif::Motif;
use crate::plot::{Axis, Plot, Role, Shape, all_of};
use crate::{Progress, Result};

/// The sweeps of the cutoff.
pub struct CutoffReport {
    /// One for each motif. There is at least one.
    pub motifs: Vec<MotifCutoffs>,
    /// What the control was.
    pub control: String,
}

/// One motif's sweep of the cutoff.
pub struct MotifCutoffs {
    /// The motif that was swept.
    pub motif: Arc<Motif>,
    /// Its counts at each cutoff.
    pub sweep: CutoffSweep,
}

impl CutoffReport {
    pub(super) fn new(inputs: &Inputs, monitor: &Monitor<'_>) -> Result<Self> {
        if !inputs.data.has_letters() {
            bail!("a sweep of the cutoff counts hits, so it needs sequences");
        }
        let compared = inputs.with_control(monitor.progress)?;
        monitor.account(format!("control: {}", compared.description));

        let mut motifs = Vec::new();
        for motif in &inputs.motifs {
            let sweep = sweep_cutoff(&inputs.search(motif, monitor.progress)?, &compared, monitor.progress)?;
            match sweep.best {
                _ if motifs.len() >= MOST_REMARKS => {}
                Ok(best) => {
                    monitor.account(format!("{}: optimum {}, {}", motif.id, sweep.points[best].cutoff(), sweep.aim));
                }
                Err(reason) => monitor.remark(format!("{} has no optimum: {reason}", motif.id)),
            }
            motifs.push(MotifCutoffs { motif: motif.clone(), sweep });
        }
        Ok(Self { motifs, control: compared.description.clone() })
    }
}

struct CutoffRow<'a> {
    motif: &'a Motif,
    point: &'a CutoffPoint,
    is_best: bool,
}

impl Report for CutoffReport {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        let rows = self.motifs.iter().flat_map(|MotifCutoffs { motif, sweep }| {
            let points = sweep.points.iter().enumerate();
            points.map(move |(index, point)| CutoffRow { motif, point, is_best: sweep.best == Ok(index) })
        });
        Table::<CutoffRow<'_>>::new()
            .column("motif_id", |row| text(&row.motif.id))
            .column("cutoff", |row| text(row.point.cutoff().to_string()))
            .column("hits", |row| count(row.point.input.hits))
            .column("control_hits", |row| count(row.point.control.hits))
            .column("sequences_with_hit", |row| count(row.point.input.with_hit))
            .column("controls_with_hit", |row| count(row.point.control.with_hit))
            .column("fdr", |row| probability(row.point.fdr))
            .column("best", |row| count(usize::from(row.is_best)))
            .write(out, rows)
    }

    fn plots(&self, _: &Progress) -> Result<Vec<Plot>> {
        Ok(all_of(&self.motifs[0].motif, plots(&self.motifs[0].sweep, None)))
    }
}

/// The sequences with a hit, the false discovery rate and the hits, marking the optimum and the point `chosen`.
pub(crate) fn plots(sweep: &CutoffSweep, chosen: Option<usize>) -> Vec<Plot> {
    let places: Vec<f64> = sweep.points.iter().map(|point| libm::log10(point.p_value)).collect();
    let x = Axis::spanning("cutoff (p-value)", places.iter().copied()).logarithmic();
    let curve = |value: &dyn Fn(&CutoffPoint) -> f64| -> Vec<(f64, f64)> {
        places.iter().copied().zip(sweep.points.iter().map(value)).collect()
    };
    let marked = |title: &str, y: Axis| {
        let mut plot = Plot::new(title, x.clone(), y.widened_to_ticks());
        if let Ok(best) = sweep.best {
            plot = plot.marked("optimum", Role::Second, places[best]);
        }
        if let Some(chosen) = chosen {
            plot = plot.marked("chosen", Role::Marker, places[chosen]);
        }
        plot
    };
    let both_sides = |plot: Plot, input: Vec<(f64, f64)>, control: Vec<(f64, f64)>| {
        plot.with("control", Shape::Line, Role::Reference, control).with("input", Shape::Line, Role::Main, input)
    };
    let spanning = |unit: &str, curves: [&[(f64, f64)]; 2]| {
        Axis::spanning(unit, curves.concat().into_iter().map(|(_, height)| height).chain([0.0, 1.0]))
    };

    let sequences = curve(&|point| point.input.with_hit as f64);
    let controls = curve(&|point| point.control.with_hit as f64);
    let with_hit =
        marked("With a hit", spanning("sequences", [&sequences, &controls]).whole().printed_as("sequences with a hit"));

    let hits = curve(&|point| libm::log10(point.input.hits as f64));
    let control_hits = curve(&|point| libm::log10(point.control.hits as f64));
    let all_hits = marked("Hits", spanning("hits", [&hits, &control_hits]).logarithmic());

    let fdr = curve(&|point| point.fdr.unwrap_or(f64::NAN));
    vec![
        both_sides(with_hit, sequences, controls),
        marked("FDR", Axis::new("share of hits", 0.0, 1.0).printed_as("false discovery rate")).with(
            "",
            Shape::Line,
            Role::Main,
            fdr,
        ),
        both_sides(all_hits, hits, control_hits),
    ]
}
