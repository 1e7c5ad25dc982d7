//! A workbench without a terminal, driven by keys and read as text.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use motifdeck::formats::motif_source;
use motifdeck::session::{Document, Settings};
use motifdeck::tui::{Colours, Config, Start, Workbench};

use crate::support::{Folder, sample};

pub struct Driver {
    pub workbench: Workbench,
    pub size: (u16, u16),
}

impl Driver {
    pub fn with(start: Start, config: Config) -> Self {
        let mut driver = Self { workbench: Workbench::new(start, config, || {}).unwrap(), size: (80, 24) };
        driver.screen();
        driver
    }

    pub fn new(start: Start) -> Self {
        Self::with(start, Config::new(Colours::Indexed).unwrap())
    }

    pub fn sample(name: &str) -> Self {
        Self::new(Start::file(sample(&format!("{name}.toml"))))
    }

    pub fn lambda() -> Self {
        Self::sample("lambda_repressor")
    }

    /// `motifs` on a file of `folder`.
    pub fn on(folder: &Folder, motifs: &str, fasta: &str) -> Self {
        let source = if motifs.contains(':') { motifs.into() } else { folder.join(motifs) };
        let motifs = motif_source::read(&source, &[], Default::default()).unwrap().motifs;
        Self::new(Start::document(Document::new(&motifs, vec![folder.join(fasta)], Settings::default()), Vec::new()))
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        self.workbench.handle(event);
        self.screen();
        self
    }

    /// Types `keys`, where `<esc>`, `<down>` or `<c-s>` is a named key and `<lt>` is `<`.
    pub fn keys(&mut self, keys: &str) -> &mut Self {
        events(keys).into_iter().fold(self, Self::send)
    }

    /// As [`Driver::keys`], without waiting for any work.
    pub fn hurry(&mut self, keys: &str) -> &mut Self {
        events(keys).into_iter().for_each(|event| self.workbench.handle(event));
        self
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send(Event::Paste(text.to_owned()))
    }

    /// Clicks the first place that shows `text`.
    pub fn click(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        let (row, column) = screen
            .lines()
            .enumerate()
            .find_map(|(row, line)| Some((row, line[..line.find(text)?].chars().count())))
            .unwrap();
        self.send(Event::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column: column as u16,
            row: row as u16,
            modifiers: KeyModifiers::NONE,
        }))
    }

    /// The screen once all work is done, without the time that the scan took.
    pub fn screen(&mut self) -> String {
        // A frame can make room for more plots, which then have to be worked out.
        let [_, frame] = [(); 2].map(|()| {
            self.workbench.settle();
            self.workbench.draw(self.size.0, self.size.1)
        });
        let line = |cells: &[ratatui::buffer::Cell]| {
            let line: String = cells.iter().map(|cell| cell.symbol()).collect();
            format!("{}\n", line.split(" scanned in ").next().unwrap().trim_end())
        };
        frame.content.chunks(usize::from(self.size.0).max(1)).map(line).collect()
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "no `{text}` in\n{screen}");
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "`{text}` in\n{screen}");
        self
    }

    /// Answers a file picker with a file of `folder`.
    pub fn name(&mut self, folder: &Folder, name: &str) -> &mut Self {
        self.paste(folder.join(name).to_str().unwrap()).keys("<enter>")
    }
}

fn events(mut keys: &str) -> Vec<Event> {
    let mut events = Vec::new();
    while let Some(first) = keys.chars().next() {
        let name = keys.strip_prefix('<').and_then(|rest| rest.split_once('>')).map(|named| named.0);
        keys = &keys[name.map_or(first.len_utf8(), |name| name.len() + 2)..];
        events.push(Event::Key(name.map_or(KeyCode::Char(first).into(), named_key)));
    }
    events
}

fn named_key(name: &str) -> KeyEvent {
    match name {
        "enter" => KeyCode::Enter.into(),
        "esc" => KeyCode::Esc.into(),
        "tab" => KeyCode::Tab.into(),
        "up" => KeyCode::Up.into(),
        "down" => KeyCode::Down.into(),
        "left" => KeyCode::Left.into(),
        "right" => KeyCode::Right.into(),
        "delete" => KeyCode::Delete.into(),
        "end" => KeyCode::End.into(),
        "pgdn" => KeyCode::PageDown.into(),
        "lt" => KeyCode::Char('<').into(),
        _ => KeyEvent::new(KeyCode::Char(name.strip_prefix("c-").unwrap().parse().unwrap()), KeyModifiers::CONTROL),
    }
}
