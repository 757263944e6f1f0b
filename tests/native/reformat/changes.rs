//! A file is read once to verify it and again to reformat it.

use super::{OUTPUT, job};
use pollster::block_on;
use std::ops::Range;
use tallyline::host::{Blob, Host, Memory, Result, Source, Stage, Task, async_trait};

/// Rewrites the first file once it has been verified.
struct Rewriting(Memory, &'static str);

#[async_trait(?Send)]
impl Host for Rewriting {
    fn open(&self, blob: Blob, range: Range<u64>) -> Result<Box<dyn Source + '_>> {
        self.0.open(blob, range)
    }

    async fn store(&self, bytes: &[u8]) -> Result<Blob> {
        self.0.store(bytes).await
    }

    fn join(&self, pieces: &[Blob]) -> Result<Blob> {
        self.0.join(pieces)
    }

    async fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        self.0.run(tasks).await
    }

    fn begin(&self, stage: Stage, _: &str, _: u64) {
        if stage == Stage::Write {
            self.0.replace(Blob::default(), self.1);
        }
    }
}

#[test]
fn a_file_that_changes_before_it_is_reformatted_fails() {
    for statements in [" OPTION COPY", " OPTION COPY,STOPAFT=1", " SORT FIELDS=(1,2,CH,A)"] {
        for other in ["b2\na1\nc4\n", "b2-a1-c3\n", "b2\n"] {
            let host = Rewriting(Memory::default(), other);
            let run = block_on(tallyline::check(&host, &job(statements, "b2\na1\nc3\n").request(&host.0))).unwrap();
            assert!(run.report().files[0].findings.iter().any(|finding| finding.rule == "input-changed"), "{other}");
            assert!(run.downloads().iter().all(|download| download.path != OUTPUT));
        }
    }
}
