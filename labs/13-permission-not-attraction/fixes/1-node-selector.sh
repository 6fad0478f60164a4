kubectl patch deployment trainer -n research -p '
spec:
  template:
    spec:
      nodeSelector: {accelerator: nvidia-l4}'
