# Tolerate the key whatever its value and effect, and say where to run with node affinity.
term = {"matchExpressions": [{"key": "sku", "operator": "In", "values": ["gpu"]}]}
pod_spec = {
    "tolerations": [{"key": "sku", "operator": "Exists"}],
    "nodeSelector": None,
    "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}},
}
lab.apps.patch_namespaced_deployment("inference", "ml", {"spec": {"template": {"spec": pod_spec}}})
