// What IKE and IPsec policies share.
import { blockSet, type Field, int, type Schema, string, toWire, type Values } from "../../../sdk/index.ts";
import { atLeast } from "../checks.ts";
import type { Kind } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { description, name, tenant_id } from "../networking/fields.ts";
import { neutronResource } from "../networking/neutron.ts";
import { value_specs } from "../value-specs.ts";
import type { Policy } from "./api.ts";
import { describeConnections, namingHolders } from "./holders.ts";

// Each release of Neutron adds algorithms, so the cloud is left to check them.
export const algorithms: Record<"auth" | "encryption" | "pfs", Field<string | null>> = {
  auth: string("The hash that authenticates packets, such as `sha256`."),
  encryption: string("The cipher, such as `aes-256` or `aes-256-gcm-16`."),
  pfs: string("The Diffie-Hellman group for perfect forward secrecy, such as `group14`."),
};

const lifetimeFields = {
  units: string("The unit. Neutron knows only `seconds`.").optional().computed(),
  value: int("How many of them. An hour, unless set.").optional().computed().check(atLeast(60)),
};

const common = {
  name,
  description,
  lifetime: blockSet("How long a security association lasts before its keys are renewed.", lifetimeFields)
    .atMost(1)
    .computed()
    .local(),
  tenant_id,
  value_specs,
};

function encodeLifetime({ lifetime }: Values<typeof common>): object {
  const [block] = lifetime ?? [];
  return block ? { lifetime: toWire(lifetimeFields, block) } : {};
}

interface Variant {
  readonly type: string;
  readonly description: string;
  readonly kind: Kind<Policy>;
  /** The field by which a site connection names such a policy. */
  readonly reference: string;
  /** More fields, all plain. */
  readonly schema: Schema;
}

const IN_USE_ADVICE = "To change a policy that is in use, plan with -replace. That replaces its connections too.";

export function policyResource({ kind, reference, ...variant }: Variant): OpenStackResource {
  const schema = { ...variant.schema, ...common };
  return neutronResource({
    ...variant,
    kind,
    schema,
    encode: encodeLifetime,
    decode: ({ lifetime }) => ({ lifetime: lifetime ? [lifetime] : undefined }),
    findHolders: (cloud, { id }) => describeConnections(cloud, id, reference),

    async update(cloud, { prior: { id }, values, changed }) {
      const body = { ...toWire(schema, values, changed), ...(changed.has("lifetime") && encodeLifetime(values)) };
      await cloud
        .update(kind, id, body)
        .catch(namingHolders(() => describeConnections(cloud, id, reference), IN_USE_ADVICE));
    },
  });
}
