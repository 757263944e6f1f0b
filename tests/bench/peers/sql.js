// The jobs as DuckDB does them, natively and in the browser. Each schema is given, so that none is sniffed.

const lines = (file) =>
  `read_csv('${file}', auto_detect = false, header = false, delim = '\x01', quote = '', escape = '',
    columns = {line: 'varchar'}) where starts_with(line, 'D')`;

/** In the UTF-8 copy BUYER has no fixed width, so the fields after it are cut from the end of the line. */
const orders = (file) => `select
    substr(line, 2, 10) as ORDER_NO, substr(line, 12, 8)::int as ORDER_DATE, rtrim(line[20:-26]) as BUYER,
    rtrim(substr(line, -25, 8)) as ITEM, substr(line, -17, 5)::int as UNITS, substr(line, -12)::bigint as AMOUNT
  from ${lines(file)}`;

const csv = (file) =>
  `read_csv('${file}', auto_detect = false, header = true, delim = ',', quote = '"', escape = '"', columns = {
    ORDER_NO: 'varchar', ORDER_DATE: 'int', BUYER: 'varchar', ITEM: 'varchar', UNITS: 'int', AMOUNT: 'bigint'})`;

export const countAndTotal = (table) => `select count(*), sum(AMOUNT)::bigint from ${table}`;
export const verify = (file) => countAndTotal(`(${orders(file)})`);
export const parse = (file) => `create or replace table parsed as ${orders(file)}`;
/** It splits every row and stops at one of another width, but converts no value. */
export const checkCsv = (file) => `select count(*) from ${csv(file)}`;

export const reconcile = (source, target) => `select
    count(*) filter (t.ORDER_NO is null), count(*) filter (s.ORDER_NO is null),
    count(*) filter (s.ORDER_DATE <> t.ORDER_DATE or s.BUYER <> t.BUYER or s.ITEM <> t.ITEM
      or s.UNITS <> t.UNITS or s.AMOUNT <> t.AMOUNT)
  from (${orders(source)}) s full join ${csv(target)} t on s.ORDER_NO = t.ORDER_NO`;

export const checkOrders = (parquet) => `select count(*), sum(AMOUNT)::bigint from read_parquet('${parquet}')`;
