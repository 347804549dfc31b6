"""Le contrôle du modèle local. Il ne lance pas son serveur."""

from collections.abc import Iterator

from atelier.diagnostic.constat import Constat
from atelier.modeles import plafond
from atelier.modeles.recommandation import PANNEAU, PRENDRE_UN_VRAI_MODELE
from atelier.socle.erreurs import ErreurAtelier


def controler(nom: str) -> Iterator[Constat]:
    from atelier.modeles.local import inventaire, programmes, serveur

    modele = inventaire.trouver(nom)
    serveur.verifier_les_prealables(modele)
    inventaire.verifier(modele)
    if not programmes.fonctionnent():
        raise ErreurAtelier(f"llama.cpp ne démarre plus : lancez « {modele.commande} ».")
    if en_marche := serveur.en_marche(modele.nom):
        etat = f"Son serveur tourne ({en_marche.url})."
    else:
        serveur.verifier_la_memoire(modele)
        etat = "Son serveur démarrera au premier appel."
    yield Constat(
        "ok",
        f"local/{modele.nom}, sur cette machine, intact : ni clé, ni réseau, ni facture ; "
        f"{plafond.maximum()} appels au plus par notebook. {modele.aptitudes} {etat} "
        "L'option --modele l'essaie.",
    )


def proposer() -> str:
    """Pour qui s'en tient au faux modèle."""
    from atelier.modeles.local import inventaire

    if inventaire.installes():
        return (
            f"Un vrai modèle est installé : choisissez local/{inventaire.trouver().nom} {PANNEAU}."
        )
    return f"Pour un vrai modèle sans clé, {PRENDRE_UN_VRAI_MODELE}."
