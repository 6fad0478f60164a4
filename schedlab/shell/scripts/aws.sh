#!/bin/sh
. @TOOLS@/require-lab
# Whatever its settings, aws reads aliases from the home folder. So it gets another.
HOME=@TOOLS@ PYTHONUSERBASE=@USER_BASE@ exec @PYTHON@ -P -m awscli "$@"
