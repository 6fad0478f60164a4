"""How a pod that has a node fails. tests/kind compares several of these with a real kubelet."""

import math

import pytest

from clusters.tests.model.kubelet.running import Life
from clusters.tests.model.scheduling import builders
from grader.tests.tables import table
from schedlab_clusters.kube.image import parse_image
from schedlab_clusters.kube.objects import condition
from schedlab_clusters.model.containers.forecasts import next_milestone, will_fail
from schedlab_clusters.model.containers.images import Registry
from schedlab_clusters.model.kubelet.pressure import next_eviction
from schedlab_clusters.model.kubelet.resizing import resize

SERVING, NOT_READY = ("running", True, 0), ("running", False, 0)
API = {"name": "shop.test/api", "tags": ["1"], "ports": [8080], "paths": ["/ok"], "start-seconds": 60, "log": ["up"]}


def get(port, path="/", **timing):
    return {"httpGet": {"port": port, "path": path}, **timing}


def run(*command, **timing):
    return {"exec": {"command": list(command)}, **timing}


def stress(megabytes, **fields):
    return Life("polinux/stress", command=["stress"], args=["--vm", "1", "--vm-bytes", f"{megabytes}M"], **fields)


@table(
    "probe, failure",
    {
        "the right port": (get(80), None),
        "a named port": (get("http"), None),
        "another port": (get(8080), 'Get "http://10.244.1.2:8080/": dial tcp 10.244.1.2:8080: connect: connection'),
        "another path": (get(80, "/healthz"), "HTTP probe failed with statuscode: 404"),
        "a closed socket": ({"tcpSocket": {"port": 81}}, "dial tcp 10.244.1.2:81"),
        "a failing command": (run("false"), ""),
        "a file that nothing makes": (run("cat", "/tmp/ready"), "cat: /tmp/ready: No such file"),
        "HTTPS to a plain port": (
            {"httpGet": {"port": 80, "scheme": "HTTPS"}},
            'Get "https://10.244.1.2:80/": http: server gave HTTP',
        ),
        "gRPC to a web server": ({"grpc": {"port": 80}}, "timeout: failed to connect"),
        "a command that is too slow": (run("sleep", "5"), "command timed out"),
    },
)
def test_a_readiness_probe_keeps_a_pod_unready_and_never_restarts_it(probe, failure):
    life = Life(readinessProbe=probe, ports=[{"name": "http", "containerPort": 80}]).at(300)
    assert life.shown == (SERVING if failure is None else NOT_READY) and not life.said("Simulated")
    assert (f"Readiness probe failed: {failure}" in life.said("Unhealthy")) == (failure is not None)
    assert next_milestone(life.run) == (None if failure is None else math.inf)


def test_a_probe_that_passes_costs_nothing_afterwards():
    life = Life(livenessProbe=get(80), readinessProbe=get(80, initialDelaySeconds=5))
    assert (life.at(4).shown, next_milestone(life.run)) == (NOT_READY, 5)
    assert (life.at(5).shown, life.run.containers[0].due) == (SERVING, math.inf)


def test_a_liveness_probe_restarts_a_container_at_its_third_failure_and_then_backs_off():
    life = Life(livenessProbe=run("false"))
    assert life.at(19).shown == SERVING and will_fail(life.run)
    assert life.at(22).shown == ("running", True, 1)
    assert "failed liveness probe, will be restarted" in life.said("Killing")
    assert life.at(45).shown == ("CrashLoopBackOff", False, 1)


def test_the_tutorials_pod_fails_once_its_file_is_gone_and_uses_its_grace_period():
    script = "touch /tmp/healthy; sleep 30; rm -f /tmp/healthy; sleep 600"
    life = Life("busybox", args=["/bin/sh", "-c", script], livenessProbe=run("cat", "/tmp/healthy", periodSeconds=5))
    assert not life.at(29).said("Unhealthy") and life.at(69).shown == SERVING
    assert (life.at(72).shown, life.last_exit) == (("running", True, 1), ("Error", 137))


def test_a_startup_probe_protects_a_slow_start_from_the_liveness_probe():
    probes = {"livenessProbe": get(8080, "/ok"), "readinessProbe": get(8080, "/ok"), "images": [API]}
    assert not Life("shop.test/api:1", **probes).at(600).container["ready"]
    life = Life("shop.test/api:1", startupProbe=get(8080, "/ok", failureThreshold=10), **probes)
    assert (life.at(59).shown, life.container["started"], will_fail(life.run)) == (NOT_READY, False, False)
    assert life.at(60).shown == SERVING and life.at(600).shown == SERVING and life.log.endswith("up")


def test_memory_over_the_limit_is_killed_again_and_again():
    assert stress(15, resources={"limits": {"memory": "20Mi"}}).at(60).shown == SERVING
    life = stress(500, resources={"limits": {"memory": "20Mi"}}).at(8)
    assert (life.shown[0], life.last_exit) == ("CrashLoopBackOff", ("OOMKilled", 137))


@table(
    "life, ending, words",
    {
        "a misspelt program": (Life("busybox", command=["slep", "3600"]), ("StartError", 128), 'exec: "slep"'),
        "a command in one word": (Life("busybox", args=["sleep 3600"]), ("StartError", 128), 'exec: "sleep 3600"'),
        "bash in alpine": (Life("alpine", command=["bash", "-c", "sleep 9"]), ("StartError", 128), 'exec: "bash"'),
        "a slip in a script": (Life("busybox", command=["sh", "-c", "slep 9"]), ("Error", 127), "slep: not found"),
        "a database with no password": (Life("postgres:17"), ("Error", 1), "password is not specified"),
        "nginx as another user": (Life(securityContext={"runAsUser": 1000}), ("Error", 1), "Permission denied"),
    },
)
def test_a_crash_loop_has_its_cause_in_the_log_or_an_event(life, ending, words):
    assert (life.at(8).shown[0], life.last_exit) == ("CrashLoopBackOff", ending)
    assert words in life.said("Failed") + "".join(text for _, text in life.run.containers[0].previous_log(life.now))


def read_only_nginx(*paths, volume=None, **mount):
    return Life(
        "nginx:1.29-alpine",
        securityContext={"readOnlyRootFilesystem": True},
        volumeMounts=[{"name": "v", "mountPath": path, **mount} for path in paths],
        spec={"volumes": [{"name": "v", **(volume or {"emptyDir": {}})}]},
    )


@table(
    "life, words",
    {
        "no volume": (read_only_nginx(), 'client_temp" failed (30: Read-only'),
        "only the cache": (read_only_nginx("/var/cache/nginx"), '"/run/nginx.pid" failed (30: Read-only'),
        "only the first folder": (read_only_nginx("/var/cache/nginx/client_temp", "/run"), "proxy_temp"),
        "a volume hides the cache": (read_only_nginx("/var/cache", "/run"), "(2: No such file or directory)"),
        "read-only mounts": (read_only_nginx("/var/cache/nginx", "/run", readOnly=True), "(30: Read-only"),
        "a ConfigMap": (read_only_nginx("/var/cache/nginx", "/run", volume={"configMap": {}}), "(30: Read-only"),
        "only a site's settings": (read_only_nginx("/etc/nginx/conf.d"), "(30: Read-only"),
    },
)
def test_nginx_exits_at_the_first_path_that_it_cannot_write(life, words):
    assert (life.at(8).shown[0], life.last_exit) == ("CrashLoopBackOff", ("Error", 1))
    assert words in life.log


@table(
    "path, ending, words",
    {
        "the root": ("/", ("StartError", 128), "executable file not found"),
        "the root, by a detour": ("/tmp/..", ("StartError", 128), "executable file not found"),
        "the shell": ("/bin", ("Error", 255), "no such file or directory"),
        "the program": ("//usr", ("Error", 127), "nginx: not found"),
        "its settings": ("/etc/nginx", ("Error", 1), 'open() "/etc/nginx/nginx.conf" failed'),
    },
)
def test_an_empty_volume_hides_the_files_of_the_image(path, ending, words):
    life = read_only_nginx("/var/cache/nginx", "/run", path).at(8)
    assert (life.shown[0], life.last_exit) == ("CrashLoopBackOff", ending)
    assert words in life.said("Failed") + life.log


@pytest.mark.parametrize("run", ["/run", "/var/run/"])
def test_nginx_needs_only_two_writable_folders(run):
    life = read_only_nginx("/var/cache/nginx", run).at(8)
    assert (life.shown, life.said("Simulated")) == (("running", True, 0), "")


@table(
    "life",
    {
        "a database with a password": Life("postgres", env=[{"name": "POSTGRES_PASSWORD", "value": "x"}]),
        "nginx by its own name": Life(command=["nginx", "-g", "daemon off;"], readinessProbe=get(80)),
        "an image that is not root": Life("nginxinc/nginx-unprivileged", securityContext={"runAsNonRoot": True}),
        "a sleep": Life("busybox", command=["sleep", "1d"], securityContext={"runAsNonRoot": True, "runAsUser": 9}),
        "a client that asks its server": Life("redis", livenessProbe=run("redis-cli", "ping")),
        "a lab's own image": Life("registry.platform.test/indexer:7"),
    },
)
def test_a_sound_pod_runs_with_no_guess(life):
    assert life.at(100).shown == SERVING and not life.said("Simulated")


@table(
    "life, words",
    {
        "an image": (Life("ghcr.io/shop/web:2"), "image ghcr.io/shop/web:2 is not really run"),
        "a command": (Life("python", command=["python", "app.py"]), "command python is not really run"),
        "a real program with a similar name": (Life("python", command=["stress-ng"]), "command stress-ng"),
        "another image's program": (Life("ghcr.io/shop/x", command=["sleeper"]), "command sleeper"),
        "a probe": (Life("redis", livenessProbe=run("redis-cli", "info")), "liveness probe is not really run"),
        "a port that a mounted file may open": (
            Life(
                "httpd", readinessProbe=get(8080), volumeMounts=[{"name": "v", "mountPath": "/usr/local/apache2/conf"}]
            ),
            "readiness probe",
        ),
        "a port that an option may open": (
            Life("redis", command=["redis-server", "--port", "7000"], readinessProbe={"tcpSocket": {"port": 7000}}),
            "readiness probe",
        ),
    },
)
def test_a_guess_is_said_once_and_fails_nothing(life, words):
    assert life.at(100).shown == SERVING and life.said("Simulated").count(words) == 1
    assert life.log.count(words) == 1


@table(
    "image, context, words",
    {
        "root": ("nginx", {}, "image will run as root"),
        "a named user": ("memcached", {}, "non-numeric user (memcache)"),
        "root by choice": ("nginxinc/nginx-unprivileged", {"runAsUser": 0}, "runAsUser breaks non-root policy"),
    },
)
def test_run_as_non_root(image, context, words):
    life = Life(image, spec={"securityContext": {"runAsNonRoot": True}}, securityContext=context).at(5)
    assert life.shown[0] == "CreateContainerConfigError" and words in life.said("Failed")


@pytest.mark.parametrize("image", ["nginx:1.91", "nginx:1.161", "nginx:2", "busybox:1.288", "shop.test/api:2"])
def test_a_tag_that_was_never_released_is_not_found(image):
    assert "not found" in Life(image, images=[API]).at(1).said("Failed")


@pytest.mark.parametrize("image", ["nginx:1.9.1", "nginx:1.29-alpine3.22", "nginx:1", "alpine:20250108", "httpd:2.4"])
def test_a_real_tag_is_found(image):
    assert Registry().pull_failure(parse_image(image)) is None


def test_a_deadline_fails_the_pod():
    life = Life(spec={"activeDeadlineSeconds": 5})
    assert life.at(4).status["phase"] == "Running"
    assert (life.at(6).status["phase"], life.status["reason"]) == ("Failed", "DeadlineExceeded")


@table(
    "life, seconds, code",
    {
        "a server obeys at once": (Life(), 0.25, 0),
        "a hook delays it": (Life(lifecycle={"preStop": {"sleep": {"seconds": 5}}}), 5, 0),
        "the grace period bounds a hook": (
            Life(lifecycle={"preStop": {"exec": {"command": ["sleep", "99"]}}}),
            30,
            137,
        ),
        "sleep has no signal handler": (Life("busybox", command=["sleep", "3600"]), 30, 137),
    },
)
def test_a_deleted_pod_ends(life, seconds, code):
    assert not life.at(10).delete().at(9.9 + seconds).run.final_phase
    assert life.at(10 + seconds).run.final_phase and life.last_exit[1] == code


def test_a_resize_is_granted_deferred_or_infeasible():
    life, node = Life(resources={"requests": {"cpu": "500m"}}).at(1), builders.node("a", allocatable={"cpu": "4"})
    neighbour = Life(resources={"requests": {"cpu": "3"}}).pod

    def ask(cpu, others):
        life.pod["spec"]["containers"] = [life.pod["spec"]["containers"][0] | {"resources": {"requests": {"cpu": cpu}}}]
        resize(life.run, node, others, life.now)
        life.pod["status"] = life.at(life.now + 1).status
        return condition(life.pod, "PodResizePending").get("reason"), life.container["allocatedResources"]["cpu"]

    assert ask("64", [neighbour]) == ("Infeasible", "500m")
    assert ask("2", [neighbour]) == ("Deferred", "500m")
    assert not life.said("ResizeCompleted")
    assert ask("2", []) == (None, "2") and life.shown == SERVING
    assert life.said("ResizeCompleted").endswith('{"containers":[{"name":"c","resources":{"requests":{"cpu":"2"}}}]}')


def resized(life, **fields):
    life.pod["spec"]["containers"] = [life.pod["spec"]["containers"][0] | fields]
    resize(life.run, builders.node("a"), [], life.now)
    life.pod["status"] = life.at(life.now + 1).status
    return life


def limited(memory):
    return {"resources": {"requests": {"memory": memory}, "limits": {"memory": memory}}}


def test_a_memory_limit_is_not_lowered_below_what_is_in_use():
    life = resized(stress(100, **limited("200Mi")).at(5), **limited("50Mi"))
    assert "below current usage (104857600)" in condition(life.pod, "PodResizeInProgress")["message"]
    assert (life.container["resources"], life.shown) == (limited("200Mi")["resources"], SERVING)
    assert life.container["allocatedResources"] == {"memory": "50Mi"}
    assert not condition(resized(life, **limited("150Mi")).pod, "PodResizeInProgress")
    assert life.container["resources"] == limited("150Mi")["resources"]


@pytest.mark.parametrize("policy", ["Always", "OnFailure"])
def test_a_resize_restarts_a_container_only_for_a_resource_that_its_policy_names(policy):
    restarts = [{"resourceName": "memory", "restartPolicy": "RestartContainer"}]
    life = Life(resizePolicy=restarts, spec={"restartPolicy": policy}, **limited("64Mi")).at(5)
    more_cpu = {"requests": {"cpu": "1", "memory": "64Mi"}, "limits": {"memory": "64Mi"}}
    assert resized(life, resources=more_cpu).shown == SERVING and life.container["resources"] == more_cpu
    assert resized(life, **limited("128Mi")).shown == ("running", True, 1)


def test_a_power_cut_restarts_containers_after_their_init_containers_and_without_back_off():
    life = Life(spec={"initContainers": [{"name": "first", "image": "busybox", "command": ["sleep", "3"]}]}).at(10)
    for restarts in (1, 2):
        life.run.reboot(life.now, "10.244.1.9")
        assert life.at(life.now + 2).shown == ("Unknown", False, restarts - 1)
        assert (life.at(life.now + 1).shown, life.last_exit) == (("running", True, restarts), ("Unknown", 255))
    assert (life.status["podIP"], life.status["initContainerStatuses"][0]["restartCount"]) == ("10.244.1.9", 2)


@table("life", {"it may not restart": Life(spec={"restartPolicy": "Never"}).at(5), "deleted": Life().at(5).delete()})
def test_a_power_cut_ends_a_pod(life):
    life.run.reboot(life.now, "10.244.1.9")
    assert (life.at(6).status["phase"], life.last_exit) == ("Failed", ("Unknown", 255))


def test_eviction_takes_those_over_their_requests_by_priority_and_then_by_excess():
    lives = [
        stress(1000, name="within", resources={"requests": {"memory": "1000Mi"}}),
        stress(900, name="important", spec={"priority": 100}),
        stress(500, name="a little over", resources={"requests": {"memory": "400Mi"}}),
        stress(300, name="far over"),
    ]
    runs, order = [life.at(2).run for life in lives], []
    assert next_eviction(runs, 4 * 2**30) is None
    while eviction := next_eviction(runs, 2**30):
        eviction[0].evict(eviction[1], 3)
        order.append(eviction[0].pod["metadata"]["name"])
    assert order == ["far over", "a little over", "important", "within"]
    assert "was using 307200Ki, request is 0" in lives[3].status["message"] and lives[3].status["reason"] == "Evicted"


@pytest.mark.parametrize("image", ["nginx", "ghcr.io/shop/web:2"])
@pytest.mark.parametrize("kind, shown", [("readiness", NOT_READY), ("startup", NOT_READY), ("liveness", SERVING)])
def test_a_probe_of_an_undeclared_port_name_has_no_result(image, kind, shown):
    life = Life(image, **{f"{kind}Probe": get("web")}).at(300)
    assert life.shown == shown and 'errored and resulted in unknown state: strconv.Atoi: parsing "web"' in life.said(
        "Unhealthy"
    )


def test_the_back_off_starts_over_after_a_long_run():
    assert Life("busybox", command=["sleep", "3600"]).at(3 * 3602).shown == ("running", True, 3)
    assert not Life("busybox", command=["sleep", "3600"]).at(3 * 3602).said("BackOff")
    assert Life("busybox", command=["sleep", "500"]).at(1005).shown[0] == "CrashLoopBackOff"


def test_a_pull_that_backs_off_still_says_why():
    message = Life("nginx:1.91").at(5).container["state"]["waiting"]["message"]
    assert message.startswith('Back-off pulling image "nginx:1.91": ErrImagePull: failed to pull')


@pytest.mark.parametrize(
    "conditions, words",
    [
        ([], 'corresponding condition of pod readiness gate "a.test/b" does not exist.'),
        (
            [{"type": "a.test/b", "status": "False"}],
            'the status of pod readiness gate "a.test/b" is not "True", but False',
        ),
    ],
)
def test_a_closed_readiness_gate_says_how_it_is_closed(conditions, words):
    life = Life(spec={"readinessGates": [{"conditionType": "a.test/b"}]}).at(1)
    life.pod["status"] = {"conditions": conditions}
    assert condition({"status": life.status}, "Ready")["message"] == words
