import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const NESTED = `heat_template_version: "2018-08-31"
resources:
  token: {type: OS::Heat::RandomString}
outputs:
  token: {value: {get_attr: [token, value]}}
  note: {value: {get_file: note.txt}}
`;

const template = (description: string) => `<<-END
    heat_template_version: "2018-08-31"
    description: ${description}
    parameters:
      who: {type: string}
    resources:
      inner: {type: "\${var.nested}"}
    outputs:
      greeting:
        description: The greeting.
        value: {list_join: [" ", [{get_attr: [inner, note]}, {get_param: who}, {get_attr: [inner, token]}]]}
    END`;

const unchanging = `
resource "openstack_orchestration_stack_v1" "from_file" {
  name             = "\${var.name}-file"
  template_opts    = { URL = var.nested }
  environment_opts = { Bin = "\\n" }
}
data "openstack_workflow_workflow_v2" "backup" {
  name       = var.name
  namespace  = "nightly"
  project_id = var.project
}
`;

const first = `${unchanging}
resource "openstack_orchestration_stack_v1" "main" {
  name = var.name
  template_opts = {
    Bin = ${template("First")}
  }
  environment_opts = { Bin = "parameter_defaults: {unused: 1}" }
  parameters       = { who = "world" }
  disable_rollback = true
  timeout          = 30
  tags             = ["b", "a"]
}
`;

const second = `${unchanging}
resource "openstack_orchestration_stack_v1" "main" {
  name = var.name
  template_opts = {
    Bin = ${template("Second")}
  }
  parameters       = { who = "all" }
  disable_rollback = false
  timeout          = 20
  tags             = ["c"]
}
`;

const definitionOf = (name: string) => `version: "2.0"
${name}:
  tags: [daily]
  input:
    - volume
    - copies: 2
  tasks:
    idle:
      action: std.noop
`;

const REPORTED = [
  ...["outputs", "outputs.output_key", "outputs.output_value", "outputs.description", "status", "status_reason"],
  ...["description", "template_description", "capabilities", "notification_topics", "creation_time", "updated_time"],
];

export const orchestration: Case = {
  name: "stacks and workflows",
  labParts: ["heat", "mistral"],
  recordsOnImport: ["orchestration_stack_v1.main", "orchestration_stack_v1.from_file"],
  leavesOut: Object.fromEntries(
    REPORTED.map((name) => [
      `orchestration_stack_v1.${name}`,
      "Only Heat sets it. A value is ignored, with a warning.",
    ]),
  ),

  async setUp({ api, name, workspace, undo }) {
    workspace.write("nested.yaml", NESTED);
    workspace.write("note.txt", "Hello");
    const [workflow] = await api.call("POST", "mistral/workflows?namespace=nightly", Buffer.from(definitionOf(name)), {
      "content-type": "text/plain",
    });
    undo(() => api.remove(`mistral/workflows/${workflow.id}`));
    return {
      nested: pathToFileURL(join(workspace.dir, "nested.yaml")).href,
      project: api.projectId,
      workflow: workflow.id,
    };
  },

  steps: [
    {
      name: "creates stacks from a text and from a file, and finds a workflow",
      hcl: first,
      async check({ api, cloud, state, vars }) {
        const main = state("orchestration_stack_v1.main");
        expect(await cloud("orchestration_stack_v1.main")).toMatchObject({
          stack_name: vars.name,
          stack_status: "CREATE_COMPLETE",
          description: "First",
          parameters: { who: "world" },
          disable_rollback: true,
          timeout_mins: 30,
          tags: expect.arrayContaining(["a", "b"]),
        });
        const environment = await api.send("GET", `heat/stacks/${main.name}/${main.id}/environment`);
        expect(JSON.parse(environment.text).parameter_defaults).toEqual({ unused: 1 });
        expect(main.outputs).toEqual([
          {
            output_key: "greeting",
            output_value: expect.stringMatching(/^Hello world \w{32}$/),
            description: "The greeting.",
          },
        ]);
        expect(await cloud("orchestration_stack_v1.from_file")).toMatchObject({ disable_rollback: false });
        expect(state("data.workflow_workflow_v2.backup")).toMatchObject({
          id: vars.workflow,
          definition: definitionOf(vars.name),
          input: 'volume, copies="2"',
          scope: "private",
          tags: ["daily"],
          created_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/),
        });
      },
    },
    {
      name: "updates a stack, whose nested resources stay",
      hcl: second,
      plans: { "orchestration_stack_v1.main": "updated" },
      async check({ cloud, state, was }) {
        expect(await cloud("orchestration_stack_v1.main")).toMatchObject({
          stack_status: "UPDATE_COMPLETE",
          description: "Second",
          disable_rollback: false,
          timeout_mins: 20,
          tags: ["c"],
        });
        const [before, after] = [was, state].map((at) => at("orchestration_stack_v1.main").outputs[0].output_value);
        expect(after).toBe(before.replace("world", "all"));
      },
    },
  ],
};
