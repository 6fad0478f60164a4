"""Provisioned volumes, with the real controllers and the real scheduler: live, and done again from a journal."""

import json
from dataclasses import replace

import pytest

from clusters.tests.journal.entries import step_of
from clusters.tests.sim.rig import eventually
from schedlab.runner.journal import Journal, parse_journal, read_journal
from schedlab.runner.run import Run
from schedlab.session_factory import playground_session
from schedlab_clusters.journal.commands import Journaling
from schedlab_clusters.kube.objects import CONTROLLER_MANAGER, HOSTNAME, ZONE, dig, is_ready, name_of, node_of, uid_of
from schedlab_clusters.model.volumes.provisioning import ASKED_OF, ZONAL_DISK

from .replaying import replay
from .running import in_lab_shell

NOTES = {
    "apiVersion": "apps/v1",
    "kind": "StatefulSet",
    "metadata": {"name": "notes"},
    "spec": {
        "selector": {"matchLabels": {"app": "notes"}},
        "template": {
            "metadata": {"labels": {"app": "notes"}},
            "spec": {
                "containers": [{"name": "c", "image": "redis", "volumeMounts": [{"name": "d", "mountPath": "/d"}]}]
            },
        },
        "volumeClaimTemplates": [
            {
                "metadata": {"name": "d"},
                "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
            }
        ],
    },
}
IN_ZONE_B = {
    "apiVersion": "storage.k8s.io/v1",
    "kind": "StorageClass",
    "metadata": {"name": "kept"},
    "provisioner": ZONAL_DISK,
    "reclaimPolicy": "Retain",
    "allowVolumeExpansion": True,
    "allowedTopologies": [{"matchLabelExpressions": [{"key": ZONE, "values": ["zone-b"]}]}],
}


def claim(name, mode="ReadWriteOnce", **spec):
    spec = {"accessModes": [mode], "resources": {"requests": {"storage": "1Gi"}}, **spec}
    return {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": name}, "spec": spec}


def user_of(name):
    volumes = [{"name": "v", "persistentVolumeClaim": {"claimName": name}}]
    containers = [{"name": "c", "image": "nginx", "volumeMounts": [{"name": "v", "mountPath": "/v"}]}]
    spec = {"containers": containers, "volumes": volumes}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}


def do(session, *commands):
    """Each is a shell command, or an object to create. Returns the settled cluster."""
    lines = (
        c if isinstance(c, str) else f"echo '{json.dumps(c)}' | kubectl create --validate=false -f -" for c in commands
    )
    in_lab_shell("\n".join(lines))
    assert session.wait_until_settled() is None
    return session.snapshot()


def volume_of(snapshot, name):
    return snapshot.view.volumes[snapshot.view.claims["default", name]["spec"]["volumeName"]]


def reach_of(volume):
    [term] = volume["spec"]["nodeAffinity"]["required"]["nodeSelectorTerms"]
    return {rule["key"]: rule["values"] for rule in term["matchExpressions"]}


def said(session, name, reason):
    def events():
        snapshot = session.snapshot()
        return snapshot.events_about(snapshot.view.claims["default", name], reason)

    return eventually(events)[-1]["message"]


def storage_of(snapshot):
    return {
        "volumes": {
            name: [each["status"]["phase"], dig(each, "spec", "claimRef", "name"), reach_of(each)]
            for name, each in snapshot.view.volumes.items()
        },
        "claims": {key: [c["status"]["phase"], c["spec"].get("volumeName")] for key, c in snapshot.view.claims.items()},
        "pods": {
            name_of(p): [node_of(p), is_ready(p)]
            for p in snapshot.of_kind("Pod")
            if p["metadata"]["namespace"] == "default"
        },
    }


def assert_replays_the_same(session):
    live = storage_of(do(session))
    session.cluster.call(Journaling.flush)
    journal = read_journal(session.work_dir.journal)
    assert replay(session, journal.steps, journal.staging) == {}
    assert storage_of(do(session)) == live
    return journal


@pytest.fixture
def session(home):
    session = playground_session(home, 2, 2, "sim")
    session.start()
    return session


def test_the_playgrounds_default_class_makes_refuses_and_deletes_disks(session):
    now = do(session, NOTES, claim("unused"), claim("shared", "ReadWriteMany"), user_of("shared"))
    member, disk = now.named("Pod", "default", "notes-0"), volume_of(now, "d-notes-0")
    assert is_ready(member) and reach_of(disk) == {HOSTNAME: [node_of(member)]}
    assert list(now.view.volumes) == [f"pvc-{uid_of(now.view.claims['default', 'd-notes-0'])}"]
    assert '"default/d-notes-0"' in said(session, "d-notes-0", "Provisioning")
    assert name_of(disk) in said(session, "d-notes-0", "ProvisioningSucceeded")
    assert "ReadWriteMany is not supported" in said(session, "shared", "ProvisioningFailed")
    assert not now.hand_writes

    now = do(session, "kubectl delete statefulset notes; kubectl delete pvc d-notes-0 shared", claim("shared"))
    assert list(now.view.volumes) == [name_of(volume_of(now, "shared"))]
    assert is_ready(now.named("Pod", "default", "shared"))
    journal = assert_replays_the_same(session)
    about_volumes = [step for step in journal.steps if hasattr(step, "volume") or "persistentvolumes" in step.title]
    assert [step.by for step in about_volumes] == ["controller"] * 4


NEXT_UID = "$(kubectl get pvc data -o jsonpath={.metadata.uid})"
FREEING = {
    "without its claimRef": """'{"spec": {"claimRef": null}}'""",
    "without the UID": """'{"spec": {"claimRef": {"uid": null}}}'""",
    "with the next claim's UID": f"""'{{"spec": {{"claimRef": {{"uid": "'{NEXT_UID}'"}}}}}}'""",
}


@pytest.mark.parametrize(
    "way", [pytest.param(way, marks=[pytest.mark.exhaustive] * (way != "without the UID")) for way in FREEING]
)
def test_steps_that_name_a_provisioned_volume_are_replayed(session, way):
    disk = volume_of(do(session, IN_ZONE_B, claim("data", storageClassName="kept")), "data")
    assert reach_of(disk) == {ZONE: ["zone-b"]}
    do(session, """kubectl patch pvc data -p '{"spec": {"resources": {"requests": {"storage": "2Gi"}}}}'""")
    assert "Expansion is not simulated" in said(session, "data", "Simulated")
    now = do(session, "kubectl delete pvc data", claim("data", storageClassName="kept", volumeName=name_of(disk)))
    assert volume_of(now, "data")["status"]["phase"] == "Released"
    # The label makes the controller look at the claim now, and not in 15 s.
    do(session, f"kubectl patch pv {name_of(disk)} -p {FREEING[way]}; kubectl label pvc data a=b", user_of("data"))
    assert storage_of(session.snapshot())["pods"] == {"data": ["node-02", True]}
    assert_replays_the_same(session)


def test_a_volume_that_was_made_during_staging_has_the_same_name_in_a_replay(session, home):
    [first] = session.scenario.stage
    stage = [replace(first, objects=[*first.objects, NOTES])]
    run = Run(home, session.cluster, replace(session.scenario, stage=stage, namespaces={"default"}))
    staged = run.stage()
    with (home.folder / "saved.json").open("w+b") as file:
        file.write(Journal(lab="any", seed=0, staging=staged.choices, steps=[]).as_text().encode())
        file.seek(0)
        again = run.stage(parse_journal(file).staging)
    assert again.is_as_earlier and len(staged.baseline.view.volumes) == 1
    assert storage_of(again.baseline) == storage_of(staged.baseline)


def test_a_replay_does_not_depend_on_the_controllers_request_for_a_volume(session):
    """The controller's write can meet another one. It then waits 15 s, and here a policy refuses it for good."""
    asks = "'volume.kubernetes.io/storage-provisioner' in {}.metadata.?annotations.orValue({{}})".format
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["persistentvolumeclaims"]}
    allowed = f"request.userInfo.username != '{CONTROLLER_MANAGER}' || {asks('oldObject')} || !({asks('object')})"
    policy = {"matchConstraints": {"resourceRules": [rule]}, "validations": [{"expression": allowed}]}
    binding = {"policyName": "busy", "validationActions": ["Deny"]}
    head = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": "busy"}}
    volume = f"pvc-{'0' * 36}"
    about = {"namespace": "default", "name": "data"}
    steps = [
        step_of(do="create", resource="persistentvolumeclaims", content=claim("data"), **about),
        step_of(do="provisioned", by="controller", node="node-01", volume=volume, **about),
    ]
    with session.running() as run:
        with run.cluster.stage(session.scenario.layout) as staging:
            staging.create([*session.scenario.stage[0].objects, claim("probe")])
            staging.create([head | {"kind": "ValidatingAdmissionPolicy", "spec": policy}])
            staging.create([head | {"kind": "ValidatingAdmissionPolicyBinding", "spec": binding}])
        ask = f"kubectl annotate pvc probe {ASKED_OF}=x --dry-run=server --as={CONTROLLER_MANAGER} 2>&1 || true"
        eventually(lambda: "denied request" in in_lab_shell(ask).stdout)
        assert run.replay(steps) == {}
    assert name_of(volume_of(session.snapshot(), "data")) == volume


def test_a_journal_cannot_have_a_volume_made_that_the_provisioner_would_refuse(session):
    def created(obj):
        return step_of(
            do="create", resource="persistentvolumeclaims", namespace="default", name=name_of(obj), content=obj
        )

    def made(name, volume=f"pvc-{'0' * 36}"):
        return step_of(do="provisioned", by="controller", namespace="default", name=name, node="node-01", volume=volume)

    steps = [created(claim("shared", "ReadWriteMany")), made("shared"), created(claim("own")), made("own", "disk")]
    skipped = replay(session, steps)
    assert list(skipped) == [1, 3] and "ReadWriteMany" in skipped[1]
    assert not session.snapshot().view.volumes
