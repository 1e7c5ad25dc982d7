//! Plots as a figure that says which data they are of.

use crate::formats::{files, svg};
use crate::plot::Plot;
use crate::session::{Data, account};
use crate::text::counted;

/// More files than this are counted rather than named.
const MOST_NAMED: usize = 2;

/// The plots as SVG, each with the files and the size of `data` under its title.
pub(crate) fn figure(mut plots: Vec<Plot>, data: &Data) -> String {
    if data.has_letters() {
        let label = data_label(data);
        for plot in &mut plots {
            plot.add_to_subject(&label);
        }
    }
    svg::plots(&plots)
}

fn data_label(data: &Data) -> String {
    let size = account::sequences(&data.sequences);
    let paths = &data.request().inputs;
    let names: Vec<_> =
        paths.iter().filter(|path| !files::is_stream(path)).map(|path| files::file_name(path)).collect();
    match names.len() {
        0 => size,
        1..=MOST_NAMED => format!("{}: {size}", names.join(", ")),
        many => format!("{} and {}: {size}", names[0], counted(many - 1, "other file")),
    }
}
