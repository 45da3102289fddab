# A variable with a type drops every attribute that the type lacks, and says nothing. So the inputs
# come in as they were written, are checked against the types in types/, and are then converted there.

# It has no inputs to convert, and is here for the types of its outputs.
module "blank" {
  source = "./types"

  cluster = {}
}

module "types" {
  source = "./types"

  # The function fails by itself, and names each mistake. Its place in the list makes it run first.
  cluster    = [local.written, provider::gke::check_attributes(local.written, module.blank.typed_cluster)][0]
  node_pools = [var.node_pools, provider::gke::check_attributes({ node_pools = var.node_pools }, { node_pools = module.blank.typed_pools })][0]
}

locals {
  written = {
    release           = var.release
    control_plane     = var.control_plane
    ip_ranges         = var.ip_ranges
    networking        = var.networking
    dns               = var.dns
    maintenance       = var.maintenance
    addons            = var.addons
    security          = var.security
    observability     = var.observability
    notifications     = var.notifications
    autoscaling       = var.autoscaling
    auto_provisioning = var.auto_provisioning
    node_defaults     = var.node_defaults
    timeouts          = var.timeouts
  }

  inputs = module.types.typed_cluster
  pools  = module.types.typed_pools
}
