//! The changes that would destroy the selected site. Enter makes one of them.

use std::ops::Range;
use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Rect;

use crate::Result;
use crate::alphabet::{Alphabet, Facing};
use crate::analysis::variants::Design;
use crate::error::bail;
use crate::sequence::clipped;
use crate::study::{Designs, EditedLetters, Inputs, Keystroke, LocusHit, LocusReport};
use crate::text::grouped;
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Dialog, Flow, Hint, Scene};
use crate::tui::draw::{Canvas, ListCursor, Target, centred, chance, fit, scrolled, shortened};
use crate::tui::jobs::{Activity, Lane, Waker, at_leisure};
use crate::tui::state::Tone;

const MOST_LISTED: usize = 100;

pub struct DesignsDialog {
    locus: Arc<LocusReport>,
    inputs: Inputs,
    /// The index of the site's motif.
    target: usize,
    site: Range<usize>,
    /// The offsets of the letters that the designs count along.
    around: Range<usize>,
    designs: Lane<(), Designs>,
    row: usize,
}

impl DesignsDialog {
    pub fn new(locus: Arc<LocusReport>, inputs: Inputs, hit: &LocusHit) -> Result<Self> {
        let Some(target) = inputs.motifs.iter().position(|motif| motif.id == hit.motif.id) else {
            bail!("{} is no longer open", hit.motif.title())
        };
        let flank = Designs::flank(&inputs);
        let around =
            clipped(&(hit.span.start.saturating_sub(flank)..hit.span.end + flank), &(0..locus.track.letters.len()));
        Ok(Self { site: clipped(&hit.span, &around), around, locus, inputs, target, designs: Lane::default(), row: 0 })
    }

    fn listed(&self) -> &[Design] {
        self.designs.done().map_or(&[], |found| &found.designs[..found.designs.len().min(MOST_LISTED)])
    }

    /// As in `−253 C>A`, in the numbers and the direction of the track.
    fn changes(&self, design: &Design) -> String {
        let track = &self.locus.track;
        let describe = |offset: usize, code: u8| {
            let was = char::from(track.letters[offset]).to_ascii_uppercase();
            format!("{} {was}>{}", track.rulers[0].label_at(track.origins[offset]), Alphabet::Dna.letter(code.into()))
        };
        let changes = design.changes.iter().map(|change| describe(self.around.start + change.offset, change.code));
        changes.collect::<Vec<_>>().join(", ")
    }

    fn draw_designs(&self, canvas: &mut Canvas<'_>, mut area: Rect, found: &Designs) {
        let outcome = match found.clean() {
            0 => "Every change that destroys it creates a hit of another motif.".to_owned(),
            clean => format!("{} of these changes destroy it and create no hit of another motif.", grouped(clean)),
        };
        canvas.prose(&mut area, &outcome, canvas.theme.text);
        let cutoff = self.inputs.settings.cutoff;
        let rule = format!("Hits count at {}. ~ marks a change that leaves a weak site.", cutoff.in_words());
        canvas.prose(&mut area, &rule, canvas.theme.quiet);

        let listed = self.listed();
        let width = listed.iter().map(|design| self.changes(design).chars().count()).max().unwrap_or(0).max(6);
        canvas.line(&mut area, canvas.quiet(format!(" {} p after  new hits     hits lost", fit("change", width))));
        let names = |motifs: &[usize]| {
            let names: Vec<&str> = motifs.iter().map(|&motif| found.others[motif].title()).collect();
            match names[..] {
                [] => "none".to_owned(),
                [only] => only.to_owned(),
                _ => format!("{}: {}", names.len(), names.join(", ")),
            }
        };
        let cursor = ListCursor { rows: listed.len(), selected: self.row, is_focused: true, heads_unfolded: false };
        canvas.list(area, cursor, |_, row| {
            let design = &listed[row];
            let change = fit(&self.changes(design), width);
            let mark = if design.is_marginal { '~' } else { ' ' };
            let p_value = chance(design.target.p_value);
            let text =
                format!("{change} {p_value:>7}{mark} {} {}", fit(&names(&design.gained), 12), names(&design.lost));
            shortened(&text, usize::from(area.width).saturating_sub(1)).into()
        });
    }

    fn apply(&self, design: &Design, context: &mut Context<'_>) -> Result<()> {
        let LocusReport { sequences, part, .. } = &*self.locus;
        let mut edits = context.state.document.edits.clone();
        for change in &design.changes {
            let letters = EditedLetters::new(sequences, part.record, part.span.clone(), &edits)?;
            let letter = Alphabet::Dna.letters()[usize::from(change.code)];
            edits.set(letters.edit(sequences, self.around.start + change.offset, Keystroke::Overwrite(letter))?);
        }
        let changes = self.changes(design);
        context.state.change(&changes, |document, _| document.edits = edits);
        let [undo, export] = [Action::Undo, Action::Export].map(|action| context.key_for(action));
        context.say(Tone::Good, format!("Made {changes}. {undo} undoes it; {export} exports the sequence"));
        Ok(())
    }
}

impl Dialog for DesignsDialog {
    fn draw(&self, canvas: &mut Canvas<'_>, body: Rect, _: &Scene<'_>) {
        let title = format!("Destroy this site of {}", self.inputs.motifs[self.target].title());
        let inside = canvas.dialog(centred(body, 110, 20), &title);
        canvas.lane(inside, &self.designs, |canvas, area, found| self.draw_designs(canvas, area, found));
    }

    fn hints(&self) -> Vec<Hint> {
        vec![Hint::Fixed("↑/↓", "select"), Hint::Fixed("Enter", "make this change"), Hint::Fixed("Esc", "close")]
    }

    fn key(&mut self, key: KeyEvent, context: &mut Context<'_>) -> Flow {
        if let Some(rows) = context.keys.action(key).and_then(|action| action.distance(context.landmarks.page)) {
            self.scroll(rows, context);
        }
        let Some(design) = self.listed().get(self.row).filter(|_| key.code == KeyCode::Enter) else {
            return Flow::Stay;
        };
        if let Err(error) = self.apply(design, context) {
            context.ask(Command::run(|_| Err(error)));
        }
        Flow::Close
    }

    fn click(&mut self, target: Option<Target>, _: &mut Context<'_>) -> Flow {
        if let Some(Target::Row(row)) = target {
            self.row = row;
        }
        Flow::Stay
    }

    fn scroll(&mut self, rows: isize, _: &mut Context<'_>) {
        self.row = scrolled(self.row, rows, self.listed().len().saturating_sub(1));
    }

    fn follow(&mut self, _: &Scene<'_>, waker: &Waker) {
        let locus = self.locus.clone();
        let inputs = self.inputs.clone();
        let target = self.target;
        let around = self.around.clone();
        let site = self.site.start - around.start..self.site.end - around.start;
        let has_ended = self.designs.want(Some(()), waker, move |(), worker| {
            at_leisure(|| {
                Designs::new(&inputs, target, locus.codes()[around].to_vec(), site, Facing::Forward, worker.progress)
            })
        });
        if has_ended {
            let is_firm = |design: &Design| design.gained.is_empty() && !design.is_marginal;
            self.row = self.listed().iter().position(is_firm).unwrap_or(0);
        }
    }

    fn activity(&self) -> Option<Activity> {
        self.designs.activity("designing")
    }
}
