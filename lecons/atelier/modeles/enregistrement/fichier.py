"""Le fichier d'un enregistrement."""

import json
from datetime import date
from pathlib import Path
from typing import Any

from filelock import FileLock
from google.adk.models import LlmCapabilities
from google.adk.models.llm_response import LlmResponse
from pydantic import BaseModel, Field, ValidationError, field_validator

from atelier.socle.erreurs import ErreurAtelier, situer
from atelier.socle.fichiers import decoder, ecrire_sans_risque

FORMAT = 1
_REMEDE = "Reprenez-le d'une copie intacte, ou supprimez-le pour l'enregistrer de nouveau."

# Ce qu'un appel a donné : une réponse, ou plusieurs quand un flux en a livré plusieurs.
Tirage = list[dict[str, Any]]


def reponses(tirage: Tirage) -> list[LlmResponse]:
    # Seul le passage par du JSON rend leurs octets aux champs écrits en base 64.
    return [LlmResponse.model_validate_json(json.dumps(reponse)) for reponse in tirage]


def cle(requete: dict[str, Any]) -> str:
    """Plus stricte que `==`, qui confond 1 et `True` et ignore l'ordre des champs d'un schéma."""
    return json.dumps(requete)


class Echange(BaseModel):
    requete: dict[str, Any]
    tirages: list[Tirage] = Field(min_length=1)

    @field_validator("tirages")
    @classmethod
    def _lisibles(cls, tirages: list[Tirage]) -> list[Tirage]:
        if not all(map(reponses, tirages)):
            raise ValueError("tirage vide")
        return tirages


class Enregistrement(BaseModel):
    format: int = FORMAT
    modele: str = Field(min_length=1)
    cree_le: date
    capacites: LlmCapabilities  # ADK compose ses requêtes d'après elles
    echanges: list[Echange]

    def tirages(self, requete: dict[str, Any]) -> list[Tirage]:
        """La liste, modifiable, de ceux de cette requête ; vide si elle est inconnue."""
        voulue = cle(requete)
        memes = (e for e in self.echanges if e.requete == requete and cle(e.requete) == voulue)
        return next((echange.tirages for echange in memes), [])

    def exiger_le_modele(self, nom: str, fichier: Path) -> None:
        if nom != self.modele:
            raise ErreurAtelier(
                f"{situer(fichier)} contient les réponses de {self.modele}, et non de {nom} : "
                "donnez un autre fichier à ce modèle, ou supprimez celui-ci pour le refaire."
            )


def lire(fichier: Path) -> Enregistrement | None:
    """`None` si le fichier n'existe pas encore."""
    try:
        contenu = json.loads(decoder(fichier.read_bytes()))
    except FileNotFoundError:
        return None
    except OSError as erreur:
        raise ErreurAtelier(
            f"L'enregistrement {situer(fichier)} ne s'ouvre pas ({erreur.strerror}) : "
            "indiquez un fichier .json que vous avez le droit de lire."
        ) from None
    except json.JSONDecodeError as erreur:
        raise ErreurAtelier(
            f"{situer(fichier, erreur.lineno)} : cet enregistrement est abîmé, ce n'est plus du "
            f"JSON. {_REMEDE}"
        ) from None
    version = contenu.get("format") if isinstance(contenu, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise ErreurAtelier(
            f"{situer(fichier)} vient d'une version plus récente d'atelier : mettez-le à jour."
        )
    if version != FORMAT or "echanges" not in contenu:
        raise ErreurAtelier(
            f"{situer(fichier)} n'est pas un enregistrement : indiquez un autre fichier."
        )
    try:
        return Enregistrement.model_validate(contenu)
    except ValidationError as erreur:
        lieu = " › ".join(map(str, erreur.errors()[0]["loc"]))
        raise ErreurAtelier(
            f"{situer(fichier)} : cet enregistrement est abîmé, à l'endroit « {lieu} ». {_REMEDE}"
        ) from None


def ajouter(
    fichier: Path, modele: str, capacites: LlmCapabilities, requete: dict[str, Any], tirage: Tirage
) -> Enregistrement:
    """Ajoute un tirage au fichier, et renvoie tout ce qu'il contient alors."""
    try:
        fichier.parent.mkdir(parents=True, exist_ok=True)
        # Le verrou couvre la lecture et l'écriture : deux tests en parallèle ne s'écrasent pas.
        with FileLock(fichier.with_name(f".{fichier.name}.lock"), timeout=30):
            contenu = lire(fichier) or Enregistrement(
                modele=modele, cree_le=date.today(), capacites=capacites, echanges=[]
            )
            contenu.exiger_le_modele(modele, fichier)
            if connus := contenu.tirages(requete):
                connus.append(tirage)
            else:
                contenu.echanges.append(Echange(requete=requete, tirages=[tirage]))
            ecrire_sans_risque(fichier, f"{contenu.model_dump_json(indent=1)}\n".encode())
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible d'écrire l'enregistrement {situer(fichier)} ({erreur.strerror or erreur}) : "
            "choisissez un dossier où vous pouvez écrire, et où il reste de la place."
        ) from None
    return contenu
