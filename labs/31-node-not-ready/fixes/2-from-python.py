keys = ["node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready"]
tolerations = [{"key": key, "effect": "NoExecute", "tolerationSeconds": 3600} for key in keys]
lab.apps.patch_namespaced_deployment(
    "scanner", "library", {"spec": {"template": {"spec": {"tolerations": tolerations}}}}
)
lab.restore_node("node-02")
