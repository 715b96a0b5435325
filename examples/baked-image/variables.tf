variable "name" {
  description = "Starts the name of everything that this example creates."
  type        = string
  default     = "baked"
}

variable "image" {
  description = "The name of the image to start from, which needs cloud-init and apt."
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

variable "ssh_user" {
  description = "The image's login name."
  type        = string
  default     = "debian"
}

variable "nodes" {
  description = "How many servers boot the baked image."
  type        = number
  default     = 2
}
