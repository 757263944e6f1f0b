//! The cycle's promises: results never depend on how a file is read, damage never passes, and outputs are safe.

mod damage;
mod outputs;
mod plain_reading;
pub mod sample;
mod splitting;
mod streaks;
