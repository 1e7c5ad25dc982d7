//! Motifs that are discovered in the sequences, or the motif on show refined on them.

use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::text::Line;
use strum::IntoEnumIterator;

use super::cursor::Cursor;
use super::view::View;
use crate::Result;
use crate::analysis::sampler::Verdict;
use crate::error::bail;
use crate::formats::sites;
use crate::motif::{Motif, check_width};
use crate::session::{Document, Entry};
use crate::session_file::Session;
use crate::study::{Discover, Discoveries, Monitor, Replay, ShuffleResult, Study};
use crate::text::counted;
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Handled, Hint, Scene};
use crate::tui::dialogs::Prompt;
use crate::tui::draw::{Canvas, fit, logo, logo_pitch, motif_row, take_top};
use crate::tui::edits;
use crate::tui::files::{Export, Pending, Snapshot, inputs_of};
use crate::tui::jobs::{Activity, Lane, Same, Waker, at_leisure};
use crate::tui::results::Results;
use crate::tui::state::{HOME_VIEW, Tone};

const NAME: &str = Discover::DECLARATION.name;
const MOTIFS_SOUGHT: u16 = 3;
/// In place of a width, this asks for the search that chooses one.
const AUTOMATIC: &str = "auto";
const TALLEST_LOGO: u16 = 9;

/// A discovery as it was asked for. Later changes of settings or sequences do not restart it.
struct Order {
    study: Discover,
    /// The sequences and settings, and the matrix to refine if there is one.
    document: Document,
}

pub struct DiscoverView {
    order: Option<Arc<Order>>,
    /// A session's discovery is run again only once it is looked at.
    is_due: bool,
    discoveries: Lane<Same<Order>, Discoveries>,
    cursor: Cursor,
}

impl DiscoverView {
    pub fn new(session: &Session) -> Self {
        let saved = session.discovery.clone().zip(Discover::from_session(session).ok());
        Self {
            order: saved.map(|(document, study)| Arc::new(Order { study, document })),
            is_due: false,
            discoveries: Lane::default(),
            cursor: Cursor::saved_in(session, NAME),
        }
    }

    fn start(&mut self, study: Discover, from: Option<Arc<Entry>>, context: &mut Context<'_>) {
        let open = &context.state.document;
        let document = Document {
            motifs: Arc::new(from.into_iter().collect()),
            inputs: open.inputs.clone(),
            pasted: open.pasted.clone(),
            settings: open.settings.clone(),
            ..Document::default()
        };
        self.order = Some(Arc::new(Order { study, document }));
        self.cursor = Cursor::default();
        self.is_due = true;
        context.state.show(NAME);
    }

    fn ask_for_width(&self, context: &mut Context<'_>) {
        let last_asked = self.order.as_ref().and_then(|order| order.study.width);
        let suggestion = last_asked.map_or(AUTOMATIC.to_owned(), |width| width.to_string());
        let help = format!(
            "Finds up to {MOTIFS_SOUGHT} motifs. {AUTOMATIC} chooses each width; a number runs the Gibbs sampler"
        );
        context.open_dialog(Prompt::new("motif width", &help, &suggestion, |text, context| {
            let width = parse_width(text)?;
            require_sequences(context)?;
            let study = Discover { width, number: MOTIFS_SOUGHT, ..Discover::default() };
            context.ask(Command::with_view(|view: &mut Self, context| {
                view.start(study, None, context);
                Ok(())
            }));
            Ok(())
        }));
    }

    fn refine(&mut self, context: &mut Context<'_>) -> Result<()> {
        context.motif()?;
        require_sequences(context)?;
        self.start(Discover::default(), context.state.entry().cloned(), context);
        Ok(())
    }

    fn selected_motif(&self) -> Option<&Arc<Motif>> {
        let discoveries = self.discoveries.last()?;
        self.cursor.pick(discoveries.motifs()).map(|found| &found.motif).or(discoveries.best_so_far.as_ref())
    }

    /// A refined matrix replaces the one that it started from, if that is still on show. Any other is opened.
    fn use_selected(&self, context: &mut Context<'_>) -> Result<()> {
        let Some(found) = self.selected_motif() else {
            self.ask_for_width(context);
            return Ok(());
        };
        let original = self.order.as_ref().and_then(|order| order.document.motifs.first());
        if original.zip(context.state.entry()).is_some_and(|(original, on_show)| original.id == on_show.id) {
            edits::motifs::edit_motif("refine the matrix", context, |_| Ok(Motif::clone(found)))?;
            context.state.show(HOME_VIEW);
        } else {
            edits::motifs::adopt(found, context);
        }
        Ok(())
    }

    fn draw_best_so_far(&self, canvas: &mut Canvas<'_>, mut area: Rect, discoveries: &Discoveries) {
        let is_running = self.discoveries.is_running();
        let caption = if is_running { "Searching. The best matrix so far:" } else { "Stopped. The best matrix was:" };
        canvas.line(&mut area, canvas.quiet(caption));
        if let Some(motif) = &discoveries.best_so_far {
            logo(canvas, take_top(&mut area, TALLEST_LOGO), motif, logo_pitch(area, motif.width()), 0);
        }
    }

    fn draw_motifs(&self, canvas: &mut Canvas<'_>, mut area: Rect, discoveries: &Discoveries, scene: &Scene<'_>) {
        let motifs = discoveries.motifs();
        let mut list = take_top(&mut area, motifs.len() as u16 + 1);
        canvas.line(&mut list, canvas.quiet("  p-value  sites like        logo"));
        canvas.list(list, self.cursor.in_list(motifs.len(), scene.state), |canvas, index| {
            let found = &motifs[index];
            let like = fit(discoveries.matches[index].as_ref().map_or("", |known| known.motif.title()), 11);
            let p_value = match found.verdict.p_value() {
                Some(p_value) if found.verdict.is_significant() => format!("{p_value:.0e}"),
                Some(_) => "chance".to_owned(),
                None => "untested".to_owned(),
            };
            motif_row(canvas, format!("{p_value:>8} {:>6} {like} ", found.sites.len()), &found.motif)
        });

        if motifs.is_empty() {
            canvas.prose(&mut area, "No motif was found.", canvas.theme.text);
        } else {
            let index = self.cursor.within(motifs.len());
            self.draw_verdict(canvas, &mut area, motifs[index].verdict);
            draw_details(canvas, &mut area, discoveries, index);
        }
        for note in discoveries.discovery.iter().flat_map(|discovery| &discovery.notes) {
            canvas.prose(&mut area, note, canvas.theme.quiet);
        }
    }

    fn draw_verdict(&self, canvas: &mut Canvas<'_>, area: &mut Rect, verdict: Verdict) {
        let sentence = match verdict {
            Verdict::Untested if self.discoveries.is_running() => "Testing against chance…".to_owned(),
            Verdict::Untested => "Stopped before the test against chance.".to_owned(),
            Verdict::Tested(test) if !verdict.is_significant() => {
                format!("This is {verdict} (p = {:.2}).", test.p_value)
            }
            _ => format!("This is {verdict}."),
        };
        let style = if verdict.is_significant() { canvas.theme.text } else { canvas.theme.warning };
        canvas.prose(area, &sentence, style);
    }
}

/// `None` leaves the width to the search.
fn parse_width(text: &str) -> Result<Option<u16>> {
    if text.eq_ignore_ascii_case(AUTOMATIC) {
        return Ok(None);
    }
    let Ok(width) = text.parse() else { bail!("the width is a whole number, or {AUTOMATIC}") };
    check_width(width)?;
    Ok(Some(width as u16))
}

fn require_sequences(context: &Context<'_>) -> Result<()> {
    if !context.results.data.done().is_some_and(|data| data.has_letters()) {
        bail!("discovery needs sequences, and none are loaded yet");
    }
    Ok(())
}

fn draw_details(canvas: &mut Canvas<'_>, area: &mut Rect, discoveries: &Discoveries, index: usize) {
    let found = &discoveries.motifs()[index];
    let mut place = take_top(area, (area.height / 2).min(TALLEST_LOGO));
    canvas.line(&mut place, "");
    logo(canvas, place, &found.motif, logo_pitch(place, found.motif.width()), 0);

    let mut facts = format!("In {}; {:.2} bits a position.", counted(found.sequences, "sequence"), found.information);
    if let Some(known) = &discoveries.matches[index] {
        facts += &format!(" Most like {} {} ({:.2}).", known.motif.id, known.motif.name, known.alignment.similarity);
    }
    if let ShuffleResult::Reached(by_chance) = discoveries.shuffle {
        facts += &format!(" Log-likelihood {:.1}; a shuffle reaches {by_chance:.1}.", found.log_likelihood);
    }
    canvas.prose(area, &facts, canvas.theme.text);
}

impl View for DiscoverView {
    fn name(&self) -> &'static str {
        NAME
    }

    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        let data = &scene.results.data;
        self.is_due |= in_sight && !data.is_running();
        let loaded = data.done().cloned();
        let key = self.order.as_ref().filter(|_| self.is_due).map(Same::of);
        self.discoveries.want(key, waker, move |order, worker| {
            let inputs = inputs_of(&order.document, loaded.as_ref(), worker.progress)?;
            at_leisure(|| order.study.run(&inputs, &Monitor::silent(worker.progress), worker.show))
        });
    }

    fn activity(&self) -> Option<Activity> {
        self.discoveries.activity(Discover::DECLARATION.activity)
    }

    fn draw(&self, canvas: &mut Canvas<'_>, mut area: Rect, scene: &Scene<'_>) {
        if self.order.is_none() && self.discoveries.last().is_none() {
            let text = format!(
                "{} discovers motifs in the loaded sequences. {} refines the current matrix on them. \
                 Both run while you work on.",
                canvas.keys.way_to(Action::Discover),
                canvas.keys.way_to(Action::Refine)
            );
            return canvas.prose(&mut area, &text, canvas.theme.text);
        }
        canvas.lane(area, &self.discoveries, |canvas, area, discoveries| match discoveries.discovery {
            Some(_) => self.draw_motifs(canvas, area, discoveries, scene),
            None => self.draw_best_so_far(canvas, area, discoveries),
        });
    }

    /// The hits of the motif on show have nothing to do with new motifs.
    fn facts(&self, _: &Canvas<'_>) -> Option<Vec<Line<'static>>> {
        Some(Vec::new())
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::of(Action::Discover),
            Hint::of(Action::Refine),
            Hint::named(Action::Activate, "use"),
            if self.discoveries.is_running() { Hint::named(Action::Back, "stop") } else { Hint::back() },
            Hint::views(),
        ]
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        // The sites are known before the shuffle has been searched.
        let with_sites = self.discoveries.current().filter(|discoveries| discoveries.discovery.is_some());
        let sites_as = |format: sites::Format| {
            let pending = Pending::<Discover>::new(with_sites, snapshot);
            let extension = if format == sites::Format::Tsv { "sites.tsv" } else { "sites.gff" };
            Export::new(Export::label("Discovered sites", format), extension, move |_, out, monitor| {
                pending.report(monitor)?.write_sites(format, out)?;
                Ok("the discovered sites".to_owned())
            })
        };
        let table = Export::table(Pending::<Discover>::new(self.discoveries.done(), snapshot));
        sites::Format::iter().map(sites_as).chain([table]).collect()
    }

    fn row_count(&self, _: &Results) -> usize {
        self.discoveries.last().map_or(0, |discoveries| discoveries.motifs().len())
    }

    fn row(&self) -> usize {
        self.cursor.row
    }

    fn select(&mut self, row: usize) {
        self.cursor.row = row;
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::Activate => self.use_selected(context)?,
            Action::Back if self.discoveries.is_running() => {
                self.order = None;
                context.say(Tone::Plain, "Discovery stopped");
            }
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn perform_from_anywhere(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::Discover => self.ask_for_width(context),
            Action::Refine => self.refine(context)?,
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn save(&self, session: &mut Session) {
        session.discovery = self.order.as_ref().map(|order| order.document.clone());
        session.set_options(NAME, &self.order.as_ref().map(|order| order.study.clone()).unwrap_or_default());
    }
}
