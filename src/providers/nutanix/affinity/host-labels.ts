// The categories on hosts. Only v3 can change them, and it knows them by key and value.
import type { Label } from "../categories/api.ts";
import { type Intent, type Prism, unlessGone, type V3Kind } from "../client/index.ts";

export const v3Hosts: V3Kind<Intent> = { noun: "host", kind: "host", path: "hosts" };

/** `categories` shows one value of each key, and `categories_mapping`, where the reply has it, all of them. */
function labelsOn({ metadata }: Intent): Map<string, readonly string[]> {
  const single = Object.entries(metadata?.categories ?? {}).map(([key, value]) => [key, [value]] as const);
  return new Map<string, readonly string[]>([...single, ...Object.entries(metadata?.categories_mapping ?? {})]);
}

export function carries(host: Intent, { key, value }: Label): boolean {
  return labelsOn(host).get(key)?.includes(value) ?? false;
}

/** The ids of the hosts that have any of these categories. One that is `expected` is not left out on a list's word. */
export async function hostsWith(
  prism: Prism,
  labels: readonly Label[],
  expected: readonly string[] = [],
): Promise<string[]> {
  const isTagged = (host?: Intent): boolean => host !== undefined && labels.some((label) => carries(host, label));
  const ids = (await prism.v3.list(v3Hosts)).filter(isTagged).flatMap(({ metadata }) => metadata?.uuid ?? []);
  for (const id of expected.filter((each) => !ids.includes(each))) {
    if (isTagged(await prism.v3.find(v3Hosts, id))) ids.push(id);
  }
  return ids;
}

export function tagHost(prism: Prism, hostId: string, label: Label): Promise<void> {
  return setLabel(prism, hostId, label, true);
}

export function untagHost(prism: Prism, hostId: string, label: Label): Promise<void> {
  return setLabel(prism, hostId, label, false).catch(unlessGone);
}

/** The PUT replaces all of a host's categories. `update` reads them in its turn, and again if another program wrote. */
function setLabel(prism: Prism, hostId: string, label: Label, isWanted: boolean): Promise<void> {
  return prism.v3.update(v3Hosts, hostId, (host) => {
    if (carries(host, label) === isWanted) return undefined;
    const labels = labelsOn(host);
    const others = (labels.get(label.key) ?? []).filter((value) => value !== label.value);
    labels.set(label.key, isWanted ? [...others, label.value] : others);
    const { categories: _, ...metadata } = host.metadata ?? {};
    const mapping = Object.fromEntries([...labels].filter(([, values]) => values.length > 0));
    return {
      metadata: { ...metadata, kind: v3Hosts.kind, categories_mapping: mapping, use_categories_mapping: true },
      spec: { resources: {}, ...host.spec },
    };
  });
}
