sed -i.bak s/blue-pool/green-pool/ fix-the-source-files/deployment.yaml
schedlab act deploy
cat > fix-the-source-files/preflight.py <<'END'
def is_usable(node, selector):
    spec, labels = node.get("spec", {}), node["metadata"].get("labels", {})
    conditions = {entry["type"]: entry["status"] for entry in node.get("status", {}).get("conditions", [])}
    return (
        selector.items() <= labels.items()
        and conditions.get("Ready") == "True"
        and not spec.get("unschedulable")
        and all(taint["effect"] == "PreferNoSchedule" for taint in spec.get("taints", []))
    )


def enough_nodes(nodes, selector, needed):
    return sum(is_usable(node, selector) for node in nodes) >= needed
END
