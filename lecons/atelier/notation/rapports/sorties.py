"""Écrire dans le dossier des notes, sans perdre ce que l'enseignant y a mis."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from atelier.notation.decision import journal
from atelier.notation.decision.corrections import FICHIER as CORRECTIONS
from atelier.notation.memoire import Memoire, date_de, resumer
from atelier.notation.rapports.moodle import NOTES as MOODLE
from atelier.notation.reception.attributions import FICHIER as ATTRIBUTIONS
from atelier.notation.tableur.classeurs import autres_versions, verifier_les_autres_versions
from atelier.socle.fichiers import ecrire_sans_risque


def verifier_les_classeurs(sortie: Path, memoire: Memoire) -> Iterator[str]:
    """Les avis sur nos tables enregistrées sous un autre nom, ou un autre format."""
    if "pages" not in memoire.etat:  # nous n'avons encore rien écrit ici
        return
    for nom in ("notes.csv", ATTRIBUTIONS, CORRECTIONS):
        yield from verifier_les_autres_versions(sortie / nom)
    for fichier in autres_versions(sortie / MOODLE):
        if fichier.stem.lower() == Path(MOODLE).stem:
            yield f"{fichier.name} n'est pas lu : une note se corrige dans notes.csv."


def tables_a_reprendre(sortie: Path) -> list[str]:
    """Celles que l'enseignant a modifiées, et dont `notes.json` ne tient pas encore compte."""
    etat = Memoire(sortie).etat if (sortie / ".notation").is_dir() else {}
    reprises, actuelles = etat.get("reprises", {}), _empreintes_des_tables(sortie)
    tables = [nom for nom in reprises if actuelles.get(nom, reprises[nom]) != reprises[nom]]
    if journal.Journal(sortie).repere != etat.get("decision_publiee", ""):
        tables.append(journal.FICHIER)
    return tables


def _empreintes_des_tables(sortie: Path) -> dict[str, str]:
    tables = (sortie / nom for nom in ("notes.csv", ATTRIBUTIONS, CORRECTIONS))
    return {table.name: resumer(table.read_bytes()) for table in tables if table.exists()}


def dates(sortie: Path, *noms: str) -> dict[str, int | None]:
    return {nom: date_de(sortie / nom) for nom in noms}


def ecrire(
    sortie: Path, modifiables: Mapping[str, bytes], pages: Mapping[str, bytes], memoire: Memoire
) -> list[str]:
    """Remplace les fichiers de la fois précédente. Renvoie les avis à donner à l'enseignant."""
    avis, anciens = [], memoire.etat.get("pages", [])
    for nom in {*modifiables, *(nom for nom in anciens if nom.endswith(".csv"))}:
        if (sortie / nom).exists() and not memoire.a_ecrit(sortie / nom):
            abri = memoire.sauvegarder(nom, (sortie / nom).read_bytes())
            avis.append(f"{nom} a été modifié à la main : il est sauvegardé dans {abri}.")
            if nom == MOODLE:
                avis[-1] += " Ses changements ne sont pas repris : faites-les dans notes.csv."
    # Annoncés avant d'être écrits : interrompus, nous les reconnaîtrons.
    fichiers, empreintes = {**modifiables, **pages}, [resumer(c) for c in modifiables.values()]
    memoire.retenir(
        ecrits=[*memoire.etat.get("ecrits", []), *empreintes], pages=sorted({*anciens, *fichiers})
    )
    for nom, contenu in fichiers.items():
        ecrire_sans_risque(sortie / nom, contenu)
    for perime in set(anciens) - fichiers.keys():
        (sortie / perime).unlink(missing_ok=True)
    memoire.retenir(
        pages=list(fichiers), ecrits=empreintes, reprises=_empreintes_des_tables(sortie)
    )
    return sorted(avis)
