//! The core on fixtures, through a host with no IO.

mod arrivals;
mod cycle;
mod formats;
mod library;
mod reconcile;
mod reformat;
mod rules;
mod support;
mod view;
mod watch;
mod x12;
