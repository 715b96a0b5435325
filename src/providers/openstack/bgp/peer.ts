import { ArgumentError, fromWire, string, toWire, UNKNOWN } from "../../../sdk/index.ts";
import { address } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { notedHolders, noteHolders, refuseUnseen } from "../firewall/holders.ts";
import { name, tenant_id } from "../networking/fields.ts";
import { writeOnlyForm, writeOnlyVersion } from "../write-only.ts";
import { peers, speakers } from "./api.ts";
import { unbind } from "./bindings.ts";
import { asNumber } from "./fields.ts";

const schema = {
  name,
  peer_ip: address("The router's address.").required().replaces(),
  remote_as: asNumber("The number of the router's autonomous system."),
  auth_type: string("How the session is authenticated.").default("none").oneOf("none", "md5").replaces(),
  password: string("The session's password, for `md5`.").optional().sensitive().unreadable().local(),
  password_wo: writeOnlyForm("password").sensitive(),
  password_wo_version: writeOnlyVersion("password", "sends the password again"),
  tenant_id,
};

export const peer: OpenStackResource = openstackResource({
  type: "openstack_networking_bgp_peer_v2",
  description: "A router to which BGP speakers announce routes. By default only an administrator can manage one.",
  schema,
  conflicts: [["password", "password_wo"]],

  validate({ auth_type, password, password_wo }) {
    const given = password || password_wo;
    if (auth_type === "md5" && !given) throw new ArgumentError("auth_type", "md5 needs password or password_wo.");
    if ((auth_type || "none") === "none" && given && given !== UNKNOWN) {
      throw new ArgumentError("auth_type", 'A password is used only with auth_type = "md5".');
    }
  },

  async create(cloud, { values, config, save }) {
    const password = values.password || config.password_wo || undefined;
    const { id } = await cloud.create(peers, { ...toWire(schema, values), password });
    save({ id });
  },

  async read(cloud, { state, memory }) {
    const found = await cloud.find(peers, state.id);
    if (!found) return null;
    noteHolders(memory, await speakersOf(cloud, state.id));
    return fromWire(schema, found);
  },

  async update(cloud, { prior, values, config, changed }) {
    const sendsPassword = changed.has("password") || changed.has("password_wo_version");
    const password = (sendsPassword && (values.password || config.password_wo)) || undefined;
    await cloud.update(peers, prior.id, { ...toWire(schema, values, changed), password });
  },

  // Neutron would delete a peer that is in use, but tells a speaker's agent only of one that is removed from it.
  async delete(cloud, { state: { id }, memory }) {
    const holders = await speakersOf(cloud, id);
    refuseUnseen(speakers.noun, holders, notedHolders(memory));
    for (const speaker of holders) await unbind(cloud, speaker, "peers", id);
    await cloud.remove(peers, id);
  },
});

async function speakersOf(cloud: Cloud, id: string): Promise<string[]> {
  const found = await cloud.list(speakers, { query: { fields: ["id", "peers"] } });
  return found.filter((speaker) => speaker.peers?.includes(id)).map((speaker) => speaker.id);
}
