import { describe, expect, onTestFinished, test } from "vitest";
import { startSimulator } from "../../../src/simulator/index.ts";
import { OpenApi, specPath } from "../../support/openapi.ts";
import { checkExchanges, connect, NEWEST_VERSION } from "../../support/oxide-simulator.ts";

describe("the validator", () => {
  const json = (schema) => ({ content: { "application/json": { schema } } });
  const thing = json({ $ref: "#/components/schemas/Thing" });
  const parameters = [
    { in: "path", name: "id", required: true, schema: { type: "string", pattern: "^[a-z]+$" } },
    { in: "query", name: "size", required: true, schema: { type: "integer", format: "uint8" } },
  ];
  const document = new OpenApi({
    paths: {
      "/things/{id}": {
        put: { parameters, requestBody: { required: true, ...thing }, responses: { 200: thing, 204: {} } },
      },
    },
    components: {
      schemas: {
        Base: { type: "object", required: ["name"], properties: { name: { type: "string" } } },
        Thing: {
          allOf: [
            { $ref: "#/components/schemas/Base" },
            { properties: { ip: { type: "string", format: "ip", nullable: true } } },
          ],
        },
      },
    },
  });
  const good = { method: "PUT", path: "/things/a?size=1", body: '{"name":"a","ip":null}' };

  test("passes what the document allows", () => {
    expect([...document.checkRequest(good), ...document.checkReply(good, 200, '{"name":"a","ip":"::1"}')]).toEqual([]);
  });

  test.for([
    [{ method: "POST" }, "no such operation"],
    [{ path: "/thing/a" }, "no such operation"],
    [{ path: "/things/A?size=1" }, "parameter id must match"],
    [{ path: "/things/a" }, "missing query parameter size"],
    [{ path: "/things/a?size=256" }, "uint8"],
    [{ path: "/things/a?size=1&colour=red" }, "unknown query parameter colour"],
    [{ body: "" }, "not JSON"],
    [{ body: "{}" }, "required property 'name'"],
    [{ body: '{"name":null}' }, "must be string"],
    [{ body: '{"name":"a","ip":"10.1"}' }, 'format "ip"'],
    [{ body: '{"name":"a","colour":1}' }, "additional properties colour"],
  ])("fails the request %j", ([change, fault]) => {
    expect(document.checkRequest({ ...good, ...change })).toEqual([expect.stringContaining(fault)]);
  });

  test.for([
    [201, '{"name":"a"}', "no status 201"],
    [200, '{"name":"a","internal":1}', "additional properties internal"],
    [204, "{}", "no body"],
  ])("fails the reply %i %s", ([status, body, fault]) => {
    expect(document.checkReply(good, status, body)).toEqual([expect.stringContaining(fault)]);
  });
});

test("traffic is held against the document of its own api-version", async ({ skip }) => {
  if (!specPath()) skip("FREEHOLD_SPECS is not set");
  const simulator = await startSimulator();
  onTestFinished(() => simulator.close());
  const { violations, exempt } = checkExchanges(simulator);
  const api = await connect(simulator.env);
  const filtered = (headers?: object) => api.send("GET", "ip-pools?ip_version=v4", undefined, headers);

  await filtered({ "api-version": NEWEST_VERSION });
  await exempt(filtered);
  const remove = simulator.intercept(() => new Response("a proxy's page", { status: 502 }));
  await api.send("GET", "me");
  expect(violations).toEqual([]);

  await api.send("GET", "you");
  remove();
  await filtered();
  await api.send("GET", "me", undefined, { "api-version": "2026070100.0.0" });
  expect(violations).toEqual([
    "GET /v1/you: the document has no such operation",
    "GET /v1/ip-pools?ip_version=v4: unknown query parameter ip_version",
    "GET /v1/me: no document has the api-version 2026070100.0.0",
  ]);
});
