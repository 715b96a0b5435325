import { randomUUID } from "node:crypto";
import { startSimulator } from "../../src/simulator/index.ts";
import { labEnv, login, onLab, uniqueName } from "../support/target.ts";
import { startProxy } from "./proxy.ts";

/** A cloud for one trial. `env` reaches it through the injector, and `directEnv` once the faults are cleared. */
export async function openSite() {
  if (onLab) return openLabProject();
  const { env, faults, close } = await startSimulator();
  return { env, directEnv: env, faults, close };
}

/** The lab is shared, so a trial gets a project and a user of its own: key pairs belong to users. */
async function openLabProject() {
  const adminEnv = labEnv("admin");
  const admin = await login(adminEnv);
  const [name, password] = [uniqueName(), randomUUID()];
  const project = await admin.post("identity/projects", { project: { name, domain_id: "default" } });
  const user = await admin.post("identity/users", { user: { name, password, domain_id: "default" } });
  const [member] = await admin.get("identity/roles?name=member");
  await admin.put(`identity/projects/${project.id}/users/${user.id}/roles/${member.id}`, undefined);

  const directEnv = { ...adminEnv, OS_USERNAME: name, OS_PASSWORD: password, OS_PROJECT_NAME: name };
  const proxy = await startProxy(adminEnv.OS_AUTH_URL);
  return {
    env: { ...directEnv, OS_AUTH_URL: proxy.authUrl },
    directEnv,
    faults: proxy.faults,
    async close() {
      await proxy.close();
      for (const { id } of await admin.get(`network/security-groups?project_id=${project.id}&name=default`)) {
        await admin.call("DELETE", `network/security-groups/${id}`);
      }
      await admin.call("DELETE", `identity/users/${user.id}`);
      await admin.call("DELETE", `identity/projects/${project.id}`);
    },
  };
}
