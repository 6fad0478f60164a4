"""schedlab's parts of JupyterLab: the workspace, the kernel and the terminals."""
