//! The export menu: what the view on show offers, then the hits, the matrix and the background.

use strum::IntoEnumIterator;

use crate::formats::{background, hits, matrix};
use crate::motif::Stage;
use crate::study::{ListHits, MatrixOutput, Report, ShowMatrix, Study};
use crate::text::counted;
use crate::tui::context::{Command, FileCommand};
use crate::tui::dialogs::{FilePicker, Item, Picker};
use crate::tui::files::{Export, Snapshot};
use crate::tui::state::{State, file_name_from};

/// The files `of_view` are named after `subject`, if the view is not about the motif on show.
pub fn export_menu(of_view: Vec<Export>, subject: Option<&str>, snapshot: &Snapshot, state: &State) -> Picker {
    let own = of_view.len();
    let mut exports = of_view;
    let is_filtered = !state.filter.is_empty();
    exports.extend(hits::Format::iter().map(|format| hits_export(format, is_filtered, snapshot.clone())));
    exports.extend(matrix::Format::iter().map(|format| matrix_export(format, Stage::Counts, snapshot.clone())));
    exports.push(matrix_export(matrix::Format::Svg, Stage::Probabilities, snapshot.clone()));
    exports.extend(background::Format::iter().map(|format| background_export(format, snapshot.clone())));
    exports.push(Export::packed_session(snapshot.clone()));

    let item = |(index, export): (usize, Export)| {
        let label = export.label.clone();
        let suggestion = match subject.filter(|_| index < own) {
            Some(subject) => file_name_from(subject, &export.extension),
            None => state.suggested_name(&export.extension),
        };
        let command_for = move |path| FileCommand::Export { export: export.clone(), path, overwrite: false };
        Item::new(label, "", Command::OpenDialog(Box::new(FilePicker::to_write("Export to", &suggestion, command_for))))
    };
    Picker::new("Export", exports.into_iter().enumerate().map(item))
}

fn hits_export(format: hits::Format, is_filtered: bool, snapshot: Snapshot) -> Export {
    let extension = if format == hits::Format::Fimo { "fimo.tsv".to_owned() } else { format.to_string() };
    Export::new(Export::label("Hits", format), extension, move |path, out, monitor| {
        // The menu's first choice gives way to the file's name, so that a `.bed` never holds 1-based starts.
        let format = hits::Format::named_by(path).filter(|_| format == hits::Format::Tsv).unwrap_or(format);
        let count = snapshot.replay::<ListHits>(monitor)?.write_counting(format, out, monitor)?;
        let condition = match count {
            _ if !is_filtered => "",
            1 => " that passes the filter",
            _ => " that pass the filter",
        };
        Ok(format!("{}{condition}", counted(count, "hit")))
    })
}

fn matrix_export(format: matrix::Format, show: Stage, snapshot: Snapshot) -> Export {
    let what = match format {
        matrix::Format::Svg if show.logo_has_pseudocount() => "Logo with the pseudocount",
        matrix::Format::Svg => "Logo",
        _ => "Matrix",
    };
    let extension = if format == matrix::Format::Inclusive { "mtrx".to_owned() } else { format.to_string() };
    Export::new(Export::label(what, format), extension, move |_, out, monitor| {
        let study = ShowMatrix { format: MatrixOutput::Converted(format), show };
        study.run(&snapshot.inputs(monitor.progress)?, monitor, &|_| {})?.write(out, monitor)?;
        Ok(format!("the {}", what.to_lowercase()))
    })
}

fn background_export(format: background::Format, snapshot: Snapshot) -> Export {
    Export::new(Export::label("Background", format), "bg", move |_, out, monitor| {
        let inputs = snapshot.inputs(monitor.progress)?;
        let model = inputs.search(&inputs.motifs[0], monitor.progress)?.model;
        out.write_all(background::write(&model.background, model.alphabet(), format).as_bytes())?;
        Ok("the background".to_owned())
    })
}
