import type { Types } from "../declare.ts";
import { addressLot, addressLotData } from "./address-lot.ts";
import { ipPool, ipPoolData, systemIpPoolsData } from "./ip-pool.ts";
import { samlIdentityProvider } from "./saml-identity-provider.ts";
import { silo, siloData } from "./silo.ts";
import { ipPoolSiloLink, subnetPoolSiloLink } from "./silo-link.ts";
import { subnetPool, subnetPoolData } from "./subnet-pool.ts";
import { subnetPoolMember } from "./subnet-pool-member.ts";

export const system: Types = {
  resources: [
    addressLot,
    ipPool,
    ipPoolSiloLink,
    samlIdentityProvider,
    silo,
    subnetPool,
    subnetPoolMember,
    subnetPoolSiloLink,
  ],
  dataSources: [addressLotData, ipPoolData, siloData, subnetPoolData, systemIpPoolsData],
};
