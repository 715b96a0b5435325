import { login } from "../../../support/target.ts";

/** `setUp` is given the administrator's API, and a function that makes an object and returns its id. */
function entry(name: string, setUp, more = {}) {
  return {
    type: `identity_${name}_v3`,
    asAdmin: true,
    ...more,
    async setUp({ simulator }) {
      const admin = await login(simulator.adminEnv);
      const make = async (noun: string, fields = {}) =>
        (await admin.post(`identity/${noun}s`, { [noun]: { name: "other", ...fields } })).id;
      const { objects = `${name}s`, ...scene } = await setUp({ admin, make });
      return { ...scene, objects: () => admin.get(`identity/${objects}`) };
    },
  };
}

const named = (name: string, config = {}, edit = {}) =>
  entry(name, () => ({ config: { name: "a", ...config }, edits: [{ name: "b", ...edit }] }));

const assignment = (name: string) =>
  entry(name, async ({ admin, make }) => ({
    config: { user_id: await make("user"), role_id: await make("role"), project_id: admin.projectId },
    objects: "role_assignments",
  }));

const widgets = async (make) => ({ service_id: await make("service", { type: "widget" }), resource_name: "widgets" });

export const entries = [
  named("project", { description: "A", tags: ["a"] }, { tags: ["b"] }),
  entry("project", () => ({ config: { name: "a", is_domain: true }, objects: "domains" }), { variant: "domain" }),
  named("user", { password: "first", extra: { "cost-centre": "7" } }, { password: "second" }),
  named("group"),
  named("role"),
  named("service", { type: "widget", description: "Widgets" }),
  assignment("role_assignment"),
  assignment("inherit_role_assignment"),
  entry("user_membership", async ({ make }) => {
    const config = { user_id: await make("user"), group_id: await make("group") };
    return { config, objects: `groups/${config.group_id}/users` };
  }),
  entry("endpoint", async ({ make }) => ({
    config: { service_id: await make("service", { type: "widget" }), endpoint_region: "North", url: "http://a.test" },
    edits: [{ endpoint_region: "South" }],
  })),
  entry("registered_limit", async ({ make }) => ({
    config: { ...(await widgets(make)), default_limit: 1 },
    edits: [{ default_limit: 2 }, { resource_name: "gadgets" }],
  })),
  entry("limit", async ({ admin, make }) => {
    const subject = await widgets(make);
    const registered_limits = [{ ...subject, region_id: "RegionOne", default_limit: 1 }];
    await admin.post("identity/registered_limits", { registered_limits });
    return { config: { ...subject, project_id: admin.projectId, resource_limit: 2 }, edits: [{ resource_limit: 3 }] };
  }),
  entry("application_credential", ({ admin }) => ({
    config: { name: "a", access_rules: [{ service: "compute", method: "GET", path: "/**" }] },
    objects: `users/${admin.userId}/application_credentials`,
  })),
  entry("ec2_credential", ({ admin }) => ({ config: {}, objects: `users/${admin.userId}/credentials/OS-EC2` }), {
    isProvable: false,
  }),
];
