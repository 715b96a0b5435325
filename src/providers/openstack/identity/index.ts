import type { Types } from "../declare.ts";
import { applicationCredential } from "./application-credential.ts";
import { authScope } from "./data/auth-scope.ts";
import { endpointData, serviceData } from "./data/catalog.ts";
import { projectData, projectIds } from "./data/projects.ts";
import { groupData, roleData, userData } from "./data/users.ts";
import { ec2Credential } from "./ec2-credential.ts";
import { endpoint } from "./endpoint.ts";
import { group } from "./group.ts";
import { limit, registeredLimit } from "./limits.ts";
import { membership } from "./membership.ts";
import { project } from "./project.ts";
import { role } from "./role.ts";
import { inheritedRoleAssignment, roleAssignment } from "./role-assignment.ts";
import { service } from "./service.ts";
import { token } from "./token.ts";
import { user } from "./user.ts";

export const identity: Types = {
  resources: [
    applicationCredential,
    ec2Credential,
    endpoint,
    group,
    inheritedRoleAssignment,
    limit,
    membership,
    project,
    registeredLimit,
    role,
    roleAssignment,
    service,
    user,
  ],
  dataSources: [authScope, endpointData, groupData, projectData, projectIds, roleData, serviceData, userData],
  ephemeralResources: [token],
};
