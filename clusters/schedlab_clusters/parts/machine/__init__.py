"""A machine's console: its files, its services and its power."""
