"""Containers' commands, hooks and probes run in the shell, on the simulated clock."""

import base64
import math

import pytest

from clusters.tests.model.kubelet.running import Life
from grader.tests.tables import table
from schedlab_clusters.model.containers.forecasts import next_milestone, will_fail
from schedlab_clusters.model.containers.scripts import never_ends

ONCE = {"restartPolicy": "Never"}
SHARED = {"volumes": [{"name": "v", "emptyDir": {}}]}
MOUNTS = [{"name": "v", "mountPath": "/v"}]


def script(text, image="busybox", spec=None, **container):
    return Life(image, command=["sh", "-c", text], spec=spec, **container)


def helper(name, text, **fields):
    return {"name": name, "image": "busybox", "command": ["sh", "-c", text], "volumeMounts": MOUNTS, **fields}


def config_map(**data):
    return {("configmap", "settings"): {"metadata": {}, "data": data}}


def configured(text, mode=0o644, command=None, **data):
    return Life(
        "busybox",
        command=command or ["sh", "-c", text],
        sources=config_map(**data),
        env=[{"name": "A", "valueFrom": {"configMapKeyRef": {"name": "settings", "key": "a"}}}],
        volumeMounts=[*MOUNTS, {"name": "v", "mountPath": "/etc/a", "subPath": "a"}],
        spec={"volumes": [{"name": "v", "configMap": {"name": "settings", "defaultMode": mode}}]},
    )


@table(
    "text, seconds, code, log",
    {
        "variables": ("echo A is $A; echo B is $(A)", 0, 0, "A is b\nB is b"),
        "a loop that ends": ("for i in 1 2 3; do echo $i; sleep 10; done; exit 3", 30, 3, "1\n2\n3"),
        "the clock": ("a=$(date +%s); sleep 1m; echo $(($(date +%s) - a))", 60, 0, "60"),
        "a timeout": ("timeout 5 sleep 100; echo $?", 5, 0, "143"),
        "a timeout around a loop": ("timeout 5 sh -c 'while :; do sleep 2; done' || echo late", 5, 0, "late"),
        "two jobs": ("(sleep 4; echo a > /tmp/a) & until [ -f /tmp/a ]; do sleep 3; done; cat /tmp/a", 6, 0, "a"),
        "a server in the background": ("sleep 3600 &", 0, 0, ""),
        "a program that the image lacks": ("curl localhost", 0, 127, "sh: curl: not found"),
        "a pipe that is closed early": ("yes | head -n 2", 0, 0, "y\ny"),
        "the first process's output": ("echo a > /proc/1/fd/1", 0, 0, "a"),
        "much output": (
            "dd if=/dev/zero of=/tmp/a bs=1000 count=3000 2> /dev/null; cat /tmp/a > /tmp/b; wc -c < /tmp/b",
            0,
            0,
            "3000000",
        ),
        "an open quote": ("echo 'a", 0, 2, "sh: "),
    },
)
def test_a_script_ends_in_its_own_time(text, seconds, code, log):
    life = script(text, spec=ONCE, env=[{"name": "A", "value": "b"}])
    if seconds:
        assert life.at(seconds - 0.5).status["phase"] == "Running"
    assert life.at(seconds).last_exit[1] == code and life.log.startswith(log) and not life.said("Simulated")


@pytest.mark.parametrize(
    "writes",
    [
        "i=0; while true; do echo $i >> /v/log; i=$((i+1)); sleep 1; done",
        "i=0; while true; do echo $i; i=$((i+1)); sleep 1; done > /v/log",
        "i=0 && while [ $i -lt 999 ]; do echo $i >> /v/log; i=$((i+1)); sleep 1; done",
    ],
)
@pytest.mark.parametrize("mounts, log", [(MOUNTS, "0\n1\n2\n3\n4"), ([], "")])
def test_a_sidecar_sees_the_log_only_through_their_volume(writes, mounts, log):
    sidecar = helper("s", "tail -n+1 -F /v/log 2> /dev/null", restartPolicy="Always", volumeMounts=mounts)
    life = script(writes, spec=SHARED | {"initContainers": [sidecar]}, volumeMounts=MOUNTS).at(4.5)
    assert life.log_of("s") == log


def test_an_init_containers_files_are_there_for_the_next():
    spec = SHARED | ONCE | {"initContainers": [helper("first", "sleep 7; echo made > /v/a")]}
    life = script("cat /v/a", spec=spec, volumeMounts=MOUNTS)
    assert life.at(6).status["phase"] == "Pending" and (life.at(7).status["phase"], life.log) == ("Succeeded", "made")


def test_a_restart_keeps_a_volume_and_nothing_else():
    life = script("echo x >> /v/a; echo x >> /tmp/a; cat /v/a /tmp/a | wc -l", spec=SHARED, volumeMounts=MOUNTS)
    assert life.at(1.5).log == "3"


def test_a_change_reaches_a_mounted_file_and_neither_a_variable_nor_a_sub_path():
    life = configured("while true; do echo $A $(cat /v/a) $(cat /etc/a); sleep 10; done", a="old").at(15)
    life.run.supply(config_map(a="new"), 15)
    assert life.at(25).log.splitlines() == ["old old old", "old old old", "old new old"]


def test_a_restart_takes_the_new_values():
    life = configured("echo $A $(cat /etc/a); sleep 10", a="old").at(5)
    life.run.supply(config_map(a="new"), 5)
    assert life.at(12).log == "new new"


def test_a_secret_is_decoded():
    sources = {("secret", "s"): {"data": {"KEY": base64.b64encode(b"value").decode()}}}
    assert script("echo $KEY", sources=sources, envFrom=[{"secretRef": {"name": "s"}}]).at(0).log == "value"


@pytest.mark.parametrize("mode, shown", [(0o644, "StartError"), (0o755, "Completed")])
def test_a_mounted_script_must_be_executable(mode, shown):
    life = configured("", mode, ["/v/run.sh"], **{"a": "", "run.sh": "#!/bin/sh\necho ran\n"}).at(0)
    assert life.shown[0] == shown and (life.log == "ran" or "permission denied" in life.said("Failed"))


def test_a_post_start_hook_holds_the_container_back_and_can_kill_it():
    def hooked(text):
        return script(
            "sleep 2; touch /tmp/up; sleep 999", lifecycle={"postStart": {"exec": {"command": ["sh", "-c", text]}}}
        )

    life = hooked("until [ -f /tmp/up ]; do sleep 3; done")
    assert (life.at(2).shown, next_milestone(life.run)) == (("ContainerCreating", False, 0), 3)
    assert life.at(3).shown == ("running", True, 0)
    assert hooked("exit 1").at(32).container["restartCount"] == 1


def test_a_trap_ends_a_loop_at_once():
    life = script("trap 'echo bye; exit 0' TERM; while true; do sleep 1; done").at(5).delete().at(5.5)
    assert (life.last_exit, life.log) == (("Completed", 0), "bye")


def test_what_a_script_will_do_to_a_probe_is_known_ahead():
    probe = {"exec": {"command": ["test", "-f", "/tmp/a"]}, "periodSeconds": 5}
    late = script("sleep 12; touch /tmp/a; sleep 999", readinessProbe=probe).at(1)
    assert (next_milestone(late.run), will_fail(late.run)) == (15, False) and late.at(15).container["ready"]
    assert will_fail(script("touch /tmp/a; sleep 40; rm /tmp/a; sleep 999", livenessProbe=probe).at(1).run)


@table(
    "text, is_endless",
    {
        "a logging loop": ('i=0; while true; do echo "$i $(date) & more"; i=$((i+1)); sleep 1; done', True),
        "a wait": ("echo up; sleep infinity", True),
        "a way out": ("while true; do sleep 1; exit 1; done", False),
        "a break": ("while :; do break; done", False),
        "a condition before it": ("cat /a && while true; do sleep 1; done", False),
        "a program that is guessed": ("while true; do nslookup db; sleep 1; done", False),
        "only its words": ("echo 'while true; do sleep 1; done'", False),
        "in the background": ("while true; do sleep 1; done &", False),
    },
)
def test_only_a_script_that_cannot_end_waits_until_somebody_looks(text, is_endless):
    assert never_ends(["sh", "-c", text]) == is_endless


def test_a_loop_that_nobody_looked_at_for_a_day_skips_to_the_present():
    life = script("while true; do date +%s; sleep 1; done").at(86400)
    assert life.log.endswith("86400") and "are skipped" in life.log


@table(
    "text",
    {
        "an endless loop": "until false; do :; done",
        "a fork bomb": "f() { f & f & wait; }; f",
        "recursion": "f() { f; }; f",
        "endless output": "until false; do seq 100000; done",
        "endless work": "until false; do seq 100000 | sort > /dev/null; done",
        "a CPU burner": "yes > /dev/null",
        "an endless device": "dd if=/dev/zero of=/dev/null",
        "a growing variable": "a=x; until false; do a=$a$a; done",
    },
)
def test_a_script_that_runs_away_is_stopped_and_no_replica_repeats_it(text):
    life = script(text).at(10)
    assert life.shown == ("running", True, 0) and "stopped at a limit" in life.log and len(life.log) < 2**20
    assert life.run.guesses and ("sh", "-c", text) in life.surroundings.runaways


@table(
    "text, words",
    {
        "deep nesting": ("( " * 5000 + "true" + " )" * 5000, "sh: "),
        "a shell that starts itself": ("echo 'sh /tmp/a' > /tmp/a; sh /tmp/a", "nesting depth"),
        "a timeout that starts itself": ("echo 'timeout 9 sh /tmp/a' > /tmp/a; sh /tmp/a", "nesting depth"),
        "a full disk": ("dd if=/dev/zero of=/tmp/a bs=1M count=20", "dd: "),
    },
)
def test_a_script_past_a_limit_fails(text, words):
    life = script(text, spec=ONCE).at(1)
    assert life.status["phase"] == "Failed" and words in life.log


def test_a_script_reaches_nothing_of_this_computer(tmp_path):
    (own := tmp_path / "own").write_text("mine")
    tries = f"cat {own} ../../..{own}; mkdir -p {tmp_path}; echo theirs > {own}; http 127.0.0.1:0; python3 -V; sqlite3"
    life = script(f"{tries}; env", "debian", ONCE).at(1)
    assert own.read_text() == "mine" and "mine" not in life.log and "PYTEST" not in life.log
    assert life.log.count("not found") == 3


def test_an_unknown_images_missing_file_is_no_failure():
    life = script("cd /app && ./serve", "ghcr.io/shop/web:2").at(60)
    assert life.shown == ("running", True, 0) and "may have files that the simulator lacks" in life.log


@pytest.mark.parametrize(
    "life, seconds",
    [
        (lambda: Life("perl", command=["perl", "-e", "1"], spec=ONCE), 5),
        (lambda: script("df; nslookup a", spec=ONCE), 0),
    ],
)
def test_a_one_shot_pod_ends_though_its_programs_are_guessed(life, seconds):
    assert life().at(seconds).status["phase"] == "Succeeded"


@table(
    "container",
    {
        "a folder below a file": {"volumeMounts": [{"name": "v", "mountPath": "/etc/passwd/a"}]},
        "a path that is too long": {"volumeMounts": [{"name": "v", "mountPath": "/a" * 300, "subPath": "b" * 400}]},
        "a mount that is too deep": {"volumeMounts": [{"name": "v", "mountPath": "/a" * 300}]},
        "a control character": {"volumeMounts": [{"name": "v", "mountPath": "/a\0\n"}]},
        "too many files": {
            "volumeMounts": [{"name": "c", "mountPath": "/c"}],
            "sources": config_map(**{f"k{n}": "" for n in range(3000)}),
        },
    },
)
def test_files_that_cannot_be_made_stop_nothing_else(container):
    volumes = [*SHARED["volumes"], {"name": "c", "configMap": {"name": "settings"}}]
    assert script("echo up; sleep 99", spec={"volumes": volumes}, **container).at(1).log == "up"


@pytest.mark.parametrize("text, code", [("rm -rf /v", 1), ("rm -rf /v/*", 0)])
def test_a_mount_point_is_emptied_and_stays(text, code):
    life = script(f"touch /v/old; {text}; echo $?; touch /v/new; ls /v", spec=SHARED | ONCE, volumeMounts=MOUNTS)
    assert life.at(0).log.endswith(f"{code}\nnew")


@pytest.mark.parametrize(
    "text, end",
    [
        ("sleep 9", 9),
        ("sleep 2; sleep 3", 5),
        ("touch /v/a; tail -f /v/a", math.inf),
        ("until false; do sleep 1; done", math.inf),
    ],
)
def test_the_end_of_an_init_container_is_known_ahead(text, end):
    life = Life(spec=SHARED | {"initContainers": [helper("first", text)]}).at(1)
    assert next_milestone(life.run) == end


def test_a_script_does_the_same_each_time():
    text = "(sleep 4; touch /tmp/a) & until [ -f /tmp/a ]; do echo no; sleep 3; done; date +%s | cat; sleep 99"
    logs = {tuple(script(text).at(6).run.containers[0].log(6)) for _ in range(30)}
    assert logs == {((0, "no\n"), (3, "no\n"), (6, "6\n"))}
