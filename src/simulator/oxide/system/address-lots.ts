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
  api.post(PATH, 201, (call) => {
    const { blocks, ...fields } = call.body(lotCreate);
    const internal = { blocks: blocks.map((block) => ({ id: rack.newId(), ...block })) };
    return withBlocks(lots.create({ ...fields, internal }));
  });
  api.delete(`${PATH}/:id`, (call) => lots.delete(lots.at(call)));
}
