"""Ce qu'une personne peut demander au service : quelle taille, et à quel rythme."""

import hashlib
import math
import time
from dataclasses import dataclass

from fastapi import HTTPException
from sqlalchemy import delete, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from .fichiers import TAILLE_MAX
from .tables import compteurs

TEXTE_MAX = 20_000  # en caractères
PIECES_MAX = 5
CORPS_MAX = TAILLE_MAX + 200_000  # en octets : toutes les pièces d'un message, et son texte
OCTETS_PAR_PERSONNE = 200_000_000  # tous ses fichiers
APPELS_MAX = 20  # appels au modèle pour un seul message, ou après une décision
DUREE_MAX = 900  # en secondes, pour un tour
PAR_PAGE = 50  # lignes d'une liste

# Une seule instruction, que lisent SQLite et PostgreSQL : deux répliques ne perdent aucun passage.
AJOUTER = text("""
    INSERT INTO service_compteurs AS c (cle, nombre, fin) VALUES (:cle, :nombre, :fin)
    ON CONFLICT (cle) DO UPDATE SET
        nombre = CASE WHEN c.fin > :maintenant THEN c.nombre ELSE 0 END + excluded.nombre,
        fin = CASE WHEN c.fin > :maintenant THEN c.fin ELSE excluded.fin END
    RETURNING nombre, fin
""")


@dataclass
class Debit:
    """Laisse passer `maximum` demandes par clé, dans les `periode` secondes qui suivent la première."""

    nom: str
    maximum: int
    periode: int = 60

    def cle(self, qui: str) -> str:
        """Une empreinte : ce qu'on tape dans le champ du nom est parfois un mot de passe."""
        return hashlib.sha256(ascii([self.nom, qui]).encode()).hexdigest()

    async def a_vu(self, connexion: AsyncConnection, qui: str) -> bool:
        return bool(await connexion.scalar(select(compteurs.c.nombre).filter_by(cle=self.cle(qui))))

    async def ajouter(self, transaction: AsyncConnection, qui: str, nombre: int) -> int:
        """Renvoie les secondes à attendre si le maximum est dépassé ; sinon, 0."""
        maintenant = time.time()
        valeurs = {"cle": self.cle(qui), "nombre": nombre, "fin": maintenant + self.periode}
        total, fin = (
            await transaction.execute(AJOUTER, valeurs | {"maintenant": maintenant})
        ).one()
        return math.ceil(fin - maintenant) if total > self.maximum else 0

    async def compter(self, transaction: AsyncConnection, qui: str) -> None:
        """Un refus annule la transaction : il ne compte pas."""
        if attente := await self.ajouter(transaction, qui, 1):
            delai = f"{attente} s" if attente < 120 else f"{math.ceil(attente / 60)} min"
            message = f"Trop {self.nom} en peu de temps. Réessayez dans {delai}."
            raise HTTPException(429, message, headers={"Retry-After": str(attente)})


# Par personne.
REQUETES = Debit("de requêtes", 300)
MESSAGES = Debit("de messages", 20)
MESSAGES_REFUSES = Debit("de messages refusés", 20)
APPELS_AU_MODELE = Debit("d'appels au modèle", 500, periode=3600)
# Les connexions manquées : voir `connexion.py`.
ESSAIS = Debit("d'essais de ce mot de passe", 20, periode=300)
ESSAIS_PAR_NOM = Debit("d'essais sous ce nom", 100, periode=300)
ESSAIS_PAR_ADRESSE = Debit("d'essais depuis cette adresse", 300, periode=300)
# Les connexions réussies ne sont pas limitées : ce compteur retient seulement d'où elles viennent.
ENTREES = Debit("d'entrées", 0, periode=90 * 24 * 3600)


async def oublier_les_compteurs_echus(transaction: AsyncConnection) -> None:
    echus = select(compteurs.c.cle).where(compteurs.c.fin < time.time())
    libres = echus.with_for_update(skip_locked=True)
    await transaction.execute(delete(compteurs).where(compteurs.c.cle.in_(libres)))
