import { describe, expect, test } from "vitest";
import { gatewayTimeout, refusal, useRack } from "./rack.ts";

const { target, connect, blank, make, intercept, demo } = useRack({ pageSize: 2 });

describe("a create whose reply is lost", () => {
  const loseReply = (pattern: RegExp) => intercept(pattern, (forward) => forward().then(gatewayTimeout));

  test("claims what it made", async () => {
    loseReply(/^POST .*\/projects$/);
    const { state } = await make("project", { name: "lost", description: "" });
    expect(state.id).toBe((await target.api.get("projects/lost")).id);
  });

  test("claims it under another spelling of an address", async () => {
    loseReply(/^POST .*\/vpcs$/);
    const config = {
      project_id: await demo(),
      name: "lost",
      description: "",
      dns_name: "lost",
      ipv6_prefix: "FD00:0009::/48",
    };
    expect((await make("vpc", config)).state.id).toBe((await target.api.get("vpcs/lost?project=demo")).id);
  });

  test("claims an object without a name", async () => {
    const pool = await make("subnet_pool", { name: "lost", description: "", ip_version: "v4" });
    loseReply(/^POST .*\/members\/add$/);
    const { state } = await make("subnet_pool_member", { subnet_pool_id: pool.state.id, subnet: "100.71.0.0/16" });
    expect(await target.api.get("system/subnet-pools/lost/members")).toMatchObject([{ id: state.id }]);
  });

  test("sends again what never arrived", async () => {
    const stop = intercept(/^POST/, () => {
      stop();
      return gatewayTimeout();
    });
    expect((await make("project", { name: "again", description: "" })).state.name).toBe("again");
  });

  test("does not claim an object that differs", async () => {
    const stop = intercept(/^POST/, async () => {
      stop();
      await target.api.post("projects", { name: "raced", description: "theirs" });
      return gatewayTimeout();
    });
    const project = await blank("project");
    await expect(project.apply({ name: "raced", description: "ours" })).rejects.toThrow(
      /cannot be shown.*tofu import/s,
    );
    expect(project.state).toBeNull();
  });

  test("does not claim an equal object that was there before", async () => {
    const { id } = await target.api.post("projects", { name: "earlier", description: "" });
    loseReply(/^POST/);
    const project = await blank("project");
    await expect(project.apply({ name: "earlier", description: "" })).rejects.toThrow(`tofu import ADDRESS ${id}`);
    expect(project.state).toBeNull();
  });
});

test.each([
  ["a proxy's page", () => new Response("<html>Not Found</html>", { status: 404 })],
  ["a proxy's JSON", () => Response.json({ error_code: "ObjectNotFound" }, { status: 404 })],
  ["an unknown path", () => Response.json({ request_id: "request-1", message: "Not Found" }, { status: 404 })],
])("the 404 of %s drops nothing", async (_, reply) => {
  const key = await make("ssh_key", { name: "kept", description: "", public_key: "ssh-ed25519 AAAA" });
  const stop = intercept(/ssh-keys/, reply);
  await expect(key.refresh()).rejects.toThrow("status 404");
  await expect(key.destroy()).rejects.toThrow("status 404");
  expect(key.state.name).toBe("kept");
  stop();
  await key.destroy();
});

test("a list has every page", async () => {
  const names = ["page-e", "page-d", "page-c", "page-b", "page-a"];
  for (const name of names) await target.api.post("projects", { name, description: "" });
  const { projects } = await (await connect()).data("oxide_projects");
  expect(projects.map(({ name }) => name).filter((name) => name.startsWith("page"))).toEqual(names);
});

test("an error has the rack's words and request id, but not the token", async () => {
  intercept(/projects/, (_, { headers }) => refusal(401, "Unauthorized", `bad ${headers.get("authorization")}`));
  const { message } = await (await connect()).data("oxide_project", { name: "demo" }).catch((error) => error);
  expect(message).toMatch(/401 Unauthorized: bad .*request-1.*log in again/s);
  expect(message).not.toContain(target.env.OXIDE_TOKEN);
});

test("a delete that meets a concurrent modification is sent again", async () => {
  const project = await make("project", { name: "busy", description: "" });
  const stop = intercept(/^DELETE .*\/projects/, () => {
    stop();
    return refusal(400, "InvalidRequest", "deletion failed due to concurrent modification");
  });
  await project.destroy();
  expect(await target.api.exists("projects/busy")).toBe(false);
});

test("an import by name stores the id", async () => {
  expect((await (await blank("project")).import("demo")).id).toBe(await demo());
});
