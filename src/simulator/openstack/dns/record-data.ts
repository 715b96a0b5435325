import { isIPv4, isIPv6 } from "node:net";
import { invalid } from "./wire.ts";

export function isDomain(text: string): boolean {
  return text.length < 255 && /^((?!-)[\w-]{1,63}(?<!-)\.)+$/.test(text);
}

/** Text with spaces must be quoted, and one string holds at most 255 characters. */
function isText(data: string): boolean {
  if (!data.startsWith('"') && !data.endsWith('"')) return data.length <= 255 && !/\s/.test(data);
  if (!/^".*"$/s.test(data)) return false;
  const strings = data.length > 255 ? data.slice(1, -1).split('" "') : [data.slice(1, -1)];
  return strings.every((text) => text.length <= 253 && !/(?<!\\)"/.test(text));
}

const matches = (pattern: RegExp) => (data: string) => pattern.test(data);

const FORMATS: ReadonlyMap<string, (data: string) => boolean> = new Map([
  ["A", isIPv4],
  ["AAAA", isIPv6],
  ["CAA", matches(/^[01] (issue|issuewild|iodef) .+$/)],
  ["CERT", matches(/^\w+ \d+ [\w-]+ \S+$/)],
  ["CNAME", isDomain],
  ["MX", matches(/^(0|[1-9]\d*) \S*\.$/)],
  ["NAPTR", matches(/^\d+ \d+( \S+){4}$/)],
  ["NS", isDomain],
  ["PTR", isDomain],
  ["SOA", matches(/^\S+ \S+( \d+){5}$/)],
  ["SPF", isText],
  ["SRV", matches(/^(\d+ ){3}\S+\.$/)],
  ["SSHFP", matches(/^[0-4] [0-2] ([\da-f]{10,40}|[\da-f]{64})$/i)],
  ["TXT", isText],
]);

/** Records are checked, and then stored as they were written. */
export function checkRecords(type: string, records: readonly string[]): void {
  const isValid = FORMATS.get(type);
  if (!isValid) throw invalid(`'${type}' is not a valid record type`);
  const bad = records.find((data) => !isValid(data));
  if (bad !== undefined) throw invalid(`'${bad}' is not a '${type}' Record`);
}
