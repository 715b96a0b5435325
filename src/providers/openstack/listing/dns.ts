import { isZonesOwn, recordSetsIn, zones } from "../dns/api.ts";
import { type Found, found, type Key, type Listing } from "./listing.ts";
import { partsOf } from "./survey.ts";

const zone: Listing = {
  type: "openstack_dns_zone_v2",
  service: "dns",
  target: "zone",
  usual: { type: ["PRIMARY"], ttl: [0, 3600] },
  async find(survey) {
    const all = await survey.own(zones);
    return all.map((object) => ({
      ...found(object),
      // Designate deletes no zone that has a subzone.
      needs: all.filter(({ name }) => object.name?.endsWith(`.${name}`)).map(({ id }): Key => ["zone", id]),
      arrange: () => (object.type === "SECONDARY" ? { email: null, ttl: null } : {}),
    }));
  },
};

const recordSet: Listing = {
  type: "openstack_dns_recordset_v2",
  service: "dns",
  references: { zone_id: "zone", records: "public address" },
  async find(survey) {
    // The records of a secondary zone are its master's.
    const primary = (await survey.own(zones)).filter(({ type }) => type !== "SECONDARY");
    return partsOf(primary, async ({ id }) =>
      (await survey.own(recordSetsIn(id))).map(
        (object): Found => ({
          id: `${id}/${object.id}`,
          name: object.name,
          parent: ["zone", id],
          qualifier: object.type,
          leftOut: isZonesOwn(object) ? "Designate keeps it for its zone" : undefined,
        }),
      ),
    );
  },
};

export const dnsListings: readonly Listing[] = [zone, recordSet];
