"""How commit 53583a8 wrote the files beside this one. It is a record, and is not run again."""

import json, os, re, shutil, signal, subprocess, sys, tempfile, threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import urllib3

from clusters.tests.sim.rig import eventually
from schedlab.catalog import find_lab
from schedlab.scenario import load_scenario

HERE = Path(__file__).resolve().parent
WORK = Path(tempfile.mkdtemp())
HOME = WORK / "home"
MARKERS = {str(find_lab("selector-mismatch").parent): "@LABS@", str(HERE): "@STORED@", str(HOME): "@HOME@"}
os.environ.update(SCHEDLAB_HOME=str(HOME), STORED=str(HERE))
os.chdir(WORK)


def sh(script, cwd=WORK):
    subprocess.run(["bash", "-ec", script], cwd=cwd, check=True, stdin=subprocess.DEVNULL)


def plan():
    return json.loads((HOME / "session.json").read_text())["plan"]


def desk():
    return HOME / "work" / "{lab}-{seed}".format(**plan())


def in_lab(script):
    sh(f'eval "$(schedlab env)"\n{script}', desk() if desk().is_dir() else WORK)


def first_fix():
    in_lab(load_scenario(Path(plan()["folder"]), plan()["seed"]).fixes()[0].text)


def keep(source, name):
    for file in [source] if source.is_file() else filter(Path.is_file, source.rglob("*")):
        data, target = file.read_bytes(), HERE / name / file.relative_to(source)
        for path, marker in MARKERS.items():
            data = data.replace(path.encode(), marker.encode())
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)


def submit(name):
    sh(f"schedlab check || true; mkdir -p $STORED/journals; schedlab submit -o $STORED/journals/{name}.journal.json")


def labs():
    sh("schedlab new $STORED/labs/wrong-disk; rm $STORED/labs/wrong-disk/scenario.schema.json")
    sh("schedlab new own/kept; schedlab new own/renewed; SCHEDLAB_LABS=own schedlab prepare --workspace workspace")
    for name in (".schedlab.json", "kept", "renewed"):
        keep(WORK / "workspace" / name, f"workspace/{name}")


def every_field():
    sh("schedlab start $STORED/labs/every-field --seed 3; schedlab check --json > $STORED/every-field.check.json || true")


def journals():
    for lab in ("fix-the-source", "static-pod", "drain-blocked"):
        sh(f"schedlab start {lab}")
        first_fix()
        submit(lab)
    sh("schedlab start asg-limit")
    first_fix()
    sh("schedlab check; schedlab act finish-job")
    eventually(lambda: "scale-down" in (desk() / "asg-limit.journal.json").read_text(), 120)
    submit("asg-limit")


def other_steps():
    sh("schedlab start $STORED/labs/wrong-disk")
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
        schedlab fail-node node-02
        schedlab restore-node node-02
        schedlab fail-node node-02
    """)
    submit("wrong-disk")


def course():
    sh("schedlab assign $STORED/labs/wrong-disk --name ps1 --course course --hints 1")
    sh("cp -r course/source/ps1 fetched; schedlab start fetched/labs/wrong-disk --student ada")
    in_lab(load_scenario(HERE / "labs/wrong-disk", plan()["seed"]).fixes()[0].text)
    sh("""
        mkdir -p course/submitted/{ada,bob}/ps1
        schedlab submit -o course/submitted/ada/ps1
        schedlab stop
        cp course/submitted/{ada,bob}/ps1/wrong-disk.journal.json
        printf 'id,name\\nada,Ada L\\nbob,Bob M\\ncy,Cy N\\n' > course/roster.csv
        schedlab grade course --roster course/roster.csv --out grades --jobs 1 --json > $STORED/grades.json
        rm -r grades/summary.html grades/feedback
    """)
    keep(WORK / "course", "course")
    keep(WORK / "grades", "grades")


def home_and_board():
    board = subprocess.Popen(["schedlab", "board", "--port=0"], stdout=subprocess.PIPE, text=True)
    view, link = (re.search(r"http\S+", board.stdout.readline())[0] for _ in range(2))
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
        sh("schedlab start missing-toleration --student s1234; schedlab hint; schedlab solution")
        first_fix()
        submit("s1234")
        sh("schedlab start selector-mismatch")
        first_fix()
        submit("self-study")
        sh("schedlab start single-node-replicas --seed 7; schedlab hint; schedlab hint")
        in_lab("kubectl create configmap my-notes --from-literal=so=far; schedlab check || true")
        sh(f"schedlab join {link.replace(url, address)} --name Zoë; schedlab hand")
        eventually(lambda: json.loads(sent[-1]).get("hand") and json.loads(sent[-1])["picture"])
    finally:
        board.send_signal(signal.SIGINT)
        board.wait()
    (HERE / "board").mkdir(exist_ok=True)
    (HERE / "board/join.json").write_bytes(sent[0])
    (HERE / "board/status.json").write_bytes(sent[-1])
    (HERE / "board/links.json").write_text(json.dumps({"view": view.removeprefix(url), "join": link.removeprefix(url)}))
    sh("schedlab stop")
    for name in ("board.json", "board.sqlite"):
        keep(HOME / name, f"board/{name}")
    for name in ("session.json", "progress.json", f"work/{desk().name}"):
        keep(HOME / name, f"home/{name}")


def exam():
    names = ("selector-mismatch", "missing-toleration", "pinned-by-name", "label-a-pool")
    sh("schedlab exam --short --seed 5" + "".join(f" --lab {name}" for name in names))
    first_fix()
    sh("schedlab exam next; schedlab exam flag")
    first_fix()
    sh("schedlab exam next")
    first_fix()
    sh("schedlab stop")
    for name in ("exams", "session.json"):
        keep(HOME / name, f"exam/{name}")
    sh("schedlab exam finish || true; schedlab exam result --json > $STORED/exam-result.json || true")
    keep(HOME / "exams/1/exam.json", "finished-exam/exams/1/exam.json")


def write_lines(name, content):
    """JSON, with a line for each entry of each part."""

    def part(value):
        if isinstance(value, dict):
            return "{\n" + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in value.items()) + "\n }"
        return json.dumps(value)

    (HERE / name).write_text("{\n" + ",\n".join(f' "{k}": {part(v)}' for k, v in content.items()) + "\n}\n")


def variants():
    from schedlab.journal import seed_for
    from tests.released import surface

    rows, found = surface.listed(), {}
    for name in (row["name"] for row in rows):
        picks = {seed: list(surface.swaps(name, seed).values()) for seed in (1, 2, 7, seed_for("s1234", "", name))}
        folder = find_lab(name)
        found[name] = {"folder": folder.name, "variants": surface.variants_table(name), "picks": picks}
        found[name] |= surface.requirements(folder)
    ids = [("s1234", "", "missing-toleration"), ("ada", "ps1", "wrong-disk"), (" ADA ", "ps1", "wrong-disk")]
    ids += [(student, "week-3", "asg-limit") for student in ("Zo\u00eb", "zoe\u0308", "Strau\u00df")]
    pool = [row for row in rows if row["cka"] and row["style"] != "tour"]
    draws = [(4, 0), (4, 1), (4, 7), (16, 2), (16, 123456)]
    exams = [{"count": n, "seed": seed, "tasks": surface.exam_paper(pool, n, seed)} for n, seed in draws]
    seeds = [[*each, seed_for(*each)] for each in ids]
    write_lines("labs.json", {"labs": found, "seed_for": seeds, "exam_pool": [r["name"] for r in pool], "exams": exams})


def public_surface():
    from schedlab import Lab
    from tests.released import surface

    def printed(*words):
        return json.loads(subprocess.run(["schedlab", *words, "--json"], capture_output=True).stdout)

    commands, due = {}, [""]
    for words in due:
        commands[words] = surface.command(words)
        due += [f"{words} {name}".strip() for name in commands[words].pop("commands")]
    methods = {n: surface.parameters(getattr(Lab, n)) for n in vars(Lab) if n[0] != "_" and callable(getattr(Lab, n))}
    outputs = {"list": printed("list"), "could-not-check": printed("check")}
    sh("schedlab start $STORED/labs/wrong-disk")
    outputs |= {"check": printed("check"), "explain": printed("explain", "deployment/web")}
    shapes = {name: sorted(surface.shape(value)) for name, value in outputs.items()}
    explanation = Lab.start(HERE / "labs/wrong-disk").explain("deployment/web")
    attributes = [name for name in outputs["explain"] if hasattr(explanation, name)]
    write_lines("surface.json", {"commands": commands, "methods": methods, "json": shapes, "explanation": attributes})


for part in sys.argv[1:]:
    try:
        globals()[part]()
    finally:
        sh("schedlab stop")
        shutil.rmtree(HOME, ignore_errors=True)
