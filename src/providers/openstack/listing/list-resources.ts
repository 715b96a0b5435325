import { type ListResource, listResource, set, string } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { twins } from "../unversioned.ts";
import { Census } from "./census.ts";
import { LISTINGS } from "./index.ts";
import type { Listing } from "./listing.ts";
import { Survey } from "./survey.ts";

const schema = {
  name: string("The name of the object, or of one that it is a part of. `*` stands for any text.").optional(),
  tags: set(string(), "Tags that the object, or one that it is a part of, must all have.").optional(),
  region: string("The region. The provider's, unless set.").optional(),
};

/** By run and region. An object's parents are of other types, so all of a query's blocks share one census. */
const censuses = new WeakMap<object, Map<string, Promise<Census>>>();

function censusOf(cloud: Cloud): Promise<Census> {
  const regions = censuses.get(cloud.run) ?? new Map<string, Promise<Census>>();
  const census = regions.get(cloud.region) ?? Survey.of(cloud).then((survey) => Census.take(survey));
  censuses.set(cloud.run, regions.set(cloud.region, census));
  return census;
}

function listResourceOf(listing: Listing): ListResource<Cloud> {
  return listResource<Cloud, typeof schema>({
    type: listing.type,
    description: "Lists the project's own objects of this type, less those that the cloud or Heat made.",
    schema,
    async list(cloud, { config }) {
      const census = await censusOf(cloud);
      const refusal = census.refusals.get(listing.type);
      if (refusal) throw new Error(`The cloud refuses to list them: ${refusal}`);
      const filter = { names: config.name ? [config.name] : [], tags: config.tags ?? [] };
      const region: Record<string, string> = config.region ? { region: config.region } : {};
      return census.entries
        .filter((entry) => entry.listing === listing && !census.reasonToLeave(entry) && census.matches(entry, filter))
        .map((entry) => ({
          identity: { id: entry.found.id, ...region },
          name: census.titleOf(entry) || entry.found.id,
        }));
    },
  });
}

export const listResources: readonly ListResource<Cloud>[] = Object.values(LISTINGS)
  .flat()
  .map(listResourceOf)
  .flatMap(twins);
