/** LBaaS v1, as its last release served it with the HAProxy driver. */
import type { Resource } from "../kind.ts";
import { members } from "./member.ts";
import { monitors } from "./monitor.ts";
import { pools } from "./pool.ts";
import { vips } from "./vip.ts";

export const lbaasKinds: readonly Resource[] = [pools, members, monitors, vips];
