import type { OpenStackResource, Types } from "./declare.ts";

/** Adds each type again under its name without the API version, which users should not have to know. */
export function withUnversionedNames({ resources, dataSources, ephemeralResources = [] }: Types): Types {
  return {
    resources: resources.flatMap(resourceTwins),
    dataSources: dataSources.flatMap(twins),
    ephemeralResources: ephemeralResources.flatMap(twins),
  };
}

export function unversioned(type: string): string {
  return type.replace(/_v\d$/, "");
}

function resourceTwins(resource: OpenStackResource): OpenStackResource[] {
  const { definition } = resource;
  const names = [definition.type, unversioned(definition.type)];
  return names.map((type) => ({ ...resource, definition: { ...definition, type, sameAs: names } }));
}

export function twins<T extends { readonly definition: { readonly type: string } }>(source: T): T[] {
  const { definition } = source;
  return [source, { ...source, definition: { ...definition, type: unversioned(definition.type) } }];
}
