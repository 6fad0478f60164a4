"""Replaces all text in a cluster's objects, so that texts that were equal are still equal, and no others are."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from schedlab_clusters.kube.index import Index
from schedlab_clusters.kube.objects import (
    HOSTNAME,
    PRESENT_REVISION,
    REVISION_LABEL,
    ZONE,
    Json,
    annotations_of,
    controller_of,
    dig,
    items,
    labels_of,
    name_of,
)
from schedlab_clusters.kube.quantity import is_extended
from schedlab_clusters.kube.templates import WORKLOADS
from schedlab_clusters.kube.workload import TEMPLATE_HASH
from schedlab_clusters.model.volumes.provisioning import PROVISIONERS

from ...twin.removing import OTHERS
from ...twin.storage import DRIVER, FORMER_CLAIM

# Kubernetes' own words. They say nothing of a cluster's owner, and most have a meaning that another word would lose.
_WORDS = """
    In NotIn Exists DoesNotExist Gt Lt Equal NoSchedule PreferNoSchedule NoExecute DoNotSchedule ScheduleAnyway Honor
    Ignore TCP UDP SCTP Always OnFailure Never RollingUpdate Recreate OnDelete OrderedReady Parallel
    PreemptLowerPriority ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod Filesystem Block Retain Delete
    Immediate WaitForFirstConsumer Container Pod PersistentVolumeClaim Deployment ReplicaSet StatefulSet DaemonSet Job
    PriorityClass Terminating NotTerminating BestEffort NotBestEffort CrossNamespacePodAffinity True False Unknown
    true false yes no Ready PodScheduled Pending Running Succeeded Failed Error Completed OOMKilled Evicted
    CrashLoopBackOff ErrImagePull ImagePullBackOff ContainerCreating PodInitializing CreateContainerConfigError
    MemoryPressure DiskPressure PIDPressure NetworkUnavailable linux windows amd64 arm64 default default-scheduler
    kube-system system-cluster-critical system-node-critical metadata.name 0.0.0.0 kubernetes.io/no-provisioner
    imported /imported
"""
_KEYS = re.compile(
    r"app|(beta\.)?kubernetes\.io/(hostname|os|arch|metadata\.name)|topology\.kubernetes\.io/(zone|region)"
    r"|failure-domain\.beta\.kubernetes\.io/(zone|region)|node-role\.kubernetes\.io/(control-plane|master|worker)"
    r"|node\.kubernetes\.io/(instance-type|not-ready|unreachable|unschedulable|(memory|disk|pid)-pressure|network-unavailable)"
    r"|node\.cloudprovider\.kubernetes\.io/uninitialized|eks\.amazonaws\.com/compute-type|CriticalAddonsOnly"
    r"|app\.kubernetes\.io/(name|instance|component|part-of|version)|pod-template-(hash|generation)"
    r"|controller-revision-hash|statefulset\.kubernetes\.io/pod-name|apps\.kubernetes\.io/pod-index"
    r"|(batch\.kubernetes\.io/)?(job-name|controller-uid)"
)
_RESOURCES = re.compile(
    r"cpu|memory|pods|storage|ephemeral-storage|hugepages-\d+[KMG]i|nvidia\.com/gpu|count/pods|persistentvolumeclaims"
)
_SIZES = {"requests", "limits", "allocatable", "capacity", "overhead", "podFixed", "hard", "default", "defaultRequest"}
_SIZES |= {"min", "max", "maxLimitRequestRatio"}
_LABELS = ("labels", "matchLabels", "nodeSelector")
_KEY_FIELDS = ("key", "topologyKey", "matchLabelKeys", "mismatchLabelKeys")
_NOT_TEXT = re.compile("apiVersion|kind|(creation|deletion)Timestamp|hostIP|maxSurge|maxUnavailable")
# Pod Security is no part of such a lab, and nothing refers to a port by its name.
_DROPPED = ("securityContext", "imageID")
_PREFIXES = {"Node": "node", "Namespace": "team", "PersistentVolume": "volume", "StorageClass": "class"}
_PREFIXES |= {"PriorityClass": "priority", "RuntimeClass": "runtime", "ResourceQuota": "quota", "LimitRange": "limits"}
_PREFIXES |= dict.fromkeys(WORKLOADS, "app")
_LETTERS = "bcdfghjklmnpqrstvwxz"


class Renamer:
    def __init__(self) -> None:
        self._words = {*_WORDS.split(), *PROVISIONERS, DRIVER, FORMER_CLAIM, OTHERS, ""}
        self._new: dict[tuple[str, str], str] = {}  # by the sort of text, and the text
        self._counts: Counter[str] = Counter()
        self.kept: set[str] = set()

    def objects(self, objects: Sequence[Json]) -> list[Json]:
        self._name(objects)
        return [self._value(obj, "") | {"kind": obj["kind"]} for obj in objects]

    def _next(self, prefix: str) -> str:
        self._counts[prefix] += 1
        return f"{prefix}-{self._counts[prefix]}"

    def _letters(self, length: int) -> str:
        self._counts["letters"] += 1
        # A multiplier that shares no factor with 20 makes them look random, and never repeats.
        number = self._counts["letters"] * 4_294_967_291
        return "".join(_LETTERS[number // 20**place % 20] for place in range(length))

    def text(self, text: str, prefix: str = "value", new: str = "") -> str:
        """Small numbers stay, since affinity can compare them."""
        if text in self._words or re.fullmatch(r"\d{1,4}", text):
            self.kept.add(text)
            return text
        if ("text", text) not in self._new:
            # A slip of the shift key may be the whole fault.
            alike = [name for (sort, old), name in self._new.items() if sort == "text" and old.lower() == text.lower()]
            is_slip = len(alike) == 1 and prefix == "value" and text != text.lower()
            self._new["text", text] = new or (alike[0].upper() if is_slip else self._next(prefix))
        return self._new["text", text]

    def _name(self, objects: Sequence[Json]) -> None:
        """Controllers find some objects by names that are made from others."""
        index = Index(objects)
        for kind, prefix in _PREFIXES.items():
            for obj in index.of_kind(kind):
                self.text(name_of(obj), prefix)
        for node in index.of_kind("Node"):
            self.text(labels_of(node).get(ZONE, ""), "zone")
            self.text(labels_of(node).get(HOSTNAME, ""), new=self.text(name_of(node)) + "-host")
        for obj in objects:
            owner = controller_of(obj).get("name", name_of(obj) if obj["kind"] == "StatefulSet" else "")
            labels, present = labels_of(obj), annotations_of(obj).get(PRESENT_REVISION)
            for revision in filter(None, [labels.get(TEMPLATE_HASH), labels.get(REVISION_LABEL), present]):
                is_prefixed = owner and revision.startswith(f"{owner}-")
                self.text(revision, new=(f"{self.text(owner)}-" if is_prefixed else "") + self._letters(9))
        for found in index.of_kind("ReplicaSet"):
            owner, revision = controller_of(found).get("name", ""), labels_of(found).get(TEMPLATE_HASH, "")
            self.text(name_of(found), "app", f"{self.text(owner)}-{self.text(revision)}" if owner and revision else "")
        for pod in index.of_kind("Pod"):
            name, link = name_of(pod), controller_of(pod)
            ending = name.rpartition("-")[2] if link.get("kind") == "StatefulSet" else self._letters(5)
            prefix = OTHERS if name.startswith(OTHERS) else "pod"
            new_name = self.text(name, prefix, f"{self.text(link['name'])}-{ending}" if link else "")
            for volume in items(pod, "spec", "volumes"):
                new_volume = self.text(volume["name"], "data")
                if dig(volume, "persistentVolumeClaim", "claimName") == (own := f"{volume['name']}-{name}"):
                    self.text(own, new=f"{new_volume}-{new_name}")
                elif "ephemeral" in volume:
                    self.text(f"{name}-{volume['name']}", new=f"{new_name}-{new_volume}")
        for claim in index.of_kind("PersistentVolumeClaim"):
            self.text(name_of(claim), "claim")

    def _in_domain(self, sort: str, text: str, form: str) -> str:
        if (sort, text) not in self._new:
            self._new[sort, text] = form.format(self._next(sort))
        return self._new[sort, text]

    def _key(self, key: str) -> str:
        if key and not _KEYS.fullmatch(key) and key != "metadata.name":
            return self._in_domain("label", key, "example.test/{}")
        self.kept.add(key)
        return key

    def _resource(self, name: str) -> str:
        section, bare = re.match(r"((?:requests\.|limits\.)?)(.*)", name, re.DOTALL).groups()  # type: ignore[union-attr]
        if _RESOURCES.fullmatch(bare):
            self.kept.add(bare)
            return name
        return section + self._in_domain("device", bare, "example.test/{}") if is_extended(bare) else ""

    def _image(self, image: str) -> str:
        repository, tag = re.match(r"(.*?)((?::[^/]*|@.*)?)$", image, re.DOTALL).groups()  # type: ignore[union-attr]
        name = self._in_domain("image", repository, "registry.test/{}")
        return f"{name}:{self._in_domain(name, tag, '{}').rpartition('-')[2]}"

    def _annotations(self, annotations: Json) -> Json:
        """Only those that a twin has get here. Their values are numbers, sizes and names."""
        sizes = {key: text for key, text in annotations.items() if re.fullmatch(r"\d{1,6}(m|[KMG]i?)?", text)}
        return {key: self.text(text) for key, text in annotations.items() if key not in sizes} | sizes

    def _value(self, value: Any, field: str) -> Any:
        if isinstance(value, list):
            return [self._value(each, field) for each in value]
        if isinstance(value, dict):
            if field in _LABELS:
                return {self._key(key): self.text(text) for key, text in value.items() if "pod-security." not in key}
            if field == "annotations":
                return self._annotations(value)
            if field in _SIZES and "count" not in value and "type" not in value:
                return {name: size for old, size in value.items() if (name := self._resource(old))}
            dropped = (*_DROPPED, *(["name"] if field == "ports" else []))
            renamed = {
                key: self._value(each, "driver" if (field, key) == ("drivers", "name") else key)
                for key, each in value.items()
                if key not in dropped
            }
            return renamed | ({"imageID": ""} if "imageID" in value else {})
        if not isinstance(value, str) or _NOT_TEXT.fullmatch(field):
            return value
        if field in _KEY_FIELDS:
            return self._key(value)
        if field in ("driver", "provisioner") and value not in self._words:
            return self._in_domain("driver", value, "{}.example.test")
        return self._image(value) if field == "image" else self.text(value, "main" if field == "name" else "value")
