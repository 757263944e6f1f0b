//! `differences.csv` and `recon.csv`.

use super::{
    differences::{Differences, changed_columns, kind},
    pairing::Form,
    spill::Entry,
};
use crate::{
    export::{
        assemble,
        text::{spreadsheet_cell, spreadsheet_line},
    },
    host::{Blob, Host, Input, Job, Result, Writer, run_jobs},
    report::Reconciliation,
};
use serde::{Deserialize, Serialize};

pub fn recon_csv(reconciliation: &Reconciliation) -> Vec<u8> {
    let mut out = b"item,source,target,diff,result\n".to_vec();
    for row in &reconciliation.rows {
        spreadsheet_line(&mut out, [&row.item, &row.source, &row.target, &row.diff, row.result.word()]);
    }
    out
}

impl Differences {
    /// A line for each record: its kind, its places, the fields that changed, and each field in the source and the target.
    pub async fn to_csv(&self, host: &dyn Host) -> Result<Blob> {
        let mut heading = Vec::new();
        let own = ["kind", "source_record", "target_record", "changed_fields"].map(str::to_owned);
        let sides = self
            .form
            .columns
            .iter()
            .flat_map(|column| ["source", "target"].map(|side| format!("{} ({side})", column.name)));
        spreadsheet_line(&mut heading, own.into_iter().chain(sides));
        let pieces =
            run_jobs(host, self.volumes.iter().map(|volume| Listing { blob: volume.blob, form: self.form.clone() }))
                .await?;
        assemble(host, heading, pieces).await
    }

    pub fn size(&self) -> u64 {
        self.volumes.iter().map(|volume| volume.blob.size).sum()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Listing {
    blob: Blob,
    form: Form,
}

impl Job for Listing {
    const NAME: &'static str = "list";
    type Done = Blob;

    fn reads(&self) -> Vec<Blob> {
        vec![self.blob]
    }

    async fn run(self, host: &dyn Host) -> Result<Blob> {
        let (mut input, mut writer, mut names) = (Input::whole(host, self.blob), Writer::new(host), Vec::new());
        while input.more().await? {
            let (out, mut used) = (&mut writer.bytes, 0);
            for (_, entry) in Entry::all(input.window().bytes) {
                used += entry.size();
                out.extend_from_slice(["missing,", "extra,", "changed,"][kind(&entry) as usize].as_bytes());
                for place in entry.numbers {
                    if place > 0 {
                        out.extend_from_slice(itoa::Buffer::new().format(place).as_bytes());
                    }
                    out.push(b',');
                }
                names.clear();
                for at in changed_columns(entry) {
                    names.extend_from_slice(self.form.columns[at].name.as_bytes());
                    names.push(b' ');
                }
                spreadsheet_cell(out, names.trim_ascii_end());
                let mut sides = entry.records.map(Form::values);
                for column in 0..self.form.columns.len() {
                    for values in &mut sides {
                        out.push(b',');
                        spreadsheet_cell(out, &self.form.show(column, values.next().unwrap_or_default()));
                    }
                }
                out.push(b'\n');
            }
            input.consume(used);
            writer.relieve().await?;
        }
        writer.finish().await
    }
}
