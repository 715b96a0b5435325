/** The objects of other services that a template or a cluster names, by id or by name. */
import type { Caller } from "../api/call.ts";
import { badRequest, conflict } from "../api/errors.ts";
import type { Image } from "../image/state.ts";
import type { Inherited, Magnum, Template } from "./state.ts";

function named<T extends { readonly id: string; readonly name: string | null }>(
  rows: readonly T[],
  ident: string,
): T[] {
  return rows.filter(({ id, name }) => id === ident || name === ident);
}

export function findImage({ nova: { glance } }: Magnum, ident: string, caller: Caller): Image | undefined {
  const visible = glance.images.all().filter(({ id }) => glance.visible(id, caller));
  const [image, second] = named(visible, ident);
  if (second) throw conflict(`Multiple images exist with same name ${ident}. Please use the resource id instead.`);
  return image;
}

export function checkReferences(
  magnum: Magnum,
  fields: Inherited & Pick<Template, "image_id" | "external_network_id">,
  caller: Caller,
): void {
  const { flavors, neutron } = magnum.nova;
  const image = findImage(magnum, fields.image_id, caller);
  if (!image) throw badRequest(`Image ${fields.image_id} could not be found.`);
  if (!image.properties.os_distro) throw badRequest(`Image ${fields.image_id} doesn't contain os_distro field.`);
  for (const flavor of [fields.flavor_id, fields.master_flavor_id]) {
    if (flavor && named(flavors.all(), flavor).length === 0) throw badRequest(`Unable to find flavor ${flavor}.`);
  }
  const networks = neutron.networks.visibleTo(caller);
  const wanted = [
    ["external network", fields.external_network_id, networks.filter((network) => network["router:external"])],
    ["fixed network", fields.fixed_network, networks],
    ["fixed subnet", fields.fixed_subnet, neutron.subnets.visibleTo(caller)],
  ] as const;
  for (const [noun, ident, rows] of wanted) {
    const count = ident ? named<{ id: string; name: string }>(rows, ident).length : 1;
    if (count === 0) throw badRequest(`Unable to find ${noun} ${ident}.`);
    if (count > 1) throw conflict(`Multiple ${noun}s exist with same name '${ident}'. Please use the ID instead.`);
  }
}
