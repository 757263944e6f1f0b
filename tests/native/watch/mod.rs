use crate::support::Files;

/// A drop that shows each rule of this topic.
pub fn rule_fixtures() -> Vec<(&'static str, Files)> {
    Vec::new()
}
