import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { hasParts, onLab, uniqueName } from "../../support/target.ts";

const { target, make, resource, blank, intercept, rewrite, writesOf } = useCloud();

const STACK = "orchestration_stack_v1";

const template = (sections = {}) => JSON.stringify({ heat_template_version: "2018-08-31", ...sections });
const stackOf = (sections = {}, more = {}) => ({
  name: uniqueName(),
  template_opts: { Bin: template(sections) },
  ...more,
});
const outputsOf = ({ state }) => Object.fromEntries(state.outputs.map((one) => [one.output_key, one.output_value]));
const showing = (value: unknown) => ({ outputs: { shown: { value } } });

const FAILING = {
  parameters: { fail: { type: "boolean" } },
  resources: {
    probe: {
      type: "OS::Heat::TestResource",
      properties: {
        fail: { get_param: "fail" },
        value: { str_replace: { template: "F", params: { F: { get_param: "fail" } } } },
      },
    },
  },
};
const WITH_KEY = { parameters: { key: { type: "string", hidden: true }, flag: { type: "boolean", default: false } } };

function folderWith(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), "freehold-stack-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

async function siteWith(files: Record<string, string>) {
  const asked: string[] = [];
  const server = createServer(({ url }, response) => asked.push(url) && response.end(files[url]));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, asked };
}

describe.runIf(hasParts(["heat"]))("a stack", () => {
  test("keeps its parameters' spelling and its hidden ones, and sees one that is changed elsewhere", async () => {
    const stack = await make(STACK, stackOf(WITH_KEY, { parameters: { key: "hidden-text", flag: "yes" } }));
    expect((await stack.plan()).action).toBe("none");
    const path = `heat/stacks/${stack.state.name}/${stack.state.id}`;
    await target.api.send("PATCH", path, { parameters: { flag: "no" } });
    expect((await stack.refresh()).parameters).toEqual({ key: "hidden-text", flag: "no" });

    const imported = await blank(STACK);
    await imported.import(stack.state.name);
    expect(imported.state).toMatchObject({ id: stack.state.id, parameters: { key: "******", flag: "no" } });
  });

  test("gives outputs that are not text as JSON", async () => {
    const stack = await make(STACK, stackOf({ outputs: { b: { value: [1, "x"] }, a: { value: 4 } } }));
    expect(Object.entries(outputsOf(stack))).toEqual([
      ["a", "4"],
      ["b", '[1,"x"]'],
    ]);
  });

  test.for([
    ["CREATE_FAILED", true],
    ["rolled back", false],
  ])("that is %s stays in state, and the error has the reason", async ([, disable_rollback]) => {
    const stack = await resource(STACK);
    const config = stackOf(FAILING, { parameters: { fail: "true" }, disable_rollback });
    await expect(stack.apply(config)).rejects.toThrow(/was not created.*Test Resource failed probe/);
    expect((await stack.refresh()).status).toMatch(disable_rollback ? "CREATE_FAILED" : /^(CREATE_FAILED|ROLLBACK_)/);
  });

  test("whose update has failed is updated again, though Heat shows the new parameters", async () => {
    const stack = await make(STACK, stackOf(FAILING, { parameters: { fail: "false" }, disable_rollback: true }));
    const working = stack.config;
    await expect(stack.apply({ ...working, parameters: { fail: "true" } })).rejects.toThrow("UPDATE_FAILED");
    expect(stack.state).toMatchObject({ status: "UPDATE_FAILED", parameters: { fail: "true" } });
    await expect(stack.apply()).rejects.toThrow("was not updated");
    await stack.apply(working);
    expect(await stack.plan()).toMatchObject({ action: "none", warnings: [] });
  });

  test("is neither renamed nor taken over, and is found under a name that state has wrong", async () => {
    const stack = await make(STACK, stackOf());
    const { config, state } = stack;
    await expect(stack.plan({ ...config, name: "other" })).rejects.toThrow("Heat cannot rename a stack");
    await expect((await blank(STACK)).apply(config)).rejects.toThrow(`import ADDRESS ${state.id}`);

    const inherited = await blank(STACK);
    await inherited.inherit({ ...state, name: "other" });
    expect((await inherited.refresh()).name).toBe(config.name);
    await inherited.inherit({ ...state, name: "other" });
    await inherited.destroy();
    expect(await stack.refresh()).toBeNull();
  });

  test("keeps its template when only its tags change", async () => {
    const folder = folderWith({ "main.yaml": template(showing("first")) });
    const stack = await make(STACK, {
      name: uniqueName(),
      template_opts: { URL: join(folder, "main.yaml") },
      tags: ["a"],
    });
    writeFileSync(join(folder, "main.yaml"), template(showing("second")));
    await stack.apply({ ...stack.config, tags: [] });
    expect([stack.state.tags, outputsOf(stack)]).toEqual([[], { shown: "first" }]);
  });

  test("keeps the resources of a nested template that the incumbent named by its file: URL", async () => {
    const part = template({
      resources: { key: { type: "OS::Heat::RandomString" } },
      ...showing({ get_attr: ["key", "value"] }),
    });
    const path = join(folderWith({ "part.yaml": part }), "part.yaml");
    const using = (type: unknown) => ({ resources: { part: { type } }, ...showing({ get_attr: ["part", "shown"] }) });
    const stack = await make(STACK, stackOf(using(pathToFileURL(path))));
    const before = outputsOf(stack);
    await stack.apply({ ...stack.config, template_opts: { Bin: template(using(path)) } });
    expect([stack.state.status, outputsOf(stack)]).toEqual(["UPDATE_COMPLETE", before]);
  });

  test("takes files from its environment's site and from Files", async () => {
    const site = await siteWith({
      "/a/env.yaml": "resource_registry: {My::Part: parts/part.yaml}",
      "/a/parts/part.yaml": template(showing([{ get_file: "note.txt" }, { get_file: "given.txt" }])),
      "/a/parts/note.txt": "one\r\n",
    });
    const Bin = template({ resources: { part: { type: "My::Part" } }, ...showing({ get_attr: ["part", "shown"] }) });
    const stack = await make(STACK, {
      name: uniqueName(),
      template_opts: { Bin, Files: JSON.stringify({ "given.txt": "two" }) },
      environment_opts: { URL: `${site.url}/a/env.yaml` },
    });
    expect(JSON.parse(outputsOf(stack).shown)).toEqual(["one\r\n", "two"]);
    expect(site.asked).toEqual(["/a/env.yaml", "/a/parts/part.yaml", "/a/parts/note.txt"]);
  });
});

describe.runIf(!onLab)("on the simulator, a stack", () => {
  async function expectRefusal(config: object, message: string | RegExp) {
    const stack = await blank(STACK);
    const apply = () => expect(stack.apply({ name: "refused", ...config })).rejects.toThrow(message);
    expect(await writesOf(apply)).toEqual([]);
  }

  test("from a site may name no local file and no other site", async () => {
    const local = pathToFileURL(join(folderWith({ "private.txt": "private" }), "private.txt"));
    const other = await siteWith({});
    const site = await siteWith({
      "/local.yaml": template(showing({ get_file: local })),
      "/other.yaml": template(showing({ get_file: `${other.url}/a.txt` })),
    });
    for (const name of ["local", "other"]) {
      await expectRefusal(
        { template_opts: { URL: `${site.url}/${name}.yaml` } },
        "may name only files of its own site",
      );
    }
    expect(other.asked).toEqual([]);
  });

  test("is refused a missing file, two files of one name, and keys that mean nothing", async () => {
    const reading = showing({ get_file: "a.txt" });
    const folder = folderWith({
      "main.yaml": template({ ...reading, resources: { part: { type: "sub/part.yaml" } } }),
      "a.txt": "outer",
      "sub/part.yaml": template(reading),
      "sub/a.txt": "inner",
    });
    await expectRefusal(
      { template_opts: { URL: join(folder, "none.yaml") } },
      /none\.yaml does not exist.*template_opts/,
    );
    await expectRefusal({ template_opts: { URL: join(folder, "main.yaml") } }, "differs from another file");
    await expectRefusal({ template_opts: { bin: template() } }, 'and not "bin"');
    await expectRefusal({ template_opts: { Files: "{}" } }, "must have Bin or URL");
    await expectRefusal({ template_opts: { Bin: template(), Files: "a.txt" } }, "a JSON object of texts");
    await expectRefusal(stackOf({}, { tags: ["a,b"] }), "no comma");
  });

  test("keeps a hidden parameter out of an error that quotes it", async () => {
    const config = stackOf(
      { parameters: { pin: { type: "number", hidden: true } } },
      { parameters: { pin: "hidden-text" } },
    );
    await expect((await blank(STACK)).apply(config)).rejects.toThrow("could not convert string to float: '***'");
  });

  test("is read, updated and deleted without a redirect, and its outputs keep their order", async () => {
    intercept(/\/stacks\/[^/]+$/, () => Response.redirect("http://127.0.0.1:1/", 302));
    const stack = await make(STACK, stackOf({ outputs: { a: { value: "1" }, b: { value: "2" } } }));
    await stack.apply({ ...stack.config, timeout: 5 });
    rewrite(/^GET .*\/stacks\/[^/]+\/[^/]+$/, { reply: (body) => body.stack.outputs?.reverse() });
    expect(await (await blank(STACK)).import(stack.state.id)).toMatchObject({
      timeout: 5,
      outputs: stack.state.outputs,
    });
  });

  test("that cannot be deleted stays in state, and the plan warns of it", async () => {
    const stack = await make(STACK, stackOf());
    const failed = { stack_status: "DELETE_FAILED", stack_status_reason: "The volume is in use." };
    rewrite(/^GET .*\/stacks\/[^/]+\/[^/]+$/, { reply: (body) => Object.assign(body.stack, failed) });
    await expect(stack.destroy()).rejects.toThrow(
      "was not deleted; its status is DELETE_FAILED. The volume is in use.",
    );
    expect(await stack.plan()).toMatchObject({ action: "none", warnings: [expect.stringContaining("in use")] });
    stack.state = null;
  });

  test("ignores what only Heat sets, with a warning", async () => {
    const stack = await make(STACK, stackOf());
    expect(await stack.plan({ ...stack.config, description: "Mine" })).toMatchObject({
      action: "none",
      warnings: [expect.stringContaining("Heat takes no description")],
    });
  });

  test("with a resource of another service is refused, with the types that run", async () => {
    const config = stackOf({ resources: { web: { type: "OS::Nova::Server" } } });
    await expect((await blank(STACK)).apply(config)).rejects.toThrow(/OS::Nova::Server, but only OS::Heat::None/);
  });
});
