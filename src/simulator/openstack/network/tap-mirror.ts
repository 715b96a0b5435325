import { conflict, forbidden } from "../api/errors.ts";
import type { Schema } from "../api/schema.ts";
import { editable, required } from "./attributes.ts";
import * as check from "./checks.ts";
import { Collection } from "./collection.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { Stored } from "./model.ts";
import { addressAsGiven, ownDescription, TAGS_AND_HISTORY } from "./plugin-attributes.ts";
import type { Neutron } from "./state.ts";

type TapMirror = Stored<{
  name: string;
  port_id: string;
  mirror_type: string;
  remote_ip: string;
  directions: Readonly<{ IN?: unknown; OUT?: unknown }>;
}>;

class TapAsAService {
  readonly mirrors: Collection<TapMirror> = new Collection("TapMirror", "Tap Mirror {id} does not exist");

  constructor(neutron: Neutron) {
    neutron.ports.cascades.push(({ id }) => {
      for (const mirror of this.mirrors.where("port_id", id)) this.mirrors.delete(mirror);
    });
  }
}

/** It is stored and compared as it came, so 7 and "7" are two ids. */
const tunnelId: Schema<unknown> = (value, attribute) => {
  check.integer(value, attribute);
  return value;
};

export const tapMirrors: Resource = defineKind({
  singular: "tap_mirror",
  plural: "tap_mirrors",
  path: "taas/tap_mirrors",
  extension: "tap-mirror",
  lacks: TAGS_AND_HISTORY,
  attributes: {
    name: editable(check.text),
    description: ownDescription,
    port_id: required(check.uuid),
    mirror_type: required(check.oneOf("erspanv1", "gre")),
    remote_ip: required(addressAsGiven),
    directions: required(check.dictionary({ IN: tunnelId, OUT: tunnelId })),
  },
  collection: (neutron) => neutron.plugin(TapAsAService).mirrors,
  create({ neutron, caller }, input, standard) {
    const { mirrors } = neutron.plugin(TapAsAService);
    if (neutron.ports.find(input.port_id, caller).project_id !== standard.project_id) {
      throw forbidden("The specified port does not belong to the tenant", "PortDoesNotBelongToTenant");
    }
    const inUse = mirrors.visibleTo(caller).flatMap(({ directions }) => Object.values(directions));
    const taken = Object.values(input.directions).find((id) => inUse.includes(id));
    if (taken !== undefined) {
      throw conflict(`Tap Mirror with tunnel_id ${taken} already exists`, "TapMirrorTunnelConflict");
    }
    return mirrors.add({ ...standard, name: "", ...input });
  },
});
