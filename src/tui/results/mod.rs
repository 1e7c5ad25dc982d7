//! The results that all panes and views share: the loaded inputs, the model, its scan, and what changed.

mod scan;

use std::sync::Arc;

pub use self::scan::{ListedHit, Scan};
use super::files::{SharedLoader, refuse_stream};
use super::jobs::{Activity, Lane, Same, Waker, discard};
use super::state::{State, for_scanning};
use crate::motif::Motif;
use crate::scan::ScanResult;
use crate::session::{BackgroundChoice, Baseline, Data, Request, Settings, Setup};
use crate::study::{Comparison, Inputs};
use crate::{Error, Progress, Result};

#[derive(Clone, PartialEq)]
pub struct DataKey {
    request: Request,
    reloads: usize,
}

#[derive(Clone, PartialEq)]
pub struct ModelKey {
    motif: Same<Motif>,
    settings: Settings,
    data: Option<Same<Data>>,
}

#[derive(Clone, PartialEq)]
pub struct ReferenceKey {
    baseline: Same<Baseline>,
    data: Same<Data>,
}

#[derive(Clone, PartialEq)]
pub struct ComparisonKey {
    before: Same<ScanResult>,
    after: Same<ScanResult>,
}

/// A scan that has ended, with the motif, sequences and settings that it is of.
#[derive(Clone)]
pub struct Reference {
    pub inputs: Inputs,
    result: Arc<ScanResult>,
}

pub struct Results {
    pub loader: SharedLoader,
    pub data: Lane<DataKey, Data>,
    /// Without data it is on a uniform background, to have something to show while a genome loads.
    pub model: Lane<ModelKey, Setup>,
    pub scan: Lane<Same<Setup>, Scan>,
    /// The scan of the pinned baseline, or of the state before the last change.
    pub reference: Lane<ReferenceKey, Reference>,
    pub comparison: Lane<ComparisonKey, Comparison>,
    /// The last scan that ended. After a change it usually is the reference, which then costs nothing.
    latest: Option<Reference>,
    /// Stands in for the sequences where they are not needed.
    pub no_sequences: Arc<Data>,
}

impl Results {
    pub fn new() -> Result<Self> {
        Ok(Self {
            loader: SharedLoader::default(),
            data: Lane::default(),
            model: Lane::default(),
            scan: Lane::default(),
            reference: Lane::default(),
            comparison: Lane::default(),
            latest: None,
            no_sequences: Arc::new(Request::default().load(&Progress::default())?),
        })
    }

    /// Collects what has finished, and starts what the state now calls for.
    pub fn follow(&mut self, state: &State, waker: &Waker) {
        self.follow_data(state, waker);
        self.follow_reference(state, waker);
        self.follow_scan(state, waker);
        self.follow_comparison(state, waker);
    }

    fn follow_data(&mut self, state: &State, waker: &Waker) {
        // While a matrix is being typed, the last valid one goes on saying whether the letters are protein.
        let last_valid = state.motif().or(self.model.last().map(|setup| setup.search.model.motif()));
        let request = state.document.request(last_valid.map(Arc::as_ref).filter(|motif| !motif.undecided));
        if self.data.key().is_some_and(|key| key.reloads != state.reloads) {
            let renewed = self.loader.renewed();
            discard(Some(std::mem::replace(&mut self.loader, renewed)));
            discard(self.latest.take());
        }
        let loader = self.loader.clone();
        let key = DataKey { request, reloads: state.reloads };
        self.data.want(Some(key), waker, move |key, worker| loader.load(&key.request, worker.progress));
    }

    fn follow_scan(&mut self, state: &State, waker: &Waker) {
        if state.entry().is_none() {
            self.model.clear();
            self.scan.clear();
        }
        let data = self.data.done().map(Same::of);
        let settings = for_scanning(state.settings());
        let key = state.motif().map(|motif| ModelKey { motif: Same::of(motif), settings, data });
        let no_sequences = self.no_sequences.clone();
        self.model.want(key, waker, move |ModelKey { motif, settings, data }, worker| match data {
            Some(data) => data.setup(&motif.shared, &settings, worker.progress),
            None => {
                let settings = Settings { background: BackgroundChoice::Uniform, order: None, ..settings };
                no_sequences.setup(&motif.shared, &settings, worker.progress)
            }
        });

        let key = self.current_setup().map(Same::of);
        if self.scan.want(key, waker, |setup, worker| Scan::run(&setup.search, &worker)) {
            let latest = self.inputs(state).zip(self.scanned().cloned());
            discard(std::mem::replace(&mut self.latest, latest.map(|(inputs, result)| Reference { inputs, result })));
        }
    }

    fn follow_reference(&mut self, state: &State, waker: &Waker) {
        let Some(baseline) = state.reference().filter(|_| state.entry().is_some()) else {
            return self.reference.clear();
        };
        let key = self.data.done().map(|data| ReferenceKey { baseline: Same::of(baseline), data: Same::of(data) });
        let latest = self.latest.clone();
        self.reference.want(key, waker, move |key, worker| Reference::new(&key, latest, worker.progress));
    }

    fn follow_comparison(&mut self, state: &State, waker: &Waker) {
        if state.reference().is_none() || state.entry().is_none() || self.reference.error().is_some() {
            return self.comparison.clear();
        }
        let key = self
            .reference
            .done()
            .zip(self.scanned())
            .map(|(reference, after)| ComparisonKey { before: Same::of(&reference.result), after: Same::of(after) });
        self.comparison
            .want(key, waker, |key, worker| Comparison::new(key.before.shared, key.after.shared, worker.progress));
    }

    /// The model, if it is that of the current matrix, settings and sequences.
    pub fn current_setup(&self) -> Option<&Arc<Setup>> {
        self.data.done().and(self.model.done())
    }

    /// The current scan, if it has ended.
    pub fn scanned(&self) -> Option<&Arc<ScanResult>> {
        self.scan.done()?.finished.as_ref().map(|finished| &finished.result)
    }

    /// The motif on show, if it is valid, with the sequences and the settings. `None` until the sequences are loaded.
    pub fn inputs(&self, state: &State) -> Option<Inputs> {
        let motifs = state.motif().cloned().into_iter().collect();
        Some(Inputs::new(motifs, self.data.done()?.clone(), state.settings().clone()))
    }

    /// Why there can be no current hits, if something is wrong.
    pub fn fault(&self) -> Option<&Error> {
        self.data.error().or(self.model.error()).or(self.scan.error())
    }

    pub fn activities(&self) -> impl Iterator<Item = Activity> {
        let activities = [
            self.data.activity("loading"),
            self.model.activity("estimating"),
            self.scan.activity("scanning"),
            self.reference.activity("scanning"),
            self.comparison.activity("comparing"),
        ];
        activities.into_iter().flatten()
    }
}

impl Reference {
    /// Scans for the baseline, unless `latest` is that very scan.
    fn new(key: &ReferenceKey, latest: Option<Self>, progress: &Progress) -> Result<Self> {
        let settings = &key.baseline.settings;
        let motif = key.baseline.motif.read(settings)?.motif;
        let request = key.data.request().under(settings);
        let is_the_same = |latest: &Self| {
            let Inputs { motifs, data, settings: latest_settings, .. } = &latest.inputs;
            motifs.first() == Some(&motif)
                && for_scanning(latest_settings) == for_scanning(settings)
                && *data.request() == request
        };
        if let Some(latest) = latest.filter(is_the_same) {
            return Ok(latest);
        }

        for path in request.paths() {
            refuse_stream(path)?;
        }
        let data = Data::under(&key.data.shared, settings, progress)?;
        let inputs = Inputs::new(vec![motif.clone()], data, settings.clone());
        Ok(Self { result: inputs.scan_holding_hits(&motif, progress)?, inputs })
    }
}
