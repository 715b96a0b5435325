import { Table } from "../../core/table.ts";
import { type Call, type Caller, owns } from "../api/call.ts";
import { fail, notFound } from "../api/errors.ts";
import type { Nova } from "../compute/state.ts";
import type { Port } from "../network/model.ts";
import type { Region } from "../region.ts";
import type { Guest } from "./guest.ts";

type Row = Readonly<{ id: string; name: string; projectId: string; version: string; created: string; updated: string }>;

export type Configuration = Row & Readonly<{ description: string | null; values: Readonly<Record<string, unknown>> }>;

export type Instance = Row &
  Readonly<{
    status: "BUILD" | "ACTIVE" | "ERROR" | "RESIZE" | "REBOOT" | "UPGRADE" | "RESTART_REQUIRED" | "SHUTDOWN";
    flavorId: string;
    size: number;
    configurationId: string | null;
    port: Port | null;
    fault: string | null;
    guest: Guest;
  }>;

/** One region's Trove. Its instances have a port, but no server or volume. */
export class Trove {
  readonly region: Region;
  readonly nova: Nova;
  readonly instances: Table<Instance> = new Table();
  readonly configurations: Table<Configuration> = new Table();

  constructor(nova: Nova) {
    this.nova = nova;
    this.region = nova.region;
  }

  /** The instance that the route's `:id` names. */
  findInstance({ param, caller }: Call): Instance {
    const instance = this.instances.get(param("id"));
    return instance && owns(caller, instance.projectId)
      ? instance
      : fail(notFound(`Resource ${param("id")} cannot be found.`));
  }

  findConfiguration(id: string, caller: Caller): Configuration {
    const group = this.configurations.get(id);
    return group && owns(caller, group.projectId)
      ? group
      : fail(notFound(`Configuration group with ID ${id} could not be found.`));
  }
}
