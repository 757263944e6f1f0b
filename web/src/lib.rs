//! The core for JavaScript. It converts values and reads Blobs; it decides nothing.

mod convert;
mod host;
mod library;
mod reformat;
mod session;
mod watch;
mod workbench;
