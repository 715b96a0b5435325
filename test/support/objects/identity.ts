import { under } from "./under.ts";

function grantPath({ project_id, domain_id, user_id, group_id, role_id }) {
  const target = project_id ? `projects/${project_id}` : domain_id ? `domains/${domain_id}` : "system";
  return `${target}/${user_id ? `users/${user_id}` : `groups/${group_id}`}/roles/${role_id}`;
}

/** Keystone deletes only a project without children, and only a disabled domain. */
async function removeProject(api, { id }) {
  const path = `identity/projects/${id}`;
  if (!(await api.exists(path))) return;
  for (const child of await api.get(`identity/projects?parent_id=${id}`)) await removeProject(api, child);
  await api.call("PATCH", path, { project: { enabled: false } });
  await api.remove(path);
}

export const identity = {
  openstack_identity_application_credential_v3: {
    // Keystone goes by the credential's id, whichever user the path names.
    path: ({ id }) => `identity/users/any/application_credentials/${id}`,
  },
  openstack_identity_ec2_credential_v3: {
    path: ({ user_id, id }) => `identity/users/${user_id}/credentials/OS-EC2/${id}`,
  },
  openstack_identity_role_assignment_v3: { path: (attributes) => `identity/${grantPath(attributes)}` },
  openstack_identity_inherit_role_assignment_v3: {
    path: (attributes) => `identity/OS-INHERIT/${grantPath(attributes)}/inherited_to_projects`,
  },
  openstack_identity_user_membership_v3: {
    path: ({ user_id, group_id }) => `identity/groups/${group_id}/users/${user_id}`,
  },
  openstack_identity_limit_v3: under("identity/limits"),
  openstack_identity_registered_limit_v3: under("identity/registered_limits"),
  openstack_identity_endpoint_v3: under("identity/endpoints"),
  openstack_identity_service_v3: under("identity/services"),
  openstack_identity_role_v3: under("identity/roles"),
  openstack_identity_group_v3: under("identity/groups"),
  openstack_identity_user_v3: under("identity/users"),
  openstack_identity_project_v3: { ...under("identity/projects"), remove: removeProject },
};
