variable "project" {
  description = "An existing project with its default VPC and subnet."
  type        = string
  default     = "demo"
}

variable "image" {
  description = "The silo image to boot from."
  type        = string
  default     = "tiny"
}

variable "servers" {
  description = "How many database servers to make."
  type        = number
  default     = 8
}
