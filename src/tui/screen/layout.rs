//! Where the panes go.

use ratatui::layout::{Constraint, Layout, Rect, Size};

use crate::tui::context::Scene;
use crate::tui::panes::{PaneArea, Panes};
use crate::tui::state::Focus;
use crate::tui::views::Placement;

/// On a smaller screen the panes are shown one at a time.
const SMALLEST_FOR_ALL: Size = Size::new(72, 20);
/// The rows that a plot or a list with logos must be left with, if the PSSM is to stay above it.
const ROWS_FOR_A_LARGE_VIEW: u16 = 24;
const LOWEST_LOGO_BESIDE_A_VIEW: u16 = 5;

/// The panes on show in `body`. `placement` is that of the view in the fourth.
pub fn arrange(screen: Rect, body: Rect, scene: &Scene<'_>, panes: &Panes, placement: Placement) -> Vec<PaneArea> {
    let state = scene.state;
    if state.zoom || screen.width < SMALLEST_FOR_ALL.width || screen.height < SMALLEST_FOR_ALL.height {
        return vec![PaneArea { pane: state.focus, area: body, has_pane_above: false, has_pane_below: false }];
    }
    let left_width = (body.width / 4).clamp(28, 42);
    let [left, right] = Layout::horizontal([Constraint::Length(left_width), Constraint::Fill(1)]).areas(body);

    let settings_height = panes.settings.wanted_height(left.width, scene).min(body.height * 4 / 7);
    let [matrix, settings] = Layout::vertical([Constraint::Fill(1), Constraint::Length(settings_height)]).areas(left);
    let pssm_height = pssm_height(body, scene, placement);
    let [pssm, results] = Layout::vertical([Constraint::Length(pssm_height), Constraint::Fill(1)]).areas(right);

    let upper = |pane, area| PaneArea { pane, area, has_pane_above: false, has_pane_below: true };
    let lower =
        |pane, area, above: Rect| PaneArea { pane, area, has_pane_above: !above.is_empty(), has_pane_below: false };
    let panes = [
        upper(Focus::Matrix, matrix),
        lower(Focus::Settings, settings, matrix),
        upper(Focus::Pssm, pssm),
        lower(Focus::Results, results, pssm),
    ];
    panes.into_iter().filter(|place| !place.area.is_empty()).collect()
}

/// Plots and logos need the room more than the PSSM does, unless the user is working on it.
fn pssm_height(body: Rect, scene: &Scene<'_>, placement: Placement) -> u16 {
    let letters = scene.results.model.last().map_or(4, |setup| setup.search.model.pssm.letters() as u16);
    // The border, the row of positions and the caption.
    let without_logo = 3 + letters;
    let mut logo = (body.height * 2 / 9).clamp(3, 12);
    if placement != Placement::HitList && scene.state.focus != Focus::Pssm {
        logo = logo.min(body.height.saturating_sub(without_logo + ROWS_FOR_A_LARGE_VIEW));
        if logo < LOWEST_LOGO_BESIDE_A_VIEW {
            return 0;
        }
    }
    (without_logo + logo).min(body.height * 3 / 5)
}
