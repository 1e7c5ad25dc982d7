//! The queue of saves on its own. A digest is held up by keeping the loader busy, so no test depends on timing.

use std::sync::Arc;

use super::*;
use crate::session::Entry;
use crate::tui::files::{SharedLoader, Snapshot, resume};

struct Rig {
    queue: SaveQueue,
    wakes: Receiver<()>,
    loader: SharedLoader,
    folder: Arc<tempfile::TempDir>,
}

impl Rig {
    fn new() -> Self {
        let (wake, wakes) = mpsc::channel();
        let waker: Waker = Arc::new(move || wake.send(()).unwrap_or_default());
        let folder = Arc::new(tempfile::tempdir().unwrap());
        let queue = SaveQueue::new(Some(folder.path().join("state")), &waker).unwrap();
        Self { queue, wakes, loader: SharedLoader::default(), folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        files::in_real_folder(&self.folder.path().join(name))
    }

    fn save(&mut self, name: &str, notes: &str) {
        let snapshot = Snapshot { session: session(notes), loader: self.loader.clone(), ..Snapshot::default() };
        self.queue.save(SaveRequest { snapshot, path: self.path(name), overwrite: false });
    }

    fn autosave(&self, name: &str, notes: &str) {
        let file = Some(self.path(name));
        self.queue.autosave(AutosaveState { session: session(notes), file, is_unsaved: true, is_closed: false });
    }

    fn read(&self, name: &str) -> Session {
        Session::open(&self.path(name)).unwrap()
    }

    fn events_until_idle(&mut self) -> Vec<SaveEvent> {
        let mut events = self.queue.events();
        while self.queue.activity().is_some() {
            self.wakes.recv().unwrap();
            events.extend(self.queue.events());
        }
        events
    }

    fn next_event(&mut self) -> SaveEvent {
        self.wakes.recv().unwrap();
        self.queue.events().remove(0)
    }

    fn slot(&self) -> Slot {
        Slot::all(Some(&self.path("state"))).remove(0)
    }
}

fn session(notes: &str) -> Session {
    let motif = Entry { id: "box".to_owned(), name: String::new(), matrix: "CACGTG\n".to_owned() };
    Session::new(Document {
        motifs: Arc::new(vec![Arc::new(motif)]),
        pasted: Some(">a\nTTCACGTGTT\n".into()),
        notes: notes.to_owned(),
        ..Document::default()
    })
}

fn edit(path: &Path, old: &str, new: &str) {
    std::fs::write(path, std::fs::read_to_string(path).unwrap().replace(old, new)).unwrap();
}

#[test]
fn every_save_is_on_disk_before_any_digest_and_each_then_gets_its_own() {
    let mut rig = Rig::new();
    let loader = rig.loader.clone();
    let busy_loader = loader.hold();
    rig.save("first.toml", "one");
    rig.save("second.toml", "two");
    rig.queue.flush().unwrap();
    for (name, notes) in [("first.toml", "one"), ("second.toml", "two")] {
        assert_eq!((rig.read(name).document.notes.as_str(), rig.read(name).result), (notes, None));
    }

    drop(busy_loader);
    rig.events_until_idle();
    for name in ["first.toml", "second.toml"] {
        assert_eq!(rig.read(name).result.unwrap().hits, 2);
    }
}

#[test]
fn a_late_digest_never_brings_back_an_earlier_save() {
    let mut rig = Rig::new();
    let loader = rig.loader.clone();
    let busy_loader = loader.hold();
    rig.save("s.toml", "earlier");
    rig.save("s.toml", "later");
    drop(busy_loader);
    let events = rig.events_until_idle();
    assert_eq!(events.iter().filter(|event| matches!(event, SaveEvent::Completed { .. })).count(), 1);
    assert_eq!(rig.read("s.toml").document.notes, "later");
    assert!(rig.read("s.toml").result.is_some());
}

#[test]
fn a_late_digest_leaves_someone_elses_change_alone() {
    let mut rig = Rig::new();
    let loader = rig.loader.clone();
    let busy_loader = loader.hold();
    rig.save("s.toml", "mine");
    rig.queue.flush().unwrap();
    edit(&rig.path("s.toml"), "mine", "theirs");
    drop(busy_loader);
    rig.events_until_idle();

    rig.save("s.toml", "mine again");
    let events = rig.events_until_idle();
    assert!(matches!(&events[..], [SaveEvent::Refused { question, .. }] if question.contains("someone else")));
    assert_eq!(rig.read("s.toml").document.notes, "theirs");
}

#[test]
fn dropping_the_queue_writes_what_was_asked_for() {
    let mut rig = Rig::new();
    let loader = rig.loader.clone();
    let _busy_loader = loader.hold();
    let folder = rig.folder.clone();
    rig.save("s.toml", "last words");
    drop(rig);
    assert_eq!(Session::open(&folder.path().join("s.toml")).unwrap().document.notes, "last words");
}

#[test]
fn a_save_of_a_session_that_was_left_says_so() {
    let mut rig = Rig::new();
    rig.save("s.toml", "left");
    let next = AutosaveState { session: session("next"), file: None, is_unsaved: false, is_closed: false };
    rig.queue.switch_session(next, Vec::new(), None);
    let events = rig.events_until_idle();
    assert!(matches!(
        events[..],
        [SaveEvent::Written { is_open: false, .. }, SaveEvent::Completed { is_open: false, .. }]
    ));
}

#[test]
fn a_failed_autosave_is_tried_again_without_another_change() {
    let mut rig = Rig::new();
    std::fs::write(rig.path("state"), "a file where the folder belongs").unwrap();
    rig.autosave("s.toml", "precious");
    assert!(matches!(rig.next_event(), SaveEvent::AutosaveFailed(_)));
    std::fs::remove_file(rig.path("state")).unwrap();
    assert!(matches!(rig.next_event(), SaveEvent::AutosaveRecovered));
    assert_eq!(resume(&rig.slot()).unwrap().session.document.notes, "precious");
}

/// The autosave is not told of the save here, as if the process had been killed before it could be.
#[test]
fn a_resumed_state_knows_its_own_saves_from_someone_elses() {
    let mut rig = Rig::new();
    rig.autosave("s.toml", "typed since");
    rig.save("s.toml", "saved");
    rig.events_until_idle();
    let resumed = resume(&rig.slot()).unwrap();
    assert_eq!((resumed.warning, resumed.saved.unwrap().notes.as_str()), (None, "saved"));

    edit(&rig.path("s.toml"), "\"saved\"", "\"theirs\"");
    assert!(resume(&rig.slot()).unwrap().warning.unwrap().contains("has been changed since"));
}

/// Too many motifs for the whole result to be as quick as a spot check, and a file too large to hash at once.
fn large_snapshot(rig: &Rig) -> Snapshot {
    let padding = " ".repeat(33 << 20);
    std::fs::write(rig.path("large.fa"), format!(">a {padding}\n{}\n", "TTCACGTGTT".repeat(50))).unwrap();
    let mut session = session("large");
    let motif = |number| Arc::new(Entry { id: format!("m{number}"), ..Entry::clone(&session.document.motifs[0]) });
    session.document.motifs = Arc::new((0..20).map(motif).collect());
    session.document.inputs = vec![rig.path("large.fa")];
    Snapshot { session, loader: rig.loader.clone(), ..Snapshot::default() }
}

#[test]
fn a_spot_check_comes_before_a_large_files_hash_and_the_whole_result_replaces_it() {
    let rig = Rig::new();
    let mut snapshot = large_snapshot(&rig);
    let versions = std::cell::RefCell::new(Vec::new());
    snapshot.add_result(&Progress::default(), &|session| versions.borrow_mut().push(session.clone())).unwrap();

    let [first, second] = &versions.into_inner()[..] else { panic!("two versions come before the last") };
    // Every third of the 20 motifs has 51 sites on both strands.
    assert_eq!(first.spot_check.as_ref().map(|check| (check.motifs, check.letters, check.hits)), Some((7, 510, 714)));
    assert_eq!((first.hashes.len(), second.hashes.len()), (0, 1));
    assert_eq!((&first.result, &second.result, &second.spot_check), (&None, &None, &first.spot_check));
    assert_eq!((snapshot.session.result.unwrap().hits, snapshot.session.spot_check), (2040, None));
}

#[test]
fn a_save_that_writes_spot_checks_ends_with_the_whole_result_and_keeps_it_from_then_on() {
    let mut rig = Rig::new();
    let mut snapshot = large_snapshot(&rig);
    rig.queue.save(SaveRequest { snapshot: snapshot.clone(), path: rig.path("s.toml"), overwrite: false });
    assert!(matches!(rig.events_until_idle().last(), Some(SaveEvent::Completed { remark: None, .. })));
    snapshot.session = rig.read("s.toml");
    assert!(snapshot.session.result.is_some() && snapshot.session.spot_check.is_none());

    snapshot.add_result(&Progress::default(), &|_| panic!("the earlier result still applies")).unwrap();
}
