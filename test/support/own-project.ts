import { afterAll, beforeAll, onTestFinished } from "vitest";
import { logIn } from "../parity/session.ts";
import { login, onLab, uniqueName } from "./target.ts";

const QUOTAS = {
  compute: ["compute/os-quota-sets", "quota_set"],
  volume: ["volume/os-quota-sets", "quota_set"],
  network: ["network/quotas", "quota"],
  lbaas: ["lbaas/quotas", "quota"],
};

/**
 * Moves a file's `target` to a project of its own on the lab, where small quotas would fail everyone else's tests.
 * Returns a function that sets limits until the test ends.
 */
export function useOwnProject(target) {
  let removeProject = async () => {};
  beforeAll(async () => {
    if (!onLab) return;
    const { identity } = await logIn(target.adminEnv);
    const [name, password] = [uniqueName(), uniqueName()];
    const { project } = (await identity.post("/projects", { project: { name, domain_id: "default" } })).body;
    const { user } = (await identity.post("/users", { user: { name, password, domain_id: "default" } })).body;
    removeProject = async () => {
      const groups = await target.admin.get(`network/security-groups?project_id=${project.id}`);
      for (const { id } of groups) await target.admin.remove(`network/security-groups/${id}`);
      await identity.delete(`/users/${user.id}`);
      await identity.delete(`/projects/${project.id}`);
    };
    const { roles } = (await identity.get("/roles")).body;
    for (const { id } of roles.filter((role) => /^(load-balancer_)?member$/.test(role.name))) {
      await identity.put(`/projects/${project.id}/users/${user.id}/roles/${id}`);
    }
    target.env = { ...target.env, OS_PROJECT_NAME: name, OS_USERNAME: name, OS_PASSWORD: password };
    target.api = await login(target.env);
  });
  afterAll(() => removeProject());

  return async function limit(service: keyof typeof QUOTAS, limits: object) {
    const [collection, key] = QUOTAS[service];
    const path = `${collection}/${target.api.projectId}`;
    const force = service === "compute" || service === "network" ? { force: true } : {};
    await target.admin.put(path, { [key]: { ...limits, ...force } });
    onTestFinished(() => target.admin.call("DELETE", path));
  };
}
