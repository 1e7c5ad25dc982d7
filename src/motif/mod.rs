//! From a matrix as given to scores and p-values: counts → probabilities → PSSM.
//!
//! A [`Motif`] is what a file or a user gave. A [`Pseudocount`] makes it a [`PreparedMotif`], and a [`Background`]
//! makes that a [`Model`], which scores words. A [`ScoreDistribution`] gives the p-values of a model's scores.

mod background;
mod distribution;
pub mod edit;
mod model;
pub(crate) mod profile;
mod pseudocount;
mod range;
mod resolution;
mod stages;
mod table;

pub use background::{Background, MAX_ORDER};
pub use distribution::ScoreDistribution;
pub(crate) use model::ScoreKind;
pub use model::{Model, PreparedMotif, Scores};
pub use pseudocount::{Pseudocount, SteppedPseudocount};
pub use range::ScoreRange;
pub(crate) use resolution::Resolution;
pub use stages::{Counts, Probabilities, Pssm, Stage};
pub use table::Table;

use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::text::{counted, excerpt};
use crate::{Error, Result};

/// The most columns that a matrix may have.
pub const MAX_WIDTH: usize = 200;
/// The number of sites behind a probability matrix that does not state its own.
pub const ASSUMED_SITES: f64 = 20.0;

/// What a motif's numbers or letters mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// How often each letter was seen in each column.
    Counts,
    /// Columns that sum to 1.
    Probabilities,
    /// Scores that are added up as they stand.
    Weights,
    /// Aligned words, tallied into counts.
    Sites,
    /// One word, whose ambiguity codes share each column equally.
    Iupac,
}

impl Kind {
    /// What the motif's table holds: counts, probabilities or weights.
    pub fn of_table(self) -> Self {
        match self {
            Self::Sites => Self::Counts,
            Self::Iupac => Self::Probabilities,
            other => other,
        }
    }
}

/// Which way one step changes a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Larger or, for a cutoff, looser.
    Up,
    /// Smaller or, for a cutoff, stricter.
    Down,
}

impl Direction {
    /// [`Direction::Up`] if `up` holds, and otherwise [`Direction::Down`].
    pub fn up_if(up: bool) -> Self {
        if up { Self::Up } else { Self::Down }
    }

    /// 1 for a step up, and −1 for a step down.
    pub(crate) fn sign(self) -> f64 {
        match self {
            Self::Up => 1.0,
            Self::Down => -1.0,
        }
    }
}

/// A matrix as its source gave it, before any setting is applied.
#[derive(Debug, Clone, PartialEq)]
pub struct Motif {
    /// The identifier, such as `MA0139.2`.
    pub id: String,
    /// The name, such as `CTCF`. It may be empty.
    pub name: String,
    /// The letters of its columns.
    pub alphabet: Alphabet,
    /// What the source gave.
    pub kind: Kind,
    /// The numbers. [`Kind::of_table`] says what they mean.
    pub table: Table,
    /// How many sites stand behind probabilities, if the source says.
    pub nsites: Option<f64>,
    /// The sites, or the IUPAC word, that `table` was tallied from.
    pub words: Vec<String>,
    /// Whether `words` fit nucleotides and protein alike, so that the sequences may decide.
    pub undecided: bool,
    /// What the reader had to assume.
    pub notes: Vec<String>,
}

impl Motif {
    /// A motif with the ID `motif` and no name. `table` must have a value for each letter of `alphabet`.
    pub fn new(alphabet: Alphabet, kind: Kind, table: Table) -> Result<Self> {
        check_width(table.width())?;
        Ok(Self {
            id: "motif".to_owned(),
            name: String::new(),
            alphabet,
            kind,
            table,
            nsites: None,
            words: Vec::new(),
            undecided: false,
            notes: Vec::new(),
        })
    }

    /// Tallies aligned sites. An ambiguity code shares its count, and a gap adds nothing.
    /// An error's line is the number of the word at fault.
    pub fn from_sites(alphabet: Alphabet, sites: &[impl AsRef<str>]) -> Result<Self> {
        let width = usual_length(sites);
        check_width(width).map_err(|error| error.on_line(1))?;

        let meanings: Vec<Option<Vec<u8>>> = (0..=u8::MAX).map(|symbol| alphabet.meanings(symbol)).collect();
        let is_stray = |symbol: &char| !symbol.is_ascii() || meanings[*symbol as usize].is_none();
        let mut table = Table::zeros(alphabet.size(), width);
        for (index, site) in sites.iter().map(AsRef::as_ref).enumerate() {
            let fault = |cause: String| Error::at(index + 1, format!("site {} {cause}", excerpt(site)));
            if let Some(stray) = site.chars().find(is_stray) {
                return Err(fault(format!("holds `{stray}`, which is no {} letter", alphabet.title())));
            }
            if site.len() != width {
                let unequal = UnequalSites { length: site.len(), usual: width };
                return Err(fault(format!("{unequal}; sites must be aligned")).caused_by(unequal));
            }

            for (column, symbol) in table.columns_mut().zip(site.bytes()) {
                let codes = meanings[usize::from(symbol)].as_deref().unwrap_or_default();
                for &code in codes {
                    column[usize::from(code)] += 1.0 / codes.len() as f64;
                }
            }
        }

        let words = sites.iter().map(|site| site.as_ref().to_ascii_uppercase()).collect();
        Ok(Self { words, ..Self::new(alphabet, Kind::Sites, table)? })
    }

    /// Reads undecided letters as protein if the sequences are protein.
    pub fn following(self, sequences: Alphabet) -> Self {
        if !(self.undecided && sequences.is_protein()) {
            return self;
        }
        match Self::from_sites(sequences, &self.words) {
            Ok(protein) => Self { alphabet: sequences, table: protein.table, ..self },
            Err(_) => self,
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.table.width()
    }

    /// The name, or the ID where there is none.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }

    /// The top letter of each column; ties go to the first in the alphabet.
    pub fn consensus(&self) -> String {
        self.table.columns().map(|column| self.alphabet.letter(table::top(column))).collect()
    }

    /// The counts, or `None` for weights. `nsites` serves probabilities that state none.
    pub fn counts(&self, nsites: Option<f64>) -> Option<Counts> {
        match self.kind.of_table() {
            Kind::Weights => None,
            Kind::Probabilities => {
                let sites = self.nsites.or(nsites).unwrap_or(ASSUMED_SITES);
                Some(Counts::new(self.table.normalised().map(|_, share| share * sites)))
            }
            _ => Some(Counts::new(self.table.clone())),
        }
    }

    /// As [`Motif::counts`], with an error that says `purpose` does not apply to weights.
    pub fn counts_for(&self, purpose: &str, nsites: Option<f64>) -> Result<Counts> {
        self.counts(nsites).ok_or_else(|| self.lacks_counts(purpose))
    }

    fn lacks_counts(&self, purpose: &str) -> Error {
        Error::new(format!("{} holds weights, not counts, so {purpose} does not apply", self.id))
    }

    /// Whether the number of sites is the default rather than the source's or the user's.
    pub fn assumes_sites(&self, nsites: Option<f64>) -> bool {
        self.kind.of_table() == Kind::Probabilities && self.nsites.or(nsites).is_none()
    }
}

/// The source of the error for a site that is not as long as the others, which aligning them would mend.
#[derive(Debug, Clone, Copy)]
pub(crate) struct UnequalSites {
    length: usize,
    usual: usize,
}

impl UnequalSites {
    /// The source of `error`, if it is of this sort.
    pub fn behind(error: &Error) -> Option<Self> {
        std::error::Error::source(error)?.downcast_ref().copied()
    }
}

impl std::fmt::Display for UnequalSites {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "has {}, but others have {}", counted(self.length, "letter"), self.usual)
    }
}

impl std::error::Error for UnequalSites {}

/// The length that `sites` should all have. If the second and third agree, it is the first site that is at fault.
fn usual_length(sites: &[impl AsRef<str>]) -> usize {
    match sites {
        [_, second, third, ..] if second.as_ref().len() == third.as_ref().len() => second.as_ref().len(),
        [first, ..] => first.as_ref().len(),
        [] => 0,
    }
}

/// Refuses a column that could not be scored.
pub(crate) fn check_cells(column: &[f64], kind: Kind) -> Result<()> {
    // Past these limits, sums lose the precision that the cutoff's tolerance counts on.
    let limit = if kind == Kind::Weights { 1e6 } else { 1e15 };
    let is_within_limit = |cell: f64| cell.abs() <= limit || cell == f64::NEG_INFINITY;
    if let Some(huge) = column.iter().find(|&&cell| !is_within_limit(cell)) {
        bail!("{huge:e} is past the limit of {limit:e} for {kind}");
    }

    if kind == Kind::Weights && !column.iter().any(|cell| cell.is_finite()) {
        bail!("every weight is -inf, so nothing could match");
    }
    if matches!(kind, Kind::Counts | Kind::Probabilities) && column.iter().any(|&cell| cell < 0.0) {
        bail!("{kind} cannot be negative");
    }
    Ok(())
}

/// Refuses a matrix that is empty or too wide.
pub(crate) fn check_width(width: usize) -> Result<()> {
    match width {
        0 => bail!("the matrix has no columns"),
        1..=MAX_WIDTH => Ok(()),
        _ => bail!("the matrix is {width} wide, and the limit is {MAX_WIDTH}"),
    }
}
