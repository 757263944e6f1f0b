//! Parses, verifies, transcodes and reconciles batch interface files.
//!
//! The crate does no IO. A [`host::Host`] fetches bytes, keeps outputs and runs jobs; every decision is made here.
//! Questionable data gives [`Finding`]s in a [`Report`](report::Report), never an error or a panic.
#![warn(missing_docs)]
#![forbid(unsafe_code)]
// A finding is large, and is the error of readers that run once for a file.
#![allow(clippy::result_large_err)]

mod export;
mod fields;
mod findings;
mod frame;
pub mod host;
pub mod layout;
pub mod limits;
mod plan;
mod reconcile;
pub mod reformat;
pub mod report;
mod run;
pub mod step;
mod table;
mod verify;
pub mod view;
pub mod watch;
mod write;
mod x12;

pub use fields::date::Date;
pub use findings::{Finding, Rule, Severity, Text, rules};
pub use plan::{Entry, Request, Setup, profile};
pub use run::{Download, OutputKind, Run, Tree, check};
