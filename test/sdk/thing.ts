import { int, provider, resource, string } from "../../src/sdk/index.ts";
import { drive } from "../support/driver.ts";

/**
 * A plain resource, driven in process. `overrides` replaces parts of its definition, and `overrides.schema` adds fields.
 * Editing `site` points the provider somewhere else.
 */
export async function thing(overrides = {}, site = { region: "north", simulated: false }) {
  const cloud = new Map();
  const calls: string[] = [];
  const definition = resource({
    type: "thing",
    async create(_, { values, save }) {
      calls.push("create");
      cloud.set("id-1", { name: values.name, size: values.size });
      save({ id: "id-1" });
    },
    read: async (_, { state }) => cloud.get(state.id) ?? null,
    async update(_, { prior, values, changed }) {
      calls.push(`update ${[...changed]}`);
      cloud.set(prior.id, { name: values.name, size: values.size });
    },
    async delete(_, { state }) {
      calls.push("delete");
      cloud.delete(state.id);
    },
    ...overrides,
    schema: { name: string().optional(), size: int().optional(), ...overrides.schema },
  });
  const connection = {
    client: () => cloud,
    locate: async () => ({ region: site.region }),
    get simulated() {
      return site.simulated;
    },
  };
  const driver = await drive(
    provider({ name: "test", schema: {}, resources: [definition], configure: async () => connection }),
  );
  return { it: driver.resource("thing"), cloud, calls, site, session: driver.session };
}
