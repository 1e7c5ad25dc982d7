//! Where motifs come from: a file, standard input, `iupac:WORD`, `jaspar:QUERY` or `align:FILE`.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use super::content::{self, Content, FileFormat, Wanted};
use super::matrix::{self, Collection, InputFormat, Options, Records};
use super::{files, jaspar_core};
use crate::Result;
use crate::alphabet::Strands;
use crate::error::bail;
use crate::motif::{Kind, Motif, UnequalSites};
use crate::text::{counted, suggest};

/// Reads the motifs that `source` names. With `picks`, only those with these IDs or names, in the source's order.
///
/// A damaged record in a library is skipped with a warning. It is an error only if it was picked or is all there is.
pub fn read(source: &Path, picks: &[String], options: Options) -> Result<Collection> {
    read_for_strands(source, picks, options, None)
}

/// As [`read`]. Sites that are to be aligned may be turned only if `strands`, the setting, comes to both.
pub(crate) fn read_for_strands(
    source: &Path,
    picks: &[String],
    options: Options,
    strands: Option<Strands>,
) -> Result<Collection> {
    match source.to_string_lossy().split_once(':') {
        Some(("align", _)) => {
            let path = file_of(source);
            let mut collection =
                read_aligning(path, options, strands).map_err(|error| error.in_file(files::label(path)))?;
            pick_motifs(&mut collection.motifs, picks)?;
            Ok(collection)
        }
        Some(("jaspar", query)) => read_jaspar(query, picks, options),
        Some(("iupac", word)) => {
            let options = Options { kind: options.kind.or(Some(Kind::Iupac)), ..options };
            let mut collection = matrix::read(word, word, options).map_err(|error| error.in_file(source.display()))?;
            pick_motifs(&mut collection.motifs, picks)?;
            Ok(collection)
        }
        _ => read_file(source, picks, options),
    }
}

/// The file that `source` is read from, if it is one.
pub(crate) fn file_of(source: &Path) -> &Path {
    source.to_str().and_then(|source| source.strip_prefix("align:")).map_or(source, Path::new)
}

fn read_aligning(path: &Path, options: Options, strands: Option<Strands>) -> Result<Collection> {
    let aligned = matrix::align_sites(&files::read_text(path, files::MAX_TEXT)?, options, strands)?;
    let mut collection = matrix::read(&aligned.text, &id_from_path(path), options)?;
    let label = crate::text::printable(&files::label(path)).into_owned();
    // The reader's note on flanks would speak of a lower case that the file does not have.
    collection.motifs[0].notes.retain(|note| note != matrix::FLANKS_LEFT_OUT);
    collection.notes.push(format!("{label}: aligned {}", aligned.account));
    collection.warnings.extend(aligned.doubt.map(|doubt| format!("{label}: the sites were aligned, but {doubt}")));
    Ok(collection)
}

fn read_jaspar(query: &str, picks: &[String], options: Options) -> Result<Collection> {
    let mut collection = Collection::new(jaspar_core::find(query, options)?, InputFormat::JasparCore);
    pick_motifs(&mut collection.motifs, picks)?;
    collection.notes.extend(describe_namesakes(query, &collection.motifs));
    Ok(collection)
}

/// Says which matrices a factor's name stands for, if several do. They may be of different species.
fn describe_namesakes(query: &str, found: &[Motif]) -> Option<String> {
    let [first, _, ..] = found else { return None };
    if !first.name.eq_ignore_ascii_case(query) {
        return None;
    }

    let namesakes: Vec<String> = jaspar_core::entries()
        .filter(|entry| found.iter().any(|motif| motif.id == entry.id))
        .map(|entry| format!("{} ({})", entry.id, entry.taxon))
        .collect();
    Some(format!(
        "{} matrices are called {query}: {}; to use one, give its ID, as in jaspar:{}",
        namesakes.len(),
        namesakes.join(", "),
        first.id
    ))
}

fn read_file(path: &Path, picks: &[String], options: Options) -> Result<Collection> {
    let label = files::label(path);
    let mut collection = read_library(path, picks, options).map_err(|error| error.in_file(&label))?;
    pick_motifs(&mut collection.motifs, picks)?;

    for remark in collection.warnings.iter_mut().chain(&mut collection.notes) {
        let separator = if remark.starts_with("line ") { "," } else { ":" };
        *remark = format!("{}{separator} {remark}", crate::text::printable(&label));
    }
    Ok(collection)
}

/// The sound motifs of a file. With `picks`, the faults of other records are of no interest.
fn read_library(path: &Path, picks: &[String], options: Options) -> Result<Collection> {
    // A genome given in the motif's place is refused on sight, before all of it is read. A pipe is read only once.
    let judged_early = if files::is_stream(path) { None } else { Some(judge(&content::read_start(path)?, options)?) };
    let text = files::read_text(path, files::MAX_TEXT)?;
    let content = match judged_early {
        Some(content) => content,
        None => judge(text.as_bytes(), options)?,
    };

    let mut records = matrix::read_records(&text, &id_from_path(path), options).map_err(|error| match content {
        Content::Sequences => error.about("the motifs come first, and these look like sequences to scan"),
        _ if UnequalSites::behind(&error).is_some() => {
            error.advising(format!("to have that done, write align:{} in place of the file's name", path.display()))
        }
        _ => error,
    })?;
    let doubt = if options.kind.is_none() { check_sites_were_meant(&records, &text)? } else { None };
    if !picks.is_empty() {
        check_picks_are_sound(&records, picks)?;
        records.skipped.clear();
    }

    let mut collection = records.into_collection();
    collection.warnings.extend(doubt);
    Ok(collection)
}

/// What the file that begins with `start` holds. It is an error if that cannot be motifs.
fn judge(start: &[u8], options: Options) -> Result<Content> {
    let format = FileFormat::of(start);
    match Content::of_format(format, &String::from_utf8_lossy(start)) {
        Content::LongSequences if format == FileFormat::Words => {
            bail!("this holds sequences to scan, not motifs; give the motifs first, then the sequences")
        }
        content @ (Content::Motifs | Content::Sequences) => Ok(content),
        // Reading it as text says what is wrong.
        Content::Other(FileFormat::Binary) => Ok(Content::Motifs),
        // These two are told by their looks alone, so a user who states the kind knows better.
        Content::Intervals | Content::Background if options.kind.is_some() => Ok(Content::Motifs),
        _ => Err(format.refusal(Wanted::Motifs)),
    }
}

/// Any records of one length can be tallied, so sequences in the motif's place would give a matrix without a word.
fn check_sites_were_meant(records: &Records, text: &str) -> Result<Option<String>> {
    let [motif] = &records.motifs[..] else { return Ok(None) };
    let is_fasta = text.lines().any(|line| line.starts_with('>'));
    let is_list = records.format == InputFormat::Sites && !motif.words.is_empty();
    if !(is_list || records.format == InputFormat::Iupac && is_fasta) {
        return Ok(None);
    }

    let found = format!("{} of {}", counted(motif.words.len(), "record"), counted(motif.width(), "letter"));
    let is_too_few = content::is_too_few_for_sites(motif.words.len(), motif.width());
    let is_unaligned = content::could_be_sequences(motif.width()) && !has_conserved_position(motif);
    if is_fasta && (is_too_few || is_unaligned) {
        bail!(
            "this holds {found}, more like sequences to scan than aligned sites; give the motifs first, then the \
             sequences, or add --kind sites"
        );
    }
    Ok(content::could_be_sequences(motif.width()).then(|| {
        let were = if motif.words.len() == 1 { "was" } else { "were" };
        format!("{found} {were} read as aligned sites; if they are sequences to scan, give them after the motifs")
    }))
}

/// Whether one letter stands out anywhere, as it does in aligned sites and does not in peaks.
fn has_conserved_position(motif: &Motif) -> bool {
    let least_share = if motif.alphabet.is_protein() { 0.3 } else { 0.6 };
    motif.table.cells().iter().any(|&count| count >= least_share * motif.words.len() as f64)
}

/// The file's name without its endings.
pub(crate) fn id_from_path(path: &Path) -> String {
    let name = path.file_name().filter(|_| !files::is_stream(path)).unwrap_or_default().to_string_lossy();
    Path::new(name.trim_end_matches(".gz")).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Gives the fault of a skipped record that was asked for. A name is content with any sound motif that bears it.
fn check_picks_are_sound(records: &Records, picks: &[String]) -> Result<()> {
    for pick in picks {
        let is_sound_id = records.motifs.iter().any(|motif| motif.id == *pick);
        let is_sound_name = records.motifs.iter().any(|motif| bears_name([&motif.id, &motif.name], pick));
        for skipped in &records.skipped {
            if skipped.id == *pick && !is_sound_id || bears_name([&skipped.id, &skipped.name], pick) && !is_sound_name {
                return Err(skipped.error());
            }
        }
    }
    Ok(())
}

fn bears_name(id_and_name: [&String; 2], pick: &str) -> bool {
    id_and_name.iter().any(|name| name.eq_ignore_ascii_case(pick))
}

fn pick_motifs(motifs: &mut Vec<Motif>, picks: &[String]) -> Result<()> {
    pick(motifs, picks, |motif| [&motif.id, &motif.name])
}

/// Keeps the items that `picks` name, or all if there are none. A pick that names nothing is an error.
///
/// `names` gives an item's ID and its name.
pub fn pick<T>(items: &mut Vec<T>, picks: &[String], names: impl Fn(&T) -> [&String; 2]) -> Result<()> {
    if picks.is_empty() {
        return Ok(());
    }

    // An exact ID names one motif only, even if it is also another's name.
    let picked_ids: FxHashSet<String> =
        items.iter().map(|item| names(item)[0]).filter(|id| picks.contains(id)).cloned().collect();
    let is_picked_by = |item: &T, pick: &String| {
        let [id, name] = names(item);
        if picked_ids.contains(pick) { id == pick } else { bears_name([id, name], pick) }
    };

    if let Some(missing) = picks.iter().find(|pick| !items.iter().any(|item| is_picked_by(item, pick))) {
        bail!("no motif is called `{missing}`{}", suggest(missing, items.iter().flat_map(&names).map(String::as_str)));
    }
    items.retain(|item| picks.iter().any(|pick| is_picked_by(item, pick)));
    Ok(())
}

/// All of JASPAR CORE, read once.
pub fn jaspar() -> &'static [Arc<Motif>] {
    static ALL: LazyLock<Vec<Arc<Motif>>> =
        LazyLock::new(|| jaspar_core::find("all", Options::default()).into_iter().flatten().map(Arc::new).collect());
    &ALL
}
