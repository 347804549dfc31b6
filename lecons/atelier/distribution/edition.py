"""Composer l'édition des étudiants : les leçons choisies, et tout ce qu'il leur faut pour tourner."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from atelier.cours import Cours, Lecon, cours_courant
from atelier.distribution import accompagnement, fuites, sujet
from atelier.exercices import secrets
from atelier.originaux.origine import dans_une_edition
from atelier.originaux.reference import Reference, reference
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import en_octets, lire_le_dossier


@dataclass
class Edition:
    fichiers: dict[str, bytes]
    lecons: list[Lecon]
    examens: list[Reference]  # celles qui sont sans solution
    avis: list[str]


def composer(
    numeros: Sequence[str],
    examen: bool,
    bareme: Mapping[str, float],
    cours: Cours | None = None,
    partiel: bool = False,
    corrigees: Collection[str] = (),
) -> Edition:
    """Dans un examen, les leçons `corrigees` gardent leurs indices et leurs solutions."""
    cours = cours or cours_courant()
    choisies = {cours.lecon(n).numero for n in numeros}
    remises = [lecon.numero for lecon in cours.lecons if lecon.numero in choisies or not choisies]
    origines = [_intacte(cours, numero) for numero in remises]
    lecons = [origine.lecon for origine in origines]
    examens = {o.lecon.numero: o for o in origines if examen and o.lecon.numero not in corrigees}
    fichiers, avis = dict(accompagnement.fichiers(cours, lecons, partiel)), []
    for origine in origines:
        lecon = origine.lecon
        notebook = sujet.rediger(origine, remises, examens, bareme, cours, partiel)
        fichiers[f"lecons/{lecon.nom}.ipynb"] = en_octets(notebook)
        fiche = _fiche(cours, lecon, lecon.numero in examens)
        fichiers[f"lecons/cours/catalogue/{lecon.numero}.json"] = fiche
        pages = [page for page in lecon.documents if (cours.racine / page).is_file()]
        fichiers |= {page: (cours.racine / page).read_bytes() for page in pages}
        for cellule in origine.notebook["cells"]:
            avis += [
                f"La leçon {lecon.numero} s'appuie sur la solution de « {e.id} » (leçon {e.lecon}) : "
                "elle y est remplacée, et « atelier noter » la rétablira."
                for e in sujet.devoiles(cellule, examens, cours)
            ]
    # Remise aujourd'hui, la solution d'une leçon à venir ne se reprendra plus le jour de son examen.
    a_venir = list(_a_venir(cours, remises))
    sujets = b"".join(fichiers[f"lecons/{lecon.nom}.ipynb"] for lecon in lecons)
    for nom in fuites.expurger(fichiers, a_venir):
        if Path(nom).name.encode() not in sujets:  # aucune leçon remise ne le rejoue
            del fichiers[nom]
    fichiers |= fuites.expurger(fichiers, list(examens.values()))
    if not examens:
        fichiers |= {f"docs/{nom}": c for nom, c in lire_le_dossier(cours.racine / "docs")}
        fichiers |= _agents(cours, a_venir)
    trouvees = fuites.chercher_les_secrets(fichiers, secrets.lire(cours))
    trouvees += fuites.chercher(fichiers, list(examens.values()))
    if trouvees:
        raise ErreurAtelier(
            f"L'édition n'est pas écrite : {' ; '.join(trouvees)}. Retirez ce fichier du cours, ou "
            "distribuez ces leçons séparément."
        )
    for nom in [f"lecons/{lecon.nom}.ipynb" for lecon in lecons]:
        fichiers[dans_une_edition(nom)] = fichiers[nom]  # pour « atelier reinitialiser »
    return Edition(fichiers, lecons, list(examens.values()), avis)


def _a_venir(cours: Cours, remises: Collection[str]) -> Iterator[Reference]:
    for lecon in cours.lecons:
        if lecon.numero not in remises:
            with suppress(ErreurAtelier):  # l'enseignant a pu retirer son notebook et sa source
                yield reference(lecon.numero, cours)


def _agents(cours: Cours, a_venir: Sequence[Reference]) -> Iterator[tuple[str, bytes]]:
    """Les agents terminés, moins ceux qui résolvent un exercice d'une leçon à venir."""
    agents: dict[str, dict[str, bytes]] = defaultdict(dict)
    for nom, contenu in lire_le_dossier(cours.racine / "solutions" / "agents"):
        agents[nom.partition("/")[0]][f"solutions/agents/{nom}"] = contenu
    for fichiers in agents.values():
        if not fuites.chercher(fichiers, a_venir):
            yield from fichiers.items()


def _intacte(cours: Cours, numero: str) -> Reference:
    origine = reference(numero, cours)
    if not origine.intacte:
        raise ErreurAtelier(
            f"lecons/{origine.lecon.nom}.ipynb contient votre travail, et le cours n'en a plus "
            "l'original (ni solutions/, ni git) : distribuez depuis une copie neuve du cours."
        )
    return origine


def _fiche(cours: Cours, lecon: Lecon, examen: bool) -> bytes:
    fiche = json.loads((cours.code / "catalogue" / f"{lecon.numero}.json").read_bytes())
    for question in fiche["quiz"] if examen else ():
        question["choix"] = [{"texte": choix["texte"]} for choix in question["choix"]]
    return en_octets(fiche)
