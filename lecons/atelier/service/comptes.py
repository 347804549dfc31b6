"""Les comptes : pour chaque nom, un rôle et l'empreinte d'un mot de passe."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from google.adk.runners import Runner
from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from .ancien_dossier import SAUVEGARDE, effacer_de_la_sauvegarde
from .approbations import COMPTE_RETIRE, annuler
from .base import en_exclusivite, en_lecture, sur_la_base
from .migration import migrer
from .sessions import effacer_une_personne, ouvrir_les_sessions
from .tables import comptes, conversations, demandes, fichiers
from .vers_postgresql import SQLITE

HACHEUR = PasswordHasher()
NOM = re.compile(r"[a-z0-9][a-z0-9_.-]{0,39}")


class CompteRefuse(ValueError):
    """Le message dit pourquoi, et quoi faire."""


@dataclass
class Compte:
    nom: str
    responsable: bool
    empreinte: str | None  # aucune si le compte est retiré
    serie: str  # recopiée dans chaque jeton : en changer annule tous ceux du compte


async def lire_un_compte(connexion: AsyncConnection, nom: str) -> Compte | None:
    if not NOM.fullmatch(nom):
        return None
    ligne = (await connexion.execute(select(comptes).where(comptes.c.nom == nom))).first()
    return Compte(*ligne) if ligne else None


def verifier_le_mot_de_passe(compte: Compte | None, mot_de_passe: str) -> bool:
    if not (compte and compte.empreinte):
        HACHEUR.hash(mot_de_passe)  # aussi long qu'un vrai essai : la durée ne trahit aucun nom
        return False
    try:
        return HACHEUR.verify(compte.empreinte, mot_de_passe)
    except VerifyMismatchError:
        return False


async def modifier(transaction: AsyncConnection, nom: str, **valeurs: object) -> None:
    """Annule aussi tous les jetons du compte."""
    ordre = update(comptes).where(comptes.c.nom == nom)
    await transaction.execute(ordre.values(serie=secrets.token_hex(16), **valeurs))


def ajouter_un_compte(
    dossier: Path,
    nom: str,
    mot_de_passe: str,
    *,
    responsable: bool | None = None,
    remplacer: bool = False,
    rouvrir: bool = False,
) -> Compte:
    """Sans `responsable`, un compte remplacé garde son rôle, et un autre est ordinaire."""
    if not NOM.fullmatch(nom):
        raise CompteRefuse(
            "Écrivez le nom en 40 caractères au plus : une minuscule sans accent ou un chiffre, "
            "puis d'autres, des points ou des tirets."
        )
    if not 12 <= len(mot_de_passe) <= 200:
        raise CompteRefuse("Choisissez un mot de passe de 12 à 200 caractères.")
    empreinte = HACHEUR.hash(mot_de_passe)

    async def inscrire(base: AsyncEngine) -> Compte:
        await migrer(base, dossier)
        async with en_exclusivite(base) as transaction:
            ancien = await lire_un_compte(transaction, nom)
            if ancien and ancien.empreinte and not remplacer:
                raise CompteRefuse(
                    f"Le compte {nom} existe déjà. Pour changer son mot de passe, ajoutez "
                    "--remplacer."
                )
            if ancien and not ancien.empreinte and not rouvrir:
                raise CompteRefuse(
                    f"Les données d'un compte retiré portent le nom {nom}. Si c'est la même "
                    f"personne, ajoutez --rouvrir. Sinon, prenez un autre nom, ou « effacer {nom} »."
                )
            role = bool(ancien and ancien.responsable) if responsable is None else responsable
            compte = Compte(nom, role, empreinte, secrets.token_hex(16))
            await transaction.execute(delete(comptes).where(comptes.c.nom == nom))
            await transaction.execute(insert(comptes), vars(compte))
            return compte

    return sur_la_base(dossier, inscrire)


async def retirer(base: AsyncEngine, nom: str) -> None:
    """Ferme le compte et annule ses demandes. Ses données restent, et son nom avec elles."""
    async with base.begin() as transaction:
        if await lire_un_compte(transaction, nom) is None:
            raise CompteRefuse(f"Aucun compte ne s'appelle {nom}.")
        await modifier(transaction, nom, empreinte=None, responsable=False)
        await annuler(transaction, demandes.c.demandeur == nom, COMPTE_RETIRE)


async def effacer(base: AsyncEngine, runner: Runner, dossier: Path, nom: str) -> None:
    """Le nom ne se libère qu'à la fin : interrompu, l'effacement se relance."""
    await retirer(base, nom)
    async with en_lecture(base) as connexion:
        ouvertes = select(demandes.c.appel).filter_by(demandeur=nom, fin=None)
        if await connexion.scalar(ouvertes):
            raise CompteRefuse(
                f"Le compte {nom} est retiré, mais pas effacé : l'issue d'une de ses demandes n'est "
                "pas connue. Faites-la vérifier par un responsable, sur la page, puis recommencez."
            )
    effacer_de_la_sauvegarde(dossier, nom)
    if (dossier / SAUVEGARDE / SQLITE).exists():
        async with ouvrir_les_sessions(dossier / SAUVEGARDE, adresse="") as copie:
            await vider(copie.db_engine, Runner(app=runner.app, session_service=copie), nom)
    await vider(base, runner, nom)


async def vider(base: AsyncEngine, runner: Runner, nom: str) -> None:
    await effacer_une_personne(runner, nom)
    async with base.begin() as transaction:
        for a_elle in (
            comptes.c.nom,
            fichiers.c.personne,
            conversations.c.personne,
            demandes.c.demandeur,
        ):
            await transaction.execute(delete(a_elle.table).where(a_elle == nom))
