def has(staged, now, name):
    both = all(any(obj["metadata"]["name"] == name for obj in objects) for objects in (staged, now))
    return None if both else f"{name} is missing."
