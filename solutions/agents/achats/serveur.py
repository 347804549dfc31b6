"""Le serveur MCP des fournisseurs (fictifs) d'Atelier Nord.

Lancé par `python serveur.py`, il sert n'importe quel client par son entrée et sa sortie standard.
"""

from typing import Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from atelier.cours.voisins import importer_voisin

dossiers = importer_voisin(__file__, "fournisseurs.dossiers")
charger_dossier, fournisseurs_connus = dossiers.charger_dossier, dossiers.fournisseurs_connus
identifier, mots, ecrire_la_valeur = dossiers.identifier, dossiers.mots, dossiers.ecrire_la_valeur

COMMANDES: list[dict] = []  # un carnet fictif : rien ne part chez personne


def lister_fournisseurs() -> dict:
    """Donne les identifiants des fournisseurs d'Atelier Nord."""
    return {"fournisseurs": fournisseurs_connus()}


def reconnaitre(fournisseur: str) -> str:
    """L'identifiant qui s'écrit ainsi, aux majuscules et aux accents près."""
    connus = fournisseurs_connus()
    for nom in connus:
        if mots(nom) == mots(fournisseur):
            return nom
    raise ToolError(f"« {fournisseur} » est inconnu. Choisis parmi {', '.join(connus)}.")


def ouvrir(fournisseur: str) -> dict:
    try:
        return charger_dossier(reconnaitre(fournisseur))
    except ValueError as erreur:
        raise ToolError(str(erreur)) from erreur


def lire_rubrique(
    fournisseur: str, rubrique: Literal["registre", "finances", "reputation"]
) -> dict:
    """Lit une rubrique du dossier d'un fournisseur, désigné par son identifiant."""
    contenu = ouvrir(fournisseur).get(rubrique)
    if not isinstance(contenu, dict):
        raise ToolError(f"La rubrique {rubrique} manque dans {fournisseur}.json.")
    return contenu


def passer_commande(fournisseur: str, objet: str, montant: float) -> dict:
    """Passe une commande ferme à un fournisseur. Le montant est en euros."""
    fournisseur = reconnaitre(fournisseur)
    ouvrir(fournisseur)
    if not 0 < montant < float("inf"):
        raise ToolError("Le montant doit être un nombre positif.")
    COMMANDES.append({"fournisseur": fournisseur, "objet": objet, "montant": montant})
    return {"numero": len(COMMANDES)} | COMMANDES[-1]


def construire_serveur() -> MCPServer:
    serveur = MCPServer("fournisseurs", log_level=None)
    for outil in (lister_fournisseurs, lire_rubrique, passer_commande):
        serveur.add_tool(outil)
    return serveur


if __name__ == "__main__":
    construire_serveur().run("stdio")
