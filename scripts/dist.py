"""Packs each built program with its manual, the browser client, and the licences of all that it is built from."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Package = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ["sortie", "sortie-server"]
OURS = ["README.md", "LICENSE-MIT", "LICENSE-APACHE"]
# At any depth, as a crate may carry C++ or a typeface under terms of its own.
NOTICE = re.compile(
    r"(.*[-_.])?((un)?licen[cs]e|copying|copyright|credit|notice|ofl)s?\b(?!.*\.rs$)", re.IGNORECASE
)
# meshopt carries meshoptimizer, whose only copy of its licence ends this header.
HEADER_WITH_NOTICE = "meshoptimizer.h"
# These ask for no text to go with a copy.
UNCONDITIONAL = {"0BSD", "CC0-1.0", "MIT-0", "Unlicense"}
PREFACE = """\
{program} is built from Rust's standard library, whose notices are in rust/, and from these crates.
A crate's folder has the licence files that it is published with, or else the standard text of its licence.
A crate with no folder is under terms that ask for no text. The source of each is at https://crates.io.

"""
WASM = "wasm32-unknown-unknown"
FONT = "wqy-microhei.ttc"
FONT_NOTICE = """\
WenQuanYi Micro Hei is used under the Apache License 2.0.

Copyright 2008-2009, The WenQuanYi Project Board of Trustees, Qianqian Fang and mozbug
Copyright 2006-2008, Google Corporation, and Steve Matteson of Ascender Corp.
Copyright 2003-2004, Electronic Font Open Laboratory
Copyright 1990-2003, Wada Laboratory, the University of Tokyo
"""


def output(command: str) -> str:
    return subprocess.check_output(command.split(), cwd=ROOT, encoding="utf-8")


def packages_for(target: str) -> list[Package]:
    metadata = json.loads(output(f"cargo metadata --locked --format-version 1 --filter-platform {target}"))
    packages: list[Package] = metadata["packages"]
    return packages


def dependencies(build_flags: str, packages: list[Package]) -> list[Package]:
    """Metadata joins the features of the whole workspace; the tree has those of this build alone."""
    tree = output(f"cargo tree --locked {build_flags} --edges normal --prefix none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    return [it for it in packages if it["source"] and (it["name"], f"v{it['version']}") in linked]


def write_rusts(toolchain: Path, folder: Path) -> None:
    notices = toolchain / "COPYRIGHT-library.html"
    if not notices.is_file():
        sys.exit(f"dist: the standard library's notices, {notices}, are missing; use a Rust from rustup.")
    folder.mkdir(parents=True)
    shutil.copy(notices, folder)
    named = re.findall(r"[\w.-]+", notices.read_text(encoding="utf-8"))
    for text in (toolchain / "licenses").glob("*.txt"):
        if text.stem in named:
            shutil.copy(text, folder)


def write_standard_text(package: Package, toolchain: Path, folder: Path) -> None:
    """For a crate that is published with none. The toolchain has the texts of the usual licences."""
    terms = package["license"] or ""
    choices = [] if " AND " in terms else sorted(re.split(r"\s+OR\s+|\s*/\s*", terms))
    if UNCONDITIONAL.intersection(choices):
        return
    texts = [text for choice in choices if (text := toolchain / "licenses" / f"{choice}.txt").is_file()]
    if not texts:
        sys.exit(f"dist: {folder.name} has no licence file, and there is no standard text for {terms!r}.")
    holders = ", ".join(package["authors"]) or f"the authors of {package['name']}"
    filled = texts[0].read_text(encoding="utf-8").replace("<year> <copyright holders>", holders)
    folder.mkdir(exist_ok=True)
    (folder / texts[0].name).write_text(filled, encoding="utf-8")


def write_licences(program: str, crates: list[Package], folder: Path) -> None:
    toolchain = Path(output("rustc --print sysroot").strip(), "share", "doc", "rust")
    write_rusts(toolchain, folder / "rust")
    index = PREFACE.format(program=program)
    for package in crates:
        name, source = f"{package['name']}-{package['version']}", Path(package["manifest_path"]).parent
        for file in source.rglob("*"):
            is_notice = NOTICE.match(file.name.replace("_", "-")) or file.name == HEADER_WITH_NOTICE
            if file.is_file() and is_notice:
                copy = folder / name / file.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        # One further down may cover only what is bundled there.
        if not any(file.is_file() for file in (folder / name).glob("*")):
            write_standard_text(package, toolchain, folder / name)
        facts = [package["license"] or package["license_file"], *package["authors"], package["repository"]]
        index += f"{name}: {'; '.join(filter(None, facts))}\n"
    (folder / "README.txt").write_text(index, encoding="utf-8")


def write_web(bundle: Path, folder: Path) -> None:
    """Both programs serve the browser client, and find it beside them."""
    shutil.copytree(bundle, folder / "web")
    licences = folder / "licences" / "web"
    crates = dependencies(f"--package sortie --no-default-features --target {WASM}", packages_for(WASM))
    write_licences("The browser client", crates, licences)
    for font in bundle.glob("app/*/fonts/*"):
        if font.name == FONT:
            (licences / font.stem).mkdir()
            (licences / font.stem / "NOTICE").write_text(FONT_NOTICE, encoding="utf-8")
            shutil.copy(ROOT / "LICENSE-APACHE", licences / font.stem)
        elif font.suffix != ".gz":
            sys.exit(f"dist: the licence of {font} is not known.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="dist", description=__doc__)
    parser.add_argument("built", type=Path, help="the folder that holds the programs")
    parser.add_argument("web", type=Path, help="the browser client's folder")
    parser.add_argument("out", type=Path, help="the folder for the archives")
    args = parser.parse_args()
    host = output("rustc --print host-tuple").strip()
    packages = packages_for(host)
    for program in PROGRAMS:
        version = next(it["version"] for it in packages if it["name"] == program)
        name = f"{program}-{version}-{host}"
        with tempfile.TemporaryDirectory() as stage:
            folder = Path(stage, name)
            shutil.copytree(ROOT / "docs", folder / "docs")
            binary = args.built / (f"{program}.exe" if "windows" in host else program)
            for file in [binary, *(ROOT / it for it in OURS)]:
                shutil.copy(file, folder)
            write_licences(program, dependencies(f"--package {program}", packages), folder / "licences")
            write_web(args.web, folder)
            print(shutil.make_archive(str(args.out / name), "gztar", stage, name))


main()
