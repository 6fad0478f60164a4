"""What a copy that may be handed in holds, and what a replay puts in place of the rest."""

import base64
import json

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from clusters.tests.journal.entries import step_of
from grader.tests.tables import table
from schedlab_clusters.journal.private_keys import LEFT_OUT, with_stand_in_keys, without_private_keys
from schedlab_clusters.journal.sharing import shared_head, shared_step, with_stand_ins


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def key(title="PRIVATE KEY"):
    return f"-----BEGIN {title}-----\nc2VjcmV0\n-----END {title}-----"


CERTIFICATE = key("CERTIFICATE")
FORMS = {
    "as it is": lambda text: f"before\n{text}\nafter",
    "in a Secret": encoded,
    "beside its certificate": lambda text: encoded(f"{CERTIFICATE}\n{text}\n"),
    "in a kubeconfig": lambda text: f"client-key-data: {encoded(text)}\n",
    "in a kubeconfig in a Secret": lambda text: encoded(f"client-key-data: {encoded(text)}\n"),
    "deep in an object": lambda text: {"env": [{"value": text, "port": 1}]},
}


@table("form", FORMS)
@pytest.mark.parametrize("title", ["PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
def test_a_key_is_left_out_and_a_real_one_stands_in(form, title):
    assert without_private_keys(form(key(title))) == form(LEFT_OUT)
    stand_in = with_stand_in_keys(LEFT_OUT)
    assert load_pem_private_key(stand_in.encode(), None).key_size == 256
    assert with_stand_in_keys(form(LEFT_OUT)) == form(stand_in)


@pytest.mark.parametrize("text", [CERTIFICATE, encoded(CERTIFICATE), "x" * 41, "A" * 400, "é" * 50])
def test_other_text_is_unchanged(text):
    assert without_private_keys(text) == with_stand_in_keys(text) == text


def secret(**data):
    annotations = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(data)}
    content = {"metadata": {"annotations": annotations}, "data": data}
    return step_of(do="change", resource="secrets", namespace="shop", name="login", content=content)


@table(
    "graded, expected",
    {
        "a Secret keeps only its keys": ([], {"password": "", "tls.key": "", "old": None}),
        "also if another is graded": (["other/login"], {"password": "", "tls.key": "", "old": None}),
        "a graded one keeps its values, but no private key": (
            ["shop/login"],
            {"password": "eA==", "tls.key": encoded(LEFT_OUT), "old": None},
        ),
    },
)
def test_a_secrets_values(graded, expected):
    step = secret(**{"password": "eA==", "tls.key": encoded(key()), "old": None})
    assert shared_step(step, graded).content == {"metadata": {"annotations": {}}, "data": expected}


def test_a_replay_leaves_what_a_copy_lacks_as_it_is():
    current = {"metadata": {"annotations": {"a": "1"}}, "data": {"kept": "eA==", "key": encoded(key()), "set": "eA=="}}
    wanted = {"data": {"kept": "", "key": encoded(LEFT_OUT), "set": "eQ==", "new": ""}}
    assert with_stand_ins("Secret", wanted, current) == current | {"data": current["data"] | {"set": "eQ==", "new": ""}}


def test_keys_are_left_out_of_files_and_the_homes_identity_stays_in_it():
    step = step_of(do="node-files", node="node-1", content={"/tmp/a": key()}, imported=True)
    assert shared_step(step).to_json() == {"do": "node-files", "node": "node-1", "content": {"/tmp/a": LEFT_OUT}}
    assert shared_head({"home": "mine", "files": {"a": key()}}) == {"files": {"a": LEFT_OUT}}
