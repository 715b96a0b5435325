export interface Deliberate {
  readonly reason: string;
  /** Matches the lines of `differences` that it explains. */
  readonly lines: RegExp;
  /** Whether the lines are only counted, as they are many. */
  readonly isCounted?: boolean;
}

/** Where our schema differs from the incumbent's on purpose. */
export const DELIBERATE: readonly Deliberate[] = [
  {
    reason: "Types and arguments that only we have. The reference pages describe them.",
    lines: /: added$/,
    isCounted: true,
  },
  {
    reason: "The incumbent's SDK declares every id optional, and then refuses a configuration that sets one.",
    lines: /^\w+ \w+\.id: use is computed, not optional\+computed$/,
    isCounted: true,
  },
  {
    reason: "A data source's filters also tell what was found, where the incumbent fills them in without saying so.",
    lines: /^data \S+: use is optional\+computed, not optional$/,
    isCounted: true,
  },
  {
    reason: "The cloud fills these in if they are left out, which must be neither a change nor a replacement.",
    lines: /^resource \S+: use is optional\+computed, not optional$/,
  },
  {
    reason: "The login's secrets are hidden in plans.",
    lines: /^provider\.(application_credential_secret|key|token): sensitive is true, not false$/,
  },
  {
    reason: "At most one is allowed, so it is written and stored alike, and an edit shows as one.",
    lines: /\.vendor_options: type is list block, not set block$/,
  },
  {
    reason: "The API takes one of these blocks, so a second is refused.",
    lines: /^resource vpnaas_\w+\.(lifetime|dpd): most is 1, not any$/,
  },
  {
    reason: "Validation requires these blocks.",
    lines: /^resource (taas_\w+\.directions|db_\w+\.datastore|keymanager_order_v1\.meta): least is 0, not 1$/,
  },
  {
    reason: "Validation requires these or their write-only forms.",
    lines: /^resource (vpnaas_site_connection_v2\.psk|db_user_v1\.password): use is optional, not required$/,
  },
  {
    reason: "These are results, which the incumbent accepts as arguments and ignores.",
    lines: /^data compute_instance_v2\.(user_data: use is computed|network(: type is \[list|\.\w+: missing))/,
  },
];
