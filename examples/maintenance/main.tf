# GKE may upgrade this cluster in a daily or a recurring window, but never during a freeze.

variable "window" {
  description = "The first window, and the RFC 5545 rule that repeats it. Weekdays are in UTC. Null gives a daily window."
  type        = object({ start = string, end = string, recurrence = string })
  default = {
    start      = "2026-01-03T02:00:00Z"
    end        = "2026-01-03T08:00:00Z"
    recurrence = "FREQ=WEEKLY;BYDAY=SA,SU"
  }
}

variable "freezes" {
  description = "Times without any upgrade, by name."
  type        = map(object({ start = string, end = string }))
  default = {
    year-end = { start = "2027-12-20T00:00:00Z", end = "2028-01-03T00:00:00Z" }
  }
}

resource "google_container_cluster" "this" {
  name                = "maintenance"
  location            = "europe-west3-a"
  initial_node_count  = 1
  deletion_protection = false

  maintenance_policy {
    dynamic "daily_maintenance_window" {
      for_each = var.window == null ? ["03:00"] : []
      content {
        start_time = daily_maintenance_window.value
      }
    }

    dynamic "recurring_window" {
      for_each = var.window[*]
      content {
        start_time = recurring_window.value.start
        end_time   = recurring_window.value.end
        recurrence = recurring_window.value.recurrence
      }
    }

    dynamic "maintenance_exclusion" {
      for_each = var.freezes
      content {
        exclusion_name = maintenance_exclusion.key
        start_time     = maintenance_exclusion.value.start
        end_time       = maintenance_exclusion.value.end
      }
    }
  }
}
