variable "name" {
  description = "The server group's name. A member's server is called NAME-MEMBER. A change replaces every server."
  type        = string
  nullable    = false
}

variable "members" {
  description = "The members by name, each with its data disks by name, in GiB. Removing a member or a disk deletes its volumes."
  type = map(object({
    disks = optional(map(object({
      size        = number
      volume_type = optional(string)
    })), {})
  }))
  nullable = false

  validation {
    condition = alltrue([
      for name in flatten([for member, settings in var.members : [member, keys(settings.disks)]]) :
      can(regex("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$", name))
    ])
    error_message = "The names of members and disks may hold only lower-case letters, digits and inner hyphens."
  }
}

variable "image_id" {
  description = "The image to boot. A change rebuilds every server, which erases its root disk."
  type        = string
  nullable    = false
}

variable "flavor_name" {
  description = "The servers' flavor. A change resizes every server."
  type        = string
  nullable    = false
}

variable "network_id" {
  description = "The members' network. Pass a subnet's network_id, so that the subnet is made first."
  type        = string
  nullable    = false
}

variable "security_group_ids" {
  description = "The security groups of the members' ports. The project's default group, unless set."
  type        = set(string)
  default     = null
}

variable "key_pair" {
  description = "The name of the key pair to log in with. A change replaces every server."
  type        = string
  default     = null
}

variable "user_data" {
  description = "Text for cloud-init. A change replaces every server."
  type        = string
  default     = null
}

variable "policy" {
  description = "anti-affinity needs a host for each member; soft-anti-affinity shares hosts when it must. A change replaces every server."
  type        = string
  default     = "anti-affinity"
  nullable    = false

  validation {
    condition     = contains(["anti-affinity", "soft-anti-affinity"], var.policy)
    error_message = "The policy must be anti-affinity or soft-anti-affinity."
  }
}

variable "groups" {
  description = "The members' roles, joined by commas in the metadata key groups."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for group in var.groups : can(regex("^[A-Za-z_][A-Za-z0-9_]*$", group))])
    error_message = "A group's name may hold only letters, digits and underscores, and cannot start with a digit."
  }
}

variable "ssh_user" {
  description = "The image's login name, for the metadata key ssh_user."
  type        = string
  default     = null
}
