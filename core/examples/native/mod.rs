//! Files and threads for the core. Nothing here decides anything.

pub mod disk;
pub mod folder;
pub mod inbox;
mod scratch;
pub mod watch;
