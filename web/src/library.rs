//! What the npm package asks of a session, beyond what the page does.

use crate::{
    convert::{Answer, from_js},
    session::Session,
};
use tallyline::OutputKind;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Session {
    /// What the native host would exit with.
    pub fn status(&mut self) -> Answer<u8> {
        Ok(self.parts()?.1.report().exit_status())
    }

    /// The result tree with these kinds of output, or with the default ones.
    #[wasm_bindgen(unchecked_return_type = "Map<string, Blob>")]
    pub async fn tree(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "OutputKind[] | undefined")] kinds: JsValue,
    ) -> Answer {
        let kinds: Option<Vec<OutputKind>> = from_js(kinds)?;
        let (host, run) = self.parts()?;
        let files = js_sys::Map::new();
        for (path, blob) in run.tree(host, kinds.as_deref().unwrap_or(&OutputKind::DEFAULT), &|_| None).await?.files {
            files.set(&path.into(), &host.get(blob)?.into());
        }
        Ok(files.into())
    }
}
