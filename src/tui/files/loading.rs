//! Loads a workbench's inputs.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::bail;
use crate::formats::annotation::Annotation;
use crate::formats::files;
use crate::session::{Annotations, Data, Loader, Request};
use crate::{Progress, Result};

/// The workbench reads its files more than once, and standard input is its keyboard.
pub fn refuse_stream(path: &Path) -> Result<()> {
    if files::is_stream(path) {
        bail!("{} can be read only once, so the workbench cannot use it; name a file", files::label(path));
    }
    Ok(())
}

/// One loader for all of a workbench's jobs, so that a genome is read once.
#[derive(Debug, Clone)]
pub struct SharedLoader {
    loader: Arc<Mutex<Loader>>,
    /// The loader's own, within reach while it is busy with a genome.
    annotations: Annotations,
}

impl Default for SharedLoader {
    fn default() -> Self {
        Self::sharing(Annotations::default())
    }
}

impl SharedLoader {
    fn sharing(annotations: Annotations) -> Self {
        Self { loader: Arc::new(Mutex::new(Loader::sharing(annotations.clone()))), annotations }
    }

    /// A loader that will read every file anew, except for annotations that have not changed.
    pub fn renewed(&self) -> Self {
        self.annotations.forget_changed();
        Self::sharing(self.annotations.clone())
    }

    pub fn annotation(&self, path: &Path, progress: &Progress) -> Result<Arc<Annotation>> {
        refuse_stream(path)?;
        self.annotations.get(path, progress)
    }

    /// The annotation in `path`, if it has been read.
    pub fn annotation_at_hand(&self, path: &Path) -> Option<Arc<Annotation>> {
        self.annotations.at_hand(path)
    }

    pub fn load(&self, request: &Request, progress: &Progress) -> Result<Data> {
        for path in request.paths() {
            refuse_stream(path)?;
        }
        self.hold().load(request, progress)
    }

    /// Every other load waits until the guard is dropped.
    pub(super) fn hold(&self) -> MutexGuard<'_, Loader> {
        self.loader.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
