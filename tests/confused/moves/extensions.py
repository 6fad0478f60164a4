"""What changes the API server's own behaviour: custom resources, webhooks, policies and runtime classes."""

from .objects import WAYS_TO_MAKE
from .samples import sample, samples


def custom_resource(learner):
    name, namespace = learner.name(), learner.namespace()
    definition = sample("CustomResourceDefinition", name)
    learner.send(learner.pick(WAYS_TO_MAKE), definition)
    learner.kubectl(f"wait --for=condition=Established crd/{definition['metadata']['name']} --timeout=10s")
    widget = {
        "apiVersion": f"{definition['spec']['group']}/v1",
        "kind": "Widget",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"replicas": 1, "sizes": [1.5, {"nested": True}], "colour": "red"},
    }
    learner.send(learner.pick(WAYS_TO_MAKE), widget)
    if learner.maybe(0.6):
        learner.patch(widget, {"status": {"replicas": 1, "phase": "Ready"}}, "--subresource=status")
    if learner.maybe(0.6):
        learner.kubectl(f"scale {definition['metadata']['name']}/{name} -n {namespace} --replicas=3")
    if learner.maybe(0.4):
        learner.patch(widget, {"spec": {"colour": None}})
    if learner.maybe(0.25):
        learner.delete(learner.pick([widget, definition]))


def _write_past(learner, config_map, *gates):
    """The ConfigMap is there before what would refuse it, and is edited while that stands and after it is gone."""
    config_map["metadata"]["labels"] = {"scratch": config_map["metadata"]["name"]}
    learner.create(config_map, *gates)
    learner.pause(0, 1.5)
    learner.patch(config_map, {"data": {"edit": "1"}})
    if learner.maybe(0.4):
        learner.delete(gates[-1])
        learner.pause(0, 1.5)
        learner.patch(config_map, {"data": {"edit": "2"}})


def webhook(learner):
    every = samples(learner.name(), learner.namespace())
    configuration = every[learner.pick(["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"])]
    configuration["webhooks"][0]["failurePolicy"] = learner.pick(["Ignore", "Fail"])
    _write_past(learner, every["ConfigMap"], every["Service"], configuration)


def admission_policy(learner):
    every = samples(learner.name(), learner.namespace())
    gates = every["ValidatingAdmissionPolicy"], every["ValidatingAdmissionPolicyBinding"]
    _write_past(learner, every["ConfigMap"], *gates)


def runtime_class_and_its_user(learner):
    every = samples(name := learner.name(), learner.namespace())
    every["Deployment"]["spec"]["template"]["spec"]["runtimeClassName"] = name
    learner.send("apply", *learner.random.sample([every["RuntimeClass"], every["Deployment"]], 2))
    if learner.maybe(0.5):
        learner.pause(0, 1)
        # One command changes both. Which overhead a new pod gets depends on their order.
        every["RuntimeClass"]["overhead"] = {"podFixed": {"cpu": "30m"}}
        every["Deployment"]["spec"]["replicas"] = 2
        learner.send("apply", *learner.random.sample([every["RuntimeClass"], every["Deployment"]], 2))


MOVES = {custom_resource: 4, webhook: 3, admission_policy: 2, runtime_class_and_its_user: 2}
