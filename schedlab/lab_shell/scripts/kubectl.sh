#!/bin/sh
. @TOOLS@/require-lab
read -r kubectl < @TOOLS@/kubectl-path
# A notebook's cell has a terminal that nobody can type into, so `exec -it` would wait for ever.
case "${KUBE_EDITOR-}" in *no-editor*) [ ! -t 0 ] || exec < /dev/null ;; esac
exec "$kubectl" "$@"
