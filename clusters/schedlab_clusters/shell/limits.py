"""What one run of the shell may use. docs/containers.md states the same numbers."""

COMMANDS = 200_000
BUSY_SECONDS = 3  # of a processor's time, in which it waits for nothing
OUTPUT_BYTES = 9 * 2**20  # the library drops whatever comes after 10
SCRIPT_BYTES = 128 * 2**10
TREE_BYTES = 8 * 2**20  # of a container's own files, and of each volume
TREE_FILES = 2000
SHORTEST_SLEEP = 0.1
# Of the whole process. Each shell is bounded, but a manifest can ask for thousands of them.
MEMORY_BYTES = 3 * 2**29
