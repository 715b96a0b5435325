import { z } from "zod";
import type { Router } from "../api/router.ts";
import { identity, ip } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { AddressLot } from "../rows.ts";

const PATH = "system/networking/address-lot";

const lotCreate = identity.extend({
  kind: z.enum(["infra", "pool"]),
  blocks: z.array(z.object({ first_address: ip, last_address: ip })),
});

function withBlocks(lot: AddressLot): object {
  return { lot, blocks: lot.internal.blocks };
}

export function serveAddressLots(api: Router, rack: Rack): void {
  const lots = rack.addressLots;

  api.get(PATH, (call) => call.page(lots.all()));
  api.get(`${PATH}/:id`, (call) => withBlocks(lots.at(call)));
  api.get(`${PATH}/:id/blocks`, (call) => call.pageBy(lots.at(call).internal.blocks, ({ id }) => id));
  // A name that is taken is no error: that lot gets these blocks in place of its own, and keeps its other fields.
  api.post(PATH, 201, (call) => {
    const { blocks, ...fields } = call.body(lotCreate);
    const lot =
      lots.all().find(({ name }) => name === fields.name) ?? lots.create({ ...fields, internal: { blocks: [] } });
    const held = lot.internal.blocks;
    lot.internal.blocks = blocks.map(
      (block) =>
        held.find((each) => each.first_address === block.first_address && each.last_address === block.last_address) ?? {
          id: rack.newId(),
          ...block,
        },
    );
    return withBlocks(lot);
  });
  api.delete(`${PATH}/:id`, (call) => lots.delete(lots.at(call)));
}
