//! The viewer, the layout editor and the profile form.

use crate::{
    convert::{Answer, from_js, to_js},
    session::Session,
};
use tallyline::{Setup, layout::Draft, view};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(unchecked_return_type = "FileView")]
    pub async fn view(&mut self, file: String) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.view(host, &file).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "[RowView[], number]")]
    pub async fn rows(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Rowset")] rowset: JsValue,
        first: f64,
        count: usize,
    ) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.rows(host, &from_js(rowset)?, first as u64, count).await?)
    }

    #[wasm_bindgen(js_name = rowAt, unchecked_return_type = "[number, boolean]")]
    pub async fn row_at(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Rowset")] rowset: JsValue,
        record: f64,
    ) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.row_at(host, &from_js(rowset)?, record as u64).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "Hit | null")]
    pub async fn find(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Rowset")] rowset: JsValue,
        text: String,
        from: f64,
    ) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.find(host, &from_js(rowset)?, &text, from as u64).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "ColumnSummary[]")]
    pub async fn summarise(&mut self, #[wasm_bindgen(unchecked_param_type = "Rowset")] rowset: JsValue) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.summarise(host, &from_js(rowset)?).await?)
    }

    #[wasm_bindgen(js_name = rawRecords, unchecked_return_type = "RawRecord[]")]
    pub async fn raw_records(&mut self, file: String, first: f64, count: usize) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.raw_records(host, &file, first as u64, count, 0).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "RawRecord | null")]
    pub async fn excerpt(&mut self, file: String, record: Option<f64>, offset: Option<f64>) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.excerpt(host, &file, record.map(|record| record as u64), offset.map(|offset| offset as u64)).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "[Difference[], number]")]
    pub async fn differences(
        &mut self,
        file: String,
        #[wasm_bindgen(unchecked_param_type = "DifferenceKind | null")] kind: JsValue,
        #[wasm_bindgen(unchecked_param_type = "number | null")] column: JsValue,
        first: f64,
        count: usize,
    ) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.differences(host, &file, from_js(kind)?, from_js(column)?, first as u64, count).await?)
    }

    #[wasm_bindgen(js_name = proposeKey)]
    pub async fn propose_key(&mut self, file: String) -> Answer<Vec<String>> {
        let (host, run) = self.parts()?;
        Ok(run.propose_key(host, &file).await?)
    }

    #[wasm_bindgen(js_name = layoutToEdit, unchecked_return_type = "EditedLayout")]
    pub async fn layout_to_edit(&mut self, file: String, afresh: bool) -> Answer {
        let files = self.files.clone();
        let (host, run) = self.parts()?;
        to_js(&if afresh {
            run.propose_layout(host, &file).await?
        } else {
            run.layout_to_edit(host, &file, &files).await?
        })
    }

    #[wasm_bindgen(unchecked_return_type = "LayoutPreview")]
    pub async fn preview(
        &mut self,
        file: String,
        #[wasm_bindgen(unchecked_param_type = "Draft")] draft: JsValue,
    ) -> Answer {
        let (host, run) = self.parts()?;
        to_js(&run.preview(host, &file, &from_js(draft)?).await?)
    }

    #[wasm_bindgen(js_name = readPasted, unchecked_return_type = "{ Ok: Draft } | { Err: Finding }")]
    pub fn read_pasted(&self, text: &str) -> Answer {
        to_js(&Draft::from_pasted(text))
    }

    #[wasm_bindgen(js_name = layoutText)]
    pub fn layout_text(&self, #[wasm_bindgen(unchecked_param_type = "Draft")] draft: JsValue) -> Answer<String> {
        Ok(from_js::<Draft>(draft)?.to_markdown())
    }

    #[wasm_bindgen(js_name = setupOf, unchecked_return_type = "FileSetup")]
    pub fn setup_of(&mut self, file: &str) -> Answer {
        to_js(&self.parts()?.1.setup_of(file)?)
    }

    /// The profile as TOML, or why it cannot be used, for `file` if one is given.
    #[wasm_bindgen(js_name = profileText, unchecked_return_type = "{ Ok: string } | { Err: Finding }")]
    pub fn profile_text(
        &self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "Profile")] profile: JsValue,
        file: Option<String>,
    ) -> Answer {
        to_js(&view::profile_text(name, &from_js(profile)?, file.as_deref()))
    }

    pub fn claims(&self, #[wasm_bindgen(unchecked_param_type = "Setup")] setup: JsValue, file: &str) -> Answer<bool> {
        Ok(from_js::<Setup>(setup)?.claims(file))
    }

    pub fn encodings(&self) -> Vec<String> {
        view::encodings().into_iter().map(str::to_owned).collect()
    }
}
