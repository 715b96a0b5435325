variable "name" {
  description = "Starts the name of everything that this example creates."
  type        = string
  default     = "cluster"
}

variable "image" {
  description = "The name of the image that the servers boot."
  type        = string
  default     = "tiny"
}

variable "flavor" {
  description = "The name of the servers' flavor."
  type        = string
  default     = "m1.tiny"
}

variable "external_network" {
  description = "The name of the network that has the floating IPs."
  type        = string
  default     = "public"
}

variable "public_key" {
  description = "Your SSH public key. Without one the cloud makes a key pair, whose private half is kept in the state."
  type        = string
  default     = null
}

variable "allowed_cidr" {
  description = "Where SSH and the load balancer's clients may come from. The default is a range for documentation, which lets nobody in."
  type        = string
  default     = "192.0.2.0/24"
}

variable "ssh_user" {
  description = "The image's login name."
  type        = string
  default     = "debian"
}

variable "control_planes" {
  description = "How many control planes there are."
  type        = number
  default     = 3
}

variable "workers" {
  description = "How many workers there are. Lowering it deletes the last ones, with their data disks."
  type        = number
  default     = 2
}

variable "data_disk_size" {
  description = "The size of each worker's data disk, in GiB."
  type        = number
  default     = 1
}
