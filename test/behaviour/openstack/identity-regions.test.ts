import { describe, expect, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, admin, intercept } = useCloud({ regions: ["RegionOne", "RegionTwo"] });

const make = (noun: string, config = {}) => admin.make(`identity_${noun}_v3`, config);
const named = (noun: string, config = {}) => make(noun, { name: uniqueName(), ...config });
const moved = ({ config }, region = "RegionTwo") => ({ ...config, region });

async function oneOfEachGlobalType() {
  const [project, user, group, role] = await Promise.all(["project", "user", "group", "role"].map((n) => named(n)));
  const service = await named("service", { type: "widgets" });
  const assignment = { user_id: user.state.id, role_id: role.state.id, project_id: project.state.id };
  return [
    ...[project, user, group, role, service],
    await named("application_credential"),
    await make("ec2_credential"),
    await make("endpoint", { service_id: service.state.id, endpoint_region: "RegionOne", url: "http://127.0.0.1/" }),
    await make("user_membership", { user_id: user.state.id, group_id: group.state.id }),
    await make("role_assignment", assignment),
    await make("inherit_role_assignment", assignment),
  ];
}

// The lab has one region.
describe.skipIf(onLab)("a change of region", () => {
  test("keeps each of Keystone's objects but a limit, and writes nothing", async () => {
    const objects = await oneOfEachGlobalType();
    const types = openstack.definition.resources.map(({ definition }) => definition.type);
    expect(objects.map(({ typeName }) => typeName).toSorted()).toEqual(
      types.filter((type) => /_identity_.*(?<!limit)_v3$/.test(type)).toSorted(),
    );

    const start = target.simulator.requests.length;
    for (const object of objects) {
      const before = object.state;
      expect((await object.plan(moved(object))).action, object.typeName).toBe("update");
      expect(await object.apply(moved(object))).toEqual({ ...before, region: "RegionTwo" });
      expect((await object.plan()).action, object.typeName).toBe("none");
    }
    expect(target.simulator.requests.slice(start).filter(({ method }) => method !== "GET")).toEqual([]);
  });

  test("goes along with another edit", async () => {
    const project = await named("project");
    const { id } = project.state;
    await project.apply({ ...moved(project), description: "edited" });
    expect(await target.admin.get(`identity/projects/${id}`)).toMatchObject({ description: "edited" });
  });

  test("to one that lists no Keystone goes through that of the login", async () => {
    const project = await named("project");
    const before = project.state;
    expect(await project.apply(moved(project, "Unlisted"))).toEqual({ ...before, region: "Unlisted" });
  });

  test("to one whose Keystone lacks the object fails, and state keeps the old one", async () => {
    const project = await named("project");
    const before = project.state;
    const error = { code: 404, title: "Not Found", message: `Could not find project: ${before.id}.` };
    let reads = 0;
    // The first read is the plan's, in the old region.
    const stop = intercept(/^GET .*\/projects\//, () =>
      ++reads === 2 ? Response.json({ error }, { status: 404 }) : undefined,
    );
    await expect(project.apply(moved(project)).finally(stop)).rejects.toThrow(/RegionOne.*RegionTwo.*stays in state/);
    expect(project.state).toEqual(before);
  });

  test("replaces a limit, which is for one region", async () => {
    const service_id = (await named("service", { type: "widgets" })).state.id;
    const project_id = (await named("project")).state.id;
    const subject = { service_id, resource_name: "widgets" };
    const registered = await make("registered_limit", { ...subject, default_limit: 1 });
    for (const limit of [registered, await make("limit", { ...subject, project_id, resource_limit: 2 })]) {
      expect((await limit.plan(moved(limit))).replacedBy).toEqual(["region"]);
    }
  });
});
