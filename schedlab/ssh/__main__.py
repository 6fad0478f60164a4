"""`ssh NODE` while a lab runs. It must start about as fast as kubectl, so all else is left to `schedlab remote`."""

import os
import sys

from schedlab_clusters.errors import SchedlabError

from .client import NoConsole, log_in
from .destinations import is_like_a_node, read_ssh_line


def main(tools: str, words: list[str]) -> int:
    try:
        line = read_ssh_line(words)
        if line.host and not line.jumps and is_like_a_node(line.host, ()):
            return log_in(tools, line)
    except NoConsole:
        pass
    except SchedlabError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return os.execv(f"{tools}/bin/schedlab", ["schedlab", "remote", "--", "ssh", *words])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
