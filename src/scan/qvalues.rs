//! Benjamini–Hochberg q-values from a tally whose size does not grow with the number of hits.

use rustc_hash::FxHashMap;

use super::{Cutoff, Hit};

/// P-values that agree in their first 20 bits share a rank. They come from a grid, so few others are that close.
fn class(p_value: f64) -> u32 {
    (p_value.to_bits() >> 32) as u32
}

#[derive(Debug, Default)]
pub(super) struct Tally(FxHashMap<u32, Class>);

#[derive(Debug, Default, Clone, Copy)]
struct Class {
    hits: usize,
    largest_p: f64,
    q_value: f64,
}

#[derive(Debug, Default)]
pub(super) struct QValues(FxHashMap<u32, Class>);

impl Tally {
    pub fn add(&mut self, hits: &[Hit]) {
        for hit in hits {
            let class = self.0.entry(class(hit.p_value)).or_default();
            class.hits += 1;
            class.largest_p = class.largest_p.max(hit.p_value);
        }
    }

    pub fn finish(mut self, tests: usize) -> QValues {
        let mut classes: Vec<(u32, &mut Class)> = self.0.iter_mut().map(|(key, class)| (*key, class)).collect();
        classes.sort_unstable_by_key(|class| class.0);
        let mut rank: usize = classes.iter().map(|class| class.1.hits).sum();
        let mut least = 1.0_f64;
        for (_, class) in classes.into_iter().rev() {
            least = least.min(class.largest_p * tests as f64 / rank as f64);
            class.q_value = least;
            rank -= class.hits;
        }
        QValues(self.0)
    }
}

impl QValues {
    #[inline]
    pub fn of(&self, p_value: f64) -> f64 {
        self.0.get(&class(p_value)).map_or(1.0, |class| class.q_value)
    }

    pub fn largest_p_within(&self, rate: f64) -> Option<f64> {
        let accepted = self.0.values().filter(|class| class.q_value <= rate * (1.0 + Cutoff::TOLERANCE));
        accepted.map(|class| class.largest_p).reduce(f64::max)
    }
}
