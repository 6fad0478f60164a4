"""Requests are written, and answers read, by botocore's own codecs. Nothing is sent anywhere."""

import pytest
from botocore.loaders import Loader
from botocore.model import ServiceModel
from botocore.parsers import create_parser
from botocore.serialize import create_serializer

from clusters.tests.model.cloud.fleet import group
from clusters.tests.model.scheduling.builders import table
from schedlab_clusters.model.cloud.aws_api import answer, refusal
from schedlab_clusters.model.cloud.groups import CloudError

LOADER = Loader(extra_search_paths=[Loader.BUILTIN_DATA_PATH], include_default_search_paths=False)
SERVICE = ServiceModel(LOADER.load_service_model("autoscaling", "service-2"))
UPDATE, SET = "UpdateAutoScalingGroup", "SetDesiredCapacity"


def call(groups, action, **parameters):
    operation = SERVICE.operation_model(action)
    form = create_serializer("query", include_validation=False).serialize_to_request(parameters, operation)["body"]
    try:
        status, body = 200, answer({key: str(value) for key, value in form.items()}, groups, 100)
    except CloudError as error:
        status, body = error.status, refusal(error)[0]
    return create_parser("query").parse({"status_code": status, "headers": {}, "body": body}, operation.output_shape)


def test_a_group_is_described_with_its_instances():
    groups = [group(size=2, low=1, joined=False), group("other")]
    [found] = call(groups, "DescribeAutoScalingGroups", AutoScalingGroupNames=["general"])["AutoScalingGroups"]
    assert (found["MinSize"], found["DesiredCapacity"], found["MaxSize"]) == (1, 2, 5)
    assert [instance["LifecycleState"] for instance in found["Instances"]] == ["Pending", "Pending"]


@pytest.mark.parametrize(("key", "count"), [("k8s.io/cluster-autoscaler/enabled", 1), ("other", 0)])
def test_groups_can_be_filtered_by_tag(key, count):
    found = call([group()], "DescribeAutoScalingGroups", Filters=[{"Name": "tag-key", "Values": [key]}])
    assert len(found["AutoScalingGroups"]) == count


CHANGES = {
    "a higher maximum launches nothing": (UPDATE, {"MaxSize": 9}, (1, 2, 9)),
    "a higher minimum lifts the capacity": (UPDATE, {"MinSize": 4}, (4, 4, 5)),
    "a lower maximum lowers it": (UPDATE, {"MaxSize": 1}, (1, 1, 1)),
    "zero is a size": (UPDATE, {"MinSize": 0, "DesiredCapacity": 0}, (0, 0, 5)),
    "the capacity can be set alone": (SET, {"DesiredCapacity": 5}, (1, 5, 5)),
}


@pytest.mark.parametrize(("action", "parameters", "sizes"), **table(CHANGES))
def test_changes(action, parameters, sizes):
    general = group(size=2, low=1)
    assert "Error" not in call([general], action, AutoScalingGroupName="general", **parameters)
    assert (general.min, general.size, general.max) == sizes


REFUSALS = {
    "an unknown group": (
        SET,
        {"AutoScalingGroupName": "<x>", "DesiredCapacity": 1},
        "ValidationError",
        "'<x>' not found",
    ),
    "above the maximum": (SET, {"DesiredCapacity": 6}, "ValidationError", "above max value 5"),
    "below the minimum": (SET, {"DesiredCapacity": 0}, "ValidationError", "below min value 1"),
    "a maximum below the minimum": (UPDATE, {"MaxSize": 0}, "ValidationError", "Max bound, 0"),
    "a capacity outside the new bounds": (UPDATE, {"MaxSize": 3, "DesiredCapacity": 4}, "ValidationError", "between"),
    "a negative size": (UPDATE, {"MinSize": -1}, "ValidationError", "whole number"),
    "more than the simulator runs": (UPDATE, {"MaxSize": 900, "MinSize": 900}, "LimitExceeded", "at most 200"),
    "a setting that is not simulated": (
        UPDATE,
        {"MaxSize": 9, "DefaultCooldown": 1},
        "ValidationError",
        "DefaultCooldown",
    ),
    "an action that is not simulated": ("DeleteAutoScalingGroup", {}, "InvalidAction", "set-desired-capacity"),
}


@pytest.mark.parametrize(("action", "parameters", "code", "words"), **table(REFUSALS))
def test_a_refusal_changes_nothing(action, parameters, code, words):
    general = group(size=2, low=1)
    error = call([general], action, **{"AutoScalingGroupName": "general", **parameters})["Error"]
    assert error["Code"] == code
    assert words in error["Message"]
    assert general == group(size=2, low=1)


def test_activities_come_newest_first_in_pages_and_give_their_cause():
    general = group(size=2)
    call([general], SET, AutoScalingGroupName="general", DesiredCapacity=3)
    general.launch(101, [])
    first = call([general], "DescribeScalingActivities", MaxRecords=2)
    rest = call([general], "DescribeScalingActivities", NextToken=first["NextToken"])
    assert [each["StatusCode"] for each in first["Activities"]] == ["PreInService", "Successful"]
    assert "changing the desired capacity from 2 to 3" in first["Activities"][0]["Cause"]
    assert (len(rest["Activities"]), "NextToken" in rest) == (1, False)
