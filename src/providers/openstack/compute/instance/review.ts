import { type Review, UNKNOWN } from "../../../../sdk/index.ts";
import { sizeObstacles, typeObstacles } from "../../blockstorage/volume/review.ts";
import type { Cloud } from "../../client/index.ts";
import { Inquiry } from "../../foresight/inquiry.ts";
import {
  imageObstacles,
  isGiven,
  type Obstacle,
  type Reference,
  unlessOne,
  warnOfObstacles,
} from "../../foresight/obstacles.ts";
import { quotaObstacles } from "../../quotas/limits.ts";
import { type Flavor, flavors } from "../api.ts";
import { bootPosition, isVolume } from "./block-devices.ts";
import { isPlaceholder } from "./flavor-and-image.ts";
import type { InstanceSchema } from "./schema.ts";

type Plan = Review<InstanceSchema>;

export async function reviewInstance(cloud: Cloud, review: Plan): Promise<void> {
  const { config, isReplaced, signal, warn } = review;
  if ("region" in config && config.region === UNKNOWN) return;
  const inquiry = new Inquiry(cloud, signal);
  // To the checks, a replacement is a new server.
  const plan = isReplaced() ? { ...review, prior: null } : review;
  const flavor = wanted("flavor", plan, cloud.env);
  const image = mayBootFromVolume(plan) ? undefined : wanted("image", plan, cloud.env);
  const obstacles = await Promise.all([
    flavor ? flavorObstacles(inquiry, flavor, plan) : [],
    image ? imageObstacles(inquiry, image) : [],
    ...diskObstacles(inquiry, plan),
  ]);
  warnOfObstacles(obstacles.flat(), { noun: "server", isReplaced: isReplaced(), warn });
}

/** The flavor or image that the apply will ask for, if it asks for one and that is known. The id goes before the name. */
function wanted(noun: "flavor" | "image", { config, prior, changes }: Plan, env: Cloud["env"]): Reference | undefined {
  const isSet = Boolean(config[`${noun}_id`] || config[`${noun}_name`]);
  for (const by of ["id", "name"] as const) {
    const argument = `${noun}_${by}` as const;
    const value = isSet ? config[argument] : env[`OS_${argument.toUpperCase()}`];
    if (!value) continue;
    // Where the old value was never known, a new one is only recorded.
    const isAskedFor = !prior || (changes(argument) && prior[argument] && !isPlaceholder(prior[argument]));
    return isAskedFor && isGiven(value) ? { path: [argument], by, value } : undefined;
  }
  return undefined;
}

function mayBootFromVolume({ config: { block_device } }: Plan): boolean {
  if (block_device === UNKNOWN) return true;
  const devices = block_device.filter((device) => device !== UNKNOWN);
  const isOpen = devices.some((disk) => [disk.source_type, disk.destination_type, disk.boot_index].includes(UNKNOWN));
  const boot = devices[bootPosition(devices)];
  return devices.length < block_device.length || isOpen || (boot !== undefined && isVolume(boot));
}

async function flavorObstacles(inquiry: Inquiry, reference: Reference, { prior }: Plan): Promise<Obstacle[]> {
  if (inquiry.isAnnounced(flavors, reference.value)) return [];
  const found = await matchingFlavors(inquiry, reference);
  const [flavor] = found ?? [];
  if (!flavor || found?.length !== 1) return unlessOne(flavors, reference, found);

  // A resize is held only against the quotas of which it takes more.
  const [old] = (prior?.flavor_id && (await matchingFlavors(inquiry, { by: "id", value: prior.flavor_id }))) || [];
  const demands = [
    ...(flavor.vcpus > (old?.vcpus ?? 0) ? [{ quota: "cores", amount: flavor.vcpus, unit: "vCPUs" }] : []),
    ...(flavor.ram > (old?.ram ?? 0) ? [{ quota: "ram", amount: flavor.ram, unit: "MiB" }] : []),
  ];
  const what = `Flavor ${JSON.stringify(flavor.name)}`;
  return quotaObstacles(inquiry, "compute", { path: reference.path, what }, demands);
}

async function matchingFlavors(
  inquiry: Inquiry,
  { by, value }: Omit<Reference, "path">,
): Promise<Flavor[] | undefined> {
  if (by === "id") {
    return inquiry.ask(flavors, `id ${value}`, async (cloud) =>
      [await cloud.find(flavors, value)].filter((flavor) => flavor !== undefined),
    );
  }
  const all = await inquiry.ask(flavors, "all", (cloud) => cloud.list(flavors, { query: { is_public: "None" } }));
  return all?.filter(({ name }) => name === value);
}

function diskObstacles(inquiry: Inquiry, { config, prior, changes }: Plan): Promise<Obstacle[]>[] {
  if (config.block_device === UNKNOWN || (prior && !changes("block_device"))) return [];
  return config.block_device.flatMap((device, index) => {
    if (device === UNKNOWN) return [];
    const { source_type, destination_type, uuid, volume_size, volume_type } = device;
    const at = (name: string) => ["block_device", index, name];
    const makesVolume =
      isVolume(device) && source_type !== "volume" && ![source_type, destination_type].includes(UNKNOWN);
    const checks: Promise<Obstacle[]>[] = [];
    if (!prior && source_type === "image" && isGiven(uuid)) {
      checks.push(imageObstacles(inquiry, { path: at("uuid"), by: "id", value: uuid }));
    }
    if (makesVolume && !prior) checks.push(typeObstacles(inquiry, at("volume_type"), volume_type));
    if (makesVolume && volume_size !== prior?.block_device[index]?.volume_size) {
      checks.push(sizeObstacles(inquiry, at("volume_size"), volume_size, volume_type));
    }
    return checks;
  });
}
