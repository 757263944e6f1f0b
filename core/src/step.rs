//! The core as one step of a pipeline.
