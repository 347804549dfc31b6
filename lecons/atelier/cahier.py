"""Ce qu'une leçon appelle en l'ouvrant et en la refermant."""

import logging
import warnings
from typing import TYPE_CHECKING

from IPython.display import display

from atelier import affichage, exercices, modeles
from atelier.cours import Cours, Lecon, code, cours_courant, writefile
from atelier.cours.courant import lecon_courante, ouvrir_la_lecon
from atelier.exercices import ipython, journal, juge, place, reponses_perdues
from atelier.exercices.notebook_enregistre import notebook_de, notebook_ouvert
from atelier.exercices.progression import dessiner_cours, dessiner_lecon
from atelier.socle.emplacements import racine
from atelier.socle.ramasse_miettes import espacer_les_collectes
from atelier.socle.reglages import ecarter_les_services_du_terminal, reglage

if TYPE_CHECKING:
    from google.adk.models.base_llm import BaseLlm

_NON = ("", "0", "non", "n", "no", "faux", "false", "off")


def demarrer(lecon: str, strict: bool = False, enregistrement: str = "") -> "BaseLlm":
    """Ouvre la leçon, annonce quel modèle répond et le renvoie.

    En mode `strict`, celui des corrigés, une validation qui échoue lève une exception et
    la progression n'est pas enregistrée. `enregistrement` est le chemin, dans
    `donnees/`, d'un fichier que la leçon rejoue là où le faux modèle aurait répondu.
    """
    espacer_les_collectes()
    cours = Cours(racine())
    ouvrir_la_lecon(cours, cours.lecon(lecon))
    code.installer(cours.code)
    writefile.proteger(cours.lecon(lecon))
    ecarter_les_services_du_terminal()
    exercices.regler(strict=strict)
    affichage.installer()
    _calmer_adk()
    modeles.plafond.remettre_a_zero()
    ipython.tenir_le_journal()
    if _chez_un_apprenant():
        _reprendre(cours, cours.lecon(lecon))
    modele = modeles.choisir_modele()
    if enregistrement and modeles.est_faux(modele.model):
        return modele_rejoue(enregistrement)
    display(affichage.encart(*modeles.presenter(modele)))
    return modele


def modele_rejoue(enregistrement: str) -> "BaseLlm":
    """Rejoue ce fichier de `donnees/`, quel que soit `MODEL`, et l'annonce."""
    from atelier.modeles.enregistrement import ModeleEnregistre
    from atelier.modeles.faux import ModeleFaux

    rejeu = ModeleEnregistre(cours_courant().donnees(enregistrement), ModeleFaux())
    display(affichage.encart(*rejeu.presenter()))
    return rejeu


def bilan(lecon: str) -> affichage.Vue:
    """Le score de l'apprenant sur une leçon, exercice par exercice."""
    finie = cours_courant().lecon(lecon)
    if _chez_un_apprenant() and finie == lecon_courante():
        place.retenir(finie.numero, au_bout=True)
    return dessiner_lecon(finie, juge.fiches_du_corrige())


def progression() -> affichage.Vue:
    """La progression de l'apprenant sur tout le cours."""
    return dessiner_cours()


def service_reel(besoin: str, *reglages: str) -> bool:
    """Vrai si tous ces réglages sont renseignés ; sinon, dit pourquoi la cellule est sautée."""
    absents = [nom for nom in reglages if reglage(nom).lower() in _NON]
    if absents:
        remede = f"Pour l'exécuter, renseignez {', '.join(absents)} dans le fichier .env."
        display(affichage.encart("Cellule sautée", f"Elle demande {besoin}. {remede}"))
    return not absents


def _chez_un_apprenant() -> bool:
    return journal.courant is not None and not juge.en_mode_strict()


def _reprendre(cours: Cours, lecon: Lecon) -> None:
    """Retient cette leçon, et montre les réponses validées que son notebook a perdues."""
    place.retenir(lecon.numero)
    fichier = notebook_ouvert() or notebook_de(cours, lecon)
    if perdus := reponses_perdues.exercices_perdus(lecon, fichier):
        titre = "Réponses déjà validées, absentes du notebook enregistré"
        display(reponses_perdues.montrer(titre, perdus))


def _calmer_adk() -> None:
    """Tait ce qui ferait double emploi : la pile d'une erreur que la trace montre déjà."""
    warnings.filterwarnings("ignore", message=r"\[EXPERIMENTAL\]")
    journal = logging.getLogger("google_adk")
    if not journal.handlers:
        sortie = logging.StreamHandler()
        sortie.addFilter(lambda ligne: not ligne.exc_info)
        journal.addHandler(sortie)
