// Korean text, in EUC-KR and in UTF-8.

import { pick } from "./sink.js";

const decoder = new TextDecoder("euc-kr");

/** The 2,350 syllables of EUC-KR, each with its two bytes. */
export const SYLLABLES = Array.from({ length: 25 * 94 }, (_, i) => {
  const legacy = Buffer.from([0xb0 + Math.floor(i / 94), 0xa1 + (i % 94)]);
  return { text: decoder.decode(legacy), legacy };
});
const LEGACY = new Map(SYLLABLES.map(({ text, legacy }) => [text, legacy]));

const FAMILY = "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허남노";
const GIVEN = "민서준지현우도윤하은수영예진성호연주재원태희경가람다별유아승혜동철미선";
const FIRMS = ["NORTHWIND", "BLUEHILL", "한빛상사", "서해물산", "노을유통", "ACME KOREA"];

/** Mostly people, and one firm in eight. `legacy` fills a field of 20 bytes, and `padded` is that field in UTF-8. */
export const BUYERS = Array.from({ length: 8192 }, (_, i) => {
  const from = (list, salt) => list[pick(i, salt, list.length)];
  const text = i % 8 === 0 ? from(FIRMS, 1) : from(FAMILY, 2) + from(GIVEN, 3) + from(GIVEN, 4);
  const legacy = Buffer.concat([...text].map((letter) => LEGACY.get(letter) ?? Buffer.from(letter)));
  const padding = Buffer.alloc(20 - legacy.length, " ");
  const utf8 = Buffer.from(text);
  return { text, utf8, legacy: Buffer.concat([legacy, padding]), padded: Buffer.concat([utf8, padding]) };
});
