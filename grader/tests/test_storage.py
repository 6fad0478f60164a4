import pytest

from grader.tests.builders import WEB, check, cluster, deployment, node, thing
from grader.tests.tables import PASSES, assert_outcome, table

DATA = {"name": "data", "mountPath": "/data"}
SCRATCH = {"name": "scratch", "mountPath": "/tmp"}


def with_a_claim(
    volume="disk",
    phase="Bound",
    uid="uid-disk",
    path="/disks/1",
    policy="Retain",
    *,
    mounts=(DATA,),
    sidecar_mounts=(),
    source=None,
    modes=("ReadWriteOnce",),
    **disk_spec,
):
    containers = [
        {"name": "main", "image": "web:1", "volumeMounts": list(mounts)},
        {"name": "sidecar", "image": "log:1", "volumeMounts": list(sidecar_mounts)},
    ]
    volumes = [
        {"name": "data", "persistentVolumeClaim": {"claimName": "c", **(source or {})}},
        {"name": "scratch", "emptyDir": {}},
    ]
    disk_spec |= {"hostPath": {"path": path}, "persistentVolumeReclaimPolicy": policy}
    disk = thing("PersistentVolume", "disk", "", spec=disk_spec)
    disk["metadata"]["uid"] = uid
    claim_spec = {"volumeName": volume, "accessModes": list(modes)}
    claim = thing("PersistentVolumeClaim", "c", spec=claim_spec, status={"phase": phase})
    return cluster(node("a"), deployment("a", containers=containers, volumes=volumes), disk, claim)


@table(
    "now, expected",
    {
        "bound to it": (with_a_claim("disk"), PASSES),
        "bound to another": (with_a_claim("empty"), "mounts no claim"),
        "only asking for it": (with_a_claim("disk", "Pending"), "mounts no claim"),
        "a new volume of that name": (with_a_claim("disk", uid="new"), "was deleted"),
    },
)
def test_mounts(now, expected):
    assert_outcome(check("mounts", workload=WEB, volume="disk").run(with_a_claim(""), now), expected)


@table(
    "now, expected",
    {
        "the same disk, described again": (with_a_claim("disk", uid="new", path="/disks/1/"), PASSES),
        "another disk under that name": (with_a_claim("disk", uid="new", path="/disks/2"), "No volume has"),
        "it would go with its claim": (with_a_claim("disk", policy="Delete"), "wanted Retain"),
    },
)
def test_mounts_a_retained_disk(now, expected):
    wanted = check("mounts", workload=WEB, volume="disk", retained=True)
    assert_outcome(wanted.run(with_a_claim(""), now), expected)


each_check_of_data = pytest.mark.parametrize(
    "wanted",
    [check("mounts", workload=WEB, volume="disk"), check("workload-intact", workload=WEB)],
    ids=lambda each: each.check,
)


@each_check_of_data
@table(
    "change, expected",
    {
        "another spelling of the path": ({"mounts": [DATA | {"mountPath": "/data/"}]}, PASSES),
        "another volume elsewhere": ({"mounts": [DATA, SCRATCH]}, PASSES),
        "a sidecar that only reads": ({"sidecar_mounts": [DATA | {"readOnly": True}]}, PASSES),
        "a read-only claim": ({"source": {"readOnly": True}}, "mounts the claim c read-only"),
        "a read-only mount": ({"mounts": [DATA | {"readOnly": True}]}, "mounts the claim c read-only"),
        "a claim for readers": ({"modes": ["ReadOnlyMany"]}, "asks only for ReadOnlyMany"),
        "a read-only volume": ({"csi": {"readOnly": True}}, "whose volume is read-only"),
        "a read-only option": ({"mountOptions": ["ro"]}, "whose volume is read-only"),
        "another path": ({"mounts": [DATA | {"mountPath": "/mnt"}]}, "does not give main the claim c at /data"),
        "an emptyDir in its place": (
            {"mounts": [DATA | {"mountPath": "/old"}, SCRATCH | {"mountPath": "/data"}]},
            "does not give main the claim c at /data",
        ),
        "an emptyDir over a part": ({"mounts": [DATA, SCRATCH | {"mountPath": "/data/db"}]}, "volume at /data/db"),
        "an empty folder of the disk": ({"mounts": [DATA | {"subPath": "new"}]}, "the folder new of the claim"),
        "only in a sidecar": ({"mounts": [], "sidecar_mounts": [DATA]}, "does not give main the claim c"),
    },
)
def test_the_program_can_write_its_data_where_it_did(wanted, change, expected):
    assert_outcome(wanted.run(with_a_claim(), with_a_claim(**change)), expected)


@each_check_of_data
def test_a_claim_that_was_staged_read_only_may_stay_so(wanted):
    staged = with_a_claim(source={"readOnly": True})
    assert_outcome(wanted.run(staged, staged), PASSES)


def test_a_lab_may_ask_for_another_path():
    wanted, staged = check("mounts", workload=WEB, volume="disk", path="/srv"), with_a_claim()
    assert_outcome(wanted.run(staged, staged), "at /srv")
    assert_outcome(wanted.run(staged, with_a_claim(mounts=[DATA | {"mountPath": "/srv"}])), PASSES)
