//! The XML output of MEME, STREME and DREME.

use roxmltree::{Document, Node, ParsingOptions};

use super::draft::{Draft, alphabet_of};
use super::{Declared, Layout, check_count, stated_sites};
use crate::error::bail;
use crate::motif::Kind;
use crate::text::number;
use crate::{Error, Result};

pub(super) fn read(text: &str) -> Result<Vec<Draft>> {
    // The XML declaration must come first.
    let (lines_above, text) = (text[..text.len() - text.trim_start().len()].matches('\n').count(), text.trim_start());
    if text.get(..14).is_some_and(|start| start.to_lowercase().contains("html")) {
        bail!("this is an HTML page; give the .txt or .xml file that came with it");
    }
    let document = Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() })
        .map_err(|error| Error::at(lines_above + error.pos().row as usize, format!("the XML is broken: {error}")))?;
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line = |node: Node<'_, '_>| lines_above + line_ends.partition_point(|&end| end < node.range().start) + 1;

    // Each letter's ID, which the cells refer to, and its symbol. Those with `equals` are ambiguity codes.
    let alphabet = named(document.root(), "alphabet").next().unwrap_or(document.root_element());
    let core = named(alphabet, "letter").filter(|letter| !letter.has_attribute("equals"));
    let mut letters: Vec<(&str, &str)> =
        core.filter_map(|letter| letter.attribute("id").zip(letter.attribute("symbol"))).collect();
    if letters.is_empty() {
        letters = ["A", "C", "G", "T"].map(|letter| (letter, letter)).to_vec();
    }
    let labels: Vec<u8> = letters.iter().flat_map(|letter| letter.1.bytes()).collect();
    alphabet_of(&labels).map_err(|error| error.on_line(line(alphabet)))?;

    let read_motif = |motif: Node<'_, '_>| {
        let first = |names: &[&str]| names.iter().find_map(|name| motif.attribute(*name));
        // Early STREME versions give only the sites in the training set and in the test set.
        let parts = match first(&["nsites", "sites", "npassing"]) {
            Some(total) => [Some(total), None],
            None => [first(&["train_pos_count"]), first(&["test_pos_count"])],
        };
        let parts = parts.into_iter().flatten().map(stated_sites).collect::<Result<Vec<_>>>()?;
        let mut draft = Draft {
            id: first(&["name", "seq", "id"]).unwrap_or_default().to_owned(),
            name: first(&["alt"]).unwrap_or_default().to_owned(),
            line: line(motif),
            layout: Some(Layout::Columns),
            labels: labels.clone(),
            declared: Declared {
                kind: Some(Kind::Probabilities),
                nsites: parts.into_iter().flatten().reduce(|sum, part| sum + part),
                alphabet: None,
            },
            stated_width: first(&["width", "length"]).map(number).transpose()?.map(|width| width as usize),
            ..Draft::default()
        };
        for position in
            named(motif, "pos").chain(named(motif, "probabilities").flat_map(|matrix| named(matrix, "alphabet_array")))
        {
            let cell = |(id, _): &(&str, &str)| {
                let child = || position.children().find(|value| value.attribute("letter_id") == Some(id))?.text();
                number(
                    position
                        .attribute(*id)
                        .or_else(child)
                        .ok_or_else(|| Error::new(format!("{id} has no value here")))?,
                )
            };
            draft.push_row(
                line(position),
                letters.iter().map(cell).collect::<Result<_>>().map_err(|error| error.on_line(line(position)))?,
            )?;
        }
        Ok(draft)
    };
    let motifs = named(document.root(), "motif").enumerate();
    motifs
        .map(|(index, motif)| {
            check_count(index + 1, line(motif))
                .and_then(|()| read_motif(motif))
                .map_err(|error: Error| error.on_line(line(motif)))
        })
        .collect()
}

fn named<'a, 'text>(parent: Node<'a, 'text>, name: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    parent.descendants().filter(move |node| node.has_tag_name(name))
}
