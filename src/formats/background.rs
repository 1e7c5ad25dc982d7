//! Background models in MEME's and INCLUSive's formats.

use std::fmt::Write;

use super::cells;
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::motif::{Background, MAX_ORDER};
use crate::text::{excerpt, number};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Meme,
    Inclusive,
}

/// Whether a file that begins with `start` is a model rather than sequence.
pub fn is_model(start: &str) -> bool {
    let lines =
        start.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', ';']));
    lines.take(8).take_while(|line| !line.starts_with(['>', '@'])).any(starts_with_share)
}

/// Whether `line` starts like `A 0.3` or `0.3 0.2`, and not like letters followed by their position.
fn starts_with_share(line: &str) -> bool {
    matches!(cells::split(line)[..], [word, cell, ..] if share(cell).is_ok_and(|share| word.len() == 1 || share < 1.0))
}

/// No frequency reaches a thousand, so a comma can only be a decimal one.
fn share(cell: &str) -> Result<f64> {
    number(&cell.replace(',', "."))
}

pub fn read(text: &str) -> Result<Background> {
    let lowered = text.to_lowercase();
    if lowered.contains("#snf") || lowered.contains("#inclusive") { read_inclusive(&lowered) } else { read_meme(text) }
}

fn read_inclusive(text: &str) -> Result<Background> {
    let (mut frequencies, mut transitions, mut order, mut section) = (Vec::new(), Vec::new(), None, "");
    for (line, text) in (1..).zip(text.lines().map(cells::trimmed)).filter(|(_, text)| !text.is_empty()) {
        if let Some(comment) = text.strip_prefix('#').map(str::trim) {
            if let Some(value) = comment.strip_prefix("order") {
                order =
                    Some(number(value.trim_start_matches([' ', '='])).map_err(|error| error.on_line(line))? as usize);
            }
            section =
                ["snf", "oligo", "transition"].into_iter().find(|name| comment.starts_with(name)).unwrap_or(section);
        } else if section != "oligo" {
            let row = cells::split(text)
                .into_iter()
                .map(share)
                .collect::<Result<Vec<_>>>()
                .map_err(|error| error.on_line(line))?;
            Background::from_frequencies(row.clone()).map_err(|error| error.on_line(line))?;
            if section == "transition" { &mut transitions } else { &mut frequencies }.extend(row);
        }
    }
    match order {
        Some(order) if order > MAX_ORDER => bail!("the model has order {order}, and the limit is {MAX_ORDER}"),
        Some(order @ 1..) if transitions.len() != 4 << (2 * order) => {
            bail!("order {order} needs {} transition rows, but there are {}", 1 << (2 * order), transitions.len() / 4)
        }
        Some(0) | None if transitions.len() <= frequencies.len() => Background::from_frequencies(frequencies),
        _ => Background::markov(frequencies, transitions),
    }
}

fn read_meme(text: &str) -> Result<Background> {
    let mut entries = Vec::new();
    let lines = text.lines().map(|text| text.split('#').next().unwrap_or_default());
    // A title or column names may stand above the first frequency.
    for (line, text) in (1..).zip(lines).skip_while(|(_, text)| !starts_with_share(text)) {
        for pair in cells::split(text).chunks(2) {
            let &[word, cell] = pair else {
                return Err(Error::at(line, "expected a word and its frequency, as in `A 0.25`"));
            };
            if word.len() > MAX_ORDER + 1 {
                return Err(Error::at(
                    line,
                    format!("`{}` is too long a word: the limit is order {MAX_ORDER}", excerpt(word)),
                ));
            }
            match share(cell).map_err(|error| error.on_line(line))? {
                share if share > 0.0 => entries.push((line, word, share)),
                _ => return Err(Error::at(line, "background frequencies must be positive")),
            }
        }
    }
    let alphabet =
        if entries.iter().filter(|entry| entry.1.len() == 1).count() > 4 { Alphabet::Protein } else { Alphabet::Dna };
    let longest = entries.iter().map(|entry| entry.1.len()).max().unwrap_or(1);
    if alphabet.is_protein() && longest > 1 {
        bail!("Markov backgrounds are for nucleotides; protein takes order 0");
    }
    let shares_of = |length: usize| {
        let mut shares = vec![0.0; alphabet.size().pow(length as u32)];
        for &(line, word, share) in entries.iter().filter(|entry| entry.1.len() == length) {
            let index = word
                .bytes()
                .try_fold(0, |index, letter| Some(index * alphabet.size() + usize::from(alphabet.code(letter)?)));
            let slot = index.map(|index| &mut shares[index]).filter(|slot| **slot == 0.0);
            *slot.ok_or_else(|| {
                Error::at(line, format!("`{word}` is repeated, or is no {} word", alphabet.title()))
            })? = share;
        }
        match shares.iter().position(|&share| share == 0.0) {
            Some(missing) => bail!("the frequency of {} is missing", spell(alphabet, missing, length)),
            None => Ok(shares),
        }
    };
    if longest == 1 {
        return Background::from_frequencies(shares_of(1)?);
    }
    let transitions = crate::motif::Table::new(4, shares_of(longest)?).normalised();
    Background::markov(shares_of(1)?, transitions.cells().to_vec())
}

fn spell(alphabet: Alphabet, index: usize, length: usize) -> String {
    (0..length as u32)
        .rev()
        .map(|place| alphabet.letter(index / alphabet.size().pow(place) % alphabet.size()))
        .collect()
}

/// The long-run frequency of each word of `length` letters, for lengths up to the order plus one.
fn word_frequencies(background: &Background, length: usize) -> Vec<f64> {
    if length == 1 {
        return background.frequencies().to_vec();
    }
    let longest: Vec<f64> =
        background.transitions().iter().enumerate().map(|(word, p)| p * background.stationary()[word / 4]).collect();
    longest.chunks(longest.len() >> (2 * length)).map(|extensions| extensions.iter().sum()).collect()
}

pub fn write(background: &Background, alphabet: Alphabet, format: Format) -> String {
    let (mut out, order) = (String::new(), background.order());
    let row = |shares: &[f64]| shares.iter().map(|share| format!("{share:.9e}")).collect::<Vec<_>>().join("\t");
    if format == Format::Meme {
        for length in 1..=order + 1 {
            let _ = writeln!(out, "# order {}", length - 1);
            for (word, share) in word_frequencies(background, length).iter().enumerate() {
                let _ = writeln!(out, "{} {share:.9e}", spell(alphabet, word, length));
            }
        }
        return out;
    }
    let oligos = word_frequencies(background, order.max(1));
    let lines = |shares: &[f64], per_line: usize| shares.chunks(per_line).map(row).collect::<Vec<_>>().join("\n");
    format!(
        "#INCLUSive Background Model v1.0\n#\n#Order = {order}\n#Organism = unknown\n#Sequences = unknown\n#\n\n\
         #snf\n{}\n\n#oligo frequency\n{}\n\n#transition matrix\n{}\n\n#END\n",
        row(background.frequencies()),
        lines(&oligos, 1),
        lines(background.transitions(), alphabet.size()),
    )
}
