import { ArgumentError, blockList, type Field, int, string, toWire, UNKNOWN } from "../../../sdk/index.ts";
import { address } from "../addresses.ts";
import { between } from "../checks.ts";
import type { Kind } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import type { NeutronObject } from "../networking/api.ts";
import { description, name, tenant_id } from "../networking/fields.ts";
import { createObject, neutronResource } from "../networking/neutron.ts";

interface TapMirror extends NeutronObject {
  readonly port_id?: string;
  /** Neutron returns each tunnel id as it was sent. */
  readonly directions?: Readonly<Partial<Record<"IN" | "OUT", string | number | null>>>;
}

const tapMirrors: Kind<TapMirror> = {
  service: "network",
  noun: "tap mirror",
  path: ["taas", "tap_mirrors"],
  singular: "tap_mirror",
  plural: "tap_mirrors",
  proof: { by: "marker", field: "description" },
};

function tunnelId(description: string): Field<number | null> {
  return int(`${description} No other mirror of the project may have it. 0 counts as not set.`)
    .optional()
    .check(between(0, 2 ** 32 - 1));
}

const schema = {
  name,
  description,
  port_id: string("The port to mirror.").required().replaces(),
  mirror_type: string("The kind of tunnel.").required().oneOf("gre", "erspanv1").replaces(),
  remote_ip: address("Where the tunnel ends.").required().replaces(),
  directions: blockList("The traffic to mirror. The block is required, with at least one direction.", {
    in: tunnelId("The tunnel id for traffic that comes in to the port."),
    out: tunnelId("The tunnel id for traffic that leaves the port."),
  })
    .atMost(1)
    .replaces()
    .local(),
  tenant_id,
  project_id: string("The same as `tenant_id`.").computed(),
};

export const tapMirror: OpenStackResource = neutronResource({
  type: "openstack_taas_tap_mirror_v2",
  description: "Sends a copy of a port's traffic through a tunnel. It is deleted along with its port.",
  kind: tapMirrors,
  schema,

  validate({ directions }) {
    if (directions === UNKNOWN || directions.some((block) => block === UNKNOWN || block.in || block.out)) return;
    throw new ArgumentError("directions", "A directions block with in, out or both is required.");
  },

  async create(cloud, creation) {
    const { values } = creation;
    const [block] = values.directions;
    // As text, which is what other clients send: Neutron's check for a taken id tells 7 from "7".
    const directions = { IN: asText(block?.in), OUT: asText(block?.out) };
    await createObject(cloud, tapMirrors, creation, { ...toWire(schema, values), directions }).catch(
      async (error: unknown) => {
        if (!isRefusal(error, 409) || error.type !== "TapMirrorTunnelConflict") throw error;
        const wanted = tunnelsOf({ directions });
        const holder = (await cloud.list(tapMirrors)).find((it) => tunnelsOf(it).some((id) => wanted.includes(id)));
        if (!holder) throw error;
        if (holder.port_id === values.port_id) throw collision("A mirror of this port with that tunnel id", holder.id);
        throw new Error(`${error.message}\n\nTap mirror ${holder.id}, of port ${holder.port_id}, has that tunnel id.`);
      },
    );
  },

  decode: ({ directions }) => ({
    directions: directions && [{ in: Number(directions.IN) || null, out: Number(directions.OUT) || null }],
  }),
});

function asText(id: number | null | undefined): string | undefined {
  return id ? String(id) : undefined;
}

function tunnelsOf({ directions = {} }: Pick<TapMirror, "directions">): number[] {
  return Object.values(directions).map(Number).filter(Boolean);
}
