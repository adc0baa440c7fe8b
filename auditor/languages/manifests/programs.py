"""What `setup.py` and Gradle's scripts state in so many words. They are programs, so they may state more."""

import re

from auditor.languages.manifests.manifest import Dependency, Field, Manifest, Need

_PYTHON = re.compile(r"""\s*python_requires\s*=\s*["']([^"']+)["']""")
_JAVA = re.compile(
    r"""\s*(?:sourceCompatibility|languageVersion|options\.release|options\.compilerArgs.*--release)\b\D*(?:1[._])?(\d+)"""
)
_DEPENDENCY = re.compile(r"""\s*(\w+)[ (]+["']([\w.-]+):([\w.-]+)(?::([\w.-]+))?["':]""")
_REQUIRED = ("api", "implementation", "compile", "runtimeOnly")


def read_program(text: str) -> Manifest:
    dependencies, fields = [], []
    for number, line in enumerate(text.split("\n"), 1):
        if found := _PYTHON.match(line):
            fields.append(Field("python", found[1], number))
        elif found := _JAVA.match(line):
            fields.append(Field("java", f">={found[1]}", number))
        elif found := _DEPENDENCY.match(line):
            section, group, artifact, version = found.groups("")
            need = Need.REQUIRED if section in _REQUIRED else Need.DEVELOPMENT
            dependencies.append(Dependency(f"{group}:{artifact}", number, need, (artifact,), version, section))
    return Manifest(dependencies, is_complete=False, fields=fields)
