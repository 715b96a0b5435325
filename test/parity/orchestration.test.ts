import { describe, expect, onTestFinished, test } from "vitest";
import { hasParts } from "../support/target.ts";
import { catalogued } from "./catalogued.ts";
import type { Answer } from "./session.ts";
import { NO_SUCH_ID, settles, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo } = useTarget();

const VERSION = { heat_template_version: "2018-08-31" };

async function refused(request: Promise<Answer>, code: number, type: string, message: string) {
  const { status, body } = await request;
  expect({ status, ...body }).toMatchObject({
    status: code,
    code,
    error: { type, message: expect.stringContaining(message) },
  });
}

async function makeStack(heat, template: object, fields = {}) {
  const stack_name = uniqueName();
  const { id } = await succeeds(
    heat.post("/stacks", { stack_name, template: { ...VERSION, ...template }, ...fields }),
    201,
  );
  const path = `/stacks/${stack_name}/${id}`;
  onTestFinished(() => heat.delete(path));
  return { id, stack_name, path };
}

describe.runIf(hasParts(["heat"]))("Heat", () => {
  test("refuses a stack that cannot be made", async () => {
    const heat = await catalogued(demo, "orchestration");
    const create = (fields) => heat.post("/stacks", { stack_name: uniqueName(), template: VERSION, ...fields });
    const template = { ...VERSION, parameters: { a: { type: "number" } } };
    const resources = { a: { type: "OS::Heat::Value", properties: { value: { get_file: "a.txt" } } } };
    await refused(create({ stack_name: "1a" }), 400, "StackValidationFailed", "Invalid stack name 1a");
    await refused(create({ template: "a: 1" }), 400, "HTTPBadRequest", "Template format version not found.");
    await refused(create({ environment: "a: 1" }), 400, "HTTPBadRequest", 'environment has wrong section "a"');
    await refused(create({ parameters: { a: "1" } }), 400, "UnknownUserParameter", "(a) was not defined in template.");
    await refused(create({ template }), 400, "UserParameterMissing", "The Parameter (a) was not provided.");
    await refused(
      create({ template, parameters: { a: "x" } }),
      400,
      "StackValidationFailed",
      "Parameter 'a' is invalid",
    );
    await refused(create({ template: { ...VERSION, resources } }), 400, "StackValidationFailed", "No content found");
    await refused(heat.get(`/stacks/${NO_SUCH_ID}`), 404, "EntityNotFound", "could not be found.");
  });

  test("redirects to a stack, respells and hides its parameters, and still shows it once it is deleted", async () => {
    const heat = await catalogued(demo, "orchestration");
    const parameters = { flag: { type: "boolean" }, key: { type: "string", hidden: true } };
    const { id, stack_name, path } = await makeStack(
      heat,
      { parameters },
      { parameters: { flag: "yes", key: "k" }, tags: "" },
    );
    await settles(heat, path, {
      stack_status: "CREATE_COMPLETE",
      parameters: { flag: "True", key: "******", "OS::stack_id": id },
      disable_rollback: true,
      tags: [""],
    });
    expect((await succeeds(heat.get(`${path}/environment`))).parameters).toEqual({ flag: "yes", key: "******" });
    for (const key of [id, stack_name]) {
      const reply = await fetch(`${heat.url}/stacks/${key}`, {
        headers: { "X-Auth-Token": demo.token },
        redirect: "manual",
      });
      expect([reply.status, reply.headers.get("Location")]).toEqual([302, heat.url + path]);
    }
    await refused(heat.get(`/stacks/other/${id}`), 404, "EntityNotFound", "The Stack (other) could not be found.");
    await refused(heat.post("/stacks", { stack_name, template: VERSION }), 409, "StackExists", "already exists.");

    await succeeds(heat.delete(path), 204);
    await settles(heat, path, { stack_status: "DELETE_COMPLETE", deletion_time: expect.any(String) });
    expect(await succeeds(heat.get(`/stacks?name=${stack_name}`))).toEqual([]);
    await refused(heat.delete(path), 404, "EntityNotFound", "could not be found.");
  });
});

describe.runIf(hasParts(["mistral"]))("Mistral", () => {
  test("has one workflow of a name in each namespace, and filters by equality", async () => {
    const mistral = await catalogued(demo, "workflowv2");
    const name = uniqueName();
    const definition = Buffer.from(`version: "2.0"\n${name}:\n  tasks:\n    idle:\n      action: std.noop\n`);
    const create = (namespace: string) =>
      mistral
        .with({ Accept: "*/*", "Content-Type": "text/plain" })
        .post(`/workflows?namespace=${namespace}`, definition);
    for (const namespace of ["a", "b"]) {
      const [{ id }] = await succeeds(create(namespace), 201);
      onTestFinished(() => mistral.delete(`/workflows/${id}`));
    }
    expect((await create("a")).status).toBe(409);
    expect(await succeeds(mistral.get(`/workflows?name=eq:${name}`))).toHaveLength(2);
    expect(await succeeds(mistral.get(`/workflows?name=eq:${name}&namespace=eq:b`))).toMatchObject([
      { name, namespace: "b", scope: "private", created_at: expect.stringMatching(/^[\d-]{10} [\d:]{8}$/) },
    ]);
    const { status, body } = await mistral.get(`/workflows/${NO_SUCH_ID}`);
    expect([status, body.faultstring]).toEqual([404, expect.stringContaining("Workflow not found")]);
  });
});
