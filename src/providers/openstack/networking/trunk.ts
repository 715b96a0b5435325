import { blockSet, bool, int, string, toWire, type Update } from "../../../sdk/index.ts";
import { atLeast } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { collision, isRefusal, unlessGone } from "../errors.ts";
import { type SubPort, trunks } from "./api.ts";
import { description, name, tagged, tenant_id } from "./fields.ts";
import { whileInUse } from "./in-use.ts";
import { createObject, neutronResource, updateObject } from "./neutron.ts";

/** A subport may be leaving another trunk in the same apply. */
const MOVE_PATIENCE_MS = 20_000;

const schema = {
  port_id: string("The parent port, which carries the untagged traffic.").required().replaces(),
  name,
  description,
  admin_state_up: bool("With false, Neutron refuses others' changes to the subports. Traffic flows either way.")
    .optional()
    .computed(),
  sub_port: blockSet("A port whose traffic the trunk carries under a tag.", {
    port_id: string("The port.").required(),
    segmentation_type: string("`vlan`, or `inherit` for the type and id of the port's network.").required(),
    segmentation_id: int("The VLAN id that the server sees.").required().check(atLeast(0)),
  }).local(),
  tenant_id,
  ...tagged,
};

export const trunk: OpenStackResource = neutronResource({
  type: "openstack_networking_trunk_v2",
  description: "Carries several networks to a server through one port, as VLANs.",
  kind: trunks,
  schema,

  async create(cloud, creation) {
    const { values } = creation;
    const { port_id, sub_port: sub_ports } = values;
    const make = (): Promise<unknown> =>
      createObject(cloud, trunks, creation, { ...toWire(schema, values), sub_ports });
    await onceReleased(cloud, make).catch(async (error: unknown) => {
      if (!isRefusal(error, 409) || error.type !== "ParentPortInUse") throw error;
      const twin = (await cloud.list(trunks, { query: { port_id } })).find((other) => other.port_id === port_id);
      throw twin ? collision(`A trunk on port ${port_id}`, twin.id) : error;
    });
  },

  decode: ({ sub_ports }, { state }) => ({
    // Neutron shows what `inherit` came to.
    sub_port: sub_ports?.map(
      (found) =>
        state.sub_port.find((known) => known.port_id === found.port_id && known.segmentation_type === "inherit") ??
        found,
    ),
  }),

  async update(cloud, update) {
    const { prior, values, changed } = update;
    const body = toWire(schema, values, changed);
    if (!changed.has("sub_port")) return updateObject(cloud, trunks, update, body);
    if (prior.admin_state_up === false) {
      await enable(cloud, prior.id);
      body.admin_state_up = values.admin_state_up;
    }
    await changeSubPorts(cloud, update).finally(() => updateObject(cloud, trunks, update, body));
  },

  async delete(cloud, { state }) {
    if (state.admin_state_up === false) await enable(cloud, state.id).catch(unlessGone);
    await whileInUse(cloud, () => cloud.remove(trunks, state.id));
  },
});

/** Neutron neither deletes a disabled trunk nor changes its subports. */
function enable(cloud: Cloud, id: string): Promise<void> {
  return cloud.update(trunks, id, { admin_state_up: true });
}

function onceReleased<T>(cloud: Cloud, add: () => Promise<T>): Promise<T> {
  return cloud.whileBusy(add, ({ type }) => type === "TrunkPortInUse", MOVE_PATIENCE_MS);
}

/** A subport cannot be edited, so one whose tag changes is removed and added again. The others carry on. */
async function changeSubPorts(cloud: Cloud, { prior, values }: Update<typeof schema>): Promise<void> {
  const path = [...trunks.path, prior.id];
  async function onTrunk(looking: Cloud, subPorts: readonly SubPort[]): Promise<SubPort[]> {
    const { sub_ports = [] } = await looking.get(trunks, prior.id);
    return subPorts.filter(({ port_id }) => sub_ports.some((found) => found.port_id === port_id));
  }

  const removed = await onTrunk(cloud, except(prior.sub_port, values.sub_port));
  if (removed.length > 0) {
    await cloud.call("network", {
      method: "PUT",
      path: [...path, "remove_subports"],
      body: { sub_ports: removed.map(({ port_id }) => ({ port_id })) },
      tookEffect: async (looking) => (await onTrunk(looking, removed)).length === 0,
    });
  }

  const added = except(values.sub_port, prior.sub_port);
  if (added.length === 0) return;
  await onceReleased(cloud, () =>
    cloud.call("network", {
      method: "PUT",
      path: [...path, "add_subports"],
      body: { sub_ports: added },
      tookEffect: async (looking) => (await onTrunk(looking, added)).length === added.length,
    }),
  );
}

function except(subPorts: readonly SubPort[], others: readonly SubPort[]): SubPort[] {
  const keyOf = (sub: SubPort): string => `${sub.port_id} ${sub.segmentation_type} ${sub.segmentation_id}`;
  const excluded = new Set(others.map(keyOf));
  return subPorts.filter((sub) => !excluded.has(keyOf(sub)));
}
