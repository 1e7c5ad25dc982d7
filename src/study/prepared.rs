//! Work that a study keeps from one run to the next, while the motifs and settings stay the same.

use std::fmt::{self, Debug};
use std::sync::{Arc, Mutex, PoisonError};

use super::Inputs;
use crate::Result;
use crate::session::{Setting, Settings};

/// What was last made of some motifs, sequences and settings. Copies of a study share it, and it changes no result.
pub struct Prepared<T> {
    last: Arc<Mutex<Option<Made<T>>>>,
}

struct Made<T> {
    inputs: Inputs,
    value: Arc<T>,
}

impl<T> Prepared<T> {
    /// What `make` gives, unless it was last made for the same motifs, sequences and scoring.
    pub(super) fn get_or(&self, inputs: &Inputs, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let settings: Settings =
            inputs.settings.only(&[Setting::SCORING, Setting::SELECTING_HITS, &[Setting::Upstream]]);
        let inputs = Inputs { settings, ..inputs.clone() };
        let lock = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(made) = lock().as_ref().filter(|made| made.inputs == inputs) {
            return Ok(made.value.clone());
        }
        // The old value goes first, so that two are never held at once.
        drop(lock().take());
        let value = Arc::new(make()?);
        *lock() = Some(Made { inputs, value: value.clone() });
        Ok(value)
    }
}

impl<T> Default for Prepared<T> {
    fn default() -> Self {
        Self { last: Arc::default() }
    }
}

impl<T> Clone for Prepared<T> {
    fn clone(&self) -> Self {
        Self { last: self.last.clone() }
    }
}

impl<T> PartialEq for Prepared<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Debug for Prepared<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Prepared")
    }
}
