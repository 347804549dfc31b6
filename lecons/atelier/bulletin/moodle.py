"""Le fichier à importer dans le carnet de notes de Moodle, qui ne reconnaît personne à son nom."""

from collections import Counter
from collections.abc import Sequence

from atelier.bulletin.moyenne import Bulletin
from atelier.notation.identite import citer
from atelier.notation.tableur.ecriture import en_csv_tel_quel

_CHAMPS = {"courriel": "Adresse de courriel", "numero": "Numéro d'identification"}


def composer(bulletins: Sequence[Bulletin]) -> tuple[bytes, list[str]]:
    """Aucune case n'y est vide : sans note, Moodle efface la sienne ; sans identifiant, il donne
    la ligne à l'étudiant de la précédente."""
    notes = [bulletin for bulletin in bulletins if bulletin.note is not None]
    champ = max(_CHAMPS, key=lambda champ: len(_identifies(notes, champ)))
    identifies = _identifies(notes, champ)
    lignes = [[identifiant, f"{bulletin.note:.2f}"] for identifiant, bulletin in identifies.items()]
    presents = {bulletin.etudiant for bulletin in identifies.values()}
    avis = []
    if omis := [bulletin.etudiant.nom for bulletin in notes if bulletin.etudiant not in presents]:
        avis.append(
            f"Pas dans moodle.csv, faute de « {_CHAMPS[champ]} » : {citer(omis)}. Pour les y "
            "mettre, notez un des devoirs avec --classe ou --moodle."
        )
    return en_csv_tel_quel([[_CHAMPS[champ], "Note sur 20"], *lignes], ","), avis


def _identifies(bulletins: Sequence[Bulletin], champ: str) -> dict[str, Bulletin]:
    valeurs = [getattr(bulletin.etudiant, champ) for bulletin in bulletins]
    fois = Counter(valeurs)
    # Moodle garderait l'apostrophe qui protège d'un tableur le début d'une formule.
    return {
        valeur: bulletin
        for valeur, bulletin in zip(valeurs, bulletins, strict=True)
        if fois[valeur] == 1 and valeur and valeur[0] not in "=+-@"
    }
