variable "name" {
  description = "Starts the name of everything that this example creates."
  type        = string
  default     = "freehold"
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

variable "database_flavor" {
  description = "Another flavor for the database server alone. Changing it resizes that server in place."
  type        = string
  default     = null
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
  description = "Where SSH and HTTPS may come from. The default is a range for documentation, which lets nobody in."
  type        = string
  default     = "192.0.2.0/24"
}
