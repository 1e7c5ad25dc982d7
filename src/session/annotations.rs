//! Keeps the annotations that have been read, so that none is read twice.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::request::FileStamp;
use crate::formats::annotation::{self, Annotation};
use crate::{Progress, Result};

/// Copies share what any of them reads.
#[derive(Debug, Clone, Default)]
pub(crate) struct Annotations {
    loaded: Arc<Mutex<Vec<LoadedAnnotation>>>,
    /// Held while a file is read, so that a second job waits for it rather than reading it too.
    reading: Arc<Mutex<()>>,
}

#[derive(Debug, Clone)]
pub(super) struct LoadedAnnotation {
    pub stamp: FileStamp,
    pub annotation: Arc<Annotation>,
}

impl Annotations {
    pub(super) fn load(&self, path: &Path, progress: &Progress) -> Result<LoadedAnnotation> {
        let _reading = self.reading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = self.known(path) {
            return Ok(known);
        }
        let stamp = FileStamp::of(path);
        let loaded = LoadedAnnotation { stamp, annotation: Arc::new(annotation::read_file(path, progress)?) };
        self.list().push(loaded.clone());
        Ok(loaded)
    }

    /// The annotation in `path`, which is read unless it has been already.
    #[cfg(feature = "app")]
    pub fn get(&self, path: &Path, progress: &Progress) -> Result<Arc<Annotation>> {
        Ok(self.load(path, progress)?.annotation)
    }

    /// The annotation in `path`, if it has been read. This never waits.
    #[cfg(feature = "app")]
    pub fn at_hand(&self, path: &Path) -> Option<Arc<Annotation>> {
        Some(self.known(path)?.annotation)
    }

    /// Forgets those whose files have changed.
    #[cfg(feature = "app")]
    pub fn forget_changed(&self) {
        self.list().retain(|loaded| loaded.stamp.is_current());
    }

    fn known(&self, path: &Path) -> Option<LoadedAnnotation> {
        self.list().iter().find(|loaded| loaded.stamp.path == path).cloned()
    }

    fn list(&self) -> MutexGuard<'_, Vec<LoadedAnnotation>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
