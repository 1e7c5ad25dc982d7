//! Narrowing a view of many motifs to those with some words in their names.

use std::any::Any;

use ratatui::text::Span;

use crate::study::MotifFilter;
use crate::tui::actions::Action;
use crate::tui::context::Command;
use crate::tui::dialogs::{Prompt, Typing};
use crate::tui::draw::{Canvas, shortened};

/// Asks for the words, and gives them to the view `V` with each key.
pub fn prompt<V: Any>(filter: &MotifFilter, set: fn(&mut V, MotifFilter)) -> Prompt {
    let help = "Parts of names, families or species, such as:  sp1 klf ets";
    Prompt::live("find factors", help, &filter.text, move |text, typing, context| {
        let filter = MotifFilter { text: text.to_owned() };
        if typing != Typing::Left {
            context.ask(Command::with_view(move |view: &mut V, _| {
                set(view, filter);
                Ok(())
            }));
        }
        Ok(())
    })
}

/// The words, and how to be rid of them. It is empty if there are none.
pub fn reminder(canvas: &Canvas<'_>, filter: &MotifFilter) -> Vec<Span<'static>> {
    if filter.is_empty() {
        return Vec::new();
    }
    let words = Span::styled(format!("/ {} ", shortened(filter.text.trim(), 20)), canvas.theme.warning);
    vec![words, canvas.quiet(format!("({} clears)  ", canvas.keys.way_to(Action::Back)))]
}
