"""One run of a lab: stage, replay, settle and grade. It knows no learner."""
