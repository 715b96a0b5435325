import { conflict } from "../../api/errors.ts";
import { type Attributes, editable } from "../attributes.ts";
import * as check from "../checks.ts";
import { defineKind, type Resource } from "../kind.ts";
import { ownDescription, TAGS_AND_HISTORY } from "../plugin-attributes.ts";
import type { Context } from "../state.ts";
import { type Policy, Vpnaas } from "./state.ts";

const AES_MODES = ["", "-ctr", "-ccm-8", "-ccm-12", "-ccm-16", "-gcm-8", "-gcm-12", "-gcm-16"];
const CIPHERS = ["3des", ...AES_MODES.flatMap((mode) => [128, 192, 256].map((bits) => `aes-${bits}${mode}`))];
const GROUPS = [2, 5, ...Array.from({ length: 18 }, (_, index) => 14 + index)].map((number) => `group${number}`);

const DEFAULTS = { name: "", auth_algorithm: "sha1", encryption_algorithm: "aes-128", pfs: "group5" };
const DEFAULT_LIFETIME = { units: "seconds", value: 3600 };

const common = {
  name: editable(check.text),
  description: ownDescription,
  auth_algorithm: editable(check.oneOf("sha1", "sha256", "sha384", "sha512", "aes-xcbc", "aes-cmac")),
  encryption_algorithm: editable(check.oneOf(...CIPHERS)),
  pfs: editable(check.oneOf(...GROUPS)),
  lifetime: editable(
    check.nullable(check.dictionary({ units: check.oneOf("seconds"), value: check.range(60, Infinity) })),
  ),
};

interface Variant {
  readonly noun: "IKEPolicy" | "IPsecPolicy";
  readonly table: "ikePolicies" | "ipsecPolicies";
  readonly reference: "ikepolicy_id" | "ipsecpolicy_id";
  /** Its own attributes, each with its choices. The first is the default. */
  readonly choices: Readonly<Record<string, readonly string[]>>;
}

function policyKind({ noun, table, reference, choices }: Variant): Resource {
  const entries = Object.entries(choices);
  const own: Attributes = Object.fromEntries(entries.map(([name, words]) => [name, editable(check.oneOf(...words))]));
  const defaults = { ...DEFAULTS, ...Object.fromEntries(entries.map(([name, [first]]) => [name, first])) };

  function refuseInUse({ neutron }: Context, { id }: Policy): void {
    if (neutron.plugin(Vpnaas).connections.count(reference, id) === 0) return;
    const message = `${noun} ${id} is in use by existing IPsecSiteConnection and can't be updated or deleted`;
    throw conflict(message, `${noun}InUse`);
  }

  return defineKind({
    singular: noun.toLowerCase(),
    plural: table.toLowerCase(),
    path: `vpn/${table.toLowerCase()}`,
    extension: "vpnaas",
    lacks: TAGS_AND_HISTORY,
    attributes: { ...own, ...common },
    collection: (neutron) => neutron.plugin(Vpnaas)[table],
    create({ neutron }, input, standard) {
      const lifetime = { ...DEFAULT_LIFETIME, ...input.lifetime };
      return neutron.plugin(Vpnaas)[table].add({ ...standard, ...defaults, ...input, lifetime });
    },
    update(context, policy, input) {
      refuseInUse(context, policy);
      return { ...input, lifetime: { ...policy.lifetime, ...input.lifetime } };
    },
    remove: refuseInUse,
  });
}

export const ikePolicies: Resource = policyKind({
  noun: "IKEPolicy",
  table: "ikePolicies",
  reference: "ikepolicy_id",
  choices: { ike_version: ["v1", "v2"], phase1_negotiation_mode: ["main", "aggressive"] },
});

export const ipsecPolicies: Resource = policyKind({
  noun: "IPsecPolicy",
  table: "ipsecPolicies",
  reference: "ipsecpolicy_id",
  choices: { transform_protocol: ["esp", "ah", "ah-esp"], encapsulation_mode: ["tunnel", "transport"] },
});
