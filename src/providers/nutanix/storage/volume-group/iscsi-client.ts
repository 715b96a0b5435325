import { ArgumentError, blockList, int, string } from "../../../../sdk/index.ts";
import { type Observer, type Prism, PrismError } from "../../client/index.ts";
import { type NutanixResource, nutanixResource } from "../../declare.ts";
import { count, one, text, v4 } from "../../wire.ts";
import { twoIds } from "../drafts.ts";
import { iscsiClients, volumeGroups } from "./api.ts";
import { alreadyAttached, attach, attachedTo } from "./attachments.ts";

const ip = { value: text("The address."), prefix_length: count("The length of its network's prefix.") };

const byName = { iscsi_initiator_name: string("The client's IQN.").optional().replaces() };
const byAddress = {
  iscsi_initiator_network_id: blockList("The client's address, in place of its IQN.", {
    ipv4: one("An IPv4 address.", ip),
    ipv6: one("An IPv6 address.", ip),
    fqdn: one("A host name.", { value: text("The fully qualified name.") }),
  })
    .atMost(1)
    .replaces(),
};

const schema = {
  vg_ext_id: string("The volume group's id.").required().replaces().local(),
  ext_id: text("The client's id. Set it to attach a client that Prism knows already.").replaces(),
  ...byName,
  ...byAddress,
  enabled_authentications: string("How the client logs in, to every group that it is attached to.")
    .optional()
    .oneOf("CHAP", "NONE")
    .unreadable(),
  client_secret: string("The client's CHAP secret.").optional().sensitive().unreadable(),
  num_virtual_targets: int("How many targets the disks are spread over.").optional().replaces().unreadable(),
  attachment_site: string("The client's site, for a replicated group.")
    .optional()
    .oneOf("PRIMARY", "SECONDARY")
    .replaces()
    .unreadable(),
};

export const iscsiAttachment: NutanixResource = nutanixResource({
  type: "nutanix_volume_group_iscsi_client_v2",
  description: "Lets an iSCSI client use a volume group. Its login changes in place.",
  schema,
  conflicts: [["iscsi_initiator_name", "iscsi_initiator_network_id"]],

  validate({ ext_id, iscsi_initiator_name, iscsi_initiator_network_id: address }) {
    if (ext_id || iscsi_initiator_name || !Array.isArray(address) || address.length > 0) return;
    throw new ArgumentError("iscsi_initiator_name", "Set iscsi_initiator_name, iscsi_initiator_network_id or ext_id.");
  },

  async create(prism, { values, save }) {
    const group = values.vg_ext_id;
    const before = await clientsOf(prism, group);
    let id = values.ext_id || undefined;
    const record = (): void => {
      if (id && !before.includes(id)) save({ id });
    };
    const observe: Observer = ({ entities }) => {
      id = entities.find(({ rel }) => rel === iscsiClients.rel)?.id ?? id;
      return id !== undefined;
    };
    const unnamed = "Prism did not name the client. It may be attached: look for it, and import it.";
    await attach(prism, group, "attach-iscsi-client", v4.encode(schema, values), record, observe).catch(
      (error: Error) => {
        throw id || error instanceof PrismError ? error : new Error(`${error.message}\n${unnamed}`, { cause: error });
      },
    );
    if (!id) throw new Error(unnamed);
    if (before.includes(id)) throw alreadyAttached(`iSCSI client ${id}`, group, `${group}/${id}`);
    await checkLogin(prism, id, values.enabled_authentications);
  },

  async read(prism, { state, imported }) {
    if (!(await clientsOf(prism, state.vg_ext_id, [state.id])).includes(state.id)) return null;
    if (!imported) return { ext_id: state.ext_id || state.id };
    const client = await prism.v4.get(iscsiClients, state.id);
    return {
      ext_id: state.id,
      ...(client.iscsiInitiatorName ? v4.decode(byName, client) : v4.decode(byAddress, client)),
    };
  },

  async update(prism, { prior, values }) {
    await prism.v4.update(iscsiClients, prior.id, (found) => ({
      ...found,
      enabledAuthentications: values.enabled_authentications || "NONE",
      clientSecret: values.client_secret || undefined,
    }));
  },

  async delete(prism, { state }) {
    if (!(await clientsOf(prism, state.vg_ext_id, [state.id])).includes(state.id)) return;
    await prism.v4.act(volumeGroups, state.vg_ext_id, "detach-iscsi-client", { extId: state.id });
  },

  import(given) {
    const [vg_ext_id, id] = twoIds(given, "<vg_ext_id>/<ext_id>");
    return { id, vg_ext_id };
  },
});

/** A client that another group has too may keep the login that it had. */
async function checkLogin(prism: Prism, id: string, wanted: string | null): Promise<void> {
  if (!wanted) return;
  const { enabledAuthentications: found = wanted } = await prism.v4.get(iscsiClients, id);
  if (found === wanted) return;
  const reason = `Prism already knew iSCSI client ${id}, whose login is ${found}, not ${wanted}, for all its groups.`;
  throw new ArgumentError("enabled_authentications", reason);
}

async function clientsOf(prism: Prism, groupId: string, expected?: readonly string[]): Promise<string[]> {
  return (await attachedTo(prism, groupId, "external-iscsi-attachments", expected)) ?? [];
}
