#!/bin/sh
exec @PYTHON@ -P -m schedlab "$@"
