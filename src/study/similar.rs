//! `similar`: the motifs of a library that are most like each motif.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::command::Command;
use super::table::{Table, probability, score, text};
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Replay, Report, SequencesNeeded, Study};
use crate::Result;
use crate::alphabet::Alphabet;
use crate::analysis::similar::Library;
use crate::analysis::similar_chance::{ColumnPool, TestedMatch, best_tested};
use crate::error::bail;
use crate::formats::matrix::Options;
use crate::formats::motif_source;
use crate::motif::Motif;
use crate::session::{Document, Entry};
use crate::session_file::Session;
use crate::text::counted;

const ALL_OF_JASPAR: &str = "jaspar:all";
const LISTED_IN_THE_WORKBENCH: usize = 100;

/// Find the known motifs that look most like yours
#[derive(Debug, Clone, PartialEq, clap::Args)]
#[command(after_help = "\
The column similarity runs from 0 to 1. Every motif has a best match, so trust
one only if its q_value is below 0.05. The columns offset and strand say how the
match lines up with your motif.

Examples:
  # Which factors bind this word?
  motifdeck similar iupac:TGASTCA
  # The three closest vertebrate matrices for each motif of a file
  motifdeck similar found.meme jaspar:vertebrates --top 3")]
pub struct FindSimilar {
    /// The motifs to compare with
    #[arg(default_value = ALL_OF_JASPAR)]
    pub library: PathBuf,
    /// How many matches to list for each motif; 0 lists all
    #[arg(long, value_name = "N", default_value_t = 20)]
    pub top: usize,
    /// A session's open motifs, which join the library. A motif is then not listed as its own match.
    #[arg(skip)]
    pub open: Option<Arc<Vec<Arc<Entry>>>>,
}

impl Command for FindSimilar {
    fn other_inputs(&self) -> Vec<&Path> {
        vec![&self.library]
    }
}

impl Replay for FindSimilar {
    fn from_session(session: &Session) -> Result<Self> {
        Ok(Self::among_open(&session.document))
    }
}

impl Study for FindSimilar {
    const DECLARATION: Declaration = Declaration {
        name: "similar",
        activity: "comparing",
        motifs: MotifsNeeded::AsGiven,
        sequences: SequencesNeeded::None,
        settings: &[],
        plots: None,
    };
    type Report = SimilarReport;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, SimilarReport>) -> Result<SimilarReport> {
        let nucleotides = Alphabet::Dna.size();
        let amino_acids = Alphabet::Protein.size();
        let (motifs, nucleotide_pool) =
            rayon::join(|| self.read_library(inputs, monitor), || ColumnPool::new(motif_source::jaspar(), nucleotides));
        let motifs = motifs?;
        monitor.account(format!("library: {}", counted(motifs.len(), "motif")));

        let nucleotide_library = Library::new(&motifs, nucleotides);
        let protein_library = Library::new(&motifs, amino_acids);
        let protein_pool = ColumnPool::new(&motifs, amino_acids);

        monitor.progress.start(inputs.motifs.len());
        let matches_of = |motif: &Arc<Motif>| {
            let query = Arc::new(Motif::clone(motif).following(motifs[0].alphabet));
            let matches = if query.alphabet.is_protein() {
                self.matches(query, &protein_library, &protein_pool)?
            } else {
                self.matches(query, &nucleotide_library, &nucleotide_pool)?
            };
            monitor.progress.advance(1).map(|()| matches)
        };
        // Wide motifs take much longer than others, so the threads take one motif at a time.
        let queries = inputs.motifs.par_iter().with_max_len(1);
        Ok(SimilarReport { motifs: queries.map(matches_of).collect::<Result<_>>()? })
    }
}

impl FindSimilar {
    /// Compares with JASPAR and the other motifs of `document`.
    pub fn among_open(document: &Document) -> Self {
        Self { library: ALL_OF_JASPAR.into(), top: LISTED_IN_THE_WORKBENCH, open: Some(document.motifs.clone()) }
    }

    fn read_library(&self, inputs: &Inputs, monitor: &Monitor<'_>) -> Result<Vec<Arc<Motif>>> {
        let mut library = if self.library == Path::new(ALL_OF_JASPAR) {
            motif_source::jaspar().to_vec()
        } else {
            let collection = motif_source::read(&self.library, &[], Options::default())?;
            monitor.warn_of_each(&collection.warnings);
            collection.motifs.into_iter().map(Arc::new).collect()
        };
        let Some(open) = &self.open else { return Ok(library) };

        let known: FxHashSet<String> = library.iter().map(|motif| motif.id.clone()).collect();
        for entry in open.iter().filter(|entry| !known.contains(&entry.id)) {
            monitor.progress.check()?;
            // A matrix that is being typed is nothing to compare with yet.
            if let Ok(parsed) = entry.read(&inputs.settings) {
                library.push(inputs.data.resolve(&parsed.motif));
            }
        }
        Ok(library)
    }

    fn matches(&self, query: Arc<Motif>, library: &Library<'_>, pool: &ColumnPool) -> Result<Matches> {
        let mut comparisons = library.compare(&query)?;
        if self.open.is_some() {
            comparisons.retain(|one| one.member.motif.id != query.id || one.member.motif.table != query.table);
        } else if comparisons.is_empty() {
            bail!("the library has no {} motif with counts to compare {} with", query.alphabet.title(), query.id);
        }

        let count = if self.top > 0 { self.top } else { usize::MAX };
        let matches = best_tested(&query, comparisons, count, pool)?;
        Ok(Matches { query, matches })
    }
}

/// What [`FindSimilar`] gives.
pub struct SimilarReport {
    /// One for each motif that was asked about.
    pub motifs: Vec<Matches>,
}

/// A motif and those that are like it.
pub struct Matches {
    /// The motif that was asked about.
    pub query: Arc<Motif>,
    /// The most alike first.
    pub matches: Vec<TestedMatch>,
}

struct Pair<'a> {
    query: &'a Motif,
    tested: &'a TestedMatch,
}

impl Report for SimilarReport {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        let pairs =
            self.motifs.iter().flat_map(|one| one.matches.iter().map(|tested| Pair { query: &one.query, tested }));
        Table::<Pair<'_>>::new()
            .column("motif_id", |row| text(&row.query.id))
            .column("match_id", |row| text(&row.tested.found.motif.id))
            .column("match_name", |row| text(&row.tested.found.motif.name))
            .column("similarity", |row| score(row.tested.found.alignment.similarity))
            .column("offset", |row| text(row.tested.found.alignment.offset.to_string()))
            .column("strand", |row| text(row.tested.found.alignment.strand.sign()))
            .column("p_value", |row| probability(row.tested.p_value))
            .column("q_value", |row| probability(row.tested.q_value))
            .write(out, pairs)
    }
}
