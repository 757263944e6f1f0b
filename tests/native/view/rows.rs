//! Paging, searching, filtering and summarising, however the file was split for verification.

use super::{Bench, ORDERS, order, orders};
use crate::support::Files;
use pollster::block_on;
use tallyline::{host::Memory, report::Verdict, view::Rowset};

const COUNT: u64 = 3000;

fn on_each_file(test: impl Fn(&mut Bench, &str)) {
    for host in [Memory::default(), Memory::splitting(1000, 7000)] {
        let mut bench = Bench::on(host, &orders(COUNT));
        [ORDERS, "other.csv"].into_iter().for_each(|file| test(&mut bench, file));
    }
}

#[test]
fn any_page_holds_the_rows_at_that_place() {
    on_each_file(|bench, file| {
        let rowset = bench.rowset(file, None);
        for first in (0..COUNT + 100).step_by(97) {
            let (rows, count) = bench.rows(&rowset, first, 150);
            let got: Vec<_> = rows.into_iter().map(|row| (row.record, row.cells)).collect();
            let wanted: Vec<_> = (first..COUNT.min(first + 150)).map(|i| (i + 2, order(i).to_vec())).collect();
            assert_eq!((got, count), (wanted, COUNT), "{file} from {first}");
        }
    });
}

#[test]
fn a_record_leads_to_its_row_or_the_nearest() {
    on_each_file(|bench, file| {
        let (all, some) = (bench.rowset(file, None), bench.rowset(file, Some((2, "blue"))));
        let mut row_at = |rowset: &Rowset, record| block_on(bench.run.row_at(&bench.host, rowset, record)).unwrap();
        for i in (0..COUNT).step_by(53) {
            assert_eq!(row_at(&all, i + 2), (i, true));
            assert_eq!(row_at(&some, i + 2), (((i + 2) / 4).min(COUNT / 4 - 1), i % 4 == 1), "{file} {i}");
        }
        assert_eq!([row_at(&all, 1), row_at(&all, COUNT + 9)], [(0, false), (COUNT - 1, false)]);
    });
}

#[test]
fn a_search_finds_the_next_hit_in_any_letter_case() {
    on_each_file(|bench, file| {
        let rowset = bench.rowset(file, None);
        let mut find = |text, from| {
            let hit = block_on(bench.run.find(&bench.host, &rowset, text, from)).unwrap();
            hit.map(|hit| (hit.row, hit.record, hit.column))
        };
        assert_eq!(find("a000002999", 0), Some((2999, 3001, 0)));
        assert_eq!(find("bluehill", 1001), Some((1001, 1003, 2)));
        assert_eq!(find("bluehill", 1002), Some((1005, 1007, 2)));
        assert_eq!(find("=250000", 0), Some((2500, 2502, 5)));
        assert_eq!([find("A000000005", 6), find("nowhere", 0)], [None, None]);
    });
}

#[test]
fn a_filter_keeps_exactly_the_rows_that_pass() {
    type Passes = fn(&u64) -> bool;
    let filters: [(usize, &str, Passes); 6] = [
        (2, "wind", |i| [0, 3].contains(&(i % 4))),
        (2, "=", |i| i % 4 == 2),
        (4, "=7", |i| i % 50 == 7),
        (4, "< 10", |i| i % 50 < 10),
        (5, ">299000", |i| *i > 2990),
        (0, "nowhere", |_| false),
    ];
    on_each_file(|bench, file| {
        for (column, text, passes) in filters {
            let (rows, count) = bench.rows(&bench.rowset(file, Some((column, text))), 0, COUNT as usize);
            let wanted: Vec<_> = (0..COUNT).filter(passes).map(|i| (i + 2, order(i).to_vec())).collect();
            assert_eq!(count, wanted.len() as u64, "{file} {text}");
            assert_eq!(rows.into_iter().map(|row| (row.record, row.cells)).collect::<Vec<_>>(), wanted);
        }
    });
}

#[test]
fn a_summary_is_exact_or_says_that_it_is_not() {
    on_each_file(|bench, file| {
        let (all, some) = (bench.rowset(file, None), bench.rowset(file, Some((5, "<300"))));
        let summary = block_on(bench.run.summarise(&bench.host, &all)).unwrap();
        let (number, buyer, amount) = (&summary[0], &summary[2], &summary[5]);
        assert_eq!((buyer.blanks, buyer.exact, &buyer.total), (750, true, &None));
        assert_eq!(buyer.commonest, [("NORTHWIND".to_owned(), 1500), ("BLUEHILL".to_owned(), 750)]);
        let figures = [&amount.minimum, &amount.maximum, &amount.total].map(Option::as_deref);
        assert_eq!(figures, ["0", "299900", "449850000"].map(Some));
        assert_eq!((number.maximum.as_deref(), number.exact), (Some("A000002999"), false));
        assert_eq!(block_on(bench.run.summarise(&bench.host, &some)).unwrap()[5].total.as_deref(), Some("300"));
    });
}

#[test]
fn a_failed_file_shows_its_bad_rows_and_has_no_false_total() {
    let mut files = orders(10);
    files.0.get_mut(ORDERS).unwrap()[4 * 65 + 52] = b'O';
    let mut bench = Bench::new(&files);
    assert_eq!(bench.run.report().files[0].verdict, Verdict::Failed);
    let rowset = bench.rowset(ORDERS, None);
    let (rows, count) = bench.rows(&rowset, 3, 1);
    assert_eq!((count, rows[0].record, rows[0].cells[5].as_str()), (10, 5, "O00000000300"));
    assert_eq!(block_on(bench.run.summarise(&bench.host, &rowset)).unwrap()[5].total, None);
}

#[test]
fn every_table_of_every_sample_has_the_rows_that_it_counts() {
    for sample in ["good", "broken", "nacha", "aba", "zengin", "cnab240", "copybook", "x12"] {
        let mut bench = Bench::new(&Files::fixture(sample));
        for file in bench.run.report().files.clone().into_iter().filter(|file| file.records.is_some()) {
            let view = block_on(bench.run.view(&bench.host, &file.name)).unwrap();
            assert!(view.tables.iter().any(|table| table.main && table.rows > 0), "{}", file.name);
            for (table, about) in view.tables.iter().enumerate() {
                let (rows, _) = bench.rows(&Rowset { file: file.name.clone(), table, filter: None }, 0, 1000);
                assert_eq!(rows.len() as u64, about.rows, "{} {}", file.name, about.name);
                assert!(rows.iter().all(|row| row.cells.len() == about.columns.len()));
            }
        }
    }
}

#[test]
fn a_proposed_key_never_repeats_and_is_not_the_amount() {
    let key = |csv: &str| {
        let bench = Bench::new(&Files::default().with("a.csv", csv));
        block_on(bench.run.propose_key(&bench.host, "a.csv")).unwrap()
    };
    assert_eq!(key("amount,name,ref no\n1,x,7\n2,y,8\n3,z,9\n"), ["ref no"]);
    assert_eq!(key("amount,shop,day\n1,1,1\n2,1,2\n3,2,1\n"), ["shop", "day"]);
    assert_eq!(key("amount,shop\n1,1\n2,1\n"), [""; 0]);
}
