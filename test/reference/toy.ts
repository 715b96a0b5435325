// A provider that is only declared, with everything that a page can show.
import { openstackManual } from "../../scripts/docs/openstack.ts";
import * as sdk from "../../src/sdk/index.ts";

const { blockList, int, list, map, object, set, string } = sdk;

const disk = {
  description: 'A disk: "fast" | slow.',
  schema: {
    name: string("Its name.").required().replaces(),
    bus: string("Its bus.").oneOf("ide", "scsi").default("scsi"),
    size: int("Its size.").optional().computed(),
    image: string("Its content.").optional().unreadable().deprecated("Use a snapshot."),
    key: string("Its key.").optional().sensitive().writeOnly(),
    users: map(list(string()), "Its users.").computed(),
    part: blockList("A partition.", {
      flags: set(string().oneOf("boot"), "Its flags.").optional(),
      mount: object({ path: string("Its path.").required() }, "Its mount.").optional(),
    })
      .atMost(4)
      .replaces(),
  },
  conflicts: [["size", "image"]],
  timeouts: { create: "5m" },
};

export const toy = {
  ...openstackManual,
  provider: sdk.provider({
    name: "toy",
    description: "A toy.",
    schema: {},
    resources: ["toy_disk_v2", "toy_disk", "toy_disk_v1"].map((type) => sdk.resource({ ...disk, type })),
    dataSources: [sdk.dataSource({ type: "toy_disk_v2", description: "Finds a disk.", schema: {} })],
    ephemeralResources: [sdk.ephemeralResource({ type: "toy_token", description: "A token.", schema: {} })],
    functions: [
      sdk.providerFunction({
        name: "pad",
        description: "Pads a text.",
        parameters: { text: string("The text.").required(), width: int("The width.").optional() },
        returns: string("The padded text."),
      }),
    ],
  }),
};
