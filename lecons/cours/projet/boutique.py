"""Une fausse boutique, aux commandes fictives : aucun argent ne circule."""

from typing import Any

Commandes = dict[str, dict[str, Any]]


def fiche(
    prix: int,
    jours: int | None,
    client: str = "user",
    article: str = "Tabouret",
    sur_mesure: bool = False,
) -> dict[str, Any]:
    """Une commande. `jours` compte depuis la livraison, et vaut None si elle n'a pas eu lieu."""
    return dict(client=client, article=article, prix=prix, jours=jours, sur_mesure=sur_mesure)


# « user » est le nom sous lequel `adk web` vous connecte.
COMMANDES: Commandes = {
    "C-101": fiche(80, 5),
    "C-102": fiche(240, 31, article="Table basse"),
    "C-103": fiche(320, 12, article="Étagère", sur_mesure=True),
    "C-104": fiche(890, 200, article="Buffet"),
    "C-105": fiche(150, 800, article="Banc"),
    "C-106": fiche(60, None, article="Portemanteau"),
    "C-201": fiche(180, 3, client="malo", article="Berceau"),
}


class Boutique:
    def __init__(self, commandes: Commandes = COMMANDES) -> None:
        self._commandes = commandes
        # Ces trois attributs servent aux tests, pas à l'agent.
        self.virements: list[tuple[str, int]] = []
        self.transmissions: list[tuple[str, int]] = []
        self.en_panne = False

    def commande(self, numero: str) -> dict[str, Any] | None:
        """La commande qui porte exactement ce numéro, ou None."""
        return dict(self._commandes[numero]) if numero in self._commandes else None

    def rembourser(self, numero: str, euros: int) -> None:
        """Fait un virement, sans rien vérifier."""
        if self.en_panne:
            raise ConnectionError("Panne mise en scène : la banque ne répond pas.")
        self.virements.append((numero, euros))

    def transmettre(self, numero: str, euros: int) -> None:
        """Confie le dossier à un conseiller, sans rien payer."""
        self.transmissions.append((numero, euros))
