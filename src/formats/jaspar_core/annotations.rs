//! What JASPAR says of each matrix's factor. It is unpacked only when it is first asked for.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A line for each matrix: its ID, class, family and species, separated by tabs.
static TEXT: LazyLock<String> = LazyLock::new(|| super::unpacked(include_bytes!("annotations.tsv.gz")));
static BY_ID: LazyLock<FxHashMap<&str, Annotation>> = LazyLock::new(|| TEXT.lines().filter_map(parse).collect());

/// The factor behind a matrix. Where it has several values, as a dimer has, `; ` joins them. Unknown ones are empty.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Annotation {
    /// The kind of DNA-binding domain, such as `Basic leucine zipper factors (bZIP)`.
    pub class: &'static str,
    /// The family within that class, such as `Fos-related`.
    pub family: &'static str,
    /// The species whose factor was studied, such as `Homo sapiens`.
    pub species: &'static str,
}

/// One of the parts of an [`Annotation`].
#[derive(Debug, Clone, Copy, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Field {
    Class,
    Family,
    Species,
}

impl Annotation {
    pub(crate) fn field(&self, field: Field) -> &'static str {
        match field {
            Field::Class => self.class,
            Field::Family => self.family,
            Field::Species => self.species,
        }
    }

    pub(super) fn values(&self, field: Field) -> impl Iterator<Item = &'static str> + use<> {
        self.field(field).split("; ").filter(|value| !value.is_empty())
    }
}

fn parse(line: &'static str) -> Option<(&'static str, Annotation)> {
    let mut cells = line.split('\t');
    Some((cells.next()?, Annotation { class: cells.next()?, family: cells.next()?, species: cells.next()? }))
}

/// The class, family and species of the built-in matrix with this ID, such as `MA0139.2`.
pub fn annotation_of(id: &str) -> Option<Annotation> {
    // Other collections need not pay for the unpacking.
    if id.starts_with("MA") { BY_ID.get(id).copied() } else { None }
}

/// The family of the built-in matrix with this ID, or its class where JASPAR gives no family.
pub fn family_of(id: &str) -> Option<&'static str> {
    let annotation = annotation_of(id)?;
    [annotation.family, annotation.class].into_iter().find(|value| !value.is_empty())
}
