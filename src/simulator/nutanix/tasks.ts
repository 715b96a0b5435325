import { appMessage } from "./api/errors.ts";
import type { Router } from "./api/router.ts";
import { type Task, v4TaskId } from "./api/tasks.ts";
import { API_VERSION } from "./api/v3.ts";
import type { Prism } from "./prism.ts";

export function serveTasks(api: Router, { tasks }: Prism): void {
  api.v4("GET", "prism/config/tasks/:id", (call) => ({ data: showV4(tasks.findV4(call.param("id"))) }));
  api.v3("GET", "tasks/:id", (call) => ({ body: showV3(tasks.find(call.param("id"))) }));
}

function showV4(task: Task): object {
  return {
    $objectType: "prism.v4.config.Task",
    extId: v4TaskId(task),
    operation: task.operation,
    status: task.status,
    progressPercentage: task.completeTime ? 100 : 0,
    createdTime: task.createTime,
    completedTime: task.completeTime,
    isCancelable: false,
    numberOfEntitiesAffected: task.affected.length,
    entitiesAffected: task.affected.map(({ kind, id, name }) => ({
      $objectType: "prism.v4.config.EntityReference",
      extId: id,
      rel: kind.rel,
      name,
    })),
    errorMessages: task.error && [appMessage("prism", task.error)],
  };
}

function showV3(task: Task): object {
  return {
    api_version: API_VERSION,
    uuid: task.id,
    operation_type: task.operation,
    status: task.status,
    percentage_complete: task.completeTime ? 100 : 0,
    creation_time: task.createTime,
    completion_time: task.completeTime,
    entity_reference_list: task.affected.map(({ kind, id }) => ({ kind: kind.name, uuid: id })),
    error_code: task.error?.reason,
    error_detail: task.error?.message,
  };
}
