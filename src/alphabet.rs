//! Letters, their codes, and strands.
//!
//! A letter's *code* is its index in [`Alphabet::letters`]. Nucleotides are A, C, G and T in that order, so the
//! complement of a code is 3 less it.

use crate::Result;
use crate::error::bail;

/// The letters that a motif or a sequence is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Alphabet {
    /// A, C, G and T.
    Dna,
    /// A, C, G and U.
    Rna,
    /// The twenty standard amino acids.
    Protein,
}

impl Alphabet {
    /// The letters in the order of their codes, as upper-case ASCII.
    pub const fn letters(self) -> &'static [u8] {
        match self {
            Self::Dna => b"ACGT",
            Self::Rna => b"ACGU",
            Self::Protein => b"ACDEFGHIKLMNPQRSTVWY",
        }
    }

    /// The number of letters: 4 or 20.
    pub const fn size(self) -> usize {
        self.letters().len()
    }

    /// Whether the letters are amino acids rather than nucleotides.
    pub const fn is_protein(self) -> bool {
        matches!(self, Self::Protein)
    }

    /// The name as it stands in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Dna => "DNA",
            Self::Rna => "RNA",
            Self::Protein => "protein",
        }
    }

    /// The letter with this `code`, which must be less than [`Alphabet::size`].
    pub fn letter(self, code: usize) -> char {
        self.letters()[code] as char
    }

    /// Which of five colours a letter takes in a logo. Amino acids are polar, basic, aromatic, acidic or aliphatic.
    pub fn family(self, letter: u8) -> usize {
        let families: [&[u8]; 4] = match self {
            Self::Dna | Self::Rna => [b"A", b"C", b"G", b"TU"],
            Self::Protein => [b"CGNQST", b"HKR", b"FWY", b"DE"],
        };
        families.iter().position(|family| family.contains(&letter)).unwrap_or(families.len())
    }

    /// The text of `codes`.
    pub fn spell(self, codes: &[u8]) -> String {
        codes.iter().map(|&code| self.letter(code.into())).collect()
    }

    /// The code of a definite letter in either case. For nucleotides, U is T.
    pub fn code(self, letter: u8) -> Option<u8> {
        let letter = letter.to_ascii_uppercase();
        if !self.is_protein() && matches!(letter, b'T' | b'U') {
            return Some(3);
        }
        self.letters().iter().position(|&known| known == letter).map(|code| code as u8)
    }

    /// The codes that `symbol` stands for: one for a letter, several for an ambiguity code, and none for a gap.
    /// `None` if it is none of these.
    pub fn meanings(self, symbol: u8) -> Option<Vec<u8>> {
        if let Some(code) = self.code(symbol) {
            return Some(vec![code]);
        }
        let letters = match symbol.to_ascii_uppercase() {
            b'-' | b'.' | b'*' => b"",
            symbol if self.is_protein() => ambiguous_amino_acid(symbol)?,
            symbol => ambiguous_nucleotide(symbol)?,
        };
        letters.iter().map(|&letter| self.code(letter)).collect()
    }

    /// What `text` is written in, or `None` if its letters fit nucleotides and protein alike.
    pub fn guess(text: impl IntoIterator<Item = u8>) -> Option<Self> {
        let mut seen = [0_usize; 26];
        for letter in text.into_iter().filter(u8::is_ascii_alphabetic) {
            seen[usize::from(letter.to_ascii_uppercase() - b'A')] += 1;
        }
        let count = |letters: &[u8]| letters.iter().map(|letter| seen[usize::from(letter - b'A')]).sum::<usize>();

        let nine_tenths_are_nucleotides = count(b"ACGTUN") * 10 >= seen.iter().sum::<usize>() * 9;
        if nine_tenths_are_nucleotides {
            let is_rna = count(b"U") > 0 && count(b"T") == 0;
            return Some(if is_rna { Self::Rna } else { Self::Dna });
        }
        let has_letter_only_protein_has = count(b"EFIJLOPQZ") > 0;
        has_letter_only_protein_has.then_some(Self::Protein)
    }
}

/// The nucleotides that an IUPAC ambiguity code stands for.
fn ambiguous_nucleotide(symbol: u8) -> Option<&'static [u8]> {
    Some(match symbol {
        b'R' => b"AG",
        b'Y' => b"CT",
        b'S' => b"CG",
        b'W' => b"AT",
        b'K' => b"GT",
        b'M' => b"AC",
        b'B' => b"CGT",
        b'D' => b"AGT",
        b'H' => b"ACT",
        b'V' => b"ACG",
        b'N' | b'X' => b"ACGT",
        _ => return None,
    })
}

/// The amino acids that an ambiguity code stands for. Selenocysteine and pyrrolysine count as any.
fn ambiguous_amino_acid(symbol: u8) -> Option<&'static [u8]> {
    Some(match symbol {
        b'B' => b"DN",
        b'Z' => b"EQ",
        b'J' => b"IL",
        b'X' | b'U' | b'O' => Alphabet::Protein.letters(),
        _ => return None,
    })
}

/// The code of the nucleotide that pairs with `code`.
#[inline]
pub(crate) fn complement(code: u8) -> u8 {
    code ^ 3
}

/// Turns nucleotide codes into those of the opposite strand, read in its own direction.
pub fn reverse_complement(codes: &mut [u8]) {
    codes.reverse();
    for code in codes {
        *code = complement(*code);
    }
}

/// The first `width` of up to 32 packed `letters` as they are read on `strand`, the first in the lowest bits.
#[inline(always)]
pub(crate) fn packed_word(letters: u64, width: usize, strand: Strand) -> u64 {
    let unused = 64 - 2 * width;
    let bits_reversed = letters.reverse_bits();
    let reversed = (bits_reversed >> 1 & 0x5555_5555_5555_5555) | (bits_reversed & 0x5555_5555_5555_5555) << 1;
    // Either strand is as likely, so a branch would be mispredicted half the time.
    std::hint::select_unpredictable(strand == Strand::Plus, letters << unused, !reversed) >> unused
}

/// The reverse complement of `length` nucleotides that are packed into the lowest bits of `word`, two bits each.
#[inline]
pub(crate) fn reverse_complement_packed(word: usize, length: usize) -> usize {
    if length == 0 { 0 } else { packed_word(word as u64, length, Strand::Minus) as usize }
}

/// One strand of a nucleotide sequence. Protein has the plus strand only.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Strand {
    /// The sequence as it is written.
    #[serde(rename = "+")]
    Plus,
    /// Its reverse complement.
    #[serde(rename = "-")]
    Minus,
}

impl Strand {
    /// `+` or `-`.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
        }
    }

    /// The other strand if `flip` holds, and otherwise this one.
    #[inline]
    pub fn flipped_if(self, flip: bool) -> Self {
        let is_minus = (self == Self::Minus) != flip;
        if is_minus { Self::Minus } else { Self::Plus }
    }
}

/// The strands that are scanned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
pub enum Strands {
    /// The plus and the minus strand.
    #[strum(to_string = "both")]
    Both,
    /// The plus strand only.
    #[strum(to_string = "+")]
    Plus,
    /// The minus strand only.
    #[strum(to_string = "-")]
    Minus,
}

/// The direction of the records that hold a place of the genome. A scan of one strand follows it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Facing {
    /// They all hold the forward strand.
    #[default]
    Forward,
    /// They all hold the reverse strand.
    Reverse,
    /// Some hold each.
    Either,
}

impl Strands {
    /// The strands of the genome that a scan of these covers, in records that are `facing` so.
    pub fn in_genome(self, facing: Facing) -> Self {
        match (self, facing) {
            (Self::Plus, Facing::Reverse) => Self::Minus,
            (Self::Minus, Facing::Reverse) => Self::Plus,
            (_, Facing::Forward) => self,
            _ => Self::Both,
        }
    }

    /// The strands one by one, plus before minus.
    pub fn each(self) -> &'static [Strand] {
        match self {
            Self::Both => &[Strand::Plus, Strand::Minus],
            Self::Plus => &[Strand::Plus],
            Self::Minus => &[Strand::Minus],
        }
    }

    /// Refuses a strand that sequences of `alphabet` do not have.
    pub(crate) fn check(self, alphabet: Alphabet) -> Result<()> {
        if alphabet.is_protein() && self != Self::Plus {
            bail!("protein has no minus strand");
        }
        Ok(())
    }
}
