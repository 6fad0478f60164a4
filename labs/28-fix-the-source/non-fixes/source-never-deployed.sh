# caught-by: serving
# score: 0
sed -i.bak s/blue-pool/green-pool/ fix-the-source-files/deployment.yaml
