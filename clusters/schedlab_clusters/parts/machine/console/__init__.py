"""A node's console: the shell on a machine's files, with the programs that manage the machine."""
