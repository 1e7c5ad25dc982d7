//! MEME's minimal format, and the text output of MEME, STREME, DREME and TF-MoDISco.
//!
//! A `MOTIF` line names each record, and a `letter-probability matrix` or `log-odds matrix` line heads its rows.

use crate::error::bail;
use crate::formats::cells::{self, Commas};
use crate::formats::matrix::Layout;
use crate::formats::matrix::declared::parse_nsites;
use crate::formats::matrix::draft::{self, Draft, alphabet_of};
use crate::formats::matrix::kind::Expected;
use crate::formats::matrix::lines::{TextLine, is_row_of_values, text_among_rows};
use crate::text::{counted, number};
use crate::{Error, Result};

/// Whether `line` is one that only this format has.
pub fn is_mark(line: &TextLine<'_>) -> bool {
    ["MEME version", "MOTIF ", "MOTIF\t", "letter-probability matrix"].iter().any(|mark| line.text.starts_with(mark))
}

/// The part of the file that the reader is in.
#[derive(Debug, Default)]
enum Place {
    #[default]
    Elsewhere,
    AlphabetDefinition,
    Matrix,
    /// After text that ended a matrix of unstated width. That text is an error if more rows follow.
    AfterMatrix(Error),
}

#[derive(Debug, Default)]
struct Reader {
    drafts: Vec<Draft>,
    labels: Vec<u8>,
    place: Place,
}

pub(super) fn read(text: &str) -> Result<Vec<Draft>> {
    let mut reader = Reader::default();
    for (number, raw) in (1..).zip(text.lines()) {
        let line = TextLine::new(number, raw);
        if line.is_data() {
            reader.add_line(&line).map_err(|error| error.on_line(number))?;
        }
    }
    Ok(reader.drafts)
}

impl Reader {
    /// An error from here concerns the whole file. What spoils one motif goes into its draft.
    fn add_line(&mut self, line: &TextLine<'_>) -> Result<()> {
        if matches!(self.place, Place::AlphabetDefinition) {
            return self.define_letters(line.text);
        }
        if self.add_if_row(line) {
            return Ok(());
        }

        // MEME's full output goes on after the name with `width = 18 sites = 14`.
        let statistics_start = line.text.find("width =").or(line.text.find("width=")).unwrap_or(line.text.len());
        let words: Vec<&str> = line.text[..statistics_start].split_whitespace().collect();
        match words[..] {
            [first, ..] if first.starts_with("ALPHABET") => self.start_alphabet(&line.text["ALPHABET".len()..]),
            ["MOTIF", ref names @ ..] => self.start_motif(line.number, names),
            // Old files name a motif only on this line, and others repeat the name on it.
            ["BL", "MOTIF", ref names @ ..] if self.drafts.last().is_none_or(Draft::has_matrix) => {
                self.start_motif(line.number, names)
            }
            ["letter-probability", second, ..] if second.starts_with("matrix") => {
                self.start_matrix(line, Expected::Probabilities)
            }
            ["log-odds", second, ..] if second.starts_with("matrix") => self.start_matrix(line, Expected::Weights),
            _ => Ok(()),
        }
    }

    /// Returns whether `line` was a row. Any other line ends the matrix.
    fn add_if_row(&mut self, line: &TextLine<'_>) -> bool {
        let Some(draft) = self.drafts.last_mut() else { return false };
        match &self.place {
            Place::Matrix => {
                let cells = cells::split(line.raw);
                let starts_like_row = cells.iter().take(2).any(|cell| Commas::Decimal.number(cell).is_some());
                if starts_like_row && !line.text.starts_with("MOTIF") || is_row_of_values(line.raw) {
                    let step = add_row(draft, line.number, &cells);
                    draft.record(line.number, step);
                    return true;
                }
                self.place = match draft.stated_width {
                    Some(_) => Place::Elsewhere,
                    None => Place::AfterMatrix(text_among_rows(line)),
                };
                false
            }
            Place::AfterMatrix(error) if is_row_of_values(line.raw) => {
                draft.record(line.number, Err(error.clone()));
                true
            }
            _ => false,
        }
    }

    /// `rest` is `= ACGT`, or the name of an alphabet that the next lines define.
    fn start_alphabet(&mut self, rest: &str) -> Result<()> {
        match rest.trim_start().strip_prefix('=') {
            Some(letters) => {
                self.labels = letters.trim().as_bytes().to_vec();
                alphabet_of(&self.labels)?;
            }
            None => {
                self.labels.clear();
                self.place = Place::AlphabetDefinition;
            }
        }
        Ok(())
    }

    /// Takes a line such as `A "Adenine" CC0000 ~ T "Thymine" 008000`. Those with `=` define ambiguity codes.
    fn define_letters(&mut self, text: &str) -> Result<()> {
        // The minimal format ends the definition with END ALPHABET, and full outputs set it between lines of stars.
        let is_stars = text.starts_with("**");
        if text.starts_with("END") || is_stars && !self.labels.is_empty() {
            self.place = Place::Elsewhere;
            self.labels.sort_unstable();
            alphabet_of(&self.labels)?;
        } else if !is_stars && !text.contains('=') {
            self.labels.extend(text.split('~').filter_map(|definition| definition.trim().bytes().next()));
        }
        Ok(())
    }

    fn start_motif(&mut self, line: usize, names: &[&str]) -> Result<()> {
        let (id, name) = names.split_first().unwrap_or((&"", &[]));
        let draft = Draft {
            layout: Some(Layout::Columns),
            labels: self.labels.clone(),
            ..Draft::named(line, id, &name.join(" "))
        };
        draft::push(&mut self.drafts, draft)
    }

    fn start_matrix(&mut self, line: &TextLine<'_>, holds: Expected) -> Result<()> {
        let Some(draft) = self.drafts.last_mut() else { bail!("this matrix has no MOTIF line before it") };
        self.place = Place::Elsewhere;

        // MEME prints both matrices for a motif, and the probabilities say more.
        let step = match (draft.expected, holds) {
            (Expected::Probabilities, Expected::Weights) => return Ok(()),
            (Expected::Anything, _) | (Expected::Weights, Expected::Probabilities) => {
                self.place = Place::Matrix;
                draft.rows.clear();
                draft.damage = None;
                draft.expected = holds;
                read_matrix_heading(draft, line.text)
            }
            _ => Err(Error::new("a second matrix follows without a MOTIF line")),
        };
        draft.record(line.number, step);
        Ok(())
    }
}

/// Takes `w=`, `nsites=` and the significance.
fn read_matrix_heading(draft: &mut Draft, heading: &str) -> Result<()> {
    let spaced = heading.replace('=', " ");
    let value_of = |key: &str| spaced.split_whitespace().skip_while(|word| *word != key).nth(1);
    draft.stated_sites = value_of("nsites").map(parse_nsites).transpose()?.flatten();
    draft.stated_width = value_of("w").map(number).transpose()?.map(|width| width as usize);

    // A program that gives a significance has counted the sites. STREME does smooth a single one into fractions.
    let significance = ["E", "P", "S"].into_iter().find_map(value_of);
    draft.sites_may_be_placeholder = significance.is_none_or(|value| number(value) == Ok(0.0));
    Ok(())
}

fn add_row(draft: &mut Draft, line: usize, cells: &[&str]) -> Result<()> {
    // No number in this format has thousands, so a comma is a decimal one.
    let mut numbers = Vec::with_capacity(cells.len());
    for cell in cells {
        let commas = if cell.contains(',') { Commas::Decimal } else { Commas::Thousands };
        numbers.push(commas.matrix_value(cell)?);
    }

    if !draft.labels.is_empty() && numbers.len() != draft.labels.len() {
        bail!(
            "this row has {}, but the alphabet has {}",
            counted(numbers.len(), "number"),
            counted(draft.labels.len(), "letter")
        );
    }
    draft.push_row(line, numbers)
}
