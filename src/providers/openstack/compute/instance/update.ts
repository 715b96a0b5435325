import type { Update } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { isRefusal } from "../../errors.ts";
import { type Server, servers, serversWithFlavorIds } from "../api.ts";
import { act, awaitServer, isWorking, serverFailure } from "../server-state.ts";
import { changeInterfaces, claimMatchedPorts } from "./apply-interfaces.ts";
import { changeBlockDevices } from "./block-devices.ts";
import { encodePersonality } from "./create.ts";
import { isPlaceholder, resolveFlavor, resolveImage } from "./flavor-and-image.ts";
import { portsOf } from "./interfaces.ts";
import { changeLabels } from "./labels.ts";
import { notesIn } from "./notes.ts";
import { changePassword, passwordIn } from "./password.ts";
import { setPowerState } from "./power.ts";
import type { InstanceSchema } from "./schema.ts";
import { changeSecurityGroups } from "./security-groups.ts";

type Change = Update<InstanceSchema>;

export async function updateInstance(cloud: Cloud, update: Change): Promise<void> {
  const { prior, values, changed, memory, save } = update;
  const { id } = prior;
  if (notesIn(memory).resizing) await finishResize(cloud, update);

  // A server that is off or shelved refuses most changes, so it wakes first and goes to sleep last.
  const wakes = values.power_state.toLowerCase() === "active" || prior.power_state.startsWith("shelved");
  if (changed.has("power_state") && wakes) await setPowerState(cloud, id, values.power_state);

  await changeLabels(cloud, update);
  await changeNetworking(cloud, update);
  if (changed.has("block_device")) {
    await changeBlockDevices(cloud, update);
    save({ block_device: values.block_device });
  }
  if (changed.has("flavor_id") || changed.has("flavor_name")) await resize(cloud, update);
  if (changed.has("image_id") || changed.has("image_name")) await rebuild(cloud, update);
  await changePassword(cloud, update);

  if (changed.has("power_state") && !wakes) await setPowerState(cloud, id, values.power_state);
}

function isHealthy({ status }: Server): boolean {
  return status !== "ERROR";
}

async function changeNetworking(cloud: Cloud, update: Change): Promise<void> {
  const { prior, values, config, changed, memory } = update;
  const notes = notesIn(memory);
  notes.groupsUnset = config.security_groups === null;
  if (!changed.has("network")) claimMatchedPorts(update);
  if (!changed.has("network") && !changed.has("security_groups")) return;

  const server = await cloud.get(servers, prior.id);
  const { blocks, made: fresh } = changed.has("network")
    ? await changeInterfaces(cloud, server, update)
    : { blocks: prior.network, made: [] };

  const [before, after] = [prior.security_groups ?? [], values.security_groups ?? []];
  // Where nobody has chosen any groups, a new port keeps the `default` that Nova gave it.
  const hasOpinion = after.length > 0 || !notes.groupsUnset;
  if (changed.has("security_groups") || (fresh.length > 0 && hasOpinion)) {
    const attached = await portsOf(cloud, server, blocks);
    await changeSecurityGroups(cloud, { blocks, attached, before, after, fresh }, update);
  }
}

async function resize(cloud: Cloud, update: Change): Promise<void> {
  const { prior, values, config, memory, save } = update;
  const { id } = prior;
  // An old cloud cannot name a deleted flavor, so there is nothing to compare the configured name with.
  if (!config.flavor_id && !prior.flavor_name) return save({ flavor_id: prior.flavor_id });
  const flavorRef = await resolveFlavor(cloud, config);
  const hasFlavor = async (): Promise<boolean> => (await cloud.get(serversWithFlavorIds, id)).flavor?.id === flavorRef;

  const before = await cloud.get(serversWithFlavorIds, id);
  if (before.flavor?.id !== flavorRef) {
    // A resize that was under way already is somebody else's, and must not be confirmed.
    const hasBegun = (now: Server): boolean => now.flavor?.id === flavorRef || (isResizing(now) && !isResizing(before));
    await act(cloud, id, { resize: { flavorRef } }, hasBegun);
    notesIn(memory).resizing = true;
    const server = await finishResize(cloud, update);
    if (!(await hasFlavor())) throw await serverFailure(cloud, server, "resize");
  }
  save({ flavor_id: flavorRef, flavor_name: values.flavor_name });
}

function isResizing({ status }: Server): boolean {
  return status.includes("RESIZE");
}

async function finishResize(cloud: Cloud, { prior: { id }, values, memory }: Change): Promise<Server> {
  let server = await awaitServer(cloud, id, "resize");
  if (server.status === "VERIFY_RESIZE" && !values.vendor_options[0]?.ignore_resize_confirmation) {
    await act(cloud, id, { confirmResize: null }, "repeatable").catch(async (error: unknown) => {
      // Nova says this while an earlier confirmation is at work, and the status has yet to change.
      if (isRefusal(error, 400) && error.reason.includes("has not been resized")) return;
      // The cloud may have confirmed it by itself in the meantime.
      const isRace =
        (isRefusal(error, 409) || isRefusal(error, 400)) && (await cloud.get(servers, id)).status !== "VERIFY_RESIZE";
      if (!isRace) throw error;
    });
  }
  if (server.status === "VERIFY_RESIZE") {
    server = await cloud.waitFor(`the resize of server ${id} to be confirmed`, async () => {
      const now = await cloud.get(servers, id);
      return now.status === "VERIFY_RESIZE" || isWorking(now) ? undefined : now;
    });
  }
  notesIn(memory).resizing = undefined;
  if (!isHealthy(server)) throw await serverFailure(cloud, server, "resize");
  return server;
}

/** Rebuilds only where the plan warned of it. */
async function rebuild(cloud: Cloud, { prior, values, config, save }: Change): Promise<void> {
  const { id } = prior;
  const { image } = await cloud.get(servers, id);
  if (!image) return;
  const before = config.image_id ? prior.image_id : prior.image_name;
  const imageRef = before && !isPlaceholder(before) ? await resolveImage(cloud, config) : image.id;
  if (imageRef && imageRef !== image.id) {
    const personality = encodePersonality(values.personality);
    const body = {
      imageRef,
      adminPass: passwordIn(config) ?? undefined,
      personality: personality.length > 0 ? personality : undefined,
    };
    const hasImage = (now: Server): boolean => Boolean(now.image && now.image.id === imageRef);
    // A second rebuild would wipe the disk again, so any sign of the first counts, even its failure.
    await act(cloud, id, { rebuild: body }, (now) => hasImage(now) || now.status === "REBUILD" || !isHealthy(now));
    await awaitServer(cloud, id, "rebuild", (now) => isHealthy(now) && hasImage(now));
  }
  save({ image_id: imageRef, image_name: values.image_name });
}
