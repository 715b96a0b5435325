import type { Types } from "../declare.ts";
import { firewallRules, firewallRulesData } from "./firewall/index.ts";
import { internetGateway, internetGatewayData } from "./internet-gateway.ts";
import { route, routeData } from "./route.ts";
import { router, routerData } from "./router.ts";
import { subnet, subnetData } from "./subnet.ts";
import { vpcData, vpcResource } from "./vpc.ts";

export const vpc: Types = {
  resources: [firewallRules, internetGateway, route, router, subnet, vpcResource],
  dataSources: [firewallRulesData, internetGatewayData, routeData, routerData, subnetData, vpcData],
};
