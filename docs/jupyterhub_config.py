"""One desk for a team. team.md says how to use it."""

from pathlib import Path

from traitlets.config import get_config

# The taxonomy, the rules and the log lie beside this file.
TEAM = Path(__file__).resolve().parent

c = get_config()

# People sign in with their accounts on this machine. Any other authenticator works as well.
c.PAMAuthenticator.allowed_groups = {"curators"}
# Put a web server with HTTPS in front of this address.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

c.Spawner.environment = {
    # Each user's desk gets these settings. The closing slash makes the log a folder.
    "WORKBENCH_DECISIONS": f"{TEAM}/decisions/",
    "WORKBENCH_TAXONOMY": f"{TEAM}/taxonomy.json",
    "WORKBENCH_RULES": f"{TEAM}/rules.csv",
    "WORKBENCH_REVIEWERS": "dietitian",
    # So that a notebook or a terminal decides under the hub's name too.
    "WORKBENCH_CURATOR": lambda spawner: spawner.user.name,
}
# These can hold passwords, so they are passed on from the hub's own environment.
c.Spawner.env_keep.extend(["PATH", "WORKBENCH_CATALOG", "WORKBENCH_SCANS"])
