"""Does a journal's steps again on a newly staged cluster.

The scheduler, the autoscaler and the pods' clocks are paused meanwhile, so the replay follows what happened and not
the time. What Kubernetes chose or brought about is repeated only where it could happen again. Whatever still waits at
the end is left to the real scheduler.
"""
