//! Letters, their codes, and strands.

/// The letters a motif is written in. Codes follow the order of [`Alphabet::letters`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Alphabet {
    Dna,
    Rna,
    Protein,
}

impl Alphabet {
    pub const fn letters(self) -> &'static [u8] {
        match self {
            Self::Dna => b"ACGT",
            Self::Rna => b"ACGU",
            Self::Protein => b"ACDEFGHIKLMNPQRSTVWY",
        }
    }

    pub const fn size(self) -> usize {
        self.letters().len()
    }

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

    pub fn letter(self, code: usize) -> char {
        self.letters()[code] as char
    }

    /// Which of five colours a letter takes in a logo. Amino acids are polar, basic, aromatic, acidic or aliphatic.
    pub fn family(self, letter: u8) -> usize {
        let families: [&[u8]; 4] =
            if self.is_protein() { [b"CGNQST", b"HKR", b"FWY", b"DE"] } else { [b"A", b"C", b"G", b"TU"] };
        families.iter().position(|family| family.contains(&letter)).unwrap_or(4)
    }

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

    /// The codes a symbol stands for: one for a letter, several for an ambiguity code, none for a gap.
    pub fn meanings(self, symbol: u8) -> Option<Vec<u8>> {
        if let Some(code) = self.code(symbol) {
            return Some(vec![code]);
        }
        let letters: &[u8] = match (self.is_protein(), symbol.to_ascii_uppercase()) {
            (_, b'-' | b'.' | b'*') => b"",
            (_, b'X') | (false, b'N') | (true, b'U' | b'O') => self.letters(),
            (true, b'B') => b"DN",
            (true, b'Z') => b"EQ",
            (true, b'J') => b"IL",
            (false, code) => IUPAC.iter().find(|entry| entry.0 == code)?.1,
            _ => return None,
        };
        letters.iter().map(|&letter| self.code(letter)).collect()
    }

    /// What `text` is written in, or `None` if its letters fit nucleotides and protein alike.
    pub fn guess(text: impl IntoIterator<Item = u8>) -> Option<Self> {
        let mut seen = [0usize; 26];
        for letter in text.into_iter().filter(u8::is_ascii_alphabetic) {
            seen[usize::from(letter.to_ascii_uppercase() - b'A')] += 1;
        }
        let count = |letters: &[u8]| letters.iter().map(|letter| seen[usize::from(letter - b'A')]).sum::<usize>();
        if count(b"ACGTUN") * 10 >= seen.iter().sum::<usize>() * 9 {
            Some(if count(b"U") > 0 && count(b"T") == 0 { Self::Rna } else { Self::Dna })
        } else {
            (count(b"EFIJLOPQZ") > 0).then_some(Self::Protein)
        }
    }
}

const IUPAC: [(u8, &[u8]); 10] = [
    (b'R', b"AG"),
    (b'Y', b"CT"),
    (b'S', b"CG"),
    (b'W', b"AT"),
    (b'K', b"GT"),
    (b'M', b"AC"),
    (b'B', b"CGT"),
    (b'D', b"AGT"),
    (b'H', b"ACT"),
    (b'V', b"ACG"),
];

/// Turns nucleotide codes into those of the opposite strand, read in its own direction.
pub fn reverse_complement(codes: &mut [u8]) {
    codes.reverse();
    codes.iter_mut().for_each(|code| *code ^= 3);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Strand {
    #[serde(rename = "+")]
    Plus,
    #[serde(rename = "-")]
    Minus,
}

impl Strand {
    pub fn sign(self) -> &'static str {
        ["+", "-"][self as usize]
    }

    pub fn flipped_if(self, flip: bool) -> Self {
        if (self == Self::Plus) == flip { Self::Minus } else { Self::Plus }
    }
}

/// The strands that are scanned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
pub enum Strands {
    #[strum(to_string = "both")]
    Both,
    #[strum(to_string = "+")]
    Plus,
    #[strum(to_string = "-")]
    Minus,
}

impl Strands {
    pub fn each(self) -> &'static [Strand] {
        match self {
            Self::Both => &[Strand::Plus, Strand::Minus],
            Self::Plus => &[Strand::Plus],
            Self::Minus => &[Strand::Minus],
        }
    }
}
