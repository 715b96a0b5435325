export const CATEGORIES = "prism/config/categories";
export const HOST_POLICIES = "vmm/ahv/policies/vm-host-affinity-policies";
export const ANTI_POLICIES = "vmm/ahv/policies/vm-anti-affinity-policies";

export async function labelsOn(api, hostId: string) {
  return (await api.get(`v3/hosts/${hostId}`)).metadata.categories_mapping ?? {};
}

/** Sets all the values that a host has of one key. */
export async function label(api, hostId: string, key: string, values: string[]) {
  const host = await api.get(`v3/hosts/${hostId}`);
  const { [key]: _, ...others } = host.metadata.categories_mapping ?? {};
  const categories_mapping = values.length > 0 ? { ...others, [key]: values } : others;
  const metadata = { ...host.metadata, categories: undefined, categories_mapping, use_categories_mapping: true };
  await api.put(`v3/hosts/${hostId}`, { ...host, metadata });
}

export const nutanixAffinity = {
  nutanix_vm_host_affinity_policy_v2: { path: ({ id }) => `${HOST_POLICIES}/${id}` },
  nutanix_vm_anti_affinity_policy_v2: { path: ({ id }) => `${ANTI_POLICIES}/${id}` },
  // It has no path of its own, and its category cannot be deleted before it.
  nutanix_host_category: {
    path: ({ category_ext_id }) => `${CATEGORIES}/${category_ext_id}`,
    remove: async (api, { host_ext_id, category_ext_id }) =>
      label(api, host_ext_id, (await api.get(`${CATEGORIES}/${category_ext_id}`)).key, []),
  },
  nutanix_category_v2: { path: ({ id }) => `${CATEGORIES}/${id}` },
  nutanix_category_value: {
    path: ({ name, value }) => `v3/categories/${name}/${value}`,
    importId: ({ name, value }) => `${name}/${value}`,
  },
  nutanix_category_key: { path: ({ id }) => `v3/categories/${id}` },
};
