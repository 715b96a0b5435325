const at = (collection: string) => ({ path: ({ id }) => `${collection}/${id}` });

// An overlay subnet holds its VPC, and a VPC its external subnet, so the case keeps overlays in one type.
export const nutanixNetworking = {
  nutanix_floating_ip: at("v3/floating_ips"),
  nutanix_floating_ip_v2: at("networking/config/floating-ips"),
  nutanix_subnet: at("v3/subnets"),
  nutanix_vpc: at("v3/vpcs"),
  nutanix_vpc_v2: at("networking/config/vpcs"),
  nutanix_subnet_v2: at("networking/config/subnets"),
};
