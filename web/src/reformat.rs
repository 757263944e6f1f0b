//! The editor of DFSORT statements, and the form that writes an interface file.

use crate::{
    convert::{Answer, from_js, to_js},
    session::Session,
};
use tallyline::reformat;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = previewStatements, unchecked_return_type = "StatementsPreview")]
    pub async fn preview_statements(
        &mut self,
        file: String,
        text: String,
        #[wasm_bindgen(unchecked_param_type = "Profile")] profile: JsValue,
    ) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.preview_statements(host, &file, &text, from_js(profile)?).await?)
    }

    #[wasm_bindgen(js_name = suggestStatements, unchecked_return_type = "{ Ok: string } | { Err: Finding }")]
    pub async fn suggest_statements(
        &mut self,
        file: String,
        #[wasm_bindgen(unchecked_param_type = "Profile")] profile: JsValue,
    ) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.suggest_statements(host, &file, from_js(profile)?).await?)
    }

    #[wasm_bindgen(js_name = statementsOf)]
    pub fn statements_of(&mut self, file: &str) -> Answer<Option<String>> {
        Ok(self.parts()?.1.statements_of(file)?)
    }

    #[wasm_bindgen(js_name = headerFields, unchecked_return_type = "HeaderField[]")]
    pub fn header_fields(&mut self, file: &str) -> Answer {
        to_js(&self.parts()?.1.header_fields(file)?)
    }

    pub fn products(&mut self, file: &str) -> Answer<Vec<String>> {
        Ok(self.parts()?.1.products(file)?)
    }

    #[wasm_bindgen(js_name = builtinFormats)]
    pub fn builtin_formats(&self) -> Vec<String> {
        reformat::builtin_formats().map(str::to_owned).collect()
    }
}
