// Designate keeps records as they were written, and compares them as text.
import { normalAddress } from "../addresses.ts";

/** Types whose data is only numbers, names and hex digits. */
const CASELESS = new Set(["CNAME", "MX", "NS", "PTR", "SRV", "SSHFP"]);

/** A text that is equal for records that a name server would serve alike. */
function meaningOf(type: string | null | undefined, record: string): string {
  if (type === "AAAA") return normalAddress(record);
  if (CASELESS.has(type ?? "")) return record.toLowerCase();
  // Outside quotes, a zone file gives these characters a meaning of their own.
  if (type === "TXT" || type === "SPF") return record.replace(/^"([^\s"\\;()]+)"$/, "$1");
  return record;
}

export function areSameRecords(type: string | null, a: readonly string[], b: readonly string[]): boolean {
  const meaningsOf = (records: readonly string[]): Set<string> => new Set(records.map((one) => meaningOf(type, one)));
  const [left, right] = [meaningsOf(a), meaningsOf(b)];
  return left.size === right.size && [...left].every((meaning) => right.has(meaning));
}

/** The actual records, each in its known spellings if it has any. */
export function speltAs(type: string | undefined, actual: readonly string[], known: readonly string[]): string[] {
  const respelt = actual.flatMap((record) => {
    const spellings = known.filter((other) => meaningOf(type, other) === meaningOf(type, record));
    return spellings.length > 0 ? spellings : record;
  });
  return [...new Set(respelt)];
}
