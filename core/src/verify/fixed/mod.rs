//! Verifies a file of fixed-length or variable records against its layout.

mod columns;
mod drift;
mod encoding;
mod figures;
mod groups;
mod lengths;
mod resemblance;
mod rules;
mod values;
mod walker;

pub use encoding::settled_encoding;
pub use figures::{Trouble, compute};
pub use resemblance::resemblance;
pub use walker::Walker;

use super::{Body, Verified, in_encoding, ranges};
use crate::{
    fields::encoding::Encoding,
    findings::{
        Finding,
        catalogue::{drop, fixed as say},
    },
    frame::{
        content::Content,
        fixed::{Framing, Shape},
    },
    host::{Attempt, Host, Stage},
    layout::{Layout, Role, Rule},
    plan::profile::{CopybookSettings, Occurs, Profile, Widths},
    report::Reading,
    table::Table,
};
use std::sync::Arc;

pub async fn verify(
    host: &dyn Host,
    content: &mut Content,
    layout: &Arc<Layout>,
    profile: &Profile,
) -> Attempt<Verified> {
    content
        .widen_head(host, 3 * layout.longest() + profile.records().skip_start.unwrap_or(0).min(1 << 24) as usize)
        .await?;
    let settled = settled_encoding(layout, profile, content);
    let mut verified = in_encoding(host, content, settled, async |content, encoding| {
        as_meant(layout, profile, async |layout, profile| read(host, content, layout, profile, encoding).await).await
    })
    .await?;
    verified.reading.encoding_guessed = profile.encoding.is_none();
    Ok(verified)
}

/// What was assumed where the layout and profile are silent must not fail a file that is sound without it.
async fn as_meant(
    layout: &Arc<Layout>,
    profile: &Profile,
    read: impl AsyncFn(&Arc<Layout>, &Profile) -> Attempt<Verified>,
) -> Attempt<Verified> {
    let mut verified = read(layout, profile).await?;
    let has = |verified: &Verified, rule: &str| verified.findings.iter().any(|finding| finding.rule == rule);
    if let Some(cautious) = &layout.cautious
        && (has(&verified, "bad-number") || has(&verified, "record-length"))
    {
        verified = read(cautious, profile).await?;
    }
    let is_compact = matches!(&verified.body, Body::Fixed(shape, _) if shape.compact);
    let varies = layout.kinds.iter().any(|kind| !kind.repeats.is_empty());
    if varies && is_compact && profile.copybook().occurs.is_none() && has(&verified, "record-length") {
        let copybook = Some(CopybookSettings { occurs: Some(Occurs::All), ..profile.copybook() });
        let roomy = read(layout, &Profile { copybook, ..profile.clone() }).await?;
        if !roomy.findings.iter().any(Finding::is_error) {
            return Ok(roomy);
        }
    }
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
    // Stated widths settle what the spaces before a field only suggest.
    verified.findings.retain(|finding| profile.widths != Some(Widths::Bytes) || !drift::is_suggested(finding));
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
