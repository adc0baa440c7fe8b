"""Where auditor keeps what it remembers between runs, away from users' folders."""

import os
from pathlib import Path


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("AUDIT_CACHE_DIR") or user_cache_path("auditor"))
