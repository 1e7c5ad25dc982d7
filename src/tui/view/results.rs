//! Pane 4: its title, its row of views, and the view on show.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use strum::IntoEnumIterator;

use super::Target;
use super::screen::{Screen, take_left};
use crate::session::account;
use crate::text::grouped;
use crate::tui::actions::Action;
use crate::tui::state::{Pane, Tab};

/// From this width the hit list has plots beside it.
const ROOM_FOR_PLOTS: u16 = 124;

impl Screen<'_> {
    pub(super) fn results(&mut self, area: Rect) {
        let (live, tab) = (self.live, self.state.tab);
        let mut name = tab.to_string();
        name[..1].make_ascii_uppercase();
        let mut inside = self.pane(Pane::Hits, area, true, &name, self.hit_facts());
        self.tabs(Rect { y: inside.bottom(), height: 1, ..inside }.intersection(area));
        if inside.width >= ROOM_FOR_PLOTS
            && inside.height >= 10
            && matches!(tab, Tab::Hits | Tab::Changes)
            && live.rows(Tab::Hits) > 0
        {
            self.landmarks.sight.side_plots = true;
            let list_width = (inside.width * 3 / 5).clamp(78, 110);
            let list = take_left(&mut inside, list_width);
            take_left(&mut inside, 2);
            let [scores, map] =
                Layout::vertical([Constraint::Fill(1), Constraint::Fill(u16::from(inside.height >= 20))]).areas(inside);
            self.lane(scores, &live.scores, Self::plot);
            self.lane(map, &live.map, Self::plot);
            inside = list;
        }
        match tab {
            Tab::Hits => self.hit_list(inside),
            Tab::Changes => self.changes(inside),
            Tab::Scores => self.lane(inside, &live.scores, Self::plot),
            Tab::Map => self.lane(inside, &live.map, Self::plot),
            Tab::Sequences => self.by_sequence(inside),
            Tab::Evaluate => self.lane(inside, &live.verdict, Self::verdict),
            Tab::Sweep => self.lane(inside, &live.sweep, Self::sweep),
            Tab::Library => self.lane(inside, &live.ranking, |screen, area, ranking| screen.ranking(area, ranking)),
            Tab::Similar => self.lane(inside, &live.similar, |screen, area, matches| screen.similar(area, matches)),
            Tab::Discover => self.discovered(inside),
        }
    }

    /// As in `29 hits (+4 −1)` and `9.7 by chance`.
    fn hit_facts(&self) -> Vec<Line<'static>> {
        let live = self.live;
        let Some(scan) = live.scan.last() else { return vec![self.quiet("0 hits").into()] };
        let mut count = Line::from(format!("{} hits", grouped(scan.count)));
        if live.scan.done().is_none() {
            let why = if live.scan.current().is_some() { " so far" } else { " (stale)" };
            return vec![self.quiet(format!("{count}{why}")).into()];
        }
        if let Some(comparison) = live.comparison.done() {
            match &comparison.changes {
                Some(changes) => {
                    let part = |sign: &str, hits: usize, style| {
                        Span::styled(
                            format!("{sign}{}", grouped(hits)),
                            if hits > 0 { style } else { self.theme.quiet },
                        )
                    };
                    count.extend([
                        " (".into(),
                        part("+", changes.gained.len(), self.theme.good),
                        " ".into(),
                        part("−", changes.lost.len(), self.theme.error),
                        ")".into(),
                    ]);
                }
                None => count.push_span(format!(" (was {})", grouped(comparison.before.count))),
            }
        }
        let marks = Some(self.state.document.marks.len())
            .filter(|&marks| marks > 0)
            .map(|marks| format!("{} marked", grouped(marks)));
        let chance = scan
            .threshold
            .zip(scan.found.as_ref())
            .filter(|pair| pair.1.windows > 0)
            .map(|(threshold, found)| account::by_chance(&threshold, found.windows));
        [Some(count), marks.map(Line::from), chance.map(|chance| self.quiet(chance).into())]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The names of the views, on the bottom border: as many as fit, around the current one.
    fn tabs(&mut self, mut area: Rect) {
        let (tabs, current): (Vec<Tab>, _) = (Tab::iter().collect(), self.state.tab as usize);
        let width = |tabs: &[Tab]| tabs.iter().map(|tab| tab.to_string().len() as u16 + 1).sum::<u16>() + 5;
        let first = (0..current)
            .find(|&first| width(&tabs[first..tabs.len().min(current + 2)]) <= area.width)
            .unwrap_or(current);
        let end =
            (current + 1..=tabs.len()).rfind(|&end| width(&tabs[first..end]) <= area.width).unwrap_or(current + 1);
        let key = |action: Action| {
            (self.keys.keys(action).next().unwrap_or_default(), self.theme.key, Target::Action(action))
        };
        let name = |&tab: &Tab| {
            (
                tab.to_string(),
                if tab == self.state.tab { self.theme.heading.underlined() } else { self.theme.quiet },
                Target::Tab(tab),
            )
        };
        let parts: Vec<_> = [key(Action::PreviousView)]
            .into_iter()
            .chain(tabs[first..end].iter().map(name))
            .chain([key(Action::NextView)])
            .collect();
        self.blank(Rect { width: width(&tabs[first..end]).min(area.width), ..area });
        for (text, style, target) in parts {
            take_left(&mut area, 1);
            let place = take_left(&mut area, text.chars().count() as u16);
            self.landmarks.targets.push((place, target));
            self.render(Span::styled(text, style), place);
        }
    }

    /// Says what keeps the hits from being current, if anything does, and how to get out of it.
    pub(super) fn fault(&mut self, area: &mut Rect) {
        let Some(fault) = self.live.fault() else { return };
        self.prose(area, &fault.to_string(), self.theme.error);
        let (settings, undo) = (self.keys.way_to(Action::SettingsPane), self.keys.way_to(Action::Undo));
        let regions = if self.live.data.error().is_some() && self.state.document.settings.regions.is_some() {
            ", where regions can be set to none"
        } else {
            ""
        };
        self.prose(
            area,
            &format!("{undo} undoes the last change; {settings} goes to the settings{regions}."),
            self.theme.quiet,
        );
    }

    /// Says what is missing, where a view has nothing at all to show.
    pub(super) fn why_nothing(&mut self, mut area: Rect) {
        let (state, key) = (self.state, |action| self.keys.way_to(action));
        let text = match self.live.fault() {
            Some(_) => return self.fault(&mut area),
            None if self.live.data.job().is_some() => "Loading the sequences…".to_owned(),
            None if !state.document.has_sequences() => {
                format!("No sequences yet. Press {} to open a FASTA file, or paste some.", key(Action::Open))
            }
            None if state.entry().is_none() => {
                let (find, rank, discover) = (key(Action::FindMotif), key(Action::RankLibrary), key(Action::Discover));
                format!(
                    "No motif yet. Press {find} to find one by name, {rank} to rank JASPAR by enrichment in these sequences, or {discover} to discover one. Or paste a matrix."
                )
            }
            None if state.motif().is_none() => "The matrix is not valid yet.".to_owned(),
            None => "Working…".to_owned(),
        };
        self.prose(&mut area, &text, self.theme.text);
    }
}
