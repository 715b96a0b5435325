import { isDeepStrictEqual } from "node:util";
import { object, set, string } from "../../../sdk/index.ts";
import { createUnique, hasFields, type Kind, type Named } from "../client/index.ts";
import { type OxideDataSource, type OxideResource, oxideDataSource, oxideResource, reportNamed } from "../declare.ts";
import { description, identity, name, output, type Timed, times } from "../fields.ts";
import { areRanges, type Range, rangeEnds, rangeKey } from "../networks.ts";

interface AddressLot {
  readonly lot: Named & Timed;
  readonly blocks: readonly (Range & { readonly id: string })[];
}

const addressLots: Kind<AddressLot> = { noun: "address lot", path: ["system", "networking", "address-lot"] };

const blockId = output("The block's id.");

const schema = {
  name: name.replaces(),
  description: description.replaces(),
  kind: string("`infra` for the rack's own equipment, `pool` for IP pools.")
    .required()
    .oneOf("infra", "pool")
    .replaces(),
  blocks: set(object({ id: blockId, ...rangeEnds }), "Its ranges of addresses.")
    .required()
    .replaces()
    .check(areRanges),
  ...times,
};

export const addressLot: OxideResource = oxideResource({
  type: "oxide_address_lot",
  description: "Addresses that are set aside for the rack's own networking.",
  schema,
  async create(rack, { values: { name, description, kind, blocks: wanted }, save }) {
    const blocks = wanted.map(({ first_address, last_address }) => ({ first_address, last_address }));
    const keys = (ranges: readonly Range[]): Set<string> => new Set(ranges.map(rangeKey));
    const { lot } = await createUnique<AddressLot>(rack, {
      label: `address lot ${JSON.stringify(name)}`,
      find: (looking) => looking.find(addressLots, name),
      send: () => rack.create(addressLots, { name, description, kind, blocks }),
      isAsSent: (found) =>
        hasFields(found.lot, { description, kind }) && isDeepStrictEqual(keys(found.blocks), keys(blocks)),
      importId: (found) => found.lot.id,
    });
    save({ id: lot.id });
  },
  async read(rack, { state }) {
    const found = await rack.find(addressLots, state.id);
    return found ? { ...reportNamed(schema, found.lot), blocks: found.blocks } : null;
  },
  delete: (rack, { state }) => rack.remove(addressLots, state.id),
});

const outputs = {
  ...identity,
  name: string("The address lot's name.").required().local(),
  kind: output("`infra` or `pool`."),
  blocks: set(
    object({ id: blockId, first_address: output("The first address."), last_address: output("The last address.") }),
    "Its ranges of addresses.",
  ).computed(),
};

export const addressLotData: OxideDataSource = oxideDataSource({
  type: "oxide_address_lot",
  description: "Finds an address lot by its name. It needs a fleet role.",
  schema: outputs,
  async read(rack, { config }) {
    const { lot, blocks } = await rack.get(addressLots, config.name);
    return { ...reportNamed(outputs, lot), blocks };
  },
});
