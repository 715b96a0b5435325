// A small strict provider over a cloud in memory, which uses every kind of field.
import {
  ArgumentError,
  block,
  blockList,
  blockSet,
  bool,
  dataSource,
  dynamic,
  ephemeralResource,
  int,
  list,
  map,
  number,
  object,
  provider,
  providerFunction,
  resource,
  set,
  string,
} from "../../src/sdk/index.ts";

export const ADDRESS = "freehold.internal/test/yard";
export const REQUIRED_PROVIDERS = `terraform {\n  required_providers {\n    yard = { source = "${ADDRESS}" }\n  }\n}\n`;

/** Like a real cloud, it respells values, reorders sets, answers "" for what is unset and keeps some things to itself. */
export class Yard {
  machines = new Map();
  calls: string[] = [];
  passwords: string[] = [];
  /** Runs between making a machine and finishing it. */
  afterCreate = async (_creation) => {};
  #serial = 0;

  nextId(kind: string) {
    return `${kind}-${++this.#serial}`;
  }

  store(id: string, { password, seed, timeouts, ...values }) {
    const withId = (part) => part && { ...part, id: part.id ?? this.nextId("part") };
    this.machines.set(id, {
      ...values,
      id,
      revision: (this.machines.get(id)?.revision ?? 0) + 1,
      mac: values.mac?.toLowerCase() ?? "",
      labels: values.labels ?? {},
      boot: withId(values.boot),
      nics: (values.nics ?? []).map((nic) => withId({ ...nic, address: nic.address ?? this.nextId("address") })),
      rules: (values.rules ?? []).map(withId).reverse(),
      mounts: Object.fromEntries(Object.entries(values.mounts ?? {}).map(([key, mount]) => [key, withId(mount)])),
      disk: values.disk.map(withId),
      tag: values.tag.map(withId).reverse(),
      console: withId(values.console),
    });
  }
}

export function untilAborted(signal: AbortSignal) {
  return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
}

const id = string().computed();

const machine = resource({
  type: "yard_machine",
  description: "A machine.",
  schema: {
    name: string().required(),
    zone: string().default("a").oneOf("a", "b").replaces(),
    mac: string()
      .optional()
      .comparedAs((text) => text.toLowerCase()),
    labels: map(string()).optional(),
    weights: list(number()).optional(),
    extra: dynamic().optional(),
    password: string().optional().writeOnly(),
    seed: string().optional().unreadable().replaces(),
    revision: int().computed(),
    policy: object({ restart: bool().default(true) }).default({ restart: true }),
    boot: object({ image: string().required(), mode: string().default("uefi"), id }).optional(),
    nics: list(
      object({
        subnet: string().required(),
        mtu: int().default(1500),
        address: string().optional().computed(),
        key: string().optional().writeOnly(),
        id,
      }),
    )
      .optional()
      .identifiedBy("subnet"),
    rules: set(object({ port: int().required(), action: string().default("allow"), id })).optional(),
    mounts: map(object({ path: string().required(), shared: bool().default(false), id })).optional(),
    disk: blockList("A disk.", { name: string().required(), gb: int().default(10), id }).identifiedBy("name"),
    tag: blockSet("A tag.", { key: string().required(), value: string().default("yes"), id }),
    console: block("The console.", { port: int().default(5900), id }),
  },
  timeouts: { create: "1m", delete: "1m" },
  timeoutsAs: "attribute",
  derived: { revision: "always" },
  upgrades: [({ title, ...state }) => ({ ...state, name: title })],
  identity: { scope: ["zone"], importId: ({ id }) => id },
  movedFrom: { yard_engine: ({ id, label }) => ({ id, name: label }) },

  async create(yard, creation) {
    const { values, config, save } = creation;
    const id = yard.nextId("machine");
    yard.calls.push(`create ${values.name}`);
    if (config.password) yard.passwords.push(config.password);
    yard.store(id, values);
    save({ id });
    await yard.afterCreate(creation);
  },
  read: async (yard, { state }) => yard.machines.get(state.id) ?? null,
  async update(yard, { prior, values, changed }) {
    yard.calls.push(`update ${[...changed].sort()}`);
    yard.store(prior.id, values);
  },
  async delete(yard, { state }) {
    yard.calls.push(`delete ${state.name}`);
    yard.machines.delete(state.id);
  },
});

const machineByName = dataSource({
  type: "yard_machine",
  description: "Finds a machine.",
  schema: {
    name: string().required(),
    zone: string().default("a"),
    id,
    nics: list(object({ subnet: string().computed(), id })).computed(),
  },
  timeouts: { read: "1m" },
  timeoutsAs: "attribute",
  async read(yard, { config }) {
    const found = [...yard.machines.values()].find(({ name, zone }) => name === config.name && zone === config.zone);
    if (!found) throw new ArgumentError("name", `No machine is named ${config.name}.`);
    return { id: found.id, nics: found.nics };
  },
});

const token = ephemeralResource({
  type: "yard_token",
  description: "A token.",
  schema: { user: string().default("root"), secret: string().computed().sensitive() },
  async open(yard, { config }) {
    yard.calls.push("open");
    return { values: { secret: `secret-of-${config.user}` }, close: async () => void yard.calls.push("close") };
  },
});

const repeat = providerFunction({
  name: "repeat",
  description: "Repeats a text.",
  parameters: {
    text: string().required(),
    times: int()
      .default(2)
      .check((times) => (times < 0 ? "cannot be negative" : undefined)),
  },
  returns: string(),
  call: ({ text, times }) => text.repeat(times),
});

export function yardProvider(yard: Yard, onConfigure = (_context) => {}) {
  return provider({
    name: "yard",
    description: "A yard.",
    schema: {},
    resources: [machine],
    dataSources: [machineByName],
    ephemeralResources: [token],
    functions: [repeat],
    async configure(_, context) {
      onConfigure(context);
      return { client: () => yard };
    },
  });
}
