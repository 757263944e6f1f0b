//! A user's program: it checks the folder that it is given, and writes one table.

use tallyline::{Date, step::Step};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut step = Step::new(Date::new(2026, 10, 1).ok_or("no such day")?);
    for entry in std::fs::read_dir(std::env::args().nth(1).ok_or("no folder")?)? {
        let entry = entry?;
        step.add(&entry.file_name().to_string_lossy(), std::fs::read(entry.path())?);
    }
    let mut checked = step.run()?;
    assert!(checked.is_accepted(), "{:#?}", checked.report().lines());
    std::fs::write("data.parquet", checked.output("files/ORDERS_20260914.dat/data.parquet")?)?;
    Ok(())
}
