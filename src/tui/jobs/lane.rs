//! Work on its own thread, where the latest request wins.

use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crate::{Error, Progress, Result};

/// Tells the main loop that a job has news.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// Compares by identity, so that a key can name a large value cheaply.
#[derive(Debug)]
pub struct Same<T>(pub Arc<T>);

impl<T> Same<T> {
    pub fn of(value: &Arc<T>) -> Self {
        Self(value.clone())
    }
}

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self::of(&self.0)
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// What running work may do: check for cancellation, and show a result before it is final.
pub struct Worker<'a, V> {
    pub progress: &'a Progress,
    pub show: &'a (dyn Fn(V) + Sync),
}

pub enum News<V> {
    Partial(V),
    Final(Result<V>),
}

/// Dropping a job cancels it.
pub struct Job<V> {
    pub progress: Progress,
    pub started: Instant,
    news: Receiver<News<V>>,
}

impl<V: Send + 'static> Job<V> {
    pub fn start(waker: &Waker, work: impl FnOnce(Worker<'_, V>) -> Result<V> + Send + 'static) -> Self {
        let ((sender, news), progress) = (mpsc::channel(), Progress::default());
        let (own_progress, own_sender, own_waker) = (progress.clone(), sender.clone(), waker.clone());
        let spawned = std::thread::Builder::new().spawn(move || {
            let send = |news| own_sender.send(news).map(|()| own_waker()).unwrap_or_default();
            let worker = Worker { progress: &own_progress, show: &|value| send(News::Partial(value)) };
            let result = catch_unwind(AssertUnwindSafe(|| work(worker))).unwrap_or_else(|panic| {
                let cause =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                Err(Error::new(format!("internal error, please report it: {}", cause.unwrap_or("unknown"))))
            });
            send(News::Final(result));
        });
        if let Err(error) = spawned {
            drop(sender.send(News::Final(Err(Error::new(format!("cannot start a thread: {error}"))))));
        }
        Self { progress, started: Instant::now(), news }
    }

    pub fn news(&self) -> impl Iterator<Item = News<V>> {
        self.news.try_iter()
    }
}

impl<V> Drop for Job<V> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Runs long parallel work on threads of its own, so that a rescan never queues behind it.
pub fn at_leisure<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<rayon::ThreadPool>> =
        LazyLock::new(|| rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().ok());
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// One result, kept in line with a key that says what it depends on.
pub struct Lane<K, V> {
    key: Option<K>,
    job: Option<Job<V>>,
    /// The last result, which may be for an earlier key.
    value: Option<Arc<V>>,
    is_for_key: bool,
    error: Option<Error>,
    pub took: Duration,
}

impl<K, V> Default for Lane<K, V> {
    fn default() -> Self {
        Self { key: None, job: None, value: None, is_for_key: false, error: None, took: Duration::ZERO }
    }
}

impl<K: PartialEq + Clone + Send + 'static, V: Send + Sync + 'static> Lane<K, V> {
    /// Starts `work` if `key` is new, cancelling the work before it. Without a key the last result goes stale.
    /// Returns whether a final result has just arrived.
    pub fn want(
        &mut self,
        key: Option<K>,
        waker: &Waker,
        work: impl FnOnce(K, Worker<'_, V>) -> Result<V> + Send + 'static,
    ) -> bool {
        if key != self.key {
            self.job = key.clone().map(|key| Job::start(waker, move |worker| work(key, worker)));
            discard(std::mem::replace(&mut self.key, key));
            (self.is_for_key, self.error) = (false, None);
        }
        let (mut latest, mut finished) = (None, false);
        for news in self.job.iter().flat_map(Job::news) {
            finished = matches!(news, News::Final(_));
            match news {
                News::Partial(value) | News::Final(Ok(value)) => latest = Some(value),
                News::Final(Err(error)) => self.error = Some(error),
            }
        }
        if let Some(value) = latest {
            discard(self.value.replace(Arc::new(value)));
            self.is_for_key = true;
        }
        if let Some(job) = self.job.take_if(|_| finished) {
            self.took = job.started.elapsed();
        }
        finished && self.error.is_none()
    }

    /// As [`Lane::want`] while `wanted`. Otherwise a result that is still right is kept, and no work runs.
    pub fn want_if(
        &mut self,
        wanted: bool,
        key: Option<K>,
        waker: &Waker,
        work: impl FnOnce(K, Worker<'_, V>) -> Result<V> + Send + 'static,
    ) -> bool {
        let keep = wanted || self.job.is_none() && key == self.key;
        if !keep {
            discard(self.value.take());
        }
        self.want(key.filter(|_| keep), waker, work)
    }

    pub fn clear(&mut self) {
        discard(self.value.take());
        discard(self.key.take());
        *self = Self::default();
    }
}

impl<K, V> Lane<K, V> {
    /// The last result, stale or not.
    pub fn last(&self) -> Option<&Arc<V>> {
        self.value.as_ref()
    }

    /// The result for the current key, whole or partial.
    pub fn current(&self) -> Option<&Arc<V>> {
        self.last().filter(|_| self.is_for_key && self.error.is_none())
    }

    /// The whole result for the current key.
    pub fn done(&self) -> Option<&Arc<V>> {
        self.current().filter(|_| self.job.is_none())
    }

    pub fn key(&self) -> Option<&K> {
        self.key.as_ref()
    }

    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    pub fn job(&self) -> Option<(&Progress, Instant)> {
        self.job.as_ref().map(|job| (&job.progress, job.started))
    }
}

/// Freeing millions of hits takes longer than a frame may.
pub fn discard<T: Send + 'static>(value: Option<T>) {
    type Rubbish = Box<dyn Send>;
    static BIN: LazyLock<mpsc::Sender<Rubbish>> = LazyLock::new(|| {
        let (bin, emptied) = mpsc::channel();
        drop(std::thread::Builder::new().spawn(move || emptied.into_iter().for_each(drop)));
        bin
    });
    value.into_iter().for_each(|value| drop(BIN.send(Box::new(value))));
}
