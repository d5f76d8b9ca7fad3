#!/bin/sh
# Creates or upgrades Temporal's tables. Safe to rerun: setup-schema never lowers the version that it finds.
set -eu

upgrade() {
  temporal-sql-tool --db "$1" setup-schema -v 0.0
  temporal-sql-tool --db "$1" update-schema -d "/etc/temporal/schema/mysql/v8/$2/versioned"
}

upgrade temporal temporal
upgrade temporal_visibility visibility
