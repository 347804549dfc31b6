"""Les tests n'utilisent ni vos clés ni votre base de données, sauf avec `--enregistrer`."""

import os
from pathlib import Path

import pytest
from dotenv import dotenv_values

TESTS = Path(__file__).parent
ENVIRONNEMENT = dict(os.environ)

os.environ["PYTHON_DOTENV_DISABLED"] = "1"
for nom in list(os.environ):
    if nom.startswith(("MODEL", "GOOGLE_", "GEMINI_", "OPENAI_", "DATABASE_", "OTEL_", "SECRET_")):
        del os.environ[nom]


def pytest_addoption(parser):
    parser.addoption(
        "--enregistrer",
        action="store_true",
        help="appelle le vrai modèle que désigne MODEL, et refait les enregistrements",
    )


def pytest_configure():
    try:
        import mon_agent  # noqa: F401
    except SystemExit as refus:
        raise pytest.UsageError(str(refus)) from None


@pytest.fixture
def modele_enregistre(request):
    """Rejoue `enregistrements/<nom du test>.json`, ou le refait avec `--enregistrer`."""
    from rejeu import Enregistreur, ModeleRejoue

    from mon_agent import PROJET, ReglageRefuse, lire_le_fichier_env
    from mon_agent.modeles import ModeleFaux, choisir_modele

    fichier = TESTS / "enregistrements" / f"{request.node.name}.json"
    if not request.config.getoption("--enregistrer"):
        yield ModeleRejoue(fichier=fichier)
        return
    ecrits = dotenv_values(stream=lire_le_fichier_env(PROJET))
    reglages = {nom: valeur or "" for nom, valeur in ecrits.items()} | ENVIRONNEMENT
    try:
        vrai = choisir_modele(reglages)
    except ReglageRefuse as refus:
        pytest.exit(str(refus), returncode=pytest.ExitCode.USAGE_ERROR)
    if isinstance(vrai, ModeleFaux):
        pytest.fail("--enregistrer demande un vrai modèle : réglez MODEL dans .env.", pytrace=False)
    enregistreur = Enregistreur(model=vrai.model, vrai=vrai)
    yield enregistreur
    enregistreur.ecrire(fichier, reglages)
