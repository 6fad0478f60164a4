term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": "web"}}}
pod_spec = {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}}
lab.apps.patch_namespaced_deployment("web", "shop", {"spec": {"template": {"spec": pod_spec}}})
