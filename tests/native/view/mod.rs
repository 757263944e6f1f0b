//! What the workbench is shown: rows, bytes, searches, summaries and layouts to edit.

mod bytes;
mod editor;
mod proposals;
mod rows;

use crate::support::Files;
use pollster::block_on;
use tallyline::{
    Request, Run,
    host::Memory,
    view::{Filter, RowView, Rowset},
};

const ORDERS: &str = "ORDERS_20260914.dat";

/// A checked drop that can be asked about.
struct Bench {
    host: Memory,
    request: Request,
    run: Run,
}

impl Bench {
    fn new(files: &Files) -> Bench {
        Bench::on(Memory::default(), files)
    }

    fn on(host: Memory, files: &Files) -> Bench {
        let request = files.request(&host);
        Bench { run: block_on(tallyline::check(&host, &request)).unwrap(), host, request }
    }

    /// The main table of a file, with a filter on a column if one is given.
    fn rowset(&self, file: &str, filter: Option<(usize, &str)>) -> Rowset {
        let view = block_on(self.run.view(&self.host, file)).unwrap();
        let table = view.tables.iter().position(|table| table.main).unwrap();
        Rowset { file: file.into(), table, filter: filter.map(|(column, text)| Filter { column, text: text.into() }) }
    }

    fn rows(&mut self, rowset: &Rowset, first: u64, count: usize) -> (Vec<RowView>, u64) {
        block_on(self.run.rows(&self.host, rowset, first, count)).unwrap()
    }
}

/// The values of order `i`, in the layout of the good fixture.
fn order(i: u64) -> [String; 6] {
    let buyer = ["NORTHWIND", "BLUEHILL", "", "NORTHWIND"][i as usize % 4];
    [
        format!("A{i:09}"),
        "20260914".into(),
        buyer.into(),
        format!("IT-{}", i % 7),
        (i % 50).to_string(),
        (i * 100).to_string(),
    ]
}

/// The same orders as a fixed-length file and as `other.csv`. In both, order `i` is record `i + 2`.
fn orders(count: u64) -> Files {
    let (mut fixed, mut csv) = (format!("{:64}\n", "H20260914SEOUL"), "no,date,buyer,item,units,amount\n".to_owned());
    for values in (0..count).map(order) {
        let [no, date, buyer, item, units, amount] = &values;
        fixed += &format!("D{no}{date}{buyer:20}{item:8}{units:0>5}{amount:0>12}\n");
        csv += &(values.join(",") + "\n");
    }
    fixed += &format!("T{count:09}{:015}{:39}\n", (0..count).sum::<u64>() * 100, "");
    Files::fixture("good").without("ORDERS_20260914.csv").with(ORDERS, fixed).with("other.csv", csv)
}
