import type { Report, ResourceDefinition, Schema, State, Values } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, unlessGone } from "../errors.ts";

interface LinkDefinition<S extends Schema> extends Omit<ResourceDefinition<Cloud, S>, "create" | "read" | "delete"> {
  readonly noun: string;
  idOf(values: Values<NoInfer<S>>): string;
  /** The reverse of `idOf`. It throws if the id has another form. */
  import(id: string): Partial<State<NoInfer<S>>>;
  pathOf(values: Values<NoInfer<S>>): string[];
}

/** Declares a relation that is only a path: PUT makes it, GET checks it and DELETE ends it. */
export function linkResource<S extends Schema>(definition: LinkDefinition<S>): OpenStackResource {
  const { noun, idOf, pathOf } = definition;

  /** HEAD would do, but its 404 has no words by which to tell Keystone's from a proxy's. */
  function exists(cloud: Cloud, values: Values<S>): Promise<boolean> {
    return cloud.call("identity", { method: "GET", path: pathOf(values) }).then(
      () => true,
      (error: unknown) => {
        unlessGone(error);
        return false;
      },
    );
  }

  return openstackResource<S>({
    ...definition,
    global: true,
    async create(cloud, { values, save }) {
      // Keystone accepts the PUT either way, and a destroy would then take away what somebody else has given.
      if (await exists(cloud, values)) throw collision(`This ${noun}`, idOf(values));
      await cloud.call("identity", { method: "PUT", path: pathOf(values) });
      save({ id: idOf(values) } as Partial<State<S>>);
    },
    async read(cloud, { state }) {
      return (await exists(cloud, state)) ? (definition.import(state.id) as Report<State<S>>) : null;
    },
    delete: (cloud, { state }) => cloud.call("identity", { method: "DELETE", path: pathOf(state) }).catch(unlessGone),
  });
}
