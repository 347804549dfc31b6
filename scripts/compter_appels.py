"""`python -m scripts.compter_appels [NN…]` refait le tableau des appels de docs/services.md.

Chaque corrigé s'exécute en entier, avec `MODEL` dirigé vers le simulateur de l'API Gemini, qui
compte ce qu'il reçoit. Sans numéro, toutes les leçons sont recomptées.
"""

import os
import re
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from atelier.modeles.gemini_local import GeminiLocal
from atelier.socle.emplacements import racine
from tests import cahiers

PAGE = racine() / "docs" / "services.md"
_TABLEAU = re.compile(r"^\| Leçon \|(.*)\n.*\n\| Appels \|(.*)$", re.MULTILINE)
_REGLAGES = ("GOOGLE_", "GEMINI_", "OPENAI_", "BIGQUERY_", "ATELIER_", "ADK_")


def publies() -> dict[str, int]:
    tableau = _TABLEAU.search(PAGE.read_text(encoding="utf-8"))
    assert tableau, f"{PAGE} n'a plus de tableau « Leçon / Appels »."
    numeros, appels = (re.findall(r"\d+", ligne) for ligne in tableau.groups())
    return {numero: int(nombre) for numero, nombre in zip(numeros, appels, strict=False)}


def en_tableau(appels: dict[str, int]) -> str:
    colonnes = {"Leçon": "Appels", **dict(sorted(appels.items())), "Total": sum(appels.values())}
    lignes = [colonnes.keys(), ["---"] * len(colonnes), map(str, colonnes.values())]
    return "\n".join(f"| {' | '.join(ligne)} |" for ligne in lignes)


def compter(numero: str) -> int:
    with tempfile.TemporaryDirectory() as dossier, GeminiLocal() as simulateur:
        # Sans les réglages de celui qui compte : aucune cellule ne doit joindre un vrai service.
        reglages = {nom: v for nom, v in os.environ.items() if not nom.startswith(_REGLAGES)} | {
            "MODEL": simulateur.NOM,
            "GOOGLE_API_KEY": simulateur.cle,
            "GOOGLE_GEMINI_BASE_URL": simulateur.url,
            "NO_GCE_CHECK": "true",
            "ADK_DISABLE_LOAD_DOTENV": "1",
            "ATELIER_SANS_ENV": "1",
            "DATABASE_URL": "",
            "ATELIER_DOSSIER": str(Path(dossier) / "travail"),
            "ATELIER_CACHE": str(racine() / "build" / "cache"),
            "JUPYTER_PREFER_ENV_PATH": "1",
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        }
        with patch.dict(os.environ, reglages, clear=True):
            cahiers.executer(cahiers.corrige(numero), Path(dossier))
    return len(simulateur.requetes)


def main(numeros: list[str]) -> None:
    if inconnus := set(numeros) - set(cahiers.NUMEROS):
        sys.exit(f"Leçon inconnue : {min(inconnus)}. Choisissez parmi {' '.join(cahiers.NUMEROS)}.")
    appels = {numero: n for numero, n in publies().items() if numero in cahiers.NUMEROS}
    for numero in numeros or cahiers.NUMEROS:
        appels[numero] = compter(numero)
        print(f"{numero} : {appels[numero]}", flush=True)
        page = _TABLEAU.sub(en_tableau(appels), PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
