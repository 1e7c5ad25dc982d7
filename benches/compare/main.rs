//! Times motifdeck beside its peers, and prints Markdown tables. After `benches/setup.sh`:
//!
//!     cargo bench --bench compare [-- GROUP...]

mod annotation;
mod batch;
mod discovery;
mod extremes;
mod inputs;
mod libraries;
mod measure;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/app/pty.rs"]
mod pty;
mod rescan;
mod scaling;
mod similar;
mod tenfold;
mod variants;
mod workbench;

fn main() {
    let groups: &[(&str, fn())] = &[
        ("rescan", rescan::all),
        ("files", batch::file_to_file),
        ("library", batch::library),
        ("homer", libraries::beside_homer),
        ("discovery", discovery::beside_homer),
        ("similar", similar::beside_memelite),
        ("variants", variants::all),
        ("records", batch::per_record),
        ("annotation", annotation::reading),
        ("resources", batch::resources),
        ("extremes", extremes::all),
        ("workbench", workbench::responses),
        ("genome", workbench::whole_genome),
        ("commands", scaling::commands),
        ("views", scaling::views),
        ("capped", tenfold::capped),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let names: Vec<&str> = groups.iter().map(|group| group.0).collect();
    assert!(wanted.iter().all(|name| names.contains(&&**name)), "the groups are {}", names.join(", "));
    for (name, run) in groups.iter().filter(|group| wanted.is_empty() || wanted.iter().any(|name| name == group.0)) {
        println!("\n### {name}\n");
        run();
    }
}
