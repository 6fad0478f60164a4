#!/bin/sh
. @TOOLS@/environment
exec @TOOLS@/bin/schedlab remote -- "${0##*/}" "$@"
