//! What the workbench shows.
