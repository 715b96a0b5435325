#!/usr/bin/env bash
# Runs the end-to-end tests on the lab, which it installs, with all its parts, and starts if need be.
# A running lab is left as it is, and the tests of the parts that it lacks are skipped.
# Arguments go to vitest: a part of a path, or -t NAME, narrows the run.
set -euo pipefail
cd "$(dirname "$0")/.."

lab=lab/openstack-lab

# Anyone may use a lab that root has started, but only root may ask it for its status.
credentials=$("$lab" env)
if ! (eval "$credentials" && curl --noproxy '*' --fail --silent --max-time 30 --output /dev/null "$OS_AUTH_URL"); then
  "$lab" install all
  "$lab" up
fi

FREEHOLD_TARGET=lab exec node_modules/.bin/vitest run "$@"
