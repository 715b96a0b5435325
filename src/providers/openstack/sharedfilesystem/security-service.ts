import { fromWire, string, toWire, type Update, type Values } from "../../../sdk/index.ts";
import type { Cloud, Need } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { notedHolders, noteHolders, refuseUnseen } from "../firewall/holders.ts";
import { writeOnlyForm, writeOnlyVersion } from "../write-only.ts";
import { securityServices, shareNetworks } from "./api.ts";
import { removeService } from "./network-services.ts";

const schema = {
  type: string("The kind of directory.").required().oneOf("active_directory", "kerberos", "ldap"),
  name: string("A name, which need not be unique.").optional(),
  description: string("Free text.").optional(),
  server: string("The directory server's host name or address.").optional(),
  dns_ip: string("The address of the DNS server that share servers are to use.").optional(),
  domain: string("The directory's domain.").optional(),
  ou: string("The organizational unit that share servers join.").optional(),
  user: string("The account with which they join.").optional(),
  password: string("Its password.").optional().sensitive().local(),
  password_wo: writeOnlyForm("password").sensitive(),
  password_wo_version: writeOnlyVersion("password", "sends the password again"),
  project_id: string("The project that owns it.").computed(),
};

export const securityService: OpenStackResource = openstackResource({
  type: "openstack_sharedfilesystem_securityservice_v2",
  description: "A directory that authenticates the clients of a share network's shares.",
  schema,
  conflicts: [["password", "password_wo"]],

  async create(cloud, { values, config, save }) {
    const fields = { ...toWire(schema, values), password: passwordOf(config) || undefined };
    const { id } = await cloud.create(securityServices, fields, { needs: needsOf(values) });
    save({ id });
  },

  async read(cloud, { state, imported, memory }) {
    const found = await cloud.find(securityServices, state.id);
    if (!found) return null;
    noteHolders(memory, await networksWith(cloud, state.id));
    // Manila returns the password, and one that was given as `password_wo` must stay out of state.
    return { ...fromWire(schema, found), password: state.password || imported ? found.password : undefined };
  },

  async update(cloud, update) {
    const { prior, values, changed } = update;
    const fields = { ...toWire(schema, values, changed), password: await newPassword(cloud, update) };
    await cloud.update(securityServices, prior.id, fields, { needs: needsOf(values) });
  },

  async delete(cloud, { state, memory }) {
    const holders = await networksWith(cloud, state.id);
    refuseUnseen(shareNetworks.noun, holders, notedHolders(memory));
    for (const networkId of holders) await removeService(cloud, networkId, state.id);
    await cloud.remove(securityServices, state.id);
  },
});

function passwordOf({ password, password_wo }: Values<typeof schema>): string {
  return password || password_wo || "";
}

function needsOf({ ou }: Values<typeof schema>): Need[] {
  return ou ? [{ microversion: "2.44", feature: "ou" }] : [];
}

/** While a share server uses the service, Manila refuses a password even if it is the present one. */
async function newPassword(
  cloud: Cloud,
  { prior, config, changed }: Update<typeof schema>,
): Promise<string | undefined> {
  const isRenewed = changed.has("password_wo_version") && Boolean(config.password_wo);
  if (!changed.has("password") && !isRenewed) return undefined;
  const present = (await cloud.get(securityServices, prior.id)).password ?? "";
  return passwordOf(config) === present ? undefined : passwordOf(config);
}

async function networksWith(cloud: Cloud, security_service_id: string): Promise<string[]> {
  return (await cloud.list(shareNetworks, { query: { security_service_id } })).map(({ id }) => id);
}
