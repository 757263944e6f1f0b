//! Judges a file's encoding by its text fields alone: packed numbers and descriptors can hold any byte.

use crate::{
    fields::{
        encoding::Encoding,
        guess::{self, Sample},
    },
    frame::{
        content::Content,
        fixed::{Reader, Scratch, Shape},
    },
    host::Window,
    layout::Layout,
    plan::profile::Profile,
};
use std::sync::Arc;

const ENOUGH_BYTES: usize = 4096;

/// The encoding that needs no sample of the whole file: the stated one, EBCDIC, or that of text among binary fields.
pub fn settled_encoding(layout: &Arc<Layout>, profile: &Profile, content: &Content) -> Option<Encoding> {
    let known = profile.encoding().or_else(|| is_ebcdic(layout, profile, content).then_some(Encoding::CP037));
    known.or_else(|| layout.has_binary_fields().then(|| among_binary(layout, profile, content)))
}

fn is_ebcdic(layout: &Arc<Layout>, profile: &Profile, content: &Content) -> bool {
    let binary = layout.has_binary_fields();
    if !binary && guess::looks_ebcdic(&content.head, false) {
        return true;
    }
    let mut text = Vec::new();
    // Records that EBCDIC finds no code for speak against it, or one that had a code by chance would decide alone.
    each_text(layout, profile, content, Encoding::CP037, true, |field| {
        // Low values pad text in any encoding.
        text.extend(field.iter().filter(|&&byte| byte != 0));
        text.len() < ENOUGH_BYTES
    });
    if text.is_empty() { binary && guess::looks_ebcdic(&content.head, true) } else { guess::fields_look_ebcdic(&text) }
}

/// `chardetng`'s guess for a file whose other bytes are no text.
fn among_binary(layout: &Arc<Layout>, profile: &Profile, content: &Content) -> Encoding {
    let mut sample = Sample::default();
    each_text(layout, profile, content, Encoding::UTF_8, false, |field| {
        sample.take(field, true);
        !sample.is_enough()
    });
    sample.guess()
}

/// Visits the text and written numbers of the head's records, as that encoding frames them, until `visit` says false.
/// With `strays`, a record of no kind is visited whole.
fn each_text(
    layout: &Arc<Layout>,
    profile: &Profile,
    content: &Content,
    encoding: Encoding,
    strays: bool,
    mut visit: impl FnMut(&[u8]) -> bool,
) {
    let Ok(shape) = Shape::probe(layout, profile, encoding, content, &[], &mut Vec::new()) else { return };
    let mut window = Window { bytes: &content.head, offset: 0, last: content.is_at_hand() };
    Reader::new(&shape).each(&mut window, &mut shape.cursor(), &mut Scratch::default(), |seen, record, _| {
        let Some(record) = record else {
            return !strays || visit(&seen.window.bytes[seen.frame.start..][..seen.frame.length]);
        };
        let mut fields = record.kind.fields.iter().enumerate();
        fields.all(|(at, field)| field.filler || !field.kind.is_text() || visit(record.field(at)))
    });
}
