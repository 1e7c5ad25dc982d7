//! The bottom line: what the keys do here.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::Target;
use super::screen::{Screen, take_left};
use crate::tui::actions::Action;
use crate::tui::overlay::Overlay;
use crate::tui::state::{Pane, Tab};

impl Screen<'_> {
    pub(super) fn hints(&mut self, mut area: Rect) {
        use Action::*;
        let state = self.state;
        let named = |actions: &[Action], label: &str| {
            (
                actions.iter().filter_map(|&action| self.keys.keys(action).next()).collect::<Vec<_>>().join("/"),
                label.to_owned(),
                Some(actions[0]),
            )
        };
        let hint = |action: Action| named(&[action], action.about().hint);
        let fixed = |pairs: &[(&str, &str)]| {
            pairs.iter().map(|pair| (pair.0.to_owned(), pair.1.to_owned(), None)).collect::<Vec<_>>()
        };
        let (pseudocount, cutoff) = (
            named(&[MorePseudocount, LessPseudocount], "pseudocount"),
            named(&[StricterCutoff, LooserCutoff], "cutoff"),
        );
        let (enter, views, back) =
            (|label| named(&[Activate], label), named(&[PreviousView, NextView], "views"), named(&[Back], "hits"));
        let no_sequences = !state.document.has_sequences();
        let hints = match (&state.overlay, state.pane, state.tab) {
            (Some(Overlay::Help { .. }), ..) => fixed(&[("↑/↓", "scroll"), ("Esc", "close")]),
            (Some(Overlay::Inspector { .. }), ..) => {
                [fixed(&[("↑/↓", "other hits"), ("←/→", "scroll"), ("Esc", "close")]), vec![pseudocount, hint(Mark)]]
                    .concat()
            }
            (Some(Overlay::Picker(picker)), ..) if picker.files.is_some() => fixed(&[
                ("Type", "a path"),
                ("Tab", "complete"),
                ("↑/↓", "select"),
                ("Enter", "accept"),
                ("Esc", "cancel"),
            ]),
            (Some(Overlay::Picker(_)), ..) => {
                fixed(&[("Type", "to search"), ("↑/↓", "select"), ("Enter", "accept"), ("Esc", "cancel")])
            }
            (Some(Overlay::Prompt { .. }), ..) => {
                fixed(&[("Type", "to replace"), ("←/→", "edit"), ("Enter", "accept"), ("Esc", "leave")])
            }
            (Some(Overlay::Question { may_save: true, .. }), ..) => {
                fixed(&[("y", "quit anyway"), ("s", "save and quit"), ("Esc", "stay")])
            }
            (Some(Overlay::Question { .. }), ..) => fixed(&[("y", "yes"), ("Esc", "no")]),
            _ if state.editing || state.overlay.is_some() => {
                [fixed(&[("Esc", "done"), ("Ctrl-U", "undo a key"), ("Ctrl-K", "cut the line")]), vec![hint(Save)]]
                    .concat()
            }
            (_, Pane::Matrix, _) => vec![
                enter("edit"),
                hint(MakePalindromic),
                hint(ReverseComplement),
                hint(Trim),
                hint(Pin),
                hint(Undo),
                hint(FindMotif),
                hint(Rebuild),
                hint(NextPane),
            ],
            (_, Pane::Settings, _) => vec![
                named(&[Left, Right], "step"),
                enter("type"),
                hint(NextPane),
                hint(Pin),
                hint(Undo),
                hint(FreezeBackground),
                hint(NextRule),
            ],
            (_, Pane::Pssm, _) => vec![
                hint(NextGrid),
                named(&[RaiseCell, LowerCell], "step cell"),
                enter("type"),
                hint(NextPane),
                hint(InsertColumn),
                hint(DeleteColumn),
                hint(InsertSpacer),
            ],
            _ if state.entry().is_none() || no_sequences => {
                vec![hint(Open), hint(FindMotif), hint(NextPane), pseudocount, hint(Discover), hint(Quit)]
            }
            (.., Tab::Hits) => vec![
                pseudocount,
                cutoff,
                hint(NextPane),
                enter("inspect"),
                views,
                hint(NextBackground),
                hint(Mark),
                hint(Filter),
                hint(Sort),
                hint(Export),
                hint(Save),
                hint(FindMotif),
                hint(Pin),
            ],
            (.., Tab::Changes) => {
                vec![named(&[Left, Right], "lost/gained"), enter("inspect"), hint(Pin), back, pseudocount, views]
            }
            (.., Tab::Scores | Tab::Map | Tab::Evaluate) => {
                vec![views, pseudocount, cutoff, hint(Export), hint(Pin), back]
            }
            (.., Tab::Sequences) => vec![views, enter("its hits"), hint(Sort), pseudocount, hint(Export), back],
            (.., Tab::Sweep) => {
                vec![named(&[Left, Right], "choose"), enter("apply"), hint(NextRule), views, hint(Export), back]
            }
            (.., Tab::Library) => vec![views, enter("open"), named(&[RankLibrary], "other library"), back],
            (.., Tab::Similar) => vec![views, enter("open"), back],
            (.., Tab::Discover) => vec![
                hint(Discover),
                hint(Refine),
                enter("use"),
                if self.live.discovery.job().is_some() { named(&[Back], "stop") } else { back },
                views,
            ],
        };
        let always =
            if state.overlay.is_none() && !state.editing { vec![hint(Palette), hint(Help)] } else { Vec::new() };
        let width =
            |hint: &(String, String, Option<Action>)| (hint.0.chars().count() + hint.1.chars().count() + 3) as u16;
        let mut room = (area.width + 2).saturating_sub(always.iter().map(width).sum());
        let fitting = hints.into_iter().filter(|hint| room.checked_sub(width(hint)).map(|left| room = left).is_some());
        for hint in fitting.chain(always).filter(|hint| !hint.0.is_empty()).collect::<Vec<_>>() {
            let place = take_left(&mut area, width(&hint));
            self.landmarks.targets.extend(hint.2.map(|action| (place, Target::Action(action))));
            self.render(Line::from(vec![Span::styled(hint.0, self.theme.key), format!(" {}", hint.1).into()]), place);
        }
    }
}
