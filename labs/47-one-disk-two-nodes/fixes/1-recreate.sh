kubectl patch deployment wiki -n handbook -p '{"spec": {"strategy": {"type": "Recreate", "rollingUpdate": null}}}'
