"""How commit 0d96029 wrote the files beside this one. It is a record, and is not run again.

It ran with that commit's Python, with its checkout on PYTHONPATH and its `schedlab` first on PATH:
python write.py labs journals course home exam board variants public_surface
"""

import json, os, re, shutil, signal, subprocess, sys, tempfile, threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import urllib3

from clusters.tests.sim.rig import eventually, processes_in
from schedlab.home import Home
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import LabSpec, seed_for
from tests.released import surface

HERE = Path(__file__).resolve().parent
WORK = Path(tempfile.mkdtemp())
HOME = WORK / "home"
CHECKOUT = find_lab("selector-mismatch").parent.parent
MARKERS = {str(CHECKOUT / "labs"): "@LABS@", str(HERE): "@STORED@", str(HOME): "@HOME@"}
os.environ.update(SCHEDLAB_HOME=str(HOME), STORED=str(HERE))
os.chdir(WORK)
# Work on this earlier revision of wrong-disk fits no later one, since its Deployment has another name.
TO_EARLIER, TO_LATER = (f"find . -type f | xargs sed -i 's/\\b{a}\\b/{b}/g'" for a, b in [("web", "kiosk"), ("kiosk", "web")])


def sh(script, cwd=WORK):
    subprocess.run(["bash", "-ec", script], cwd=cwd, check=True, stdin=subprocess.DEVNULL)


def printed(*words):
    return json.loads(subprocess.run(["schedlab", *words, "--json"], capture_output=True).stdout)


def plan():
    return json.loads((HOME / "session.json").read_text())["plan"]


def desk():
    return HOME / "work" / "{lab}-{seed}".format(**plan())


def in_lab(script):
    sh(f'eval "$(schedlab env)"\n{script}', desk() if desk().is_dir() else WORK)


def first_fix(folder=None):
    in_lab(load_scenario(Path(folder or plan()["folder"]), plan()["seed"]).fixes()[0].text)


def keep(source, name):
    for file in [source] if source.is_file() else filter(Path.is_file, source.rglob("*")):
        # The JSON Schema is the same in every lab's folder, and surface.json has its fields.
        if file.name != "scenario.schema.json":
            data, target = file.read_bytes(), HERE / name / file.relative_to(source)
            for path, marker in MARKERS.items():
                data = data.replace(path.encode(), marker.encode())
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)


def submit(name):
    sh(f"mkdir -p $STORED/journals; schedlab submit -o $STORED/journals/{name}.journal.json")


def write_lines(name, content):
    """JSON, with a line for each entry of each part."""

    def part(value):
        if isinstance(value, dict):
            return "{\n" + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in value.items()) + "\n }"
        return json.dumps(value)

    (HERE / name).write_text("{\n" + ",\n".join(f' "{k}": {part(v)}' for k, v in content.items()) + "\n}\n")


def labs():
    sh("schedlab new $STORED/labs/wrong-disk; rm $STORED/labs/wrong-disk/scenario.schema.json")


def journals():
    sh("schedlab start $STORED/labs/wrong-disk; schedlab hint; schedlab solution")
    first_fix()
    in_lab("""
        kubectl rollout status deployment web -n shop
        kubectl rollout restart deployment web -n shop
        kubectl rollout status deployment web -n shop
        kubectl create configmap kept -n shop --from-literal=step=create
        kubectl create configmap kept -n shop --from-literal=step=replace --dry-run=client -o yaml | kubectl replace -f -
        kubectl create configmap gone -n shop
        kubectl delete configmap gone -n shop --cascade=foreground --grace-period=1
        kubectl create secret generic token -n shop --from-literal=key=value
        kubectl create role reader -n shop --verb=get --resource=pods
        kubectl run by-hand --image=nginx:1.29-alpine --overrides='{"spec": {"schedulerName": "nobody"}}'
        echo '{apiVersion: v1, kind: Binding, metadata: {name: by-hand}, target: {name: node-01}}' | sed '1i ---' | kubectl create -f -
        kubectl label pod by-hand step=replace
        kubectl run evicted --image=nginx:1.29-alpine --overrides='{"spec": {"nodeSelector": {"disk": "hdd"}}}'
        kubectl wait pod evicted --for=condition=Ready
        kubectl drain node-02 --ignore-daemonsets --force
        kubectl uncordon node-02
        kubectl apply -f - <<'END'
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: made},
 provisioner: sim.schedlab.test/node-disk, volumeBindingMode: WaitForFirstConsumer}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: there},
 spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /there}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: found},
 spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
 spec: {storageClassName: made, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {template: {spec: {
  restartPolicy: Never, nodeSelector: {disk: ssd}, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}],
  containers: [{name: main, image: "busybox:1.37", command: [sleep, "2"]}]}}}}
END
        kubectl wait job once --for=condition=Complete --timeout=90s
        kubectl patch pod by-hand --subresource=status --type=merge -p '{"status": {"message": "by hand"}}'
        echo kept | ssh node-01 sudo tee /etc/kubernetes/note
        ssh node-01 sudo systemctl restart kubelet
        schedlab fail-node node-02
        schedlab restore-node node-02
        schedlab fail-node node-02
    """)
    submit("wrong-disk")
    sh("schedlab start asg-limit")
    first_fix()
    sh("schedlab check; schedlab act finish-job")
    eventually(lambda: "scale-down" in (desk() / "asg-limit.journal.json").read_text(), 120)
    submit("asg-limit")
    # Only work that was begun in format 1 has a `static-pod` step.
    sh(f"mkdir -p {HOME}/work/static-pod-0; cp $STORED/../format-1/journals/static-pod.journal.json {HOME}/work/static-pod-0")
    sh("schedlab start static-pod")
    submit("static-pod")


DECISIONS = """\
format: 1
aliases:
  bob@home.example: bob
reviews:
  - {student: bob, lab: ps1/task-1, journal: %s, accept: replayed}
overrides:
  - {student: cy, lab: task-2, score: 80, reason: Shown to me in class}
"""


def course():
    def work(assignment, lab, typed, student, more=""):
        sh(f"rm -rf fetched; cp -r course/source/{assignment} fetched; schedlab start fetched/labs/{lab} --student {typed}")
        first_fix(f"course/schedlab-answers/{assignment}/{lab}")
        in_lab(more)
        sh(f"mkdir -p course/submitted/{student}/{assignment}; schedlab submit -o course/submitted/{student}/{assignment}")

    assign = "schedlab assign own/wrong-disk kubelet-will-not-start --name ps1 --course course --hints 1 --hide-names"
    sh("schedlab new own/wrong-disk")
    sh(TO_EARLIER, WORK / "own")
    sh(assign)
    work("ps1", "task-1", "ada", "ada")
    work("ps1", "task-2", "ada", "ada")
    sh(TO_LATER, WORK / "own")
    sh("sed -i '/{check: confined/a\\      - {check: requests, workload: *web, cpu: {at-most: 900m}}' own/wrong-disk/scenario.yaml")
    sh(assign)
    # A write to a status is not replayed. So Bob sees a broken rule, the replay does not, and his work needs review.
    work("ps1", "task-1", "bob@home.example", "bob", """kubectl patch node node-02 --subresource=status -p '{"metadata": {"labels": {"disk": "tape"}}}'""")
    sh("schedlab assign --drills 3 --level 1 --topic taints --name ps2 --course course")
    work("ps2", "drill", "ada", "ada")
    sh("schedlab stop; printf 'id,name\\nada,Ada L\\nbob,Bob M\\ncy,Cy N\\n' > course/roster.csv")

    def grade(assignment, out):
        return printed("grade", "course", f"--assignment={assignment}", "--roster=course/roster.csv", f"--out={out}", "--jobs=1")

    undecided = grade("ps1", "grades")
    (WORK / "grades/decisions.yaml").write_text(DECISIONS % next(row["journal"] for row in undecided if row["student"] == "bob" and row["journal"]))
    rows = {"ps1": grade("ps1", "grades"), "ps2": grade("ps2", "grades-ps2")}
    ids = ["ada", "bob", "cy", "s1234", "Zoë", "ann.lee@uni.example", "0123", "jupyter-sam"]
    members = {each: load_scenario(WORK / "course/source/ps2/labs/drill", seed_for(each, "ps2", "drill")).member for each in ids}
    brief = {name: [[row[key] for key in ("student", "lab", "status", "score")] for row in found] for name, found in (rows | {"undecided": undecided}).items()}
    write_lines("course.json", {"rows": brief, "fields": sorted(surface.shape(rows["ps1"])), "members": members})
    keep(WORK / "course", "course")
    for name in ("decisions.yaml", "gradebook.csv", "students.csv", ".results"):
        keep(WORK / "grades" / name, f"grades/{name}")


def node(name, zone):
    sizes = {"cpu": "2", "memory": "4Gi", "pods": "110"}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": {"topology.kubernetes.io/zone": zone}},
            "status": {"allocatable": sizes, "capacity": sizes, "conditions": [{"type": "Ready", "status": "True"}]}}


def pod(name, cpu, on):
    spec = {"containers": [{"name": "main", "image": "registry.example/till:3", "resources": {"requests": {"cpu": cpu}}}]}
    status = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]} if on else {"phase": "Pending"}
    return {"apiVersion": "v1", "kind": "Pod", "spec": spec | ({"nodeName": on} if on else {}), "status": status,
            "metadata": {"name": name, "namespace": "tills", "creationTimestamp": "2026-01-01T00:00:00Z"}}


def home():
    from schedlab.practice.reviews import reviews_of
    from schedlab.session.progress import read_progress

    objects = [node("rack-a", "east"), node("rack-b", "west"), pod("placed", "1", "rack-b"), pod("too-large", "3", "")]
    (WORK / "dump.json").write_text(json.dumps({"kind": "List", "items": objects}))
    sh("schedlab playground --from dump.json; schedlab drill --level 1 --seed 7")
    first_fix()
    sh("schedlab check")
    drill = printed("drill", "--level=1", "--seed=8")
    in_lab("schedlab hint; schedlab hint; kubectl create configmap my-notes -n default --from-literal=so=far")
    check = printed("check")
    # It is a digest of the drill's path, among other things.
    MARKERS[LabSpec(**plan()).variant_key] = "@DRILL-KEY@"
    lab = HERE / "labs/wrong-disk"
    sh(TO_EARLIER, lab)
    try:
        sh("schedlab start $STORED/labs/wrong-disk --seed 7")
        in_lab("kubectl create configmap discarded -n default; schedlab reset; schedlab hint; schedlab hint")
        first_fix()
        sh("schedlab check; schedlab stop")
    finally:
        sh(TO_LATER, lab)
    reviews = [[each.cause, each.outcome.name] for each in reviews_of(Home(HOME), read_progress(Home(HOME)), [])]
    write_lines("home.json", {"drill": drill, "checks": {each["id"]: each["passed"] for each in check["checks"]}, "reviews": reviews})
    for name in ("session.json", "progress.json", "work", "drills", "twins", "revisions/wrong-disk"):
        keep(HOME / name, f"home/{name}")


def exam():
    sh("schedlab exam --short --seed 5")
    first_fix()
    sh("schedlab exam next; schedlab exam flag")
    first_fix()
    sh("schedlab exam next")
    first_fix()
    sh("schedlab stop")
    for name in ("exams", "drills", "session.json"):
        keep(HOME / name, f"exam/{name}")
    sh("schedlab exam finish || true; schedlab exam result --json > $STORED/exam-result.json || true")
    keep(HOME / "exams/1/exam.json", "finished-exam/exams/1/exam.json")


def board():
    process = subprocess.Popen(["schedlab", "board", "--port=0"], stdout=subprocess.PIPE, text=True)
    view, link = (re.search(r"http\S+", process.stdout.readline())[0] for _ in range(2))
    url, sent = link.partition("/join/")[0], []

    class Recorder(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(urllib3.request("POST", url + self.path, body=body, headers=dict(self.headers)).status)
            self.end_headers()
            sent.append(body)

    recorder = HTTPServer(("127.0.0.1", 0), Recorder)
    threading.Thread(target=recorder.serve_forever, daemon=True).start()
    MARKERS[address := f"http://127.0.0.1:{recorder.server_port}"] = "@BOARD@"
    try:
        sh("schedlab start missing-toleration; schedlab hint; schedlab solution")
        first_fix()
        sh("schedlab check; schedlab start selector-mismatch")
        first_fix()
        sh("schedlab check; schedlab start single-node-replicas --seed 7; schedlab hint; schedlab hint")
        sh(f"schedlab join {link.replace(url, address)} --name Zoë; schedlab hand")
        eventually(lambda: json.loads(sent[-1]).get("hand") and json.loads(sent[-1])["picture"])
        status = sent[-1]
        sh(f"SCHEDLAB_HOME=other schedlab join {link} --name Removed")
        cookie = urllib3.request("GET", view, redirect=False).headers["Set-Cookie"].partition(";")[0]
        urllib3.request("POST", f"{url}/room/learner/2/remove", headers={"Cookie": cookie})
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()
    recorder.shutdown()
    recorder.server_close()
    (HERE / "board").mkdir(exist_ok=True)
    (HERE / "board/join.json").write_bytes(sent[0])
    (HERE / "board/status.json").write_bytes(status)
    (HERE / "board/links.json").write_text(json.dumps({"view": view.removeprefix(url), "join": link.removeprefix(url)}))
    for name in ("board.json", "board.sqlite"):
        keep(HOME / name, f"board/{name}")
    # The board is down, so the farewell stays in the file.
    sh("schedlab leave; schedlab stop")
    keep(HOME / "board.json", "board/left/board.json")
    (HOME / "board.json").unlink()
    eventually(lambda: not processes_in(HOME), 60)


def variants():
    rows, found = surface.listed(), {}
    for name in (row["name"] for row in rows):
        picks = {seed: list(surface.swaps(name, seed).values()) for seed in (1, 2, 7, seed_for("s1234", "", name))}
        folder = find_lab(name)
        found[name] = {"folder": folder.name, "variants": surface.variants_table(name), "picks": picks}
        found[name] |= surface.requirements(folder)
    ids = [("ada", "ps1", "task-1"), ("Bob@Home.example", "ps1", "task-1"), ("ada", "ps2", "drill")]
    pool = [row for row in rows if row["cka"] and row["style"] != "tour"]
    exams = [{"count": n, "seed": seed, "tasks": surface.exam_paper(pool, n, seed)} for n, seed in [(4, 0), (4, 7), (16, 2)]]
    seeds = [[*each, seed_for(*each)] for each in ids]
    write_lines("labs.json", {"labs": found, "seed_for": seeds, "exam_pool": [r["name"] for r in pool], "exams": exams})


def public_surface():
    from schedlab import Lab

    commands, due = {}, [""]
    for words in due:
        commands[words] = surface.command(words)
        due += [f"{words} {name}".strip() for name in commands[words].pop("commands")]
    methods = {n: surface.parameters(getattr(Lab, n)) for n in vars(Lab) if n[0] != "_" and callable(getattr(Lab, n))}
    outputs = {"list": printed("list"), "could-not-check": printed("check"), "drill": printed("drill", "--seed=7", "--out=drill")}
    sh("schedlab start $STORED/labs/wrong-disk")
    outputs |= {"check": printed("check"), "explain": printed("explain", "deployment/web")}
    shapes = {name: sorted(surface.shape(value)) for name, value in outputs.items()}
    explanation = Lab.start(HERE / "labs/wrong-disk").explain("deployment/web")
    attributes = [name for name in outputs["explain"] if hasattr(explanation, name)]
    manual = "".join(page.read_text() for page in CHECKOUT.glob("docs/*.md") if page.name != "development.md")
    settings = sorted(set(re.findall(r"SCHEDLAB_[A-Z_]+", manual)))
    sh("schedlab new for-its-schema")
    schema = json.loads((WORK / "for-its-schema/scenario.schema.json").read_text())
    parts = {"scenario": schema} | {part["properties"]["check"]["const"]: part for part in schema["$defs"].values() if "check" in part.get("properties", {})}
    fields = {name: {field: field in part.get("required", []) for field in part["properties"]} for name, part in parts.items()}
    write_lines("surface.json", {"commands": commands, "methods": methods, "json": shapes, "explanation": attributes, "settings": settings, "scenario": fields})


for part in sys.argv[1:]:
    try:
        globals()[part]()
    finally:
        sh("schedlab stop")
        shutil.rmtree(HOME, ignore_errors=True)
