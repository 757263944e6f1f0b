declare global {
  interface Uint8ArrayConstructor {
    /** Only recent browsers have it. */
    fromBase64?(text: string): Uint8Array<ArrayBuffer>;
  }
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}
