"""requirements.txt, environment.yml, pyproject.toml et le workflow décrivent la même chose."""

import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

RACINE = Path(__file__).parents[1]
PROJET = tomllib.loads((RACINE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
WORKFLOW = RACINE / ".github" / "workflows" / "tests.yml"


def epingles(fichier, python="3.11", systeme="linux"):
    lignes = (RACINE / fichier).read_text(encoding="utf-8").splitlines()
    versions = {}
    for exigence in [Requirement(ligne) for ligne in lignes if ligne and ligne[0] != "#"]:
        (borne,) = exigence.specifier
        assert borne.operator == "==" and not exigence.url, exigence
        machine = {"python_version": python, "sys_platform": systeme}
        if not exigence.marker or exigence.marker.evaluate(machine):
            assert canonicalize_name(exigence.name) not in versions, exigence
            versions[canonicalize_name(exigence.name)] = borne.version
    return versions


@pytest.mark.parametrize("systeme", ["linux", "darwin", "win32"])
@pytest.mark.parametrize("python", ["3.11", "3.14", "3.15"])
def test_les_epingles_satisfont_pyproject(python, systeme):
    versions = epingles("requirements.txt", python, systeme)
    assert epingles("requirements.txt").keys() <= versions.keys()
    for texte in PROJET["dependencies"] + PROJET["optional-dependencies"]["dev"]:
        exigence = Requirement(texte)
        assert versions[canonicalize_name(exigence.name)] in exigence.specifier, texte


def test_conda_installe_les_memes_epingles_sur_un_python_accepte():
    conda = yaml.safe_load((RACINE / "environment.yml").read_bytes())
    python, pip, par_pip = conda["dependencies"]
    assert python.removeprefix("python=") in SpecifierSet(PROJET["requires-python"])
    assert (pip, par_pip) == ("pip", {"pip": ["-r requirements.txt", "-e ."]})


def test_le_hub_s_installe_a_part_sans_contredire_le_cours():
    hub = epingles("classe/requirements.txt")
    assert {"jupyterhub", "nbgitpuller"} <= hub.keys()
    assert not hub.keys() & epingles("requirements.txt").keys()


def test_le_workflow_lance_make_test_et_chaque_semaine_sur_le_dernier_adk():
    workflow = yaml.safe_load(WORKFLOW.read_bytes())
    tests, derive = (workflow["jobs"][nom] for nom in ("tests", "derive"))
    assert "make test" in [etape.get("run") for etape in tests["steps"]]
    assert f">={tests['strategy']['matrix']['python'][0]}" == PROJET["requires-python"]
    # YAML lit la clé « on » comme le booléen vrai.
    assert workflow[True]["schedule"][0]["cron"].split()[2:] == ["*", "*", "1"]
    commandes = [etape.get("run", "") for etape in derive["steps"]]
    adk = next(texte for texte in PROJET["dependencies"] if texte.startswith("google-adk"))
    avant = "\n".join(commandes[: commandes.index("make test")])
    assert f'--upgrade "{adk.partition("==")[0]}"' in avant


def test_actionlint_accepte_le_workflow():
    outil = shutil.which("actionlint") or shutil.which(
        "actionlint", path=RACINE / "build/outils/bin"
    )
    if not outil:
        pytest.skip("actionlint est absent : installez-le depuis conda-forge.")
    fin = subprocess.run([outil, WORKFLOW], capture_output=True, text=True)
    assert fin.returncode == 0, fin.stdout
