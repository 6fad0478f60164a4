container = {"name": "hello", "image": "nginx:1.29-alpine"}
lab.core.create_namespaced_pod("tour", {"metadata": {"name": "hello"}, "spec": {"containers": [container]}})
lab.core.patch_node("node-03", {"spec": {"unschedulable": False}})
