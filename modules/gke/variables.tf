# An input of type `any` has its attributes and their defaults in types/. The provider checks what
# GKE accepts, so the conditions in this module cover only inputs that it could not pass on.

variable "project" {
  description = "The id of the project."
  type        = string
  nullable    = false

  validation {
    condition     = var.project != ""
    error_message = "project is empty. The module does not fall back to a default."
  }
}

variable "name" {
  description = "The name of the cluster."
  type        = string
  nullable    = false
}

variable "location" {
  description = "A region for a regional cluster, or a zone for a zonal one."
  type        = string
  nullable    = false

  validation {
    condition     = var.location != ""
    error_message = "location is empty. The module does not fall back to a default."
  }
}

variable "network" {
  description = "The name of the VPC network, or its full id for a Shared VPC."
  type        = string
  nullable    = false

  validation {
    condition     = var.network != ""
    error_message = "network is empty. The module does not fall back to a default."
  }
}

variable "subnetwork" {
  description = "The name of the nodes' subnet, or its full id for a Shared VPC."
  type        = string
  nullable    = false

  validation {
    condition     = var.subnetwork != ""
    error_message = "subnetwork is empty. The module does not fall back to a default."
  }
}

variable "node_service_account" {
  description = "The email of the account that nodes run as, unless a pool names another."
  type        = string
  nullable    = false

  validation {
    condition     = var.node_service_account != ""
    error_message = "node_service_account is empty. The module does not fall back to a default."
  }
}

variable "autopilot" {
  description = "Whether this is an Autopilot cluster, whose nodes GKE manages."
  type        = bool
  default     = false
  nullable    = false
}

variable "zones" {
  description = "The zones in which nodes run. A zonal cluster always has nodes in its own zone as well."
  type        = set(string)
  default     = null

  validation {
    condition     = alltrue([for zone in coalesce(var.zones, toset([])) : zone != null])
    error_message = "zones holds a null. Leave it out."
  }
}

variable "description" {
  description = "A description of the cluster. Changing it replaces the cluster."
  type        = string
  default     = null
}

variable "labels" {
  description = "Google Cloud labels of the cluster."
  type        = map(string)
  default     = null
}

variable "deletion_protection" {
  description = "Whether a plan that destroys or replaces the cluster fails."
  type        = bool
  default     = true
  nullable    = false
}

variable "release" {
  description = "The release channel, the oldest version to run, and Kubernetes features that are not yet stable."
  type        = any
  default     = {}
}

variable "control_plane" {
  description = "How the control plane is reached. By default it can be reached only from the nodes' subnet. `authorized_networks` maps a name of your choice to a CIDR range."
  type        = any
  default     = {}
}

variable "ip_ranges" {
  description = "The addresses of pods and services. Name existing secondary ranges in `pods` and `services`, or give CIDR blocks for GKE to create in `pods_cidr` and `services_cidr`. `additional_subnets` maps a subnet's id to the names of its pod ranges."
  type        = any
  default     = {}
}

variable "networking" {
  description = "The dataplane and other network features. Dataplane V2 enforces network policy by itself. To enforce it without Dataplane V2, use `calico`."
  type        = any
  default     = {}
}

variable "dns" {
  description = "The cluster's DNS. Setting `additive_vpc_scope_domain` also selects Cloud DNS with cluster scope, on Standard and on Autopilot."
  type        = any
  default     = null
}

variable "maintenance" {
  description = "When GKE may do maintenance. Give at most one window: `daily_at` a UTC time, `weekly` in a time zone, or `recurring` by any rule. `exclusions` maps each exclusion's name to its period."
  type        = any
  default     = {}
}

variable "addons" {
  description = "GKE's add-ons."
  type        = any
  default     = {}
}

variable "security" {
  description = "Workload Identity, encryption, Binary Authorization, RBAC and other security settings."
  type        = any
  default     = {}
}

variable "observability" {
  description = "Logs, metrics, costs and usage. An empty set of `logging_components` or `monitoring_components` sends no logs or no metrics."
  type        = any
  default     = {}
}

variable "notifications" {
  description = "The Pub/Sub topic for GKE's notifications, and the events to send there. All events are sent unless you list some."
  type        = any
  default     = null
}

variable "fleet_project" {
  description = "The project of the fleet to join."
  type        = string
  default     = null
}

variable "autoscaling" {
  description = "Autoscaling of the whole cluster."
  type        = any
  default     = {}
}

variable "auto_provisioning" {
  description = "Settings for the nodes that GKE provisions itself. On a Standard cluster, giving `limits` for `cpu` and `memory` (in GB) switches node auto-provisioning on."
  type        = any
  default     = {}
}

variable "node_defaults" {
  description = "Defaults for the node pools that do not set these attributes themselves."
  type        = any
  default     = {}
}

variable "node_pools" {
  description = "The node pools. Each pool is named after its key, followed by a hyphen and a random suffix. Node counts are per zone, except for `total_min` and `total_max`."
  type        = any
  default     = {}
}

variable "keep_default_pool" {
  description = "Whether the cluster keeps an empty pool named default-pool, as a cluster made by terraform-google-modules/kubernetes-engine does."
  type        = bool
  default     = false
  nullable    = false
}

variable "timeouts" {
  description = "How long to wait for a change of the cluster or of a pool, such as \"2h\"."
  type        = any
  default     = null
}

variable "extra_api_fields" {
  description = "Fields of the GKE API's Cluster object that have no input here, as JSON."
  type        = string
  default     = null
}
