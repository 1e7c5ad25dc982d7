//! The account of a scan: what the cutoff came to, and how many windows and hits there were.

use crate::Result;
use crate::scan::ScanResult;
use crate::session::account;
use crate::study::monitor::MOST_REMARKS;
use crate::study::{Inputs, Monitor};
use crate::text::{counted, grouped};

pub(super) struct Tally<'a> {
    inputs: &'a Inputs,
    monitor: &'a Monitor<'a>,
    windows: usize,
    skipped: usize,
    /// The rows that are reported.
    pub hits: usize,
    hits_before_keep: usize,
    motifs_without_hits: usize,
}

impl<'a> Tally<'a> {
    pub fn new(inputs: &'a Inputs, monitor: &'a Monitor<'a>) -> Self {
        Self { inputs, monitor, windows: 0, skipped: 0, hits: 0, hits_before_keep: 0, motifs_without_hits: 0 }
    }

    pub fn add(&mut self, result: &ScanResult) -> Result<()> {
        let progress = self.monitor.progress;
        if self.inputs.motifs.len() == 1 {
            let threshold = result.threshold(progress)?;
            self.monitor.account(format!(
                "cutoff: {} ({}; {})",
                self.inputs.settings.cutoff,
                account::threshold(&threshold),
                account::by_chance(&threshold, result.windows)
            ));
        }
        if result.count == 0 {
            self.motifs_without_hits += 1;
            if self.motifs_without_hits <= MOST_REMARKS {
                let id = &result.search().model.motif().id;
                self.monitor.remark(format!("{id} has no hits: {}", account::why_empty(result, progress)?));
            }
        }
        self.windows += result.windows;
        self.skipped += result.skipped;
        self.hits += result.count;
        self.hits_before_keep += result.unthinned;
        Ok(())
    }

    /// Tells the totals, and returns the number of hits.
    pub fn finish(self) -> usize {
        let settings = &self.inputs.settings;
        if self.inputs.motifs.len() > 1 {
            let without_hits = counted(self.motifs_without_hits, "motif");
            self.monitor.account(format!("cutoff: {} ({without_hits} without hits)", settings.cutoff));
        }
        self.monitor.account(format!(
            "windows: {} scored, {} skipped for an unknown or masked letter",
            grouped(self.windows),
            grouped(self.skipped)
        ));
        let thinning = if self.hits < self.hits_before_keep {
            format!(", kept by {} out of {}", settings.keep, grouped(self.hits_before_keep))
        } else {
            String::new()
        };
        self.monitor.account(format!("hits: {}{thinning}", grouped(self.hits)));
        self.hits
    }
}
