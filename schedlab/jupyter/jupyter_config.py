"""Installed by schedlab as etc/jupyter/jupyter_config.py. Put your own settings in nbgrader_config.py, which wins."""

import sys

# Every Jupyter program reads this file, and only nbgrader has a use for it.
if "nbgrader" in sys.modules:
    from schedlab.classroom.nbgrader.plugins.settings import plug_in

    plug_in(get_config())  # type: ignore[name-defined]  # noqa: F821
