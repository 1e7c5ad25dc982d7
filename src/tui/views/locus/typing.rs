//! Typing over the letters of the locus.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;

use super::LocusView;
use crate::Result;
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::session::Edits;
use crate::study::{EditedLetters, Keystroke, LocusReport, Zoom};
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Dialog, Flow, Handled, Hint, Scene};
use crate::tui::draw::{Canvas, scrolled};
use crate::tui::state::Tone;

const LETTERS_TO_A_PAGE: isize = 20;
const LONGEST_PASTE: usize = 200;

/// Where the next letter goes.
#[derive(Debug, Clone, Copy)]
pub struct TextCursor {
    pub offset: usize,
    pub inserts: bool,
}

/// Takes the keys while the user types. The view draws the cursor, so this draws nothing.
pub struct TypingKeys;

enum Typed {
    /// One letter, or a paste, which is one step to undo.
    Letters(Vec<u8>),
    Undo,
    Delete,
    Backspace,
    Move(isize),
    SwitchMode,
}

impl LocusView {
    pub(super) fn start_typing(&mut self, context: &mut Context<'_>) -> Result<()> {
        let Some(listing) = &self.listing else { bail!("there is no sequence on show yet") };
        if listing.report.sequences.is_protein() {
            bail!("only DNA and RNA can be typed over");
        }
        self.text_cursor = Some(TextCursor { offset: self.centre(), inserts: false });
        self.options.zoom = Zoom::Letters;
        context.open_dialog(TypingKeys);
        Ok(())
    }

    fn stop_typing(&mut self) {
        self.typed_at.clear();
        self.centre = self.text_cursor.take().map(|cursor| cursor.offset);
    }

    /// It works from the document and not from the last report, which quick typing outruns.
    fn take_typed(&mut self, typed: Typed, context: &mut Context<'_>) -> Result<()> {
        let (Some(cursor), Some(listing)) = (&mut self.text_cursor, &self.listing) else { return Ok(()) };
        let LocusReport { sequences, part, .. } = &*listing.report;
        let mut edits = context.state.document.edits.clone();
        let letters_under = |edits: &Edits| EditedLetters::new(sequences, part.record, part.span.clone(), edits);
        let last = letters_under(&edits)?.text.len().saturating_sub(1);
        let here = cursor.offset.min(last);

        let mut strokes = Vec::new();
        let mut next = here;
        match typed {
            Typed::Letters(letters) if !cursor.inserts && here + letters.len() > last + 1 => {
                bail!("the sequence ends before these letters do")
            }
            Typed::Letters(letters) => {
                let keystroke = if cursor.inserts { Keystroke::Insert } else { Keystroke::Overwrite };
                next += letters.len();
                strokes.extend((here..).zip(letters.into_iter().map(keystroke)));
            }
            Typed::Delete => strokes.push((here, Keystroke::Delete)),
            Typed::Backspace => {
                next = here.saturating_sub(1);
                strokes.extend((here > 0).then_some((next, Keystroke::Delete)));
            }
            Typed::Move(steps) => next = scrolled(here, steps, last),
            Typed::SwitchMode => cursor.inserts = !cursor.inserts,
            Typed::Undo => {
                next = self.typed_at.pop().unwrap_or(here);
                context.ask(Command::Perform(Action::Undo));
            }
        }

        for (offset, keystroke) in strokes {
            edits.set(letters_under(&edits)?.edit(sequences, offset, keystroke)?);
        }
        cursor.offset = next.min(letters_under(&edits)?.text.len().saturating_sub(1));
        if edits != context.state.document.edits {
            self.typed_at.push(here);
            context.state.change("edit the sequence", |document, _| document.edits = edits);
        }
        Ok(())
    }
}

fn give(typed: Typed, context: &mut Context<'_>) {
    context.ask(Command::with_view(move |view: &mut LocusView, context| view.take_typed(typed, context)));
}

/// U is left out, since that key undoes.
fn nucleotide(letter: char) -> Option<u8> {
    u8::try_from(letter.to_ascii_uppercase()).ok().filter(|letter| Alphabet::Dna.letters().contains(letter))
}

impl Dialog for TypingKeys {
    fn draw(&self, _: &mut Canvas<'_>, _: Rect, _: &Scene<'_>) {}

    fn hints(&self) -> Vec<Hint> {
        let fixed = [("ACGT", "type"), ("←/→", "move"), ("Del", "delete"), ("i", "insert mode")];
        let mut hints = Vec::from(fixed.map(|(key, label)| Hint::Fixed(key, label)));
        hints.extend([Hint::of(Action::Undo), Hint::Fixed("Esc", "done"), Hint::cutoff()]);
        hints
    }

    fn key(&mut self, key: KeyEvent, context: &mut Context<'_>) -> Flow {
        use Action::*;
        let is_plain = !key.modifiers.contains(KeyModifiers::CONTROL);
        let typed = match key.code {
            KeyCode::Enter => return Flow::Cancel,
            KeyCode::Char('i') if is_plain => Some(Typed::SwitchMode),
            KeyCode::Char(letter) if is_plain => nucleotide(letter).map(|letter| Typed::Letters(vec![letter])),
            KeyCode::Insert => Some(Typed::SwitchMode),
            KeyCode::Delete => Some(Typed::Delete),
            KeyCode::Backspace => Some(Typed::Backspace),
            _ => None,
        };
        match (typed, context.keys.action(key)) {
            (Some(typed), _) => give(typed, context),
            (_, Some(Left)) => give(Typed::Move(-1), context),
            (_, Some(Right)) => give(Typed::Move(1), context),
            (_, Some(PageUp)) => give(Typed::Move(-LETTERS_TO_A_PAGE), context),
            (_, Some(PageDown)) => give(Typed::Move(LETTERS_TO_A_PAGE), context),
            (_, Some(First)) => give(Typed::Move(isize::MIN), context),
            (_, Some(Last)) => give(Typed::Move(isize::MAX), context),
            (_, Some(Undo)) => give(Typed::Undo, context),
            (_, Some(action @ (Redo | StricterCutoff | LooserCutoff | MorePseudocount | LessPseudocount))) => {
                context.ask(Command::Perform(action));
            }
            (_, Some(action @ (Export | ShowVariants | Help | Palette))) => {
                context.ask(Command::Perform(action));
                return Flow::Cancel;
            }
            _ => context.say(Tone::Plain, "Type A, C, G or T. Esc ends typing"),
        }
        Flow::Stay
    }

    fn paste(&mut self, text: &str, context: &mut Context<'_>) -> Handled {
        let letters: Option<Vec<u8>> = text.split_whitespace().flat_map(str::chars).map(nucleotide).collect();
        let Some(letters) = letters.filter(|letters| letters.len() <= LONGEST_PASTE) else { return Handled::No };
        give(Typed::Letters(letters), context);
        Handled::Yes
    }

    fn cancel(&mut self, context: &mut Context<'_>) {
        context.ask(Command::with_view(|view: &mut LocusView, _| {
            view.stop_typing();
            Ok(())
        }));
    }
}
