//! The values that a written file needs besides its tables.

use super::{
    form::{Form, Given, Otherwise},
    gather,
};
use crate::{
    host::Result,
    layout::{Role, builtin::FORMATS},
    report::data,
    run::Run,
};
use serde::{Deserialize, Serialize};

data! {
    /// A field of a header or trailer that no table and no rule fills.
    pub struct HeaderField {
        /// Its key in the profile's `header`.
        pub key: String,
        /// The record that it is in.
        pub record: String,
        /// Its type, as the layout names it.
        pub kind: String,
        /// Its width.
        pub length: u32,
        /// As the layout describes it.
        pub description: String,
        /// Nothing is written until it is given.
        pub required: bool,
        /// What the profile gives.
        pub value: Option<String>,
    }
}

/// The names that a profile's `layout` can have without a file.
pub fn builtin_formats() -> impl Iterator<Item = &'static str> {
    FORMATS.into_iter().map(|(name, _)| name)
}

impl Run {
    /// The fields that `header` can give for a table that is to be written. A file that is not has none.
    pub fn header_fields(&self, file: &str) -> Result<Vec<HeaderField>> {
        let (at, mut fields) = (self.index(file)?, Vec::<HeaderField>::new());
        let Some((layout, profile)) = &self.files[at].plan.write_as else { return Ok(fields) };
        let members = gather(&self.files).into_iter().find(|members| members.iter().any(|(member, _)| *member == at));
        let given = Given(profile.write.as_ref().and_then(|write| write.header.as_ref()));
        for kind in layout.kinds.iter().filter(|kind| matches!(kind.role, Role::Header | Role::Trailer)) {
            // The first form of a record stands for the others.
            if members.iter().flatten().any(|(_, name)| *name == kind.name)
                || fields.iter().any(|field| field.record == kind.name)
            {
                continue;
            }
            let slots = Form::new(layout, kind, None, &given).slots.into_iter();
            fields.extend(slots.filter(|slot| matches!(slot.otherwise, Otherwise::Blank | Otherwise::Missing)).map(
                |slot| {
                    let is_shared = layout
                        .kinds
                        .iter()
                        .any(|other| other.name != kind.name && other.field_named(&slot.field.name).is_some());
                    let usual =
                        if is_shared { format!("{}.{}", kind.name, slot.field.name) } else { slot.field.name.clone() };
                    // The profile may spell it otherwise, and a second spelling would not replace the first.
                    let spelled = given.entry(kind, slot.index).filter(|(key, _)| !is_shared || key.contains('.'));
                    HeaderField {
                        key: spelled.map_or(usual, |(key, _)| key.clone()),
                        record: kind.name.clone(),
                        kind: slot.field.type_name.clone(),
                        length: slot.field.length,
                        description: slot.field.description.clone(),
                        required: slot.otherwise == Otherwise::Missing,
                        value: slot.given.map(str::to_owned),
                    }
                },
            ));
        }
        Ok(fields)
    }
}
