import { groupBy } from "../providers/openstack/listing/survey.ts";
import { quote, visible } from "./hcl.ts";

export interface Omission {
  readonly type: string;
  /** Missing where the whole type could not be listed. */
  readonly id?: string;
  readonly title?: string;
  readonly reason: string;
  /** Whether it should have been adopted. */
  readonly isFailure?: boolean;
}

const UNSEEN = "Shares, secrets, Kubernetes clusters, databases and the objects in containers were not looked at.";

/** The omissions under their reasons, which are fit to print. */
export function byReason(omissions: readonly Omission[]): [reason: string, omissions: readonly Omission[]][] {
  const groups = groupBy(omissions, ({ reason }) => visible(reason.replace(/\.$/, "")));
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1));
}

export function formatReport(omissions: readonly Omission[]): string {
  const lineOf = ({ type, id = "", title }: Omission): string =>
    `  ${type} ${visible(id)} ${title ? quote(title) : ""}`.trimEnd();
  const sections = byReason(omissions).map(([reason, some]) => [`${reason}:`, ...some.map(lineOf).sort()].join("\n"));
  return `${[...sections, UNSEEN].join("\n\n")}\n`;
}
