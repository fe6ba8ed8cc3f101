"""The command `trackgen`, which is the C++ program."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).parent / "bin/trackgen", ["trackgen", *sys.argv[1:]])


if __name__ == "__main__":
    main()
