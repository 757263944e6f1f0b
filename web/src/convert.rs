//! Values across the boundary, as plain objects with `null` for what is absent.

use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

pub type Answer<T = JsValue> = Result<T, JsError>;

pub fn to_js(value: &impl Serialize) -> Answer {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Answer<T> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

/// The local date.
pub fn today() -> Answer<tallyline::Date> {
    let now = js_sys::Date::new_0();
    tallyline::Date::new(now.get_full_year(), now.get_month() + 1, now.get_date())
        .ok_or_else(|| JsError::new("the clock is wrong"))
}
