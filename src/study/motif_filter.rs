//! Narrows a library to the factors that the user asks for.

use serde::{Deserialize, Serialize};

use crate::formats::jaspar_core;
use crate::motif::Motif;

/// Words, one of which a motif's name, ID, family or species must hold. Without any, every motif passes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MotifFilter {
    /// The words as they were typed, with spaces or commas between them.
    pub text: String,
}

impl MotifFilter {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split([' ', ',']).filter(|word| !word.is_empty())
    }

    /// Whether it has no word.
    pub fn is_empty(&self) -> bool {
        self.words().next().is_none()
    }

    /// Case makes no difference.
    pub fn lets_pass(&self, motif: &Motif) -> bool {
        if self.is_empty() {
            return true;
        }
        let family = jaspar_core::family_of(&motif.id).unwrap_or_default();
        let species = jaspar_core::annotation_of(&motif.id).unwrap_or_default().species;
        let about = format!("{} {} {family} {species}", motif.id, motif.name).to_lowercase();
        self.words().any(|word| about.contains(&word.to_lowercase()))
    }
}
