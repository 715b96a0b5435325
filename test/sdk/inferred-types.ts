// Compiled, never run: package.test.ts checks it against the built declarations.
import { blockList, bool, int, map, type Report, resource, string, UNKNOWN, type Values } from "freehold";

const schema = {
  name: string().required(),
  size: int().default(1),
  note: string().optional(),
  labels: map(bool()).optional(),
  disk: blockList("", { path: string().required() }).identifiedBy("path"),
};

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
type Expected = {
  name: string;
  size: number;
  note: string | null;
  labels: Record<string, boolean> | null;
  disk: { path: string }[];
};
export const inferred: Same<Values<typeof schema>, Expected> = true;

// @ts-expect-error: the default has another type
int().default("1");
// @ts-expect-error: no such field
schema.disk.identifiedBy("paht");

resource({
  type: "thing",
  description: "",
  schema,
  // @ts-expect-error: no such field
  conflicts: [["name", "nmae"]],
  // @ts-expect-error: no such field
  derived: { nmae: "always" },
  plan({ config, planned, changes }) {
    planned.note = UNKNOWN;
    // @ts-expect-error: it may be unknown
    config.name.trim();
    // @ts-expect-error: no such field
    changes("nmae");
  },
  async create(_: unknown, { values, save }) {
    save({ id: values.name.trim() });
    // @ts-expect-error: no such field
    save({ id: "1", nmae: "a" });
    // @ts-expect-error: it may be null
    values.note.trim();
    // @ts-expect-error: no such field
    values.disk[0]?.paht;
  },
  // @ts-expect-error: the report has another type
  read: async () => ({ size: "big" }),
  async update(_, { changed }) {
    // @ts-expect-error: no such field
    changed.has("nmae");
  },
  async delete(_, { state }) {
    // @ts-expect-error: no such field
    state.nmae;
  },
});

resource({
  type: "thing",
  description: "",
  schema,
  create: async () => {},
  delete: async () => {},
  // TypeScript looks for extra keys in a returned object only where the return type is written out.
  // @ts-expect-error: no such field
  read: async (): Promise<Report<Values<typeof schema>>> => ({ size: 1, nmae: "a" }),
});
