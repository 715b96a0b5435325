import type { Reading } from "../../../../sdk/index.ts";
import type { Cloud, Need } from "../../client/index.ts";
import { unlessGone } from "../../errors.ts";
import { servers } from "../api.ts";
import { detachInterface } from "../interface-attach.ts";
import { act, isWorking, serverFailure } from "../server-state.ts";
import { setPowerState } from "./power.ts";
import { isDeleted } from "./read.ts";
import type { InstanceSchema } from "./schema.ts";

const TASK_FILTER: Need = { microversion: "2.83", feature: "the task_state filter" };

export async function deleteInstance(cloud: Cloud, { state }: Reading<InstanceSchema>): Promise<void> {
  const { id } = state;
  if (state.stop_before_destroy && (await cloud.find(servers, id))?.status === "ACTIVE") {
    await setPowerState(cloud, id, "shutoff").catch(unlessGone);
  }
  if (state.vendor_options[0]?.detach_ports_before_destroy) {
    for (const { port } of state.network) if (port) await detachInterface(cloud, id, port);
  }

  if (state.force_delete) await act(cloud, id, { forceDelete: null }, "repeatable").catch(unlessGone);
  else await cloud.remove(servers, id);

  const probe = async (): Promise<true | undefined> => {
    const server = await cloud.find(servers, id);
    if (!server || isDeleted(server)) return true;
    if (server.status === "ERROR" && !isWorking(server)) throw await serverFailure(cloud, server, "get deleted");
    return undefined;
  };
  const busy = { kind: servers, id, query: { task_state: "deleting" }, needs: [TASK_FILTER] };
  const canFilter = await cloud.supports("compute", TASK_FILTER.microversion);
  await cloud.waitFor(`server ${id} to be deleted`, probe, canFilter ? busy : undefined);
}
