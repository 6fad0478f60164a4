"""Secrets of each built-in type, and those in which Helm keeps its history."""

import gzip
import json

from .keys import certificate_and_key
from .objects import WAYS_TO_MAKE
from .samples import encoded, sample


def _secret(learner, name, namespace, secret_type, data, **metadata):
    data = {key: encoded(value) for key, value in data.items()}
    learner.secret_values += [value for key, value in data.items() if key != "tls.crt"]
    metadata |= {"name": name, "namespace": namespace}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "type": secret_type, "data": data}


def _password(learner):
    return learner.random.randbytes(12).hex().encode()


def write_a_secret(learner):
    name, namespace = learner.name(), learner.namespace()
    certificate, key = certificate_and_key(name)
    registries = {"registry.example.test": {"auth": encoded(_password(learner))}}
    by_type = {
        "Opaque": {"password": _password(learner), "bytes": b"\xff\x00" + _password(learner)},
        "kubernetes.io/basic-auth": {"username": _password(learner), "password": _password(learner)},
        "kubernetes.io/dockercfg": {".dockercfg": json.dumps(registries).encode()},
        "kubernetes.io/dockerconfigjson": {".dockerconfigjson": json.dumps({"auths": registries}).encode()},
        "kubernetes.io/ssh-auth": {"ssh-privatekey": key},
        "kubernetes.io/tls": {"tls.crt": certificate, "tls.key": key},
        "bootstrap.kubernetes.io/token": {"token-secret": _password(learner)[:16]},
    }
    for number, secret_type in enumerate(learner.random.sample(sorted(by_type), 2)):
        secret = _secret(learner, f"{name}-{number}", namespace, secret_type, by_type[secret_type])
        learner.send(learner.pick(WAYS_TO_MAKE), secret)
        if learner.maybe(0.4):
            learner.secret_values.append(added := encoded(_password(learner)))
            learner.patch(secret, {"data": {"password": added}})
        if learner.maybe(0.15):
            learner.delete(secret)


def ask_for_a_token(learner):
    name, namespace = learner.name(), learner.namespace()
    annotations = {"kubernetes.io/service-account.name": name}
    token = _secret(learner, name, namespace, "kubernetes.io/service-account-token", {}, annotations=annotations)
    learner.create(sample("ServiceAccount", name, namespace), token)


def release_like_helm(learner):
    name, namespace = learner.name(), learner.namespace()
    for version in range(1, learner.pick([2, 3])):
        release = encoded(gzip.compress(learner.random.randbytes(learner.pick([20_000, 400_000])), mtime=0)).encode()
        labels = {"owner": "helm", "name": name, "version": str(version), "status": "pending-install"}
        stored_as = f"sh.helm.release.v1.{name}.v{version}"
        secret = _secret(learner, stored_as, namespace, "helm.sh/release.v1", {"release": release}, labels=labels)
        learner.create(secret)
        labels["status"] = "deployed"
        learner.send("replace", secret)


MOVES = {write_a_secret: 5, ask_for_a_token: 1, release_like_helm: 2}
