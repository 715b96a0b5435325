// Zip libraries take times, modes and the compressor from the machine, and compress anew for each archive.
import { crc32 } from "node:zlib";

export interface ZipEntry {
  name: string;
  isExecutable: boolean;
  size: number;
  crc: number;
  deflated: Uint8Array;
}

const VERSION = 20;
const MADE_ON_UNIX = 3 << 8;
const UTF8_NAMES = 1 << 11;
const DEFLATE = 8;
/** The first of January 1980, where the format's time begins. */
const DATE = (1 << 5) | 1;

export function zipEntry(name: string, content: Uint8Array, deflated: Uint8Array, isExecutable: boolean): ZipEntry {
  return { name, isExecutable, size: content.length, crc: crc32(content), deflated };
}

/** An archive whose bytes follow from its entries alone, in whatever order they come. */
export function zip(entries: ZipEntry[]): Buffer {
  const files: Uint8Array[] = [];
  const directory: Uint8Array[] = [];
  for (const entry of entries.toSorted((first, second) => (first.name < second.name ? -1 : 1))) {
    const name = Buffer.from(entry.name);
    const description = [
      short(VERSION, UTF8_NAMES, DEFLATE, 0, DATE),
      long(entry.crc, entry.deflated.length, entry.size),
      short(name.length, 0),
    ];
    const mode = entry.isExecutable ? 0o100755 : 0o100644;
    const place = [short(0, 0, 0), long(mode * 2 ** 16, lengthOf(files))];
    directory.push(long(0x02014b50), short(MADE_ON_UNIX | VERSION), ...description, ...place, name);
    files.push(long(0x04034b50), ...description, name, entry.deflated);
  }
  const end = [short(0, 0, entries.length, entries.length), long(lengthOf(directory), lengthOf(files)), short(0)];
  return Buffer.concat([...files, ...directory, long(0x06054b50), ...end]);
}

function lengthOf(parts: Uint8Array[]): number {
  return parts.reduce((sum, { length }) => sum + length, 0);
}

function short(...values: number[]): Buffer {
  return littleEndian(2, values);
}

function long(...values: number[]): Buffer {
  return littleEndian(4, values);
}

function littleEndian(width: number, values: number[]): Buffer {
  const bytes = Buffer.alloc(width * values.length);
  for (const [index, value] of values.entries()) bytes.writeUIntLE(value, width * index, width);
  return bytes;
}
