//! The row of views on the bottom border of pane 4, in groups by the question that they answer.

use ratatui::layout::Rect;
use ratatui::text::Span;

use crate::tui::actions::{Action, Question};
use crate::tui::draw::{Canvas, Target, take_left};
use crate::tui::views::Tab;

pub struct TabRow {
    groups: Vec<Group>,
}

struct Group {
    question: Question,
    views: Vec<&'static str>,
}

/// How much is shown of the groups that the view on show is not in.
#[derive(Clone, Copy, PartialEq)]
enum Others {
    Views,
    Names,
    Nothing,
}

/// A word of the row, and what a click on it does.
struct Word {
    span: Span<'static>,
    target: Option<Target>,
}

impl TabRow {
    pub fn new(tabs: &[Tab]) -> Self {
        let group = |tabs: &[Tab]| Group {
            question: tabs[0].question,
            views: tabs.iter().map(|tab| tab.view.name()).collect(),
        };
        Self { groups: tabs.chunk_by(|a, b| a.question == b.question).map(group).collect() }
    }

    /// Draws the fullest form that fits.
    pub fn draw(&self, canvas: &mut Canvas<'_>, mut area: Rect, on_show: &str) {
        let width_of = |words: &[Word]| words.iter().map(|word| word.span.width() as u16 + 1).sum::<u16>() + 1;
        let forms = [Others::Views, Others::Names].map(|others| self.words(canvas, on_show, others));
        let fullest = forms.into_iter().find(|words| width_of(words) <= area.width);
        let mut words = fullest.unwrap_or_else(|| self.words(canvas, on_show, Others::Nothing));
        if width_of(&words) > area.width {
            words.retain(|word| !matches!(word.target, Some(Target::Action(Action::ChooseView))));
        }

        canvas.blank(Rect { width: width_of(&words).min(area.width), ..area });
        for Word { span, target } in words {
            take_left(&mut area, 1);
            let place = take_left(&mut area, span.width() as u16);
            if let Some(target) = target {
                canvas.landmarks.add(place, target);
            }
            canvas.render(span, place);
        }
    }

    fn words(&self, canvas: &Canvas<'_>, on_show: &str, others: Others) -> Vec<Word> {
        let theme = canvas.theme;
        let key = |action: Action| Word {
            span: Span::styled(canvas.keys.keys(action).next().unwrap_or_default(), theme.key),
            target: Some(Target::Action(action)),
        };
        let mut words = vec![key(Action::PreviousView)];
        for Group { question, views } in &self.groups {
            let is_current = views.contains(&on_show);
            if !is_current && others == Others::Nothing {
                continue;
            }
            if words.len() > 1 {
                words.push(Word { span: canvas.quiet("│"), target: None });
            }
            let listed = if is_current || others == Others::Views { &views[..] } else { &[] };
            let colon = if listed.is_empty() { "" } else { ":" };
            let name = Span::styled(format!("{}{colon}", question.word), theme.text);
            words.push(Word { span: name, target: Some(Target::View(views[0])) });
            for &view in listed {
                let style = if view == on_show { theme.heading.underlined() } else { theme.quiet };
                words.push(Word { span: Span::styled(view, style), target: Some(Target::View(view)) });
            }
        }
        words.extend([key(Action::NextView), key(Action::ChooseView)]);
        let label = if others == Others::Nothing { "all" } else { Action::ChooseView.about().hint };
        words.push(Word { span: label.into(), target: Some(Target::Action(Action::ChooseView)) });
        words
    }
}
