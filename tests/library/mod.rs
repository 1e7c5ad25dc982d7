//! The library against independent answers: textbook numbers, enumeration and plain loops.

mod backgrounds;
mod changes;
mod cutoffs;
mod dense;
mod edits;
mod engine;
mod evaluation;
mod faint;
mod fixtures;
mod inspection;
mod instances;
mod matrices;
mod plain;
mod planted;
mod plots;
mod pvalues;
mod repeats;
mod same_site;
mod sampler;
mod sequences;
mod shuffle;
mod similarity;
mod sweep;
mod thinning;
mod variants;
mod words;
