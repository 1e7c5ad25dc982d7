//! A small cache for values that are slow to work out and asked for again and again.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;

const KEPT: usize = 8;

#[derive(Debug)]
pub(super) struct Memo<K, V> {
    newest_first: Mutex<Vec<(K, V)>>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { newest_first: Mutex::default() }
    }
}

impl<K: PartialEq, V: Clone> Memo<K, V> {
    /// The value for `key`, which `work` gives unless it is known.
    pub fn get_or(&self, key: K, work: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some((_, value)) = self.entries().iter().find(|(known, _)| *known == key) {
            return Ok(value.clone());
        }
        // The lock is not held meanwhile, because the work uses the thread pool, whose other tasks may ask too.
        let value = work()?;
        let mut entries = self.entries();
        entries.truncate(KEPT - 1);
        entries.insert(0, (key, value.clone()));
        Ok(value)
    }

    #[cfg(feature = "app")]
    pub fn knows(&self, key: &K) -> bool {
        self.entries().iter().any(|(known, _)| known == key)
    }

    /// The value that was worked out last.
    pub fn newest(&self) -> Option<V> {
        self.entries().first().map(|(_, value)| value.clone())
    }

    fn entries(&self) -> MutexGuard<'_, Vec<(K, V)>> {
        self.newest_first.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
