"""The official nginx image: its files, how it reads its configuration, why it exits, and what it answers."""
