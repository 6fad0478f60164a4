kubectl rollout undo deployment articles -n newsroom --to-revision=2
