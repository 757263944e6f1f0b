//! Verifies a file of fixed-length or variable records against its layout.

mod columns;
mod figures;
mod groups;
mod lengths;
mod resemblance;
mod rules;
mod values;
mod walker;

pub use figures::{Trouble, compute};
pub use resemblance::resemblance;
pub use walker::Walker;

use super::{Body, Verified, in_encoding, ranges};
use crate::{
    fields::{encoding::Encoding, guess},
    findings::catalogue::{drop, fixed as say},
    frame::{
        content::Content,
        fixed::{Framing, Shape},
    },
    host::{Attempt, Host, Stage},
    layout::{Layout, Role, Rule},
    plan::profile::Profile,
    report::Reading,
    table::Table,
};
use std::sync::Arc;

/// The encoding that needs no guess from `chardetng`: the stated one, EBCDIC, or that of text among binary fields.
fn settled_encoding(layout: &Layout, profile: &Profile, content: &Content) -> Option<Encoding> {
    profile
        .encoding()
        .or_else(|| guess::looks_ebcdic(&content.head, layout.has_binary_fields()).then_some(Encoding::CP037))
}

pub async fn verify(
    host: &dyn Host,
    content: &mut Content,
    layout: &Arc<Layout>,
    profile: &Profile,
) -> Attempt<Verified> {
    content
        .widen_head(host, 3 * layout.longest() + profile.records().skip_start.unwrap_or(0).min(1 << 24) as usize)
        .await?;
    let mut settled = settled_encoding(layout, profile, content);
    if settled.is_none() && layout.has_binary_fields() {
        settled = Some(walker::guess_among_binary(layout, profile, content));
    }
    let mut verified = in_encoding(host, content, settled, async |content, encoding| {
        read(host, content, layout, profile, encoding).await
    })
    .await?;
    verified.reading.encoding_guessed = profile.encoding.is_none();
    Ok(verified)
}

async fn read(
    host: &dyn Host,
    content: &Content,
    layout: &Arc<Layout>,
    profile: &Profile,
    encoding: Encoding,
) -> Attempt<Verified> {
    let tail = content
        .tail(
            host,
            (64 << 10) + 2 * layout.longest() as u64 + u64::from(profile.records().skip_end.unwrap_or(0).min(1 << 24)),
        )
        .await?;
    let mut notes = Vec::new();
    let shape = Arc::new(Shape::probe(layout, profile, encoding, content, &tail, &mut notes)?);
    if shape.start >= shape.end {
        return Err(drop::empty_file().into());
    }
    host.begin(Stage::Verify, &content.name, content.blob.size);
    let walker = Walker { shape: shape.clone() };
    let (state, parts) = ranges::walk(host, &walker, walker.start()).await?;
    let counts = state.cursor.counts.clone();
    let mut verified = walker.finish(state);
    let layout = &shape.layout;
    let unchecked = layout.kinds.iter().flat_map(|kind| {
        kind.checks
            .iter()
            .filter(|check| matches!(check.rule, Rule::Unchecked))
            .map(|check| say::trailer_unchecked(&kind.fields[check.field].name))
    });
    verified.findings.extend(unchecked.chain(notes));
    let count = |test: fn(Role) -> bool| {
        layout.kinds.iter().zip(&counts).filter(|(kind, _)| test(kind.role)).map(|(_, count)| count).sum()
    };
    let is_text = !layout.has_binary_fields()
        && matches!(shape.framing, Framing::Lines(_) | Framing::Fixed(_))
        && profile.records.is_none();
    Ok(Verified {
        reading: Reading::fixed(&shape),
        records: count(|role| role == Role::Data),
        all_records: count(|role| role != Role::Filler),
        counted: say::counted_data(),
        tables: Table::of_records(&shape, &parts, &counts),
        extents: parts.iter().map(|part| part.extent).collect(),
        text: is_text.then_some(encoding),
        body: Body::Fixed(shape, parts),
        ..verified
    })
}
