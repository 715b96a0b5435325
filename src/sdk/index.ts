export { ArgumentError, type Path } from "./diagnostics.ts";
export { serve } from "./protocol/serve.ts";
export {
  type Connection,
  type DataSource,
  type DataSourceDefinition,
  dataSource,
  type EphemeralResource,
  ephemeralResource,
  type Listed,
  type ListResource,
  type Lookup,
  listResource,
  type Provider,
  type ProviderFunction,
  provider,
  providerFunction,
} from "./provider.ts";
export {
  type Creation,
  type Memory,
  type Name,
  type Planning,
  type Reading,
  type Resource,
  type ResourceDefinition,
  type Review,
  resource,
  type Settings,
  type State,
  type Update,
} from "./resource.ts";
export {
  block,
  blockList,
  blockSet,
  bool,
  type Check,
  computedOnly,
  type Draft,
  dynamic,
  type Field,
  int,
  list,
  map,
  number,
  object,
  type Report,
  type Schema,
  set,
  string,
  type Values,
} from "./schema/field.ts";
export { pair } from "./schema/pair.ts";
export { fromWire, toWire } from "./schema/wire.ts";
export { Dynamic, ExactNumber, UNKNOWN } from "./values.ts";
