// The orders as quoted CSV, JSON, JSON Lines, XML and a workbook.

import fs from "node:fs";
import { zipSync } from "fflate";
import { derived, generated } from "./cache.js";
import { BUYERS } from "./korean.js";
import { COLUMNS, order } from "./orders.js";

/** `marks` are the seven pieces of text before, between and after an order's six values. */
const document = (name, { head = "", marks, between = "\n", tail = "\n" }) =>
  generated(name, (out, count) => {
    out.text(head);
    for (let i = 0; i < count; i++) {
      out.text(marks[0]).text("A").digits(order.number(i), 9).text(marks[1]).digits(order.date(i), 8);
      out.text(marks[2]).bytes(order.buyer(i).utf8).text(marks[3]).text("IT-").digits(order.item(i), 4);
      out.text(marks[4]).number(order.units(i)).text(marks[5]).number(order.amount(i)).text(marks[6]);
      out.end(i + 1 < count ? between : tail);
    }
    return { records: count };
  });

/** Every value is quoted, and each row has a comma, doubled quotes and a line break inside one. */
export const quotedCsv = document("quoted.csv", {
  head: `"${COLUMNS.join('","')}"\r\n`,
  marks: ['"', '","', '","', ', ""Ltd""","', '\nboxed","', '","', '"'],
  between: "\r\n",
  tail: "\r\n",
});

const OBJECT = ['{"ORDER_NO":"', '","ORDER_DATE":"', '","BUYER":"', '","ITEM":"', '","UNITS":', ',"AMOUNT":', "}"];
export const json = document("orders.json", { head: "[\n", marks: OBJECT, between: ",\n", tail: "\n]\n" });
export const jsonLines = document("orders.jsonl", { marks: OBJECT });

export const xml = document("orders.xml", {
  head: '<?xml version="1.0" encoding="UTF-8"?>\n<orders>\n',
  marks: ['<order no="', '"><date>', "</date><buyer>", "</buyer><item>", "</item><units>", "</units><amount>"].concat(
    "</amount></order>",
  ),
  tail: "\n</orders>\n",
});

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const STRINGS = [...new Set([...COLUMNS, ...BUYERS.map((buyer) => buyer.text)])];
const STRING_AT = new Map(STRINGS.map((text, at) => [text, at]));

/** Buyers are shared strings and codes are inline ones, so that both kinds are read. */
const sheet = generated("sheet.xml", (out, count) => {
  out.text(`<worksheet ${MAIN}><dimension ref="A1:F${count + 1}"/><sheetData><row r="1">`);
  for (const at of COLUMNS.keys()) out.text(`<c r="${"ABCDEF"[at]}1" t="s"><v>${at}</v></c>`);
  out.end("</row>");
  for (let i = 0; i < count; i++) {
    const cell = (column) =>
      out
        .text('<c r="')
        .text(column)
        .number(i + 2);
    out
      .text('<row r="')
      .number(i + 2)
      .text('">');
    cell("A").text('" t="inlineStr"><is><t>A').digits(order.number(i), 9).text("</t></is></c>");
    cell("B").text('"><v>').number(order.date(i)).text("</v></c>");
    cell("C")
      .text('" t="s"><v>')
      .number(STRING_AT.get(order.buyer(i).text))
      .text("</v></c>");
    cell("D").text('" t="inlineStr"><is><t>IT-').digits(order.item(i), 4).text("</t></is></c>");
    cell("E").text('"><v>').number(order.units(i)).text("</v></c>");
    cell("F").text('"><v>').number(order.amount(i)).end("</v></c></row>");
  }
  out.end("</sheetData></worksheet>");
});

function packWorkbook(sheetXml) {
  const relations = (...parts) => {
    const each = parts.map(
      ([type, to], at) => `<Relationship Id="r${at}" Type="${RELATIONS}/${type}" Target="${to}"/>`,
    );
    return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join("")}</Relationships>`;
  };
  const type = (part, kind) =>
    `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`;
  const parts = {
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      ${type("workbook", "sheet.main")}${type("worksheets/sheet1", "worksheet")}${type("sharedStrings", "sharedStrings")}
      </Types>`,
    "_rels/.rels": relations(["officeDocument", "xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}">
      <sheets><sheet name="Orders" sheetId="1" r:id="r0"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations(
      ["worksheet", "worksheets/sheet1.xml"],
      ["sharedStrings", "sharedStrings.xml"],
    ),
    "xl/sharedStrings.xml": `<sst ${MAIN}>${STRINGS.map((text) => `<si><t>${text}</t></si>`).join("")}</sst>`,
    "xl/worksheets/sheet1.xml": sheetXml,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, content]) => [name, Buffer.from(content)])));
}

export function workbook(count) {
  const source = sheet(count);
  return derived("orders.xlsx", source, (file) => {
    fs.writeFileSync(file, packWorkbook(fs.readFileSync(source.path)));
    return { records: count, expanded: source.size };
  });
}
