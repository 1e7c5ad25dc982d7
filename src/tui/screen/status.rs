//! The status line: what just happened, or else what is loaded, and what is running.

use std::time::Duration;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::formats::files::file_name;
use crate::session::account;
use crate::text::{brief, counted};
use crate::tui::context::Scene;
use crate::tui::draw::{Canvas, fit, fit_name, take_left};
use crate::tui::jobs::Activity;
use crate::tui::state::{Focus, Tone};

/// The room for progress or the time of a scan. It is fixed, so that the text beside it stays still.
const PROGRESS_WIDTH: u16 = 20;

/// `scan_time` is that of the view on show, if it has a scan of its own.
pub fn draw(
    canvas: &mut Canvas<'_>,
    mut area: Rect,
    scene: &Scene<'_>,
    activity: Option<Activity>,
    scan_time: Option<Duration>,
) {
    let Scene { state, results, .. } = scene;
    let progress = progress(canvas, area.width, scene, activity, scan_time);
    let room = area.width.saturating_sub(if progress.is_some() { PROGRESS_WIDTH } else { 0 });
    let left = take_left(&mut area, room);
    canvas.render(Line::from(progress.unwrap_or_default()).right_aligned(), area);

    let theme = canvas.theme;
    let model_warning = results.model.done().and_then(|setup| setup.warnings.first());
    if let Some(message) = &state.message {
        let style = match message.tone {
            Tone::Plain => theme.text,
            Tone::Good => theme.good,
            Tone::Warning => theme.warning,
            Tone::Error => theme.error,
        };
        canvas.message(left, &message.text, style);
    } else if let Some(fault) = results.fault().filter(|_| state.focus != Focus::Results) {
        canvas.message(left, &fault.to_string(), theme.error);
    } else if !state.file.warnings.is_empty() {
        canvas.message(left, &state.file.warnings.join("; "), theme.warning);
    } else if let Some(warning) = model_warning {
        canvas.message(left, warning, theme.warning);
    } else {
        canvas.render(canvas.quiet(fit(&inputs(scene, canvas.frame.area.width), room.into())), left);
    }
}

fn progress(
    canvas: &Canvas<'_>,
    width: u16,
    scene: &Scene<'_>,
    activity: Option<Activity>,
    scan_time: Option<Duration>,
) -> Option<Span<'static>> {
    if let Some(Activity { word, finished, .. }) = activity {
        let is_measured = finished > 0.0 && finished < 1.0;
        let text = if is_measured { format!(" {word} {:.0}%", finished * 100.0) } else { format!(" {word}…") };
        return Some(Span::styled(text, canvas.theme.warning));
    }
    let message_width = scene.state.message.as_ref().map_or(0, |message| message.text.chars().count());
    let has_room = message_width == 0 || message_width + usize::from(PROGRESS_WIDTH) <= width.into();
    let scan = &scene.results.scan;
    let milliseconds = (scan_time.unwrap_or(scan.took).as_secs_f64() * 1000.0).ceil();
    let has_scanned = scan.done().is_some_and(|scan| scan.search.sequences.letters() > 0);
    (has_room && has_scanned).then(|| canvas.quiet(format!(" scanned in {} ms", brief(milliseconds, 3))))
}

fn inputs(Scene { state, results, .. }: &Scene<'_>, screen_width: u16) -> String {
    let mut names: Vec<String> = state.document.inputs.iter().map(|path| file_name(path)).collect();
    if state.document.pasted.is_some() {
        names.push("in the session".to_owned());
    }
    let names = names.join(", ");
    let Some(data) = results.data.done().filter(|data| data.has_letters()) else { return names };

    let names = fit_name(&names, usize::from(screen_width) / 3);
    let mut parts = vec![format!("{}: {}", names.trim_end(), account::sequences(&data.sequences))];
    if let Some(scanned) = results.scanned().filter(|scanned| scanned.skipped > 0) {
        parts.push(format!("{} skipped", counted(scanned.skipped, "window")));
    }
    parts.extend(data.sequences.warnings.iter().cloned());
    let regions_file = state.settings().regions.as_ref().and_then(|regions| regions.file());
    parts.extend(regions_file.map(|path| format!("regions of {}", file_name(path))));
    parts.extend(data.sequences.notes.iter().cloned());
    parts.join("; ")
}
