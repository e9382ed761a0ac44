/** The bytes are not text in the encoding that they claim. */
export class UnreadableFile extends Error {
  override readonly name = 'UnreadableFile';
}

/** A byte order mark, or the opening `<` in UTF-16. These outrank the declaration. */
const SIGNATURES = [
  { start: [0xef, 0xbb, 0xbf], encoding: 'UTF-8' },
  { start: [0xff, 0xfe], encoding: 'UTF-16LE' },
  { start: [0xfe, 0xff], encoding: 'UTF-16BE' },
  { start: [0x3c, 0x00], encoding: 'UTF-16LE' },
  { start: [0x00, 0x3c], encoding: 'UTF-16BE' },
];

/** Decodes by the byte order mark, else by the XML declaration, else as UTF-8. */
export function decodeXml(bytes: Uint8Array): string {
  return decodeText(bytes, declaredEncoding(bytes));
}

/** Decodes by the byte order mark, if there is one. Line endings become newlines, so a checkout on Windows is no new version. */
export function decodeText(bytes: Uint8Array, usualEncoding = 'UTF-8'): string {
  const signature = SIGNATURES.find(({ start }) => start.every((byte, index) => bytes[index] === byte));
  const encoding = signature?.encoding ?? usualEncoding;
  const decoder = decoderFor(encoding);
  try {
    // Unless it streams, Node 20 reads windows-1252 as Latin-1 and loses the euro sign and curly quotes.
    return (decoder.decode(bytes, { stream: true }) + decoder.decode()).replace(/\r\n?/g, '\n');
  } catch (cause) {
    throw new UnreadableFile(
      `The file has bytes that are not valid ${encoding}. Save it as UTF-8, or name its real encoding in the XML declaration.`,
      { cause },
    );
  }
}

function declaredEncoding(bytes: Uint8Array): string {
  const head = String.fromCharCode(...bytes.subarray(0, 256));
  const declared = /^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)["']/.exec(head)?.[1];
  // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
  return !declared || /^utf-16/i.test(declared) ? 'UTF-8' : declared;
}

function decoderFor(encoding: string) {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    throw new UnreadableFile(
      `The file declares the unknown encoding "${encoding}". Save it as UTF-8, and say so in the XML declaration.`,
      { cause },
    );
  }
}
