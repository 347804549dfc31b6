"""Se connecter, se déconnecter, et savoir qui envoie une requête."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy.ext.asyncio import AsyncConnection

from . import limites
from .comptes import Compte, lire_un_compte, modifier, verifier_le_mot_de_passe
from .fichiers import TAILLE_MAX
from .jetons import DUREE, lire_un_jeton, signer_un_jeton

routes = APIRouter(prefix="/api")
UN_AN = 365 * 24 * 3600
# Argon2 est lent à dessein. Dans ses propres fils, il ne retient personne, et rien ne le retient.
FILS_D_ARGON2 = ThreadPoolExecutor(2)


class Identifiants(BaseModel, extra="forbid"):
    nom: str = Field(max_length=200)
    mot_de_passe: str = Field(max_length=200)


async def identifier(requete: Request) -> Compte:
    """La seule source du `user_id` : le cookie que le serveur a signé."""
    service = requete.app.state
    jeton = lire_un_jeton(requete.cookies.get("jeton", ""), service.secret)
    nom = jeton.get("sub")
    # La page dit quel nom elle affiche : un onglet resté ouvert n'agit pas pour la personne suivante.
    if nom and requete.headers.get("x-compte", nom) == nom:
        async with service.base.begin() as transaction:
            compte = await lire_un_compte(transaction, nom)
            if compte and compte.serie == jeton["serie"]:
                await limites.REQUETES.compter(transaction, nom)
                return compte
    raise HTTPException(401, "Connectez-vous pour continuer.")


Connecte = Annotated[Compte, Depends(identifier)]


def adresse_de(requete: Request) -> str:
    return requete.client.host if requete.client else ""


def provenance(requete: Request, compte: Compte) -> str:
    """L'empreinte y tient lieu de nom : un compte effacé n'y laisse rien qu'on puisse retrouver."""
    return f"{adresse_de(requete)} {compte.empreinte}"


async def compteurs_d_un_essai(
    connexion: AsyncConnection, requete: Request, nom: str, compte: Compte | None
) -> list[tuple[limites.Debit, str]]:
    """Un navigateur ou une adresse déjà entrés sous ce nom ne paient pas pour les essais des autres."""
    appareil = lire_un_jeton(requete.cookies.get("appareil", ""), requete.app.state.secret)
    if appareil.get("connu_de") == nom:
        return [(limites.ESSAIS, appareil["numero"])]
    adresse = adresse_de(requete)
    d_ici = (limites.ESSAIS, f"{adresse} {nom}")
    if compte and await limites.ENTREES.a_vu(connexion, provenance(requete, compte)):
        return [d_ici]
    return [(limites.ESSAIS_PAR_ADRESSE, adresse), (limites.ESSAIS_PAR_NOM, nom), d_ici]


def est_en_https(requete: Request) -> bool:
    """Croire ces en-têtes est sans risque : ils ne peuvent que rendre le cookie plus strict."""
    indices = [requete.headers.get(nom, "") for nom in ("origin", "x-forwarded-proto")]
    return any(indice.startswith("https") for indice in [requete.url.scheme, *indices])


@routes.post("/connexion", status_code=204)
async def se_connecter(identifiants: Identifiants, requete: Request, reponse: Response) -> None:
    service, nom = requete.app.state, identifiants.nom.strip().lower()
    async with service.base.begin() as transaction:
        compte = await lire_un_compte(transaction, nom)
        compteurs = await compteurs_d_un_essai(transaction, requete, nom, compte)
        for debit, qui in compteurs:
            await debit.compter(transaction, qui)
    juste = await asyncio.get_running_loop().run_in_executor(
        FILS_D_ARGON2, verifier_le_mot_de_passe, compte, identifiants.mot_de_passe
    )
    if not (compte and juste):
        raise HTTPException(401, "Nom ou mot de passe incorrect.")
    async with service.base.begin() as transaction:
        for debit, qui in compteurs:  # un essai réussi ne compte pas
            await debit.ajouter(transaction, qui, -1)
        await limites.ENTREES.ajouter(transaction, provenance(requete, compte), 1)
    for cookie, contenu, duree in [
        ("jeton", {"sub": nom, "serie": compte.serie}, DUREE),
        ("appareil", {"connu_de": nom, "numero": secrets.token_hex(16)}, UN_AN),
    ]:
        reponse.set_cookie(
            cookie,
            signer_un_jeton(contenu, service.secret, duree),
            max_age=duree,
            httponly=True,
            samesite="strict",
            secure=est_en_https(requete),
        )


@routes.post("/deconnexion", status_code=204)
async def se_deconnecter(compte: Connecte, requete: Request, reponse: Response) -> None:
    """Effacer le cookie ne suffit pas : une copie resterait valable jusqu'à son échéance."""
    async with requete.app.state.base.begin() as transaction:
        await modifier(transaction, compte.nom)
    reponse.delete_cookie("jeton")


@routes.get("/moi")
async def se_presenter(compte: Connecte, requete: Request) -> dict:
    runner = requete.app.state.runner
    modele = getattr(runner.agent, "model", "")  # un Workflow n'en a pas
    return {
        "nom": compte.nom,
        "responsable": compte.responsable,
        "application": runner.app_name,
        "description": runner.agent.description,
        "exemples": requete.app.state.exemples,
        "modele": getattr(modele, "model", modele),
        "limites": {"texte": limites.TEXTE_MAX, "octets": TAILLE_MAX, "page": limites.PAR_PAGE},
    }
