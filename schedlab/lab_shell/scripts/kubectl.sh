#!/bin/sh
. @TOOLS@/require-lab
read -r kubectl < @TOOLS@/kubectl-path
exec "$kubectl" "$@"
