"""The picture as plain text."""

from .picture import Picture
from .result import headline


def as_text(picture: Picture) -> str:
    lines = [f"{picture.lab}: {picture.title}"]
    for heading, nodes in picture.groups.items():
        lines += ["", heading]
        for node in nodes:
            bars = ", ".join(f"{bar.resource} {bar.requested}% requested" for bar in node.bars)
            lines.append(f"  {node.name}  {', '.join(node.problems) or 'Ready'}  {bars}")
            lines += [f"      taint {taint}" for taint in node.taints]
            lines += [f"      {pod.namespace}/{pod.name}  {pod.state}" for pod in node.pods]
    for waiting in picture.pending:
        lines += ["", f"Pending ({waiting.count}): {waiting.why}"]
        lines += [f"      {pod.namespace}/{pod.name}" for pod in waiting.pods]
    if picture.report:
        lines += ["", f"{headline(picture.report)} For the details: schedlab check"]
    return "\n".join(lines)
