import { blockList, int, list, string, type Values } from "../../../../sdk/index.ts";
import { atLeast, isNotEmpty } from "../../checks.ts";
import { accountFields } from "../accounts.ts";
import { datastoreBlock } from "../datastore.ts";

export const schema = {
  name: string("A name, which need not be unique.").required().check(isNotEmpty),
  flavor_id: string(
    "The flavor's id; `OS_FLAVOR_ID` if not set. A change resizes the server, and restarts the database.",
  )
    .optional()
    .computed(),
  size: int("The size of its volume in GiB. It can grow, but not shrink.").required().check(atLeast(1)),
  volume_type: string("The type of its volume.").optional().replaces().unreadable(),
  datastore: datastoreBlock(string("The name of its version, such as `8.0`. A higher one upgrades the instance.")),
  configuration_id: string("A configuration group of that version. Changing it may restart the database.").optional(),
  network: blockList("Its network. Trove has taken only one since 2020.", {
    uuid: string("The network's id.").optional(),
    fixed_ip_v4: string("An address to ask for.").optional(),
    fixed_ip_v6: string("An IPv6 address to ask for. Current versions of Trove refuse it.").optional(),
    port: string("A port to use. Current versions of Trove refuse it.").optional(),
  })
    .replaces()
    .unreadable(),
  database: blockList("A database to make. Removing the block leaves the database and its data in place.", {
    name: string("Its name.").required(),
    charset: string("Its character set, which cannot change.").optional(),
    collate: string("Its collation, which cannot change.").optional(),
  })
    .identifiedBy("name")
    .unreadable(),
  user: blockList("A user to make. Removing the block deletes the user. Changes made elsewhere are not detected.", {
    name: string("Its name.").required(),
    ...accountFields,
  })
    .identifiedBy("name", "host")
    .unreadable(),
  addresses: list(string(), "Its IP addresses.").computed(),
};

export type InstanceSchema = typeof schema;
export type InstanceValues = Values<InstanceSchema>;
