# The defaults are the simulator's.

variable "cluster" {
  description = "The name of the cluster. Each of its hosts gets a worker."
  type        = string
  default     = "cluster-a"
}

variable "image" {
  description = "The name of the image that the VMs boot from."
  type        = string
  default     = "tiny"
}

variable "subnet" {
  description = "The name of a subnet of that cluster."
  type        = string
  default     = "primary"
}
