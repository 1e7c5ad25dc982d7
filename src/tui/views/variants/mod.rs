//! What each variant does to the sites of all open motifs.

mod alleles;
mod drawing;

use std::cmp::Reverse;
use std::time::Duration;

use ratatui::layout::Rect;
use ratatui::text::Line;

use self::alleles::{AlleleInspector, SiteAlleles};
use super::cursor::Cursor;
use super::finding;
use super::library::opening_picker;
use super::open_motifs::OpenMotifs;
use super::study_lane::{StudyKey, StudyLane};
use super::view::View;
use crate::Result;
use crate::analysis::variants::{AUTO_P, Effect, FoldedEffect};
use crate::motif::Direction;
use crate::scan::Cutoff;
use crate::session::Setting;
use crate::session_file::Session;
use crate::study::{AlleleEffects, EffectsFormat, MotifFilter, Replay, ScoreVariants};
use crate::text::{brief, grouped};
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Handled, Hint, Scene};
use crate::tui::dialogs::{Item, Picker};
use crate::tui::draw::Canvas;
use crate::tui::edits;
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Waker, discard};
use crate::tui::results::Results;
use crate::tui::state::{Tone, VARIANTS_VIEW};

/// The view holds the first so many alleles, so that they follow a key. An export has all.
const MOST_LISTED: usize = 1000;
const LARGEST_RATIO: f64 = 1024.0;

pub struct VariantsView {
    options: ScoreVariants,
    motifs: OpenMotifs,
    lane: StudyLane<ScoreVariants>,
    cursor: Cursor,
    /// The ID of the selected row's motif, which stays selected while it has a row.
    selected: Option<String>,
    /// The motif of a newly selected row, until the other panes have taken it.
    motif_to_show: Option<String>,
    /// What the status line has still to say of the variants that were skipped, and what it said last.
    to_tell: Option<String>,
    told: String,
}

/// An effect, or one of its look-alikes.
struct Row<'a> {
    site: &'a FoldedEffect,
    effect: &'a Effect,
    is_look_alike: bool,
}

impl VariantsView {
    pub fn new(session: &Session) -> Self {
        Self {
            options: ScoreVariants { listed: MOST_LISTED, ..ScoreVariants::from_session(session).unwrap_or_default() },
            motifs: OpenMotifs::default(),
            lane: StudyLane::default(),
            cursor: Cursor::saved_in(session, VARIANTS_VIEW),
            selected: None,
            motif_to_show: None,
            to_tell: None,
            told: String::new(),
        }
    }

    /// The allele on show, with its index.
    fn allele(&self) -> Option<(usize, &AlleleEffects)> {
        let listed = &self.lane.last()?.listed;
        let index = self.options.on_show.min(listed.len().checked_sub(1)?);
        Some((index, &listed[index]))
    }

    fn id_of(&self, effect: &Effect) -> Option<&String> {
        Some(&self.lane.last()?.scorer.motifs[effect.motif].id)
    }

    fn rows(&self) -> Vec<Row<'_>> {
        let Some(report) = self.lane.last() else { return Vec::new() };
        let lets_pass = |effect: &&Effect| self.options.filter.lets_pass(&report.scorer.motifs[effect.motif]);
        let mut rows = Vec::new();
        for site in self.allele().into_iter().flat_map(|(_, allele)| &allele.effects) {
            // Where the filter leaves out a site's leader, the first look-alike that it lets pass stands in.
            let mut effects = std::iter::once(&site.leader).chain(&site.look_alikes).filter(lets_pass);
            rows.extend(effects.next().map(|effect| Row { site, effect, is_look_alike: false }));
            if self.id_of(&site.leader).is_some_and(|id| self.options.unfolded.contains(id)) {
                rows.extend(effects.map(|effect| Row { site, effect, is_look_alike: true }));
            }
        }
        rows
    }

    fn selected_alleles(&self) -> Option<SiteAlleles> {
        let effect = *self.cursor.pick(&self.rows())?.effect;
        let model = self.lane.last()?.scorer.scorers[effect.motif].model.clone();
        Some(SiteAlleles { model, pair: self.allele()?.1.pair.clone(), effect })
    }

    /// The site that the most motifs agree on, which the summary above the table names first.
    fn best_supported_row(&self) -> usize {
        let rows = self.rows();
        (0..rows.len()).min_by_key(|&row| Reverse(rows[row].site.look_alikes.len())).unwrap_or(0)
    }

    fn take_report(&mut self) {
        let is_selected = |effect: &Effect| self.id_of(effect) == self.selected.as_ref();
        let rows = self.rows();
        let own_row = rows.iter().position(|row| is_selected(row.effect));
        match own_row.or_else(|| rows.iter().position(|row| row.site.look_alikes.iter().any(is_selected))) {
            Some(row) => self.cursor.row = row,
            // A matrix that is being edited must stay on show, though it has lost its row.
            None if self.selected.is_some() => {}
            None => {
                self.cursor.start_at(self.best_supported_row());
                self.select(self.cursor.row);
            }
        }

        let warnings = self.lane.done().map(|effects| effects.tally.warnings().join("; ")).unwrap_or_default();
        if warnings != self.told {
            self.to_tell = (!warnings.is_empty()).then(|| warnings.clone());
            self.told = warnings;
        }
    }

    fn set_filter(&mut self, filter: MotifFilter) {
        self.options.filter = filter;
        self.select(0);
    }

    fn show_allele(&mut self, index: usize) {
        self.options.on_show = index;
        self.select(self.best_supported_row());
    }

    fn step_allele(&mut self, step: isize) {
        if let (Some((index, _)), Some(effects)) = (self.allele(), self.lane.last()) {
            self.show_allele((index as isize + step).rem_euclid(effects.listed.len() as isize) as usize);
        }
    }

    /// Every listed allele with its largest effect.
    fn allele_picker(&self) -> Option<Picker> {
        let effects = self.lane.last()?;
        let item = |(index, allele): (usize, &AlleleEffects)| {
            let describe = |site: &FoldedEffect| {
                format!("{} {}", effects.scorer.motifs[site.leader.motif].title(), site.leader.kind)
            };
            let show = Command::with_view(move |view: &mut Self, _| {
                view.show_allele(index);
                Ok(())
            });
            Item::new(
                drawing::title(allele),
                allele.effects.iter().take(2).map(describe).collect::<Vec<_>>().join(", "),
                show,
            )
        };
        let more = if effects.is_all_listed { "" } else { "The first " };
        let rest = if effects.is_all_listed { "" } else { ". An export has all" };
        Some(Picker::new(
            &format!("{more}{}{rest}", effects.tally.summary()),
            effects.listed.iter().enumerate().map(item),
        ))
    }

    fn fold(&mut self) {
        let rows = self.rows();
        let Some(leader) = self.cursor.pick(&rows).map(|row| row.site.leader) else { return };
        let Some(id) = self.id_of(&leader).cloned() else { return };
        if !self.options.unfolded.remove(&id) {
            self.options.unfolded.insert(id);
        }
        self.select(self.rows().iter().position(|row| row.site.leader == leader).unwrap_or(0));
    }

    fn inspect(&self, context: &mut Context<'_>) {
        if let (Some(alleles), Some((_, allele))) = (self.selected_alleles(), self.allele()) {
            let title =
                format!("{} {}: {}", alleles.model.motif().title(), alleles.effect.kind, drawing::title(allele));
            context.open_dialog(AlleleInspector { title, alleles });
        }
    }

    fn scale_ratio(&mut self, factor: f64, context: &mut Context<'_>) {
        self.options.min_ratio = (self.options.min_ratio * factor).clamp(1.0, LARGEST_RATIO);
        let ratio = brief(self.options.min_ratio, 4);
        context.say(Tone::Plain, format!("A change now counts if the p-values are {ratio} times apart"));
    }
}

/// `auto` is looser here than for a scan, so a step from it starts there.
fn step_cutoff(direction: Direction, context: &mut Context<'_>) {
    edits::settings::set(Setting::Cutoff, context.state, |settings| {
        settings.cutoff = Cutoff::P(AUTO_P).stepped(direction)
    });
}

impl View for VariantsView {
    fn name(&self) -> &'static str {
        VARIANTS_VIEW
    }

    fn shown_by(&self) -> Option<Action> {
        Some(Action::ShowVariants)
    }

    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        let document = &scene.state.document;
        let has_variants = document.settings.variants.is_some() || !document.edits.all().is_empty();
        let is_wanted = in_sight && has_variants;
        if !is_wanted && self.lane.key().is_some() {
            discard(Some(std::mem::take(&mut self.options.prepared)));
        }
        let inputs = is_wanted.then(|| self.motifs.inputs(scene)).flatten();
        let study = ScoreVariants {
            edits: document.edits.clone(),
            on_show: 0,
            filter: MotifFilter::default(),
            unfolded: Default::default(),
            ..self.options.clone()
        };
        let is_other_variant =
            |key: &StudyKey<ScoreVariants>| key.inputs.settings.variants != document.settings.variants;
        if self.lane.key().is_some_and(is_other_variant) {
            self.options.on_show = 0;
            self.selected = None;
        }
        if self.lane.follow(is_wanted, study, inputs, waker) {
            self.take_report();
        }
    }

    fn take_motif_to_show(&mut self) -> Option<String> {
        self.motif_to_show.take()
    }

    fn take_warning(&mut self) -> Option<String> {
        self.to_tell.take()
    }

    fn activity(&self) -> Option<Activity> {
        self.lane.activity()
    }

    fn facts(&self, canvas: &Canvas<'_>) -> Option<Vec<Line<'static>>> {
        let Some(effects) = self.lane.last() else { return Some(Vec::new()) };
        let motifs = match &effects.scorer.motifs[..] {
            [only] => only.title().to_owned(),
            all => format!("{} motifs", grouped(all.len())),
        };
        let rule = format!("{}, {}× apart", effects.scorer.cutoff.in_words(), brief(self.options.min_ratio, 4));
        Some(vec![motifs.into(), canvas.quiet(rule).into()])
    }

    fn scan_time(&self) -> Option<Duration> {
        self.lane.last().map(|_| self.lane.took)
    }

    fn draw(&self, canvas: &mut Canvas<'_>, mut area: Rect, scene: &Scene<'_>) {
        let document = &scene.state.document;
        let key = |action| canvas.keys.way_to(action);
        let missing = if document.settings.variants.is_none() && document.edits.all().is_empty() {
            format!(
                "No variant yet. Paste one with the letters around it, such as CCCGGA[G/A]GGGGCT, or press {} to type \
                 it. With a genome open, chr5:1295113:G>A will do, and {} opens a VCF.",
                key(Action::Activate),
                key(Action::Open)
            )
        } else if document.motifs.is_empty() {
            format!(
                "No motif yet. Press {} for a library of JASPAR, or {} to find one.",
                key(Action::RankLibrary),
                key(Action::FindMotif)
            )
        } else {
            return self
                .lane
                .draw(canvas, area, scene, |canvas, area, effects| drawing::draw(self, canvas, area, effects, scene));
        };
        canvas.prose(&mut area, &missing, canvas.theme.text);
    }

    fn has_own_hints(&self) -> bool {
        true
    }

    fn hints(&self) -> Vec<Hint> {
        use Action::*;
        let has_others = self.lane.last().is_some_and(|effects| effects.listed.len() > 1);
        let mut hints = Vec::new();
        if has_others {
            hints.extend([Hint::pair(PreviousSequence, NextSequence, "variant"), Hint::named(GoToSequence, "all")]);
        }
        hints.push(Hint::named(Activate, if self.lane.last().is_some() { "inspect" } else { "type a variant" }));
        hints.extend([
            Hint::named(Mark, "look-alikes"),
            Hint::named(Filter, "find"),
            Hint::cutoff(),
            Hint::of(Export),
            Hint::named(RankLibrary, "library"),
        ]);
        hints.extend([Hint::of(Open), Hint::pair(Left, Right, "least change"), Hint::pseudocount(), Hint::views()]);
        hints
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        let pending = self.lane.pending(snapshot);
        let vcf = Export::new("The variants with their effects as VCF", "effects.vcf", move |_, out, monitor| {
            pending.report(monitor)?.write_as(EffectsFormat::Vcf, out, monitor)?;
            Ok("the variants".to_owned())
        });
        vec![Export::table(self.lane.pending(snapshot)), vcf]
    }

    fn subject(&self) -> Option<&str> {
        Some("all")
    }

    fn row_count(&self, _: &Results) -> usize {
        self.rows().len()
    }

    fn row(&self) -> usize {
        self.cursor.row
    }

    fn select(&mut self, row: usize) {
        self.cursor.row = row;
        self.selected = self.cursor.pick(&self.rows()).and_then(|row| self.id_of(row.effect)).cloned();
        self.motif_to_show = self.selected.clone();
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        let is_auto = context.state.settings().cutoff == Cutoff::Auto;
        match action {
            Action::NextSequence => self.step_allele(1),
            Action::PreviousSequence => self.step_allele(-1),
            Action::GoToSequence => match self.allele_picker() {
                Some(picker) => context.open_dialog(picker),
                None => return Ok(Handled::No),
            },
            Action::Mark => self.fold(),
            Action::Filter => context.open_dialog(finding::prompt(&self.options.filter, Self::set_filter)),
            Action::Back if !self.options.filter.is_empty() => self.set_filter(MotifFilter::default()),
            Action::Activate if self.rows().is_empty() => edits::settings::edit(Setting::Variants, context)?,
            Action::Activate => self.inspect(context),
            Action::Left => self.scale_ratio(0.5, context),
            Action::Right => self.scale_ratio(2.0, context),
            Action::LooserCutoff if is_auto => step_cutoff(Direction::Up, context),
            Action::StricterCutoff if is_auto => step_cutoff(Direction::Down, context),
            Action::RankLibrary => context.open_dialog(opening_picker("Score the variants with which library?")),
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn save(&self, session: &mut Session) {
        session.set_options(
            VARIANTS_VIEW,
            &ScoreVariants { listed: 0, edits: Default::default(), ..self.options.clone() },
        );
    }
}
