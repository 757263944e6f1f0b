// What generators write with. Nothing here allocates per record, since the largest input has 77 million.

const CHUNK = 4 << 20;
/** Room for the longest line. */
const SLACK = 1 << 16;

export class Sink {
  buffer = Buffer.allocUnsafe(CHUNK + SLACK);
  at = 0;

  /** `take` is given each full chunk. */
  constructor(take) {
    this.take = take;
  }

  byte(value) {
    this.buffer[this.at++] = value;
    return this;
  }

  bytes(values) {
    const { buffer, at } = this;
    for (let i = 0; i < values.length; i++) buffer[at + i] = values[i];
    this.at += values.length;
    return this;
  }

  /** ASCII text, padded with spaces to `width`. */
  text(value, width = 0) {
    const { buffer } = this;
    let { at } = this;
    for (let i = 0; i < value.length; i++) buffer[at++] = value.charCodeAt(i);
    for (let i = value.length; i < width; i++) buffer[at++] = 32;
    this.at = at;
    return this;
  }

  /** A whole number that is not negative, filled with zeros to `width`. */
  digits(value, width) {
    if (value > 0x7fffffff) return this.text(String(value).padStart(width, "0"));
    const { buffer, at } = this;
    for (let i = width - 1, rest = value | 0; i >= 0; i--, rest = (rest / 10) | 0) buffer[at + i] = 48 + (rest % 10);
    this.at += width;
    return this;
  }

  number(value) {
    let width = 1;
    for (let next = 10; next <= value; next *= 10) width++;
    return this.digits(value, width);
  }

  /** Ends a record. */
  end(terminator = "\n") {
    this.text(terminator);
    if (this.at >= CHUNK) this.flush();
  }

  flush() {
    this.take(this.buffer.subarray(0, this.at));
    this.at = 0;
  }
}

/** A number below `limit` that depends only on `index` and `salt`, so that records can be made in any order. */
export function pick(index, salt, limit) {
  let mixed = Math.imul(index ^ Math.imul(salt, 0x9e3779b9), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0x27d4eb2f);
  return ((mixed ^ (mixed >>> 16)) >>> 1) % limit;
}

/** The numbers below `count`, in a seeded random order. */
export function shuffled(count) {
  const order = new Uint32Array(count);
  for (let i = 0; i < count; i++) {
    const other = pick(i, 99, i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  return order;
}
