//! Watching an inbox folder.
