//! Finds a chromosome under the names that UCSC, Ensembl and others give it.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

/// Looks up the chromosomes of one genome.
pub(crate) struct ChromosomeNames<'a> {
    names: Vec<&'a str>,
    exact: FxHashMap<&'a str, usize>,
    /// By [`plain_name`], with `None` where two chromosomes have the same. Made at the first name that is not exact.
    plain: OnceCell<FxHashMap<String, Option<usize>>>,
}

impl<'a> ChromosomeNames<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<&str> = names.collect();
        // Going backwards lets the first of two equal names win.
        let exact = names.iter().enumerate().rev().map(|(index, &name)| (name, index)).collect();
        Self { names, exact, plain: OnceCell::new() }
    }

    /// The chromosome of this name, or else the only one that is spelt like it.
    pub fn find(&self, name: &str) -> Option<usize> {
        if let Some(&index) = self.exact.get(name) {
            return Some(index);
        }
        let plain = self.plain.get_or_init(|| {
            let mut plain = FxHashMap::default();
            for (index, name) in self.names.iter().enumerate() {
                plain.entry(plain_name(name)).and_modify(|only| *only = None).or_insert(Some(index));
            }
            plain
        });
        *plain.get(&plain_name(name))?
    }
}

/// A name in lower case and without `chr`, with one spelling for the mitochondrion.
fn plain_name(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    match name.strip_prefix("chr").unwrap_or(&name) {
        "m" | "mt" | "mito" | "mtdna" => "mt".to_owned(),
        other => other.to_owned(),
    }
}
