"""Other programs get the exact counts, totals and values from our Parquet and our workbooks."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import openpyxl
import remittance

FIXTURES = Path(__file__).parent.parent / "fixtures"
LAYOUT = "field,length,type\nCODE,8,CHAR\nAMT,39,S9(36)V99 SIGN LEADING SEPARATE\nDAY,8,DATE\n"


def query(sql, path):
    return duckdb.execute(sql.replace("TABLE", "read_parquet($path)"), {"path": str(path)}).fetchall()


def sheets(path):
    return [list(sheet.values) for sheet in openpyxl.load_workbook(path)]


class Tables(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.drop = self.folder / "in"
        self.drop.mkdir()

    def cycle(self, files=None, kinds="parquet,xlsx", status=0):
        for name, text in (files or {}).items():
            (self.drop / name).write_bytes(text.encode())
        command = [os.environ["CYCLE"], self.drop, self.folder / "out", "--outputs", kinds]
        ran = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(ran.returncode, status, ran.stdout + ran.stderr)
        return self.folder / "out/files"

    def test_a_remittance_has_exact_counts_totals_and_links(self):
        totals = remittance.write(self.drop / "era.835", 500, 120)
        out = self.cycle() / "era.835"
        for table in ["payments", "claims", "services", "adjustments", "provider_adjustments"]:
            self.assertEqual(query("select count(*) from TABLE", out / f"{table}.parquet"), [(totals[table],)])
            self.assertEqual(len(sheets(out / f"{table}.xlsx")[0]), totals[table] + 1)
        for table, column, total in [("claims", "payment_amount", "paid"), ("adjustments", "amount", "adjusted")]:
            expected = Decimal(totals[total]) / 100
            self.assertEqual(query(f"select sum({column}) from TABLE", out / f"{table}.parquet"), [(expected,)])
            names, *rows = sheets(out / f"{table}.xlsx")[0]
            self.assertEqual(sum(Decimal(str(row[names.index(column)])) for row in rows), expected)
        paid_by_lines = query("select _parent, sum(payment_amount) from TABLE group by 1 order by 1", out / "services.parquet")
        self.assertEqual(paid_by_lines, query("select _row, payment_amount from TABLE", out / "claims.parquet"))

    def test_a_fixed_length_file_adds_up_to_its_trailer(self):
        shutil.copytree(FIXTURES / "good", self.drop, dirs_exist_ok=True)
        out = self.cycle() / "ORDERS_20260914.dat"
        [trailer] = query("select ORDER_COUNT, TOTAL from TABLE", out / "trailer.parquet")
        self.assertEqual(query("select count(*), sum(AMOUNT) from TABLE", out / "data.parquet"), [trailer])
        names, *rows = sheets(out / "data.xlsx")[0]
        self.assertEqual((len(rows), sum(row[names.index("AMOUNT")] for row in rows)), trailer)
        self.assertEqual([(row[names.index("BUYER")],) for row in rows], query("select BUYER from TABLE", out / "data.parquet"))

    def test_values_keep_their_types_and_every_digit(self):
        values = [("007", "+" + "9" * 38, "20240229"), ("=1+1", "-1250", "18991231"), ("", "", ""), ("1E5", "+" + "9" * 15, "19000301")]
        lines = [f"{code:8}{amount[:1] + amount[1:].zfill(38) if amount else '':39}{day:8}\n" for code, amount, day in values]
        out = self.cycle({"layout.csv": LAYOUT, "a.dat": "".join(lines), "a.ok": ""}) / "a.dat"
        types = [row[1] for row in query("describe from TABLE", out / "data.parquet")]
        self.assertEqual(types, ["BIGINT", "BIGINT", "VARCHAR", "DECIMAL(38,2)", "DATE"])
        huge = "9" * 36 + ".99"
        expected = [
            (1, 1, "007", Decimal(huge), date(2024, 2, 29)),
            (2, 2, "=1+1", Decimal("-12.50"), date(1899, 12, 31)),
            (3, 3, None, None, None),
            (4, 4, "1E5", Decimal("9999999999999.99"), date(1900, 3, 1)),
        ]
        self.assertEqual(query("from TABLE", out / "data.parquet"), expected)
        expected = [
            ("_row", "_record", "CODE", "AMT", "DAY"),
            (1, 1, "007", huge, datetime(2024, 2, 29)),
            (2, 2, "=1+1", -12.5, "1899-12-31"),
            (3, 3, None, None, None),
            (4, 4, "1E5", 9999999999999.99, datetime(1900, 3, 1)),
        ]
        self.assertEqual(sheets(out / "data.xlsx"), [expected])
        sheet = openpyxl.load_workbook(out / "data.xlsx").active
        self.assertEqual((sheet["C3"].data_type, sheet["D3"].number_format), ("s", "0.00"))

    def test_awkward_names_and_text_survive(self):
        text = ' <a href="x">&\r\n한 '
        quoted = text.replace('"', '""')
        out = self.cycle({"a.csv": f'id,ID,_row,note\n1,2,3,"{quoted}"\n4,5,6,{"x" * 40_000}\n'}) / "a.csv"
        names, first, second = sheets(out / "rows.xlsx")[0]
        self.assertEqual(names, tuple(row[0] for row in query("describe from TABLE", out / "rows.parquet")))
        self.assertEqual(len({name.lower() for name in names}), 6)
        self.assertEqual(query("select note from TABLE", out / "rows.parquet"), [(text,), ("x" * 40_000,)])
        self.assertEqual(first[2:], ("1", "2", "3", text))
        self.assertEqual((len(second[5]), second[5][-29:]), (32_767, "x [cut from 40000 characters]"))

    def test_a_table_with_no_rows_still_has_its_columns(self):
        out = self.cycle({"a.csv": "id,name\n", "tallyline.toml": "[csv]\nheader = true"}) / "a.csv"
        self.assertEqual(query("select id, name from TABLE", out / "rows.parquet"), [])
        self.assertEqual(sheets(out / "rows.xlsx"), [[("_row", "_record", "id", "name")]])

    def test_rows_go_on_in_more_row_groups_and_sheets(self):
        count = 2**20 + 1
        out = self.cycle({"a.csv": "n\n" + "".join(f"{at}\n" for at in range(count))}) / "a.csv"
        found = query("select count(*), sum(n::bigint), max(_record) from TABLE", out / "rows.parquet")
        self.assertEqual(found, [(count, count * (count - 1) // 2, count + 1)])
        self.assertEqual(query("select num_row_groups from parquet_file_metadata($path)", out / "rows.parquet"), [(9,)])
        # openpyxl would take a minute over the first sheet, so its rows are counted in its XML.
        with zipfile.ZipFile(out / "rows.xlsx") as book, zipfile.ZipFile(self.folder / "rest.xlsx", "w") as rest:
            first = book.read("xl/worksheets/sheet1.xml")
            self.assertEqual(first.count(b"<row "), 2**20)
            self.assertEqual(re.findall(rb"<t>(\d+)</t>", first[-200:])[-1], b"%d" % (count - 3))
            for name in book.namelist():
                rest.writestr(name, book.read(name.replace("sheet1", "sheet2")))
        last = [("_row", "_record", "n"), (count - 1, count, str(count - 2)), (count, count + 1, str(count - 1))]
        self.assertEqual(list(openpyxl.load_workbook(self.folder / "rest.xlsx")["rows (2)"].values), last)

    def test_columns_go_on_in_another_sheet(self):
        lines = [",".join(f"{start}{at}" for at in range(16_390)) for start in ["c", "1"]]
        first, second = sheets(self.cycle({"a.csv": "\n".join(lines) + "\n"}, "xlsx") / "a.csv/rows.xlsx")
        self.assertEqual((len(first[0]), second[1][:3], second[0][-1]), (16_384, (1, 2, "116382"), "c16389"))

    def test_a_failed_file_gives_no_table(self):
        whole = (FIXTURES / "x12/REMIT_20260914.835").read_text()
        self.assertTrue(list(self.cycle({"era.835": whole}).rglob("*.parquet")))
        self.assertFalse(list(self.cycle({"era.835": whole[:-30]}, status=1).rglob("*.*")))
