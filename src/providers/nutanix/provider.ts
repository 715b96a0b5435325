import { isSimulated, isTracing } from "../../http/guards.ts";
import type { Limits } from "../../http/message.ts";
import { type Provider, provider } from "../../sdk/index.ts";
import { affinity } from "./affinity/index.ts";
import { schema } from "./auth/schema.ts";
import { resolveSettings } from "./auth/settings.ts";
import { categories } from "./categories/index.ts";
import { connect, type Prism } from "./client/index.ts";
import { clusters } from "./clusters/index.ts";
import { networking } from "./networking/index.ts";
import { storage } from "./storage/index.ts";
import { virtualMachines } from "./vm/index.ts";
import { v3VirtualMachines } from "./vm-v3/index.ts";

const types = [affinity, categories, clusters, networking, storage, v3VirtualMachines, virtualMachines];

/** Tests shorten the pauses between repeats with `limits`. */
export function nutanixWith(limits: Partial<Limits>): Provider {
  return provider<Prism, typeof schema>({
    name: "nutanix",
    description: "Manages VMs, their host affinity, networks and storage on Nutanix AHV, through Prism Central.",
    schema,
    resources: types.flatMap(({ resources }) => resources),
    dataSources: types.flatMap(({ dataSources }) => dataSources),

    async configure(written, { env, log }) {
      const settings = resolveSettings(written, env);
      const connection = connect({
        ...settings,
        limits,
        trace: isTracing(env) ? (line) => log("debug", line) : undefined,
      });
      const simulated = isSimulated(env);
      return {
        simulated,
        client: (_, signal, { isRefresh }) => connection.prism(signal, isRefresh),
        // Each run of the simulator has a port of its own.
        locate: async () => ({ endpoint: simulated ? "" : new URL(settings.origin).host }),
        close: () => connection.close(),
      };
    },
  });
}

export const nutanix: Provider = nutanixWith({});
