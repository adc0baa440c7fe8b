"""The source of installed libraries, as a subject."""

import importlib.util
import shutil
from pathlib import Path


def folder_of(package):
    return Path(importlib.util.find_spec(package).origin).parent


def copy_of(package, root):
    """Apart from the rest of the environment, which would otherwise be the project."""
    for file in folder_of(package).rglob("*.py"):
        target = root / package / file.relative_to(folder_of(package))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    return root / package
