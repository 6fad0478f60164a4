#!/bin/sh
. @TOOLS@/require-lab
[ -x @AWS_PYTHON@ ] || SCHEDLAB_CACHE=@CACHE@ @TOOLS@/bin/schedlab get-aws < /dev/null >&2 || exit 1
# Whatever its settings, aws reads aliases from the home folder. So it gets another.
HOME=@TOOLS@ exec @AWS_PYTHON@ -I -m awscli "$@"
