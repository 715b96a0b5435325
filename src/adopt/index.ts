// Writes down an OpenStack project as a configuration that imports it.
import type { Cloud } from "../providers/openstack/client/index.ts";
import { Census, type Entry, type Filter, matchesPattern } from "../providers/openstack/listing/census.ts";
import { LISTINGS } from "../providers/openstack/listing/index.ts";
import type { Listing } from "../providers/openstack/listing/listing.ts";
import { Survey } from "../providers/openstack/listing/survey.ts";
import { uncoveredListings } from "../providers/openstack/listing/uncovered.ts";
import { openstack } from "../providers/openstack/provider.ts";
import { unversioned } from "../providers/openstack/unversioned.ts";
import { Diagnostics } from "../sdk/diagnostics.ts";
import type { Resource } from "../sdk/resource.ts";
import { readEach } from "../sdk/runtime/importing.ts";
import { Session } from "../sdk/runtime/session.ts";
import { importBlock, providerBlocks, resourceBlock } from "./blocks.ts";
import { type Draft, draftOf } from "./draft.ts";
import { assertFree, REPORT_FILE, writeAll } from "./folder.ts";
import { type Block, formatFile } from "./hcl.ts";
import { candidateOf, labelsOf } from "./labels.ts";
import { Links } from "./links.ts";
import { formatReport, type Omission } from "./report.ts";

const COVERED: readonly Listing[] = Object.values(LISTINGS).flat();
/** For the whole adoption. Each request has a deadline of its own. */
const TIMEOUT = "12h";

export interface Request extends Filter {
  readonly folder: string;
  readonly env: NodeJS.ProcessEnv;
  readonly cloud?: string;
  readonly region?: string;
  /** Patterns with `*`, of which a type must match one. */
  readonly types?: readonly string[];
  readonly progress: Progress;
}

export interface Progress {
  listing(type: string, done: number, total: number): void;
  reading(done: number, total: number): void;
  warn(text: string): void;
}

export interface Adoption {
  /** By file, the number of resources in it. */
  readonly counts: ReadonlyMap<string, number>;
  readonly omissions: readonly Omission[];
}

export async function adopt(request: Request): Promise<Adoption> {
  const { folder, types = [] } = request;
  const wanted = types.length > 0 ? types.flatMap(listingsMatching) : COVERED;
  assertFree(folder);
  const session = await connect(request);
  try {
    return await session.run({}, { timeout: TIMEOUT }, async ({ client }) => {
      const survey = await Survey.of(client as Cloud);
      const listings = [...COVERED, ...uncoveredListings];
      const census = await Census.take(survey, listings, (listing) =>
        request.progress.listing(listing.type, listings.indexOf(listing), listings.length),
      );
      const { drafts, omissions } = await draftAll(session, census, new Set(wanted), request);
      const { files, counts } = await compose(drafts, census, survey, request);
      writeAll(folder, new Map([...files, [REPORT_FILE, formatReport(omissions)]]));
      return { counts, omissions };
    });
  } finally {
    session.stop();
    session.close();
  }
}

function listingsMatching(pattern: string): Listing[] {
  const bare = (type: string): string => type.replace(/^openstack_/, "");
  const isMeant = ({ type }: Listing): boolean =>
    [type, unversioned(type)].some((name) => matchesPattern(bare(pattern), bare(name)));
  const matching = COVERED.filter(isMeant);
  if (matching.length > 0) return matching;
  const known = COVERED.map(({ type }) => bare(unversioned(type))).sort();
  throw new Error(`No type that can be adopted matches ${JSON.stringify(pattern)}. They are: ${known.join(", ")}.`);
}

async function connect({ env, cloud, region, progress }: Request): Promise<Session> {
  const session = new Session(openstack, {
    env: { ...env, FREEHOLD_READ_ONLY: "1" },
    log: (_, text) => progress.warn(text),
  });
  const diagnostics = new Diagnostics();
  await session.configure({ cloud: cloud ?? null, region: region ?? null }, diagnostics);
  for (const { summary, detail } of diagnostics.list) progress.warn(`${summary}. ${detail}`);
  return session;
}

async function draftAll(
  session: Session,
  census: Census,
  wanted: ReadonlySet<Listing>,
  request: Request,
): Promise<{ drafts: Draft[]; omissions: Omission[] }> {
  const omissions: Omission[] = [...census.refusals].map(([type, why]) => ({
    type,
    reason: `The cloud refuses to list these: ${why}`,
    isFailure: [...wanted].some((listing) => listing.type === type),
  }));
  function omit(entry: Entry, reason: string, isFailure = false): void {
    omissions.push({ type: entry.listing.type, id: entry.found.id, title: census.titleOf(entry), reason, isFailure });
  }

  const chosen: Entry[] = [];
  for (const entry of census.entries) {
    const isSelected = wanted.has(entry.listing) && census.matches(entry, request);
    const reason = census.reasonToLeave(entry) ?? (isSelected ? undefined : "The filters do not select it");
    if (reason) omit(entry, reason);
    else chosen.push(entry);
  }

  const resources = new Map(openstack.definition.resources?.map((resource) => [resource.definition.type, resource]));
  let done = 0;
  const drafts = await readEach(chosen, async (entry) => {
    const draft = await draftOf(session, resources.get(entry.listing.type) as Resource<unknown>, entry);
    request.progress.reading(++done, chosen.length);
    if (typeof draft !== "string") return [draft];
    omit(entry, draft, true);
    return [];
  });
  return { drafts: drafts.flat(), omissions };
}

async function compose(
  drafts: readonly Draft[],
  census: Census,
  survey: Survey,
  { cloud, env }: Request,
): Promise<{ files: Map<string, string>; counts: Map<string, number> }> {
  // Labels are chosen among all that could be adopted, so that a filter changes none.
  const adoptable = census.entries.filter((entry) => !census.reasonToLeave(entry));
  const allLabels = labelsOf(adoptable, (entry) => candidateOf(census, entry));
  const labels = new Map(drafts.map(({ entry }) => [entry, allLabels.get(entry) ?? ""]));
  const labelOf = ({ entry }: Draft): string => labels.get(entry) ?? "";
  const links = await Links.between(drafts, labels, census, survey);

  const { compare } = new Intl.Collator("en", { numeric: true });
  const inOrder = (listings: readonly Listing[]): Draft[] =>
    listings.flatMap((listing) =>
      drafts.filter(({ entry }) => entry.listing === listing).sort((a, b) => compare(labelOf(a), labelOf(b))),
    );
  const services = Object.entries(LISTINGS).map(([name, listings]): [string, Block[]] => [
    `${name}.tf`,
    inOrder(listings).map((draft) => resourceBlock(draft, labelOf(draft), links)),
  ]);
  const all: [string, Block[]][] = [
    ["provider.tf", providerBlocks({ cloud: cloud ?? env.OS_CLOUD, region: survey.cloud.region })],
    ["data.tf", links.dataSources()],
    ...services,
    ["imports.tf", inOrder(COVERED).map((draft) => importBlock(draft, links))],
  ];
  const isUsed = ([, blocks]: [string, Block[]]): boolean => blocks.length > 0;
  return {
    files: new Map(all.filter(isUsed).map(([name, blocks]) => [name, formatFile(blocks)])),
    counts: new Map(services.filter(isUsed).map(([name, blocks]) => [name, blocks.length])),
  };
}
