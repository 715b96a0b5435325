import { badRequest, conflict } from "../api/errors.ts";
import * as is from "./attributes.ts";
import { editable, mandatory, STANDARD } from "./attributes.ts";
import type { PartKind } from "./kind.ts";
import type { L7Rule } from "./model.ts";

const MOST_RULES = 50;
const KEYED_TYPES = ["COOKIE", "HEADER", "SSL_DN_FIELD"];
const KEYLESS_TYPES = ["HOST_NAME", "PATH", "FILE_TYPE"];
const line = is.matching(/^[^\r\n]*$/);

export const l7Rules: PartKind<L7Rule> = {
  singular: "rule",
  plural: "rules",
  store: (octavia) => octavia.l7Rules,
  nestedIn: {
    plural: "l7policies",
    field: "l7policy_id",
    find: ({ octavia, caller }, id) => octavia.l7Policies.find(id, caller),
  },
  attributes: {
    ...STANDARD,
    type: mandatory(is.oneOf(...KEYED_TYPES, ...KEYLESS_TYPES, "SSL_CONN_HAS_CERT", "SSL_VERIFY_RESULT")),
    compare_type: mandatory(is.oneOf("REGEX", "STARTS_WITH", "ENDS_WITH", "CONTAINS", "EQUAL_TO")),
    key: editable(line),
    value: mandatory(line),
    invert: editable(is.boolean, false),
  },
  hidden: ["loadbalancer_id", "l7policy_id"],
  parent: ({ octavia, caller }, row) => octavia.l7Policies.find(row.l7policy_id, caller),

  accept({ octavia }, row, changes) {
    if (!changes && octavia.l7Rules.count("l7policy_id", row.l7policy_id) >= MOST_RULES) {
      throw conflict(`Too many rules on L7 policy ${row.l7policy_id}`);
    }
    const fault = faultOf(row);
    if (fault) throw badRequest(`Error parsing L7Rule: Invalid L7 Rule: ${fault}`);
    return changes && KEYLESS_TYPES.includes(row.type) ? { ...row, key: null } : row;
  },

  drop: (octavia, row) => octavia.l7Rules.delete(row),
};

function faultOf({ type, compare_type, key, value }: L7Rule): string | undefined {
  if (!value) return "L7 rule type requires a value";
  if (KEYED_TYPES.includes(type)) return key ? undefined : "L7 rule type requires a key";
  if (type === "FILE_TYPE" && compare_type !== "REGEX" && compare_type !== "EQUAL_TO") {
    return "invalid comparison type for rule type";
  }
  if (KEYLESS_TYPES.includes(type)) return undefined;
  if (key) return `L7rule type ${type} does not use the "key" field.`;
  if (type === "SSL_CONN_HAS_CERT" && !/^true$/i.test(value))
    return `L7rule value ${value} is not a boolean True string.`;
  if (type === "SSL_VERIFY_RESULT" && !/^\d+$/.test(value))
    return `L7rule type ${type} needs a int value, which is >= 0`;
  return compare_type === "EQUAL_TO" ? undefined : `L7rule type ${type} only supports the EQUAL_TO compare type.`;
}
