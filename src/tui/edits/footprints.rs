//! Changes to a motif's sites: aligning them, adding the marked hits to them, or putting those in their place.

use super::motifs::{current_id, edit_motif};
use super::open_motifs::{self, Lineage};
use crate::Result;
use crate::alphabet::Strand;
use crate::error::bail;
use crate::formats::matrix::{self, Added, NewSite};
use crate::motif::{Kind, Motif, UnequalSites};
use crate::session::{Entry, Mark};
use crate::text::{brief, counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::Context;
use crate::tui::state::{Focus, Tone};

/// Opens a text of sites that are not aligned yet, after the other motifs.
pub fn open_unaligned(entry: Entry, context: &mut Context<'_>) {
    context.state.change(format!("open {}", entry.id), |document, current| {
        open_motifs::append(document, current, vec![entry]);
    });
    context.state.focus = Focus::Matrix;
    offer_to_align(context);
}

/// Says how to align the sites on show, if their lengths are what is wrong with them.
pub fn offer_to_align(context: &mut Context<'_>) {
    if let Some(Err(error)) = context.state.parsed()
        && UnequalSites::behind(error).is_some()
    {
        let align = context.key_for(Action::AlignSites);
        context.say(Tone::Warning, format!("These sites differ in length; {align} aligns them"));
    }
}

pub fn align(context: &mut Context<'_>) -> Result<()> {
    let Some(entry) = context.state.entry() else { bail!("no motif is open") };
    let settings = context.state.settings();
    let aligned = matrix::align_sites(&entry.matrix, settings.matrix_options(), settings.strand)?;
    if aligned.text == entry.matrix {
        context.say(Tone::Plain, "These sites are aligned already");
        return Ok(());
    }

    store("align the sites", aligned.text, context);
    let undo = context.key_for(Action::Undo);
    let tone = if aligned.doubt.is_some() { Tone::Warning } else { Tone::Good };
    let doubt = aligned.doubt.map(|doubt| format!("; {doubt}")).unwrap_or_default();
    context.say(tone, format!("Aligned {}{doubt}. {undo} undoes it", aligned.account));
    Ok(())
}

pub fn rebuild(context: &mut Context<'_>) -> Result<()> {
    let motif = context.motif()?;
    let sites: Vec<String> = marks_that_fit(&motif, context)?.into_iter().map(|mark| mark.site).collect();
    let label = format!("rebuild from {}", counted(sites.len(), "marked hit"));
    edit_motif(&label, context, |motif| Motif::from_sites(motif.alphabet, &sites))?;

    let replaced = if motif.kind == Kind::Sites { counted(motif.words.len(), "site") } else { "old matrix".to_owned() };
    let undo = context.key_for(Action::Undo);
    let add = context.key_for(Action::AddMarked);
    context.say(Tone::Plain, format!("Done: {label}. To keep the {replaced} too, {undo} and then {add}"));
    Ok(())
}

pub fn add_marked(context: &mut Context<'_>) -> Result<()> {
    let motif = context.motif()?;
    let sites: Vec<NewSite> = one_for_each_place(marks_that_fit(&motif, context)?, &motif).map(new_site).collect();
    let text = context.state.entry().map_or("", |entry| &entry.matrix);
    let settings = context.state.settings();
    let old_sites = motif.counts(settings.nsites).map_or(0.0, |counts| counts.sites());
    let Added { text, count, was_numbers } =
        matrix::add_sites(text, &motif, &sites, settings.matrix_options(), settings.nsites)?;
    if count == 0 {
        context.say(Tone::Plain, "Nothing to add: the matrix has every marked site already");
        return Ok(());
    }

    let added = counted(count, "marked site");
    store(&format!("add {added}"), text, context);
    let mut message = format!("Added {added} to the {} there were", brief(old_sites, 6));
    if count < sites.len() {
        message += &format!(", and left out {} that it had", grouped(sites.len() - count));
    }
    if was_numbers {
        message += "; counts cannot show whether they held these already";
    }
    let undo = context.key_for(Action::Undo);
    context.say(Tone::Good, format!("{message}. {undo} undoes it"));
    Ok(())
}

/// Gives the motif on show another text, as one step.
fn store(label: &str, matrix: String, context: &mut Context<'_>) {
    let Some(old) = context.state.entry() else { return };
    let entry = Entry { id: old.id.clone(), name: old.name.clone(), matrix };
    context.state.change(label, |document, current| {
        open_motifs::replace(document, *current, vec![entry], Lineage::Same);
    });
}

/// The marks of the motif on show that are as wide as it is now, in the order of their places.
fn marks_that_fit(motif: &Motif, context: &Context<'_>) -> Result<Vec<Mark>> {
    let marks = context.state.document.marks.of(&current_id(context.state)?);
    let fitting: Vec<Mark> = marks.iter().filter(|mark| mark.site.len() == motif.width()).cloned().collect();
    if fitting.is_empty() {
        bail!(
            "no hit of this {} is marked; {} marks one, {} marks all",
            if marks.is_empty() { "motif" } else { "width" },
            context.key_for(Action::Mark),
            context.key_for(Action::MarkAll)
        );
    }
    Ok(fitting)
}

/// A near-palindrome is a hit on both strands, but one site. The strand that agrees better with the motif is kept.
fn one_for_each_place(marks: Vec<Mark>, motif: &Motif) -> impl Iterator<Item = Mark> {
    let agreement = |mark: &Mark| -> f64 {
        let cell = |(letter, column): (u8, &[f64])| motif.alphabet.code(letter).map(|code| column[usize::from(code)]);
        mark.site.bytes().zip(motif.table.columns()).filter_map(cell).sum()
    };
    let mut kept: Vec<Mark> = Vec::new();
    for mark in marks {
        match kept.last_mut().filter(|last| last.sequence == mark.sequence && last.start == mark.start) {
            Some(other_strand) if agreement(&mark) > agreement(other_strand) => *other_strand = mark,
            Some(_) => {}
            None => kept.push(mark),
        }
    }
    kept.into_iter()
}

fn new_site(mark: Mark) -> NewSite {
    let end = mark.start + mark.site.len() - 1;
    let strand = if mark.strand == Strand::Minus { "(-)" } else { "" };
    NewSite { name: format!("{}:{}-{end}{strand}", mark.sequence, mark.start), letters: mark.site }
}
