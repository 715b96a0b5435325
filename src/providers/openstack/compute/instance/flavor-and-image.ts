import { ArgumentError } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { onlyMatch } from "../../errors.ts";
import { exactName, images } from "../../images/api.ts";
import { flavors, type Server, serversWithFlavorIds } from "../api.ts";

interface FlavorChoice {
  readonly flavor_id: string | null;
  readonly flavor_name: string | null;
}

interface ImageChoice {
  readonly image_id: string | null;
  readonly image_name: string | null;
}

/** The incumbent stores these sentences in place of an image that it cannot name. */
export function isPlaceholder(text: string | null): boolean {
  return text === "Image not found" || (text ?? "").startsWith("Attempt to boot from volume");
}

export async function resolveFlavor(cloud: Cloud, { flavor_id, flavor_name }: FlavorChoice): Promise<string> {
  const id = flavor_id || (!flavor_name && cloud.env.OS_FLAVOR_ID);
  if (id) return id;
  const name = flavor_name || cloud.env.OS_FLAVOR_NAME;
  if (!name) throw new ArgumentError("flavor_name", "Set flavor_name or flavor_id.");
  return flavorNamed(cloud, name);
}

export function flavorNamed(cloud: Cloud, name: string): Promise<string> {
  return cloud.lookUp(flavors, `name ${name}`, async (fresh) => {
    // Without this filter an administrator sees only the public flavors.
    const all = await fresh.list(flavors, { query: { is_public: "None" } });
    const named = all.filter((flavor) => flavor.name === name);
    return onlyMatch(named, "flavor", `the name ${JSON.stringify(name)}`).id;
  });
}

/** Resolves to `undefined` if no image is named anywhere. */
export async function resolveImage(cloud: Cloud, { image_id, image_name }: ImageChoice): Promise<string | undefined> {
  const id = image_id || (!image_name && cloud.env.OS_IMAGE_ID);
  if (id) return id;
  const name = image_name || cloud.env.OS_IMAGE_NAME;
  return name ? imageNamed(cloud, name) : undefined;
}

export function imageNamed(cloud: Cloud, name: string): Promise<string> {
  return cloud.lookUp(images, `name ${name}`, async (fresh) => {
    const found = await fresh.list(images, { query: { name: exactName(name) } });
    const named = found.filter((image) => image.name === name);
    return onlyMatch(named, "image", `the name ${JSON.stringify(name)}`).id;
  });
}

/** A reply has the flavor's name or its id. The other is looked up only when it is new, so a retired flavor is no loss. */
export async function readFlavor(cloud: Cloud, server: Server, known: FlavorChoice): Promise<Partial<FlavorChoice>> {
  const { id, original_name } = server.flavor ?? {};
  if (original_name !== undefined) {
    if (original_name === known.flavor_name && known.flavor_id) return {};
    return { flavor_name: original_name, flavor_id: (await cloud.get(serversWithFlavorIds, server.id)).flavor?.id };
  }
  if (id === undefined || (id === known.flavor_id && known.flavor_name)) return {};
  return { flavor_id: id, flavor_name: (await cloud.find(flavors, id))?.name ?? null };
}

/** While the id stays, so does the name: renaming or deleting the image must not rebuild the server. */
export async function readImage(cloud: Cloud, server: Server, known: ImageChoice): Promise<Partial<ImageChoice>> {
  if (!server.image || (server.image.id === known.image_id && known.image_name)) return {};
  return { image_id: server.image.id, image_name: (await cloud.find(images, server.image.id))?.name ?? null };
}
