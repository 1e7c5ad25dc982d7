//! JASPAR 2026 CORE, built in. The data is by the JASPAR team (<https://jaspar.elixir.no>) under CC BY 4.0;
//! `regenerate.py` beside this file rebuilds it.

use std::io::Read;
use std::sync::LazyLock;

use super::matrix::{self, Options};
use crate::error::bail;
use crate::motif::Motif;
use crate::text::suggest;
use crate::{Error, Result};

static TEXT: LazyLock<String> = LazyLock::new(|| {
    let mut text = String::new();
    let read = flate2::read::GzDecoder::new(&include_bytes!("core.jaspar.gz")[..]).read_to_string(&mut text);
    read.map_or_else(|_| String::new(), |_| text)
});

/// One matrix, not yet parsed.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub id: &'static str,
    pub name: &'static str,
    pub taxon: &'static str,
    text: &'static str,
}

impl Entry {
    pub fn motif(&self, options: Options) -> Result<Motif> {
        let motif = matrix::read(self.text, self.id, options)?.motifs.swap_remove(0);
        Ok(Motif { name: self.name.to_owned(), ..motif })
    }
}

pub fn entries() -> impl Iterator<Item = Entry> {
    TEXT.split("#taxon ").filter_map(|section| section.split_once("\n>")).flat_map(|(taxon, matrices)| {
        matrices.split('>').filter_map(move |matrix| {
            let (header, text) = matrix.split_once('\n')?;
            let (id, name) = header.split_once(' ')?;
            Some(Entry { id, name, taxon, text })
        })
    })
}

/// The matrices that `query` names: `all`, a taxon, an ID with or without its version, or a factor's name.
///
/// ```
/// let found = motifdeck::formats::jaspar_core::find("MA0139", Default::default())?;
/// assert_eq!(found[0].name, "CTCF");
/// # Ok::<(), motifdeck::Error>(())
/// ```
pub fn find(query: &str, options: Options) -> Result<Vec<Motif>> {
    let unversioned = |id: &'static str| id.split('.').next().unwrap_or(id);
    let named = |entry: &Entry| {
        ["all", entry.taxon, entry.id, unversioned(entry.id), entry.name]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(query))
    };
    let motifs = entries().filter(named).map(|entry| entry.motif(options)).collect::<Result<Vec<_>, Error>>()?;
    if motifs.is_empty() {
        let hint = suggest(query, entries().flat_map(|entry| [entry.id, entry.name, entry.taxon]));
        bail!("JASPAR 2026 CORE has no matrix, name or taxon `{query}`{hint}");
    }
    Ok(motifs)
}
