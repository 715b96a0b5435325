// One object of every type but a load balancer's, with edits that cause each kind of write that the type can send.
const tables = import.meta.glob("./writes/*.ts", { eager: true, import: "entries" });

/** `setUp` gives the `config`, its `edits`, and the path, or a function, that lists the cloud's `objects` of the type. */
export const TYPES = Object.values(tables)
  .flat()
  .map((entry) => ({ ...entry, title: [entry.type, entry.variant].filter(Boolean).join(", ") }));

/** Sets a type's scene, and gives a resource of it that is not in state yet. */
export async function stage(cloud, { type, setUp, asAdmin }) {
  const { config, edits = [], objects } = await setUp(cloud);
  const connect = (env = {}, settings = {}) =>
    cloud.connect({ ...(asAdmin && cloud.simulator.adminEnv), ...env }, settings);
  const list = typeof objects === "string" ? () => cloud.api.get(objects) : objects;
  return { config, edits, list, connect, resource: (await connect()).resource(`openstack_${type}`) };
}
