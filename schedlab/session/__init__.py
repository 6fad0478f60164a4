"""One learner: the current lab, their work folder, progress, hints and resuming."""
