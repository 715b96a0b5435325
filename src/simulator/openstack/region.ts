import type { Clock } from "../core/clock.ts";
import type { Settings } from "./settings.ts";

/** What the services of one region have in common. */
export interface Region {
  readonly name: string;
  /** Each service is a folder under this URL. */
  readonly url: string;
  readonly settings: Settings;
  readonly clock: Clock;
  /** Asks Keystone, as a few calls do. */
  hasProject(id: string): boolean;
}

/** Every region has this one availability zone. */
export const ZONE: string = "nova";
