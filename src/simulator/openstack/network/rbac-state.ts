import { Collection, standardFields } from "./collection.ts";
import type { RbacAction, RbacPolicy, Standard } from "./model.ts";

export const EVERY_PROJECT: string = "*";

/** Who may use another project's objects. An object's `shared` stands for a policy whose target is every project. */
export class RbacPolicies extends Collection<RbacPolicy> {
  constructor() {
    super("RbacPolicy", "RBAC policy of type unknown with ID {id} not found");
  }

  on(object: Standard, action: RbacAction): RbacPolicy[] {
    return this.where("object_id", object.id).filter((policy) => policy.action === action);
  }

  allows(object: Standard, projectId: string, action: RbacAction = "access_as_shared"): boolean {
    return this.on(object, action).some(({ target_tenant }) => [EVERY_PROJECT, projectId].includes(target_tenant));
  }

  /** Whether the object is shared with every project, and one of these has no policy of its own. */
  isPublicUsedBy(object: Standard, projectIds: readonly string[]): boolean {
    const targets = this.on(object, "access_as_shared").map((policy) => policy.target_tenant);
    return targets.includes(EVERY_PROJECT) && projectIds.some((id) => !targets.includes(id));
  }

  /** Undefined changes nothing. */
  setPublic(
    object_type: string,
    object: Standard,
    isPublic: boolean | undefined,
    action: RbacAction = "access_as_shared",
  ): void {
    const policy = this.on(object, action).find(({ target_tenant }) => target_tenant === EVERY_PROJECT);
    if (policy && isPublic === false) this.delete(policy);
    if (policy || !isPublic) return;
    this.add({
      ...standardFields(object.project_id),
      object_type,
      object_id: object.id,
      action,
      target_tenant: EVERY_PROJECT,
    });
  }

  forget(object: Standard): void {
    for (const policy of this.where("object_id", object.id)) this.delete(policy);
  }
}
