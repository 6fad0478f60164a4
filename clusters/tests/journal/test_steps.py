"""Stored steps in, typed steps out."""

from schedlab_clusters.parts.kubelet.manifest_files import read_manifests
from schedlab_clusters.parts.steps import parse_step


def test_a_static_pod_of_format_1_becomes_a_file_that_a_kubelet_reads_back():
    words = ["started \N{ROCKET}", "y", "1e3", "12:30", "two\nlines"]
    spec = {"containers": [{"name": "a", "image": "busybox", "args": words}]}
    step = parse_step({"do": "static-pod", "node": "n", "namespace": "shop", "name": "a", "content": {"spec": spec}})
    manifests, errors = read_manifests(step.content)
    assert errors == {}
    assert [(each.namespace, each.name, each.content["spec"]) for each in manifests] == [("shop", "a", spec)]
