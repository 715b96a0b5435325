import { blockList, bool, type Field, int, list, map, string } from "../../../sdk/index.ts";
import { atLeast } from "../checks.ts";
import { sorted } from "../managed.ts";
import { hasKnownKeys } from "./bundle.ts";

/** The incumbent lets a configuration set what only Heat can. */
function reported<T>(field: Field<T>): Field<T> {
  return field.optional().computed();
}

function isTag(tag: string): string | undefined {
  return /^[^,]{1,80}$/u.test(tag) ? undefined : "must have 1 to 80 characters, and no comma";
}

export const schema = {
  name: string("A name that is unique in the project. It cannot be changed.").required().wire("stack_name"),
  template_opts: map(
    string(),
    "The template: its text under `Bin`, or its path or URL under `URL`. The files that it names are read too, " +
      "unless `Files`, a JSON object, has their texts.",
  )
    .required()
    .unreadable()
    .local()
    .check((options) => hasKnownKeys(options) ?? (options.Bin || options.URL ? undefined : "must have Bin or URL")),
  environment_opts: map(string(), "The environment, given in the same way.")
    .optional()
    .unreadable()
    .local()
    .check(hasKnownKeys),
  parameters: map(string(), "Values for the template's parameters.").optional().local(),
  disable_rollback: bool("Whether a failed create or update stays as it is. Unless set, it is rolled back.")
    .optional()
    .computed(),
  timeout: int("The minutes that Heat allows for a create or an update.")
    .optional()
    .computed()
    .check(atLeast(0))
    .wire("timeout_mins"),
  tags: list(string().check(isTag), "Tags. Leaving it out keeps what is there.")
    .optional()
    .computed()
    .comparedAs(sorted)
    .local(),

  outputs: blockList("The template's outputs. Only Heat sets this.", {
    output_key: string("The name.").required(),
    output_value: string("The value, in JSON unless it is text.").required(),
    description: string("The template's words about it.").optional().computed(),
  })
    .computed()
    .identifiedBy("output_key")
    .local(),
  status: reported(string("Such as `CREATE_COMPLETE`. Only Heat sets this.")).wire("stack_status"),
  status_reason: reported(string("Why it has that status. Only Heat sets this.")).wire("stack_status_reason"),
  description: reported(string("The template's description. Only Heat sets this.")),
  template_description: reported(string("The same. Only Heat sets this.")),
  capabilities: reported(list(string(), "Empty on current clouds. Only Heat sets this.")),
  notification_topics: reported(list(string(), "Empty on current clouds. Only Heat sets this.")),
  creation_time: reported(string("When it was made, in RFC 3339. Only Heat sets this.")),
  updated_time: reported(string("When it was last updated, or a time in the year 1. Only Heat sets this.")).local(),
};

export type StackSchema = typeof schema;
