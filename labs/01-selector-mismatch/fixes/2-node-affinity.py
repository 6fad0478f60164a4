# The same selector, written as required node affinity, through the Python client.
pool = "platform.test/node-pool"
lab.core.patch_node("node-02", {"metadata": {"labels": {pool: "general"}}})

term = {"matchExpressions": [{"key": pool, "operator": "In", "values": ["general"]}]}
affinity = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}}
pod_spec = {"nodeSelector": None, "affinity": affinity}
lab.apps.patch_namespaced_deployment("payments-api", "payments-prod", {"spec": {"template": {"spec": pod_spec}}})
