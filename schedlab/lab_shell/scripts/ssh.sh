#!/bin/sh
. @TOOLS@/environment
variant=
[ ! -f @TOOLS@/running-variant ] || read -r variant < @TOOLS@/running-variant
[ -n "${SCHEDLAB_NOTEBOOK_LAB-}" ] && wanted=${SCHEDLAB_NOTEBOOK_VARIANT-} || wanted=$variant
# The usual case needs none of the checks that make schedlab itself slow to start.
if [ "${0##*/}" = ssh ] && [ -f @TOOLS@/running-lab ] && [ ! -f @TOOLS@/idle ] && [ "$wanted" = "$variant" ]; then
    true > @TOOLS@/last-use
    exec @PYTHON@ -P -m schedlab.ssh @TOOLS@ "$@"
fi
exec @TOOLS@/bin/schedlab remote -- "${0##*/}" "$@"
