def enough_nodes(nodes, selector, needed):
    """Return True if at least `needed` nodes could take a new pod that has this nodeSelector and no toleration.

    `nodes` is a list of dictionaries: the "items" of `kubectl get nodes -o json`. Empty fields may be absent.
    `selector` is a dictionary of labels.

    A node counts if it has every label of the selector, is Ready, is not cordoned, and has no taint that keeps
    such a pod out. Leave CPU and memory aside.
    """
    raise NotImplementedError
