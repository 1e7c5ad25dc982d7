//! MEME's minimal format, and the text output of MEME, STREME and DREME.

use super::draft::{Draft, alphabet_of};
use super::lines::{intruder, is_row_of_values};
use super::{Layout, check_count, stated_sites};
use crate::error::bail;
use crate::formats::cells::{self, Commas};
use crate::motif::Kind;
use crate::text::number;
use crate::{Error, Result};

pub(super) fn recognises(text: &str) -> bool {
    let marks = ["MEME version", "MOTIF ", "MOTIF\t", "letter-probability matrix"];
    text.lines().take(200).any(|line| marks.iter().any(|mark| cells::trimmed(line).starts_with(mark)))
}

#[derive(Default)]
struct Reader {
    drafts: Vec<Draft>,
    labels: Vec<u8>,
    in_alphabet: bool,
    in_matrix: bool,
    /// The text that ended a matrix of unstated width: an error if more rows follow.
    intruder: Option<Error>,
}

pub(super) fn read(text: &str) -> Result<Vec<Draft>> {
    let mut reader = Reader::default();
    for (line, text) in (1..).zip(text.lines()) {
        reader.take(line, text).map_err(|error| match reader.drafts.last() {
            Some(draft) => error.about(format!("motif {}", draft.id)).on_line(line),
            None => error.on_line(line),
        })?;
    }
    Ok(reader.drafts)
}

impl Reader {
    fn take(&mut self, line: usize, raw: &str) -> Result<()> {
        let text = cells::trimmed(raw);
        let is_full_row = || is_row_of_values(raw, Commas::Decimal);
        if text.is_empty() || text.starts_with('#') && !is_full_row() {
            return Ok(());
        } else if let Some(intruder) = self.intruder.take_if(|_| is_full_row()) {
            return Err(intruder);
        }
        if let Some(draft) = self.drafts.last_mut().filter(|_| self.in_matrix) {
            let cells = cells::split(raw);
            let starts_like_a_row = cells.iter().take(2).any(|cell| Commas::Decimal.number(cell).is_some());
            if starts_like_a_row && !text.starts_with("MOTIF") || is_full_row() {
                let numbers = cells.iter().map(|cell| cell.replace(',', ".")).collect::<Vec<_>>();
                let numbers = Commas::Thousands.numbers(&numbers.iter().map(String::as_str).collect::<Vec<_>>())?;
                if !draft.labels.is_empty() && numbers.len() != draft.labels.len() {
                    bail!(
                        "this row has {} numbers, but the alphabet has {} letters",
                        numbers.len(),
                        draft.labels.len()
                    );
                }
                return draft.push_row(line, numbers);
            }
            self.in_matrix = false;
            self.intruder = draft.stated_width.is_none().then(|| intruder(line, text));
        }
        // MEME's full output goes on after the name with `width = 18 sites = 14`.
        let statistics = text.find("width =").or(text.find("width=")).unwrap_or(text.len());
        let mut words = text[..statistics].split_whitespace();
        match words.next().unwrap_or_default() {
            "END" if self.in_alphabet => {
                self.in_alphabet = false;
                self.labels.sort_unstable();
                alphabet_of(&self.labels)?;
            }
            _ if self.in_alphabet => self.define_letters(text),
            word if word.starts_with("ALPHABET") => match text["ALPHABET".len()..].trim_start().strip_prefix('=') {
                Some(letters) => {
                    self.labels = letters.trim().as_bytes().to_vec();
                    alphabet_of(&self.labels)?;
                }
                None => (self.labels, self.in_alphabet) = (Vec::new(), true),
            },
            "MOTIF" => {
                let id = words.next().unwrap_or_default().to_owned();
                let name = words.collect::<Vec<_>>().join(" ");
                self.drafts.push(Draft {
                    id,
                    name,
                    line,
                    layout: Some(Layout::Columns),
                    labels: self.labels.clone(),
                    ..Draft::default()
                });
                check_count(self.drafts.len(), line)?;
            }
            "letter-probability" if words.next().is_some_and(|word| word.starts_with("matrix")) => {
                self.start_matrix(Kind::Probabilities, text)?
            }
            "log-odds" if words.next().is_some_and(|word| word.starts_with("matrix")) => {
                self.start_matrix(Kind::Weights, text)?
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes a line such as `A "Adenine" CC0000 ~ T "Thymine" 008000`. Those with `=` define ambiguity codes.
    fn define_letters(&mut self, text: &str) {
        if !text.contains('=') && !text.starts_with("**") {
            self.labels.extend(text.split('~').filter_map(|definition| definition.trim().bytes().next()));
        }
    }

    fn start_matrix(&mut self, kind: Kind, header: &str) -> Result<()> {
        let draft = self.drafts.last_mut().ok_or_else(|| Error::new("this matrix has no MOTIF line before it"))?;
        self.intruder = None;
        match (draft.declared.kind, kind) {
            // MEME prints both for a motif, and the probabilities say more.
            (Some(Kind::Probabilities), Kind::Weights) => return Ok(()),
            (None, _) | (Some(Kind::Weights), Kind::Probabilities) => draft.rows.clear(),
            _ => bail!("a second matrix follows without a MOTIF line"),
        }
        let spaced = header.replace('=', " ");
        let value = |key: &str| spaced.split_whitespace().skip_while(|word| *word != key).nth(1);
        draft.declared.kind = Some(kind);
        draft.declared.nsites = value("nsites").map(stated_sites).transpose()?.flatten();
        draft.stated_width = value("w").map(number).transpose()?.map(|width| width as usize);
        self.in_matrix = true;
        Ok(())
    }
}
