import { fixedHexId } from "../api/values.ts";

export interface Named {
  readonly id: string;
  readonly name: string;
}

const seeded = (kind: string, name: string): Named => ({ id: fixedHexId(kind, name), name });

export const DOMAIN: Named = { id: "default", name: "Default" };
export const DEMO_PROJECT: Named = seeded("project", "demo");
export const ADMIN_PROJECT: Named = seeded("project", "admin");
export const DEMO_USER: Named = seeded("user", "demo");
export const ADMIN_USER: Named = seeded("user", "admin");
export const PASSWORD: string = "simulated-password";

/** What a new cloud starts with. `Keystone` has what it holds now. */
export const PROJECTS: readonly Named[] = [ADMIN_PROJECT, DEMO_PROJECT];
export const USERS: readonly Named[] = [ADMIN_USER, DEMO_USER];
/** Each role implies those after it. */
export const ROLES: readonly Named[] = ["admin", "manager", "member", "reader"].map((name) => seeded("role", name));

/** An id beats a name, and names ignore case. */
export function lookUp<T extends Named>(among: readonly T[], { id, name }: Partial<Named>): T | undefined {
  return among.find((entry) => (id ? entry.id === id : entry.name.toLowerCase() === name?.toLowerCase()));
}
