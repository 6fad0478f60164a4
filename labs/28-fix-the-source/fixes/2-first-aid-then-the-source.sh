kubectl patch deployment quotes -n trading -p '
spec:
  template:
    spec:
      nodeSelector: {pool: green-pool}'
sed -i.bak s/blue-pool/green-pool/ fix-the-source-files/deployment.yaml
cat > fix-the-source-files/preflight.py <<'END'
def enough_nodes(nodes, selector, needed):
    for node in nodes:
        labels, spec = node["metadata"].get("labels") or {}, node.get("spec") or {}
        if any(labels.get(key) != value for key, value in selector.items()) or spec.get("unschedulable"):
            continue
        if any(taint["effect"] in ("NoSchedule", "NoExecute") for taint in spec.get("taints") or []):
            continue
        for condition in node["status"].get("conditions") or []:
            needed -= condition["type"] == "Ready" and condition["status"] == "True"
    return needed <= 0
END
