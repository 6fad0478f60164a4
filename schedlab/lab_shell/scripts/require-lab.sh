# Read by the lab's kubectl and aws. They set the environment again, in case something has changed it since.
. @TOOLS@/environment
true > @TOOLS@/last-use
[ ! -f @TOOLS@/idle ] || @TOOLS@/bin/schedlab wake < /dev/null >&2 || exit 1
if [ ! -f @TOOLS@/running-lab ]; then
    echo "No lab is running. Run the notebook's first cell, or: schedlab start LAB" >&2
    exit 1
fi
read -r running < @TOOLS@/running-lab
# A lab that an earlier release started has no such file.
variant=
[ ! -f @TOOLS@/running-variant ] || read -r variant < @TOOLS@/running-variant
if [ -n "${SCHEDLAB_NOTEBOOK_LAB-}" ] && [ "${SCHEDLAB_NOTEBOOK_VARIANT-}" != "$variant" ]; then
    # It refuses, and says why.
    @TOOLS@/bin/schedlab wake < /dev/null >&2
    exit 1
fi
read -r group < @TOOLS@/process-group
if ! kill -s 0 -- "-$group" 2> /dev/null; then
    echo "The cluster has stopped. To start it again:" >&2
    echo "    $(cat @TOOLS@/start-command)" >&2
    exit 1
fi
if [ "${running#task-}" != "$running" ] && [ -f @TOOLS@/exam-end ] && [ "$(date +%s)" -ge "$(cat @TOOLS@/exam-end)" ]; then
    echo "The exam's time is up. For your result: schedlab exam finish" >&2
    exit 1
fi
[ ! -s @TOOLS@/journal-warning ] || cat @TOOLS@/journal-warning >&2
