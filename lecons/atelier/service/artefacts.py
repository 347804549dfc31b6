"""Le service d'artefacts d'ADK, sur la table des fichiers : toute réplique les y retrouve."""

import time
from typing import Any

from google.adk.artifacts import BaseArtifactService
from google.adk.artifacts.base_artifact_service import ArtifactVersion, ensure_part
from google.genai import types
from sqlalchemy import ColumnElement, Row, Select, and_, delete, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from . import limites
from .base import en_lecture
from .fichiers import PieceRefusee
from .tables import comptes, fichiers

SANS_TYPE = "application/octet-stream"


async def verifier_la_place(connexion: AsyncConnection, personne: str, octets: int) -> None:
    pris = select(func.sum(fichiers.c.taille)).where(fichiers.c.personne == personne)
    if (await connexion.scalar(pris) or 0) + octets > limites.OCTETS_PAR_PERSONNE:
        raise PieceRefusee(
            f"Vos fichiers dépasseraient {limites.OCTETS_PAR_PERSONNE // 10**6} Mo. Supprimez des "
            "conversations qui en contiennent."
        )


def en_colonnes(partie: types.Part) -> dict[str, Any]:
    if (blob := partie.inline_data) and blob.data is not None:
        octets, genre, nom = blob.data, blob.mime_type or SANS_TYPE, blob.display_name
    elif partie.text is not None:
        octets, genre, nom = partie.text.encode(), None, None
    else:
        raise ValueError("Un artefact doit porter des octets (inline_data) ou un texte.")
    return {"octets": octets, "taille": len(octets), "type": genre, "nom_affiche": nom}


def designer(user_id: str, filename: str, session_id: str | None = None) -> dict[str, str]:
    """Un fichier `user:`, ou sans session, appartient à toutes les conversations de la personne."""
    if session_id is None or filename.startswith("user:"):
        return {"personne": user_id, "session": "", "nom": f"user:{filename.removeprefix('user:')}"}
    return {"personne": user_id, "session": session_id, "nom": filename}


def ses_versions(app_name: str, **fichier: Any) -> ColumnElement[bool]:
    """Une base ne sert qu'une application : `app_name` ne distingue rien."""
    return and_(*(fichiers.c[cle] == valeur for cle, valeur in designer(**fichier).items()))


class Artefacts(BaseArtifactService):
    """`ou` reçoit ce par quoi ADK désigne un fichier : app_name, user_id, session_id, filename."""

    def __init__(self, base: AsyncEngine) -> None:
        self.base = base

    async def lire(self, requete: Select) -> list[Row]:
        async with en_lecture(self.base) as connexion:
            return list(await connexion.execute(requete))

    async def save_artifact(
        self, *, artifact: Any, custom_metadata: dict[str, Any] | None = None, **ou: Any
    ) -> int:
        ligne = designer(ou["user_id"], ou["filename"], ou.get("session_id"))
        contenu = en_colonnes(ensure_part(artifact))
        async with self.base.begin() as transaction:
            # Le compte sert de verrou : deux envois ne prennent ni la même place ni la même version.
            compte = select(comptes.c.nom).where(comptes.c.nom == ou["user_id"])
            (await transaction.execute(compte.with_for_update())).one()
            await verifier_la_place(transaction, ou["user_id"], contenu["taille"])
            suivante = select(func.max(fichiers.c.version) + 1).where(ses_versions(**ou))
            version = await transaction.scalar(suivante) or 0
            fiche = {"version": version, "date": time.time(), "metadonnees": custom_metadata or {}}
            await transaction.execute(insert(fichiers), ligne | contenu | fiche)
        return version

    async def load_artifact(self, *, version: int | None = None, **ou: Any) -> types.Part | None:
        if not (fiche := await self.get_artifact_version(version=version, **ou)):
            return None
        requete = select(fichiers).where(ses_versions(**ou), fichiers.c.version == fiche.version)
        for ligne in await self.lire(requete):
            if ligne.type is None:
                return types.Part(text=ligne.octets.decode())
            if ligne.octets or ligne.type != SANS_TYPE:  # sinon, un retour en arrière l'a retiré
                blob = types.Blob(
                    data=ligne.octets, mime_type=ligne.type, display_name=ligne.nom_affiche
                )
                return types.Part(inline_data=blob)
        return None

    async def versions_par_nom(self, personne: str, session: str | None) -> dict[str, list[int]]:
        requete = select(fichiers.c.nom, fichiers.c.version).where(
            fichiers.c.personne == personne, fichiers.c.session.in_(["", session or ""])
        )
        versions: dict[str, list[int]] = {}
        for nom, version in sorted(await self.lire(requete)):
            versions.setdefault(nom, []).append(version)
        return versions

    async def list_artifact_keys(
        self, *, app_name: str, user_id: str, session_id: str | None = None
    ) -> list[str]:
        return list(await self.versions_par_nom(user_id, session_id))

    async def list_artifact_versions(self, **ou: Any) -> list[ArtifactVersion]:
        colonnes = fichiers.c["version", "type", "date", "metadonnees"]
        requete = select(*colonnes).where(ses_versions(**ou)).order_by(fichiers.c.version)
        return [
            ArtifactVersion(
                version=ligne.version,
                canonical_uri=f"base:{ou['filename']}/{ligne.version}",
                custom_metadata=ligne.metadonnees,
                create_time=ligne.date,
                mime_type=ligne.type,
            )
            for ligne in await self.lire(requete)
        ]

    async def list_versions(self, **ou: Any) -> list[int]:
        return [fiche.version for fiche in await self.list_artifact_versions(**ou)]

    async def get_artifact_version(
        self, *, version: int | None = None, **ou: Any
    ) -> ArtifactVersion | None:
        fiches = await self.list_artifact_versions(**ou)
        return next((f for f in reversed(fiches) if version in (None, f.version)), None)

    async def delete_artifact(self, **ou: Any) -> None:
        async with self.base.begin() as transaction:
            await transaction.execute(delete(fichiers).where(ses_versions(**ou)))
