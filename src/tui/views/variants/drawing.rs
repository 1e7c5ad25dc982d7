//! The view of effects on the screen: the variant in its letters, what chance gives, the table and the selected site.

use std::cmp::Reverse;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{Row, VariantsView};
use crate::alphabet::{Alphabet, Strand};
use crate::analysis::variants::{BestWindow, EffectKind};
use crate::motif::Motif;
use crate::study::{AlleleEffects, Effects, family_of};
use crate::text::{brief, counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::Scene;
use crate::tui::draw::{Canvas, chance, compact, fit, shortened, take_bottom};
use crate::tui::views::finding;

const NAME_WIDTH: usize = 16;
const LONGEST_ALLELE: usize = 10;
/// From this width of the view on, the table has the scores and the family.
const WIDE: u16 = 84;

pub fn draw(view: &VariantsView, canvas: &mut Canvas<'_>, mut area: Rect, effects: &Effects, scene: &Scene<'_>) {
    let Some((index, allele)) = view.allele() else {
        canvas.prose(&mut area, &format!("Nothing to score. {}.", effects.tally.summary()), canvas.theme.warning);
        if scene.state.settings().selects_regions() {
            let settings = canvas.keys.way_to(Action::SettingsPane);
            let way_out =
                format!("To score the whole genome, set genes or regions to none in the settings ({settings}).");
            canvas.prose(&mut area, &way_out, canvas.theme.text);
        }
        return canvas.prose(&mut area, &effects.tally.warnings().join("; "), canvas.theme.text);
    };
    let width = usize::from(area.width);
    let more = if effects.is_all_listed { "" } else { "+" };
    let count = if effects.listed.len() > 1 {
        format!("  {}/{}{more}", grouped(index + 1), grouped(effects.listed.len()))
    } else {
        String::new()
    };
    canvas.line(
        &mut area,
        vec![canvas.heading(shortened(&title(allele), width.saturating_sub(count.len()))), canvas.quiet(count)],
    );
    canvas.line(&mut area, in_its_letters(canvas, allele, width));
    canvas.prose(&mut area, &outcome(allele, effects), canvas.theme.quiet);

    for (kind, style) in [(EffectKind::Gained, canvas.theme.good), (EffectKind::Lost, canvas.theme.error)] {
        if let Some(families) = families(allele, kind, effects) {
            canvas.line(
                &mut area,
                vec![Span::styled(format!("{kind:6} "), style), shortened(&families, width.saturating_sub(7)).into()],
            );
        }
    }

    if !view.options.filter.is_empty() {
        canvas.line(&mut area, finding::reminder(canvas, &view.options.filter));
    }

    let rows = view.rows();
    let Some(selected) = view.cursor.pick(&rows) else {
        let [looser, library] = [Action::LooserCutoff, Action::RankLibrary].map(|action| canvas.keys.way_to(action));
        return canvas.prose(
            &mut area,
            &format!("{looser} loosens the cutoff, and {library} opens a library."),
            canvas.theme.text,
        );
    };
    let height = (area.height / 2).min(12);
    let mut below = take_bottom(&mut area, height);
    canvas.line(&mut below, canvas.heading(shortened(&caption(selected, effects), width)));
    if let Some(alleles) = view.selected_alleles() {
        alleles.draw(canvas, below, 4);
    }

    let is_wide = area.width >= WIDE;
    let wide_headings = if is_wide { " ref score alt score  family" } else { "" };
    canvas.line(
        &mut area,
        canvas.quiet(format!(" {} effect     ref p   alt p{wide_headings}", fit("factor", NAME_WIDTH))),
    );
    canvas.list(area, view.cursor.in_folded_list(&rows, |row| row.is_look_alike, scene.state), |canvas, row| {
        line(canvas, &rows[row], effects, is_wide)
    });
}

/// As in `rs12740374, chr1:109,274,968 G>T, in SORT1`.
pub fn title(allele: &AlleleEffects) -> String {
    let variant = &allele.variant;
    let change = [&variant.reference, &allele.alternative].map(|letters| shortened(letters, LONGEST_ALLELE)).join(">");
    let mut title = match variant.flanks {
        Some(_) => change,
        None => format!("{}:{} {change}", variant.sequence, grouped(variant.position)),
    };
    let is_named = !variant.id.contains(['>', '['])
        && (variant.flanks.is_some() || !variant.id.contains(&format!("{}-", variant.position)));
    if is_named {
        title = format!("{}, {title}", variant.id);
    }
    match &allele.regions {
        Some(regions) => format!("{title}, in {regions}"),
        None => title,
    }
}

/// As in `CCCGGA[G/A]GGGGCT`.
fn in_its_letters(canvas: &Canvas<'_>, allele: &AlleleEffects, width: usize) -> Line<'static> {
    let reference = &allele.pair.reference;
    let alleles = allele.pair.both().map(|one| match one.spell(one.differing.clone(), Strand::Plus, Alphabet::Dna) {
        none if none.is_empty() => "-".to_owned(),
        letters => shortened(&letters, LONGEST_ALLELE),
    });
    let middle = format!("[{}]", alleles.join("/"));
    let flank = width.saturating_sub(middle.chars().count()) / 2;
    let before = reference.differing.start.saturating_sub(flank)..reference.differing.start;
    let after = reference.differing.end..reference.codes.len().min(reference.differing.end + flank);
    let [before, after] = [before, after].map(|span| reference.spell(span, Strand::Plus, Alphabet::Dna));
    Line::from(vec![before.into(), Span::styled(middle, canvas.theme.focus), after.into()])
}

fn outcome(allele: &AlleleEffects, effects: &Effects) -> String {
    let changed = match allele.effects.len() {
        0 => "No site changes".to_owned(),
        1 => "1 site changes".to_owned(),
        sites => format!("{} change", counted(sites, "site")),
    };
    match effects.by_chance {
        Some(chance) => format!("{changed}; a random letter changes {}", brief(chance.sites, 2)),
        None => changed,
    }
}

/// The families with an effect of `kind`, by their number of motifs, as in `Ets-related (24), TEAD4`. A family with only
/// one is given by that motif's name.
fn families(allele: &AlleleEffects, kind: EffectKind, effects: &Effects) -> Option<String> {
    let mut families: Vec<Vec<&Motif>> = Vec::new();
    for site in allele.effects.iter().filter(|site| site.leader.kind == kind) {
        for effect in std::iter::once(&site.leader).chain(&site.look_alikes) {
            let motif = &*effects.scorer.motifs[effect.motif];
            match families.iter_mut().find(|family| family_name(family[0]) == family_name(motif)) {
                Some(family) => family.push(motif),
                None => families.push(vec![motif]),
            }
        }
    }
    families.sort_by_key(|family| Reverse(family.len()));
    let describe = |family: &Vec<&Motif>| match family[..] {
        [only] => only.title().to_owned(),
        _ => format!("{} ({})", family_name(family[0]), family.len()),
    };
    (!families.is_empty()).then(|| families.iter().map(describe).collect::<Vec<_>>().join(", "))
}

/// JASPAR's families of many zinc fingers share no motif, so each of their members stands alone, as a pair of
/// factors from two families does.
fn family_name(motif: &Motif) -> &str {
    family_of(motif).filter(|family| !family.contains("zinc finger") && !family.contains(';')).unwrap_or(motif.title())
}

fn line(canvas: &Canvas<'_>, row: &Row<'_>, effects: &Effects, is_wide: bool) -> Line<'static> {
    let motifs = &effects.scorer.motifs;
    let motif = &motifs[row.effect.motif];
    let name = match row.site.also(motifs).len() {
        _ if row.is_look_alike => format!("  {}", motif.title()),
        0 => motif.title().to_owned(),
        others => format!("{} +{others}", shortened(motif.title(), NAME_WIDTH - 4)),
    };
    let style = match row.effect.kind {
        EffectKind::Gained | EffectKind::Stronger => canvas.theme.good,
        EffectKind::Lost | EffectKind::Weaker => canvas.theme.error,
        EffectKind::None => canvas.theme.quiet,
    };
    let windows = [row.effect.reference, row.effect.alternative];
    let cells = |cell: fn(BestWindow) -> String| windows.map(|best| best.map_or("none".to_owned(), cell));
    let [reference, alternative] = cells(|best| chance(best.p_value));
    let mut line = Line::from(vec![
        format!("{} ", fit(&name, NAME_WIDTH)).into(),
        Span::styled(format!("{:8}", row.effect.kind), style),
        format!(" {reference:>7} {alternative:>7}").into(),
    ]);
    if is_wide {
        let [reference, alternative] = cells(|best| compact(best.score, 6, 1));
        line.push_span(format!(" {reference:>9} {alternative:>9}  {}", family_of(motif).unwrap_or_default()));
    }
    line
}

fn caption(row: &Row<'_>, effects: &Effects) -> String {
    let motifs = &effects.scorer.motifs;
    let motif = &motifs[row.effect.motif];
    let family = family_of(motif).map_or(String::new(), |family| format!(" · {family}"));
    match row.site.also(motifs).join(", ") {
        also if also.is_empty() || *row.effect != row.site.leader => format!("{}{family}", motif.title()),
        also => format!("{}{family}; also {also}", motif.title()),
    }
}
