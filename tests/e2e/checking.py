"""What `gambol check` finds, whether or not it is content."""

import json
import subprocess


def checked(gambol, file, *flags):
    done = subprocess.run([gambol.path, "check", file, "--json", *flags], capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["figures"][0]
