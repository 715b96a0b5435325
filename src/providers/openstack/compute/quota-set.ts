import type { Field } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { isRefusal } from "../errors.ts";
import { quotaSetsOf } from "../quotas/limits.ts";
import { limit, quotaResource } from "../quotas/resource.ts";

const unenforced = (what: string) =>
  limit(`The number of ${what}, which Nova only records: Neutron has its own quota.`);

/** Later microversions drop some of these, so they are read and written with none. */
export const limits: Readonly<Record<string, Field<number | null>>> = {
  instances: limit("The number of servers."),
  cores: limit("The processors of all servers."),
  ram: limit("The MiB of memory of all servers."),
  key_pairs: limit("The number of each user's key pairs."),
  metadata_items: limit("The number of one server's metadata keys."),
  server_groups: limit("The number of server groups."),
  server_group_members: limit("The number of servers in one group."),
  injected_files: limit("The number of one server's `personality` files."),
  injected_file_content_bytes: limit("The bytes in one such file."),
  injected_file_path_bytes: limit("The bytes in its path."),
  fixed_ips: unenforced("fixed addresses"),
  floating_ips: unenforced("floating IPs"),
  security_groups: unenforced("security groups"),
  security_group_rules: unenforced("security group rules"),
};

export const quotaSet: OpenStackResource = quotaResource({
  type: "openstack_compute_quotaset_v2",
  subject: "compute",
  kind: quotaSetsOf("compute"),
  limits,
  // Nova says so only when Keystone has answered 404.
  isProjectGone: (error) => isRefusal(error, 400) && /^Project ID \S+ is not a valid project/.test(error.reason),
});
