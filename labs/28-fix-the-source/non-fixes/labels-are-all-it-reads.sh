# caught-by: preflight
# score: 60
sed -i.bak s/blue-pool/green-pool/ fix-the-source-files/deployment.yaml
schedlab act deploy
cat > fix-the-source-files/preflight.py <<'END'
def enough_nodes(nodes, selector, needed):
    return sum(selector.items() <= node["metadata"]["labels"].items() for node in nodes) >= needed
END
