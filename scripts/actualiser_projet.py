"""`python -m scripts.actualiser_projet` : épingle les paquets d'`atelier nouveau` aux versions du cours."""

from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from atelier.creation.projet import GABARIT
from atelier.socle.emplacements import racine
from atelier.socle.fichiers import ecrire_sans_risque

VERSIONS = GABARIT / "requirements.txt.txt"
DEPENDANCES = (
    "google-adk[openai]",
    "alembic",
    "argon2-cffi",
    "asyncpg",
    "charset-normalizer",
    "opentelemetry-exporter-otlp-proto-http",
    "pyjwt",
    "pypdf",  # pour l'outil qui lit une pièce jointe, que l'on reprend du cours
    "pytest",
    "sqlalchemy[asyncio]",
)
_EN_TETE = "# Les paquets du projet et ceux qu'ils demandent, aux versions essayées ensemble.\n"
_SYSTEMES = {"linux": "Linux", "darwin": "Darwin", "win32": "Windows"}


def epingler() -> str:
    utiles = _avec_leurs_dependances()
    lignes = (racine() / "requirements.txt").read_text(encoding="utf-8").splitlines()
    epingles = [ligne for ligne in lignes if ligne.partition("==")[0] in utiles]
    return _EN_TETE + "\n".join(epingles) + "\n"


def _avec_leurs_dependances() -> set[str]:
    vus: set[tuple[str, str]] = set()
    a_voir = [Requirement(texte) for texte in DEPENDANCES]
    while a_voir:
        paquet = a_voir.pop()
        nom = canonicalize_name(paquet.name)
        for option in {"", *paquet.extras}:
            if (nom, option) not in vus:
                vus.add((nom, option))
                a_voir += [d for d in _demandes(nom) if _sert(d, option)]
    return {nom for nom, _ in vus}


def _demandes(nom: str) -> list[Requirement]:
    try:
        return [Requirement(texte) for texte in metadata.requires(nom) or []]
    except metadata.PackageNotFoundError:  # il ne s'installe que sur un autre système
        return []


def _sert(demande: Requirement, option: str) -> bool:
    """Sur l'un des trois systèmes, et avec le plus ancien Python du cours, quel que soit le nôtre."""
    commun = {"extra": option, "python_version": "3.11", "python_full_version": "3.11.0"}
    return not demande.marker or any(
        demande.marker.evaluate(commun | {"sys_platform": court, "platform_system": long})
        for court, long in _SYSTEMES.items()
    )


if __name__ == "__main__":
    ecrire_sans_risque(VERSIONS, epingler().encode())
