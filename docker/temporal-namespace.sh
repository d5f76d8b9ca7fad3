#!/bin/sh
# Creates the namespace unless it exists, and ends once it can be used.
set -eu

usable() {
  temporal workflow list --namespace "$TEMPORAL_NAMESPACE" --limit 1 >/dev/null
}

# The server opens its port before it can serve, and takes some seconds to notice a new namespace.
for _ in $(seq 60); do
  if ! temporal operator namespace describe --namespace "$TEMPORAL_NAMESPACE" >/dev/null; then
    temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 720h || echo 'Trying again.'
  elif usable; then
    echo "The namespace $TEMPORAL_NAMESPACE is ready."
    exit 0
  fi
  sleep 2
done

echo "The namespace $TEMPORAL_NAMESPACE did not become ready. See \`docker compose logs temporal\`." >&2
exit 1
