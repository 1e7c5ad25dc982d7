//! The program as users meet it: commands, sessions, screens, and the real binary in a terminal.
#![cfg(feature = "app")]

mod commands;
mod driver;
mod editing;
mod enrichment;
mod evidence_views;
mod footprints;
mod genes;
mod hit_list;
mod locus;
mod logo;
mod manual;
mod memory;
mod menus;
mod packing;
mod pty;
mod random_use;
mod regions;
mod screens;
mod sessions;
mod settings_pane;
mod shown;
mod spot_checks;
mod storage;
mod studies;
mod support;
mod terminal;
mod variants;
