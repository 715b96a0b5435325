import { fromWire, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { keyPairs } from "../api.ts";
import { ownerOf } from "../key-pair.ts";

const schema = {
  id: string("The name.").computed().wire("name"),
  name: string("The name.").required(),
  user_id: filter(string("The owner. Only an administrator can name another user.")),
  public_key: string("The public key.").computed(),
  fingerprint: string("Its fingerprint.").computed(),
};

export const keyPairData: OpenStackDataSource = openstackDataSource({
  type: "openstack_compute_keypair_v2",
  description: "Reads a key pair by its name.",
  schema,
  read: async (cloud, { config }) =>
    fromWire(schema, await cloud.get(keyPairs, config.name, await ownerOf(cloud, config.user_id))),
});
