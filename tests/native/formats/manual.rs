//! The examples in the manual do what it says.

use super::*;

/// The text of each fenced block in this language.
fn blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn each_layout_passes_its_file_and_fails_it_without_a_record() {
    let page = include_str!("../../../docs/layouts.md");
    let (layouts, files) = (blocks(page, "markdown"), blocks(page, "text"));
    assert_eq!((layouts.len(), files.len()), (3, 3));
    for (layout, data) in layouts.into_iter().zip(files) {
        assert_passes(&laid_out("layout.md", layout, data));
        let mut lines = lines(data.as_bytes());
        lines.remove(2);
        assert_eq!(laid_out("layout.md", layout, lines.concat()).check().file("x.dat").verdict, Verdict::Failed);
    }
}

#[test]
fn the_copybook_and_its_profile_read_the_sample() {
    let page = include_str!("../../../docs/copybooks.md");
    let files = Files::fixture("copybook").with("postings.cpy", blocks(page, "cobol")[0]);
    assert_passes(&files.with("tallyline.toml", blocks(page, "toml")[0]));
}
