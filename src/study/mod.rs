//! Every analysis, each declared once in a file of its own.
//!
//! A [`Study`] says which settings and inputs it reads and how it runs, and its [`Report`] gives a table and plots.
//! The command with its flags and help, the workbench's live result, the exports and the replay from a session all
//! follow from that.
//!
//! ```
//! use motifdeck::Settings;
//! use motifdeck::study::{Evaluate, Inputs, Study};
//!
//! let motifs = motifdeck::read_motifs("jaspar:CTCF")?;
//! let inputs = Inputs::load(motifs, &["sample_sessions/data/chrx_windows.fa.gz"], Settings::default())?;
//! let ranking = Evaluate::default().on(&inputs)?;
//! assert_eq!(ranking.evaluations.len(), 4);
//! # Ok::<(), motifdeck::Error>(())
//! ```

mod background;
pub(crate) mod changes;
mod command;
mod declaration;
pub(crate) mod discover;
pub(crate) mod evaluate;
mod figure;
mod hit_filter;
mod hits;
mod inputs;
pub(crate) mod instances;
mod list;
mod locus;
pub(crate) mod map;
mod matrix;
mod monitor;
mod motif_filter;
mod mutate;
#[cfg(feature = "app")]
pub(crate) mod packing;
mod prepared;
#[cfg(feature = "app")]
pub(crate) mod registry;
pub(crate) mod scan;
mod score;
pub(crate) mod scores;
mod sequences;
mod similar;
pub(crate) mod spacing;
pub(crate) mod sweep;
pub(crate) mod sweep_cutoff;
mod table;
mod variants;

pub use background::{BackgroundReport, EstimateBackground};
pub use changes::{CompareHits, Comparison};
#[cfg(feature = "app")]
pub(crate) use command::one_of;
pub use declaration::{Declaration, MotifsNeeded, Preview, Replay, Report, SequencesNeeded, Study};
pub use discover::{Discover, Discoveries, ShuffleResult};
pub use evaluate::{Evaluate, Library, RankLibrary, Ranking};
pub(crate) use figure::figure;
pub use hit_filter::{HitColumn, HitFilter};
pub use hits::{Arrangement, HitList, ListHits};
pub use inputs::Inputs;
pub use instances::{Instances, InstancesReport, RankSequences, RankedSequence, SequenceOrder, SequenceRanking};
pub use list::{ListMotifs, MotifList, MotifSummary};
#[cfg(feature = "app")]
pub(crate) use locus::family_of;
pub use locus::{
    EditedLetters, HitIdentity, Keystroke, LocusHit, LocusReport, Part, PartChoice, ReadyMotifs, ShowLocus, Site,
    SiteOrder, Zoom,
};
pub use map::{HitMap, MapHits};
pub use matrix::{MatrixOutput, MatrixReport, ShowMatrix};
pub use monitor::{Monitor, Note};
pub use motif_filter::MotifFilter;
pub use mutate::{Designs, Mutate};
pub use prepared::Prepared;
pub use scan::{RowOrder, Scan, ScanReport};
pub use score::{ScoreWords, ScoredWord, WordScores};
pub use scores::{CountScores, ScoreCount, ScoreCounts, ScoresReport};
pub use sequences::{PrintSequences, SelectedSequences};
pub use similar::{FindSimilar, Matches, SimilarReport};
pub use spacing::{FindSpacings, MotifSpacings, SpacingReport};
pub use sweep::{MotifSweep, PseudocountReport, SweepReport, SweepSetting, Swept};
pub use sweep_cutoff::{CutoffReport, MotifCutoffs};
pub use variants::{AlleleEffects, ChanceEffects, Effects, EffectsFormat, ScoreVariants, Tally};
