wanted = lab.apps.read_namespaced_deployment("timeseries", "metrics-store").spec.template.spec.node_selector
lab.core.patch_node("node-02", {"metadata": {"labels": wanted}})
