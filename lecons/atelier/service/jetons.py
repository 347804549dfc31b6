"""Les jetons que garde un navigateur : un nom et une échéance, signés par le serveur."""

import os
import time

import jwt
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncEngine

from .base import en_lecture
from .tables import reglages

DUREE = 8 * 3600  # en secondes : une journée de travail


class SecretRefuse(ValueError):
    """Le secret est trop court pour signer quoi que ce soit."""


async def lire_le_secret(base: AsyncEngine) -> str:
    """Le réglage `SECRET_DE_CONNEXION` ; sinon, le secret tiré à la création de la base."""
    if secret := os.environ.get("SECRET_DE_CONNEXION", "").strip():
        if len(secret) < 32:
            raise SecretRefuse(
                "Le secret de connexion a moins de 32 caractères. Supprimez le réglage "
                "SECRET_DE_CONNEXION : le service en tirera un au hasard."
            )
        return secret
    async with en_lecture(base) as connexion:
        lu = await connexion.execute(select(reglages.c.valeur).where(reglages.c.nom == "secret"))
        return lu.scalar_one()


def signer_un_jeton(contenu: dict[str, str], secret: str, duree: int = DUREE) -> str:
    return jwt.encode({**contenu, "exp": int(time.time()) + duree}, secret, algorithm="HS256")


def lire_un_jeton(jeton: str, secret: str) -> dict[str, str]:
    """Son contenu ; rien s'il est faux ou périmé."""
    try:
        return jwt.decode(jeton, secret, algorithms=["HS256"], options={"require": ["exp"]})
    except jwt.InvalidTokenError:
        return {}
