# caught-by: gpu-only
# score: 0
kubectl patch deployment inference -n ml -p '{"spec": {"template": {"spec": {"nodeSelector": null}}}}'
