//! The view by sequence: MotifSampler's Pr(x|S), and W along the selected sequence.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::cursor::Cursor;
use super::hits;
use super::study_lane::StudyLane;
use super::view::View;
use crate::Result;
use crate::analysis::{InstancePrior, Posterior};
use crate::plot::Plot;
use crate::sequence::Sequences;
use crate::session_file::Session;
use crate::study::instances::profile;
use crate::study::{RankSequences, RankedSequence, Replay, SequenceOrder, SequenceRanking, Study};
use crate::text::counted;
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Handled, Hint, Scene};
use crate::tui::dialogs::{Item, Picker};
use crate::tui::draw::{Canvas, compact, fit, fit_name, plot, take_bottom, take_top};
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Lane, Same, Waker};
use crate::tui::results::Results;

const NAME: &str = RankSequences::DECLARATION.name;
/// The columns that one number of instances takes among the bars.
const BAR_PITCH: usize = 12;
/// The part of them that is bar.
const BAR_WIDTH: usize = 6;
const BAR_LABEL_WIDTH: usize = 13;
/// The marker of the selected row, and the numbers after the name.
const WIDTH_OF_FIGURES: usize = 35;
const PARTIAL_BLOCKS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub struct SequencesView {
    study: RankSequences,
    ranking: StudyLane<RankSequences>,
    profile: Lane<ProfileKey, Plot>,
    cursor: Cursor,
}

#[derive(Clone, PartialEq)]
struct ProfileKey {
    ranking: Same<SequenceRanking>,
    record: usize,
}

impl SequencesView {
    pub fn new(session: &Session) -> Self {
        Self {
            study: RankSequences::from_session(session).unwrap_or_default(),
            ranking: StudyLane::default(),
            profile: Lane::default(),
            cursor: Cursor::saved_in(session, NAME),
        }
    }

    fn show_its_hits(&self, context: &mut Context<'_>) -> Result<()> {
        let Some(ranking) = self.ranking.done() else { return Ok(()) };
        let Some(selected) = self.cursor.pick(&ranking.rows) else { return Ok(()) };
        hits::show_filtered(&filter_for(&ranking.searches[0].sequences, selected.record), context)
    }

    fn draw_ranking(&self, canvas: &mut Canvas<'_>, mut area: Rect, ranking: &SequenceRanking, scene: &Scene<'_>) {
        let Some(selected) = self.cursor.pick(&ranking.rows) else { return };
        let list_height = (area.height * 2 / 5).max(3).min(ranking.rows.len().min(1000) as u16 + 2);
        let mut list = take_top(&mut area, list_height);
        let name_width = usize::from(list.width).saturating_sub(WIDTH_OF_FIGURES).min(40);
        let headings = format!(" {}    length log-odds expected sites", fit("sequence", name_width));
        canvas.line(&mut list, canvas.quiet(headings));
        let meanings =
            ["log-odds: above 0, one site fits better than none", "expected sites: how many it holds, on average"];
        canvas.meanings(&mut list, &meanings.map(String::from), 1);
        let sequences = &ranking.searches[0].sequences;
        let cursor = self.cursor.in_list(ranking.rows.len(), scene.state);
        canvas.list(list, cursor, |_, index| row(&ranking.rows[index], sequences, name_width));

        let bars_height = 3 + u16::from(selected.posterior.impossible);
        draw_bars(canvas, take_bottom(&mut area, bars_height), &ranking.prior, &selected.posterior);
        canvas.lane(area, &self.profile, plot);
    }
}

/// The filter that passes the hits of one record. Regions of one chromosome share its name, so they need bounds too.
pub(super) fn filter_for(sequences: &Sequences, record: usize) -> String {
    let whole = sequences.record_locus(record);
    if sequences.has_genome_coordinates() {
        let bounds = format!("sequence={} start>={} start<={}", whole.sequence, whole.start, whole.end);
        // A filter's terms end at a space.
        match sequences.region_name(record).filter(|name| !name.contains([' ', '<', '=', '>'])) {
            Some(name) => format!("region={name} {bounds}"),
            None => bounds,
        }
    } else {
        format!("sequence={}", whole.sequence)
    }
}

fn row(
    RankedSequence { record, posterior, .. }: &RankedSequence,
    sequences: &Sequences,
    name_width: usize,
) -> Line<'static> {
    let name = fit_name(sequences.record_name(*record), name_width);
    let length = sequences.record_span(*record).len();
    let evidence = posterior.log2_bayes_factor.map_or("NA".to_owned(), |bits| compact(bits, 8, 2));
    format!("{name} {length:>9} {evidence:>8} {:>14.2}", posterior.expected()).into()
}

/// Prior and posterior for as many numbers of instances as fit, around the most probable.
fn draw_bars(canvas: &mut Canvas<'_>, mut area: Rect, prior: &InstancePrior, posterior: &Posterior) {
    let shown = (usize::from(area.width).saturating_sub(BAR_LABEL_WIDTH) / BAR_PITCH).max(1);
    let possible = prior.most() + 1;
    let first = posterior.most_probable().saturating_sub(shown / 2).min(possible.saturating_sub(shown));
    let numbers = first..possible.min(first + shown);

    let headings: String = numbers.clone().map(|x| fit(&counted(x, "site"), BAR_PITCH)).collect();
    canvas.line(&mut area, canvas.quiet(format!("{:BAR_LABEL_WIDTH$}{headings}", "chance of")));
    let bars = |name: &str, shares: &[f64], style: Style| {
        let mut line = Line::from(format!("{name:BAR_LABEL_WIDTH$}"));
        line.extend(numbers.clone().flat_map(|x| bar(shares.get(x).copied().unwrap_or(0.0), style)));
        line
    };
    let prior: Vec<f64> = prior.probabilities().collect();
    canvas.line(&mut area, bars("prior Pr(x)", &prior, canvas.theme.plot[2]));
    canvas.line(&mut area, bars("here Pr(x|S)", &posterior.probabilities, canvas.theme.plot[0]));
    // There is a row left for this only where it is true.
    canvas.line(&mut area, Span::styled("The prior allows no number that fits here.", canvas.theme.warning));
}

fn bar(share: f64, style: Style) -> [Span<'static>; 2] {
    let eighths = (share * (8 * BAR_WIDTH) as f64).round() as usize;
    let blocks = format!("{}{}", "█".repeat(eighths / 8), PARTIAL_BLOCKS[eighths % 8]);
    [format!("{share:.2} ").into(), Span::styled(format!("{blocks:0$}", BAR_WIDTH + 1), style)]
}

fn order_picker() -> Picker {
    let item = |label: &str, order: SequenceOrder| {
        let choose = Command::with_view(move |view: &mut SequencesView, _| {
            view.study.order = order;
            view.cursor = Cursor::default();
            Ok(())
        });
        Item::new(label, "", choose)
    };
    let items = [
        item("Expected sites", SequenceOrder::Expected),
        item("Log-odds (evidence)", SequenceOrder::Evidence),
        item("Input order", SequenceOrder::Input),
    ];
    Picker::new("Sort sequences by", items)
}

impl View for SequencesView {
    fn name(&self) -> &'static str {
        NAME
    }

    fn shown_by(&self) -> Option<Action> {
        Some(Action::ShowSequences)
    }

    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        self.ranking.follow(in_sight, self.study.clone(), scene.results.inputs(scene.state), waker);
        let key = self.ranking.done().and_then(|ranking| {
            Some(ProfileKey { ranking: Same::of(ranking), record: self.cursor.pick(&ranking.rows)?.record })
        });
        self.profile.want_if(in_sight, key, waker, |key, worker| {
            profile(&key.ranking.searches[0], key.record, worker.progress)
        });
    }

    fn activity(&self) -> Option<Activity> {
        self.ranking.activity().or(self.profile.activity("plotting"))
    }

    fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, scene: &Scene<'_>) {
        self.ranking.draw(canvas, area, scene, |canvas, area, ranking| self.draw_ranking(canvas, area, ranking, scene));
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::views(),
            Hint::named(Action::Activate, "its hits"),
            Hint::of(Action::Sort),
            Hint::pseudocount(),
            Hint::of(Action::Export),
            Hint::back(),
        ]
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        let cursor = self.cursor;
        let plots = Export::plots(self.ranking.pending(snapshot), move |ranking, progress| {
            let selected = cursor.pick(&ranking.rows);
            selected.iter().map(|row| profile(&ranking.searches[0], row.record, progress)).collect()
        });
        vec![plots, Export::table(self.ranking.pending(snapshot))]
    }

    fn row_count(&self, _: &Results) -> usize {
        self.ranking.last().map_or(0, |ranking| ranking.rows.len())
    }

    fn row(&self) -> usize {
        self.cursor.row
    }

    fn select(&mut self, row: usize) {
        self.cursor.row = row;
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::Activate => self.show_its_hits(context)?,
            Action::Sort => context.open_dialog(order_picker()),
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn save(&self, session: &mut Session) {
        session.set_options(NAME, &self.study);
    }
}
