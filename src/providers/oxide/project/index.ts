import type { Types } from "../declare.ts";
import { externalSubnet } from "./external-subnet.ts";
import { externalSubnetAttachment } from "./external-subnet-attachment.ts";
import { floatingIp, floatingIpData } from "./floating-ip.ts";
import { affinityGroupMember, antiAffinityGroupMember } from "./group-member.ts";
import { affinityGroup, affinityGroupData, antiAffinityGroup, antiAffinityGroupData } from "./groups.ts";
import { image, imageData, imagesData } from "./image/index.ts";
import { projectData, projectResource, projectsData } from "./project.ts";
import { snapshot } from "./snapshot.ts";
import { sshKey, sshKeyData } from "./ssh-key.ts";

export const project: Types = {
  resources: [
    affinityGroup,
    affinityGroupMember,
    antiAffinityGroup,
    antiAffinityGroupMember,
    externalSubnet,
    externalSubnetAttachment,
    floatingIp,
    image,
    projectResource,
    snapshot,
    sshKey,
  ],
  dataSources: [
    affinityGroupData,
    antiAffinityGroupData,
    floatingIpData,
    imageData,
    imagesData,
    projectData,
    projectsData,
    sshKeyData,
  ],
};
