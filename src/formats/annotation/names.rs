//! Finds the gene or transcript that a name stands for.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::{Annotation, Gene, gene_list};

/// What Ensembl, WormBase and RefSeq put in front of an ID in GFF3.
const PREFIXES: [&str; 7] = ["gene:", "Gene:", "gene-", "transcript:", "Transcript:", "Pseudogene:", "rna-"];

/// A gene, or one of its transcripts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    /// An index into [`Annotation::genes`].
    pub gene: usize,
    /// An index into that gene's transcripts.
    pub transcript: Option<usize>,
}

impl Target {
    /// The gene of this index, with no transcript singled out.
    pub fn gene(gene: usize) -> Self {
        Self { gene, transcript: None }
    }
}

/// What a name came to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lookup {
    /// It names one gene or transcript.
    Found(Target),
    /// It fits several equally well.
    Ambiguous(Vec<Target>),
    /// Nothing has that name.
    Missing,
}

/// How well a name fits. The least is the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    case: Case,
    kind: NameKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Case {
    Same,
    Ignored,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameKind {
    Id,
    Symbol,
    TranscriptId,
    IdWithoutVersion,
    Alias,
    TranscriptIdWithoutVersion,
}

struct Name<'a> {
    text: &'a str,
    kind: NameKind,
    transcript: Option<usize>,
}

/// The genes by the hashes of their names in lower case, which takes far less memory than a map of the names.
#[derive(Debug)]
pub(super) struct NameIndex {
    sorted: Vec<IndexEntry>,
}

#[derive(Debug, PartialEq, Eq)]
struct IndexEntry {
    hash: u32,
    gene: u32,
}

impl NameIndex {
    fn new(genes: &[Gene]) -> Self {
        let mut sorted = Vec::new();
        for (index, gene) in (0..).zip(genes) {
            sorted.extend(names_of(gene).map(|name| IndexEntry { hash: hash_of(name.text), gene: index }));
        }
        sorted.sort_unstable_by_key(|entry| u64::from(entry.hash) << 32 | u64::from(entry.gene));
        sorted.dedup();
        Self { sorted }
    }

    /// The genes that may have `name`.
    fn candidates(&self, name: &str) -> impl Iterator<Item = usize> {
        let hash = hash_of(name);
        let from_first = &self.sorted[self.sorted.partition_point(|entry| entry.hash < hash)..];
        from_first.iter().take_while(move |entry| entry.hash == hash).map(|entry| entry.gene as usize)
    }
}

fn hash_of(name: &str) -> u32 {
    let mut hasher = FxHasher::default();
    // This bit is all that tells a small letter from its capital. Eight letters are hashed at a time.
    const LOWER_CASE: u64 = u64::from_ne_bytes([0x20; 8]);
    let (words, rest) = name.as_bytes().as_chunks();
    for &word in words {
        hasher.write_u64(u64::from_ne_bytes(word) | LOWER_CASE);
    }
    for byte in rest {
        hasher.write_u8(byte.to_ascii_lowercase());
    }
    hasher.finish() as u32
}

fn names_of(gene: &Gene) -> impl Iterator<Item = Name<'_>> {
    let own = |text, kind| Name { text, kind, transcript: None };
    let ids =
        [Some(own(&gene.id, NameKind::Id)), without_version(&gene.id).map(|id| own(id, NameKind::IdWithoutVersion))];
    let symbol = gene.symbol.as_deref().map(|symbol| own(symbol, NameKind::Symbol));
    let aliases = gene.aliases.iter().map(move |alias| own(alias, NameKind::Alias));

    let of_transcripts = gene.transcripts.iter().enumerate().flat_map(|(index, transcript)| {
        let name = |text, kind| Name { text, kind, transcript: Some(index) };
        let unversioned = without_version(&transcript.id).map(|id| name(id, NameKind::TranscriptIdWithoutVersion));
        std::iter::once(name(&transcript.id, NameKind::TranscriptId)).chain(unversioned)
    });
    ids.into_iter().flatten().chain(symbol).chain(aliases).chain(of_transcripts)
}

pub(super) fn without_prefix(id: &str) -> &str {
    PREFIXES.iter().find_map(|prefix| id.strip_prefix(prefix)).filter(|rest| !rest.is_empty()).unwrap_or(id)
}

fn without_version(id: &str) -> Option<&str> {
    let (stem, version) = id.rsplit_once('.')?;
    (!version.is_empty() && version.bytes().all(|byte| byte.is_ascii_digit())).then_some(stem)
}

/// Whether a number after `stem` is surely a version. In `Y74C9A.3` and `AC000061.1` it tells one gene from another.
fn is_accession(stem: &str) -> bool {
    let stem = stem.to_ascii_uppercase();
    ["ENS", "NM_", "NR_", "XM_", "XR_"].iter().any(|prefix| stem.starts_with(prefix))
}

impl Annotation {
    /// What `name` stands for: an ID with or without its version, a symbol or an alias, in this order. Case is
    /// ignored only if nothing fits exactly.
    pub fn find(&self, name: &str) -> Lookup {
        let bare = without_prefix(name);
        let unversioned = without_version(bare).filter(|stem| is_accession(stem));
        for spelling in [Some(name), Some(bare), unversioned].into_iter().flatten() {
            let mut targets = self.best_fits(spelling);
            self.drop_copies(&mut targets);
            match targets[..] {
                [] => {}
                [only] => return Lookup::Found(only),
                _ => return Lookup::Ambiguous(targets),
            }
        }
        Lookup::Missing
    }

    /// A name that finds this gene and no other, if it has one: its symbol, or else an ID.
    pub fn unique_name(&self, index: usize) -> &str {
        let gene = &self.genes[index];
        let finds_it = |name: &&str| {
            let can_be_typed = gene_list::typed(name) == [*name];
            can_be_typed && matches!(self.find(name), Lookup::Found(target) if target.gene == index)
        };
        let others = names_of(gene).map(|name| name.text);
        std::iter::once(gene.name()).chain(others).find(finds_it).unwrap_or(&gene.id)
    }

    fn best_fits(&self, wanted: &str) -> Vec<Target> {
        let mut best = None;
        let mut targets = Vec::new();
        for gene in self.names.get_or_init(|| NameIndex::new(&self.genes)).candidates(wanted) {
            for name in names_of(&self.genes[gene]).filter(|name| name.text.eq_ignore_ascii_case(wanted)) {
                let fit = Fit { case: if name.text == wanted { Case::Same } else { Case::Ignored }, kind: name.kind };
                if best.is_none_or(|best| fit < best) {
                    best = Some(fit);
                    targets.clear();
                }
                if best == Some(fit) {
                    targets.push(Target { gene, transcript: name.transcript });
                }
            }
        }
        targets.dedup();
        targets
    }

    /// A gene is listed again on Y's pseudoautosomal regions and on alternative contigs, and is still one gene.
    fn drop_copies(&self, targets: &mut Vec<Target>) {
        let is_copy = |target: &Target| {
            let gene = &self.genes[target.gene];
            let chromosome = &self.chromosomes[gene.chromosome];
            gene.id.ends_with("_PAR_Y") || chromosome.ends_with("_alt") || chromosome.ends_with("_fix")
        };
        if !targets.iter().all(is_copy) {
            targets.retain(|target| !is_copy(target));
        }
    }
}
