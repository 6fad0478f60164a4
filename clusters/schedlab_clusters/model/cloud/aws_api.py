"""The part of the EC2 Auto Scaling query API that the labs need, from form fields to XML."""

import json
import re
import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from xml.etree import ElementTree

from ...kube.objects import Json, format_time
from ...layout import MAX_NODES
from .groups import ACCOUNT, REGION, Activity, CloudError, NodeGroup

Form = Mapping[str, str]
_NAMESPACE = "http://autoscaling.amazonaws.com/doc/2011-01-01/"
_XML = {"Content-Type": "text/xml"}
_SIZE_FIELDS = ("MinSize", "MaxSize", "DesiredCapacity")
_TAGS = {"k8s.io/cluster-autoscaler/enabled": "true", "k8s.io/cluster-autoscaler/schedlab": "owned"}


def answer(form: Form, groups: Sequence[NodeGroup], now: float) -> bytes:
    """Handle one request. An invalid one raises CloudError, and changes nothing."""
    action = form.get("Action", "")
    if action not in _ACTIONS:
        offered = ", ".join(f"autoscaling {re.sub('(?<=.)(?=[A-Z])', '-', name).lower()}" for name in _ACTIONS)
        raise CloudError(f"The lab's simulated cloud offers only: {offered}.", "InvalidAction")
    result = _ACTIONS[action](form, groups, now)
    body = {} if result is None else {f"{action}Result": result}
    return _document(f"{action}Response", {**body, "ResponseMetadata": {"RequestId": uuid.uuid4()}})


def refusal(error: CloudError, protocol: str = "query") -> tuple[bytes, dict[str, str]]:
    """The body and headers of an error, in a form that a client of this AWS protocol reads."""
    said = {"Type": "Sender", "Code": error.code, "Message": error}
    if protocol == "query":
        return _document("ErrorResponse", {"Error": said, "RequestId": uuid.uuid4()}), _XML
    if protocol == "ec2":
        return _document("Response", {"Errors": {"Error": said}, "RequestID": uuid.uuid4()}), _XML
    fields = {"__type": error.code, "message": str(error)}
    if protocol == "cbor":
        # A map of two entries, whose texts each have a length of two bytes.
        texts = (text.encode() for entry in fields.items() for text in entry)
        body = b"\xa2" + b"".join(b"\x79" + len(text).to_bytes(2) + text for text in texts)
        return body, {"Content-Type": "application/cbor", "smithy-protocol": "rpc-v2-cbor"}
    return json.dumps(fields).encode(), {"Content-Type": "application/json", "x-amzn-ErrorType": error.code}


def protocol_of(service: str, headers: Mapping[str, str], form: Form) -> str:
    """Services that put their requests into the path and answer in XML read the query protocol's errors too."""
    if "smithy-protocol" in headers:
        return "cbor"
    if service == "ec2":
        return "ec2"
    return "query" if "Action" in form or service in ("s3", "route53", "cloudfront") else "json"


def _describe_groups(form: Form, groups: Sequence[NodeGroup], now: float) -> Json:
    names = _members(form, "AutoScalingGroupNames")
    chosen = [group for group in groups if (not names or group.name in names) and _passes_filters(form)]
    return {"AutoScalingGroups": [_group_record(group) for group in chosen]}


def _update_group(form: Form, groups: Sequence[NodeGroup], now: float) -> None:
    group = _named_group(form, groups)
    if unmodelled := sorted(form.keys() - {"Action", "Version", "AutoScalingGroupName", *_SIZE_FIELDS}):
        raise CloudError(f"The lab's simulated cloud can change only a group's sizes, not {unmodelled[0]}.")
    low, high, size = (_size(form, field) for field in _SIZE_FIELDS)
    _refuse_beyond_quota(max(low or 0, size or 0), group, groups)
    group.update(now, low, high, size)


def _set_desired_capacity(form: Form, groups: Sequence[NodeGroup], now: float) -> None:
    group, size = _named_group(form, groups), _size(form, "DesiredCapacity")
    if size is None:
        raise CloudError("DesiredCapacity is required.")
    if size <= group.max:
        _refuse_beyond_quota(size, group, groups)
    group.set_desired_capacity(now, size)


def _describe_activities(form: Form, groups: Sequence[NodeGroup], now: float) -> Json:
    chosen = [_named_group(form, groups)] if "AutoScalingGroupName" in form else groups
    ids = _members(form, "ActivityIds")
    found = [(activity, group) for group in chosen for activity in group.activities if not ids or activity.id in ids]
    found.sort(key=lambda entry: entry[0].started, reverse=True)
    first = _size(form, "NextToken") or 0
    end = first + (_size(form, "MaxRecords") or 100)
    return {
        "Activities": [_activity_record(*entry) for entry in found[first:end]],
        "NextToken": end if end < len(found) else None,
    }


_ACTIONS: dict[str, Callable[[Form, Sequence[NodeGroup], float], Json | None]] = {
    "DescribeAutoScalingGroups": _describe_groups,
    "UpdateAutoScalingGroup": _update_group,
    "SetDesiredCapacity": _set_desired_capacity,
    "DescribeScalingActivities": _describe_activities,
}


def _named_group(form: Form, groups: Sequence[NodeGroup]) -> NodeGroup:
    name = form.get("AutoScalingGroupName", "")
    for group in groups:
        if group.name == name:
            return group
    raise CloudError(f"AutoScalingGroup name not found - AutoScalingGroup '{name}' not found")


def _refuse_beyond_quota(size: int, group: NodeGroup, groups: Sequence[NodeGroup]) -> None:
    if size + sum(other.size for other in groups if other is not group) > MAX_NODES:
        raise CloudError(f"The lab's simulated cloud runs at most {MAX_NODES} instances.", "LimitExceeded")


def _size(form: Form, field: str) -> int | None:
    if field in form and not re.fullmatch(r"[0-9]{1,9}", form[field]):
        raise CloudError(f"{field} must be a whole number, 0 or more.")
    return int(form[field]) if field in form else None


def _members(form: Form, field: str) -> list[str]:
    return [value for key, value in form.items() if re.fullmatch(rf"{re.escape(field)}\.member\.\d+", key)]


def _passes_filters(form: Form) -> bool:
    offered = {"tag-key": list(_TAGS), "tag-value": list(_TAGS.values()), **{f"tag:{k}": [v] for k, v in _TAGS.items()}}
    return all(
        set(offered.get(name, [])) & set(_members(form, key.replace(".Name", ".Values")))
        for key, name in form.items()
        if re.fullmatch(r"Filters\.member\.\d+\.Name", key)
    )


def _arn(group: NodeGroup) -> str:
    identifier = uuid.uuid5(uuid.NAMESPACE_OID, group.name)
    return f"arn:aws:autoscaling:{REGION}:{ACCOUNT}:autoScalingGroup:{identifier}:autoScalingGroupName/{group.name}"


def _group_record(group: NodeGroup) -> Json:
    return {
        "AutoScalingGroupName": group.name,
        "AutoScalingGroupARN": _arn(group),
        "MinSize": group.min,
        "MaxSize": group.max,
        "DesiredCapacity": group.size,
        "DefaultCooldown": 300,
        "AvailabilityZones": group.zones,
        "HealthCheckType": "EC2",
        "Instances": [
            {
                "InstanceId": instance.id,
                "InstanceType": group.instance_type,
                "AvailabilityZone": instance.zone,
                "LifecycleState": "Pending" if instance.state == "joining" else "InService",
                "HealthStatus": "Healthy",
                "ProtectedFromScaleIn": "false",
            }
            for instance in group.instances
        ],
        "CreatedTime": format_time(group.created),
        "Tags": [
            {"ResourceId": group.name, "ResourceType": "auto-scaling-group", "Key": key, "Value": value}
            for key, value in _TAGS.items()
        ],
        "TerminationPolicies": ["Default"],
    }


def _activity_record(activity: Activity, group: NodeGroup) -> Json:
    return {
        "ActivityId": activity.id,
        "AutoScalingGroupName": group.name,
        "Description": activity.description,
        "Cause": activity.cause,
        "StartTime": format_time(activity.started),
        "EndTime": activity.ended and format_time(activity.ended),
        "StatusCode": "Successful" if activity.ended else "PreInService",
        "Progress": 100 if activity.ended else 30,
        "AutoScalingGroupARN": _arn(group),
    }


def _document(root: str, body: Json) -> bytes:
    element = ElementTree.Element(root, xmlns=_NAMESPACE)
    _fill(element, body)
    return bytes(ElementTree.tostring(element))


def _fill(element: ElementTree.Element, value: Any) -> None:
    if isinstance(value, dict | list):
        children = value.items() if isinstance(value, dict) else [("member", member) for member in value]
        for tag, child in children:
            if child is not None:
                _fill(ElementTree.SubElement(element, tag), child)
    else:
        element.text = str(value)
