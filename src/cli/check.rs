//! `run --check`: compares what a session gives now with what it recorded.

use crate::Result;
use crate::formats::files::file_name;
use crate::session_file::{ResultDigest, Session, SpotCheck};
use crate::study::{Inputs, Monitor, scan};
use crate::text::{counted, printable};

pub struct Verdict {
    /// What differs.
    pub faults: Vec<String>,
    /// What to print if nothing does.
    pub approval: String,
}

/// `inputs` are those of `session`. Their files' hashes are not compared here.
pub fn verdict(mut session: Session, inputs: &Inputs, monitor: &Monitor<'_>) -> Result<Verdict> {
    let saved = session.result.take();
    if let (None, Some(saved)) = (&saved, &session.spot_check) {
        let now = scan::spot_check(&session, inputs, monitor.progress)?;
        return Ok(Verdict { faults: spot_differences(saved, &now), approval: spot_approval(&now, &session, inputs) });
    }

    let now = scan::record_result(&mut session, inputs, monitor)?;
    let hits = counted(now.hits, if inputs.settings.variants.is_some() { "effect" } else { "hit" });
    Ok(Verdict {
        faults: difference(saved.as_ref(), &now).into_iter().collect(),
        approval: format!("ok: the inputs are unchanged and give the saved result, {hits}\n"),
    })
}

fn difference(saved: Option<&ResultDigest>, now: &ResultDigest) -> Option<String> {
    let hits = counted(now.hits, "hit");
    Some(match saved {
        Some(saved) if saved == now => return None,
        Some(saved) if saved.hits == now.hits => {
            format!("the result differs: still {hits}, but their rows have another digest")
        }
        Some(saved) => format!("the result differs: {hits} now, {} when saved", saved.hits),
        None => "the session holds no result to compare with".to_owned(),
    })
}

fn spot_differences(saved: &SpotCheck, now: &SpotCheck) -> Vec<String> {
    let mut faults = Vec::new();
    if saved.setup_sha256 != now.setup_sha256 {
        faults.push("a motif or a setting has changed since the session was saved".to_owned());
    }
    if saved.sequences_crc32 != now.sequences_crc32 {
        faults.push("the sequences have changed since the session was saved".to_owned());
    }
    if faults.is_empty() && saved != now {
        faults.push(format!("the sample's rows differ: {} now, {} when saved", counted(now.hits, "hit"), saved.hits));
    }
    faults
}

/// Says what a spot check covered, and what it did not.
fn spot_approval(check: &SpotCheck, session: &Session, inputs: &Inputs) -> String {
    let mut text = "ok, in part: the motifs, settings and sequences are unchanged".to_owned();
    if check.motifs > 0 {
        let motifs = counted(check.motifs, "motif");
        let letters = counted(check.letters, "letter");
        text += &format!(", and a sample of {motifs} on {letters} gives the saved {}", counted(check.hits, "hit"));
    }
    text += "\nnot checked: the whole result; for that, open the session, save it and wait until saving ends\n";

    let request = inputs.data.request();
    for path in request.paths().filter(|path| !session.hashes.contains_key(*path)) {
        let is_scanned = request.inputs.iter().any(|input| input == path);
        let exception = if is_scanned { ", apart from the sequences that were loaded from it" } else { "" };
        text += &format!("not checked: {}{exception}\n", printable(&file_name(path)));
    }
    text
}
