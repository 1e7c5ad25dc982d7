//! JASPAR 2026 CORE, built in. The data is by the JASPAR team (<https://jaspar.elixir.no>) under CC BY 4.0;
//! `regenerate.py` beside this file rebuilds it.

mod annotations;

use std::io::Read;
use std::sync::LazyLock;

use strum::IntoEnumIterator;

pub(crate) use self::annotations::Field;
pub use self::annotations::{Annotation, annotation_of, family_of};
use super::matrix::{self, InputFormat, Options};
use crate::Result;
use crate::error::bail;
use crate::motif::Motif;
use crate::text::{choice, suggest};

/// The database in JASPAR's format, with a `#taxon` line above each group of matrices.
static TEXT: LazyLock<String> = LazyLock::new(|| unpacked(include_bytes!("core.jaspar.gz")));

fn unpacked(gzipped: &[u8]) -> String {
    let mut text = String::new();
    match flate2::read::GzDecoder::new(gzipped).read_to_string(&mut text) {
        Ok(_) => text,
        // The bytes are part of the program, and a test counts their matrices.
        Err(_) => String::new(),
    }
}

/// One matrix of the database, not yet parsed.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    /// The ID with its version, such as `MA0139.2`.
    pub id: &'static str,
    /// The name of the factor, such as `CTCF`.
    pub name: &'static str,
    /// The taxonomic group, such as `vertebrates`.
    pub taxon: &'static str,
    rows: &'static str,
}

impl Entry {
    /// `record` is what follows a `>`.
    fn parse(record: &'static str, taxon: &'static str) -> Option<Self> {
        let (header, rows) = record.split_once('\n')?;
        let (id, name) = header.split_once(' ')?;
        Some(Self { id, name, taxon, rows })
    }

    /// Parses the matrix.
    pub fn motif(&self, options: Options) -> Result<Motif> {
        let motif = matrix::read_as(InputFormat::Jaspar, self.rows, self.id, options)?.motifs.swap_remove(0);
        Ok(Motif { name: self.name.to_owned(), ..motif })
    }

    /// The class, family and species of its factor.
    pub fn annotation(&self) -> Annotation {
        annotation_of(self.id).unwrap_or_default()
    }

    fn matches(&self, query: &str) -> bool {
        let id_without_version = self.id.split('.').next().unwrap_or(self.id);
        ["all", self.taxon, self.id, id_without_version, self.name].iter().any(|name| name.eq_ignore_ascii_case(query))
    }
}

/// Every matrix, by taxon and then by ID. Vertebrates come first.
pub fn entries() -> impl Iterator<Item = Entry> {
    let groups = TEXT.split("#taxon ").filter_map(|group| group.split_once("\n>"));
    groups.flat_map(|(taxon, records)| records.split('>').filter_map(move |record| Entry::parse(record, taxon)))
}

/// The matrices that `query` names: `all`, a taxon, an ID with or without its version, or a factor's name.
///
/// A term such as `class=bZIP`, `family=FOX` or `species=sapiens` selects by [`Annotation`]. Commas join it to others
/// that must hold too, as in `vertebrates,class=bZIP`.
///
/// ```
/// let found = motifdeck::formats::jaspar_core::find("MA0139", Default::default())?;
/// assert_eq!(found[0].name, "CTCF");
/// # Ok::<(), motifdeck::Error>(())
/// ```
pub fn find(query: &str, options: Options) -> Result<Vec<Motif>> {
    let terms: Vec<&str> = if query.contains('=') { query.split(',').map(str::trim).collect() } else { vec![query] };
    let mut found: Vec<Entry> = entries().collect();
    for term in terms {
        match term.split_once('=') {
            Some((field, value)) => keep_annotated(&mut found, choice(field.trim())?, value.trim())?,
            None => keep_named(&mut found, term)?,
        }
    }

    if found.is_empty() {
        bail!("no matrix of JASPAR 2026 CORE meets all of `{query}`");
    }
    found.iter().map(|entry| entry.motif(options)).collect()
}

fn keep_named(found: &mut Vec<Entry>, name: &str) -> Result<()> {
    found.retain(|entry| entry.matches(name));
    if !found.is_empty() || entries().any(|entry| entry.matches(name)) {
        return Ok(());
    }

    let mut hint = suggest(name, entries().flat_map(|entry| [entry.id, entry.name, entry.taxon]));
    if let Some(field) = Field::iter().find(|&field| all_values(field).any(|value| holds(value, name))) {
        hint += &format!("{} jaspar:{field}={name} selects by {field}", if hint.is_empty() { ";" } else { "" });
    }
    bail!("JASPAR 2026 CORE has no matrix, name or taxon `{name}`{hint}");
}

/// Any part of a value will do, because JASPAR spells some classes and families in several ways.
fn keep_annotated(found: &mut Vec<Entry>, field: Field, wanted: &str) -> Result<()> {
    if !all_values(field).any(|value| holds(value, wanted)) {
        bail!("JASPAR 2026 CORE has no {field} `{wanted}`{}", suggest(wanted, all_values(field)));
    }
    found.retain(|entry| entry.annotation().values(field).any(|value| holds(value, wanted)));
    Ok(())
}

fn all_values(field: Field) -> impl Iterator<Item = &'static str> {
    entries().flat_map(move |entry| entry.annotation().values(field))
}

fn holds(value: &str, part: &str) -> bool {
    !part.is_empty() && value.to_lowercase().contains(&part.to_lowercase())
}
