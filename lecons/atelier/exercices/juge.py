"""`valider`, et le jugement d'une réponse qu'il affiche."""

import builtins
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from random import Random
from typing import Any, NoReturn

from atelier.affichage import encart
from atelier.cours import Cours, cours_courant
from atelier.cours.courant import dans_la_lecon
from atelier.exercices import journal, place, progression, registre, reponses, reponses_perdues
from atelier.exercices.causes import AWAIT_OUBLIE, situer
from atelier.exercices.epreuve import Ecart, Epreuve, PremierEchec, ReponseAbsente
from atelier.exercices.surveillance import Fil, SortieBornee
from atelier.exercices.tentative import Tentative
from atelier.exercices.verdict import Arret, Cas, Cause, Fait, ValidationEchouee, Verdict
from atelier.modeles import imposer_le_faux
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.reglages import reglage

A_ECRIRE, INTERROMPUE = Arret.A_ECRIRE, Arret.INTERROMPUE
_strict = False
# Un corrigé ne touche pas à la progression : son bilan ne compte que ses propres validations.
_fiches_du_corrige: dict[str, Any] = {}


def regler(strict: bool) -> None:
    global _strict
    _strict = strict


def en_mode_strict() -> bool:
    """Vrai pour un corrigé ou une copie : un échec lève une exception, et rien n'est enregistré."""
    # nbgrader ne retire les points d'une cellule que si elle lève une exception.
    return _strict or reglage("ATELIER_STRICT") == "1" or bool(reglage("NBGRADER_EXECUTION"))


def fiches_du_corrige() -> dict[str, Any] | None:
    return _fiches_du_corrige if _strict else None


def valider(identifiant: str, espace: dict[str, Any] | None = None) -> Fait:
    """Vérifie une réponse, la garde, affiche le verdict et enregistre la progression.

    `espace` contient les noms de la réponse : `globals()`, par défaut ceux de l'appelant.
    """
    from IPython.display import display

    if espace is None:
        espace = sys._getframe(1).f_globals
    if not isinstance(espace, dict):
        raise ErreurAtelier(
            f'valider lit lui-même votre réponse : valider("{identifiant}", globals()).'
        )
    exercice, noyau = cours_courant().exercices.get(identifiant), journal.courant
    tentative = (
        Tentative(exercice, noyau) if exercice and noyau and noyau.espace is espace else None
    )
    reponse = tentative.reponse() if tentative and not en_mode_strict() else None
    # Avant de la juger : elle peut tuer le noyau.
    avis = reponses.garder(identifiant, reponse) if reponse else []
    verdict = _juger_la_tentative(identifiant, espace, tentative)
    if en_mode_strict():
        display(verdict.vue())
        _fiches_du_corrige[identifiant] = {"reussi": verdict.reussi}
        if not verdict.reussi:
            raise ValidationEchouee(str(verdict))
        return Fait()
    if reponse and verdict.reussi:
        avis = reponses.garder(identifiant, replace(reponse, reussie=True))
    intacte = bool(tentative) and not reponse and not verdict.reussi
    if not intacte and verdict.arret not in (A_ECRIRE, Arret.A_EXECUTER):
        echec = next((cas.resume for cas in verdict.manques), "")
        avis += progression.enregistrer(identifiant, verdict.reussi, echec)
    if exercice and reponse:
        place.retenir(exercice.lecon)
    # En dernier : ce que l'apprenant a vu est déjà sur le disque.
    explication = tentative.explication if tentative else None
    display(verdict.vue(), metadata=explication.metadonnees if explication else None)
    display(*(encart("Progression", texte) for texte in avis))
    if exercice and intacte and reponses.lire(identifiant):
        display(reponses_perdues.montrer("Vous aviez déjà travaillé cet exercice", [exercice]))
    return Fait()


def _juger_la_tentative(
    identifiant: str, espace: dict[str, Any], tentative: Tentative | None
) -> Verdict:
    graine = reglage("ATELIER_GRAINE", "0")
    if not tentative:
        return juger(identifiant, espace, graine)
    if obstacle := tentative.obstacle():
        return obstacle
    with tentative.sans_les_perimes():
        verdict = juger(identifiant, espace, graine)
    return tentative.preciser(verdict)


def juger(
    identifiant: str,
    espace: dict[str, Any],
    graine: int | str | Random = 0,
    *,
    cours: Cours | None = None,
    secrets: registre.Controle | None = None,
    secrets_malgre_un_echec: bool = False,
    jusqu_au_premier_echec: bool = False,
) -> Verdict:
    """Le verdict sur une réponse, sans rien afficher ni enregistrer.

    `secrets` joue d'autres cas après ceux de la validation, et ils comptent autant qu'eux.
    """
    cours = cours or cours_courant()
    validation = registre.trouver(identifiant, cours)
    exercice = cours.exercices.get(identifiant)

    with dans_la_lecon(cours, cours.lecon(exercice.lecon) if exercice else None):
        epreuve = Epreuve(identifiant, espace, graine, cours.racine)
        epreuve.jusqu_au_premier_echec = jusqu_au_premier_echec
        verdict = Verdict(identifiant, partiel=validation.partiel)
        _jouer(validation.controle, epreuve, verdict, validation.delai)
        cas_par_cas = verdict.partiel or secrets_malgre_un_echec
        if secrets and (verdict.reussi or (cas_par_cas and verdict.arret is Arret.AUCUN)):
            epreuve = Epreuve(identifiant, espace, epreuve.alea, cours.racine)
            _ajouter_les_secrets(verdict, secrets, epreuve, validation.delai)
    if secrets and verdict.partiel:
        verdict.partiel += 1
    return verdict


def _ajouter_les_secrets(
    verdict: Verdict, secrets: registre.Controle, epreuve: Epreuve, delai: float
) -> None:
    """Si la validation déclare son nombre de cas, tous les cas secrets n'en font qu'un."""
    secret = _jouer(secrets, epreuve, Verdict(verdict.exercice), delai)
    cas = [replace(cas, secret=True) for cas in secret.cas]
    if verdict.partiel:
        cas = [c for c in cas if not c.reussi][:1] or cas[:1]
    verdict.cas += cas
    if secret.arret is not Arret.AUCUN:
        verdict.arret = INTERROMPUE


def _jouer(
    controle: registre.Controle, epreuve: Epreuve, verdict: Verdict, delai: float
) -> Verdict:
    from atelier.modeles.faux import ModeleFaux

    fil, sortie = Fil(lambda: controle(epreuve), epreuve.espace), SortieBornee()
    with (
        imposer_le_faux(),
        epreuve.remplacer(MODELE=ModeleFaux()),
        _sans_clavier(),
        redirect_stdout(sortie),
        redirect_stderr(sortie),
        warnings.catch_warnings(record=True) as avertissements,
    ):
        warnings.filterwarnings("always", "coroutine .* was never awaited")
        try:
            fini = fil.attendre(delai)
            verdict.cas = list(epreuve.joues)
            if not fini:
                verdict.cas.append(_sans_fin(epreuve, situer(fil.pile(), epreuve.espace)))
                verdict.arret = INTERROMPUE
        finally:
            fil.arreter()
    if fini and fil.exception and not isinstance(fil.exception, PremierEchec):
        _noter_l_arret(verdict, epreuve, fil.exception)
    oubli = any("was never awaited" in str(a.message) for a in avertissements)
    if oubli and Cause.AWAIT_OUBLIE not in verdict.causes:
        verdict.cas = [
            cas
            if cas.reussi
            else replace(cas, constat=f"{cas.constat.rstrip('.')}. {AWAIT_OUBLIE}")
            for cas in verdict.cas
        ]
    verdict.sortie = sortie.getvalue()
    return verdict


def _sans_fin(epreuve: Epreuve, lieu: str) -> Cas:
    sujet = f"{epreuve.situation}, votre" if epreuve.situation else "Votre"
    constat = f"{sujet} code ne rend pas la main{lieu} : une boucle ou une attente sans fin ?"
    return Cas("", False, constat, cause=Cause.DELAI, lieu=lieu)


def _noter_l_arret(verdict: Verdict, epreuve: Epreuve, exception: BaseException) -> None:
    try:
        if isinstance(exception, ReponseAbsente):
            raise exception
        verdict.cas.append(epreuve.echec(exception))
        verdict.arret = INTERROMPUE
    except ReponseAbsente as absente:
        verdict.avant_l_arret = sum(cas.reussi for cas in verdict.cas)
        verdict.cas = [Cas("", False, str(absente), cause=Cause.SANS_REPONSE, nom=absente.nom)]
        verdict.arret = A_ECRIRE


@contextmanager
def _sans_clavier() -> Iterator[None]:
    def refuser(*_: object) -> NoReturn:
        raise Ecart("votre code appelle `input()`", "une réponse qui ne lit que ses arguments")

    saisie, builtins.input = builtins.input, refuser
    try:
        yield
    finally:
        builtins.input = saisie
