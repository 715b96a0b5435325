// Providers' addresses: `HOST/NAMESPACE/TYPE`.
import type { EngineKind } from "../engine/home.ts";
import type { BuiltProvider } from "../engine/providers.ts";

const REGISTRIES: Record<EngineKind, string> = {
  opentofu: "registry.opentofu.org",
  terraform: "registry.terraform.io",
};

/** A `source` as the engine understands it. One part is a type in the hashicorp namespace. */
export function fullAddress(source: string, kind: EngineKind): string {
  const parts = source.toLowerCase().split("/");
  return [...[REGISTRIES[kind], "hashicorp"].slice(0, Math.max(0, 3 - parts.length)), ...parts].join("/");
}

export function nameOf({ address }: BuiltProvider): string {
  return address.slice(address.lastIndexOf("/") + 1);
}

/** A state from before Terraform 0.13 has a dash for the namespace. */
export function isIncumbent(provider: BuiltProvider, address: string): boolean {
  const isLegacy = Object.values(REGISTRIES).some((host) => address === `${host}/-/${nameOf(provider)}`);
  return isLegacy || provider.incumbents.includes(address);
}

export function isEither(provider: BuiltProvider, address: string): boolean {
  return address === provider.address || isIncumbent(provider, address);
}
