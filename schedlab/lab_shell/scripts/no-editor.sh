#!/bin/sh
echo "kubectl edit needs a terminal, and a cell has none. Open one with File > New > Terminal, and run it there." >&2
echo "In a cell, use kubectl patch, kubectl apply or Python." >&2
exit 1
