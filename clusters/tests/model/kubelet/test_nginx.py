"""nginx reads its configuration."""

import base64

import pytest

from clusters.tests.model.kubelet.running import Life
from grader.tests.tables import table
from schedlab_clusters.shell.calls import NotSimulated, Request

PEM = base64.b64encode(b"-----BEGIN CERTIFICATE-----\n-----BEGIN PRIVATE KEY-----\n").decode()
TLS = "listen 443 ssl; ssl_certificate /tls/tls.crt; ssl_certificate_key /tls/tls.key;"


def nginx(text, path="/etc/nginx/conf.d", name="site.conf", certificate=PEM, **container):
    mount = {"name": "v", "mountPath": path, **({"subPath": name} if path.endswith(name) else {})}
    return Life(
        sources={
            ("configmap", "c"): {"data": {name: text}},
            ("secret", "s"): {"data": {"tls.crt": certificate, "tls.key": certificate}},
        },
        volumeMounts=[mount, {"name": "tls", "mountPath": "/tls"}],
        spec={"volumes": [{"name": "v", "configMap": {"name": "c"}}, {"name": "tls", "secret": {"secretName": "s"}}]},
        **container,
    ).at(0)


def main_file(text, **container):
    return nginx(text, "/etc/nginx/nginx.conf", "nginx.conf", **container)


def ask(life, path, port=80, **fields):
    return life.run.containers[0].life.answer(Request(port, path, **fields))[:2]


@table(
    "life, words",
    {
        "a missing semicolon": (
            lambda: nginx("server {\n listen 80\n root /a;\n}"),
            'invalid parameter "root" in /etc/nginx/conf.d/site.conf:3',
        ),
        "one before a block": (
            lambda: nginx("server { root /a\n location / { } }"),
            'directive "root" is not terminated by ";"',
        ),
        "a misspelt directive": (lambda: nginx("server { lisen 80; }"), 'unknown directive "lisen"'),
        "a misspelt one of a family": (
            lambda: nginx("server { location / { proxy_pas http://a; } }"),
            'unknown directive "proxy_pas"',
        ),
        "an open block": (lambda: nginx("server {"), 'unexpected end of file, expecting "}"'),
        "a brace too many": (lambda: nginx("server { } }"), 'unexpected "}"'),
        "a whole file among the sites": (lambda: nginx("events {} http {}"), '"events" directive is not allowed here'),
        "a site as the main file": (lambda: main_file("server { }"), '"server" directive is not allowed here'),
        "no events": (lambda: main_file("http { }"), 'no "events" section'),
        "daemon twice": (lambda: main_file("daemon off; events {}"), '"daemon" directive is duplicate'),
        "a missing include": (lambda: nginx("include /a.conf;"), 'open() "/a.conf" failed (2: No such file'),
        "a file that includes itself": (lambda: nginx("include conf.d/site.conf;"), "at most 100 files"),
        "TLS with no certificate": (lambda: nginx("server { listen 443 ssl; }"), 'no "ssl_certificate" is defined'),
        "a certificate elsewhere": (
            lambda: nginx(f"server {{ {TLS.replace('tls.crt', 'a.crt')} }}"),
            'cannot load certificate "/tls/a.crt"',
        ),
        "no certificate in the file": (lambda: nginx(f"server {{ {TLS} }}", certificate="YQ=="), "no start line"),
        "a log in no folder": (lambda: nginx("access_log /logs/a.log;"), 'open() "/logs/a.log" failed (2: No such'),
        "a port in use": (
            lambda: Life(spec={"containers": [{"name": name, "image": "nginx"} for name in "ac"]}).at(0),
            "bind() to 0.0.0.0:80 failed",
        ),
    },
)
def test_a_common_mistake_stops_it(life, words):
    stopped = life()
    assert stopped.run.container("c").state["terminated"]["exitCode"] == 1 and words in stopped.log


def test_its_own_main_file_can_move_what_it_writes():
    paths = " ".join(
        f"{name}_temp_path /dev/shm/{name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    locked = {"securityContext": {"readOnlyRootFilesystem": True}}
    assert main_file(f"pid /dev/shm/pid; events {{}} http {{ {paths} }}", **locked).shown == ("running", True, 0)
    assert "nginx.pid" in main_file(f"events {{}} http {{ {paths} }}", **locked).log


SITE = """
server { listen 8080; server_name other.test; return 418; }
server {
    listen 8080 default_server;
    root /usr/share/nginx/html;
    location = /healthz { return 200 "ok\\n"; }
    location /old { return 301 /new; }
    location /files/ { alias /etc/nginx/conf.d/; }
    location ~ \\.php$ { return 403; }
    location /app { try_files $uri /index.html; }
    location /api { proxy_pass http://127.0.0.1:9000; }
}
"""


@pytest.mark.parametrize(
    "path, host, status, words",
    [
        ("/", "", 200, b"Welcome"),
        ("/", "other.test", 418, b""),
        ("/healthz?full", "", 200, b"ok\n"),
        ("/healthz/more", "", 404, b"Not Found"),
        ("/old/page", "", 301, b"Moved"),
        ("/files/site.conf", "", 200, b"server {"),
        ("/files/", "", 403, b"Forbidden"),
        ("/app/a.php", "", 403, b""),
        ("/app/any", "", 200, b"Welcome"),
    ],
)
def test_a_request_gets_its_server_and_location(path, host, status, words):
    found, body = ask(nginx(SITE), path, 8080, host=host)
    assert found == status and words in body


def test_it_listens_only_where_it_is_told_and_makes_up_no_proxied_answer():
    with pytest.raises(ConnectionRefusedError):
        ask(nginx(SITE), "/")
    with pytest.raises(NotSimulated):
        ask(nginx(SITE), "/api", 8080)


@pytest.mark.parametrize(
    "listen, port, scheme, is_ready",
    [(TLS, 443, "HTTPS", True), (TLS, 443, "HTTP", False), ("listen 127.0.0.1:80;", 80, "HTTP", False)],
)
def test_a_probe_follows_the_configuration(listen, port, scheme, is_ready):
    life = nginx(f"server {{ {listen} return 200; }}", readinessProbe={"httpGet": {"port": port, "scheme": scheme}})
    assert life.at(30).shown == ("running", is_ready, 0) and not life.said("Simulated")


def test_a_template_gets_the_variables():
    text, env = "server { listen ${PORT}; return 200 $uri; }", [{"name": "PORT", "value": "81"}]
    assert ask(nginx(text, "/etc/nginx/templates", "default.conf.template", env=env), "/a", 81) == (200, b"/a")


def test_without_daemon_off_its_container_ends():
    assert Life(command=["nginx"]).at(0).last_exit == ("Completed", 0)
