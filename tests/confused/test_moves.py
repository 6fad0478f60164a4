from schedlab.session_factory import playground_session

from .inventory import client_of, discover
from .learner import ConfusedLearner
from .moves.samples import LEFT_OUT, samples


def test_each_writable_kind_has_a_valid_sample_or_a_reason_for_none(home):
    learner = ConfusedLearner(0, log := [])
    learner.session = playground_session(home, 1, 0, "sim")
    learner.session.take_over()
    served = discover(client_of(learner.session.cluster))
    writable = {each.kind for each in served if {"create", "update", "patch", "delete"} & set(each.verbs)}
    every = samples("scratch", "default")
    assert writable - LEFT_OUT.keys() == every.keys()
    assert LEFT_OUT.keys() <= writable
    assert learner.send("create --dry-run=server", *every.values()), log
