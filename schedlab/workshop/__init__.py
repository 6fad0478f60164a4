"""A learner in a room: joining a board, sharing a server, and getting ready for bad Wi-Fi."""
