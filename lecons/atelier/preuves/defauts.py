"""Dire en quoi les verdicts sur une réponse ne sont pas ceux qu'on attendait."""

from collections.abc import Sequence
from textwrap import indent

from atelier.preuves.candidats import Candidat, Genre
from atelier.preuves.essai import Issue

SUJETS = {
    Genre.DEPART: "le code de départ",
    Genre.FAUSSE: "cette réponse fausse",
    Genre.FAUSSE_EN_SECRET: "cette réponse fausse",
    Genre.JUSTE: "cette réponse juste",
    Genre.SOLUTION: "la solution",
}


def decrire(candidat: Candidat, issues: Sequence[Issue], avec_secrets: bool) -> str:
    """Le premier défaut ; rien si la preuve est faite."""
    sujet = SUJETS[candidat.genre]
    for issue in issues:
        if candidat.juste and (defaut := _d_une_juste(sujet, issue, avec_secrets)):
            return defaut
        if not candidat.juste and issue.reussi:
            cible = "aux cas secrets" if avec_secrets else "à la validation"
            return f"{sujet} réussit (graine {issue.graine}) : ajoutez {cible} un cas qu'on manque ainsi."
        if candidat.genre is Genre.DEPART and issue.part:
            return (
                f"{sujet} rapporte déjà des points : retirez le cas qu'il réussit.{_citer(issue)}"
            )
    if candidat.fragment not in issues[0].message:
        return f"{sujet} est refusée, mais le message ne dit pas « {candidat.fragment} ».{_citer(issues[0])}"
    return ""


def _d_une_juste(sujet: str, issue: Issue, avec_secrets: bool) -> str:
    if not issue.cas:
        return "la validation ne joue aucun cas : écrivez chacun sous « with e.cas(…) »."
    if not issue.reussi:
        return f"{sujet} est refusée (graine {issue.graine}).{_citer(issue)}"
    if avec_secrets and not issue.cas_secrets:
        return "le fichier des cas secrets n'en joue aucun : écrivez chacun sous « with e.cas(…) »."
    if issue.part < 1:
        return f"{sujet} n'a pas tous les points : partiel= annonce trop de cas.{_citer(issue)}"
    return ""


def _citer(issue: Issue) -> str:
    citation = "\n" + indent(issue.message, "  | ")
    if issue.faute:
        citation += f"\nL'exception part du cours, et non de la réponse. {issue.faute}"
    return citation
