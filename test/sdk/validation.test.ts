import { expect, test } from "vitest";
import {
  ArgumentError,
  blockList,
  blockSet,
  bool,
  ExactNumber,
  int,
  list,
  map,
  object,
  string,
  UNKNOWN,
} from "../../src/sdk/index.ts";
import { thing } from "./thing.ts";

const port = int()
  .optional()
  .check((number) => (number > 0 ? undefined : "must be positive"));
const schema = {
  kind: string().optional().oneOf("a", "b"),
  pin: string().optional().sensitive().oneOf("0000"),
  old: string().optional().deprecated("Use kind."),
  public: bool().optional(),
  words: list(string()).optional().atMost(1),
  nic: blockList("", { port, network: string().required() }),
  rule: blockSet("", { port }),
  routes: map(object({ port })).optional(),
};

async function plan(config, overrides = {}) {
  const { it } = await thing({ schema, conflicts: [["kind", "public", "rule"]], ...overrides });
  return it.plan(config).then(
    () => "valid",
    ({ message }) => message.replace(/^.*?: /gm, ""),
  );
}

test.each([
  [{ kind: "c" }, 'kind must be one of "a", "b"; it is "c". [at kind]'],
  [{ kind: "ftp://me:secret@host" }, 'kind must be one of "a", "b". [at kind]'],
  [{ pin: "123" }, 'pin must be one of "0000". [at pin]'],
  [{ size: 1.5 }, "size must be a whole number of at most 15 digits; it is 1.5. [at size]"],
  [{ size: new ExactNumber("9007199254740993") }, "size must be a whole number of at most 15 digits. [at size]"],
  [{ words: ["a", "b"] }, "words can hold at most 1, not 2. [at words]"],
  [{ words: [null] }, "words cannot hold null. [at words]"],
  [{ nic: [{ network: "n" }, {}] }, "nic[1].network is required, and cannot be null. [at nic.1.network]"],
  [{ nic: [{ network: UNKNOWN, port: 0 }] }, "nic[0].port must be positive; it is 0. [at nic.0.port]"],
  [{ routes: { "a b": { port: 0 } } }, 'routes["a b"].port must be positive; it is 0. [at routes.a b.port]'],
  [{ rule: [{ port: 0 }] }, "rule.port must be positive; it is 0. [at rule]"],
  [{ kind: "a", public: false }, "Set only one of kind and public. [at public]"],
  [{ kind: "a", rule: [{}] }, "Set only one of kind and rule. [at rule]"],
])("an error names its argument and points at it: %#", async (config, message) => {
  expect(await plan(config)).toBe(message);
});

test("every fault is reported at once", async () => {
  expect((await plan({ kind: "c", size: 0.5 })).split("\n")).toHaveLength(2);
});

test("unknown values wait until they are known", async () => {
  expect(await plan({ kind: UNKNOWN, public: true, nic: UNKNOWN, routes: { a: UNKNOWN } })).toBe("valid");
});

test("a legacy type takes an empty value for one that is not set", async () => {
  expect(await plan({ kind: "", public: false, rule: [{}] }, { legacy: true })).toBe("valid");
});

test("a type's own rules run only on fields that are valid", async () => {
  const validate = () => {
    throw new ArgumentError(["nic", 0], "It needs a port.");
  };
  expect(await plan({}, { validate })).toBe("It needs a port. [at nic.0]");
  expect(await plan({ kind: "c" }, { validate })).not.toContain("It needs a port.");
});

test("a deprecated argument draws a warning", async () => {
  const { it } = await thing({ schema });
  const reply = await it.service.validateResourceConfig({ typeName: "thing", config: it.codec.encode({ old: "x" }) });
  expect(reply.diagnostics).toMatchObject([{ severity: 2, summary: "old is deprecated", detail: "Use kind." }]);
});

test("a deprecated type draws a warning", async () => {
  const { it } = await thing({ deprecated: "Use another." });
  const config = it.codec.encode({});
  const { diagnostics } = await it.service.validateResourceConfig({ typeName: it.typeName, config });
  expect(diagnostics).toMatchObject([{ summary: `${it.typeName} is deprecated`, detail: "Use another." }]);
});

test("a write-only argument is refused by an engine that would store it", async () => {
  const { it } = await thing({ schema: { key: string().optional().writeOnly() } });
  const reply = await it.service.validateResourceConfig({ typeName: "thing", config: it.codec.encode({ key: "k" }) });
  expect(reply.diagnostics).toMatchObject([{ severity: 1, detail: expect.stringContaining("1.11 or later") }]);
});
