# Read by the lab's kubectl and aws. They set the environment again, in case something has changed it since.
. @TOOLS@/environment
echo > @TOOLS@/last-use
[ ! -f @TOOLS@/idle ] || @TOOLS@/bin/schedlab wake < /dev/null >&2 || exit 1
if [ ! -f @TOOLS@/running-lab ]; then
    echo "No lab is running. Run the notebook's first cell, or: schedlab start LAB" >&2
    exit 1
fi
read -r running < @TOOLS@/running-lab
if [ "${SCHEDLAB_NOTEBOOK_LAB:-$running}" != "$running" ]; then
    echo "This notebook's lab is $SCHEDLAB_NOTEBOOK_LAB, but the cluster now runs $running." >&2
    echo "To come back to $SCHEDLAB_NOTEBOOK_LAB, run the notebook's first cell again." >&2
    exit 1
fi
read -r group < @TOOLS@/process-group
if ! kill -s 0 -- "-$group" 2> /dev/null; then
    echo "The cluster has stopped. To start it again:" >&2
    case $running in
        task-*) echo "    schedlab exam" >&2 ;;
        playground) echo "    schedlab playground" >&2 ;;
        *) echo "    schedlab start $running    (or the notebook's first cell; your work is kept)" >&2 ;;
    esac
    exit 1
fi
if [ "${running#task-}" != "$running" ] && [ -f @TOOLS@/exam-end ] && [ "$(date +%s)" -ge "$(cat @TOOLS@/exam-end)" ]; then
    echo "The exam's time is up. For your result: schedlab exam finish" >&2
    exit 1
fi
