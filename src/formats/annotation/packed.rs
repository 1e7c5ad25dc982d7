//! An annotation as a packed session carries it: its genes and their starts as JSON, without exons and all the rest.

use std::borrow::Cow;
use std::io::{BufReader, Read};
use std::path::Path;

use super::{Annotation, Gene};
use crate::error::bail;
use crate::formats::files;
use crate::{Error, Result};

const EXTENSION: &str = "genes";

/// These keys, and the names of the fields of [`Gene`], are a part of the session format.
#[derive(serde::Serialize, serde::Deserialize)]
struct Stored<'a> {
    chromosomes: Cow<'a, [String]>,
    genes: Cow<'a, [Gene]>,
    unstranded: usize,
}

/// `annotation` as a file that is named after the one that it was read from.
#[cfg(feature = "app")]
pub(crate) fn pack(annotation: &Annotation, source: &Path) -> Result<files::PackedFile> {
    let Annotation { chromosomes, genes, unstranded, .. } = annotation;
    let stored = Stored { chromosomes: chromosomes.into(), genes: genes.into(), unstranded: *unstranded };
    let name = format!("{}.{EXTENSION}", files::file_name(&files::without_gz(source)));
    files::PackedFile::written(&name, |out| serde_json::to_writer(out, &stored).map_err(Error::new))
}

pub(super) fn is_at(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION) && files::is_packed(path)
}

pub(super) fn read(source: impl Read) -> Result<Annotation> {
    let Stored { chromosomes, genes, unstranded } =
        serde_json::from_reader(BufReader::new(source)).map_err(|error| Error::new(error).about("damaged"))?;
    if genes.iter().any(|gene| gene.chromosome >= chromosomes.len()) {
        bail!("damaged: a gene lies on a chromosome that it does not list");
    }
    Ok(Annotation::new(chromosomes.into_owned(), genes.into_owned(), unstranded))
}
