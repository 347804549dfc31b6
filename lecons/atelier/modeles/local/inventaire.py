"""Les modèles installés. Un modèle ne l'est que par sa fiche, écrite quand tout le reste a réussi."""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from platformdirs import user_data_path
from pydantic import TypeAdapter

from atelier.modeles.local.offre import DEPOTS_RETIRES, OFFRES, Offre
from atelier.modeles.recommandation import LOCAL, PANNEAU
from atelier.socle.emplacements import racine
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import ecrire_sans_risque
from atelier.socle.reglages import reglage

REGLAGE = "ATELIER_MODELES"


@dataclass(frozen=True)
class Installe:
    nom: str
    fichier: str  # relatif au dossier des modèles ; absolu pour un fichier de l'utilisateur
    octets: int
    sha256: str
    date: float = 0

    @property
    def chemin(self) -> Path:
        return dossier() / self.fichier

    @property
    def commande(self) -> str:
        """Celle qui le réinstalle."""
        return f"atelier modele installer {self.nom}"

    @property
    def offre(self) -> Offre | None:
        """Aucune pour un fichier de l'utilisateur, ni pour un modèle qui n'est plus proposé."""
        return None if self.sha256 in DEPOTS_RETIRES else OFFRES.get(self.nom)

    @property
    def depot(self) -> str:
        """Vide pour un fichier de l'utilisateur."""
        return self.offre.depot if self.offre else DEPOTS_RETIRES.get(self.sha256, "")

    @property
    def aptitudes(self) -> str:
        return self.offre.aptitudes if self.offre else "Il n'a pas été essayé avec ce cours."

    @property
    def memoire(self) -> int:
        """Pour un modèle hors de l'offre, seule la part de ses poids est connue."""
        return self.offre.memoire if self.offre else self.octets


def dossier() -> Path:
    """Hors du cours, pour servir à tous ses exemplaires et survivre à une réinstallation."""
    if choisi := reglage(REGLAGE):
        return racine() / os.path.expanduser(choisi)
    return user_data_path("atelier-adk", appauthor=False) / "modeles"


def installes() -> dict[str, Installe]:
    """Du plus ancien au plus récent."""
    modeles = []
    for fiche in dossier().glob("*.fiche.json"):
        with suppress(OSError, ValueError):  # sans fiche lisible, il est à réinstaller
            modeles.append(TypeAdapter(Installe).validate_json(fiche.read_bytes(), strict=True))
    return {modele.nom: modele for modele in sorted(modeles, key=lambda modele: modele.date)}


def inscrire(modele: Installe) -> None:
    fiche = asdict(replace(modele, date=time.time()))
    ecrire_sans_risque(_fiche(modele.nom), json.dumps(fiche, indent=1).encode())


def rayer(nom: str) -> None:
    _fiche(nom).unlink(missing_ok=True)


def _fiche(nom: str) -> Path:
    return dossier() / f"{nom}.fiche.json"


def trouver(nom: str = "") -> Installe:
    """Le modèle de ce nom ; sans nom, le dernier installé, mais jamais `petit` à la place de `grand`."""
    modeles = installes()
    if not nom and LOCAL in modeles and modeles[LOCAL].offre:
        modeles.pop("petit", None)
    cherche = nom.lower() or next(reversed(modeles), LOCAL)
    if cherche in modeles:
        return modeles[cherche]
    if cherche in OFFRES:
        raise ErreurAtelier(
            f"Le modèle local « {cherche} » n'est pas installé : installez-le, ou revenez au faux "
            f"modèle, {PANNEAU}. Dans un terminal : « atelier modele installer {cherche} »."
        )
    raise ErreurAtelier(
        f"Aucun modèle local ne s'appelle « {nom} » (installés : "
        f"{', '.join(modeles) or 'aucun'}). Pour un fichier GGUF à vous, lancez d'abord "
        "« atelier modele installer FICHIER.gguf »."
    )


def empreinte(fichier: Path) -> str:
    with fichier.open("rb") as flux:
        return hashlib.file_digest(flux, "sha256").hexdigest()


def verifier(modele: Installe) -> None:
    """llama.cpp chargerait sans rien dire des poids abîmés : le fichier est relu en entier."""
    try:
        if empreinte(modele.chemin) == modele.sha256:
            return
        cause = "est abîmé, ou a changé depuis son installation"
    except FileNotFoundError:
        cause = "a disparu"
    except OSError as erreur:
        cause = f"est illisible ({erreur.strerror})"
    raise ErreurAtelier(
        f"{modele.chemin} {cause} : choisissez de nouveau ce modèle {PANNEAU}, ou lancez "
        f"« {modele.commande} »."
    )
