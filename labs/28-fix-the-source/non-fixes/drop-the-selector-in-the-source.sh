# caught-by: lasts
# score: 0
kubectl patch --local -f fix-the-source-files/deployment.yaml -o yaml \
  -p '{"spec": {"template": {"spec": {"nodeSelector": null}}}}' > edited.yaml
mv edited.yaml fix-the-source-files/deployment.yaml
kubectl replace -f fix-the-source-files/deployment.yaml
