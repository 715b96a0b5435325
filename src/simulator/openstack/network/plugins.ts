// Neutron's service plugins. Each keeps its own state, and learns of the core's deletions through its collections.
import type { Resource } from "./kind.ts";

export const pluginKinds: readonly Resource[] = [];

export const PLUGIN_EXTENSIONS: readonly string[] = [];
