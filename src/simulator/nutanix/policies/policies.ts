import { z } from "zod";
import type { Call } from "../api/call.ts";
import type { Collection } from "../api/collection.ts";
import { USER } from "../api/login.ts";
import type { Router } from "../api/router.ts";
import { entityFields, readOnly, typed, uuid } from "../api/shapes.ts";
import { page, serveV4, taskOn } from "../api/v4.ts";
import type { Prism } from "../prism.ts";
import type { Policy } from "../rows.ts";
import type { Vm } from "../vms/shapes.ts";
import { affinityCompliance, antiAffinityCompliance, type Compliance, POLICIES } from "./compliance.ts";
import { enforceSoon, hasAny } from "./placement.ts";

const AFFINITY_PATH = "vmm/ahv/policies/vm-host-affinity-policies";

const categories = z
  .array(typed(`${POLICIES}.CategoryReference`, { extId: uuid }).transform(({ extId }) => extId))
  .min(1)
  .max(50);

const commonFields = {
  ...entityFields,
  name: z.string().min(1).max(256),
  description: z.string().max(1000).default(""),
  createTime: readOnly,
  updateTime: readOnly,
  createdBy: readOnly,
  numCompliantVms: readOnly,
  numNonCompliantVms: readOnly,
};

const affinityBody = typed(`${POLICIES}.VmHostAffinityPolicy`, {
  ...commonFields,
  vmCategories: categories,
  hostCategories: categories,
  lastUpdatedBy: readOnly,
  numVms: readOnly,
  numHosts: readOnly,
});

const antiAffinityBody = typed(`${POLICIES}.VmAntiAffinityPolicy`, {
  ...commonFields,
  categories,
  updatedBy: readOnly,
  numPendingVms: readOnly,
});

interface PolicyKind {
  readonly type: string;
  readonly path: string;
  readonly rows: Collection<Policy>;
  read(call: Call): { name: string; description: string; vmCategories: string[]; hostCategories: string[] };
  /** The fields that the other kind lacks. */
  show(policy: Policy, states: readonly Compliance["state"][]): object;
  compliance(prism: Prism, policy: Policy, vm: Vm): Compliance;
}

function reference(type: string, extId: string): object {
  return { $objectType: `${POLICIES}.${type}Reference`, extId };
}

function showCategories(ids: readonly string[]): object[] {
  return ids.map((id) => reference("Category", id));
}

export function servePolicies(api: Router, prism: Prism): void {
  serveKind(api, prism, {
    type: "VmHostAffinityPolicy",
    path: AFFINITY_PATH,
    rows: prism.affinityPolicies,
    read: (call) => call.body(affinityBody),
    show: (policy, states) => ({
      vmCategories: showCategories(policy.vmCategoryIds),
      hostCategories: showCategories(policy.hostCategoryIds),
      lastUpdatedBy: reference("User", USER.id),
      numVms: states.length,
      numHosts: prism.hosts.all().filter((host) => hasAny(host, policy.hostCategoryIds)).length,
    }),
    compliance: affinityCompliance,
  });
  serveKind(api, prism, {
    type: "VmAntiAffinityPolicy",
    path: "vmm/ahv/policies/vm-anti-affinity-policies",
    rows: prism.antiAffinityPolicies,
    read(call) {
      const body = call.body(antiAffinityBody);
      return { ...body, vmCategories: body.categories, hostCategories: [] };
    },
    show: (policy, states) => ({
      categories: showCategories(policy.vmCategoryIds),
      updatedBy: reference("User", USER.id),
      numPendingVms: states.filter((state) => state === "Pending").length,
    }),
    compliance: antiAffinityCompliance,
  });
  api.v4("POST", `${AFFINITY_PATH}/:id/$actions/re-enforce`, (call) => {
    call.refuseBody();
    const policies = prism.affinityPolicies;
    return taskOn(prism, policies, policies.find(call.param("id")), () => enforceSoon(prism));
  });
}

function serveKind(api: Router, prism: Prism, kind: PolicyKind): void {
  const { type, path, rows } = kind;
  const vmsOf = (policy: Policy) => prism.vms.all().filter((vm) => hasAny(vm, policy.vmCategoryIds));

  /** Reads the body now, and its categories when the task runs. */
  function write<Result>(call: Call, save: (fields: Omit<Policy, "id" | "revision" | `${string}Time`>) => Result) {
    const { name, description, vmCategories, hostCategories } = kind.read(call);
    return () => {
      const vmCategoryIds = prism.categoryIds(vmCategories);
      const hostCategoryIds = prism.categoryIds(hostCategories);
      const categoryIds = [...vmCategoryIds, ...hostCategoryIds];
      enforceSoon(prism);
      return save({ name, description, vmCategoryIds, hostCategoryIds, categoryIds });
    };
  }

  serveV4(api, prism, {
    path,
    rows,
    filterable: ["name", "description", "createTime", "updateTime"],
    show(policy) {
      const states = vmsOf(policy).map((vm) => kind.compliance(prism, policy, vm).state);
      return {
        $objectType: `${POLICIES}.${type}`,
        name: policy.name,
        description: policy.description || undefined,
        createTime: policy.createTime,
        updateTime: policy.updateTime,
        createdBy: reference("User", USER.id),
        numCompliantVms: states.filter((state) => state === "Compliant").length,
        numNonCompliantVms: states.filter((state) => state === "NonCompliant").length,
        ...kind.show(policy, states),
      };
    },
    create: (call) => write(call, (fields) => rows.insert(fields)),
    update: (call, policy) => write(call, (fields) => rows.change(policy, fields)),
    remove: () => enforceSoon(prism),
    removeNeedsEtag: true,
  });

  api.v4("GET", `${path}/:id/vm-compliance-states`, (call) => {
    const policy = rows.find(call.param("id"));
    const states = vmsOf(policy).map((vm) => {
      const compliance = kind.compliance(prism, policy, vm);
      return {
        $objectType: `${POLICIES}.${type}VmComplianceState`,
        extId: vm.id,
        cluster: reference("Cluster", vm.clusterId),
        host: vm.hostId === null ? undefined : reference("Host", vm.hostId),
        associatedCategories: showCategories(vm.categoryIds.filter((id) => policy.vmCategoryIds.includes(id))),
        complianceStatus: {
          $objectType: `${POLICIES}.${compliance.state}${type}`,
          nonComplianceReason: compliance.state === "NonCompliant" ? compliance.reason : undefined,
        },
      };
    });
    return page(call, states);
  });
}
